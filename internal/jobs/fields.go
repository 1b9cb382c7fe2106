package jobs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/ask"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// extractFields finds the wanted fields on pages of any layouts. It returns nil
// if they are rather the columns of the pages' list.
func extractFields(ctx context.Context, in *Input, options ExtractOptions) (*Extraction, error) {
	pages, err := in.Sample(ctx, ask.SampleSize)
	if err != nil {
		return nil, err
	}
	plan, err := ask.New(options.Fields).Plan(ctx, pages)
	if err != nil {
		return nil, err
	}
	first := plan.Layouts[0]
	if 2*len(first.Sources) > len(pages) && first.InRows() && areColumns(ctx, pages, first, options) {
		return nil, nil
	}
	if first.Found() == 0 {
		return nil, notLearnedError{fmt.Errorf("found none of %s", strings.Join(wantedNames(options.Fields), ", "))}
	}
	e := &Extraction{in: in, plan: plan, Learned: Learned{Program: first.Program, Pages: len(first.Sources), Lost: first.Untaught}}
	for _, w := range options.Fields {
		e.Fields = append(e.Fields, LearnedField{Name: w.Name})
	}
	for _, p := range pages {
		if !slices.Contains(first.Sources, p.Source) {
			e.Others = append(e.Others, p.Source)
			continue
		}
		answer, err := plan.Answer(ctx, p)
		if err != nil {
			return nil, err
		}
		for n, field := range answer.Fields {
			if f := &e.Fields[n]; field.Value != nil {
				if f.Pages++; f.Sample == "" {
					f.Sample = learn.Summarise(field.Value)
				}
			}
		}
	}
	in.tellPlaces(plan, options.Fields)
	return e, nil
}

func wantedNames(wanted []induce.Wanted) (names []string) {
	for _, w := range wanted {
		names = append(names, w.Name)
	}
	return names
}

// areColumns reports whether the pages' list has as many of the fields as the pages themselves.
func areColumns(ctx context.Context, pages []page.Page, l *ask.Layout, options ExtractOptions) bool {
	const enough = 3
	pages = slices.DeleteFunc(slices.Clone(pages), func(p page.Page) bool { return !slices.Contains(l.Sources, p.Source) })
	_, report, err := induce.FromPages(ctx, pages[:min(len(pages), enough)], options.Options)
	found := slices.DeleteFunc(report.Answers, func(a induce.Answer) bool { return a.Where == "" })
	return err == nil && len(report.Fields) > 0 && strings.HasPrefix(report.Fields[0].Name, "items.") && len(found) >= l.Found() &&
		!l.OnlySuggests(report.Fields[0].Sample)
}

// tellPlaces says where each field was found: on each layout, or of many, most often.
func (in *Input) tellPlaces(plan *ask.Plan, wanted []induce.Wanted) {
	const mostPlaces = 3
	for n, w := range wanted {
		var places []string
		pages := map[string]int{}
		for _, l := range plan.Layouts {
			if where := l.Where(n); where != "" {
				if pages[where] += len(l.Sources); !slices.Contains(places, where) {
					places = append(places, where)
				}
			}
		}
		slices.SortStableFunc(places, func(a, b string) int { return pages[b] - pages[a] })
		var parts []string
		for _, where := range places[:min(len(places), mostPlaces)] {
			if len(plan.Layouts) > 1 {
				where += " (" + english.Plural(pages[where], "page", "") + ")"
			}
			parts = append(parts, where)
		}
		if more := len(places) - mostPlaces; more > 0 {
			parts = append(parts, "and in "+english.Plural(more, "other place", ""))
		}
		if parts != nil {
			in.tellf(Detail, "", "%s: %s", w.Name, strings.Join(parts, "; "))
		}
	}
}

// eachAnswer emits the wanted fields of every page, and warns of those that pages lack.
func (e *Extraction) eachAnswer(ctx context.Context, emit func(page.Page, record.Object) error) error {
	pages, lacking, example := 0, make([]int, len(e.Fields)), make([]string, len(e.Fields))
	work := func(p page.Page) (ask.Answer, error) { return e.plan.Answer(ctx, p) }
	err := Each(ctx, e.in, work, func(p page.Page, answer ask.Answer) error {
		for _, warning := range answer.Warnings {
			e.in.tellf(Warning, p.Source, "%s", warning)
		}
		if record.Absent(answer.Fields) {
			e.in.tellf(Miss, p.Source, "it has none of the fields")
			return nil
		}
		pages++
		for n, field := range answer.Fields {
			if field.Value == nil {
				lacking[n], example[n] = lacking[n]+1, cmp.Or(example[n], p.Source)
			}
		}
		return emit(p, answer.Fields)
	})
	for n, field := range e.Fields {
		switch {
		case err != nil || lacking[n] == 0:
		case lacking[n] == pages:
			e.in.tellf(Caveat, "", "%s is not found, so it is null", field.Name)
		default:
			e.in.tellf(Caveat, "", "%s is not found on %d of %d pages, such as %s", field.Name, lacking[n], pages, page.Redact(example[n]))
		}
	}
	return err
}
