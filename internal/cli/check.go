package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/userfile"
)

func checkCommand(a *app) *cobra.Command {
	var (
		in           inputFlags
		earlier      baselineFlags
		format, path string
		minMatched   float64
	)
	cmd := &cobra.Command{
		Use:   "check TEMPLATE [INPUT...]",
		Short: "Report how well a template fits pages",
		Long: `Check reports how many pages a template matches, how often each field is
filled, and where pages fail. With --records it compares that with an earlier
run, and also notices a field that now holds something else.

The exit status is 1 on drift. Ordinary change in the data is none.`,
		Example: `  websift check film.sift films/
  websift check film.sift films/ --records last-week.jsonl
  websift check film.sift films/ --records last-week.jsonl --format json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if format, err = reportFormat(a, format, path); err != nil {
				return err
			}
			if !(0 <= minMatched && minMatched <= 1) {
				return errors.New("--min-matched is a share from 0 to 1, such as 0.9")
			}
			if err := refuseOverwrite(path, append(args, earlier.records)); err != nil {
				return err
			}
			past, err := earlier.load(a, cmd, args[0])
			if err != nil {
				return err
			}
			inputs, err := in.open(a, args[1:])
			if err != nil {
				return err
			}
			report, err := earlier.linked(&in.web).Check(a.ctx, inputs, jobs.CheckOptions{Past: past, MinMatched: minMatched})
			if err != nil {
				return err
			}
			if report.Drift {
				a.noMatch()
			}
			return writeReport(a, report, format, path)
		},
	}
	earlier.add(cmd, "compare with the records of an earlier run in `FILE`")
	cmd.Flags().StringVar(&format, "format", "", "output `FORMAT`: table, json or jsonl (default table on a terminal, else jsonl)")
	cmd.Flags().StringVarP(&path, "output", "o", "", "write the report to `FILE`, in the format of its extension")
	cmd.Flags().Float64Var(&minMatched, "min-matched", drift.DefaultMinMatched, "call it drift if less than this `SHARE` of the pages match")
	completeWith(cmd, "format", "table", "json", "jsonl")
	in.add(cmd)
	return cmd
}

// baselineFlags name a template's past.
type baselineFlags struct {
	templates templateFlags
	records   string
	all       bool
	links     followFlags
	loaded    *follow.Templates
}

func (f *baselineFlags) add(cmd *cobra.Command, recordsUsage string) {
	cmd.Flags().StringVar(&f.records, "records", "", recordsUsage)
	cmd.Flags().BoolVar(&f.all, "all", false, "take every match of a page, as is done anyway if a page has several records")
	f.templates.add(cmd)
	f.links.add(cmd)
}

func (f *baselineFlags) load(a *app, cmd *cobra.Command, template string) (past jobs.Past, err error) {
	past = jobs.Past{File: f.records, All: f.all}
	if f.loaded, err = f.templates.loadAll(a, template); err != nil {
		return past, err
	}
	if past.Program = f.loaded.Root(); !cmd.Flags().Changed("records") {
		return past, nil
	}
	// An unset variable in a script must not pass for a check without records.
	if f.records == "" {
		return past, errors.New("--records needs the name of a file")
	}
	past.Records, err = userfile.Records(f.records)
	return past, err
}

// linked comes after load, and after the inputs have been opened.
func (f *baselineFlags) linked(web *webInputs) harvest.Linked {
	return harvest.Linked{Templates: f.loaded, Depth: int(f.links.depth), Get: web.linkedPage}
}

func reportFormat(a *app, format, path string) (string, error) {
	chosen, err := (&outputFlags{format: format, path: path}).chosen(a)
	if err == nil && (chosen == "table" || chosen == "json" || chosen == "jsonl") {
		return chosen, nil
	}
	return "", errors.New("a report's --format is table, json or jsonl, and its file ends in .txt, .json or .jsonl")
}

func writeReport(a *app, report drift.Report, format, path string) error {
	var text strings.Builder
	if format == "table" {
		text.WriteString(output.Printable(report.String()))
	} else {
		encoder := json.NewEncoder(&text)
		if encoder.SetEscapeHTML(false); format == "json" {
			encoder.SetIndent("", "  ")
		}
		if err := encoder.Encode(report); err != nil {
			return err
		}
	}
	if path == "" || path == "-" {
		_, err := io.WriteString(a.stdout, text.String())
		return err
	}
	if a.status() == statusError {
		return fmt.Errorf("%s is not written, because a page could not be read", path)
	}
	return output.WriteFile(path, []byte(text.String()))
}
