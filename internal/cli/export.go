package cli

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

func exportCommand(a *app) *cobra.Command {
	var (
		address, shop string
		filter        store.RecordFilter
		out           outputFlags
	)
	cmd := &cobra.Command{
		Use:   "export --db DB products|records|prices",
		Short: "Write out what a database holds",
		Long: `Export writes a database's products, its records, or each product's history
of prices. It may run while a crawl is filling the database.`,
		Example: `  websift export --db shop.db products -o products.xlsx
  websift export --db films.db records --template film --format csv`,
		ValidArgs: []string{"products", "records", "prices"},
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1 || !slices.Contains(cmd.ValidArgs, args[0]):
				return errors.New("say what to export: products, records or prices")
			case args[0] == "records" && shop != "":
				return errors.New("--shop selects products and prices, not records")
			case args[0] != "records" && filter != store.RecordFilter{}:
				return errors.New("--template and --history select records")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			db, err := store.OpenExisting(a.ctx, address)
			if err != nil {
				return err
			}
			defer db.Close()
			if strings.Contains(shop, ".") {
				shop = store.ShopName(shop)
			}
			switch args[0] {
			case "products":
				sink, err := out.objects(a, product.Shape)
				return export(a, sink, err, db.Products(a.ctx, shop), store.Product.Object, "products")
			case "prices":
				sink, err := out.objects(a, store.PriceShape)
				return export(a, sink, err, db.Prices(a.ctx, shop), store.ProductPrice.Object, "prices")
			}
			shape, err := storedShape(a, db, &filter)
			if err != nil {
				return err
			}
			sink, err := out.records(a, shape)
			return export(a, sink, err, db.Records(a.ctx, filter), func(r store.Record) record.Object { return output.Row(r.Record) }, "records")
		},
	}
	requireDB(cmd, &address)
	cmd.Flags().StringVar(&shop, "shop", "", "only the products or prices of the shop at `HOST`")
	cmd.Flags().StringVar(&filter.Template, "template", "", "only the records of the template `NAME`")
	cmd.Flags().BoolVar(&filter.History, "history", false, "the records that newer values have replaced")
	out.add(cmd)
	return cmd
}

// storedShape also lets a template be named by its file.
func storedShape(a *app, db *store.DB, filter *store.RecordFilter) (record.Shape, error) {
	if filter.Template != "" {
		known, err := db.Templates(a.ctx, "")
		if err != nil {
			return nil, err
		}
		var names []string
		for _, template := range known {
			names = append(names, template.Name)
		}
		slices.Sort(names)
		if !slices.Contains(names, filter.Template) {
			filter.Template = templateName(filter.Template)
		}
		if !slices.Contains(names, filter.Template) {
			return nil, fmt.Errorf("%s has no template %q; its templates are %q", db, filter.Template, slices.Compact(names))
		}
	}
	templates, err := db.TemplatesOf(a.ctx, *filter)
	return store.CommonShape(templates), err
}

func export[T any](a *app, to *sink, openErr error, rows iter.Seq2[T, error], object func(T) record.Object, what string) error {
	if openErr != nil {
		return openErr
	}
	for row, err := range rows {
		if err == nil {
			err = to.object(object(row))
		}
		if err != nil {
			return to.close(err)
		}
	}
	if !to.used {
		a.warnf("no such %s are stored", what)
		a.noMatch()
	}
	return to.close(nil)
}
