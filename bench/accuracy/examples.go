package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
)

// scoreExamples teaches each field by its first label on three pages. Another
// page is right if the field's first value equals one of its labels.
func scoreExamples(r *run, dir string) ([]float64, error) {
	s, err := readSite(dir)
	if err != nil {
		return nil, err
	}
	firstLabel := func(_ string, labels []string) any { return labels[0] }
	return r.teachAndTest(s, cmp.Or(r.teach, 3), firstLabel, func(t *tally, where string, labels, got []string) {
		got = got[:min(len(got), 1)]
		t.given, t.wanted = t.given+len(got), t.wanted+min(len(labels), 1)
		if len(got) > 0 && slices.Contains(labels, got[0]) {
			t.right++
		} else if len(got)+len(labels) > 0 {
			r.miss("%s: got %.90q, want %.90q", where, got, labels)
		}
	})
}

// A teacher turns a page's labels for a field into an example value.
type teacher func(field string, labels []string) any

// A marker adds one page's answer for a field to its tally.
type marker func(t *tally, where string, labels, got []string)

// teachAndTest learns from n pages and scores each field on the others. The
// first round takes the first n pages, and each further round the next ones.
func (r *run) teachAndTest(s site, n int, teach teacher, mark marker) ([]float64, error) {
	if len(s.pages) <= n {
		return nil, nil
	}
	tallies := make([]tally, len(s.fields))
	rounds := min(r.rounds, len(s.pages))
	for round := range rounds {
		start := round * len(s.pages) / rounds
		pages := slices.Concat(s.pages[start:], s.pages[:start])
		var shown []*learn.Page
		var examples []record.Record
		for i, p := range pages {
			if i < n {
				examples = append(examples, record.Record{Source: p.Source, Fields: p.example(s.fields, teach)})
			}
			if i < n || r.unlabelled {
				shown = append(shown, learn.NewPage(p.Source, "", p.doc))
			}
		}
		template, _, err := learn.FromExamples(context.Background(), shown, examples, learn.Options{})
		if err != nil && !errors.Is(err, learn.ErrNothing) {
			return nil, err
		}
		records, err := r.extract(template, pages[n:])
		if err != nil {
			return nil, err
		}
		for i, p := range pages[n:] {
			for j, field := range s.fields {
				if labels, ok := p.labels[field]; ok {
					got, _ := records[i].Get(field)
					mark(&tallies[j], "from "+pages[0].Source+", "+field+" of "+p.Source, labels, texts(got))
				}
			}
		}
	}
	var scores []float64
	for _, t := range tallies {
		scores = append(scores, t.f1())
	}
	return scores, nil
}

// example leaves out a field without labels, as a person would.
func (p labelled) example(fields []string, teach teacher) (example record.Object) {
	for _, field := range fields {
		if labels := p.labels[field]; labels != nil {
			example.Set(field, teach(field, labels))
		}
	}
	return example
}
