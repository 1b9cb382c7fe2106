package jobs

import (
	"context"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
)

// Products emits what each page sells, in input order. Pages of one shop teach
// each other, so a result may wait for some later pages.
func Products(ctx context.Context, in *Input, options product.Options, emit func(page.Page, product.Result) error) error {
	var waiting []page.Page
	found, read := false, false
	pass := func(results []product.Result) error {
		for _, result := range results {
			p := waiting[0]
			waiting[0], waiting = page.Page{}, waiting[1:]
			found, read = found || len(result.Items) > 0, true
			if err := emit(p, result); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	batch := product.Batch{Options: options}
	err := Each(ctx, in, batch.Read, func(p page.Page, r *product.Reading) error {
		waiting = append(waiting, p)
		return pass(batch.Add(r))
	})
	if err == nil {
		err = pass(batch.Flush())
	}
	if err == nil && read && !found {
		in.tell(Notice{Level: Miss, Text: "no products found", Advice: "--explain shows why, and a shop that is drawn by scripts needs --render"})
	}
	return err
}
