package studio

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/syntax"
)

// The ways in which learned segments join a script, which must be segmented.
// Each keeps the order of the columns.

func (p *part) fills(names []string) bool {
	return slices.ContainsFunc(pathsIn(p.node), func(path string) bool { return under(path, names) })
}

func (p *part) fillsOnly(names []string) bool {
	return !slices.ContainsFunc(pathsIn(p.node), func(path string) bool { return !under(path, names) })
}

// putAfter makes segments the last fallbacks of a field.
func (s *script) putAfter(segments []*syntax.Node, name string) {
	at := len(s.parts)
	for i, p := range s.parts {
		if p.fills([]string{name}) {
			at = i + 1
		}
	}
	s.insert(at, segments)
}

// putBefore makes a field's own segments the fallbacks of others.
func (s *script) putBefore(segments []*syntax.Node, name string) {
	names := []string{name}
	s.insert(s.makeRoom(slices.IndexFunc(s.parts, func(p *part) bool { return p.fills(names) }), names), segments)
}

// makeRoom returns where segments must go to come before a part's own for some
// fields. If the part brings in other fields first, those stay in it, and the
// rest moves to a copy.
func (s *script) makeRoom(at int, names []string) int {
	if at < 0 {
		return len(s.parts)
	}
	old := s.parts[at].node
	paths, earlier := pathsIn(old), pathsIn(s.nodes()[:at]...)
	first := slices.IndexFunc(paths, func(path string) bool { return under(path, names) })
	if !slices.ContainsFunc(paths[:first], func(path string) bool { return !slices.Contains(earlier, path) }) {
		return at
	}
	rest := syntax.Clone([]*syntax.Node{old})
	rest[0].Required, rest[0].Note = false, ""
	withoutFields([]*syntax.Node{old}, "", slices.DeleteFunc(slices.Clone(paths[first:]), func(path string) bool { return under(path, paths[:first]) }))
	s.insert(at+1, withoutFields(rest, "", paths[:first]))
	return at + 1
}

// replace puts segments in the place of some fields, under their notes. The
// segments for which stays is true are left as they are.
func (s *script) replace(segments []*syntax.Node, names []string, moved moves, stays func(*syntax.Node) bool) {
	kept := map[*part]bool{}
	for _, p := range s.parts {
		kept[p] = !p.fills(names) || stays(p.node)
	}
	at := slices.IndexFunc(s.parts, func(p *part) bool { return !kept[p] })
	if at < 0 {
		s.putAfter(segments, names[0])
		return
	}
	if old := s.parts[at]; old.fillsOnly(names) {
		segments[0].Required, segments[0].Note = old.node.Required && len(segments) == 1, cmp.Or(old.node.Note, segments[0].Note)
	}
	inherit(segments, usesIn(s.nodes()[at:], ""), moved)
	at = s.makeRoom(at, names)
	s.insert(at, segments)
	s.parts = slices.DeleteFunc(s.parts, func(p *part) bool {
		return !kept[p] && !slices.Contains(segments, p.node) && len(withoutFields([]*syntax.Node{p.node}, "", names)) == 0
	})
}

// inherit gives learned segments the notes of the old ones, and their order of columns.
func inherit(segments []*syntax.Node, old []use, moved moves) {
	notes, ranks := map[string]string{}, map[string]int{}
	for i, u := range slices.Backward(old) {
		path := moved.follow(u.path)
		notes[path], ranks[path] = cmp.Or(u.node.Note, notes[path]), i-len(old)
	}
	for _, u := range usesIn(segments, "") {
		if notes[u.path] != "" && u.node.Op != syntax.OpTag {
			u.node.Note, notes[u.path] = notes[u.path], ""
		}
	}
	var order func(nodes []*syntax.Node, prefix string)
	order = func(nodes []*syntax.Node, prefix string) {
		for _, n := range nodes {
			if order(n.Body, innerPrefix(n, prefix)); syntax.HasSegments(n.Body) {
				rank := func(segment *syntax.Node) int { return ranks[prefix+cmp.Or(pathsIn(segment)...)] }
				slices.SortStableFunc(n.Body, func(a, b *syntax.Node) int { return rank(a) - rank(b) })
			}
		}
	}
	order(segments, "")
}

// become takes the nodes of another script, but keeps the text of those that
// both have. Its own segments stay too, as optional ones, where they alone fill a field.
func (s *script) become(nodes []*syntax.Node) {
	old, typed := s.parts, map[string]*part{}
	for _, p := range old {
		typed[printBody([]*syntax.Node{p.node})] = p
	}
	s.parts = nil
	for _, n := range nodes {
		s.insert(len(s.parts), []*syntax.Node{n})
		if p := typed[printBody([]*syntax.Node{n})]; p != nil {
			s.parts[len(s.parts)-1] = p
		}
	}
	for _, p := range old {
		paths, filled := pathsIn(p.node), pathsIn(s.nodes()...)
		if slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(filled, path) }) {
			p.node.Required = false
			s.putAfter([]*syntax.Node{p.node}, paths[0])
		}
	}
}
