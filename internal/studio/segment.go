package studio

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/websift/websift/internal/diff"
	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/pointing"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/syntax"
)

// A section enters the template as a segment of its own: its text, between as
// few of the lines around it as single it out on both pages. So the template
// holds only the differences that the user wants, beside fields from clicks.

// surroundings are the nodes around a section's text. They also serve to find
// its segment again, however the text between them has been edited.
type surroundings struct{ before, after []*syntax.Node }

// find returns the index of the segment in a script and the section's text in
// it, or -1.
func (around *surroundings) find(s *script) (at int, body []*syntax.Node) {
	if around == nil {
		return -1, nil
	}
	same := func(a, b *syntax.Node) bool { return printBody([]*syntax.Node{a}) == printBody([]*syntax.Node{b}) }
	for i, p := range s.parts {
		from, to := len(around.before), len(p.node.Body)-len(around.after)
		if p.node.Op == syntax.OpSegment && from <= to &&
			slices.EqualFunc(p.node.Body[:from], around.before, same) && slices.EqualFunc(p.node.Body[to:], around.after, same) {
			return i, p.node.Body[from:to]
		}
	}
	return -1, nil
}

func (around *surroundings) segment(body []*syntax.Node) *syntax.Node {
	nodes := syntax.Clone(slices.Concat(around.before, body, around.after))
	syntax.Reflow(nodes)
	return syntax.Segment(nodes...)
}

func printBody(nodes []*syntax.Node) string {
	nodes = syntax.Clone(nodes)
	syntax.Reflow(nodes)
	return syntax.PrintNodes(nodes)
}

// guess returns the default text of a section.
func (al *alignment) guess(s section, taken *outcome) []*syntax.Node {
	run, name := al.elements(s.from, s.to), ""
	if run.A0 < run.A1 && run.B0 < run.B1 {
		name = taken.unused("", pointing.Name(layout.Of(al.a), learn.Spot{From: run.A0, To: run.A1}))
	}
	return diff.Guess(al.a, al.b, run, name)
}

// surround finds the least context with which a section's default guess
// matches at the section, on both pages.
func (al *alignment) surround(s section) (*surroundings, error) {
	run := al.elements(s.from, s.to)
	probe := []*syntax.Node{syntax.Varstart("probe", diff.Guess(al.a, al.b, run, "")...)}
	for _, reach := range []int{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128} {
		from, to := max(s.from-reach, 0), min(s.to+1+reach/4, len(al.lines))
		around := &surroundings{al.literals(from, s.from), al.literals(s.to, to)}
		if from == 0 {
			around.before = slices.Insert(around.before, 0, &syntax.Node{Op: syntax.OpDocStart})
		}
		_, program, err := compile(printNode(around.segment(probe)))
		if err == nil && (reach > 1 || isTelling(around.before)) && binds(program, al.a, run.A0, run.A1) && binds(program, al.b, run.B0, run.B1) {
			return around, nil
		}
	}
	return nil, errors.New("nothing nearby tells this section from others like it: extend it, or click its value in the Page view")
}

// isTelling reports whether one node is more than a tag that any page has many of.
func isTelling(nodes []*syntax.Node) bool {
	return len(nodes) > 0 && (nodes[0].Op == syntax.OpText || len(nodes[0].Tests) > 0 || nodes[0].Tag == "h1" || nodes[0].Tag == "title")
}

func binds(program *match.Program, doc *element.Doc, from, to int) bool {
	result, err := program.Match(doc, match.Options{Bindings: true})
	return err == nil && len(result.Matches) > 0 &&
		slices.ContainsFunc(result.Matches[0].Bindings, func(b match.Binding) bool { return b.From == from && b.To == to })
}

// literals returns nodes that match a run of lines on both pages.
func (al *alignment) literals(from, to int) (nodes []*syntax.Node) {
	for i := from; i < to; {
		end := i + 1
		l := al.lines[i]
		switch {
		case l.op != diff.Equal:
			for end < to && al.lines[end].op != diff.Equal {
				end++
			}
			nodes = append(nodes, diff.Guess(al.a, al.b, al.elements(i, end), "")...)
		case al.a.Elements[l.a].IsText():
			nodes = append(nodes, diff.Literals(al.a, l.a, l.a+1)...)
		default:
			class, _ := al.a.Attr(l.a, "class")
			tag, ours := syntax.Tag(al.a.Name(l.a)), element.Classes(class)
			if len(ours) > 0 && al.b.HasClasses(l.b, ours[:1]) {
				tag.Tests = []syntax.Attr{{Name: "class", Value: ours[0]}}
			}
			nodes = append(nodes, tag)
		}
		i = end
	}
	return nodes
}

// useSection puts a section into the template with the given text.
func (c *change) useSection() error {
	al, sections, at, err := c.selected()
	if err != nil {
		return err
	}
	body := al.guess(sections[at], c.outcome)
	if strings.TrimSpace(c.Text) != "" {
		template, err := syntax.Parse("section", c.Text)
		if err != nil {
			return errors.New(diagnose(err).String())
		}
		body = template.Nodes
	}
	c.next.label = "edit a section"
	_, was := sections[at].context.find(readScript(c.next.text))
	for _, path := range pathsIn(body...) {
		if _, taken := c.outcome.fields[path]; taken && !slices.Contains(pathsIn(was...), path) && !c.Force {
			message := "There is a field " + path + " already. Under that name, this section only fills its gaps; for a field of its own, choose another."
			return &question{Message: message, Offers: c.insisting("Make it a fallback")}
		}
	}
	if err := c.placeSection(al, at, body); err != nil {
		return err
	}
	if paths := pathsIn(body...); len(paths) > 0 {
		c.reply.Field = paths[0]
	}
	return nil
}

// placeSection writes a section's segment, over its old one if it has one.
func (c *change) placeSection(al *alignment, at int, body []*syntax.Node) error {
	s := &c.next.comparison.sections[at]
	around, err := al.surround(*s)
	if err != nil {
		return err
	}
	script, segment := readScript(c.next.text).segmented(), around.segment(body)
	old, oldBody := s.context.find(script)
	if c.intent.paths = pathsIn(slices.Concat(oldBody, body)...); old >= 0 {
		was := script.parts[old].node
		segment.Required, segment.Note = was.Required, was.Note
		script.parts[old].node = segment
	} else {
		script.insert(len(script.parts), []*syntax.Node{segment})
	}
	s.context, c.next.text = around, script.String()
	_, program, err := compile(printNode(segment))
	for _, page := range al.pages {
		if err == nil && len(program.Explain(c.sheets[page].doc)) > 0 {
			c.reply.doubt("This text does not match the section on %s.", c.label(page))
		}
	}
	return nil
}

// refit follows a section whose edges moved. A default text is guessed again,
// under its name and type; one that the user wrote stays.
func (c *change) refit(al *alignment, old section, at int) error {
	index, body := old.context.find(readScript(c.next.text))
	if index < 0 {
		return nil
	}
	was, now := al.guess(old, c.outcome), al.guess(c.next.comparison.sections[at], c.outcome)
	if uses := usesIn(body, ""); len(uses) == 1 {
		bind(was[0], *uses[0].binding)
		bind(now[0], *uses[0].binding)
	}
	if printBody(was) == printBody(body) {
		body = now
	}
	return c.placeSection(al, at, body)
}

// bind makes a default guess fill a field, even where only one page has lines.
func bind(guess *syntax.Node, field syntax.Binding) {
	if guess.Op == syntax.OpVariable {
		guess.Field = field
	} else {
		guess.Body = []*syntax.Node{{Op: syntax.OpVarstart, Field: field, Body: guess.Body}}
	}
}

// takeOut deletes a section's segment from the template, if it has one.
func (c *change) takeOut(s section) (paths []string) {
	script := readScript(c.next.text)
	if at, body := s.context.find(script); at >= 0 {
		script.parts = slices.Delete(script.parts, at, at+1)
		c.next.text = script.String()
		paths = pathsIn(body...)
		c.reply.say("Took %s out of the template.", cmp.Or(enumerate(paths), "a section"))
	}
	return paths
}

func (c *change) dropSection() error {
	_, sections, at, err := c.selected()
	if err != nil {
		return err
	}
	c.intent.paths = c.takeOut(sections[at])
	c.next.label, sections[at].context = "take a section out", nil
	return nil
}
