package syntax

import (
	"errors"
	"fmt"
	regexpsyntax "regexp/syntax"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/record"
)

// Check reports the first rule of the language that a tree breaks, as a
// *Diagnostic. Parse calls it; a built tree needs it too.
func Check(t *Template) error {
	if !slices.ContainsFunc(t.Nodes, func(n *Node) bool { return !n.Op.IsDirective() }) {
		return t.Diagnose(Pos{}, "the template is empty", "write one such as <h1><variable name=title></h1>")
	}
	return checkBody(t, nil, t.Nodes)
}

func checkBody(t *Template, parent *Node, nodes []*Node) error {
	segmented := HasSegments(nodes) && (parent == nil || parent.Op == OpWithin)
	var previous *Node
	for _, n := range nodes {
		message, hint := placeFault(n, parent, previous, segmented)
		if message == "" {
			message, hint = pathFault(n, parent)
		}
		if message == "" {
			message, hint = attrFault(n)
		}
		if n.Op == OpList && parent == nil && n != t.List() {
			message, hint = "a template has one <sift:list>", "join the two"
		}
		if message != "" {
			return t.Diagnose(n.Pos, message, hint)
		}
		if err := checkBody(t, n, n.Body); err != nil {
			return err
		}
		previous = n
	}
	return nil
}

// placeFault says why n may not stand where it does.
func placeFault(n, parent, previous *Node, segmented bool) (message, hint string) {
	switch {
	case n.Op.IsDirective() && parent != nil:
		return fmt.Sprintf("<%s> applies to the whole page, so it cannot stand in <%s>", n.Op, parent.Op), "move it to the top"
	case n.Op == OpSegment && !segmented:
		return fmt.Sprintf("<segment> cannot stand in <%s>", parent.Op), "put it at the top level, or directly in <sift:within>"
	case segmented && n.Op != OpSegment && !n.Op.IsDirective():
		if hint = "move it into a <segment>"; n.Tag == "!--" {
			hint = `a comment matches a comment; write remarks as note="…" on an operator`
		}
		return "only segments and directives may stand beside a <segment>", hint
	case (n.Op == OpSegment || n.Op == OpWithin || n.Op == OpEach) && len(n.Body) == 0:
		return fmt.Sprintf("<%s> is empty", n.Op), "fill it or remove it"
	case n.Inner || n.Op == OpWithin:
		if previous == nil || previous.Op != OpTag || !element.CodeOf(previous.Tag).IsStart() {
			return Describe(n) + " must come straight after a literal start tag", "write for example <div match:id=main> before it"
		}
	}
	return "", ""
}

func pathFault(n, parent *Node) (message, hint string) {
	inItem := parent != nil && parent.ReadsData()
	switch {
	case inItem && !n.ReadsData():
		return Describe(n) + " cannot stand in a <sift:each> with a path", `its items are data: read them with <sift:data name=… path="@.key">`
	case n.Op == OpData && n.Path == "" && !inItem:
		return "<sift:data> needs a path", `write for example path="$.schema.Product[0].name"; websift read --data shows what a page has`
	case n.Path == "":
		return "", ""
	}
	path, err := embedded.ParsePath(n.Path)
	if err != nil {
		return "bad path: " + err.Error(), `paths are JSONPath (RFC 9535): $.items[0].name, $..price, $.meta['og:title']`
	}
	if path.Relative() && !inItem {
		return "@ is the item of a <sift:each> with a path, and there is none around", "start the path with $"
	}
	return "", ""
}

func attrFault(n *Node) (message, hint string) {
	choosesElements := len(n.Tags) > 0 || n.NoContent || n.Negate || n.Lazy
	switch {
	case n.Op == OpTag && strings.HasPrefix(n.Tag, "/") && len(n.Tests)+len(n.Binds) > 0:
		return "an end tag has no attributes to match or bind", "move them to the start tag"
	case n.Inner && (choosesElements || n.When != ""):
		return "inner takes everything inside the tag", "remove when, allowed_tags, no_content, negate and lazy"
	case n.When != "" && choosesElements:
		return "when takes exactly one text", "remove allowed_tags, no_content, negate and lazy"
	case n.Max != Unlimited && n.Min > n.Max:
		return fmt.Sprintf("min=%d is above max=%d", n.Min, n.Max), "swap them, or leave max out"
	case n.Op == OpList && n.Link != "" && n.Details == "":
		return "link says which field leads to a row's details", "add details=FILE, the template for that page"
	case n.Op == OpList:
	case (n.Key == "") != (n.Value == ""):
		return "key and value go together", "name two fields of the body: key=label value=text"
	case n.Key != "" && n.Field.Name == "":
		return "a repeat with key and value needs a name", "add name=…"
	case n.Op == OpIgnore && len(n.Tags) == 0:
		return "<ignore> names no tags", `write for example <ignore tags="!--,script">`
	}
	if _, message := parseRegex("when", n.When); message != "" {
		return message, regexHint
	}
	for _, b := range n.Binds {
		if message, hint := bindingFault(b); message != "" {
			return message, hint
		}
	}
	return bindingFault(n.Field)
}

const regexHint = "expressions are RE2: no look-around and no back-references"

func bindingFault(b Binding) (message, hint string) {
	groups, message := parseRegex("regex", b.Regex)
	if message != "" {
		return message, regexHint
	}
	if b.Attr != "" && b.Name == "" && len(groups) == 0 {
		return "the attribute " + b.Attr + " is converted but never bound", "add bind:" + b.Attr + "=NAME"
	}
	if b.Sub != "" {
		if _, err := ParseSub(b.Sub); err != nil {
			return "bad sub: " + err.Error(), `write sub="s/RE/TO/", then the flags g and i if needed`
		}
	}
	if b.Type != "" && !slices.Contains(record.TypeNames, b.Type) {
		return "unknown type " + b.Type, "the types are " + strings.Join(record.TypeNames, ", ")
	}
	if b.Follow != "" && b.Type != "" && b.Type != "url" {
		return "follow needs an address, not type=" + b.Type, "remove the type"
	}
	if b.Format != "" {
		if err := record.CheckFormat(b.RecordType(), b.Format); err != nil {
			return err.Error(), ""
		}
	}
	return omitFault(b)
}

// RecordType returns the type that the binding declares.
func (b Binding) RecordType() record.Type {
	if b.Follow != "" {
		return record.URL
	}
	return record.Type(max(slices.Index(record.TypeNames, b.Type), 0))
}

// Names returns the fields that the binding fills: its expression's named
// groups, then its own name.
func (b Binding) Names() []string {
	names, _ := parseRegex("regex", b.Regex)
	if b.Name != "" && !slices.Contains(names, b.Name) {
		names = append(names, b.Name)
	}
	return names
}

// parseRegex returns the names of an expression's groups, or what is wrong with it.
func parseRegex(attr, expression string) (groups []string, message string) {
	if expression == "" {
		return nil, ""
	}
	parsed, err := regexpsyntax.Parse(expression, regexpsyntax.Perl)
	if bad, ok := errors.AsType[*regexpsyntax.Error](err); ok {
		return nil, fmt.Sprintf("bad expression in %s: %s: %.60s", attr, bad.Code, bad.Expr)
	}
	for _, name := range parsed.CapNames() {
		if name != "" && !slices.Contains(groups, name) {
			groups = append(groups, name)
		}
	}
	return groups, ""
}
