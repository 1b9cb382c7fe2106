package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

func complete(crawl int64, earlier ...int64) store.Ending {
	return store.Ending{Crawl: crawl, Earlier: earlier, Proves: func(string, string) (bool, error) { return true, nil }}
}

func cutShort(crawl int64, earlier ...int64) store.Ending {
	return store.Ending{Crawl: crawl, Earlier: earlier, Proves: func(string, string) (bool, error) { return false, nil }}
}

// news returns the latest run's changes, each as a few words.
func news(t *testing.T, db *store.DB) (lines []string) {
	for _, c := range must(store.Collect(db.Changes(t.Context(), store.ChangeFilter{Latest: true}))) {
		switch c.Kind {
		case store.Added:
			lines = append(lines, fmt.Sprint("+", c.New.(record.Object)[0].Value))
		case store.Removed:
			lines = append(lines, fmt.Sprint("-", c.Old.(record.Object)[0].Value))
		default:
			lines = append(lines, fmt.Sprint(c.Field, " ", c.Old, ">", c.New))
		}
	}
	slices.Sort(lines)
	return lines
}

// A board stores pages of rows, each written as "name:pay".
type board struct {
	t        *testing.T
	db       *store.DB
	template store.Template
	linked   bool
}

func newBoard(t *testing.T, db *store.DB, name string, linked, nested bool) board {
	shape := record.Shape{{Name: "name"}, {Name: "pay"}, {Name: "url", Type: record.URL}}
	if nested {
		shape = record.Shape{{Name: "items", Kind: record.Objects, Fields: shape}}
	}
	return board{t, db, saveTemplate(t, db, store.Template{Name: name, Text: name, Shape: shape}), linked}
}

func (b board) run(end store.Ending, pages ...string) []string {
	storetest.Write(b.t, b.db, func(tx *store.Tx) error {
		for n, page := range pages {
			var rows []record.Object
			var items []any
			for text := range strings.FieldsSeq(page) {
				name, pay, _ := strings.Cut(text, ":")
				row := record.Object{{Name: "name", Value: name}, {Name: "pay", Value: pay}}
				if b.linked {
					row.Set("url", "https://jobs.example/"+name)
				}
				rows, items = append(rows, row), append(items, row)
			}
			if b.template.Shape.ListName() != "" {
				rows = []record.Object{{{Name: "items", Value: items}}}
			}
			visit := store.Visit{Source: fmt.Sprint("https://jobs.example/?page=", n), Crawl: end.Crawl, Keying: store.Keying{Rows: true}}
			if _, err := tx.SaveRecords(b.t.Context(), b.template, visit, rows); err != nil {
				return err
			}
		}
		return tx.SettleRecords(b.t.Context(), b.template, end)
	})
	return news(b.t, b.db)
}

func (b board) count(filter store.RecordFilter) int {
	filter.Template, filter.Items = b.template.Name, true
	return len(must(store.Collect(b.db.Records(b.t.Context(), filter))))
}

func TestRowsKeepTheirKeysWhenTheyMove(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		for i, kind := range []struct{ linked, nested bool }{{true, false}, {false, false}, {true, true}, {false, true}} {
			b, n := newBoard(t, db, fmt.Sprint("jobs", i), kind.linked, kind.nested), int64(10*i)
			equal(t, len(b.run(complete(n+1), "a:1 b:2", "c:3 d:4", "e:5")), 5)
			equal(t, b.run(complete(n+2, n+1), "z:9 a:7", "b:2 c:3", "d:4 e:5"), []string{"+z", "pay 1>7"})
			equal(t, b.run(complete(n+3, n+1, n+2), "b:2 c:3", "d:4 e:5"), []string{"-a", "-z"})
			equal(t, b.run(complete(n+4, n+3), "b:2 c:3", "d:4 e:5"), nil)
			// "c" is pushed to a page that this run does not reach.
			equal(t, b.run(cutShort(n+5, n+4), "y:8 b:2"), []string{"+y"})
			equal(t, b.run(complete(n+6, n+4, n+5), "y:8 b:2", "c:3 d:4", "e:5"), nil)
			equal(t, b.run(complete(n+7, n+6), "y:8 a:7 b:2", "c:3 d:4", "e:5"), []string{"+a"})
			equal(t, []int{b.count(store.RecordFilter{}), b.count(store.RecordFilter{Gone: true})}, []int{6, 7})
			if !kind.nested {
				equal(t, b.count(store.RecordFilter{History: true}), 1)
			}
		}
	})
}

func TestARowThatMovesAndChangesIsOneChange(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		b := newBoard(t, db, "jobs", true, false)
		b.run(complete(1), "a:1 b:2", "c:3")
		equal(t, b.run(complete(2, 1), "c:4 a:1", "b:2"), []string{"pay 3>4"})
		equal(t, must(db.LatestTally(t.Context(), 2)), store.Tally{Changed: 1})

		var cursors []int64
		for after := int64(0); len(cursors) < 9; {
			page := must(store.Collect(db.Changes(t.Context(), store.ChangeFilter{After: after, Limit: 1, Settled: true})))
			if len(page) == 0 {
				break
			}
			after = page[0].Cursor
			cursors = append(cursors, after)
		}
		equal(t, len(cursors), 4)
	})
}

func TestAKeyOutlastsASession(t *testing.T) {
	for link, want := range map[string]string{
		"https://jobs.example/9;jsessionid=A1?utm_source=list#pay": "https://jobs.example/9#pay",
		"https://jobs.example/?z=1&a=2":                            "https://jobs.example/?z=1&a=2",
		"Who? Me?":                                                 "Who? Me?",
	} {
		equal(t, store.KeyOf(record.Object{{Name: "url", Value: link}}, "url"), want)
	}
}

func TestARowOnTwoPagesStaysOnBoth(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		b := newBoard(t, db, "cast", true, false)
		b.run(complete(1), "a:1 b:2", "c:3")
		equal(t, b.run(complete(2, 1), "a:1 b:2", "c:3 a:5"), []string{"+a"})
		equal(t, b.run(complete(3, 2), "b:2", "c:3 a:5"), []string{"-a"})
		equal(t, b.count(store.RecordFilter{}), 3)
	})
}

func TestLongAddressesAndEmptyRecords(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		template := saveTemplate(t, db, store.Template{Name: "film", Text: "one"})
		visit := store.Visit{Source: "https://films.example/"}
		for n := range 1000 {
			visit.Source += fmt.Sprintf("%x", n*n*7919)
		}
		for _, title := range []any{"Faust", "Tabu", nil} {
			storetest.Write(t, db, func(tx *store.Tx) error {
				_, err := tx.SaveRecords(t.Context(), template, visit, []record.Object{{{Name: "title", Value: title}}})
				return err
			})
		}
		equal(t, news(t, db), []string{"+Tabu"})
		visit.Crawl = 1
		storetest.Write(t, db, func(tx *store.Tx) error { return tx.RetireRecord(t.Context(), template, visit) })
		equal(t, news(t, db), []string{"-Tabu"})
	})
}

func TestProductsGoAndComeBack(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		mug := record.Product{Name: "Mug", Price: "4.00", URL: "https://shop.example/p/mug"}
		missing := func(crawl int64) {
			storetest.Write(t, db, func(tx *store.Tx) error {
				return tx.RetireProducts(t.Context(), store.Visit{URL: kettle("").URL, Crawl: crawl})
			})
		}
		name := kettle("").Name
		see(t, db, 1, "/", kettle("19.00"), mug)
		equal(t, news(t, db), []string{"+" + name, "+Mug"})
		see(t, db, 2, "/", kettle("21.00"), mug)
		see(t, db, 2, "/p/kettle", kettle("20.00"))
		equal(t, news(t, db), []string{"price 19.00>20.00"})

		// The listing still shows it, before or after its page is found missing.
		missing(3)
		see(t, db, 3, "/", kettle("20.00"), mug)
		equal(t, news(t, db), []string{"-" + name})
		see(t, db, 4, "/", kettle("20.00"), mug)
		missing(4)
		equal(t, news(t, db), nil)

		see(t, db, 5, "/p/kettle", kettle("20.00"))
		storetest.Write(t, db, func(tx *store.Tx) error { return tx.SettleProducts(t.Context(), complete(5, 4)) })
		equal(t, news(t, db), []string{"+" + name, "-Mug"})
		equal(t, []int{len(allProducts(t, db)), len(must(store.Collect(db.AllProducts(t.Context(), ""))))}, []int{1, 2})
	})
}
