package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func extractCommand(a *app) *cobra.Command {
	var (
		in      inputFlags
		out     outputFlags
		run     extractRun
		options induce.Options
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
			template, report, err := induceTemplate(a, inputs, options)
			if err != nil || template == nil {
				return err
			}
			if err := run.prepare(a, template, report, saveTo); err != nil {
				return err
			}
			sink, err := out.records(a, run.program.Shape())
			if err != nil {
				return err
			}
			return sink.close(run.db.close(run.all(a, inputs, sink)))
		},
	}
	cmd.Flags().StringVar(&saveTo, "save-template", "", "keep what was learned in `FILE`, to edit and to use with match")
	cmd.Flags().IntVar(&options.MaxFields, "max-fields", 0,
		fmt.Sprintf("keep the best `N` fields (default %d, and every labelled one)", induce.DefaultMaxFields))
	out.add(cmd)
	run.db.add(cmd)
	in.add(cmd)
	return cmd
}

// induceTemplate learns from a sample of the inputs. If it finds nothing it
// says so, and returns neither a template nor an error.
func induceTemplate(a *app, inputs *page.Inputs, options induce.Options) (*syntax.Template, induce.Report, error) {
	pages, err := samplePages(a, inputs, induce.SampleSize)
	if err != nil {
		return nil, induce.Report{}, err
	}
	template, report, err := induce.FromPages(pages, options)
	for _, source := range report.Strays {
		warnStray(a, source)
	}
	if errors.Is(err, induce.ErrNoFields) {
		a.warnf("%v", err)
		a.noMatch()
		return nil, report, nil
	}
	return template, report, errors.Join(err, a.ctx.Err())
}

func warnStray(a *app, source string) { a.warnf("%s: set aside: it is unlike the other pages", source) }

// An extractRun is a matchRun that passes over pages of another layout.
type extractRun struct {
	matchRun
	learned induce.Report
}

// prepare compiles the template, and keeps it where the flags ask for it.
func (r *extractRun) prepare(a *app, template *syntax.Template, report induce.Report, saveTo string) (err error) {
	if r.program, err = match.Compile(template, match.Limits{}); err != nil {
		return err
	}
	if r.learned = report; report.Omitted > 0 {
		a.warnf("kept the best %d fields and left out %d; --max-fields changes that", len(report.Fields), report.Omitted)
	}
	name, text := "extract", syntax.Print(template)
	if saveTo != "" {
		name = templateName(saveTo)
		if err := output.WriteFile(saveTo, []byte(text)); err != nil {
			return err
		}
	}
	return r.db.openFor(a, name, text, r.program.Shape())
}

func (r *extractRun) all(a *app, inputs *page.Inputs, sink *sink) error {
	inputs.ReuseBuffers = true
	work := func(p page.Page) (*pageRun, error) {
		run := new(pageRun)
		run.recordsTo = run.keep
		err := r.page(p, run)
		if len(run.records) > 0 {
			if n := r.learned.Unread(p.HTML, run.records[0]); n > 0 {
				run.warnings = append(run.warnings, fmt.Sprintf("left out %d of the list's items: they are built unlike the others", n))
			}
		}
		return run, err
	}
	return eachPage(a, inputs, work, func(p page.Page, run *pageRun) error {
		if run.refusal == nil && (!run.matched || r.learned.IsStray(p.Source, run.records[0])) {
			if !slices.Contains(r.learned.Strays, p.Source) {
				warnStray(a, p.Source)
			}
			a.noMatch()
			return nil
		}
		r.report(a, p, run)
		if err := r.db.records(p, run.records); err != nil || !run.matched {
			return err
		}
		return sink.record(record.Record{Source: p.Source, Fields: run.records[0]})
	})
}
