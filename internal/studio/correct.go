package studio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/pointing"
	"github.com/websift/websift/internal/record"
)

// mend starts a change to a field's values on this page, which may fill its
// gaps on others too, unless the user has said that they are right.
func (c *change) mend(path string, here func(cellChange) bool) {
	root := c.outcome.fields[path].root
	shown := c.next.taught[root].pages
	c.reply.Field = path
	c.intent = intent{paths: []string{root}, allows: func(cell cellChange) bool {
		saidAbsent := slices.Contains(shown, cell.Page) && record.Absent(c.outcome.held(cell.Page, root))
		return cell.Page == c.Page && here(cell) || fillsGap(cell) && !saidAbsent
	}}
}

func anyChange(cellChange) bool { return true }

// correct makes the click the value of the field on this page.
func (k *click) correct() error {
	f, err := k.field()
	if err != nil {
		return err
	}
	column := inside(f.root, k.Path)
	if !isLeaf(f.Column) || strings.Contains(column, ".") || column != "" && f.Kind == record.List {
		return fmt.Errorf("the field %s cannot be pointed at: change it in the Template view", k.Path)
	}
	k.spot = k.spotFor(k.Path)
	l := lesson{name: f.root, example: k.spot, revises: true}
	k.mend(k.Path, anyChange)
	switch {
	case column != "":
		k.correctCell(&l, column)
	case f.Kind == record.List && k.likes(k.Path) != nil:
		return k.addItem(k.Path)
	case f.Kind == record.List:
		l.example, l.loose = []any{k.spot}, true
	}
	k.next.label = "correct " + k.Path
	k.reply.say("Corrected %s.", k.Path)
	return k.teach(l)
}

// correctCell sets a cell of the row that was clicked, or adds that row.
func (k *click) correctCell(l *lesson, column string) {
	rows, _ := k.outcome.example(k.Page, l.name).([]any)
	starts := k.starts(l.name)
	item := pointing.ItemAt(k.view, starts, k.spot.From)
	if len(starts) == 1 && k.likes(k.Path) == nil {
		item = 0
	}
	// A row that has a tag like the clicked one is as wrong as this one.
	wrong := map[int]bool{item: true}
	for _, i := range pointing.Namesakes(k.view, k.spot) {
		if other := pointing.ItemAt(k.view, starts, i); other >= 0 && other < len(rows) {
			wrong[other] = true
			rows[other] = slices.DeleteFunc(withField(rows[other], column, nil), func(f record.Field) bool { return f.Name == column })
		}
	}
	if item < 0 || item >= len(rows) {
		item, _ = slices.BinarySearch(starts, k.spot.From)
		item = min(item, len(rows))
		rows = slices.Insert(rows, item, nil)
	} else {
		l.column = k.columnSite(*l, column, k.spot, func(item int) bool { return wrong[item] })
	}
	rows[item] = withField(rows[item], column, k.spot)
	l.example, l.loose = rows, len(rows) == 1
	k.mend(k.Path, func(c cellChange) bool { return c.Path == k.Path && wrong[c.Item] && leavesValue(c) })
}

// absent says that the page lacks a field.
func (c *change) absent() error {
	f, err := c.field()
	if err != nil {
		return err
	}
	if f.root != c.Path || f.Kind == record.Keyed {
		return fmt.Errorf("the field %s cannot be marked as absent: change it in the Template view", c.Path)
	}
	c.mend(c.Path, anyChange)
	c.next.label = "mark " + c.Path + " as absent"
	c.reply.say("Marked %s as absent.", c.Path)
	return c.teach(lesson{name: c.Path, revises: true})
}

// widen makes a field take the tag around its value.
func (c *change) widen() error {
	f, err := c.field()
	if err != nil {
		return err
	}
	doc, values := c.sheets[c.Page].doc, c.outcome.foundUnder(c.Page, f.root)
	var first *learn.Spot
	for i, v := range values {
		if v.path == c.Path {
			if values[i].spot, _ = pointing.Wider(layout.Of(doc), v.spot); first == nil {
				first = &values[i].spot
			}
		}
	}
	if first == nil {
		return fmt.Errorf("this page has no value of %s", c.Path)
	}
	c.next.label, c.reply.Field = "widen "+c.Path, c.Path
	c.intent = intent{paths: []string{c.Path}, allows: leavesValue}
	c.reply.say("Widened %s.", c.Path)
	l := lesson{name: f.root, example: c.outcome.exampleFrom(values, c.Page, f.root), bare: c.Path}
	if column := inside(f.root, c.Path); column != "" && f.Kind == record.Scalar {
		if l.column = c.columnSite(l, column, *first, func(int) bool { return true }); l.column != nil {
			l.column.settled = nil
		}
	}
	return c.teach(l)
}
