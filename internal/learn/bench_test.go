package learn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
)

// shopPage returns a product page of about the given size, most of it menus
// and carousels that repeat the product's values.
func shopPage(n, size int) (html, fields string) {
	name, price, brand := fill("Kettle Mark %d", n), fill("$%d.95", 20+n), fill("Brand %c", 'A'+n%26)
	var b strings.Builder
	fmt.Fprintf(&b, `<html lang=en><head><title>%s | Tinker Yard</title><meta property=og:title content="%[1]s"></head><body>`, name)
	filler := func(until int) {
		for i := 0; b.Len() < until; i++ {
			fmt.Fprintf(&b, `<section class="shelf s%d"><h3>Shelf %[1]d</h3><ul class=tiles>`, i)
			for j := range 8 {
				fmt.Fprintf(&b, `<li class="tile css-%x"><a href="/p/%d" title="See more"><img src="/i/%[2]d.jpg" alt=""><span class=name>Pan %[2]d</span></a>`+
					`<span class=maker>Brand %c</span><span class=price>$%d.95</span></li>`, 7919*(i+j+99), 8*i+j, 'A'+(i+j)%26, 10+(i*j)%90)
			}
			b.WriteString(`</ul></section>`)
		}
	}
	filler(size / 2)
	fmt.Fprintf(&b, `<main><h1>%s</h1><div class=buy><span class=price>%s</span></div><dl><dt>Brand:<dd>%s<dt>Code:<dd>K-%d</dl><ul class=points>`, name, price, brand, 100+n)
	for i := range 6 {
		fmt.Fprintf(&b, `<li>Point %d of kettle %d</li>`, i, n)
	}
	b.WriteString(`</ul><div id=reviews>`)
	for i := range 10 {
		fmt.Fprintf(&b, `<article><b>Reader %d-%d</b><i>%d</i><p>Boils well, take %[1]d.</p></article>`, i, n, 1+i%5)
	}
	b.WriteString(`</div></main>`)
	filler(size)
	return b.String(), fill(`{"name":%q,"price":%q,"brand":%q,"code":"K-%d","points":["Point 0 of kettle %d","Point 1 of kettle %[5]d"],`+
		`"reviews":[{"by":"Reader 0-%[5]d","stars":"1"},{"by":"Reader 1-%[5]d","stars":"2"}]}`, name, price, brand, 100+n, n)
}

func shop(t testing.TB, pages, labelled, size int) ([]*learn.Page, []record.Record) {
	t.Helper()
	var html, fields []string
	for n := range pages {
		page, example := shopPage(n, size)
		html, fields = append(html, page), append(fields, example)
	}
	return pagesOf(html...), examplesOf(t, fields[:labelled]...)
}

// BenchmarkFromExamples learns six fields, a list and rows among them, from
// scanned pages of 300 KB.
func BenchmarkFromExamples(b *testing.B) {
	for _, c := range [][2]int{{3, 3}, {30, 3}, {30, 30}} {
		b.Run(fill("pages=%d/labelled=%d", c[0], c[1]), func(b *testing.B) {
			scanned, examples := shop(b, c[0], c[1], 300_000)
			for b.Loop() {
				var pages []*learn.Page
				for _, p := range scanned {
					pages = append(pages, learn.NewPage(p.Source, p.URL, p.Doc))
				}
				if _, report, err := learn.FromExamples(b.Context(), pages, examples, learn.Options{}); err != nil || report.Lost() != nil {
					b.Fatal(err, report.Lost())
				}
			}
		})
	}
}

// BenchmarkField learns one field on 40 pages that are kept between calls, as a
// click in the studio does.
func BenchmarkField(b *testing.B) {
	pages, examples := shop(b, 40, 1, 300_000)
	for _, name := range []string{"name", "price", "points", "reviews"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if field, err := learn.Field(b.Context(), name, pages, examples, learn.Options{}); err != nil || field.Found != len(pages) {
					b.Fatal(err, field)
				}
			}
		})
	}
}
