// Package harvest has the jobs that need a database or follow links: gathering a paged list
// with its rows' details, and storing pages' records without harm to good ones.
//
// harvest.go runs a list's crawl, learn.go makes its templates and report.go
// tells how it went. keeper.go stands between other commands and their stored
// records, and again.go finds the template that an earlier extract left.
// linked.go checks and repairs the templates behind follow= and details=.
package harvest

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// Options say which list is gathered, and how.
type Options struct {
	// URLs are the first pages of one list, or of several of one layout.
	URLs []string
	// DB, unless "", keeps the rows and the progress, and has those of earlier runs.
	DB string
	// Settings' Template must be set. Without a Bundle, it is learned as Learning says.
	Settings crawl.Settings
	Learning Learning
	// SkipFailed makes a page that cannot be read a warning.
	SkipFailed bool
	// Tell is called on the caller's goroutine, and Warn on any.
	Tell func(jobs.Notice)
	Warn func(message string)
	// Progress, unless nil, is called when the crawl begins.
	Progress func(db *store.DB, crawl int64) (done func())
}

// A Harvest has its templates, and can gather the list. It must be closed.
type Harvest struct {
	options   Options
	db        *store.DB
	local     crawl.Local
	plan      *crawl.Plan
	gathering *follow.Gathering
	crawl     int64
	cleanups  []func()
}

// Prepare finds the templates: those given, else those of the last run, else new ones.
func Prepare(ctx context.Context, options Options) (_ *Harvest, err error) {
	for _, address := range options.URLs {
		if !page.IsURL(address) {
			return nil, fmt.Errorf("%s: next pages and details are fetched, so give the list's address, such as https://example.com/jobs", address)
		}
	}
	template := *options.Settings.Template
	options.Settings.Template, options.Settings.Refresh = &template, true
	h := &Harvest{options: options}
	defer func() {
		if err != nil {
			h.Close()
		}
	}()
	bare := options.Settings
	if bare.Template = nil; !options.Learning.Paginate {
		bare.MaxLists = 1
	}
	if h.plan, err = crawl.NewPlan(options.URLs, bare); err != nil {
		return nil, err
	}
	h.local = crawl.Local{Concurrency: options.Settings.PerSite, Fetch: h.plan.Settings.Fetch, Warn: options.Warn}
	if err := h.openDB(ctx); err != nil {
		return nil, err
	}
	if template.Bundle.Root == "" {
		if err := h.recallOrLearn(ctx, &template); err != nil {
			return nil, err
		}
	}
	templates, err := follow.Compile(template.Bundle, match.Limits{})
	if err == nil {
		h.gathering, err = templates.Gathering()
	}
	if err == nil {
		h.plan, err = crawl.NewPlan(options.URLs, options.Settings)
	}
	return h, err
}

// openDB makes do with a file that lasts as long as the Harvest, if it is given none.
func (h *Harvest) openDB(ctx context.Context) (err error) {
	address := h.options.DB
	if address == "" {
		folder, err := os.MkdirTemp("", "websift-")
		if err != nil {
			return err
		}
		h.cleanups, address = append(h.cleanups, func() { os.RemoveAll(folder) }), filepath.Join(folder, "list.db")
	}
	if h.db, err = store.Open(ctx, address); err == nil {
		h.cleanups = append(h.cleanups, func() { h.db.Close() })
	}
	return err
}

// Close releases the database and the browser.
func (h *Harvest) Close() {
	for i := len(h.cleanups) - 1; i >= 0; i-- {
		h.cleanups[i]()
	}
}

// Shape describes the rows.
func (h *Harvest) Shape() record.Shape { return h.gathering.ShownShape() }

// Run gathers the list, or goes on with a run that was cut short.
func (h *Harvest) Run(ctx context.Context) error {
	started, err := h.plan.Start(ctx, h.db)
	if err != nil {
		return err
	}
	if h.crawl = started.Crawl; started.Resumed {
		h.tell(jobs.Notice{Level: jobs.Detail, Text: "Going on with the run that was cut short."})
	}
	done := func() {}
	if h.options.Progress != nil {
		done = h.options.Progress(h.db, h.crawl)
	}
	err = crawl.Run(ctx, h.db, h.crawl, h.local)
	if done(); err == nil {
		return h.report(ctx)
	}
	if h.options.DB != "" {
		h.tell(jobs.Notice{Level: jobs.Detail, Text: "What was fetched is stored, and the same command goes on from there."})
	}
	return err
}

// Rows returns the rows in the list's order. After an interrupted Run they are those that are whole.
func (h *Harvest) Rows(ctx context.Context) iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		if h.crawl == 0 {
			return
		}
		for row, err := range crawl.Rows(ctx, h.db, h.crawl) {
			if row.Fields = h.gathering.Shown(row.Fields); !yield(row, err) {
				return
			}
		}
	}
}

// Save writes the list's template to a file, and that of the details beside it.
func (h *Harvest) Save(path string) error {
	_, err := WriteBundle(h.Bundle(), path)
	return err
}

// DetailsFile names the template for the rows' pages after that of the list.
func DetailsFile(root string) string { return strings.TrimSuffix(root, ".sift") + ".details.sift" }

// Bundle returns the templates.
func (h *Harvest) Bundle() follow.Bundle { return h.options.Settings.Template.Bundle }

func (h *Harvest) tell(n jobs.Notice) {
	if h.options.Tell != nil {
		h.options.Tell(n)
	}
}
