package store

import (
	"context"
	"iter"
	"time"

	"github.com/websift/websift/internal/record"
)

// A Record is a stored match.
type Record struct {
	record.Record
	// ID rises in the order in which records were first stored.
	ID int64
	// Template is the name of its template, and Key what identifies it between runs.
	Template, Key string
	// Position counts the matches of a page from 0.
	Position int
	// VersionID is the ID of the Template that made it.
	VersionID int64
	// Crawl is the crawl that last saw it, or 0.
	Crawl int64
	// FirstSeen and LastSeen span the time in which the page had these values.
	FirstSeen, LastSeen time.Time
	// GoneAt is zero unless the site no longer has it.
	GoneAt time.Time
}

// A RecordFilter selects records. Fields left zero select all that are not gone.
type RecordFilter struct {
	// Template is a template's name.
	Template string
	// Source is a page, whose records then come in its order, as it last showed them.
	Source string
	// Site is as SiteOf gives it.
	Site string
	// VersionID is the ID of one Template.
	VersionID int64
	// Crawl selects what a crawl saw last, and BeforeCrawl what neither that
	// crawl nor a later one has seen.
	Crawl, BeforeCrawl int64
	// History selects the values that were replaced, not the current ones.
	History bool
	// Gone adds the records that are gone.
	Gone bool
	// Items gives the items of a list page's record in its place.
	Items bool
	// After is an ID.
	After int64
	Limit int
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
	place, gone, order := "place", "gone_at", "r.id"
	if filter.History {
		place, gone = "position", "NULL"
	} else {
		where.require(!filter.Gone, "gone_at IS NULL")
		where.require(!filter.Items, "list = ''")
		where.require(filter.Items, "(list <> '' OR NOT EXISTS (SELECT 1 FROM records i WHERE i.template_id = r.template_id AND "+db.Same("i.source", "r.source")+" AND i.list <> ''))")
		where.require(filter.Source != "", "left_run IS NULL")
		where.add("site =", Null(filter.Site))
	}
	if filter.Source != "" {
		where.args = append(where.args, filter.Source)
		where.require(true, db.Same("r.source", where.last()))
		order = place + ", r.id"
	}
	if filter.VersionID != 0 {
		where.add("template_version_id =", filter.VersionID)
		where.require(true, "r.template_id = (SELECT template_id FROM template_versions WHERE id = "+where.last()+")")
	}
	where.require(filter.Template == "" && filter.VersionID == 0, "NOT t.part")
	where.add("t.name =", Null(filter.Template))
	where.add("crawl_id =", Null(filter.Crawl))
	where.add("coalesce(crawl_id, 0) <", Null(filter.BeforeCrawl))
	where.add("r.id >", Null(filter.After))
	columns := func(r *Record) []any {
		return []any{&r.ID, &r.Template, &r.Key, &r.Source, &r.Position, JSON(&r.Fields), &r.VersionID, OrZero(&r.Crawl),
			OrZero(&r.FirstSeen), OrZero(&r.LastSeen), OrZero(&r.GoneAt)}
	}
	return Each(ctx, db, columns, "SELECT r.id, t.name, key, source, "+place+", fields, template_version_id, crawl_id, first_seen, last_seen, "+gone+
		" FROM "+filter.table()+" r JOIN templates t ON t.id = r.template_id"+where.String()+" ORDER BY "+order+limitClause(filter.Limit), where.args...)
}
