package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/search"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/syntax"
)

// defaultMaxPages keeps a call from running for hours unasked.
const defaultMaxPages = 10

// text spells an argument that may be a number or a word.
func text(argument any) string {
	if number, ok := argument.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	word, _ := argument.(string)
	return word
}

func number(n int) json.Number { return json.Number(strconv.Itoa(n)) }

func (c *call) read(ctx context.Context, args readArgs) error {
	in, err := c.input(args.pageArgs)
	if err != nil {
		return err
	}
	return jobs.Read(ctx, in, jobs.ReadOptions{Plain: args.Plain, Data: args.Data}, func(r jobs.Reading) error {
		r.Source = c.roots.short(r.Source)
		return c.add(r.Object())
	})
}

func (c *call) tables(ctx context.Context, args tablesArgs) error {
	in, err := c.input(args.pageArgs)
	if err != nil {
		return err
	}
	return jobs.Tables(ctx, in, jobs.TablesOptions{Table: text(args.Table)}, func(t record.Table) error {
		t.Source = c.roots.short(t.Source)
		return c.add(t.Object())
	})
}

func (c *call) products(ctx context.Context, args productsArgs) error {
	in, err := c.input(args.pageArgs)
	if err != nil {
		return err
	}
	options := product.Options{Related: args.Related, Variants: args.Variants}
	return jobs.Products(ctx, in, options, func(_ page.Page, found product.Result) (err error) {
		for _, item := range found.Items {
			item.Source = c.roots.short(item.Source)
			err = cmp.Or(err, c.add(options.Object(item)))
		}
		return err
	})
}

func (a choiceArgs) options() (options jobs.ExtractOptions, err error) {
	options.List, options.Typed, options.MaxFields = text(a.List), a.Typed, max(a.MaxFields, 0)
	if len(a.Fields) > 0 {
		options.Fields, err = jobs.ParseFields(strings.Split(strings.Join(a.Fields, ","), ","))
	}
	return options, err
}

func (c *call) extract(ctx context.Context, args extractArgs) error {
	in, err := c.input(args.pageArgs)
	options, badFields := args.options()
	save, badName := c.roots.saving(args.SaveTemplate, args.Overwrite)
	if err = errors.Join(err, badFields, badName); err != nil {
		return err
	}
	switch {
	case args.Lists:
		lists, err := jobs.Lists(ctx, in, options)
		for _, list := range lists {
			err = cmp.Or(err, c.add(list))
		}
		return err
	case args.Paginate || args.Details:
		learning := harvest.Learning{ExtractOptions: options, Paginate: args.Paginate, Details: args.Details}
		return c.gather(ctx, args.Inputs, crawl.Template{}, learning, args.MaxPages, args.Rows, save)
	}
	extraction, err := jobs.Extract(ctx, in, options)
	if err != nil {
		return err
	}
	if save.path != "" {
		extraction.TellLacks(in)
	}
	if err := c.save(save, extraction.Text()); err != nil {
		return err
	}
	return extraction.Each(ctx, func(p page.Page, fields record.Object) error {
		return c.addRecord(extraction.Program.Shape(), record.Record{Source: p.Source, Fields: fields}, args.Rows)
	})
}

func (c *call) save(to saving, template string) error {
	if to.path != "" {
		c.head.Set("saved", c.roots.short(to.path))
	}
	return to.write(template)
}

// gather goes through a paged list.
func (c *call) gather(ctx context.Context, urls []string, template crawl.Template, learning harvest.Learning, maxPages int, asRows bool, save saving) error {
	options := harvest.Options{URLs: urls, Settings: crawl.DefaultSettings(), Learning: learning, Tell: c.tell, Warn: c.warn}
	template.Name = "extract"
	options.Settings.Fetch, options.Settings.Template, options.Settings.MaxLists = c.Fetch, &template, cmp.Or(max(maxPages, 0), defaultMaxPages)
	gathered, err := harvest.Prepare(ctx, options)
	if err != nil {
		return err
	}
	defer gathered.Close()
	if save.path != "" {
		// The template of the details goes beside it, under the same rules.
		bundle, err := gathered.Bundle().MovedTo(save.path)
		if err != nil {
			return err
		}
		for path, text := range bundle.Files {
			to, err := c.roots.saving(filepath.FromSlash(path), save.replace)
			if err == nil {
				err = to.write(text)
			}
			if err != nil {
				return err
			}
		}
		c.head.Set("saved", c.roots.short(save.path))
	}
	if err := gathered.Run(ctx); err != nil {
		return err
	}
	for row, err := range gathered.Rows(ctx) {
		if err == nil {
			err = c.addRecord(gathered.Shape(), row, asRows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *call) examples(args learnArgs) (e jobs.Examples, err error) {
	if e.Records, e.File, err = c.records(args.Examples); err != nil {
		return e, err
	}
	if len(args.Example) > 0 {
		fields, err := learn.ParsePairs(args.Example)
		if err != nil {
			return e, fmt.Errorf("example %w", err)
		}
		e.Records = append(e.Records, record.Record{Fields: fields})
	}
	e.Types, err = jobs.ParseTypes(args.Type)
	return e, err
}

func (c *call) learn(ctx context.Context, args learnArgs) error {
	in, err := c.input(args.pageArgs)
	options, badFields := args.options()
	examples, badExamples := c.examples(args)
	save, badName := c.roots.saving(args.Output, args.Overwrite)
	if err = errors.Join(err, badFields, badExamples, badName); err != nil {
		return err
	}
	learned, err := jobs.Learn(ctx, in, jobs.LearnOptions{Examples: examples, ExtractOptions: options})
	if err != nil {
		return err
	}
	c.head.Set("pages", number(learned.Pages))
	if err := c.offer(save, learned.Text()); err != nil {
		return err
	}
	for _, field := range learned.Fields {
		sample := strings.ToValidUTF8(field.Sample[:min(len(field.Sample), longestLine)], "")
		err = cmp.Or(err, c.add(record.Object{{Name: "field", Value: field.Name}, {Name: "pages", Value: number(field.Pages)}, {Name: "sample", Value: sample}}))
	}
	return err
}

// offer saves a template, and shows it unless it is long.
func (c *call) offer(to saving, template string) error {
	if len(template) <= answerBytes/2 {
		c.head.Set("template", template)
	} else if to.path == "" {
		c.warn(`the template is too long to show: save it with "output"`)
	}
	return c.save(to, template)
}

func (c *call) match(ctx context.Context, args matchArgs) error {
	in, err := c.input(args.pageArgs)
	templates, badTemplate := c.templates(args.Template)
	if err = errors.Join(err, badTemplate); err != nil {
		return err
	}
	if templates.Gathers() && !slices.ContainsFunc(args.Inputs, func(name string) bool { return !page.IsURL(name) }) {
		return c.gather(ctx, args.Inputs, crawl.Template{Bundle: templates.Bundle(), All: args.All}, harvest.Learning{}, args.MaxPages, args.Rows, saving{})
	}
	options := jobs.MatchOptions{Program: templates.Root(), All: args.All, Explain: args.Explain, Follow: c.follower(ctx, templates)}
	return jobs.Match(ctx, in, options, func(p page.Page, m jobs.Matched) (err error) {
		for _, fields := range m.Records {
			err = cmp.Or(err, c.addRecord(options.Program.Shape(), record.Record{Source: p.Source, Fields: fields}, args.Rows))
		}
		return err
	})
}

func (c *call) check(ctx context.Context, args checkArgs) error {
	in, err := c.input(args.pageArgs)
	past, badPast := c.past(args.Template, args.Records, args.All)
	if err = errors.Join(err, badPast); err != nil {
		return err
	}
	report, err := jobs.Check(ctx, in, jobs.CheckOptions{Past: past, MinMatched: drift.DefaultMinMatched})
	if err != nil {
		return err
	}
	c.head = record.Object{{Name: "drift", Value: report.Drift}, {Name: "pages", Value: number(report.Pages)}, {Name: "matched", Value: number(report.Matched)}}
	return c.add(record.Object{{Name: "report", Value: c.roots.short(report.String())}})
}

func (c *call) repair(ctx context.Context, args repairArgs) error {
	in, err := c.input(args.pageArgs)
	past, badPast := c.past(args.Template, args.Records, args.All)
	save, badName := c.roots.saving(args.Output, args.Overwrite)
	if err = errors.Join(err, badPast, badName); err != nil {
		return err
	}
	if past.Records == nil {
		return errors.New(`repair needs "records" from before the change; with none, use learn`)
	}
	repair, err := jobs.Repair(ctx, in, past)
	if err != nil {
		return err
	}
	if repair.Template == nil {
		return errors.New("no field was found on these pages")
	}
	c.head = record.Object{{Name: "changed", Value: repair.Changed}, {Name: "pages", Value: number(repair.Pages)}}
	for _, finding := range repair.Remaining {
		c.warn("still unlike the earlier records: " + finding.Message)
	}
	err = c.offer(save, syntax.Print(repair.Template))
	for _, field := range repair.Fields {
		err = cmp.Or(err, c.add(record.Object{
			{Name: "field", Value: field.Name}, {Name: "outcome", Value: string(field.Outcome)}, {Name: "pages", Value: number(field.Found)},
			{Name: "was", Value: field.Was}, {Name: "now", Value: field.Now},
		}))
	}
	return err
}

func (c *call) search(ctx context.Context, args searchArgs) error {
	const most = 100
	options := search.Options{
		MinPrice: text(args.MinPrice), MaxPrice: text(args.MaxPrice), Currency: args.Currency, Shops: args.Shop,
		Sort: search.Order(args.Sort), Group: args.Group, Gone: args.Gone, Limit: most,
	}
	found, err := c.DB.Search(ctx, args.Query, options)
	if err != nil {
		return err
	}
	if found.Partial {
		c.warn("no product has every word; these are the nearest")
	}
	if len(found.Hits) == most {
		c.warn(fmt.Sprintf("only the first %d products are given: narrow the search for others", most))
	}
	for _, row := range found.Rows(search.RowShape(options, false)) {
		err = cmp.Or(err, c.add(row))
	}
	return err
}

func (c *call) changes(ctx context.Context, args changesArgs) (err error) {
	filter := store.ChangeFilter{Latest: args.Since == ""}
	if filter.Template, err = c.DB.TemplateNamed(ctx, args.Template); err != nil {
		return err
	}
	if args.Since != "" {
		if filter.Since, err = harvest.ParseSince(args.Since); err != nil {
			return fmt.Errorf("since: %w", err)
		}
	}
	for change, err := range c.DB.Changes(ctx, filter) {
		if err == nil {
			err = c.add(change.Object())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
