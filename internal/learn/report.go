package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A Report says how learning went.
type Report struct {
	Pages  int
	Fields []FieldReport
}

// Lost returns the paths of the fields that could not be learned.
func (r Report) Lost() (paths []string) {
	for _, field := range r.Fields {
		paths = append(paths, field.Lost...)
	}
	return paths
}

// A FieldReport is what was learned for one field.
type FieldReport struct {
	Name string
	// Segments holds the main segment, then its fallbacks; none if the field is lost.
	Segments []*syntax.Node
	// Found is the number of pages on which the segments find a value.
	Found  int
	Sample string
	// Examples is the number of pages that have one for this field, and Fitted
	// of those on which the segments give it.
	Examples, Fitted int
	// Lost holds the field's name if it is lost, or else the paths lost inside it.
	Lost     []string
	Problems []Problem

	// needed counts the segments that the examples call for.
	needed int
}

// A Problem is an example that the template does not reproduce, or not surely.
type Problem struct {
	Path, Source string
	// Value is the example's, and Nearest the page's most similar text, or "".
	Value, Nearest string
	Reason         string
	// IsDoubt says that the template does give it, but perhaps from the wrong place.
	IsDoubt bool
}

const longestSample = 60

func (p Problem) String() string {
	text := p.Path + ": "
	if p.Source != "" {
		text = p.Source + ": " + text
	}
	if p.Value != "" {
		text += fmt.Sprintf("%q ", abbreviate(p.Value, longestSample))
	}
	if text += p.Reason; p.Nearest != "" {
		text += fmt.Sprintf("; the nearest text is %q", abbreviate(p.Nearest, 2*longestSample))
	}
	return text
}

const (
	reasonNotOnPage = "is not on the page"
	noteFallback    = "fallback"
)

func (t *task) notOnPage(p *Page, path string, w *want) {
	const mostSearches = 20 // each is a pass over the page
	problem := Problem{Path: path, Source: p.Source, Value: w.text, Reason: reasonNotOnPage}
	if len(t.problems) < mostSearches && !t.isInner {
		if shown := p.showsAsPrice(w.text); shown != "" && t.options.Keep[path].Type != record.Price.String() {
			problem.Reason = fmt.Sprintf("is on the page only as %q: give the field the type price", shown)
		} else {
			problem.Nearest = p.nearest(w.text)
		}
	}
	t.problems = append(t.problems, problem)
}

// report runs the solution on all pages, and checks it against the examples.
func (t *task) report(s solution, sheets []sheet) FieldReport {
	r := FieldReport{Name: t.name, Lost: s.lost, Problems: s.problems, needed: len(s.patterns) - s.spares}
	for _, pattern := range s.patterns {
		r.Segments = append(r.Segments, syntax.Segment(syntax.Clone(pattern)...))
	}
	learned := tryAll(r.Segments)
	if learned.program == nil {
		r.Segments, r.Lost = nil, []string{t.name}
	}
	var values []any
	for _, sheet := range sheets {
		got := learned.value(sheet.page)
		if !record.Absent(got) {
			r.Found++
			values = append(values, got)
		}
		example, said := sheet.fields.Get(t.name)
		if !said {
			continue
		}
		r.Examples++
		problem, fits := t.compare(sheet.page, t.path, example, got)
		told := slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Source == sheet.page.Source && !p.IsDoubt })
		if fits {
			r.Fitted++
		} else if !told && r.Segments != nil {
			r.Problems = append(r.Problems, problem)
		}
	}
	if r.Segments == nil && r.Problems == nil {
		r.Problems = []Problem{{Path: t.path, Reason: t.whyLost()}}
	}
	if values != nil {
		r.Sample = Summarise(values[0])
		annotate(r.Segments, t.name, values)
	}
	return r
}

func (t *task) whyLost() string {
	if !slices.ContainsFunc(t.lessons, func(l lesson) bool { return !record.Absent(l.value) }) {
		return "no example gives it a value"
	}
	if t.isOneText() {
		return "its items stand in one run of text, which a template cannot split; give that text as one value"
	}
	return "its values are on the page, but no rule reaches them"
}

// compare reports whether a result is what an example asks for.
func (t *task) compare(p *Page, path string, example, got any) (problem Problem, fits bool) {
	problem = Problem{Path: path, Source: p.Source}
	object, isObject := example.(record.Object)
	list, isList := got.([]any)
	_, isListExample := example.([]any)
	switch {
	case record.Absent(example):
		problem.Reason = fmt.Sprintf("should be absent, but the template finds %q", Summarise(got))
		return problem, record.Absent(got)
	case isObject:
		theirs, _ := got.(record.Object)
		for _, field := range object {
			value, _ := theirs.Get(field.Name)
			if problem, fits = t.compare(p, path+"."+field.Name, field.Value, value); !fits {
				return problem, false
			}
		}
		return problem, true
	case isList || isListExample:
		for i, item := range items(example) {
			var value any
			if i < len(list) {
				value = list[i]
			}
			problem, fits = t.compare(p, path, item, value)
			for j := 0; t.isPointed && !fits && j < min(len(list), mostItems); j++ {
				_, fits = t.compare(p, path, item, list[j])
			}
			if !fits {
				return problem, false
			}
		}
		return problem, true
	}
	if problem.Value = Summarise(example); got != nil && keyOf(example) == keyOf(got) {
		return problem, true
	}
	w := t.lookUp(p, path, example)
	problem.Value, problem.Reason = w.text, "is expected, but the template finds nothing"
	if got != nil {
		problem.Reason = fmt.Sprintf("is expected, but the template finds %q", Summarise(got))
	}
	return problem, w.equals(hit{value: got, key: keyOf(got)})
}

// lookUp locates one value of this field or of one inside it, once.
func (t *task) lookUp(p *Page, path string, value any) *want {
	key := lookup{p, path, value}
	if t.lookups[key] == nil {
		t.lookups[key] = t.forValue(path, value).locate(p, value)
	}
	return t.lookups[key]
}

type lookup struct {
	page  *Page
	path  string
	value any
}

func (t *task) forValue(path string, value any) *task {
	if path == t.path {
		return t
	}
	inner := &task{path: path, keep: t.options.Keep[path]}
	inner.keep.Name, inner.keep.Attr = "", ""
	inner.takeType(value)
	return inner
}

// Summarise returns the start of a value on one line.
func Summarise(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value[:min(len(value), longestSample/3)] {
			parts = append(parts, Summarise(item))
		}
		return abbreviate(strings.Join(parts, "; "), longestSample)
	case record.Object:
		for _, field := range value {
			if !record.Absent(field.Value) {
				parts = append(parts, Summarise(field.Value))
			}
		}
		return abbreviate(strings.Join(parts, ", "), longestSample)
	}
	return abbreviate(strings.Join(strings.Fields(show(value)), " "), longestSample)
}

// annotate names a sample in a note on each segment of a field.
func annotate(segments []*syntax.Node, name string, values []any) {
	const longestNote = 40
	samples := map[string]string{}
	collectSamples(samples, name, values)
	var visit func(all []*syntax.Node, prefix string, holder *syntax.Node)
	visit = func(all []*syntax.Node, prefix string, holder *syntax.Node) {
		for _, n := range all {
			inner, innerHolder := prefix, holder
			switch {
			case n.Op == syntax.OpSegment && n.Note == noteFallback:
				continue
			case n.Op == syntax.OpSegment:
				innerHolder = n
			case (n.Op == syntax.OpEach || n.Op == syntax.OpRepeated) && n.Field.Name != "":
				inner, innerHolder = prefix+n.Field.Name+".", n
				if keyed := samples[prefix+n.Field.Name]; n.Key != "" {
					n.Note = abbreviate(keyed, longestNote)
				}
			case n.Field.Name != "":
				n.Note = abbreviate(samples[prefix+n.Field.Name], longestNote)
			case len(n.Binds) > 0: // a literal tag has no note of its own
				holder.Note = abbreviate(samples[prefix+n.Binds[0].Name], longestNote)
			}
			visit(n.Body, inner, innerHolder)
		}
	}
	visit(segments[:1], "", nil)
	for _, fallback := range segments[1:] {
		fallback.Note = noteFallback
	}
}

func collectSamples(samples map[string]string, path string, value any) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			collectSamples(samples, path, item)
		}
	case record.Object:
		for _, field := range value {
			if samples[path] == "" {
				samples[path] = field.Name + ": " + Summarise(field.Value)
			}
			collectSamples(samples, path+"."+field.Name, field.Value)
		}
	default:
		if samples[path] == "" {
			samples[path] = Summarise(value)
		}
	}
}
