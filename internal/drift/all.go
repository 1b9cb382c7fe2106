package drift

import (
	"context"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// repairAll mends a pattern that gives many records a page: they are the rows
// of one list, and the new pattern is that list's rule for a row.
func (b *Baseline) repairAll(ctx context.Context, pages []Page) (Repair, error) {
	const name = "records"
	directives, segments := asSegments(b.program.Template())
	list := syntax.Each(name, segments[0].Body...)
	list.Min = 1
	program, err := match.Compile(&syntax.Template{Nodes: append(slices.Clip(directives), syntax.Segment(list))}, match.Limits{})
	if err != nil {
		return Repair{}, err
	}
	var records []record.Record
	for _, e := range b.entries {
		records = append(records, record.Record{Source: e.source, Fields: record.Object{{Name: name, Value: asList(e.records)}}})
	}
	asRows, err := NewBaseline(program, records, false)
	if err != nil {
		return Repair{}, err
	}
	repair, err := asRows.Repair(ctx, pages)
	if err != nil {
		return Repair{}, err
	}
	whole := repair.Fields[0]
	repair.Unchecked = b.followed()
	for i, finding := range repair.Remaining {
		repair.Remaining[i].Field = strings.TrimPrefix(strings.TrimPrefix(finding.Field, name), ".")
	}
	if repair.Fields = nil; !repair.Changed && repair.Template != nil {
		repair.Template = b.program.Template()
	} else if repair.Template != nil {
		repair.Template = rowPattern(repair.Template, directives, pages)
	}
	found := recordsOf(repair.Template, pages)
	for _, f := range b.topFields() {
		m := Mend{Name: f.Name, Outcome: whole.Outcome, Was: summary(b.past[f.path].sample), Now: summary(f.first(slices.Concat(found...)))}
		m.Found = countOf(found, func(records []record.Object) bool { return f.first(records) != nil })
		if repair.Template == nil || slices.Contains(whole.Lost, name+"."+f.Name) {
			m.Outcome, m.Lost = Lost, []string{f.Name}
		}
		repair.Fields = append(repair.Fields, m)
	}
	return repair, nil
}

// rowPattern returns a list's rule for one row, or nil if that finds other rows
// once it is no longer kept within the list.
func rowPattern(list *syntax.Template, directives []*syntax.Node, pages []Page) (pattern *syntax.Template) {
	want := 0
	for _, records := range recordsOf(list, pages) {
		for _, fields := range records {
			want += len(objectsOf(fields[0].Value))
		}
	}
	syntax.Walk(list.Nodes, func(n *syntax.Node) bool {
		if isRows(n) && pattern == nil {
			candidate := &syntax.Template{Nodes: slices.Concat(directives, n.Body)}
			if len(slices.Concat(recordsOf(candidate, pages)...)) == want {
				pattern = candidate
			}
		}
		return !isRows(n)
	})
	return pattern
}

// recordsOf returns every match of a template, page by page.
func recordsOf(t *syntax.Template, pages []Page) (records [][]record.Object) {
	if t == nil {
		return nil
	}
	program, err := match.Compile(t, match.Limits{})
	if err != nil {
		return nil
	}
	for _, p := range pages {
		result, _ := program.Match(p.Doc, match.Options{URL: p.URL, All: true}) // the page has passed the directives before
		records = append(records, filledRecords(result))
	}
	return records
}
