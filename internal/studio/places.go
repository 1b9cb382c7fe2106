package studio

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
)

// A found value is one that made it into a page's record.
type found struct {
	path string
	// item counts within the top-level list that holds the value.
	item  int
	spot  learn.Spot
	value any
}

// found returns a page's values in the order of its record's lists. Their spots
// count the page's own elements, whatever the directives did.
func (s *Session) found(page int) []found {
	if _, known := s.outcome.values[page]; !known {
		s.outcome.values[page] = s.find(page)
	}
	return s.outcome.values[page]
}

func (s *Session) find(page int) (values []found) {
	result := s.outcome.results[page]
	if len(result.Matches) == 0 {
		return nil
	}
	type cell struct {
		path string
		item int
	}
	taken, items := map[cell]bool{}, map[string]int{}
	roots := map[string]record.Column{}
	for _, c := range s.outcome.shape {
		roots[c.Name] = c
	}
	for _, b := range result.Matches[0].Bindings {
		if b.Value == nil || isNamedRepeat(b.Node) {
			continue
		}
		name, rest, _ := strings.Cut(b.Path, ".")
		if _, dotted := roots[b.Path]; dotted {
			name, rest = b.Path, ""
		}
		f := found{path: b.Path, item: b.Item, value: b.Value, spot: s.sheets[page].spotOf(result.Doc, b)}
		// A binding that lost to an earlier place of its name is not in the record.
		won := s.outcome.value(page, name)
		list, _ := won.([]any)
		switch kind := roots[name].Kind; {
		case kind == record.Keyed:
			f.path, won = name, b.Value
		case rest == "" && list != nil:
			if f.item = items[name]; f.item >= len(list) || !reflect.DeepEqual(list[f.item], b.Value) {
				continue
			}
			items[name]++
			won = b.Value
		case kind == record.Objects && b.Item < len(list):
			row, _ := list[b.Item].(record.Object)
			won, _ = row.Get(rest)
		}
		_, several := won.([]any)
		deep := several || strings.Contains(rest, ".") || roots[name].Kind == record.Keyed
		if deep || reflect.DeepEqual(won, b.Value) && !taken[cell{f.path, f.item}] {
			taken[cell{f.path, f.item}] = true
			values = append(values, f)
		}
	}
	return values
}

func (sh *sheet) spotOf(matched *element.Doc, b match.Binding) learn.Spot {
	spot := learn.Spot{From: b.From, To: b.To, Attr: b.Attr}
	if b.Attr != "" {
		spot.To = b.From + 1
	}
	if matched != sh.doc && spot.From < spot.To {
		spot.From = sh.doc.IndexAt(int(matched.Elements[spot.From].Start))
		spot.To = max(sh.doc.IndexAt(int(matched.Elements[spot.To-1].End)), spot.From+1)
	}
	if b.Attr == "" && b.Node.Field.Regex+b.Node.Field.Sub != "" {
		all, part := matched.Visible(b.From, b.To), fmt.Sprint(b.Value)
		if all != part && strings.Contains(all, part) {
			return narrowed(sh.doc, spot, part)
		}
	}
	return spot
}

// narrowed returns the place of a part of a spot's text.
func narrowed(doc *element.Doc, spot learn.Spot, part string) learn.Spot {
	spot.Text = part
	for i := spot.From; i < spot.To; i++ {
		if doc.HasText(i, part) {
			return whole(doc, i)
		}
	}
	for i := spot.From; i < spot.To; i++ {
		if e := doc.Elements[i]; e.IsText() && !e.Hidden() && strings.Contains(doc.Text(i), part) {
			return learn.Spot{From: i, To: i + 1, Text: part}
		}
	}
	return spot
}

// in returns a spot as it lies in the page after directives.
func (sh *sheet) in(matched *element.Doc, spot learn.Spot) learn.Spot {
	if matched == sh.doc {
		return spot
	}
	start, end := sh.doc.Elements[spot.From].Start, sh.doc.Elements[spot.To-1].End
	inside := func(e element.Element) bool { return e.End > start && e.Start < end }
	from := max(slices.IndexFunc(matched.Elements, inside), 0)
	to := from + 1
	for to < matched.Len() && inside(matched.Elements[to]) && matched.Elements[to].Start > matched.Elements[to-1].Start {
		to++
	}
	spot.From, spot.To = from, to
	return spot
}

func overlap(a, b learn.Spot) bool { return a.From < b.To && b.From < a.To && a.Attr == b.Attr }

// whole returns the spot of a text, or of a tag with all in it.
func whole(doc *element.Doc, i int) learn.Spot { return learn.Spot{From: i, To: doc.OuterEnd(i)} }

func contains(doc *element.Doc, outer, i int) bool {
	return outer < 0 || outer <= i && i < doc.OuterEnd(outer)
}

// anchor returns the innermost element that holds a whole spot, or -1.
func anchor(doc *element.Doc, spot learn.Spot) int {
	at := spot.From
	if spot.Attr != "" {
		return at
	}
	for at >= 0 && (doc.Elements[at].IsEnd() || !contains(doc, at, spot.To-1)) {
		at = doc.Parent(at)
	}
	// A tag that holds only one thing is the same place as that thing.
	for at >= 0 && at+1 < doc.InnerEnd(at) && !doc.Elements[at+1].IsEnd() && doc.OuterEnd(at+1) == doc.InnerEnd(at) {
		at++
	}
	return at
}

// lineage returns the elements from just below an ancestor down to i.
func lineage(doc *element.Doc, ancestor, i int) (chain []int) {
	for ; i != ancestor && i >= 0; i = doc.Parent(i) {
		chain = append(chain, i)
	}
	slices.Reverse(chain)
	return chain
}

func classesOf(doc *element.Doc, i int) []string {
	class, _ := doc.Attr(i, "class")
	return element.Classes(class)
}

// kindOf returns the name and classes of a tag, or of the tag around a text.
func kindOf(doc *element.Doc, i int) string {
	if doc.Elements[i].IsText() {
		i = max(doc.Parent(i), 0)
	}
	return strings.Join(append([]string{doc.Name(i)}, classesOf(doc, i)...), ".")
}

// holder returns the innermost tag that holds two elements, or -1.
func holder(doc *element.Doc, a, b int) int {
	for !contains(doc, a, b) {
		a = doc.Parent(a)
	}
	return a
}

func children(doc *element.Doc, parent int) (list []int) {
	end := doc.Len()
	if parent >= 0 {
		end = doc.InnerEnd(parent)
	}
	for i := parent + 1; i < end; i++ {
		if !doc.Elements[i].IsEnd() {
			list = append(list, i)
			i = doc.OuterEnd(i) - 1
		}
	}
	return list
}

// A pace is one step down from a list to its values.
type pace struct {
	name    string
	classes []string
	// rank picks one among siblings that fit, and is -1 for all of them.
	rank int
}

// alike returns all places that are to their item what both a and b are to
// theirs, in page order, or nil if those two play different parts.
func alike(doc *element.Doc, a, b learn.Spot) []learn.Spot {
	x, y := anchor(doc, a), anchor(doc, b)
	if x < 0 || y < 0 || a.Attr != b.Attr || contains(doc, x, y) || contains(doc, y, x) {
		return nil
	}
	list := holder(doc, x, y)
	left, right := lineage(doc, list, x), lineage(doc, list, y)
	if len(left) != len(right) {
		return nil
	}
	places := []int{list}
	for depth, l := range left {
		r := right[depth]
		ours, theirs := classesOf(doc, l), classesOf(doc, r)
		p := pace{name: doc.Name(l), rank: -1}
		p.classes = slices.DeleteFunc(slices.Clone(ours), func(class string) bool { return !slices.Contains(theirs, class) })
		// Items alternate between classes such as odd and even; what is in them does not.
		unlike := len(p.classes) == 0 && len(ours)+len(theirs) > 0
		if doc.Name(r) != p.name || unlike && (depth > 0 || p.name != "li" && p.name != "tr") {
			return nil
		}
		if depth == 0 && slices.ContainsFunc(left[1:], func(i int) bool { return len(classesOf(doc, i)) > 0 }) {
			p.classes = nil // the classes inside say enough, and the first two items may be special
		} else if depth == 0 {
			p.classes = sharedBetween(doc, p, min(l, r), max(l, r))
		}
		if n := p.rankOf(doc, l); depth > 0 && n == p.rankOf(doc, r) {
			p.rank = n
		} else if p.name == "td" && len(p.classes) == 0 && depth > 0 {
			return nil // another column
		}
		places = p.from(doc, places)
	}
	var spots []learn.Spot
	for _, i := range places {
		if a.Attr != "" {
			spots = append(spots, learn.Spot{From: i, To: i + 1, Attr: a.Attr})
		} else if spot := whole(doc, i); doc.Visible(spot.From, spot.To) != "" {
			spots = append(spots, spot)
		}
	}
	return spots
}

// sharedBetween returns the classes of a pace that the items between two have
// too: two odd rows stand for the even ones as well.
func sharedBetween(doc *element.Doc, p pace, first, last int) []string {
	for _, i := range children(doc, doc.Parent(first)) {
		if first < i && i < last && doc.Name(i) == p.name {
			p.classes = slices.DeleteFunc(p.classes, func(class string) bool { return !doc.HasClasses(i, []string{class}) })
		}
	}
	return p.classes
}

// fitting returns the children of a tag that the pace could lead to.
func (p pace) fitting(doc *element.Doc, parent int) []int {
	return slices.DeleteFunc(children(doc, parent), func(i int) bool {
		return doc.Name(i) != p.name || len(p.classes) > 0 && !doc.HasClasses(i, p.classes)
	})
}

func (p pace) rankOf(doc *element.Doc, i int) int {
	return slices.Index(p.fitting(doc, doc.Parent(i)), i)
}

func (p pace) from(doc *element.Doc, parents []int) (places []int) {
	for _, parent := range parents {
		fitting := p.fitting(doc, parent)
		if p.rank < 0 {
			places = append(places, fitting...)
		} else if p.rank < len(fitting) {
			places = append(places, fitting[p.rank])
		}
	}
	return places
}

// itemAt returns which item of a list holds element i, or -1. An item is all
// around its first value that holds no neighbour's.
func itemAt(doc *element.Doc, starts []int, i int) int {
	if len(starts) < 2 {
		return -1
	}
	after, _ := slices.BinarySearch(starts, i)
	for item := max(after-1, 0); item <= min(after, len(starts)-1); item++ {
		holdsNeighbour := func(outer int) bool {
			return item > 0 && contains(doc, outer, starts[item-1]) || item+1 < len(starts) && contains(doc, outer, starts[item+1])
		}
		box := starts[item]
		for !holdsNeighbour(doc.Parent(box)) {
			box = doc.Parent(box)
		}
		if contains(doc, box, i) {
			return item
		}
	}
	return -1
}
