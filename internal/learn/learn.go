// Package learn writes templates from example values.
//
// Each field is learned on its own. Its values are looked up on the pages
// (locate.go); many rules that would reach them are proposed, each a way to
// take the value (capture.go, affix.go) behind a way to get there (lead.go,
// anchor.go); and the real matcher runs them, cheapest first. The rule that
// fits the examples at the lowest cost wins (scalar.go), once charged for how it
// could go wrong (behaviour.go), and may get fallbacks (spare.go).
//
// A list (list.go) is a rule for an item (item.go) in a loop (loop.go). Rows
// (rows.go) are found as blocks (blocks.go), whose fields are then learned with
// the blocks as pages (fill.go). The main costs stand in costs.go.
//
// A field is also learned as paths into embedded data, and the better rule is
// kept (data.go).
//
// A field that works is mended without harm to its other pages in revise.go, and
// a list is made to pass over an item in omit.go.
package learn

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// ErrNothing says that not one field could be learned. The report tells why.
var ErrNothing = errors.New("no field could be learned from the examples")

// A Spot is an example value given by its place, as a click gives it.
type Spot struct {
	// From and To are elements of the page. With Attr, From is the tag.
	From, To int
	Attr     string
	// Text is the part of that place's text that is meant, or "" for all of it.
	Text string
}

// Options adjusts learning. The zero value suits examples that a person typed.
type Options struct {
	// Keep holds the conversions of fields, by path ("cast.actor"). Type, Format
	// and Follow always stay; Regex and Sub where they still give the examples.
	Keep map[string]syntax.Binding
	// Stale says that examples may be out of date, so that a simple rule that
	// fits most of them beats a contrived one that fits all.
	Stale bool
	// Gapless says that lists of Spots skip no item, as typed lists do not. What
	// lies before or between the Spots is then no item.
	Gapless bool
	// Unwanted holds, by page, places that must be no item of a list.
	Unwanted map[string][]Spot

	stopped func() error
}

// FromExamples learns a template with one group of segments for each field of
// the examples. An example's Source names one of the pages; the other pages
// show how rules behave. The same input gives the same template.
func FromExamples(ctx context.Context, pages []*Page, examples []record.Record, options Options) (*syntax.Template, Report, error) {
	sheets, err := pair(pages, examples)
	if err != nil {
		return nil, Report{}, err
	}
	names := fieldNames(sheets)
	if len(names) == 0 {
		return nil, Report{}, errors.New("the examples name no field")
	}
	report := Report{Pages: len(pages), Fields: make([]FieldReport, len(names))}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() (err error) {
			report.Fields[i], err = learnField(ctx, name, sheets, options)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, Report{}, err
	}
	template := new(syntax.Template)
	for _, field := range report.Fields {
		template.Nodes = append(template.Nodes, field.Segments...)
	}
	if len(template.Nodes) == 0 {
		return nil, report, ErrNothing
	}
	return template, report, nil
}

// Field learns one field of the examples.
func Field(ctx context.Context, name string, pages []*Page, examples []record.Record, options Options) (FieldReport, error) {
	sheets, err := pair(pages, examples)
	if err != nil {
		return FieldReport{}, err
	}
	return learnField(ctx, name, sheets, options)
}

func learnField(ctx context.Context, name string, sheets []sheet, options Options) (FieldReport, error) {
	options.stopped = ctx.Err
	t, err := newTask(name, name, sheets, options)
	if err != nil {
		return FieldReport{}, err
	}
	t.isInner = len(sheets) > 0 && sheets[0].page.isPart
	s := t.solveWithData()
	if err := ctx.Err(); err != nil {
		return FieldReport{}, err
	}
	return t.report(s, sheets), nil
}

// A sheet is a page with all that the examples say about it.
type sheet struct {
	page   *Page
	fields record.Object
}

func pair(pages []*Page, examples []record.Record) ([]sheet, error) {
	sheets := make([]sheet, len(pages))
	bySource := map[string]*sheet{}
	for i, p := range slices.Backward(pages) {
		sheets[i].page, bySource[p.Source] = p, &sheets[i]
	}
	for _, example := range examples {
		s := bySource[example.Source]
		if s == nil {
			return nil, fmt.Errorf("an example is about %q, which is not among the pages", example.Source)
		}
		for _, field := range example.Fields {
			if strings.TrimSpace(field.Name) == "" {
				return nil, fmt.Errorf("the example for %s has a field without a name", example.Source)
			}
			s.fields.Set(field.Name, field.Value)
		}
	}
	return sheets, nil
}

func fieldNames(sheets []sheet) (names []string) {
	seen := map[string]bool{}
	for _, s := range sheets {
		for _, field := range s.fields {
			if !seen[field.Name] {
				names, seen[field.Name] = append(names, field.Name), true
			}
		}
	}
	return names
}
