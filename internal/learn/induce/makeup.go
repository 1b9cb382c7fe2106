package induce

import (
	"iter"
	"slices"

	"github.com/websift/websift/internal/layout"
)

// A makeup says, in a template's terms, which siblings make one record. It is comparable.
type makeup struct {
	parts [layout.MostParts]part
	size  int
	// section is set where the records are searched for in each such tag of their box.
	section *selector
}

// A part is one sibling of a record.
type part struct {
	// selector is nil for a bare text.
	*selector
	// many says that it may come several times, as <dd> does after <dt>.
	many bool
	// core is a tag inside it that tells it from the start of the next record,
	// where the two siblings look alike.
	core *selector
}

// A group is the records that a makeup finds in one element.
type group struct {
	layout.Group
	makeup
	parent int
}

func (g *group) from() int { return g.Starts[0] }
func (g *group) to() int   { return g.Ends[len(g.Ends)-1] }

// groupOf spells a group. Its first selector is the one that lets in the fewest
// other tags. It returns nil if those are many all the same.
func (s *sheet) groupOf(found layout.Group) *group {
	first, last := found.Starts[0], found.Starts[len(found.Starts)-1]
	g := &group{Group: found, parent: s.Ancestor(s.Parent(first), last), makeup: makeup{size: 1 + len(found.Parts)}}
	fewest := 4*len(found.Starts) + maxItems
	for _, sel := range s.sharedSelectors(found.Starts) {
		if n := len(s.outermostPassing(sel, g.parent, fewest)); n < fewest {
			g.parts[0].selector, fewest = sel, n
		}
	}
	if g.parts[0].selector == nil {
		return nil
	}
	for i, p := range found.Parts {
		next := &g.parts[i+1]
		if next.many = p.Many; s.isText(p.Members[0]) {
			continue
		}
		if next.selector = s.sharedSelectors(p.Members)[0]; s.passes(first, next.selector) && !s.passes(p.Members[0], g.parts[0].selector) {
			next.core = s.coreOf(p.Members, first)
		}
	}
	return g
}

// outermostPassing returns the tags in a box that <sift:each> would take, up to a number.
func (s *sheet) outermostPassing(sel *selector, box, most int) (found []int) {
	for rest := s.passing(sel, box+1, s.End(box)); len(rest) > 0 && len(found) < most; {
		found = append(found, rest[0])
		past, _ := slices.BinarySearch(rest, s.End(rest[0]))
		rest = rest[past:]
	}
	return found
}

// laterParts yields the number and the element of each part that follows a record's first.
func (s *sheet) laterParts(m makeup, start int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		part := 0
		for next := range s.Outermost(s.End(start), s.End(s.Parent(start))) {
			if m.size > 1 && (!s.shows(next) || s.isText(next) && layout.IsPunctuation(s.nodes[next].text)) {
				continue
			}
			if !m.parts[part].many || !s.fits(next, m.parts[part]) {
				for part++; part < m.size && !s.fits(next, m.parts[part]); {
					part++
				}
			}
			if part == m.size || !yield(part, next) {
				return
			}
		}
	}
}

func (s *sheet) fits(i int, p part) bool {
	return p.selector == nil && s.isText(i) || s.passes(i, p.selector) && (p.core == nil || s.coreIn(i, p.core) >= 0)
}

// wrapped returns the tags inside an element that hold all of its text.
func (s *sheet) wrapped(i int) (tags []int) {
	for at := s.Parent(s.textFrom(i, s.End(i))); at > i && len(tags) < maxClimb; at = s.Parent(at) {
		if s.textsIn(at) == s.textsIn(i) {
			tags = append(tags, at)
		}
	}
	return tags
}

// coreOf returns a selector that finds the text of each member, and nothing in a record's first part.
func (s *sheet) coreOf(members []int, start int) *selector {
	for _, tag := range slices.Backward(s.wrapped(members[0])) {
		for _, sel := range s.nodes[tag].selectors {
			inAll := !slices.ContainsFunc(members, func(member int) bool { return s.coreIn(member, sel) < 0 })
			if inAll && s.count(sel, start, s.textFrom(start, s.End(start))) == 0 {
				return sel
			}
		}
	}
	return nil
}

func (s *sheet) coreIn(member int, core *selector) int {
	for _, tag := range slices.Backward(s.wrapped(member)) {
		if s.passes(tag, core) {
			return tag
		}
	}
	return -1
}
