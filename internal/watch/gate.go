package watch

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// One page cannot tell a site that changed its data from one that changed its
// layout. So records that differ from the stored ones wait at a Gate until
// enough pages have been seen.

// A review is due once so many pages wait, or so many have been seen.
const dueHeld, dueSeen = 30, 300

// A Gate stands before the table of records. T is what its user needs to store
// a page later. It is safe for concurrent use, but for one review at a time.
type Gate[T any] struct {
	*Watch

	mu      sync.Mutex
	current round[T]
	matched int

	// judged is the round under review, which an error leaves for the next.
	judged *round[T]
	// verdict has all findings on the edition in force.
	verdict Verdict
}

type round[T any] struct {
	batch *Batch
	held  []Held[T]
}

// Held is a page that waits.
type Held[T any] struct {
	*Sighting
	Payload T
}

// OpenGate watches a template against the stored records that a filter selects.
func OpenGate[T any](ctx context.Context, db *store.DB, version store.Template, templates *follow.Templates, filter store.RecordFilter, options Options) (*Gate[T], error) {
	filter.Limit = cmp.Or(filter.Limit, Recalled)
	options.Recall = func(ctx context.Context, versionID int64, since time.Time) (records []record.Record, err error) {
		filter.VersionID = versionID
		stored, err := store.Collect(db.Records(ctx, filter))
		for _, r := range stored {
			if !r.LastSeen.Before(since) {
				records = append(records, r.Record)
			}
		}
		return records, err
	}
	w, err := Open(ctx, db, version, templates, options)
	if err != nil {
		return nil, err
	}
	return &Gate[T]{Watch: w}, w.Recall(ctx)
}

// Stored returns the records of a page that an edition must protect.
func (g *Gate[T]) Stored(ctx context.Context, e *Edition, source string) (was []record.Object, err error) {
	if !e.IsWatched() {
		return nil, nil
	}
	stored, err := store.Collect(g.db.Records(ctx, store.RecordFilter{Template: e.Version.Name, Source: source}))
	for _, r := range stored {
		if e.Made(r.VersionID, r.LastSeen) {
			was = append(was, r.Fields)
		}
	}
	return was, err
}

// Show compares a page with its Stored records. It returns nil if the new ones
// may be stored at once, and otherwise keeps the payload for a review.
func (g *Gate[T]) Show(e *Edition, p page.Page, doc *element.Doc, was, now []record.Object, parts Parts, payload T) *Sighting {
	var s *Sighting
	if e.IsWatched() {
		s = e.Inspect(p, doc, was, now, parts)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(now) > 0 {
		g.matched++
	}
	if s == nil {
		return nil
	}
	if b := g.current.batch; b == nil || b.Edition != e && e == g.Edition() {
		g.current.batch = e.NewBatch()
	}
	if g.current.batch.Edition == e {
		g.current.batch.Add(s, p)
	}
	if !s.IsRisky() {
		return nil
	}
	g.current.held = append(g.current.held, Held[T]{s, payload})
	return s
}

// IsDue reports whether enough pages have come for a review.
func (g *Gate[T]) IsDue() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.current.held) >= dueHeld || g.current.batch != nil && g.current.batch.Pages >= dueSeen && g.matched > 0
}

// Sort reviews the pages since the last time, and parts those that nothing
// speaks against from the rest. With last, no more pages are expected.
func (g *Gate[T]) Sort(ctx context.Context, last bool) (free, kept []Held[T], err error) {
	g.mu.Lock()
	if g.judged == nil {
		g.judged, g.current = new(g.current), round[T]{}
	}
	whole := last && g.matched == 0
	g.mu.Unlock()
	if g.judged.batch != nil {
		v, err := g.Review(ctx, g.judged.batch, whole)
		if err != nil {
			return nil, nil, err
		}
		if g.verdict.Add(v); v.Superseded {
			g.verdict = Verdict{}
		}
	}
	edition := g.Edition()
	for _, h := range g.judged.held {
		if h.Edition != edition || g.verdict.Holds(h.Sighting) {
			kept = append(kept, h)
		} else {
			free = append(free, h)
		}
	}
	g.judged = nil
	return free, kept, nil
}

// Postpone puts free pages back, for the next review.
func (g *Gate[T]) Postpone(held []Held[T]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.current.held = append(g.current.held, held...)
}

// Drifts reports whether the reviews have found drift that is not repaired.
func (g *Gate[T]) Drifts() bool { return g.verdict.Drifts() }

// Finish notes that the template fits, if pages have shown that. With sure, none was kept.
func (g *Gate[T]) Finish(ctx context.Context, sure bool) error {
	g.mu.Lock()
	matched := g.matched
	g.mu.Unlock()
	if g.Drifts() || matched == 0 {
		return nil
	}
	return g.AllClear(ctx, sure)
}
