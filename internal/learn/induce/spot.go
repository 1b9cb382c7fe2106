package induce

import (
	"slices"
	"strings"
)

// A spot is a place in a unit where a value may stand: a text, a passage with
// markup in it, or an attribute.
type spot struct {
	unit     *unit
	from, to int
	// at is its first text, or the tag that has the attribute.
	at   int
	attr string
	text string
	// holders are the tags that show this and nothing else, innermost first.
	holders []int
	// label and section are the texts that name it, or -1.
	label, section int
	// rest says that it is all of its parent's content from here on.
	rest bool
}

func (p *spot) mark() *mark { return p.unit.mark(p.at) }

func (p *spot) labelText() string { return p.unit.at(p.label).text }

func (p *spot) sectionText() string { return p.unit.at(p.section).text }

func (p *spot) isHeadline() bool { return p.from <= p.unit.headline && p.unit.headline < p.to }

// A spotter cuts units into spots.
type spotter struct {
	*scope
	// emphasis holds the kinds of inline tag that were seen amid a sentence.
	emphasis map[uint64]int
	// kinds counts the units that have each kind of tag.
	kinds tallies[uint64]
	// outlines holds, for each style of long text block, the ways it was built.
	outlines map[uint64][]uint64
}

func (s *scope) findSpots() {
	f := spotter{s, map[uint64]int{}, tallies[uint64]{}, map[uint64][]uint64{}}
	for _, u := range s.units {
		f.survey(u)
	}
	for _, u := range s.units {
		f.cut(u, u.lo, u.hi, 0)
		f.attributes(u)
	}
	s.findSections()
}

func (f *spotter) survey(u *unit) {
	for i := u.lo; i < u.hi; i++ {
		if !u.isStart(i) {
			continue
		}
		f.kinds.add(u.nodes[i].kind, u)
		if after := u.doc.OuterEnd(i); i > u.lo && after < u.hi && u.isInline(i) && f.ownWords(u, i-1) > 0 && f.ownWords(u, after) > 0 {
			f.emphasis[u.emphasisKey(i)]++
		}
		if mayBePassage(u, i) {
			style := u.nodes[i].style
			f.outlines[style] = append(f.outlines[style], u.outline(i))
		}
	}
}

// ownWords returns the length of text i if it is words that few units share.
func (f *spotter) ownWords(u *unit, i int) int {
	if m := u.mark(i); !hasLetter(u.nodes[i].text) || m.role != valueRole || f.common(m, 0.2) {
		return 0
	}
	return wordCount(u.nodes[i].text)
}

func (u *unit) isInline(i int) bool {
	return u.isStart(i) && !u.doc.Elements[i].BreaksWords() && !u.nodes[i].blocks
}

// emphasisKey knows a tag by its class wherever it stands, or else by its style.
func (u *unit) emphasisKey(i int) uint64 {
	if u.hasClass(i) {
		return u.nodes[i].kind
	}
	return u.nodes[i].style
}

func (s *sheet) hasClass(i int) bool {
	return slices.ContainsFunc(s.nodes[i].selectors, func(sel *selector) bool { return sel.attr == "class" })
}

// cut finds the spots among the outermost elements from up to to.
func (f *spotter) cut(u *unit, from, to, depth int) {
	if depth > maxNesting {
		return
	}
	var run []int
	flush := func() {
		if f.isSentence(u, run) {
			u.addSpot(run[0], min(u.doc.OuterEnd(run[len(run)-1]), to))
			run = run[:0]
		}
		for _, i := range run {
			f.cutElement(u, i, depth)
		}
		run = run[:0]
	}
	for i := range u.outermost(from, to) {
		if f.flows(u, i) {
			run = append(run, i)
			continue
		}
		flush()
		f.cutElement(u, i, depth)
	}
	flush()
}

func (f *spotter) cutElement(u *unit, i, depth int) {
	switch n := &u.nodes[i]; {
	case n.zone == noiseZone || !u.shows(i):
	case u.isText(i):
		if u.mark(i).role == valueRole && !isPunctuation(n.text) && u.tag(n.parent) != "label" {
			u.addSpot(i, i+1)
		}
	case f.isPassage(u, i) || u.isSplitPrice(i):
		u.addSpot(i+1, n.end)
	default:
		start := f.passageAtEnd(u, i)
		if start < 0 {
			f.cut(u, i+1, n.end, depth+1)
			return
		}
		f.cut(u, i+1, start, depth+1)
		u.addSpot(start, n.end).rest = true
	}
}

// flows reports whether an element can be part of a sentence.
func (f *spotter) flows(u *unit, i int) bool {
	if u.isText(i) {
		return u.mark(i).role == valueRole
	}
	if !u.isInline(i) || !u.shows(i) || u.nodes[i].end > i+maxGap || u.labelsIn(i, u.nodes[i].end) > 0 {
		return false
	}
	// A link that most units have, such as "more", is no part of what it follows.
	if m := u.mark(u.textFrom(i, u.nodes[i].end)); u.tag(i) == "a" && m.copies == 1 && f.common(m, 0.7) {
		return false
	}
	return isFormatting(u.tag(i)) && (!u.hasClass(i) || u.tag(i) == "a") || f.emphasis[u.emphasisKey(i)] > 1
}

func isFormatting(tag string) bool {
	switch tag {
	case "a", "b", "strong", "i", "em", "u", "sub", "sup", "mark", "code", "abbr", "q", "cite", "tt":
		return true
	}
	return false
}

// isSentence reports whether texts and inline tags are one value with markup
// in it, not several values side by side.
func (f *spotter) isSentence(u *unit, run []int) bool {
	if len(run) < 2 {
		return false
	}
	words, emphasised := 0, true
	for _, i := range run {
		switch tag := u.tag(i); tag {
		case "":
			words += f.ownWords(u, i)
		case "a", "b", "strong":
			emphasised = emphasised && f.emphasis[u.emphasisKey(i)] > 1
		}
	}
	return words >= 6 || words > 0 && emphasised
}

// isSplitPrice reports whether an element is one price whose sign, units and
// cents are styled apart.
func (u *unit) isSplitPrice(i int) bool {
	if n := u.textsIn(i); n < 2 || n > 4 || u.charsIn(i) > 16 || u.nodes[i].end > i+maxGap {
		return false
	}
	return isPrice(u.inner(i)) && u.labelsIn(i, u.nodes[i].end) == 0
}

// labelsIn counts labels, of a long stretch only the first.
func (u *unit) labelsIn(from, to int) (n int) {
	u.eachText(from, min(to, from+maxSection), func(_ int, m *mark) {
		if m.role != valueRole {
			n++
		}
	})
	return n
}

func (u *unit) addSpot(from, to int) *spot {
	p := &spot{unit: u, from: from, to: to, at: u.textFrom(from, to), text: u.doc.Visible(from, to), section: -1}
	p.label = u.labelOf(from)
	texts := u.nodes[to].texts - u.nodes[from].texts
	for holder := u.nodes[from].parent; holder >= u.lo && u.textsIn(holder) == texts && len(p.holders) < maxHolders; holder = u.nodes[holder].parent {
		p.holders = append(p.holders, holder)
	}
	// What a passage holds is no label of the site's.
	u.eachText(from, to, func(_ int, m *mark) { m.role = valueRole })
	p.mark().spot = p
	u.spots = append(u.spots, p)
	return p
}

// attributes adds the spots that a reader does not see as text.
func (f *spotter) attributes(u *unit) {
	for i := u.lo; i < u.hi; i++ {
		if !u.isStart(i) || u.nodes[i].zone == noiseZone {
			continue
		}
		for _, attr := range f.valueAttrs(u, i) {
			if value, _ := u.doc.Attr(i, attr); isAttrValue(value) {
				u.spots = append(u.spots, &spot{unit: u, from: i, to: i + 1, at: i, attr: attr, text: value, label: -1, section: -1})
			}
		}
	}
}

func isAttrValue(value string) bool {
	return strings.TrimSpace(value) != "" && value[0] != '#' && !strings.HasPrefix(value, "data:") && !strings.HasPrefix(value, "javascript:")
}

// valueAttrs names the attributes of a tag that may hold data. Links matter
// only in an item, which they lead to.
func (f *spotter) valueAttrs(u *unit, i int) []string {
	switch tag := u.tag(i); {
	case tag == "meta" && (u.doc.HasAttr(i, "itemprop") || u.doc.HasAttrValue(i, "property", "og:image")):
		return []string{"content"}
	case tag == "link" && u.doc.HasAttrValue(i, "rel", "canonical"):
		return []string{"href"}
	case tag == "time" && !u.shows(i):
		return []string{"datetime"}
	case tag == "img" && (f.depth > 0 || len(u.nodes[i].selectors) > 1):
		if u.doc.HasAttr(i, "data-src") {
			return []string{"data-src"}
		}
		return []string{"src"}
	case tag == "a" && f.depth > 0:
		if u.nodes[i].end < i+maxGap && isCutShort(u.inner(i)) {
			return []string{"href", "title"}
		}
		return []string{"href"}
	}
	return nil
}
