package product

import (
	"cmp"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// findTitle returns the text that names the page as a whole, or nil.
func (d *document) findTitle() (best *name) {
	headline := cmp.Or(d.meta.openGraph.name, d.meta.title)
	titleWords := append(lexicon.Words(d.meta.openGraph.name), lexicon.Words(d.meta.title)...)
	var declaredWords []string
	if p := d.meta.main; p != nil {
		declaredWords, headline = lexicon.Words(p.name), p.name+" "+headline
	}
	bestPoints := leastTitle
	for i := range d.names {
		c := &d.names[i]
		const shortestQuote = 8
		isH1 := d.inH1(c)
		if c.attribute || !isH1 && (len(c.text) < shortestQuote || !strings.Contains(headline, c.text[:shortestQuote])) &&
			(c.hints&layout.IsHeading == 0 || !strings.Contains(headline, c.text[:min(len(c.text), shortestQuote/2)])) {
			continue
		}
		words := lexicon.Words(c.text)
		inTitle, ofTitle := overlap(words, titleWords)
		points := when(isH1, titleH1) + when(c.hints&(layout.SaysName|layout.IsHeading) != 0, titleClass) +
			when(c.hints&layout.SaysProduct != 0, titleProduct) + titleEcho*inTitle*min(1, 0.3+2*ofTitle) +
			when(len(words) > 0 && len(titleWords) > 0 && words[0] == titleWords[0], titleLeads) + titleDeclared*likeness(words, declaredWords) + when(c.hints&(layout.IsLink|layout.IsButton) != 0, titleInLink) +
			when(c.hints&(layout.IsHidden|layout.IsOffscreen) != 0, titleHidden) +
			when(c.hints&layout.SaysNoise != 0 || strings.EqualFold(c.text, d.meta.siteName) || d.leadsHome(c), titleSiteName) +
			when(c.hints&(layout.IsHeading|layout.IsLink) == layout.IsHeading && !isH1 && strings.HasPrefix(d.meta.title, d.runs[d.RunsBefore(c.at)].Text+" "), titleLeads) +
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
func (d *document) leadsHome(c *name) bool {
	link := d.Source(c.at, layout.IsLink)
	return link >= 0 && d.Attr(link, "href") == "/"
}

// onlyOffer returns the heading above the page's one buy button, if a price
// stands between them. It serves shops that give every page the same title.
func (d *document) onlyOffer() *name {
	const reach = 30 // texts
	button := -1
	for _, at := range d.controls {
		if d.isBuyControl(at) {
			if button >= 0 {
				return nil
			}
			button = at
		}
	}
	for i := len(d.names) - 1; i >= 0 && button >= 0 && d.RunsBefore(d.names[i].at) >= d.RunsBefore(button)-reach; i-- {
		if c := &d.names[i]; c.hints&(layout.IsHeading|layout.IsLink|layout.IsHidden) == layout.IsHeading && !c.attribute && d.isPriced(span{c.at, button}) {
			return c
		}
	}
	return nil
}

func (d *document) inH1(c *name) bool { return d.Is(d.Source(c.at, layout.IsHeading), "h1") }

// titleAt is where the title stands, or else the page begins.
func (d *document) titleAt() int {
	if d.title == nil {
		return 0
	}
	return d.title.at
}

func (d *document) titleText() string {
	if d.title == nil {
		return ""
	}
	return d.title.text
}
