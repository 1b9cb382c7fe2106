package product

import (
	"math"
	"slices"

	"github.com/websift/websift/internal/fitted"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// pageModel tells a product's page from others that have a title and an amount,
// such as a restaurant's price band or a film's takings.
var pageModel = fitted.NewTable("product-page", []fitted.Feature[*detail]{
	sign("declared", func(dt *detail) bool { return dt.isDeclared }),
	sign("declared with price", func(dt *detail) bool { return dt.isDeclared && dt.declared.isPriced() }),
	sign("declared by another name", (*detail).declaresAnother),
	sign("og:type", func(dt *detail) bool { return dt.meta.isProduct }),
	sign("og:price", func(dt *detail) bool { return dt.meta.openGraph.isPriced() }),
	sign("editorial", func(dt *detail) bool { return dt.meta.isEditorial }),
	sign("og:article", func(dt *detail) bool { return dt.meta.isArticle }),
	sign("collection", func(dt *detail) bool { return dt.meta.isCollection }),
	sign("buy button", func(dt *detail) bool { return len(dt.buys) > 0 }),
	sign("stock", func(dt *detail) bool { return dt.counter.words != "" }),
	sign("title called product", func(dt *detail) bool { return dt.title != nil && dt.title.hints&layout.SaysProduct != 0 }),
	sign("title asks", func(dt *detail) bool {
		return slices.ContainsFunc([]rune(dt.titleText()), func(r rune) bool { return r == '?' || r == '？' })
	}),
	sign("pictured", (*detail).titleIsPictured),
	measure("unshown price", func(dt *detail) float64 { return when(dt.unshown != nil, 1+when(dt.contentChars <= emptyPage, 0.5)) }),
	measure("prose", func(dt *detail) float64 { return dt.prose() }),
	ofPrice("price", func(*detail, *mention) bool { return true }),
	ofPrice("called price", func(_ *detail, m *mention) bool { return m.hints&layout.SaysPrice != 0 }),
	ofPrice("reduced", func(dt *detail, _ *mention) bool { return dt.listPrice != nil }),
	ofPrice("hinted", func(dt *detail, m *mention) bool { return dt.isHinted(m.value) }),
	ofPrice("heads page", func(dt *detail, _ *mention) bool { return dt.headsPage() }),
	ofPrice("in shop", func(dt *detail, _ *mention) bool { return dt.linksToCart() }),
	ofPrice("labelled", func(dt *detail, m *mention) bool {
		return m.hints&layout.SaysPrice == 0 && roleBefore(dt.labelBefore(m, nil)) == rolePrice
	}),
	ofPrice("some button", (*detail).buttonFollows),
	ofPrice("shop talk", (*detail).talksShop),
	sign("in sentence", func(dt *detail) bool {
		return dt.price != nil && len(dt.price.before)+len(dt.price.after) > longestLabel
	}),
	sign("no offer", (*detail).isNoOffer),
	sign("bare number", func(dt *detail) bool {
		return dt.price != nil && !dt.price.marked && dt.price.hints&layout.SaysPrice == 0 && !dt.declared.asks(dt.price)
	}),
	sign("free", func(dt *detail) bool { return dt.price != nil && dt.price.value == 0 }),
})

// ofPrice is a sign that counts as far as the amount is the product's own.
func ofPrice(name string, holds func(*detail, *mention) bool) fitted.Feature[*detail] {
	return measure(name, func(dt *detail) float64 {
		return when(dt.price != nil && holds(dt, dt.price), sigmoid(dt.pricePoints-fairPrice+1))
	})
}

// prose grows with the running text of the page, and is 0 for a few paragraphs.
func (d *document) prose() float64 {
	const few = 2000 // bytes
	return math.Log(max(1, float64(d.proseChars)/few))
}

// declaresAnother knows the page of a review or of a firm, which declares a product to earn stars in search results.
func (dt *detail) declaresAnother() bool {
	return dt.isDeclared && dt.title != nil && dt.declared.name != "" && likeness(dt.titleWords, lexicon.Words(dt.declared.name)) < 0.5
}

// titleIsPictured reports whether an image's alt text repeats the title, as a product's photograph does.
func (dt *detail) titleIsPictured() bool {
	const reach, alike = 120, 0.8 // texts to each side
	return len(dt.titleWords) > 1 && slices.ContainsFunc(dt.namesIn(dt.around(dt.title.at, reach, reach)), func(c name) bool {
		return c.attribute && likeness(lexicon.Words(c.text), dt.titleWords) > alike && !dt.inTile(c.at)
	})
}

func (dt *detail) isNoOffer() bool {
	const vast = 1e6
	m := dt.price
	return m != nil && len(dt.buys) == 0 && dt.counter.words == "" && (dt.isBand(m) || m.value >= vast && isOneOf(m.Currency, "USD", "EUR", "GBP"))
}

// isBand knows "$31 to $50": a range of round amounts.
func (f *finder) isBand(m *mention) bool {
	return !hasTwoDecimals(m.Amount) && slices.ContainsFunc(f.mentionsIn(f.runSpan(m.run, m.endRun+2)), func(other mention) bool {
		return other.role == roleUpper && other.cluster == m.cluster
	})
}

// buttonFollows stands in for a buy button whose language is unknown.
func (dt *detail) buttonFollows(m *mention) bool {
	const reach = 8 // texts
	return len(dt.buys) == 0 && hasTwoDecimals(m.Amount) &&
		slices.ContainsFunc(span{m.at, dt.runAt(m.endRun + reach)}.of(dt.controls), func(at int) bool { return dt.zone(at) == 0 })
}

// talksShop looks around a price for an article number, or for terms of payment and delivery.
func (dt *detail) talksShop(m *mention) bool {
	const reach, longest = 25, 80 // texts, and bytes
	for _, r := range dt.texts(dt.around(m.at, reach, reach)) {
		if len(r.Text) <= longest && dt.zone(int(r.At)) == 0 && hasPhrase(r.Text, phraseSKU, phraseTerms) {
			return true
		}
	}
	return false
}

// linksToCart reports whether the page is part of a shop, whatever its language.
func (d *document) linksToCart() bool {
	const most, longest = 400, 80 // links, as the cart's is in the header; bytes
	return slices.ContainsFunc(head(d.links, most), func(at int) bool {
		address, _ := d.Doc.RawAttr(at, "href")
		return len(address) <= longest && cartWords.In(string(address))
	})
}
