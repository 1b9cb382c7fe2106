// Package watch guards stored records against a template that has drifted. It
// is what crawl and get share: they show it each page with what is stored for
// it, and ask for a review before they store what has changed.
package watch

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// Options say what is watched, and what may be done about drift.
type Options struct {
	// Off takes the template as it is given, and compares nothing.
	Off, AutoRepair bool
	// Site is the one whose pages are watched, as store.SiteOf gives it.
	Site string
	// All says that a page gives every match.
	All bool
	// Recall returns up to Recalled stored records that a version made.
	Recall func(ctx context.Context, versionID int64) ([]record.Record, error)
	// Warn may be nil.
	Warn func(message string)
}

// A Watch follows one template through its repairs. It is safe for concurrent use.
type Watch struct {
	db      *store.DB
	options Options

	mu      sync.Mutex
	edition *Edition

	// reviewing is held throughout a review, and guards the rest.
	reviewing sync.Mutex
	// told holds the fields, and "" for whole pages, whose drift is reported.
	told map[string]bool
	// repairs counts those tried since the template last fitted.
	repairs int
}

// Open starts to watch a version of a template or, if that has been repaired
// automatically, the repair. The bundle has the templates that it follows.
func Open(ctx context.Context, db *store.DB, version store.Template, bundle follow.Bundle, options Options) (_ *Watch, err error) {
	w := &Watch{db: db, options: options, told: map[string]bool{}}
	if !options.Off {
		if version, err = db.Repaired(ctx, version, options.Site); err != nil {
			return nil, err
		}
	}
	w.edition, err = w.newEdition(ctx, version, bundle)
	return w, err
}

// Edition returns the template that is in force.
func (w *Watch) Edition() *Edition {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.edition
}

// A Batch is pages that are judged together. It is not safe for concurrent use.
type Batch struct {
	Edition *Edition
	// Pages counts all that were added, and Matched those that gave a record.
	Pages, Matched int

	checker *drift.Checker
	sample  *drift.Sample
	// was holds the stored records of the sample's pages.
	was []record.Record
	// silent counts new pages that look as if they should match, and do not.
	silent int
}

// NewBatch returns an empty batch for an edition that is watched.
func (e *Edition) NewBatch() *Batch {
	return &Batch{Edition: e, checker: e.baseline.NewChecker(), sample: e.baseline.NewSample()}
}

// Add counts a page, and may keep its HTML for a repair.
func (b *Batch) Add(s *Sighting, p page.Page) {
	if b.Pages++; len(s.Records) > 0 {
		b.Matched++
	}
	switch {
	case !s.counts:
		return
	case s.Known || len(s.Records) > 0:
		b.checker.Add(s.Observation)
	default:
		b.silent++
	}
	if (!s.Known || s.IsRisky()) && b.sample.Wants(s.Known) {
		b.sample.Add(drift.Page{Source: p.Source, URL: p.URL, Doc: p.Scan()}, s.Known)
		for _, fields := range s.was {
			b.was = append(b.was, record.Record{Source: p.Source, Fields: fields})
		}
	}
}

// records returns the edition's records, with those of the sample's pages as
// they were stored when the pages came.
func (b *Batch) records() []record.Record {
	fresh := map[string]bool{}
	for _, r := range b.was {
		fresh[r.Source] = true
	}
	return slices.Concat(b.was, slices.DeleteFunc(slices.Clone(b.Edition.records), func(r record.Record) bool { return fresh[r.Source] }))
}

func (w *Watch) warn(lines ...string) {
	if w.options.Warn != nil {
		w.options.Warn(strings.Join(lines, "\n"))
	}
}
