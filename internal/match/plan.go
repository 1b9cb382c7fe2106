package match

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/syntax"
)

// A step is a node made ready to run. The copies of a counted repeat's body
// share their steps.
type step struct {
	node *syntax.Node
	body []*step
	// afterVariable is the variable just before, whose stopping may explain a failure here.
	afterVariable *syntax.Node

	code    element.Code // of a literal
	classes []string
	when    *regexp.Regexp
	set     *element.Set // what a variable may consume
	values  []*value     // what the node binds
	items   *target      // where a named repeat puts its objects
	within  *search
	path    *embedded.Path
}

// A planner turns nodes into steps, and lays out the record on the way.
type planner struct {
	program *Program
	places  int
	keyed   []*column
}

// A context is where in the record a node's values go.
type context struct {
	scope *scope
	path  string
	// list is the place of the outermost unnamed repeat in the scope, or 0.
	list int
}

func (p *planner) fail(n *syntax.Node, hint, format string, args ...any) error {
	return p.program.template.Diagnose(n.Pos, fmt.Sprintf(format, args...), hint)
}

func (p *planner) plan(nodes []*syntax.Node, at context) ([]*step, error) {
	nodes, err := p.dropIgnored(nodes)
	if err != nil {
		return nil, err
	}
	steps := make([]*step, len(nodes))
	for i, n := range nodes {
		if steps[i], err = p.step(n, at); err != nil {
			return nil, err
		}
		if i > 0 && nodes[i-1].Op == syntax.OpVariable {
			steps[i].afterVariable = nodes[i-1]
		}
	}
	return steps, nil
}

func (p *planner) step(n *syntax.Node, at context) (s *step, err error) {
	s = &step{node: n}
	bindings := n.Binds
	switch n.Op {
	case syntax.OpTag:
		s.code = element.CodeOf(n.Tag)
		for _, test := range n.Tests {
			if test.Name == "class" && !test.Starts {
				s.classes = append(s.classes, element.Classes(test.Value)...)
			}
		}
	case syntax.OpVariable:
		bindings = []syntax.Binding{n.Field}
		s.set = element.NewSet(n.Tags, n.Negate, !n.NoContent)
		if n.When != "" {
			s.when, err = regexp.Compile(n.When)
		}
	case syntax.OpVarstart, syntax.OpData:
		bindings = []syntax.Binding{n.Field}
	case syntax.OpRepeated, syntax.OpEach:
		s.items, at, err = p.repeat(n, at)
	}
	if err == nil && n.ReadsData() {
		s.path, err = embedded.ParsePath(cmp.Or(n.Path, "@"))
	}
	if err != nil {
		return nil, err
	}
	for _, binding := range bindings {
		v, err := p.value(n, binding, at)
		if err != nil {
			return nil, err
		}
		if v != nil {
			s.values = append(s.values, v)
		}
	}
	s.body, err = p.plan(n.Body, at)
	return s, err
}

// dropIgnored does to the template what Doc.Without does to the page.
func (p *planner) dropIgnored(nodes []*syntax.Node) ([]*syntax.Node, error) {
	if p.program.ignored == nil {
		return nodes, nil
	}
	var kept []*syntax.Node
	var dropped *syntax.Node // the node before, if it was
	space := false
	for _, n := range nodes {
		space = space || n.Lead != ""
		inScript := dropped != nil && dropped.Op == syntax.OpTag && element.CodeOf(dropped.Tag).TakesTextAlong()
		inDropped := dropped != nil && (n.Inner || n.Op == syntax.OpWithin)
		switch {
		case n.Op == syntax.OpTag && p.program.ignored.HasName(n.Tag):
			if len(n.Binds)+len(n.Tests) > 0 {
				return nil, p.fail(n, "take it out of <ignore>", "<%s> is ignored, so it has no attributes to match or bind", n.Tag)
			}
			space, dropped = space || element.CodeOf(n.Tag).BreaksWords(), n
			continue
		case inScript && (n.Op == syntax.OpText || n.Op == syntax.OpVariable && len(n.Field.Names()) == 0):
			dropped = n
			continue
		case inDropped || inScript && n.Op == syntax.OpVariable:
			return nil, p.fail(n, "take that tag out of <ignore>", "%s reads the inside of a tag that is ignored", syntax.Describe(n))
		case n.Op == syntax.OpText && len(kept) > 0 && kept[len(kept)-1].Op == syntax.OpText:
			joined := *kept[len(kept)-1]
			if space {
				joined.Text += " "
			}
			joined.Text += n.Text
			kept[len(kept)-1] = &joined
		default:
			kept = append(kept, n)
		}
		space, dropped = false, nil
	}
	return kept, nil
}
