package crawl

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/websift/websift/internal/store"
)

const (
	// lookInterval is how often a worker looks for new crawls.
	lookInterval = 250 * time.Millisecond
	// rejoinAfter is how long a worker stays out of a crawl that it could not work on.
	rejoinAfter = time.Minute
)

// Serve works on every running crawl in the database, and on each one that is
// started later, until ctx ends. report is told when it joins and leaves one.
func Serve(ctx context.Context, db *store.DB, local Local, report func(message string)) error {
	patient := &patientDB{DB: db, warn: local.Warn}
	ctx, cancel := context.WithCancel(ctx)
	var (
		runs   sync.WaitGroup
		joined sync.Map
	)
	defer runs.Wait()
	defer cancel()
	for ticks := time.Tick(lookInterval); ; {
		var running []int64
		if err := patient.retry(ctx, func() (err error) {
			running, err = store.Collect(store.Each(ctx, db, store.Column[int64], "SELECT id FROM crawls WHERE state = 'running' ORDER BY id"))
			return err
		}); err != nil {
			return err
		}
		for _, id := range running {
			if _, already := joined.LoadOrStore(id, true); already {
				continue
			}
			runs.Go(func() {
				defer joined.Delete(id)
				report(fmt.Sprintf("Joining crawl %d.", id))
				switch err := runOn(ctx, patient, id, local); {
				case err == nil:
					report(fmt.Sprintf("Crawl %d has ended.", id))
				case ctx.Err() == nil:
					local.Warn(fmt.Sprintf("leaving crawl %d for now: %v", id, err))
					select {
					case <-time.After(rejoinAfter):
					case <-ctx.Done():
					}
				}
			})
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
