// Package match compiles templates and runs them on pages.
//
// The engine is a backtracker that remembers where it has failed, so it finds
// the match that a naive one would in at most steps × elements time.
// compile.go makes the instructions and shape.go the record's layout;
// machine.go runs the first and build.go fills the second; data.go runs paths;
// explain.go says why a page failed.
package match

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// MaxSteps is the default limit on the size of a compiled template.
const MaxSteps = 1_000_000

// Limits bounds what Compile accepts. Zero means the default.
type Limits struct {
	Steps int
}

// A Program is a compiled template. It is safe for concurrent use.
type Program struct {
	template  *syntax.Template
	steps     []*step
	insts     []inst
	rows      int // of the memo
	main      *search
	root      *scope
	shape     record.Shape
	ignored   *element.Set
	fillSpans bool
	warnings  []*syntax.Diagnostic
	machines  sync.Pool
}

// Compile checks a template and prepares it for matching. An error is a
// *syntax.Diagnostic. The tree must not change afterwards.
func Compile(t *syntax.Template, limits Limits) (*Program, error) {
	if err := syntax.Check(t); err != nil {
		return nil, err
	}
	p := &Program{template: t, root: new(scope)}
	var ignored []string
	var pattern []*syntax.Node
	for _, n := range t.Nodes {
		switch n.Op {
		case syntax.OpIgnore:
			ignored = append(ignored, n.Tags...)
		case syntax.OpFillSpans:
			p.fillSpans = true
		case syntax.OpList: // for whoever fetches the pages
		default:
			pattern = append(pattern, n)
		}
	}
	if ignored != nil {
		p.ignored = element.NewSet(ignored, false, false)
		// Texts could then join across cells that the page has far apart.
		if p.fillSpans && slices.ContainsFunc([]string{"td", "/td", "th", "/th"}, p.ignored.HasName) {
			return nil, t.Diagnose(syntax.Pos{}, "<fillspans> repeats cells, so td and th cannot be ignored", "take them out of <ignore>")
		}
	}

	planner := planner{program: p}
	steps, err := planner.plan(pattern, context{scope: p.root})
	if err != nil {
		return nil, err
	}
	if len(steps) == 0 {
		return nil, t.Diagnose(pattern[0].Pos, "nothing is left of the template once its ignored tags are dropped", "take them out of <ignore>")
	}
	if err := planner.checkKeys(); err != nil {
		return nil, err
	}
	limit := cmp.Or(limits.Steps, MaxSteps)
	if size, culprit := countSteps(steps, limit); size > limit {
		return nil, t.Diagnose(culprit.node.Pos, fmt.Sprintf("the template compiles to more than the limit of %d steps", limit),
			"nested min and max multiply: lower them, or raise --max-steps")
	}
	p.steps, p.main = steps, p.compileSearch(steps)
	p.settleFirsts()
	p.shape = p.root.shape()
	return p, nil
}

// Template returns the tree that p was compiled from.
func (p *Program) Template() *syntax.Template { return p.template }

// Shape returns the fields that every record has.
func (p *Program) Shape() record.Shape { return p.shape }

// Warnings returns what the parser and the compiler accepted but doubt.
func (p *Program) Warnings() []*syntax.Diagnostic {
	return append(p.warnings[:len(p.warnings):len(p.warnings)], p.template.Warnings...)
}

// rewrite applies the template's directives to a page. Spans come first, as
// <ignore> may drop tags that they depend on.
func (p *Program) rewrite(doc *element.Doc) (*element.Doc, error) {
	if p.fillSpans {
		var err error
		if doc, err = doc.FillSpans(); err != nil {
			return nil, err
		}
	}
	if p.ignored != nil {
		doc = doc.Without(p.ignored)
	}
	return doc, nil
}
