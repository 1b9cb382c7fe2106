// Search times queries on a database of invented products, which it fills on
// the first run, or scores ranking and grouping on the Abt-Buy benchmark.
//
//	go run ./search -db million.db NAMES.txt
//	go run ./search -abt-buy FOLDER
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

const (
	pageSize       = 25
	pagesPerCommit = 40
)

func main() {
	address := flag.String("db", "", "a SQLite file or a postgres:// URL")
	size := flag.Int("products", 1_000_000, "how many products to store")
	count := flag.Int("queries", 100, "how many queries of each kind to time")
	abtBuy := flag.String("abt-buy", "", "score accuracy on the folder of abt.csv, buy.csv and abt_buy_matches.csv")
	verbose := flag.Bool("v", false, "list the mistakes in grouping, but for those of held-out pairs")
	flag.Parse()
	var err error
	switch {
	case *abtBuy != "":
		err = accuracy(context.Background(), *abtBuy, *verbose)
	case flag.NArg() == 1 && *size > 0 && *count > 0:
		err = run(context.Background(), *address, flag.Arg(0), *size, *count)
	default:
		err = errors.New("usage: search -db DB [-products N] [-queries N] NAMES.txt (real product names, one a line)")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, address, namesFile string, size, count int) error {
	text, err := os.ReadFile(namesFile)
	if err != nil {
		return err
	}
	names := catalogue(slices.DeleteFunc(strings.Split(string(text), "\n"), func(name string) bool { return strings.TrimSpace(name) == "" }))
	if len(names) == 0 {
		return errors.New(namesFile + " holds no names")
	}
	db, err := store.Open(ctx, address)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := fill(ctx, db, names, size); err != nil {
		return err
	}
	return measure(ctx, db, names, size, count)
}

// fill stores what is missing, as a crawl would: a page of one shop at a time.
func fill(ctx context.Context, db *store.DB, names catalogue, size int) error {
	stored, err := store.One(ctx, db, store.Column[int], "SELECT count(*) FROM products")
	if err != nil || stored >= size {
		return err
	}
	start := time.Now()
	for from := stored; from < size; from += pageSize * pagesPerCommit {
		err := db.Write(ctx, func(tx *store.Tx) error {
			for first := from; first < min(size, from+pageSize*pagesPerCommit); first += pageSize {
				shop := first / pageSize % shops
				var page []record.Product
				for n := first; n < min(size, first+pageSize); n++ {
					page = append(page, names.product(n, shop))
				}
				link := fmt.Sprintf("https://%s/list/%d", shopName(shop), first)
				if _, err := tx.SaveProducts(ctx, store.Visit{Source: link, URL: link}, page); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	fmt.Printf("stored %d products, %.0f a second\n", size-stored, float64(size-stored)/time.Since(start).Seconds())
	return nil
}

func measure(ctx context.Context, db *store.DB, names catalogue, size, count int) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "query\tmedian ms\t95th ms\tslowest ms")
	report := func(name string, times []float64) {
		slices.Sort(times)
		fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.1f\n", name, times[len(times)/2], times[len(times)*95/100], times[len(times)-1])
	}
	random := rand.New(rand.NewPCG(2, 0))
	var all []float64
	answered := 0
	for _, kind := range kinds() {
		var times []float64
		for range count {
			query, options := kind.make(random, strings.Fields(names.product(random.IntN(size), 0).Name))
			start := time.Now()
			result, err := db.Search(ctx, query, options)
			if err != nil {
				return fmt.Errorf("%q: %w", query, err)
			}
			times = append(times, time.Since(start).Seconds()*1000)
			answered += min(1, len(result.Hits))
		}
		all = append(all, times...)
		report(kind.name, times)
	}
	report("all", all)
	err := table.Flush()
	fmt.Printf("%d of %d queries found something\n", answered, len(all))
	return err
}
