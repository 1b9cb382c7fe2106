package induce

import (
	"slices"

	"github.com/websift/websift/internal/layout"
)

func mayBePassage(u *unit, i int) bool {
	return mayHoldWriting(u.tag(i)) && u.tag(i) != "li" && u.Chars(i) >= 150 && u.textsIn(i) > 1 && u.End(i) < i+maxPassage
}

// outline hashes the first tags from up to to.
func (s *sheet) outline(from, to int) (h uint32) {
	for _, e := range s.Doc.Elements[from:min(to, from+maxGap)] {
		h = layout.Mix(h, uint32(e.Code)+1)
	}
	return h
}

// isPassage reports whether an element is a block of free writing, such as a description.
func (f *spotter) isPassage(u *unit, i int) bool {
	return f.builtFreely(u, i) && !u.likeItems(i) && f.writingStart(u, i) == i+1 && f.readsAsWriting(u, i+1, u.End(i))
}

// passageAtEnd returns where free writing starts that fills an element from
// some child on, as under a heading, or -1.
func (f *spotter) passageAtEnd(u *unit, i int) int {
	if !f.builtFreely(u, i) || len(u.nodes[i].selectors) == 1 {
		return -1
	}
	start, end := f.writingStart(u, i), u.End(i)
	breaks := 0
	for child := range u.Outermost(start, end) {
		if tag := u.tag(child); tag == "br" || tag == "p" {
			breaks++
		}
	}
	if start == i+1 || breaks < 2 || !u.Doc.Elements[start-1].IsEnd() || !f.readsAsWriting(u, start, end) {
		return -1
	}
	return start
}

// builtFreely reports whether the markup in an element is a writer's, and so
// changes from unit to unit.
func (f *spotter) builtFreely(u *unit, i int) bool {
	outlines := f.outlines[u.nodes[i].style]
	if !mayBePassage(u, i) || len(outlines) < 2 {
		return false
	}
	_, alike := commonest(outlines[:min(len(outlines), SampleSize)], itself)
	return alike <= 0.8
}

// writingStart returns the place after the last child of an element that holds
// something of the site's own: a common label or class, or the headline.
func (f *spotter) writingStart(u *unit, i int) int {
	for at := u.End(i) - 1; at > i; at-- {
		m := u.mark(at)
		commonClass := u.hasClass(at) && u.shows(at) && f.emphasis[u.kind(at)] == 0 && 2*f.kinds[u.kind(at)].units > len(f.units)
		if at == u.headline || commonClass || m.role != valueRole && f.common(m, 0.5) {
			for u.Parent(at) > i {
				at = u.Parent(at)
			}
			return min(u.Doc.OuterEnd(at), u.End(i))
		}
	}
	return i + 1
}

// readsAsWriting asks for a long paragraph, little fixed text, and more than a list.
func (f *spotter) readsAsWriting(u *unit, from, to int) bool {
	longest, fixed, listed := 0, 0, 0
	for at := from; at < to; at++ {
		size := len(u.nodes[at].text)
		if longest = max(longest, size); f.fixed(u.mark(at)) {
			fixed += size
		}
		if u.tag(at) == "li" {
			listed += u.Chars(at)
		}
	}
	chars := u.CharsBetween(from, to)
	return chars >= 150 && longest >= 80 && 5*fixed < chars && ratio(listed, chars) < 0.85
}

// likeItems reports whether an element is mostly the items of a list.
func (u *unit) likeItems(i int) bool {
	parts := slices.DeleteFunc(slices.Collect(u.Children(i)), func(child int) bool { return !u.shows(child) })
	if len(parts) == 1 && u.IsTag(parts[0]) {
		return u.likeItems(parts[0])
	}
	composite := countIf(parts, func(part int) bool { return u.tag(part) == "li" || u.tag(part) != "p" && u.nodes[part].blocks })
	return len(parts) >= 3 && composite >= len(parts)-1 && u.Likeness(parts) >= 0.6
}
