// Package syntax parses templates into trees and prints them again.
//
// lex.go splits the text, parse.go nests it, attrs.go reads the attributes,
// check.go holds the rules that built trees must keep too, and print.go is the
// way back.
package syntax

import "slices"

// A Template is a sequence of nodes.
type Template struct {
	// Name is the file name in messages.
	Name  string
	Nodes []*Node
	// Warnings holds what Parse accepted but doubts.
	Warnings []*Diagnostic

	source string
}

// An Op says what a node is.
type Op uint8

// The kinds of node, each with the fields of Node that it uses. Every operator
// also has a Note.
const (
	OpTag         Op = iota // Tag, Tests, Binds, Attrs; Text for a comment or doctype
	OpText                  // Text
	OpVariable              // Field, Tags, NoContent, Negate, Lazy, Inner, When
	OpOptional              // Body
	OpRepeated              // Body, Min, Max, Lazy, Field.Name, Key, Value
	OpAlternative           // Body, which holds only OpBranch
	OpBranch                // Body
	OpVarstart              // Body, Field
	OpDocStart              //
	OpDocEnd                //
	OpSegment               // Body, Required
	OpIgnore                // Tags
	OpFillSpans             //
	OpWithin                // Body: a pattern or segments, searched for inside the start tag before it
	OpEach                  // as OpRepeated without Lazy, but anything may stand before each repetition; with Path, one for each value
	OpList                  // Paginate, Details, Link, Key, Fields: how the page's list is gathered
	OpData                  // Field, Path: a value of the page's embedded data
)

var opNames = [...]string{
	OpVariable: "variable", OpOptional: "optional", OpRepeated: "repeated", OpAlternative: "alternative",
	OpBranch: "altitem", OpVarstart: "varstart", OpDocStart: "docstart", OpDocEnd: "docend", OpSegment: "segment",
	OpIgnore: "ignore", OpFillSpans: "fillspans", OpWithin: "sift:within", OpEach: "sift:each",
	OpList: "sift:list", OpData: "sift:data",
}

// String returns the operator's tag name.
func (op Op) String() string { return opNames[op] }

// HasBody reports whether the operator encloses other nodes.
func (op Op) HasBody() bool {
	switch op {
	case OpOptional, OpRepeated, OpAlternative, OpBranch, OpVarstart, OpSegment, OpWithin, OpEach:
		return true
	}
	return false
}

// IsDirective reports whether the operator is about the whole page, and matches nothing itself.
func (op Op) IsDirective() bool { return op == OpIgnore || op == OpFillSpans || op == OpList }

// Unlimited is the Max of a repeat that has none.
const Unlimited = -1

// A Node is a literal or an operator.
type Node struct {
	Op Op
	// Pos is zero in a node that was built, not parsed.
	Pos Pos
	// Lead and EndLead are the white space that stood before a parsed node and
	// before its end tag. Print keeps it, and lays built nodes out itself.
	Lead, EndLead string

	// Tag is a lower-case name such as "b", "/b" or "!--".
	Tag   string
	Tests []Attr    // match:NAME and starts:NAME
	Binds []Binding // bind:NAME and its options
	Attrs []Attr    // all others, which have no effect
	// Text is decoded and canonical. In a comment or doctype it is the markup
	// as written, and may be empty.
	Text string

	Field                          Binding
	Tags                           []string
	NoContent, Negate, Lazy, Inner bool
	When                           string
	Min, Max                       int
	Key, Value                     string
	Required                       bool
	Note                           string
	// Path is a query of RFC 9535. In <sift:data>, "" is the current item.
	Path string

	Paginate              bool
	Details, Link, Fields string

	Body []*Node
}

// An Attr is an attribute with its decoded value.
type Attr struct {
	Name, Value string
	// Bare says that it has no value; a bare test asks only for presence.
	Bare bool
	// Starts makes a test ask only for the value's beginning.
	Starts bool
}

// A Binding names a value and says how it is converted. What the template
// leaves out is "".
type Binding struct {
	// Attr is the attribute that holds the value, in a tag's Binds.
	Attr                             string
	Name                             string
	Regex, Sub, Type, Format, Follow string
	// Omit lists the tags that a text leaves out.
	Omit string
}

// Converts reports whether the value is more than the matched elements.
func (b Binding) Converts() bool {
	return b.Attr != "" || b.Regex != "" || b.Sub != "" || b.Type != "" || b.Follow != "" || b.Omit != ""
}

// Tag returns a literal tag that must pass the tests.
func Tag(name string, tests ...Attr) *Node { return &Node{Op: OpTag, Tag: name, Tests: tests} }

// Text returns a literal text, which must be decoded, canonical and not empty.
// Two texts must not stand side by side.
func Text(text string) *Node { return &Node{Op: OpText, Text: text} }

// Variable returns a variable that takes text and the given tags.
func Variable(name string, tags ...string) *Node {
	return &Node{Op: OpVariable, Field: Binding{Name: name}, Tags: tags}
}

// Inner returns <variable inner>.
func Inner(name string) *Node { return &Node{Op: OpVariable, Field: Binding{Name: name}, Inner: true} }

// Skip returns <variable negate lazy>, which passes over as little as it can.
func Skip() *Node { return &Node{Op: OpVariable, Negate: true, Lazy: true} }

// Optional returns an optional section.
func Optional(body ...*Node) *Node { return &Node{Op: OpOptional, Body: body} }

// Repeated returns a repeat without bounds. The name may be empty.
func Repeated(name string, body ...*Node) *Node {
	return &Node{Op: OpRepeated, Field: Binding{Name: name}, Max: Unlimited, Body: body}
}

// Each returns <sift:each> without bounds. The name may be empty.
func Each(name string, body ...*Node) *Node {
	return &Node{Op: OpEach, Field: Binding{Name: name}, Max: Unlimited, Body: body}
}

// Data returns <sift:data>.
func Data(name, path string) *Node { return &Node{Op: OpData, Field: Binding{Name: name}, Path: path} }

// EachAt returns <sift:each> over the values at a path. The name may be empty.
func EachAt(name, path string, body ...*Node) *Node {
	n := Each(name, body...)
	n.Path = path
	return n
}

// ReadsData reports whether n reads the page's embedded data, not its elements.
func (n *Node) ReadsData() bool { return n.Op == OpData || n.Path != "" }

// Alternative returns a choice between the branches.
func Alternative(branches ...[]*Node) *Node {
	n := &Node{Op: OpAlternative}
	for _, body := range branches {
		n.Body = append(n.Body, &Node{Op: OpBranch, Body: body})
	}
	return n
}

// Varstart returns a section that binds all that its body matches.
func Varstart(name string, body ...*Node) *Node {
	return &Node{Op: OpVarstart, Field: Binding{Name: name}, Body: body}
}

// Segment returns a segment that may be missing.
func Segment(body ...*Node) *Node { return &Node{Op: OpSegment, Body: body} }

// Within returns <sift:within>.
func Within(body ...*Node) *Node { return &Node{Op: OpWithin, Body: body} }

// Walk calls visit for each node in template order, and skips the body of one
// for which it returns false.
func Walk(nodes []*Node, visit func(*Node) bool) {
	for _, n := range nodes {
		if visit(n) {
			Walk(n.Body, visit)
		}
	}
}

// Clone returns a deep copy of the nodes.
func Clone(nodes []*Node) []*Node {
	clones := slices.Clone(nodes)
	for i, n := range nodes {
		c := *n
		c.Tests, c.Binds, c.Attrs = slices.Clone(n.Tests), slices.Clone(n.Binds), slices.Clone(n.Attrs)
		c.Tags, c.Body = slices.Clone(n.Tags), Clone(n.Body)
		clones[i] = &c
	}
	return clones
}

// List returns the template's <sift:list>, or one that asks for nothing.
func (t *Template) List() *Node {
	if i := slices.IndexFunc(t.Nodes, func(n *Node) bool { return n.Op == OpList }); i >= 0 {
		return t.Nodes[i]
	}
	return &Node{Op: OpList}
}

// HasSegments reports whether the nodes are a list of segments, not a pattern.
func HasSegments(nodes []*Node) bool {
	return slices.ContainsFunc(nodes, func(n *Node) bool { return n.Op == OpSegment })
}
