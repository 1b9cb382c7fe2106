package studio

import (
	"regexp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/syntax"
)

// A script is a template's text, cut at its top-level nodes. Only those that
// change are printed anew, so the rest stays exactly as it was typed.
type script struct{ parts []*part }

type part struct {
	node *syntax.Node
	// typed is the node's text and gap the white space after it. printed is how
	// the node printed before any change.
	typed, gap, printed string
}

// readScript takes a text that is known to compile.
func readScript(text string) *script {
	template, err := syntax.Parse("", text)
	if err != nil {
		return new(script) // blank
	}
	s := new(script)
	for i, n := range template.Nodes {
		source := sourceOf(template, text, i)
		typed := strings.TrimRight(source, " \t\n")
		s.parts = append(s.parts, &part{n, typed, source[len(typed):], printNode(n)})
	}
	return s
}

// sourceOf returns the text of a top-level node, with the white space after it.
func sourceOf(template *syntax.Template, text string, i int) string {
	start, end := template.Nodes[i].Pos.Offset, len(text)
	if i == 0 {
		start = 0
	}
	if i+1 < len(template.Nodes) {
		end = template.Nodes[i+1].Pos.Offset
	}
	return text[start:end]
}

// scriptOf returns a script that has no text yet.
func scriptOf(nodes []*syntax.Node) *script {
	s := new(script)
	s.insert(0, nodes)
	return s
}

func printNode(n *syntax.Node) string {
	return strings.TrimSpace(syntax.PrintNodes([]*syntax.Node{n}))
}

func (s *script) String() string {
	var out strings.Builder
	for _, p := range s.parts {
		if printed := printNode(p.node); printed != p.printed {
			out.WriteString(printed)
		} else {
			out.WriteString(p.typed)
		}
		out.WriteString(p.gap)
	}
	if !slices.ContainsFunc(s.nodes(), func(n *syntax.Node) bool { return !n.Op.IsDirective() }) {
		return ""
	}
	return strings.TrimRight(out.String(), " \t\n") + "\n"
}

func (s *script) nodes() []*syntax.Node {
	nodes := make([]*syntax.Node, len(s.parts))
	for i, p := range s.parts {
		nodes[i] = p.node
	}
	return nodes
}

// segmented turns a pattern into a segment, beside which others can stand.
func (s *script) segmented() *script {
	if syntax.HasSegments(s.nodes()) {
		return s
	}
	var directives, pattern script
	for _, p := range s.parts {
		if p.node.Op.IsDirective() {
			directives.parts = append(directives.parts, p)
		} else {
			pattern.parts = append(pattern.parts, p)
		}
	}
	text := ""
	for _, p := range directives.parts {
		text += p.typed + "\n"
	}
	return readScript(text + "<segment>\n" + pattern.String() + "</segment>\n")
}

// insert puts segments before the part at an index.
func (s *script) insert(at int, segments []*syntax.Node) {
	if at > 0 && !strings.Contains(s.parts[at-1].gap, "\n") {
		s.parts[at-1].gap = "\n"
	}
	for i, n := range segments {
		s.parts = slices.Insert(s.parts, at+i, &part{node: n, gap: "\n"})
	}
}

func (s *script) rename(path, name string) {
	for _, u := range usesIn(s.nodes(), "") {
		if u.path == path {
			renameBinding(u.binding, u.name, name)
		}
	}
	list := (&syntax.Template{Nodes: s.nodes()}).List()
	for _, named := range []*string{&list.Link, &list.Key} {
		if _, column, _ := strings.Cut(path, "."); column != "" && *named == column {
			*named = name
		}
	}
}

// remove takes fields out, and with them the segments that served only them.
// What a remaining segment matches stays the same.
func (s *script) remove(paths ...string) {
	kept := withoutFields(s.nodes(), "", paths)
	s.parts = slices.DeleteFunc(s.parts, func(p *part) bool { return !slices.Contains(kept, p.node) })
}

func withoutFields(nodes []*syntax.Node, prefix string, paths []string) []*syntax.Node {
	return slices.DeleteFunc(nodes, func(n *syntax.Node) bool {
		had := len(pathsIn(n)) > 0
		if !had {
			return false
		}
		n.Body = withoutFields(n.Body, innerPrefix(n, prefix), paths)
		for _, b := range bindingsOf(n) {
			for _, name := range b.Names() {
				if under(prefix+name, paths) {
					renameBinding(b, name, "")
				}
			}
		}
		n.Binds = slices.DeleteFunc(n.Binds, func(b syntax.Binding) bool { return len(b.Names()) == 0 })
		if n.Op == syntax.OpVariable && len(n.Field.Names()) == 0 {
			n.Note = "" // it was about the field
		}
		if isNamedRepeat(n) && len(pathsIn(n.Body...)) == 0 || len(n.Field.Names()) == 0 {
			n.Field, n.Key, n.Value = syntax.Binding{}, "", ""
		}
		if n.Op == syntax.OpWithin && len(pathsIn(n)) == 0 {
			n.Op, n.Inner, n.Body, n.EndLead = syntax.OpVariable, true, nil, ""
		}
		return n.Op == syntax.OpSegment && len(pathsIn(n)) == 0
	})
}

// under reports whether a path is one of the given ones, or lies inside one.
func under(path string, paths []string) bool {
	return slices.ContainsFunc(paths, func(p string) bool { return path == p || strings.HasPrefix(path, p+".") })
}

func isNamedRepeat(n *syntax.Node) bool {
	return (n.Op == syntax.OpRepeated || n.Op == syntax.OpEach) && n.Field.Name != ""
}

func innerPrefix(n *syntax.Node, prefix string) string {
	if isNamedRepeat(n) {
		return prefix + n.Field.Name + "."
	}
	return prefix
}

func bindingsOf(n *syntax.Node) []*syntax.Binding {
	bindings := []*syntax.Binding{&n.Field}
	for i := range n.Binds {
		bindings = append(bindings, &n.Binds[i])
	}
	return bindings
}

// A use is one place where a template fills a field.
type use struct {
	path, name string
	node       *syntax.Node
	binding    *syntax.Binding
}

// usesIn returns the places that fill fields, in template order.
func usesIn(nodes []*syntax.Node, prefix string) (uses []use) {
	for _, n := range nodes {
		for _, b := range bindingsOf(n) {
			for _, name := range b.Names() {
				uses = append(uses, use{prefix + name, name, n, b})
			}
		}
		uses = append(uses, usesIn(n.Body, innerPrefix(n, prefix))...)
	}
	return uses
}

func pathsIn(nodes ...*syntax.Node) (paths []string) {
	for _, u := range usesIn(nodes, "") {
		paths = append(paths, u.path)
	}
	return paths
}

// renameBinding renames a binding's own field or a group of its expression.
// With "" it no longer fills that field.
func renameBinding(b *syntax.Binding, old, name string) {
	if b.Name == old {
		b.Name = name
	}
	group := "("
	if name != "" {
		group = "(?P<" + name + ">"
	}
	b.Regex = regexp.MustCompile(`\(\?P?<`+regexp.QuoteMeta(old)+`>`).ReplaceAllLiteralString(b.Regex, group)
}
