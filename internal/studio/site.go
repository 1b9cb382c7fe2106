package studio

import (
	"context"
	"maps"
	"slices"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A site is where a field is learned and where its segments stand: on the pages
// and at the top level, or on the items of a list and in its <sift:within>.
type site struct {
	name     string
	pages    []*learn.Page
	examples []record.Record
	settled  []learn.Settled
	options  learn.Options
	// clicked is the source of the page that the user is at. It isGap if it has no value yet.
	clicked string
	isGap   bool
	// edit returns the template's text with a change to the site's segments.
	edit func(func(*script)) string
	// isIdle reports whether one of them gives no value on any page.
	isIdle func(*syntax.Node) bool
}

func (s *site) show(p *learn.Page, value any) {
	s.examples = append(s.examples, record.Record{Source: p.Source, Fields: record.Object{{Name: s.name, Value: value}}})
}

// studiedExample returns an example as it lies in its page after the directives.
func (o *outcome) studiedExample(page int, example any) any {
	return mapSpots(example, func(spot learn.Spot) learn.Spot { return o.sheets[page].in(o.studied[page].Doc, spot) })
}

// conversions returns how the fields of a lesson read their values, by their new paths.
func (c *change) conversions(l lesson) map[string]syntax.Binding {
	keep := map[string]syntax.Binding{}
	for _, u := range slices.Backward(usesIn(c.outcome.template.Nodes, "")) {
		if path := c.intent.moved.follow(u.path); under(path, []string{l.name}) && path != l.bare {
			keep[path] = *u.binding
		}
	}
	if l.read.Type != "" {
		keep[l.fresh] = l.read
	}
	return keep
}

func (c *change) topSite(l lesson) *site {
	o, known := c.outcome, c.next.taught[l.name]
	s := &site{
		name: l.name, pages: o.studied, clicked: o.studied[c.Page].Source, isGap: record.Absent(o.held(c.Page, l.name)),
		options: learn.Options{Keep: c.conversions(l), Gapless: !l.loose, Unwanted: map[string][]learn.Spot{}},
	}
	for page, p := range o.studied {
		example := func() any { return o.studiedExample(page, o.example(page, l.name)) }
		switch value := o.held(page, l.name); {
		case page == c.Page:
			s.show(p, o.studiedExample(page, l.example))
		case l.nests != "" && !record.Absent(o.held(page, l.nests)):
			rows := func() any { return o.studiedExample(page, asRows(o.example(page, l.nests), l.nests)) }
			s.settled = append(s.settled, learn.Settled{Source: p.Source, Value: asRows(o.held(page, l.nests), l.nests), Example: rows})
		case !l.revises:
		case slices.Contains(known.pages, page) && (record.Absent(value) || l.unwanted == nil && !c.Spread):
			s.show(p, example())
		case !record.Absent(value):
			s.settled = append(s.settled, learn.Settled{Source: p.Source, Value: value, Example: example})
		}
		for _, spot := range known.unwanted[page] {
			s.options.Unwanted[p.Source] = append(s.options.Unwanted[p.Source], o.sheets[page].in(p.Doc, spot))
		}
	}
	s.edit = func(change func(*script)) string {
		script := readScript(c.next.text).segmented()
		change(script)
		return script.String()
	}
	s.isIdle = func(segment *syntax.Node) bool {
		alone, err := o.runUnit(c.ctx, []*syntax.Node{segment})
		return err == nil && l.revises && !segment.Required && alone.isEmpty()
	}
	return s
}

// asRows returns a list of values as one of objects.
func asRows(list any, name string) (rows []any) {
	items, _ := list.([]any)
	for _, item := range items {
		rows = append(rows, record.Object{{Name: name, Value: item}})
	}
	return rows
}

// columnSite returns the site of a column in the item that holds a spot, or nil
// if the list is not built so that one column can change alone. The items for
// which isMeant is true need not keep their value.
func (c *change) columnSite(l lesson, column string, spot learn.Spot, isMeant func(item int) bool) *site {
	o, path := c.outcome, l.name+"."+column
	spot = o.sheets[c.Page].in(o.studied[c.Page].Doc, spot)
	for index, segment := range o.template.Nodes {
		for nth, within := range withinsOf(segment, l.name) {
			isAllInside := countOf(pathsIn(segment), path) == countOf(pathsIn(within), column)
			if segment.Op != syntax.OpSegment || !isAllInside {
				continue
			}
			s := &site{name: column, isIdle: func(*syntax.Node) bool { return false }}
			if keep, ok := c.conversions(l)[path]; ok {
				s.options.Keep = map[string]syntax.Binding{column: keep}
			}
			for page, items := range learn.Items(segment, within, o.studied, map[*learn.Page]int{o.studied[c.Page]: spot.From}) {
				c.addItems(s, page, items, path, spot, isMeant)
			}
			s.edit = func(change func(*script)) string {
				script := readScript(c.next.text)
				within := withinsOf(script.parts[index].node, l.name)[nth]
				if !syntax.HasSegments(within.Body) {
					within.Body = []*syntax.Node{syntax.Segment(within.Body...)}
				}
				body := scriptOf(within.Body)
				change(body)
				within.Body = body.nodes()
				return script.String()
			}
			if s.clicked != "" {
				return s
			}
		}
	}
	return nil
}

// addItems makes the items of one page pages of a column's site.
func (c *change) addItems(s *site, page int, items []learn.Item, path string, spot learn.Spot, isMeant func(item int) bool) {
	const mostBlank = 3
	o := c.outcome
	values := o.foundUnder(page, path[:len(path)-len(s.name)-1])
	for _, item := range items {
		row := slices.DeleteFunc(slices.Clone(values), func(f found) bool { return f.at < item.From || f.at >= item.To })
		own := slices.IndexFunc(row, func(f found) bool { return f.path == path })
		s.pages = append(s.pages, item.Page)
		switch {
		case len(row) == 0 && len(s.examples) < mostBlank: // with a value it would become a row
			s.show(item.Page, nil)
		case len(row) == 0:
		case page == c.Page && item.From <= spot.From && spot.From < item.To:
			s.clicked, s.isGap = item.Source, own < 0
			s.show(item.Page, spot)
		case own >= 0 && (page != c.Page || !isMeant(row[own].item)):
			example := func() any { return o.studiedExample(page, row[own].spot) }
			s.settled = append(s.settled, learn.Settled{Source: item.Source, Value: row[own].value, Example: example})
		}
	}
}

// withinsOf returns the outermost <sift:within> nodes that a segment runs once
// for each item of a list.
func withinsOf(segment *syntax.Node, list string) (withins []*syntax.Node) {
	syntax.Walk([]*syntax.Node{segment}, func(repeat *syntax.Node) bool {
		if isNamedRepeat(repeat) && repeat.Field.Name == list {
			syntax.Walk(repeat.Body, func(n *syntax.Node) bool {
				if n.Op == syntax.OpWithin {
					withins = append(withins, n)
				}
				return n.Op != syntax.OpWithin && n.Op != syntax.OpEach && n.Op != syntax.OpRepeated
			})
		}
		return !isNamedRepeat(repeat)
	})
	return withins
}

func countOf(paths []string, path string) int {
	return len(slices.DeleteFunc(paths, func(other string) bool { return other != path }))
}

// A learner is one of the ways in which package learn mends a field.
type learner func(context.Context, string, []*learn.Page, []record.Record, []learn.Settled, learn.Options) (learn.FieldReport, error)

// afresh learns from the user's own examples alone.
func afresh(ctx context.Context, name string, pages []*learn.Page, examples []record.Record, _ []learn.Settled, options learn.Options) (learn.FieldReport, error) {
	return learn.Field(ctx, name, pages, examples, options)
}

// learn keeps the field's expressions if the examples allow it.
func (s *site) learn(ctx context.Context, how learner) (learn.FieldReport, error) {
	report, err := how(ctx, s.name, s.pages, s.examples, s.settled, s.options)
	plain := s.options
	plain.Keep = maps.Clone(plain.Keep)
	for path, b := range plain.Keep {
		b.Regex, b.Sub = "", ""
		plain.Keep[path] = b
	}
	if err != nil || fits(report) || maps.Equal(plain.Keep, s.options.Keep) {
		return report, err
	}
	return how(ctx, s.name, s.pages, s.examples, s.settled, plain)
}

func fits(r learn.FieldReport) bool {
	return len(r.Segments) > 0 && len(r.Lost) == 0 && r.Fitted == r.Examples
}
