package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/product/lesson"
)

// A tally counts the answers of one shop, or of some product pages.
type tally struct {
	answers []answer
	wanted  int
}

type answer struct {
	confidence float64
	right      bool
}

func (t tally) right() (count int) {
	for _, a := range t.answers {
		if a.right {
			count++
		}
	}
	return count
}

// f1 is 1 for silence where nothing is sold.
func (t tally) f1() float64 {
	if len(t.answers)+t.wanted == 0 {
		return 1
	}
	return 2 * float64(t.right()) / float64(len(t.answers)+t.wanted)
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
				left = slices.Delete(left, at, at+1)
			}
			if at >= 0 || !sameName(got.Name, l.Other...) {
				t.answers = append(t.answers, answer{got.Confidence, at >= 0})
			}
		}
	}
	return t
}

func scoreDetail(l labelled, options product.Options) tally {
	results, _ := product.FindAll([]page.Page{l.page}, options)
	return judgeDetail(l, results[0])
}

// judgeDetail judges the first product's price.
func judgeDetail(l labelled, result product.Result) (t tally) {
	t.wanted = min(len(l.Prices), 1)
	if items := result.Items; len(items) > 0 && items[0].Price != "" {
		right := slices.ContainsFunc(l.Prices, func(want string) bool { return sameAmount(items[0].Price, want) })
		t.answers = []answer{{items[0].Confidence, right}}
	}
	return t
}

// figures returns the mean F1 of a shop and the F1 of product pages, over all
// of the data, the part used for tuning, and the part held back.
func figures(data *dataSet, options product.Options) (listings, details [3]float64) {
	var shops [3]float64
	var pooled [3]tally
	parts := func(index int) []int {
		if heldBack(index) {
			return []int{0, 2}
		}
		return []int{0, 1}
	}
	for i, shop := range data.shops {
		f1 := scoreShop(shop, options).f1()
		for _, part := range parts(i) {
			listings[part], shops[part] = listings[part]+f1, shops[part]+1
		}
	}
	for i, l := range data.details {
		t := scoreDetail(l, options)
		for _, part := range parts(i) {
			pooled[part] = tally{append(pooled[part].answers, t.answers...), pooled[part].wanted + t.wanted}
		}
	}
	for part := range shops {
		listings[part], details[part] = listings[part]/shops[part], pooled[part].f1()
	}
	return listings, details
}

func ablation(data *dataSet) error {
	corpus := product.NewCorpus(data.names)
	fmt.Println("| stages | listings | tuned | held back | product pages | tuned | held back |\n| --- | --- | --- | --- | --- | --- | --- |")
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
		fmt.Printf("| %s | %.3f | %.3f | %.3f | %.3f | %.3f | %.3f |\n", row.name, l[0], l[1], l[2], d[0], d[1], d[2])
	}
	return nil
}

func calibration(data *dataSet) error {
	var listed, single []answer
	for _, shop := range data.shops {
		listed = append(listed, scoreShop(shop, product.Options{}).answers...)
	}
	for _, l := range data.details {
		single = append(single, scoreDetail(l, product.Options{}).answers...)
	}
	fmt.Println("| confidence | right on listings | right on product pages |\n| --- | --- | --- |")
	for _, band := range [][2]float64{{0.9, 1}, {0.7, 0.9}, {0, 0.7}} {
		share := func(answers []answer) string {
			t := tally{answers: slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return a.confidence < band[0] || a.confidence >= band[1] })}
			return fmt.Sprintf("%d of %d", t.right(), len(t.answers))
		}
		fmt.Printf("| %.1f to %.1f | %s | %s |\n", band[0], band[1], share(listed), share(single))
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
		_, report, err := l.Template()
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
