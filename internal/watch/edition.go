package watch

import (
	"context"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// An Edition is one version of a template, and the records to hold it to.
type Edition struct {
	Version   store.Template
	Templates *follow.Templates

	// lineage holds the version's ID, then those of the versions that it
	// mends. A template that a person has edited owes nothing to older records.
	lineage  []int64
	records  []record.Record
	baseline *drift.Baseline // nil if there is nothing to compare with
	// kinds holds the look of the addresses that gave those records.
	kinds    map[string]bool
	recalled time.Time
	searches atomic.Int64
}

// Recalled is how many stored records say what a template's values look like.
const Recalled = 1000

func (w *Watch) newEdition(ctx context.Context, version store.Template, bundle follow.Bundle) (_ *Edition, err error) {
	e := &Edition{Version: version, lineage: []int64{version.ID}}
	bundle.Files = maps.Clone(bundle.Files)
	bundle.Files[bundle.Root] = version.Text
	if e.Templates, err = follow.Compile(bundle, match.Limits{}); err != nil || w.options.Off {
		return e, err
	}
	for version.RepairOf != 0 {
		if version, err = w.db.Template(ctx, version.RepairOf); err != nil {
			return nil, err
		}
		e.lineage = append(e.lineage, version.ID)
	}
	return e, nil
}

// Recall reads the stored records that pages are compared with, unless it has
// just done so. Until then nothing is watched.
func (w *Watch) Recall(ctx context.Context) error {
	w.reviewing.Lock()
	defer w.reviewing.Unlock()
	const fresh = time.Minute
	e := w.Edition()
	if w.options.Off || e.IsWatched() && time.Since(e.recalled) < fresh {
		return nil
	}
	return w.enforce(ctx, e)
}

// enforce puts an edition in force, with the records that are stored now.
func (w *Watch) enforce(ctx context.Context, bare *Edition) error {
	e := &Edition{Version: bare.Version, Templates: bare.Templates, lineage: bare.lineage, kinds: map[string]bool{}, recalled: time.Now()}
	for _, id := range e.lineage {
		if len(e.records) >= Recalled {
			break
		}
		records, err := w.options.Recall(ctx, id)
		if err != nil {
			return err
		}
		e.records = append(e.records, records...)
	}
	for _, r := range e.records {
		e.kinds[kindOf(r.Source)] = true
	}
	if len(e.records) > 0 {
		// Records that cannot be read against the template are none to go by.
		e.baseline, _ = drift.NewBaseline(e.Templates.Root(), e.records, w.options.All)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.edition = e
	return nil
}

// kindOf is equal for addresses that are probably pages of one kind.
func kindOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	steps := strings.Split(strings.Trim(u.Path, "/"), "/")
	section := ""
	if len(steps) > 1 {
		section = strings.TrimRightFunc(steps[0], unicode.IsDigit)
	}
	return u.Host + "/" + section + strings.Repeat("/", len(steps)) + path.Ext(u.Path)
}

// IsWatched reports whether there are earlier records to compare pages with.
func (e *Edition) IsWatched() bool { return e.baseline != nil }

// Made reports whether a version's records are this edition's to protect.
func (e *Edition) Made(versionID int64) bool { return slices.Contains(e.lineage, versionID) }

// A Sighting is a page's new records, compared with its stored ones.
type Sighting struct {
	drift.Observation
	Edition *Edition

	was []record.Object
	// counts says that the page is known, or of a kind that should match.
	counts bool
}

// Inspect compares what a page gives now with what is stored for it, if anything.
func (e *Edition) Inspect(p page.Page, doc *element.Doc, was, now []record.Object) *Sighting {
	s := &Sighting{Edition: e, was: was}
	scanned := drift.Page{Source: p.Source, URL: p.URL, Doc: doc}
	s.Observation = e.baseline.Compare(scanned, was, now)
	// A redesign often moves pages too. Finding that out is slow, and a few suffice.
	const mostSearches = 500
	if !s.Known && e.searches.Add(1) <= mostSearches {
		if moved := e.baseline.Recognise(scanned, now); moved != nil {
			s.Observation = e.baseline.Compare(scanned, moved, now)
		}
	}
	s.counts = s.Known || e.kinds[kindOf(p.Source)]
	return s
}

// IsRisky reports whether the records should wait for a review before they are
// stored: they would replace a value, or there is none to compare them with.
func (s *Sighting) IsRisky() bool { return s.Doubt() != "" || !s.Known && len(s.Records) > 0 }
