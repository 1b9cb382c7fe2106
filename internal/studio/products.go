package studio

import (
	"errors"
	"slices"

	"github.com/websift/websift/internal/product"
	products "github.com/websift/websift/internal/product/lesson"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A shopPage is what one page sells.
type shopPage struct {
	result   product.Result
	kind     product.Kind
	products []product.Product
	marks    []mark
	err      error
}

func (s *Session) findProducts() []shopPage {
	results, errs := product.FindAll(s.config.Pages, product.Options{})
	var pages []shopPage
	for i, result := range results {
		doc := s.sheets[i].doc
		p := shopPage{result: result, kind: result.Kind, products: result.Products(), marks: []mark{}, err: errs[i]}
		for item, it := range result.Items {
			for i, at := range []int{it.NameAt, it.PriceAt, it.ListPriceAt} {
				if at >= 0 && at < doc.Len() {
					p.marks = append(p.marks, mark{Path: productColumns[i], Item: item, From: at, To: doc.OuterEnd(at)})
				}
			}
		}
		pages = append(pages, p)
	}
	return pages
}

// productColumns starts with those that are marked on the page.
var productColumns = []string{"name", "price", "list_price", "currency", "availability", "brand", "sku", "url", "confidence"}

type productsView struct {
	Table table          `json:"table"`
	Pages []shopPageView `json:"pages"`
}

type shopPageView struct {
	Kind    product.Kind `json:"kind"`
	Count   int          `json:"count"`
	Marks   []mark       `json:"marks"`
	Problem string       `json:"problem,omitempty"`
}

func (s *Session) productsView() productsView {
	view := productsView{Table: table{Path: "products", Rows: []row{}}}
	for _, name := range productColumns {
		given := func(p product.Product) bool { return valuesAt(p.Object(), name) != nil }
		if slices.ContainsFunc(s.shop(), func(p shopPage) bool { return slices.ContainsFunc(p.products, given) }) {
			view.Table.Columns = append(view.Table.Columns, column{Name: name, Path: name})
		}
	}
	if view.Table.Columns == nil {
		view.Table.Columns = []column{}
	}
	for page, p := range s.shop() {
		v := shopPageView{Kind: p.kind, Count: len(p.products), Marks: p.marks}
		if p.err != nil {
			v.Problem = p.err.Error()
		}
		objects := make([]record.Object, len(p.products))
		for i, found := range p.products {
			objects[i] = found.Object()
		}
		view.Pages = append(view.Pages, v)
		view.Table.add(page, objects, s.rowsShown())
	}
	return view
}

// adoptProducts makes fields of the products, as products --save-template does.
func (c *change) adoptProducts() error {
	here := c.shop()[c.Page]
	if len(here.products) == 0 {
		return errors.New("no product was found on this page")
	}
	var shop products.Lesson
	shop.Add(c.sheets[c.Page].Page, here.result)
	for i, p := range c.shop() {
		if i != c.Page && p.kind == here.kind {
			shop.Add(c.sheets[i].Page, p.result)
		}
	}
	template, report, err := shop.Template(c.ctx)
	if err != nil {
		return err
	}
	c.next.label = "add the products"
	c.reply.say("Made fields of the products.")
	if !report.Exact() {
		c.reply.doubt("They give %d of the %s that they were learned from, and %s.", report.Given, count(report.Products, "product"), count(report.Extra, "other"))
	}
	return c.adopt(syntax.Print(template), c.next.guessed)
}
