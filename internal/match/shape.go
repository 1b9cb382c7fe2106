package match

import (
	"fmt"
	"slices"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A scope is the layout of one object: the record, or a named repeat's item.
type scope struct {
	columns []*column
	byName  map[string]int
}

// A column is one field of a scope.
type column struct {
	name, path string
	node       *syntax.Node // where it first stands
	form
	// guessed says that the type is url only because the attribute usually holds one.
	guessed bool
	items   *scope
}

// A form is what all the places of one name must agree on.
type form struct {
	kind       record.Kind
	typ        record.Type
	follows    bool
	key, value string
}

func (f form) String() string {
	of := f.typ.String()
	if f.follows {
		of = "followed link"
	}
	switch f.kind {
	case record.List:
		return "a list of " + of
	case record.Objects:
		return "a list of objects"
	case record.Keyed:
		return fmt.Sprintf("an object with key=%s value=%s", f.key, f.value)
	}
	return "a single " + of
}

// A target is one place in the template that fills a column. Of several, the
// lowest place that has a value wins; all under one unnamed repeat share theirs.
type target struct {
	*column
	index, place int
}

func (p *planner) target(c column, at context) (target, error) {
	p.places++
	t := target{place: p.places}
	if at.list != 0 {
		t.place = at.list
	}
	s := at.scope
	var seen bool
	if t.index, seen = s.byName[c.name]; !seen {
		if s.byName == nil {
			s.byName = map[string]int{}
		}
		c.path = at.path + c.name
		t.index, s.byName[c.name], s.columns = len(s.columns), len(s.columns), append(s.columns, &c)
	}
	t.column = s.columns[t.index]

	// A link and a text may stand in for each other, as neither declares a type.
	if c.guessed && t.typ == record.Text {
		c.typ = record.Text
	} else if t.guessed && c.typ == record.Text {
		t.typ, t.guessed = record.Text, false
	}
	if c.form != t.form {
		return t, p.fail(c.node, "rename one, or give both the same shape and type",
			"%s is %s here, but %s on line %d", c.name, c.form, t.form, t.node.Pos.Line)
	}
	return t, nil
}

// repeat returns the context of a repeat's body, and the target of a named one.
func (p *planner) repeat(n *syntax.Node, at context) (*target, context, error) {
	if n.Field.Name == "" {
		if at.list == 0 {
			p.places++
			at.list = p.places
		}
		return nil, at, nil
	}
	f := form{kind: record.Objects, key: n.Key, value: n.Value}
	if n.Key != "" {
		f.kind = record.Keyed
	}
	t, err := p.target(column{name: n.Field.Name, node: n, form: f, items: new(scope)}, at)
	if n.Key != "" && t.node == n {
		p.keyed = append(p.keyed, t.column)
	}
	return &t, context{scope: t.items, path: t.path + "."}, err
}

func (p *planner) checkKeys() error {
	for _, c := range p.keyed {
		for _, name := range []string{c.key, c.value} {
			if _, ok := c.items.byName[name]; !ok {
				return p.fail(c.node, "add <variable name="+name+"> to its body", "the repeat %s has no field %s", c.name, name)
			}
		}
		if key := c.items.columns[c.items.byName[c.key]]; key.kind != record.Scalar || key.follows {
			return p.fail(key.node, "a key is one value", "%s cannot be a key: it is %s", c.key, key.form)
		}
		other := slices.IndexFunc(c.items.columns, func(field *column) bool { return field.name != c.key && field.name != c.value })
		if other >= 0 {
			field := c.items.columns[other]
			p.program.warnings = append(p.program.warnings, p.program.template.Diagnose(field.node.Pos,
				fmt.Sprintf("%s is neither the key nor the value of %s, so records leave it out", field.name, c.name),
				"drop key and value to get a list of objects"))
		}
	}
	return nil
}

func (s *scope) shape() record.Shape {
	shape := make(record.Shape, len(s.columns))
	for i, c := range s.columns {
		shape[i] = record.Column{Name: c.name, Kind: c.kind, Type: c.typ}
		switch {
		case c.follows:
			shape[i].Kind = record.Followed
		case c.kind == record.Objects:
			shape[i].Fields = c.items.shape()
		case c.kind == record.Keyed:
			shape[i].Fields = record.Shape{c.items.shape()[c.items.byName[c.value]]}
		}
	}
	return shape
}
