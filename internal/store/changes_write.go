package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"
)

// changesLock is an arbitrary key for PostgreSQL's advisory locks.
const changesLock = migrationLock + 1

// A delta is a row of the table changes. Its before and after are JSON, or ""
// where the thing was not there.
type delta struct {
	run, subject          int64
	template, key, source string
	before, after         string
	at                    time.Time
}

// A journal gathers a transaction's deltas, one for each run and subject.
type journal struct {
	deltas []delta
	index  map[[2]int64]int
}

// note adds a delta. Whatever happens to a thing in one run is one change,
// from what it was first to what it is last.
func (j *journal) note(d delta) {
	id := [2]int64{d.run, d.subject}
	if i, ok := j.index[id]; ok {
		d.before = j.deltas[i].before
		j.deltas[i] = d
		return
	}
	if j.index == nil {
		j.index = map[[2]int64]int{}
	}
	j.index[id] = len(j.deltas)
	j.deltas = append(j.deltas, d)
}

// writeChanges comes last before a commit, since it makes other writers wait:
// ids must rise in the order of commits, or a reader's cursor would pass one.
func (tx *Tx) writeChanges(ctx context.Context) error {
	deltas := tx.journal.deltas
	if tx.journal = (journal{}); len(deltas) == 0 {
		return nil
	}
	if tx.Postgres() {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", changesLock); err != nil {
			return err
		}
	}
	last, err := One(ctx, tx, Column[int64], "SELECT max(id) FROM changes")
	if err != nil {
		return err
	}
	const (
		insert = "INSERT INTO changes (id, run_id, subject, template, key, source, old_fields, new_fields, at_ms) "
		amend  = ` ON CONFLICT (run_id, subject) DO UPDATE SET id = excluded.id, key = excluded.key, source = excluded.source,
			new_fields = excluded.new_fields, at_ms = excluded.at_ms`
		perStatement = 2000
	)
	for chunk := range slices.Chunk(deltas, perStatement) {
		rows := make([][]any, len(chunk))
		for i, d := range chunk {
			last++
			rows[i] = storable([]any{last, d.run, d.subject, Null(d.template), d.key, d.source, Null(d.before), Null(d.after), d.at.UnixMilli()})
		}
		// A statement for each row is quickest in SQLite, and one for all in PostgreSQL.
		if tx.Postgres() {
			text, _ := json.Marshal(rows) // strings and numbers always encode
			_, err = tx.Exec(ctx, insert+`SELECT (value->>0)::bigint, (value->>1)::bigint, (value->>2)::bigint, value->>3, value->>4, value->>5,
				value->>6, value->>7, (value->>8)::bigint FROM jsonb_array_elements($1::jsonb)`+amend, string(text))
		} else {
			for i := 0; err == nil && i < len(rows); i++ {
				_, err = tx.Exec(ctx, insert+"VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)"+amend, rows[i]...)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
