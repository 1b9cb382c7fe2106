package crawl

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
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
	version  store.Template
	program  *match.Program
	follower *follow.Follower
	all      bool
}

func (r *run) newMatcher(ctx context.Context) (*matcher, error) {
	template := r.settings.Template
	templates, err := template.compile()
	if err != nil {
		return nil, err
	}
	m := &matcher{program: templates.Root(), follower: follow.New(templates, r.client, template.FollowDepth), all: template.All}
	return m, r.db.retry(ctx, func() (err error) {
		m.version, err = r.db.Template(ctx, r.template)
		return err
	})
}

// extract is the one place where a page's records are about to be stored.
func (m *matcher) extract(ctx context.Context, f fetched) (pageData, verdict, error) {
	records, v, err := m.match(ctx, f)
	if err != nil || len(records) == 0 {
		return nil, v, err
	}
	return func(ctx context.Context, tx *store.Tx, visit store.Visit) (store.Saved, error) {
		return tx.SaveRecords(ctx, m.version, visit, records)
	}, v, nil
}

func (m *matcher) committing(context.Context, *store.Tx, site) error { return nil }

// match returns a page's records, with their links followed.
func (m *matcher) match(ctx context.Context, f fetched) (records []record.Object, v verdict, err error) {
	v.state = stateDone
	result, err := m.program.Match(f.doc, match.Options{URL: f.page.URL, All: m.all})
	switch {
	case err != nil:
		return nil, verdict{state: stateFailed, cause: causeUnreadable, detail: err.Error()}, nil
	case len(result.Matches) == 0:
		v.cause = CauseNoMatch
	case len(result.Warnings) > 0:
		v.cause, v.detail = causeValueLost, result.Warnings[0]
	}
	for _, found := range result.Matches {
		fields, warnings, err := m.follower.Expand(ctx, found.Fields, f.page.URL, f.response.Link)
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
