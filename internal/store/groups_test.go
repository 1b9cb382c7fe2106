package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/search"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// cards lists each product's offers as "shop price", in the order of a search.
func cards(t *testing.T, db *store.DB, query string) (cards []string) {
	t.Helper()
	for _, hit := range must(db.Search(t.Context(), query, search.Options{Group: true, Sort: search.Cheapest})).Hits {
		var offers []string
		for _, offer := range hit.Offers {
			offers = append(offers, offer.Shop+" "+offer.Price)
		}
		cards = append(cards, strings.Join(offers, ", "))
	}
	return cards
}

func TestGroupsFollowTheShops(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		offer := func(link, name, price string) {
			storetest.Write(t, db, func(tx *store.Tx) error {
				_, err := tx.SaveProducts(t.Context(), store.Visit{Source: link, URL: link}, []record.Product{{Name: name, Price: price, Currency: "EUR", URL: link}})
				return err
			})
		}
		withdraw := func(link string) {
			storetest.Write(t, db, func(tx *store.Tx) error { return tx.RetireProducts(t.Context(), store.Visit{Source: link, URL: link}) })
		}
		offer("https://a/1", "Orlo WH-900X", "80")
		offer("https://b/1", "Orlo WH900X Headphones", "90")
		offer("https://c/1", "Orlo Headphones WH-900X", "100")
		equal(t, cards(t, db, "orlo"), []string{"a 80, b 90, c 100"})

		// The new address is met before the old one is missed.
		offer("https://a/2", "Orlo WH-900X", "95")
		withdraw("https://a/1")
		equal(t, cards(t, db, "orlo"), []string{"b 90, a 95, c 100"})
		own, offers, err := db.Offers(t.Context(), 1, false)
		equal(t, fmt.Sprint(own.Gone(), len(offers), err), "true 3 <nil>")

		offer("https://b/1", "Orlo WH800X Headphones", "90")
		equal(t, cards(t, db, "orlo"), []string{"b 90", "a 95, c 100"})

		// A price alone parts and joins them too.
		offer("https://c/1", "Orlo Headphones WH-900X", "9")
		equal(t, cards(t, db, "wh900x"), []string{"c 9", "a 95"})
		offer("https://c/1", "Orlo Headphones WH-900X", "99")
		equal(t, cards(t, db, "wh900x"), []string{"a 95, c 99"})
	})
}

func TestShopsStoredAtOnceAreGrouped(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		var writers errgroup.Group
		for _, site := range []string{"https://a/", "https://b/", "https://c/", "https://d/"} {
			writers.Go(func() error {
				return db.Write(t.Context(), func(tx *store.Tx) error {
					_, err := tx.SaveProducts(t.Context(), store.Visit{Source: site, URL: site}, []record.Product{{Name: "Orlo WH-900X", Price: "5"}})
					return err
				})
			})
		}
		equal(t, writers.Wait(), nil)
		equal(t, len(cards(t, db, "orlo")), 1)
	})
}

func TestAnUpgradeThatWasCutShortGoesOnGrouping(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		db := storetest.Open(t, address)
		stock(t, db, "a", "Orlo WH-900X|80")
		stock(t, db, "b", "Orlo WH900X Headphones|90")
		for _, statement := range []string{
			"UPDATE products SET group_id = NULL", "DELETE FROM product_keys", "CREATE TABLE grouping_progress AS SELECT 0 AS product_id",
		} {
			storetest.Write(t, db, func(tx *store.Tx) error {
				_, err := tx.Exec(t.Context(), statement)
				return err
			})
		}
		equal(t, cards(t, db, "orlo"), []string{"a 80", "b 90"})
		db.Close()
		equal(t, cards(t, storetest.Open(t, address), "orlo"), []string{"a 80, b 90"})
	})
}

func TestPagesGoToTheEndAndCountsAddUp(t *testing.T) {
	const products, perPage = 1200, 170
	var euros, pounds []string
	for i := range products {
		euros = append(euros, fmt.Sprintf("Tavi Steel Kettle KT%04d|%d|EUR", i, 100+i%70))
		if i%10 == 0 {
			pounds = append(pounds, fmt.Sprintf("Tavi Kettle KT-%04d|%d|GBP", i, 90+i%30))
		}
	}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		stock(t, db, "big", euros...)
		stock(t, db, "small", append(pounds, "Unpriced Kettle")...)
		for _, options := range []search.Options{{}, {Group: true}, {Sort: search.Cheapest}, {Group: true, Sort: search.Dearest}} {
			options.Limit = search.MaxResults
			whole := searchNames(t, db, "kettle", options)
			want := products + 1
			if !options.Group {
				want += len(pounds)
			}
			equal(t, len(slices.Compact(slices.Sorted(slices.Values(whole)))), want)
			var paged []string
			for options.Limit = 24; ; options.Offset, options.Limit = len(paged), perPage {
				result := must(db.Search(t.Context(), "kettle", options))
				for _, hit := range result.Hits {
					paged = append(paged, hit.Offers[0].Name)
				}
				if !result.More {
					break
				}
			}
			equal(t, paged, whole)
		}

		counts := func(query string, options search.Options) string {
			options.Counts = true
			return fmt.Sprint(*must(db.Search(t.Context(), query, options)).Counts)
		}
		equal(t, counts("", search.Options{}), "{[{big 1200} {small 121}] [{EUR 1200} {GBP 120}]}")
		equal(t, counts("kettle", search.Options{Shops: []string{"small"}}), "{[{big 1200} {small 121}] [{GBP 120} {EUR 0}]}")
		equal(t, counts("kettle", search.Options{Currency: "GBP", MaxPrice: "90"}), "{[{small 40} {big 0}] [{EUR 1200} {GBP 120}]}")
		equal(t, counts("kt0010", search.Options{}), "{[{big 1} {small 1}] [{EUR 1} {GBP 1}]}")
	})
}
