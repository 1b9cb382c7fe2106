package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/syntax"
)

func learnCommand(a *app) *cobra.Command {
	var (
		in       inputFlags
		examples exampleFlags
		unaided  induce.Options
		path     string
	)
	cmd := &cobra.Command{
		Use:   "learn INPUT...",
		Short: "Write a template from pages, with or without examples",
		Long: `Learn writes a template for pages of one site. Given example values, it learns
exactly those fields; given none, it finds whatever varies from page to page.
Pages without examples help too: they show which rules hold up.

It ends with a report of each field. The exit status is 1 if a field of the
examples could not be learned, in which case the others are still written.`,
		Example: `  websift learn films/ -o film.sift
  websift learn films/ --example title=Metropolis --example genres=Drama --example genres=Sci-Fi
  websift learn films/ --example "cast.actor=Alfred Abel" --example "cast.role=Joh Fredersen"
  websift learn films/ --examples films.jsonl -o film.sift`,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := refuseOverwrite(path, append(slices.Clone(args), examples.file)); err != nil {
				return err
			}
			if unaided.MaxFields < 0 {
				return errors.New("--max-fields must not be negative")
			}
			if err := examples.read(); err != nil {
				return err
			}
			inputs, err := in.open(a, args)
			if err != nil {
				return err
			}
			var result learned
			if examples.given() {
				result, err = learnByExample(a, inputs, &examples)
			} else {
				result, err = learnUnaided(a, inputs, unaided)
			}
			if err != nil || result.template == nil {
				return err
			}
			return result.write(a, path)
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "write the template to `FILE`")
	cmd.Flags().IntVar(&unaided.MaxFields, "max-fields", 0, "without examples, keep at most `N` fields")
	examples.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("max-fields", "example")
	cmd.MarkFlagsMutuallyExclusive("max-fields", "examples")
	in.add(cmd)
	return cmd
}

// learned is a template and the report on it.
type learned struct {
	template *syntax.Template
	pages    int
	fields   []learnedField
}

type learnedField struct {
	name   string
	pages  int
	sample string
}

func learnByExample(a *app, inputs *page.Inputs, flags *exampleFlags) (learned, error) {
	pages, examples, err := flags.pages(a, inputs)
	if err != nil {
		return learned{}, err
	}
	template, report, err := learn.FromExamples(pages, examples, learn.Options{Keep: flags.keep})
	if err != nil && !errors.Is(err, learn.ErrNothing) {
		return learned{}, err
	}
	result := learned{template: template, pages: report.Pages}
	for _, field := range report.Fields {
		const mostProblems = 5
		for _, problem := range field.Problems[:min(len(field.Problems), mostProblems)] {
			a.warnf("warning: %s", problem)
		}
		if more := len(field.Problems) - mostProblems; more > 0 {
			a.warnf("warning: %s: and %d more like these", field.Name, more)
		}
		if field.Segments != nil {
			result.fields = append(result.fields, learnedField{field.Name, field.Found, field.Sample})
		}
	}
	if report.Lost() != nil && flags.pairs != nil && len(pages) > 1 {
		a.warnf("--example is about the first page; for values from another, name that page before the other inputs")
	}
	if lost := report.Lost(); template == nil {
		a.warnf("%v, so no template is written", err)
		a.noMatch()
	} else if lost != nil {
		a.warnf("could not learn %s; the template has the other fields", strings.Join(lost, ", "))
		a.noMatch()
	}
	return result, nil
}

func learnUnaided(a *app, inputs *page.Inputs, options induce.Options) (learned, error) {
	template, report, err := induceTemplate(a, inputs, options)
	result := learned{template: template, pages: report.Pages}
	for _, field := range report.Fields {
		result.fields = append(result.fields, learnedField{field.Name, field.Pages, field.Sample})
	}
	if report.Omitted > 0 {
		a.warnf("%d lesser fields are left out; raise --max-fields to keep them", report.Omitted)
	}
	return result, err
}

func (l learned) write(a *app, path string) error {
	err := putTemplate(a, syntax.Print(l.template), path)
	if err == nil {
		a.notef("%s", l.report())
	}
	return err
}

func (l learned) report() string {
	rows := [][3]string{{"field", "pages", "sample"}}
	for _, field := range l.fields {
		rows = append(rows, [3]string{field.name, fmt.Sprintf("%d/%d", field.pages, l.pages), field.sample})
	}
	var widths [2]int
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	var b strings.Builder
	for _, row := range rows {
		line := runewidth.FillRight(row[0], widths[0]) + "  " + runewidth.FillLeft(row[1], widths[1]) + "  " + runewidth.Truncate(row[2], 60, "…")
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return b.String()
}
