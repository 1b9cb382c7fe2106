package studio

import (
	"context"
	"errors"
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	products "github.com/websift/websift/internal/product/lesson"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A shopPage is what one page sells.
type shopPage struct {
	product.Result
	// problem says why the page could not be read.
	problem string
}

// shop returns what each page sells. The first search that is not stopped is kept.
func (s *Session) shop(ctx context.Context) ([]shopPage, error) {
	if s.sold != nil {
		return s.sold, nil
	}
	pages, in, at := make([]shopPage, len(s.sheets)), s.shown(), 0
	in.Tell = func(n jobs.Notice) {
		if i := slices.IndexFunc(s.sheets, func(sh *sheet) bool { return sh.Source == n.Source }); i >= 0 && n.Level == jobs.Failure {
			pages[i].problem = n.Text
		}
	}
	err := jobs.Products(ctx, in, product.Options{}, func(p page.Page, result product.Result) error {
		for s.sheets[at].Source != p.Source { // one that failed is not emitted
			at++
		}
		pages[at].Result = result
		at++
		return nil
	})
	if err == nil {
		s.sold = pages
	}
	return pages, err
}

func (p shopPage) marks(doc *element.Doc) []mark {
	marks := []mark{}
	for item, it := range p.Items {
		for i, at := range []int{it.NameAt, it.PriceAt, it.ListPriceAt} {
			if at >= 0 && at < doc.Len() {
				marks = append(marks, mark{Path: productColumns[i], Item: item, From: at, To: doc.OuterEnd(at)})
			}
		}
	}
	return marks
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

func (s *Session) productsView(ctx context.Context) (productsView, error) {
	view := productsView{Table: table{Path: "products", Columns: []column{}, Rows: []row{}}}
	pages, err := s.shop(ctx)
	objects := make([][]record.Object, len(pages))
	for i, p := range pages {
		for _, item := range p.Items {
			objects[i] = append(objects[i], item.Object())
		}
	}
	for _, name := range productColumns {
		if slices.ContainsFunc(slices.Concat(objects...), func(o record.Object) bool { return valuesAt(o, name) != nil }) {
			view.Table.Columns = append(view.Table.Columns, column{Name: name, Path: name})
		}
	}
	for i, p := range pages {
		view.Pages = append(view.Pages, shopPageView{p.Kind, len(p.Items), p.marks(s.sheets[i].doc), p.problem})
		view.Table.add(i, objects[i], s.rowsShown())
	}
	return view, err
}

// adoptProducts makes fields of the products, as products --save-template does.
func (c *change) adoptProducts() error {
	pages, err := c.shop(c.ctx)
	if err != nil {
		return err
	}
	here := pages[c.Page]
	if len(here.Items) == 0 {
		return errors.New("no product was found on this page")
	}
	var shop products.Lesson
	shop.Add(c.sheets[c.Page].Page, here.Result)
	for i, p := range pages {
		if i != c.Page && p.Kind == here.Kind {
			shop.Add(c.sheets[i].Page, p.Result)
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
