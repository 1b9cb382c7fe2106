package crawl

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/watch"
)

// Records that differ from the stored ones wait in memory, at a watch.Gate.
// Their pages are marked to be visited again, which makes a crash lose nothing.

// CauseHeld marks a page whose data was not stored, for fear of drift or an outage.
const CauseHeld = "held back"

// mostRounds bounds the repairs of one run, should a site alternate between layouts.
const mostRounds = 3

// holding is a matcher's part in the watch for drift.
type holding struct {
	gate *watch.Gate[heldPage]
	due  chan<- review

	mu      sync.Mutex
	digests map[uint64]bool

	// reviewing is held throughout a review.
	reviewing sync.Mutex
	// began is the edition that was in force when the pages last began to be visited.
	began *watch.Edition
}

type heldPage struct {
	site  int64
	visit store.Visit
	// verdict is the page's own, for when it is released.
	verdict
}

// A review is a matcher's wish for one. With last, its site has no more pages.
type review struct {
	*matcher
	last bool
}

// keep is the one place where a page's records are about to be stored.
func (m *matcher) keep(ctx context.Context, f fetched, found matched) (reading, error) {
	var was []record.Object
	if err := m.run.db.retry(ctx, func() (err error) {
		was, err = m.gate.Stored(ctx, found.edition, f.page.Source)
		return err
	}); err != nil {
		return reading{}, err
	}
	// The rows of a list may be on any page that it leads to, but a record of its own is only here.
	isList := found.edition.Version.Shape.ListName() != "" || len(was) > 1 || len(found.records) > 1 || m.run.gathers && f.task.Kind != kindDetails
	found.leaf = !isList
	read := reading{verdict: found.verdict, found: len(found.records)}
	held := verdict{state: stateDone, cause: CauseHeld, detail: found.detail, transient: true, leaf: found.leaf}
	if found.transient && len(was) > 0 { // a followed link has failed, and its stored values are better than none
		read.verdict = held
		return read, nil
	}
	keying := store.Keying{}
	if !found.edition.Version.Part {
		keying.Field = found.edition.Templates.Root().Template().List().Key
	}
	visit := store.Visit{Source: f.page.Source, URL: f.page.Source, Crawl: m.run.id, At: time.Now(), Keying: keying}
	sighting := m.gate.Show(found.edition, f.page, f.doc, was, found.records, found.parts, heldPage{f.site.id, visit, found.verdict})
	if m.gate.IsDue() {
		m.ask(false)
	}
	switch {
	case sighting != nil:
		isNew := m.isNew(found.records) || sighting.Known && len(found.records) == 0
		held.detail = cmp.Or(sighting.Doubt(), "the page is new")
		read.verdict, read.data = held, func(context.Context, *store.Tx, store.Visit) (store.Saved, error) {
			return store.Saved{OwnPage: isNew}, nil
		}
	case len(found.records) > 0:
		read.data = func(ctx context.Context, tx *store.Tx, visit store.Visit) (store.Saved, error) {
			visit.Keying = keying
			return saveRecords(ctx, tx, found.edition.Version, visit, found.records)
		}
	}
	return read, nil
}

// saveRecords counts no parts of a paged list, whose rows are counted instead.
func saveRecords(ctx context.Context, tx *store.Tx, version store.Template, visit store.Visit, records []record.Object) (store.Saved, error) {
	saved, err := tx.SaveRecords(ctx, version, visit, records)
	if version.Part {
		saved.Stored = 0
	}
	return saved, err
}

// isNew stands in for what storing the records would tell: whether the page
// brings something new, which tells a list from an endless calendar.
func (m *matcher) isNew(records []record.Object) (isNew bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	const mostDigests = 100_000
	if len(m.digests) > mostDigests {
		clear(m.digests)
	}
	for _, fields := range records {
		digest := xxhash.Sum64(record.AppendJSON(nil, fields))
		isNew, m.digests[digest] = isNew || !m.digests[digest], true
	}
	return isNew
}

func (m *matcher) ask(last bool) {
	select {
	case m.due <- review{m, last}:
	default: // it is asked for again, or done at the end
	}
}

func (e *recordFinder) allMatchers() []*matcher {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Values(e.matchers))
}

// siteEnded frees the pages that a site's matchers keep, in a crawl of many.
func (e *recordFinder) siteEnded(site int64) {
	for _, m := range e.allMatchers() {
		if m.siteID == site {
			m.ask(true)
		}
	}
}

// watchToTheEnd is run.watch, with a template's reviews beside and after it.
func (r *run) watchToTheEnd(ctx context.Context) error {
	e, ok := r.extractor.(*recordFinder)
	if !ok {
		return r.watch(ctx)
	}
	var reviewer sync.WaitGroup
	defer reviewer.Wait()
	reviews, cancel := context.WithCancel(ctx)
	defer cancel()
	reviewer.Go(func() { e.reviewWhenDue(reviews) })
	for {
		if err := r.watch(ctx); err != nil {
			return err
		}
		if reopened, err := e.finish(ctx); err != nil || !reopened {
			return err
		}
	}
}

// reviewWhenDue runs beside the jobs, since a repair takes longer than a heartbeat may.
func (e *recordFinder) reviewWhenDue(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case due := <-e.due:
			if !due.last && !due.gate.IsDue() {
				continue // a wish from before the last review
			}
			if err := due.review(ctx, due.last); err != nil && ctx.Err() == nil {
				e.run.stop(err)
			}
		}
	}
}

// review stores the held records that nothing speaks against.
func (m *matcher) review(ctx context.Context, last bool) error {
	m.reviewing.Lock()
	defer m.reviewing.Unlock()
	var free, early []watch.Held[heldPage]
	err := m.run.db.retry(ctx, func() (err error) {
		free, _, err = m.gate.Sort(ctx, last)
		return err
	})
	if err != nil || len(free) == 0 {
		return err
	}
	slices.SortStableFunc(free, func(a, b watch.Held[heldPage]) int { return cmp.Compare(a.Payload.site, b.Payload.site) })
	err = m.run.db.write(ctx, func(tx *store.Tx) error {
		early = nil
		for _, p := range free {
			done, err := release(ctx, tx, p.Sighting, p.Payload)
			if err != nil {
				return err
			}
			// Its job has yet to commit. One that another attempt has committed, or a redirect to a known page, never will.
			if !done && time.Since(p.Payload.visit.At) < time.Minute {
				early = append(early, p)
			}
		}
		return nil
	})
	m.gate.Postpone(early)
	return err
}

func release(ctx context.Context, tx *store.Tx, seen *watch.Sighting, p heldPage) (done bool, err error) {
	// A job locks its site before its pages, and so must this.
	if _, err := store.One(ctx, tx, store.Column[int64], "SELECT id FROM crawl_sites WHERE id = $1"+tx.ForUpdate(), p.site); err != nil {
		return false, err
	}
	changed, err := tx.Exec(ctx, "UPDATE pages SET cause = $1, detail = $2, transient = $3 WHERE site_id = $4 AND "+tx.Same("url", "$5")+" AND cause = $6",
		store.Null(p.cause), store.Null(p.detail), store.Null(p.transient), p.site, p.visit.Source, CauseHeld)
	if err != nil || changed == 0 || len(seen.Records) == 0 {
		return changed > 0, err
	}
	saved, err := saveRecords(ctx, tx, seen.Edition.Version, p.visit, seen.Records)
	if err == nil {
		_, err = tx.Exec(ctx, "UPDATE crawl_sites SET items = items + $1 WHERE id = $2", saved.Stored, p.site)
	}
	return true, err
}

// finish holds the last reviews, once the crawl has ended. After a repair it
// opens the crawl again, for the pages that the old template failed on.
func (e *recordFinder) finish(ctx context.Context) (reopened bool, err error) {
	matchers, repaired := e.allMatchers(), false
	for _, m := range matchers {
		if err := m.review(ctx, true); err != nil {
			return false, err
		}
		edition := m.gate.Edition()
		repaired, m.began = repaired || edition != m.began, edition
	}
	if e.rounds++; repaired && e.rounds <= mostRounds {
		if reopened, err = e.run.reopen(ctx); reopened || err != nil {
			return reopened, err
		}
	}
	for _, m := range matchers {
		if err := m.allClear(ctx); err != nil {
			return false, err
		}
	}
	return false, nil
}

func (m *matcher) allClear(ctx context.Context) error {
	m.reviewing.Lock()
	defer m.reviewing.Unlock()
	return m.run.db.retry(ctx, func() error {
		// Another process may have seen what this one has not.
		held, err := store.One(ctx, m.run.db, store.Column[int], "SELECT count(*) FROM pages WHERE site_id = $1 AND cause = $2", m.siteID, CauseHeld)
		if err != nil {
			return err
		}
		return m.gate.Finish(ctx, held == 0)
	})
}

func (r *run) reopen(ctx context.Context) (reopened bool, err error) {
	err = r.db.write(ctx, func(tx *store.Tx) error {
		crawl, err := store.One(ctx, tx, scanCrawl, selectCrawl+"id = $1 AND state <> 'replaced'"+tx.ForUpdate(), r.id)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "UPDATE pages SET transient = TRUE WHERE "+sitesOfCrawl+" AND cause IN ($2, $3)", crawl.id, CauseNoMatch, causeNoRows); err != nil {
			return err
		}
		started, err := resume(ctx, tx, crawl, crawl.settings)
		reopened = !started.Finished
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return reopened, err
}
