package layout

// mostCells bounds the cells of a row that are looked at.
const mostCells = 200

// Cells returns the <td> and <th> of a row, as the markup has them.
func (p *Page) Cells(row int) (cells []int) {
	for child := range p.Children(row) {
		if p.Is(child, "td", "th") {
			if cells = append(cells, child); len(cells) > mostCells {
				break
			}
		}
	}
	return cells
}

// FilledCells counts the cells of a row that have text.
func (p *Page) FilledCells(row int) (n int) {
	for _, cell := range p.Cells(row) {
		if p.Chars(cell) > 0 {
			n++
		}
	}
	return n
}

// IsHeaderRow reports whether a node is a row that is marked as the names of the columns.
func (p *Page) IsHeaderRow(row int) bool {
	if !p.Is(row, "tr") {
		return false
	}
	if p.Is(p.Parent(row), "thead") {
		return true
	}
	heads := 0
	for cell := range p.Children(row) {
		switch {
		case p.Chars(cell) == 0:
		case p.Is(cell, "td"):
			return false
		case p.Is(cell, "th"):
			if heads++; heads > mostCells {
				return true
			}
		}
	}
	return heads > 1
}
