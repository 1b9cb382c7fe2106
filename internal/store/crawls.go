package store

import (
	"context"
	"time"
)

// The states of a Crawl.
const (
	// CrawlRunning has pages left, and a process at work on it or awaited.
	CrawlRunning = "running"
	// CrawlPaused has pages left, and its processes have stopped. In the table it is still running.
	CrawlPaused   = "paused"
	CrawlFinished = "finished"
	// CrawlFailed ended with no product or record. In the table it is finished.
	CrawlFailed = "failed"
	// CrawlLimited stopped at its most pages, with others still waiting.
	CrawlLimited = "limited"
	// CrawlReplaced was followed by a refresh.
	CrawlReplaced = "replaced"
)

// A Crawl is one pass over some sites, with its progress.
type Crawl struct {
	ID    int64
	URLs  []string
	State string
	// Template is the name of its template, or "" if it finds products.
	Template string
	// Addresses by their state. Waiting includes those being fetched.
	Waiting, Done, Failed, Skipped int64
	// Items counts the products or records that it has stored.
	Items int64
	// FinishedAt is zero while it runs.
	StartedAt, FinishedAt time.Time
}

// hasWorker is SQL for whether a process is at work on the crawl c.
func (db *DB) hasWorker() string {
	return "EXISTS (SELECT 1 FROM workers w WHERE w.crawl_id = c.id AND w.seen_ms > " + db.NowMillis() + " - 10000)"
}

func (db *DB) selectCrawls(which string) string {
	return `SELECT c.id, c.urls, CASE WHEN c.state = 'running' AND c.attended AND NOT ` + db.hasWorker() + ` THEN 'paused'
			WHEN c.state = 'finished' AND sum(s.items) = 0 THEN 'failed' ELSE c.state END,
		t.name, sum(s.waiting), sum(s.done), sum(s.failed), sum(s.skipped), sum(s.items), c.started_at, c.finished_at
		FROM crawls c LEFT JOIN crawl_sites s ON s.crawl_id = c.id
		LEFT JOIN template_versions v ON v.id = c.template_version_id LEFT JOIN templates t ON t.id = v.template_id ` +
		which + " GROUP BY c.id, t.name ORDER BY c.id DESC"
}

func scanCrawl(c *Crawl) []any {
	return []any{&c.ID, JSON(&c.URLs), &c.State, OrZero(&c.Template), OrZero(&c.Waiting), OrZero(&c.Done), OrZero(&c.Failed),
		OrZero(&c.Skipped), OrZero(&c.Items), OrZero(&c.StartedAt), OrZero(&c.FinishedAt)}
}

// Crawl returns one crawl, or ErrNotFound.
func (db *DB) Crawl(ctx context.Context, id int64) (Crawl, error) {
	return One(ctx, db, scanCrawl, db.selectCrawls("WHERE c.id = $1"), id)
}

// Crawls returns up to limit crawls, or with 0 all, newest first.
func (db *DB) Crawls(ctx context.Context, limit int) ([]Crawl, error) {
	return Collect(Each(ctx, db, scanCrawl, db.selectCrawls("")+limitClause(limit)))
}

// A Cause is one reason for which pages of a crawl failed, were skipped or
// gave nothing.
type Cause struct {
	// State is the pages': "failed", "skipped" or "done".
	State, Cause string
	Pages        int64
	// Example is one of the pages, and Detail its message, if any.
	Example, Detail string
	// Passing says that the next run tries them again, and BehindRows that they are the own pages of a list's rows.
	Passing, BehindRows bool
}

// Causes returns a crawl's causes, the commonest first.
func (db *DB) Causes(ctx context.Context, crawl int64) ([]Cause, error) {
	columns := func(c *Cause) []any {
		return []any{&c.State, &c.Cause, &c.Pages, &c.Example, OrZero(&c.Detail), OrZero(&c.Passing), &c.BehindRows}
	}
	return Collect(Each(ctx, db, columns, `SELECT p.state, p.cause, g.n, p.url, p.detail, p.transient, p.kind = 'details'
		FROM (SELECT min(p.id) AS id, count(*) AS n FROM crawl_sites s JOIN pages p ON p.site_id = s.id
			WHERE s.crawl_id = $1 AND p.cause IS NOT NULL GROUP BY p.state, p.cause, p.kind = 'details') g
		JOIN pages p ON p.id = g.id ORDER BY g.n DESC, p.cause`, crawl))
}

// Retriable counts the failed pages of a crawl that its next run tries again.
func (db *DB) Retriable(ctx context.Context, crawl int64) (int64, error) {
	return One(ctx, db, Column[int64], `SELECT count(*) FROM crawl_sites s JOIN pages p ON p.site_id = s.id
		WHERE s.crawl_id = $1 AND p.cause IS NOT NULL AND p.transient AND p.state = 'failed'`, crawl)
}

// Shielded counts the pages that a crawl failed on for some cause, and whose data from an earlier crawl is stored.
func (db *DB) Shielded(ctx context.Context, crawl int64, cause string) (int64, error) {
	return One(ctx, db, Column[int64], `SELECT count(*) FROM crawl_sites s JOIN pages p ON p.site_id = s.id WHERE s.crawl_id = $1 AND p.cause = $2
		AND (p.url IN (SELECT source FROM records WHERE gone_at IS NULL) OR p.url IN (SELECT source FROM products WHERE gone_at IS NULL))`, crawl, cause)
}

// ActiveWorkers counts the processes that have worked on crawls in the last
// few seconds.
func (db *DB) ActiveWorkers(ctx context.Context) (int, error) {
	return One(ctx, db, Column[int], "SELECT count(*) FROM workers WHERE seen_ms > "+db.NowMillis()+" - 10000")
}
