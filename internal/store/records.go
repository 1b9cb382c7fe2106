package store

import (
	"context"
	"iter"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/record"
)

// A Record is a stored match.
type Record struct {
	record.Record
	// Position counts the matches of a page from 0.
	Position int
	// VersionID is the ID of the Template that made it.
	VersionID int64
	// Crawl is the crawl that last saw it, or 0.
	Crawl int64
	// FirstSeen and LastSeen span the time in which the page had these values.
	FirstSeen, LastSeen time.Time
}

const recordColumns = "source, position, fields, template_version_id, crawl_id, first_seen, last_seen"

// SaveRecords makes matches the current records of a page under a template's
// name. Values that they replace move to the history. A page without matches
// changes nothing: its last records stay.
func (tx *Tx) SaveRecords(ctx context.Context, template Template, visit Visit, matches []record.Object) (Saved, error) {
	var saved Saved
	if len(matches) == 0 {
		return saved, nil
	}
	const ofPage = " WHERE template_id = $1 AND source = $2"
	const archive = "INSERT INTO record_history (template_id, " + recordColumns + ") SELECT template_id, " + recordColumns + " FROM records" + ofPage
	old, err := Collect(Each(ctx, tx, Column[string], "SELECT fields FROM records"+ofPage+" ORDER BY position"+tx.ForUpdate(), template.TemplateID, visit.Source))
	if err != nil {
		return saved, err
	}
	at, crawl := visit.time(), Null(visit.Crawl)
	texts, digests := make([]string, len(matches)), make([]int64, len(matches))
	counted := map[int64]bool{}
	for i, match := range matches {
		texts[i] = string(record.AppendJSON(nil, match))
		digests[i] = int64(xxhash.Sum64String(texts[i]))
		twins, err := One(ctx, tx, Column[int], "SELECT count(*) FROM (SELECT 1 FROM records WHERE digest = $1 AND crawl_id = $2 LIMIT 1) t", digests[i], crawl)
		if err != nil {
			return saved, err
		}
		if twins == 0 {
			counted[digests[i]] = true
		}
	}
	// Sites misname canonical pages, so a copy is believed only if it adds nothing.
	if saved.New = len(counted); visit.Copy && saved.New == 0 && len(old) == 0 {
		return saved, nil
	}
	var failure error
	exec := func(query string, args ...any) {
		if failure == nil {
			_, failure = tx.Exec(ctx, query, append([]any{template.TemplateID, visit.Source}, args...)...)
		}
	}
	for position, fields := range texts {
		digest := digests[position]
		switch {
		case position >= len(old):
			exec("INSERT INTO records (template_id, "+recordColumns+", digest) VALUES ($1, $2, $3, $4, $5, $6, $7, $7, $8)",
				position, fields, template.ID, crawl, at, digest)
		case old[position] == fields:
			exec("UPDATE records SET template_version_id = $4, crawl_id = $5, last_seen = $6"+ofPage+" AND position = $3", position, template.ID, crawl, at)
		default:
			exec(archive+" AND position = $3", position)
			exec("UPDATE records SET fields = $4, template_version_id = $5, crawl_id = $6, first_seen = $7, last_seen = $7, digest = $8"+ofPage+" AND position = $3",
				position, fields, template.ID, crawl, at, digest)
		}
	}
	if len(old) > len(matches) {
		exec(archive+" AND position >= $3", len(matches))
		exec("DELETE FROM records"+ofPage+" AND position >= $3", len(matches))
	}
	return saved, failure
}

// A RecordFilter selects records. Fields left zero select all.
type RecordFilter struct {
	// Template is a template's name.
	Template string
	Source   string
	// VersionID is the ID of one Template.
	VersionID int64
	// Crawl selects what a crawl saw last, and BeforeCrawl what neither that
	// crawl nor a later one has seen.
	Crawl, BeforeCrawl int64
	// History selects the values that were replaced, not the current ones.
	History bool
	Limit   int
}

func (f RecordFilter) table() string {
	if f.History {
		return "record_history"
	}
	return "records"
}

// Records streams records in the order in which they were first stored.
func (db *DB) Records(ctx context.Context, filter RecordFilter) iter.Seq2[Record, error] {
	var where conditions
	where.add("t.name =", Null(filter.Template))
	where.add("source =", Null(filter.Source))
	where.add("template_version_id =", Null(filter.VersionID))
	where.add("crawl_id =", Null(filter.Crawl))
	where.add("coalesce(crawl_id, 0) <", Null(filter.BeforeCrawl))
	columns := func(r *Record) []any {
		return []any{&r.Source, &r.Position, JSON(&r.Fields), &r.VersionID, OrZero(&r.Crawl), OrZero(&r.FirstSeen), OrZero(&r.LastSeen)}
	}
	return Each(ctx, db, columns, "SELECT "+recordColumns+" FROM "+filter.table()+" r JOIN templates t ON t.id = r.template_id"+
		where.String()+" ORDER BY r.id"+limitClause(filter.Limit), where.args...)
}
