package induce

import (
	"slices"
	"strings"
)

// maxHeaderRows is how many rows of plain cells may make one header.
const maxHeaderRows = 3

// isHeaderRow reports whether a row is marked as the names of the columns.
func (s *sheet) isHeaderRow(row int) bool {
	if s.tag(row) != "tr" {
		return false
	}
	cells := slices.DeleteFunc(s.cells(row), func(cell int) bool { return !s.shows(cell) })
	allHeads := !slices.ContainsFunc(cells, func(cell int) bool { return s.tag(cell) != "th" })
	return len(cells) > 1 && allHeads || s.tag(s.nodes[row].parent) == "thead"
}

// headerOf returns the first and last of the rows that name the cells of
// another, or -1: those marked as headers at the top of its table, or first
// rows that read like them.
func (s *scope) headerOf(u *unit, row int) (top, header int) {
	start := u.closest(row, "table")
	if start < u.lo {
		return -1, -1
	}
	top, header = -1, -1
	width := len(u.cells(row))
	for i := start; i <= row && i < start+maxSection; i++ {
		if u.tag(i) != "tr" || len(u.cells(i)) != width || u.isTitleRow(i) && header < 0 {
			continue
		}
		if !u.isHeaderRow(i) {
			if header < 0 {
				return i, s.plainHeaderEnd(u, i)
			}
			break
		}
		if header = i; top < 0 {
			top = i
		}
	}
	return top, header
}

// rowAfter returns the next row of the same table section, or -1.
func (s *sheet) rowAfter(row int) int {
	if row < 0 {
		return -1
	}
	if next := s.doc.OuterEnd(row); s.tag(next) == "tr" {
		return next
	}
	return -1
}

// plainHeaderEnd returns the last row of a header of plain cells that starts at
// top, or -1. It is all words, and fixed, styled apart or followed by numbers.
func (s *scope) plainHeaderEnd(u *unit, top int) int {
	if u.rowAfter(top) < 0 || u.cellCount(top) < 2 || !u.isWordRow(top) {
		return -1
	}
	last := top
	for range maxHeaderRows - 1 {
		next := u.rowAfter(last)
		if after := u.rowAfter(next); after < 0 || !u.continuesHeader(last, next, after) {
			break
		}
		last = next
	}
	fixed := true
	u.eachText(top, u.nodes[top].end, func(_ int, m *mark) { fixed = fixed && s.common(m, 0.5) })
	data := u.rowAfter(last)
	numbers := u.hasNumberCell(data) || u.hasNumberCell(u.rowAfter(data))
	if fixed || u.isBoldRow(top) && !u.isBoldRow(data) || s.alone() && (numbers || last != top) && !hasDigit(u.inner(top)) {
		return last
	}
	return -1
}

// continuesHeader reports whether a row divides the groups of columns in the
// one above it, or says more in its style. Words alone may be a row of data.
func (s *sheet) continuesHeader(above, row, below int) bool {
	cells := s.cells(row)
	if len(cells) != len(s.cells(above)) || len(cells) == 0 {
		return false
	}
	groups := s.cells(above)
	for i, group := range groups[1:] {
		if s.spans(group, "colspan") && s.inner(group) == s.inner(groups[i]) && s.inner(cells[i]) != s.inner(cells[i+1]) {
			return s.charsIn(row) < 50*len(cells)
		}
	}
	return s.isWordRow(row) && (s.isBoldRow(above) && s.isBoldRow(row) || !s.shows(cells[0]) && s.hasNumberCell(below))
}

func (s *sheet) isWordRow(row int) bool {
	return !slices.ContainsFunc(s.nodes[row:s.nodes[row].end], func(n node) bool { return len(n.text) >= 50 || n.text != "" && isDigit(n.text[0]) })
}

func (s *sheet) isBoldRow(row int) bool {
	return !slices.ContainsFunc(s.cells(row), func(cell int) bool { return s.shows(cell) && s.tag(cell+1) != "b" && s.tag(cell+1) != "strong" })
}

func (s *sheet) hasNumberCell(row int) bool {
	return row >= 0 && slices.ContainsFunc(s.cells(row), func(cell int) bool {
		return s.charsIn(cell) < 30 && hasDigit(s.inner(cell)) && !hasLetter(s.inner(cell))
	})
}

// headerTexts returns the name of each column, behind those of the header rows above.
func (s *sheet) headerTexts(top, header int) []string {
	names := make([][]string, len(s.cells(header)))
	for row := top; row <= header; row++ {
		if s.tag(row) != "tr" || s.closest(row, "table") != s.closest(header, "table") {
			continue
		}
		cells := s.cells(row)
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = s.inner(cell)
		}
		// A title over all columns tells none from another.
		if _, same := commonest(texts, itself); len(cells) == len(names) && (same < 1 || row == header) {
			for i, text := range texts {
				names[i] = slices.Compact(append(names[i], text))
			}
		}
	}
	joined := make([]string, len(names))
	for i, parts := range names {
		joined[i] = strings.TrimSpace(strings.Join(parts, " "))
	}
	return joined
}

// columnHeader returns the header above the cell that a spot stands in, or "".
func (s *scope) columnHeader(p *spot) string {
	u := p.unit
	cell := u.closest(p.at, "td", "th")
	if cell < 0 || u.tag(u.nodes[cell].parent) != "tr" || u.textsIn(cell) > 3 {
		return ""
	}
	row := u.nodes[cell].parent
	// The header of an item's row lies outside the item.
	header := -1
	if u.root < 0 {
		_, header = s.headerOf(u, row)
	} else if start := u.closest(row, "table"); start >= 0 {
		header = u.markedHeader(start, row, len(u.cells(row)))
	}
	column := slices.Index(u.cells(row), cell)
	if header < 0 || header >= row || column < 0 {
		return ""
	}
	return u.inner(u.cells(header)[column])
}

// markedHeader returns a table's first header row that is that wide and before a limit, or -1.
func (s *sheet) markedHeader(start, limit, width int) int {
	for i := max(start, 0); i < min(limit, start+maxSection); i++ {
		if s.isHeaderRow(i) && len(s.cells(i)) == width {
			return i
		}
	}
	return -1
}

// spans reports whether a cell covers several slots by its rowspan or colspan.
func (s *sheet) spans(cell int, attr string) bool {
	return s.doc.HasAttr(cell, attr) && !s.doc.HasAttrValue(cell, attr, "1")
}

func (s *sheet) isSpanning(i int) bool {
	return (s.tag(i) == "td" || s.tag(i) == "th") && (s.spans(i, "rowspan") || s.spans(i, "colspan"))
}

func (s *sheet) hasSpans() bool {
	for i := range s.doc.Len() {
		if s.isSpanning(i) {
			return true
		}
	}
	return false
}

// hasSpannedData reports whether a table with a header has cells that span
// rows, or headers that span columns: both shift cells from under their headers.
func (s *sheet) hasSpannedData() bool {
	checked := map[int]bool{}
	for i := range s.doc.Len() {
		if !s.isSpanning(i) || s.nodes[i].parent < 0 {
			continue
		}
		start, row := s.closest(i, "table"), s.nodes[i].parent
		if start < 0 || checked[start] {
			continue
		}
		if s.groupsPlainColumns(start, row) {
			return true
		}
		if !s.spans(i, "rowspan") && (s.tag(i) != "th" || !s.isHeaderRow(row)) {
			continue
		}
		checked[start] = true
		for at := start; at < min(s.nodes[start].end, start+4); at++ {
			if s.isHeaderRow(at) || s.tag(at) == "caption" {
				return true
			}
		}
	}
	return false
}

// groupsPlainColumns reports whether a row with a spanning cell opens a table
// of data, as a header of plain cells would, and is not part of a layout.
func (s *sheet) groupsPlainColumns(start, row int) bool {
	if s.tag(row) != "tr" || row > start+maxGap || s.nodes[row].end > row+maxPassage || s.cellCount(row) < 2 || !s.isWordRow(row) {
		return false
	}
	data := s.rowAfter(s.rowAfter(row))
	if data >= 0 && !s.hasNumberCell(data) {
		data = s.rowAfter(data)
	}
	return s.hasNumberCell(data) && len(s.cells(data)) > len(s.cells(row)) && s.count(s.nodes[start].selectors[0], start, s.nodes[start].end) == 1
}
