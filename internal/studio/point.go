package studio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
)

// A click is a change that is about one page's values.
type click struct {
	*change
	doc    *element.Doc
	spot   learn.Spot
	values []found
}

func (c *change) click() *click {
	return &click{change: c, doc: c.sheets[c.Page].doc, values: slices.Clone(c.found(c.Page))}
}

// point turns a click into an example, of whichever field it seems meant for.
func (c *change) point() (err error) {
	k := c.click()
	if k.spot, err = k.locate(); err != nil {
		return err
	}
	switch c.As {
	case "value":
		return k.correct()
	case "item":
		return k.addItem(c.Path)
	case "field":
		return k.addField()
	}
	for _, f := range k.values {
		if column, _ := c.outcome.column(f.path); overlap(f.spot, k.spot) && isLeaf(column) && c.Part == "" {
			c.reply.Field = f.path
			return nil
		}
	}
	if path := k.listFor(); path != "" {
		err = k.addItem(path)
	} else if list, item := k.itemAround(); item >= 0 {
		err = k.addColumn(list, item)
	} else if path := k.columnFor(); path != "" {
		err = k.addRows(path)
	} else {
		err = k.addField()
		k.offerAsItem()
		return err
	}
	if err != nil {
		return k.addField()
	}
	apart := c.action
	apart.As, apart.Amend = "field", true
	c.reply.Offers = append(c.reply.Offers, offer{"Make it a field of its own", apart})
	return nil
}

func (k *click) locate() (learn.Spot, error) {
	last := max(k.Last, k.Element)
	if k.Element < 0 || last >= k.doc.Len() || k.doc.Elements[k.Element].IsEnd() || k.doc.Elements[last].IsEnd() {
		return learn.Spot{}, errors.New("that place is not on the page")
	}
	attr := k.Attr
	if attr == "" && k.doc.Name(k.Element) == "img" {
		attr = imageAttr(k.doc, k.Element)
	}
	if attr != "" {
		if value, _ := k.doc.Attr(k.Element, attr); strings.TrimSpace(value) == "" {
			return learn.Spot{}, fmt.Errorf("that tag has no %s", attr)
		}
		return learn.Spot{From: k.Element, To: k.Element + 1, Attr: attr}, nil
	}
	spot := learn.Spot{From: k.Element, To: k.doc.OuterEnd(last), Text: element.Canonical(k.Part)}
	if k.doc.Visible(spot.From, spot.To) == "" {
		return spot, errors.New("there is no text there: click a text or a picture")
	}
	return spot, nil
}

// imageAttr prefers the address that a script would have moved into src.
func imageAttr(doc *element.Doc, i int) string {
	for _, name := range []string{"data-src", "data-lazy-src", "data-original"} {
		if doc.HasAttr(i, name) {
			return name
		}
	}
	return "src"
}

func (k *click) spotsOf(path string) (spots []learn.Spot) {
	for _, f := range k.values {
		if f.path == path {
			spots = append(spots, f.spot)
		}
	}
	return spots
}

// clickedHere returns the top-level fields that were pointed at on this page.
func (k *click) clickedHere() (names []string) {
	for _, column := range k.outcome.shape {
		if k.next.clicks[column.Name][k.Page] != nil {
			names = append(names, column.Name)
		}
	}
	return names
}

// listFor returns the field of which the click is one more item, or "".
func (k *click) listFor() string {
	for _, path := range append([]string{k.Path}, k.clickedHere()...) {
		spots := k.spotsOf(path)
		column, _ := k.outcome.column(path)
		spot := k.spotFor(path)
		if len(spots) == 0 || strings.Contains(path, ".") || !isLeaf(column) || k.Part != "" || alike(k.doc, spots[0], spot) == nil {
			continue
		}
		// Cells of one row, and values under two labels, only look alike.
		// Of a list's items only the first has the label before it.
		earlier, later := labelOf(k.doc, min(spot.From, spots[0].From)), labelOf(k.doc, max(spot.From, spots[0].From))
		if (later == "" || later == earlier) && !inOneRow(k.doc, k.spot.From, spots[0].From) {
			return path
		}
	}
	return ""
}

func inOneRow(doc *element.Doc, a, b int) bool {
	row := holder(doc, a, b)
	return row >= 0 && doc.Name(row) == "tr"
}

// starts returns where each item of a top-level list has its first value.
func (k *click) starts(list string) (starts []int) {
	for _, f := range k.values {
		switch {
		case !under(f.path, []string{list}):
		case f.item == len(starts):
			starts = append(starts, f.spot.From)
		case f.item < len(starts):
			starts[f.item] = min(starts[f.item], f.spot.From)
		}
	}
	return starts
}

// itemAround returns the list and the item of it that the click is in, or -1.
func (k *click) itemAround() (list record.Column, item int) {
	for _, list := range k.outcome.shape {
		if list.Kind == record.List || list.Kind == record.Objects {
			if item := itemAt(k.doc, k.starts(list.Name), k.spot.From); item >= 0 {
				return list, item
			}
		}
	}
	return list, -1
}

func (k *click) addField() error {
	read := k.takePrice()
	name := k.outcome.unused("", nameFor(k.doc, k.spot))
	k.next.label, k.reply = "add "+name, reply{Field: name, Fresh: true}
	return k.teach(lesson{name: name, examples: map[int]any{k.Page: k.spot}, fresh: name, read: read})
}

// addItem makes a list of a field, or lengthens one.
func (k *click) addItem(path string) error {
	column, ok := k.outcome.column(path)
	switch depth := strings.Count(path, "."); {
	case !ok || !isLeaf(column) || depth > 1:
		return errors.New("select the field that this is a second item of")
	case depth == 1:
		return k.addRows(path)
	}
	k.spot = k.spotFor(path)
	spots := k.spotsOf(path)
	var all []learn.Spot
	if len(spots) > 0 && k.Part == "" && spots[0].Text == "" {
		all = alike(k.doc, spots[0], k.spot)
		spots = append(slices.DeleteFunc(spots, func(old learn.Spot) bool {
			return slices.ContainsFunc(all, func(s learn.Spot) bool { return overlap(s, old) })
		}), all...)
	}
	spots = append(slices.DeleteFunc(spots, func(s learn.Spot) bool { return overlap(s, k.spot) }), k.spot)
	slices.SortFunc(spots, func(a, b learn.Spot) int { return cmp.Compare(a.From, b.From) })
	items := make([]any, len(spots))
	for i, spot := range spots {
		items[i] = spot
	}
	k.reply = reply{Field: path}
	if column.Kind != record.Scalar {
		k.next.label = "add an item to " + path
		return k.teach(k.revision(path, items))
	}
	k.next.label = "make " + path + " a list"
	l := lesson{name: path, examples: map[int]any{k.Page: items}, loose: all == nil}
	k.gatherColumns(&l, spots)
	return k.teach(l)
}

// columnFor returns the column of a list that the click would be in, had the
// list not missed its row, or "".
func (k *click) columnFor() string {
	for _, f := range k.values {
		if f.item == 0 && strings.Count(f.path, ".") == 1 && k.Part == "" && alike(k.doc, f.spot, k.spot) != nil {
			return f.path
		}
	}
	return ""
}

// offerAsItem lets the user say that a new field was meant as an item of a list
// around it, whose other items are of another design.
func (k *click) offerAsItem() {
	for _, list := range k.outcome.shape {
		starts, path := k.starts(list.Name), list.Name
		if list.Kind == record.Objects {
			path += "." + list.Fields[0].Name
		}
		if list.Kind != record.Keyed && len(starts) > 1 && contains(k.doc, holder(k.doc, starts[0], starts[len(starts)-1]), k.spot.From) {
			item := k.action
			item.As, item.Path, item.Amend = "item", path, true
			k.reply.Offers = []offer{{"Add it to " + path + " instead", item}}
		}
	}
}

// addRows gives a list the clicked row, and others like it that it has missed.
func (k *click) addRows(path string) error {
	list, name, _ := strings.Cut(path, ".")
	rows, _ := k.example(k.Page, list).([]any)
	starts, missed := k.starts(list), []learn.Spot{k.spot}
	if known := k.spotsOf(path); len(known) > 0 {
		if all := alike(k.doc, known[0], k.spot); all != nil {
			missed = slices.DeleteFunc(all, func(s learn.Spot) bool {
				return slices.ContainsFunc(known, func(old learn.Spot) bool { return overlap(old, s) }) ||
					!overlap(s, k.spot) && itemAt(k.doc, starts, s.From) >= 0
			})
		}
	}
	for _, spot := range slices.Backward(missed) {
		at, _ := slices.BinarySearch(starts, spot.From)
		rows = slices.Insert(rows, min(at, len(rows)), any(record.Object{{Name: name, Value: spot}}))
	}
	k.next.label, k.reply = "add items to "+list, reply{Field: path}
	l := k.revision(list, rows)
	l.loose = len(missed) == 1
	return k.teach(l)
}

// gatherColumns turns a new list into rows if other fields were pointed at in
// its items: a name and a price, and then a second name.
func (k *click) gatherColumns(l *lesson, spots []learn.Spot) {
	starts, rows := make([]int, len(spots)), make([]any, len(spots))
	for i, spot := range spots {
		starts[i], rows[i] = spot.From, record.Object{{Name: l.name, Value: spot}}
	}
	for _, name := range k.clickedHere() {
		if spot, ok := k.next.clicks[name][k.Page].(learn.Spot); ok && name != l.name {
			if item := itemAt(k.doc, starts, spot.From); item >= 0 {
				rows[item] = withField(rows[item], name, spot)
				l.absorbs = append(l.absorbs, name)
			}
		}
	}
	if l.absorbs != nil {
		l.absorbs = append(l.absorbs, l.name)
		l.name, l.examples[k.Page] = k.listName(starts), rows
		k.reply.Field = l.name
	}
}

func withField(row any, name string, value any) record.Object {
	object, _ := row.(record.Object)
	object = slices.Clone(object)
	object.Set(name, value)
	return object
}

// addColumn gives every item of a list one more field.
func (k *click) addColumn(list record.Column, item int) error {
	rows, _ := k.example(k.Page, list.Name).([]any)
	if item >= len(rows) {
		return errors.New("that item is not in the list")
	}
	read := k.takePrice()
	name := nameFor(k.doc, k.spot)
	var l lesson
	if list.Kind == record.Objects {
		name = k.outcome.unused(list.Name+".", name)
		l = k.revision(list.Name, rows)
	} else {
		for i := range rows {
			rows[i] = record.Object{{Name: list.Name, Value: rows[i]}}
		}
		if name == list.Name {
			name += "_2"
		}
		l = lesson{name: k.listName(k.starts(list.Name)), examples: map[int]any{k.Page: rows}, absorbs: []string{list.Name}}
	}
	rows[item] = withField(rows[item], name, k.spot)
	l.fresh, l.read = l.name+"."+name, read
	k.next.label, k.reply = "add "+l.fresh, reply{Field: l.fresh, Fresh: true}
	return k.teach(l)
}
