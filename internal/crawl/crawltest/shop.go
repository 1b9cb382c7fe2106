// Package crawltest is an invented shop of any size, for tests and benchmarks.
package crawltest

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// Template finds a record on each of a Shop's product pages.
const Template = `<h1><variable name=name></h1>
<p class=price><variable name=price type=price></p>
<p class=sku><variable name=sku></p>
`

// PerList is the number of products on one page of a list.
const PerList = 24

// A Shop serves a home page, lists that link to their next pages and to
// products, and a page for each product. Pages are made when asked for.
type Shop struct {
	Products int
	// Filler is the number of review paragraphs on a product's page.
	Filler int
	// Raise is added to each price.
	Raise int
}

// Lists returns the number of list pages.
func (s Shop) Lists() int { return (s.Products + PerList - 1) / PerList }

// Pages returns the number of pages.
func (s Shop) Pages() int { return 1 + s.Lists() + s.Products }

// Name returns the name of product n, from 1.
func Name(n int) string {
	finishes := []string{"Copper", "Enamel", "Walnut", "Granite", "Linen", "Bamboo", "Steel"}
	things := []string{"Kettle", "Teapot", "Skillet", "Ladle", "Colander", "Grater", "Platter", "Whisk", "Mortar", "Sieve", "Tureen"}
	return fmt.Sprintf("%s %s No. %d", finishes[n%len(finishes)], things[n%len(things)], n)
}

// Price returns the price of product n, in euros.
func (s Shop) Price(n int) string { return fmt.Sprintf("%d.%02d", 5+n*37%200+s.Raise, n*5%100) }

func (s Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	kind, number, _ := strings.Cut(r.URL.Path[1:], "/")
	n, _ := strconv.Atoi(number)
	var title string
	var body strings.Builder
	switch {
	case r.URL.Path == "/":
		title = "Welcome"
		body.WriteString(`<h2>Welcome</h2><p>Things for the kitchen. <a href="/list/1">See them all</a>.</p>`)
	case kind == "list" && 1 <= n && n <= s.Lists():
		title = "Kitchen"
		s.list(&body, n)
	case kind == "product" && 1 <= n && n <= s.Products:
		title = Name(n)
		s.product(&body, n)
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	var menu strings.Builder
	for list := 1; list <= min(s.Lists(), 30); list++ {
		fmt.Fprintf(&menu, `<li class="menu-item"><a class="menu-link" href="/list/%d">Shelf %[1]d</a></li>`, list)
	}
	fmt.Fprintf(w, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>%s | Pantry</title><link rel="stylesheet" href="/shop.css"></head>
<body><header><a href="/">Pantry</a><nav><ul>%s</ul></nav></header><main>%s</main><footer><a href="/#top">Top</a></footer></body></html>`, title, &menu, &body)
}

func (s Shop) list(body *strings.Builder, n int) {
	body.WriteString(`<h2>Kitchen</h2><ul class="products">`)
	for p := (n-1)*PerList + 1; p <= min(n*PerList, s.Products); p++ {
		fmt.Fprintf(body, `<li class="product"><a href="/product/%d"><img src="/images/%[1]d.jpg" alt=""></a>
<h3><a href="/product/%[1]d?utm_source=list">%s</a></h3><span class="price">€%s</span></li>`, p, Name(p), s.Price(p))
	}
	body.WriteString("</ul>")
	for next := n + 1; next <= min(n+5, s.Lists()); next++ {
		fmt.Fprintf(body, `<a href="/list/%d">%[1]d</a> `, next)
	}
}

func (s Shop) product(body *strings.Builder, n int) {
	fmt.Fprintf(body, `<img src="/images/%d.jpg" alt=""><h1>%s</h1><p class="price">€%s</p><p class="sku">P-%[1]d</p>
<form action="/cart"><button>Add to cart</button></form><section class="reviews">`, n, Name(n), s.Price(n))
	for range s.Filler {
		body.WriteString(`<div class="review"><div class="review-head"><span class="stars" data-stars="4"><i></i><i></i></span><b>Does what it should</b></div>
<p class="review-text">It came well packed, feels solid in the hand and is easy to clean. We use it nearly every day and it still looks new.</p></div>`)
	}
	body.WriteString("</section>")
}
