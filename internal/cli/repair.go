package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/syntax"
)

func repairCommand(a *app) *cobra.Command {
	var (
		in             inputFlags
		earlier        baselineFlags
		path, database string
	)
	cmd := &cobra.Command{
		Use:   "repair TEMPLATE [INPUT...] --records FILE",
		Short: "Mend a template after its site has changed",
		Long: `Repair writes a template for a site's new layout. It needs the old template,
pages as they are now, and records from before the change; one is enough. It
keeps what still works, and finds the other fields again by their old values,
labels and shapes.

The old template is replaced only if -o names it. The exit status is 1 if a
field could not be found, in which case the others are still written.`,
		Example: `  websift repair film.sift films/ --records last-week.jsonl -o new.sift
  websift repair film.sift films/ --records last-week.jsonl -o film.sift
  websift repair film.sift --db films.db -o film.sift`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := refuseOverwrite(path, append(slices.Clone(args[1:]), earlier.records)); err != nil {
				return err
			}
			if cmd.Flags().Changed("db") {
				return storedRepair(a, database, args, path)
			}
			if !cmd.Flags().Changed("records") {
				return errors.New("repair needs records from before the change: give --records FILE, or --db DB after a crawl; with none, use learn")
			}
			baseline, err := earlier.load(a, cmd, args[0])
			if err != nil {
				return err
			}
			inputs, err := in.open(a, args[1:])
			if err != nil {
				return err
			}
			pages, err := repairSample(a, baseline, inputs)
			if err != nil {
				return err
			}
			repair, err := baseline.Repair(pages)
			if err != nil {
				return err
			}
			return writeRepair(a, repair, path)
		},
	}
	earlier.add(cmd, "the records in `FILE` are from before the change")
	cmd.Flags().StringVar(&database, "db", "", "instead, give the repair that crawl or get has left in `DB`")
	cmd.MarkFlagsMutuallyExclusive("records", "db")
	cmd.Flags().StringVarP(&path, "output", "o", "", "write the template to `FILE`, which may be the old one")
	in.add(cmd)
	return cmd
}

// repairSample reads pages until it has enough that earlier records are about,
// since one such page may be all there is among thousands.
func repairSample(a *app, baseline *drift.Baseline, inputs *page.Inputs) ([]drift.Page, error) {
	type seen struct {
		page  drift.Page
		known bool
	}
	errEnough := errors.New("enough pages")
	sample := baseline.NewSample()
	err := eachPage(a, inputs, func(p page.Page) (seen, error) {
		scanned := drift.Page{Source: p.Source, URL: p.URL, Doc: p.Scan()}
		return seen{scanned, baseline.Knows(scanned)}, nil
	}, func(_ page.Page, s seen) error {
		if sample.Add(s.page, s.known); sample.IsFull() {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	if len(sample.Pages) == 0 {
		return nil, errors.New("no page could be read")
	}
	return sample.Pages, nil
}

func writeRepair(a *app, repair drift.Repair, path string) error {
	if repair.Template == nil {
		a.notef("%s", repair)
		a.warnf("no field was found on these pages, so no template is written")
		a.noMatch()
		return nil
	}
	if err := putTemplate(a, syntax.Print(repair.Template), path); err != nil {
		return err
	}
	a.notef("%s", repair)
	if lost := repair.Lost(); lost != nil {
		a.warnf("could not find %s; the template has the other fields", strings.Join(lost, ", "))
		a.noMatch()
	} else if !repair.Changed && len(repair.Remaining) == 0 {
		a.notef("\nThe template needs no repair.")
	}
	return nil
}

// putTemplate replaces a file atomically, or writes to standard output.
func putTemplate(a *app, text, path string) error {
	switch {
	case a.ctx.Err() != nil:
		return a.ctx.Err()
	case path == "" || path == "-":
		if output.IsTerminal(a.stdout) {
			text = output.Printable(text)
		}
		_, err := io.WriteString(a.stdout, text)
		return err
	case a.status() == statusError:
		return fmt.Errorf("%s is not written, because a page could not be read", path)
	}
	return output.WriteFile(path, []byte(text))
}
