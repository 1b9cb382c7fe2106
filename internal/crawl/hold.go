package crawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/watch"
)

// One page cannot tell a site that changed its data from one that changed its
// layout. So on a second crawl, records that differ from the stored ones wait
// in memory until enough pages have been seen. Their pages are marked to be
// visited again, which makes a crash lose nothing.

// CauseHeld marks a page whose records were not stored for fear of drift.
const CauseHeld = "held back"

const (
	// A review is due once so many pages wait, or so many have been seen.
	dueHeld, dueSeen = 30, 300
	// mostRounds bounds the repairs of one run, should a site alternate between layouts.
	mostRounds = 3
)

// holding is a matcher's part in the watch for drift.
type holding struct {
	due chan struct{}

	mu      sync.Mutex
	batch   *watch.Batch
	held    []*heldPage
	digests map[uint64]bool
	matched int

	// reviewing is held throughout a review, and guards the rest.
	reviewing sync.Mutex
	// verdict has all findings on the edition in force.
	verdict watch.Verdict
	// began is the edition that was in force when the pages last began to be visited.
	began  *watch.Edition
	rounds int
}

type heldPage struct {
	*watch.Sighting
	site    int64
	at      time.Time
	records []record.Object
	// verdict is the page's own, for when it is released.
	verdict
}

func (m *matcher) recall(ctx context.Context, version int64) (records []record.Record, err error) {
	stored, err := store.Collect(m.run.db.Records(ctx, store.RecordFilter{VersionID: version, BeforeCrawl: m.run.id, Limit: watch.Recalled}))
	for _, r := range stored {
		records = append(records, r.Record)
	}
	return records, err
}

// screen shows a page to the watch. If its records must wait, it returns what
// stands in for storing them.
func (m *matcher) screen(ctx context.Context, edition *watch.Edition, f fetched, records []record.Object, own verdict) (pageData, verdict, error) {
	var sighting *watch.Sighting
	if edition.IsWatched() {
		was, err := m.stored(ctx, edition, f.page.Source)
		if err != nil {
			return nil, own, err
		}
		sighting = edition.Inspect(f.page, f.doc, was, records)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(records) > 0 {
		m.matched++
	}
	if sighting == nil {
		return nil, own, nil
	}
	if m.batch == nil || m.batch.Edition != edition && edition == m.watch.Edition() {
		m.batch = edition.NewBatch()
	}
	if m.batch.Edition == edition {
		m.batch.Add(sighting, f.page)
	}
	if len(m.held) >= dueHeld || m.batch.Pages >= dueSeen && m.matched > 0 {
		select {
		case m.due <- struct{}{}:
		default:
		}
	}
	if !sighting.IsRisky() {
		return nil, own, nil
	}
	m.held = append(m.held, &heldPage{sighting, f.site.id, time.Now(), records, own})
	// Whether a page brings something new is what tells a list from an endless calendar.
	isNew := sighting.Known && len(records) == 0
	for _, fields := range records {
		digest := xxhash.Sum64(record.AppendJSON(nil, fields))
		isNew, m.digests[digest] = isNew || !m.digests[digest], true
	}
	const mostDigests = 100_000
	if len(m.digests) > mostDigests {
		clear(m.digests)
	}
	nothing := func(context.Context, *store.Tx, store.Visit) (store.Saved, error) {
		return store.Saved{OwnPage: isNew}, nil
	}
	return nothing, verdict{state: stateDone, cause: CauseHeld, detail: cmp.Or(sighting.Doubt(), "the page is new"), transient: true}, nil
}

// stored returns the records of a page that the edition must protect.
func (m *matcher) stored(ctx context.Context, edition *watch.Edition, source string) (was []record.Object, err error) {
	var stored []store.Record
	err = m.run.db.retry(ctx, func() (err error) {
		stored, err = store.Collect(m.run.db.Records(ctx, store.RecordFilter{Template: edition.Version.Name, Source: source}))
		return err
	})
	for _, r := range stored {
		if edition.Made(r.VersionID) {
			was = append(was, r.Fields)
		}
	}
	return was, err
}

// watchWithReviews is run.watch, with a template's reviews beside and after it.
func (r *run) watchWithReviews(ctx context.Context) error {
	m, ok := r.extractor.(*matcher)
	if !ok {
		return r.watch(ctx)
	}
	var reviewer sync.WaitGroup
	defer reviewer.Wait()
	reviews, cancel := context.WithCancel(ctx)
	defer cancel()
	reviewer.Go(func() { m.reviewWhenDue(reviews) })
	for {
		if err := r.watch(ctx); err != nil {
			return err
		}
		if reopened, err := m.finish(ctx); err != nil || !reopened {
			return err
		}
	}
}

// reviewWhenDue runs beside the jobs, since a repair takes longer than a heartbeat may.
func (m *matcher) reviewWhenDue(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.due:
			if err := m.review(ctx, false); err != nil && ctx.Err() == nil {
				m.run.stop(err)
			}
		}
	}
}

// review judges the pages seen since the last one, and stores the records
// that nothing speaks against.
func (m *matcher) review(ctx context.Context, last bool) error {
	m.reviewing.Lock()
	defer m.reviewing.Unlock()
	m.mu.Lock()
	batch, held, whole := m.batch, m.held, last && m.matched == 0
	if !last && len(held) < dueHeld && (batch == nil || batch.Pages < dueSeen) {
		m.mu.Unlock()
		return nil // a signal from before the last review
	}
	m.batch, m.held = nil, nil
	m.mu.Unlock()
	if batch != nil {
		var v watch.Verdict
		if err := m.run.db.retry(ctx, func() (err error) {
			v, err = m.watch.Review(ctx, batch, whole)
			return err
		}); err != nil {
			return err
		}
		if v.Superseded {
			m.verdict = watch.Verdict{}
		} else {
			m.verdict.Add(v)
		}
	}
	edition := m.watch.Edition()
	held = slices.DeleteFunc(held, func(p *heldPage) bool {
		return p.Edition != edition || len(m.verdict.Findings) > 0 && len(p.Records) == 0 || m.verdict.Spoilt(p.Sighting) != nil
	})
	early, err := m.release(ctx, held)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.held = append(m.held, early...)
	return err
}

// release stores held records. It returns the pages whose jobs have yet to commit.
func (m *matcher) release(ctx context.Context, held []*heldPage) (early []*heldPage, err error) {
	if len(held) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(held, func(a, b *heldPage) int { return cmp.Compare(a.site, b.site) })
	err = m.run.db.write(ctx, func(tx *store.Tx) error {
		early = nil
		for _, p := range held {
			done, err := m.releasePage(ctx, tx, p)
			if err != nil {
				return err
			}
			// A job that another attempt has committed, or a redirect to a known page, never will.
			if !done && time.Since(p.at) < time.Minute {
				early = append(early, p)
			}
		}
		return nil
	})
	return early, err
}

func (m *matcher) releasePage(ctx context.Context, tx *store.Tx, p *heldPage) (done bool, err error) {
	// A job locks its site before its pages, and so must this.
	if _, err := store.One(ctx, tx, store.Column[int64], "SELECT id FROM crawl_sites WHERE id = $1"+tx.ForUpdate(), p.site); err != nil {
		return false, err
	}
	changed, err := tx.Exec(ctx, "UPDATE pages SET cause = $1, detail = $2, transient = $3 WHERE site_id = $4 AND "+tx.Same("url", "$5")+" AND cause = $6",
		store.Null(p.cause), store.Null(p.detail), store.Null(p.transient), p.site, p.Source, CauseHeld)
	if err != nil || changed == 0 || len(p.Records) == 0 {
		return changed > 0, err
	}
	saved, err := tx.SaveRecords(ctx, p.Edition.Version, store.Visit{Source: p.Source, URL: p.Source, Crawl: m.run.id, At: p.at}, p.records)
	if err == nil {
		_, err = tx.Exec(ctx, "UPDATE crawl_sites SET items = items + $1 WHERE id = $2", saved.Stored, p.site)
	}
	return true, err
}

// finish holds the last review, once the crawl has ended. After a repair it
// opens the crawl again, for the pages that the old template failed on.
func (m *matcher) finish(ctx context.Context) (reopened bool, err error) {
	if err := m.review(ctx, true); err != nil {
		return false, err
	}
	m.reviewing.Lock()
	defer m.reviewing.Unlock()
	edition := m.watch.Edition()
	if m.rounds++; edition == m.began || m.rounds > mostRounds {
		if len(m.verdict.Findings) > 0 || m.matched == 0 {
			return false, nil
		}
		return false, m.run.db.retry(ctx, func() error {
			// Another process may have seen what this one has not.
			held, err := store.One(ctx, m.run.db, store.Column[int], "SELECT count(*) FROM pages WHERE "+sitesOfCrawl+" AND cause = $2", m.run.id, CauseHeld)
			if err != nil {
				return err
			}
			return m.watch.AllClear(ctx, held == 0)
		})
	}
	m.began = edition
	err = m.run.db.write(ctx, func(tx *store.Tx) error {
		crawl, err := store.One(ctx, tx, scanCrawl, selectCrawl+"id = $1 AND state <> 'replaced'"+tx.ForUpdate(), m.run.id)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "UPDATE pages SET transient = TRUE WHERE "+sitesOfCrawl+" AND cause = $2", crawl.id, CauseNoMatch); err != nil {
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
