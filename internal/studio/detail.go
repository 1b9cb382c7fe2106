package studio

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/pointing"
	"github.com/websift/websift/internal/record"
)

// A detail is what the template does on one page.
type detail struct {
	Page  int    `json:"page"`
	Marks []mark `json:"marks"`
	// Values has each field's value here, and Offers what can be done with it.
	Values   map[string]*cell   `json:"values"`
	Offers   map[string][]offer `json:"offers"`
	Warnings []string           `json:"warnings"`
}

// A mark is a run of elements to highlight.
type mark struct {
	Path string `json:"path"`
	Item int    `json:"item"`
	From int    `json:"from"`
	To   int    `json:"to"`
	// Attr says that the value is an attribute of the tag From.
	Attr bool `json:"attr,omitempty"`
	// Part is the part of the text that is the value, if not all of it is.
	Part string `json:"part,omitempty"`
}

func (s *Session) detail(page int) detail {
	sheet := s.sheets[page]
	d := detail{Page: page, Marks: []mark{}, Values: map[string]*cell{}, Offers: map[string][]offer{}}
	d.Warnings = []string{}
	for _, u := range s.outcome.units {
		d.Warnings = append(d.Warnings, u.results[page].Warnings...)
	}
	if sheet.Doubt != "" {
		d.Warnings = append(d.Warnings, sheet.Doubt)
	}
	walkShape(s.outcome.shape, "", func(path string, c record.Column) {
		values := s.outcome.values(page, path)
		if d.Values[path] = cellOf(values); len(values) == 1 && c.Kind != record.List && c.Kind != record.Objects {
			d.Values[path] = cellOf(values[0])
		}
	})
	values := s.outcome.found(page)
	for _, f := range values {
		d.Marks = append(d.Marks, mark{f.path, f.item, f.spot.From, f.spot.To, f.spot.Attr != "", f.spot.Text})
		if d.Offers[f.path] == nil && isLeaf(s.outcome.fields[f.path].Column) {
			d.Offers[f.path] = offersFor(sheet.doc, page, f, values)
		}
	}
	return d
}

// offersFor proposes what a click cannot reach: the text around a value, and
// the address of its link.
func offersFor(doc *element.Doc, page int, f found, values []found) []offer {
	const longestWider = 2000
	offers := []offer{}
	isTaken := func(spot learn.Spot) bool {
		return slices.ContainsFunc(values, func(o found) bool { return pointing.Overlap(o.spot, spot) && o.path == f.path && o.item != f.item })
	}
	if spot, ok := pointing.Wider(layout.Of(doc), f.spot); ok && !isTaken(spot) && len(doc.Visible(spot.From, spot.To)) <= longestWider {
		offers = append(offers, offer{"Take more text", action{Op: "widen", Page: page, Path: f.path}})
	}
	link, ok := pointing.Link(layout.Of(doc), f.spot)
	if ok && !slices.ContainsFunc(values, func(o found) bool { return pointing.Overlap(o.spot, link) }) {
		offers = append(offers, offer{"Add link", action{Op: "point", Page: page, Element: link.From, Attr: link.Attr}})
	}
	return offers
}
