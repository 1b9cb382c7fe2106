package studio

import (
	"slices"

	"github.com/websift/websift/internal/record"
)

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
	versioned
}

type column struct {
	Name string `json:"name"`
	Path string `json:"path"`
	versioned
}

// Cells stay the same for as long as their name and Version do. They are Kept
// if they were left out because the browser has them.
type versioned struct {
	Version int  `json:"version,omitempty"`
	Kept    bool `json:"kept,omitempty"`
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
		columns = append(columns, column{Name: c.Name, Path: prefix + c.Name})
	}
	return columns
}

// version tells apart the cells of a top-level field. A page that starts or
// stops matching changes them all.
func (s *Session) version(name string, has []int) versioned {
	if !slices.Equal(s.outcome.failed, s.failures) {
		s.serial++
		s.failures, s.failuresSerial = s.outcome.failed, s.serial
	}
	u := s.outcome.fields[name].unit
	if u.version < s.failuresSerial {
		s.serial++
		u.version = s.serial
	}
	return versioned{u.version, slices.Contains(has, u.version)}
}

func (s *Session) tables(has []int) []table {
	o := s.outcome
	pages := table{Columns: columnsOf(o.shape, ""), Total: len(s.sheets)}
	for page := range s.sheets {
		pages.Rows = append(pages.Rows, row{page, -1, []*cell{}})
	}
	tables := []table{pages}
	for i, f := range o.shape {
		v := s.version(f.Name, has)
		pages.Columns[i].versioned = v
		for page := 0; page < len(s.sheets) && !v.Kept; page++ {
			pages.Rows[page].Cells = append(pages.Rows[page].Cells, cellOf(o.value(page, f.Name)))
		}
		t := table{Path: f.Name, Rows: []row{}, versioned: v}
		switch f.Kind {
		case record.Objects:
			t.Columns = columnsOf(f.Fields, f.Name+".")
		case record.Keyed:
			t.Columns = []column{{Name: "key", Path: f.Name}, {Name: "value", Path: f.Name}}
		case record.List:
			t.Columns = []column{{Name: f.Name, Path: f.Name}}
		default:
			continue
		}
		for page := 0; page < len(s.sheets) && !v.Kept; page++ {
			t.add(page, itemsOf(o.value(page, f.Name), f.Name), s.rowsShown())
		}
		tables = append(tables, t)
	}
	return tables
}

// rowsShown is how many items of a list a page may show.
func (s *Session) rowsShown() int {
	const fewest = 10
	return max(mostItemRows/len(s.sheets), fewest)
}

func (t *table) add(page int, items []record.Object, most int) {
	t.Total += len(items)
	for item, object := range items[:min(len(items), most)] {
		t.Rows = append(t.Rows, row{page, item, cellsOf(object, t.Columns)})
	}
}

// changedCells returns those that the tables show. A list's cell in the table
// of pages has the item -1.
func (s *Session) changedCells() map[string][][2]int {
	changed := map[string][][2]int{}
	for _, c := range s.changed {
		f, ok := s.outcome.fields[c.Path]
		if ok && c.Item >= 0 && c.Item < s.rowsShown() {
			changed[c.Path] = append(changed[c.Path], [2]int{c.Page, c.Item})
		}
		if whole := [2]int{c.Page, -1}; ok && !slices.Contains(changed[f.root], whole) {
			changed[f.root] = append(changed[f.root], whole)
		}
	}
	return changed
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
