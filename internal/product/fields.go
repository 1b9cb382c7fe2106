package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
)

// itemOf reads all keys of a listed product from its tile and its metadata.
func (f *finder) itemOf(o quote) Item {
	it := newItem()
	it.Name, it.NameAt, it.position = f.wholeName(o.name, o.tile), f.node(o.name), o.name.at
	if o.price != nil {
		f.setPrice(&it, o.price, o.listPrice)
	}
	it.URL, it.Image = f.resolve(f.linkOf(o.item)), f.resolve(f.imageIn(o.picture(), o.name.text))
	if p := f.declaredAs(o.name); p != nil {
		f.fillDeclared(&it.Product, p, p.offerAt(money.Price{Amount: it.Price, Currency: it.Currency}, f.isHere))
	}
	f.fillFromText(&it.Product, o.tile, o.name)
	isName := func(at int) bool { return f.Contains(o.name.at, at) }
	if f.speaksOfStock(o.tile) {
		if c := f.readCounter(o.tile, isName); c.words != "" || c.closed {
			it.Availability = f.stock(c, it.Availability)
		}
	}
	if it.Availability == "" && f.Hints(o.tile.first)&layout.SaysSoldOut != 0 {
		it.Availability = outOfStock
	}
	return it
}

func (f *finder) setPrice(it *Item, price, list *mention) {
	it.Price, it.Currency, it.PriceAt = price.Amount, f.currencyOf(price), price.node
	if list != nil {
		it.ListPrice, it.ListPriceAt = list.Amount, list.node
	}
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
	for _, from := range [...]int{max(tile.first, f.Source(c.at, layout.IsLink)), tile.first} {
		for at := from; at < min(tile.end, from+most); at++ {
			if len(f.Doc.Raw(at)) <= len(start) {
				continue
			}
			for _, key := range [...]string{"title", "alt", "aria-label", "data-name", "data-title", "content"} {
				if text := f.Attr(at, key); completes(text) {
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
	if c.fragment || f.Chars(c.at) <= len(c.text) {
		return c.text
	}
	var parts []string
	for _, r := range f.RunsIn(c.at) {
		parts = append(parts, r.Text)
	}
	whole := strings.Join(parts, " ")
	if slices.ContainsFunc(f.echoesIn(tile).labels, func(label []string) bool { return slices.Equal(label, lexicon.Words(whole)) }) {
		return whole
	}
	return c.text
}

// linkOf returns the address of an item's own page, as written.
func (f *finder) linkOf(it item) string {
	if at := f.Source(it.name.at, layout.IsLink); at >= 0 && leadsToPage(f.Attr(at, "href")) {
		return f.Attr(at, "href")
	}
	best, bestScore := "", 0
	for _, at := range it.tile.of(f.links) {
		score := 2
		if len(f.span(at).of(f.images)) > 0 {
			score++
		}
		if f.Hints(at)&(layout.SaysBuy|layout.SaysNoise|layout.SaysBrand) != 0 {
			score--
		}
		if address := f.Attr(at, "href"); score > bestScore && leadsToPage(address) {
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
func (d *document) resolve(address string) string {
	if !leadsToPage(address) {
		return ""
	}
	resolved, _ := page.ResolveIn(d.Doc.Encoding, d.base, address)
	return resolved
}

// fillDeclared sets the keys that are still unknown, from a product and one of its offers.
func (f *finder) fillDeclared(to *Product, p *declared, o offer) {
	if to.Price != "" && (to.Currency == "" || o.currency == "" || o.currency == to.Currency) {
		to.Currency, to.ListPrice = cmp.Or(to.Currency, o.currency), cmp.Or(to.ListPrice, o.higherPrice(to.Price))
	}
	to.URL = cmp.Or(to.URL, f.resolve(p.url), f.resolve(o.url))
	if to.Image == "" && !layout.IsPlaceholder(p.image) {
		to.Image = f.resolve(p.image)
	}
	to.SKU, to.Brand = cmp.Or(to.SKU, o.sku, p.sku), cmp.Or(to.Brand, p.brand)
	to.Availability = cmp.Or(to.Availability, o.stock)
}

// fillFromText reads brand and SKU from elements and labels that name them.
func (f *finder) fillFromText(to *Product, s span, title *name) {
	const longest = 40
	for i, r := range f.texts(s) {
		holder := int(r.Holder)
		hints, value := f.Hints(holder), r.Text
		if parent := f.Parent(holder); f.Chars(parent) <= f.Chars(holder)+longest/2 {
			hints |= f.Hints(parent)
		}
		if label, rest, found := strings.Cut(value, ":"); found && len(value) <= 2*longest {
			hints = map[phrase]layout.Hint{phraseSKU: layout.SaysSKU, phraseBrand: layout.SaysBrand}[wholePhrase(label)]
			if value = strings.TrimSpace(rest); value == "" && s.holds(f.runAt(i+1)) {
				value = f.runs[i+1].Text
			}
		}
		switch {
		case hints&(layout.SaysSKU|layout.SaysBrand) == 0, len(value) > longest, i == f.RunsBefore(title.at), f.zone(holder)&^f.zone(s.first)&sideZones != 0:
		case hints&layout.SaysSKU != 0 && to.SKU == "" && hasDigit(value) && strings.Count(value, " ") < 2:
			to.SKU = value
		case hints&layout.SaysSKU == 0 && to.Brand == "" && !hasPhrase(value, phraseBrand) && len(value) > 1 && !byWords.Is(value):
			if first, rest, _ := strings.Cut(value, " "); byWords.Has(first) {
				value = rest
			}
			to.Brand = brandName(value)
		}
	}
	for at := s.first; at < min(s.end, s.first+3) && to.SKU == ""; at++ {
		to.SKU = cmp.Or(f.Attr(at, "data-sku"), f.Attr(at, "data-product-sku"))
	}
}
