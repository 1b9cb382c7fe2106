package crawl

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/websift/websift/internal/store"
)

const retryInterval = 500 * time.Millisecond

// A patientDB waits for a database that is away, as during a restart.
type patientDB struct {
	*store.DB
	warn func(string)

	mu   sync.Mutex
	away bool
	// back is when the last absence ended.
	back time.Time
}

// retry repeats an action for as long as the database is unavailable. The
// action may have taken effect although it failed, so it must bear repeating.
func (db *patientDB) retry(ctx context.Context, action func() error) error {
	for {
		err := action()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		away := store.Unavailable(err)
		db.note(away, err)
		if !away {
			return err
		}
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (db *patientDB) write(ctx context.Context, change func(*store.Tx) error) error {
	return db.retry(ctx, func() error { return db.Write(ctx, change) })
}

func (db *patientDB) note(away bool, err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	switch {
	case away && !db.away:
		db.warn(fmt.Sprintf("waiting for the database: %v", err))
	case !away && db.away:
		db.back = time.Now()
		db.warn("the database is back")
	}
	db.away = away
}

// steadyFor reports whether the database has been there for all of the last d.
func (db *patientDB) steadyFor(d time.Duration) bool {
	db.mu.Lock()
	defer db.mu.Unlock()
	return !db.away && time.Since(db.back) > d
}
