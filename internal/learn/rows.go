package learn

import (
	"math"
	"slices"

	"github.com/websift/websift/internal/record"
)

// A row is one item of an example list, with the places of its values.
type row struct {
	fields record.Object
	cells  []cell
}

// A cell is one value of a row that is on the page.
type cell struct {
	path  string
	spots []spot
}

// The names under which an object with keys from the page is learned as rows.
const keyField, valueField = "label", "value"

func flatRow(name string, w *want) row {
	return row{record.Object{{Name: name, Value: w.given}}, []cell{{name, likelySpots(w)}}}
}

func likelySpots(w *want) []spot {
	if w.to > 0 {
		return w.spots[:1]
	}
	return w.spots
}

// solveRows learns a list of objects. It finds the block that holds each row,
// then learns the fields with those blocks as pages.
func (t *task) solveRows() solution {
	var rows [][]row
	var lessons []lesson
	for _, l := range t.lessons {
		found := t.locateRows(l)
		if l.rows = len(found); found == nil && !record.Absent(l.value) {
			t.others = append(t.others, l.page)
			continue
		}
		l.unplaced = max(len(items(l.value))-len(found), 0)
		rows, lessons = append(rows, found), append(lessons, l)
	}
	t.lessons = lessons
	var all []series
	for _, i := range spread(slices.DeleteFunc(indices(len(rows)), func(i int) bool { return rows[i] == nil }), mostTeachers) {
		all = append(all, rowSeries(t.lessons[i].page, rows[i])...)
	}
	return t.chooseListing(t.blockListings(rows, all, math.Inf(1)))
}

// rowsOf returns the objects of a list, or the entries of an object as such.
func rowsOf(example any) (rows []record.Object) {
	if keyed, ok := example.(record.Object); ok {
		for _, field := range keyed {
			if !record.Absent(field.Value) {
				rows = append(rows, record.Object{{Name: keyField, Value: field.Name}, {Name: valueField, Value: field.Value}})
			}
		}
		return rows
	}
	for _, item := range items(example) {
		fields, _ := item.(record.Object)
		rows = append(rows, fields)
	}
	return rows
}

func (t *task) locateRows(l lesson) (rows []row) {
	for _, fields := range rowsOf(l.value) {
		r := row{fields: fields}
		if t.locateCells(l.page, t.path, r.fields, &r); r.cells != nil {
			rows = append(rows, r)
		}
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return r.pointedAt() < 0 }) { // clicks come in any order
		slices.SortStableFunc(rows, func(a, b row) int { return a.pointedAt() - b.pointedAt() })
	}
	return rows
}

// pointedAt returns where a value of the row was clicked, or -1.
func (r row) pointedAt() int {
	for _, field := range r.fields {
		if at, ok := field.Value.(Spot); ok {
			return at.From
		}
	}
	return -1
}

func (t *task) locateCells(p *Page, path string, value any, r *row) {
	switch value := value.(type) {
	case record.Object:
		for _, field := range value {
			t.locateCells(p, path+"."+field.Name, field.Value, r)
		}
	case []any:
		for _, item := range spread(items(value), 3) {
			t.locateCells(p, path, item, r)
		}
	default:
		if record.Absent(value) {
			return
		}
		if w := t.lookUp(p, path, value); len(w.spots) > 0 {
			r.cells = append(r.cells, cell{path, likelySpots(w)})
		} else {
			t.notOnPage(p, path, w)
		}
	}
}

// rowSeries finds where rows stand. Each spot of it covers all values of a row.
func rowSeries(p *Page, rows []row) []series {
	key := keyPath(rows)
	spots := make([][]spot, len(rows))
	for i, r := range rows {
		own := r.cells[max(slices.IndexFunc(r.cells, func(c cell) bool { return c.path == key }), 0)]
		spots[i] = own.spots
	}
	all := seriesOf(p, spots, 4)
	for i := range all {
		s := &all[i]
		keys := slices.Clone(s.spots)
		for j := range s.spots {
			from, to := 0, p.Len()
			if j > 0 {
				from = s.spots[j-1].to
			}
			if j+1 < len(keys) {
				to = keys[j+1].from
			}
			s.cost += gather(p, &s.spots[j], rows[s.items[j]], from, to) / float64(len(keys))
		}
	}
	return cheapest(all, 2, func(s series) float64 { return s.cost })
}

// keyPath returns the field that best tells where rows are: in most rows, in fewest places.
func keyPath(rows []row) (key string) {
	merit := map[string]float64{}
	for _, r := range rows {
		seen := map[string]bool{}
		for _, c := range r.cells {
			if !seen[c.path] {
				seen[c.path] = true
				merit[c.path] += 1 + 0.5/float64(len(c.spots)) - 0.1*c.spots[0].cost
			}
			if key == "" || merit[c.path] > merit[key] {
				key = c.path
			}
		}
	}
	return key
}

// gather widens a spot to cover the nearest place of each value of its row,
// between from and to, and returns how poorly they hang together.
func gather(p *Page, key *spot, r row, from, to int) (cost float64) {
	origin := *key
	for _, c := range r.cells {
		var best spot
		least := costSplitWord
		for _, s := range c.spots {
			if s.from < from || s.to > to {
				continue
			}
			start, end := min(s.from, origin.from), max(s.to, origin.to)
			size := p.Len()
			if holder := p.holder(start, end); holder >= 0 {
				size = p.outerEnd(holder) - holder
			}
			if distance := s.cost/2 + math.Log2(float64(end-start))/4 + math.Log2(float64(size))/4; distance < least {
				best, least = s, distance
			}
		}
		if cost += least / float64(len(r.cells)); best.to > 0 {
			key.from, key.to = min(key.from, best.from), max(key.to, best.to)
		}
	}
	return cost
}

// holds reports whether most values of the row stand in a run of elements.
func (r row) holds(from, to int) bool {
	inside := 0
	for _, c := range r.cells {
		if slices.ContainsFunc(c.spots, func(s spot) bool { return s.from >= from && s.to <= to && s.cost <= c.spots[0].cost+fallbackMargin }) {
			inside++
		}
	}
	return 3*inside > 2*len(r.cells)
}
