package induce

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
)

// A unit is the stretch of a sheet that gives one object: all of a page, or
// the content of one item of a list.
type unit struct {
	*sheet
	index  int // in its scope
	lo, hi int
	// root is the item's tag, or -1 for a page.
	root int
	// view is the stretch as the matcher sees it.
	view  *element.Doc
	marks []mark
	spots []*spot
	// own is the running count of scope.ownChars.
	own []int
}

// A mark is what a scope has found out about one element, mostly a text.
type mark struct {
	// units is how many have this text in this style.
	units int
	// copies is how often this unit has it straight after the same tag, and
	// rank which of those it is, from 0.
	copies, rank int
	// ambiguous says that units often have several copies, though this one may not.
	ambiguous bool
	role      role
	zone      zone
	claim     claim
	spot      *spot
}

// A claim says whether a field already reports a text.
type claim uint8

const (
	free claim = iota
	// shared is for one of many texts in a plain list, which a field that knows
	// it by its form or its own label may report as well.
	shared
	taken
)

func newUnit(s *sheet, root int) *unit {
	u := &unit{sheet: s, root: root, hi: s.Doc.Len(), view: s.Doc}
	if root >= 0 {
		u.lo, u.hi = root+1, s.End(root)
		u.view = s.Doc.Slice(u.lo, u.hi)
	}
	u.marks = make([]mark, u.hi-u.lo)
	// The zones that the subject itself lies in are no distance from it.
	subject := root
	if root < 0 {
		subject = s.headline
	}
	for i := u.lo; i < u.hi; i++ {
		if parent := s.Parent(i); parent >= u.lo {
			u.mark(i).zone = u.mark(parent).zone
		}
		if s.IsTag(i) && !s.Contains(i, subject) {
			u.mark(i).zone = max(u.mark(i).zone, u.ownZone(i))
		}
	}
	return u
}

// A zone says how far from a unit's subject an element is.
type zone uint8

const (
	mainZone  zone = iota
	sideZone       // may hold data, but seldom the unit's own
	noiseZone      // never read
)

func (u *unit) ownZone(i int) zone {
	hints, tag := u.Hints(i), u.tag(i)
	// An item has a header, a footer and a side of its own.
	framing := hints & u.Zone(i)
	if u.root >= 0 {
		framing &= layout.SaysAdvert | layout.SaysSocial | layout.SaysRelated
	}
	switch {
	case hints&(layout.IsInert|layout.IsFallback|layout.IsIcon) != 0 && tag != "title", tag == "dialog":
		return noiseZone
	case tag == "button" && (u.root < 0 || u.Chars(i) < 30 && u.Within(i)&layout.IsHeading == 0):
		return noiseZone
	case framing != 0 && (tag == "nav" || tag == "footer"), framing&layout.SaysAdvert != 0 && u.root < 0:
		return noiseZone
	case framing != 0 || hints&(layout.IsHidden|layout.IsOffscreen) != 0 && u.textsIn(i) <= maxHiddenTexts:
		return sideZone
	}
	return mainZone
}

func (u *unit) mark(i int) *mark { return &u.marks[i-u.lo] }

// eachText calls visit for the visible texts from up to to.
func (u *unit) eachText(from, to int, visit func(i int, m *mark)) {
	for i := from; i < to; i++ {
		if u.isText(i) {
			visit(i, u.mark(i))
		}
	}
}

// claim marks texts as reported, and with tagsToo also attributes.
func (u *unit) claim(from, to int, level claim, tagsToo bool) {
	for i := from; i < to; i++ {
		if tagsToo || u.isText(i) {
			u.mark(i).claim = max(u.mark(i).claim, level)
		}
	}
}

// A scope is units that one set of fields should describe. Pages and the items
// of a list are learned alike, which is what makes lists nest.
type scope struct {
	units []*unit
	depth int // 0 for pages
	// flat says that the units are the rows of a table to be, which hold no further records.
	flat bool
	// work is shared by all scopes.
	work   *budget
	fields []*field
	// inline counts the units that have each label inside a text.
	inline tallies[string]
}

func newScope(units []*unit, depth int, flat bool, work *budget) *scope {
	s := &scope{units: units, depth: depth, flat: flat, work: work}
	for i, u := range units {
		u.index = i
	}
	s.countTexts()
	s.markLabels()
	s.findSpots()
	return s
}

// learn finds the scope's fields, the surest ways of finding a value first.
func (s *scope) learn() []*field {
	if s.depth < maxListDepth {
		s.takeLists()
	}
	s.takeLabelled()
	s.takeInlineLabelled()
	s.takeUnlabelled()
	s.findPositions()
	for _, f := range s.fields {
		f.scope = s
		s.describe(f)
	}
	s.dropCopies()
	s.joinVariants()
	if s.depth > 0 {
		s.markWares()
	}
	if s.depth == 0 && slices.ContainsFunc(s.fields, func(f *field) bool { return f.long > 0.5 }) {
		s.nameArticle()
	}
	return s.fields
}

// alone reports whether there is nothing to compare with, so that only the
// form of the page can tell labels from values.
func (s *scope) alone() bool { return len(s.units) == 1 }

// common reports whether a text is in at least that share of the units, and in two.
func (s *scope) common(m *mark, share float64) bool {
	return m.units > 1 && ratio(m.units, len(s.units)) >= share
}

// fixed reports whether a text seems to belong to the site, not to the data.
func (s *scope) fixed(m *mark) bool { return s.common(m, fixedShare) }

// A tally counts the units in which something occurs.
type tally struct{ units, last int }

type tallies[K comparable] map[K]tally

func (t tallies[K]) add(key K, u *unit) {
	if old := t[key]; old.units == 0 || old.last != u.index {
		t[key] = tally{old.units + 1, u.index}
	}
}

func (s *scope) countTexts() {
	type styled struct {
		text  string
		style uint32
	}
	seen, repeated := tallies[styled]{}, tallies[anchor]{}
	s.inline = tallies[string]{}
	for _, u := range s.units {
		copies := map[anchor]int{}
		u.eachText(u.lo, u.hi, func(i int, m *mark) {
			seen.add(styled{u.nodes[i].text, u.nodes[i].style}, u)
			m.rank = copies[u.anchorAt(i)]
			if copies[u.anchorAt(i)]++; m.rank == 1 {
				repeated.add(u.anchorAt(i), u)
			}
			for _, label := range layout.InlineLabels(u.nodes[i].text) {
				s.inline.add(label, u)
			}
		})
		u.eachText(u.lo, u.hi, func(i int, m *mark) { m.copies = copies[u.anchorAt(i)] })
	}
	for _, u := range s.units {
		u.eachText(u.lo, u.hi, func(i int, m *mark) {
			m.units = seen[styled{u.nodes[i].text, u.nodes[i].style}].units
			m.ambiguous = m.copies > 1 || 4*repeated[u.anchorAt(i)].units > m.units
		})
	}
}
