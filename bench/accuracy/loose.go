package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/page"
)

// scoreLoosely is scoreUnsupervised with any words allowed at a value's edges.
// With -teach it learns from that many pages and is scored on the others.
func scoreLoosely(r *run, dir string) ([]float64, error) {
	s, err := readSite(dir)
	if err != nil || r.teach >= len(s.pages) {
		return nil, err
	}
	if r.teach == 0 {
		return r.scoreColumns(s.fields, s.pages, s.pages)
	}
	var scores []float64
	for round := range min(r.rounds, len(s.pages)/r.teach) {
		from, to := round*r.teach, (round+1)*r.teach
		more, err := r.scoreColumns(s.fields, s.pages[from:to], slices.Concat(s.pages[:from], s.pages[to:]))
		if err != nil {
			return nil, err
		}
		scores = append(scores, more...)
	}
	return scores, nil
}

func (r *run) scoreColumns(fields []string, taught, tested []labelled) ([]float64, error) {
	var pages []page.Page
	for _, p := range taught {
		pages = append(pages, p.Page)
	}
	template, report, err := induce.FromPages(context.Background(), pages, induce.Options{})
	if err != nil && !errors.Is(err, induce.ErrNoFields) {
		return nil, err
	}
	records, err := r.extract(template, tested)
	if err != nil {
		return nil, err
	}
	columns := map[string]map[int]string{}
	for i, found := range records {
		if report.IsStray(tested[i].Source, found) {
			continue
		}
		eachValue("", found, func(name, value string) {
			if columns[name] == nil {
				columns[name] = map[int]string{}
			}
			if _, seen := columns[name][i]; !seen {
				columns[name][i] = value
			}
		})
	}
	r.miss("%d columns", len(columns))
	var scores []float64
	for _, field := range fields {
		best := 0.0
		for _, column := range columns {
			best = max(best, scoreColumn(column, tested, field))
		}
		if scores = append(scores, best); best < 1 {
			r.miss("%s: best column %.2f", field, best)
		}
	}
	return scores, nil
}

func scoreColumn(column map[int]string, pages []labelled, field string) float64 {
	t := tally{given: len(column)}
	for i, p := range pages {
		if p.labels[field] != nil {
			t.wanted++
		}
		if slices.ContainsFunc(p.labels[field], func(label string) bool { return nearly(column[i], label) }) {
			t.right++
		}
	}
	return t.f1()
}

// nearly reports whether two texts are equal but for words at the edges, which
// may be at most half of the longer.
func nearly(a, b string) bool {
	words := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), " ")
	}
	short, long := words(a), words(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	return short != "" && strings.Contains(" "+long+" ", " "+short+" ") && 2*len(short) >= len(long)
}
