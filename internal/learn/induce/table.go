package induce

import (
	"iter"
	"slices"
	"strconv"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/syntax"
)

// A table is a list whose records are rows of cells under a header.
type table struct {
	headers []string
	// cellTags holds the tags seen in each column.
	cellTags []tagSet
	// between holds the tags seen between cells. The table is regular if that
	// was always just the end tag of the cell before.
	between tagSet
	regular bool
	// titleSpans holds each colspan that makes a row's first cell a title.
	titleSpans []string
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

// isSectioned reports whether an element is a table with a header, whose rows
// are one list however many <tbody> hold them. A lone body is kept from a
// <tfoot>, which has totals.
func (s *sheet) isSectioned(i int) bool {
	if s.tag(i) != "table" {
		return false
	}
	headed, bodies := false, 0
	for child := range s.children(i) {
		switch s.tag(child) {
		case "thead":
			headed = true
		case "tbody":
			if bodies++; bodies > 1 || !headed && !s.isHeaderRow(child+1) {
				return headed
			}
			headed = true
		case "tfoot", "tr":
			return false
		}
	}
	return headed && bodies > 0
}

func (s *sheet) bodyRows(table int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for body := range s.children(table) {
			for row := range s.children(body) {
				if s.tag(body) == "tbody" && !yield(row) {
					return
				}
			}
		}
	}
}

// cellCount counts the cells of a row that show text.
func (s *sheet) cellCount(row int) int { return countIf(s.cells(row), s.shows) }

// tableOf returns the table that the groups are the rows of, or nil.
func (s *scope) tableOf(spots []*spot, groups map[*spot]*group) *table {
	g := groups[spots[0]]
	if g.size > 1 || g.parts[0].tag != "tr" {
		return nil
	}
	u := g.unit
	rows := slices.DeleteFunc(slices.Clone(g.leaders), func(row int) bool { return !u.holdsData(row) })
	// Rows may be shorter than the header or longer, so one of each width is asked.
	top, header, asked := -1, -1, map[int]bool{}
	for _, row := range rows {
		if width := len(u.cells(row)); header < 0 && !asked[width] {
			asked[width] = true
			top, header = s.headerOf(u, row)
		}
	}
	if header < 0 {
		return nil
	}
	t := &table{headers: u.headerTexts(top, header), regular: true}
	t.titleSpans = []string{strconv.Itoa(len(t.headers))}
	if header > g.parent && slices.ContainsFunc(u.cells(header), func(cell int) bool { return u.tag(cell) == "td" && u.shows(cell) }) {
		t.headerRows = u.count(u.nodes[header].selectors[0], max(g.parent, 0), header+1)
	}
	seen, full := 0, 0
	for _, at := range spots {
		for _, row := range groups[at].leaders {
			if !t.noteRow(at.unit, row) {
				return nil
			}
			if at.unit.holdsData(row) {
				if seen++; len(at.unit.cells(row)) == len(t.headers) {
					full++
				}
			}
		}
	}
	// Short rows are the exception, or else the rows are no table's.
	if 3*full < seen || len(t.cellTags) < len(t.headers) {
		return nil
	}
	t.headers = append(t.headers, make([]string, len(t.cellTags)-len(t.headers))...)
	return t
}

// noteRow widens the pattern to take a row, and reports whether it can.
func (t *table) noteRow(u *unit, row int) bool {
	cells := u.cells(row)
	if len(cells) > 0 && u.isTitleRow(row) {
		if span, _ := u.doc.Attr(cells[0], "colspan"); u.tag(cells[0]) == "td" && u.spans(cells[0], "colspan") && !slices.Contains(t.titleSpans, span) {
			// A narrower span may open a row of data.
			if n, err := strconv.Atoi(span); (err != nil || n > len(t.headers)) && span == element.Canonical(span) {
				t.titleSpans = append(t.titleSpans, span)
			}
		}
	}
	if !u.holdsData(row) {
		return true
	}
	for i, cell := range cells {
		if i == len(t.cellTags) {
			t.cellTags = append(t.cellTags, nil)
		}
		t.cellTags[i].addFrom(u, cell, cell+1, true)
		if i > 0 {
			end := u.nodes[cells[i-1]].end
			t.between.addFrom(u, end, cell, true)
			t.regular = t.regular && cell == end+1 && u.tag(end) == "/"+u.tag(cells[i-1]) && len(t.cellTags[i-1]) == 1
		}
	}
	return cells[0] == row+1 && u.textsIn(row) == u.textsOf(cells)
}

func (s *sheet) textsOf(elements []int) (n int) {
	for _, i := range elements {
		n += s.textsIn(i)
	}
	return n
}

// isTitleRow reports whether a row is one cell that spans the others.
func (s *sheet) isTitleRow(row int) bool {
	cells := s.cells(row)
	if !slices.ContainsFunc(cells, func(cell int) bool { return s.spans(cell, "colspan") }) {
		return false
	}
	// Filled spans leave copies of the cell.
	return s.cellCount(row) <= 1 || !slices.ContainsFunc(cells, func(cell int) bool { return s.inner(cell) != s.inner(cells[0]) })
}

// holdsData reports whether a row is more than a header, a title or a rule.
func (s *sheet) holdsData(row int) bool {
	return len(s.cells(row)) > 1 && !s.isTitleRow(row) && !s.isHeaderRow(row)
}

// fields makes a field of each column that has a header or a value.
func (t *table) fields(rows []*unit) (fields []*field) {
	t.columns = make([]*field, len(t.headers))
	for i, header := range t.headers {
		f := &field{ways: []*way{{}}, label: header, role: labelRole, score: weights.label, position: i}
		for _, u := range rows {
			cells := u.cells(u.root)
			if i < len(cells) && u.holdsData(u.root) && u.shows(cells[i]) && u.inner(cells[i]) != header {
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
// A row may end early, which leaves its last fields absent.
func (t *table) records(name string, row *selector, kept []*field) []*syntax.Node {
	// A header row has no <td>, so a row of data is told from it by its first.
	required := slices.IndexFunc(t.cellTags, func(tags tagSet) bool { return !slices.Contains(tags, "th") })
	var cells []*syntax.Node
	for i, tags := range t.cellTags {
		var branches [][]*syntax.Node
		for _, tag := range tags {
			value := syntax.Inner("")
			if f := t.columns[i]; slices.Contains(kept, f) {
				value.Field, value.Note = f.binding(), f.note()
			}
			branches = append(branches, []*syntax.Node{syntax.Tag(tag), value})
		}
		cell := append(t.gapBefore(i), oneOf(branches)...)
		if i > required && required >= 0 {
			cell = []*syntax.Node{syntax.Optional(cell...)}
		}
		cells = append(cells, cell...)
	}
	body := append([]*syntax.Node{row.node()}, oneOf(append(t.titles(), cells))...)
	return append(t.passHeader(), syntax.Each(name, body...))
}

func oneOf(branches [][]*syntax.Node) []*syntax.Node {
	if len(branches) == 1 {
		return branches[0]
	}
	return []*syntax.Node{syntax.Alternative(branches...)}
}

func (t *table) gapBefore(column int) []*syntax.Node {
	switch {
	case column == 0 || len(t.between) == 0:
		return nil
	case t.regular:
		return []*syntax.Node{syntax.Tag("/" + t.cellTags[column-1][0])}
	}
	return []*syntax.Node{{Op: syntax.OpVariable, Tags: t.between, NoContent: true}}
}

// titles returns the starts of rows that are titles. They bind nothing, and so give no item.
func (t *table) titles() (branches [][]*syntax.Node) {
	for _, span := range t.titleSpans {
		branches = append(branches, []*syntax.Node{syntax.Tag("td", syntax.Attr{Name: "colspan", Value: span})})
	}
	return branches
}

// passHeader returns the pattern up to the end of a header of plain rows, if it is one.
func (t *table) passHeader() []*syntax.Node {
	if t.headerRows == 0 {
		return nil
	}
	rows := syntax.Each("", syntax.Tag("tr"), syntax.Inner(""))
	rows.Min, rows.Max, rows.Note = t.headerRows, t.headerRows, "the header"
	return []*syntax.Node{rows}
}

// continuesElsewhere reports whether the page has further tables, and all have
// the same header: one list in sections.
func (t *table) continuesElsewhere(u *unit, row int) bool {
	starts := u.places[u.nodes[u.closest(row, "table")].selectors[0]]
	return len(starts) > 1 && t.headerRows == 0 && !slices.ContainsFunc(starts, func(start int) bool {
		header := u.markedHeader(start, u.nodes[start].end, len(t.headers))
		return header < 0 || !slices.Equal(u.headerTexts(header, header), t.headers)
	})
}
