package product

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
)

// A detail is the reading of a page as that of one product.
type detail struct {
	*finder
	declared         *declared // never nil
	isDeclared       bool
	lists            []choice // of other products
	price, listPrice *mention
	pricePoints      float64
	priceChance      float64   // its share of the odds of all amounts, and of none
	unshown          *declared // from a menu or a script, where the text and the metadata have no price
	buys             []int     // the buy buttons outside all lists
	counter          counter
	ranked           []rankedPrice
	points           float64 // the log-odds of the page being a product page
}

func (f *finder) findDetail(lists []choice) *detail {
	dt := &detail{finder: f, declared: cmp.Or(f.meta.main, &f.meta.openGraph), isDeclared: f.meta.main != nil, points: math.Inf(-1)}
	if dt.isDeclared && !dt.declared.isPriced() && f.meta.openGraph.isPriced() {
		priced, o := *dt.declared, f.meta.openGraph.offer()
		o.stock = cmp.Or(priced.offer().stock, o.stock)
		priced.offers, dt.declared = []offer{o}, &priced
	}
	if f.title == nil && !dt.isDeclared && !dt.declared.isPriced() && !f.meta.isProduct && f.contentChars > emptyPage {
		return dt
	}
	// A list without links is a table of this product's variants or offers.
	dt.lists = slices.DeleteFunc(slices.Clone(lists), func(c choice) bool { return !f.leadsElsewhere(c) })
	dt.findBuyControls()
	dt.readOwnCounter()
	dt.rankOwnPrices()
	if dt.price == nil && !dt.declared.isPriced() {
		dt.findUnshown()
	}
	if dt.price != nil || dt.declared.isPriced() || dt.unshown != nil || dt.isDeclared || f.meta.isProduct || dt.counter != (counter{}) {
		dt.points = rate(f, pageModel, dt, "")
	}
	return dt
}

// emptyPage is the most bytes of content on a page that scripts have yet to draw.
const emptyPage = 1000

func (dt *detail) findUnshown() {
	if len(dt.buys) == 0 && !dt.isDeclared && !dt.meta.isProduct && dt.contentChars > emptyPage || isGone(dt.counter.words) && !dt.counter.open {
		return
	}
	if o := dt.menuOffer(); o.price != "" {
		dt.unshown = &declared{offers: []offer{o}}
	} else if dt.Data().Self() != nil || len(dt.scriptAmounts()) > 0 || len(dt.buys) > 0 {
		names := []string{dt.titleText(), dt.declared.name, dt.meta.title}
		for _, separator := range [...]string{" | ", " - ", " – "} {
			name, _, _ := strings.Cut(dt.meta.title, separator)
			names = append(names, name)
		}
		if p := dt.stateProduct(slices.DeleteFunc(names, func(name string) bool { return name == "" })...); p != nil && p.isPriced() {
			dt.unshown = p
		}
	}
}

func (f *finder) leadsElsewhere(c choice) bool {
	it := c.items[len(c.items)/2]
	return f.linkOf(it) != "" && (it.name.hints&layout.IsLink != 0 || len(it.tile.of(f.images)) > 0)
}

// inTile reports whether an element belongs to a listed product other than the page's own.
func (dt *detail) inTile(at int) bool {
	return slices.ContainsFunc(dt.lists, func(c choice) bool {
		i := c.at(at)
		return i >= 0 && (c.items[i].name != dt.title || dt.title.hints&layout.IsLink != 0)
	})
}

func (dt *detail) findBuyControls() {
	const linkReach, textReach = 150, 50 // texts after the title in which a link, or plain text, may be the button
	for _, at := range slices.Concat(dt.controls, dt.around(dt.titleAt(), -1, linkReach).of(dt.links)) {
		zone := dt.zone(at)
		if zone&(layout.SaysRelated|layout.SaysCarousel) == 0 && (zone&layout.SaysChrome == 0 || dt.Hints(at)&layout.IsButton != 0) &&
			!dt.inTile(at) && (dt.isBuyControl(at) || dt.submitsToCart(at)) {
			dt.buys = append(dt.buys, at)
		}
	}
	const shortest, longest = 8, 32 // bytes; "Buy" alone could be anything
	for _, r := range dt.texts(dt.around(dt.titleAt(), -1, textReach)) {
		if at := int(r.At); len(dt.buys) == 0 && len(r.Text) >= shortest && len(r.Text) <= longest && wholePhrase(r.Text) == phraseBuy &&
			dt.zone(at) == 0 && !dt.inTile(at) {
			dt.buys = append(dt.buys, at)
		}
	}
	slices.Sort(dt.buys)
}

// readOwnCounter reads from just above the title to just below the first buy button.
func (dt *detail) readOwnCounter() {
	const before, after, afterButton = 12, 70, 12 // texts
	near := dt.around(dt.titleAt(), before, after)
	below := span{dt.titleAt(), dt.Len()}.of(dt.buys)
	if i := slices.IndexFunc(below, func(at int) bool { return dt.zone(at)&layout.IsHidden == 0 }); i >= 0 {
		near.end = dt.around(below[i], 0, afterButton).end
	}
	dt.counter = dt.readCounter(near, func(at int) bool {
		return dt.zone(at)&^layout.SaysAside != 0 || dt.inTile(at) || dt.title != nil && dt.Contains(dt.title.at, at)
	})
}

// beats decides between a product page that also shows a list, and a listing
// that also shows a price.
func (dt *detail) beats(list choice) bool {
	declared := (dt.isDeclared || dt.meta.isProduct) && dt.declared.count < max(2, len(list.items))
	points := dt.points
	switch {
	case list.zone&sideZones != 0 && !dt.isPaged(list.group):
		return points > 0
	case dt.price == nil || dt.pricePoints < fairPrice:
		points += pageNoOwnPrice
	case list.at(dt.price.at) >= 0:
		// The list may be the product's own sizes or sellers.
		return declared && points > 0 && !dt.leadsElsewhere(list)
	case dt.price.at < list.items[0].tile.first || list.items[len(list.items)-1].tile.end <= dt.titleAt():
		heads := dt.headsPage() && !dt.isPaged(list.group)
		points += when(len(dt.buys) > 0 || heads || declared && dt.declared.asks(dt.price), pageOfferFirst) +
			when(heads && !dt.Contains(dt.Ancestor(dt.titleAt(), dt.price.node), list.items[0].tile.first), pageOwnBox)
	}
	return dt.points > 0 && points > list.points
}

// headsPage reports whether a plain price directly follows the title, as it does on no listing.
func (dt *detail) headsPage() bool {
	const reach = 12 // texts
	return dt.title != nil && dt.price != nil && dt.price.at >= dt.title.at && dt.shownFromTitle(dt.price.run) <= reach &&
		dt.pricePoints > goodPrice && dt.price.role == rolePrice && !dt.isBand(dt.price)
}

// item fills in the page's own product. What the page shows wins over what it
// declares, unless it shows nothing convincing.
func (dt *detail) item() (Item, bool) {
	it, p := newItem(), dt.declared
	it.Name = dt.ownName()
	if dt.title != nil {
		it.NameAt = dt.node(dt.title)
	}
	if dt.unshown != nil {
		p, it.Name = dt.unshown, cmp.Or(dt.titleText(), dt.unshown.name, it.Name)
	}
	a := answer{pagePoints: dt.points}
	agrees := dt.price != nil && (p.asks(dt.price) || dt.listPrice != nil && p.asks(dt.listPrice))
	if dt.price != nil && (agrees || !p.isPriced() || dt.pricePoints > goodPrice) {
		dt.setPrice(&it, dt.price, dt.listPrice)
		a.shown, a.priceChance, a.agrees, a.disputed = true, dt.priceChance, agrees, p.isPriced() && !agrees
	}
	o := p.offerAt(money.Price{Amount: it.Price, Currency: it.Currency}, dt.isHere)
	if it.Price == "" && o.price != "" {
		it.Price, it.Currency, a.onlyDeclared, a.disputed = o.price, cmp.Or(o.currency, dt.statedCurrency()), true, dt.price != nil
	} else if o.value == valueOf(it.Price) && o.currency != "" && dt.price != nil && mayMean(dt.price, o.currency) {
		it.Currency = o.currency
	}
	a.unpriced = it.Price == ""
	it.Confidence = dt.confidence(a, it)
	dt.fillDeclared(&it.Product, p, o)
	dt.fillDeclared(&it.Product, dt.declared, offer{})
	dt.fillDeclared(&it.Product, &dt.meta.openGraph, dt.meta.openGraph.offer())
	it.URL = cmp.Or(dt.resolve(dt.canonical), dt.address, it.URL)
	dt.fillAroundTitle(&it.Product)
	return it, it.Name != ""
}

// isHere reports whether an offer's address has a query, and is the page's own.
func (d *document) isHere(address string) bool {
	return strings.Contains(address, "?") && d.resolve(address) == d.address
}

func (dt *detail) ownName() string {
	name := cmp.Or(dt.declared.name, dt.meta.openGraph.name)
	if dt.title == nil {
		return name
	}
	if inTitle, _ := overlap(dt.titleWords, lexicon.Words(name)); dt.isDeclared && name != "" && (isCut(dt.title.text) || inTitle == 0) {
		return name
	}
	if dt.price != nil && dt.Contains(dt.title.at, dt.price.at) {
		return cmp.Or(besidePrice(dt.price), dt.title.text)
	}
	return dt.title.text
}

// besidePrice returns the name in a headline such as "$60 · Oak desk", or "".
func besidePrice(m *mention) string {
	after := strings.TrimLeft(m.after, separators)
	switch {
	case strings.TrimSpace(m.before) == "" && after != strings.TrimSpace(m.after):
		return after
	case m.after == "" && endsInSeparator(m.before):
		return strings.TrimRight(m.before, separators)
	}
	return ""
}

// fillAroundTitle completes the item from the part of the page that holds its title, its price and a picture.
func (dt *detail) fillAroundTitle(to *Product) {
	const before, after = 3, 80 // texts
	dt.counter.open = dt.counter.open && to.Price != ""
	if to.Availability = dt.stock(dt.counter, to.Availability); to.Availability == "" && to.Price != "" && (len(dt.buys) > 0 || dt.price != nil && dt.buttonFollows(dt.price)) {
		// A button is also off until a size is chosen.
		if to.Availability = inStock; dt.counter.shut && len(dt.choiceMenus()) == 0 && !dt.mayHideMore() {
			to.Availability = outOfStock
		}
	}
	if dt.title == nil {
		return
	}
	near := dt.around(dt.title.at, before, after)
	if box := dt.node(dt.title); dt.price != nil {
		near.first = max(near.first, dt.Ancestor(box, dt.price.node))
	} else {
		near.first = box
	}
	if dt.fillFromText(to, near, dt.title); to.Image == "" {
		to.Image = dt.resolve(dt.ownImage())
	}
}
