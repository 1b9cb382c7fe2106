package cli

import (
	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/store"
)

func workerCommand(a *app) *cobra.Command {
	var (
		address  string
		fetching fetchFlags
		local    = crawl.Local{Warn: fetchHooks(a).Warn}
	)
	cmd := &cobra.Command{
		Use:   "worker --db DB",
		Short: "Join the crawls in a shared database",
		Long: `Worker waits for crawls in a database and works on them, beside any other
workers, until it is stopped. A crawl's settings and template come from the
database. Its headers, cookies and proxy are not stored there, so give the
worker the same ones.`,
		Example: `  websift worker --db postgres://db.example/shops
  websift crawl https://shop.example/ --db postgres://db.example/shops --detach`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) (err error) {
			if local.Fetch, err = fetching.settings(); err != nil {
				return err
			}
			if err := local.Check(); err != nil {
				return err
			}
			db, err := store.Open(a.ctx, address)
			if err != nil {
				return err
			}
			defer db.Close()
			a.notef("Waiting for crawls in %s.", db)
			err = crawl.Serve(a.ctx, db, local, func(message string) { a.notef("%s", message) })
			if a.ctx.Err() != nil {
				return nil // a signal is how a worker is meant to end
			}
			return err
		},
	}
	requireDB(cmd, &address)
	cmd.Flags().IntVar(&local.Concurrency, "concurrency", crawl.DefaultConcurrency, "fetch up to `N` pages of each crawl at a time")
	// The other flags for URLs belong to the crawl.
	fetching.register(&cobra.Command{})
	for _, name := range []string{"header", "cookie", "proxy", "cache", "chromium"} {
		cmd.Flags().AddFlag(fetching.set.Lookup(name))
	}
	return cmd
}
