package store_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/search"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// stock stores a listing of "name|price|currency" rows; each row's address is its position.
func stock(t *testing.T, db *store.DB, shop string, rows ...string) {
	t.Helper()
	var products []record.Product
	for i, row := range rows {
		cells := strings.Split(row+"||", "|")
		products = append(products, record.Product{
			Name: cells[0], Price: cells[1], Currency: cells[2], URL: fmt.Sprintf("https://%s/p/%d", shop, i),
		})
	}
	storetest.Write(t, db, func(tx *store.Tx) error {
		_, err := tx.SaveProducts(t.Context(), store.Visit{Source: "https://" + shop + "/", URL: "https://" + shop + "/"}, products)
		return err
	})
}

func searchNames(t *testing.T, db *store.DB, query string, options search.Options) (names []string) {
	t.Helper()
	result, err := db.Search(t.Context(), query, options)
	if err != nil {
		t.Fatalf("%q: %v", query, err)
	}
	for _, hit := range result.Hits {
		names = append(names, hit.Offers[0].Name)
	}
	return names
}

func TestSearch(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		if got := searchNames(t, db, "kettle", search.Options{}); got != nil {
			t.Errorf("an empty database has %q", got)
		}
		stock(t, db, "www.one.example", "Orlo WH-1000XM5|349.00|EUR", "Men's T-Shirt|19.99|EUR", "Crème Kettle 1.5 l|40|EUR",
			"无线蓝牙耳机|199|CNY", "ワイヤレスイヤホン|3000|JPY", "Mystery Kettle")
		stock(t, db, "two.example:8080", "Orlo WH1000XM5 Headphones|299.00|EUR", "Iron Kettle|9.50|EUR", "Tetsubin Kettle|20|JPY")
		for _, test := range []struct {
			query   string
			options search.Options
			want    []string
		}{
			{"wh 1000 xm5", search.Options{}, []string{"Orlo WH-1000XM5", "Orlo WH1000XM5 Headphones"}},
			{"wh 1000 xm5", search.Options{Group: true}, []string{"Orlo WH1000XM5 Headphones"}},
			{"t-shirts", search.Options{}, []string{"Men's T-Shirt"}},
			{"creme ketle 1.5l", search.Options{}, []string{"Crème Kettle 1.5 l"}},
			{"headph", search.Options{}, []string{"Orlo WH1000XM5 Headphones"}},
			{"耳机", search.Options{}, []string{"无线蓝牙耳机"}},
			{"イヤホン", search.Options{}, []string{"ワイヤレスイヤホン"}},
			{"kettle", search.Options{Sort: search.Cheapest}, []string{"Iron Kettle", "Crème Kettle 1.5 l", "Tetsubin Kettle", "Mystery Kettle"}},
			{"kettle", search.Options{MinPrice: "9.5", MaxPrice: "39.99", Currency: "EUR"}, []string{"Iron Kettle"}},
			{"orlo", search.Options{Shops: []string{"two.example"}}, []string{"Orlo WH1000XM5 Headphones"}},
			{"orlo phones", search.Options{MaxPrice: "300"}, []string{"Orlo WH1000XM5 Headphones"}},
			{"", search.Options{Currency: "CNY"}, []string{"无线蓝牙耳机"}},
			{`iron" OR name:* NEAR(x) -- ' & !y <-> \` + "\x00\xff", search.Options{}, []string{"Iron Kettle"}},
			{"iron", search.Options{Shops: []string{`two.example" OR 'x`}}, nil},
			{`"`, search.Options{}, nil},
			{strings.Repeat("iron ", 5000), search.Options{}, []string{"Iron Kettle"}},
		} {
			if diff := cmp.Diff(test.want, searchNames(t, db, test.query, test.options)); diff != "" {
				t.Errorf("%.60q with %+v: %s", test.query, test.options, diff)
			}
		}

		_, offers, err := db.Offers(t.Context(), 1, false)
		if err != nil || len(offers) != 2 || offers[0].Price != "299.00" || offers[1].Shop != "one.example" {
			t.Errorf("offers: %+v, %v", offers, err)
		}
		if _, _, err := db.Offers(t.Context(), 999, false); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("offers of nothing: %v", err)
		}
	})
}

func TestSearchFollowsChanges(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		stock(t, db, "shop.example", "Copper Pan|30", "Oak Board|10|EUR")
		stock(t, db, "shop.example", "Brass Pan|30|EUR", "Oak Board|50|EUR")
		undone := errors.New("undone")
		if err := db.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.SaveProducts(t.Context(), store.Visit{Source: "x"}, []record.Product{{Name: "Copper Pot"}})
			return errors.Join(err, undone)
		}); !errors.Is(err, undone) {
			t.Fatal(err)
		}
		if got := searchNames(t, db, "copper", search.Options{}); got != nil {
			t.Errorf("an old or undone name found %q", got)
		}
		if got := searchNames(t, db, "brass", search.Options{Currency: "EUR"}); len(got) != 1 {
			t.Errorf("the new name and currency found %q", got)
		}
		if got := searchNames(t, db, "board", search.Options{MinPrice: "40"}); len(got) != 1 {
			t.Errorf("the new price found %q", got)
		}
	})
}

// Past these sizes frequencies are sampled and only some matches are ranked.
func TestSearchAmongManyMatches(t *testing.T) {
	var rows []string
	for i := range 2500 {
		rows = append(rows, fmt.Sprintf("Steel Kettle with a Lid and Whistle, Series K%d|%d|EUR", i, 3000-i))
	}
	rows = append(rows, "Steel Kettle|2000|EUR", "Steel Kettle in a Wooden Box with a Paper Fan|100|JPY")
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		stock(t, db, "shop.example", rows...)
		for _, test := range []struct {
			query   string
			options search.Options
			ending  string
		}{
			{"steel ketle", search.Options{}, "Steel Kettle"},
			{"kettle k-1234 blue", search.Options{}, "K1234"},
			{"kettle", search.Options{Sort: search.Cheapest}, "K2499"},
			{"kettle", search.Options{Sort: search.Dearest, MaxPrice: "2990", Currency: "EUR"}, "K10"},
		} {
			if got := searchNames(t, db, test.query, test.options); len(got) == 0 || !strings.HasSuffix(got[0], test.ending) {
				t.Errorf("%q with %+v found %q", test.query, test.options, got)
			}
		}
		if _, err := db.Search(t.Context(), "kettle", search.Options{MaxPrice: "600"}); err == nil || !strings.Contains(err.Error(), "JPY") {
			t.Errorf("a bound on two currencies gave %v", err)
		}
	})
}

func TestSortingByPriceMissesNoMatch(t *testing.T) {
	const count, limit = 1200, 40
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		random := rand.New(rand.NewPCG(3, 4))
		// Each round reprices the same products; the third has too few in the outer bands.
		for _, round := range []struct {
			currency string
			price    func(i int) float64
		}{
			{"", func(int) float64 { return math.Exp(9 * random.Float64()) }},
			{"", func(int) float64 { return math.Exp(30*random.Float64() - 3) }},
			{"EUR", func(i int) float64 { return math.Exp(5 + random.NormFloat64()*float64(1+200/(i+20))/3) }},
		} {
			var rows []string
			var prices []float64
			for i := range count {
				price := math.Ceil(100*round.price(i)) / 100
				rows, prices = append(rows, fmt.Sprintf("Steel Kettle K%d|%.2f|%s", i, price, round.currency)), append(prices, price)
			}
			stock(t, db, "shop.example", rows...)
			slices.Sort(prices)
			for _, order := range []search.Order{search.Cheapest, search.Dearest} {
				var got []float64
				for _, hit := range must(db.Search(t.Context(), "kettle", search.Options{Sort: order, Limit: limit})).Hits {
					got = append(got, must(strconv.ParseFloat(hit.Offers[0].Price, 64)))
				}
				if diff := cmp.Diff(prices[:limit], got); diff != "" {
					t.Errorf("%v: %s", order, diff)
				}
				slices.Reverse(prices)
			}
		}
	})
}
