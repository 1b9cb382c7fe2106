package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/websift/websift/bench/overlap"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

func (s site) ask() (map[string]record.Object, error) {
	var pages []page.Page
	for _, p := range s.pages {
		pages = append(pages, p.Page)
	}
	return extractPages("", s.fields, pages...)
}

// scoreAsked names a site's fields and gives no value. Only the column of that name counts.
func scoreAsked(r *run, dir string) (scores []float64, err error) {
	s, err := readSite(dir)
	if err != nil {
		return nil, err
	}
	records, err := s.ask()
	for _, field := range s.fields {
		var t tally
		for _, p := range s.pages {
			value, _ := records[p.Source].Get(field)
			got, labels := leaves(value), p.labels[field]
			t.given, t.wanted = t.given+min(len(got), 1), t.wanted+min(len(labels), 1)
			if got != nil && slices.ContainsFunc(labels, func(label string) bool { return agrees(field, got[0], label) }) {
				t.right++
			} else if got != nil || labels != nil {
				r.miss("%s of %s: got %.90q, want %.90q", field, p.Source, got, labels)
			}
		}
		scores = append(scores, t.f1())
	}
	return scores, err
}

// scoreSchema asks for the same fields of pages that are each from another site.
func scoreSchema(r *run, dir string) ([]float64, error) {
	s, err := readSite(dir)
	if err != nil {
		return nil, err
	}
	return r.scoreRecipes(s)
}

var declaredData = regexp.MustCompile(`(?is)<script\b.*?</script>|\bitem(?:prop|scope|type)\b`)

// scoreSchemaBare does so without their scripts and microdata.
func scoreSchemaBare(r *run, dir string) ([]float64, error) {
	s, err := readSite(dir)
	for i := 0; err == nil && i < len(s.pages); i++ {
		p := &s.pages[i]
		p.Page, err = page.New(p.Source, "", declaredData.ReplaceAll(p.HTML, nil), "")
	}
	if err != nil {
		return nil, err
	}
	return r.scoreRecipes(s)
}

func (r *run) scoreRecipes(s site) (scores []float64, err error) {
	records, err := s.ask()
	for _, p := range s.pages {
		for _, field := range s.fields {
			value, _ := records[p.Source].Get(field)
			got, labels := leaves(value), p.labels[field]
			if labels == nil {
				continue
			}
			f1 := columnF1(field, got, labels)
			if field == "instructions" { // the labels cut them into steps in many ways
				f1 = overlap.WordF1(strings.Join(got, " "), strings.Join(labels, " "))
			}
			if scores = append(scores, f1); f1 < 1 {
				r.miss("%s of %s: %.2f", field, p.Source, f1)
			}
		}
	}
	return scores, err
}
