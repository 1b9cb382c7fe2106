package studio

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/pointing"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A click is a change that is about one page's values.
type click struct {
	*change
	doc    *element.Doc
	view   *layout.Page
	spot   learn.Spot
	values []found
}

func (c *change) click() *click {
	doc := c.sheets[c.Page].doc
	return &click{change: c, doc: doc, view: layout.Of(doc), values: c.outcome.found(c.Page)}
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
		if pointing.Overlap(f.spot, k.spot) && isLeaf(c.outcome.fields[f.path].Column) && c.Part == "" {
			c.reply.Field = f.path
			return nil
		}
	}
	untouched, spot := *c, k.spot
	untouched.next.taught = maps.Clone(c.next.taught)
	if path := k.listFor(); path != "" {
		err = k.addItem(path)
	} else if list, item := k.itemAround(); item >= 0 {
		err = k.addColumn(list, item, "")
	} else if path := k.columnFor(); path != "" {
		err = k.addRows(path)
	} else {
		err = k.addField()
		k.offerAsItem()
		return err
	}
	if failure := err; err != nil {
		*c, k.spot = untouched, spot
		err = k.addField()
		c.reply.doubt("It is a field of its own, since as part of a list %s.", failure)
		return err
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
		attr = pointing.PictureAttr(k.view, k.Element)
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

// spotFor returns the click's spot for the field at a path: all of a price if
// the field has that type.
func (k *click) spotFor(path string) learn.Spot {
	if k.outcome.fields[path].Type == record.Price {
		if price, ok := pointing.Price(k.view, k.spot); ok {
			return price
		}
	}
	return k.spot
}

// takeWhole widens the click to all of a price, and returns how a new field is to read it.
func (k *click) takeWhole() (read syntax.Binding) {
	if price, ok := pointing.Price(k.view, k.spot); ok {
		k.spot, read.Type = price, record.Price.String()
	} else if k.view.Is(k.spot.From, "img") && k.spot.Attr != "src" {
		read.Type = record.URL.String()
	}
	return read
}

func (k *click) spotsOf(path string) []learn.Spot {
	return spotsOf(slices.DeleteFunc(slices.Clone(k.values), func(f found) bool { return f.path != path }))
}

// clickedHere returns the top-level fields that were pointed at on this page.
func (k *click) clickedHere() (names []string) {
	for _, column := range k.outcome.shape {
		if slices.Contains(k.next.taught[column.Name].pages, k.Page) {
			names = append(names, column.Name)
		}
	}
	return names
}

// likes returns the places that are like both the click and a field's values, or nil.
func (k *click) likes(path string) []learn.Spot {
	spots, spot := k.spotsOf(path), k.spotFor(path)
	if k.Part != "" || len(spots) == 0 {
		return nil
	}
	// The first item is often a special one, so the nearest are asked too.
	after, _ := slices.BinarySearchFunc(spots, spot.From, func(s learn.Spot, at int) int { return s.From - at })
	for _, i := range []int{0, max(after-1, 0), min(after, len(spots)-1)} {
		if all := pointing.Alike(k.view, spots[i], spot); all != nil {
			return all
		}
	}
	return nil
}

func overlapsAny(spots []learn.Spot, spot learn.Spot) bool {
	return slices.ContainsFunc(spots, func(s learn.Spot) bool { return pointing.Overlap(s, spot) })
}

// listFor returns the field of which the click is one more item, or "".
func (k *click) listFor() string {
	for _, path := range append([]string{k.Path}, k.clickedHere()...) {
		f, spots, spot := k.outcome.fields[path], k.spotsOf(path), k.spotFor(path)
		if f.root == path && isLeaf(f.Column) && k.likes(path) != nil && pointing.InOneList(k.view, spots, spot) {
			return path
		}
	}
	return ""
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
			if item := pointing.ItemAt(k.view, k.starts(list.Name), k.spot.From); item >= 0 {
				return list, item
			}
		}
	}
	return list, -1
}

func (k *click) addField() error {
	read := k.takeWhole()
	name := k.outcome.unused("", pointing.Name(k.view, k.spot))
	k.next.label, k.intent = "add "+name, intent{paths: []string{name}}
	k.reply = reply{Field: name, Fresh: true, Message: "Added " + name + "."}
	return k.teach(lesson{name: name, example: k.spot, fresh: name, read: read})
}

// addItem makes a list of a field, or lengthens one.
func (k *click) addItem(path string) error {
	f, ok := k.outcome.fields[path]
	switch column := inside(f.root, path); {
	case !ok || !isLeaf(f.Column) || strings.Contains(column, "."):
		return errors.New("select the field that this is a second item of")
	case column != "":
		return k.addRows(path)
	}
	spots, all := k.spotsOf(path), k.likes(path)
	if len(spots) > 0 && spots[0].Text != "" {
		all = nil
	}
	l := lesson{name: path, revises: f.Kind != record.Scalar, loose: all == nil && f.Kind == record.Scalar}
	if spot := k.spotFor(path); !overlapsAny(all, spot) {
		all = append(all, spot)
	}
	all = slices.DeleteFunc(all, func(s learn.Spot) bool {
		return overlapsAny(k.next.taught[path].unwanted[k.Page], s) && !pointing.Overlap(s, k.spot)
	})
	k.wantAgain(path)
	spots = append(slices.DeleteFunc(spots, func(old learn.Spot) bool { return overlapsAny(all, old) }), all...)
	slices.SortFunc(spots, func(a, b learn.Spot) int { return cmp.Compare(a.From, b.From) })
	items := make([]any, len(spots))
	for i, spot := range spots {
		items[i] = spot
	}
	if l.example = items; l.revises {
		k.mend(path, leavesValue)
		k.next.label = "add an item to " + path
		k.reply.say("Added to %s.", path)
		return k.teach(l)
	}
	shown := k.next.taught[path].pages
	k.next.label, k.reply.Field, k.intent = "make "+path+" a list", path, intent{paths: []string{path}}
	k.gatherColumns(&l, spots)
	// The values of other pages came from one click, and give way to the list unless they were corrected.
	k.intent.allows = func(c cellChange) bool {
		return leavesValue(c) || !slices.Contains(shown, c.Page) && len(shown) > 0
	}
	k.reply.say("Made %s a list.", l.name)
	return k.teach(l)
}

// wantAgain forgets that the clicked item was left out of a list.
func (k *click) wantAgain(list string) {
	if known := k.next.taught[list]; known.unwanted != nil {
		known.unwanted = maps.Clone(known.unwanted)
		known.unwanted[k.Page] = slices.DeleteFunc(slices.Clone(known.unwanted[k.Page]), func(s learn.Spot) bool { return pointing.Overlap(s, k.spot) })
		k.next.taught[list] = known
	}
}

// columnFor returns the column of a list that the click would be in, had the
// list not missed its row, or "".
func (k *click) columnFor() string {
	for _, f := range k.values {
		if f.item == 0 && strings.Count(f.path, ".") == 1 && k.likes(f.path) != nil {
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
		if list.Kind != record.Keyed && len(starts) > 1 && k.view.Contains(k.view.Ancestor(starts[0], starts[len(starts)-1]), k.spot.From) {
			item := k.action
			item.As, item.Path, item.Amend = "item", path, true
			k.reply.Offers = []offer{{"Add it to " + path + " instead", item}}
		}
	}
}

// addRows gives a list the clicked row, and others like it that it has missed.
func (k *click) addRows(path string) error {
	list, name, _ := strings.Cut(path, ".")
	rows, _ := k.outcome.example(k.Page, list).([]any)
	starts, known := k.starts(list), k.spotsOf(path)
	missed := slices.DeleteFunc(k.likes(path), func(s learn.Spot) bool {
		isPlaced := pointing.ItemAt(k.view, starts, s.From) >= 0 || overlapsAny(k.next.taught[list].unwanted[k.Page], s)
		return overlapsAny(known, s) || isPlaced && !pointing.Overlap(s, k.spot)
	})
	if len(missed) == 0 {
		missed = []learn.Spot{k.spotFor(path)}
	}
	for _, spot := range slices.Backward(missed) {
		at, _ := slices.BinarySearch(starts, spot.From)
		rows = slices.Insert(rows, min(at, len(rows)), any(record.Object{{Name: name, Value: spot}}))
	}
	k.wantAgain(list)
	k.mend(path, fillsGap)
	k.next.label = "add items to " + list
	k.reply.say("Added to %s.", list)
	return k.teach(lesson{name: list, example: rows, revises: true, loose: len(missed) == 1})
}

// gatherColumns turns a new list into rows if other fields were pointed at in
// its items: a name and a price, and then a second name.
func (k *click) gatherColumns(l *lesson, spots []learn.Spot) {
	starts, rows := make([]int, len(spots)), make([]any, len(spots))
	for i, spot := range spots {
		starts[i], rows[i] = spot.From, record.Object{{Name: l.name, Value: spot}}
	}
	list, moved := k.outcome.unused("", pointing.ListName(k.view, starts)), moves{}
	for _, name := range k.clickedHere() {
		if spot, ok := k.outcome.example(k.Page, name).(learn.Spot); ok && name != l.name {
			if item := pointing.ItemAt(k.view, starts, spot.From); item >= 0 {
				rows[item], moved[name] = withField(rows[item], name, spot), list+"."+name
			}
		}
	}
	if len(moved) > 0 {
		moved[l.name] = list + "." + l.name
		l.name, l.example = list, rows
		k.reply.Field, k.intent = list, intent{paths: []string{list}, moved: moved}
	}
}

func withField(row any, name string, value any) record.Object {
	object, _ := row.(record.Object)
	object = slices.Clone(object)
	object.Set(name, value)
	return object
}

// addColumn gives every item of a list one more field, under the name that was asked for or a proposed one.
func (k *click) addColumn(list record.Column, item int, asked string) error {
	rows, _ := k.outcome.example(k.Page, list.Name).([]any)
	if item >= len(rows) {
		return errors.New("that item is not in the list")
	}
	l := lesson{name: list.Name, example: rows, revises: true, read: k.takeWhole()}
	name := k.outcome.unused(list.Name+".", cmp.Or(asked, pointing.Name(k.view, k.spot)))
	k.intent = intent{allows: func(c cellChange) bool { return !c.inNewRow }}
	if list.Kind == record.List {
		rows = asRows(rows, list.Name)
		if name == list.Name {
			name += "_2"
		}
		l.name, l.example, l.nests, l.revises = k.outcome.unused("", pointing.ListName(k.view, k.starts(list.Name))), rows, list.Name, false
		k.intent.moved = moves{list.Name: l.name + "." + list.Name}
	}
	rows[item] = withField(rows[item], name, k.spot)
	if l.fresh = l.name + "." + name; l.revises {
		l.column = k.columnSite(l, name, k.spot, nil)
	}
	k.next.label, k.intent.paths = "add "+l.fresh, []string{l.fresh}
	k.reply = reply{Field: l.fresh, Fresh: asked == "", Message: "Added " + l.fresh + "."}
	return k.teach(l)
}
