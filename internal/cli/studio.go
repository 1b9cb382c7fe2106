package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/studio"
)

func studioCommand(a *app) *cobra.Command {
	var (
		in       inputFlags
		config   studio.Config
		listen   string
		noOpen   bool
		maxPages int
	)
	cmd := &cobra.Command{
		Use:   "studio INPUT...",
		Short: "Build and test a template by pointing at pages, in a browser",
		Long: `Studio opens the pages in your browser, with a first guess at their fields.
Click a value to make it a field, check the table of all pages, then save the
template or export the records. It works offline, and runs until Ctrl-C.`,
		Example: `  websift studio films/
  websift studio films/ --template film.sift`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if maxPages < 1 {
				return errors.New("--max-pages must be at least 1")
			}
			if err := refuseOverwrite(config.Template, args); err != nil {
				return err
			}
			listener, err := studio.Listen(listen)
			if err != nil {
				return fmt.Errorf("--listen: %w", err)
			}
			defer listener.Close()
			inputs, err := in.open(a, args)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(inputs.Names, func(name string) bool { return !page.IsURL(name) }) {
				config.Gather = &harvest.Options{URLs: slices.Clone(inputs.Names), Settings: crawl.DefaultSettings(), SkipFailed: true, Warn: fetchHooks(a).Warn}
				if config.Gather.Settings.Fetch, err = in.web.flags.settings(); err != nil {
					return err
				}
				config.Gather.Settings.Fetch.MaxSize = int64(in.maxSize)
			}
			if config.Pages, err = inputs.Sample(a.ctx, maxPages); err != nil {
				return err
			}
			if inputs.Count(a.ctx) != len(config.Pages) {
				config.All = inputs
			}
			session, err := studio.New(a.ctx, config)
			if err != nil {
				return err
			}
			address := "http://" + listener.Addr().String() + "/"
			fmt.Fprintln(a.stdout, address)
			a.notef("The studio is at this address until you press Ctrl-C.")
			if !noOpen {
				go openBrowser(a, address)
			}
			server := &http.Server{Handler: session.Handler(), ReadHeaderTimeout: time.Minute}
			defer context.AfterFunc(a.ctx, func() { _ = server.Close() })()
			if err = server.Serve(listener); errors.Is(err, http.ErrServerClosed) {
				err = nil
			}
			for _, text := range session.Unsaved() {
				a.warnf("the template was not saved, so here it is:\n%s", text)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&config.Template, "template", "", "open the template `FILE` if it exists, and save to it")
	flags.StringVar(&listen, "listen", "127.0.0.1:0", "the loopback `ADDR` to serve on; port 0 takes a free one")
	flags.BoolVar(&noOpen, "no-open", false, "only print the address, and start no browser")
	flags.IntVar(&maxPages, "max-pages", 100, "show a sample of at most `N` pages; exports have all")
	in.add(cmd)
	return cmd
}

func openBrowser(a *app, address string) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if err := browser.OpenURL(address); err != nil {
		a.warnf("no browser could be started: open the address yourself")
	}
}
