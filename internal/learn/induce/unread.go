package induce

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// An itemCounter counts the items of a listing whatever they hold, since the
// template gives none for an item in which it finds no field.
type itemCounter struct {
	program *match.Program
	// name is the field that the template puts the items in.
	name string
}

// newItemCounter returns nil unless the fields are those of a listing.
func newItemCounter(directives []*syntax.Node, fields []*field) (*itemCounter, error) {
	at := slices.IndexFunc(fields, func(f *field) bool { return f.list != nil && f.list.main })
	if at < 0 || fields[at].paths != nil {
		return nil, nil
	}
	f := fields[at]
	records := []*syntax.Node{f.list.probe(0)}
	if t := f.list.table; t != nil {
		rest := syntax.Variable(probe)
		rest.Negate = true
		data := oneOf(append(t.titles(), []*syntax.Node{syntax.Tag("td"), rest}))
		records = append(t.passHeader(), syntax.Each("", f.list.parts[0].node(), syntax.Within(data...)))
	} else if f.list.parts[0].tag == "tr" {
		// Among rows with no header, titles cannot be told from records.
		return nil, nil
	}
	nodes := slices.Concat(directives, []*syntax.Node{syntax.Segment(f.listPattern(records...)...)})
	program, err := match.Compile(&syntax.Template{Nodes: nodes}, match.Limits{})
	return &itemCounter{program, f.name}, err
}

// Unread returns how many items of a listing show text but are missing from
// the fields that the template found on the page.
func (r Report) Unread(html []byte, fields record.Object) int {
	if r.items == nil {
		return 0
	}
	doc := element.Scan(html)
	defer doc.Release()
	result, err := r.items.program.Match(doc, match.Options{})
	if err != nil || result.Matches == nil {
		return 0
	}
	return max(lengthOf(result.Matches[0].Fields, probe)-lengthOf(fields, r.items.name), 0)
}

func lengthOf(fields record.Object, name string) int {
	value, _ := fields.Get(name)
	items, _ := value.([]any)
	return len(items)
}
