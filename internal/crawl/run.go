package crawl

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/store"
)

const (
	// farewell is how long a stopping process tries to store what it has.
	farewell = 10 * time.Second
	// fetchCooldown is the least time between two looks for new jobs.
	fetchCooldown = 2 * time.Millisecond
	// wakeBatch bounds the sites that get their first jobs in one transaction.
	wakeBatch = 200
	// Sites are begun only while fewer jobs wait than backlogPerJob for each
	// that runs, and minBacklog. Going round thousands of sites at once would
	// outrun the workers' memory of their connections and robots.txt.
	backlogPerJob = 8
	minBacklog    = 64
)

// errResettled ends a run whose crawl was resumed with other settings.
var errResettled = errors.New("the crawl's settings changed")

// A run is one process's work on one crawl.
type run struct {
	river.WorkerDefaults[jobArgs]
	storedCrawl
	// worker names this run in the table workers and in its jobs.
	worker    string
	db        *patientDB
	warn      func(string)
	client    *fetch.Client
	queue     *river.Client[*sql.Tx]
	scope     *scope
	extractor extractor
	seen      *seenSet
	fetched   *Preview
	// gathers says that the crawl is of a paged list.
	gathers bool
	// earlier holds the crawls before this one in its series.
	earlier []int64

	// stop ends the run with an error.
	stop context.CancelCauseFunc
	// idle is signalled when a site has no more jobs.
	idle chan struct{}
	// working holds the ids of the jobs in Work.
	working sync.Map
	// unclaimed holds those that were missing from it at the last heartbeat.
	unclaimed map[int64]bool
}

// Run works on a crawl, beside any other processes, until it has ended. If ctx
// ends first, it stores the pages that it has and returns ctx's error.
func Run(ctx context.Context, db *store.DB, crawl int64, local Local) error {
	return runOn(ctx, &patientDB{DB: db, warn: local.Warn}, crawl, local)
}

func runOn(ctx context.Context, db *patientDB, crawl int64, local Local) error {
	for {
		if err := runOnce(ctx, db, crawl, local); !errors.Is(err, errResettled) {
			return err
		}
	}
}

func runOnce(ctx context.Context, db *patientDB, crawl int64, local Local) error {
	host, _ := os.Hostname()
	r := &run{
		worker: fmt.Sprintf("%.60s-%d-%s", host, os.Getpid(), rand.Text()[:6]),
		db:     db, warn: local.Warn, seen: newSeenSet(), idle: make(chan struct{}, 1),
	}
	var err error
	if r.storedCrawl, err = r.load(ctx, crawl); err != nil || r.state == store.CrawlReplaced || r.state != store.CrawlRunning && r.concluded {
		return err
	}
	if r.scope, err = newScope(r.settings.Reach); err != nil {
		return err
	}
	r.scope.routes = r.settings.Fetch.Render
	if r.fetched = local.preview; r.fetched != nil {
		r.client = r.fetched.client
	} else {
		fetching, err := r.settings.fetching(local.Fetch)
		if err == nil {
			r.client, err = newClient(db, fetching, local)
		}
		if err != nil {
			return err
		}
		defer r.client.Close()
	}
	if err := db.retry(ctx, func() (err error) {
		r.earlier, err = store.Collect(store.Each(ctx, db, store.Column[int64], "SELECT id FROM crawls WHERE id < $1 AND (series = $2 OR key = $3)", r.id, r.series, r.key))
		return err
	}); err != nil {
		return err
	}
	if r.extractor, err = r.newExtractor(ctx); err != nil {
		return err
	}
	if e, ok := r.extractor.(*recordFinder); ok {
		r.gathers = e.list != nil
	}
	if r.queue, err = r.newQueue(local.Concurrency); err != nil {
		return err
	}
	return r.work(ctx)
}

func newClient(db *patientDB, settings fetch.Settings, local Local) (*fetch.Client, error) {
	return fetch.New(settings, fetch.Hooks{Pacer: &pacer{db: db}, Warn: local.Warn, Archive: local.Archive})
}

func (r *run) load(ctx context.Context, id int64) (crawl storedCrawl, err error) {
	err = r.db.retry(ctx, func() error {
		crawl, err = store.One(ctx, r.db, scanCrawl, selectCrawl+"id = $1", id)
		return err
	})
	return crawl, err
}

// pollInterval is how soon a new job is noticed: well within the delay.
func (r *run) pollInterval() time.Duration {
	return min(max(r.settings.Fetch.Delay/10, 10*time.Millisecond), 100*time.Millisecond)
}

func (r *run) work(parent context.Context) error {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	r.stop = stop
	err := r.beat(ctx)
	if err == nil {
		err = r.db.retry(ctx, func() error { return r.queue.Start(ctx) })
	}
	if err == nil {
		if err = r.watchToTheEnd(ctx); err == nil {
			err = r.conclude(ctx)
		}
		stop(err)
		<-r.queue.Stopped()
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(parent), farewell)
	defer cancel()
	// If this fails, the others notice the silence instead.
	_ = r.db.Write(last, func(tx *store.Tx) error { return r.leave(last, tx) })
	if err == nil {
		return nil
	}
	return cmp.Or(parent.Err(), context.Cause(ctx), err)
}

// watch keeps the crawl going, and returns when it has ended.
func (r *run) watch(ctx context.Context) error {
	beats := time.NewTicker(heartbeat)
	defer beats.Stop()
	for {
		current, err := r.load(ctx, r.id)
		switch {
		case err != nil || current.state != store.CrawlRunning:
			return err
		case current.encoded != r.encoded:
			return errResettled
		}
		var again bool
		if err := r.db.write(ctx, func(tx *store.Tx) (err error) {
			again, err = r.advance(ctx, tx, r.settings.MaxPages > 0 && current.admitted >= r.settings.MaxPages)
			return err
		}); err != nil {
			return err
		}
		if again {
			r.signalIdle()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-r.idle:
		case <-beats.C:
			if err := r.beat(ctx); err != nil {
				return err
			}
		}
	}
}

func (r *run) signalIdle() {
	select {
	case r.idle <- struct{}{}:
	default:
	}
}

// advance gives jobs to sites that have pages but none, and ends the crawl
// when no job is left. It reports whether to look again at once.
func (r *run) advance(ctx context.Context, tx *store.Tx, limited bool) (again bool, err error) {
	const anySite = "EXISTS (SELECT 1 FROM crawl_sites WHERE crawl_id = $1 AND "
	ended, err := tx.Exec(ctx, "UPDATE crawls SET finished_at = $2, state = CASE WHEN "+anySite+`waiting > 0) THEN 'limited' ELSE 'finished' END
		WHERE id = $1 AND state = 'running' AND CAST(settings AS TEXT) = $3 AND NOT `+anySite+`jobs > 0)
		AND (CAST($4 AS BIGINT) BETWEEN 1 AND admitted OR NOT `+anySite+"waiting > 0))", r.id, time.Now(), r.encoded, r.settings.MaxPages)
	if err != nil || ended > 0 || limited {
		return ended > 0, err
	}
	running, untried, err := countJobs(ctx, tx, r.id)
	room := minBacklog + backlogPerJob*running - untried
	if err != nil || room <= 0 {
		return false, err
	}
	sites, err := store.Collect(store.Each(ctx, tx, store.Column[int64],
		"SELECT id FROM crawl_sites WHERE crawl_id = $1 AND jobs = 0 AND waiting > 0 ORDER BY id LIMIT $2", r.id, min(room, wakeBatch)))
	if err != nil {
		return false, err
	}
	for _, site := range sites {
		f, err := openFrontier(ctx, tx, r.id, &r.settings, site)
		if err == nil {
			err = f.close(ctx, r.queue, stride{jobs: 1, pages: 1})
		}
		if err != nil {
			return false, err
		}
	}
	return len(sites) > 0, nil
}
