package crawl

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/watch"
)

// Causes that a page may have although it is done.
const (
	// CauseNoMatch is ordinary: most sites have pages of several kinds.
	CauseNoMatch   = "no match"
	causeValueLost = "value lost"
)

// A Template is what a crawl matches each page with.
type Template struct {
	// Name is the name under which its records are stored.
	Name   string        `json:"name"`
	Bundle follow.Bundle `json:"bundle"`
	// All takes every match of a page, not only the first.
	All         bool `json:"all,omitempty"`
	FollowDepth int  `json:"follow_depth"`
	// Unwatched stores whatever is found. Otherwise records are checked for
	// drift, and with AutoRepair the template is mended.
	Unwatched  bool `json:"unwatched,omitempty"`
	AutoRepair bool `json:"auto_repair,omitempty"`
	// Origin is set if the template was learned, and equal for commands that would learn the same.
	Origin string `json:"origin,omitempty"`
}

func (t *Template) compile() (*follow.Templates, error) {
	return follow.Compile(t.Bundle, match.Limits{})
}

// identity leaves out the files' paths, so that a crawl can be resumed from
// another folder.
func (t *Template) identity() any {
	return []any{t.Name, slices.Sorted(maps.Values(t.Bundle.Files)), t.All, t.FollowDepth}
}

// A recordFinder is the extractor of a crawl with a template.
type recordFinder struct {
	run       *run
	templates *follow.Templates
	// version is the one under which the crawl's records are stored.
	version store.Template
	// list is nil unless the template gathers a paged list.
	list *list
	// recalled is how many stored records each site is compared with.
	recalled int
	// due takes the matchers that want a review.
	due chan review

	mu       sync.Mutex
	matchers map[matcherKey]*matcher
	// rounds counts the times that a repair has opened the crawl again.
	rounds int
}

// A template may fit one site and not another, so each is watched and repaired apart.
type matcherKey struct {
	site    string
	version int64
}

// A matcher applies one template to one site.
type matcher struct {
	run    *run
	siteID int64
	// followers holds a *follow.Follower for each *watch.Edition.
	followers sync.Map
	holding
}

func (r *run) newRecordFinder(ctx context.Context) (e *recordFinder, err error) {
	e = &recordFinder{run: r, due: make(chan review, wakeBatch), matchers: map[matcherKey]*matcher{}}
	if e.templates, err = r.settings.Template.compile(); err != nil {
		return nil, err
	}
	return e, r.db.write(ctx, func(tx *store.Tx) error {
		const mostInAll, least = 100_000, 20
		sites, err := store.One(ctx, tx, store.Column[int], "SELECT count(*) FROM crawl_sites WHERE crawl_id = $1", r.id)
		if e.recalled = max(least, min(watch.Recalled, mostInAll/max(sites, 1))); err == nil {
			e.version, err = r.db.Template(ctx, r.template)
		}
		if err == nil && e.templates.Gathers() {
			e.list, err = openList(ctx, r.db.DB, e.version.Name, e.templates, tx.SaveTemplate)
		}
		return err
	})
}

// matcher returns a site's matcher for one of the crawl's templates.
func (e *recordFinder) matcher(ctx context.Context, f fetched, version store.Template, templates *follow.Templates) (*matcher, error) {
	r, template := e.run, e.run.settings.Template
	key := matcherKey{store.SiteOf(f.page.Source), version.ID}
	filter := store.RecordFilter{Site: key.site, BeforeCrawl: r.id, Limit: e.recalled}
	if f.task.Kind == kindDetails { // which may be anywhere
		key.site, filter.Site = store.SiteOf(f.site.seed), ""
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if m := e.matchers[key]; m != nil {
		return m, nil
	}
	m := &matcher{run: r, siteID: f.site.id, holding: holding{due: e.due, digests: map[uint64]bool{}}}
	if err := r.db.retry(ctx, func() (err error) {
		m.gate, err = watch.OpenGate[heldPage](ctx, r.db.DB, version, templates, filter, watch.Options{
			Off: template.Unwatched, AutoRepair: template.AutoRepair, All: template.All && f.task.Kind != kindDetails, Site: key.site, Warn: r.warn,
		})
		return err
	}); err != nil {
		return nil, err
	}
	m.began, e.matchers[key] = m.gate.Edition(), m
	return m, nil
}

func (e *recordFinder) extract(ctx context.Context, f fetched) (reading, error) {
	version, templates := e.version, e.templates
	switch {
	case f.task.Kind == kindDetails:
		version, templates = e.list.details, e.templates.Details()
	case e.list != nil:
		version = e.list.pages
	}
	m, err := e.matcher(ctx, f, version, templates)
	if err != nil {
		return reading{}, err
	}
	found, err := m.match(ctx, f)
	switch {
	case err != nil || found.state != stateDone:
		return reading{verdict: found.verdict}, err
	case e.list != nil && f.task.Kind != kindDetails:
		return e.list.read(ctx, m, f, found)
	}
	return m.keep(ctx, f, found)
}

func (e *recordFinder) committing(context.Context, *store.Tx, site) error { return nil }

func (e *recordFinder) settle(ctx context.Context, tx *store.Tx, end *ending) error {
	if e.list != nil {
		return e.list.settle(ctx, tx, e.version, e.run.scope, end)
	}
	for _, address := range end.missing {
		if err := tx.RetireRecord(ctx, e.version, store.Visit{Source: address, Crawl: end.Crawl}); err != nil {
			return err
		}
	}
	return tx.SettleRecords(ctx, e.version, end.Ending)
}

// matched is what an edition of a template found on a page.
type matched struct {
	verdict
	edition *watch.Edition
	records []record.Object
	parts   watch.Parts
}

// match returns a page's records, with their links followed.
func (m *matcher) match(ctx context.Context, f fetched) (found matched, err error) {
	found.state, found.edition = stateDone, m.gate.Edition()
	template, templates := m.run.settings.Template, found.edition.Templates
	follower, ok := m.followers.Load(found.edition)
	if !ok {
		follower, _ = m.followers.LoadOrStore(found.edition, follow.New(templates, template.FollowDepth))
	}
	result, err := templates.Root().Match(f.doc, match.Options{URL: f.page.URL, All: template.All && f.task.Kind != kindDetails})
	if err != nil {
		return matched{verdict: verdict{state: stateFailed, cause: causeUnreadable, detail: err.Error()}}, nil
	}
	if len(result.Warnings) > 0 {
		found.cause, found.detail = causeValueLost, result.Warnings[0]
	}
	for _, match := range result.Matches {
		if len(match.Fields) > 0 && record.Absent(match.Fields) {
			continue
		}
		fields, warnings, err := follower.(*follow.Follower).ExpandParts(ctx, match.Fields, f.page.URL, m.run.client.Links(f.response.Link), found.parts.Add)
		if err != nil {
			return found, err
		}
		found.records = append(found.records, fields)
		for _, warning := range warnings {
			if failure, ok := errors.AsType[*fetch.Error](warning); !found.transient {
				found.cause, found.detail, found.transient = causeValueLost, warning.Error(), ok && failure.Temporary()
			}
		}
	}
	if len(found.records) == 0 {
		found.cause, found.detail = CauseNoMatch, ""
	}
	return found, nil
}
