package induce

import (
	"encoding/json"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A Report says what was learned.
type Report struct {
	// Pages is how many were learned from.
	Pages  int
	Fields []Field
	// Strays holds the Source of each page that was set aside.
	Strays []string
	// Layouts holds the Sources of the pages of each layout, the commonest first.
	Layouts [][]string
	// Omitted names the lesser fields that were left out for lack of room.
	Omitted []string
	// Answers has one for each of Options.Fields.
	Answers []Answer

	// usual names the fields that most pages have, apart from the headline.
	usual []string
	items *itemCounter
}

// A Field is one column as the finished template fills it on the sample.
type Field struct {
	// Name is behind those of the lists around it: "cast.actor".
	Name string
	// Pages is how many have a value.
	Pages  int
	Sample string
	// Type is one that all the values would convert to. The template leaves most as text.
	Type record.Type
	// List says that a page may have several values.
	List bool
}

// IsStray reports whether a page was set aside, or would have been had it been
// in the sample, given the fields that the template found on it.
func (r Report) IsStray(source string, fields record.Object) bool {
	present := countIf(r.usual, func(name string) bool {
		value, _ := fields.Get(name)
		return !record.Absent(value)
	})
	return isSparse(present, len(r.usual)) || record.Absent(fields) || slices.Contains(r.Strays, source)
}

// measure runs the whole template on the sample.
func (r *Report) measure(template *syntax.Template, sheets []*sheet, fields []*field) error {
	// The sheets have been through the directives already.
	pattern := slices.DeleteFunc(slices.Clone(template.Nodes), func(n *syntax.Node) bool { return n.Op.IsDirective() })
	program, err := match.Compile(&syntax.Template{Name: template.Name, Nodes: pattern}, match.Limits{})
	if err != nil {
		return err
	}
	r.declare(program.Shape(), "", false)
	values, pages := map[string][]string{}, map[string]int{}
	sheets = slices.SortedStableFunc(slices.Values(sheets), func(a, b *sheet) int { return strings.Compare(a.source, b.source) })
	results := make([]match.Result, len(sheets))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range sheets {
		group.Go(func() (err error) {
			results[i], err = program.Match(s.Doc, match.Options{URL: s.URL()})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, result := range results {
		found := map[string][]string{}
		for _, m := range result.Matches {
			collect(m.Fields, "", found)
		}
		for name, texts := range found {
			values[name] = append(values[name], texts[:min(len(texts), maxItems)]...)
			pages[name]++
		}
	}
	for i := range r.Fields {
		if f := &r.Fields[i]; pages[f.Name] > 0 {
			f.Pages, f.Sample, f.Type = pages[f.Name], values[f.Name][0], record.GuessType(values[f.Name])
		}
	}
	for _, f := range fields {
		if f.isUsual() {
			r.usual = append(r.usual, f.name)
		}
	}
	return nil
}

func (r *Report) declare(shape record.Shape, prefix string, inList bool) {
	for _, column := range shape {
		if column.Kind == record.Objects {
			r.declare(column.Fields, prefix+column.Name+".", true)
		} else {
			r.Fields = append(r.Fields, Field{Name: prefix + column.Name, List: inList || column.Kind == record.List})
		}
	}
}

// collect gathers the texts under a value by their dotted names.
func collect(value any, name string, found map[string][]string) {
	switch value := value.(type) {
	case string:
		found[name] = append(found[name], value)
	case json.Number:
		found[name] = append(found[name], string(value))
	case money.Price:
		found[name] = append(found[name], strings.TrimSpace(value.Amount+" "+value.Currency))
	case []any:
		for _, item := range value {
			collect(item, name, found)
		}
	case record.Object:
		if name != "" {
			name += "."
		}
		for _, f := range value {
			collect(f.Value, name+f.Name, found)
		}
	}
}
