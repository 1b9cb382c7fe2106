package studio

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// An outcome is a template's text run on all pages.
type outcome struct {
	text string
	// program is nil if the text is blank.
	program  *match.Program
	template *syntax.Template
	shape    record.Shape
	results  []match.Result
	errs     []error
	// values caches Session.found, by page.
	values map[int][]found
}

func compile(text string) (*syntax.Template, *match.Program, error) {
	if strings.TrimSpace(text) == "" {
		return new(syntax.Template), nil, nil
	}
	template, err := syntax.Parse("template", text)
	if err != nil {
		return nil, nil, err
	}
	program, err := match.Compile(template, match.Limits{})
	return template, program, err
}

func (s *Session) run(text string) (*outcome, error) {
	if s.outcome != nil && s.outcome.text == text {
		return s.outcome, nil
	}
	template, program, err := compile(text)
	if err != nil {
		return nil, err
	}
	o := &outcome{
		text: text, template: template, program: program, values: map[int][]found{},
		results: make([]match.Result, len(s.sheets)), errs: make([]error, len(s.sheets)),
	}
	if program != nil {
		o.shape = program.Shape()
	}
	added := s.outcome.addedIn(o)
	inParallel(len(s.sheets), func(i int) {
		sheet := s.sheets[i]
		options := match.Options{URL: sheet.URL, Bindings: true}
		if added != nil && !s.outcome.failed(i) {
			more, _ := added.Match(sheet.doc, options) // its directives have worked before
			o.results[i] = extended(s.outcome.results[i], more)
		} else if program != nil {
			o.results[i], o.errs[i] = program.Match(sheet.doc, options)
		}
		if o.results[i].Doc == nil {
			o.results[i].Doc = sheet.doc
		}
	})
	return o, nil
}

// addedIn compiles the segments that a later outcome appends, if they have no
// bearing on the others. That is what most clicks do, and it spares matching a
// guess of hundreds of fields again.
func (o *outcome) addedIn(later *outcome) *match.Program {
	if o == nil || !syntax.HasSegments(o.template.Nodes) || !strings.HasPrefix(later.text, o.text) {
		return nil
	}
	nodes := later.template.Nodes[len(o.template.Nodes):]
	if slices.ContainsFunc(nodes, func(n *syntax.Node) bool { return n.Op != syntax.OpSegment || n.Required }) {
		return nil
	}
	added, err := match.Compile(&syntax.Template{Nodes: slices.Concat(o.directives(), nodes)}, match.Limits{})
	if err != nil || len(o.shape)+len(added.Shape()) != len(later.shape) {
		return nil
	}
	return added
}

func (o *outcome) directives() []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(o.template.Nodes), func(n *syntax.Node) bool { return !n.Op.IsDirective() })
}

// extended returns a result with the fields of more segments.
func extended(old, more match.Result) match.Result {
	m := old.Matches[0]
	if len(more.Matches) > 0 {
		m.Fields, m.Bindings = slices.Concat(m.Fields, more.Matches[0].Fields), slices.Concat(m.Bindings, more.Matches[0].Bindings)
	}
	return match.Result{Doc: old.Doc, Matches: []match.Match{m}, Warnings: slices.Concat(old.Warnings, more.Warnings)}
}

// fields returns a page's record, or nil if it did not match.
func (o *outcome) fields(page int) record.Object {
	if matches := o.results[page].Matches; len(matches) > 0 {
		return matches[0].Fields
	}
	return nil
}

func (o *outcome) value(page int, name string) any {
	value, _ := o.fields(page).Get(name)
	return value
}

func (o *outcome) failed(page int) bool { return o.program != nil && len(o.results[page].Matches) == 0 }

// column returns the field at a path such as "cast.actor".
func (o *outcome) column(path string) (found record.Column, ok bool) {
	walkShape(o.shape, "", func(at string, c record.Column) {
		if at == path {
			found, ok = c, true
		}
	})
	return found, ok
}

// walkShape visits each field, and after a list of objects the fields in it.
func walkShape(shape record.Shape, prefix string, visit func(path string, c record.Column)) {
	for _, c := range shape {
		visit(prefix+c.Name, c)
		if c.Kind == record.Objects {
			walkShape(c.Fields, prefix+c.Name+".", visit)
		}
	}
}
