package websift

import (
	"context"
	"iter"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// ExtractOptions adjust [Extract]. The zero value is the default.
type ExtractOptions struct {
	// Fields are the only ones to find, each "name" or "name:type". With them
	// the pages may be of many layouts and sites, and one that is not found is nil.
	Fields []string
	// List picks a page's list by its number from 1, or by a word of its heading or columns.
	List string
	// MaxFields keeps the best so many.
	MaxFields int
	// Typed converts each field whose values are all numbers, prices or dates.
	Typed bool
	// Rows gives a record for each row of a list, in place of one a page.
	Rows bool
	// Warn, unless nil, is told what was missing or passed over, and where fields were found.
	Warn func(message string)
}

// Extract gives the records of pages with no template and no examples: what
// varies between pages of one layout, or the rows of a list page. If it finds
// nothing, its one error wraps [ErrNotLearned]. [LearnTemplate] gives its template.
func Extract(ctx context.Context, pages []Page, options ExtractOptions) iter.Seq2[Record, error] {
	return sequence(named(pages), options.Warn, func(in *jobs.Input, emit func(Record) error) error {
		how, err := choosing(options.Fields, options.List, options.MaxFields, options.Typed)
		if err != nil {
			return err
		}
		extraction, err := jobs.Extract(ctx, in, how)
		if err != nil {
			return err
		}
		return extraction.Each(ctx, func(p page.Page, fields record.Object) error {
			return emitRecords(emit, extraction.Program.Shape(), record.Record{Source: p.Source, Fields: fields}, nil, options.Rows)
		})
	})
}

func choosing(fields []string, list string, maxFields int, typed bool) (how jobs.ExtractOptions, err error) {
	how.List, how.MaxFields, how.Typed = list, max(maxFields, 0), typed
	if len(fields) > 0 {
		how.Fields, err = jobs.ParseFields(fields)
	}
	return how, err
}

func emitRecords(emit func(Record) error, shape record.Shape, r record.Record, warnings []string, asRows bool) error {
	rows := []record.Object{r.Fields}
	if asRows {
		rows = shape.RowsOf(r.Fields)
	}
	for _, fields := range rows {
		if err := emit(newRecord(r.Source, fields, warnings)); err != nil {
			return err
		}
	}
	return nil
}
