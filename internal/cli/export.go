package cli

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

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
			case args[0] != "records" && (filter.Template != "" || filter.History):
				return errors.New("--template and --history select records")
			case args[0] != "records" && out.rows:
				return errors.New("--rows is for records; products and prices are rows anyway")
			case filter.Gone && (filter.History || args[0] == "prices"):
				return errors.New("a history has what is gone anyway, so it takes no --gone")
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
				if filter.Gone {
					sink, err := out.objects(a, append(slices.Clip(product.Shape), goneColumn))
					return export(a, sink, err, db.AllProducts(a.ctx, shop), func(p store.Product) error { return sink.object(withGone(p.Object(), p.GoneAt)) }, "products")
				}
				sink, err := out.objects(a, product.Shape)
				return export(a, sink, err, db.Products(a.ctx, shop), func(p store.Product) error { return sink.object(p.Object()) }, "products")
			case "prices":
				sink, err := out.objects(a, store.PriceShape)
				return export(a, sink, err, db.Prices(a.ctx, shop), func(p store.ProductPrice) error { return sink.object(p.Object()) }, "prices")
			}
			return exportRecords(a, db, filter, &out)
		},
	}
	requireDB(cmd, &address)
	cmd.Flags().StringVar(&shop, "shop", "", "only the products or prices of the shop at `HOST`")
	cmd.Flags().StringVar(&filter.Template, "template", "", "only the records of the template `NAME`")
	cmd.Flags().BoolVar(&filter.History, "history", false, "the records that newer values have replaced")
	cmd.Flags().BoolVar(&filter.Gone, "gone", false, "include what the sites no longer have, and add the column gone_at")
	out.add(cmd)
	out.addRows(cmd)
	return cmd
}

func exportRecords(a *app, db *store.DB, filter store.RecordFilter, out *outputFlags) (err error) {
	if filter.Template, err = db.TemplateNamed(a.ctx, filter.Template); err != nil {
		return err
	}
	templates, err := db.TemplatesOf(a.ctx, filter)
	if err != nil {
		return err
	}
	shape := store.CommonShape(templates)
	// A list page's record has only the items that it still shows.
	if list := shape.ListName(); filter.Gone && list != "" {
		shape, filter.Items = shape.Column(list).Fields, true
	}
	if filter.Gone && shape != nil {
		shape = append(slices.Clip(shape), goneColumn)
	}
	sink, err := out.records(a, shape)
	return export(a, sink, err, db.Records(a.ctx, filter), func(r store.Record) error {
		if filter.Gone {
			r.Fields = withGone(r.Fields, r.GoneAt)
		}
		return sink.record(r.Record)
	}, "records")
}

var goneColumn = record.Column{Name: "gone_at"}

func withGone(fields record.Object, at time.Time) record.Object {
	if at.IsZero() {
		return append(fields, record.Field{Name: goneColumn.Name})
	}
	return append(fields, record.Field{Name: goneColumn.Name, Value: at.Format(time.RFC3339)})
}

func export[T any](a *app, to *sink, openErr error, rows iter.Seq2[T, error], write func(T) error, what string) error {
	if openErr != nil {
		return openErr
	}
	for row, err := range rows {
		if err == nil {
			err = write(row)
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
