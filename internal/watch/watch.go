// Package watch guards stored records against a template that has drifted. The
// commands that store records show it each page with what is stored for
// it, and ask for a review before they store what has changed.
package watch

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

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
	// Manual says that the command cannot apply a repair.
	Manual bool
	// Site is the one whose pages are watched, as store.SiteOf gives it.
	Site string
	// All says that a page gives every match.
	All bool
	// Recall returns up to Recalled stored records that a version made, at or after a time.
	Recall func(ctx context.Context, versionID int64, since time.Time) ([]record.Record, error)
	// Warn may be nil.
	Warn func(message string)
}

// A Watch follows one template through its repairs. It is safe for concurrent use.
type Watch struct {
	db      *store.DB
	options Options
	// linked watches the templates behind follow=, by file.
	linked map[string]*Watch
	// since is when one of those was last edited.
	since time.Time

	mu      sync.Mutex
	edition *Edition

	// reviewing is held throughout a review, and guards the rest.
	reviewing sync.Mutex
	// told holds the fields, and "" for whole pages, whose drift is reported.
	told map[string]bool
	// repairs counts those tried since the template last fitted.
	repairs int
	// strangers holds the pages that each estranged record was found on, by its digest.
	strangers map[uint64]map[string]bool
}

// Open starts to watch a version of a template or, if that has been repaired
// automatically, the repair. Those that it follows are stored under names that
// begin with its own, and watched too.
func Open(ctx context.Context, db *store.DB, version store.Template, templates *follow.Templates, options Options) (*Watch, error) {
	w := newWatch(db, options)
	for _, file := range templates.Followed() {
		linked, own := newWatch(db, options), templates.From(file)
		linked.options.All = false
		part := store.Template{Name: version.Name + "/" + path.Base(file), Text: own.Bundle().Text(), Shape: own.Root().Shape(), Part: true}
		var stored store.Template
		err := db.Write(ctx, func(tx *store.Tx) (err error) {
			stored, err = tx.SaveTemplate(ctx, part)
			return err
		})
		if err == nil {
			err = linked.begin(ctx, stored, own.Bundle())
		}
		if err != nil {
			return nil, err
		}
		if w.linked[file] = linked; stored.Version > 1 && stored.CreatedAt.After(w.since) {
			w.since = stored.CreatedAt
		}
	}
	return w, w.begin(ctx, version, templates.Bundle())
}

func newWatch(db *store.DB, options Options) *Watch {
	return &Watch{db: db, options: options, linked: map[string]*Watch{}, told: map[string]bool{}, strangers: map[uint64]map[string]bool{}}
}

func (w *Watch) begin(ctx context.Context, version store.Template, bundle follow.Bundle) (err error) {
	if !w.options.Off {
		if version, err = w.db.Repaired(ctx, version, w.options.Site); err != nil {
			return err
		}
	}
	w.edition, err = w.newEdition(ctx, version, bundle)
	return err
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
	// closed and unclosed count the pages that end their markup, and those that do not.
	closed, unclosed int
	estranged        []*Sighting
	linked           map[string]*Batch
}

// NewBatch returns an empty batch for an edition that is watched.
func (e *Edition) NewBatch() *Batch {
	return &Batch{Edition: e, checker: e.baseline.NewChecker(), sample: e.baseline.NewSample(), linked: map[string]*Batch{}}
}

// Add counts a page, and may keep its HTML for a repair.
func (b *Batch) Add(s *Sighting, p page.Page) {
	for _, link := range s.links {
		if link.page.HTML == nil {
			continue
		}
		if b.linked[link.file] == nil {
			b.linked[link.file] = link.Edition.NewBatch()
		}
		b.linked[link.file].Add(link.Sighting, link.page)
		link.page = page.Page{} // the sighting may be kept for long
	}
	if s.unclosed {
		b.unclosed++
	} else {
		b.closed++
	}
	if s.Estranged && len(s.Records) > 0 {
		b.estranged = append(b.estranged, s)
	}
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
