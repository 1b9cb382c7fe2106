package server

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

const defaultPage = 100

// pageSize reads the parameter limit.
func (p *parameters) pageSize() int {
	limit := cmp.Or(p.number("limit", 1), defaultPage)
	if limit > maxResults {
		p.refuse("limit can be at most %d", maxResults)
	}
	return limit
}

// templateNamed refuses a name that the database does not have: a misspelt one must not pass for "no news".
func (s *Server) templateNamed(r *http.Request, name string) error {
	if name == "" {
		return nil
	}
	names, err := s.config.DB.TemplateNames(r.Context())
	if err == nil && !slices.Contains(names, name) {
		return refuse(http.StatusNotFound, "no template is named %q; the templates are %q", name, names)
	}
	return err
}

// changedThings returns the changes of each record or product, and whether more follow.
func (s *Server) changedThings(r *http.Request, filter store.ChangeFilter) (things [][]store.Change, more bool, err error) {
	if err := s.templateNamed(r, filter.Template); err != nil {
		return nil, false, err
	}
	limit := filter.Limit
	filter.Settled, filter.Limit = true, limit+1
	for change, err := range s.config.DB.Changes(r.Context(), filter) {
		switch last := len(things) - 1; {
		case err != nil:
			return nil, false, err
		case last >= 0 && things[last][0].Cursor == change.Cursor:
			things[last] = append(things[last], change)
		case len(things) == limit:
			return things, true, nil
		default:
			things = append(things, []store.Change{change})
		}
	}
	return things, false, nil
}

func (s *Server) changes(r *http.Request) (any, error) {
	p := parametersOf(r, "cursor", "since", "template", "newest", "limit")
	filter := store.ChangeFilter{Template: p.Get("template"), NewestFirst: p.flag("newest"), Limit: p.pageSize()}
	cursor := int64(p.number("cursor", 0))
	if filter.After = cursor; filter.NewestFirst {
		filter.After, filter.Before = 0, cursor
	}
	if p.Has("since") {
		var err error
		if filter.Since, err = harvest.ParseSince(p.Get("since")); err != nil {
			p.refuse("since: %v", err)
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	things, more, err := s.changedThings(r, filter)
	changes := []record.Object{}
	for _, change := range slices.Concat(things...) {
		cursor = change.Cursor
		changes = append(changes, append(change.Object(), record.Field{Name: "template", Value: store.Null(change.Template)}, record.Field{Name: "title", Value: change.Title}))
	}
	return object{"changes": changes, "cursor": strconv.FormatInt(cursor, 10), "more": more}, err
}

func (s *Server) records(r *http.Request) (any, error) {
	p := parametersOf(r, "cursor", "template", "gone", "limit")
	limit, cursor := p.pageSize(), int64(p.number("cursor", 0))
	filter := store.RecordFilter{Template: p.Get("template"), Gone: p.flag("gone"), Items: true, After: cursor, Limit: limit + 1}
	if err := cmp.Or(p.err, s.templateNamed(r, filter.Template)); err != nil {
		return nil, err
	}
	stored, err := store.Collect(s.config.DB.Records(r.Context(), filter))
	records := []object{}
	for _, one := range stored[:min(len(stored), limit)] {
		cursor = one.ID
		records = append(records, object{
			"template": one.Template, "key": one.Key, "source": one.Source, "fields": one.Fields,
			"first_seen": one.FirstSeen, "last_seen": one.LastSeen, "gone_at": store.Null[time.Time](one.GoneAt),
		})
	}
	return object{"records": records, "cursor": strconv.FormatInt(cursor, 10), "more": len(stored) > limit}, err
}
