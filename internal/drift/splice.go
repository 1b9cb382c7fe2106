package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/syntax"
)

// asSegments returns a copy of a template's directives and segments. A
// pattern is one segment that is required.
func asSegments(t *syntax.Template) (directives, segments []*syntax.Node) {
	for _, n := range syntax.Clone(t.Nodes) {
		if n.Op.IsDirective() {
			directives = append(directives, n)
		} else {
			segments = append(segments, n)
		}
	}
	if syntax.HasSegments(segments) {
		return directives, segments
	}
	syntax.Reflow(segments)
	whole := syntax.Segment(segments...)
	whole.Required = true
	return directives, []*syntax.Node{whole}
}

// splice puts the new rules where the old ones stood, and leaves all else as it
// was written. A rule that finds nothing stays, so that its column does; one
// that finds the wrong thing goes.
func (w *workshop) splice(jobs []*job) (_ *syntax.Template, changed bool) {
	retired := map[string]bool{}
	for _, j := range jobs {
		retired[j.Name] = j.best != nil && !j.best.afterOld || j.outcome() == Lost && j.wrong
		for _, path := range j.strayParts() {
			retired[path] = true
		}
		changed = changed || j.best != nil || retired[j.Name] || j.strayParts() != nil
	}
	type piece struct {
		segment *syntax.Node
		// rank keeps the fields in their order.
		rank int
	}
	var pieces []piece
	order, rank := names(w.program.Shape()), 0
	required := map[string]bool{}
	for _, segment := range syntax.Clone(w.segments) {
		had := boundNames(segment.Body)
		fails := segment.Required && w.failsOften(segment)
		for _, name := range had {
			required[name] = required[name] || segment.Required
		}
		unbind(segment.Body, "", retired)
		has := boundNames(segment.Body)
		if changed = changed || fails; len(has) == 0 && (len(had) > 0 || fails) {
			continue
		}
		if segment.Required = segment.Required && !fails; len(has) > 0 {
			rank = max(rank, slices.Index(order, has[0]))
		}
		pieces = append(pieces, piece{segment, rank})
	}
	if !changed {
		return w.program.Template(), false
	}
	for i, j := range jobs {
		if j.best == nil {
			continue
		}
		rank := i
		for _, p := range pieces {
			if slices.Contains(boundNames(p.segment.Body), j.Name) {
				rank = max(rank, p.rank)
			}
		}
		for _, segment := range j.best.segments {
			pieces = append(pieces, piece{segment, rank})
		}
		// What told this kind of page from others must go on doing so.
		if main := j.best.segments[0]; required[j.Name] && len(j.best.segments) == 1 && !j.best.afterOld && !w.failsOften(main) {
			main.Required = true
		}
	}
	if len(pieces) == 0 {
		return nil, false
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.rank, b.rank) })
	nodes := slices.Clone(w.directives)
	for _, p := range pieces {
		if p.segment.Pos.Line > 0 && !strings.Contains(p.segment.Lead, "\n") {
			p.segment.Lead = "\n"
		}
		nodes = append(nodes, p.segment)
	}
	return &syntax.Template{Nodes: nodes}, true
}

// failsOften reports whether a segment is missing from pages that should give
// a record: one that had a record, or most of them.
func (w *workshop) failsOften(segment *syntax.Node) bool {
	program, err := match.Compile(&syntax.Template{Nodes: append(slices.Clip(w.directives), segment)}, match.Limits{})
	if err != nil {
		return true
	}
	failures := 0
	for i, p := range w.pages {
		if result, err := program.Match(p.Doc, match.Options{URL: p.URL}); err != nil || len(result.Matches) == 0 {
			if failures++; w.pairs[i].isLikely() {
				return true
			}
		}
	}
	return 2*failures > len(w.pages)
}

// unbind makes nodes match as before, but no longer fill the retired paths.
func unbind(nodes []*syntax.Node, prefix string, retired map[string]bool) {
	// retire also reports whether the binding is left without a field.
	retire := func(b *syntax.Binding) bool {
		for _, name := range b.Names() {
			if !retired[prefix+name] {
				continue
			}
			b.Regex = strings.NewReplacer("(?P<"+name+">", "(?:", "(?<"+name+">", "(?:").Replace(b.Regex)
			if b.Name == name {
				b.Name = ""
			}
		}
		return len(b.Names()) == 0
	}
	syntax.Walk(nodes, func(n *syntax.Node) bool {
		if isRows(n) && !retired[prefix+n.Field.Name] {
			unbind(n.Body, prefix+n.Field.Name+".", retired)
			return false
		}
		if isRows(n) {
			inner := map[string]bool{}
			eachBinding(n.Body, "", func(path string, _ *syntax.Node, _ syntax.Binding) { inner[path] = true })
			unbind(n.Body, "", inner)
			n.Field, n.Key, n.Value = syntax.Binding{}, "", ""
			return false
		}
		var binds []syntax.Binding
		for _, b := range n.Binds {
			if !retire(&b) {
				binds = append(binds, b)
			}
		}
		if n.Binds = binds; len(n.Field.Names()) > 0 && retire(&n.Field) {
			if n.Field, n.Note = (syntax.Binding{}), ""; n.Op == syntax.OpVarstart {
				n.Op, n.Min, n.Max = syntax.OpRepeated, 1, 1 // a group without a name
			}
		}
		return true
	})
}
