// Package lesson turns the products found on a shop's pages into a template,
// by giving them to the learner as examples.
package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

const (
	mostPages = 8   // of each kind
	mostRows  = 100 // of a listing that are given as examples; all are checked
	listField = "products"
)

// ErrNothing says that no template gives even one of the products.
var ErrNothing = errors.New("no template that gives these products could be learned")

// A Lesson collects a bounded sample of one shop's pages. The zero value is ready.
type Lesson struct {
	site       string
	pages      map[product.Kind][]example
	otherSites bool
}

type example struct {
	page     page.Page
	products []product.Product
}

// Add offers a page with what was found on it. The first site with products is the shop.
func (l *Lesson) Add(p page.Page, result product.Result) {
	if result.Kind == product.Nothing {
		return
	}
	if l.pages == nil {
		l.pages = map[product.Kind][]example{}
	}
	// A saved page that states no address may be of any site.
	if result.URL != "" {
		if l.site = cmp.Or(l.site, result.Site); l.site != result.Site {
			l.otherSites = true
			return
		}
	}
	if len(l.pages[result.Kind]) < mostPages {
		result.Items = slices.DeleteFunc(slices.Clone(result.Items), func(it product.Item) bool { return it.Related })
		// The learner tells pages apart by source, and links by the address they were resolved against.
		p.Source, p.URL = strconv.Itoa(len(l.pages[result.Kind])), result.URL
		l.pages[result.Kind] = append(l.pages[result.Kind], example{p, result.Products()})
	}
}

// A Report says how well a template does on the pages that it was learned from.
type Report struct {
	Site       string
	Kind       product.Kind
	OtherSites bool // pages of other sites were passed over
	Pages      int
	// Of the Products, the template gives Given with the same name and price, and Extra others.
	Products, Given, Extra int
}

// Template learns from the listings, or from the product pages if there is no
// listing, and checks the result with the matcher.
func (l *Lesson) Template(ctx context.Context) (*syntax.Template, Report, error) {
	kind := product.Listing
	if len(l.pages[kind]) == 0 {
		kind = product.ProductPage
	}
	examples := l.pages[kind]
	best := Report{Site: l.site, Kind: kind, OtherSites: l.otherSites, Pages: len(examples)}
	if len(examples) == 0 {
		return nil, best, ErrNothing
	}
	docs, pages := make([]*element.Doc, len(examples)), make([]*learn.Page, len(examples))
	for i, e := range examples {
		docs[i] = e.page.Scan()
		pages[i] = learn.NewPage(e.page.Source, e.page.URL, docs[i])
	}
	var chosen *syntax.Template
	// A field that is hard to learn must not cost the name and the price.
	for _, fields := range [][]string{
		{"name", "price", "list_price", "url", "image", "sku", "brand"}, {"name", "price", "url"}, {"name", "price"},
	} {
		template, _, err := learn.FromExamples(ctx, pages, records(examples, kind, fields), learn.Options{Keep: conversions(kind)})
		if errors.Is(err, learn.ErrNothing) {
			continue
		} else if err != nil {
			return nil, best, err
		}
		report, err := check(template, examples, docs, best)
		if err != nil {
			return nil, best, err
		}
		if report.Given > 0 && (chosen == nil || report.Given-report.Extra > best.Given-best.Extra) {
			chosen, best = template, report
		}
		if best.Exact() {
			break
		}
	}
	if chosen == nil {
		return nil, best, ErrNothing
	}
	return chosen, best, nil
}

// Exact reports whether the template gives all the products and no others.
func (r Report) Exact() bool { return r.Given > 0 && r.Given == r.Products && r.Extra == 0 }

func conversions(kind product.Kind) map[string]syntax.Binding {
	prefix := ""
	if kind == product.Listing {
		prefix = listField + "."
	}
	return map[string]syntax.Binding{prefix + "price": {Type: "price"}, prefix + "list_price": {Type: "price"}}
}

func records(examples []example, kind product.Kind, fields []string) (all []record.Record) {
	// A field that no product has would only be reported as lost.
	fields = slices.DeleteFunc(slices.Clone(fields), func(field string) bool {
		return !slices.ContainsFunc(examples, func(e example) bool {
			return slices.ContainsFunc(e.products, func(p product.Product) bool { return value(p, field) != nil })
		})
	})
	for _, e := range examples {
		all = append(all, record.Record{Source: e.page.Source, Fields: asExamples(kind, e.products, fields...)})
	}
	return all
}

// asExamples returns some keys of a page's products, of which there must be one, as
// the learner takes them: a list for a listing, and plain fields for a product page.
func asExamples(kind product.Kind, products []product.Product, fields ...string) record.Object {
	var rows []any
	for _, p := range products[:min(len(products), mostRows)] {
		var row record.Object
		for _, field := range fields {
			row.Set(field, value(p, field))
		}
		if rows = append(rows, row); kind == product.ProductPage {
			return row
		}
	}
	return record.Object{{Name: listField, Value: rows}}
}

func value(p product.Product, field string) any {
	v, _ := p.Object().Get(field)
	if amount, ok := v.(string); ok && (field == "price" || field == "list_price") {
		return money.Price{Amount: amount}
	}
	return v
}

// check counts the products that the template gives back.
func check(template *syntax.Template, examples []example, docs []*element.Doc, report Report) (Report, error) {
	program, err := match.Compile(template, match.Limits{})
	if err != nil {
		return report, fmt.Errorf("the learned template does not compile: %w", err)
	}
	report.Products, report.Given, report.Extra = 0, 0, 0
	for i, e := range examples {
		wanted := map[offer]int{}
		for _, p := range e.products {
			wanted[newOffer(p.Name, p.Price)]++
		}
		report.Products += len(e.products)
		result, err := program.Match(docs[i], match.Options{URL: e.page.URL})
		if err != nil {
			return report, err
		}
		for _, m := range result.Matches {
			for _, o := range offers(m.Fields) {
				if wanted[o]--; wanted[o] >= 0 {
					report.Given++
				} else {
					report.Extra++
				}
			}
		}
	}
	return report, nil
}

// An offer is a name and a price, whatever their spacing and trailing zeros.
type offer struct {
	name  string
	price float64
}

func newOffer(name, amount string) offer {
	price, err := strconv.ParseFloat(amount, 64)
	if err != nil {
		price = -1
	}
	return offer{strings.Join(strings.Fields(name), ""), price}
}

func offers(fields record.Object) (all []offer) {
	if rows, ok := fields.Get(listField); ok {
		list, _ := rows.([]any)
		for _, row := range list {
			if object, ok := row.(record.Object); ok {
				all = append(all, offers(object)...)
			}
		}
		return all
	}
	name, _ := fields.Get("name")
	price, _ := fields.Get("price")
	text, _ := name.(string)
	amount, _ := price.(money.Price)
	return []offer{newOffer(text, amount.Amount)}
}
