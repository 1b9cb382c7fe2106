package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/search"
	"github.com/websift/websift/internal/store"
)

// A pair holds the names that Abt and Buy have for one product.
type pair struct{ abt, buy string }

// accuracy scores ranking and grouping on the Abt-Buy benchmark.
func accuracy(ctx context.Context, folder string, verbose bool) error {
	tables := map[string][][]string{}
	for _, name := range []string{"abt", "buy", "abt_buy_matches"} {
		rows, err := readTable(filepath.Join(folder, name+".csv"))
		if err != nil {
			return err
		}
		tables[name] = rows
	}
	names := map[string]string{}
	for _, row := range append(tables["abt"], tables["buy"]...) {
		names[row[0]] = row[1]
	}
	var pairs []pair
	for _, row := range tables["abt_buy_matches"] {
		pairs = append(pairs, pair{names[row[0]], names[row[1]]})
	}

	scratch, err := os.MkdirTemp("", "websift-search")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	db, err := store.Open(ctx, filepath.Join(scratch, "shops.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	if err := stock(ctx, db, "buy", tables["buy"]); err != nil {
		return err
	}
	if err := scoreRanking(ctx, db, pairs); err != nil {
		return err
	}
	return scoreGroupings(ctx, scratch, pairs, verbose)
}

func readTable(path string) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) < 2 || len(rows[0]) < 2 {
		return nil, fmt.Errorf("%s needs a header, and two columns or more", path)
	}
	return rows[1:], nil
}

func stock(ctx context.Context, db *store.DB, shop string, rows [][]string) error {
	site := "https://" + shop + ".example/"
	var products []record.Product
	for _, row := range rows {
		products = append(products, record.Product{Name: row[1], URL: site + row[0]})
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.SaveProducts(ctx, store.Visit{Source: site, URL: site}, products)
		return err
	})
}

// scoreRanking reports every third pair apart: the weights were chosen on the others.
func scoreRanking(ctx context.Context, db *store.DB, pairs []pair) error {
	var right, asked [2]float64
	for i, p := range pairs {
		result, err := db.Search(ctx, p.abt, search.Options{Limit: 1})
		if err != nil {
			return err
		}
		part := min(i%3, 1)
		asked[part]++
		if len(result.Hits) > 0 && result.Hits[0].Offers[0].Name == p.buy {
			right[part]++
		}
	}
	fmt.Printf("ranked first: %.3f of %.0f held-out pairs, %.3f of the other %.0f\n", right[0]/asked[0], asked[0], right[1]/asked[1], asked[1])
	return nil
}
