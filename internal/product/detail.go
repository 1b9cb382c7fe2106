package product

import (
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/money"
)

// A detail is the reading of a page as that of one product.
type detail struct {
	declared         *declared // never nil
	isDeclared       bool
	price, listPrice *mention
	unshown          money.Price // see unshown.go
	pricePoints      float64
	margin           float64 // over the best other amount
	buyRuns          []int   // where the buy buttons outside all lists stand
	stock            string
	points           float64 // for the page being a product page
	ranked           []rankedPrice
}

type rankedPrice struct {
	*mention
	points float64
}

func (f *finder) findDetail(lists []choice) detail {
	dt := detail{declared: f.meta.mainProduct()}
	dt.isDeclared = dt.declared != nil
	if og := f.meta.openGraph; !dt.isDeclared {
		dt.declared = &og
	} else if len(dt.declared.prices) == 0 {
		withPrices := *dt.declared
		withPrices.prices, withPrices.currency = og.prices, firstOf(withPrices.currency, og.currency)
		dt.declared = &withPrices
	}
	if f.title == nil && !dt.isDeclared && len(dt.declared.prices) == 0 {
		dt.points = math.Inf(-1)
		return dt
	}
	// A list without links is a table of this product's variants or offers.
	lists = slices.DeleteFunc(slices.Clone(lists), func(c choice) bool { return !f.leadsElsewhere(c) })
	dt.buyRuns, dt.stock = f.freeBuyControls(lists), f.stockNearTitle(lists)
	f.rankOwnPrices(&dt, lists)

	dt.points = pageBase + when(dt.isDeclared && len(dt.declared.prices) > 0, pageDeclared) +
		when(dt.isDeclared && len(dt.declared.prices) == 0, pageDeclared/2) +
		when(f.meta.isProduct, pageOpenGraph) + when(len(f.meta.openGraph.prices) > 0, pageOpenGraph) +
		when(len(dt.buyRuns) > 0, pageBuy) + when(dt.stock != "", pageStock) +
		when(f.title != nil && f.title.hints&saysProduct != 0, pageTitleClass) +
		when(f.titleIsPictured(lists), pagePictured) + when(f.meta.isEditorial, pageEditorial) + when(f.meta.isCollection, pageCollection)
	if dt.price != nil {
		dt.points += (pagePrice + when(dt.price.hints&saysPrice != 0, pagePriceClass) + when(dt.listPrice != nil, pageReduced)) * sigmoid(dt.pricePoints+1)
		if dt.pricePoints > 0 {
			dt.points += when(slices.Contains(f.meta.hinted, dt.price.value), pageHinted) + when(f.linksToCart(), pageInShop)
		}
		dt.points += f.sellingPoints(&dt)
	} else if f.title != nil && len(dt.declared.prices) == 0 && len(dt.buyRuns) > 0 && dt.stock != "OutOfStock" {
		dt.unshown = f.unshownPrice()
		dt.points += when(dt.unshown.Amount != "", pagePrice)
	}
	return dt
}

func (f *finder) leadsElsewhere(c choice) bool {
	it := c.items[len(c.items)/2]
	return f.linkOf(it) != "" && (it.name.hints&isLink != 0 || len(it.tile.of(f.images)) > 0)
}

// inTile reports whether a run belongs to a listed product other than the page's own.
func (f *finder) inTile(lists []choice, run int) bool {
	for _, c := range lists {
		if i := c.at(run); i >= 0 && (c.items[i].name != f.title || f.title.hints&isLink != 0) {
			return true
		}
	}
	return false
}

func (f *finder) freeBuyControls(lists []choice) (runs []int) {
	const linkReach, textReach = 150, 50 // texts after the title in which a link, or plain text, may be the button
	controls := slices.Clone(f.controls)
	for _, at := range f.links {
		if run := f.nodes[at].firstRun - f.titleRun(); run > 0 && run < linkReach {
			controls = append(controls, at)
		}
	}
	for _, at := range controls {
		n := &f.nodes[at]
		if n.zone&(saysRelated|saysCarousel) == 0 && (n.zone&saysChrome == 0 || n.hints&isButton != 0) &&
			!f.inTile(lists, n.firstRun) && !f.inTile(lists, n.firstRun-1) && (f.isBuyControl(at) || f.submitsToCart(at)) {
			runs = append(runs, n.firstRun)
		}
	}
	for run := f.titleRun() + 1; run < min(len(f.runs), f.titleRun()+textReach) && len(runs) == 0; run++ {
		if f.isBuyText(run) && !f.inTile(lists, run) {
			runs = append(runs, run)
		}
	}
	slices.Sort(runs)
	return runs
}

func (f *finder) titleRun() int {
	if f.title == nil {
		return 0
	}
	return f.title.run
}

func (f *finder) stockNearTitle(lists []choice) string {
	const before, after = 25, 70
	for i := max(0, f.titleRun()-before); i < min(len(f.runs), f.titleRun()+after); i++ {
		if f.nodes[f.runs[i].node].zone&^saysAside == 0 {
			if stock := f.stockIn(i); stock != "" && !f.inTile(lists, i) {
				return stock
			}
		}
	}
	return ""
}

// beats decides between a product page that also shows a list, and a listing
// that also shows a price.
func (f *finder) beats(dt detail, list choice) bool {
	declared := (dt.isDeclared || f.meta.isProduct) && dt.declared.offers < max(2, len(list.items))
	points := dt.points
	switch {
	case list.zone&sideZones != 0 && !f.isPaged(list.group):
		return points > 0
	case dt.price == nil || dt.pricePoints < 0:
		points += pageNoOwnPrice
	case list.at(dt.price.run) >= 0:
		// The list may be the product's own sizes or sellers.
		return declared && points > 0 && !f.leadsElsewhere(list)
	case dt.price.run < list.items[0].tile.firstRun || list.items[len(list.items)-1].tile.endRun <= f.titleRun():
		heads := f.headsPage(dt) && !f.isPaged(list.group)
		points += when(len(dt.buyRuns) > 0 || heads || declared && dt.declared.hasPrice(dt.price.value), pageOfferFirst) +
			when(heads && !f.contains(f.ancestor(f.title.node, dt.price.node), list.items[0].tile.first), pageOwnBox)
	}
	return dt.points > 0 && points > f.listingPoints(list)
}

// headsPage reports whether a plain price directly follows the title, as it does on no listing.
func (f *finder) headsPage(dt detail) bool {
	const reach, convincing = 12, 1.0 // texts, and points
	return f.title != nil && dt.price.run >= f.title.run && f.shownBetween(f.title.run, dt.price.run) <= reach &&
		dt.pricePoints > convincing && dt.price.role == rolePrice && !f.isBand(dt.price)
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

// titleIsPictured reports whether an image's alt text repeats the title, as
// a product's photograph does.
func (f *finder) titleIsPictured(lists []choice) bool {
	const reach, alike = 120, 0.8 // texts to each side
	if f.title == nil || len(f.title.words) < 2 {
		return false
	}
	names := f.namesIn(span{firstRun: f.title.run - reach, endRun: f.title.run + reach})
	for i := range names {
		if c := &names[i]; c.attribute && likeness(c.describe().words, f.title.words) > alike && !f.inTile(lists, c.run) {
			return true
		}
	}
	return false
}

// detailItem fills in the page's own product. What the page shows wins over
// what it declares, unless it shows nothing convincing.
func (f *finder) detailItem(dt detail) (Item, bool) {
	const convincing, closeCall = 0.5, 0.7
	var it Item
	p := dt.declared
	if it.Name = firstOf(p.name, f.meta.openGraph.name); f.title != nil {
		it.NameNode, it.position = f.nodes[f.title.node].dom, f.title.run
		if inTitle, _ := overlap(f.title.words, wordsOf(it.Name)); !dt.isDeclared || it.Name == "" || !isCut(f.title.text) && inTitle > 0 {
			it.Name = f.title.text
		}
	}
	if dt.price != nil && f.title != nil && it.Name == f.title.text && f.contains(f.title.node, dt.price.node) {
		it.Name = firstOf(besidePrice(dt.price), it.Name)
	}
	declares := len(p.prices) > 0
	agrees := dt.price != nil && (p.hasPrice(dt.price.value) || dt.listPrice != nil && p.hasPrice(dt.listPrice.value))
	switch {
	case dt.price != nil && (agrees || !declares || dt.pricePoints > convincing):
		f.setPrice(&it, dt.price, dt.listPrice)
		it.Confidence = rounded(sigmoid(dt.points+2) * sigmoid(sureOwnBase+sureOwnPoints*dt.pricePoints+
			when(declares && !agrees || dt.margin < closeCall, sureDisputed)))
	case declares:
		it.Price, it.Confidence = p.prices[0], sureOnlyMeta
	case dt.unshown.Amount != "":
		it.Price, it.Currency, it.Confidence = dt.unshown.Amount, dt.unshown.Currency, sureUnshown
	default:
		it.Confidence = rounded(sigmoid(dt.points) * sureOnlyMeta)
	}
	f.fillDeclared(&it.Product, p)
	f.fillDeclared(&it.Product, &f.meta.openGraph)
	f.fillAroundTitle(&it.Product, dt)
	return it, it.Name != ""
}
