package follow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// Gathers reports whether the root asks for a list's next pages, or for its rows' details.
func (t *Templates) Gathers() bool {
	list := t.Root().Template().List()
	return list.Paginate || list.Details != ""
}

// A Gathering is what a <sift:list> makes of its template's records: a row for each item.
type Gathering struct {
	Paginate, HasDetails bool
	// Link is the field that leads to a row's own page, and Key the one that the
	// user has named to identify it. Either may be "".
	Link, Key string
	// Shape has the list's fields, and then those that only the details have.
	Shape record.Shape

	page record.Shape
	// shown names the fields that are printed, or is nil for all.
	shown []string
}

// Gathering checks the root's <sift:list> against the fields.
func (t *Templates) Gathering() (*Gathering, error) {
	template, shape := t.Root().Template(), t.Root().Shape()
	list := template.List()
	g := &Gathering{Paginate: list.Paginate, HasDetails: list.Details != "", Key: list.Key, Shape: shape.Rows(), page: shape}
	if g.Link = cmp.Or(list.Link, g.Shape.Link()); g.HasDetails && g.Link == "" {
		return nil, template.Diagnose(list.Pos, "no field is known to hold a row's link", "name it: link=FIELD")
	}
	if details := t.Details(); details != nil {
		for _, column := range details.Root().Shape() {
			if g.Shape.Column(column.Name).Name == "" {
				g.Shape = append(slices.Clip(g.Shape), column)
			}
		}
	}
	for name := range strings.FieldsFuncSeq(list.Fields, func(r rune) bool { return r == ',' }) {
		g.shown = append(g.shown, strings.TrimSpace(name))
	}
	for _, name := range append([]string{list.Link, list.Key}, g.shown...) {
		if name != "" && g.Shape.Column(name).Name == "" {
			return nil, template.Diagnose(list.Pos, "the rows have no field "+name, "their fields are "+strings.Join(g.Shape.Names(), ", "))
		}
	}
	return g, nil
}

// ShownShape is Shape with only the fields that are asked for. The others are stored, as the link must be.
func (g *Gathering) ShownShape() (shape record.Shape) {
	if g.shown == nil {
		return g.Shape
	}
	for _, name := range g.shown {
		shape = append(shape, g.Shape.Column(name))
	}
	return shape
}

// Shown returns a joined row in the ShownShape.
func (g *Gathering) Shown(row record.Object) (shown record.Object) {
	if g.shown == nil {
		return row
	}
	for _, name := range g.shown {
		value, _ := row.Get(name)
		shown.Set(name, value)
	}
	return shown
}

// Rows returns the rows in a list page's records.
func (g *Gathering) Rows(records []record.Object) (rows []record.Object) {
	for _, fields := range records {
		rows = append(rows, g.page.RowsOf(fields)...)
	}
	return rows
}

// LinkOf returns the address of a row's own page, or "". JSON often has it relative to the list's.
func (g *Gathering) LinkOf(row record.Object, list string) (address string) {
	if link := row.Key(g.Link); link != "" {
		address, _ = page.Resolve(list, link)
	}
	return address
}

// Join adds the record of a row's own page, if there is one. Where both have a value, the list's counts.
func (g *Gathering) Join(row record.Object, details []record.Object) record.Object {
	joined := make(record.Object, len(g.Shape))
	for i, column := range g.Shape {
		value, _ := row.Get(column.Name)
		if record.Absent(value) && len(details) > 0 {
			if other, has := details[0].Get(column.Name); has {
				value = other
			}
		}
		if value == nil && (column.Kind == record.List || column.Kind == record.Objects) {
			value = []any{}
		}
		joined[i] = record.Field{Name: column.Name, Value: value}
	}
	return joined
}
