package product

import (
	"cmp"
	"math"
	"slices"

	"github.com/websift/websift/internal/fitted"
	"github.com/websift/websift/internal/layout"
)

// findLists returns the page's separate lists of products, best first.
func (f *finder) findLists() (lists []choice) {
	f.groups = f.proposeGroups()
	for open := slices.Clone(f.groups); len(open) > 0; {
		best := f.climb(open)
		if f.isList(best) {
			lists = append(lists, best)
			open = slices.DeleteFunc(open, best.overlaps)
		}
		open = slices.DeleteFunc(open, func(g *group) bool { return g == best.group })
	}
	return lists
}

func (f *finder) isList(c choice) bool {
	// Texts that are barely like products must mostly have prices.
	priced := c.coverage >= leastCoverage && (c.coverage >= 0.5 || c.strength >= 1.5*leastListStrength)
	return c.strength >= leastListStrength && (priced || f.known.lists(c.path, f.id)) && !f.isLayout(c.group)
}

// isLayout knows a product page's own sections, or its one product repeated
// for each size: the page's headline stands in one of the "tiles".
func (f *finder) isLayout(g *group) bool {
	if f.title == nil || f.title.hints&layout.IsLink != 0 || !f.inH1(f.title) || g.at(f.title.at) < 0 {
		return false
	}
	return g.repeats() > 0.5 || slices.ContainsFunc(g.sample(sampleSize), func(it item) bool { return !f.inH1(it.name) })
}

// mainList returns the list that the page is about, if it has one.
func (f *finder) mainList(lists []choice) (choice, bool) {
	for _, c := range lists {
		if aside := c.zone&sideZones != 0 || f.known.isBoilerplate(c.path, c.digest(), f.id); aside && !f.dominates(c.group) {
			continue
		}
		if c.points = rate(f, listingModel, listing{f, c, f.textShare(c.group)}, ""); c.points > 0 {
			return c, true
		}
	}
	return choice{}, false
}

// dominates overrules a class name that calls the real list a slider or a menu.
func (f *finder) dominates(g *group) bool {
	share := f.textShare(g)
	return share >= dominantShare || share >= dominantShare/2 && g.zone&layout.SaysRelated == 0 && f.isPaged(g)
}

// A listing is a list that its page may exist to show.
type listing struct {
	*finder
	list  choice
	share float64 // of the page's text
}

var listingModel = fitted.NewTable("product-listing", []fitted.Feature[listing]{
	measure("length", func(l listing) float64 { return math.Log(float64(min(len(l.list.items), 30))) }),
	measure("strength", func(l listing) float64 { return l.list.strength }),
	measure("share", func(l listing) float64 { return min(l.share, 0.6) }),
	measure("prose", func(l listing) float64 { return l.prose() * (1 - l.share) }),
	measure("unpriced", func(l listing) float64 { return 1 - l.list.coverage }),
	measure("bare numbers", func(l listing) float64 { return l.list.bare }),
	sign("marginal", func(l listing) bool { return l.share < 0.06 }),
	sign("paged", func(l listing) bool { return l.isPaged(l.list.group) }),
	sign("known", func(l listing) bool { return l.known.lists(l.list.path, l.id) }),
	sign("collection", func(l listing) bool { return l.meta.isCollection }),
	sign("editorial", func(l listing) bool { return l.meta.isEditorial }),
	sign("og:article", func(l listing) bool { return l.meta.isArticle }),
	sign("leads elsewhere", func(l listing) bool { return l.leadsElsewhere(l.list) }),
	sign("in shop", func(l listing) bool { return l.linksToCart() }),
})

// isPaged looks for a control to sort or turn pages just before or after a list.
func (f *finder) isPaged(g *group) bool {
	const reach = 150 // elements
	first, end := g.items[0].tile.first, g.items[len(g.items)-1].tile.end
	return slices.ContainsFunc(slices.Concat(span{first - reach, first}.of(f.pagers), span{end, end + reach}.of(f.pagers)), func(at int) bool {
		return (f.zone(at)|f.Hints(at))&layout.SaysCarousel == 0
	})
}

// runnerUp returns the score of the best list but the main one.
func runnerUp(lists []choice, main choice) (score float64) {
	for _, c := range lists {
		if c.group != main.group {
			score = max(score, c.score)
		}
	}
	return score
}

// textShare is the part of the page's content, menus aside, that a group's tiles hold.
func (f *finder) textShare(g *group) float64 {
	inside, outside := 0, f.contentChars
	for _, it := range g.items {
		for _, r := range f.texts(it.tile) {
			if inside += len(r.Text); f.zone(int(r.At))&noContent == 0 {
				outside -= len(r.Text)
			}
		}
	}
	return float64(inside) / float64(max(inside+outside, inside, 1))
}

// continues reports whether a list is more of the main one in another
// template: it stands among the main list's tiles.
func (f *finder) continues(main, other choice) bool {
	const leastStrength = 0.8 // of the main list's
	container := f.Ancestor(main.items[0].tile.first, main.items[len(main.items)-1].tile.first)
	amid := f.Contains(container, other.items[0].tile.first) && f.Contains(container, other.items[len(other.items)-1].tile.first)
	return other.zone == main.zone && other.strength >= leastStrength*main.strength &&
		(amid || other.style == main.style && f.part(other.items[0].tile.first) == f.part(main.items[0].tile.first)) &&
		!f.known.isBoilerplate(other.path, other.digest(), f.id)
}

// itemsOf prices, culls and fills in a list.
func (f *finder) itemsOf(c choice, related bool) []Item {
	quotes := make([]quote, len(c.items))
	for i, it := range c.items {
		quotes[i] = f.priceItem(it, c.pricePath)
	}
	quotes, culled := f.cull(quotes, c.pricePath)
	f.explainQuotes(c, quotes, culled)
	items := make([]Item, 0, len(quotes))
	for _, o := range quotes {
		if o.price == nil && !f.isUnpricedProduct(c, o) {
			continue
		}
		it := f.itemOf(o)
		a := answer{pagePoints: c.points, priceChance: o.chance, shown: o.price != nil, unpriced: o.price == nil, disputed: o.disputed, list: &c, merged: o.merged}
		if p := f.declaredAs(o.name); p != nil && p.isPriced() && o.price != nil {
			a.agrees = p.asks(o.price)
			a.disputed = !a.agrees
		}
		it.Related, it.Confidence = related, f.confidence(a, it)
		items = append(items, it)
	}
	return items
}

// isUnpricedProduct tells a product that shows no price from a banner or a
// heading whose text happens to have the names' path.
func (f *finder) isUnpricedProduct(c choice, o quote) bool {
	const leastQuality = 0.6 // of the list's
	if c.cells {
		return f.tileQuality(o.item) >= leastQuality*c.quality && c.quality > 0.5
	}
	for _, it := range c.sample(sampleSize) {
		if (f.Parent(it.tile.first) == f.Parent(o.tile.first) || f.class(it.tile.first) == f.class(o.tile.first)) && (c.coverage == 0 || f.isPriced(it.prices())) {
			return f.tileQuality(o.item)+tilePriceClass+tileBuy >= c.quality &&
				(len(o.tile.of(f.images)) > 0 || len(it.tile.of(f.images)) == 0)
		}
	}
	return false
}

// unshownList falls back on metadata and scripts' data, where scripts would draw the list.
func (f *finder) unshownList() (items []Item) {
	if f.meta.isEditorial || f.Without&StageMetadata != 0 {
		return nil
	}
	products := slices.DeleteFunc(slices.Clone(f.meta.products), func(p declared) bool { return p.name == "" || !p.isPriced() })
	if len(products) < 2 && (f.meta.isCollection || !f.meta.isArticle && f.prose() < 1) {
		products = f.stateList()
	}
	if len(products) < 2 {
		return nil
	}
	for i := range products {
		it, o := newItem(), products[i].offer()
		if it.Name, it.Price = products[i].name, o.price; o.price != "" {
			it.Currency = cmp.Or(o.currency, f.statedCurrency(), f.usualCurrency())
		}
		f.fillDeclared(&it.Product, &products[i], o)
		it.Confidence = f.confidence(answer{pagePoints: unshownPoints / (1 + f.prose() + when(len(f.payables) > 0, 1)), onlyDeclared: true, unpriced: o.price == ""}, it)
		items = append(items, it)
	}
	return items
}
