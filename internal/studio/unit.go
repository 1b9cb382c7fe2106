package studio

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A reading is the pages as some directives leave them, with all that has been
// worked out on them.
type reading struct {
	*Session
	directives []*syntax.Node
	// studied has each page as the learner knows it, and errs why one could not be rewritten.
	studied []*learn.Page
	errs    []error
	// known holds recent units by their text.
	known map[string]*unit
}

// A unit is the segments that fill some fields and no others, run on all pages.
// An action changes one or two units, so a guess of hundreds of fields is
// neither matched, compared nor sent to the browser again.
type unit struct {
	// serial tells it from all other units of the session.
	serial int
	// version is that of its cells in the browser.
	version int
	shape   record.Shape
	results []match.Result
	// blocks says which pages lack one of its required segments.
	blocks []bool
	// found caches unit.find, by page.
	found map[int][]found
}

// directivesOf returns those that rewrite a page.
func directivesOf(template *syntax.Template) []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(template.Nodes), func(n *syntax.Node) bool { return !n.Op.IsDirective() || n.Op == syntax.OpList })
}

func (s *Session) readingFor(directives []*syntax.Node) (*reading, error) {
	const mostKept = 3
	key := printBody(directives)
	if r := s.readings[key]; r != nil {
		return r, nil
	}
	r := &reading{
		Session: s, directives: directives, known: map[string]*unit{},
		studied: make([]*learn.Page, len(s.sheets)), errs: make([]error, len(s.sheets)),
	}
	rewrite, err := r.compile([]*syntax.Node{{Op: syntax.OpDocStart}})
	if err != nil {
		return nil, err
	}
	inParallel(len(s.sheets), func(i int) {
		var result match.Result
		if result, r.errs[i] = rewrite.Match(s.sheets[i].doc, match.Options{}); r.errs[i] != nil {
			result.Doc = element.Scan(nil)
		}
		r.studied[i] = learn.NewPage(s.sheets[i].name, s.sheets[i].URL, result.Doc)
		r.studied[i].Runs() // or the first click would wait for them
	})
	if len(s.readings) >= mostKept {
		clear(s.readings)
	}
	s.readings[key] = r
	return r, nil
}

func (r *reading) compile(nodes []*syntax.Node) (*match.Program, error) {
	return match.Compile(&syntax.Template{Nodes: slices.Concat(r.directives, nodes)}, match.Limits{})
}

func (r *reading) unitsOf(ctx context.Context, template *syntax.Template, text string) ([]*unit, error) {
	const mostSpare = 100
	groups := independent(template.Nodes)
	units, keys := make([]*unit, len(groups)), make([]string, len(groups))
	var fresh []int
	for i, group := range groups {
		for _, at := range group {
			keys[i] += strings.TrimSpace(sourceOf(template, text, at)) + "\n"
		}
		if units[i] = r.known[keys[i]]; units[i] == nil {
			fresh = append(fresh, i)
		}
	}
	for _, i := range fresh {
		var nodes []*syntax.Node
		for _, at := range groups[i] {
			nodes = append(nodes, template.Nodes[at])
		}
		var err error
		if units[i], err = r.runUnit(ctx, nodes); err != nil {
			return nil, err
		}
	}
	// Those of the text on show stay, so that it is not matched again.
	if len(r.known) > len(units)+mostSpare && r.outcome != nil {
		maps.DeleteFunc(r.known, func(_ string, u *unit) bool {
			return u.serial < r.serial-mostSpare && !slices.Contains(r.outcome.units, u)
		})
	}
	for i, key := range keys {
		r.known[key] = units[i]
	}
	return units, nil
}

// independent groups the indexes of top-level nodes that share a field. A
// pattern is one group.
func independent(nodes []*syntax.Node) (groups [][]int) {
	isPattern := !syntax.HasSegments(nodes)
	groupOf := map[string]int{}
	for i, n := range nodes {
		if n.Op.IsDirective() {
			continue
		}
		names := pathsIn(n)
		if isPattern {
			names = []string{""}
		}
		own := len(groups)
		groups = append(groups, []int{i})
		for _, name := range names {
			if other, seen := groupOf[name]; seen && other != own {
				groups[own], groups[other] = append(groups[own], groups[other]...), nil
				for name, group := range groupOf {
					if group == other {
						groupOf[name] = own
					}
				}
			}
			groupOf[name] = own
		}
		slices.Sort(groups[own])
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
}

func (r *reading) runUnit(ctx context.Context, nodes []*syntax.Node) (*unit, error) {
	strict, err := r.compile(nodes)
	if err != nil {
		return nil, err
	}
	lenient := strict
	if slices.ContainsFunc(nodes, func(n *syntax.Node) bool { return n.Required }) {
		nodes = syntax.Clone(nodes)
		for _, n := range nodes {
			n.Required = false
		}
		if lenient, err = r.compile(nodes); err != nil {
			return nil, err
		}
	}
	r.serial++
	u := &unit{
		serial: r.serial, shape: strict.Shape(), found: map[int][]found{},
		results: make([]match.Result, len(r.sheets)), blocks: make([]bool, len(r.sheets)),
	}
	inParallel(len(r.sheets), func(i int) {
		if r.errs[i] != nil || ctx.Err() != nil {
			return
		}
		// Only rewriting can fail.
		options := match.Options{URL: r.sheets[i].URL, Bindings: true, Rewritten: true, Stopped: ctx.Err}
		u.results[i], _ = strict.Match(r.studied[i].Doc, options)
		if u.blocks[i] = lenient != strict && len(u.results[i].Matches) == 0; u.blocks[i] {
			u.results[i], _ = lenient.Match(r.studied[i].Doc, options)
		}
	})
	return u, ctx.Err()
}

func (u *unit) isEmpty() bool {
	hasValue := func(f record.Field) bool { return !record.Absent(f.Value) }
	return !slices.ContainsFunc(u.results, func(r match.Result) bool {
		return len(r.Matches) > 0 && slices.ContainsFunc(r.Matches[0].Fields, hasValue)
	})
}
