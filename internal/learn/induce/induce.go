// Package induce learns a template from pages alone, with no examples.
//
// Whatever may be a value (spot.go, passage.go, writing.go) proposes the ways in
// which a template could reach it (propose.go, locator.go). Equal ways from
// different pages meet in a map, so no two pages are ever aligned and the cost is
// linear in the sample. The best supported ways are tried with the real matcher,
// and each that holds becomes a field (take.go, form.go).
//
// Every reading of a page as records (candidate.go, makeup.go) is scored by fitted
// weights (choice.go), and the best is its list (mainlist.go). The items of a list
// (list.go, table.go) are learned just as the pages were (scope.go).
//
// Last, fields are tidied (affix.go, copies.go, gap.go), named (name.go, role.go),
// picked (rank.go, fit.go, ask.go) and written out (template.go). Embedded data
// offers lists (datalist.go) and fields (datasubject.go) beside those, and the
// product finder says which amount is a shop's price (ware.go). Bounds and weights
// are in weights.go.
package induce

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// ErrNoFields says that the pages hold nothing that looks like data.
var ErrNoFields = errors.New("found no fields")

// Options adjusts learning. The zero value is the default.
type Options struct {
	// MaxFields is the most columns to keep. Zero keeps DefaultMaxFields, and
	// beyond those every field that most pages label.
	MaxFields int
	// List picks one of the lists that Lists returns, by its number from 1 or by a
	// word of its heading or columns. "" takes the best, if the pages are for one.
	List string
	// Fields, unless nil, are the only ones to give: a list's columns, or else the page's fields.
	Fields []Wanted
	// Layout picks among pages of several, by its number from 1 in Report.Layouts. 0 takes the commonest.
	Layout int
	// Typed gives each field the type that all its values take.
	Typed bool
}

// ignoredTags hold no data, and come and go between the texts that do.
func ignoredTags() []string { return []string{"!--", "script", "style", "wbr"} }

// FromPages returns a template for pages of one layout, or for the records of
// a single list page. The same pages, in any order, give the same template.
func FromPages(ctx context.Context, pages []page.Page, options Options) (*syntax.Template, Report, error) {
	found, err := learnWithSpans(ctx, pages, options)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, Report{}, err
	}
	sheets, fields := found.sheets, found.fields
	report := Report{Pages: len(sheets), Omitted: found.omitted, Answers: found.answers, Strays: sourcesOf(found.strays)}
	for _, group := range found.layouts {
		report.Layouts = append(report.Layouts, sourcesOf(group))
	}
	switch {
	case len(sheets) == 0:
		return nil, report, fmt.Errorf("%w: there is no page", ErrNoFields)
	case options.Fields != nil && !slices.ContainsFunc(found.answers, func(a Answer) bool { return a.Where != "" }):
		return nil, report, fmt.Errorf("%w of those that were asked for", ErrNoFields)
	case len(sheets) == 1 && options.Fields == nil && !slices.ContainsFunc(fields, func(f *field) bool { return !f.headline }):
		return nil, report, fmt.Errorf("%w: the page has no list and no labelled values; give several pages of one layout", ErrNoFields)
	case len(fields) == 0:
		return nil, report, fmt.Errorf("%w: no text varies between the pages in a place that they share", ErrNoFields)
	}
	var directives []*syntax.Node
	if slices.ContainsFunc(fields, func(f *field) bool { return f.paths == nil }) {
		directives = append(directives, &syntax.Node{Op: syntax.OpIgnore, Tags: ignoredTags()})
	}
	if hasTable(fields) && found.spansFilled {
		directives = append(directives, &syntax.Node{Op: syntax.OpFillSpans})
	}
	if options.Typed {
		giveTypes(fields)
	}
	if report.items, err = newItemCounter(directives, fields); err != nil {
		return nil, report, err
	}
	template := &syntax.Template{Name: "learned template", Nodes: append(directives, segments(fields)...)}
	if err := report.measure(template, sheets, fields); err != nil {
		return nil, report, err
	}
	if len(fields) > DefaultMaxFields {
		template, err = oneLineEach(template)
	}
	return template, report, err
}

// A finding is what was learned from one reading of the sample.
type finding struct {
	sheets, strays []*sheet
	fields         []*field
	layouts        [][]*sheet
	omitted        []string
	answers        []Answer
	// spansFilled says that the sheets read alike with their spans filled.
	spansFilled bool
}

// learnWithSpans learns again with spans filled if it finds a table, where a
// span on any page would shift the cells after it.
func learnWithSpans(ctx context.Context, pages []page.Page, options Options) (finding, error) {
	sheets := readSheets(ctx, pages, false)
	found, err := learnWithoutStrays(ctx, sheets, options)
	if found.spansFilled = !slices.ContainsFunc(sheets, (*sheet).hasSpans); !found.spansFilled && hasTable(found.fields) {
		again, err := learnWithoutStrays(ctx, readSheets(ctx, pages, true), options)
		if again.spansFilled = true; err == nil && hasTable(again.fields) && 10*len(again.fields) >= 9*len(found.fields) {
			return again, nil
		}
	}
	return found, err
}

func hasTable(fields []*field) bool {
	return slices.ContainsFunc(fields, func(f *field) bool {
		return f.list != nil && (f.list.headed || hasTable(f.list.allFields()))
	})
}

func learnWithoutStrays(ctx context.Context, sheets []*sheet, options Options) (found finding, err error) {
	if len(sheets) == 0 {
		return found, nil
	}
	found.layouts = byLayout(sheets)
	if found.sheets, err = pickLayout(found.layouts, options.Layout); err != nil {
		return found, err
	}
	found.strays = slices.DeleteFunc(slices.Clone(sheets), func(s *sheet) bool { return slices.Contains(found.sheets, s) })
	s := pageScope(ctx, found.sheets)
	fields, err := s.learnPages(options)
	if sparse := s.lacksUsualFields(fields); len(sparse) > 0 && 2*len(sparse) < len(found.sheets) {
		found.sheets = slices.DeleteFunc(found.sheets, func(s *sheet) bool { return slices.Contains(sparse, s) })
		found.strays, s = append(found.strays, sparse...), pageScope(ctx, found.sheets)
		fields, err = s.learnPages(options)
	}
	if options.Fields != nil {
		found.fields, found.answers = s.keepAsked(fields, options.Fields)
	} else {
		found.fields, found.omitted = s.fit(fields, options.MaxFields)
	}
	return found, err
}

// readSheets scans as many pages as the bounds allow, as the template's directives
// will leave them, the largest first. One that repeats another is passed over.
func readSheets(ctx context.Context, pages []page.Page, fillSpans bool) (sheets []*sheet) {
	all, ignored := newSelectors(), element.NewSet(ignoredTags(), false, false)
	pages = slices.Clone(pages[:min(len(pages), SampleSize)])
	slices.SortStableFunc(pages, func(a, b page.Page) int { return cmp.Or(len(b.HTML)-len(a.HTML), bytes.Compare(a.HTML, b.HTML)) })
	room := maxSampleElements
	for _, p := range pages {
		doc := p.Scan()
		if layout.Of(doc).Data().Self() != nil { // its text is no markup
			doc = doc.Slice(0, 0)
		}
		doc = doc.Slice(0, min(doc.Len(), maxPageElements)).Without(ignored)
		if fillSpans {
			filled, err := doc.FillSpans()
			if err != nil {
				return nil
			}
			doc = filled.Slice(0, min(filled.Len(), maxPageElements))
		}
		if room -= doc.Len(); room < 0 || ctx.Err() != nil {
			break
		}
		s := newSheet(p, doc, all)
		if at := slices.IndexFunc(sheets, s.showsTheSameAs); at >= 0 {
			sheets[at].copies = append(sheets[at].copies, s.source)
		} else {
			sheets = append(sheets, s)
		}
	}
	return sheets
}

func sourcesOf(sheets []*sheet) (sources []string) {
	for _, s := range sheets {
		sources = append(append(sources, s.source), s.copies...)
	}
	slices.Sort(sources)
	return sources
}

func (s *sheet) showsTheSameAs(other *sheet) bool {
	if s.ownChars() <= maxShellChars && !bytes.Equal(s.Doc.Source, other.Doc.Source) { // an app's shells differ in their data
		return false
	}
	return slices.EqualFunc(s.nodes, other.nodes, func(a, b node) bool { return a.text == b.text })
}

func pageScope(ctx context.Context, sheets []*sheet) *scope {
	findHeadlines(sheets)
	units := make([]*unit, len(sheets))
	for i, sheet := range sheets {
		units[i] = newUnit(sheet, -1)
	}
	return newScope(units, 0, false, &budget{left: maxWork, done: ctx.Done()})
}

// learnPages returns the fields of pages, the best first. A single page gives
// either its list or its facts.
func (s *scope) learnPages(options Options) ([]*field, error) {
	least := weights.likelyList
	if !s.alone() {
		least = weights.sharedList
	}
	main, err := s.chooseList(options.List, least)
	if err != nil {
		return nil, err
	}
	about := s.subject()
	if main == nil {
		return s.beside(s.choose(s.learn()), about), nil
	}
	// A shop may declare a whole shelf as one product, to show its ratings.
	about.isThing = about.isThing && !slices.ContainsFunc(main.list.allFields(), func(f *field) bool { return f.offered > 0 })
	// What all pages list alike, such as a menu, is none of theirs.
	sure := options.List != "" || main.score >= weights.sureList && (s.alone() || main.list.share > 0.3) && (!about.isThing || s.units[0].isJSON())
	if main.list.main = true; sure && (s.alone() || main.paths != nil) {
		return []*field{main}, nil
	}
	if sure {
		s.adopt(main)
	}
	fields := s.beside(s.choose(s.learn()), about)
	facts := countIf(fields, func(f *field) bool { return f.isFact() || about.isThing && f.paths != nil })
	switch {
	case options.List != "" && !slices.Contains(fields, main):
		return append(fields, main), nil
	case s.alone() && !about.isThing && (facts < 3 || main.score > weights.sureList-2 && main.list.items > max(facts, 4)):
		return []*field{main}, nil
	case options.List == "" && 4*facts*len(s.units) > main.list.items:
		main.list.main = false
	}
	return fields, nil
}

// giveTypes has the template convert each field whose values are all of a type.
func giveTypes(fields []*field) {
	for _, f := range fields {
		if f.list != nil {
			giveTypes(f.list.allFields())
		} else if guess := record.GuessType(f.values()); guess != record.Text && f.convert == "" && !f.isAddress() {
			f.convert = guess.String()
		}
	}
}
