package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

func changesCommand(a *app) *cobra.Command {
	var (
		address, since string
		filter         store.ChangeFilter
		out            outputFlags
	)
	cmd := &cobra.Command{
		Use:   "changes --db DB",
		Short: "Show what the latest run added, removed or changed",
		Long: `Changes prints each record or product that the latest run on a database added
or removed, and each field that it changed.

The exit status is that of diff: 0 if nothing changed, and 1 if something did.`,
		Example: `  websift changes --db jobs.db
  websift changes --db jobs.db --since 7d -o week.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if filter.Latest = !cmd.Flags().Changed("since"); !filter.Latest {
				if filter.Since, err = harvest.ParseSince(since); err != nil {
					return fmt.Errorf("--since: %w", err)
				}
			}
			db, err := store.OpenExisting(a.ctx, address)
			if err != nil {
				return err
			}
			defer db.Close()
			if filter.Template, err = db.TemplateNamed(a.ctx, filter.Template); err != nil {
				return err
			}
			shape := store.ChangeShape
			if format, _ := out.chosen(a); format == "table" { // a mistake comes again below
				shape = briefChange
			}
			sink, err := out.objects(a, shape)
			if err != nil {
				return err
			}
			for change, err := range db.Changes(a.ctx, filter) {
				if err == nil {
					err = sink.object(changeObject(change, sink.format))
				}
				if err != nil {
					return sink.close(err)
				}
			}
			if sink.used {
				a.noMatch()
			}
			return sink.close(nil)
		},
	}
	requireDB(cmd, &address)
	cmd.Flags().StringVar(&since, "since", "", "all changes since `TIME`, such as 2026-03-31, 2026-03-31T06:00:00Z or 7d")
	cmd.Flags().StringVar(&filter.Template, "template", "", "only the records of the template `NAME`")
	out.add(cmd)
	return cmd
}

// briefChange fits a screen.
var briefChange = record.Shape{{Name: "change"}, {Name: "key"}, {Name: "field"}, {Name: "old"}, {Name: "new"}}

// changeObject keeps a table's columns the same whatever has changed: a whole
// record is one cell, which on a screen has only its title.
func changeObject(change store.Change, format string) record.Object {
	for _, value := range []*any{&change.Old, &change.New} {
		switch {
		case *value == nil || format == "json" || format == "jsonl":
		case format == "table" && change.Kind != store.Changed:
			*value = change.Title
		default:
			*value = record.Object{{Value: *value}}.Key("")
		}
	}
	if format == "table" {
		return change.Object().Without("source").Without("at")
	}
	return change.Object()
}
