package product

import (
	"cmp"
	"slices"
	"sort"

	"github.com/websift/websift/internal/layout"
)

// A group is a proposal for a list of products: names and the tile of each.
type group struct {
	path    uint32 // the names' generalised XPath
	style   uint32
	zone    layout.Hint
	items   []item
	blocks  bool // proposed by repeated priced blocks, not by its names' path
	cells   bool // its tiles are not single elements
	ranking float64

	// Set by weigh.
	weighed    bool
	namePoints float64 // a mean
	quality    float64
	pricePaths []uint32
}

// An item is one product of a group.
type item struct {
	tile   span
	name   *name
	apart  *cells // nil if the tile holds everything
	merged bool   // it came in from another path
}

// cells are where a table keeps a product's prices and picture.
type cells struct{ prices, picture span }

func (it item) prices() span {
	if it.apart != nil && it.apart.prices.end > 0 {
		return it.apart.prices
	}
	return it.tile
}

func (it item) picture() span {
	if it.apart != nil && it.apart.picture.end > 0 {
		return it.apart.picture
	}
	return it.tile
}

const (
	mostGroups = 24 // that are weighed in full
	sampleSize = 10 // items of a group that stand for it
)

// proposeGroups returns the likeliest groups, from both sources.
func (f *finder) proposeGroups() []*group {
	groups := append(f.nameGroups(), f.blockGroups()...)
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.ranking, a.ranking) })
	// A long list has many columns of text, which must not crowd out other lists.
	const mostPerPlace, hopeless = 8, 0.15
	var kept []*group
	for _, g := range groups {
		rivals := 0
		for _, other := range kept {
			if !g.overlaps(other) {
				continue
			}
			if rivals++; g.ranking < hopeless*other.ranking && g.zone == other.zone && len(other.items) < 3*len(g.items) {
				rivals = mostPerPlace
			}
		}
		if rivals < mostPerPlace && len(kept) < mostGroups {
			kept = append(kept, g)
		}
	}
	return kept
}

// nameGroups is the post's step: names whose XPaths differ only in their
// indexes form a group.
func (f *finder) nameGroups() (groups []*group) {
	var order []uint32
	byPath := map[uint32][]*name{}
	for i := range f.names {
		c := &f.names[i]
		key := zoned(c.path, f.zone(c.at))
		if byPath[key] == nil {
			order = append(order, key)
		}
		byPath[key] = append(byPath[key], c)
	}
	for _, key := range order {
		names := byPath[key]
		if len(names) == 1 && !f.known.lists(names[0].path, f.id) {
			continue
		}
		for _, column := range f.columns(names) {
			if g := f.groupOf(column); g != nil {
				groups = append(groups, g)
			}
		}
	}
	return groups
}

func zoned(path uint32, zone layout.Hint) uint32 {
	return layout.Mix(layout.Mix(path, uint32(zone)), uint32(zone>>32))
}

// columns splits names that share a path and a tile, such as the cells of a
// row: the first of each tile, the second, and so on.
func (f *finder) columns(names []*name) [][]*name {
	const mostColumns = 6
	shared, apart := make([]int, len(names)), []int{}
	for i := 1; i < len(names); i++ {
		shared[i] = f.Ancestor(f.node(names[i-1]), names[i].at)
		if f.clustersIn(span{names[i-1].at, names[i].at}) > 0 {
			apart = append(apart, f.Depth(shared[i]))
		}
	}
	if len(apart) == 0 {
		return [][]*name{names}
	}
	listDepth := median(apart)
	columns, column := [][]*name{{names[0]}}, 0
	for i := 1; i < len(names); i++ {
		at := shared[i]
		clusters := f.clustersIn(f.span(at))
		switch between := f.clustersIn(span{names[i-1].at, names[i].at}); {
		case clusters == 1 && len(f.payables) > 1 && f.Chars(at) < 2000, between == 0 && f.Depth(at) > listDepth && !f.isRowOfNames(at):
			column++
		default:
			column = 0
		}
		if column == len(columns) && column < mostColumns {
			columns = append(columns, nil)
		}
		if column < mostColumns {
			columns[column] = append(columns[column], names[i])
		}
	}
	return columns
}

// isRowOfNames knows a table row with no price, whose prices may be in the next.
func (f *finder) isRowOfNames(at int) bool {
	return f.Is(at, "tr") && !f.isPriced(f.span(at)) && f.nextSibling(at) >= 0 && f.clustersIn(f.span(f.nextSibling(at))) > 1
}

func median(values []int) int {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[len(sorted)/2]
}

// groupOf finds the tiles of names, and returns nil if none has a price.
func (f *finder) groupOf(names []*name) *group {
	const reach = 60 // texts around a group in which it must have a price
	known := f.known.lists(names[0].path, f.id)
	if !known && (len(names) == 1 || !f.isPriced(f.runSpan(f.RunsBefore(names[0].at)-reach, f.RunsBefore(names[len(names)-1].at)+reach))) {
		return nil
	}
	nodes := make([]int, len(names))
	for i, c := range names {
		nodes[i] = f.node(c)
	}
	g := &group{path: names[0].path, style: names[0].style, items: make([]item, len(names))}
	for i, tile := range f.tilesAround(nodes) {
		g.items[i] = item{tile: f.span(tile), name: names[i]}
	}
	if len(names) > 1 && (nodes[0] == nodes[1] || f.pricedItems(g)*4 < len(names)) {
		f.widen(g)
	}
	priced := f.pricedItems(g)
	if priced == 0 && !known || len(names) > 1 && priced < 2 && !known && !f.couldBeShortList(g) {
		return nil
	}
	f.rank(g, priced)
	return g
}

// couldBeShortList allows a single price only among a few like tiles.
func (f *finder) couldBeShortList(g *group) bool {
	return len(g.items) <= 4 && len(g.items[0].tile.of(f.images)) > 0 && len(g.items[1].tile.of(f.images)) > 0
}

// rank gives a group a first, cheap score.
func (f *finder) rank(g *group, priced int) {
	g.zone = f.zone(g.items[len(g.items)/2].tile.first)
	sample, chance := g.sample(sampleSize/2), 0.0
	for _, it := range sample {
		chance += nameChance(it.name.ownPoints()+nameCorpus*f.corpusScore(it.name)) / float64(len(sample))
	}
	g.ranking = chance * (1.1 - g.repeats()) * (float64(priced) + 0.1)
}

// tilesAround returns for each element the largest ancestor that holds no
// other. Elements with one path have tiles at one depth, so the last tile of a
// grid does not swallow its row.
func (f *finder) tilesAround(nodes []int) []int {
	if len(nodes) == 1 {
		return []int{f.loneTile(nodes[0])}
	}
	depths := make([]int, len(nodes))
	for i := 1; i < len(nodes); i++ {
		depth := f.Depth(f.Ancestor(nodes[i-1], nodes[i])) + 1
		depths[i-1], depths[i] = max(depths[i-1], depth), depth
	}
	usual := median(depths)
	tiles := make([]int, len(nodes))
	for i, at := range nodes {
		tiles[i] = f.up(at, max(depths[i], usual))
	}
	return tiles
}

// loneTile climbs from a name until it has a price and a picture.
func (f *finder) loneTile(at int) int {
	const levels = 6
	tile := at
	for level := 0; level < levels && at != layout.Root; level, at = level+1, f.Parent(at) {
		s := f.span(at)
		if f.clustersIn(s) > 1 || f.title != nil && f.Contains(at, f.title.at) {
			break
		}
		if tile = at; f.isPriced(s) && len(s.of(f.images)) > 0 {
			break
		}
	}
	return tile
}

func (f *finder) pricedItems(g *group) (count int) {
	for _, it := range g.items {
		if f.isPriced(it.prices()) {
			count++
		}
	}
	return count
}

// sample returns items spread evenly over the group.
func (g *group) sample(size int) []item {
	if len(g.items) <= size {
		return g.items
	}
	items := make([]item, size)
	for i := range items {
		items[i] = g.items[i*len(g.items)/size]
	}
	return items
}

// repeats is 0 if all names differ and 1 if all are the same, as a button's are.
func (g *group) repeats() float64 {
	const most = 40
	items, seen, repeated := g.sample(most), map[string]bool{}, 0
	for _, it := range items {
		if seen[it.name.text] && !isCut(it.name.text) {
			repeated++
		}
		seen[it.name.text] = true
	}
	if len(items) < 2 {
		return 0
	}
	return float64(repeated) / float64(len(items)-1)
}

// at returns the index of the item whose tile holds an element, or -1.
func (g *group) at(element int) int {
	i := sort.Search(len(g.items), func(i int) bool { return g.items[i].tile.end > element })
	if i < len(g.items) && g.items[i].tile.holds(element) {
		return i
	}
	return -1
}

// overlaps reports whether two groups describe the same products.
func (g *group) overlaps(other *group) bool {
	if len(g.items) > len(other.items) {
		g, other = other, g
	}
	sample, shared := g.sample(sampleSize/2), 0
	for _, it := range sample {
		if other.at(it.name.at) >= 0 || g.at(other.items[len(other.items)/2].name.at) >= 0 {
			shared++
		}
	}
	return shared*2 > len(sample)
}

// weigh merges a group's other tiles and scores its names and tiles in full.
func (f *finder) weigh(g *group) {
	if g.weighed {
		return
	}
	sample := g.sample(sampleSize)
	if g.zone&sideZones != 0 {
		sample = g.sample(sampleSize / 2)
	}
	for _, it := range sample {
		g.namePoints += f.namePoints(it.name, it.tile) / float64(len(sample))
		g.quality += f.tileQuality(it) / float64(len(sample))
	}
	g.quality *= min(1, tileUnlike+tileAlike*f.uniformity(sample))
	repeats := g.repeats()
	if g.namePoints+nameRepeated*repeats*repeats > leastToMerge {
		f.mergeOthers(g)
		repeats = g.repeats()
	}
	g.namePoints += nameRepeated * repeats * repeats
	g.pricePaths, g.weighed = f.pricePaths(g), true
}

// uniformity tells tiles from the sections of a page's layout, which may share
// a path too: tiles come from one template, and so have the same parts.
func (f *finder) uniformity(items []item) float64 {
	const most = 400 // elements of a tile
	if len(items) < 2 {
		return 1
	}
	var previous []uint32
	sum := 0.0
	for i, it := range items {
		var parts []uint32
		for at := it.tile.first; at < min(it.tile.end, it.tile.first+most); at++ {
			if f.isPart(at) {
				parts = append(parts, f.path(at), f.part(at))
			}
		}
		slices.Sort(parts)
		parts = slices.Compact(parts)
		if i > 0 {
			union := slices.Concat(previous, parts)
			slices.Sort(union)
			all := len(slices.Compact(union))
			sum += float64(len(previous)+len(parts)-all+1) / float64(all+1)
		}
		previous = parts
	}
	return sum / float64(len(items)-1)
}

// tileQuality tells a shop's tile from a row of figures: it leads somewhere,
// shows something, and is called a product.
func (f *finder) tileQuality(it item) float64 {
	classed := slices.ContainsFunc(f.mentionsOf(it), func(m mention) bool { return m.hints&layout.SaysPrice != 0 })
	return min(1, tileBase+when(len(it.tile.of(f.links)) > 0 || f.Within(it.tile.first)&layout.IsLink != 0, tileLink)+
		when(len(it.tile.of(f.images))+len(it.picture().of(f.images)) > 0, tileImage)+when(f.hasBuyControl(it.tile), tileBuy)+
		when((f.Hints(it.tile.first)|it.name.hints)&layout.SaysProduct != 0, tileClass)+when(classed, tilePriceClass))
}

// isPart is true of the tags that give a tile its form.
func (d *document) isPart(at int) bool {
	return d.IsTag(at) && d.Within(at)&(layout.IsInert|layout.IsFallback) == 0 && !d.Doc.Elements[at].HoldsRawText() &&
		(!d.Doc.Elements[at].IsVoid() || d.Is(at, "img", "input"))
}
