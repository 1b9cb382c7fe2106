package product

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// findTitle returns the text that names the page as a whole, or nil.
func (d *Document) findTitle() (best *name) {
	headline := firstOf(d.meta.openGraph.name, d.pageTitle)
	titleWords := append(wordsOf(d.meta.openGraph.name), wordsOf(d.pageTitle)...)
	var declaredWords []string
	if p := d.meta.mainProduct(); p != nil {
		declaredWords, headline = wordsOf(p.name), p.name+" "+headline
	}
	bestPoints := leastTitle
	for i := range d.names {
		c := &d.names[i]
		const shortestQuote = 8
		isH1 := d.inH1(c)
		if c.attribute || !isH1 && (len(c.text) < shortestQuote || !strings.Contains(headline, c.text[:shortestQuote])) &&
			(c.hints&isHeading == 0 || !strings.Contains(headline, c.text[:min(len(c.text), shortestQuote/2)])) {
			continue
		}
		words := c.describe().words
		inTitle, ofTitle := overlap(words, titleWords)
		points := when(isH1, titleH1) + when(c.hints&(saysName|isHeading) != 0, titleClass) +
			when(c.hints&saysProduct != 0, titleProduct) + titleEcho*inTitle*min(1, 0.3+2*ofTitle) +
			when(len(words) > 0 && len(titleWords) > 0 && words[0] == titleWords[0], titleLeads) + titleDeclared*likeness(words, declaredWords) + when(c.hints&(isLink|isButton) != 0, titleInLink) +
			when(c.hints&(isHidden|isOffscreen) != 0, titleHidden) +
			when(c.hints&saysNoise != 0 || strings.EqualFold(c.text, d.meta.siteName) || d.leadsHome(c), titleSiteName) +
			when(c.hints&(isHeading|isLink) == isHeading && !isH1 && strings.HasPrefix(d.pageTitle, d.runs[c.run].text+" "), titleLeads) +
			when(!isH1 && strings.HasPrefix(c.text, "by "), titleByline)
		if points > bestPoints {
			best, bestPoints = c, points
		}
	}
	if best == nil {
		return d.onlyOffer()
	}
	return best
}

// leadsHome knows the shop's own name, which links to its front page.
func (d *Document) leadsHome(c *name) bool {
	link := d.closest(c.node, isLink)
	return link >= 0 && attr(d.nodes[link].dom, "href") == "/"
}

// onlyOffer returns the heading above the page's one buy button, if a price
// stands between them. It serves shops that give every page the same title.
func (d *Document) onlyOffer() *name {
	const reach = 30 // texts
	button := -1
	for _, at := range d.controls {
		if d.isBuyControl(at) {
			if button >= 0 {
				return nil
			}
			button = d.nodes[at].firstRun
		}
	}
	for i := len(d.names) - 1; i >= 0 && d.names[i].run >= button-reach; i-- {
		if c := &d.names[i]; c.hints&(isHeading|isLink|isHidden) == isHeading && !c.attribute && d.clustersIn(c.run, button) > 0 {
			return c.describe()
		}
	}
	return nil
}

func (d *Document) inH1(c *name) bool {
	heading := d.closest(c.node, isHeading)
	return heading >= 0 && d.nodes[heading].dom.DataAtom == atom.H1
}

// mainProduct returns the one product that the metadata is about, or nil if
// it declares none or a list.
func (m *metadata) mainProduct() (main *declared) {
	var alone []*declared
	for i := range m.products {
		if p := &m.products[i]; !p.inList && (p.name != "" || len(p.prices) > 0) {
			alone = append(alone, p)
		}
	}
	if len(alone) == 0 {
		return nil
	}
	// Themes and plug-ins often each declare the product, and related ones too.
	merged, others := *alone[0], 0
	for _, p := range alone[1:] {
		if p.name != "" && merged.name != "" && likeness(wordsOf(p.name), wordsOf(merged.name)) < 0.999 {
			others++
		} else if len(merged.prices) == 0 {
			merged = *p
			merged.name = firstOf(p.name, alone[0].name)
		}
	}
	if others == 0 {
		return &merged
	}
	for _, p := range alone {
		if inTitle, _ := overlap(wordsOf(p.name), wordsOf(m.headline)); inTitle > 0.85 {
			return p
		}
	}
	return nil
}

func (p *declared) hasPrice(value float64) bool {
	for _, amount := range p.prices {
		if valueOf(amount) == value {
			return true
		}
	}
	return false
}
