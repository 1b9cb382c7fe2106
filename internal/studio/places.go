package studio

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/pointing"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
)

// A found value is one that a page's record has, or would have if it matched.
type found struct {
	path string
	// item counts within the top-level list that holds the value.
	item int
	// spot counts the page's own elements, and at those that the directives leave.
	spot  learn.Spot
	at    int
	value any
}

// found returns a page's values, those of each list in its order.
func (o *outcome) found(page int) (values []found) {
	for _, u := range o.units {
		values = append(values, o.foundBy(u, page)...)
	}
	return values
}

// foundUnder returns the values of one field, and of those in it.
func (o *outcome) foundUnder(page int, path string) []found {
	u := o.fields[path].unit
	if u == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(o.foundBy(u, page)), func(f found) bool { return !under(f.path, []string{path}) })
}

func (o *outcome) foundBy(u *unit, page int) (values []found) {
	result := u.results[page]
	if known, ok := u.found[page]; ok || len(result.Matches) == 0 {
		return known
	}
	type cell struct {
		path string
		item int
	}
	taken, items := map[cell]bool{}, map[string]int{}
	for _, b := range result.Matches[0].Bindings {
		if b.Value == nil || b.Datum != nil || isNamedRepeat(b.Node) {
			continue
		}
		name, rest, _ := strings.Cut(b.Path, ".")
		if o.fields[b.Path].root == b.Path {
			name, rest = b.Path, ""
		}
		f := found{path: b.Path, item: b.Item, value: b.Value, at: b.From, spot: o.sheets[page].spotOf(result.Doc, b)}
		// A binding that lost to an earlier place of its name is not in the record.
		won, kind := o.held(page, name), o.fields[name].Kind
		list, _ := won.([]any)
		switch {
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
		deep := several || strings.Contains(rest, ".") || kind == record.Keyed
		if deep || reflect.DeepEqual(won, b.Value) && !taken[cell{f.path, f.item}] {
			taken[cell{f.path, f.item}] = true
			values = append(values, f)
		}
	}
	u.found[page] = values
	return values
}

// example returns what the template finds for a top-level field, as an example.
func (o *outcome) example(page int, name string) any {
	return o.exampleFrom(o.foundUnder(page, name), page, name)
}

func (o *outcome) exampleFrom(values []found, page int, name string) any {
	example := o.held(page, name)
	list, isList := example.([]any)
	list = slices.Clone(list)
	for _, f := range values {
		column, isCell := strings.CutPrefix(f.path, name+".")
		switch {
		case o.fields[name].Kind == record.Keyed:
		case f.path == name && !isList:
			example = f.spot
		case f.path == name:
			list[f.item] = f.spot
		case isCell && f.item < len(list):
			row, _ := list[f.item].(record.Object)
			cell, ok := row.Get(column)
			if _, several := cell.([]any); ok && !several {
				list[f.item] = withField(row, column, f.spot)
			}
		}
	}
	for i, item := range list {
		// An empty cell may be a gap that is about to be filled, so it teaches nothing.
		if row, ok := item.(record.Object); ok {
			list[i] = slices.DeleteFunc(slices.Clone(row), func(f record.Field) bool { return record.Absent(f.Value) })
		}
	}
	if isList {
		return list
	}
	return example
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
			return pointing.Whole(layout.Of(doc), i)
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

func mapSpots(example any, move func(learn.Spot) learn.Spot) any {
	switch example := example.(type) {
	case learn.Spot:
		return move(example)
	case []any:
		moved := make([]any, len(example))
		for i, item := range example {
			moved[i] = mapSpots(item, move)
		}
		return moved
	case record.Object:
		moved := slices.Clone(example)
		for i := range moved {
			moved[i].Value = mapSpots(moved[i].Value, move)
		}
		return moved
	}
	return example
}
