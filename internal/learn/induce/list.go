package induce

import (
	"slices"
)

// A list is the records in a container.
type list struct {
	layout
	// gaps holds the tags seen before each part but the first.
	gaps [maxParts]tagSet
	// fields holds those of each part.
	fields [maxParts][]*field
	// link is the field for the address of an item that is itself a link.
	link *field
	// table is set where a header row names the cells.
	table *table
	// share is how much of the units' varying text the items hold.
	share float64
	items int
	// main says that the pages exist to show it.
	main bool
}

// takeLists finds the containers of records, the largest first, so that a list
// inside another is learned with that one's items.
func (s *scope) takeLists() {
	byLayout := map[layout]*proposals{}
	var layouts []layout
	groups := map[*spot]*group{}
	s.eachGroup(func(g *group) {
		u := g.unit
		at := &spot{unit: u, from: g.leaders[0], to: g.to, at: u.textFrom(g.leaders[0], g.to), section: -1}
		groups[at], at.label = g, u.labelOf(g.leaders[0])
		// Plain values after a label are that label's.
		if at.label >= 0 && g.isPlain() && (at.label > g.parent || u.mark(at.label).role == labelRole) {
			return
		}
		if byLayout[g.layout] == nil {
			byLayout[g.layout], layouts = new(proposals), append(layouts, g.layout)
		}
		s.byContainer(g, at, byLayout[g.layout].offerFor(at))
	})
	var all proposals
	for _, l := range layouts {
		all.list = append(all.list, byLayout[l].list...)
	}
	tries := map[*spot]int{}
	for _, p := range all.ranked(func(p *proposal) float64 { return s.listScore(p, groups) }) {
		if 2*len(freeSpots(p.spots, shared)) <= len(p.spots) || countIf(s.fields, (*field).isList) >= maxLists {
			continue
		}
		if tries[p.spots[0]]++; tries[p.spots[0]] > maxRetries {
			continue
		}
		if f := s.learnList(p, groups); f != nil {
			s.fields = append(s.fields, f)
		}
	}
}

func (s *scope) eachGroup(visit func(*group)) {
	for _, u := range s.units {
		for parent := u.lo - 1; parent < u.hi; parent++ {
			if parent >= u.lo {
				if !u.isStart(parent) || u.textsIn(parent) < 2 || u.nodes[parent].zone == noiseZone {
					continue
				}
			}
			if g := u.groupIn(parent); g != nil && s.mayBeList(g) {
				visit(g)
			}
		}
	}
}

// isPlain reports whether each record is a single value.
func (g *group) isPlain() bool {
	u := g.unit
	return g.size == 1 && 2*countIf(g.leaders, func(i int) bool { return u.spotsIn(i, u.nodes[i].end) > 1 }) < len(g.leaders)
}

func (u *unit) spotsIn(from, to int) (n int) {
	u.eachText(from, to, func(_ int, m *mark) {
		if m.spot != nil {
			n++
		}
	})
	return n
}

// mayBeList tells records from the rows of a form and the boxes of a layout,
// which each have a label or a name of their own.
func (s *scope) mayBeList(g *group) bool {
	u := g.unit
	if u.headline >= g.leaders[0] && u.headline < g.to && !u.hasPeers(u.headline, g) {
		return false
	}
	if s.work.spend(g.to-g.leaders[0]) || u.spotsIn(g.leaders[0], g.to) < 2 {
		return false
	}
	// Bold words and links that take turns with text are a piece of writing.
	if isFormatting(g.parts[0].tag) && g.size > 3 && g.parts[1].selector == nil {
		return false
	}
	// Cells side by side are fields of their row, unless they tile a grid.
	if g.parts[0].tag == "td" && (g.likeness < 0.8 || !u.nodes[g.leaders[0]].blocks || u.textsIn(g.leaders[0]) < 2) {
		return false
	}
	labelled := countIf(g.leaders, func(leader int) bool {
		first := u.textFrom(leader, g.to)
		m := u.mark(first)
		if m.role != valueRole {
			return m.copies < min(3, len(g.leaders))
		}
		labels := inlineLabels(u.nodes[first].text)
		return len(labels) > 0 && u.textsIn(leader) == 1 && u.tag(first-1) != "a" && (s.alone() || 3*s.inline[labels[0]].units > len(s.units))
	})
	// Records share their labels. One that stands once in every unit is the unit's own.
	facts := 0
	u.eachText(g.leaders[0], g.to, func(i int, m *mark) {
		if m.role == labelRole && u.tag(u.box(i)) != "th" && !m.ambiguous && (s.alone() || s.common(m, 0.6)) {
			facts++
		}
	})
	if facts > max(2, len(g.leaders)/3) {
		return false
	}
	kind, _ := commonest(g.leaders, func(i int) uint64 { return u.nodes[i].kind })
	otherKinds := countIf(g.leaders, func(i int) bool { return u.nodes[i].kind != kind })
	if tag := g.parts[0].tag; g.parts[0].bare() && tag != "li" && tag != "tr" && 2*otherKinds >= len(g.leaders) {
		return false
	}
	return ratio(labelled, len(g.leaders)) < 0.34
}

// hasPeers reports whether most records of a group have a text in the style of text i.
func (u *unit) hasPeers(i int, g *group) bool {
	peers := 0
	u.eachText(g.leaders[0], g.to, func(at int, _ *mark) {
		if u.nodes[at].style == u.nodes[i].style {
			peers++
		}
	})
	return peers >= 3 && 2*peers > len(g.leaders)
}

// byContainer offers the ways to a group's parent.
func (s *scope) byContainer(g *group, at *spot, add offer) {
	u := g.unit
	if g.parent < u.lo {
		add(locator{}, 1, true)
		return
	}
	t := target{g.parent, takeInner}
	s.byPosition(u, t, "", add)
	if label := u.labelOf(g.parent); label >= 0 {
		u.byLabel(label, -1, t, add)
	}
	// A class that only the records have needs no container, and finds them
	// also where they are spread over several.
	if sel := g.parts[0].selector; !sel.bare() && g.size == 1 && u.count(sel, u.lo, g.parent) == 0 && u.allLike(sel, at.from) {
		add(locator{}, sel.trust*weights.nested, false)
	}
}

// allLike reports whether all that passes a selector has the style of element i.
func (u *unit) allLike(sel *selector, i int) bool {
	places := u.places[sel]
	first, _ := slices.BinarySearch(places, u.lo)
	places = places[first : first+min(u.count(sel, u.lo, u.hi), maxItems)]
	return !slices.ContainsFunc(places, func(at int) bool { return u.nodes[at].style != u.nodes[i].style })
}

func (s *scope) listScore(p *proposal, groups map[*spot]*group) float64 {
	if len(p.spots) < (len(s.units)+5)/6 {
		return 0
	}
	own, all, most, items, likeness := 0, 0, 0, 0, 0.0
	for _, at := range p.spots {
		own, all = own+s.ownChars(at.unit, at.from, at.to), all+at.unit.nodes[at.to].chars-at.unit.nodes[at.from].chars
		g := groups[at]
		most, items, likeness = max(most, len(g.leaders)), items+len(g.leaders), likeness+g.likeness/float64(len(p.spots))
	}
	g := groups[p.spots[0]]
	_, same := commonest(p.spots, func(at *spot) int { return len(groups[at].leaders) })
	steady := same == 1 && len(p.spots) == len(s.units) && len(s.units) > 2
	leader := g.parts[0]
	marked := leader.tag == "li" || leader.tag == "a" || leader.tag == "article" || len(leader.words) > 0
	// Two are a list where a header says so, or as the rows of a grid or the tiles in each.
	pair := leader.tag == "tr" && g.unit.markedHeader(g.unit.closest(g.leaders[0], "table"), g.leaders[0], len(g.unit.cells(g.leaders[0]))) >= 0 ||
		s.depth > 0 && marked && likeness > 0.95 && !g.isPlain() ||
		leader.tag == "tr" && likeness > 0.8 && s.isGridRow(g.unit, g.leaders[0])
	switch {
	case ratio(own, all) < 0.25: // a menu
	case most < 3 && !pair && (!marked || steady || s.alone()):
	case s.depth > 0 && (!g.isPlain() && likeness < 0.75 || !marked && g.size == 1 && (leader.tag == "span" || leader.tag == "div")): // the boxes of an item
	case steady && g.isPlain() && most <= 6 && all < 30*items: // each place has a meaning of its own
	case steady && most < 4 && !marked && !pair:
	default:
		_, style := commonest(p.spots, func(at *spot) uint64 { return at.unit.nodes[at.from].style })
		return float64(own) * p.trust / float64(len(p.spots)) * style * style
	}
	return 0
}

// isGridRow reports whether the cells of a row are records, three or more.
func (s *scope) isGridRow(u *unit, row int) bool {
	g := u.groupIn(row)
	return g != nil && len(g.leaders) >= 3 && s.mayBeList(g)
}

// ownChars measures the text that is neither fixed nor noise.
func (s *scope) ownChars(u *unit, from, to int) (n int) {
	if u.own == nil {
		u.own = make([]int, u.hi-u.lo+1)
		for i := u.lo; i < u.hi; i++ {
			if u.own[i-u.lo+1] = u.own[i-u.lo]; !s.fixed(u.mark(i)) && u.nodes[i].zone != noiseZone {
				u.own[i-u.lo+1] += len(u.nodes[i].text)
			}
		}
	}
	return u.own[to-u.lo] - u.own[from-u.lo]
}

// learnList finds the items with the matcher and learns their fields.
func (s *scope) learnList(p *proposal, groups map[*spot]*group) *field {
	l := &list{layout: groups[p.spots[0]].layout}
	for _, at := range p.spots {
		l.noteGaps(groups[at])
	}
	l.table = s.tableOf(p.spots, groups)
	f := &field{ways: []*way{{locator: p.locator}}, spots: p.spots, list: l}
	if first := p.spots[0]; l.table != nil && s.depth == 0 && s.alone() && l.table.continuesElsewhere(first.unit, first.from) {
		f.ways[0].locator = locator{}
	}
	var parts [maxParts][]cell
	for i := range l.size {
		if parts[i] = s.try(f.listPattern(l.probe(i))); parts[i] == nil {
			return nil
		}
	}
	f.cells = parts[0]
	// What most pages have once is their own, though a few show it for related things too.
	once := countIf(f.cells, func(c cell) bool { return len(c.ranges) == 1 })
	if !s.findsItems(f, groups) || once > len(p.spots) && !groups[p.spots[0]].isPlain() && l.table == nil {
		return nil
	}
	for i := range l.size {
		l.fields[i] = s.learnPart(l, i, parts[i])
	}
	// Records have something in common, which the boxes of a layout have not.
	if !slices.ContainsFunc(l.allFields(), func(f *field) bool {
		return l.table != nil || f.attr() != "href" && ratio(f.filled(), len(f.cells)) >= 0.6
	}) {
		return nil
	}
	own, all, level := 0, 0, taken
	if groups[p.spots[0]].isPlain() {
		level = shared
	}
	for i, u := range s.units {
		all, l.items = all+s.ownChars(u, u.lo, u.hi), l.items+len(f.cells[i].ranges)
		for _, cells := range parts[:l.size] {
			for _, r := range cells[i].ranges {
				own += s.ownChars(u, r[0], r[1])
				u.claim(r[0]-1, r[1], level, true)
			}
		}
	}
	l.share = ratio(own, all)
	if label, share := commonest(p.spots, (*spot).labelText); share >= 0.5 && label != "" && l.table == nil {
		f.label, f.role = label, headingRole
	}
	return f
}

// findsItems reports whether the matcher finds the records that were proposed,
// and little else.
func (s *scope) findsItems(f *field, groups map[*spot]*group) bool {
	styles := map[uint64]bool{}
	wanted, found := 0, 0
	for _, at := range f.spots {
		ranges := f.cells[at.unit.index].ranges
		for _, leader := range groups[at].leaders {
			styles[at.unit.nodes[leader].style] = true
			if f.list.table != nil && !at.unit.holdsData(leader) {
				continue
			}
			wanted++
			if _, ok := slices.BinarySearchFunc(ranges, leader+1, func(r [2]int, from int) int { return r[0] - from }); ok {
				found++
			}
		}
	}
	foreign := 0
	for i, c := range f.cells {
		u := s.units[i]
		foreign += countIf(c.ranges, func(r [2]int) bool {
			return u.shows(r[0]-1) && !styles[u.nodes[r[0]-1].style] && !u.isHeaderRow(r[0]-1)
		})
	}
	// A part that swallows the start of the next record would lose it in silence.
	least := 0.75
	if f.list.size > 1 {
		least = 0.95
	}
	return ratio(found, wanted) >= least && 4*foreign <= found
}

// noteGaps records the tags between the parts of a group's records.
func (l *list) noteGaps(g *group) {
	u := g.unit
	for _, previous := range g.leaders[:min(len(g.leaders), maxItems)] {
		part := 0
		for next := range u.outermost(u.nodes[previous].end, g.to) {
			if !u.shows(next) || u.isText(next) && isPunctuation(u.nodes[next].text) {
				continue
			}
			if !l.parts[part].many || !u.fits(next, l.parts[part]) {
				if part++; part == l.size || !u.fits(next, l.parts[part]) {
					break
				}
			}
			if core := l.parts[part].core; core != nil {
				next = max(next, u.coreIn(next, core))
			}
			l.gaps[part].addFrom(u, u.nodes[previous].end, next, true)
			previous = next
		}
	}
}

// learnPart learns the fields of one part from an even sample of the items.
func (s *scope) learnPart(l *list, part int, cells []cell) []*field {
	if l.parts[part].selector == nil {
		return []*field{{ways: []*way{{}}, cells: slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return !c.filled() }), name: "text", score: weights.leastScore}}
	}
	var items []*unit
	total := 0
	for _, c := range cells {
		total += len(c.ranges)
	}
	seen := 0
	for i, c := range cells {
		for at, r := range c.ranges {
			u := s.units[i]
			header := u.isHeaderRow(r[0]-1) || l.table != nil && at < l.table.headerRows
			// Multiplying spreads the sample without falling in step with a period of the rows.
			if seen++; u.shows(r[0]-1) && (total <= maxItems || int(mix(uint64(seen), 1)>>33)%total < maxItems) && !header {
				items = append(items, newUnit(u.sheet, r[0]-1))
			}
		}
	}
	if len(items) == 0 {
		return nil
	}
	if l.table != nil {
		return l.table.fields(items)
	}
	if part == 0 && l.parts[0].tag == "a" {
		l.link = linkField(items)
	}
	inner := newScope(items, s.depth+1, s.work)
	return inner.choose(inner.learn())
}

func linkField(items []*unit) *field {
	f := &field{ways: []*way{{locator: locator{take: takeAttr, arg: "href"}}}, name: "url"}
	for _, u := range items {
		if href, _ := u.doc.Attr(u.root, "href"); isAttrValue(href) {
			f.cells = append(f.cells, cell{values: []string{href}})
		}
	}
	if len(f.cells) < 2 || !f.varies() {
		return nil
	}
	return f
}

func (l *list) allFields() []*field { return slices.Concat(l.fields[:l.size]...) }
