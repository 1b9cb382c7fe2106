package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/lexicon"
)

// A Grid is a table as a reader sees it: spans are filled, and hidden cells and
// empty rows are gone.
type Grid struct {
	// Page is the whole page, whose nodes Table and the cells are.
	Page  *Page
	Table int
	// Header and Body hold rows of equal width. A cell stands in every slot that
	// it spans, and Root in a slot that none covers.
	Header, Body [][]int
	// Caption is the <caption>, or else a cell across the top, or Root.
	Caption int
}

// IsTable reports whether node i is a <table>, or has that role.
func (p *Page) IsTable(i int) bool {
	return p.Is(i, "table") || p.hasRole(i, "table", "grid", "treegrid")
}

func (p *Page) hasRole(i int, roles ...string) bool {
	if !p.IsTag(i) {
		return false
	}
	role, ok := p.Doc.RawAttr(i, "role")
	return ok && slices.Contains(roles, string(role))
}

// Grid returns the grid of a table. It fails where spans multiply past the limit of FillSpans.
func (p *Page) Grid(table int) (Grid, error) {
	p, table = p.inWhole(table)
	g := Grid{Page: p, Table: table, Caption: Root}
	for i := range p.Children(table) {
		if p.Is(i, "caption") && p.Chars(i) > 0 {
			g.Caption = i
		}
	}
	rows, err := p.tableRows(table)
	rows = g.withoutBlanks(rows)
	if len(rows) > 1 && g.isAcross(rows[0]) && !g.isAcross(rows[1]) {
		if g.Caption == Root {
			g.Caption = rows[0][0]
		}
		rows = rows[1:]
	}
	count := g.headerRows(rows)
	g.Header, g.Body = rows[:count], rows[count:]
	// Long tables repeat their header.
	g.Body = slices.DeleteFunc(g.Body, func(row []int) bool {
		return slices.ContainsFunc(g.Header, func(header []int) bool { return slices.EqualFunc(header, row, p.haveSameText) })
	})
	return g, err
}

func (p *Page) haveSameText(a, b int) bool {
	return a == b || a != Root && b != Root && p.CellText(a) == p.CellText(b)
}

// tableRows returns the cells that are shown, row by row, the footer's last.
func (p *Page) tableRows(table int) (rows [][]int, err error) {
	doc, index := p.Doc.Slice(table, p.Doc.OuterEnd(table)), func(i int) int { return table + i }
	if p.hasSpans(table) {
		if doc, err = doc.FillSpans(); err != nil {
			return nil, err
		}
		index = func(i int) int { return p.Doc.IndexAt(doc.Offset(i)) }
	}
	var footer [][]int
	into, byRole := &rows, !p.Is(table, "table")
	for at := 1; at < doc.Len(); at++ {
		if !doc.Elements[at].IsStart() {
			continue
		}
		switch i := index(at); {
		case p.Is(i, "td", "th") || byRole && p.hasRole(i, "cell", "gridcell", "columnheader", "rowheader"):
			if len(*into) == 0 {
				*into = append(*into, nil)
			}
			if last := &(*into)[len(*into)-1]; p.Hints(i)&IsHidden == 0 {
				*last = append(*last, i)
			}
			at = max(doc.InnerEnd(at)-1, at)
		case p.Is(i, "tr") || byRole && p.hasRole(i, "row"):
			*into = append(*into, nil)
		case p.Is(i, "tfoot"):
			into = &footer
		case p.Is(i, "tbody", "thead"):
			into = &rows
		case p.Is(i, "table", "template"):
			at = max(doc.InnerEnd(at)-1, at)
		}
	}
	return append(rows, footer...), nil
}

func (p *Page) hasSpans(table int) bool {
	for cell := range p.Tags(table, "td", "th") {
		if p.Doc.HasAttr(cell, "colspan") || p.Doc.HasAttr(cell, "rowspan") {
			return true
		}
	}
	return false
}

// withoutBlanks drops empty rows and columns, and makes the rest equally wide.
func (g Grid) withoutBlanks(rows [][]int) [][]int {
	p := g.Page
	rows = slices.DeleteFunc(rows, func(row []int) bool { return !slices.ContainsFunc(row, p.showsSomething) })
	// A lone hidden row is a pattern or a message. Several are folded data.
	isHidden := func(row []int) bool { return p.Hints(g.rowTag(row))&IsHidden != 0 }
	if at := slices.IndexFunc(rows, isHidden); at >= 0 && !slices.ContainsFunc(rows[at+1:], isHidden) {
		rows = slices.Delete(rows, at, at+1)
	}
	var used []bool
	for _, row := range rows {
		used = append(used, make([]bool, max(len(row)-len(used), 0))...)
		for c, cell := range row {
			used[c] = used[c] || (c == 0 || cell != row[c-1]) && p.showsSomething(cell)
		}
	}
	var kept []int
	for c := range used {
		if used[c] {
			kept = append(kept, c)
		}
	}
	const mostSlots = 1 << 20 // ragged rows multiply as spans do
	if len(rows)*len(kept) > max(mostSlots, p.Len()) {
		return nil
	}
	for r, row := range rows {
		rows[r] = slices.Repeat([]int{Root}, len(kept))
		for to, from := range kept {
			if from < len(row) {
				rows[r][to] = row[from]
			}
		}
	}
	return rows
}

// rowTag returns the row's own tag: the parent of its latest cell, since others may hang into it.
func (g Grid) rowTag(row []int) int { return g.Page.Parent(slices.Max(row)) }

func (p *Page) showsSomething(cell int) bool { return cell != Root && p.CellText(cell) != "" }

// isAcross reports whether one cell fills a row of several slots.
func (g Grid) isAcross(row []int) bool {
	return len(row) > 1 && row[0] != Root && row[0] == row[len(row)-1]
}

// headerRows counts the rows that name the columns.
func (g Grid) headerRows(rows [][]int) (count int) {
	const most = 5
	for count < min(len(rows)-1, most) && g.isMarkedHeader(rows[count]) && (count == 0 || !g.isAcross(rows[count])) {
		count++
	}
	switch {
	case count == len(rows)-1 && count > 0 && g.isMarkedHeader(rows[count]), count == most:
		count = 1 // every cell is a <th>
	case count == 0 && len(rows) > 1 && g.readsAsHeader(rows[0], rows[1:]):
		count = 1
	}
	for count > 0 && count < min(len(rows)-1, most) && (g.divides(rows[count-1], rows[count]) || g.givesUnits(rows[count], rows[count+1])) {
		count++
	}
	return count
}

func (g Grid) isMarkedHeader(row []int) bool {
	p := g.Page
	if p.Is(p.Parent(g.rowTag(row)), "thead") {
		return true
	}
	heads := 0
	for _, cell := range row {
		switch {
		case p.Is(cell, "th") && p.Attr(cell, "scope") != "row" || p.hasRole(cell, "columnheader"):
			heads++
		case p.showsSomething(cell):
			return false
		}
	}
	return 2*heads > len(row) || heads > 0 && !p.showsSomething(row[0])
}

// readsAsHeader knows a first row of plain cells by its look, or by words above numbers.
func (g Grid) readsAsHeader(first []int, rest [][]int) bool {
	const longestName = 80
	p, numbers := g.Page, 0
	hasPrice := slices.ContainsFunc(first, func(cell int) bool { return IsPrice(p.CellText(cell)) })
	if g.isBold(first) && !g.isBold(rest[0]) && !hasPrice || headerClasses.Among(p.nameWords(g.rowTag(first))) {
		return true
	}
	for c, cell := range first {
		text := p.CellText(cell)
		if len(text) > longestName || text == "" && c > 0 || isFigure(text) || strings.HasSuffix(text, ":") || p.Is(cell, "th") && p.Is(rest[0][c], "th") {
			return false
		}
		below := rest[:min(len(rest), 10)]
		figures, words := 0, 0
		for _, row := range below {
			if text := p.CellText(row[c]); isFigure(text) {
				figures++
			} else if lexicon.HasLetter(text) {
				words++
			}
		}
		if !lexicon.HasDigit(text) && text != "" && figures > 0 && figures >= 2*words {
			numbers++
		}
	}
	// Two columns may as well be labels and their values.
	return numbers > 0 && (len(first) > 2 || len(rest) > 1 && !g.isBold(rest[0][:1]))
}

var headerClasses = lexicon.Of("table.header")

// isFigure knows a number, perhaps with a sign or a short unit.
func isFigure(text string) bool {
	letters := 0
	for _, r := range text {
		if lexicon.IsWordRune(r) && (r < '0' || r > '9') {
			letters++
		}
	}
	return letters <= 3 && lexicon.HasDigit(text)
}

func (g Grid) isBold(row []int) bool {
	p := g.Page
	for _, cell := range row {
		if cell == Root || p.Is(cell, "th") {
			continue
		}
		for _, run := range p.RunsIn(cell) {
			if p.Closest(int(run.At), "b", "strong", "h2", "h3", "h4", "h5", "h6") < cell && strings.ContainsFunc(run.Text, lexicon.IsWordRune) {
				return false
			}
		}
	}
	return slices.ContainsFunc(row, func(cell int) bool { return lexicon.HasLetter(p.CellText(cell)) })
}

// divides reports whether a row names the columns under a header cell that spans them.
func (g Grid) divides(header, row []int) (divided bool) {
	for c, cell := range row {
		switch spanned := c > 0 && header[c] == header[c-1] || c+1 < len(row) && header[c] == header[c+1]; {
		case spanned && (lexicon.HasLetter(g.Page.CellText(cell)) && !isFigure(g.Page.CellText(cell)) || row[0] == header[0]):
			divided = true
		case cell != header[c] && g.Page.showsSomething(cell):
			return false
		}
	}
	return divided && !g.isAcross(row)
}

// Width returns the number of columns.
func (g Grid) Width() int {
	if len(g.Body) > 0 {
		return len(g.Body[0])
	}
	if len(g.Header) > 0 {
		return len(g.Header[0])
	}
	return 0
}

// Names returns the header of each column, its rows joined; "" where it has none.
func (g Grid) Names() []string {
	names := make([]string, g.Width())
	for c := range names {
		var parts []string
		for _, row := range g.Header {
			if text := g.Page.CellText(row[c]); text != "" {
				parts = append(parts, text)
			}
		}
		names[c] = strings.Join(slices.Compact(parts), " ")
	}
	return names
}

// Columns returns Names, with a number for a column that has none or another's.
func (g Grid) Columns() []string {
	names, taken := g.Names(), map[string]int{}
	for c, name := range names {
		if name == "" {
			name = "Column " + strconv.Itoa(c+1)
		}
		for names[c] = name; taken[names[c]] > 0; names[c] = name + " " + strconv.Itoa(taken[name]) {
			taken[name]++
		}
		taken[names[c]]++
	}
	return names
}

// Texts returns the CellText of each slot of the Body.
func (g Grid) Texts() [][]string {
	texts := make([][]string, len(g.Body))
	for r, row := range g.Body {
		texts[r] = make([]string, len(row))
		for c, cell := range row {
			switch {
			case c > 0 && cell == row[c-1]:
				texts[r][c] = texts[r][c-1]
			case r > 0 && cell == g.Body[r-1][c]:
				texts[r][c] = texts[r-1][c]
			default:
				texts[r][c] = g.Page.CellText(cell)
			}
		}
	}
	return texts
}

// Slot returns where a cell of the Body first stands, or -1 and -1.
func (g Grid) Slot(cell int) (row, column int) {
	for r, cells := range g.Body {
		if c := slices.Index(cells, cell); c >= 0 {
			return r, c
		}
	}
	return -1, -1
}

// DataGrid returns a table's grid, unless the table only lays out the page.
func (p *Page) DataGrid(table int) (g Grid, ok bool, err error) {
	if p, table = p.inWhole(table); p.Within(table)&IsInert != 0 || p.hasRole(table, "presentation", "none") || p.holdsMostlyTables(table) {
		return g, false, nil
	}
	if g, err = p.Grid(table); err != nil || len(g.Body) == 0 {
		return g, false, err
	}
	if len(g.Header) > 0 && g.isMarkedHeader(g.Header[0]) || p.Is(g.Caption, "caption") && g.Width() > 1 {
		return g, true, nil
	}
	return g, g.holdsPlainData(), nil
}

func (p *Page) holdsMostlyTables(table int) bool {
	inside := 0
	for i, end := table+1, p.End(table); i < end; i++ {
		if p.Doc.Elements[i].Code == tableCode {
			inside += p.Chars(i)
			i = p.End(i) - 1
		}
	}
	return 2*inside > p.Chars(table)
}

var tableCode = element.CodeOf("table")

// holdsPlainData judges a table with no marked header: it has rows of several
// values, and its text does not lie in a few cells the size of a page.
func (g Grid) holdsPlainData() bool {
	const longCell, manyLines = 1000, 8
	p, fullRows, inLongCells, allLinks := g.Page, len(g.Header), 0, true
	for _, row := range g.Body {
		values := 0
		for c, cell := range row {
			if cell == Root || c > 0 && cell == row[c-1] || p.Chars(cell) == 0 && !p.Is(row[0], "th") {
				continue
			}
			values++
			allLinks = allLinks && p.LinkChars(cell) == p.Chars(cell)
			if p.Chars(cell) > longCell || p.Lines(cell) > manyLines || p.Holds(cell, "pre", "h1", "form", "textarea") {
				inLongCells += p.Chars(cell)
			}
		}
		if values > 1 {
			fullRows++
		}
	}
	isMenu := allLinks && len(g.Header) == 0
	isForm := p.Holds(g.Table, "input") && p.Closest(g.Table, "form") != Root && g.Width() <= 2
	return fullRows >= 2 && 3*fullRows >= len(g.Body) && 2*inLongCells < p.Chars(g.Table) && !isMenu && !isForm
}

// Holds reports whether a tag with one of the names lies in node i.
func (p *Page) Holds(i int, names ...string) bool {
	for range p.Tags(i, names...) {
		return true
	}
	return false
}

// Title returns the caption, or else the heading above the table, or "".
func (g Grid) Title() string {
	p := g.Page
	if g.Caption != Root {
		return p.CellText(g.Caption)
	}
	if figure := p.Closest(g.Table, "figure"); figure != Root {
		for caption := range p.Tags(figure, "figcaption") {
			return p.CellText(caption)
		}
	}
	headings := p.headings.get(p, (*Page).readHeadings)
	if at, _ := slices.BinarySearch(headings, g.Table); at > 0 {
		return p.HeadingText(headings[at-1])
	}
	return ""
}

// readHeadings lists the headings that may title what follows them.
func (p *Page) readHeadings() (headings []int) {
	for i := range p.Len() {
		if p.Hints(i)&IsHeading != 0 && p.Hints(i)&Unseen == 0 && p.Chars(i) > 0 && p.Zone(i)&(SaysChrome|SaysAdvert) == 0 {
			headings = append(headings, i)
		}
	}
	return headings
}

// givesUnits knows a row with nothing under the first header, and a word above each figure.
func (g Grid) givesUnits(row, below []int) bool {
	const longestUnit = 12
	p := g.Page
	for c, cell := range row {
		if text := p.CellText(cell); text != "" && (c == 0 || len(text) > longestUnit || lexicon.HasDigit(text) || !isFigure(p.CellText(below[c]))) {
			return false
		}
	}
	return true
}
