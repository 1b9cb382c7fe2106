package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

func extractCommand(a *app) *cobra.Command {
	var (
		in      inputFlags
		out     outputFlags
		db      keeper
		options jobs.ExtractOptions
		saveTo  string
	)
	cmd := &cobra.Command{
		Use:   "extract INPUT...",
		Short: "Turn similar pages into a table, with no template",
		Long: `Extract compares pages of one site, finds the fields that vary between them,
names them from the page and prints one record a page. From a single list page
or table it gives the rows.

It learns from at most 40 pages and then reads them all. A page of another
layout is named and set aside, and makes the exit status 1.`,
		Example: `  websift extract films/
  websift extract films/ -o films.csv
  websift extract films/ --save-template film.sift
  websift extract https://example.com/results --format csv`,
		RunE: func(_ *cobra.Command, args []string) error {
			if options.MaxFields < 0 {
				return errors.New("--max-fields must not be negative")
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
			extraction, err := jobs.Extract(a.ctx, inputs, options)
			if err != nil {
				return a.unlessNotLearned(err)
			}
			name, text, shape := "extract", extraction.Text(), extraction.Program.Shape()
			if saveTo != "" {
				name = templateName(saveTo)
				if err := output.WriteFile(saveTo, []byte(text)); err != nil {
					return err
				}
			}
			if err := db.openFor(a, name, text, shape); err != nil {
				return err
			}
			sink, err := out.records(a, shape)
			if err != nil {
				return err
			}
			inputs.ReuseBuffers = true
			return sink.close(db.close(extraction.Each(a.ctx, func(p page.Page, fields record.Object) error {
				if err := db.records(p, []record.Object{fields}); err != nil {
					return err
				}
				return sink.record(record.Record{Source: p.Source, Fields: fields})
			})))
		},
	}
	cmd.Flags().StringVar(&saveTo, "save-template", "", "keep what was learned in `FILE`, to edit and to use with match")
	cmd.Flags().IntVar(&options.MaxFields, "max-fields", 0,
		fmt.Sprintf("keep the best `N` fields (default %d, and every labelled one)", induce.DefaultMaxFields))
	out.add(cmd)
	db.add(cmd)
	in.add(cmd)
	return cmd
}
