package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/userfile"
)

type productsFlags struct {
	in      inputFlags
	out     outputFlags
	db      keeper
	corpus  string
	options product.Options
}

func productsCommand(a *app) *cobra.Command {
	var f productsFlags
	cmd := &cobra.Command{
		Use:   "products [INPUT...]",
		Short: "Find products and prices on any shop's pages, with no template",
		Long: `Products reads pages of a shop that it has never seen. A listing gives its main
list in page order, a product page its one product, and any other page nothing.
Give several pages of a shop together: they teach each other.

The exit status is 1 if no page had a product.`,
		Example: `  websift products shop.html
  websift products pages/ --base-url https://shop.example/ -o products.csv
  websift products shop.html --explain`,
		RunE: func(_ *cobra.Command, args []string) error { return f.run(a, args) },
	}
	f.in.add(cmd)
	f.out.add(cmd)
	f.db.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.corpus, "corpus", "", "use the product names in `FILE` (a list, CSV or JSONL) as evidence")
	flags.BoolVar(&f.options.Related, "related", false, "add the products of carousels and sidebars")
	flags.BoolVar(&f.options.Explain, "explain", false, "show the ranked groups, their XPaths and each price's fate on standard error")
	return cmd
}

func (f *productsFlags) run(a *app, args []string) error {
	inputs, err := f.in.open(a, args)
	if err != nil {
		return err
	}
	if f.corpus != "" {
		names, err := userfile.Names(f.corpus)
		if err != nil {
			return fmt.Errorf("--corpus: %w", err)
		}
		f.options.Corpus = product.NewCorpus(names)
	}
	sink, err := f.out.objects(a, product.Shape)
	if err != nil {
		return err
	}
	if err := f.db.open(a); err != nil {
		return err
	}
	found := false
	var visits []store.Visit // of the pages whose results are still to come
	write := func(results []product.Result) error {
		for _, result := range results {
			if err := f.db.products(visits[0], result.Products()); err != nil {
				return err
			}
			visits = visits[1:]
			if result.Explanation != nil {
				a.notef("%s", strings.TrimSuffix(result.Explanation.String(), "\n"))
			}
			for _, it := range result.Items {
				found = true
				if err := sink.object(it.Object()); err != nil {
					return err
				}
			}
		}
		return nil
	}
	batch := product.Batch{Options: f.options}
	err = eachPage(a, inputs, batch.Read, func(p page.Page, r *product.Reading) error {
		visits = append(visits, f.db.visit(p))
		return write(batch.Add(r))
	})
	if err == nil {
		err = write(batch.Flush())
	}
	if err == nil && !found && a.status() != statusError {
		a.warnf("no products found; --explain shows why, and a shop that is drawn by scripts needs --render")
		a.noMatch()
	}
	return sink.close(f.db.close(err))
}
