// Package studio is the template editor that runs in a browser.
//
// A Session holds the pages and a history of drafts. The template's text is
// the only truth in a draft: every action rewrites the part of it that it
// concerns, and every view is worked out from it. The browser only shows views
// and asks for actions.
//
//	session.go, actions.go   drafts, undo and redo; what can be asked for
//	edit.go, fields.go       change a template's text; rename, retype, delete
//	point.go, places.go      what a click means; items that are alike
//	naming.go, correct.go    a name for a new field; mending an old one
//	relearn.go               clicks as the learner's examples
//	compare.go, segment.go   the difference view; a section as a segment
//	state.go, tables.go      the views of all pages
//	detail.go, problems.go   one page's values; its gaps and their fixes
//	products.go              what the pages sell
//	frame.go                 a page made safe to show
//	server.go, files.go      HTTP; saving and exporting
package studio

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// mostUndos bounds the history.
const mostUndos = 200

// Config says what a session works on.
type Config struct {
	// Pages are shown and tested; there must be at least one.
	Pages []page.Page
	// Rest is set if Pages are only a sample. It visits every page, for export.
	Rest func(ctx context.Context, visit func(page.Page) error) error
	// Template is the file to open, if it exists, and to save to. With "" the
	// user is asked for a name in Folder.
	Template string
	Folder   string
}

// A Session is one run of the studio. It is safe for concurrent use.
type Session struct {
	config Config
	sheets []*sheet
	shop   func() []shopPage

	mu      sync.Mutex
	history []draft
	at      int // the current draft
	outcome *outcome
	file    file
	colours map[string]int
	aligned *alignment
	// directives are those that the sheets were studied under.
	directives string
}

// A sheet is a page with what has been worked out about it.
type sheet struct {
	page.Page
	doc *element.Doc
	// studied is the page as the learner knows it, after the session's directives.
	studied *learn.Page
}

// A draft is one step of the history. Nothing in it changes once it is there.
type draft struct {
	// label names the action that led here.
	label string
	text  string
	// sound is the last text that compiled, which the views show while text
	// has an error.
	sound string
	// clicks holds each top-level field's examples, by page.
	clicks     map[string]map[int]any
	comparison comparison
}

// An outcome is a template's text run on all pages.
type outcome struct {
	text string
	// program is nil if the text is blank.
	program  *match.Program
	template *syntax.Template
	shape    record.Shape
	results  []match.Result
	errs     []error
}

// New opens the template, or else guesses one from the pages.
func New(config Config) (*Session, error) {
	if len(config.Pages) == 0 {
		return nil, errors.New("there is no page to show")
	}
	s := &Session{config: config, sheets: make([]*sheet, len(config.Pages)), colours: map[string]int{}}
	s.shop = sync.OnceValue(s.findProducts)
	seen := map[string]int{}
	for i, p := range config.Pages {
		// Examples name their page, and an archive may hold one address twice.
		name, doc := p.Source, element.Scan(p.HTML)
		if seen[p.Source]++; seen[p.Source] > 1 {
			name = fmt.Sprintf("%s (%d)", p.Source, seen[p.Source])
		}
		s.sheets[i] = &sheet{Page: p, doc: doc, studied: learn.NewPage(name, p.URL, doc)}
	}
	var err error
	if s.file, err = openFile(config.Template); err != nil {
		return nil, err
	}
	first := draft{text: s.file.text, comparison: comparison{b: min(1, len(s.sheets)-1)}}
	if strings.TrimSpace(first.text) == "" {
		// Without a guess the user starts from nothing, which the page explains.
		first.text, _ = s.guess()
	}
	if s.outcome, err = s.run(first.text); err != nil {
		s.outcome, _ = s.run("")
	}
	first.sound = s.outcome.text
	s.history = []draft{first}
	return s, nil
}

func (s *Session) guess() (string, error) {
	template, _, err := induce.FromPages(s.config.Pages, induce.Options{})
	if err != nil {
		return "", err
	}
	return syntax.Print(template), nil
}

func (s *Session) draft() draft { return s.history[s.at] }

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
		text: text, template: template, program: program,
		results: make([]match.Result, len(s.sheets)), errs: make([]error, len(s.sheets)),
	}
	if program != nil {
		o.shape = program.Shape()
	}
	inParallel(len(s.sheets), func(i int) {
		sheet := s.sheets[i]
		if program != nil {
			o.results[i], o.errs[i] = program.Match(sheet.doc, match.Options{URL: sheet.URL, Bindings: true})
		}
		if o.results[i].Doc == nil {
			o.results[i].Doc = sheet.doc
		}
	})
	return o, nil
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

// push makes a draft the current one, in place of any that were undone.
func (s *Session) push(d draft) {
	s.history = append(s.history[:s.at+1], d)
	if len(s.history) > mostUndos+1 {
		s.history = slices.Delete(s.history, 0, 1)
	}
	s.at = len(s.history) - 1
}

// moveTo makes another draft of the history the current one.
func (s *Session) moveTo(at int) error {
	if at < 0 || at >= len(s.history) {
		return errors.New("there is no such step in the history")
	}
	o, err := s.run(s.history[at].sound)
	if err == nil {
		s.at, s.outcome = at, o
	}
	return err
}

func inParallel(count int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error { work(i); return nil })
	}
	_ = group.Wait() // the work returns no error
}
