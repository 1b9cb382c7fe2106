package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/server"
	"github.com/websift/websift/internal/source"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/userfile"
)

type serveFlags struct {
	database, listen, config, tokenFile string
	maxBody                             byteSize
	server                              server.Config
}

func serveCommand(a *app) *cobra.Command {
	f := serveFlags{maxBody: server.DefaultMaxBody, server: server.Config{Timeout: server.DefaultTimeout}}
	cmd := &cobra.Command{
		Use:   "serve --db DB",
		Short: "Serve a search page and a JSON API",
		Long: `Serve offers a search page for the stored products, a status page for crawls,
and a JSON API for search, named sources, and match, learn and products on
posted HTML. /openapi.json describes the API.

It listens on loopback. Any other address needs a token, from WEBSIFT_TOKEN or
--token-file. Ctrl-C lets the requests in progress finish.`,
		Example: `  websift serve --db shop.db
  websift serve --db shop.db --listen :8080 --token-file token.txt`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return f.serve(a) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.database, "db", "", "the `DB` to serve: a SQLite file or a postgres:// URL (default: that of the sources)")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "listen on `ADDR`; port 0 picks a free one")
	flags.StringVar(&f.config, "config", "", "serve the named sources of `FILE` (default websift.toml, if there is one)")
	flags.StringVar(&f.tokenFile, "token-file", "", "require the token in `FILE` (default $WEBSIFT_TOKEN)")
	flags.Var(&f.maxBody, "max-body", "refuse a larger request")
	flags.Var((*fetch.Duration)(&f.server.Timeout), "timeout", "give up on a request after this long")
	flags.IntVar(&f.server.Concurrency, "concurrency", server.DefaultConcurrency, "work on at most `N` requests of each kind at once")
	return cmd
}

func (f *serveFlags) serve(a *app) (err error) {
	config := f.server
	if config.Timeout <= 0 || config.Concurrency <= 0 {
		return errors.New("--timeout and --concurrency must be above zero")
	}
	config.MaxBody = int64(f.maxBody)
	config.Warn = func(message string) { a.warnf("%s", message) }
	if config.Token, err = f.token(); err != nil {
		return err
	}
	listener, err := server.Listen(f.listen, config.Token != "")
	if err != nil {
		return err
	}
	defer listener.Close()

	// Sources fill their database as they are asked; otherwise a missing one is a typo.
	open, database := store.OpenExisting, f.database
	if config.Sources, err = source.LoadConfig(f.config); err == nil {
		database = cmp.Or(database, config.Sources.DB)
		if f.database == "" || f.config != "" {
			open = store.Open
		}
	} else if !errors.Is(err, source.ErrNoConfig) {
		return err
	}
	if config.DB, err = open(a.ctx, database); err != nil {
		return err
	}
	defer config.DB.Close()
	if config.Sources != nil {
		config.Catalog = source.NewCatalog(config.Sources, config.DB, source.Options{Hooks: fetchHooks(a)})
		defer config.Catalog.Close()
		a.notef("Sources from %s: %s", config.Sources.Path, strings.Join(config.Sources.Names(), ", "))
	}
	s, err := server.New(config)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Serving %s at %s\n", config.DB, browsableURL(listener))
	return s.Serve(a.ctx, listener)
}

func (f *serveFlags) token() (string, error) {
	if f.tokenFile == "" {
		return strings.TrimSpace(os.Getenv("WEBSIFT_TOKEN")), nil
	}
	text, err := userfile.Text(f.tokenFile)
	if text = strings.TrimSpace(text); err == nil && text == "" {
		err = fmt.Errorf("%s holds no token", f.tokenFile)
	}
	return text, err
}

func browsableURL(listener net.Listener) string {
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/ and every other address of this machine", address.Port)
	}
	return fmt.Sprintf("http://%s/", listener.Addr())
}
