package induce

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/syntax"
)

// An anchor is a literal text and the tag just before it, if any.
type anchor struct{ tag, text string }

func (u *unit) anchorAt(i int) anchor {
	if i == u.lo {
		return anchor{"", u.nodes[i].text}
	}
	return anchor{u.tag(i - 1), u.nodes[i].text}
}

func (a anchor) nodes() []*syntax.Node {
	switch {
	case a.text == "":
		return nil
	case a.tag == "":
		return []*syntax.Node{syntax.Text(a.text)}
	}
	return []*syntax.Node{syntax.Tag(a.tag), syntax.Text(a.text)}
}

// A take says how the value is read once its place is reached.
type take uint8

const (
	takeInner   take = iota // all inside the target
	takeText                // the text that follows the target
	takeWhen                // the first text that fits an expression
	takeRest                // all that follows the target in the outer element
	takeAttr                // an attribute of the target
	takeNothing             // for a field that was asked for and not found
)

// A locator is one way to reach a value, and becomes one segment. It is
// comparable, so the spots of all units that it reaches meet under one map key.
type locator struct {
	// outer confines the search to the first element that passes it.
	outer *selector
	// section is a text that must come first, and label one nearer the value.
	section, label anchor
	// icon is a tag without text that stands before the value in place of a label.
	icon *selector
	// route is the literal elements after the label, each behind a NUL.
	route string
	// loose lets any tags stand before the target, and far any text too.
	loose, far bool
	// target is the tag just before the value; nil is the start of the unit.
	target *selector
	// skip is how many like targets come before it.
	skip int
	take take
	// arg is the expression of takeWhen or the attribute of takeAttr.
	arg string
}

// anyText is a step of a route that passes over a text which is no part of the label.
const anyText = "*"

// routeOf spells elements for locator.route.
func (u *unit) routeOf(from, to int) string {
	var b strings.Builder
	for i := from; i < to; i++ {
		if b.WriteByte(0); u.isText(i) && (u.InTooltip(i) || u.Within(i)&layout.IsInert != 0) {
			b.WriteString(anyText)
		} else if u.isText(i) {
			b.WriteString(" " + u.nodes[i].text)
		} else {
			b.WriteString(u.tag(i))
		}
	}
	return b.String()
}

// A way is a locator with what the sample showed about the value's extent.
type way struct {
	locator
	// markup is the tags seen in the value, and crossed those between the
	// section and the label.
	markup, crossed tagSet
	regex           string
	// repeat is set where the place holds several values in a row.
	repeat *repeat
}

// A tagSet is tag names in the order first seen.
type tagSet []string

func (t *tagSet) addFrom(u *unit, from, to int, endsApart bool) {
	for i := from; i < to; i++ {
		tag := u.tag(i)
		if !endsApart {
			tag = strings.TrimPrefix(tag, "/")
		}
		if tag != "" && !strings.Contains(tag, ",") && !slices.Contains(*t, tag) {
			*t = append(*t, tag)
		}
	}
}

// approach returns the nodes that lead up to the target.
func (w *way) approach() []*syntax.Node {
	nodes := w.section.nodes()
	if nodes != nil {
		// Only the tags seen may be crossed, so the search ends with the section.
		nodes = append(nodes, &syntax.Node{Op: syntax.OpVariable, Tags: w.crossed, Lazy: true})
	}
	if nodes = append(nodes, w.label.nodes()...); w.icon != nil {
		nodes = append(nodes, w.icon.node())
	}
	for step := range strings.SplitSeq(w.route, "\x00") {
		if text, isText := strings.CutPrefix(step, " "); isText {
			nodes = append(nodes, syntax.Text(text))
		} else if step == anyText {
			nodes = append(nodes, syntax.Variable(""))
		} else if step != "" {
			nodes = append(nodes, syntax.Tag(step))
		}
	}
	if w.skip == 1 && !w.far {
		nodes = append(nodes, w.target.node())
	} else if w.skip > 0 {
		others := syntax.Each("", w.target.node())
		others.Min, others.Max = w.skip, w.skip
		nodes = append(nodes, others)
	}
	if w.loose || w.far || w.skip > 0 {
		skip := syntax.Skip()
		skip.NoContent = w.loose
		nodes = append(nodes, skip)
	}
	return nodes
}

// confine wraps a pattern in the way's outer element.
func (w *way) confine(pattern []*syntax.Node) []*syntax.Node {
	if w.outer == nil {
		return pattern
	}
	return []*syntax.Node{w.outer.node(), syntax.Within(pattern...)}
}

// pattern returns the body of a segment that binds the value.
func (w *way) pattern(bind syntax.Binding, note string) []*syntax.Node {
	bind.Regex = w.regex
	value := &syntax.Node{Op: syntax.OpVariable, Field: bind, Note: note}
	start := &syntax.Node{Op: syntax.OpDocStart}
	if w.target != nil {
		start = w.target.node()
	}
	body := []*syntax.Node{start, value}
	switch w.take {
	case takeInner:
		value.Inner, value.Negate = w.target != nil, w.target == nil
	case takeText:
		value.Tags = w.markup
	case takeRest:
		value.Negate = true
	case takeNothing:
		value.NoContent, value.Note = true, "not found"
	case takeWhen:
		if value.When = w.arg; w.target == nil {
			body = body[1:]
		}
	case takeAttr:
		bind.Attr = w.arg
		start.Binds, body = []syntax.Binding{bind}, body[:1]
	}
	if w.repeat != nil {
		body = w.repeat.around(w.take, body)
	}
	return w.confine(append(w.approach(), body...))
}
