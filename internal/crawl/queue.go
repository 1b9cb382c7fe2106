package crawl

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/websift/websift/internal/store"
)

// This file holds all SQL on River's tables. It does what River's API does
// not: that neither deletes nor frees a running job, and counts none.
// queue_test.go fails when the tables change.

func queueName(crawl int64) string { return fmt.Sprint("crawl-", crawl) }

// quietDriver sends no notifications. Workers poll, and on SQLite each one
// would be a row that only River's leader deletes.
type quietDriver struct{ riverdriver.Driver[*sql.Tx] }

func (quietDriver) SupportsListenNotify() bool { return false }

func (r *run) newQueue(concurrency int) (*river.Client[*sql.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, r)
	return river.NewClient(quietDriver{r.db.Queue()}, &river.Config{
		ID:                r.worker,
		Workers:           workers,
		Queues:            map[string]river.QueueConfig{queueName(r.id): {MaxWorkers: concurrency}},
		PollOnly:          true,
		FetchCooldown:     fetchCooldown,
		FetchPollInterval: r.pollInterval(),
		// Each request has its own time-out.
		JobTimeout: -1,
		// A leader would clean up and rescue jobs. Ours delete themselves, and
		// heartbeats find a dead worker far sooner than a job's age can.
		LeaderElectionDisabled: true,
		// What fails for River fails for the heartbeat too, which reports it.
		Logger: slog.New(slog.DiscardHandler),
	})
}

// runningJobs returns the ids of the crawl's running jobs, by the worker that has them.
func (r *run) runningJobs(ctx context.Context, tx *store.Tx) (map[string][]int64, error) {
	held := map[string][]int64{}
	params := river.NewJobListParams().Queues(queueName(r.id)).States(rivertype.JobStateRunning).First(maxConcurrency)
	for {
		listed, err := r.queue.JobListTx(ctx, tx.SQL(), params)
		if err != nil {
			return nil, err
		}
		for _, job := range listed.Jobs {
			worker := ""
			if n := len(job.AttemptedBy); n > 0 {
				worker = job.AttemptedBy[n-1]
			}
			held[worker] = append(held[worker], job.ID)
		}
		if len(listed.Jobs) < maxConcurrency {
			return held, nil
		}
		params = params.After(listed.LastCursor)
	}
}

// endJob deletes a job. Only one attempt can, and the others get errTakenOver.
func endJob(ctx context.Context, tx *store.Tx, id int64) error {
	deleted, err := tx.Exec(ctx, "DELETE FROM river_job WHERE id = $1", id)
	if err == nil && deleted == 0 {
		return errTakenOver
	}
	return err
}

// dropJobs deletes all of a crawl's jobs, so that those under way store nothing.
func dropJobs(ctx context.Context, tx *store.Tx, crawl int64) error {
	_, err := tx.Exec(ctx, "DELETE FROM river_job WHERE queue = $1", queueName(crawl))
	return err
}

// freeJobs makes some running jobs available, and all that River has set aside.
// A job that is done is deleted, so any that exists is still to do. One that
// was put off keeps its time.
func freeJobs(ctx context.Context, tx *store.Tx, crawl int64, running []int64) error {
	_, err := tx.Exec(ctx, `UPDATE river_job SET state = 'available', finalized_at = NULL WHERE queue = $1
		AND (state IN ('scheduled', 'retryable', 'completed', 'cancelled', 'discarded') OR state = 'running' AND `+tx.Among("id", "$2")+")",
		queueName(crawl), toJSON(append([]int64{}, running...)))
	return err
}

// countJobs counts a crawl's jobs that run, and those that have yet to be tried.
func countJobs(ctx context.Context, tx *store.Tx, crawl int64) (running, untried int, err error) {
	counts, err := store.One(ctx, tx, func(c *[2]int) []any { return []any{&c[0], &c[1]} },
		`SELECT count(CASE WHEN state = 'running' THEN 1 END), count(CASE WHEN attempted_at IS NULL THEN 1 END)
		FROM river_job WHERE state IN ('available', 'running') AND queue = $1`, queueName(crawl))
	return counts[0], counts[1], err
}
