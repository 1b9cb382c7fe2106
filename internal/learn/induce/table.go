package induce

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/syntax"
)

// A table is a list whose records are rows of cells under a header.
type table struct {
	headers []string
	// cellTags holds the tag of each cell, and closed whether cells have end tags.
	cellTags []string
	closed   bool
	// headerRows is how many rows to pass, where the header is a row like the others.
	headerRows int
	// columns holds the field of each cell, or nil for an empty column.
	columns []*field
}

func (s *sheet) cells(row int) (cells []int) {
	for child := range s.children(row) {
		if tag := s.tag(child); tag == "td" || tag == "th" {
			if cells = append(cells, child); len(cells) > maxCells {
				break
			}
		}
	}
	return cells
}

// cellCount counts the cells of a row that show text.
func (s *sheet) cellCount(row int) int { return countIf(s.cells(row), s.shows) }

// isHeaderRow reports whether a row is marked as the names of the columns.
func (s *sheet) isHeaderRow(row int) bool {
	if s.tag(row) != "tr" {
		return false
	}
	cells := slices.DeleteFunc(s.cells(row), func(cell int) bool { return !s.shows(cell) })
	allHeads := !slices.ContainsFunc(cells, func(cell int) bool { return s.tag(cell) != "th" })
	return len(cells) > 1 && allHeads || s.tag(s.nodes[row].parent) == "thead"
}

// headerOf returns the row that names the cells of another, or -1: the last
// header row at the top of its table, or a first row that reads like one.
func (s *scope) headerOf(u *unit, row int) int {
	start := u.closest(row, "table")
	if start < u.lo {
		return -1
	}
	header, width := -1, len(u.cells(row))
	for i := start; i <= row && i < start+maxSection; i++ {
		if u.tag(i) != "tr" || len(u.cells(i)) != width {
			continue
		}
		if !u.isHeaderRow(i) {
			if header < 0 && s.readsLikeHeader(u, i) {
				return i
			}
			break
		}
		header = i
	}
	return header
}

// readsLikeHeader reports whether a row of plain cells is all words, and fixed,
// styled apart or followed by numbers.
func (s *scope) readsLikeHeader(u *unit, row int) bool {
	next := u.doc.OuterEnd(row)
	if next >= u.hi || u.tag(next) != "tr" || u.cellCount(row) < 2 {
		return false
	}
	words, fixed := true, true
	u.eachText(row, next, func(i int, m *mark) {
		words = words && len(u.nodes[i].text) < 50 && !isDigit(u.nodes[i].text[0])
		fixed = fixed && s.common(m, 0.5)
	})
	bold := func(row int) bool {
		return !slices.ContainsFunc(u.cells(row), func(cell int) bool { return u.shows(cell) && u.tag(cell+1) != "b" && u.tag(cell+1) != "strong" })
	}
	numbers := slices.ContainsFunc(u.cells(next), func(cell int) bool {
		return u.charsIn(cell) < 30 && hasDigit(u.inner(cell)) && !hasLetter(u.inner(cell))
	})
	return words && (fixed || bold(row) && !bold(next) || s.alone() && numbers && !hasDigit(u.inner(row)))
}

// tableOf returns the table that the groups are the rows of, or nil.
func (s *scope) tableOf(spots []*spot, groups map[*spot]*group) *table {
	g := groups[spots[0]]
	if g.size > 1 || g.parts[0].tag != "tr" {
		return nil
	}
	var patterns []string
	for _, at := range spots {
		for _, row := range groups[at].leaders {
			if len(patterns) < maxChildren && s.holdsData(at.unit, row) {
				patterns = append(patterns, at.unit.rowPattern(row))
			}
		}
	}
	// A row that is built otherwise would not match, and be lost.
	pattern, share := commonest(patterns, itself)
	u := g.unit
	row := slices.IndexFunc(g.leaders, func(row int) bool { return !u.isHeaderRow(row) && u.rowPattern(row) == pattern })
	if share < 1 || row < 0 {
		return nil
	}
	header := s.headerOf(u, g.leaders[row])
	if header < 0 {
		return nil
	}
	t := &table{closed: strings.Contains(pattern, "/")}
	if header == g.leaders[row] {
		t.headerRows = u.count(u.nodes[header].selectors[0], max(g.parent, 0), header+1)
	}
	for _, cell := range u.cells(g.leaders[row]) {
		t.cellTags = append(t.cellTags, u.tag(cell))
	}
	t.headers = u.headerTexts(header)
	if regular := t.pattern(); regular != pattern {
		return nil
	}
	return t
}

// headerTexts returns the name of each column, behind those of the header rows above.
func (s *sheet) headerTexts(header int) []string {
	names := make([][]string, len(s.cells(header)))
	for row := max(s.closest(header, "table"), header-maxSection, 0); row <= header; row++ {
		if row != header && !s.isHeaderRow(row) {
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

// holdsData reports whether a row is more than a header, a title or a rule.
func (s *scope) holdsData(u *unit, row int) bool {
	cells := u.cells(row)
	spans := slices.ContainsFunc(cells, func(cell int) bool { return u.doc.HasAttr(cell, "colspan") })
	title := spans && (u.cellCount(row) <= 1 || u.nodes[row].texts == u.at(u.closest(row, "table")).texts)
	return len(cells) > 1 && !title && !u.isHeaderRow(row)
}

// rowPattern spells the tags of a row without what its cells hold.
func (s *sheet) rowPattern(row int) string {
	var b strings.Builder
	for i := row + 1; i < s.nodes[row].end; i = s.nodes[i].end {
		b.WriteString(s.tag(i) + " ")
	}
	return b.String()
}

func (t *table) pattern() (pattern string) {
	for _, tag := range t.cellTags {
		if pattern += tag + " "; t.closed {
			pattern += "/" + tag + " "
		}
	}
	return pattern
}

// fields makes a field of each column that has a header or a value.
func (t *table) fields(rows []*unit) (fields []*field) {
	t.columns = make([]*field, len(t.headers))
	for i, header := range t.headers {
		f := &field{ways: []*way{{}}, label: header, role: labelRole, score: weights.label, position: i}
		for _, u := range rows {
			cells := u.cells(u.root)
			if len(cells) == len(t.headers) && u.shows(cells[i]) && u.inner(cells[i]) != header {
				f.cells = append(f.cells, cell{values: []string{u.inner(cells[i])}})
			}
		}
		if f.name, f.named = slug(header), fromLabel; f.name == "" {
			f.name, f.named = "column", fromNothing
		}
		// A column that is empty in the sample may be filled further down.
		if f.cells != nil || header != "" {
			f.stripAffixes()
			t.columns[i], fields = f, append(fields, f)
		}
	}
	return fields
}

// records returns the pattern of the rows, with only the kept fields named.
func (t *table) records(name string, row *selector, kept []*field) []*syntax.Node {
	body := []*syntax.Node{row.node()}
	for i, tag := range t.cellTags {
		value := syntax.Inner("")
		if f := t.columns[i]; slices.Contains(kept, f) {
			value.Field, value.Note = f.binding(), f.note()
		}
		if body = append(body, syntax.Tag(tag), value); t.closed {
			body = append(body, syntax.Tag("/"+tag))
		}
	}
	if t.headerRows == 0 {
		return []*syntax.Node{syntax.Each(name, body...)}
	}
	return append(t.passHeader(), syntax.Each(name, body...))
}

// passHeader returns the pattern up to the end of a header that is a plain row.
func (t *table) passHeader() []*syntax.Node {
	rows := syntax.Each("", syntax.Tag("tr"), syntax.Inner(""))
	rows.Min, rows.Max, rows.Note = t.headerRows, t.headerRows, "the header"
	return []*syntax.Node{rows}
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
		header = s.headerOf(u, row)
	} else if start := u.closest(row, "table"); start >= 0 {
		header = u.markedHeader(start, row)
	}
	column := slices.Index(u.cells(row), cell)
	if header < 0 || header == row || column < 0 {
		return ""
	}
	return u.inner(u.cells(header)[column])
}

// markedHeader returns a table's first header row that is as wide as a given row, or -1.
func (s *sheet) markedHeader(start, row int) int {
	for i := max(start, 0); i < min(row, start+maxSection); i++ {
		if s.isHeaderRow(i) && len(s.cells(i)) == len(s.cells(row)) {
			return i
		}
	}
	return -1
}

// hasSpannedData reports whether a table with a header has cells that span
// rows, or headers that span columns: both shift cells from under their headers.
func (s *sheet) hasSpannedData() bool {
	checked := map[int]bool{}
	for i := range s.doc.Len() {
		spans := func(attr string) bool { return s.doc.HasAttr(i, attr) && !s.doc.HasAttrValue(i, attr, "1") }
		if tag := s.tag(i); (tag != "td" && tag != "th" || !spans("rowspan")) && (tag != "th" || !spans("colspan") || !s.isHeaderRow(s.nodes[i].parent)) {
			continue
		}
		start := s.closest(i, "table")
		if start < 0 || checked[start] {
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
