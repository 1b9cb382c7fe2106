package server

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/source"
	"github.com/websift/websift/internal/store"
)

func (s *Server) listSources(*http.Request) (any, error) {
	sources := []object{}
	if s.config.Sources != nil {
		for _, name := range s.config.Sources.Names() {
			definition := s.config.Sources.Sources[name]
			sources = append(sources, object{"name": name, "description": store.Null(definition.Description), "mode": definition.Policy().Mode})
		}
	}
	return object{"sources": sources}, nil
}

// object answers for a key, or for one field of it. A source's addresses and
// its failures' details may hold an API key, so callers are told neither.
func (s *Server) object(r *http.Request) (any, error) {
	from, err := s.source(r.PathValue("source"))
	if err != nil {
		return nil, err
	}
	policy, err := policyOf(r, from.Policy())
	if err != nil {
		return nil, err
	}
	key := r.PathValue("key")
	answer, err := from.Get(r.Context(), key, policy)
	_, fetchFailed := errors.AsType[*fetch.Error](err)
	switch {
	case errors.Is(err, source.ErrBadKey):
		return nil, refuse(http.StatusBadRequest, "%q cannot be a key of %s", key, from.Name)
	case errors.Is(err, source.ErrNoMatch):
		return nil, refuse(http.StatusNotFound, "the template of %s does not match the page for %q", from.Name, key)
	case errors.Is(err, source.ErrNotFound):
		return nil, refuse(http.StatusNotFound, "%s has nothing for %q", from.Name, key)
	case fetchFailed:
		s.config.Warn(err.Error())
		return nil, refuse(http.StatusBadGateway, "the site of %s failed: %s", from.Name, fetch.CauseOf(err))
	case err != nil:
		return nil, err
	}
	for _, warning := range answer.Warnings {
		s.config.Warn(warning)
	}
	body := object{
		"source": from.Name, "key": answer.Key, "fetched_at": answer.FetchedAt.UTC(), "stored": answer.Stored, "stale": answer.Stale != nil,
	}
	field := r.PathValue("field")
	if field == "" {
		body["fields"] = answer.Fields
		return body, nil
	}
	value, err := from.Field(answer, field)
	if errors.Is(err, source.ErrUnknownField) {
		return nil, &refusal{http.StatusNotFound, err}
	}
	body["field"], body["value"] = field, json.RawMessage(record.AppendJSON(nil, value))
	return body, err
}

func (s *Server) source(name string) (*source.Source, error) {
	if s.config.Catalog == nil {
		return nil, refuse(http.StatusNotFound, "this server has no sources; start it with --config")
	}
	found, err := s.config.Catalog.Source(name)
	if errors.Is(err, source.ErrUnknownSource) {
		return nil, refuse(http.StatusNotFound, "no source is named %q; /api/v1/sources lists them", name)
	}
	return found, err
}

// policyOf lets a caller choose the mode, but never wake a source that its
// owner keeps offline.
func policyOf(r *http.Request, policy source.Policy) (source.Policy, error) {
	p := parametersOf(r, "mode")
	if p.err != nil || p.Get("mode") == "" {
		return policy, p.err
	}
	mode, err := source.ParseMode(p.Get("mode"))
	if err != nil {
		return policy, &refusal{http.StatusBadRequest, err}
	}
	if policy.Mode == source.Offline && mode != source.Offline {
		return policy, refuse(http.StatusBadRequest, "this source is kept offline")
	}
	policy.Mode = mode
	return policy, nil
}
