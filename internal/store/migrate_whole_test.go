package store_test

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

const schema2Rows = `
INSERT INTO templates (name, drift_status, drift_report, suggestion, checked_at) VALUES ('jobs', 'drifting', 'pay: is empty', 'mended', '2026-03-01 12:00:00+00:00');
INSERT INTO template_versions (template_id, version, text, shape, created_at) VALUES (1, 1, 'jobs', '[]', '2026-03-01 12:00:00+00:00');
INSERT INTO crawls (key, urls, settings, template_version_id, state, started_at) VALUES ('k', '["https://www.jobs.example/"]', '{}', 1, 'finished', '2026-03-01 12:00:00+00:00');
INSERT INTO crawl_sites (crawl_id, site, seed, done, items) VALUES (1, 'jobs.example', 'https://www.jobs.example/', 1, 2);
INSERT INTO pages (site_id, url, kind, state, depth, rank, private) VALUES (1, 'https://www.jobs.example/?page=0', 'seed', 'done', 0, 0, false);
INSERT INTO records (template_id, source, position, fields, template_version_id, crawl_id, first_seen, last_seen, digest) VALUES
	(1, 'https://jobs.example/?page=0', 0, '{"name":"a","pay":"1","url":"https://jobs.example/a"}', 1, 1, '2026-03-01 12:00:00+00:00', '2026-03-01 12:00:00+00:00', 1),
	(1, 'https://jobs.example/?page=0', 1, '{"name":"b","pay":"2","url":"https://jobs.example/b"}', 1, 1, '2026-03-01 12:00:00+00:00', '2026-03-01 12:00:00+00:00', 2),
	(1, 'https://jobs.example/?page=0', 2, '{"name":"c","pay":"3","url":"https://jobs.example/c"}', 1, 1, '2026-03-01 12:00:00+00:00', '2026-03-01 12:00:00+00:00', 3);
INSERT INTO record_history (template_id, source, position, fields, template_version_id, first_seen, last_seen) VALUES
	(1, 'https://jobs.example/?page=0', 0, '{"name":"a\u0000"}', 1, '2026-02-01 12:00:00+00:00', '2026-02-01 12:00:00+00:00')`

// openFromSchema2 fills a database of schema 2, and opens it with today's code.
func openFromSchema2(t *testing.T, address, statements string) *store.DB {
	t.Helper()
	pool := direct(t, address)
	if err := store.MigrateTo(t.Context(), pool, strings.HasPrefix(address, "postgres"), 2); err != nil {
		t.Fatal(err)
	}
	must(pool.ExecContext(t.Context(), statements))
	return storetest.Open(t, address)
}

func TestSchema2MigratesWhole(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		db, ctx := openFromSchema2(t, address, schema2Rows), t.Context()
		equal(t, must(db.Crawl(ctx, 1)).State, store.CrawlFinished)
		equal(t, must(db.Drift(ctx, "jobs", "jobs.example")).Suggestion, "mended")
		equal(t, len(must(store.Collect(db.Records(ctx, store.RecordFilter{Site: "jobs.example"})))), 3)
		equal(t, len(must(store.Collect(db.Records(ctx, store.RecordFilter{History: true})))), 1)
		equal(t, news(t, db), nil)

		// The first run after it tells what has changed, although the old rows had no keys.
		b := board{t, db, must(db.Template(ctx, 1)), true}
		b.template.Shape = record.Shape{{Name: "name"}, {Name: "pay"}, {Name: "url", Type: record.URL}}
		equal(t, b.run(complete(2, 1), "z:9 a:7", "b:2"), []string{"+z", "-c", "pay 1>7"})
	})
}

func TestMigrationReplacesNULsInPostgres(t *testing.T) {
	// After an escaped backslash, "u0000" is plain text and stays.
	const fields = `'{"name":"a\u0000\u0000 C:\\u0000 \\\u0000"}'`
	db := openFromSchema2(t, storetest.Postgres(t), schema2Rows+`;
		DELETE FROM records WHERE position > 0;
		UPDATE records SET fields = `+fields+`;
		UPDATE record_history SET fields = `+fields+`;
		INSERT INTO objects (source, key, url, fields, fetched_at) VALUES ('s', 'k', 'u', `+fields+`, now())`)
	for _, table := range []string{"records", "record_history", "objects"} {
		equal(t, storedNames(t, db, table), []string{"a\uFFFD\uFFFD C:\\u0000 \\\uFFFD"})
	}
}
