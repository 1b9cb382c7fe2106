package crawl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/store"
)

// A job takes as many pages as fit in jobTime: one from a polite crawl, dozens
// from a fast one. That spreads the cost of the queue and the commit, and is
// also about all the work that a killed process wastes.
const (
	jobTime     = 250 * time.Millisecond
	maxJobPages = 64
	// shortestGap is the delay under which waiting for it within a job is fine.
	shortestGap = 10 * time.Millisecond
)

// Work visits a job's pages and commits them.
func (r *run) Work(ctx context.Context, job *river.Job[jobArgs]) error {
	r.working.Store(job.ID, true)
	defer r.working.Delete(job.ID)
	pause, err := r.attempt(ctx, job)
	if err != nil && ctx.Err() == nil {
		r.stop(fmt.Errorf("%s: %w", r.db, err))
	}
	if err != nil || pause > 0 {
		return river.JobSnooze(pause)
	}
	return nil
}

// attempt returns a pause if the site asks for one before any page is fetched.
func (r *run) attempt(ctx context.Context, job *river.Job[jobArgs]) (pause time.Duration, err error) {
	at := site{id: job.Args.Site}
	if err := r.db.retry(ctx, func() (err error) {
		at, err = store.One(ctx, r.db, func(s *site) []any { return []any{&s.id, &s.name, store.OrZero(&s.movedTo), &s.seed} },
			"SELECT id, site, moved_to, seed FROM crawl_sites WHERE id = $1", job.Args.Site)
		return err
	}); err != nil {
		return 0, err
	}
	var (
		paced    turns
		visits   []*visit
		started  = time.Now()
		fetching = context.WithValue(ctx, turnsKey{}, &paced)
	)
	for _, t := range job.Args.Tasks {
		v, err := r.visit(fetching, at, t)
		if ctx.Err() != nil {
			break
		}
		if failure, ok := errors.AsType[*fetch.Error](err); ok { // only a long Retry-After comes back
			if len(visits) > 0 {
				break
			}
			if snoozes(job) < r.settings.Fetch.Retries {
				r.warn(fmt.Sprintf("%v; waiting that long", failure))
				return failure.RetryAfter, nil
			}
		} else if err != nil {
			return 0, err
		}
		// Slower pages than expected go back, for other jobs to share.
		if visits = append(visits, v); time.Since(started) > 4*jobTime {
			break
		}
	}
	if len(visits) == 0 {
		return 0, ctx.Err()
	}
	// What has been fetched is stored even after Ctrl-C.
	last, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(farewell, cancel) })()
	return 0, r.commit(last, job, at, visits, r.strideAfter(time.Since(started), &paced, len(visits)))
}

func snoozes(job *river.Job[jobArgs]) int {
	var metadata struct{ Snoozes int }
	_ = json.Unmarshal(job.Metadata, &metadata) // none, if it cannot be read
	return metadata.Snoozes
}

// strideAfter sizes a site's next jobs by how its last one went.
func (r *run) strideAfter(elapsed time.Duration, paced *turns, pages int) stride {
	paced.mu.Lock()
	defer paced.mu.Unlock()
	gap := max(paced.gap, r.settings.Fetch.Delay)
	if gap < shortestGap {
		perPage := max(elapsed/time.Duration(pages), 1)
		// Doubling at most, because a few quick pages prove little.
		return stride{jobs: r.settings.PerSite, pages: min(max(int(jobTime/perPage), 1), maxJobPages, 2*pages+2)}
	}
	// Just enough jobs to use every turn. More would only wait for theirs, in
	// workers that other sites could use.
	busy := max(0, elapsed-paced.waited)/time.Duration(pages) + r.pollInterval()
	return stride{jobs: min(int(busy/gap)+1, r.settings.PerSite), pages: 1}
}
