package product

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/locale"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
)

// itemOf reads all keys of a listed product from its tile and its metadata.
func (f *finder) itemOf(o offer) Item {
	it := Item{NameNode: f.nodes[o.name.node].dom, position: o.name.run}
	it.Name = f.wholeName(o.name, o.tile)
	if o.price != nil {
		f.setPrice(&it, o.price, o.listPrice)
	}
	it.URL = f.resolve(f.linkOf(o.item))
	words := o.name.describe().words
	it.Image = f.resolve(firstOf(f.imageIn(o.tile, words), f.imageIn(o.picture, words)))
	if p := f.declaredAs(o.name); p != nil {
		f.fillDeclared(&it.Product, p)
	}
	f.fillFromText(&it.Product, o.tile, o.name)
	for run := o.tile.firstRun; run < o.tile.endRun && it.Availability == ""; run++ {
		if !f.contains(o.name.node, f.runs[run].node) && f.nodes[f.runs[run].node].within&^o.name.hints&isHidden == 0 {
			it.Availability = f.stockIn(run)
		}
	}
	if it.Availability == "" && f.nodes[o.tile.first].hints&saysSoldOut != 0 {
		it.Availability = "OutOfStock"
	}
	return it
}

func (f *finder) setPrice(it *Item, price, list *mention) {
	it.Price, it.Currency, it.PriceNode = price.Amount, f.currencyOf(price), f.nodes[price.node].dom
	if list != nil {
		it.ListPrice, it.ListPriceNode = list.Amount, f.nodes[list.node].dom
	}
}

// currencyOf prefers the declared currency where the page's mark could mean
// it: "$" is many dollars, but "€" is never one.
func (f *finder) currencyOf(m *mention) string {
	declared := f.meta.currency
	if declared == "" || declared == m.Currency {
		return firstOf(m.Currency, f.usualCurrency())
	}
	if m.Currency == "" {
		return declared
	}
	text := f.text(m.node)
	if i := strings.IndexAny(text, "$¥￥"); i >= 0 && !strings.Contains(text, m.Currency) && (i == 0 || text[i-1] < 'A' || text[i-1] > 'Z') &&
		!isOneOf(declared, "EUR", "GBP") {
		return declared
	}
	return m.Currency
}

// usualCurrency stands in for a price with no mark: the one that all marked
// prices of the page agree on or, if none is marked, that of the domain's country.
func (f *finder) usualCurrency() string {
	if f.onlyCurrency == nil {
		only := ""
		for _, m := range f.mentions {
			if m.Currency != "" && only != "" && m.Currency != only {
				only = ""
				break
			}
			only = firstOf(only, m.Currency)
		}
		if !slices.ContainsFunc(f.mentions, func(m mention) bool { return m.marked }) {
			only = money.CurrencyOf(locale.CountryOfURL(f.address))
		}
		f.onlyCurrency = &only
	}
	return *f.onlyCurrency
}

func (d *Document) moneyHints() money.Hints {
	return money.Hints{Language: firstOf(moreSpecific(d.language, d.meta.locale), d.meta.locale), URL: d.address}
}

// moreSpecific prefers "en-AU" to "en".
func moreSpecific(language, locale string) string {
	if len(language) == 2 && strings.HasPrefix(locale, language+"-") {
		return locale
	}
	return language
}

func isCut(text string) bool { return strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") }

// wholeName completes a name that the page cuts short, from a title, an alt
// text or the metadata.
func (f *finder) wholeName(c *name, tile span) string {
	if !isCut(c.text) {
		return f.withHiddenPart(c, tile)
	}
	start := strings.ToLower(strings.TrimRight(c.text, ".… "))
	completes := func(text string) bool {
		return len(text) > len(start) && !isCut(text) && strings.HasPrefix(strings.ToLower(text), start)
	}
	const most = 200 // elements
	for _, from := range [...]int{max(tile.first, f.closest(c.node, isLink)), tile.first} {
		for at := from; at < min(tile.end, from+most); at++ {
			for _, key := range [...]string{"title", "alt", "aria-label", "data-name", "data-title", "content"} {
				if text := tidy(attr(f.nodes[at].dom, key)); completes(text) {
					return text
				}
			}
		}
	}
	for _, p := range f.meta.products[:min(len(f.meta.products), most)] {
		if completes(p.name) {
			return p.name
		}
	}
	return c.text
}

// withHiddenPart puts back a hidden part of a name, such as the brand, if an
// alt text or a link title confirms that it belongs there.
func (f *finder) withHiddenPart(c *name, tile span) string {
	n := &f.nodes[c.node]
	if c.fragment || n.chars <= len(c.text) {
		return c.text
	}
	var parts []string
	for _, r := range f.runs[n.firstRun:n.endRun] {
		parts = append(parts, r.text)
	}
	whole := strings.Join(parts, " ")
	for _, label := range f.echoesIn(tile).labels {
		if slices.Equal(label, wordsOf(whole)) {
			return whole
		}
	}
	return c.text
}

// linkOf returns the address of an item's own page, as written.
func (f *finder) linkOf(it item) string {
	if at := f.closest(it.name.node, isLink); at >= 0 && leadsToPage(attr(f.nodes[at].dom, "href")) {
		return attr(f.nodes[at].dom, "href")
	}
	best, bestScore := "", 0
	for _, at := range it.tile.of(f.links) {
		n := &f.nodes[at]
		score := 2
		if len(f.span(at).of(f.images)) > 0 {
			score++
		}
		if n.hints&(saysBuy|saysNoise|saysBrand) != 0 {
			score--
		}
		if address := attr(n.dom, "href"); score > bestScore && leadsToPage(address) {
			best, bestScore = address, score
		}
	}
	return best
}

func leadsToPage(address string) bool {
	scheme, _, found := strings.Cut(address, ":")
	return address != "" && address[0] != '#' &&
		(!found || strings.ContainsAny(scheme, "/?#") || strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

// resolve leaves an address as written where the page's own is unknown.
func (d *Document) resolve(address string) string {
	if !leadsToPage(address) {
		return ""
	}
	resolved, _ := page.Resolve(d.base, address)
	return resolved
}

// fillDeclared sets the keys that are still unknown.
func (f *finder) fillDeclared(to *Product, p *declared) {
	if to.Price != "" {
		to.Currency = firstOf(to.Currency, p.currency, f.meta.currency)
		if to.ListPrice == "" && valueOf(p.listPrice) > valueOf(to.Price) {
			to.ListPrice = p.listPrice
		}
	}
	if to.URL == "" {
		to.URL = f.resolve(p.url)
	}
	if to.Image == "" && !isPlaceholder(p.image) {
		to.Image = f.resolve(p.image)
	}
	to.SKU, to.Brand = firstOf(to.SKU, p.sku), firstOf(to.Brand, p.brand)
	to.Availability = firstOf(to.Availability, p.availability)
}

// fillFromText reads brand and SKU from elements and labels that name them.
func (f *finder) fillFromText(to *Product, s span, title *name) {
	const longest = 40
	for i := s.firstRun; i < s.endRun && (to.SKU == "" || to.Brand == ""); i++ {
		r := &f.runs[i]
		n := &f.nodes[r.node]
		if len(r.text) > 2*longest || title != nil && i == title.run || n.zone&^f.nodes[s.first].zone&sideZones != 0 {
			continue
		}
		hints, value := n.hints, r.text
		if parent := &f.nodes[max(n.parent, 0)]; parent.chars <= n.chars+longest/2 {
			hints |= parent.hints
		}
		if label, rest, found := strings.Cut(r.text, ":"); found {
			words := wordsOf(label)
			kind, length := phrases().at(words)
			hints = saysSKU&hintIf(kind == phraseSKU && length == len(words)) | saysBrand&hintIf(kind == phraseBrand && length == len(words))
			if value = strings.TrimSpace(rest); value == "" && i+1 < s.endRun {
				value = f.runs[i+1].text
			}
		}
		switch {
		case len(value) > longest:
		case hints&saysSKU != 0 && to.SKU == "" && strings.ContainsAny(value, "0123456789") && strings.Count(value, " ") < 2:
			to.SKU = value
		case hints&saysBrand != 0 && hints&saysSKU == 0 && to.Brand == "" && !hasPhrase(value, phraseBrand) && len(value) > 1 && value != "by":
			to.Brand = brandName(strings.TrimPrefix(value, "by "))
		}
	}
	for at := s.first; at < min(s.end, s.first+3) && to.SKU == ""; at++ {
		to.SKU = firstOf(attr(f.nodes[at].dom, "data-sku"), attr(f.nodes[at].dom, "data-product-sku"))
	}
}

// fillAroundTitle completes a product page's item from the part of the page
// that holds its title, its price and a picture.
func (f *finder) fillAroundTitle(to *Product, dt detail) {
	const reach = 80 // texts after the title
	to.URL = firstOf(f.resolve(f.canonical), f.address, to.URL)
	to.Availability = firstOf(to.Availability, dt.stock)
	if to.Availability == "" && len(dt.buyRuns) > 0 && to.Price != "" {
		to.Availability = "InStock"
	}
	if f.title == nil {
		return
	}
	at := f.title.node
	if dt.price != nil {
		at = f.ancestor(at, dt.price.node)
	}
	near := f.span(at)
	near.firstRun, near.endRun = max(near.firstRun, f.title.run-3), min(len(f.runs), f.title.run+reach)
	f.fillFromText(to, near, f.title)
	if to.Image == "" {
		to.Image = f.resolve(f.ownImage(f.title))
	}
}

// stockIn reads a short text such as "Sold out".
func (d *Document) stockIn(run int) string {
	const longest = 45
	if text := d.runs[run].text; len(text) <= longest && len(text) > 5 {
		for kind := range phrases().all(wordsOf(text)) {
			switch kind {
			case phraseInStock:
				return "InStock"
			case phraseOutOfStock:
				return "OutOfStock"
			case phrasePreOrder:
				return "PreOrder"
			}
		}
	}
	return ""
}
