package store

import (
	"context"
	"strconv"
	"time"
)

// runName names the crawl with an ID, or for 0 this command.
func (db *DB) runName(crawl int64) string {
	if crawl == 0 {
		return db.run
	}
	return "crawl " + strconv.FormatInt(crawl, 10)
}

// BeginRun starts a new run of a crawl, or for 0 of this command, so that the
// latest changes are those from now on. Saving begins one if there is none.
func (tx *Tx) BeginRun(ctx context.Context, crawl int64) (int64, error) {
	id, err := One(ctx, tx, Column[int64], "INSERT INTO runs (name, started_at) VALUES ($1, $2) RETURNING id", tx.db.runName(crawl), time.Now())
	tx.runs[crawl] = id
	return id, err
}

// run returns the current run of a crawl, or for 0 of this command.
func (tx *Tx) run(ctx context.Context, crawl int64) (int64, error) {
	if id, ok := tx.runs[crawl]; ok {
		return id, nil
	}
	id, err := One(ctx, tx, Column[int64], "SELECT max(id) FROM runs WHERE name = $1", tx.db.runName(crawl))
	if err == nil && id == 0 {
		return tx.BeginRun(ctx, crawl)
	}
	tx.runs[crawl] = id
	return id, err
}
