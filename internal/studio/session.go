// Package studio is the template editor that runs in a browser.
//
// A Session holds the pages and a history of drafts. The template's text is
// the only truth in a draft: every action rewrites the part of it that it
// concerns, and every view is worked out from it. The browser only shows views
// and asks for actions.
//
//	session.go, actions.go   drafts, undo and redo; what can be asked for
//	effect.go, intent.go     the cells that an action changes; those that it may
//	outcome.go, unit.go      a template run on all pages, a field at a time
//	edit.go, fields.go       change a template's text; rename, retype, delete
//	point.go, places.go      what a click means; where values stand
//	correct.go, omit.go      mending a field; leaving an item out
//	teach.go, site.go        clicks as the learner's examples; where its rules go
//	compare.go, segment.go   the difference view; a section as a segment
//	state.go, tables.go      the views of all pages
//	detail.go, problems.go   one page's values; its gaps and their fixes
//	products.go, find.go     what the pages sell; lists, names and embedded data
//	adopt.go, repair.go      taking in what a finder has made; mending failed pages
//	onward.go                a list's next pages, and those behind its rows
//	frame.go, beside.go      a page made safe to show; files saved with it
//	server.go                HTTP
//	files.go, export.go      saving and loading; exporting
package studio

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/page"
)

// mostUndos bounds the history.
const mostUndos = 200

// Config says what a session works on.
type Config struct {
	// Pages are shown and tested; there must be at least one.
	Pages []page.Page
	// All is set if Pages may be only a sample of it. Exports read all its pages.
	All *jobs.Input
	// Template is the file to open, if it exists, and to save to. With "" the
	// user is asked for a name in Folder.
	Template string
	Folder   string
	// Gather is set if the inputs are addresses, from which a list can be followed.
	Gather *harvest.Options

	// guess is set for a list's detail pages, and is the template to start from.
	guess string
}

// A Session is one run of the studio. It is safe for concurrent use.
type Session struct {
	config Config
	sheets []*sheet
	// folder is the start that all their sources share.
	folder string
	// exporting is held while config.All is read.
	exporting sync.Mutex
	// details edits the template for the pages behind a list's rows.
	details atomic.Pointer[Session]

	mu      sync.Mutex
	history []draft
	at      int // the current draft
	outcome *outcome
	// revision counts the steps taken, back or forth. The last was lastStep,
	// which changed some cells.
	revision int
	lastStep string
	changed  []cellChange

	file    file
	opening string // the text that the session started with
	colours map[string]int
	aligned *alignment
	sold    []shopPage
	// readings are by the text of their directives, and serial counts their units.
	readings map[string]*reading
	serial   int
	// failures are the pages that failed when cells were last sent, since failuresSerial.
	failures       []bool
	failuresSerial int
}

// A sheet is a page, scanned.
type sheet struct {
	page.Page
	doc *element.Doc
	// name is its source, made unique: an archive may hold one address twice.
	name string
}

// A draft is one step of the history. Nothing in it changes once it is there.
type draft struct {
	// label names the action that led here, and moved the fields that it renamed.
	label string
	moved moves
	text  string
	// sound is the last text that compiled, which the views show while text
	// has an error.
	sound string
	// taught is by top-level field.
	taught map[string]taught
	// guessed names the top-level fields that were guessed, and not touched since.
	guessed    []string
	comparison comparison
}

// taught is what the user has shown of a field, beyond the values that it has.
type taught struct {
	// pages are those on which it was pointed at, or said to be absent.
	pages []int
	// unwanted holds the items that were left out, by page.
	unwanted map[int][]learn.Spot
}

// New opens the template, or else guesses one from the pages.
func New(ctx context.Context, config Config) (*Session, error) {
	if len(config.Pages) == 0 {
		return nil, errors.New("there is no page to show")
	}
	// A window that outlives its studio must not take the next one's state for its own.
	start := int(time.Now().UnixMilli())
	s := &Session{config: config, colours: map[string]int{}, readings: map[string]*reading{}, revision: start, serial: start, lastStep: "open it"}
	seen := map[string]int{}
	for _, p := range config.Pages {
		name := p.Source
		if seen[p.Source]++; seen[p.Source] > 1 {
			name = fmt.Sprintf("%s (%d)", p.Source, seen[p.Source])
		}
		s.sheets = append(s.sheets, &sheet{p, p.Scan(), name})
	}
	s.folder = s.sharedFolder()
	var err error
	if s.file, err = openFile(config.Template); err != nil {
		return nil, err
	}
	first := draft{text: s.file.text, taught: map[string]taught{}, comparison: comparison{b: min(1, len(s.sheets)-1)}}
	isGuess := strings.TrimSpace(first.text) == ""
	if isGuess && config.guess != "" {
		first.text = config.guess
	} else if isGuess {
		// Without a guess the user starts from nothing, which the page explains.
		first.text, _ = s.extract(ctx, induce.Options{})
	}
	if s.outcome, err = s.run(ctx, first.text); err != nil {
		s.outcome, _ = s.run(ctx, "")
	}
	if first.sound = s.outcome.text; isGuess {
		first.guessed = s.outcome.names()
	}
	s.history, s.opening = []draft{first}, first.text
	return s, ctx.Err()
}

// shown returns the pages on show as the input of a job.
func (s *Session) shown() *jobs.Input { return jobs.Held(nil, s.config.Pages...) }

func (s *Session) draft() draft { return s.history[s.at] }

// push makes a draft the current one, in place of any that were undone.
func (s *Session) push(d draft) {
	s.history = append(s.history[:s.at+1], d)
	if len(s.history) > mostUndos+1 {
		s.history = slices.Delete(s.history, 0, 1)
	}
	s.at = len(s.history) - 1
}

// forgetWhatChanged drops what a draft knows of fields that have been deleted
// or typed anew, and no longer counts a field that was worked on as guessed.
func (d *draft) forgetWhatChanged(before, after *outcome, meant intent) {
	isNew := func(name string) bool { return before.fields[name].unit != after.fields[name].unit }
	maps.DeleteFunc(d.taught, func(name string, _ taught) bool {
		return after.fields[name].unit == nil || meant.everything && isNew(name)
	})
	d.guessed = slices.DeleteFunc(slices.Clone(d.guessed), func(name string) bool { return before.fields[name].unit != nil && isNew(name) })
	if meant.chosen != "" {
		d.guessed = append(d.guessed, meant.chosen)
	}
}

func inParallel(count int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error { work(i); return nil })
	}
	_ = group.Wait() // the work returns no error
}
