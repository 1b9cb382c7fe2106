package crawl

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/websift/websift/internal/store"
)

// pauseCheck is how long a crawl without a delay may miss another process's pause.
const pauseCheck = 500 * time.Millisecond

// A pacer keeps each host's next turn in the database, by the database's
// clock, so that a delay holds across all crawls and machines.
type pacer struct {
	db *patientDB

	mu sync.Mutex
	// free holds the hosts that were not paused when it was last emptied.
	free    map[string]bool
	emptied time.Time
}

// turns, as a value of a request's context, learns how the request was paced.
type turns struct {
	mu          sync.Mutex
	gap, waited time.Duration
}

type turnsKey struct{}

func milliseconds(d time.Duration) int64 { return (d + time.Millisecond - 1).Milliseconds() }

// Reserve implements fetch.Pacer.
func (p *pacer) Reserve(ctx context.Context, host string, gap time.Duration) (wait time.Duration, err error) {
	if gap == 0 {
		wait, err = p.paused(ctx, host)
	} else {
		wait, err = p.advance(ctx, host, "%[1]s + $2", gap)
		wait = max(0, wait-time.Duration(milliseconds(gap))*time.Millisecond)
	}
	if t, ok := ctx.Value(turnsKey{}).(*turns); ok {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.gap, t.waited = max(t.gap, gap), t.waited+wait
	}
	return wait, err
}

// Pause implements fetch.Pacer.
func (p *pacer) Pause(ctx context.Context, host string, d time.Duration) error {
	_, err := p.advance(ctx, host, "%[1]s", d)
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.free, host)
	return err
}

// advance moves a host's next turn to d from now or, if that is later, to
// what the format makes of the old turn. It returns the time until the new one.
func (p *pacer) advance(ctx context.Context, host, format string, d time.Duration) (time.Duration, error) {
	now, fromOld := p.db.NowMillis(), fmt.Sprintf(format, "host_turns.next_ms")
	var turn time.Time
	err := p.db.write(ctx, func(tx *store.Tx) error {
		// A turn is not worth waiting for the disk.
		if tx.Postgres() {
			if _, err := tx.Exec(ctx, "SET LOCAL synchronous_commit = off"); err != nil {
				return err
			}
		}
		left, err := store.One(ctx, tx, store.Column[int64], "INSERT INTO host_turns (host, next_ms) VALUES ($1, "+now+` + $2)
			ON CONFLICT (host) DO UPDATE SET next_ms = CASE WHEN `+fromOld+" > "+now+" + $2 THEN "+fromOld+" ELSE "+now+` + $2 END
			RETURNING next_ms - `+now, host, milliseconds(d))
		turn = time.Now().Add(time.Duration(left) * time.Millisecond)
		return err
	})
	return time.Until(turn), err
}

// paused returns the time until a host's next turn without taking it.
func (p *pacer) paused(ctx context.Context, host string) (time.Duration, error) {
	p.mu.Lock()
	if time.Since(p.emptied) > pauseCheck {
		p.free, p.emptied = map[string]bool{}, time.Now()
	}
	free := p.free[host]
	p.mu.Unlock()
	if free {
		return 0, nil
	}
	var left int64
	err := p.db.retry(ctx, func() (err error) {
		left, err = store.One(ctx, p.db, store.Column[int64], "SELECT next_ms - "+p.db.NowMillis()+" FROM host_turns WHERE host = $1", host)
		return err
	})
	if left > 0 || err != nil && !errors.Is(err, store.ErrNotFound) {
		return time.Duration(left) * time.Millisecond, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free[host] = true
	return 0, nil
}
