package main

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// scoreUnsupervised learns from all pages without their labels. Each labelled
// field gets the F1 of the column that serves it best.
func scoreUnsupervised(r *run, dir string) ([]float64, error) {
	s, err := readSite(dir)
	if err != nil {
		return nil, err
	}
	var pages []page.Page
	for _, p := range s.pages {
		pages = append(pages, p.Page)
	}
	template, _, err := induce.FromPages(context.Background(), pages, induce.Options{})
	if err != nil && !errors.Is(err, induce.ErrNoFields) {
		return nil, err
	}
	records, err := r.extract(template, s.pages)
	if err != nil {
		return nil, err
	}
	columns := map[string][]string{} // each column's first value on each page
	for i, fields := range records {
		eachValue("", fields, func(path, value string) {
			if columns[path] == nil {
				columns[path] = make([]string, len(records))
			}
			if columns[path][i] == "" {
				columns[path][i] = value
			}
		})
	}
	var scores []float64
	for _, field := range s.fields {
		best, bestColumn := 0.0, ""
		for _, name := range slices.Sorted(maps.Keys(columns)) {
			if f1 := s.tallyColumn(field, columns[name]).f1(); f1 > best {
				best, bestColumn = f1, name
			}
		}
		if scores = append(scores, best); best < 1 {
			r.miss("%s: %.3f in column %q", field, best, bestColumn)
		}
	}
	return scores, nil
}

func eachValue(path string, value any, visit func(path, value string)) {
	switch value := value.(type) {
	case record.Object:
		for _, field := range value {
			eachValue(strings.TrimPrefix(path+"."+field.Name, "."), field.Value, visit)
		}
	case []any:
		for _, item := range value {
			eachValue(path, item, visit)
		}
	default:
		for _, text := range texts(value) {
			visit(path, text)
		}
	}
}

func (s site) tallyColumn(field string, column []string) (t tally) {
	for i, p := range s.pages {
		labels, ok := p.labels[field]
		if !ok {
			continue
		}
		t.wanted += min(len(labels), 1)
		if column[i] == "" {
			continue
		}
		t.given++
		if slices.ContainsFunc(labels, func(label string) bool { return core(label) == core(column[i]) }) {
			t.right++
		}
	}
	return t
}

// core strips a leading "Label:" and the punctuation at the edges: with no
// examples, nothing says which side of a value they belong to.
func core(text string) string {
	const longestLabel = 30
	if label, rest, ok := strings.Cut(text, ": "); ok && len(label) <= longestLabel && !strings.ContainsFunc(label, unicode.IsDigit) {
		text = rest
	}
	return strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
