package source

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/watch"
)

var errSettings = errors.New("cannot fetch")

// An incompleteError comes with an answer that lacks a linked page for a
// reason that may pass. Such an answer must not replace a whole one.
type incompleteError struct{ error }

func (e *incompleteError) Unwrap() error { return e.error }

// download asks the site.
func (s *Source) download(ctx context.Context, address string) (*fetch.Response, error) {
	client, err := s.connect()
	if err != nil {
		return nil, err
	}
	response, err := client.Get(ctx, fetch.Typed(address))
	if fetch.IsMissing(err) {
		return nil, fmt.Errorf("%w: %w", ErrNotFound, err)
	}
	return response, err
}

// extract reads a key's page with one edition of the template.
func (s *Source) extract(ctx context.Context, edition *watch.Edition, response *fetch.Response, p page.Page, doc *element.Doc, parts *watch.Parts) (Answer, error) {
	client, err := s.connect()
	if err != nil {
		return Answer{}, err
	}
	result, err := edition.Templates.Root().Match(doc, match.Options{URL: p.URL})
	if err != nil {
		return Answer{}, err
	}
	// An empty match, as on a maintenance page, must not replace a stored value.
	if len(result.Matches) == 0 || record.Absent(result.Matches[0].Fields) {
		return Answer{}, fmt.Errorf("%w: %s: %w", ErrNotFound, p.URL, ErrNoMatch)
	}
	answer := Answer{Object: store.Object{URL: p.Source, VersionID: edition.Version.ID, FetchedAt: time.Now()}, Warnings: result.Warnings}
	depth := follow.DefaultDepth
	if s.FollowDepth != nil {
		depth = *s.FollowDepth
	}
	// A Follower remembers pages, so each answer has its own.
	var failedLinks []error
	answer.Fields, failedLinks, err = follow.New(edition.Templates, depth).ExpandParts(ctx, result.Matches[0].Fields, p.URL, client.Links(response.Link), parts.Add)
	for _, failure := range failedLinks {
		answer.Warnings = append(answer.Warnings, failure.Error())
		if err == nil && fetch.IsTemporary(failure) {
			err = &incompleteError{failure}
		}
	}
	return answer, err
}

func (s *Source) connect() (*fetch.Client, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client != nil {
		return s.client, nil
	}
	settings, err := s.settings()
	if err == nil && s.options.Settings != nil {
		settings, err = s.options.Settings(settings)
	}
	if err == nil {
		s.client, err = fetch.New(settings, s.options.Hooks)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errSettings, err)
	}
	return s.client, nil
}

func (s *Source) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client != nil {
		s.client.Close()
	}
}
