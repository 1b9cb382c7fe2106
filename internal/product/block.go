package product

import (
	"cmp"
	"slices"
)

// blockGroups proposes lists from the other end: repeated blocks that hold a
// price and a link. It finds lists whose names share no path.
func (f *finder) blockGroups() (groups []*group) {
	var order []uint64
	byPath := map[uint64][]int{}
	for i := range f.mentions {
		if f.mentions[i].payable() < leastPayable {
			continue
		}
		at := f.blockAround(f.mentions[i].node)
		if at < 0 {
			continue
		}
		key := combine(f.nodes[at].path, uint64(f.nodes[at].zone))
		if blocks := byPath[key]; blocks == nil {
			order = append(order, key)
		} else if blocks[len(blocks)-1] == at {
			continue
		}
		byPath[key] = append(byPath[key], at)
	}
	for _, key := range order {
		if blocks := byPath[key]; len(blocks) > 1 {
			if g := f.groupOfBlocks(f.tilesAround(blocks)); g != nil {
				groups = append(groups, g)
			}
		}
	}
	return groups
}

// blockAround climbs from a price to the first element with a link and a likely name.
func (f *finder) blockAround(at int) int {
	const levels, largest = 10, 3000
	for level := 0; level < levels && at > 0 && f.nodes[at].chars < largest; level, at = level+1, f.nodes[at].parent {
		s := f.span(at)
		if len(s.of(f.links)) == 0 {
			continue
		}
		names := f.namesIn(s)
		for i := range names {
			if names[i].inSpan(s) && names[i].describe().points > 0 {
				return at
			}
		}
	}
	return -1
}

func (f *finder) groupOfBlocks(tiles []int) *group {
	g := &group{blocks: true}
	counts, commonest := map[uint64]int{}, 0
	for _, tile := range tiles {
		s := f.span(tile)
		c := f.likeliestName(s)
		if c == nil {
			continue
		}
		g.items = append(g.items, item{tile: s, prices: s, name: c})
		if counts[c.path]++; counts[c.path] > commonest {
			commonest, g.path, g.style = counts[c.path], c.path, c.style
		}
	}
	if len(g.items) < 2 || commonest == len(g.items) { // the names' own group is the same list
		return nil
	}
	f.rank(g, len(g.items))
	return g
}

// likeliestName goes by the names' own points, which are cheap.
func (f *finder) likeliestName(s span) (best *name) {
	names := f.namesIn(s)
	for i := range names {
		if c := &names[i]; c.inSpan(s) && (best == nil || c.describe().points > best.describe().points) {
			best = c
		}
	}
	return best
}

// mergeVariants adds the tiles that the shop's template renders another way,
// such as sale and sponsored tiles, whose names have another path.
func (f *finder) mergeVariants(g *group) {
	if g.cells {
		return
	}
	model := f.modelOf(g)
	var variants []item
	for at := model.container + 1; at < f.nodes[model.container].end; at++ {
		n := &f.nodes[at]
		if model.tiles[at] || n.chars == 0 {
			at = n.end - 1
		} else if it, ok := f.variantAt(g, model, at); ok {
			variants, at = append(variants, it), n.end-1
		}
	}
	if len(variants) > 0 {
		g.items = append(g.items, variants...)
		slices.SortFunc(g.items, func(a, b item) int { return cmp.Compare(a.tile.first, b.tile.first) })
	}
}

// A tileModel is what a group's tiles have in common.
type tileModel struct {
	container int
	tiles     map[int]bool
	holders   map[int]bool    // their ancestors
	parts     map[uint64]bool // the tags and classes inside them
	path      uint64
	class     uint64
	chars     int // of the largest
	clusters  int // the most in one
}

func (f *finder) modelOf(g *group) tileModel {
	middle := &f.nodes[g.items[len(g.items)/2].tile.first]
	model := tileModel{tiles: map[int]bool{}, holders: map[int]bool{}, parts: map[uint64]bool{}, path: middle.path, class: middle.class}
	for _, it := range g.items {
		model.tiles[it.tile.first] = true
		for at := f.nodes[it.tile.first].parent; at >= 0 && !model.holders[at]; at = f.nodes[at].parent {
			model.holders[at] = true
		}
	}
	for _, it := range g.sample(sampleSize) {
		for at := it.tile.first; at < it.tile.end; at++ {
			model.parts[f.part(at)] = true
		}
		model.chars = max(model.chars, f.nodes[it.tile.first].chars)
		model.clusters = max(model.clusters, f.clustersIn(it.tile.firstRun, it.tile.endRun))
	}
	// One level above the list, to reach a row that holds only variants.
	model.container = f.ancestor(max(0, f.nodes[g.items[0].tile.first].parent), g.items[len(g.items)-1].tile.first)
	model.container = max(0, f.nodes[model.container].parent)
	return model
}

func (t *tree) part(at int) uint64 {
	return combine(uint64(t.nodes[at].dom.DataAtom), t.nodes[at].class)
}

// variantAt returns the element as an item of the group, if it is one.
func (f *finder) variantAt(g *group, model tileModel, at int) (item, bool) {
	const leastResemblance, leastOfSibling, tolerance = 0.6, 0.3, 2.5
	n, s := &f.nodes[at], f.span(at)
	samePath := n.path == model.path
	sameClass := n.class == model.class && (samePath || n.class != 0)
	sibling := samePath && model.holders[n.parent]
	if model.holders[at] || !samePath && !sameClass || n.zone != g.zone || n.chars > 4*model.chars+100 {
		return item{}, false
	}
	clusters := f.clustersIn(s.firstRun, s.endRun)
	if clusters > model.clusters+1 {
		return item{}, false
	}
	resemblance := 0.0
	for inner := at; inner < n.end; inner++ {
		resemblance += when(model.parts[f.part(inner)], 1/float64(n.end-at))
	}
	if resemblance < leastResemblance && (!sibling || resemblance < leastOfSibling && !sameClass) {
		return item{}, false
	}
	c, points := f.variantName(g, s)
	if c == nil || c.style != g.style && (clusters == 0 || points < min(g.namePoints, 3)-tolerance) || clusters == 0 && (!sibling || !sameClass) {
		return item{}, false
	}
	return item{tile: s, prices: s, name: c, variant: true}, true
}

// variantName prefers the text that is styled most like the group's names.
func (f *finder) variantName(g *group, s span) (best *name, points float64) {
	const sameStyle, samePart = 4, 1.5
	usual := g.items[0].name
	names, bestRank := f.namesIn(s), 0.0
	for i := range names {
		c := &names[i]
		if !c.inSpan(s) {
			continue
		}
		own := f.namePoints(c, s)
		rank := own + when(c.aroundLink && !usual.aroundLink, -samePart) + when(c.style == g.style, sameStyle) + when(f.part(c.node) == f.part(usual.node), samePart)
		if best == nil || rank > bestRank {
			best, points, bestRank = c, own, rank
		}
	}
	return best, points
}
