package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// largePage is the size from which a page's output is written as it is found.
// That of a smaller one waits for its turn, so that all cores can work.
const largePage = 16 << 20

// A matchRun applies one template to pages.
type matchRun struct {
	jobs.MatchOptions
	db keeper
}

// A pageRun is the work on one page.
type pageRun struct {
	jobs.Matched
	bindings bytes.Buffer
}

// all writes the matches of every input to the sink.
func (r *matchRun) all(a *app, inputs *jobs.Input, sink *sink) error {
	inputs.ReuseBuffers = true
	asBindings, several := sink.format == bindingsFormat, inputs.Several()
	// match keeps the records unless it is given somewhere to write them.
	match := func(p page.Page, run *pageRun, bindingsTo io.Writer, write func(record.Object) error) (err error) {
		var onBinding func(name, value string) error
		if asBindings {
			write, onBinding = nil, func(name, value string) error {
				_, err := fmt.Fprintf(bindingsTo, "%s=%s\n", name, value)
				return err
			}
		}
		var kept []record.Object
		if r.db.wanted() || write == nil && !asBindings {
			write = func(fields record.Object) error {
				kept = append(kept, fields)
				return nil
			}
		}
		run.Matched, err = r.Stream(a.ctx, p, onBinding, write)
		run.Records = kept
		return err
	}
	work := func(p page.Page) (*pageRun, error) {
		run := new(pageRun)
		if len(p.HTML) >= largePage {
			return run, nil
		}
		return run, match(p, run, &run.bindings, nil)
	}
	return jobs.Each(a.ctx, inputs, work, func(p page.Page, run *pageRun) (err error) {
		// Standard input may turn out to be an archive of pages.
		if asBindings && (several || inputs.Names[0] == "-" && p.Source != "-") {
			fmt.Fprintf(sink, "_source=%s\n", strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(p.Source))
		}
		write := func(fields record.Object) error { return sink.record(record.Record{Source: p.Source, Fields: fields}) }
		if len(p.HTML) >= largePage {
			collectGarbageEarly()
			err = match(p, run, sink, write)
		}
		r.Tell(inputs, p, run.Matched)
		if r.db.wanted() && (len(run.Records) > 1 || r.Program.Shape().ListName() != "") {
			r.db.onward.See(inputs, p)
		}
		if err = cmp.Or(err, r.db.records(p, run.Records, len(run.Warnings) > 0)); err == nil && asBindings {
			_, err = run.bindings.WriteTo(sink)
		}
		for i := 0; err == nil && !asBindings && i < len(run.Records); i++ {
			err = write(run.Records[i])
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
