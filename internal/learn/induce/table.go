package induce

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/syntax"
)

// A table is a list whose records are rows of cells under a header.
type table struct {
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
	// columns holds the fields of each cell.
	columns [][]*field
}

// tableOf returns the table that the groups at the spots are the rows of, or nil.
func tableOf(spots []*spot) *table {
	t := &table{regular: true}
	u, g := spots[0].unit, spots[0].group
	for row := range u.Tags(u.Parent(g.from()), "tr") {
		if row > g.from()+maxSection || !u.namesColumns(row) && u.holdsData(row) {
			break
		}
		// A header of plain cells is told from the records only by its place.
		if !u.IsHeaderRow(row) && u.namesColumns(row) || u.tag(u.Parent(row)) != "thead" && u.IsHeaderRow(row) && u.hasPlainCell(row) {
			t.headerRows = u.count(u.nodes[row].selectors[0], u.Parent(row), row+1)
		}
	}
	widths := map[int]int{}
	for _, at := range spots {
		for _, row := range at.group.Starts {
			if at.unit.holdsData(row) {
				if widths[len(at.unit.Cells(row))]++; !t.noteRow(at.unit, row) {
					return nil
				}
			}
		}
	}
	// Rows of many widths are no table's.
	if len(t.cellTags) == 0 || len(widths) > 3 {
		return nil
	}
	t.titleSpans = []string{strconv.Itoa(len(t.cellTags))}
	for _, at := range spots {
		for row := range at.unit.Tags(at.group.parent, "tr") {
			t.noteTitle(at.unit, row)
		}
	}
	return t
}

func (s *sheet) hasPlainCell(row int) bool {
	return slices.ContainsFunc(s.Cells(row), func(cell int) bool { return s.tag(cell) == "td" && s.shows(cell) })
}

// noteTitle notes a span wider than the table. A narrower one may open a row of data.
func (t *table) noteTitle(u *unit, row int) {
	if u.tag(row+1) == "td" && u.spans(row+1, "colspan") && u.isTitleRow(row) {
		span := u.Attr(row+1, "colspan")
		if n, err := strconv.Atoi(span); (err != nil || n > len(t.cellTags)) && !slices.Contains(t.titleSpans, span) {
			t.titleSpans = append(t.titleSpans, span)
		}
	}
}

// noteRow widens the pattern to take a row, and reports whether it can.
func (t *table) noteRow(u *unit, row int) bool {
	cells := u.Cells(row)
	for i, cell := range cells {
		if i == len(t.cellTags) {
			t.cellTags = append(t.cellTags, nil)
		}
		t.cellTags[i].addFrom(u, cell, cell+1, true)
		if i > 0 {
			end := u.End(cells[i-1])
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
	cells := s.Cells(row)
	if !slices.ContainsFunc(cells, func(cell int) bool { return s.spans(cell, "colspan") }) {
		return false
	}
	// Filled spans leave copies of the cell.
	return s.FilledCells(row) <= 1 || !slices.ContainsFunc(cells, func(cell int) bool { return s.inner(cell) != s.inner(cells[0]) })
}

// holdsData reports whether a row is more than a header, a title or a rule.
func (s *sheet) holdsData(row int) bool {
	return len(s.Cells(row)) > 1 && !s.isTitleRow(row) && !s.namesColumns(row)
}

// fields makes a field of each column that has a header or a value, and more of
// cells that hold a link, a time or several things.
func (t *table) fields(s *scope, rows []*unit) (fields []*field) {
	t.columns = make([][]*field, len(t.cellTags))
	cellsOf := make([][]int, len(rows))
	for n, u := range rows {
		cellsOf[n] = u.Cells(u.root)
	}
	for i := range t.columns {
		header, texts := "", make([]cell, len(rows))
		var units []*unit
		for n, u := range rows {
			if i < len(cellsOf[n]) {
				cell := cellsOf[n][i]
				header, units = cmp.Or(header, u.columnName(cell)), append(units, newUnit(u.sheet, cell))
				if text := u.inner(cell); text != "" {
					texts[n].values = []string{text}
				}
			}
		}
		// A column that is empty in the sample may be filled further down.
		whole := wholeField(texts, header, 0)
		if whole.sub == "" && slices.ContainsFunc(units, (*unit).hasNoteMark) {
			whole.sub = `s/ ?\[[^\]]{1,16}\]//g`
		}
		if hidden := countIf(units, func(u *unit) bool { return u.Hints(u.root)&layout.IsHidden != 0 }); header != "" || whole.filled() > 0 && hidden < len(units) {
			t.columns[i] = s.partsOfCell(whole, units)
		}
		for _, f := range t.columns[i] {
			f.position, fields = len(fields), append(fields, f)
		}
	}
	return fields
}

// partsOfCell returns the fields of a column. Where its cells open with a link
// or have a time for machines, that takes the place of their whole text.
func (s *scope) partsOfCell(whole *field, cells []*unit) []*field {
	if !slices.ContainsFunc(cells, func(u *unit) bool { return u.hi > u.lo+1 }) {
		return []*field{whole}
	}
	inner := newScope(cells, maxListDepth, true, s.work)
	parts := slices.DeleteFunc(inner.choose(inner.learn()), func(f *field) bool { return f.coverage < 0.5*whole.coverage })
	slices.SortStableFunc(parts, func(a, b *field) int { return a.position - b.position })
	texts := slices.DeleteFunc(slices.Clone(parts), (*field).isAddress)
	links := slices.DeleteFunc(parts, func(f *field) bool { return f.attr() != "href" })
	if len(texts) == 0 {
		return append(links, whole)
	}
	lead := texts[0]
	if lead.isList() || lead.filled() < whole.filled() || !(lead.link+lead.heading > 0.8 && len(texts) > 1 || lead.attr() != "" && len(texts) == 1) {
		whole.link, whole.profile, whole.heading = lead.link, lead.profile, lead.heading
		return append([]*field{whole}, links...)
	}
	for _, f := range texts {
		if f.otherNames = append(f.otherNames, whole.name+"_"+f.name); f.named == fromLabel && f.label == "" {
			f.name, f.named = "text", fromNothing
		}
	}
	lead.name, lead.named, lead.label = whole.name, whole.named, whole.label
	return append(texts, links...)
}

// records returns the pattern of the rows, with only the kept fields named.
// A row may end early, which leaves its last fields absent.
func (t *table) records(name string, row *selector, asked []*syntax.Node, kept []*field) []*syntax.Node {
	// A header row has no <td>, so a row of data is told from it by its first.
	required := slices.IndexFunc(t.cellTags, func(tags tagSet) bool { return !slices.Contains(tags, "th") })
	var cells []*syntax.Node
	for i, tags := range t.cellTags {
		var branches [][]*syntax.Node
		for _, tag := range tags {
			fields := slices.DeleteFunc(slices.Clone(t.columns[i]), func(f *field) bool { return !slices.Contains(kept, f) })
			branches = append(branches, readPart(syntax.Tag(tag), fields))
		}
		cell := append(t.gapBefore(i), oneOf(branches)...)
		if i > required && required >= 0 {
			cell = []*syntax.Node{syntax.Optional(cell...)}
		}
		cells = append(cells, cell...)
	}
	body := slices.Concat(asked, []*syntax.Node{row.node()}, oneOf(append(t.titles(), cells)))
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

func (u *unit) hasNoteMark() bool {
	for sup := range u.Tags(u.root, "sup") {
		if u.IsNoteMark(sup) && strings.HasPrefix(u.inner(sup), "[") {
			return true
		}
	}
	return false
}
