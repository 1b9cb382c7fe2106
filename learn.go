package websift

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/record"
)

// ErrNotLearned is what the error of [Learn] and [LearnExamples] wraps when the
// input is sound but yields no field at all.
var ErrNotLearned = jobs.ErrNotLearned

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
	// Warnings names the example values that the template does not give, the
	// pages that were set aside and the fields that were left out.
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
// single list page, with a field for whatever varies. It reads a bounded sample
// of the pages, the same as the command does.
func Learn(pages ...Page) (*Template, LearnReport, error) {
	return learn(context.Background(), pages, jobs.LearnOptions{})
}

// LearnExamples writes a template for the fields of the examples. A field that
// cannot be learned is no error while others can: the report names it.
func LearnExamples(examples ...Example) (*Template, LearnReport, error) {
	var pages []Page
	var options jobs.LearnOptions
	taken := map[string]bool{}
	for i, example := range examples {
		p := example.Page
		for p.Source = p.numbered(i); taken[p.Source]; {
			p.Source += " (again)"
		}
		taken[p.Source] = true
		fields, err := example.object()
		if err != nil {
			return nil, LearnReport{}, fmt.Errorf("%s: the example's fields: %w", p.Source, err)
		}
		if pages = append(pages, p); fields != nil {
			options.Records = append(options.Records, record.Record{Source: p.Source, Fields: fields})
		}
	}
	if options.Records == nil {
		return nil, LearnReport{}, errors.New("the examples name no field")
	}
	return learn(context.Background(), pages, options)
}

func learn(ctx context.Context, pages []Page, options jobs.LearnOptions) (*Template, LearnReport, error) {
	if len(pages) == 0 {
		return nil, LearnReport{}, fmt.Errorf("%w: there is no page", ErrNotLearned)
	}
	var notices jobs.Notices
	in := jobs.Held(notices.Add)
	for i, p := range pages {
		decoded, err := p.decode()
		if err != nil {
			return nil, LearnReport{}, err
		}
		decoded.Source = p.numbered(i)
		in.Held = append(in.Held, decoded)
	}
	learned, err := jobs.Learn(ctx, in, options)
	report := LearnReport{Lost: learned.Lost}
	for _, n := range notices {
		if n.Level != jobs.Miss { // Lost says that
			report.Warnings = append(report.Warnings, n.String())
		}
	}
	for _, field := range learned.Fields {
		report.Fields = append(report.Fields, LearnedField(field))
	}
	if err != nil {
		return nil, report, notices.Explain(err)
	}
	return &Template{learned.Program}, report, nil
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
