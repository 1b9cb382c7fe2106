package learn

import (
	"context"
	"slices"
	"strconv"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A Settled value is what a field rightly gives on a page without an example.
type Settled struct {
	Source string
	Value  any
	// Example returns the value with its Spots. Few pages are asked for it.
	Example func() any
}

// Revise is Field for a field that works on other pages: it looks for a rule
// that gives their values too. A list may grow there, and a row may gain values.
// Where there is no such rule it returns the last that it tried.
func Revise(ctx context.Context, name string, pages []*Page, examples []record.Record, settled []Settled, options Options) (FieldReport, error) {
	const seeds = 2 // one example alone teaches what is peculiar to its page
	r := revision{name: name, pages: pages, examples: examples, settled: settled, options: options}
	return r.learn(ctx, spread(settled, seeds))
}

// Exception learns segments to stand before a field's own. They give the
// examples, and on the settled pages the same value or nothing.
func Exception(ctx context.Context, name string, pages []*Page, examples []record.Record, settled []Settled, options Options) (FieldReport, error) {
	r := revision{name: name, pages: pages, examples: examples, settled: settled, options: options, mayLack: true}
	return r.learn(ctx, nil)
}

// A revision judges a rule on all pages, and learns from the few that it upsets.
// With all as examples, no single one would weigh enough to refuse a cheap rule.
type revision struct {
	name     string
	pages    []*Page
	examples []record.Record
	settled  []Settled
	options  Options
	mayLack  bool
}

func (r revision) learn(ctx context.Context, witnesses []Settled) (report FieldReport, err error) {
	const mostRounds, mostAdded = 5, 2
	examples, heard := slices.Clone(r.examples), map[string]bool{}
	for range mostRounds {
		for _, s := range witnesses {
			example := record.Field{Name: r.name}
			if !r.mayLack {
				example.Value = s.Example()
			}
			examples, heard[s.Source] = append(examples, record.Record{Source: s.Source, Fields: record.Object{example}}), true
		}
		if report, err = Field(ctx, r.name, r.pages, examples, r.options); err != nil {
			return report, err
		}
		if r.mayLack { // the field's own segments are its spares
			report.Segments = report.Segments[:min(report.needed, len(report.Segments))]
		}
		upset := slices.DeleteFunc(r.upsetBy(report.Segments), func(s Settled) bool { return heard[s.Source] })
		if witnesses = spread(upset, mostAdded); len(witnesses) == 0 || len(report.Segments) == 0 {
			break
		}
	}
	return report, nil
}

func (r revision) upsetBy(segments []*syntax.Node) []Settled {
	run, pages := tryAll(segments), map[string]*Page{}
	for _, p := range r.pages {
		pages[p.Source] = p
	}
	return slices.DeleteFunc(slices.Clone(r.settled), func(s Settled) bool {
		now := run.value(pages[s.Source])
		return keeps(s.Value, now) || r.mayLack && record.Absent(now)
	})
}

// keeps reports whether all of an old value is in a new one.
func keeps(was, now any) bool {
	switch was := was.(type) {
	case []any:
		rest, _ := now.([]any)
		for _, item := range was {
			at := slices.IndexFunc(rest, func(other any) bool { return keeps(item, other) })
			if at < 0 {
				return false
			}
			rest = rest[at+1:]
		}
		return true
	case record.Object:
		object, _ := now.(record.Object)
		return !slices.ContainsFunc(was, func(field record.Field) bool {
			value, _ := object.Get(field.Name)
			return !keeps(field.Value, value)
		})
	}
	return was == nil || show(was) == show(now)
}

// isUnwanted reports whether a run of a page's elements holds an item that
// the examples refuse.
func (t *task) isUnwanted(p *Page, from, to int) bool {
	return slices.ContainsFunc(t.options.Unwanted[p.Source], func(s Spot) bool { return s.From < to+p.offset && from+p.offset < s.To })
}

// An Item is the content of one item of a list, as a page of its own. A field
// that is learned on such pages can stand in the list's <sift:within>.
type Item struct {
	*Page
	// From and To are the elements of the whole page that it covers.
	From, To int
}

// Items returns, for each page, the places that a <sift:within> of a segment
// searches. Of a long list they are the first few, and those that hold one of
// the page's wanted elements.
func Items(segment, within *syntax.Node, pages []*Page, wanted map[*Page]int) [][]Item {
	const mostInAll, fewest, probeName = 600, 12, "sift-item"
	var probed func(*syntax.Node) *syntax.Node
	probed = func(n *syntax.Node) *syntax.Node {
		if n == within {
			return syntax.Inner(probeName)
		}
		clone := *n
		clone.Body = nil
		for _, child := range n.Body {
			clone.Body = append(clone.Body, probed(child))
		}
		return &clone
	}
	run, all := tryAll(nodes(probed(segment))), make([][]Item, len(pages))
	for i, p := range pages {
		at, isWanted := wanted[p]
		for _, b := range run.match(p.Doc, p.URL, true).Bindings {
			hasRoom := len(all[i]) < max(mostInAll/len(pages), fewest)
			if b.Name == probeName && b.From < b.To && (hasRoom || isWanted && b.From <= at && at < b.To) {
				part := p.part(b.From, b.To)
				part.Source += ", item " + strconv.Itoa(b.Item+1)
				all[i] = append(all[i], Item{part, b.From, b.To})
			}
		}
	}
	return all
}
