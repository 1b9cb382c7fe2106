package drift

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A datum is a value of a page's embedded data, which could be a field's.
type datum struct {
	value *embedded.Value
	// key is the name above it, and outer the one above that.
	key, outer string
	// isItem says that it belongs to one of several objects in an array.
	isItem bool
}

var asideKeys = lexicon.Of("data.aside")

// eachDatum visits the scalars inside a value, but not those of related items.
// Meta tags and microdata are markup, and have places.
func (v *view) eachDatum(in *embedded.Value, visit func(datum)) {
	var walk func(d datum)
	walk = func(d datum) {
		if d.value.HasText() && d.value.IsScalar() {
			visit(d)
		}
		for key, inner := range d.value.Members() {
			next := datum{inner, key, d.key, d.isItem}
			if d.value.Kind() == embedded.Array {
				// Scripts and declared items are listed too, and are no items of anything.
				next = datum{inner, d.key, d.outer, d.isItem || d.value.Len() > 1 && inner.Len() > 0 && d.value.Element() >= 0 && d.outer != embedded.ScriptsKey}
			}
			if at := inner.Element(); (at < 0 || d.outer == embedded.AttributesKey || d.value.Element() == at || v.Doc.Whole().HasName(at, "script")) &&
				(inner.Len() == 0 || !asideKeys.Among(lexicon.NameWords(key))) {
				walk(next)
			}
		}
	}
	walk(datum{value: in})
}

// dataLeaf is convert for a datum.
func (f field) dataLeaf(d datum, language string) (leaf, bool) {
	read := syntax.Binding{Type: f.Type.String(), Format: f.format}
	f.format = match.DataFormat(d.value, read)
	return f.convert(match.DataText(d.value, read), language)
}

// data returns the page's data by the key of what a field makes of each value.
func (v *view) data(f field) map[string][]datum {
	type indexKey struct{ path string }
	id := indexKey{f.path}
	if f.Type == record.Text && f.regex == nil && f.sub == nil {
		id.path = "" // all such fields share one
	}
	index, ok := v.converted.Load(id)
	if !ok {
		byKey, language := map[string][]datum{}, v.Language()
		v.eachDatum(v.Data().Root(), func(d datum) {
			if raw := d.value.Raw(); len(raw) > longestValue || f.isTyped() && (len(raw) > longestLabel || !lexicon.HasDigit(raw)) {
				return
			}
			if l, ok := f.dataLeaf(d, language); ok {
				byKey[l.key] = append(byKey[l.key], d)
			}
		})
		index, _ = v.converted.LoadOrStore(id, byKey)
	}
	return index.(map[string][]datum)
}

// held says how surely the page's data has a value as the field's, from 0 to 1.
// An app's state holds many short values by chance, and the records of other pages.
func (v *view) held(l leaf, f field) (best float64) {
	const ofAnItem = 0.4
	for _, d := range v.data(f)[l.key] {
		switch {
		case !l.isTelling() && f.naming(d) == 0 && v.Data().Self() == nil:
		case d.isItem && f.Kind == record.Scalar && !f.inRows():
			best = max(best, ofAnItem)
		default:
			return 1
		}
	}
	return best
}

// holdsMost reports whether the page's data has most of the values.
func (v *view) holdsMost(leaves []leaf, f field) bool {
	return 2*countOf(leaves, func(l leaf) bool { return v.data(f)[l.key] != nil }) > len(leaves)
}

// holdsRows reports whether the data has old rows that the markup lacks.
func (j *job) holdsRows(v *view, old []record.Object) bool {
	return slices.ContainsFunc(j.columns(), func(column field) bool {
		leaves := column.leaves([]record.Object{{{Name: j.Name, Value: asList(old)}}})
		held := countOf(leaves, func(l leaf) bool { return l.isTelling() && v.held(l, column) > 0 })
		return held > 1 && held > 2*countOf(leaves, func(l leaf) bool { return len(v.holding(l, column)) > 0 })
	})
}

// naming says how well the keys above a datum name the field, or repeat its old path or labels.
func (f field) naming(d datum, labels ...string) (best float64) {
	const least = 0.6
	for _, name := range append([]string{f.Name, f.lastKey}, labels...) {
		best = max(best, layout.NameLikeness(name, d.key), layout.NameLikeness(name, d.outer+" "+d.key))
	}
	if best < least {
		return 0
	}
	return best
}

// named returns the values inside in that stand under the key which names the field best.
func (j *job) named(v *view, in *embedded.Value, f field, labels []string) (value any, naming float64) {
	type keys struct{ key, outer string }
	namings, was := map[keys]float64{}, j.past[f.path].form
	var best keys
	var values []any
	v.eachDatum(in, func(d datum) {
		at := keys{d.key, d.outer}
		if _, known := namings[at]; !known {
			namings[at] = f.naming(d, labels...)
		}
		if namings[at] == 0 || namings[at] < naming || namings[at] == naming && at != best || d.isItem && f.Kind == record.Scalar && !f.inRows() {
			return
		}
		if l, ok := f.dataLeaf(d, v.Language()); ok && was.resembles(l) {
			if at != best {
				best, naming, values = at, namings[at], nil
			}
			values = append(values, l.value)
		}
	})
	switch {
	case values == nil:
		return nil, 0
	case f.Kind == record.List:
		return values, naming
	}
	return values[0], naming
}

// searchData finds the field by its keys in the data of pages that have none of its old values.
func (j *job) searchData() []any {
	values := make([]any, len(j.views))
	for i, v := range j.views {
		switch j.Kind {
		case record.Scalar, record.List:
			values[i], _ = j.named(v, v.Data().Root(), j.field, j.cluesFor(j.field).labels)
		case record.Objects:
			values[i] = j.namedRows(v)
		}
	}
	return values
}

// namedRows returns the first rows of the array whose keys name most of the columns.
func (j *job) namedRows(v *view) (best any) {
	const mostRows = 3
	columns := slices.DeleteFunc(j.columns(), func(f field) bool { return f.Kind != record.Scalar && f.Kind != record.List })
	most := 0.0
	for _, list := range v.Data().Root().Lists() {
		var rows []any
		var score mean
		for _, item := range list.Items[:min(len(list.Items), mostRows)] {
			row, total := record.Object{}, 0.0
			for _, column := range columns {
				if value, naming := j.named(v, item, column, nil); value != nil {
					row, total = append(row, record.Field{Name: column.Name, Value: value}), total+naming
				}
			}
			rows = append(rows, row)
			score.add(total)
		}
		// Of two arrays with such keys, the one that is named as before, and then the longer.
		const byName, byLength = 0.3, 0.001
		key := datum{key: list.Trail.LastKey()}
		if merit := score.value() + byName*j.naming(key) + byLength*float64(min(len(list.Items), mostItems)); merit > most && 2*score.value() > float64(len(columns)) && !asideKeys.Among(lexicon.NameWords(key.key)) {
			best, most = rows, merit
		}
	}
	return best
}

// lastKeys returns, by field, the last key of the first path that fills it.
func lastKeys(nodes []*syntax.Node, prefix, around string, keys map[string]string) map[string]string {
	for _, n := range nodes {
		key, inner := around, prefix
		if path, err := embedded.ParsePath(n.Path); err == nil {
			key = cmp.Or(path.LastKey(), around)
		}
		if n.ReadsData() && keys[prefix+n.Field.Name] == "" {
			keys[prefix+n.Field.Name] = key
		}
		if isRows(n) {
			inner += n.Field.Name + "."
		}
		lastKeys(n.Body, inner, key, keys)
	}
	return keys
}
