package cli

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/userfile"
	"github.com/websift/websift/internal/watch"
)

// driftFlags belong to the commands that keep stored records up to date.
type driftFlags struct{ autoRepair, unwatched bool }

func (f *driftFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.autoRepair, "auto-repair", false, "if the site has changed, repair the template in the database and go on")
	cmd.Flags().BoolVar(&f.unwatched, "no-drift-check", false, "store whatever the template finds, even over good values")
	cmd.MarkFlagsMutuallyExclusive("auto-repair", "no-drift-check")
}

// noteDrift ends a crawl's summary, whichever of its processes saw the drift.
func noteDrift(ctx context.Context, a *app, db *store.DB, c store.Crawl, causes []store.Cause) error {
	if c.Template == "" || c.FinishedAt.IsZero() {
		return nil
	}
	statuses, err := db.DriftsOf(ctx, c)
	if err != nil {
		return err
	}
	has := func(status string) bool {
		return slices.ContainsFunc(statuses, func(d store.Drift) bool { return d.Status == status })
	}
	isHeld := slices.ContainsFunc(causes, func(cause store.Cause) bool { return cause.Cause == crawl.CauseHeld })
	switch {
	case has(store.DriftDrifting):
		a.notef("The template has drifted. Run the same command with --auto-repair or a mended template, or with --no-drift-check to store what it finds.")
		a.noMatch()
	case isHeld:
		a.notef("Pages that are held back keep their stored records. The same command visits them again, and with --no-drift-check stores what it finds.")
	case has(store.DriftRepaired):
		a.notef("A repair of the template is in force; websift repair TEMPLATE --db DB prints it.")
	}
	return nil
}

// storedRepair writes the repair that a database has for a template.
func storedRepair(a *app, database string, args []string, path string) error {
	if len(args) > 1 {
		return errors.New("with --db the repair is made already, so it takes no pages")
	}
	templates, err := follow.Load(args[0], match.Limits{}, userfile.Text)
	if err != nil {
		return err
	}
	db, err := store.OpenExisting(a.ctx, database)
	if err != nil {
		return err
	}
	defer db.Close()
	bundle, mended, reports := templates.Bundle(), map[string]string{}, ""
	for _, file := range slices.Sorted(maps.Keys(bundle.Files)) {
		repaired, report, err := watch.Suggestion(a.ctx, db, bundle.Files[file])
		if err != nil {
			return err
		}
		if repaired != "" {
			mended[file], reports = repaired, reports+report+"\n\n"
		}
	}
	if len(mended) == 0 {
		a.warnf("%s has no repair of %s as it is now written", db, args[0])
		a.noMatch()
		return nil
	}
	if err := putTemplates(a, bundle, mended, path); err != nil {
		return err
	}
	a.notef("%s", reports)
	return nil
}
