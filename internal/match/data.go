package match

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A dataReader runs a template's paths on one page. A path consumes no element,
// so to the machine it is a test whose outcome is the same everywhere.
type dataReader struct {
	data  *embedded.Data
	query *embedded.Query
	// fromRoot holds what the paths that start at the root lead to.
	fromRoot map[*step]selection
	missed   bool
	err      error
}

// A selection is the one value of <sift:data>, or the items of <sift:each>.
type selection struct {
	values []*embedded.Value
	found  bool
}

func (m *machine) dataReader() *dataReader {
	if m.data == nil {
		data := layout.Of(m.doc.Whole()).Data()
		m.data = &dataReader{data: data, query: data.Query(), fromRoot: map[*step]selection{}}
	}
	return m.data
}

func (r *dataReader) selectFor(s *step, item *embedded.Value) selection {
	if s.path.Relative() {
		return r.run(s, item)
	}
	found, known := r.fromRoot[s]
	if !known {
		found = r.run(s, nil)
		r.fromRoot[s] = found
	}
	return found
}

func (r *dataReader) run(s *step, item *embedded.Value) (found selection) {
	if r.err != nil {
		return found
	}
	var err error
	if n := s.node; n.Op == syntax.OpEach {
		found.values, found.found, err = r.query.Items(s.path, item)
		found.found = found.found && len(found.values) >= n.Min
		if n.Max != syntax.Unlimited {
			found.values = found.values[:min(n.Max, len(found.values))]
		}
	} else {
		var values []*embedded.Value
		values, err = r.query.Select(s.path, item)
		if i := slices.IndexFunc(values, (*embedded.Value).HasText); i >= 0 {
			found = selection{values[i : i+1], true}
		}
	}
	if r.missed = r.missed || !found.found; err != nil {
		r.err = fmt.Errorf("%s: %w", s.node.Path, err)
	}
	return found
}

// bindData fills the current object from a path. The values stand on no
// element, so their bindings are empty runs at the place that the match has reached.
func (b *builder) bindData(s *step, item *embedded.Value, at int) {
	found := b.dataReader().selectFor(s, item)
	if !found.found {
		return
	}
	b.boundData = true
	for _, datum := range found.values {
		b.reader.datum = datum.Scalar()
		for _, v := range s.values {
			b.bind(s.node, v, at, at)
		}
		b.reader.datum = nil
		opened := b.beginItem(s, int32(at))
		for _, inner := range s.body {
			b.bindData(inner, datum, at)
		}
		if s.items != nil {
			b.finishItem(s, opened)
		}
	}
}

// DataText returns the text from which a value of embedded data is converted
// by a binding.
func DataText(datum *embedded.Value, b syntax.Binding) string {
	datum = datum.Scalar()
	of, text := b.RecordType(), datum.Text()
	switch {
	case of == record.HTML:
		return datum.Raw()
	case of == record.Date && b.Regex+b.Sub == "":
		return cmp.Or(dayOfTimestamp(text), text)
	}
	return text
}

// DataFormat returns the format in which that text is written: a number of JSON
// has a decimal point in every language.
func DataFormat(datum *embedded.Value, b syntax.Binding) string {
	if datum.Scalar().Kind() == embedded.Number && b.RecordType() != record.Date {
		return "en"
	}
	return b.Format
}

// dayOfTimestamp reads seconds or milliseconds since 1970 as a day in UTC. Ten
// or thirteen digits reach from 2001 to 2286, and spell no date in another way.
func dayOfTimestamp(text string) string {
	const secondDigits, millisecondDigits = 10, 13
	digits, _, _ := strings.Cut(text, ".")
	if _, err := strconv.ParseUint(digits, 10, 64); err != nil || len(digits) != secondDigits && len(digits) != millisecondDigits {
		return ""
	}
	seconds, _ := strconv.ParseInt(digits[:secondDigits], 10, 64)
	return time.Unix(seconds, 0).UTC().Format(time.DateOnly)
}

// ExplainItems returns a failure for each path in a list of data that finds a
// value in none of the items. The page matches all the same.
func (p *Program) ExplainItems(doc *element.Doc) (failures []Failure) {
	m := p.machine(doc)
	defer p.release(m)
	var visit func(steps []*step, items []*embedded.Value)
	visit = func(steps []*step, items []*embedded.Value) {
		for _, s := range steps {
			if s.path == nil {
				visit(s.body, items)
				continue
			}
			var inner []*embedded.Value
			found := false
			for _, item := range items {
				own := m.dataReader().selectFor(s, item)
				if inner, found = append(inner, own.values...), found || own.found; !s.path.Relative() {
					break
				}
			}
			if !found && len(items) > 0 && items[0] != nil {
				failures = append(failures, m.data.failure(Failure{template: p.template}, s, items[0]))
			}
			visit(s.body, inner)
		}
	}
	visit(p.steps, []*embedded.Value{nil})
	return failures
}

// failure says where the path of a step ended.
func (r *dataReader) failure(f Failure, s *step, item *embedded.Value) Failure {
	end := r.query.Trace(s.path, item)
	last := end.Values[0]
	f.Expected, f.Hint = []*syntax.Node{s.node}, "websift read --data shows the page's data"
	f.PathEnd = fmt.Sprintf("the path ends at %s, which is %s", end.Reached, describe(last))
	switch keys := keysOf(last); {
	case end.Reached == "$" && last.Len() == 0:
		f.PathEnd = "the page has no embedded data"
	case end.Key != "" && last.Kind() == embedded.Array:
		f.Hint = "put [0] or [*] before " + end.Next
	case end.Next != "":
		f.PathEnd += " and has no " + end.Next
		if meant := syntax.Nearest(end.Key, keys, min(2, len(end.Key)/3)); meant != "" {
			f.Hint = "did you mean " + meant + "?"
		}
	case s.node.Op == syntax.OpEach:
		f.Hint = fmt.Sprintf("min asks for %d items", s.node.Min)
	case keysOf(last.First()) != nil:
		f.Hint = "add the key that holds the value, or read a list with <sift:each path=…>"
	}
	if warnings := r.data.Warnings(); warnings != nil {
		f.Hint = warnings[0]
	}
	return f
}

func keysOf(v *embedded.Value) (keys []string) {
	for key := range v.Members() {
		if v.Kind() == embedded.Object {
			keys = append(keys, key)
		}
	}
	return keys
}

func describe(v *embedded.Value) string {
	switch keys := keysOf(v); {
	case keys != nil:
		return "an object (" + shorten(strings.Trim(strconv.QuoteToGraphic(strings.Join(keys, ", ")), `"`)) + ")"
	case v.Kind() == embedded.Array && v.Len() > 0:
		return fmt.Sprintf("an array of %d", v.Len())
	}
	return shorten(v.String())
}
