package induce

import (
	"slices"

	"github.com/websift/websift/internal/layout"
)

// A header is what a table's grid says of its columns.
type header struct {
	names []string
	// whole is the page that the grid was read from. columns holds the column of
	// each of its cells that has one slot, and -1 for the cells of the header.
	whole   *layout.Page
	columns map[int]int
}

// headerOf returns the header of the table around element i, or nil.
func (s *sheet) headerOf(i int) *header {
	table := s.Closest(i, "table")
	if h, known := s.headers[table]; known || table < 0 {
		return h
	}
	s.headers[table] = nil
	grid, isData, err := s.DataGrid(table)
	if !isData || err != nil || len(grid.Header) == 0 {
		return nil
	}
	h := &header{names: grid.Names(), whole: grid.Page, columns: map[int]int{}}
	for _, row := range grid.Body {
		for column, cell := range row {
			if (column == 0 || row[column-1] != cell) && (column+1 == len(row) || row[column+1] != cell) {
				h.columns[cell] = column
			}
		}
	}
	for _, cell := range slices.Concat(grid.Header...) {
		h.columns[cell] = -1
	}
	s.headers[table] = h
	return h
}

// columnOf returns the place of a sheet's cell in the grid.
func (h *header) columnOf(s *sheet, cell int) (column int, ok bool) {
	column, ok = h.columns[h.whole.Doc.IndexAt(s.Doc.Offset(cell))]
	return column, ok
}

// namesColumns reports whether a row is part of its table's header.
func (s *sheet) namesColumns(row int) bool {
	if s.tag(row) != "tr" || s.IsHeaderRow(row) {
		return s.tag(row) == "tr"
	}
	h := s.headerOf(row)
	return h != nil && slices.ContainsFunc(s.Cells(row), func(cell int) bool {
		column, _ := h.columnOf(s, cell)
		return column < 0
	})
}

// columnName returns the header above a cell, or "".
func (s *sheet) columnName(cell int) string {
	if h := s.headerOf(cell); h != nil {
		if column, ok := h.columnOf(s, cell); ok && column >= 0 {
			return h.names[column]
		}
	}
	return ""
}

// columnHeader returns the header above the cell that a spot stands in, or "".
func (p *spot) columnHeader() string {
	cell := p.unit.closest(p.at, "td", "th")
	if cell < 0 || p.unit.textsIn(cell) > 3 || p.unit.namesColumns(p.unit.Parent(cell)) {
		return ""
	}
	return p.unit.columnName(cell)
}

// hasHeaderOf reports whether two records are no rows, or rows under the same names.
func (s *sheet) hasHeaderOf(a, b int) bool {
	if s.tag(a) != "tr" {
		return true
	}
	mine, other := s.headerOf(a), s.headerOf(b)
	return mine == other || mine != nil && other != nil && len(mine.names) == len(other.names) && slices.Equal(mine.names[1:], other.names[1:])
}

// spans reports whether a cell covers several slots by its rowspan or colspan.
func (s *sheet) spans(cell int, attr string) bool {
	return s.Doc.HasAttr(cell, attr) && !s.Doc.HasAttrValue(cell, attr, "1")
}

func (s *sheet) hasSpans() bool {
	for cell := range s.Tags(layout.Root, "td", "th") {
		if s.spans(cell, "rowspan") || s.spans(cell, "colspan") {
			return true
		}
	}
	return false
}
