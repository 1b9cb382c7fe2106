package studio

import "github.com/websift/websift/internal/record"

// mostItemRows is shared among the pages in a list's table, so that answers
// stay small. Exports have all rows.
const mostItemRows = 4000

// A table has a row for each page, or for each item of the list at Path.
type table struct {
	Path    string   `json:"path"`
	Columns []column `json:"columns"`
	Rows    []row    `json:"rows"`
	// Total counts the rows that were left out too.
	Total int `json:"total"`
}

type column struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

type row struct {
	Page int `json:"page"`
	// Item is -1 in the table of pages.
	Item int `json:"item"`
	// A nil cell is a gap.
	Cells []*cell `json:"cells"`
}

type cell struct {
	Text string `json:"text"`
	// Count is the number of items, if the cell holds a list.
	Count int `json:"count,omitempty"`
}

func cellOf(value any) *cell {
	if record.Absent(value) {
		return nil
	}
	c := &cell{Text: display(value)}
	switch value := value.(type) {
	case []any:
		c.Count = len(value)
	case record.Object:
		c.Count = len(value)
	}
	return c
}

func cellsOf(object record.Object, columns []column) []*cell {
	cells := make([]*cell, len(columns))
	for i, c := range columns {
		value, _ := object.Get(c.Name)
		cells[i] = cellOf(value)
	}
	return cells
}

func columnsOf(shape record.Shape, prefix string) []column {
	columns := []column{}
	for _, c := range shape {
		columns = append(columns, column{c.Name, prefix + c.Name})
	}
	return columns
}

func (s *Session) tables() []table {
	pages := table{Columns: columnsOf(s.outcome.shape, ""), Total: len(s.sheets)}
	for page := range s.sheets {
		pages.Rows = append(pages.Rows, row{page, -1, cellsOf(s.outcome.fields(page), pages.Columns)})
	}
	tables := []table{pages}
	for _, list := range s.outcome.shape {
		t := table{Path: list.Name, Rows: []row{}}
		switch list.Kind {
		case record.Objects:
			t.Columns = columnsOf(list.Fields, list.Name+".")
		case record.Keyed:
			t.Columns = []column{{"key", list.Name}, {"value", list.Name}}
		case record.List:
			t.Columns = []column{{list.Name, list.Name}}
		default:
			continue
		}
		for page := range s.sheets {
			t.add(page, itemsOf(s.outcome.value(page, list.Name), list.Name), len(s.sheets))
		}
		tables = append(tables, t)
	}
	return tables
}

func (t *table) add(page int, items []record.Object, pages int) {
	const fewest = 10
	t.Total += len(items)
	for item, object := range items[:min(len(items), max(mostItemRows/pages, fewest))] {
		t.Rows = append(t.Rows, row{page, item, cellsOf(object, t.Columns)})
	}
}

// itemsOf returns any kind of list as rows.
func itemsOf(value any, name string) (items []record.Object) {
	keyed, _ := value.(record.Object)
	for _, field := range keyed {
		items = append(items, record.Object{{Name: "key", Value: field.Name}, {Name: "value", Value: field.Value}})
	}
	list, _ := value.([]any)
	for _, item := range list {
		object, ok := item.(record.Object)
		if !ok {
			object = record.Object{{Name: name, Value: item}}
		}
		items = append(items, object)
	}
	return items
}
