// Package studio is the template editor that runs in a browser.
//
// A Session holds the pages and a history of drafts. The template's text is
// the only truth in a draft: every action rewrites the part of it that it
// concerns, and every view is worked out from it. The browser only shows views
// and asks for actions.
//
//	session.go, actions.go   drafts, undo and redo; what can be asked for
//	outcome.go               a template run on all pages
//	edit.go, fields.go       change a template's text; rename, retype, delete
//	point.go, places.go      what a click means; items that are alike
//	naming.go, correct.go    a name for a new field; mending an old one
//	relearn.go               clicks as the learner's examples
//	compare.go, segment.go   the difference view; a section as a segment
//	state.go, tables.go      the views of all pages
//	detail.go, problems.go   one page's values; its gaps and their fixes
//	products.go              what the pages sell
//	frame.go, beside.go      a page made safe to show; files saved with it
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
	"github.com/websift/websift/internal/page"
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
	opening string // the text that the session started with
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
	s.history, s.opening = []draft{first}, first.text
	return s, nil
}

func (s *Session) guess() (string, error) {
	template, _, err := induce.FromPages(context.TODO(), s.config.Pages, induce.Options{})
	if err != nil {
		return "", err
	}
	return syntax.Print(template), nil
}

func (s *Session) draft() draft { return s.history[s.at] }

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
