package product

import "golang.org/x/net/html/atom"

// widen handles lists whose products have no element of their own: a heading
// and the paragraphs after it, lines between <br>, or a table with a row of
// pictures, a row of names and a row of prices.
func (f *finder) widen(g *group) {
	g.cells = true
	switch first := &f.nodes[g.items[0].tile.first]; {
	case g.items[0].name.node == g.items[1].name.node:
		f.widenToLines(g)
	case first.dom.DataAtom == atom.Td && first.parent == f.nodes[g.items[1].tile.first].parent:
		f.widenToColumns(g)
	default:
		f.widenToSiblings(g)
	}
}

func (f *finder) widenToLines(g *group) {
	for i := range g.items {
		it := &g.items[i]
		end := f.nodes[it.name.node].endRun
		if i+1 < len(g.items) {
			end = min(end, g.items[i+1].name.run)
		}
		it.tile = span{it.name.node, it.name.node, it.name.run, end}
		it.prices = it.tile
	}
}

func (f *finder) widenToColumns(g *group) {
	const rowsBelow = 2
	for i := range g.items {
		it := &g.items[i]
		row, column := f.nodes[it.tile.first].parent, 0
		for cell := row + 1; cell < it.tile.first; cell = f.nodes[cell].end {
			column++
		}
		if above := f.childAt(f.previousSibling(row), column); above >= 0 && !f.isPriced(f.span(above)) {
			it.picture = f.span(above)
		}
		for range rowsBelow {
			if row = f.nextSibling(row); row < 0 {
				break
			}
			if cell := f.childAt(row, column); cell >= 0 && f.isPriced(f.span(cell)) {
				it.prices = f.span(cell)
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
		it := &g.items[i]
		last, count := it.tile.first, 0
		for next := f.nextSibling(last); next >= 0 && count < mostSiblings; next = f.nextSibling(next) {
			if i+1 < len(starts) && f.nodes[next].end > starts[i+1] || i+1 == len(starts) && count >= longest {
				break
			}
			last, count = next, count+1
		}
		longest = max(longest, count)
		endRun := f.nodes[last].endRun
		for parent := f.nodes[last].parent; endRun < len(f.runs) && f.runs[endRun].node == parent; {
			endRun++ // bare text after the last sibling
		}
		it.tile = span{starts[i], f.nodes[last].end, f.nodes[starts[i]].firstRun, endRun}
		it.prices = it.tile
	}
}

// leadingSiblings counts the like elements that stand before both the first and the second name.
func (f *finder) leadingSiblings(first, second int) (count int) {
	const most = 4
	for a, b := f.previousSibling(first), f.previousSibling(second); a >= 0 && b > first && count < most; count++ {
		x, y := f.span(a), f.span(b)
		if f.nodes[a].path != f.nodes[b].path || f.nodes[a].class != f.nodes[b].class || f.isPriced(x) != f.isPriced(y) ||
			len(x.of(f.images)) != len(y.of(f.images)) {
			break
		}
		a, b = f.previousSibling(a), f.previousSibling(b)
	}
	return count
}

func (t *tree) nextSibling(at int) int {
	if n := &t.nodes[at]; n.parent >= 0 && n.end < t.nodes[n.parent].end {
		return n.end
	}
	return -1
}

func (t *tree) previousSibling(at int) int {
	if at <= 0 || t.nodes[at].parent == at-1 {
		return -1
	}
	return t.up(at-1, t.nodes[at].depth)
}

// childAt returns an element's child by position, or -1.
func (t *tree) childAt(parent, position int) int {
	if parent < 0 || t.nodes[parent].end == parent+1 {
		return -1
	}
	child := parent + 1
	for ; position > 0 && child >= 0; position-- {
		child = t.nextSibling(child)
	}
	return child
}
