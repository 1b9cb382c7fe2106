package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/websift/websift/internal/search"
	"github.com/websift/websift/internal/store"
)

// A trial is one way to store the two catalogues.
type trial struct {
	name string
	// sold says whether Abt and Buy have the product of pair i.
	sold func(i int) (abt, buy bool)
	// perCommit is how many products are stored together.
	perCommit int
}

func scoreGroupings(ctx context.Context, scratch string, pairs []pair, verbose bool) error {
	both := func(int) (bool, bool) { return true, true }
	for n, t := range []trial{
		{"whole catalogues", both, len(pairs)},
		{"a page at a time", both, pageSize},
		// Without its partner, an offer is free to join a sibling model.
		{"half have no partner", func(i int) (bool, bool) { return i%4 != 1, i%4 != 2 }, len(pairs)},
	} {
		db, err := store.Open(ctx, filepath.Join(scratch, fmt.Sprint("groups", n, ".db")))
		if err != nil {
			return err
		}
		err = t.score(ctx, db, pairs, verbose && n != 1)
		if db.Close(); err != nil {
			return err
		}
	}
	return nil
}

func (t trial) score(ctx context.Context, db *store.DB, pairs []pair, verbose bool) error {
	var rows [2][][]string
	for i, p := range pairs {
		abt, buy := t.sold(i)
		if abt {
			rows[0] = append(rows[0], []string{strconv.Itoa(i), p.abt})
		}
		if buy {
			rows[1] = append(rows[1], []string{strconv.Itoa(i), p.buy})
		}
	}
	// In the pairs' order, the first of two equal names would always be the right one.
	slices.Reverse(rows[1])
	for i, shop := range []string{"abt", "buy"} {
		for page := range slices.Chunk(rows[i], t.perCommit) {
			if err := stock(ctx, db, shop, page); err != nil {
				return err
			}
		}
	}
	result, err := db.Search(ctx, "", search.Options{Group: true, Limit: search.MaxResults})
	if err != nil {
		return err
	}
	partners := map[int]int{}
	for _, hit := range result.Hits {
		if len(hit.Offers) == 2 {
			abt, _ := strconv.Atoi(filepath.Base(hit.Offers[0].URL))
			partners[abt], _ = strconv.Atoi(filepath.Base(hit.Offers[1].URL))
		}
	}
	var right, joined, wanted [2]float64
	for i, p := range pairs {
		part := min(i%3, 1)
		partner, grouped := partners[i]
		abt, buy := t.sold(i)
		if abt && buy {
			wanted[part]++
		}
		if grouped {
			joined[part]++
		}
		switch {
		case grouped && partner == i:
			right[part]++
		case !verbose || part == 0:
		case grouped:
			fmt.Printf("wrong: %s | %s\n", p.abt, pairs[partner].buy)
		case abt && buy && t.perCommit == len(rows[0]):
			fmt.Printf("missed: %s | %s\n", p.abt, p.buy)
		}
	}
	fmt.Printf("grouped, %s: precision %.3f and recall %.3f on held-out pairs, %.3f and %.3f on the others\n",
		t.name, right[0]/joined[0], right[0]/wanted[0], right[1]/joined[1], right[1]/wanted[1])
	return nil
}
