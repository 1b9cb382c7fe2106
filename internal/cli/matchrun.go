package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// largePage is the size from which a page's output is written as it is found.
// That of a smaller one waits for its turn, so that all cores can work.
const largePage = 16 << 20

// A matchRun applies one template to pages.
type matchRun struct {
	program        *match.Program
	every, explain bool
	links          linkFollower
	db             keeper
}

// A pageRun is the work on one page.
type pageRun struct {
	// Results go to these, where they are set.
	bindingsTo io.Writer
	recordsTo  func(record.Object) error

	bindings bytes.Buffer
	records  []record.Object
	matched  bool
	warnings []string
	failures []match.Failure
	refusal  error
}

func (run *pageRun) keep(fields record.Object) error {
	run.records = append(run.records, fields)
	return nil
}

// all writes the matches of every input to the sink.
func (r *matchRun) all(a *app, inputs *page.Inputs, sink *sink) error {
	inputs.ReuseBuffers = true
	asBindings, several := sink.format == bindingsFormat, inputs.Several()
	work := func(p page.Page) (*pageRun, error) {
		run := new(pageRun)
		if asBindings {
			run.bindingsTo = &run.bindings
		}
		if !asBindings || r.db.wanted() {
			run.recordsTo = run.keep
		}
		if len(p.HTML) >= largePage {
			return run, nil
		}
		return run, r.page(p, run)
	}
	return eachPage(a, inputs, work, func(p page.Page, run *pageRun) (err error) {
		// Standard input may turn out to be an archive of pages.
		if asBindings && (several || inputs.Names[0] == "-" && p.Source != "-") {
			fmt.Fprintf(sink, "_source=%s\n", strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(p.Source))
		}
		write := func(fields record.Object) error { return sink.record(record.Record{Source: p.Source, Fields: fields}) }
		if len(p.HTML) >= largePage {
			if asBindings {
				run.bindingsTo = sink
			} else if !r.db.wanted() {
				run.recordsTo = write
			}
			collectGarbageEarly()
			err = r.page(p, run)
		}
		r.report(a, p, run)
		if err = cmp.Or(err, r.db.records(p, run.records)); err == nil && asBindings {
			_, err = run.bindings.WriteTo(sink)
		}
		for i := 0; err == nil && !asBindings && i < len(run.records); i++ {
			err = write(run.records[i])
		}
		return err
	})
}

// collectGarbageEarly keeps the heap from growing to twice what a large page
// needs. That costs little, as a page and its elements hold no pointers.
func collectGarbageEarly() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(15)
	}
}

// page returns an error only if the output fails.
func (r *matchRun) page(p page.Page, run *pageRun) (err error) {
	warned := map[string]bool{}
	warn := func(warning string) {
		if !warned[warning] {
			warned[warning], run.warnings = true, append(run.warnings, warning)
		}
	}
	options := match.Options{URL: p.URL, All: r.every}
	if run.bindingsTo != nil {
		options.OnBinding = func(doc *element.Doc, b match.Binding) {
			r.links.expandBinding(p, &b, warn)
			_, failed := fmt.Fprintf(run.bindingsTo, "%s=%s\n", element.Canonical(b.Name), b.Written(doc))
			err = cmp.Or(err, failed)
		}
	}
	if run.recordsTo != nil {
		options.OnMatch = func(m match.Match) {
			if err == nil {
				err = run.recordsTo(r.links.expand(p, m.Fields, warn))
			}
		}
	}

	doc := p.Scan()
	defer doc.Release()
	if doc.Truncated && p.Doubt == "" {
		warn("the page seems truncated: it ends inside a tag or a comment")
	}
	result, refusal := r.program.Match(doc, options)
	run.matched, run.refusal = result.Matches != nil, refusal
	run.warnings = append(run.warnings, result.Warnings...)
	if r.explain {
		run.failures = r.program.Explain(doc)
	}
	return err
}

func (r *matchRun) report(a *app, p page.Page, run *pageRun) {
	for _, warning := range run.warnings {
		a.warnf("%s: %s", p.Source, warning)
	}
	switch {
	case run.refusal != nil:
		a.errorf("%s: %v", p.Source, run.refusal)
	case !run.matched && r.explain:
		a.warnf("%s: no match", p.Source)
	case !run.matched:
		a.warnf("%s: no match; --explain says why", p.Source)
	case run.failures != nil:
		a.warnf("%s: matched, but not every segment", p.Source)
	}
	if !run.matched {
		a.noMatch()
	}
	for _, failure := range run.failures {
		a.notef("%s", failure.Report(p.Source))
	}
}
