package induce

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/syntax"
)

// takeLabelled makes a field of each label's values. Further ways from the
// same label become its fallbacks.
func (s *scope) takeLabelled() {
	var all proposals
	s.eachSpot(func(p *spot) {
		if p.label < 0 || p.mark().claim != free || s.depth > 0 && p.unit.mark(p.label).role != labelRole {
			return
		}
		for _, t := range p.targets() {
			p.unit.byLabel(p.label, p.section, t, all.offerFor(p))
		}
	})
	byLabel := map[string][]*field{}
	for _, p := range all.ranked(s.labelledScore) {
		fresh := freeSpots(p.spots, shared)
		if len(fresh) == 0 {
			continue
		}
		first := fresh[0]
		key := labelKey(first.labelText())
		at := slices.IndexFunc(byLabel[key], func(f *field) bool { return f.lacks(fresh) && f.standsLike(first) })
		if at >= 0 && len(byLabel[key][at].ways) >= maxWays || at < 0 && (2*len(fresh) < len(p.spots) || len(fresh) < s.leastLabelled(first)) {
			continue
		}
		f := s.verify(p)
		if f == nil {
			continue
		}
		s.claim(f)
		if at >= 0 {
			byLabel[key][at].absorb(f)
			continue
		}
		f.label, f.role = first.unit.wholeLabel(first.label), first.unit.mark(first.label).role
		byLabel[key], s.fields = append(byLabel[key], f), append(s.fields, f)
	}
}

func (s *scope) labelledScore(p *proposal) float64 {
	score := p.trust
	if repeatOf(p) != nil {
		score *= weights.repeats
	}
	first := p.spots[0]
	label := first.unit.mark(first.label)
	// The first "total:" of each page is one field only if it is under one heading.
	if _, same := commonest(p.spots, (*spot).sectionText); label.ambiguous && p.section.text == "" {
		if score *= same; same < 0.9 && first.section >= 0 && first.unit.mark(first.section).role == labelRole {
			return 0
		}
	}
	// A heading is followed by all kinds of things, not only by its value.
	if label.role == headingRole {
		if !s.varied(p.spots) {
			return 0
		}
		score *= purity(p.spots)
	}
	return score
}

// labelKey is the same for "Director:" and "Directors".
func labelKey(label string) string {
	return strings.TrimSuffix(strings.Join(lexicon.Words(strings.Replace(label, "(s)", "", 1)), " "), "s")
}

// lacks reports whether the field is empty in the units of all the spots.
func (f *field) lacks(spots []*spot) bool {
	return !slices.ContainsFunc(spots, func(p *spot) bool { return f.cells[p.unit.index].filled() })
}

// standsLike reports whether a spot is under the same heading as the field.
func (f *field) standsLike(p *spot) bool {
	return slices.ContainsFunc(f.spots, func(q *spot) bool { return q.sectionText() == p.sectionText() })
}

func (s *scope) leastLabelled(p *spot) int {
	if p.unit.mark(p.label).role == headingRole {
		return max(2, len(s.units)/10)
	}
	// The markup vouches for a term or a header cell, however rare.
	if tag := p.unit.tag(p.unit.box(p.label)); tag == "dt" || tag == "th" {
		return 1
	}
	return (len(s.units) + 9) / 10
}

// takeUnlabelled makes fields of what varies in places known by their markup.
func (s *scope) takeUnlabelled() {
	var all proposals
	s.eachSpot(func(p *spot) {
		m, add := p.mark(), all.offerFor(p)
		// A link that most items have is a button.
		everywhere := !s.alone() && m.units == len(s.units) || s.depth > 0 && p.link() >= p.unit.lo && m.units > 4 && s.common(m, 0.8)
		if everywhere && p.attr == "" && p.text == p.unit.nodes[p.at].text && !p.isDeclared() || s.alone() && !p.speaksForItself() {
			return
		}
		for _, t := range p.targets() {
			if m.claim == free || p.attr != "" && m.claim != taken {
				s.byPosition(p.unit, t, add)
			} else if t.tag >= 0 && t.take == takeInner {
				p.unit.bySoleName(t, add)
			}
		}
		if m.claim != taken {
			p.byForm(add)
		}
	})
	for _, p := range all.ranked(s.unlabelledScore) {
		limit := shared
		// A name that only ever marks one element is a field even where labels
		// such as "Price" and "Sale" have divided its values among them.
		named := p.sole() && p.take == takeInner && p.target != nil && !p.target.bare()
		if p.take == takeWhen && formByPattern(p.arg) != nil || s.depth > 0 && named && p.target.meaning != "" {
			limit = taken
		}
		fresh := freeSpots(p.spots, limit)
		if p.take == takeAttr {
			fresh = slices.DeleteFunc(fresh, s.reportsAttr)
		}
		if len(fresh) == 0 {
			continue
		}
		host := s.hostFor(p, fresh)
		if host == nil && !named && (ratio(len(fresh), len(p.spots)) < 0.7 || len(fresh) < s.leastUnlabelled(p)) {
			continue
		}
		f := s.verify(p)
		if f == nil {
			continue
		}
		if s.claim(f); host != nil {
			host.absorb(f)
			continue
		}
		f.form = formByPattern(p.arg)
		s.fields = append(s.fields, f)
	}
}

// bySoleName offers the selectors that only the target passes.
func (u *unit) bySoleName(t target, add offer) {
	for _, sel := range u.nodes[t.tag].selectors[1:] {
		if u.count(sel, u.lo, u.hi) == 1 {
			add(locator{target: sel, take: t.take}, sel.trust, true)
		}
	}
}

// speaksForItself reports whether a spot is data even with no second page to
// show that it varies.
func (p *spot) speaksForItself() bool {
	u := p.unit
	if p.isHeadline() || p.attr == "content" || layout.FormOf(p.text) != nil {
		return true
	}
	return slices.ContainsFunc(p.holders, func(holder int) bool {
		return slices.ContainsFunc(u.nodes[holder].selectors, func(sel *selector) bool {
			return sel.trust >= weights.meaningfulName && u.count(sel, u.lo, u.hi) == 1 && u.mark(holder).zone == mainZone
		})
	})
}

// isDeclared reports whether the page itself says that a spot is about its
// subject. That makes it a field even if the sample happens to agree on it, as
// pages about one team's players do on the team, or a shelf of goods on a price.
func (p *spot) isDeclared() bool {
	u := p.unit
	if u.root >= 0 && p.attr == "" && p.mark().copies == 1 {
		said := p.classMeanings()
		return layout.IsPrice(p.text) || isMoment(p.text) || max(said["author"], said["company"], said["location"], said["address"]) > 0.8
	}
	if u.root >= 0 || p.attr != "" || u.mark(p.at).zone != mainZone {
		return false
	}
	return u.inMiddleOfTitle(p.text) && u.headingRank(p.at) > 0 || len(p.holders) > 0 && u.Doc.HasAttr(p.holders[0], "itemprop")
}

// hostFor returns the field whose gaps a proposal fills: the same kind of
// value, in the same style, and never a different one in the same unit.
func (s *scope) hostFor(p *proposal, fresh []*spot) *field {
	if len(s.units) < 4 || p.take == takeAttr || p.take == takeWhen || !p.sole() {
		return nil
	}
	for _, f := range s.fields {
		if f.list != nil || f.attr() != "" || len(f.ways) >= maxWays || !f.lacks(fresh) {
			continue
		}
		agreeing := countIf(p.spots, func(at *spot) bool { return f.cells[at.unit.index].covers(at) })
		if agreeing+len(fresh) == len(p.spots) && agreeing > 0 && f.label == "" {
			return f
		}
	}
	return nil
}

func (s *scope) reportsAttr(p *spot) bool {
	return slices.ContainsFunc(s.fields, func(f *field) bool { return f.attr() == p.attr && f.cells[p.unit.index].covers(p) })
}

func (s *scope) leastUnlabelled(p *proposal) int {
	n := len(s.units)
	if p.sole() && p.target != nil && !p.target.bare() {
		return max((n+6)/7, min(2, n-1))
	}
	return min(n, max(2, (n+2)/3))
}

func (s *scope) unlabelledScore(p *proposal) float64 {
	if len(p.spots) < s.leastUnlabelled(p) || !s.varied(p.spots) {
		return 0
	}
	pure := purity(p.spots)
	if p.sole() {
		pure = (1 + pure) / 2
	}
	return p.trust * pure * pure
}

// varied reports whether the spots differ, or could in a sample this small.
func (s *scope) varied(spots []*spot) bool {
	return len(spots) == 1 || spots[0].isDeclared() || slices.ContainsFunc(spots, func(p *spot) bool { return p.text != spots[0].text })
}

// purity says how far the spots look like one field. Counting tags mixes
// fields as soon as a unit lacks one.
func purity(spots []*spot) float64 {
	_, style := commonest(spots, func(p *spot) uint32 { return p.unit.nodes[p.at].style })
	_, label := commonest(spots, (*spot).labelText)
	_, numeric := commonest(spots, func(p *spot) bool { return lexicon.HasLetter(p.text) })
	return (1 + style) / 2 * (1 + label) / 2 * (2 + numeric) / 3
}

func (s *scope) eachSpot(visit func(*spot)) {
	for _, u := range s.units {
		for _, p := range u.spots {
			visit(p)
		}
	}
}

// freeSpots returns the spots whose claim is below a level.
func freeSpots(spots []*spot, limit claim) []*spot {
	return slices.DeleteFunc(slices.Clone(spots), func(p *spot) bool { return p.mark().claim >= limit })
}

func (c cell) covers(p *spot) bool {
	return slices.ContainsFunc(c.ranges, func(r [2]int) bool { return r[0] <= p.at && p.at < r[1] })
}

// verify returns the field that a proposal gives, or nil if the matcher shows
// that it misses its spots or takes what belongs to others.
func (s *scope) verify(p *proposal) *field {
	w := newWay(p)
	f := s.trial(w, p.spots)
	if f == nil && w.repeat != nil {
		w.repeat = nil
		f = s.trial(w, p.spots)
	}
	return f
}

func (s *scope) trial(w *way, spots []*spot) *field {
	cells := s.tryWay(w)
	if cells == nil {
		return nil
	}
	expected := make([]*spot, len(cells))
	for _, p := range spots {
		expected[p.unit.index] = p
	}
	right, wrong := 0, 0
	for i, c := range cells {
		switch p := expected[i]; {
		case !c.filled():
		case s.strays(s.units[i], w, c, p):
			wrong++
		case p != nil:
			right++
		}
	}
	// A wrong value is worse than an absent one.
	if ratio(right, len(spots)) < 0.8 || 10*wrong > right {
		return nil
	}
	return &field{ways: []*way{w}, cells: cells, spots: spots}
}

// strays reports whether a cell holds something other than the field's value.
func (s *scope) strays(u *unit, w *way, c cell, expected *spot) bool {
	if expected != nil && !c.covers(expected) {
		return true
	}
	first, last := c.ranges[0], c.ranges[len(c.ranges)-1]
	if w.take == takeAttr || w.take == takeRest {
		return false
	}
	if expected != nil {
		return u.labelsIn(expected.to, last[1]) > 0
	}
	at := u.textFrom(first[0], first[1])
	if at < 0 || u.mark(at).role != valueRole || w.label.text == "" && s.isInRecords(u, at) {
		return true
	}
	p := u.mark(at).spot
	if w.section.text != "" {
		return p == nil || p.sectionText() != w.section.text
	}
	// Another field's value, under another label.
	return p != nil && p.label >= 0 && u.mark(at).claim == taken && p.labelText() != w.label.text
}

// isInRecords reports whether a text belongs to an item of a list that is a
// field already, as the price of a related product does.
func (s *scope) isInRecords(u *unit, at int) bool {
	return slices.ContainsFunc(s.fields, func(f *field) bool {
		return f.list != nil && slices.ContainsFunc(f.cells[u.index].ranges, func(r [2]int) bool { return r[0] <= at && at < r[1] })
	})
}

func (s *scope) claim(f *field) {
	for i, c := range f.cells {
		level := taken
		if f.isList() {
			level = shared
		}
		for _, r := range c.ranges {
			if f.attr() == "" || f.spots[0].standsForText() {
				s.units[i].claim(r[0], r[1], level, f.attr() != "")
			}
		}
	}
}

func newWay(p *proposal) *way {
	w := &way{locator: p.locator, repeat: repeatOf(p)}
	for _, at := range p.spots {
		w.markup.addFrom(at.unit, at.from, at.to, false)
		if p.section.text != "" {
			w.crossed.addFrom(at.unit, at.section+1, at.label-1, true)
		}
	}
	return w
}

func (s *scope) tryWay(w *way) []cell {
	opening := ""
	if w.outer == nil {
		opening = cmp.Or(w.section.text, w.label.text)
	}
	return s.try(w.pattern(syntax.Binding{Name: probe}, ""), opening)
}
