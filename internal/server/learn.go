package server

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// Learning cannot be interrupted, so its input is bounded.
const (
	maxLearnPages    = 100
	maxExampleValues = 10_000
)

func learnPosted(r *http.Request) (any, error) {
	var request struct {
		Pages    []postedPage    `json:"pages"`
		Examples []record.Record `json:"examples"`
	}
	if err := decodeBody(r, &request); err != nil {
		return nil, err
	}
	pages, err := namedPages(request.Pages)
	if err != nil {
		return nil, err
	}
	docs := make([]*element.Doc, len(pages))
	for i, p := range pages {
		docs[i] = p.Scan()
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	var template *syntax.Template
	var warnings []string
	if len(request.Examples) > 0 {
		template, warnings, err = learnFromExamples(pages, docs, request.Examples)
	} else {
		template, warnings, err = learnFromPages(pages)
	}
	if err != nil {
		return nil, err
	}
	program, err := match.Compile(template, match.Limits{})
	if err != nil {
		return nil, err
	}
	records := []record.Record{}
	for i, p := range pages {
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
		result, err := program.Match(docs[i], match.Options{URL: p.URL})
		if err != nil {
			return nil, &refusal{http.StatusUnprocessableEntity, err}
		}
		for _, found := range result.Matches {
			records = append(records, record.Record{Source: p.Source, Fields: found.Fields})
		}
	}
	return object{"template": syntax.Print(template), "records": records, "warnings": orEmpty(warnings)}, nil
}

func namedPages(posted []postedPage) ([]page.Page, error) {
	if len(posted) == 0 || len(posted) > maxLearnPages {
		return nil, refuse(http.StatusBadRequest, "pages must list from 1 to %d pages", maxLearnPages)
	}
	var pages []page.Page
	for i, one := range posted {
		p, err := one.page(strconv.Itoa(i + 1))
		if err != nil {
			return nil, err
		}
		if hasPage(pages, p.Source) {
			return nil, refuse(http.StatusBadRequest, "two pages are named %q; give each its own source", p.Source)
		}
		pages = append(pages, p)
	}
	return pages, nil
}

func hasPage(pages []page.Page, source string) bool {
	return slices.ContainsFunc(pages, func(p page.Page) bool { return p.Source == source })
}

func learnFromExamples(pages []page.Page, docs []*element.Doc, examples []record.Record) (*syntax.Template, []string, error) {
	values := 0
	for i, example := range examples {
		examples[i].Source = cmp.Or(example.Source, pages[0].Source)
		if !hasPage(pages, examples[i].Source) {
			return nil, nil, refuse(http.StatusBadRequest, "an example is about %q, which is not among the pages", example.Source)
		}
		if values += countValues(example.Fields); values > maxExampleValues {
			return nil, nil, refuse(http.StatusBadRequest, "the examples hold more than %d values; a few of each field are enough", maxExampleValues)
		}
	}
	scanned := make([]*learn.Page, len(pages))
	for i, p := range pages {
		scanned[i] = learn.NewPage(p.Source, p.URL, docs[i])
	}
	template, report, err := learn.FromExamples(scanned, examples, learn.Options{})
	var problems []string
	for _, field := range report.Fields {
		for _, problem := range field.Problems {
			problems = append(problems, problem.String())
		}
	}
	if errors.Is(err, learn.ErrNothing) && problems != nil {
		return nil, nil, refuse(http.StatusUnprocessableEntity, "%w: %s", err, strings.Join(problems, "; "))
	} else if err != nil {
		return nil, nil, &refusal{http.StatusUnprocessableEntity, err}
	}
	for _, path := range report.Lost() {
		problems = append(problems, "the template lacks the field "+path)
	}
	return template, problems, nil
}

func countValues(value any) int {
	count := 1
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			count += countValues(item)
		}
	case record.Object:
		for _, field := range value {
			count += countValues(field.Value)
		}
	}
	return count
}

func learnFromPages(pages []page.Page) (*syntax.Template, []string, error) {
	template, report, err := induce.FromPages(pages, induce.Options{})
	if err != nil {
		return nil, nil, &refusal{http.StatusUnprocessableEntity, err}
	}
	var warnings []string
	for _, source := range report.Strays {
		warnings = append(warnings, source+": unlike the other pages, so it was set aside")
	}
	if report.Omitted > 0 {
		warnings = append(warnings, strconv.Itoa(report.Omitted)+" lesser fields were left out")
	}
	return template, warnings, nil
}
