package crawl

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/websift/websift/internal/store"
)

// The states of an address. Only the first four appear in a crawl's counts.
const (
	stateWaiting = "waiting" // "queued" in the table once it is in a job
	stateDone    = "done"
	stateFailed  = "failed"
	stateSkipped = "skipped"
	stateMoved   = "moved" // it redirects to another of the site's addresses
	stateRead    = "read"  // a sitemap
)

// A task is one address to visit.
type task struct {
	ID      int64  `json:"id"`
	URL     string `json:"url"`
	Href    string `json:"href,omitempty"` // as it was written, if URL is not that
	Kind    string `json:"kind"`
	Depth   int    `json:"depth,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	Private bool   `json:"private,omitempty"`
}

func (t task) isSitemap() bool { return t.Kind == kindSitemap || t.Kind == kindGuess }

// jobArgs is a River job: some pages of one site.
type jobArgs struct {
	Site  int64  `json:"site"`
	Tasks []task `json:"tasks"`
}

func (jobArgs) Kind() string { return "visit" }

// A stride says how a site's next pages are dealt out: into how many jobs at
// a time, and how many pages to a job.
type stride struct{ jobs, pages int }

// counts is a site's progress.
type counts struct {
	jobs, level                           int
	waiting, done, failed, skipped, items int64
}

// A frontier changes one site's addresses within a transaction. It holds the
// site's row locked, so that on PostgreSQL too a site has one writer at a time.
type frontier struct {
	tx       *store.Tx
	crawl    int64
	settings *Settings
	site     int64
	counts
	yields yields
	// refunded counts pages that were admitted under MaxPages but not fetched.
	refunded int
}

func openFrontier(ctx context.Context, tx *store.Tx, crawl int64, settings *Settings, site int64) (*frontier, error) {
	columns := func(c *counts) []any {
		return []any{&c.jobs, &c.level, &c.waiting, &c.done, &c.failed, &c.skipped, &c.items}
	}
	current, err := store.One(ctx, tx, columns, "SELECT jobs, level, waiting, done, failed, skipped, items FROM crawl_sites WHERE id = $1"+tx.ForUpdate(), site)
	return &frontier{
		tx: tx, crawl: crawl, settings: settings, site: site, counts: current,
		yields: yields{tx: tx, site: site, patience: settings.Patience, known: map[string]*yield{}},
	}, err
}

// add enters the links that are new to the site, and returns their patterns.
func (f *frontier) add(ctx context.Context, links []link, depth int, private bool) (patterns []string, err error) {
	if len(links) == 0 {
		return nil, nil
	}
	rows := make([][]any, len(links))
	for i, l := range links {
		state := stateWaiting
		if l.refusal != "" {
			state = stateSkipped
		}
		if f.settings.Depth != AnyDepth {
			l.rank += depth * (rankLast + 1)
		}
		rows[i] = []any{l.url, l.kind, state, store.Null(l.refusal), l.rank, store.Null(l.pattern), store.Null(l.href)}
	}
	type entered struct{ state, pattern string }
	for row, err := range store.Each(ctx, f.tx, func(e *entered) []any { return []any{&e.state, store.OrZero(&e.pattern)} },
		`INSERT INTO pages (site_id, depth, private, url, kind, state, cause, rank, pattern, href)
		SELECT CAST($1 AS BIGINT), CAST($2 AS INTEGER), CAST($3 AS BOOLEAN), value->>0, value->>1, value->>2, value->>3, CAST(value->>4 AS INTEGER), value->>5, value->>6
		FROM `+f.tx.Elements("$4")+" WHERE true ON CONFLICT DO NOTHING RETURNING state, pattern", f.site, depth, private, toJSON(rows)) {
		if err != nil {
			return nil, err
		}
		if row.state == stateSkipped {
			f.skipped++
			continue
		}
		f.waiting++
		patterns = append(patterns, row.pattern)
	}
	return patterns, nil
}

// A verdict is what became of an address.
type verdict struct {
	state, cause, detail string
	// transient marks a failure that the next run tries again.
	transient bool
	// leaf says that such a failure hides no data but the page's own.
	leaf bool
}

// settle records the verdict on an address that was waiting or queued.
func (f *frontier) settle(ctx context.Context, id int64, v verdict) error {
	var visited any
	if v.state != stateWaiting {
		f.waiting--
		visited = time.Now()
	}
	switch v.state {
	case stateDone:
		f.done++
	case stateFailed:
		f.failed++
	case stateSkipped:
		f.skipped++
	}
	_, err := f.tx.Exec(ctx, "UPDATE pages SET state = $1, cause = $2, detail = $3, transient = $4, visited_at = $5, leaf = $7 WHERE id = $6",
		v.state, store.Null(v.cause), store.Null(v.detail), store.Null(v.transient), visited, id, store.Null(v.leaf))
	return err
}

// close tops up the site's jobs and saves its counts.
func (f *frontier) close(ctx context.Context, queue *river.Client[*sql.Tx], s stride) error {
	if err := f.dispatch(ctx, queue, s); err != nil {
		return err
	}
	return f.save(ctx)
}

func (f *frontier) save(ctx context.Context) error {
	if err := f.yields.save(ctx); err != nil {
		return err
	}
	_, err := f.tx.Exec(ctx, "UPDATE crawl_sites SET jobs = $1, level = $2, waiting = $3, done = $4, failed = $5, skipped = $6, items = $7 WHERE id = $8",
		f.jobs, f.level, f.waiting, f.done, f.failed, f.skipped, f.items, f.site)
	return err
}

// dispatch turns the best waiting pages into jobs. Keeping only a few of a
// site's pages in the queue lets later links overtake, keeps one slow host from
// occupying every worker, and keeps the queue small.
func (f *frontier) dispatch(ctx context.Context, queue *river.Client[*sql.Tx], s stride) error {
	free := max(0, s.jobs-f.jobs)
	tasks, err := f.best(ctx, free*s.pages)
	if err == nil && f.settings.MaxPages > 0 {
		tasks, err = f.admit(ctx, tasks)
	}
	if err != nil || len(tasks) == 0 {
		return err
	}
	ids := make([]int64, len(tasks))
	for i, t := range tasks {
		ids[i] = t.ID
	}
	if _, err := f.tx.Exec(ctx, "UPDATE pages SET state = 'queued' WHERE "+f.tx.Among("id", "$1"), toJSON(ids)); err != nil {
		return err
	}
	var jobs []river.InsertManyParams
	for share := range slices.Chunk(tasks, (len(tasks)+free-1)/free) {
		jobs = append(jobs, river.InsertManyParams{Args: jobArgs{f.site, share}, InsertOpts: &river.InsertOpts{Queue: queueName(f.crawl)}})
	}
	f.jobs += len(jobs)
	_, err = queue.InsertManyFastTx(ctx, f.tx.SQL(), jobs)
	return err
}

// best returns up to n pages to visit next, and skips those of patterns that
// were given up.
func (f *frontier) best(ctx context.Context, n int) ([]task, error) {
	columns := func(t *task) []any {
		return []any{&t.ID, &t.URL, store.OrZero(&t.Href), &t.Kind, &t.Depth, store.OrZero(&t.Pattern), &t.Private}
	}
	for n > 0 {
		candidates, err := store.Collect(store.Each(ctx, f.tx, columns,
			"SELECT id, url, href, kind, depth, pattern, private FROM pages WHERE site_id = $1 AND state = 'waiting' ORDER BY rank, id LIMIT $2", f.site, n))
		if err != nil {
			return nil, err
		}
		var tasks []task
		dealt, skipped := map[string]int{}, false
		for _, t := range candidates {
			left, err := f.yields.patienceLeft(ctx, t.Pattern)
			switch {
			case err != nil:
			case left <= 0:
				skipped, err = true, f.settle(ctx, t.ID, verdict{state: stateSkipped, cause: CauseEndless})
			case dealt[t.Pattern] < left: // more would be fetched before their pattern could be given up
				tasks = append(tasks, t)
				dealt[t.Pattern]++
			}
			if err != nil {
				return nil, err
			}
		}
		if !skipped {
			return f.oneLevel(tasks), nil
		}
	}
	return nil, nil
}

// oneLevel makes a crawl with a depth limit finish one depth before the next,
// so that a page is always found by its shortest way.
func (f *frontier) oneLevel(tasks []task) []task {
	if f.settings.Depth == AnyDepth || len(tasks) == 0 {
		return tasks
	}
	if f.jobs == 0 {
		f.level = tasks[0].Depth
	}
	return slices.DeleteFunc(tasks, func(t task) bool { return t.Depth > f.level })
}

// admit cuts tasks to what MaxPages leaves for all of the crawl's sites.
func (f *frontier) admit(ctx context.Context, tasks []task) ([]task, error) {
	admitted, err := store.One(ctx, f.tx, store.Column[int], "SELECT admitted FROM crawls WHERE id = $1"+f.tx.ForUpdate(), f.crawl)
	if err != nil {
		return nil, err
	}
	admitted -= f.refunded
	for i, t := range tasks {
		if admitted >= f.settings.MaxPages {
			tasks = tasks[:i]
			break
		}
		if !t.isSitemap() {
			admitted++
		}
	}
	_, err = f.tx.Exec(ctx, "UPDATE crawls SET admitted = $1 WHERE id = $2", admitted, f.crawl)
	return tasks, err
}
