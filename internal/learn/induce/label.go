package induce

import (
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// A role says whether a text names what follows it.
type role uint8

const (
	valueRole role = iota
	// headingRole is a fixed heading or lead-in: it names what follows if nothing else does.
	headingRole
	// labelRole is written as a label: with a colon, in <dt>, or first in a row of two.
	labelRole
)

// A labelStyle is how a label looks and whether it comes first in its box.
type labelStyle struct {
	style uint32
	leads bool
}

func (s *scope) markLabels() {
	type votes struct{ labels, all int }
	styles := map[labelStyle]votes{}
	for _, u := range s.units {
		afterColon := false
		u.eachText(u.lo, u.hi, func(i int, m *mark) {
			if layout.IsPunctuation(u.nodes[i].text) {
				return
			}
			m.role = s.roleOf(u, i, afterColon)
			afterColon = m.role == labelRole && u.MarkOf(i) == layout.WithColon
			key := u.labelStyle(i)
			v := styles[key]
			if v.all++; m.role != valueRole && m.units > 1 {
				v.labels++
			}
			styles[key] = v
		})
	}
	if s.depth > 0 {
		return
	}
	// The label of an optional field is rare, but looks like its common neighbours.
	for _, u := range s.units {
		u.eachText(u.lo, u.hi, func(i int, m *mark) {
			key := u.labelStyle(i)
			v := styles[key]
			several := v.all >= 2*len(s.units) && ratio(v.labels, v.all) >= 0.6
			if m.role == valueRole && (key.leads || u.tag(u.box(i)) == "dt") && several && m.copies == 1 && i != u.headline && u.MayLabel(i) {
				m.role = u.leadingRole(i)
			}
		})
	}
}

func (s *scope) roleOf(u *unit, i int, afterColon bool) role {
	m, text := u.mark(i), u.nodes[i].text
	if m.zone == noiseZone || !u.MayLabel(i) || i == u.headline || u.inMiddleOfTitle(text) || s.depth > 0 && lexicon.HasDigit(text) && !layout.EndsWithColon(text) {
		return valueRole
	}
	box := u.box(i)
	switch mark := u.MarkOf(i); {
	case mark == layout.WithColon:
		if m.units > 1 || lexicon.CountWords(text) <= 4 && u.closest(i, "h1") < 0 && (s.depth == 0 || s.alone()) {
			return labelRole
		}
	case u.tag(box) == "th" && u.IsHeaderRow(u.Parent(box)):
		return labelRole
	case mark == layout.AsTerm:
		// In an item, a badge is often of the class "label".
		if s.alone() && u.InPair(box) || s.common(m, 0.3) && (s.depth == 0 || u.Leads(box) || u.Is(box, "dt", "th")) {
			return labelRole
		}
	case mark == layout.AsHeading:
		// Many results of a search may have one title.
		if s.common(m, 0.5) && (m.units > 2 && s.depth == 0 || s.fixed(m)) {
			return headingRole
		}
	case afterColon || lexicon.CountWords(text) > 5 || u.Within(i)&layout.IsLink != 0 && u.closest(i, "a") >= u.lo && u.textsIn(u.closest(i, "a")) < 3:
	case u.Leads(box) && (s.common(m, 0.8) || s.common(m, 0.5) && (u.tag(box) == "td" || s.depth > 0) && u.InPair(box)):
		if next := u.nextWords(i); next >= 0 && u.mark(next).units < m.units && (s.depth == 0 || u.Within(next)&layout.IsHeading == 0) {
			return u.leadingRole(i)
		}
	}
	return valueRole
}

// leadingRole is for a fixed text that comes first in its box: one set apart by
// markup is a label, and a bare one, such as "by", a lead-in.
func (u *unit) leadingRole(i int) role {
	if box := u.box(i); box == i || u.HeadingOf(i) >= 0 || u.root >= 0 && !u.InPair(box) {
		return headingRole
	}
	return labelRole
}

func (u *unit) labelStyle(i int) labelStyle { return labelStyle{u.nodes[i].style, u.Leads(u.box(i))} }

func (u *unit) box(i int) int { return u.Box(i, u.lo) }

// wholeLabel returns a label with the fixed texts before it in its heading.
func (u *unit) wholeLabel(label int) string {
	from := label
	if heading := u.HeadingOf(label); heading >= 0 && u.labelsIn(max(heading, u.lo), label) == u.nodes[label].texts-u.nodes[heading].texts {
		from = max(heading, u.lo)
	}
	return u.Doc.Visible(from, label+1)
}

// nextWords returns the unit's next text after i that is more than punctuation, or -1.
func (u *unit) nextWords(i int) int {
	if next := u.WordsAfter(i); next < u.hi {
		return next
	}
	return -1
}

// labelOf returns the label or heading that names the element at i, or -1.
func (u *unit) labelOf(i int) int {
	if label := u.WordsBefore(i); label >= u.lo && u.mark(label).role != valueRole && u.Reaches(label, i) {
		return label
	}
	return -1
}

// findSections gives each spot the heading above its label. Labels of a style
// that is seen straight before other labels count as headings too.
func (s *scope) findSections() {
	above := map[uint32]int{}
	for _, u := range s.units {
		u.eachText(u.lo, u.hi, func(i int, m *mark) {
			if m.role != labelRole {
				return
			}
			if next := u.nextWords(i); next >= 0 && u.mark(next).role == labelRole && u.nodes[next].style != u.nodes[i].style {
				above[u.nodes[i].style]++
				above[u.nodes[next].style]--
			}
		})
	}
	for _, u := range s.units {
		section, outer := -1, -1
		u.eachText(u.lo, u.hi, func(i int, m *mark) {
			switch {
			case m.role == headingRole && u.HeadingOf(i) >= 0 || m.role == labelRole && above[u.nodes[i].style] >= len(s.units):
				section, outer = i, section
			case m.spot == nil:
			case m.spot.label == section:
				m.spot.section = outer
			default:
				m.spot.section = section
			}
			// The heading of a search form or a side box names nothing outside it.
			if p := m.spot; p != nil && p.section >= 0 && (u.mark(p.section).zone > m.zone || !u.Contains(u.closest(p.section, "form", "fieldset"), i)) {
				p.section = -1
			}
		})
	}
}
