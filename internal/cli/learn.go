package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/jobs"
)

func learnCommand(a *app) *cobra.Command {
	var (
		in       inputFlags
		examples exampleFlags
		unaided  choiceFlags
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
			if err := refuseOverwrite(path, append(slices.Clone(args), examples.File)); err != nil {
				return err
			}
			if err := errors.Join(unaided.read(), examples.read()); err != nil {
				return err
			}
			inputs, err := in.open(a, args)
			if err != nil {
				return err
			}
			learned, err := jobs.Learn(a.ctx, inputs, jobs.LearnOptions{Examples: examples.Examples, ExtractOptions: unaided.ExtractOptions})
			if learned.Lost != nil && examples.pairs != nil && learned.Pages > 1 {
				a.warnf("--example is about the first page; for values from another, name that page before the other inputs")
			}
			if errors.Is(err, jobs.ErrNotLearned) && examples.Records != nil {
				err = fmt.Errorf("%w, so no template is written", err)
			}
			if err != nil {
				return a.unlessNotLearned(err)
			}
			if err = putTemplate(a, learned.Text(), path); err == nil {
				a.notef("%s", fieldTable(learned))
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "write the template to `FILE`")
	unaided.add(cmd)
	examples.add(cmd)
	for _, name := range choiceFlagNames {
		cmd.MarkFlagsMutuallyExclusive(name, "example")
		cmd.MarkFlagsMutuallyExclusive(name, "examples")
	}
	in.add(cmd)
	return cmd
}

// unlessNotLearned makes sound input that yields no field exit 1, not 2.
func (a *app) unlessNotLearned(err error) error {
	if !errors.Is(err, jobs.ErrNotLearned) {
		return err
	}
	a.tell(jobs.Notice{Level: jobs.Miss, Text: err.Error()})
	return nil
}

func fieldTable(l jobs.Learned) string {
	rows := [][3]string{{"field", "pages", "sample"}}
	for _, field := range l.Fields {
		rows = append(rows, [3]string{field.Name, fmt.Sprintf("%d/%d", field.Pages, l.Pages), field.Sample})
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
