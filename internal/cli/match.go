package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

const bindingsFormat = "bindings"

func matchCommand(a *app) *cobra.Command {
	var (
		in        inputFlags
		out       = outputFlags{own: bindingsFormat}
		templates templateFlags
		run       matchRun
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
			loaded, err := templates.loadAll(a, args[0])
			if err != nil {
				return err
			}
			run.program = loaded.Root()
			inputs, err := in.open(a, args[1:])
			if err != nil {
				return err
			}
			run.links.start(a, loaded, &in.web)
			sink, err := out.records(a, run.program.Shape())
			if err != nil {
				return err
			}
			if err := run.db.openFor(a, templateName(args[0]), loaded.Bundle().Text(), run.program.Shape()); err != nil {
				return err
			}
			return sink.close(run.db.close(run.all(a, inputs, sink)))
		},
	}
	cmd.Flags().BoolVar(&run.every, "all", false, "give every non-overlapping match, not only the first")
	cmd.Flags().BoolVar(&run.explain, "explain", false, "say why a page or a segment did not match")
	out.add(cmd)
	run.db.add(cmd)
	in.add(cmd)
	templates.add(cmd)
	run.links.add(cmd)
	return cmd
}

// A matchRun applies one template to pages.
type matchRun struct {
	program        *match.Program
	every, explain bool
	links          linkFollower
	db             keeper
}

type matchedPage struct {
	matches  []match.Match
	bindings []byte
	warnings []string
	failures []match.Failure
}

// all writes the matches of every input to the sink.
func (r *matchRun) all(a *app, inputs *page.Inputs, sink *sink) error {
	inputs.ReuseBuffers = true
	asBindings, several := sink.format == bindingsFormat, inputs.Several()
	work := func(p page.Page) (matchedPage, error) { return r.page(p, asBindings) }
	return eachPage(a, inputs, work, func(p page.Page, found matchedPage) error {
		r.report(a, p, found)
		if err := r.db.matches(p, found.matches); err != nil {
			return err
		}
		if asBindings {
			// Standard input may turn out to be an archive of pages.
			if several || inputs.Names[0] == "-" && p.Source != "-" {
				fmt.Fprintf(sink, "_source=%s\n", strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(p.Source))
			}
			_, err := sink.Write(found.bindings)
			return err
		}
		for _, m := range found.matches {
			if err := sink.record(record.Record{Source: p.Source, Fields: m.Fields}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *matchRun) page(p page.Page, asBindings bool) (matchedPage, error) {
	doc := element.Scan(p.HTML)
	defer doc.Release()
	result, err := r.program.Match(doc, match.Options{URL: p.URL, All: r.every, Bindings: asBindings})
	r.links.expand(p, &result)
	found := matchedPage{matches: result.Matches, warnings: result.Warnings}
	for _, m := range result.Matches {
		for _, b := range m.Bindings {
			found.bindings = fmt.Appendf(found.bindings, "%s=%s\n", element.Canonical(b.Name), b.Written(result.Doc))
		}
	}
	if doc.Truncated && p.Doubt == "" {
		found.warnings = append(found.warnings, "the page seems truncated: it ends inside a tag or a comment")
	}
	if r.explain {
		found.failures = r.program.Explain(doc)
	}
	return found, err
}

func (r *matchRun) report(a *app, p page.Page, found matchedPage) {
	for _, warning := range found.warnings {
		a.warnf("%s: %s", p.Source, warning)
	}
	switch {
	case found.matches == nil && r.explain:
		a.warnf("%s: no match", p.Source)
	case found.matches == nil:
		a.warnf("%s: no match; --explain says why", p.Source)
	case found.failures != nil:
		a.warnf("%s: matched, but not every segment", p.Source)
	}
	if found.matches == nil {
		a.noMatch()
	}
	for _, failure := range found.failures {
		a.notef("%s", failure.Report(p.Source))
	}
}
