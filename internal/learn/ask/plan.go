package ask

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

const (
	// SampleSize is how many pages are looked at to find the layouts.
	SampleSize = 200
	// mostCompared is how many pages of one layout its places are chosen on.
	mostCompared = 16
)

// A Plan reads the wanted fields from pages of any layout. It is safe for concurrent use.
type Plan struct {
	q *Question
	// Layouts are those of the sample: first the one on which most is found.
	Layouts []*Layout
	// lists says for each field whether it is a list, on pages of all layouts.
	lists []bool
}

// A Layout is pages that are built alike.
type Layout struct {
	*Choice
	// Sources are its pages in the sample.
	Sources []string
	// Program has a field for each wanted one. It is nil for a page that is alone,
	// unless that is the first layout.
	Program *match.Program
	// Untaught names the fields that are found, but by no rule of Program.
	Untaught []string

	signatures []layout.Signature
	pages      []*Reading
}

// Plan groups a sample by layout, and learns a template for each.
func (q *Question) Plan(ctx context.Context, sample []page.Page) (*Plan, error) {
	views, signatures := make([]*layout.Page, len(sample)), make([]layout.Signature, len(sample))
	inParallel(ctx, len(sample), func(i int) {
		views[i] = layout.Read(sample[i])
		signatures[i] = views[i].Signature()
	})
	p := &Plan{q: q, lists: make([]bool, len(q.wants))}
	var reads []func()
	for _, group := range layout.Layouts(signatures) {
		l := &Layout{pages: make([]*Reading, min(len(group), mostCompared))}
		for _, i := range group {
			l.Sources = append(l.Sources, sample[i].Source)
		}
		for k := range l.pages {
			i := group[k*len(group)/len(l.pages)]
			l.signatures = append(l.signatures, signatures[i])
			reads = append(reads, func() { l.pages[k] = q.Read(sample[i], views[i]) })
		}
		p.Layouts = append(p.Layouts, l)
	}
	if inParallel(ctx, len(reads), func(i int) { reads[i]() }); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, l := range p.Layouts {
		l.Choice = q.Choose(l.pages...)
		for n := range p.lists {
			p.lists[n] = p.lists[n] || l.IsList(n)
		}
	}
	slices.SortStableFunc(p.Layouts, func(a, b *Layout) int { return b.worth() - a.worth() })
	for i, l := range p.Layouts {
		if l.lists = p.lists; i == 0 || len(l.pages) > 1 {
			if err := l.teachAll(ctx); err != nil {
				return nil, err
			}
		}
		if l.pages = nil; i > 0 {
			l.first = nil // only the first layout is asked whether it is a list
		}
	}
	return p, nil
}

func inParallel(ctx context.Context, n int, work func(int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = group.Wait() // no work fails
}

// Found counts the fields that the layout has.
func (l *Layout) Found() (n int) {
	for _, places := range l.places {
		if places != nil {
			n++
		}
	}
	return n
}

// worth ranks layouts by their pages, and far more by their fields, as every page has a title.
func (l *Layout) worth() int { return len(l.Sources) * l.Found() * l.Found() * l.Found() }

func (l *Layout) teachAll(ctx context.Context) (err error) {
	lessons, segments := lessonsOf(l.pages), make([][]*syntax.Node, len(l.q.wants))
	inParallel(ctx, len(segments), func(n int) { segments[n] = l.teach(ctx, l.pages, lessons, n) })
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for n, w := range l.q.wants {
		if segments[n] != nil {
			continue
		}
		if l.places[n] != nil {
			l.Untaught = append(l.Untaught, w.Name)
		}
		// A field that takes nothing keeps its column.
		empty := &syntax.Node{Op: syntax.OpVariable, Field: syntax.Binding{Name: w.Name, Type: w.Type}, NoContent: true, Note: "not found"}
		if l.IsList(n) {
			empty = syntax.Repeated("", syntax.Tag("br"), empty)
		}
		segments[n] = []*syntax.Node{syntax.Segment(&syntax.Node{Op: syntax.OpDocStart}, empty)}
	}
	l.Program, err = match.Compile(&syntax.Template{Name: "learned template", Nodes: slices.Concat(segments...)}, match.Limits{})
	return err
}

// An Answer is the wanted fields of one page.
type Answer struct {
	// Fields has every one, and nil where it is not found.
	Fields   record.Object
	Warnings []string
	// Layout is nil for a page unlike all those of the sample.
	Layout *Layout
}

// Answer reads a page by its layout's template, or by itself.
func (p *Plan) Answer(ctx context.Context, source page.Page) (a Answer, err error) {
	view := layout.Read(source)
	var reading *Reading
	var matched record.Object
	var choice *Choice
	if a.Layout = p.layoutOf(source, view); a.Layout == nil {
		reading = p.q.Read(source, view)
		choice = p.q.Choose(reading)
		choice.lists = p.lists
	} else if choice = a.Layout.Choice; a.Layout.Program != nil && a.Layout.Found() > len(a.Layout.Untaught) {
		result, err := a.Layout.Program.Match(view.Doc, match.Options{URL: source.URL, Stopped: ctx.Err})
		if err != nil {
			return a, err
		}
		// A page may well lack the few fields that the template has.
		a.Warnings = slices.DeleteFunc(result.Warnings, func(warning string) bool { return strings.HasPrefix(warning, "the template matched without") })
		if result.Matches != nil {
			matched = result.Matches[0].Fields
		}
	}
	for n, w := range p.q.wants {
		value, _ := matched.Get(w.Name)
		if a.Layout == nil || a.Layout.Program == nil || slices.Contains(a.Layout.Untaught, w.Name) {
			if reading == nil {
				reading = p.q.Read(source, view)
			}
			if value, err = choice.value(reading, n); err != nil {
				a.Warnings = append(a.Warnings, w.Name+": "+err.Error())
			}
		}
		if record.Absent(value) {
			value = nil
		}
		a.Fields = append(a.Fields, record.Field{Name: w.Name, Value: value})
	}
	return a, nil
}

func (p *Plan) layoutOf(source page.Page, view *layout.Page) (best *Layout) {
	for _, l := range p.Layouts {
		if slices.Contains(l.Sources, source.Source) {
			return l
		}
	}
	signature, most := view.Signature(), layout.SameLayout
	for _, l := range p.Layouts {
		for _, other := range l.signatures[:min(len(l.signatures), 4)] {
			// One page shows too little of its layout for others to go by it.
			if likeness := signature.Likeness(other); likeness >= most && len(l.signatures) > 1 {
				best, most = l, likeness
			}
		}
	}
	return best
}
