package induce

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/syntax"
)

// A list is the records in a container.
type list struct {
	makeup
	// gaps holds the tags seen before each part but the first.
	gaps [layout.MostParts]tagSet
	// fields holds those of each part.
	fields [layout.MostParts][]*field
	// table is set where a header row names the cells, and headed also where spans keep it from doing so.
	table  *table
	headed bool
	// asked holds a placeholder for each of the columns that were asked for.
	asked []*syntax.Node
	// taken holds the parts of all records.
	taken []stretch
	// share is how much of the units' varying text the items hold.
	share float64
	items int
	// main says that the pages exist to show it.
	main bool
	// complete says that no column is left out, as they are those of a page of JSON.
	complete bool
}

// takeLists finds the containers of records, the largest first, so that a list
// inside another is learned with that one's items.
func (s *scope) takeLists() {
	byMakeup := map[makeup]*proposals{}
	var makeups []makeup
	s.eachGroup(func(u *unit, g *group) {
		at := &spot{unit: u, from: g.from(), to: g.to(), at: u.textFrom(g.from(), g.to()), label: u.labelOf(g.from()), section: -1, group: g}
		// Plain values after a label are that label's.
		if at.label >= 0 && at.isPlainList() && (at.label > g.parent || u.mark(at.label).role == labelRole) {
			return
		}
		// The boxes of a row are its columns, unlike the comments under a post.
		if s.flat && !at.isPlainList() && u.CharsBetween(g.from(), g.to()) < 80*len(g.Starts) && (len(g.Starts) < 6 || g.Likeness < 0.9) {
			return
		}
		if byMakeup[g.makeup] == nil {
			byMakeup[g.makeup], makeups = new(proposals), append(makeups, g.makeup)
		}
		s.byContainer(at, byMakeup[g.makeup].offerFor(at))
	})
	var all proposals
	for _, m := range makeups {
		all.list = append(all.list, byMakeup[m].list...)
	}
	tries := map[*spot]int{}
	for _, p := range all.ranked(s.listScore) {
		if 2*len(freeSpots(p.spots, shared)) <= len(p.spots) || countIf(s.fields, (*field).isList) >= maxLists {
			continue
		}
		if tries[p.spots[0]]++; tries[p.spots[0]] > maxRetries {
			continue
		}
		f, parts := s.findRecords(p)
		// What most pages have once is their own, though a few show it for related things too.
		if f == nil || countIf(f.cells, func(c cell) bool { return len(c.ranges) == 1 }) > len(p.spots) && !p.spots[0].isPlainList() && f.list.table == nil {
			continue
		}
		if f = s.learnRecords(f, parts, false); f != nil {
			s.adopt(f)
		}
	}
}

func (s *scope) eachGroup(visit func(*unit, *group)) {
	for _, u := range s.units {
		for parent := u.root; parent < u.hi && !s.work.spend(1); parent++ {
			if parent >= u.lo && (!u.IsTag(parent) || u.textsIn(parent) < 2 || u.mark(parent).zone == noiseZone) {
				continue
			}
			if g := s.groupIn(u, parent); g != nil {
				visit(u, g)
			}
		}
	}
}

// groupIn returns the best reading of an element's children, if that may be a list.
func (s *scope) groupIn(u *unit, parent int) *group {
	if u.spotsIn(max(parent, u.lo), min(u.End(parent), parent+maxSection)) < 2 && u.End(parent) < parent+maxSection {
		return nil
	}
	if groups := u.Groups(parent); groups != nil {
		if g := u.groupOf(groups[0]); g != nil && s.mayBeList(u, g) {
			return g
		}
	}
	return nil
}

// isPlainList reports whether each record of a group's spot is a single value.
func (p *spot) isPlainList() bool {
	u, g := p.unit, p.group
	return g.size == 1 && 2*countIf(g.Starts, func(i int) bool { return u.spotsIn(i, u.End(i)) > 1 }) < len(g.Starts)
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
func (s *scope) mayBeList(u *unit, g *group) bool {
	if u.headline >= g.from() && u.headline < g.to() && !u.hasPeers(u.headline, g) {
		return false
	}
	if s.work.spend(g.to()-g.from()) || u.spotsIn(g.from(), g.to()) < 2 {
		return false
	}
	// Bold words and links that take turns with text are a piece of writing.
	if isFormatting(g.parts[0].tag) && g.size > 3 && g.parts[1].selector == nil {
		return false
	}
	// Cells side by side are fields of their row, unless they tile a grid.
	if g.parts[0].tag == "td" && (g.Likeness < 0.8 || !u.nodes[g.from()].blocks || u.textsIn(g.from()) < 2) {
		return false
	}
	if g.parts[0].tag == "tr" && len(u.Cells(g.from())) > 2 && u.headerOf(g.from()) != nil {
		return true
	}
	labelled := countIf(g.Starts, func(leader int) bool {
		first := u.textFrom(leader, g.to())
		m := u.mark(first)
		if m.role != valueRole {
			return m.copies < min(3, len(g.Starts))
		}
		labels := layout.InlineLabels(u.nodes[first].text)
		return len(labels) > 0 && u.textsIn(leader) == 1 && u.tag(first-1) != "a" && (s.alone() || 3*s.inline[labels[0]].units > len(s.units))
	})
	// Records share their labels. One that stands once in every unit is the unit's own.
	facts := 0
	u.eachText(g.from(), g.to(), func(i int, m *mark) {
		if m.role == labelRole && u.tag(u.box(i)) != "th" && !m.ambiguous && (s.alone() || s.common(m, 0.6)) {
			facts++
		}
	})
	if facts > max(2, len(g.Starts)/3) {
		return false
	}
	kind, _ := commonest(g.Starts, func(i int) uint32 { return u.kind(i) })
	otherKinds := countIf(g.Starts, func(i int) bool { return u.kind(i) != kind })
	if tag := g.parts[0].tag; g.parts[0].bare() && tag != "li" && tag != "tr" && 2*otherKinds >= len(g.Starts) {
		return false
	}
	return ratio(labelled, len(g.Starts)) < 0.34
}

// hasPeers reports whether most records of a group have a text in the style of text i.
func (u *unit) hasPeers(i int, g *group) bool {
	peers := 0
	u.eachText(g.from(), g.to(), func(at int, _ *mark) {
		if u.nodes[at].style == u.nodes[i].style {
			peers++
		}
	})
	return peers >= 3 && 2*peers > len(g.Starts)
}

// byContainer offers the ways to a group's parent.
func (s *scope) byContainer(at *spot, add offer) {
	u, g := at.unit, at.group
	if g.parent < u.lo {
		add(locator{}, 1, true)
		return
	}
	t := target{tag: g.parent, take: takeInner}
	s.byPosition(u, t, add)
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

func (s *scope) listScore(p *proposal) float64 {
	if len(p.spots) < (len(s.units)+5)/6 {
		return 0
	}
	own, all, most, items, likeness := 0, 0, 0, 0, 0.0
	for _, at := range p.spots {
		own, all = own+s.ownChars(at.unit, at.from, at.to), all+at.unit.CharsBetween(at.from, at.to)
		g := at.group
		most, items, likeness = max(most, len(g.Starts)), items+len(g.Starts), likeness+g.Likeness/float64(len(p.spots))
	}
	g, u, plain := p.spots[0].group, p.spots[0].unit, p.spots[0].isPlainList()
	_, same := commonest(p.spots, func(at *spot) int { return len(at.group.Starts) })
	steady := same == 1 && len(p.spots) == len(s.units) && len(s.units) > 2
	leader := g.parts[0]
	marked := leader.tag == "li" || leader.tag == "a" || leader.tag == "article" || len(leader.words) > 0
	// Two are a list where a header says so, or as the rows of a grid or the tiles in each.
	pair := leader.tag == "tr" && u.headerOf(g.from()) != nil ||
		s.depth > 0 && marked && likeness > 0.95 && !plain ||
		leader.tag == "tr" && likeness > 0.8 && s.isGridRow(u, g.from())
	switch {
	case ratio(own, all) < 0.25: // a menu
	case most < 3 && !pair && (!marked || steady || s.alone()):
	case s.depth > 0 && (!plain && likeness < 0.75 || !marked && g.size == 1 && (leader.tag == "span" || leader.tag == "div")): // the boxes of an item
	case s.depth > 0 && plain && 2*countIf(p.spots, (*spot).isMixedList) > len(p.spots): // an item's facts in a row
	case s.depth == 0 && leader.tag == "a" && 2*len(p.spots) < len(s.units): // a value that a few pages have several of
	case steady && plain && most <= 6 && all < 30*items: // each place has a meaning of its own
	case steady && most < 4 && !marked && !pair:
	default:
		_, style := commonest(p.spots, func(at *spot) uint32 { return at.unit.nodes[at.from].style })
		return float64(own) * p.trust / float64(len(p.spots)) * style * style
	}
	return 0
}

// isGridRow reports whether the cells of a row are records, three or more.
func (s *scope) isGridRow(u *unit, row int) bool {
	g := s.groupIn(u, row)
	return g != nil && len(g.Starts) >= 3
}

// ownChars measures the text that is neither fixed nor noise.
func (s *scope) ownChars(u *unit, from, to int) (n int) {
	if u.own == nil {
		u.own = make([]int, u.hi-u.lo+1)
		for i := u.lo; i < u.hi; i++ {
			if u.own[i-u.lo+1] = u.own[i-u.lo]; !s.fixed(u.mark(i)) && u.mark(i).zone != noiseZone {
				u.own[i-u.lo+1] += len(u.nodes[i].text)
			}
		}
	}
	return u.own[to-u.lo] - u.own[from-u.lo]
}

// findRecords runs a proposal for a list with the matcher. It returns the field,
// or nil, and what each part of the records bound.
func (s *scope) findRecords(p *proposal) (f *field, parts [layout.MostParts][]cell) {
	l := &list{makeup: p.spots[0].group.makeup}
	for _, at := range p.spots {
		l.noteGaps(at.unit, at.group)
	}
	l.headed = l.parts[0].tag == "tr" && p.spots[0].unit.headerOf(p.spots[0].from) != nil
	if l.headed && l.size == 1 {
		l.table = tableOf(p.spots)
	}
	f = &field{ways: []*way{{locator: p.locator}}, spots: p.spots, list: l}
	for i := range l.size {
		if parts[i] = s.try(f.listPattern(l.probe(i)), ""); parts[i] == nil {
			return nil, parts
		}
	}
	if f.cells = parts[0]; !s.findsItems(f) {
		return nil, parts
	}
	return f, parts
}

// learnRecords learns the fields of a list's items, and returns nil if they have none in common.
func (s *scope) learnRecords(f *field, parts [layout.MostParts][]cell, flat bool) *field {
	l := f.list
	for i := range l.size {
		l.fields[i] = s.learnPart(l, i, parts[i], flat)
	}
	l.cast()
	// Records have something in common, which the boxes of a layout have not.
	if !slices.ContainsFunc(l.allFields(), func(f *field) bool { return l.table != nil || f.attr() != "href" && f.isCommon() }) {
		return nil
	}
	own, all := 0, 0
	for i, u := range s.units {
		all += s.ownChars(u, u.lo, u.hi)
		l.items += countIf(f.cells[i].ranges, func(r [2]int) bool { return l.isItem(u, r) })
		for _, cells := range parts[:l.size] {
			for _, r := range cells[i].ranges {
				own, l.taken = own+s.ownChars(u, r[0], r[1]), append(l.taken, stretch{u, r[0] - 1, r[1]})
			}
		}
	}
	l.share = ratio(own, all)
	if label, share := commonest(f.spots, (*spot).labelText); share >= 0.5 && label != "" && l.table == nil {
		f.label, f.role = label, headingRole
	}
	return f
}

// A stretch is the elements of a unit from up to to.
type stretch struct {
	unit     *unit
	from, to int
}

// adopt makes a list one of the scope's fields.
func (s *scope) adopt(f *field) {
	level := taken
	if f.spots[0].isPlainList() {
		level = shared
	}
	for _, r := range f.list.taken {
		r.unit.claim(max(r.from, r.unit.lo), r.to, level, true)
	}
	s.fields = append(s.fields, f)
}

// isItem reports whether the content of a record's first part holds data.
func (l *list) isItem(u *unit, content [2]int) bool {
	start := content[0] - 1
	return (u.shows(start) || l.size > 1) && !u.namesColumns(start) && (l.table == nil || u.holdsData(start))
}

// findsItems reports whether the matcher finds the records that were proposed,
// and little else.
func (s *scope) findsItems(f *field) bool {
	styles := map[uint32]bool{}
	wanted, found := 0, 0
	for _, at := range f.spots {
		ranges := f.cells[at.unit.index].ranges
		for _, leader := range at.group.Starts {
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
			return f.list.isItem(u, r) && !styles[u.nodes[r[0]-1].style]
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
func (l *list) noteGaps(u *unit, g *group) {
	for _, previous := range g.Starts[:min(len(g.Starts), maxItems)] {
		for part, next := range u.laterParts(l.makeup, previous) {
			at := next
			if core := l.parts[part].core; core != nil {
				at = max(next, u.coreIn(next, core))
			}
			l.gaps[part].addFrom(u, u.End(previous), at, true)
			previous = at
		}
	}
}

// learnPart learns the fields of one part from an even sample of the items.
func (s *scope) learnPart(l *list, part int, cells []cell, flat bool) []*field {
	total, seen := 0, 0
	for _, c := range cells {
		total += len(c.ranges)
	}
	var items []*unit
	var texts []cell
	for i, c := range cells {
		for _, r := range c.ranges {
			// Multiplying spreads the sample without falling in step with a period of the rows.
			if seen++; total > maxItems && int(layout.Mix(uint32(seen), 1)>>8)%total >= maxItems {
				continue
			}
			if u := s.units[i]; l.parts[part].selector == nil {
				texts = append(texts, wholeCell(u.Doc.Visible(r[0], r[1])))
			} else if part > 0 || l.isItem(u, r) {
				items = append(items, newUnit(u.sheet, r[0]-1))
			}
		}
	}
	switch {
	case texts != nil:
		return []*field{wholeField(texts, "", 0)}
	case items == nil:
		return nil
	case l.table != nil:
		return l.table.fields(s, items)
	case l.size == 1 && l.parts[0].tag == "p" && !flat && 2*countIf(items, (*unit).isProse) > len(items):
		for _, u := range items {
			texts = append(texts, wholeCell(u.inner(u.root)))
		}
		return []*field{wholeField(texts, "", 0)}
	}
	inner := newScope(items, s.depth+1, flat, s.work)
	inner.fields = inner.choose(inner.learn())
	return slices.Concat(inner.fields, ownLink(items))
}

func wholeCell(text string) cell {
	if layout.IsPunctuation(text) {
		return cell{}
	}
	return cell{values: []string{text}}
}

// wholeField returns the field that is all of a table's cell, or a bare text between tags.
func wholeField(cells []cell, header string, position int) *field {
	f := &field{ways: []*way{{}}, cells: cells, name: "text", score: weights.label, position: position}
	f.stripAffixes(true)
	if f.label = cmp.Or(header, f.prefix); layout.Slug(header) != "" || layout.EndsWithColon(f.prefix) {
		f.name, f.named, f.role = layout.Slug(f.label), fromLabel, labelRole
	}
	f.measure()
	return f
}

// ownLink returns the field for the address of items that are themselves links, if they are.
func ownLink(items []*unit) []*field {
	f := &field{ways: []*way{{locator: locator{take: takeAttr, arg: "href"}}}, cells: make([]cell, len(items)), name: "url", score: weights.label}
	for i, u := range items {
		if href := u.Attr(u.root, "href"); isAttrValue(href) {
			f.cells[i].values = []string{href}
		}
	}
	if f.measure(); !f.varies() {
		return nil
	}
	return []*field{f}
}

func (f *field) isOwnLink() bool { return f.attr() != "" && f.ways[0].target == nil }

func (l *list) allFields() []*field { return slices.Concat(l.fields[:l.size]...) }

// isMixedList reports whether the values of a plain list are of several kinds.
func (p *spot) isMixedList() bool {
	u := p.unit
	type kind struct {
		digits bool
		build  layout.Build
	}
	_, same := commonest(p.group.Starts, func(i int) kind { return kind{lexicon.HasDigit(u.inner(i)), u.Build(i)} })
	return same < 0.7
}
