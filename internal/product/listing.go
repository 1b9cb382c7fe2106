package product

import (
	"math"
	"slices"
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
	if f.title == nil || f.title.hints&isLink != 0 || !f.inH1(f.title) || g.at(f.title.run) < 0 {
		return false
	}
	return g.repeats() > 0.5 || slices.ContainsFunc(g.sample(sampleSize), func(it item) bool { return !f.inH1(it.name) })
}

// mainList returns the list that the page is about, if it has one.
func (f *finder) mainList(lists []choice) (choice, bool) {
	for _, c := range lists {
		aside := c.zone&sideZones != 0 || f.known.isBoilerplate(c.path, c.digest(), f.id)
		if (!aside || f.dominates(c.group)) && f.listingPoints(c) > 0 {
			return c, true
		}
	}
	return choice{}, false
}

// dominates overrules a class name that calls the real list a slider or a menu.
func (f *finder) dominates(g *group) bool {
	share := f.textShare(g)
	return share >= dominantShare || share >= dominantShare/2 && g.zone&saysRelated == 0 && f.isPaged(g)
}

// listingPoints is the evidence that the page exists to show this list.
func (f *finder) listingPoints(c choice) float64 {
	const long, most, tiny = 30, 0.6, 0.06
	share := f.textShare(c.group)
	return listingBase + listingLength*math.Log(float64(min(len(c.items), long))) + listingStrength*c.strength +
		listingShare*min(share, most) + when(share < tiny, listingMarginal) + when(f.isPaged(c.group), listingPaged) +
		when(f.known.lists(c.path, f.id), listingKnown) + when(f.meta.isCollection, listingCollection) +
		when(f.meta.isEditorial, listingEditorial)
}

// isPaged looks for a control to sort or turn pages just before or after a list.
func (f *finder) isPaged(g *group) bool {
	const reach = 60 // elements
	first, end := g.items[0].tile.first, g.items[len(g.items)-1].tile.end
	says := func(n node) bool {
		return n.hints&saysPaging != 0 && n.zone&saysCarousel == 0 && n.hints&saysCarousel == 0
	}
	return slices.ContainsFunc(f.nodes[max(0, first-reach):first], says) || slices.ContainsFunc(f.nodes[end:min(len(f.nodes), end+reach)], says)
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
	var inside, all, next int
	for i, r := range f.runs {
		for next < len(g.items) && g.items[next].tile.endRun <= i {
			next++
		}
		if next < len(g.items) && g.items[next].tile.holdsRun(i) {
			inside, all = inside+len(r.text), all+len(r.text)
		} else if f.nodes[r.node].zone&(saysChrome|saysFilter|isHidden) == 0 {
			all += len(r.text)
		}
	}
	return float64(inside) / float64(max(all, 1))
}

// continues reports whether a list is more of the main one in another
// template: it stands among the main list's tiles.
func (f *finder) continues(main, other choice) bool {
	const leastStrength = 0.8 // of the main list's
	container := f.ancestor(main.items[0].tile.first, main.items[len(main.items)-1].tile.first)
	amid := f.contains(container, other.items[0].tile.first) && f.contains(container, other.items[len(other.items)-1].tile.first)
	return other.zone == main.zone && other.strength >= leastStrength*main.strength &&
		(amid || other.style == main.style && f.part(other.items[0].tile.first) == f.part(main.items[0].tile.first)) &&
		!f.known.isBoilerplate(other.path, other.digest(), f.id)
}

// itemsOf prices, culls and fills in a list.
func (f *finder) itemsOf(c choice, related bool) []Item {
	offers := make([]offer, len(c.items))
	for i, it := range c.items {
		offers[i] = f.priceItem(it, c.pricePath)
	}
	offers, culled := f.cull(offers, c.pricePath)
	f.explainOffers(c, offers, culled)
	items := make([]Item, 0, len(offers))
	for _, o := range offers {
		if o.price == nil && !f.isUnpricedProduct(c, o) {
			continue
		}
		it := f.itemOf(o)
		it.Related, it.Confidence = related, f.listConfidence(c, o)
		items = append(items, it)
	}
	return items
}

// isUnpricedProduct tells a product that shows no price from a banner or a
// heading whose text happens to have the names' path.
func (f *finder) isUnpricedProduct(c choice, o offer) bool {
	const leastQuality = 0.6 // of the list's
	if c.cells {
		return f.tileQuality(o.item) >= leastQuality*c.quality && c.quality > 0.5
	}
	n := &f.nodes[o.tile.first]
	for _, it := range c.sample(sampleSize) {
		other := &f.nodes[it.tile.first]
		if (other.parent == n.parent || other.class == n.class) && (c.coverage == 0 || f.isPriced(it.prices)) {
			return f.tileQuality(o.item)+tilePriceClass+tileBuy >= c.quality &&
				(len(o.tile.of(f.images)) > 0 || len(it.tile.of(f.images)) == 0)
		}
	}
	return false
}

func (f *finder) listConfidence(c choice, o offer) float64 {
	const crowd = 20
	points := sureBase + sureName*nameChance(c.namePoints) + sureTile*c.quality +
		sureCrowd*math.Log(float64(min(len(c.items), crowd))) + when(o.variant, sureVariant) +
		when(c.zone&sideZones != 0, sureSideList)
	if o.price == nil {
		return rounded(sigmoid(points + sureNoPrice + sureDisputed))
	}
	points += surePrice*o.chance + when(o.disputed, sureDisputed)
	if p := f.declaredAs(o.name); p != nil && len(p.prices) > 0 {
		agrees := p.hasPrice(o.price.value)
		points += when(agrees, sureDeclared) + when(!agrees, sureDisputed)
	}
	return rounded(sigmoid(points))
}

// rounded keeps two decimals, and never claims certainty.
func rounded(chance float64) float64 { return min(0.99, math.Round(chance*100)/100) }

// declaredList falls back on metadata where scripts would draw the list.
func (f *finder) declaredList() (items []Item) {
	for i := range f.meta.products {
		if p := &f.meta.products[i]; p.name != "" && len(p.prices) > 0 {
			it := Item{Product: Product{Name: p.name, Price: p.prices[0], Confidence: sureOnlyMeta}}
			f.fillDeclared(&it.Product, p)
			items = append(items, it)
		}
	}
	if len(items) < 2 || f.meta.isEditorial {
		return nil
	}
	return items
}
