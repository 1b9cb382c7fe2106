package source

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"time"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

var errSettings = errors.New("cannot fetch")

// An incompleteError comes with an answer that lacks a linked page for a
// reason that may pass. Such an answer must not replace a whole one.
type incompleteError struct{ error }

func (e *incompleteError) Unwrap() error { return e.error }

// extract asks the site.
func (s *Source) extract(ctx context.Context, address string) (Answer, error) {
	client, err := s.connect()
	if err != nil {
		return Answer{}, err
	}
	response, err := client.Get(ctx, fetch.Typed(address))
	if failure, ok := errors.AsType[*fetch.Error](err); ok && (failure.Status == http.StatusNotFound || failure.Status == http.StatusGone) {
		return Answer{}, fmt.Errorf("%w: %w", ErrNotFound, err)
	}
	if err != nil {
		return Answer{}, err
	}
	p, err := response.Page()
	if err != nil {
		return Answer{}, err
	}
	doc := element.Scan(p.HTML)
	defer doc.Release()
	result, err := s.templates.Root().Match(doc, match.Options{URL: p.URL})
	if err != nil {
		return Answer{}, err
	}
	// An empty match, as on a maintenance page, must not replace a stored value.
	if len(result.Matches) == 0 || record.Absent(result.Matches[0].Fields) {
		return Answer{}, fmt.Errorf("%w: %s: %w", ErrNotFound, p.URL, ErrNoMatch)
	}
	answer := Answer{Object: store.Object{URL: fetch.Redact(address), FetchedAt: time.Now()}, Warnings: result.Warnings}
	depth := follow.DefaultDepth
	if s.FollowDepth != nil {
		depth = *s.FollowDepth
	}
	// A Follower remembers pages, so each answer has its own.
	var failedLinks []error
	answer.Fields, failedLinks, err = follow.New(s.templates, client, depth).Expand(ctx, result.Matches[0].Fields, p.URL, response.Link)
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

// A version identifies the source's templates in the database.
type version struct {
	id int64
	// since is when the last of the followed templates was first seen.
	since time.Time
}

// made reports whether these templates made the object, rather than ones that
// have been edited since.
func (v *version) made(object store.Object) bool {
	return object.VersionID == v.id && !object.FetchedAt.Before(v.since)
}

// currentVersion stores the root template under the source's name, and the
// others under names that begin with it.
func (s *Source) currentVersion(ctx context.Context) (*version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.version != nil {
		return s.version, nil
	}
	var current version
	bundle := s.templates.Bundle()
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		root, err := tx.SaveTemplate(ctx, store.Template{Name: s.Name, Text: bundle.Text(), Shape: s.Shape()})
		current = version{id: root.ID}
		for file, text := range bundle.Files {
			if err != nil || file == bundle.Root {
				continue
			}
			var followed store.Template
			followed, err = tx.SaveTemplate(ctx, store.Template{Name: s.Name + "/" + path.Base(file), Text: text})
			if followed.CreatedAt.After(current.since) {
				current.since = followed.CreatedAt
			}
		}
		return err
	})
	if err == nil {
		s.version = &current
	}
	return s.version, err
}
