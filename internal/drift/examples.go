package drift

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
)

// leastLikeness is how similar a text must be to pass for a reworded value.
const leastLikeness = 0.5

func sameExamples(a, b []any) bool { return reflect.DeepEqual(a, b) }

// example turns an old value into an example for its page, or nil. With
// reworded, the page's texts stand in for the values that they resemble.
func (j *job) example(page int, old any, reworded bool) any {
	v := j.views[page]
	switch {
	case old == nil:
		return nil
	case j.Kind == record.Objects:
		return j.rowsExample(page, objectsOf(old), reworded)
	case j.Kind == record.Keyed:
		return keyedExample(v, old.(record.Object))
	case j.Kind == record.Followed:
		return v.relink(old, 0, v.Doc.Len())
	case j.Kind == record.List:
		return j.listExample(v, itemsOf(old), reworded)
	}
	l := newLeaf(old, j.Type)
	if reduced, ok := v.reduction(l, j.field, j.past[j.path].form); ok {
		return reduced
	}
	if !reworded || !l.isTelling() || j.Type != record.Text || len(v.holding(l, j.field)) > 0 || v.held(l, j.field) == 1 {
		return old
	}
	found := v.resembling(l.key, leastLikeness)
	if len(found) == 0 {
		return nil
	}
	return v.read(slices.MaxFunc(found, func(a, b likeness) int { return cmp.Compare(v.appeal(a), v.appeal(b)) }).place)
}

// appeal prefers, of texts about as similar, the page's heading to its title.
func (v *view) appeal(l likeness) float64 {
	switch {
	case v.Is(l.holder, "h1"):
		return l.score + 0.2
	case v.Is(l.holder, "title") || l.isPart:
		return l.score - 0.05
	}
	return l.score
}

// A series is where the values of a list stand, in page order.
type series []sighting

// A sighting is the place of one old value.
type sighting struct {
	likeness
	item int
}

// locate finds the one position in the page that holds most of the values,
// since a list's items share theirs and stray mentions do not.
func (v *view) locate(leaves []leaf, f field, reworded bool) (best series) {
	groups := map[position]series{}
	var order []position
	for i, l := range leaves {
		var found []likeness
		if reworded && f.Type == record.Text && !classOf(l).isFigure() {
			found = v.resembling(l.key, leastLikeness)
		} else {
			for _, at := range v.holding(l, f) {
				found = append(found, likeness{at, 1})
			}
		}
		for _, at := range found {
			position := v.position(at.place, false)
			if groups[position] == nil {
				order = append(order, position)
			}
			groups[position] = append(groups[position], sighting{at, i})
		}
	}
	most := 0.0
	for _, position := range order {
		if s, score := groups[position].assign(); score > most {
			best, most = s, score
		}
	}
	return best
}

// assign keeps the best place for each value, and the best value for each place.
func (all series) assign() (s series, score float64) {
	slices.SortStableFunc(all, func(a, b sighting) int { return cmp.Compare(b.score, a.score) })
	items, places := map[int]bool{}, map[int]bool{}
	for _, at := range all {
		if !items[at.item] && !places[at.from] {
			s, score, items[at.item], places[at.from] = append(s, at), score+at.score, true, true
		}
	}
	slices.SortFunc(s, func(a, b sighting) int { return cmp.Compare(a.from, b.from) })
	return s, score
}

// mostItems bounds the old items of one list that are looked for.
const mostItems = 100

func (j *job) listExample(v *view, items []any, reworded bool) any {
	items = items[:min(len(items), mostItems)]
	leaves := j.leavesIn(record.Object{{Name: j.Name, Value: items}})
	found := v.locate(leaves, j.field, reworded)
	if (!reworded || v.holdsMost(leaves, j.field)) && 2*len(found) < len(items) {
		return items // perhaps they are parts of texts, which the learner finds
	}
	var example []any
	for _, at := range found {
		// Where a text differs only in the marks around it, the old spelling is the one to keep.
		if text := v.read(at.place); j.Type == record.Text && (at.score < 1 || !strings.Contains(text, leaves[at.item].text)) {
			example = append(example, text)
		} else {
			example = append(example, items[at.item])
		}
	}
	if example == nil {
		return nil
	}
	return example
}

// keyedExample puts an object's entries in the order that the page now has.
func keyedExample(v *view, old record.Object) any {
	var labels []leaf
	for _, entry := range old {
		labels = append(labels, newLeaf(entry.Name, record.Text))
	}
	var example record.Object
	for _, at := range v.locate(labels, field{}, false) {
		example = append(example, old[at.item])
	}
	if example == nil {
		return old
	}
	return example
}

// relink finds the links that led to followed pages, by a text that the link
// shares with its page.
func (v *view) relink(old any, from, to int) any {
	if list, ok := old.([]any); ok {
		var links []any
		for _, item := range list {
			if link := v.relink(item, from, to); link != nil {
				links = append(links, link)
			}
		}
		if links == nil {
			return nil
		}
		return links
	}
	followed, ok := old.(record.Object)
	if !ok {
		return old // the address itself
	}
	for _, field := range followed {
		text, _ := field.Value.(string)
		for _, at := range v.byKey()[keyOf(text)] {
			if from <= at.from && at.to <= to && v.Is(at.holder, "a") {
				return learn.Spot{From: at.holder, Attr: "href"}
			}
		}
	}
	return nil
}
