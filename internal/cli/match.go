package cli

import "github.com/spf13/cobra"

const bindingsFormat = "bindings"

func matchCommand(a *app) *cobra.Command {
	var (
		in        inputFlags
		out       = outputFlags{own: bindingsFormat}
		templates templateFlags
		run       matchRun
		links     followFlags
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
			run.Program = loaded.Root()
			inputs, err := in.open(a, args[1:])
			if err != nil {
				return err
			}
			run.Follow = links.follower(a, loaded, &in.web)
			sink, err := out.records(a, run.Program.Shape())
			if err != nil {
				return err
			}
			if err := run.db.openFor(a, templateName(args[0]), loaded.Bundle().Text(), run.Program.Shape()); err != nil {
				return err
			}
			return sink.close(run.db.close(run.all(a, inputs, sink)))
		},
	}
	cmd.Flags().BoolVar(&run.All, "all", false, "give every non-overlapping match, not only the first")
	cmd.Flags().BoolVar(&run.Explain, "explain", false, "say why a page or a segment did not match")
	out.add(cmd)
	run.db.add(cmd)
	in.add(cmd)
	templates.add(cmd)
	links.add(cmd)
	return cmd
}
