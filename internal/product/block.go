package product

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/layout"
)

// blockGroups proposes lists from the other end: repeated blocks that hold a
// price and a link. It finds lists whose names share no path.
func (f *finder) blockGroups() (groups []*group) {
	var order []uint32
	byPath := map[uint32][]int{}
	for i := range f.mentions {
		if f.mentions[i].payable() < leastPayable {
			continue
		}
		at := f.blockAround(f.mentions[i].node)
		if at < 0 {
			continue
		}
		key := zoned(f.path(at), f.zone(at))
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
	for level := 0; level < levels && at != layout.Root && f.Chars(at) < largest; level, at = level+1, f.Parent(at) {
		s := f.span(at)
		if len(s.of(f.links)) == 0 {
			continue
		}
		names := f.namesIn(s)
		for i := range names {
			if names[i].ownPoints() > 0 {
				return at
			}
		}
	}
	return -1
}

func (f *finder) groupOfBlocks(tiles []int) *group {
	g := &group{blocks: true, items: make([]item, 0, len(tiles))}
	counts, commonest := map[uint32]int{}, 0
	for _, tile := range tiles {
		s := f.span(tile)
		c := f.likeliestName(s)
		if c == nil {
			continue
		}
		g.items = append(g.items, item{tile: s, name: c})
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
		if c := &names[i]; best == nil || c.ownPoints() > best.ownPoints() {
			best = c
		}
	}
	return best
}

// mergeOthers adds the tiles that the shop's template renders another way,
// such as sale and sponsored tiles, whose names have another path.
func (f *finder) mergeOthers(g *group) {
	if g.cells {
		return
	}
	model := f.modelOf(g)
	var others []item
	for at := model.container + 1; at < f.End(model.container); at++ {
		if !f.IsTag(at) {
			continue
		}
		if model.tiles[at] || f.Chars(at) == 0 {
			at = f.End(at) - 1
		} else if it, ok := f.otherAt(g, model, at); ok {
			others, at = append(others, it), f.End(at)-1
		}
	}
	if len(others) > 0 {
		g.items = append(g.items, others...)
		slices.SortFunc(g.items, func(a, b item) int { return cmp.Compare(a.tile.first, b.tile.first) })
	}
}

// A tileModel is what a group's tiles have in common.
type tileModel struct {
	container int
	tiles     map[int]bool
	holders   map[int]bool    // their ancestors
	parts     map[uint32]bool // the tags and classes inside them
	path      uint32
	class     uint32
	chars     int // of the largest
	clusters  int // the most in one
}

func (f *finder) modelOf(g *group) tileModel {
	middle := g.items[len(g.items)/2].tile.first
	model := tileModel{tiles: map[int]bool{}, holders: map[int]bool{}, parts: map[uint32]bool{}, path: f.path(middle), class: f.class(middle)}
	for _, it := range g.items {
		model.tiles[it.tile.first] = true
		for at := f.Parent(it.tile.first); !model.holders[at]; at = f.Parent(at) {
			model.holders[at] = true
		}
	}
	for _, it := range g.sample(sampleSize) {
		for at := it.tile.first; at < it.tile.end; at++ {
			if f.isPart(at) {
				model.parts[f.part(at)] = true
			}
		}
		model.chars = max(model.chars, f.Chars(it.tile.first))
		model.clusters = max(model.clusters, f.clustersIn(it.tile))
	}
	// One level above the list, to reach a row that holds only other tiles.
	model.container = f.Parent(f.Ancestor(f.Parent(g.items[0].tile.first), g.items[len(g.items)-1].tile.first))
	return model
}

// otherAt returns the element as an item of the group, if it is one.
func (f *finder) otherAt(g *group, model tileModel, at int) (item, bool) {
	const leastResemblance, leastOfSibling, tolerance = 0.6, 0.3, 2.5
	s := f.span(at)
	samePath := f.path(at) == model.path
	sameClass := f.class(at) == model.class && (samePath || f.class(at) != 0)
	sibling := samePath && model.holders[f.Parent(at)]
	if model.holders[at] || !samePath && !sameClass || f.zone(at) != g.zone || f.Chars(at) > 4*model.chars+100 {
		return item{}, false
	}
	clusters := f.clustersIn(s)
	if clusters > model.clusters+1 || clusters == 0 && (!sibling || !sameClass) {
		return item{}, false
	}
	var known, parts float64
	for inner := at; inner < s.end; inner++ {
		if f.isPart(inner) {
			known, parts = known+when(model.parts[f.part(inner)], 1), parts+1
		}
	}
	if resemblance := known / parts; resemblance < leastResemblance && (!sibling || resemblance < leastOfSibling && !sameClass) {
		return item{}, false
	}
	c, points := f.otherName(g, s)
	if c == nil || c.style != g.style && (clusters == 0 || points < min(g.namePoints, 3)-tolerance) {
		return item{}, false
	}
	return item{tile: s, name: c, merged: true}, true
}

// otherName prefers the text that is styled most like the group's names.
func (f *finder) otherName(g *group, s span) (best *name, points float64) {
	const sameStyle, samePart = 4, 1.5
	usual := g.items[0].name
	names, bestRank := f.namesIn(s), 0.0
	for i := range names {
		c := &names[i]
		like := when(c.aroundLink && !usual.aroundLink, -samePart) + when(c.style == g.style, sameStyle) +
			when(f.part(f.node(c)) == f.part(f.node(usual)), samePart)
		if best != nil && best.style == g.style && like <= 0 {
			continue
		}
		if own := f.namePoints(c, s); best == nil || own+like > bestRank {
			best, points, bestRank = c, own, own+like
		}
	}
	return best, points
}
