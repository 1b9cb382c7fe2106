package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

func extractCommand(a *app) *cobra.Command {
	var (
		in     inputFlags
		out    outputFlags
		db     keeper
		choice choiceFlags
		lists  bool
		gather gatherFlags
		saveTo string
	)
	cmd := &cobra.Command{
		Use:   "extract INPUT...",
		Short: "Turn similar pages into a table, with no template",
		Long: `Extract compares pages of one site, finds the fields that vary between them,
names them from the page and prints one record a page. From a single list page
or table it gives the rows; --lists shows what else the page lists.

It learns from at most 40 pages and then reads them all. A page of another
layout is named and set aside, and makes the exit status 1.`,
		Example: `  websift extract films/
  websift extract films/ -o films.csv
  websift extract films/ --save-template film.sift
  websift extract https://example.com/results --rows --format csv
  websift extract https://example.com/results --lists
  websift extract https://example.com/results --list 2 --fields title,price:price
  websift extract https://example.com/jobs --paginate --details --db jobs.db -o jobs.csv`,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := choice.read(); err != nil {
				return err
			}
			if saveTo == "-" || saveTo != "" && saveTo == out.path {
				return errors.New("--save-template needs a file of its own; websift learn prints a template")
			}
			_, err := out.chosen(a)
			if err = errors.Join(err, refuseOverwrite(saveTo, args), refuseOverwrite(out.path, args)); err != nil {
				return err
			}
			inputs, err := in.open(a, args)
			if err != nil {
				return err
			}
			if lists {
				return showLists(a, inputs, choice.ExtractOptions, &out)
			}
			name := "extract"
			if saveTo != "" {
				name = store.TemplateName(saveTo)
			}
			if gather.learning.ExtractOptions = choice.ExtractOptions; gather.wanted() {
				return gather.run(a, inputs.Names, gatherRun{in: &in, out: &out, db: &db, template: crawl.Template{Name: name}, saveTo: saveTo})
			} else if gather.maxPages != 0 {
				return errors.New("--max-pages needs --paginate")
			}
			if err := db.open(a, &in.web); err != nil {
				return err
			}
			extraction, err := harvest.Extract(a.ctx, db.kept, inputs, gather.learning, db.keeping(name))
			if err != nil {
				return a.unlessNotLearned(err)
			}
			if saveTo != "" {
				extraction.TellLacks()
				if err := output.WriteFile(saveTo, []byte(extraction.Templates.Bundle().Text())); err != nil {
					return err
				}
			}
			if err := db.use(extraction.Keeping); err != nil {
				return err
			}
			shape := extraction.Templates.Root().Shape()
			sink, err := out.records(a, shape)
			if err != nil {
				return err
			}
			inputs.ReuseBuffers = true
			err = extraction.Each(a.ctx, func(p page.Page, fields record.Object) error {
				if fields == nil {
					return db.records(p, nil, false)
				}
				if shape.ListName() != "" {
					db.onward.See(inputs, p)
				}
				return cmp.Or(db.records(p, []record.Object{fields}, false), sink.record(record.Record{Source: p.Source, Fields: fields}))
			})
			if notice, goesOn := db.onward.Notice(); goesOn {
				defer a.tell(notice) // below the table
			}
			return sink.close(db.close(err))
		},
	}
	cmd.Flags().StringVar(&saveTo, "save-template", "", "keep what was learned in `FILE`, to edit and to use with match")
	cmd.Flags().BoolVar(&lists, "lists", false, "show the lists that the page has, best first")
	choice.add(cmd)
	out.add(cmd)
	out.addRows(cmd)
	db.add(cmd)
	db.drift.add(cmd)
	gather.add(cmd)
	gather.addLearning(cmd)
	in.add(cmd)
	for _, other := range []string{"list", "fields", "rows", "save-template", "db", "paginate", "details"} {
		cmd.MarkFlagsMutuallyExclusive("lists", other)
	}
	return cmd
}
