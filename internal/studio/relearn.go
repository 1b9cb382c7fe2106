package studio

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A lesson is what the user has shown of one top-level field.
type lesson struct {
	name string
	// examples are by page, and hold a learn.Spot wherever a place is known.
	examples map[int]any
	// revises says that the field exists, and may be right on other pages.
	revises bool
	// absorbs names top-level fields that become columns of this one.
	absorbs []string
	// fresh is the path of a new field. Its type is guessed, unless read has one.
	fresh string
	read  syntax.Binding
	// bare is the path of a field that is to lose its conversions.
	bare string
	// loose says that a list has only some of its items, not all up to the last.
	loose bool
}

// teach learns a field anew, and puts its segments in the place of the old ones.
func (c *change) teach(l lesson) error {
	report, err := c.learnBest(l)
	if err != nil {
		return err
	}
	if len(report.Segments) == 0 || len(report.Lost) > 0 {
		if len(report.Problems) > 0 {
			return fmt.Errorf("that could not be learned: %s", report.Problems[0])
		}
		return errors.New("that could not be learned: no rule reaches it")
	}
	if l.read.Type == "" {
		c.guessType(report.Segments, l.fresh)
	}
	script := readScript(c.next.text).segmented()
	script.replace(report.Segments, append(l.absorbs, l.name)...)
	c.next.text = script.String()
	for _, name := range l.absorbs {
		delete(c.next.clicks, name)
		c.colours[l.name+"."+name] = c.colours[name]
	}
	c.next.clicks[l.name] = l.examples

	c.reply.Message = fmt.Sprintf("Learned %s: found on %d of %s.", l.name, report.Found, count(len(c.sheets), "page"))
	if n := c.itemsHere(report); n > 0 {
		c.reply.Message += fmt.Sprintf(" This one has %s.", count(n, "item"))
	}
	if report.Fitted < report.Examples && len(report.Problems) > 0 {
		c.reply.Message, c.reply.Doubt = fmt.Sprintf("No rule fits all the examples. %s.", report.Problems[0]), true
	}
	return nil
}

// itemsHere returns the length of a learned list on the page of the click, which
// tells the user at once if it took too much or too little.
func (c *change) itemsHere(r learn.FieldReport) int {
	program, err := match.Compile(&syntax.Template{Nodes: r.Segments}, match.Limits{})
	if err != nil {
		return 0
	}
	result, _ := program.Match(c.sheets[c.Page].studied.Doc, match.Options{}) // only directives can fail
	if len(result.Matches) == 0 {
		return 0
	}
	value, _ := result.Matches[0].Fields.Get(r.Name)
	items, _ := value.([]any)
	return len(items)
}

// learnBest decides how much of the old field to hold on to. Its values on
// other pages count as examples, unless the user's own contradict them: that
// shows in a misfit, or in a fallback which only this page needs.
func (c *change) learnBest(l lesson) (learn.FieldReport, error) {
	if !l.revises {
		return c.learnKeeping(l, nil)
	}
	if l.examples[c.Page] == nil {
		return c.learnKeeping(l, c.implied(l, 1))
	}
	fillsGap, enough := record.Absent(c.outcome.value(c.Page, l.name)), 2
	if fillsGap {
		enough++ // the other pages are not in doubt
	}
	implied := c.implied(l, enough)
	careful, err := c.learnKeeping(l, implied)
	if err != nil || len(implied) == 0 || fits(careful) && (fillsGap || c.isOneRule(careful, append(slices.Collect(maps.Keys(implied)), c.Page))) {
		return careful, err
	}
	return c.learnKeeping(l, nil)
}

// isOneRule reports whether a field needs none of its fallbacks on some pages.
func (s *Session) isOneRule(r learn.FieldReport, pages []int) bool {
	main, err := match.Compile(&syntax.Template{Nodes: r.Segments[:1]}, match.Limits{})
	return err == nil && !slices.ContainsFunc(pages, func(page int) bool {
		result, _ := main.Match(s.sheets[page].studied.Doc, match.Options{}) // only directives can fail
		return len(result.Matches) == 0 || record.Absent(result.Matches[0].Fields)
	})
}

func fits(r learn.FieldReport) bool {
	return len(r.Segments) > 0 && len(r.Lost) == 0 && r.Fitted == r.Examples
}

// implied returns the field's present values on pages without examples, until
// enough pages show a value.
func (c *change) implied(l lesson, enough int) map[int]any {
	implied, shown := map[int]any{}, 0
	for _, example := range l.examples {
		if example != nil {
			shown++
		}
	}
	for page := 0; page < len(c.sheets) && shown+len(implied) < enough; page++ {
		if _, given := l.examples[page]; !given && !record.Absent(c.outcome.value(page, l.name)) {
			implied[page] = c.example(page, l.name)
		}
	}
	return implied
}

// learnKeeping keeps the field's expressions if the examples allow it.
func (c *change) learnKeeping(l lesson, implied map[int]any) (learn.FieldReport, error) {
	keep, edited := map[string]syntax.Binding{}, false
	for _, u := range slices.Backward(usesIn(c.outcome.template.Nodes, "")) {
		switch {
		case u.path == l.bare:
			continue
		case under(u.path, l.absorbs):
			keep[l.name+"."+u.path] = *u.binding
		case under(u.path, []string{l.name}):
			keep[u.path] = *u.binding
		default:
			continue
		}
		edited = edited || u.binding.Regex+u.binding.Sub != ""
	}
	if l.read.Type != "" {
		keep[l.fresh] = l.read
	}
	examples := maps.Clone(l.examples)
	maps.Copy(examples, implied)
	report, err := c.learn(l, examples, keep)
	if err != nil || fits(report) || !edited {
		return report, err
	}
	for path, b := range keep {
		b.Regex, b.Sub = "", ""
		keep[path] = b
	}
	return c.learn(l, examples, keep)
}

// study returns the pages as the template's directives leave them. They keep
// the learner's analysis for as long as the directives stay the same.
func (s *Session) study() []*learn.Page {
	directives := printBody(s.outcome.directives())
	pages := make([]*learn.Page, len(s.sheets))
	for i, sheet := range s.sheets {
		if directives != s.directives {
			sheet.studied = learn.NewPage(sheet.studied.Source, sheet.URL, s.outcome.results[i].Doc)
		}
		pages[i] = sheet.studied
	}
	s.directives = directives
	return pages
}

func (s *Session) learn(l lesson, examples map[int]any, keep map[string]syntax.Binding) (learn.FieldReport, error) {
	pages := s.study()
	var records []record.Record
	for i, sheet := range s.sheets {
		if example, ok := examples[i]; ok {
			example = mapSpots(example, func(spot learn.Spot) learn.Spot { return sheet.in(pages[i].Doc, spot) })
			records = append(records, record.Record{Source: pages[i].Source, Fields: record.Object{{Name: l.name, Value: example}}})
		}
	}
	if l.loose {
		return learn.Field(context.TODO(), l.name, pages, records, learn.Options{Keep: keep})
	}
	return learn.Field(context.TODO(), l.name, pages, records, learn.Options{Keep: keep, Gapless: true})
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

// example returns what the template finds for a top-level field, as an example.
func (s *Session) example(page int, name string) any { return s.exampleFrom(s.found(page), page, name) }

func (s *Session) exampleFrom(values []found, page int, name string) any {
	example := s.outcome.value(page, name)
	list, isList := example.([]any)
	list = slices.Clone(list)
	for _, f := range values {
		column, isCell := strings.CutPrefix(f.path, name+".")
		switch {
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

// guessType gives a new field the type that all its values are written in.
func (s *Session) guessType(segments []*syntax.Node, path string) {
	if path == "" {
		return
	}
	plain, err := s.run(syntax.PrintNodes(segments))
	if err != nil {
		return
	}
	var texts []string
	for page := range s.sheets {
		for _, value := range valuesAt(plain.fields(page), path) {
			texts = append(texts, display(value))
		}
	}
	guess := record.GuessType(texts)
	if guess == record.Text || guess == record.URL {
		return
	}
	setType := func(name string) {
		for _, u := range usesIn(segments, "") {
			if u.path == path {
				u.binding.Type = name
			}
		}
	}
	setType(guess.String())
	// A date whose day and month could be swapped looks right but does not convert.
	if typed, err := s.run(syntax.PrintNodes(segments)); err != nil || typed.valueCount(path) < len(texts) {
		setType("")
	}
}
