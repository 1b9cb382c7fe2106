package websift

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/record"
)

// A Reading is what a page says. What is unknown is "".
type Reading struct {
	Source string `json:"source"`
	Title  string `json:"title"`
	Author string `json:"author"`
	// Date is the day of publication, as 2006-01-02.
	Date     string `json:"date"`
	Language string `json:"language"`
	// Text is the main content as Markdown.
	Text string `json:"text"`
	// Next is the address of the next page of the same list, thread or article.
	Next string `json:"next"`
	// Data is the page's embedded data, if it was asked for.
	Data json.RawMessage `json:"data,omitempty"`
}

// ReadOptions adjust [Read]. The zero value is the default.
type ReadOptions struct {
	// Plain gives paragraphs without Markdown's marks, addresses and pictures.
	Plain bool
	// Data adds the page's embedded data, as a template's paths see it.
	Data bool
	// Warn, unless nil, is told what was missing or passed over.
	Warn func(message string)
}

// Read gives each page's main text and byline. Of several pages of one site it
// drops what they all repeat.
func Read(ctx context.Context, pages []Page, options ReadOptions) iter.Seq2[Reading, error] {
	return sequence(named(pages), options.Warn, func(in *jobs.Input, emit func(Reading) error) error {
		return jobs.Read(ctx, in, jobs.ReadOptions{Plain: options.Plain, Data: options.Data}, func(r jobs.Reading) error {
			reading := Reading{Source: r.Source, Title: r.Title, Author: r.Author, Date: r.Date, Language: r.Language, Text: r.Text, Next: r.Next}
			if r.Data != nil {
				reading.Data = record.AppendJSON(nil, r.Data)
			}
			return emit(reading)
		})
	})
}

// A Table is a data table of a page, with its spans filled.
type Table struct {
	Source string `json:"source"`
	// Number counts the page's data tables from 1.
	Number int `json:"table"`
	// Title is its caption, or else the heading above it, or "".
	Title string `json:"title"`
	// Columns are distinct, and every row has a cell for each.
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

// TablesOptions adjust [Tables]. The zero value is the default.
type TablesOptions struct {
	// Table picks one by its number, or by a word of its title or header.
	Table string
	// Warn, unless nil, is told what was missing or passed over.
	Warn func(message string)
}

// Tables gives the data tables of the pages, in order.
func Tables(ctx context.Context, pages []Page, options TablesOptions) iter.Seq2[Table, error] {
	return sequence(named(pages), options.Warn, func(in *jobs.Input, emit func(Table) error) error {
		return jobs.Tables(ctx, in, jobs.TablesOptions{Table: options.Table}, func(t record.Table) error { return emit(Table(t)) })
	})
}
