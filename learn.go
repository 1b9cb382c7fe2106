package websift

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/record"
)

// ErrNotLearned is what the error of [LearnTemplate], [Extract] or [Repair] wraps when the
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
	// Omitted names the lesser fields for which there was no room.
	Omitted []string
}

// A LearnedField is one line of a [LearnReport].
type LearnedField struct {
	Name string
	// Pages is how many pages have a value.
	Pages  int
	Sample string
}

// Learn is [LearnTemplate] with no examples and the default options.
func Learn(pages ...Page) (*Template, LearnReport, error) {
	return LearnTemplate(context.Background(), pages, LearnOptions{})
}

// LearnExamples is [LearnTemplate] with examples alone.
func LearnExamples(examples ...Example) (*Template, LearnReport, error) {
	if len(examples) == 0 {
		return nil, LearnReport{}, errNoField
	}
	return LearnTemplate(context.Background(), nil, LearnOptions{Examples: examples})
}

var errNoField = errors.New("the examples name no field")

// LearnOptions adjust [LearnTemplate]. The zero value is the default.
type LearnOptions struct {
	// Examples give the fields to learn.
	Examples []Example
	// Types converts some of them, by a path such as "cast.age", to a type such as "int".
	Types map[string]string

	// Without examples, these are as in [ExtractOptions].

	Fields    []string
	List      string
	MaxFields int
	Typed     bool
}

// LearnTemplate writes a template for pages of one layout: for the fields of the
// examples or, with none, for those named or for whatever varies. Pages beside
// the examples show how rules behave; of many it reads a sample, as the command
// does. A field that cannot be learned is no error while others can: the report names it.
func LearnTemplate(ctx context.Context, pages []Page, options LearnOptions) (*Template, LearnReport, error) {
	var all []Page
	for _, example := range options.Examples {
		all = append(all, example.Page)
	}
	all = append(all, pages...)
	if len(all) == 0 {
		return nil, LearnReport{}, fmt.Errorf("%w: there is no page", ErrNotLearned)
	}
	all = named(all)
	how := jobs.LearnOptions{Examples: jobs.Examples{Types: options.Types}}
	in, notices, err := strictly(all)
	if err == nil {
		how.ExtractOptions, err = choosing(options.Fields, options.List, options.MaxFields, options.Typed)
	}
	if err == nil {
		how.Records, err = recordsOf(options.Examples, all)
	}
	if err != nil {
		return nil, LearnReport{}, err
	}
	learned, err := jobs.Learn(ctx, in, how)
	report := LearnReport{Lost: learned.Lost, Omitted: learned.Omitted}
	for _, n := range *notices {
		if n.Level == jobs.Warning || n.Level == jobs.Caveat { // Lost has the misses
			report.Warnings = append(report.Warnings, n.String())
		}
	}
	for _, field := range learned.Fields {
		report.Fields = append(report.Fields, LearnedField(field))
	}
	if err != nil {
		return nil, report, notices.Explain(err)
	}
	return &Template{program: learned.Program}, report, nil
}

// recordsOf takes the sources from pages, which begin with those of the examples.
func recordsOf(examples []Example, pages []Page) (records []record.Record, err error) {
	for i, example := range examples {
		fields, err := objectOf(example.Fields)
		if err != nil {
			return nil, fmt.Errorf("%s: the example's fields: %w", pages[i].Source, err)
		}
		if fields != nil {
			records = append(records, record.Record{Source: pages[i].Source, Fields: fields})
		}
	}
	if records == nil && len(examples) > 0 {
		return nil, errNoField
	}
	return records, nil
}

func objectOf(value any) (fields record.Object, err error) {
	text, err := json.Marshal(value)
	switch {
	case err != nil || string(text) == "null":
		return nil, err
	case text[0] != '{':
		return nil, fmt.Errorf("want a map or a struct, not %T", value)
	}
	err = fields.UnmarshalJSON(text)
	return fields, err
}
