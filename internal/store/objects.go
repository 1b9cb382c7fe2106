package store

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/websift/websift/internal/record"
)

// An Object is what a named source last answered for a key.
type Object struct {
	Source, Key string
	URL         string
	Fields      record.Object
	// VersionID is the ID of the Template that made it, or 0.
	VersionID int64
	FetchedAt time.Time
}

const objectColumns = "source, key, url, fields, template_version_id, fetched_at"

func scanObject(o *Object) []any {
	return []any{&o.Source, &o.Key, &o.URL, JSON(&o.Fields), OrZero(&o.VersionID), OrZero(&o.FetchedAt)}
}

// SaveObject stores or replaces an object. A zero FetchedAt means now.
func (tx *Tx) SaveObject(ctx context.Context, o Object) error {
	_, err := tx.Exec(ctx, "INSERT INTO objects ("+objectColumns+`) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (source, key) DO UPDATE SET url = excluded.url, fields = excluded.fields,
			template_version_id = excluded.template_version_id, fetched_at = excluded.fetched_at`,
		o.Source, o.Key, o.URL, encodeFields(o.Fields), Null(o.VersionID), cmp.Or(o.FetchedAt, time.Now()))
	return err
}

// Object returns a source's object for a key, or ErrNotFound.
func (db *DB) Object(ctx context.Context, source, key string) (Object, error) {
	return One(ctx, db, scanObject, "SELECT "+objectColumns+" FROM objects WHERE source = $1 AND key = $2", source, key)
}

// Objects streams up to limit objects of a source, or with 0 all, newest first.
func (db *DB) Objects(ctx context.Context, source string, limit int) iter.Seq2[Object, error] {
	return Each(ctx, db, scanObject, "SELECT "+objectColumns+" FROM objects WHERE source = $1 ORDER BY fetched_at DESC, key"+limitClause(limit), source)
}
