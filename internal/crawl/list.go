package crawl

import (
	"context"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// A template with <sift:list> makes a crawl gather one list: it visits only the
// list's next pages and the page behind each row. What these give is stored
// page by page, as parts, and so is watched like any record. The rows are put
// together from the parts (rows.go) when the crawl has ended.
//
// A list page's Depth is its number from 0, and its Pattern that of its seed.

// Causes for which a list ends.
const (
	// CauseLimit marks where a list goes on, past what was asked for.
	CauseLimit    = "more pages"
	causeNoRows   = "no rows"
	causeRepeat   = "repeats a page"
	causeBrokeOff = "list broke off"
)

// mostLoads bounds a list that grows in the browser, if the user does not.
const mostLoads = 1000

// A list is a template that gathers one, and the versions under which its parts are stored.
type list struct {
	*follow.Gathering
	db             *store.DB
	pages, details store.Template
}

// listVersion describes the rows. Its text has the details too, since those shape them.
func listVersion(name string, templates *follow.Templates) (store.Template, error) {
	gathering, err := templates.Gathering()
	if err != nil {
		return store.Template{}, err
	}
	text := templates.Bundle().Text()
	if details := templates.Details(); details != nil {
		text += "\n" + details.Bundle().Text()
	}
	return store.Template{Name: name, Text: text, Shape: gathering.Shape}, nil
}

func openList(ctx context.Context, db *store.DB, name string, templates *follow.Templates,
	version func(context.Context, store.Template) (store.Template, error),
) (l *list, err error) {
	part := func(role string, of *follow.Templates) store.Template {
		return store.Template{Name: name + "/" + role, Text: of.Bundle().Text(), Shape: of.Root().Shape(), Part: true}
	}
	l = &list{db: db}
	if l.Gathering, err = templates.Gathering(); err == nil {
		l.pages, err = version(ctx, part("list", templates))
	}
	if details := templates.Details(); details != nil && err == nil {
		l.details, err = version(ctx, part("details", details))
	}
	return l, err
}

// read takes a page of the list.
func (l *list) read(ctx context.Context, m *matcher, f fetched, found matched) (reading, error) {
	rows := l.Rows(found.records)
	if len(rows) == 0 && f.task.Depth > 0 {
		return reading{verdict: verdict{state: stateSkipped, cause: causeNoRows}}, nil
	}
	if f.page.HasMore {
		found.cause, found.detail, found.transient = CauseLimit, "", false
		if f.response.Loads < m.run.settings.loads() {
			found.cause, found.detail = causeBrokeOff, "a request for more rows failed"
		}
	}
	read, err := m.keep(ctx, f, found)
	if err != nil || len(rows) == 0 {
		return read, err
	}
	read.found, read.digest = len(rows), l.digest(f.task.Pattern, rows)
	add := func(address string, l link) {
		if u, ok := m.run.scope.key(address); ok && len(address) <= maxURL {
			u.User = nil
			l.url, l.href = u.String(), asWritten(address, u)
			read.onward = append(read.onward, l)
		}
	}
	add(f.response.NextPage(f.page, f.doc), link{kind: kindList, rank: rankPagination, pattern: f.task.Pattern})
	for _, row := range rows {
		if address := l.LinkOf(row, f.page.Source); l.HasDetails && HasDetails(address) {
			add(address, link{kind: kindDetails, rank: rankOrdinary})
		}
	}
	return read, nil
}

// HasDetails reports whether a row's link is one to open: no file, and none that acts.
func HasDetails(address string) bool {
	all := &scope{}
	u, ok := all.key(address)
	return ok && all.wanted(u)
}

// digest is equal for pages of one list with the same rows. Links say that
// best, since ranks and times change from one request to the next.
func (l *list) digest(seed string, rows []record.Object) int64 {
	links, texts, distinct := xxhash.New(), xxhash.New(), map[string]bool{}
	for _, row := range rows {
		link := store.KeyOf(row, l.Link)
		distinct[link] = true
		_, _ = links.WriteString(link) // a hash takes anything
		_, _ = texts.Write(record.AppendJSON(nil, row))
	}
	if len(distinct) < max(len(rows), 2) {
		links = texts
	}
	_, _ = links.WriteString(seed)
	return int64(links.Sum64() | 1)
}

// enterRows notes what a list page showed, and reports whether another showed the same.
func (f *frontier) enterRows(ctx context.Context, id int64, v *visit) (repeats bool, err error) {
	twins, err := store.One(ctx, f.tx, store.Column[int], "SELECT count(*) FROM pages WHERE site_id = $1 AND digest = $2 AND id <> $3", f.site, v.digest, id)
	if err != nil || twins > 0 {
		return err == nil, err
	}
	f.items += int64(v.found)
	_, err = f.tx.Exec(ctx, "UPDATE pages SET digest = $1, size = $2 WHERE id = $3", v.digest, v.found, id)
	return false, err
}

// A listPage is a row of pages.
type listPage struct {
	id, site                int64
	url, seed, state, cause string
	size                    int
	transient               bool
}

func listPages(ctx context.Context, from store.Querier, where string, id int64) ([]listPage, error) {
	return store.Collect(store.Each(ctx, from, func(p *listPage) []any {
		return []any{&p.id, &p.site, &p.url, store.OrZero(&p.seed), &p.state, store.OrZero(&p.cause), store.OrZero(&p.size), store.OrZero(&p.transient)}
	}, "SELECT id, site_id, url, pattern, state, cause, size, transient FROM pages WHERE "+where+
		" AND kind IN ('seed', 'list') AND state <> 'moved' ORDER BY pattern, depth, id", id))
}

// weighLists tells, for each of a site's lists, its end from a break.
func (r *run) weighLists(ctx context.Context, tx *store.Tx, site int64) error {
	pages, err := listPages(ctx, tx, "site_id = $1", site)
	for start, i := 0, 0; err == nil && i < len(pages); i++ {
		if i+1 == len(pages) || pages[i+1].seed != pages[i].seed {
			err, start = r.weighList(ctx, tx, pages[start:i+1]), i+1
		}
	}
	return err
}

// weighList doubts a list that ends in a page with nothing new, after a full
// one, unless it has always ended so and is no shorter.
func (r *run) weighList(ctx context.Context, tx *store.Tx, pages []listPage) error {
	const ended = math.MaxInt32
	m, name, last := r.measures(tx), "list at "+pages[0].url, pages[len(pages)-1]
	doubt := func(detail string) error {
		_, err := tx.Exec(ctx, "UPDATE pages SET cause = $2, detail = $3, transient = TRUE, leaf = NULL WHERE id = $1", last.id, causeBrokeOff, detail)
		return err
	}
	switch {
	case last.cause == CauseLimit || last.cause == causeBrokeOff && !last.transient:
		_, err := tx.Exec(ctx, "UPDATE pages SET transient = TRUE, leaf = NULL WHERE id = $1", last.id)
		return err
	case last.transient:
		_, err := tx.Exec(ctx, "UPDATE pages SET leaf = NULL WHERE id = $1", last.id)
		return err
	case last.state == stateWaiting || len(pages) == 1 && last.size == 0:
		return nil
	case last.size > 0:
		return m.expect(ctx, name, ended)
	case last.state == stateFailed && last.cause != "HTTP 404" && last.cause != "HTTP 410" || last.state == stateSkipped && last.cause != causeNoRows && last.cause != causeRepeat:
		if pages[len(pages)-2].size >= pages[0].size {
			return doubt(last.cause)
		}
	}
	found := len(pages)
	if pages[len(pages)-2].size < pages[0].size {
		found = ended
	}
	switch short, err := m.fallsShort(ctx, name, found); {
	case err != nil:
		return err
	case short:
		return doubt(fmt.Sprintf("%s, where it used to go on", last.cause))
	}
	return m.expect(ctx, name, len(pages))
}
