package server

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// One request must not keep the server busy for long.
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
	if err := checkExamples(pages, request.Examples); err != nil {
		return nil, err
	}
	var notices jobs.Notices
	in, options := jobs.Held(notices.Add, pages...), jobs.LearnOptions{}
	if len(request.Examples) > 0 {
		options.Records = request.Examples
	}
	learned, err := jobs.Learn(r.Context(), in, options)
	if r.Context().Err() != nil {
		return nil, r.Context().Err()
	} else if err != nil {
		return nil, &refusal{http.StatusUnprocessableEntity, notices.Explain(err)}
	}
	records := []record.Record{}
	err = jobs.Match(r.Context(), jobs.Held(nil, pages...), jobs.MatchOptions{Program: learned.Program}, func(p page.Page, m jobs.Matched) error {
		if m.Refusal != nil {
			return &refusal{http.StatusUnprocessableEntity, m.Refusal}
		}
		for _, fields := range m.Records {
			records = append(records, record.Record{Source: p.Source, Fields: fields})
		}
		return nil
	})
	return object{"template": learned.Text(), "records": records, "warnings": notices.Texts()}, err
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

func checkExamples(pages []page.Page, examples []record.Record) error {
	values := 0
	for _, example := range examples {
		if example.Source != "" && !hasPage(pages, example.Source) {
			return refuse(http.StatusBadRequest, "an example is about %q, which is not among the pages", example.Source)
		}
		if values += countValues(example.Fields); values > maxExampleValues {
			return refuse(http.StatusBadRequest, "the examples hold more than %d values; a few of each field are enough", maxExampleValues)
		}
	}
	return nil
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
