// Package induce learns a template from pages alone, with no examples.
//
// Whatever may be a value (spot.go, passage.go) proposes the ways in which a template could
// reach it (propose.go, locator.go). Equal ways from different pages meet in a
// map, so no two pages are ever aligned and the cost is linear in the sample.
// The best supported ways are tried with the real matcher, and each that holds
// becomes a field (take.go, form.go). The items of a list (group.go, list.go,
// table.go) are then learned just as the pages were (scope.go). Last, fields are
// tidied (affix.go, copies.go), named (name.go), ranked (rank.go, fit.go) and
// written out (template.go). All bounds and weights are in weights.go.
package induce

import (
	"errors"
	"fmt"
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/syntax"
)

// ErrNoFields says that the pages hold nothing that looks like data.
var ErrNoFields = errors.New("found no fields")

// Options adjusts learning. The zero value is the default.
type Options struct {
	// MaxFields is the most columns to keep. Zero keeps DefaultMaxFields, and
	// beyond those every field that most pages label.
	MaxFields int
}

// ignoredTags hold no data, and come and go between the texts that do.
func ignoredTags() []string { return []string{"!--", "script", "style", "wbr"} }

// FromPages returns a template for pages of one layout, or for the records of
// a single list page. The same pages always give the same template.
func FromPages(pages []page.Page, options Options) (*syntax.Template, Report, error) {
	directives := []*syntax.Node{{Op: syntax.OpIgnore, Tags: ignoredTags()}}
	sheets := readSheets(pages, false)
	if len(sheets) == 0 {
		return nil, Report{}, fmt.Errorf("%w: there is no page", ErrNoFields)
	}
	found, fillSpans := learnWithSpans(pages, sheets, options)
	if fillSpans {
		directives = append(directives, &syntax.Node{Op: syntax.OpFillSpans})
	}
	sheets, fields := found.sheets, found.fields
	report := Report{Pages: len(sheets), Omitted: found.omitted}
	for _, stray := range found.strays {
		report.Strays = append(report.Strays, stray.source)
	}
	switch {
	case len(sheets) == 1 && !slices.ContainsFunc(fields, func(f *field) bool { return !f.headline }):
		return nil, report, fmt.Errorf("%w: the page has no list and no labelled values; give several pages of one layout", ErrNoFields)
	case len(fields) == 0:
		return nil, report, fmt.Errorf("%w: no text varies between the pages in a place that they share", ErrNoFields)
	}
	var err error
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
	omitted        int
}

// learnWithSpans also says whether spans must be filled. They must for any
// table, where one on a later page would shift the cells after it.
func learnWithSpans(pages []page.Page, sheets []*sheet, options Options) (found finding, fillSpans bool) {
	if 2*countIf(sheets, (*sheet).hasSpannedData) > len(sheets) {
		if filled := readSheets(pages, true); len(filled) > 0 {
			return learnWithoutStrays(filled, options), true
		}
	}
	spans := slices.ContainsFunc(sheets, (*sheet).hasSpans)
	found = learnWithoutStrays(sheets, options)
	if !spans {
		return found, hasTable(found.fields)
	}
	if hasTable(found.fields) {
		if filled := readSheets(pages, true); len(filled) > 0 {
			if again := learnWithoutStrays(filled, options); hasTable(again.fields) && len(again.fields) >= len(found.fields) {
				return again, true
			}
		}
	}
	return found, false
}

func hasTable(fields []*field) bool {
	return slices.ContainsFunc(fields, func(f *field) bool {
		return f.list != nil && (f.list.table != nil || hasTable(f.list.allFields()))
	})
}

func learnWithoutStrays(sheets []*sheet, options Options) finding {
	sheets, strays := splitStrays(sheets)
	s, fields, omitted := learnSheets(sheets, options)
	if sparse := s.lacksUsualFields(fields); len(sparse) > 0 && 2*len(sparse) < len(sheets) {
		sheets = slices.DeleteFunc(sheets, func(s *sheet) bool { return slices.Contains(sparse, s) })
		strays = append(strays, sparse...)
		_, fields, omitted = learnSheets(sheets, options)
	}
	return finding{sheets, strays, fields, omitted}
}

// readSheets scans as many pages as the bounds allow, as the template's
// directives will leave them. A page that repeats an earlier one is passed over.
func readSheets(pages []page.Page, fillSpans bool) (sheets []*sheet) {
	all, ignored := selectors{}, element.NewSet(ignoredTags(), false, false)
	room := maxSampleElements
	for _, p := range pages[:min(len(pages), SampleSize)] {
		doc := element.Scan(p.HTML)
		doc = doc.Slice(0, min(doc.Len(), maxPageElements)).Without(ignored)
		if fillSpans {
			filled, err := doc.FillSpans()
			if err != nil {
				return nil
			}
			doc = filled.Slice(0, min(filled.Len(), maxPageElements))
		}
		if room -= doc.Len(); room < 0 {
			break
		}
		s := newSheet(p.Source, p.URL, doc, all)
		if !slices.ContainsFunc(sheets, s.showsTheSameAs) {
			sheets = append(sheets, s)
		}
	}
	return sheets
}

func (s *sheet) showsTheSameAs(other *sheet) bool {
	return slices.EqualFunc(s.nodes, other.nodes, func(a, b node) bool { return a.text == b.text })
}

func learnSheets(sheets []*sheet, options Options) (s *scope, fields []*field, omitted int) {
	findHeadlines(sheets)
	units := make([]*unit, len(sheets))
	for i, sheet := range sheets {
		sheet.markZones()
		units[i] = newUnit(sheet, -1)
	}
	s = newScope(units, 0, new(budget(maxWork)))
	fields, omitted = s.fit(s.choose(s.learn()), options.MaxFields)
	return s, fields, omitted
}
