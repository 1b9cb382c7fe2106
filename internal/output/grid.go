package output

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// A cell is one value of a row; an absent value has none. Its fields are
// exported for gob.
type cell struct {
	Column int      // a column's id
	Text   string   // for a list, its JSON
	Number bool     // Text is a plain decimal
	Items  []string // of a list of texts, numbers or prices
}

// A column is a node in the tree of field names. It takes part in the output
// once it has an id, which only one that holds values of its own gets.
type column struct {
	name     string // with its ancestors', as in "cast.actor"
	id       int
	declared record.Column
	children []*column
	byName   map[string]*column
}

const noID = -1

// A grid flattens objects into rows.
type grid struct {
	root    column
	source  *column // nil for flat objects
	byID    []*column
	open    bool // the data can add columns
	perItem bool // the shape's only list is one of objects
}

func newGrid(shape record.Shape, records bool) *grid {
	g := &grid{root: column{id: noID}, open: shape == nil}
	if records {
		g.source = &column{name: "source", id: noID}
		g.root.children = append(g.root.children, g.source)
		g.use(g.source)
	}
	var lists []record.Kind
	for _, c := range shape {
		if c.Kind == record.List || c.Kind == record.Objects {
			lists = append(lists, c.Kind)
		}
	}
	g.perItem = slices.Equal(lists, []record.Kind{record.Objects})
	g.declare(&g.root, shape)
	return g
}

// declare makes the columns that the shape promises, so that they are there
// even where no page has a value.
func (g *grid) declare(parent *column, shape record.Shape) {
	for _, declared := range shape {
		c := parent.child(declared.Name)
		c.declared = declared
		switch {
		case declared.Kind == record.Keyed || declared.Kind == record.Followed:
			g.open = true
		case declared.Kind == record.Objects && g.perItem && parent == &g.root:
			g.declare(c, declared.Fields)
		default:
			g.use(c)
			if declared.Kind == record.Scalar && declared.Type == record.Price {
				g.use(c.child("currency"))
			}
		}
	}
}

func (c *column) child(name string) *column {
	child := c.byName[name]
	if child != nil {
		return child
	}
	name = strings.Clone(name) // a key may point into a page's buffer
	child = &column{name: name, id: noID}
	if c.name != "" {
		child.name = c.name + "." + name
	}
	if c.declared.Kind == record.Keyed && len(c.declared.Fields) > 0 {
		child.declared = c.declared.Fields[0]
	}
	if c.byName == nil {
		c.byName = map[string]*column{}
	}
	c.byName[name] = child
	c.children = append(c.children, child)
	return child
}

func (g *grid) use(c *column) int {
	if c.id == noID {
		c.id = len(g.byID)
		g.byID = append(g.byID, c)
	}
	return c.id
}

// columns returns the columns in the template's order, under distinct names.
func (g *grid) columns() []*column {
	var columns []*column
	taken := map[string]bool{}
	var visit func(*column)
	visit = func(c *column) {
		if c.id != noID {
			if g.source != nil && c != g.source && c.name == "source" {
				c.name = "fields.source"
			}
			for n, name := 2, c.name; taken[c.name]; n++ {
				c.name = fmt.Sprintf("%s (%d)", name, n)
			}
			taken[c.name] = true
			columns = append(columns, c)
		}
		for _, child := range c.children {
			visit(child)
		}
	}
	visit(&g.root)
	return columns
}

// flatten gives an object one row, or one an item where its only list is a
// list of objects. A row is valid until emit returns.
func (g *grid) flatten(object record.Object, emit func([]cell) error) error {
	var row []cell
	if g.source != nil {
		source, _ := object.Get("source")
		fields, _ := object.Get("fields")
		row = g.appendValue(row, g.source, source)
		object, _ = fields.(record.Object)
	}
	spread := g.listToSpread(object)
	for i, field := range object {
		if i != spread {
			row = g.appendValue(row, g.root.child(field.Name), field.Value)
		}
	}
	if spread < 0 {
		return emit(row)
	}
	for _, item := range object[spread].Value.([]any) {
		if err := emit(g.appendValue(row, g.root.child(object[spread].Name), item)); err != nil {
			return err
		}
	}
	return nil
}

// listToSpread returns the place of the field whose items become rows, or -1.
func (g *grid) listToSpread(object record.Object) int {
	place, lists := -1, 0
	for i, field := range object {
		c := g.root.child(field.Name) // for every field, to keep their order
		list, ok := field.Value.([]any)
		// Under a shape that spreads one list, links followed are no second one.
		if !ok || g.perItem && c.declared.Kind != record.Objects {
			continue
		}
		lists++
		// A shape with several lists gives each one cell, even in a record that lacks the others.
		inOneCell := !g.perItem && c.declared.Kind == record.Objects
		if len(list) > 0 && !inOneCell && !slices.ContainsFunc(list, isNoObject) {
			place = i
		}
	}
	if lists != 1 {
		return -1
	}
	return place
}

func isNoObject(value any) bool {
	_, ok := value.(record.Object)
	return !ok && value != nil
}

func (g *grid) appendValue(row []cell, c *column, value any) []cell {
	switch value := value.(type) {
	case nil:
		return row
	case record.Object:
		for _, field := range value {
			row = g.appendValue(row, c.child(field.Name), field.Value)
		}
		return row
	case []any:
		if len(value) == 0 {
			return row
		}
		return append(row, cell{Column: g.use(c), Text: string(record.AppendJSON(nil, value)), Items: itemTexts(value)})
	case money.Price:
		row = append(row, cell{Column: g.use(c), Text: value.Amount, Number: isDecimal(value.Amount)})
		if currency := g.use(c.child("currency")); value.Currency != "" {
			row = append(row, cell{Column: currency, Text: value.Currency})
		}
		return row
	case json.Number:
		return append(row, cell{Column: g.use(c), Text: string(value), Number: isDecimal(string(value))})
	case string:
		// A product's price is a string in JSON, to keep its digits.
		return append(row, cell{Column: g.use(c), Text: value, Number: c.numeric() && isDecimal(value)})
	}
	return append(row, cell{Column: g.use(c), Text: string(record.AppendJSON(nil, value))})
}

func (c *column) numeric() bool {
	kind := c.declared.Type
	return kind == record.Int || kind == record.Number || kind == record.Price
}

// itemTexts returns nil for a list that holds more than simple values.
func itemTexts(list []any) []string {
	texts := make([]string, len(list))
	for i, item := range list {
		switch item := item.(type) {
		case string:
			texts[i] = item
		case json.Number:
			texts[i] = string(item)
		case money.Price:
			texts[i] = strings.TrimSpace(item.Amount + " " + item.Currency)
		default:
			return nil
		}
	}
	return texts
}

// isDecimal accepts digits with an optional minus sign and fraction.
func isDecimal(text string) bool {
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	digits := func(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
	return digits(whole) && (!pointed || digits(fraction))
}
