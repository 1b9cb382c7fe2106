package learn

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/syntax"
)

// Omissions returns the ways in which a segment could pass over the item at an
// element of a page, and otherwise stay as it is. Each names a tag around the
// item and inside the list's tag, by a class or by its first text; the widest
// comes first. Only running one shows what it drops.
func Omissions(segment *syntax.Node, p *Page, list, item int) (all []*syntax.Node) {
	const mostBoxes, mostClasses = 5, 4
	var boxes []int
	for at := item; at > list; at = p.Parent(at) {
		if p.IsTag(at) {
			boxes = slices.Insert(boxes, 0, at)
		}
	}
	add := func(pass ...*syntax.Node) {
		for nth := range loopsOf(segment) {
			clone := syntax.Clone(nodes(segment))[0]
			passOver(loopsOf(clone)[nth], syntax.Clone(pass))
			all = append(all, clone)
		}
	}
	for _, box := range boxes[:min(len(boxes), mostBoxes)] {
		name := p.Tag(box)
		end := &syntax.Node{Op: syntax.OpOptional, Body: nodes(syntax.Tag("/" + name))}
		classes := slices.DeleteFunc(element.Classes(p.Attr(box, "class")), func(class string) bool { return layout.IsGenerated(class) || layout.IsState(class) })
		for _, class := range classes[:min(len(classes), mostClasses)] {
			tag := syntax.Tag(name)
			tag.Tests = []syntax.Attr{{Name: "class", Value: class}}
			add(tag, syntax.Inner(""), end)
		}
		if runs := p.RunsIn(box); len(runs) > 0 {
			tags := &syntax.Node{Op: syntax.OpVariable, Negate: true, NoContent: true, Lazy: true}
			rest := &syntax.Node{Op: syntax.OpVariable, Negate: true, Tags: []string{name}}
			add(syntax.Tag(name), tags, syntax.Text(p.Doc.Text(int(runs[0].At))), rest, end)
		}
	}
	return all
}

// loopsOf returns the loops of a segment that give no item for a turn without a value.
func loopsOf(segment *syntax.Node) (loops []*syntax.Node) {
	syntax.Walk(segment.Body, func(n *syntax.Node) bool {
		if n.Op == syntax.OpEach && !n.ReadsData() || n.Op == syntax.OpRepeated && n.Field.Name == "" {
			loops = append(loops, n)
		}
		return true
	})
	return loops
}

// passOver lets a loop spend a turn on a pattern that binds nothing.
func passOver(loop *syntax.Node, pass []*syntax.Node) {
	skips := 0
	if len(loop.Body) > 1 && loop.Body[0].Lazy && loop.Body[0].Field.Name == "" {
		skips = 1
	}
	loop.Body = append(loop.Body[:skips:skips], syntax.Alternative(pass, loop.Body[skips:]))
}
