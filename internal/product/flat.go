package product

import "github.com/websift/websift/internal/layout"

// widen handles lists whose products have no element of their own: a heading
// and the paragraphs after it, lines between <br>, or a table with a row of
// pictures, a row of names and a row of prices.
func (f *finder) widen(g *group) {
	g.cells = true
	switch first, second := g.items[0], g.items[1]; {
	case f.node(first.name) == f.node(second.name):
		f.widenToLines(g)
	case f.Is(first.tile.first, "td") && f.Parent(first.tile.first) == f.Parent(second.tile.first):
		f.widenToColumns(g)
	default:
		f.widenToSiblings(g)
	}
}

func (f *finder) widenToLines(g *group) {
	for i := range g.items {
		it := &g.items[i]
		if it.tile = (span{it.name.at, f.End(f.node(it.name))}); i+1 < len(g.items) {
			it.tile.end = min(it.tile.end, g.items[i+1].name.at)
		}
	}
}

func (f *finder) widenToColumns(g *group) {
	const rowsBelow, widest = 2, 24
	for i := range g.items {
		it := &g.items[i]
		row, column := f.Parent(it.tile.first), 0
		for cell := f.previousSibling(it.tile.first); cell >= 0 && column < widest; cell = f.previousSibling(cell) {
			column++
		}
		if column == widest {
			continue
		}
		it.apart = &cells{}
		if above := f.childAt(f.previousSibling(row), column); above >= 0 && !f.isPriced(f.span(above)) {
			it.apart.picture = f.span(above)
		}
		for range rowsBelow {
			row = f.nextSibling(row)
			if cell := f.childAt(row, column); cell >= 0 && f.isPriced(f.span(cell)) {
				it.apart.prices = f.span(cell)
				break
			}
		}
	}
}

// widenToSiblings gives each name the siblings up to the next one, shifted by
// those that come before a name, as its picture may.
func (f *finder) widenToSiblings(g *group) {
	const mostSiblings = 12
	starts, lead := make([]int, len(g.items)), f.leadingSiblings(g.items[0].tile.first, g.items[1].tile.first)
	for i, it := range g.items {
		starts[i] = it.tile.first
		for range lead {
			if previous := f.previousSibling(starts[i]); previous >= 0 && (i == 0 || previous >= g.items[i-1].tile.end) {
				starts[i] = previous
			}
		}
	}
	longest := 0
	for i := range g.items {
		last, count := g.items[i].tile.first, 0
		for next := f.nextSibling(last); next >= 0 && count < mostSiblings; next = f.nextSibling(next) {
			if i+1 < len(starts) && f.End(next) > starts[i+1] || i+1 == len(starts) && count >= longest {
				break
			}
			last, count = next, count+1
		}
		longest = max(longest, count)
		end := f.nextSibling(last) // so that bare text after the last sibling counts
		if end < 0 {
			end = f.End(f.Parent(last))
		}
		g.items[i].tile = span{starts[i], end}
	}
}

// leadingSiblings counts the like elements that stand before both the first and the second name.
func (f *finder) leadingSiblings(first, second int) (count int) {
	const most = 4
	for a, b := f.previousSibling(first), f.previousSibling(second); a >= 0 && b > first && count < most; count++ {
		x, y := f.span(a), f.span(b)
		if f.path(a) != f.path(b) || f.class(a) != f.class(b) || f.isPriced(x) != f.isPriced(y) || len(x.of(f.images)) != len(y.of(f.images)) {
			break
		}
		a, b = f.previousSibling(a), f.previousSibling(b)
	}
	return count
}

// nextSibling returns the next part in an element's parent, or -1.
func (d *document) nextSibling(at int) int {
	for next := range d.Outermost(d.End(at), d.End(d.Parent(at))) {
		if d.isPart(next) {
			return next
		}
	}
	return -1
}

func (d *document) previousSibling(at int) int {
	for before := at - 1; before > d.Parent(at); before-- {
		if before = d.up(before, d.Depth(at)); d.isPart(before) {
			return before
		}
	}
	return -1
}

// childAt returns a part of an element by position, or -1.
func (d *document) childAt(parent, position int) int {
	if parent == layout.Root {
		return -1
	}
	for child := range d.Children(parent) {
		if !d.isPart(child) {
			continue
		}
		if position--; position < 0 {
			return child
		}
	}
	return -1
}
