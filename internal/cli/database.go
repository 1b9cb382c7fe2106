package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
)

// requireDB adds --db to a command that cannot do without it.
func requireDB(cmd *cobra.Command, address *string) {
	cmd.Flags().StringVar(address, "db", "", "the database `DB`: a SQLite file or a postgres:// URL")
	_ = cmd.MarkFlagRequired("db") // the flag exists
}

// A keeper is the --db flag of a command that can also store its results.
// Without the flag its methods do nothing.
type keeper struct {
	address string
	drift   driftFlags

	app  *app
	ctx  context.Context
	kept *harvest.Keeper
	// onward sees the pages of a list, whose rows may have moved to a page that was not read.
	onward jobs.Onward
}

func (k *keeper) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&k.address, "db", "", "also store the results in `DB`: a SQLite file or a postgres:// URL")
}

func (k *keeper) wanted() bool { return k.address != "" }

// open comes after the inputs have been opened.
func (k *keeper) open(a *app, web *webInputs) error {
	if !k.wanted() {
		return nil
	}
	db, err := store.Open(a.ctx, k.address)
	if err != nil {
		return err
	}
	a.atExit(func() { db.Close() })
	// What was printed before Ctrl-C is stored too.
	k.app, k.ctx, k.kept = a, context.WithoutCancel(a.ctx), harvest.NewKeeper(db, a.tell)
	web.missing = k.kept.Missing
	return nil
}

func (k *keeper) keeping(name string) harvest.Keeping {
	return harvest.Keeping{Name: name, Unwatched: k.drift.unwatched, AutoRepair: k.drift.autoRepair}
}

func (k *keeper) use(keeping harvest.Keeping) error {
	if k.kept == nil {
		return nil
	}
	return k.kept.Use(k.ctx, keeping)
}

func (k *keeper) records(p page.Page, records []record.Object, warned bool) error {
	if k.kept == nil {
		return nil
	}
	return k.kept.Records(k.ctx, p, records, warned)
}

func (k *keeper) products(p page.Page, products []record.Product) error {
	if k.kept == nil {
		return nil
	}
	return k.kept.Products(k.ctx, p, products)
}

// close commits what is left, and returns the run's error, or else its own.
func (k *keeper) close(runErr error) error {
	if k.kept == nil {
		return runErr
	}
	_, goesOn := k.onward.Notice()
	return cmp.Or(runErr, k.kept.Close(k.ctx, runErr == nil && k.app.status() != statusError && !goesOn))
}

// flagValue is "" for a flag that the command does not have.
func flagValue(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}
