package induce

import (
	"slices"
	"strings"
	"unicode/utf8"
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
	style uint64
	leads bool
}

func (s *scope) markLabels() {
	type votes struct{ labels, all int }
	styles := map[labelStyle]votes{}
	for _, u := range s.units {
		afterColon := false
		u.eachText(u.lo, u.hi, func(i int, m *mark) {
			if isPunctuation(u.nodes[i].text) {
				return
			}
			m.role = s.roleOf(u, i, afterColon)
			afterColon = m.role == labelRole && u.hasColon(i)
			key := u.labelStyle(i)
			v := styles[key]
			if v.all++; m.role != valueRole && m.units > 1 {
				v.labels++
			}
			styles[key] = v
		})
	}
	// The label of an optional field is rare, but looks like its common neighbours.
	for _, u := range s.units {
		u.eachText(u.lo, u.hi, func(i int, m *mark) {
			key := u.labelStyle(i)
			v := styles[key]
			several := v.all >= 2*len(s.units) && ratio(v.labels, v.all) >= 0.6
			if m.role == valueRole && (key.leads || u.tag(u.box(i)) == "dt") && several && m.copies == 1 && i != u.headline && u.mayLabel(i) {
				m.role = u.leadingRole(i)
			}
		})
	}
}

func (s *scope) roleOf(u *unit, i int, afterColon bool) role {
	if !u.mayLabel(i) || i == u.headline || u.inMiddleOfTitle(u.nodes[i].text) {
		return valueRole
	}
	m, text, box := u.mark(i), u.nodes[i].text, u.box(i)
	switch {
	case u.hasColon(i):
		if m.units > 1 || wordCount(text) <= 4 && u.closest(i, "h1") < 0 {
			return labelRole
		}
	case u.tag(box) == "th" && u.isHeaderRow(u.nodes[box].parent):
		return labelRole
	case u.markedAsLabel(i, box):
		if s.alone() && u.inPair(box) || s.common(m, 0.3) {
			return labelRole
		}
	case u.headingOf(i) >= 0:
		if s.common(m, 0.5) && (m.units > 2 || s.fixed(m)) {
			return headingRole
		}
	case afterColon || wordCount(text) > 5 || u.closest(i, "a") >= 0:
	case u.leads(i) && (s.common(m, 0.8) || s.common(m, 0.5) && u.tag(box) == "td" && u.inPair(box)):
		if next := u.nextWords(i); next >= 0 && u.mark(next).units < m.units {
			return u.leadingRole(i)
		}
	}
	return valueRole
}

// leadingRole is for a fixed text that comes first in its box: one set apart by
// markup is a label, and a bare one, such as "by", a lead-in.
func (u *unit) leadingRole(i int) role {
	if box := u.box(i); box == i || u.headingOf(i) >= 0 {
		return headingRole
	}
	return labelRole
}

func (u *unit) mayLabel(i int) bool {
	text := u.nodes[i].text
	return len(text) < 200 && utf8.RuneCountInString(text) <= 70 && hasLetter(text) && !isColon(firstRune(text)) &&
		u.nodes[i].zone != noiseZone && u.tag(i-1) != "title"
}

// hasColon reports whether a colon ends text i, inside its tag or after it.
func (u *unit) hasColon(i int) bool {
	next := u.textFrom(i+1, min(i+4, u.hi))
	return endsWithColon(u.nodes[i].text) || next >= 0 && isColon(firstRune(u.nodes[next].text))
}

// box returns the outermost element that shows text i and nothing else.
func (u *unit) box(i int) int {
	for range maxClimb {
		parent := u.nodes[i].parent
		if parent < u.lo || u.textsIn(parent) > 1 {
			break
		}
		i = parent
	}
	return i
}

// leads reports whether text i is the first of several in the element around its box.
func (u *unit) leads(i int) bool {
	around := u.nodes[u.box(i)].parent
	return around >= 0 && u.nodes[around].texts == u.nodes[i].texts && u.textsIn(around) > 1
}

func (u *unit) labelStyle(i int) labelStyle { return labelStyle{u.nodes[i].style, u.leads(i)} }

// wrappedIn reports whether a tag around text i, up to its box, passes a test.
func (u *unit) wrappedIn(i, box int, test func(*selector) bool) bool {
	for at := u.nodes[i].parent; at >= box; at = u.nodes[at].parent {
		if slices.ContainsFunc(u.nodes[at].selectors, test) {
			return true
		}
	}
	return false
}

func (u *unit) markedAsLabel(i, box int) bool {
	return u.wrappedIn(i, box, func(sel *selector) bool {
		return sel.tag == "dt" || sel.tag == "th" || sel.attr == "class" && strings.HasSuffix(strings.ToLower(sel.value), "label")
	})
}

// headingOf returns the short heading that text i is in, or -1.
func (u *unit) headingOf(i int) int {
	for range maxHolders {
		if i = u.nodes[i].parent; i < max(u.root, 0) || u.textsIn(i) > 4 {
			break
		}
		if tag := u.tag(i); isHeading(tag) && tag != "h1" || tag == "legend" || tag == "caption" {
			return i
		}
	}
	return -1
}

// wholeLabel returns a label with the fixed texts before it in its heading.
func (u *unit) wholeLabel(label int) string {
	from := label
	if heading := u.headingOf(label); heading >= 0 && u.labelsIn(max(heading, u.lo), label) == u.nodes[label].texts-u.nodes[heading].texts {
		from = heading
	}
	return u.doc.Visible(from, label+1)
}

func isHeading(tag string) bool { return len(tag) == 2 && tag[0] == 'h' && isDigit(tag[1]) }

// inPair reports whether a box heads one value: a term in a short list of
// them, not in a glossary, or the first of two cells.
func (u *unit) inPair(box int) bool {
	const longest = 40
	around := u.nodes[box].parent
	if around < 0 {
		return false
	}
	parts := 0
	for range u.children(around) {
		if parts++; parts > longest {
			return false
		}
	}
	return u.tag(box) == "dt" || parts == 2 && u.nodes[around].texts == u.nodes[box].texts && !u.isHeaderRow(around)
}

// nextWords returns the next text after i that is more than punctuation, or -1.
func (u *unit) nextWords(i int) int {
	for at := i + 1; at < min(u.hi, i+maxGap); at++ {
		if u.isText(at) && !isPunctuation(u.nodes[at].text) {
			return at
		}
	}
	return -1
}

// previousWords does the same backward.
func (u *unit) previousWords(i int) int {
	for at := i - 1; at >= max(u.lo, i-maxGap); at-- {
		if u.isText(at) && !isPunctuation(u.nodes[at].text) {
			return at
		}
	}
	return -1
}

// labelOf returns the label or heading that names the element at i, or -1.
func (u *unit) labelOf(i int) int {
	label := u.previousWords(i)
	if label < 0 || u.mark(label).role == valueRole {
		return -1
	}
	// The last of a table's headers does not name the first cell below them.
	if row := u.closest(label, "tr"); row >= u.lo && !u.holds(row, i) && u.nodes[row].texts != u.nodes[label].texts && u.cellCount(row) > 1 {
		return -1
	}
	// The label of a form's control names that control.
	for at := label; at < i; at++ {
		if tag := u.tag(at); tag == "select" || tag == "textarea" || tag == "input" && !u.doc.HasAttrValue(at, "type", "hidden") {
			return -1
		}
	}
	// Nor does a label whose own value is empty name what comes after its box.
	if around := u.nodes[u.box(label)].parent; around >= u.lo && !u.holds(around, i) && u.previousWords(label) > around && !u.hasColon(label) && u.headingOf(label) < 0 {
		return -1
	}
	return label
}

// findSections gives each spot the heading above its label. Labels of a style
// that is seen straight before other labels count as headings too.
func (s *scope) findSections() {
	above := map[uint64]int{}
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
			case m.role == headingRole && u.headingOf(i) >= 0 || m.role == labelRole && above[u.nodes[i].style] >= len(s.units):
				section, outer = i, section
			case m.spot == nil:
			case m.spot.label == section:
				m.spot.section = outer
			default:
				m.spot.section = section
			}
		})
	}
}
