package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/store"
)

// Causes that are found by comparing pages with each other, or with an earlier crawl.
const (
	causeFunnel = "redirect to one page"
	causeBlank  = "gone blank"
	causeShrunk = "far fewer than before"
)

// DoubtAdvice goes with a cause that IsDoubt.
const DoubtAdvice = "That may be an outage, so nothing counts as gone until it has lasted two days; --no-outage-check believes it now."

// IsDoubt reports whether a cause is one that is believed once it has lasted two days.
func IsDoubt(cause string) bool {
	return slices.Contains([]string{causeFunnel, causeBlank, causeShrunk, causeBrokeOff}, cause)
}

// IsOutage reports whether a cause says that the site did not send its real pages.
func IsOutage(cause string) bool {
	return IsDoubt(cause) || slices.Contains([]string{CauseHeld, string(fetch.Unavailable), string(fetch.CutShort)}, cause)
}

const isMissing = "cause IN ('HTTP 404', 'HTTP 410')"

// An ending is what a crawl that has ended proves.
type ending struct {
	store.Ending
	// missing holds the addresses that are believed to answer 404 or 410.
	missing []string
	// complete holds the sites that were seen whole, by each of their names.
	complete map[string]int64
}

// An endedSite is a row of crawl_sites.
type endedSite struct {
	site
	counts
}

// conclude decides what is gone. Each worker does so after its last review,
// since until then it may hold records that the others know nothing of.
func (r *run) conclude(ctx context.Context) error {
	err := r.db.write(ctx, func(tx *store.Tx) error {
		if _, err := store.One(ctx, tx, store.Column[int64], "SELECT id FROM crawls WHERE id = $1 AND state IN ('finished', 'limited')"+tx.ForUpdate(), r.id); err != nil {
			return err
		}
		sites, err := store.Collect(store.Each(ctx, tx, func(s *endedSite) []any {
			return []any{&s.id, &s.name, store.OrZero(&s.movedTo), &s.waiting, &s.done, &s.failed, &s.items}
		}, "SELECT id, site, moved_to, waiting, done, failed, items FROM crawl_sites WHERE crawl_id = $1 ORDER BY id"+tx.ForUpdate(), r.id))
		end := &ending{Ending: store.Ending{Crawl: r.id, Earlier: r.earlier}, complete: map[string]int64{}}
		end.Proves = func(source, link string) (bool, error) { return r.proves(ctx, tx, end, source, link) }
		for i := 0; err == nil && i < len(sites); i++ {
			err = r.concludeSite(ctx, tx, sites[i], end)
		}
		if err == nil {
			err = r.extractor.settle(ctx, tx, end)
		}
		if err == nil {
			_, err = tx.Exec(ctx, "UPDATE crawls SET concluded = TRUE, state = CASE WHEN EXISTS (SELECT 1 FROM pages WHERE "+sitesOfCrawl+
				" AND cause = $2) THEN 'limited' ELSE state END WHERE id = $1", r.id, CauseLimit)
		}
		return err
	})
	if errors.Is(err, store.ErrNotFound) { // it has been opened again, or replaced
		return nil
	}
	return err
}

func (r *run) concludeSite(ctx context.Context, tx *store.Tx, s endedSite, end *ending) error {
	missing, err := store.Collect(store.Each(ctx, tx, store.Column[string], "SELECT url FROM pages WHERE site_id = $1 AND "+isMissing, s.id))
	if err != nil {
		return err
	}
	if store.Believes404s(len(missing), int(s.done)) || r.settings.trusting() {
		end.missing = append(end.missing, missing...)
	} else if _, err := tx.Exec(ctx, "UPDATE pages SET transient = TRUE, leaf = TRUE WHERE site_id = $1 AND kind = 'details' AND "+isMissing, s.id); err != nil {
		return err
	}
	if r.gathers {
		err = r.weighLists(ctx, tx, s.id)
	} else {
		err = r.weighRedirects(ctx, tx, s)
	}
	if err != nil {
		return err
	}
	troubled, err := store.One(ctx, tx, store.Column[int], "SELECT count(*) FROM pages WHERE site_id = $1 AND cause IS NOT NULL AND transient AND leaf IS NULL", s.id)
	if err != nil || troubled > 0 || s.waiting > 0 || s.items == 0 {
		return err
	}
	if shrunk, err := r.hasShrunk(ctx, tx, s); shrunk || err != nil {
		return err
	}
	end.complete[s.name], end.complete[s.movedTo] = s.id, s.id
	return nil
}

// hasShrunk notices a site that has lost more than half of what it had.
func (r *run) hasShrunk(ctx context.Context, tx *store.Tx, s endedSite) (bool, error) {
	const leastToJudge = 20
	m, name := r.measures(tx), "items of "+s.name
	excused, err := store.One(ctx, tx, store.Column[int], "SELECT count(*) FROM pages WHERE site_id = $1 AND cause IS NOT NULL AND transient", s.id)
	if err != nil {
		return false, err
	}
	short, err := m.fallsShort(ctx, name, int(s.items)+excused)
	switch {
	case err != nil:
	case short:
		_, err = tx.Exec(ctx, "UPDATE pages SET cause = $2, detail = $3, transient = TRUE, leaf = NULL WHERE id = (SELECT min(id) FROM pages WHERE site_id = $1 AND state = 'done')",
			s.id, causeShrunk, fmt.Sprintf("the site gave %d, less than half of what it had", s.items))
	case s.items >= leastToJudge:
		err = m.expect(ctx, name, int(s.items)/2)
	default:
		err = m.expect(ctx, name, 0)
	}
	return short, err
}

// weighRedirects fails the pages that redirect to one address, if they are many.
func (r *run) weighRedirects(ctx context.Context, tx *store.Tx, s endedSite) error {
	type redirect struct {
		id              int64
		state, from, to string
	}
	byTarget, all := map[string][]redirect{}, s.done+s.failed
	for d, err := range store.Each(ctx, tx, func(d *redirect) []any { return []any{&d.id, &d.state, &d.from, store.OrZero(&d.to)} },
		"SELECT id, state, url, detail FROM pages WHERE site_id = $1 AND (state = 'moved' OR cause IN ($2, $3))", s.id, causeOffSite, causeFunnel) {
		if err != nil {
			return err
		}
		target, _, _ := strings.Cut(strings.TrimPrefix(d.to, "to "), "?")
		if all++; !strings.HasPrefix(d.from, strings.TrimSuffix(target, "/")+"?") && !strings.HasPrefix(d.from, target+"?") {
			byTarget[target] = append(byTarget[target], d)
		}
	}
	const least, oneIn = 5, 10
	var funnelled []redirect
	for _, group := range byTarget {
		if len(group) >= least && int64(len(group))*oneIn >= all {
			funnelled = append(funnelled, group...)
		}
	}
	m, name := r.measures(tx), "redirects of "+s.name
	if len(funnelled) == 0 {
		_, err := m.fallsShort(ctx, name, 0) // which ends a doubt
		return err
	}
	if doubted, err := m.doubt(ctx, name); !doubted || err != nil {
		return err
	}
	for _, d := range funnelled {
		if _, err := tx.Exec(ctx, "UPDATE pages SET state = 'failed', cause = $2, detail = $3, transient = TRUE WHERE id = $1", d.id, causeFunnel, "to "+strings.TrimPrefix(d.to, "to ")); err != nil {
			return err
		}
	}
	const count = "(SELECT count(*) FROM pages WHERE site_id = $1 AND cause IS NOT NULL AND state = "
	_, err := tx.Exec(ctx, "UPDATE crawl_sites SET failed = "+count+"'failed'), skipped = "+count+"'skipped') WHERE id = $1", s.id)
	return err
}

// proves implements store.Ending.Proves.
func (r *run) proves(ctx context.Context, tx *store.Tx, end *ending, source, link string) (bool, error) {
	from, err := url.Parse(source)
	if err != nil || from.Host == "" {
		return false, nil
	}
	site, complete := end.complete[r.scope.siteName(from)]
	for _, address := range []string{source, link} {
		if u, ok := r.scope.key(address); complete && ok {
			unread, err := store.One(ctx, tx, store.Column[int], "SELECT count(*) FROM pages WHERE site_id = $1 AND "+tx.Same("url", "$2")+
				" AND state IN ('done', 'failed', 'skipped') AND (transient OR state <> 'done') AND kind NOT IN ('list', 'details') AND NOT "+isMissing, site, u.String())
			if err != nil || unread > 0 {
				return false, err
			}
		}
	}
	return complete, nil
}
