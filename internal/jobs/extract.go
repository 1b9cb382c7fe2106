package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/learn/ask"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// ExtractOptions adjust Extract, and Learn where it has no examples.
type ExtractOptions struct {
	induce.Options
}

// An Extraction has learned from a sample of the pages, and can read them all.
type Extraction struct {
	Learned
	in     *Input
	report induce.Report
	// plan is set where fields were asked of whole pages.
	plan *ask.Plan
	// picked says that a layout was chosen, so that pages of the others are no miss.
	picked bool
}

// Extract finds the fields of the pages with no examples. If there are none,
// the error wraps ErrNotLearned.
func Extract(ctx context.Context, in *Input, options ExtractOptions) (*Extraction, error) {
	if options.Fields != nil && options.List == "" && options.Layout == 0 {
		if e, err := extractFields(ctx, in, options); e != nil || err != nil {
			return e, err
		}
	}
	pages, err := in.Sample(ctx, induce.SampleSize)
	if err != nil {
		return nil, err
	}
	template, report, err := induce.FromPages(ctx, pages, options.Options)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if options.Layout == 0 {
		for _, source := range report.Strays {
			in.tellStray(Warning, source)
		}
		in.tellLayouts(report.Layouts)
	}
	if err != nil {
		return nil, notLearned(err, induce.ErrNoFields)
	}
	e := &Extraction{in: in, report: report, picked: options.Layout > 0, Learned: Learned{Pages: report.Pages, Omitted: report.Omitted}}
	for _, field := range report.Fields {
		e.Fields = append(e.Fields, LearnedField{field.Name, field.Pages, field.Sample})
	}
	if omitted := report.Omitted; omitted != nil {
		const named = 5
		text := fmt.Sprintf("kept the best %d fields and left out %d, such as %s", len(report.Fields), len(omitted), strings.Join(omitted[:min(len(omitted), named)], ", "))
		in.tell(Notice{Level: Warning, Text: text, Advice: "--max-fields changes that"})
	}
	for _, found := range report.Answers {
		if found.Where == "" {
			in.tellf(Caveat, "", "%s is not found, so it is null", found.Name)
		} else if found.Where != found.Name {
			in.tellf(Detail, "", "%s: the column %s", found.Name, found.Where)
		}
	}
	e.Program, err = match.Compile(template, match.Limits{})
	return e, err
}

func (in *Input) tellLayouts(layouts [][]string) {
	if len(layouts) < 2 {
		return
	}
	in.tell(Notice{Level: Warning, Text: fmt.Sprintf("the pages have %d layouts, and the first was taken", len(layouts)), Advice: "--layout N takes another"})
	for n, sources := range layouts {
		in.tellf(Detail, "", "  %d: %d like %s", n+1, len(sources), page.Redact(sources[0]))
	}
}

func (in *Input) tellStray(level Level, source string) {
	in.tellf(level, source, "set aside: it is unlike the other pages")
}

// Each emits one record for each page, and sets aside those of another layout.
func (e *Extraction) Each(ctx context.Context, emit func(page.Page, record.Object) error) error {
	if e.plan != nil {
		return e.eachAnswer(ctx, emit)
	}
	options := MatchOptions{Program: e.Program}
	work := func(p page.Page) (Matched, error) {
		m := options.Page(ctx, p)
		if m.Found {
			if n := e.report.Unread(p.HTML, m.Records[0]); n > 0 {
				m.Warnings = append(m.Warnings, fmt.Sprintf("left out %d of the list's items: they are built unlike the others", n))
			}
		}
		return m, m.Refusal
	}
	return Each(ctx, e.in, work, func(p page.Page, m Matched) error {
		switch {
		case e.picked && (!m.Found || e.report.IsStray(p.Source, m.Records[0])):
		case slices.Contains(e.report.Strays, p.Source):
			e.in.tell(Notice{Level: Miss})
		case !m.Found || e.report.IsStray(p.Source, m.Records[0]):
			e.in.tellStray(Miss, p.Source)
		default:
			options.Tell(e.in, p, m)
			return emit(p, m.Records[0])
		}
		return nil
	})
}
