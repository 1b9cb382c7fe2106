package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/mcp"
	"github.com/websift/websift/internal/store"
)

func mcpCommand(a *app) *cobra.Command {
	var (
		config   mcp.Config
		database string
		web      fetchFlags
	)
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an agent by the Model Context Protocol",
		Long: `Mcp is a Model Context Protocol server on standard input and output. Its tools
are read, tables, extract, learn, match, products, check and repair, and with
--db search and changes.

It reads files only under --root, and writes only templates there. It fetches
no private address unless it is started with --allow-private.`,
		Example: `  websift mcp --root ~/scraping
  websift mcp --db shop.db --render`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) (err error) {
			config.Version, config.Warn = buildVersion(), fetchHooks(a).Warn
			if config.Fetch, err = web.settings(); err != nil {
				return err
			}
			// They would go to whichever host the agent names.
			if f := config.Fetch; len(f.Headers)+len(f.Cookies) > 0 || f.Data != "" {
				return errors.New("mcp takes no --header, --cookie or --data, since a page could steer the agent to send them anywhere")
			}
			if database != "" {
				if config.DB, err = store.OpenExisting(a.ctx, database); err != nil {
					return err
				}
				defer config.DB.Close()
			}
			if err = mcp.Serve(a.ctx, config, a.stdin, a.stdout); a.ctx.Err() != nil {
				return nil // being stopped is how a server ends
			}
			return err
		},
	}
	cmd.Flags().StringArrayVar(&config.Roots, "root", []string{"."}, "read files only under `DIR`, and save templates in the first (repeatable)")
	cmd.Flags().StringVar(&database, "db", "", "offer search and changes on `DB`: a SQLite file or a postgres:// URL")
	web.register(cmd)
	cmd.Flags().Lookup("allow-private").Usage = "fetch private addresses too, such as localhost"
	return cmd
}
