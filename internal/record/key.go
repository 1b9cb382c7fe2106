package record

import (
	"slices"
	"strings"
)

// ListName returns the field that holds the rows of a list page, or "" if
// records of this shape are each about one thing.
func (s Shape) ListName() string {
	for _, column := range s {
		if column.Kind == Objects && (len(s) == 1 || column.Name == "items") {
			return column.Name
		}
	}
	return ""
}

// Column returns the named column, or the zero one.
func (s Shape) Column(name string) Column {
	if i := slices.IndexFunc(s, func(c Column) bool { return c.Name == name }); i >= 0 {
		return s[i]
	}
	return Column{}
}

// Link returns the field that holds a row's own address, or "".
func (s Shape) Link() (name string) {
	for _, column := range s {
		switch {
		case column.Kind != Scalar:
		case column.Name == "url" || column.Name == "link":
			return column.Name
		case name == "" && column.Type == URL && !strings.Contains(column.Name, "image"):
			name = column.Name
		}
	}
	return name
}

// Key returns a field's value as one text, or "" if it has none.
func (o Object) Key(name string) string {
	value, _ := o.Get(name)
	if text, ok := value.(string); ok || Absent(value) {
		return text
	}
	return string(AppendJSON(nil, value))
}

// Items returns the objects in a field that holds a list of them.
func (o Object) Items(name string) (items []Object) {
	value, _ := o.Get(name)
	list, _ := value.([]any)
	for _, item := range list {
		if fields, ok := item.(Object); ok && !Absent(fields) {
			items = append(items, fields)
		}
	}
	return items
}

// Without returns the fields but for one.
func (o Object) Without(name string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(f Field) bool { return f.Name == name })
}
