package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/output"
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
			past, err := earlier.load(a, cmd, args[0])
			if err != nil {
				return err
			}
			inputs, err := in.open(a, args[1:])
			if err != nil {
				return err
			}
			repair, err := jobs.Repair(a.ctx, inputs, past)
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
