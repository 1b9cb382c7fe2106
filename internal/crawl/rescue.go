package crawl

import (
	"context"
	"time"

	"github.com/websift/websift/internal/store"
)

// A worker that has been silent for a few heartbeats counts as dead, and its
// jobs are handed out again. A mistake costs a second fetch and nothing more.
const (
	heartbeat = time.Second
	// Workers on a SQLite file share a machine; others may sit behind a network.
	sqliteSilence   = 3 * time.Second
	postgresSilence = 10 * time.Second
)

func (r *run) silence() time.Duration {
	if r.db.Postgres() {
		return postgresSilence
	}
	return sqliteSilence
}

// holder is SQL for the worker that last took a row of river_job.
func (r *run) holder() string {
	if r.db.Postgres() {
		return "attempted_by[cardinality(attempted_by)]"
	}
	return "attempted_by ->> '$[#-1]'"
}

// beat says that this worker lives, and frees the jobs of those that do not.
func (r *run) beat(ctx context.Context) error {
	now := r.db.NowMillis()
	return r.db.write(ctx, func(tx *store.Tx) error {
		if _, err := tx.Exec(ctx, "INSERT INTO workers (id, crawl_id, seen_ms) VALUES ($1, $2, "+now+") ON CONFLICT (id) DO UPDATE SET seen_ms = excluded.seen_ms", r.worker, r.id); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "UPDATE crawls SET attended = TRUE WHERE id = $1 AND NOT attended", r.id); err != nil {
			return err
		}
		// While the database was away, everyone was silent.
		if !r.db.steadyFor(r.silence()) {
			return nil
		}
		if _, err := tx.Exec(ctx, "DELETE FROM workers WHERE seen_ms < "+now+" - $1", r.silence().Milliseconds()); err != nil {
			return err
		}
		if err := r.freeOrphans(ctx, tx); err != nil {
			return err
		}
		return r.freeUnclaimed(ctx, tx)
	})
}

// leave hands this worker's jobs back at once.
func (r *run) leave(ctx context.Context, tx *store.Tx) error {
	if _, err := tx.Exec(ctx, "DELETE FROM workers WHERE id = $1", r.worker); err != nil {
		return err
	}
	return r.freeOrphans(ctx, tx)
}

// freeOrphans makes available each job that no listed worker is running. A
// job that is done is deleted, so any that exists, in any state, is still to
// do. One that was put off keeps its time.
func (r *run) freeOrphans(ctx context.Context, tx *store.Tx) error {
	_, err := tx.Exec(ctx, `UPDATE river_job SET state = 'available', finalized_at = NULL
		WHERE queue = $1 AND state IN ('running', 'scheduled', 'retryable', 'completed', 'cancelled', 'discarded')
		AND (state <> 'running' OR `+r.holder()+" NOT IN (SELECT id FROM workers))", queueName(r.id))
	return err
}

// freeUnclaimed frees jobs that the database gave this worker in an answer
// that never arrived.
func (r *run) freeUnclaimed(ctx context.Context, tx *store.Tx) error {
	given, err := store.Collect(store.Each(ctx, tx, store.Column[int64],
		"SELECT id FROM river_job WHERE state = 'running' AND queue = $1 AND "+r.holder()+" = $2", queueName(r.id), r.worker))
	if err != nil {
		return err
	}
	before := r.unclaimed
	r.unclaimed = map[int64]bool{}
	for _, id := range given {
		if _, working := r.working.Load(id); working {
			continue
		}
		if r.unclaimed[id] = true; before[id] {
			if _, err := tx.Exec(ctx, "UPDATE river_job SET state = 'available' WHERE id = $1 AND state = 'running'", id); err != nil {
				return err
			}
		}
	}
	return nil
}
