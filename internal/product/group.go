package product

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"
)

// A group is a proposal for a list of products: names and the tile of each.
type group struct {
	path    uint64 // the names' generalised XPath
	style   uint64
	zone    hint
	items   []item
	blocks  bool // proposed by repeated priced blocks, not by its names' path
	cells   bool // its tiles are not single elements
	ranking float64

	// Set by weigh.
	weighed    bool
	namePoints float64 // a mean
	quality    float64
	pricePaths []uint64
}

// An item is one product of a group.
type item struct {
	tile    span
	prices  span // where its prices are: nearly always the tile
	picture span // where its image is, if not in the tile
	name    *name
	variant bool // merged in from another path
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
	var order []uint64
	byPath := map[uint64][]*name{}
	for i := range f.names {
		c := &f.names[i]
		key := combine(c.path, uint64(f.nodes[c.node].zone))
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

// columns splits names that share a path and a tile, such as the cells of a
// row: the first of each tile, the second, and so on.
func (f *finder) columns(names []*name) [][]*name {
	const mostColumns = 6
	shared, apart := make([]int, len(names)), []int{}
	for i := 1; i < len(names); i++ {
		shared[i] = f.ancestor(names[i-1].node, names[i].node)
		if f.clustersIn(names[i-1].run, names[i].run) > 0 {
			apart = append(apart, f.nodes[shared[i]].depth)
		}
	}
	if len(apart) == 0 {
		return [][]*name{names}
	}
	listDepth := median(apart)
	columns, column := [][]*name{{names[0]}}, 0
	for i := 1; i < len(names); i++ {
		n := &f.nodes[shared[i]]
		clusters := f.clustersIn(n.firstRun, n.endRun)
		switch between := f.clustersIn(names[i-1].run, names[i].run); {
		case clusters == 1 && len(f.payableRuns) > 1 && n.chars < 2000, between == 0 && n.depth > listDepth && !f.isRowOfNames(n, clusters):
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
func (f *finder) isRowOfNames(n *node, clusters int) bool {
	return clusters == 0 && n.dom.DataAtom == atom.Tr && n.end < len(f.nodes) &&
		f.nodes[n.end].parent == n.parent && f.clustersIn(f.nodes[n.end].firstRun, f.nodes[n.end].endRun) > 1
}

func median(values []int) int {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[len(sorted)/2]
}

// groupOf finds the tiles of names, and returns nil if none has a price.
func (f *finder) groupOf(names []*name) *group {
	const reach = 60 // texts around a group in which it must have a price
	known := f.known.lists(names[0].path, f.id)
	if !known && (len(names) == 1 || f.clustersIn(names[0].run-reach, names[len(names)-1].run+reach) == 0) {
		return nil
	}
	nodes := make([]int, len(names))
	for i, c := range names {
		nodes[i] = c.node
	}
	g := &group{path: names[0].path, style: names[0].style, items: make([]item, len(names))}
	for i, tile := range f.tilesAround(nodes) {
		g.items[i] = item{tile: f.span(tile), prices: f.span(tile), name: names[i]}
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
	g.zone = f.nodes[g.items[len(g.items)/2].tile.first].zone
	sample, chance := g.sample(sampleSize/2), 0.0
	for _, it := range sample {
		chance += nameChance(it.name.describe().points+nameCorpus*f.corpusScore(it.name)) / float64(len(sample))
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
		depth := f.nodes[f.ancestor(nodes[i-1], nodes[i])].depth + 1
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
	for level := 0; level < levels && at > 0; level, at = level+1, f.nodes[at].parent {
		s := f.span(at)
		if f.clustersIn(s.firstRun, s.endRun) > 1 || f.title != nil && f.contains(at, f.title.node) {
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
		if f.isPriced(it.prices) {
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

// at returns the index of the item whose tile holds a run, or -1.
func (g *group) at(run int) int {
	i, _ := slices.BinarySearchFunc(g.items, run, func(it item, run int) int { return cmp.Compare(it.tile.endRun-1, run) })
	if i < len(g.items) && g.items[i].tile.holdsRun(run) {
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
		if other.at(it.name.run) >= 0 || g.at(other.items[len(other.items)/2].name.run) >= 0 {
			shared++
		}
	}
	return shared*2 > len(sample)
}

// weigh merges a group's variants and scores its names and tiles in full.
func (f *finder) weigh(g *group) {
	if g.weighed {
		return
	}
	sample := g.sample(sampleSize)
	for _, it := range sample {
		g.namePoints += f.namePoints(it.name, it.tile) / float64(len(sample))
		g.quality += f.tileQuality(it) / float64(len(sample))
	}
	g.quality *= min(1, tileUnlike+tileAlike*f.uniformity(sample))
	repeats := g.repeats()
	if g.namePoints+nameRepeated*repeats*repeats > leastToMerge {
		f.mergeVariants(g)
		repeats = g.repeats()
	}
	g.namePoints += nameRepeated * repeats * repeats
	g.pricePaths, g.weighed = f.pricePaths(g), true
}

// uniformity tells tiles from the sections of a page's layout, which may share
// a path too: tiles come from one template, and so have the same parts.
func (f *finder) uniformity(items []item) float64 {
	const most = 150 // elements of a tile
	if len(items) < 2 {
		return 1
	}
	var previous []uint64
	sum := 0.0
	for i, it := range items {
		var parts []uint64
		for at := it.tile.first; at < min(it.tile.end, it.tile.first+most); at++ {
			parts = append(parts, f.nodes[at].path, f.part(at))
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
	n := &f.nodes[it.tile.first]
	classed := false
	for _, m := range f.mentionsIn(it.prices.firstRun, it.prices.endRun) {
		classed = classed || m.hints&saysPrice != 0
	}
	return min(1, tileBase+when(len(it.tile.of(f.links)) > 0 || n.within&isLink != 0, tileLink)+
		when(len(it.tile.of(f.images))+len(it.picture.of(f.images)) > 0, tileImage)+when(f.hasBuyControl(it.tile), tileBuy)+
		when((n.hints|it.name.hints)&saysProduct != 0, tileClass)+when(classed, tilePriceClass))
}

func (f *finder) hasBuyControl(s span) bool {
	const most = 6
	for _, indexes := range [...][]int{s.of(f.controls), s.of(f.links)} {
		for _, at := range indexes[:min(len(indexes), most)] {
			if f.isBuyControl(at) {
				return true
			}
		}
	}
	return false
}

func (d *Document) isBuyControl(at int) bool {
	const longest = 60
	n := &d.nodes[at]
	if n.chars > longest {
		return false
	}
	if n.hints&saysBuy != 0 && n.hints&(isButton|isLink) != 0 {
		return true
	}
	label := firstOf(d.text(at), attr(n.dom, "value"), attr(n.dom, "alt"), attr(n.dom, "aria-label"), attr(n.dom, "title"))
	words := wordsOf(label)
	for kind, length := range phrases().all(words) {
		// A link such as "How to buy a house" is no button.
		if kind == phraseBuy && (n.hints&isButton != 0 || length*2 >= len(words)) {
			return true
		}
	}
	return false
}
