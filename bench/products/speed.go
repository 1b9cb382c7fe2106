package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
)

// fastest times one core, and takes the best of a few runs.
func fastest(runs int, work func()) time.Duration {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	best := time.Duration(math.MaxInt64)
	for range runs {
		start := clock()
		work()
		best = min(best, clock()-start)
	}
	return best
}

func speed(data *dataSet) error {
	pages := pagesOf(data.details)
	for _, shop := range data.shops {
		pages = append(pages, pagesOf(shop)...)
	}
	var parsing, finding time.Duration
	var failure error
	size := 0
	for _, p := range pages {
		size += len(p.HTML)
		parsing += fastest(5, func() { _, _ = html.Parse(bytes.NewReader(p.HTML)) })
		finding += fastest(5, func() { _, failure = product.Find(p, nil, product.Options{}) })
		if failure != nil {
			return fmt.Errorf("%s: %w", p.Source, failure)
		}
	}
	fmt.Printf("%d pages, %.0f MB: parsing %v; parsing and finding products %v, %.2f times as long\n",
		len(pages), float64(size)/1e6, parsing.Round(time.Millisecond), finding.Round(time.Millisecond), float64(finding)/float64(parsing))

	short, err := timeListing(data.names, 1_000)
	if err != nil {
		return err
	}
	long, err := timeListing(data.names, 10_000)
	if err != nil {
		return err
	}
	fmt.Printf("a listing of 1,000 products %v; of 10,000 %v, %.1f times as long\n",
		short.Round(time.Millisecond), long.Round(time.Millisecond), float64(long)/float64(short))

	names := inventNames(data.names, 1_000_000)
	fmt.Printf("indexing a corpus of a million names %v\n", fastest(1, func() { product.NewCorpus(names) }).Round(time.Millisecond))
	return nil
}

// timeListing runs short listings more often, so that both sizes pay for collecting garbage.
func timeListing(names []string, count int) (time.Duration, error) {
	var body bytes.Buffer
	for i, name := range inventNames(names, count) {
		fmt.Fprintf(&body, `<li class="tile"><a href="/p/%d"><img src="/i/%[1]d.jpg"></a><h3><a href="/p/%[1]d">%s</a></h3>
			<p><del>$%d.00</del> <span class="price">$%d.99</span></p><button>Add to cart</button></li>`, i, html.EscapeString(name), i+30, i+20)
	}
	p := page.Page{URL: "https://shop.example/", HTML: []byte("<h1>Everything</h1><ul>" + body.String() + "</ul>")}
	var result product.Result
	var err error
	repeats := 10_000 / count
	elapsed := fastest(5, func() {
		for range repeats {
			result, err = product.Find(p, nil, product.Options{})
		}
	})
	if err == nil && len(result.Items) != count {
		err = fmt.Errorf("found %d of %d products", len(result.Items), count)
	}
	return elapsed / time.Duration(repeats), err
}

// inventNames joins halves of real names, and adds a model number so that the vocabulary grows too.
func inventNames(real []string, count int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	names := make([]string, count)
	for i := range names {
		a, b := strings.Fields(real[random.IntN(len(real))]), strings.Fields(real[random.IntN(len(real))])
		names[i] = fmt.Sprintf("%s %s m%x", strings.Join(a[:(len(a)+1)/2], " "), strings.Join(b[len(b)/2:], " "), random.IntN(count))
	}
	return names
}
