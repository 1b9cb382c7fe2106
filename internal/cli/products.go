package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/product/lesson"
	"github.com/websift/websift/internal/syntax"
	"github.com/websift/websift/internal/userfile"
)

type productsFlags struct {
	in       inputFlags
	out      outputFlags
	db       keeper
	corpus   string
	template string
	options  product.Options

	lesson lesson.Lesson
	found  bool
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
  websift products shop.html --explain
  websift products pages/ --save-template shop.sift`,
		RunE: func(_ *cobra.Command, args []string) error { return f.run(a, args) },
	}
	f.in.add(cmd)
	f.out.add(cmd)
	f.db.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.corpus, "corpus", "", "use the product names in `FILE` (a list, CSV or JSONL) as evidence")
	flags.BoolVar(&f.options.Related, "related", false, "add the products of carousels and sidebars")
	flags.BoolVar(&f.options.Variants, "variants", false, "give a product page a row for each size or colour")
	flags.BoolVar(&f.options.Explain, "explain", false, "show the ranked groups, their XPaths and each price's fate on standard error")
	flags.StringVar(&f.template, "save-template", "", "also write a template for the shop's listings, or else its product pages, to `FILE`")
	return cmd
}

func (f *productsFlags) run(a *app, args []string) error {
	read := append(slices.Clone(args), f.corpus)
	if err := refuseOverwrite(f.out.path, read); err != nil {
		return err
	}
	if refuseOverwrite(f.template, read) != nil || f.template != "" && f.template == f.out.path {
		return fmt.Errorf("--save-template %s would replace an input or the output; give it a name of its own, such as shop.sift", f.template)
	}
	if f.template != "" && f.options.Variants {
		return errors.New("--save-template cannot keep --variants: a template gives a product page one row")
	}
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
	sink, err := f.out.objects(a, f.options.Shape())
	if err != nil {
		return err
	}
	if err := f.db.open(a, &f.in.web); err != nil {
		return err
	}
	inputs.Before = func(p page.Page) {
		if len(p.HTML) >= largePage {
			collectGarbageEarly()
		}
	}
	write := func(p page.Page, result product.Result) error { return f.write(a, sink, p, result) }
	if err := jobs.Products(a.ctx, inputs, f.options, write); err != nil {
		return sink.close(f.db.close(err))
	}
	if err := sink.close(f.db.close(nil)); err != nil || f.template == "" || !f.found {
		return err
	}
	return f.saveTemplate(a)
}

func (f *productsFlags) write(a *app, sink *sink, p page.Page, result product.Result) error {
	if result.Explanation != nil {
		a.notef("%s", strings.TrimSuffix(result.Explanation.String(), "\n"))
	}
	if f.template != "" {
		f.lesson.Add(p, result)
	}
	for _, it := range result.Items {
		f.found = true
		if err := sink.object(f.options.Object(it)); err != nil {
			return err
		}
	}
	if !f.db.wanted() {
		return nil
	}
	return f.db.products(p, result.Products())
}

func (f *productsFlags) saveTemplate(a *app) error {
	template, report, err := f.lesson.Template(a.ctx)
	if errors.Is(err, lesson.ErrNothing) {
		a.warnf("%s is not written: %v", f.template, err)
		a.noMatch()
		return nil
	}
	if err != nil {
		return err
	}
	if err := output.WriteFile(f.template, []byte(syntax.Print(template))); err != nil {
		return err
	}
	a.notef("%s gives %d of the %d products on %s", f.template, report.Given, report.Products, english.Plural(report.Pages, string(report.Kind), ""))
	if report.Extra > 0 {
		a.warnf("warning: it also gives %s that were not found; correct it by hand or in the studio", english.Plural(report.Extra, "row", ""))
	}
	if report.OtherSites {
		a.warnf("warning: it is for %s only; give one shop's pages at a time", report.Site)
	}
	return nil
}
