package element

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Spans multiply, so a small page could ask for any amount of memory. It may
// grow to spanGrowth times its elements, and a small one to spanAllowance.
const (
	spanGrowth    = 4
	spanAllowance = 1 << 20
	maxColspan    = 1000 // HTML's own limit
	maxTableDepth = 500
)

// FillSpans returns the page with each table cell repeated in every slot that
// its rowspan and colspan cover.
func (d *Doc) FillSpans() (*Doc, error) {
	f := filler{doc: d, out: make([]Element, 0, d.Len()), limit: max(spanGrowth*d.Len(), spanAllowance)}
	f.copy(0, d.Len(), 0)
	if f.err != nil {
		return nil, f.err
	}
	return &Doc{Source: d.Source, Elements: f.out, Truncated: d.Truncated, origin: d.scanned(), whole: d.Whole()}, nil
}

type filler struct {
	doc   *Doc
	out   []Element
	limit int
	err   error
}

// A hanging cell still has rows to cover.
type hanging struct {
	column, rows int
	from, to     int // in the output
}

// A grid is the state of one table.
type grid struct {
	above, below []hanging // cells that reach this row and the next, by column
	column       int
	rowEnd       int
}

// copy copies the content of a table, or of the page, with its cells filled in.
func (f *filler) copy(from, to, depth int) {
	if depth > maxTableDepth {
		f.err = fmt.Errorf("<fillspans>: tables nest deeper than the limit of %d", maxTableDepth)
	}
	g := grid{rowEnd: -1}
	for i := from; f.err == nil; {
		if i == g.rowEnd {
			f.lower(&g, math.MaxInt)
			g = grid{above: g.below, rowEnd: -1}
		}
		if i >= to {
			return
		}
		e := f.doc.Elements[i]
		switch e.Code {
		case tagTable:
			i = f.whole(i, depth)
			continue
		case tagTd, tagTh:
			i = f.cell(&g, i, depth)
			continue
		case tagTr:
			g.rowEnd = f.doc.InnerEnd(i)
		case tagThead, tagTbody, tagTfoot, tagThead | 1, tagTbody | 1, tagTfoot | 1:
			g.above = nil // a span ends with its group of rows
		}
		f.out = append(f.out, e)
		i++
	}
}

// whole copies a tag with its content and end tag, and returns what follows.
func (f *filler) whole(i, depth int) int {
	inner, outer := f.doc.InnerEnd(i), f.doc.OuterEnd(i)
	f.out = append(f.out, f.doc.Elements[i])
	f.copy(i+1, inner, depth+1)
	f.out = append(f.out, f.doc.Elements[inner:outer]...)
	return outer
}

func (f *filler) cell(g *grid, i, depth int) int {
	f.lower(g, 0)
	from := len(f.out)
	next := f.whole(i, depth)
	cell := hanging{from: from, to: len(f.out), rows: f.span(i, "rowspan")}
	if cell.rows == 0 {
		cell.rows = math.MaxInt // to the end of the group
	}
	for n := range min(max(f.span(i, "colspan"), 1), maxColspan) {
		if n > 0 {
			f.lower(g, 0)
			f.repeat(cell)
		}
		cell.column = g.column
		g.occupy(cell)
	}
	return next
}

// lower places the cells from rows above that belong in the next slots, and
// all of them up to the given column.
func (f *filler) lower(g *grid, through int) {
	for ; len(g.above) > 0 && g.above[0].column <= max(g.column, through); g.above = g.above[1:] {
		f.repeat(g.above[0])
		g.occupy(g.above[0])
	}
}

func (g *grid) occupy(cell hanging) {
	g.column = cell.column + 1
	if cell.rows--; cell.rows > 0 {
		g.below = append(g.below, cell)
	}
}

func (f *filler) repeat(cell hanging) {
	if len(f.out)+cell.to-cell.from > f.limit {
		f.err = fmt.Errorf("<fillspans>: the spans would grow the page past the limit of %d elements", f.limit)
		return
	}
	f.out = append(f.out, f.out[cell.from:cell.to]...)
}

// span reads the leading digits of an attribute, as browsers do.
func (f *filler) span(i int, name string) int {
	value, _ := f.doc.Attr(i, name)
	value = strings.TrimSpace(value)
	rest := strings.TrimLeft(value, "0123456789")
	if n, err := strconv.Atoi(value[:len(value)-len(rest)]); err == nil {
		return n
	}
	return 1
}
