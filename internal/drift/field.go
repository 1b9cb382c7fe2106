package drift

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
)

// A field is a column at any depth of a shape.
type field struct {
	record.Column
	// path joins the names that lead to it: "cast.actor".
	path  string
	steps []string
	// lastKey ends the path that filled it, if one did.
	lastKey string
	converter
}

func fieldsOf(shape record.Shape, steps ...string) (fields []field) {
	for _, column := range shape {
		inner := append(slices.Clip(steps), column.Name)
		fields = append(fields, field{Column: column, path: strings.Join(inner, "."), steps: inner})
		if column.Kind == record.Objects {
			fields = append(fields, fieldsOf(column.Fields, inner...)...)
		}
	}
	return fields
}

func (f field) inRows() bool { return len(f.steps) > 1 }

// owners returns the objects that have the field: the records, or their rows.
func (f field) owners(records []record.Object) []record.Object {
	for _, step := range f.steps[:len(f.steps)-1] {
		var rows []record.Object
		for _, owner := range records {
			value, _ := owner.Get(step)
			rows = append(rows, objectsOf(value)...)
		}
		records = rows
	}
	return records
}

// leaves returns all of the field's values in the records.
func (f field) leaves(records []record.Object) (leaves []leaf) {
	for _, owner := range f.owners(records) {
		leaves = append(leaves, f.leavesIn(owner)...)
	}
	return leaves
}

// leavesIn returns the field's values in one owner. Of an object whose keys
// come from the page they are the keys, which outlast the values. Rows and
// followed pages have none of their own.
func (f field) leavesIn(owner record.Object) (leaves []leaf) {
	value, _ := owner.Get(f.Name)
	switch f.Kind {
	case record.Scalar, record.List:
		for _, item := range itemsOf(value) {
			leaves = append(leaves, newLeaf(item, f.Type))
		}
	case record.Keyed:
		keyed, _ := value.(record.Object)
		for _, entry := range keyed {
			leaves = append(leaves, newLeaf(entry.Name, record.Text))
		}
	}
	return leaves
}

// first returns the field's first value in the records, or nil.
func (f field) first(records []record.Object) any {
	for _, owner := range f.owners(records) {
		if value, _ := owner.Get(f.Name); !record.Absent(value) {
			return value
		}
	}
	return nil
}

// itemsOf returns the values of a list, or a value as a list, without absent ones.
func itemsOf(value any) []any {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	return slices.DeleteFunc(slices.Clone(list), record.Absent)
}

func objectsOf(value any) (objects []record.Object) {
	for _, item := range itemsOf(value) {
		if object, ok := item.(record.Object); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// conform gives a record the template's names, kinds and types, which a trip
// through a spreadsheet loses. It drops fields that the template lacks.
func conform(shape record.Shape, fields record.Object) (record.Object, error) {
	conformed := record.Object{}
	for _, column := range shape {
		value, said := fields.Get(column.Name)
		for _, f := range fields {
			if !said && strings.EqualFold(strings.TrimSpace(f.Name), column.Name) && !hasColumn(shape, f.Name) {
				value, said = f.Value, true
			}
		}
		if !said {
			continue
		}
		value, err := conformValue(column, value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", column.Name, err)
		}
		conformed = append(conformed, record.Field{Name: column.Name, Value: value})
	}
	return conformed, nil
}

func hasColumn(shape record.Shape, name string) bool {
	return slices.ContainsFunc(shape, func(c record.Column) bool { return c.Name == name })
}

func conformValue(column record.Column, value any) (any, error) {
	if record.Absent(value) {
		return nil, nil
	}
	if column.Kind == record.Followed {
		return value, nil
	}
	items := itemsOf(value)
	for i, item := range items {
		object, isObject := item.(record.Object)
		_, isList := item.([]any)
		var err error
		switch {
		case isObject && column.Type == record.Price && (column.Kind == record.Scalar || column.Kind == record.List):
			return nil, fmt.Errorf(`write the price %q as {"amount": "9.50", "currency": "EUR"}`, summary(value))
		case isList || isObject != (column.Kind == record.Objects || column.Kind == record.Keyed):
			return nil, fmt.Errorf("the template gives another kind of value than %q", summary(value))
		case column.Kind == record.Objects:
			items[i], err = conform(column.Fields, object)
		case !isObject:
			items[i], err = conformLeaf(item, column.Type)
		}
		if err != nil {
			return nil, err
		}
	}
	if column.Kind == record.List || column.Kind == record.Objects {
		return items, nil
	}
	return items[0], nil
}

func conformLeaf(value any, to record.Type) (any, error) {
	text, isText := value.(string)
	switch {
	case to == record.Text || to == record.HTML || to == record.Markdown || to == record.URL:
		if !isText {
			text = newLeaf(value, to).text
		}
		return text, nil
	case !isText:
		return value, nil
	case to == record.Int: // which has no decimals: 2.041 is thousands, and 7.0 a spreadsheet's doing
		text = strings.TrimSuffix(strings.TrimSuffix(text, ".0"), ".00")
	case to != record.Date && strings.Trim(text, "-.0123456789") == "" && json.Valid([]byte(text)):
		if to != record.Price {
			return json.Number(text), nil // as we write it: 1.250 is no thousand
		}
	}
	converted, err := record.Convert(text, to, record.Context{})
	if err != nil && to == record.Date { // the advice to add format= is for templates
		err = fmt.Errorf("%q is no date, or could be two: write it as 2024-03-31", text)
	}
	return converted, err
}
