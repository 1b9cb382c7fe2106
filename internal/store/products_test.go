package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

const shop = "https://www.shop.example"

var firstDay = time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC)

// see stores a page's products as crawl number n, on day n, would.
func see(t *testing.T, db *store.DB, n int64, path string, products ...record.Product) (saved store.Saved) {
	t.Helper()
	visit := store.Visit{Source: shop + path, URL: shop + path, Crawl: n, At: firstDay.AddDate(0, 0, int(n)-1)}
	storetest.Write(t, db, func(tx *store.Tx) (err error) {
		saved, err = tx.SaveProducts(t.Context(), visit, products)
		return err
	})
	return saved
}

func kettle(price string) record.Product {
	return record.Product{Name: "Kettle", Price: price, Currency: "EUR", URL: shop + "/p/kettle"}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func allProducts(t *testing.T, db *store.DB) []store.Product {
	return must(store.Collect(db.Products(t.Context(), "")))
}

func history(t *testing.T, db *store.DB) (points []string) {
	for _, point := range must(db.PriceHistory(t.Context(), allProducts(t, db)[0].ID)) {
		points = append(points, fmt.Sprint(point.Price, " on ", point.SeenAt.Day()))
	}
	return points
}

func TestOneRowForTwoPages(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		listed := record.Product{Name: "Steel kettle, 1.7…", Price: "19.00", Currency: "EUR", URL: "http://shop.example/p/kettle/?utm_source=list#top", Image: "small.jpg"}
		full := record.Product{Name: "Steel kettle, 1.7 litres", Price: "19.00", Currency: "EUR", URL: shop + "/p/kettle", SKU: "K-17", Confidence: 0.9}
		equal(t, see(t, db, 1, "/kitchen", listed), store.Saved{New: 1, Stored: 1})
		equal(t, see(t, db, 1, "/p/kettle", full), store.Saved{OwnPage: true})
		equal(t, see(t, db, 1, "/p/kettle?from=sale", full), store.Saved{})
		equal(t, see(t, db, 1, "/sale", listed), store.Saved{})
		full.Source, full.Image = shop+"/p/kettle", "small.jpg"
		equal(t, allProducts(t, db), []store.Product{{Product: full, ID: 1, Shop: "shop.example", Amount: 19, FirstSeen: firstDay, LastSeen: firstDay}})
		equal(t, history(t, db), []string{"19.00 on 1"})
	})
}

func TestPriceHistory(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		for day, price := range []string{"19.00", "19", "", "17.50", "19.00"} {
			see(t, db, int64(day+1), "/p/kettle", kettle(price))
		}
		equal(t, history(t, db), []string{"19.00 on 1", "17.50 on 4", "19.00 on 5"})
		equal(t, len(must(store.Collect(db.Prices(t.Context(), "shop.example")))), 3)
	})
}

func TestPagesThatDisagreeAreNoChangeOfPrice(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		for crawl := range int64(3) {
			see(t, db, crawl+1, "/kitchen", kettle("15.00"))
			see(t, db, crawl+1, "/p/kettle", kettle("19.00"))
			see(t, db, crawl+1, "/sale", kettle("14.00"))
		}
		equal(t, history(t, db), []string{"19.00 on 1"})
		equal(t, allProducts(t, db)[0].Price, "19.00")
	})
}

func TestWhatCountsAsTheSameProduct(t *testing.T) {
	type P = record.Product
	long := strings.Repeat("very long ", 900)
	cases := []struct {
		name          string
		first, second []P
		rows          int
	}{
		{"another way to it", []P{{URL: "/sale/products/cup"}}, []P{{URL: "/products/cup"}}, 1},
		{"same SKU", []P{{URL: "/a", SKU: "7"}}, []P{{URL: "/b", SKU: "7"}}, 1},
		{"no link at first", []P{{}}, []P{{URL: "/cup"}}, 1},
		{"shown twice", []P{{URL: "/cup"}, {URL: "/cup"}}, nil, 1},
		{"long name", []P{{Name: long}}, []P{{Name: long}}, 1},
		{"NUL and bad UTF-8", []P{{Name: "a\x00\xff'--"}}, []P{{Name: "a\x00\xff'--"}}, 1},
		{"namesakes", []P{{URL: "/cup-red"}}, []P{{URL: "/cup-blue"}}, 2},
		{"namesakes by number", []P{{URL: "/p/1/cup"}}, []P{{URL: "/p/2/cup"}}, 2},
		{"namesakes by query", []P{{URL: "/p?id=1"}}, []P{{URL: "/p?id=2"}}, 2},
		{"namesakes by folder", []P{{URL: "/red/index.html"}}, []P{{URL: "/blue/index.html"}}, 2},
		{"departments, two prices", []P{{URL: "/men/cup", Price: "40"}, {URL: "/women/cup", Price: "55"}}, []P{{URL: "/women/cup", Price: "50"}}, 2},
		{"departments, two pictures", []P{{URL: "/men/cup", Image: "/m.jpg"}, {URL: "/women/cup", Image: "/w.jpg"}}, nil, 2},
		{"departments, one cup", []P{{URL: "/men/cup", Price: "40"}, {URL: "/sale/cup", Price: "40"}}, []P{{URL: "/sale/cup", Price: "30"}, {URL: "/men/cup", Price: "30"}}, 1},
		{"collections", []P{{URL: "/new/products/cup", Price: "40"}, {URL: "/sale/products/cup", Price: "30"}}, nil, 1},
		{"namesakes by SKU", []P{{SKU: "1"}}, []P{{SKU: "2"}}, 2},
		{"one link for all", []P{{Name: "A", URL: "/buy"}, {Name: "B", URL: "/buy"}}, []P{{Name: "C", URL: "/buy"}, {Name: "A", URL: "/buy"}}, 3},
		{"sizes behind one link", []P{{URL: "/cup", Price: "1"}, {URL: "/cup", Price: "2"}}, []P{{URL: "/cup", Price: "1"}, {URL: "/cup", Price: "3"}}, 2},
	}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		for _, c := range cases {
			storetest.Write(t, db, func(tx *store.Tx) error {
				_, err := tx.Exec(t.Context(), "DELETE FROM products")
				return err
			})
			for crawl, given := range [][]P{c.first, c.second} {
				var page []P
				for _, p := range given {
					p.Name = "Cup" + p.Name
					if p.URL != "" {
						p.URL = shop + p.URL
					}
					page = append(page, p)
				}
				see(t, db, int64(crawl+1), "/list", page...)
			}
			if got := len(allProducts(t, db)); got != c.rows {
				t.Errorf("%s: %d rows, want %d", c.name, got, c.rows)
			}
		}
	})
}

func TestCanonicalHomePageMergesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		see(t, db, 1, "/p/cup", record.Product{Name: "Cup", URL: shop + "/"})
		see(t, db, 1, "/p/jug", record.Product{Name: "Jug", URL: shop + "/"})
		equal(t, allProducts(t, db)[1].URL, shop+"/p/jug")
	})
}

func TestConcurrentWritersDoubleNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		var group errgroup.Group
		for range 8 {
			group.Go(func() error {
				return db.Write(t.Context(), func(tx *store.Tx) error {
					_, err := tx.SaveProducts(t.Context(), store.Visit{Source: shop, URL: shop, At: firstDay}, []record.Product{kettle("19.00")})
					return err
				})
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
		equal(t, len(allProducts(t, db)), 1)
		equal(t, history(t, db), []string{"19.00 on 1"})
	})
}

func kettleOf(size, price string) record.Product {
	p := kettle(price)
	p.Name, p.SKU, p.Availability = "Kettle, "+size, "K-"+size, size
	return p
}

func TestVariantsBehindOneCanonicalAddressAreNotMixed(t *testing.T) {
	pages := map[string]record.Product{"/p/kettle": kettleOf("S", "10"), "/p/kettle?size=m": kettleOf("M", "20"), "/p/kettle?size=l": kettleOf("L", "30")}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		for crawl, order := range [][]string{
			{"/p/kettle?size=m", "/p/kettle", "/p/kettle?size=l"},
			{"/p/kettle", "/p/kettle?size=m"},
			{"/p/kettle?size=l", "/p/kettle?size=m", "/p/kettle"},
		} {
			for _, path := range order {
				see(t, db, int64(crawl+1), path, pages[path])
			}
			want := pages["/p/kettle"]
			want.Source = want.URL
			equal(t, len(allProducts(t, db)), 1)
			equal(t, allProducts(t, db)[0].Product, want)
			equal(t, history(t, db), []string{"10 on 1"})
		}
	})
}

func TestListedVariantsKeepTheirOwnPrices(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		small, large := kettle("10"), kettle("30")
		small.URL, large.URL = shop+"/p/kettle?size=s", shop+"/p/kettle?size=l"
		for crawl := range int64(2) {
			see(t, db, crawl+1, "/kitchen", small, large)
			see(t, db, crawl+1, "/p/kettle?size=l", kettle("30"))
			see(t, db, crawl+1, "/p/kettle?size=s", kettle("10"))
		}
		var got []string
		for _, p := range allProducts(t, db) {
			got = append(got, p.URL+" "+p.Price)
		}
		equal(t, got, []string{small.URL + " 10", large.URL + " 30"})
		equal(t, len(must(store.Collect(db.Prices(t.Context(), "")))), 2)
	})
}

func TestMarketsOfOneShopAreNoChangeOfPrice(t *testing.T) {
	inMarket := func(market, price, currency string) record.Product {
		return record.Product{Name: "Kettle", SKU: "K", Price: price, Currency: currency, URL: shop + "/" + market + "/products/kettle"}
	}
	de, fr, uk := inMarket("de", "10", "EUR"), inMarket("fr", "11", "EUR"), inMarket("uk", "9", "GBP")
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		for crawl, order := range [][]record.Product{{de, fr, uk}, {uk, fr, de}, {fr, de, uk}} {
			for _, p := range order {
				see(t, db, int64(crawl+1), strings.TrimPrefix(p.URL, shop), p)
			}
		}
		var got []string
		for _, p := range allProducts(t, db) {
			got = append(got, p.URL+" "+p.Price+" "+p.Currency)
		}
		equal(t, got, []string{de.URL + " 10 EUR", uk.URL + " 9 GBP"})
		equal(t, len(must(store.Collect(db.Prices(t.Context(), "")))), 2)
	})
}
