package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/store"
)

const bindingsFormat = "bindings"

func matchCommand(a *app) *cobra.Command {
	var (
		in        inputFlags
		out       = outputFlags{own: bindingsFormat}
		templates templateFlags
		run       matchRun
		links     followFlags
		gather    gatherFlags
	)
	cmd := &cobra.Command{
		Use:   "match TEMPLATE [INPUT...]",
		Short: "Extract data from pages with a template",
		Long: `Match finds a template in each page and prints what its variables hold. A
template is a page with holes in it:

  <h1><variable name=title></h1>

The exit status is 1 if a page did not match; --explain says why.`,
		Example: `  websift match film.sift films/1.html
  websift match film.sift films/ -o films.csv
  websift match --all --format jsonl row.sift < list.html
  websift match --explain film.sift films/odd.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := refuseOverwrite(out.path, args); err != nil {
				return err
			}
			loaded, err := templates.loadAll(a, args[0])
			if err != nil {
				return err
			}
			if _, err := loaded.Gathering(); err != nil {
				return err
			}
			run.Program = loaded.Root()
			inputs, err := in.open(a, args[1:])
			if err != nil {
				return err
			}
			switch name := store.TemplateName(args[0]); {
			case loaded.Gathers() && !run.Explain && slices.ContainsFunc(inputs.Names, page.IsURL):
				template := crawl.Template{Name: name, Bundle: loaded.Bundle(), All: run.All, FollowDepth: int(links.depth)}
				return gather.run(a, inputs.Names, gatherRun{in: &in, out: &out, db: &run.db, template: template})
			case gather.maxPages != 0 || run.db.drift.autoRepair:
				return errors.New("--max-pages and --auto-repair need a template with <sift:list paginate> or details=, and a URL; crawl has them for any")
			case loaded.Gathers() && !run.Explain:
				a.warnf("these pages are read as they are: next pages and details need the list's URL")
			}
			run.Follow = links.follower(a, loaded, &in.web)
			sink, err := out.records(a, run.Program.Shape())
			if err != nil {
				return err
			}
			keeping := run.db.keeping(store.TemplateName(args[0]))
			keeping.Templates, keeping.All = loaded, run.All
			if err = run.db.open(a, &in.web); err == nil {
				err = run.db.use(keeping)
			}
			if err != nil {
				return err
			}
			return sink.close(run.db.close(run.all(a, inputs, sink)))
		},
	}
	cmd.Flags().BoolVar(&run.All, "all", false, "give every non-overlapping match, not only the first")
	cmd.Flags().BoolVar(&run.Explain, "explain", false, "say why a page or a segment did not match")
	out.add(cmd)
	out.addRows(cmd)
	run.db.add(cmd)
	run.db.drift.add(cmd)
	gather.add(cmd)
	in.add(cmd)
	templates.add(cmd)
	links.add(cmd)
	return cmd
}
