package crawl

import (
	"cmp"
	"context"
	"iter"
	"net/url"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// A table is the rows of one list page, with their details.
type table struct {
	listPage
	rows []record.Object
	// dead holds the keys of the rows that are left out, since their own pages are gone.
	dead []string
}

// tables puts a crawl's rows together from their stored parts. So a page that
// failed or was held back gives what it last gave.
func (l *list) tables(ctx context.Context, pages []listPage, all *scope, missing []string, unfinished bool) iter.Seq2[table, error] {
	slices.Sort(missing)
	stored := func(version store.Template, source string) (records []record.Object, err error) {
		found, err := store.Collect(l.db.Records(ctx, store.RecordFilter{Template: version.Name, Source: source}))
		for _, r := range found {
			records = append(records, r.Fields)
		}
		return records, err
	}
	// A row that moves while the list is read is met twice, as is one that heads every page.
	firstPage := map[uint64]int64{}
	fill := func(t *table) error {
		records, err := stored(l.pages, t.url)
		for _, row := range l.Rows(records) {
			var details []record.Object
			link, hasLink := all.key(l.LinkOf(row, t.url))
			if hasLink && l.HasDetails && err == nil {
				details, err = stored(l.details, link.String())
			}
			row = l.Join(row, details)
			digest := xxhash.Sum64(record.AppendJSON(nil, row))
			if page, met := firstPage[digest]; met && page != t.id && (hasLink || l.Key != "") {
				continue
			}
			firstPage[digest] = t.id
			// A link that never led anywhere does not make its row gone.
			if _, isMissing := slices.BinarySearch(missing, addressOf(link)); isMissing && details != nil {
				t.dead = append(t.dead, store.KeyOf(row, cmp.Or(l.Key, l.Link)))
			} else if details != nil || !unfinished || !l.HasDetails {
				t.rows = append(t.rows, row)
			}
		}
		return err
	}
	return func(yield func(table, error) bool) {
		for _, p := range pages {
			if t := (table{listPage: p}); p.size > 0 {
				if err := fill(&t); !yield(t, err) || err != nil {
					return
				}
			}
		}
	}
}

// settle stores the rows, and marks those that are gone.
func (l *list) settle(ctx context.Context, tx *store.Tx, version store.Template, all *scope, end *ending) error {
	pages, err := listPages(ctx, tx, sitesOfCrawl, end.Crawl)
	if err != nil {
		return err
	}
	dead, counts := map[string]bool{}, map[int64]int{}
	for t, err := range l.tables(ctx, pages, all, end.missing, false) {
		if counts[t.site] += 0; err == nil && t.cause != CauseHeld {
			_, err = tx.SaveRecords(ctx, version, store.Visit{Source: t.url, URL: t.url, Crawl: end.Crawl, Keying: store.Keying{Field: cmp.Or(l.Key, l.Link), Rows: true}}, t.rows)
			counts[t.site] += len(t.rows)
		}
		if err != nil {
			return err
		}
		for _, key := range t.dead {
			dead[key] = true
		}
	}
	for site, count := range counts {
		if _, err := tx.Exec(ctx, "UPDATE crawl_sites SET items = $1 WHERE id = $2", count, site); err != nil {
			return err
		}
	}
	ended := end.Ending
	ended.Proves = func(source, key string) (bool, error) {
		if dead[key] {
			return true, nil
		}
		return end.Proves(source, "")
	}
	return tx.SettleRecords(ctx, version, ended)
}

// Rows returns the rows that a crawl of a paged list has gathered, in the
// list's order. Of one that has not ended, they are those with their details.
func Rows(ctx context.Context, db *store.DB, crawl int64) iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		tables, err := storedTables(ctx, db, crawl)
		if err != nil {
			yield(record.Record{}, err)
			return
		}
		for t, err := range tables {
			if err != nil {
				yield(record.Record{}, err)
				return
			}
			for _, row := range t.rows {
				if !yield(record.Record{Source: t.url, Fields: row}, nil) {
					return
				}
			}
		}
	}
}

func addressOf(link *url.URL) string {
	if link == nil {
		return ""
	}
	return link.String()
}

func storedTables(ctx context.Context, db *store.DB, id int64) (iter.Seq2[table, error], error) {
	crawl, err := store.One(ctx, db, scanCrawl, selectCrawl+"id = $1", id)
	if err != nil {
		return nil, err
	}
	templates, err := crawl.settings.Template.compile()
	if err != nil {
		return nil, err
	}
	byName := func(_ context.Context, t store.Template) (store.Template, error) { return t, nil }
	l, err := openList(ctx, db, crawl.settings.Template.Name, templates, byName)
	if err != nil {
		return nil, err
	}
	pages, err := listPages(ctx, db, sitesOfCrawl, id)
	if err != nil {
		return nil, err
	}
	missing, err := store.Collect(store.Each(ctx, db, store.Column[string], "SELECT url FROM pages WHERE "+sitesOfCrawl+" AND transient IS NULL AND "+isMissing, id))
	return l.tables(ctx, pages, &scope{routes: crawl.settings.Fetch.Render}, missing, !crawl.concluded), err
}
