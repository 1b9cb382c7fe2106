package learn

import (
	"slices"
	"sort"
)

// A link pairs the item of an example list with one of several things on the page.
type link struct{ item, with int }

// inOrder returns the most links that rise in both item and with, and of
// several such the one that ends earliest. options[i] lists, rising, what item
// i could be paired with.
func inOrder(options [][]int) []link {
	type step struct {
		link
		previous *step
	}
	var tails []*step // the best chain of each length
	for item, all := range options {
		for _, with := range slices.Backward(all) {
			n := sort.Search(len(tails), func(i int) bool { return tails[i].with >= with })
			if n < len(tails) && tails[n].with == with {
				continue
			}
			s := &step{link: link{item, with}}
			if n > 0 {
				s.previous = tails[n-1]
			}
			if n == len(tails) {
				tails = append(tails, s)
			}
			tails[n] = s
		}
	}
	links := make([]link, len(tails))
	if len(tails) > 0 {
		for i, s := len(tails)-1, tails[len(tails)-1]; s != nil; i, s = i-1, s.previous {
			links[i] = s.link
		}
	}
	return links
}

// A series is one place on a page for each of some items of a list, in order.
type series struct {
	page  *Page
	spots []spot
	items []int // the index in the example of each spot
	cost  float64
}

// seriesOf finds where a list stands, given the spots of each item. A page
// often shows a list twice, so there may be several; the likeliest comes first.
func seriesOf(p *Page, spots [][]spot, most int) []series {
	type family struct {
		outline uint32
		attr    string
		whole   bool
	}
	familyOf := func(s spot) family {
		block := s.from
		for s.attr == "" && p.Parent(block) >= 0 && (block == s.from || !p.Doc.Elements[block].BreaksWords()) {
			block = p.Parent(block)
		}
		return family{p.Outline(block).Tags, s.attr, s.isWhole()}
	}
	var families []family
	members := map[family][][]spot{}
	for i, all := range spots {
		for _, s := range all {
			f := familyOf(s)
			if members[f] == nil {
				families, members[f] = append(families, f), make([][]spot, len(spots))
			}
			members[f][i] = append(members[f][i], s)
		}
	}
	var all []series
	for _, f := range families {
		all = append(all, chainSpots(p, members[f]))
	}
	all = cheapest(all, most, func(s series) float64 { return s.cost })
	all = slices.DeleteFunc(all, func(s series) bool { return s.cost > all[0].cost+2*fallbackMargin })
	for i := range all {
		all[i].fillGaps(spots)
	}
	return all
}

func chainSpots(p *Page, spots [][]spot) series {
	options := make([][]int, len(spots))
	for i, all := range spots {
		for _, s := range all {
			options[i] = append(options[i], s.from)
		}
		slices.Sort(options[i])
	}
	found := series{page: p}
	links := inOrder(options)
	for _, l := range links {
		s := spots[l.item][slices.IndexFunc(spots[l.item], func(s spot) bool { return s.from == l.with })]
		found.spots, found.items = append(found.spots, s), append(found.items, l.item)
		found.cost += s.cost / float64(len(links))
	}
	found.cost += lossWeight * (1 - float64(len(links))/float64(len(spots)))
	return found
}

// fillGaps adds the items that are marked up unlike the rest, but stand in their turn.
func (s *series) fillGaps(spots [][]spot) {
	const nearby = 60 // elements, before the first item or after the last
	for item, all := range spots {
		at, placed := slices.BinarySearch(s.items, item)
		if placed {
			continue
		}
		from, to := s.spots[0].from-nearby, s.spots[len(s.spots)-1].to+nearby
		if at > 0 {
			from = s.spots[at-1].to
		}
		if at < len(s.spots) {
			to = s.spots[at].from
		}
		if i := slices.IndexFunc(all, func(o spot) bool { return o.from >= from && o.to <= to }); i >= 0 {
			s.spots, s.items = slices.Insert(s.spots, at, all[i]), slices.Insert(s.items, at, item)
		}
	}
}

func (s series) span() (from, to int) { return s.spots[0].from, s.spots[len(s.spots)-1].to }

// room returns the first element after the item before, or some way back for the first.
func (s series) room(i int) int {
	if i > 0 {
		return s.spots[i-1].to
	}
	const firstRoom = 20
	return max(s.spots[0].from-firstRoom, 0)
}
