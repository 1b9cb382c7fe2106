package studio

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
)

// correct makes the click the value of the field on this page.
func (k *click) correct() error {
	column, err := k.field()
	if err != nil {
		return err
	}
	root, rest, nested := strings.Cut(k.Path, ".")
	k.spot = k.spotFor(k.Path)
	var example any = k.spot
	switch {
	case !isLeaf(column) || strings.Contains(rest, ".") || nested && column.Kind == record.List:
		return fmt.Errorf("%s cannot be pointed at: change it in the Template view", k.Path)
	case nested:
		example = k.correctedRows(root, rest)
	case column.Kind == record.List:
		if slices.ContainsFunc(k.spotsOf(k.Path), func(s learn.Spot) bool { return alike(k.doc, s, k.spot) != nil }) {
			return k.addItem(k.Path)
		}
		example = []any{k.spot}
	}
	k.next.label, k.reply = "correct "+k.Path, reply{Field: k.Path}
	l := k.revision(root, example)
	items, _ := example.([]any)
	l.loose = len(items) == 1
	return k.teach(l)
}

// correctedRows sets a cell of the row that was clicked, or adds that row.
func (k *click) correctedRows(list, name string) []any {
	rows, _ := k.example(k.Page, list).([]any)
	starts := k.starts(list)
	item := itemAt(k.doc, starts, k.spot.From)
	if len(starts) == 1 && !slices.ContainsFunc(k.spotsOf(k.Path), func(s learn.Spot) bool { return alike(k.doc, s, k.spot) != nil }) {
		item = 0
	}
	// A row that has a tag like the clicked one, and does not use it, is as wrong as this one.
	clicked := kindOf(k.doc, k.spot.From)
	for i, e := range k.doc.Elements {
		if isOpeningTag(e) && kindOf(k.doc, i) == clicked {
			if other := itemAt(k.doc, starts, i); other >= 0 && other < len(rows) {
				rows[other] = slices.DeleteFunc(withField(rows[other], name, nil), func(f record.Field) bool { return f.Name == name })
			}
		}
	}
	if item < 0 || item >= len(rows) {
		item, _ = slices.BinarySearch(starts, k.spot.From)
		item = min(item, len(rows))
		rows = slices.Insert(rows, item, nil)
	}
	rows[item] = withField(rows[item], name, k.spot)
	return rows
}

// absent says that the page lacks a field.
func (c *change) absent() error {
	column, err := c.field()
	if err != nil {
		return err
	}
	if strings.Contains(c.Path, ".") || column.Kind == record.Keyed {
		return fmt.Errorf("%s cannot be marked as absent: change it in the Template view", c.Path)
	}
	c.next.label, c.reply.Field = "mark "+c.Path+" as absent", c.Path
	return c.teach(c.revision(c.Path, nil))
}

// dropItem says that an item does not belong to its list.
func (c *change) dropItem() error {
	root, _, _ := strings.Cut(c.Path, ".")
	items, _ := c.example(c.Page, root).([]any)
	if c.Item < 0 || c.Item >= len(items) {
		return fmt.Errorf("%s has no item %d on this page", root, c.Item+1)
	}
	c.next.label, c.reply.Field = "leave an item out of "+root, c.Path
	if err := c.teach(c.revision(root, slices.Delete(slices.Clone(items), c.Item, c.Item+1))); err != nil {
		return err
	}
	if o, err := c.run(c.next.text); err == nil {
		if now, _ := o.value(c.Page, root).([]any); len(now) >= len(items) {
			return errors.New("no rule was found that tells this item from the others")
		}
	}
	return nil
}

// widen makes a field take the tag around its value.
func (c *change) widen() error {
	if _, err := c.field(); err != nil {
		return err
	}
	k := c.click()
	for i, f := range k.values {
		if f.path == c.Path {
			k.values[i].spot, _ = wider(k.doc, f.spot)
		}
	}
	root, _, _ := strings.Cut(c.Path, ".")
	c.next.label, c.reply.Field = "widen "+c.Path, c.Path
	examples := map[int]any{c.Page: c.exampleFrom(k.values, c.Page, root)}
	return c.teach(lesson{name: root, examples: examples, bare: c.Path})
}

// wider returns the nearest place around a spot that shows more text.
func wider(doc *element.Doc, spot learn.Spot) (learn.Spot, bool) {
	if spot.Attr != "" {
		return spot, false
	}
	text := cmp.Or(spot.Text, doc.Visible(spot.From, spot.To))
	for at := anchor(doc, spot); at >= 0; at = doc.Parent(at) {
		if outer := whole(doc, at); len(doc.Visible(outer.From, outer.To)) > len(text) {
			return outer, true
		}
	}
	return spot, false
}

// revision returns a lesson that adds one page's example to a field's others.
func (c *change) revision(name string, example any) lesson {
	l := lesson{name: name, examples: map[int]any{}, revises: true}
	maps.Copy(l.examples, c.next.clicks[name])
	l.examples[c.Page] = example
	return l
}
