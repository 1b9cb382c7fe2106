// Package pointing works out what a person means by clicking on a page.
//
//	tree.go    how much belongs to a clicked place
//	alike.go   which other places are like it
//	name.go    what it may be called
//	price.go   the price that it is a piece of
//	data.go    what the page holds that cannot be clicked
package pointing

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
)

// Overlap reports whether two spots share an element, or are the same attribute.
func Overlap(a, b learn.Spot) bool { return a.From < b.To && b.From < a.To && a.Attr == b.Attr }

// Whole returns the spot of a text, or of a tag with all in it.
func Whole(p *layout.Page, i int) learn.Spot { return learn.Spot{From: i, To: p.Doc.OuterEnd(i)} }

func textOf(p *layout.Page, spot learn.Spot) string { return p.Doc.Visible(spot.From, spot.To) }

// texts returns the first and the last text in a spot, or Root.
func texts(p *layout.Page, spot learn.Spot) (first, last int) {
	for first = spot.From; first < spot.To && !p.IsText(first); first++ {
	}
	if first == spot.To {
		return layout.Root, layout.Root
	}
	for last = spot.To - 1; !p.IsText(last); last-- {
	}
	return first, last
}

// core returns the innermost node that holds all that a spot shows, or Root.
func core(p *layout.Page, spot learn.Spot) int {
	if spot.Attr != "" {
		return spot.From
	}
	return p.Ancestor(texts(p, spot))
}

// lineage returns the nodes from just below an ancestor down to i.
func lineage(p *layout.Page, ancestor, i int) (chain []int) {
	for ; i != ancestor && i != layout.Root; i = p.Parent(i) {
		chain = append(chain, i)
	}
	slices.Reverse(chain)
	return chain
}

// Wider returns the nearest place around a spot that shows more text.
func Wider(p *layout.Page, spot learn.Spot) (learn.Spot, bool) {
	if spot.Attr != "" {
		return spot, false
	}
	text := cmp.Or(spot.Text, textOf(p, spot))
	for at := core(p, spot); at != layout.Root; at = p.Parent(at) {
		if outer := Whole(p, at); len(textOf(p, outer)) > len(text) {
			return outer, true
		}
	}
	return spot, false
}

// Link returns the address of the link that a spot stands in.
func Link(p *layout.Page, spot learn.Spot) (learn.Spot, bool) {
	const reach = 5
	inner := core(p, spot)
	link := p.Closest(inner, "a")
	if link == layout.Root || !p.Doc.HasAttr(link, "href") || p.Distance(link, inner) >= reach {
		return spot, false
	}
	return learn.Spot{From: link, To: link + 1, Attr: "href"}, true
}

// PictureAttr returns the attribute of an image that holds its real address,
// which a script may be meant to move into src.
func PictureAttr(p *layout.Page, i int) string {
	if address := p.Picture(i); address != "" {
		for name := range p.Doc.Attrs(i) {
			if p.Attr(i, name) == address {
				return name
			}
		}
	}
	if layout.IsPlaceholder(p.Attr(i, "src")) && p.Attr(i, "data-src") != "" {
		return "data-src"
	}
	return "src"
}

// ItemAt returns which item of a list holds node i, or -1. An item is all
// around its first value that holds no neighbour's.
func ItemAt(p *layout.Page, starts []int, i int) int {
	if len(starts) < 2 {
		return -1
	}
	after, _ := slices.BinarySearch(starts, i)
	for item := max(after-1, 0); item <= min(after, len(starts)-1); item++ {
		holdsNeighbour := func(outer int) bool {
			return item > 0 && p.Contains(outer, starts[item-1]) || item+1 < len(starts) && p.Contains(outer, starts[item+1])
		}
		box := starts[item]
		for !holdsNeighbour(p.Parent(box)) {
			box = p.Parent(box)
		}
		if p.Contains(box, i) {
			return item
		}
	}
	return -1
}
