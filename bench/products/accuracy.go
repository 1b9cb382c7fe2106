package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/product/lesson"
)

// A tally counts the answers of one shop, or of some product pages.
type tally struct{ right, given, wanted int }

// f1 is 1 for silence where nothing is sold.
func (t tally) f1() float64 {
	if t.given+t.wanted == 0 {
		return 1
	}
	return 2 * float64(t.right) / float64(t.given+t.wanted)
}

func scoreShop(shop []labelled, options product.Options) (t tally) {
	results, _ := product.FindAll(pagesOf(shop), options) // a page that fails gives nothing
	for i, l := range shop {
		left := slices.Clone(l.Products)
		t.wanted += len(left)
		for _, got := range results[i].Items {
			at := slices.IndexFunc(left, func(want label) bool {
				return sameAmount(got.Price, want.Price) && sameName(got.Name, append([]string{want.Name, want.Shown}, want.Alt...)...)
			})
			if at >= 0 {
				left, t.right = slices.Delete(left, at, at+1), t.right+1
			}
			if at >= 0 || !sameName(got.Name, l.Other...) {
				t.given++
			}
		}
	}
	return t
}

// figures returns the mean F1 of a shop, and the F1 of the product pages' prices.
func figures(data *dataSet, options product.Options) (listings, details float64) {
	for _, shop := range data.shops {
		listings += scoreShop(shop, options).f1() / float64(len(data.shops))
	}
	var t tally
	for _, l := range data.details {
		t.wanted += min(len(l.Prices), 1)
		if result, _ := product.Find(l.page, nil, options); len(result.Items) > 0 && result.Items[0].Price != "" {
			if t.given++; slices.ContainsFunc(l.Prices, func(want string) bool { return sameAmount(result.Items[0].Price, want) }) {
				t.right++
			}
		}
	}
	return listings, t.f1()
}

func ablation(data *dataSet) error {
	corpus := product.NewCorpus(data.names)
	fmt.Println("| stages | listings | product pages |\n| --- | --- | --- |")
	for _, row := range []struct {
		name    string
		options product.Options
	}{
		{"all, with a corpus", product.Options{Corpus: corpus}},
		{"all, with no corpus given (the default)", product.Options{}},
		{"without any corpus, the site's own too", product.Options{Corpus: corpus, Without: product.StageCorpus}},
		{"without metadata", product.Options{Corpus: corpus, Without: product.StageMetadata}},
		{"without hill climbing", product.Options{Corpus: corpus, Without: product.StageClimb}},
		{"without k-means", product.Options{Corpus: corpus, Without: product.StageCull}},
		{"without the site's other pages", product.Options{Corpus: corpus, Without: product.StageSite}},
	} {
		l, d := figures(data, row.options)
		fmt.Printf("| %s | %.3f | %.3f |\n", row.name, l, d)
	}
	return nil
}

// templates checks that saved templates give back the products that they were learned from.
func templates(data *dataSet) error {
	var shops, exact, products, given, extra int
	for _, shop := range data.shops {
		var l lesson.Lesson
		pages, found := pagesOf(shop), 0
		results, _ := product.FindAll(pages, product.Options{})
		for i, result := range results {
			l.Add(pages[i], result)
			found += len(result.Items)
		}
		if found == 0 {
			continue
		}
		_, report, err := l.Template(context.Background())
		if err != nil && !errors.Is(err, lesson.ErrNothing) {
			return err
		}
		shops, products, given, extra = shops+1, products+found, given+report.Given, extra+report.Extra
		if report.Exact() {
			exact++
		}
	}
	fmt.Printf("templates: exact for %d of %d shops; they give %d of %d products, and %d other rows\n", exact, shops, given, products, extra)
	return nil
}
