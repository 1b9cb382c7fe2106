package store_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

func saveTemplate(t *testing.T, db *store.DB, template store.Template) (saved store.Template) {
	storetest.Write(t, db, func(tx *store.Tx) (err error) {
		saved, err = tx.SaveTemplate(t.Context(), template)
		return err
	})
	return saved
}

func TestRecordsKeepWhatTheyReplace(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		first := saveTemplate(t, db, store.Template{Name: "film", Text: "one"})
		second := saveTemplate(t, db, store.Template{Name: "film", Text: "two"})
		save := func(template store.Template, crawl int64, source string, titles ...string) (saved store.Saved) {
			var matches []record.Object
			for _, title := range titles {
				matches = append(matches, record.Object{{Name: "title", Value: title}})
			}
			storetest.Write(t, db, func(tx *store.Tx) (err error) {
				saved, err = tx.SaveRecords(t.Context(), template, store.Visit{Source: source, Crawl: crawl}, matches)
				return err
			})
			return saved
		}
		titles := func(filter store.RecordFilter) (titles []any) {
			for _, r := range must(store.Collect(db.Records(t.Context(), filter))) {
				titles = append(titles, r.Fields[0].Value)
			}
			return titles
		}
		equal(t, save(first, 1, "a", "Faust", "Nosferatu", "Sunrise").New, 3)
		equal(t, save(first, 1, "b", "Faust", "Tabu").New, 1)
		equal(t, save(second, 2, "a", "Faust", "Metropolis").New, 2)
		save(second, 2, "b")
		storetest.Write(t, db, func(tx *store.Tx) error { return tx.SettleRecords(t.Context(), second, complete(2)) })

		equal(t, titles(store.RecordFilter{Template: "film"}), []any{"Faust", "Faust", "Tabu", "Metropolis"})
		equal(t, titles(store.RecordFilter{Source: "a", Gone: true}), []any{"Faust", "Nosferatu", "Metropolis", "Sunrise"})
		equal(t, titles(store.RecordFilter{VersionID: second.ID}), []any{"Faust", "Metropolis"})
		equal(t, titles(store.RecordFilter{BeforeCrawl: 2}), []any{"Faust", "Tabu"})
		equal(t, titles(store.RecordFilter{Crawl: 1, Source: "b", Limit: 1}), []any{"Faust"})
		equal(t, titles(store.RecordFilter{Template: "book"}), nil)
	})
}

func TestTemplateVersionsAndDrift(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		shape := record.Shape{{Name: "cast", Kind: record.Objects, Fields: record.Shape{{Name: "fee", Type: record.Price}}}}
		first := saveTemplate(t, db, store.Template{Name: "film", Text: "one", Shape: shape})
		mended := saveTemplate(t, db, store.Template{Name: "film", Text: "two", RepairOf: first.ID})
		edited := saveTemplate(t, db, store.Template{Name: "film", Text: "three"})
		equal(t, []int{first.Version, mended.Version, edited.Version}, []int{1, 2, 3})
		equal(t, saveTemplate(t, db, store.Template{Name: "film", Text: "one"}), first)
		equal(t, must(db.Template(t.Context(), first.ID)).Shape, shape)
		equal(t, must(db.Repaired(t.Context(), first, "")), mended)
		equal(t, must(db.Repaired(t.Context(), edited, "")), edited)

		if _, err := db.Drift(t.Context(), "film", ""); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("before any check: %v", err)
		}
		drift := store.Drift{Template: "film", Status: store.DriftDrifting, Report: "title is empty", Suggestion: "four"}
		storetest.Write(t, db, func(tx *store.Tx) error { return tx.SetDrift(t.Context(), drift) })
		drift.CheckedAt = must(db.Drift(t.Context(), "film", "")).CheckedAt
		equal(t, must(db.Drifts(t.Context())), []store.Drift{drift})
	})
}

func TestObjectsComeBackExactly(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		object := store.Object{Source: "atlas", Key: "côte d'ivoire", URL: "https://atlas.example/ci", FetchedAt: firstDay}
		for _, area := range []json.Number{"1", "322463.000000000000000010"} {
			object.Fields = record.Object{
				{Name: "z", Value: "bell \a kept"}, {Name: "area", Value: area}, {Name: "none"},
				{Name: "visa", Value: money.Price{Amount: "73.00", Currency: "EUR"}}, {Name: "list", Value: []any{"a"}},
			}
			storetest.Write(t, db, func(tx *store.Tx) error { return tx.SaveObject(t.Context(), object) })
		}
		equal(t, must(db.Object(t.Context(), "atlas", object.Key)), object)
		equal(t, must(store.Collect(db.Objects(t.Context(), "atlas", 0))), []store.Object{object})
		if _, err := db.Object(t.Context(), "atlas", "mars"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("got %v", err)
		}
		equal(t, len(must(db.Crawls(t.Context(), 5))), 0)
	})
}
