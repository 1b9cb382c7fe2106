package induce

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// sampleLength is how much of a value a note quotes.
const sampleLength = 40

func (f *field) binding() syntax.Binding {
	return syntax.Binding{Name: f.name, Type: f.convert, Sub: f.sub}
}

// note gives a sample, the type that the values could take, and a unit that was stripped.
func (f *field) note() string {
	values := f.values()
	if len(values) == 0 {
		return ""
	}
	if f.spots != nil { // from the first page by name, whatever the order of learning
		first := slices.MinFunc(f.spots, func(a, b *spot) int { return strings.Compare(a.unit.source, b.unit.source) })
		values = slices.Concat(f.cells[first.unit.index].values, values)
	}
	note := "e.g. " + clip(values[0], sampleLength)
	if lexicon.HasLetter(f.suffix) && isNumber(values[0]) {
		note += " (" + strings.Trim(f.suffix, "() ") + ")"
	}
	if suggested := record.GuessType(values); suggested != record.Text && f.attr() == "" && f.convert == "" {
		note += "; try type=" + suggested.String()
	}
	return note
}

// segments returns one segment for each way to each field.
func segments(fields []*field) (nodes []*syntax.Node) {
	for _, f := range fields {
		if f.paths != nil {
			nodes = append(nodes, f.dataSegments()...)
			continue
		}
		if f.list != nil {
			nodes = append(nodes, syntax.Segment(f.listPattern(f.list.records(f.name)...)...))
			continue
		}
		for i, w := range f.ways {
			note := f.note()
			if i > 0 {
				note = "fallback"
			}
			pattern := w.pattern(f.binding(), note)
			if f.isList() && w.repeat == nil {
				pattern = []*syntax.Node{once(pattern...)}
			}
			segment := syntax.Segment(pattern...)
			if w.take == takeAttr {
				segment.Note = note
			}
			nodes = append(nodes, segment)
		}
	}
	return nodes
}

// records returns the repeat of a list's records. Records of one field make a
// plain list, and so do rows that hold nothing but further records.
func (l *list) records(name string) []*syntax.Node {
	if l.table != nil {
		return l.table.records(name, l.parts[0].selector, l.asked, l.fields[0])
	}
	if fields := l.allFields(); len(fields) == 1 && l.asked == nil {
		fields[0].name, name = name, ""
	}
	record := l.record(func(part int, tag *syntax.Node) []*syntax.Node { return readPart(tag, l.fields[part]) })
	return []*syntax.Node{syntax.Each(name, slices.Concat(l.asked, record)...)}
}

// placeholder binds nothing. It gives a field that was asked for its place, also where it was not found.
func placeholder(w Wanted, found *field) *syntax.Node {
	empty := &syntax.Node{Op: syntax.OpVariable, Field: syntax.Binding{Name: w.Name, Type: w.Type}, NoContent: true, Note: "not found"}
	if found == nil {
		return empty
	}
	if empty.Field.Type, empty.Note = found.convert, ""; found.isList() {
		return once(empty)
	}
	return empty
}

// once makes a list of one value, since all places of a name must agree that it is a list.
func once(pattern ...*syntax.Node) *syntax.Node {
	list := syntax.Repeated("", pattern...)
	list.Min, list.Max = 1, 1
	return list
}

// readPart returns the nodes that bind the fields of one part of a record.
func readPart(tag *syntax.Node, fields []*field) []*syntax.Node {
	whole := syntax.Inner("")
	if at := slices.IndexFunc(fields, (*field).isOwnLink); at >= 0 {
		tag.Binds = []syntax.Binding{{Attr: "href", Name: fields[at].name, Type: fields[at].convert}}
		fields = slices.Delete(slices.Clone(fields), at, at+1)
	}
	if len(fields) == 1 {
		f := fields[0]
		if w := f.ways[0]; len(f.ways) > 1 || f.isList() || w.locator != (locator{}) {
			return []*syntax.Node{tag, syntax.Within(unwrapped(segments(fields))...)}
		}
		whole.Field, whole.Note = f.binding(), f.note()
	}
	switch {
	case tag == nil:
		whole.Inner = false
		return []*syntax.Node{whole}
	case len(fields) > 1:
		return []*syntax.Node{tag, syntax.Within(segments(fields)...)}
	}
	return []*syntax.Node{tag, whole}
}

// unwrapped spares a lone segment its tags.
func unwrapped(segments []*syntax.Node) []*syntax.Node {
	if len(segments) == 1 && segments[0].Note == "" {
		return segments[0].Body
	}
	return segments
}

// probe returns a repeat that binds the content of one part of each record.
func (l *list) probe(part int) *syntax.Node {
	return syntax.Each("", l.record(func(i int, tag *syntax.Node) []*syntax.Node {
		name := ""
		if i == part {
			name = probe
		}
		if tag == nil {
			return []*syntax.Node{syntax.Variable(name)}
		}
		return []*syntax.Node{tag, syntax.Inner(name)}
	})...)
}

// record strings the parts together; read gives the nodes of each, from its
// start tag or from nil for a bare text.
func (l *list) record(read func(part int, tag *syntax.Node) []*syntax.Node) (nodes []*syntax.Node) {
	for i, p := range l.parts[:l.size] {
		var tag *syntax.Node
		if p.selector != nil {
			tag = cmp.Or(p.core, p.selector).node()
		}
		body := read(i, tag)
		if len(l.gaps[i]) > 0 {
			gap := &syntax.Node{Op: syntax.OpVariable, Tags: l.gaps[i], NoContent: true, Lazy: tag != nil}
			body = append([]*syntax.Node{gap}, body...)
		}
		switch {
		case i == 0:
			nodes = body
		case p.many:
			nodes = append(nodes, syntax.Repeated("", body...))
		default:
			nodes = append(nodes, syntax.Optional(body...))
		}
	}
	return nodes
}

// listPattern puts the repeat of the records into the field's container.
func (f *field) listPattern(records ...*syntax.Node) []*syntax.Node {
	w := f.ways[0]
	if section := f.list.section; section != nil {
		records = []*syntax.Node{syntax.Each("", section.node(), syntax.Within(records...))}
	}
	if w.target == nil {
		records[len(records)-1].Min = 1
		return records
	}
	return w.confine(append(w.approach(), w.target.node(), syntax.Within(records...)))
}

// oneLineEach lays a fact sheet's template out as a table is: a field a line.
// Wrapped, hundreds of segments that differ in a few words run to a thousand lines.
func oneLineEach(t *syntax.Template) (*syntax.Template, error) {
	var text strings.Builder
	for _, n := range t.Nodes {
		printed := syntax.PrintNodes([]*syntax.Node{n})
		if strings.Contains(printed, "<sift:each name=") { // rows need their indentation
			text.WriteString(printed)
		} else {
			for line := range strings.Lines(printed) {
				text.WriteString(strings.Trim(line, " \n"))
			}
		}
		text.WriteByte('\n')
	}
	return syntax.Parse(t.Name, text.String())
}
