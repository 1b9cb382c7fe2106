package pointing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/syntax"
)

// A Datum is a value of a page's embedded data, which can be chosen though not clicked.
type Datum struct {
	// Rows leads to the items of the list that it is a column of, or is nil.
	Rows embedded.Trail
	// Trail leads to it from such an item, or else from the root.
	Trail embedded.Trail
	// IsList says that Trail leads to an array of plain values.
	IsList bool
	Sample string
	// Count is the number of rows, or of plain values.
	Count int
}

// Data returns the values that stand alone, then the columns of each list.
func Data(p *layout.Page) (data []Datum) {
	const mostItems = 8 // show a list's columns
	root := p.Data().Root()
	lists, isItem := root.Lists(), map[*embedded.Value]bool{}
	for _, list := range lists {
		for _, item := range list.Items {
			isItem[item] = true
		}
	}
	data = leaves(root, isItem)
	for _, list := range lists {
		seen := map[string]bool{}
		for _, item := range list.Items[:min(len(list.Items), mostItems)] {
			for _, column := range leaves(item, isItem) {
				if path := column.Trail.String(); !seen[path] {
					seen[path], column.Rows, column.Count = true, list.Trail, len(list.Items)
					data = append(data, column)
				}
			}
		}
	}
	return data
}

// leaves returns the plain values in a value, but not those in the items of lists.
func leaves(from *embedded.Value, isItem map[*embedded.Value]bool) (data []Datum) {
	from.Walk(func(trail embedded.Trail, v *embedded.Value) bool {
		isList := v.Kind() == embedded.Array && v.Index(0).IsScalar()
		if (isList || v.IsScalar()) && v.HasText() && !strings.HasPrefix(trail.LastKey(), "@") {
			data = append(data, Datum{Trail: slices.Clone(trail), IsList: isList, Sample: v.Text(), Count: v.Len()})
		}
		return !isList && (v == from || !isItem[v])
	})
	return data
}

// Path returns the whole way to the datum.
func (d Datum) Path() string { return d.Rows.With(d.Trail...).String() }

// Name proposes a name for its field.
func (d Datum) Name() string { return keyName(d.Trail, "value") }

// RowsName proposes a name for its list.
func (d Datum) RowsName() string { return keyName(d.Rows, "items") }

func keyName(trail embedded.Trail, otherwise string) string {
	key := trail.LastKey()
	return cmp.Or(strings.Join(lexicon.NameWords(key[strings.LastIndex(key, ":")+1:]), "_"), otherwise)
}

// Node returns what binds the datum: in the <sift:each> of its Rows, if it has any.
func (d Datum) Node(name string) *syntax.Node {
	path := d.Trail.String()
	if d.Rows != nil {
		path = d.Trail.From("@")
	}
	if d.IsList {
		return syntax.EachAt("", path, syntax.Data(name, ""))
	}
	return syntax.Data(name, path)
}
