package source

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/watch"
)

// currentWatch stores the template under the source's name, the first time.
func (s *Source) currentWatch(ctx context.Context) (*watch.Watch, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watch != nil {
		return s.watch, nil
	}
	var root store.Template
	if err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
		root, err = tx.SaveTemplate(ctx, store.Template{Name: s.Name, Text: s.templates.Bundle().Text(), Shape: s.Shape()})
		return err
	}); err != nil {
		return nil, err
	}
	opened, err := watch.Open(ctx, s.db, root, s.templates, watch.Options{
		Off: s.options.Unwatched, AutoRepair: s.options.AutoRepair || s.AutoRepair, Recall: s.recall, Warn: s.options.Hooks.Warn,
	})
	if err == nil {
		s.watch = opened
	}
	return s.watch, err
}

// recalled is fewer than a crawl's, as one answer must not wait for them.
const recalled = 200

func (s *Source) recall(ctx context.Context, versionID int64, since time.Time) (records []record.Record, err error) {
	objects, err := store.Collect(s.db.Objects(ctx, s.Name, recalled))
	for _, object := range objects {
		if object.VersionID == versionID && !object.FetchedAt.Before(since) {
			records = append(records, record.Record{Source: object.URL, Fields: object.Fields})
		}
	}
	return records, err
}

// A driftError comes with an answer from which doubtful fields have been taken.
type driftError struct{ fields []string }

func (e *driftError) Error() string {
	return "the template no longer finds " + strings.Join(e.fields, ", ")
}

// ask gets a fresh answer, and checks it against the stored one, if any.
func (s *Source) ask(ctx context.Context, w *watch.Watch, address string, stored store.Object) (Answer, error) {
	response, err := s.download(ctx, address)
	if err != nil {
		return Answer{}, err
	}
	p, err := response.WholePage()
	if err != nil {
		return Answer{}, err
	}
	if err := w.Recall(ctx); err != nil {
		return Answer{}, err
	}
	p.Source = fetch.Redact(address)
	doc := p.Scan()
	defer doc.Release()
	for { // again after a repair, of which there are few
		edition := w.Edition()
		var parts watch.Parts
		answer, err := s.extract(ctx, edition, response, p, doc, &parts)
		if err != nil && !errors.Is(err, ErrNoMatch) {
			return answer, err
		}
		again, drift := review(ctx, w, edition, p, doc, parts, stored, &answer)
		if !again {
			return answer, errors.Join(err, drift)
		}
	}
}

// review reports whether the template has been repaired. If not, it takes from
// the answer what has drifted.
func review(ctx context.Context, w *watch.Watch, edition *watch.Edition, p page.Page, doc *element.Doc, parts watch.Parts, stored store.Object, answer *Answer) (again bool, err error) {
	var was, now []record.Object
	if stored.URL == p.Source && edition.Made(stored.VersionID, stored.FetchedAt) {
		was = []record.Object{stored.Fields}
	}
	if answer.Fields != nil {
		now = []record.Object{answer.Fields}
	}
	if !edition.IsWatched() {
		if now == nil {
			return false, nil
		}
		return false, w.AllClear(ctx, true)
	}
	sighting, batch := edition.Inspect(p, doc, was, now, parts), edition.NewBatch()
	batch.Add(sighting, p)
	verdict, err := w.Review(ctx, batch, false)
	if err != nil || verdict.Superseded || now == nil {
		return err == nil && verdict.Superseded, err
	}
	spoilt := verdict.Spoilt(sighting)
	if spoilt == nil {
		return false, w.AllClear(ctx, sighting.Known)
	}
	for i, field := range answer.Fields {
		if _, isList := field.Value.([]any); slices.Contains(spoilt, field.Name) {
			if answer.Fields[i].Value = nil; isList {
				answer.Fields[i].Value = []any{}
			}
		}
	}
	return false, &driftError{spoilt}
}
