package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/syntax"
)

// Guess returns the default that Stachowiak's thesis proposes for a section.
// Where both pages have elements, it is a variable of the given name that
// allows the tags seen. Where only one has, they are optional.
func Guess(a, b *element.Doc, s Section, name string) []*syntax.Node {
	switch {
	case s.B0 == s.B1:
		return []*syntax.Node{syntax.Optional(Literals(a, s.A0, s.A1)...)}
	case s.A0 == s.A1:
		return []*syntax.Node{syntax.Optional(Literals(b, s.B0, s.B1)...)}
	}
	return []*syntax.Node{allowing(name, append(tagsIn(a, s.A0, s.A1), tagsIn(b, s.B0, s.B1)...))}
}

// Template returns a template that matches the whole of both pages: what they
// share, with Guess for each section. A variable that holds visible text is
// named field1, field2 and so on.
func Template(a, b *element.Doc) *syntax.Template {
	alignment := Align(a, b, Options{})
	partner := make([]int, a.Len()) // one more than the index in b, or 0
	for _, run := range alignment.Runs {
		for i := run.A0; run.Op == Equal && i < run.A1; i++ {
			partner[i] = run.B0 + i - run.A0 + 1
		}
	}
	closesInBoth := func(i int) bool {
		endA, endB := rawTextEnd(a, i), rawTextEnd(b, partner[i]-1)
		return endA > 0 && endB > 0 && partner[endA]-1 == endB
	}

	nodes := []*syntax.Node{{Op: syntax.OpDocStart}}
	at, fields := 0, 0
	for _, s := range alignment.Sections() {
		name := ""
		if showsText(a, s.A0, s.A1) && s.B0 < s.B1 || showsText(b, s.B0, s.B1) && s.A0 < s.A1 {
			fields++
			name = "field" + strconv.Itoa(fields)
		}
		nodes = append(append(nodes, literals(a, at, s.A0, closesInBoth)...), Guess(a, b, s, name)...)
		at = s.A1
	}
	nodes = append(nodes, literals(a, at, a.Len(), closesInBoth)...)
	return &syntax.Template{Nodes: append(nodes, &syntax.Node{Op: syntax.OpDocEnd})}
}

// Literals returns nodes that match the elements from up to to. One that a
// template cannot spell, such as a page's own <optional>, becomes a variable.
func Literals(doc *element.Doc, from, to int) []*syntax.Node {
	return literals(doc, from, to, func(i int) bool {
		end := rawTextEnd(doc, i)
		return 0 < end && end < to
	})
}

// literals spells a tag such as <script> only if closes says that its end tag
// will be spelled too. Otherwise all that follows would be read as its text.
func literals(doc *element.Doc, from, to int, closes func(i int) bool) []*syntax.Node {
	var nodes []*syntax.Node
	for i := from; i < to; i++ {
		var node *syntax.Node
		switch e := doc.Elements[i]; {
		case e.IsText():
			node = syntax.Text(doc.Text(i))
			if i > from && doc.Elements[i-1].IsText() || !survivesPrinting(node) {
				node = syntax.Variable("")
			}
		default:
			node = syntax.Tag(doc.Name(i))
			if e.HoldsRawText() && !closes(i) || e.StartTag() == element.Other && !survivesPrinting(node) {
				node = allowing("", tagsIn(doc, i, i+1))
				node.NoContent = true
			}
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// rawTextEnd returns the end tag of start tag i if only text stands between
// them, or else 0.
func rawTextEnd(doc *element.Doc, i int) int {
	end := i + 1
	for end < doc.Len() && doc.Elements[end].IsText() {
		end++
	}
	if end < doc.Len() && doc.Elements[end].IsEnd() && doc.Elements[end].StartTag() == doc.Elements[i].Code {
		return end
	}
	return 0
}

func survivesPrinting(node *syntax.Node) bool {
	parsed, err := syntax.Parse("", syntax.PrintNodes([]*syntax.Node{node}))
	return err == nil && len(parsed.Nodes) == 1 && parsed.Nodes[0].Op == node.Op &&
		parsed.Nodes[0].Tag == node.Tag && parsed.Nodes[0].Text == node.Text
}

// tagsIn names each tag by its start tag, which allows the end tag too.
func tagsIn(doc *element.Doc, from, to int) []string {
	var names []string
	for i := from; i < to; i++ {
		if !doc.Elements[i].IsText() {
			names = append(names, strings.TrimPrefix(doc.Name(i), "/"))
		}
	}
	return names
}

// allowing returns a variable that takes text and the tags. If a list cannot
// hold one of their names, it takes every tag.
func allowing(name string, tags []string) *syntax.Node {
	if slices.ContainsFunc(tags, isUnlistable) {
		variable := syntax.Skip()
		variable.Field.Name = name
		return variable
	}
	slices.Sort(tags)
	return syntax.Variable(name, slices.Compact(tags)...)
}

func isUnlistable(tag string) bool {
	return strings.Trim(tag, "abcdefghijklmnopqrstuvwxyz0123456789!-_:.") != ""
}

func showsText(doc *element.Doc, from, to int) bool {
	return slices.ContainsFunc(doc.Elements[from:to], func(e element.Element) bool { return e.IsText() && !e.Hidden() })
}
