package drift

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A Repair is a template for the new layout, and how each field fared.
type Repair struct {
	// Template is nil if no field was found.
	Template *syntax.Template
	// Changed says that it differs from the old one.
	Changed bool
	// Paired counts the Pages that an earlier record is about.
	Pages, Paired int
	Fields        []Mend
	// Remaining is the drift that check still finds in fields that are not lost.
	Remaining []Finding
	// Unchecked names the fields that follow= fills. Only their links are mended.
	Unchecked []string
}

// A Mend tells what became of one field.
type Mend struct {
	Name    string
	Outcome Outcome
	// Found counts the pages on which it has a value.
	Found int
	// Was and Now are samples: of one page, if some page has both.
	Was, Now string
	// Lost holds the field's name, or the paths inside it that were not found.
	Lost []string
}

// An Outcome says where a field's rule comes from.
type Outcome string

// The outcomes.
const (
	Kept       Outcome = "kept"
	ByValue    Outcome = "found by value"
	ByLikeness Outcome = "found by similar value"
	ByLabel    Outcome = "found by label"
	ByShape    Outcome = "found by shape"
	// Unseen is a field that these pages may simply lack. Its rule stays.
	Unseen Outcome = "not seen"
	Lost   Outcome = "lost"
)

// IsNew reports whether the field was relearned.
func (o Outcome) IsNew() bool { return o != Kept && o != Unseen && o != Lost }

// Lost returns the paths of the fields that were not found.
func (r Repair) Lost() (paths []string) {
	for _, field := range r.Fields {
		paths = append(paths, field.Lost...)
	}
	return paths
}

// A workshop holds what the repair of every field needs.
type workshop struct {
	ctx context.Context
	*Baseline
	directives, segments []*syntax.Node
	keep                 map[string]syntax.Binding // by path

	pages []Page
	// These have one item for each page, which they show after the directives.
	views   []*view
	lessons []*learn.Page
	pairs   []bond

	old     trial
	checker *Checker
	report  Report
	// claims holds, for each page, where the fields that are settled stand.
	claims [][]place
}

// Repair relearns the fields that the template no longer finds on the pages.
// The same input gives the same template.
func (b *Baseline) Repair(ctx context.Context, pages []Page) (Repair, error) {
	if len(pages) == 0 {
		return Repair{}, errors.New("there is no page to repair the template on")
	}
	if b.all {
		return b.repairAll(ctx, pages)
	}
	w, err := b.newWorkshop(ctx, pages)
	if err != nil {
		return Repair{}, err
	}
	jobs := w.mendFields()
	if err := ctx.Err(); err != nil {
		return Repair{}, err
	}
	repair := Repair{Pages: len(pages), Paired: countOf(w.pairs, bond.isLikely), Unchecked: b.followed()}
	repair.Template, repair.Changed = w.splice(jobs)
	var final trial
	if repair.Template != nil {
		if final, err = w.run(repair.Template.Nodes); err != nil {
			return Repair{}, fmt.Errorf("the repaired template does not compile: %w", err)
		}
	}
	for _, j := range jobs {
		repair.Fields = append(repair.Fields, j.describe(final))
	}
	if !slices.ContainsFunc(repair.Fields, func(m Mend) bool { return m.Found > 0 }) && len(jobs) > 0 {
		repair.Template, repair.Changed = nil, false
	}
	if repair.Template != nil {
		repair.Remaining = slices.DeleteFunc(w.check(final).Report().Findings, func(f Finding) bool {
			return f.Field == "" || slices.ContainsFunc(repair.Lost(), func(lost string) bool { return strings.HasPrefix(f.Field+".", lost+".") })
		})
	}
	return repair, nil
}

func (b *Baseline) newWorkshop(ctx context.Context, pages []Page) (w *workshop, err error) {
	w = &workshop{ctx: ctx, Baseline: b, pages: pages, keep: conversions(b.program.Template().Nodes), claims: make([][]place, len(pages))}
	w.directives, w.segments = asSegments(b.program.Template())
	// One missing part must not hide that the others work.
	lenient := syntax.Clone(w.segments)
	for _, segment := range lenient {
		segment.Required = false
	}
	if w.old, err = w.run(slices.Concat(w.directives, lenient)); err != nil {
		return nil, err
	}
	for i, p := range pages {
		p.Doc = w.old[i].doc
		w.views = append(w.views, newView(p))
		w.lessons = append(w.lessons, learn.NewPage(strconv.Itoa(i), p.URL, p.Doc))
	}
	w.pairs = b.pairAll(w.views)
	w.checker = w.check(w.old)
	w.report = w.checker.Report()
	return w, nil
}

// check compares what a template gives with the earlier records.
func (w *workshop) check(t trial) *Checker {
	checker := w.NewChecker()
	for i, v := range w.views {
		o := Observation{Source: v.source, Records: t[i].records}
		if pair := w.pairs[i]; pair.entry != nil {
			w.compare(&o, func() *view { return v }, pair.records, pair.isLikely())
		}
		checker.Add(o)
	}
	return checker
}

// mendFields settles first what old values can settle, so that the search by
// label and shape knows which places are taken.
func (w *workshop) mendFields() (jobs []*job) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range w.topFields() {
		j := w.newJob(f)
		jobs = append(jobs, j)
		group.Go(func() error {
			j.tryValues()
			return nil
		})
	}
	_ = group.Wait() // no job fails: it finds its field or does not
	for _, j := range jobs {
		if j.isSettled() {
			j.claim()
		}
	}
	// A label is better evidence than a shape, so it has the first pick.
	for _, byShape := range []bool{false, true} {
		for _, j := range jobs {
			if !j.isSettled() && w.ctx.Err() == nil {
				if j.tryPlaces(byShape); j.isSettled() {
					j.claim()
				}
			}
		}
	}
	return jobs
}

// run matches a template on all pages.
func (w *workshop) run(nodes []*syntax.Node) (trial, error) {
	program, err := match.Compile(&syntax.Template{Nodes: nodes}, match.Limits{})
	if err != nil {
		return nil, err
	}
	t := make(trial, len(w.pages))
	for i, p := range w.pages {
		result, err := program.Match(p.Doc, match.Options{URL: p.URL, Bindings: true})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Source, err)
		}
		if t[i].doc = result.Doc; len(result.Matches) > 0 {
			t[i].records, t[i].bindings = []record.Object{result.Matches[0].Fields}, result.Matches[0].Bindings
		} else {
			t[i].records = []record.Object{blank(program.Shape())}
		}
	}
	return t, nil
}

func blank(shape record.Shape) (fields record.Object) {
	for _, column := range shape {
		fields = append(fields, record.Field{Name: column.Name})
	}
	return fields
}
