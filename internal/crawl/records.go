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
}

func (t *Template) compile() (*follow.Templates, error) {
	return follow.Compile(t.Bundle, match.Limits{})
}

// identity leaves out the files' paths, so that a crawl can be resumed from
// another folder.
func (t *Template) identity() any {
	return []any{t.Name, slices.Sorted(maps.Values(t.Bundle.Files)), t.All, t.FollowDepth}
}

// A matcher is the extractor of a crawl with a template.
type matcher struct {
	run   *run
	watch *watch.Watch
	// followers holds a *follow.Follower for each *watch.Edition.
	followers sync.Map
	holding
}

func (r *run) newMatcher(ctx context.Context) (*matcher, error) {
	template := r.settings.Template
	m := &matcher{run: r, holding: holding{due: make(chan struct{}, 1), digests: map[uint64]bool{}}}
	err := r.db.retry(ctx, func() error {
		version, err := r.db.Template(ctx, r.template)
		if err != nil {
			return err
		}
		m.watch, err = watch.Open(ctx, r.db.DB, version, template.Bundle, watch.Options{
			Off: template.Unwatched, AutoRepair: template.AutoRepair, All: template.All, Recall: m.recall, Warn: r.warn,
		})
		if err != nil {
			return err
		}
		return m.watch.Recall(ctx)
	})
	if err == nil {
		m.began = m.watch.Edition()
	}
	return m, err
}

// extract is the one place where a page's records are about to be stored.
func (m *matcher) extract(ctx context.Context, f fetched) (pageData, verdict, error) {
	edition := m.watch.Edition()
	records, v, err := m.match(ctx, edition, f)
	if err != nil || v.state != stateDone {
		return nil, v, err
	}
	if data, instead, err := m.screen(ctx, edition, f, records, v); err != nil || data != nil {
		return data, instead, err
	}
	if len(records) == 0 {
		return nil, v, nil
	}
	return func(ctx context.Context, tx *store.Tx, visit store.Visit) (store.Saved, error) {
		return tx.SaveRecords(ctx, edition.Version, visit, records)
	}, v, nil
}

func (m *matcher) committing(context.Context, *store.Tx, site) error { return nil }

// match returns a page's records, with their links followed.
func (m *matcher) match(ctx context.Context, edition *watch.Edition, f fetched) (records []record.Object, v verdict, err error) {
	v.state = stateDone
	template := m.run.settings.Template
	follower, ok := m.followers.Load(edition)
	if !ok {
		follower, _ = m.followers.LoadOrStore(edition, follow.New(edition.Templates, m.run.client, template.FollowDepth))
	}
	result, err := edition.Templates.Root().Match(f.doc, match.Options{URL: f.page.URL, All: template.All})
	switch {
	case err != nil:
		return nil, verdict{state: stateFailed, cause: causeUnreadable, detail: err.Error()}, nil
	case len(result.Matches) == 0:
		v.cause = CauseNoMatch
	case len(result.Warnings) > 0:
		v.cause, v.detail = causeValueLost, result.Warnings[0]
	}
	for _, found := range result.Matches {
		fields, warnings, err := follower.(*follow.Follower).Expand(ctx, found.Fields, f.page.URL, f.response.Link)
		if err != nil {
			return nil, v, err
		}
		records = append(records, fields)
		for _, warning := range warnings {
			failure, ok := errors.AsType[*fetch.Error](warning)
			v.cause, v.detail, v.transient = causeValueLost, warning.Error(), v.transient || ok && failure.Temporary()
		}
	}
	return records, v, nil
}
