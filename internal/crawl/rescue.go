package crawl

import (
	"context"
	"slices"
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
		return r.freeOrphans(ctx, tx)
	})
}

// leave hands this worker's jobs back at once.
func (r *run) leave(ctx context.Context, tx *store.Tx) error {
	if _, err := tx.Exec(ctx, "DELETE FROM workers WHERE id = $1", r.worker); err != nil {
		return err
	}
	return r.freeOrphans(ctx, tx)
}

// freeOrphans frees the jobs of workers that are not listed, and those that the
// database gave this one in an answer that never arrived.
func (r *run) freeOrphans(ctx context.Context, tx *store.Tx) error {
	held, err := r.runningJobs(ctx, tx)
	if err != nil {
		return err
	}
	alive, err := store.Collect(store.Each(ctx, tx, store.Column[string], "SELECT id FROM workers"))
	if err != nil {
		return err
	}
	var orphans []int64
	for worker, jobs := range held {
		if !slices.Contains(alive, worker) {
			orphans = append(orphans, jobs...)
		}
	}
	before := r.unclaimed
	r.unclaimed = map[int64]bool{}
	for _, id := range held[r.worker] {
		if _, working := r.working.Load(id); !working {
			if r.unclaimed[id] = true; before[id] {
				orphans = append(orphans, id)
			}
		}
	}
	return freeJobs(ctx, tx, r.id, orphans)
}
