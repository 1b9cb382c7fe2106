package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/output"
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
			repairs, err := earlier.linked(&in.web).Repair(a.ctx, inputs, past)
			if err != nil {
				return err
			}
			return writeRepairs(a, earlier.loaded.Bundle(), repairs, path)
		},
	}
	earlier.add(cmd, "the records in `FILE` are from before the change")
	cmd.Flags().StringVar(&database, "db", "", "instead, give the repair that crawl or get has left in `DB`")
	cmd.MarkFlagsMutuallyExclusive("records", "db")
	cmd.Flags().StringVarP(&path, "output", "o", "", "write the template to `FILE`, which may be the old one")
	in.add(cmd)
	return cmd
}

func writeRepairs(a *app, bundle follow.Bundle, repairs []harvest.FileRepair, path string) error {
	if repairs[0].Template == nil {
		a.notef("%s", repairs[0].Repair)
		a.warnf("no field was found on these pages, so no template is written")
		a.noMatch()
		return nil
	}
	if err := putTemplates(a, bundle, harvest.Texts(repairs), path); err != nil {
		return err
	}
	for i, repair := range repairs {
		if i > 0 {
			a.notef("\n%s:", repair.File)
		}
		a.notef("%s", repair.Repair)
		if lost := repair.Lost(); lost != nil {
			a.warnf("could not find %s; the template has the other fields", strings.Join(lost, ", "))
			a.noMatch()
		} else if !repair.Changed && len(repair.Remaining) == 0 {
			a.notef("\nThe template needs no repair.")
		}
	}
	return nil
}

// putTemplates writes a template and the mended ones behind it: over the old
// files if path is the template's own, and otherwise beside path.
func putTemplates(a *app, bundle follow.Bundle, mended map[string]string, path string) (err error) {
	maps.Copy(bundle.Files, mended)
	delete(mended, bundle.Root)
	linked := slices.Sorted(maps.Keys(mended))
	old, _ := os.Stat(filepath.FromSlash(bundle.Root))
	target, _ := os.Stat(path)
	switch {
	case len(linked) == 0 || a.status() == statusError:
	case path == "" || path == "-":
		a.warnf("%s must change too; with -o FILE all are written", strings.Join(linked, " and "))
		a.noMatch()
	case os.SameFile(old, target):
		for _, file := range linked {
			if err := putTemplate(a, mended[file], filepath.FromSlash(file)); err != nil {
				return err
			}
			a.notef("%s is repaired too.", file)
		}
	default:
		if linked, err = harvest.WriteBundle(bundle, path); err == nil {
			a.notef("The templates behind it are in %s.", strings.Join(linked, " and "))
		}
		return err
	}
	return putTemplate(a, bundle.Text(), path)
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
