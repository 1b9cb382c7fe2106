package studio

import (
	"context"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// An outcome is a template's text run on all pages.
type outcome struct {
	*reading
	text string
	// program is nil if the text is blank.
	program  *match.Program
	template *syntax.Template
	shape    record.Shape
	units    []*unit
	// fields has every field by its path, such as "cast.actor".
	fields map[string]field
	// failed says which pages give no record.
	failed []bool
}

// A field is a column, with the top-level one that holds it or is it.
type field struct {
	record.Column
	root string
	unit *unit
}

func compile(text string) (*syntax.Template, *match.Program, error) {
	if strings.TrimSpace(text) == "" {
		return new(syntax.Template), nil, nil
	}
	template, err := syntax.Parse("template", text)
	if err != nil {
		return nil, nil, err
	}
	program, err := match.Compile(template, match.Limits{})
	return template, program, err
}

// run matches those parts of a text that no recent text had.
func (s *Session) run(ctx context.Context, text string) (*outcome, error) {
	if s.outcome != nil && s.outcome.text == text {
		return s.outcome, nil
	}
	template, program, err := compile(text)
	if err != nil {
		return nil, err
	}
	o := &outcome{text: text, template: template, program: program, fields: map[string]field{}, failed: make([]bool, len(s.sheets))}
	if o.reading, err = s.readingFor(directivesOf(template)); err != nil || program == nil {
		return o, err
	}
	if o.units, err = o.unitsOf(ctx, template, text); err != nil {
		return nil, err
	}
	o.shape = program.Shape()
	for _, u := range o.units {
		for _, root := range u.shape {
			walkShape(record.Shape{root}, "", func(path string, c record.Column) { o.fields[path] = field{c, root.Name, u} })
		}
	}
	for page := range o.failed {
		o.failed[page] = !slices.ContainsFunc(o.units, func(u *unit) bool { return len(u.results[page].Matches) > 0 }) ||
			slices.ContainsFunc(o.units, func(u *unit) bool { return u.blocks[page] })
	}
	return o, nil
}

// held returns what the template finds of a top-level field, even on a page
// that gives no record because a required segment is missing.
func (o *outcome) held(page int, name string) any {
	u := o.fields[name].unit
	if u == nil || len(u.results[page].Matches) == 0 {
		return nil
	}
	value, _ := u.results[page].Matches[0].Fields.Get(name)
	return value
}

// value returns a top-level field of a page's record.
func (o *outcome) value(page int, name string) any {
	if o.failed[page] {
		return nil
	}
	return o.held(page, name)
}

// values returns all present values of a field in a page's record.
func (o *outcome) values(page int, path string) []any {
	root := o.fields[path].root
	return valuesAt(o.value(page, root), inside(root, path))
}

// inside returns a path as seen from its top-level field, or "" for that field.
func inside(root, path string) string { return strings.TrimPrefix(path[len(root):], ".") }

// names returns the top-level fields.
func (o *outcome) names() (names []string) {
	for _, c := range o.shape {
		names = append(names, c.Name)
	}
	return names
}

func (o *outcome) failures() (n int) {
	for _, failed := range o.failed {
		if failed {
			n++
		}
	}
	return n
}

// walkShape visits each field, and after a list of objects the fields in it.
func walkShape(shape record.Shape, prefix string, visit func(path string, c record.Column)) {
	for _, c := range shape {
		visit(prefix+c.Name, c)
		if c.Kind == record.Objects {
			walkShape(c.Fields, prefix+c.Name+".", visit)
		}
	}
}

// valuesAt returns all present values at a path, through any lists on the way.
func valuesAt(value any, path string) (values []any) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			values = append(values, valuesAt(item, path)...)
		}
		return values
	}
	if path == "" {
		if record.Absent(value) {
			return nil
		}
		return []any{value}
	}
	object, _ := value.(record.Object)
	for _, field := range object {
		if under(path, []string{field.Name}) {
			return valuesAt(field.Value, inside(field.Name, path))
		}
	}
	return nil
}
