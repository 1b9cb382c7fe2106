package drift

import (
	"slices"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
)

// columns returns the fields of the job's rows.
func (j *job) columns() []field {
	return slices.DeleteFunc(slices.Clone(j.parts), func(f field) bool { return len(f.steps) != 2 })
}

// rowsExample finds the old rows that are still on a page, in their new order,
// and brings the cells up to date that have changed.
func (j *job) rowsExample(page int, old []record.Object, reworded bool) any {
	old = old[:min(len(old), mostItems)]
	if j.holdsRows(j.views[page], old) {
		return asList(old)
	}
	key, found := j.locateRows(j.views[page], old, reworded)
	if len(found) == 0 {
		if reworded {
			return nil
		}
		return asList(old) // perhaps they are parts of texts, which the learner finds
	}
	v := j.views[page]
	rows, regions := make([]record.Object, len(found)), make([]region, len(found))
	for i, at := range found {
		rows[i] = slices.Clone(old[at.item])
		if at.score < 1 {
			rows[i].Set(key.Name, v.read(at.place))
		}
		regions[i] = j.block(page, at.place)
		regions[i].old = []record.Object{{{Name: j.Name, Value: []any{old[at.item]}}}}
		regions[i].taken = []place{at.place}
	}
	var stale []field
	for _, column := range j.columns() {
		if column.path != key.path && j.keepSurvivors(column, rows, regions) {
			stale = append(stale, column)
		}
	}
	j.fillColumns(stale, rows, regions)
	return asList(rows)
}

func asList(rows []record.Object) (list []any) {
	for _, row := range rows {
		list = append(list, row)
	}
	return list
}

// locateRows finds rows by the column that tells them apart best.
func (j *job) locateRows(v *view, old []record.Object, reworded bool) (key field, best series) {
	most := 0.0
	for _, column := range j.columns() {
		if column.Kind != record.Scalar {
			continue
		}
		var leaves []leaf
		var rowOf []int
		for i, row := range old {
			for _, l := range column.leavesIn(row) {
				leaves, rowOf = append(leaves, l), append(rowOf, i)
			}
		}
		found, score := v.locate(leaves, column, reworded), 0.0
		for i, at := range found {
			weight := j.weight(leaves[at.item]) / float64(max(j.past[column.path].byKey[leaves[at.item].key], 1))
			if classOf(leaves[at.item]).isFigure() { // another row may have it now
				weight /= 4
			}
			score, found[i].item = score+at.score*weight, rowOf[at.item]
		}
		if score > most {
			key, best, most = column, found, score
		}
	}
	return key, best
}

// block returns the largest tag around a cell that holds no other row's.
func (j *job) block(page int, cell place) region {
	v := j.views[page]
	r := region{view: v, from: cell.from, to: cell.to}
	own := v.position(cell, true)
	previous, next := -1, v.Doc.Len()
	for _, at := range v.places {
		if v.position(at, true) != own || at.overlaps(cell) || v.inOneRow(at, cell) {
			continue
		}
		if at.from > cell.from {
			next = at.from
			break
		}
		previous = at.from
	}
	for tag := cell.holder; tag >= 0 && tag > previous && v.Doc.InnerEnd(tag) <= next; tag = v.Doc.Parent(tag) {
		if r.from, r.to = tag, v.Doc.OuterEnd(tag); v.Is(tag, "tr", "li", "article") {
			break
		}
	}
	return r
}

// inOneRow tells the cells of one row apart, which may share their outline.
func (v *view) inOneRow(a, b place) bool {
	rowOf := func(tag int) int {
		for tag >= 0 && !v.Is(tag, "tr", "li") {
			tag = v.Doc.Parent(tag)
		}
		return tag
	}
	return rowOf(a.holder) >= 0 && rowOf(a.holder) == rowOf(b.holder)
}

// keepSurvivors drops the cells of a column that their row no longer shows,
// and reports whether too few are left to learn from.
func (j *job) keepSurvivors(column field, rows []record.Object, regions []region) (isStale bool) {
	had, kept := 0, 0
	for i, r := range regions {
		value, _ := rows[i].Get(column.Name)
		if record.Absent(value) {
			continue
		}
		had++
		if column.Kind == record.Followed {
			value = r.relink(value, r.from, r.to)
		} else if leaves := column.leavesIn(rows[i]); column.Kind == record.Scalar && !j.shows(&regions[i], column, leaves[0]) {
			value = nil
		}
		if value == nil {
			rows[i] = slices.DeleteFunc(rows[i], func(f record.Field) bool { return f.Name == column.Name })
			continue
		}
		rows[i].Set(column.Name, value)
		kept++
	}
	return column.Kind != record.Objects && column.Kind != record.Keyed && (2*kept < had || kept == 0)
}

// shows reports whether a row has a value, and marks its place as taken.
func (j *job) shows(r *region, column field, l leaf) bool {
	for _, at := range r.holding(l, column) {
		if r.from <= at.from && at.to <= r.to {
			if column.isPrice(j.past[column.path].form) && r.isStruck(at) {
				return false
			}
			r.taken = append(r.taken, at)
			return true
		}
	}
	return column.Type == record.URL || column.Type == record.HTML || column.Type == record.Markdown || column.sub != nil || r.contains(l.key)
}

// fillColumns looks for columns by label and shape, within the rows.
func (j *job) fillColumns(columns []field, rows []record.Object, regions []region) {
	for _, byShape := range []bool{false, true} {
		columns = slices.DeleteFunc(columns, func(column field) bool {
			s := j.findSlot(column, regions, query{repeats: column.Kind == record.List, byShape: byShape, inRow: true})
			if s == nil {
				return false
			}
			for i, found := range s.byRegion {
				if found != nil {
					rows[i].Set(column.Name, found.example(column))
					regions[i].taken = append(regions[i].taken, found[0].place)
				}
			}
			return true
		})
	}
}

// searchRows finds a list of which no old row is left: one column by its name
// or shape, and the others beside it.
func (j *job) searchRows(regions []region, byShape bool) ([]any, Outcome) {
	const mostRows = 8
	var key field
	var best *slot
	for _, column := range j.columns() {
		if column.Kind != record.Scalar {
			continue
		}
		if s := j.findSlot(column, regions, query{repeats: true, scattered: true, byShape: byShape}); s != nil && (best == nil || s.score > best.score) {
			key, best = column, s
		}
	}
	values := make([]any, len(regions))
	if best == nil {
		return values, Lost
	}
	others := slices.DeleteFunc(j.columns(), func(f field) bool { return f.path == key.path || f.Kind == record.Objects || f.Kind == record.Keyed })
	for page, cells := range best.byRegion {
		var rows []record.Object
		var blocks []region
		for _, cell := range cells[:min(len(cells), mostRows)] {
			block := j.block(page, cell.place)
			block.taken = []place{cell.place}
			rows, blocks = append(rows, record.Object{{Name: key.Name, Value: cell.spot()}}), append(blocks, block)
		}
		if rows != nil {
			j.fillColumns(slices.Clone(others), rows, blocks)
			values[page] = asList(inShapeOrder(j.Fields, rows))
		}
	}
	return values, best.outcome
}

func inShapeOrder(shape record.Shape, rows []record.Object) []record.Object {
	order := names(shape)
	for _, row := range rows {
		slices.SortFunc(row, func(a, b record.Field) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	}
	return rows
}

// searchKeyed takes each label that earlier objects had, and what follows it.
func (j *job) searchKeyed() []any {
	var labels []leaf
	seen := map[string]bool{}
	for _, e := range spread(j.entries, mostValues) {
		for _, l := range j.leaves(e.records) {
			if !seen[l.key] && len(labels) < mostItems {
				labels, seen[l.key] = append(labels, l), true
			}
		}
	}
	values := make([]any, len(j.views))
	for page, v := range j.views {
		found := v.locate(labels, field{}, false)
		var example record.Object
		for i, label := range found {
			end := v.Doc.Len()
			if i+1 < len(found) {
				end = found[i+1].from
			}
			next := slices.IndexFunc(v.places, func(at place) bool { return at.attr == "" && at.from >= label.to && at.to <= end })
			if next >= 0 {
				example = append(example, record.Field{Name: labels[label.item].text, Value: learn.Spot{From: v.places[next].from, To: v.places[next].to}})
			}
		}
		if len(example) > 1 {
			values[page] = example
		}
	}
	return values
}
