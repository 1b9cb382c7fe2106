package induce

import (
	"slices"
	"strings"
	"time"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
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
	// free says that it is an item's free writing.
	free bool
	// group is set for the place of a list's records.
	group *group
}

func (p *spot) mark() *mark { return p.unit.mark(p.at) }

func (p *spot) labelText() string { return p.unit.at(p.label).text }

func (p *spot) sectionText() string { return p.unit.at(p.section).text }

func (p *spot) isHeadline() bool { return p.from <= p.unit.headline && p.unit.headline < p.to }

// A spotter cuts units into spots.
type spotter struct {
	*scope
	// emphasis holds the kinds of inline tag that were seen amid a sentence.
	emphasis map[uint32]int
	// kinds counts the units that have each kind of tag, and copies the tags.
	kinds  tallies[uint32]
	copies map[uint32]int
	// leads counts the units in which a link of each style comes first in its box.
	leads tallies[uint32]
	// outlines holds, for each style of long text block, the ways it was built.
	outlines map[uint32][]uint32
	// writing holds the styles of the elements that end in an item's free text, and allWriting of those that are nothing else.
	writing, allWriting map[uint32]bool
	// relative holds the styles of times such as "3 days ago".
	relative map[uint32]bool
}

func (s *scope) findSpots() {
	f := spotter{scope: s, emphasis: map[uint32]int{}, kinds: tallies[uint32]{}, leads: tallies[uint32]{}, copies: map[uint32]int{}, outlines: map[uint32][]uint32{}, relative: map[uint32]bool{}}
	for _, u := range s.units {
		f.survey(u)
	}
	if s.depth > 0 {
		f.findWriting()
	}
	for _, u := range s.units {
		if s.depth > 0 && u.shows(u.root) && f.isWhole(u, u.root) {
			u.addSpot(u.lo, u.hi).free = f.writing[u.nodes[u.root].style]
		} else {
			f.cutInside(u, u.root, 0)
		}
		f.attributes(u)
	}
	s.findSections()
}

func (f *spotter) survey(u *unit) {
	for i := u.lo; i < u.hi; i++ {
		if !u.IsTag(i) {
			continue
		}
		f.kinds.add(u.kind(i), u)
		if f.copies[u.kind(i)]++; u.tag(i) == "a" && u.shows(i) && u.Leads(i) {
			f.leads.add(u.nodes[i].style, u)
		}
		if after := u.Doc.OuterEnd(i); i > u.lo && after < u.hi && u.isInline(i) && f.ownWords(u, i-1) > 0 && f.ownWords(u, after) > 0 {
			f.emphasis[u.emphasisKey(i)]++
		}
		if u.exactTimeAttr(i) != "" && (!u.shows(i) || layout.MomentOf(u.inner(i))&layout.IsAgo != 0) {
			f.relative[u.nodes[i].style] = true
		}
		if f.depth == 0 && mayBePassage(u, i) {
			style := u.nodes[i].style
			f.outlines[style] = append(f.outlines[style], u.outline(i, u.End(i)))
		}
	}
}

// ownWords returns the length of text i if it is words that few units share.
func (f *spotter) ownWords(u *unit, i int) int {
	if m := u.mark(i); !lexicon.HasLetter(u.nodes[i].text) || m.role != valueRole || f.common(m, 0.2) {
		return 0
	}
	return lexicon.CountWords(u.nodes[i].text)
}

func (u *unit) isInline(i int) bool {
	return u.IsTag(i) && !u.Doc.Elements[i].BreaksWords() && !u.nodes[i].blocks
}

// emphasisKey knows a tag by its class wherever it stands, or else by its style.
func (u *unit) emphasisKey(i int) uint32 {
	if u.hasClass(i) {
		return u.kind(i)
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
			u.addSpot(run[0], min(u.Doc.OuterEnd(run[len(run)-1]), to))
			run = run[:0]
		}
		for _, i := range run {
			f.cutElement(u, i, depth)
		}
		run = run[:0]
	}
	for i := range u.Outermost(from, to) {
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
	switch {
	case u.mark(i).zone == noiseZone:
	case f.relative[u.nodes[i].style] && u.exactTimeAttr(i) != "":
		u.addAttrSpot(i, u.exactTimeAttr(i)).label = u.labelOf(i)
	case !u.shows(i):
		if u.IsTag(i) && len(f.relative) > 0 {
			f.cut(u, i+1, u.End(i), depth+1)
		}
	case u.isText(i):
		if u.mark(i).role == valueRole && !layout.IsPunctuation(u.nodes[i].text) && u.tag(u.Parent(i)) != "label" && !u.InTooltip(i) {
			u.addSpot(i, i+1)
		}
	case f.isWhole(u, i):
		u.addSpot(i+1, u.End(i)).free = f.writing[u.nodes[i].style]
	default:
		f.cutInside(u, i, depth+1)
	}
}

// isWhole reports whether an element is one value, whatever markup it holds.
func (f *spotter) isWhole(u *unit, i int) bool {
	if f.depth == 0 {
		return f.isPassage(u, i) || u.isSplitPrice(i)
	}
	return f.allWriting[u.nodes[i].style] && (u.Chars(i) > 100 || f.writingFrom(u, i) == i+1) || u.isSplitPrice(i) || u.isPhrase(i)
}

func (f *spotter) cutInside(u *unit, i, depth int) {
	start := -1
	if i >= 0 && f.depth == 0 {
		start = f.passageAtEnd(u, i)
	} else if i >= 0 && f.writing[u.nodes[i].style] {
		start = f.writingFrom(u, i)
	}
	if start < 0 {
		f.cut(u, i+1, u.End(i), depth)
		return
	}
	f.cut(u, i+1, start, depth)
	p := u.addSpot(start, u.End(i))
	p.rest, p.free = true, f.depth > 0
}

// isPhrase reports whether an element is a link, heading or time of an item
// whose own words have markup among them, as a highlighted search term is.
func (u *unit) isPhrase(i int) bool {
	if u.Hints(i)&(layout.IsLink|layout.IsHeading) == 0 && u.tag(i) != "time" || u.textsIn(i) < 2 || u.Lines(i) > 1 || u.End(i) > i+maxGap {
		return false
	}
	own := false
	for at := i + 1; at < u.End(i); at++ {
		if u.tag(at) == "a" && u.tag(i) != "time" || u.tag(at) == "time" || u.isText(at) && (u.mark(at).role != valueRole || u.mark(at).zone > u.mark(max(i, u.lo)).zone || layout.IsPrice(u.nodes[at].text)) {
			return false
		}
		own = own || u.Parent(at) == i && lexicon.HasLetter(u.nodes[at].text)
	}
	return own
}

// exactTimeAttr returns the attribute in which tag i has a date for machines, or "".
func (s *sheet) exactTimeAttr(i int) string {
	if !s.IsTag(i) || s.textsIn(i) > 1 || len(s.Doc.Raw(i)) < len("<a title=2000-01-01>") {
		return ""
	}
	for attr, value := range s.Doc.Attrs(i) {
		if (attr == "datetime" || attr == "title" || strings.HasPrefix(attr, "data-")) && isISODate(value) {
			return attr
		}
	}
	return ""
}

func isISODate(text string) bool {
	if len(text) < len(time.DateOnly) || text[4] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)])
	return err == nil
}

// standsForText reports whether an attribute is taken in place of what its tag shows.
func (p *spot) standsForText() bool { return p.attr != "" && p.attr != "content" && isISODate(p.text) }

func (u *unit) addAttrSpot(i int, attr string) *spot {
	value, _ := u.Doc.Attr(i, attr)
	p := &spot{unit: u, from: i, to: i + 1, at: i, attr: attr, text: value, label: -1, section: -1}
	u.spots = append(u.spots, p)
	return p
}

// flows reports whether an element can be part of a sentence.
func (f *spotter) flows(u *unit, i int) bool {
	if u.isText(i) {
		return u.mark(i).role == valueRole
	}
	if !u.isInline(i) || !u.shows(i) || u.End(i) > i+maxGap || u.labelsIn(i, u.End(i)) > 0 || u.exactTimeAttr(i) != "" {
		return false
	}
	// A link that most units have, such as "more", is no part of what it follows.
	if m := u.mark(u.textFrom(i, u.End(i))); u.tag(i) == "a" && m.copies == 1 && f.common(m, 0.7) {
		return false
	}
	// Nor is the link that most items open with.
	if f.depth > 0 && u.tag(i) == "a" && u.Leads(i) && ratio(f.leads[u.nodes[i].style].units, len(f.units)) >= 0.8 {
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
	if n := u.textsIn(i); n < 2 || n > 4 || u.Chars(i) > 16 || u.End(i) > i+maxGap {
		return false
	}
	return layout.IsPrice(u.inner(i)) && u.labelsIn(i, u.End(i)) == 0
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
	p := &spot{unit: u, from: from, to: to, at: u.textFrom(from, to), text: u.Doc.Visible(from, to), section: -1}
	p.label = u.labelOf(from)
	texts := u.nodes[to].texts - u.nodes[from].texts
	for holder := u.Parent(from); holder >= u.lo && u.textsIn(holder) == texts && len(p.holders) < maxHolders; holder = u.Parent(holder) {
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
		if !u.IsTag(i) || u.mark(i).zone == noiseZone {
			continue
		}
		for _, attr := range f.valueAttrs(u, i) {
			if value, _ := u.Doc.Attr(i, attr); isAttrValue(value) {
				u.addAttrSpot(i, attr)
			}
		}
	}
}

func isAttrValue(value string) bool {
	return strings.TrimSpace(value) != "" && value[0] != '#' &&
		!slices.ContainsFunc([]string{"data:", "javascript:", "mailto:", "tel:"}, func(scheme string) bool { return strings.HasPrefix(value, scheme) })
}

// valueAttrs names the attributes of a tag that may hold data. Links matter
// only in an item, which they lead to.
func (f *spotter) valueAttrs(u *unit, i int) []string {
	switch tag := u.tag(i); {
	case tag == "meta" && (u.Doc.HasAttr(i, "itemprop") || u.Doc.HasAttrValue(i, "property", "og:image")):
		return []string{"content"}
	case tag == "link" && (u.Doc.HasAttrValue(i, "rel", "canonical") || u.tag(u.root) == "entry"):
		return []string{"href"}
	case tag == "img" && (f.depth > 0 || len(u.nodes[i].selectors) > 1):
		if u.IsDecoration(i) {
			return nil
		}
		// A lazy picture keeps its address in an attribute of the site's choice.
		for attr, value := range u.Doc.Attrs(i) {
			if attr != "src" && strings.HasPrefix(attr, "data-") && value != "" && value == u.Picture(i) {
				return []string{attr}
			}
		}
		return []string{"src"}
	case tag == "a" && f.depth > 0:
		if u.End(i) < i+maxGap && isCutShort(u.inner(i)) {
			return []string{"href", "title"}
		}
		return []string{"href"}
	}
	return nil
}
