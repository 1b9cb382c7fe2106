package record

import "slices"

// Names returns the columns' names.
func (s Shape) Names() (names []string) {
	for _, column := range s {
		names = append(names, column.Name)
	}
	return names
}

// Rows returns the shape of what RowsOf gives: the fields of the list's items,
// and then the page's own. One of those whose name is taken gets "page_" before it.
func (s Shape) Rows() Shape {
	list := s.ListName()
	if list == "" {
		return s
	}
	rows := slices.Clone(s.Column(list).Fields)
	for _, column := range s {
		if column.Name != list {
			for rows.Column(column.Name).Name != "" {
				column.Name = "page_" + column.Name
			}
			rows = append(rows, column)
		}
	}
	return rows
}

// RowsOf returns an object for each item of a list page's record. Any other record is its own row.
func (s Shape) RowsOf(fields Object) []Object {
	list := s.ListName()
	if list == "" {
		return []Object{fields}
	}
	var shared Object
	names := s.Rows()[len(s.Column(list).Fields):]
	for _, column := range s {
		if column.Name != list {
			value, _ := fields.Get(column.Name)
			shared = append(shared, Field{names[len(shared)].Name, value})
		}
	}
	rows := fields.Items(list)
	for i := range rows {
		rows[i] = append(slices.Clip(rows[i]), shared...)
	}
	return rows
}

// Sourced returns the shape of what SourcedRows gives, or nil for a nil one.
func (s Shape) Sourced() Shape {
	if s == nil {
		return nil
	}
	rows := slices.Concat(Shape{{Name: "source"}}, s.Rows())
	for i := 1; i < len(rows); i++ {
		rows[i].Name = besideSource(rows[i].Name)
	}
	return rows
}

// SourcedRows is RowsOf with the record's source before each row's fields.
func (s Shape) SourcedRows(r Record) []Object {
	rows := s.RowsOf(r.Fields)
	for n, fields := range rows {
		rows[n] = Object{{"source", r.Source}}
		for _, f := range fields {
			rows[n] = append(rows[n], Field{besideSource(f.Name), f.Value})
		}
	}
	return rows
}

func besideSource(name string) string {
	if name == "source" {
		return "source_field"
	}
	return name
}
