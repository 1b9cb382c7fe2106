package induce

import (
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// findWriting notes the styles of the elements in which items have free
// writing, such as the body of a post: long text in markup that varies.
func (f *spotter) findWriting() {
	type seen struct {
		outlines             []uint32
		chars, linked, whole int
	}
	byStyle := map[uint32]*seen{}
	for _, u := range f.units {
		for i := u.root; i < u.hi; i++ {
			if !u.IsTag(i) || !u.shows(i) || !mayHoldWriting(u.tag(i)) || f.work.spend(u.End(i)-i) {
				continue
			}
			style := u.nodes[i].style
			if byStyle[style] == nil {
				byStyle[style] = new(seen)
			}
			if from := f.writingFrom(u, i); from >= 0 {
				s := byStyle[style]
				s.outlines, s.chars = append(s.outlines, u.outline(from, u.End(i))), s.chars+u.CharsBetween(from, u.End(i))
				if from == i+1 {
					s.whole++
				}
				s.linked += min(u.LinkChars(i), u.CharsBetween(from, u.End(i)))
			}
		}
	}
	f.writing, f.allWriting = map[uint32]bool{}, map[uint32]bool{}
	for style, s := range byStyle {
		n := len(s.outlines)
		_, alike := commonest(s.outlines, itself)
		f.writing[style] = ratio(n, len(f.units)) >= 0.6 && alike < 1 && s.chars >= 60*n && 2*s.linked < s.chars
		f.allWriting[style] = f.writing[style] && 2*s.whole >= n
	}
}

func mayHoldWriting(tag string) bool {
	switch tag {
	case "div", "td", "section", "article", "blockquote", "p", "span", "font", "dd", "li":
		return true
	}
	return strings.Contains(tag, "-")
}

// writingFrom returns the place after the last child of an element that holds
// something of the site's own, or -1 if no text follows that.
func (f *spotter) writingFrom(u *unit, i int) int {
	from := i + 1
	for at := u.End(i) - 1; at > i; at-- {
		if f.isSitesOwn(u, at) {
			for u.Parent(at) > i {
				at = u.Parent(at)
			}
			if from = min(u.Doc.OuterEnd(at), u.End(i)); !u.Doc.Elements[from-1].IsEnd() {
				return -1
			}
			break
		}
	}
	if u.CharsBetween(from, u.End(i)) == 0 {
		return -1
	}
	return from
}

// isSitesOwn knows a fixed text, and a tag that most items have just once.
func (f *spotter) isSitesOwn(u *unit, i int) bool {
	if u.isText(i) {
		return f.common(u.mark(i), 0.7) && lexicon.HasLetter(u.nodes[i].text)
	}
	if !u.IsTag(i) || !u.shows(i) || !u.hasClass(i) && u.Hints(i)&layout.IsHeading == 0 && u.tag(i) != "time" {
		return false
	}
	kind := f.kinds[u.kind(i)]
	if u.Closest(i, "p", "blockquote", "a") >= u.lo { // writers use these too
		return ratio(kind.units, len(f.units)) >= 0.9 && f.copies[u.kind(i)]%kind.units == 0
	}
	return ratio(kind.units, len(f.units)) >= 0.75
}

// isProse reports whether an item is a paragraph of running text.
func (u *unit) isProse() bool {
	return u.Chars(u.root) > 100 && 2*u.LinkChars(u.root) < u.Chars(u.root) && u.tag(u.lo) == ""
}
