package crawl_test

import (
	"fmt"
	"io"
	"net/http/httptest"
	"testing"

	"github.com/websift/websift/internal/cli"
	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// BenchmarkCrawl is for profiles; bench/crawl has the figures.
func BenchmarkCrawl(b *testing.B) {
	server := httptest.NewServer(crawltest.Shop{Products: 3000, Filler: 60})
	defer server.Close()
	for name, flags := range map[string][]string{"products": nil, "records": {"--template", writeFile(b, "item.sift", crawltest.Template)}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				args := append([]string{"crawl", server.URL, "--delay", "0", "--db", storetest.SQLite(b)}, flags...)
				if status := cli.Run(b.Context(), args, nil, io.Discard, io.Discard); status != 0 {
					b.Fatal("exit status ", status)
				}
			}
		})
	}
}

// BenchmarkRefresh visits an unchanged shop again, and so compares every page with its record.
func BenchmarkRefresh(b *testing.B) {
	server := httptest.NewServer(crawltest.Shop{Products: 3000, Filler: 60})
	defer server.Close()
	args := []string{"crawl", server.URL, "--delay", "0", "--db", storetest.SQLite(b), "--refresh", "--template", writeFile(b, "item.sift", crawltest.Template)}
	visit := func() {
		if status := cli.Run(b.Context(), args, nil, io.Discard, io.Discard); status != 0 {
			b.Fatal("exit status ", status)
		}
	}
	visit()
	for b.Loop() {
		visit()
	}
}

// BenchmarkChanges runs the command after a first run over 100,000 records, and after a second that changes one in a hundred.
func BenchmarkChanges(b *testing.B) {
	address := storetest.SQLite(b)
	db := storetest.Open(b, address)
	for day, name := range []string{"all added", "1% changed"} {
		storetest.Write(b, db, func(tx *store.Tx) error {
			template, err := tx.SaveTemplate(b.Context(), store.Template{Name: "item", Text: crawltest.Template})
			for n := 0; err == nil && n < 100_000; n++ {
				shop := crawltest.Shop{}
				if n%100 == 0 {
					shop.Raise = day
				}
				fields := record.Object{{Name: "name", Value: crawltest.Name(n)}, {Name: "price", Value: shop.Price(n)}, {Name: "sku", Value: fmt.Sprint("P-", n)}}
				_, err = tx.SaveRecords(b.Context(), template, store.Visit{Source: fmt.Sprint("https://shop.example/product/", n), Crawl: int64(day + 1)}, []record.Object{fields})
			}
			return err
		})
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if status := cli.Run(b.Context(), []string{"changes", "--db", address}, nil, io.Discard, io.Discard); status != 1 {
					b.Fatal("exit status ", status)
				}
			}
		})
	}
}
