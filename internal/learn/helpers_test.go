package learn_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

const siteURL = "https://site.example/a/"

// pagesOf names its pages "0", "1" and so on.
func pagesOf(html ...string) (pages []*learn.Page) {
	for i, text := range html {
		pages = append(pages, learn.NewPage(strconv.Itoa(i), siteURL, element.Scan([]byte(text))))
	}
	return pages
}

// examplesOf reads the fields of the first pages from JSON.
func examplesOf(t testing.TB, fields ...string) (examples []record.Record) {
	t.Helper()
	for i, text := range fields {
		r := record.Record{Source: strconv.Itoa(i)}
		if err := r.Fields.UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
		examples = append(examples, r)
	}
	return examples
}

// extract matches the template's printed text, and returns the fields as JSON.
func extract(t testing.TB, template *syntax.Template, html string) string {
	t.Helper()
	parsed, err := syntax.Parse("learned", syntax.Print(template))
	if err != nil {
		t.Fatal(err)
	}
	program, err := match.Compile(parsed, match.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := program.Match(element.Scan([]byte(html)), match.Options{URL: siteURL})
	if err != nil {
		t.Fatal(err)
	}
	if result.Matches == nil {
		return "no match"
	}
	return string(record.AppendJSON(nil, result.Matches[0].Fields))
}

// A scenario learns from some pages, and is judged on one that it has not seen.
type scenario struct {
	name     string
	pages    []string
	examples []string
	options  learn.Options
	unseen   string
	want     string
}

func runScenarios(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			template, report, err := learn.FromExamples(t.Context(), pagesOf(s.pages...), examplesOf(t, s.examples...), s.options)
			if err != nil {
				t.Fatalf("%v: %+v", err, report)
			}
			if got := extract(t, template, s.unseen); got != s.want {
				t.Errorf("got  %s\nwant %s\n%s", got, s.want, syntax.Print(template))
			}
			for _, field := range report.Fields {
				if field.Fitted != field.Examples && !s.options.Stale {
					t.Errorf("%s fits %d of %d examples: %v", field.Name, field.Fitted, field.Examples, field.Problems)
				}
			}
		})
	}
}

func fill(format string, values ...any) string { return fmt.Sprintf(format, values...) }

func one(text string) []string { return []string{text} }
