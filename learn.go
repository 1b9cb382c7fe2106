package websift

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// ErrNotLearned is what the error of [Learn] and [LearnExamples] wraps when the
// input is sound but yields no field at all.
var ErrNotLearned = errors.New("nothing learned")

// An Example is a page and some of its values.
type Example struct {
	Page Page
	// Fields is a map or a struct, read as encoding/json would write it; the
	// Fields of a [Record] will do. A string is looked for as a person would
	// type it; a number or a [Price] gives the field that type. A slice may hold
	// only the first few items. Nil says that the page lacks the field, and a
	// key left out says nothing.
	//
	// If Fields itself is nil, the page only shows how rules behave.
	Fields any
}

// A LearnReport says what a learned template finds on the pages it came from.
type LearnReport struct {
	Fields []LearnedField
	// Lost names the fields of the examples that the template lacks.
	Lost []string
	// Warnings names the example values that the template does not give, and
	// the pages that were set aside.
	Warnings []string
}

// A LearnedField is one line of a [LearnReport].
type LearnedField struct {
	Name string
	// Pages is how many pages have a value.
	Pages  int
	Sample string
}

// Learn writes a template for pages of one layout, or for the records of a
// single list page, with a field for whatever varies. It reads a bounded number
// of the pages, from the first on.
func Learn(pages ...Page) (*Template, LearnReport, error) {
	var decoded []page.Page
	for i, p := range pages[:min(len(pages), induce.SampleSize)] {
		next, err := p.decode()
		if err != nil {
			return nil, LearnReport{}, err
		}
		next.Source = p.numbered(i)
		decoded = append(decoded, next)
	}
	tree, found, err := induce.FromPages(decoded, induce.Options{})
	var report LearnReport
	for _, field := range found.Fields {
		report.Fields = append(report.Fields, LearnedField{field.Name, field.Pages, field.Sample})
	}
	for _, source := range found.Strays {
		report.Warnings = append(report.Warnings, source+": set aside, as it is unlike the other pages")
	}
	if errors.Is(err, induce.ErrNoFields) {
		err = fmt.Errorf("%w: %w", ErrNotLearned, err)
	}
	if err != nil {
		return nil, report, err
	}
	template, err := compileTree(tree)
	return template, report, err
}

// LearnExamples writes a template for the fields of the examples. A field that
// cannot be learned is no error while others can: the report names it.
func LearnExamples(examples ...Example) (*Template, LearnReport, error) {
	var pages []*learn.Page
	var records []record.Record
	taken := map[string]bool{}
	for i, example := range examples {
		p, err := example.Page.decode()
		if err != nil {
			return nil, LearnReport{}, err
		}
		r := record.Record{Source: example.Page.numbered(i)}
		for taken[r.Source] {
			r.Source += " (again)"
		}
		taken[r.Source] = true
		if r.Fields, err = example.object(); err != nil {
			return nil, LearnReport{}, fmt.Errorf("%s: the example's fields: %w", r.Source, err)
		}
		pages, records = append(pages, learn.NewPage(r.Source, p.URL, p.Scan())), append(records, r)
	}
	tree, found, err := learn.FromExamples(pages, records, learn.Options{})
	report := LearnReport{Lost: found.Lost()}
	for _, field := range found.Fields {
		if field.Segments != nil {
			report.Fields = append(report.Fields, LearnedField{field.Name, field.Found, field.Sample})
		}
		for _, problem := range field.Problems {
			report.Warnings = append(report.Warnings, problem.String())
		}
	}
	if errors.Is(err, learn.ErrNothing) {
		err = fmt.Errorf("%w: %s", ErrNotLearned, report.Warnings[0])
	}
	if err != nil {
		return nil, report, err
	}
	template, err := compileTree(tree)
	return template, report, err
}

func (e Example) object() (fields record.Object, err error) {
	text, err := json.Marshal(e.Fields)
	switch {
	case err != nil || string(text) == "null":
		return nil, err
	case text[0] != '{':
		return nil, fmt.Errorf("want a map or a struct, not %T", e.Fields)
	}
	err = fields.UnmarshalJSON(text)
	return fields, err
}

// numbered names a page in a report: by its place, if it has no name.
func (p Page) numbered(i int) string {
	if p.Source == "" && p.URL == "" {
		return "page " + strconv.Itoa(i+1)
	}
	return p.name()
}
