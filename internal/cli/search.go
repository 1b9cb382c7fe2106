package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/search"
	"github.com/websift/websift/internal/store"
)

func searchCommand(a *app) *cobra.Command {
	var (
		database string
		options  search.Options
		out      outputFlags
	)
	cmd := &cobra.Command{
		Use:   "search --db DB QUERY",
		Short: "Find stored products by name",
		Long: `Search ranks the products that crawl or products stored in a database.

Any text is a valid query. Word endings, accents, small typos and the hyphens
and spaces in a model number do not matter. An empty query ("") matches all.
Prices are only ever compared within one currency.`,
		Example: `  websift search --db shop.db wh-1000xm5
  websift search --db shop.db "electric kettle" --max-price 50 --currency EUR --sort price
  websift search --db shop.db headphones --group    # each product's offers together`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New(`give a QUERY, or "" for all products`)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if options.Limit < 1 {
				return fmt.Errorf("--limit must be from 1 to %d", search.MaxResults)
			}
			format, err := out.chosen(a)
			if err != nil {
				return err
			}
			db, err := store.OpenExisting(a.ctx, database)
			if err != nil {
				return err
			}
			defer db.Close()
			result, err := db.Search(a.ctx, strings.Join(args, " "), options)
			if err != nil {
				return err
			}
			if err := warnOfUnknownShops(a, db, options.Shops); err != nil {
				return err
			}
			shape := search.RowShape(options, format == "table")
			sink, err := out.objects(a, shape)
			if err != nil {
				return err
			}
			for _, row := range result.Rows(shape) {
				if err := sink.object(row); err != nil {
					return sink.close(err)
				}
			}
			switch {
			case len(result.Hits) == 0:
				a.noMatch()
				a.warnf("no product matches")
			case result.Partial:
				a.warnf("no product has every word; these are the nearest")
			}
			return sink.close(nil)
		},
	}
	requireDB(cmd, &database)
	flags := cmd.Flags()
	flags.IntVar(&options.Limit, "limit", search.DefaultLimit, "show at most `N` products")
	flags.StringVar(&options.MinPrice, "min-price", "", "leave out products cheaper than `AMOUNT`")
	flags.StringVar(&options.MaxPrice, "max-price", "", "leave out products dearer than `AMOUNT`")
	flags.StringVar(&options.Currency, "currency", "", "only prices in this `CODE`, such as EUR, or none")
	flags.StringArrayVar(&options.Shops, "shop", nil, "only this `HOST` and its subdomains (repeatable)")
	flags.StringVar((*string)(&options.Sort), "sort", string(search.Relevance), "the `ORDER`: relevance, price or price-desc")
	flags.BoolVar(&options.Group, "group", false, "put the offers of one product together, first the cheapest that can be bought")
	flags.BoolVar(&options.Gone, "gone", false, "include products that the shops no longer have")
	completeWith(cmd, "sort", string(search.Relevance), string(search.Cheapest), string(search.Dearest))
	out.add(cmd)
	return cmd
}

// warnOfUnknownShops keeps a misspelt shop from passing for one that lacks the product.
func warnOfUnknownShops(a *app, db *store.DB, shops []string) error {
	for _, shop := range shops {
		result, err := db.Search(a.ctx, "", search.Options{Shops: []string{shop}, Gone: true, Limit: 1})
		if err != nil {
			return err
		}
		if len(result.Hits) == 0 {
			a.warnf("--shop %s: %s has no products of that shop", shop, db)
		}
	}
	return nil
}
