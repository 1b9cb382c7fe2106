package harvest

import (
	"context"
	"path"
	"slices"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/syntax"
	"github.com/websift/websift/internal/watch"
)

// An Extraction is a jobs.Extraction whose template may be that of an earlier run.
type Extraction struct {
	Keeping
	// TellLacks says what the template alone does not give.
	TellLacks func()
	// Each emits a record for each page.
	Each func(ctx context.Context, emit func(page.Page, record.Object) error) error
}

// Extract is jobs.Extract for a Keeper, which may be nil. If that has the
// template of a like run on the same pages, the columns stay as they were.
func Extract(ctx context.Context, k *Keeper, in *jobs.Input, learning Learning, keeping Keeping) (*Extraction, error) {
	e := &Extraction{Keeping: keeping, TellLacks: func() {}}
	if e.Origin = learning.origin(); k != nil && !learning.Afresh {
		if found, err := k.earlier(ctx, in, e); found || err != nil {
			return e, err
		}
	}
	learned, err := jobs.Extract(ctx, in, learning.ExtractOptions)
	if err != nil {
		return nil, err
	}
	text := learned.Text()
	if learning.Key != "" {
		text = syntax.Print(&syntax.Template{Nodes: []*syntax.Node{{Op: syntax.OpList, Key: learning.Key}}}) + text
	}
	if err := checkKey(learning.Key, learned.Program.Shape().Rows()); err != nil {
		return nil, err
	}
	// Without a template that gives all its rows, a run has nothing to be compared by.
	if e.Each = learned.Each; !learned.IsWhole() {
		e.Origin, e.Unwatched = "", true
	}
	e.TellLacks = func() { learned.TellLacks(in) }
	e.Templates, err = compile(text)
	return e, err
}

func compile(text string) (*follow.Templates, error) {
	return follow.Compile(follow.Bundle{Root: listFile, Files: map[string]string{listFile: text}}, match.Limits{})
}

// earlier completes e with the newest template that was learned from these pages, or from their like.
func (k *Keeper) earlier(ctx context.Context, in *jobs.Input, e *Extraction) (found bool, err error) {
	versions, err := k.db.Templates(ctx, "")
	versions = slices.DeleteFunc(versions, func(v store.Template) bool { return v.Origin != e.Origin || v.RepairOf != 0 })
	if err != nil || len(versions) == 0 {
		return false, err
	}
	pages, err := in.Sample(ctx, induce.SampleSize)
	if err != nil {
		return false, err
	}
	site := store.SiteOf(visitOf(pages[0]).Source)
	for _, version := range slices.Backward(versions) {
		if version, err = k.db.Repaired(ctx, version, site); err != nil {
			return false, err
		}
		stored, err := store.Collect(k.db.Records(ctx, store.RecordFilter{VersionID: version.ID, Site: site, Limit: watch.Recalled}))
		if err == nil {
			e.Templates, err = compile(version.Text)
		}
		if err != nil {
			return false, err
		}
		if usual := leastFilled(stored); version.RepairOf != 0 && version.Site != "" || suits(ctx, e.Templates.Root(), stored, pages, usual) {
			e.Name = version.Name
			if e.AutoRepair {
				err = k.mend(ctx, e, version, site, pages)
			}
			e.Each = func(ctx context.Context, emit func(page.Page, record.Object) error) error {
				return eachAgain(ctx, in, e.Templates.Root(), stored, usual, emit)
			}
			return true, err
		}
	}
	return false, nil
}

func filled(fields record.Object) int {
	return len(slices.DeleteFunc(slices.Clone(fields), func(f record.Field) bool { return record.Absent(f.Value) }))
}

// leastFilled is how many fields the sparsest of the records has.
func leastFilled(stored []store.Record) (least int) {
	for i, r := range stored {
		if n := filled(r.Fields); i == 0 || n < least {
			least = n
		}
	}
	return least
}

// suits reports whether the records came from one of the pages, or from beside them while most still fit.
func suits(ctx context.Context, program *match.Program, stored []store.Record, pages []page.Page, usual int) bool {
	sources, folders := map[string]bool{}, map[string]bool{}
	for _, r := range stored {
		sources[r.Source], folders[path.Dir(r.Source)] = true, true
	}
	fitting := 0
	for _, p := range pages {
		source := visitOf(p).Source
		if sources[source] {
			return true
		}
		if folders[path.Dir(source)] {
			if m := (jobs.MatchOptions{Program: program}).Page(ctx, p); m.Found && filled(m.Records[0]) >= usual {
				fitting++
			}
		}
	}
	return 2*fitting > len(pages)
}

// mend reviews the sample ahead of the run, so that a repair holds for all of it.
func (k *Keeper) mend(ctx context.Context, e *Extraction, version store.Template, site string, pages []page.Page) error {
	gate, err := watch.OpenGate[struct{}](ctx, k.db, version, e.Templates, store.RecordFilter{Site: site}, watch.Options{
		Site: site, AutoRepair: true, Warn: func(message string) { k.tell(jobs.Notice{Level: jobs.Warning, Text: message}) },
	})
	if err != nil {
		return err
	}
	edition := gate.Edition()
	for _, p := range pages {
		p.Source = visitOf(p).Source
		was, err := gate.Stored(ctx, edition, p.Source)
		if err != nil {
			return err
		}
		gate.Show(edition, p, p.Scan(), was, (jobs.MatchOptions{Program: edition.Templates.Root()}).Page(ctx, p).Records, nil, struct{}{})
	}
	_, _, err = gate.Sort(ctx, true)
	e.Templates = gate.Edition().Templates
	return err
}

// eachAgain sets aside a new page that is far sparser than any before. One that
// was read before is emitted whatever it gives, with nil if nothing, for the Keeper to judge.
func eachAgain(ctx context.Context, in *jobs.Input, program *match.Program, stored []store.Record, usual int, emit func(page.Page, record.Object) error) error {
	known := map[string]bool{}
	for _, r := range stored {
		known[r.Source] = true
	}
	return jobs.Match(ctx, in, jobs.MatchOptions{Program: program}, func(p page.Page, m jobs.Matched) error {
		switch {
		case !m.Found:
			return emit(p, nil)
		case !known[p.Source] && 2*filled(m.Records[0]) < usual:
			in.Tell(jobs.Notice{Level: jobs.Miss, Source: p.Source, Text: "set aside: it is unlike the pages of the last run", Advice: "--relearn starts afresh"})
			return nil
		}
		return emit(p, m.Records[0])
	})
}
