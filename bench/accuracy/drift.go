package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A redesign is a folder with two sites, old/ and new/.
type redesign struct {
	old, new site
	// listed says that every label of a field counts. Elsewhere they are alternatives.
	listed bool
}

func readRedesign(dir string) (d redesign, err error) {
	if d.old, err = readSite(filepath.Join(dir, "old")); err != nil {
		return d, err
	}
	d.new, err = readSite(filepath.Join(dir, "new"))
	d.listed = slices.ContainsFunc(d.old.fields, d.isList)
	return d, err
}

// isList takes more labels than a value has spellings for the items of a list.
func (d redesign) isList(field string) bool {
	const mostSpellings = 3
	return slices.ContainsFunc(d.old.pages, func(p labelled) bool { return len(p.labels[field]) > mostSpellings })
}

// records gives the labels of old pages in the shape that match prints.
func (d redesign) records(pages []labelled) (records []record.Record) {
	for _, p := range pages {
		fields := p.example(d.old.fields, func(field string, labels []string) any {
			if !d.listed || !d.isList(field) {
				return labels[0]
			}
			var list []any
			for _, label := range labels {
				list = append(list, label)
			}
			return list
		})
		records = append(records, record.Record{Source: "old/" + p.Source, Fields: fields})
	}
	return records
}

// template is learned from the first old pages.
func (r *run) template(d redesign) (*match.Program, error) {
	taught := d.old.pages[:min(len(d.old.pages), cmp.Or(r.teach, 3))]
	var pages []*learn.Page
	for _, p := range taught {
		pages = append(pages, learn.NewPage("old/"+p.Source, "", p.doc))
	}
	template, _, err := learn.FromExamples(context.Background(), pages, d.records(taught), learn.Options{})
	if err == nil {
		template, err = syntax.Parse("learned", syntax.Print(template))
	}
	if err != nil {
		return nil, err
	}
	return match.Compile(template, match.Limits{})
}

func scanned(pages []labelled) (scanned []drift.Page) {
	for _, p := range pages {
		scanned = append(scanned, drift.Page{Source: p.Source, Doc: p.doc})
	}
	return scanned
}

// fieldScores returns the F1 of each field that has a label on the pages.
func (r *run) fieldScores(d redesign, template *syntax.Template, pages []labelled) (scores []float64, err error) {
	records, err := r.extract(template, pages)
	if err != nil {
		return nil, err
	}
	for _, field := range d.new.fields {
		var t tally
		for i, p := range pages {
			value, _ := records[i].Get(field)
			got, labels, right := texts(value), slices.Clone(p.labels[field]), 0
			wanted := len(labels)
			if !d.listed {
				got, wanted = got[:min(len(got), 1)], min(wanted, 1)
			}
			for _, item := range got {
				if at := slices.Index(labels, item); at >= 0 {
					labels, right = slices.Delete(labels, at, at+1), right+1
				}
			}
			if t = (tally{t.right + right, t.given + len(got), t.wanted + wanted}); right < max(len(got), wanted) {
				r.miss("%s of %s: got %.50q, lacking %.50q", field, p.Source, got[:min(len(got), 3)], labels[:min(len(labels), 3)])
			}
		}
		if t.wanted > 0 {
			scores = append(scores, t.f1())
		}
	}
	return scores, nil
}

func (r *run) repairAndScore(d redesign, old, fresh []labelled) ([]float64, error) {
	program, err := r.template(d)
	if err != nil || len(fresh) == 0 {
		return nil, err
	}
	baseline, err := drift.NewBaseline(program, d.records(old), false)
	if err != nil {
		return nil, err
	}
	repair, err := baseline.Repair(context.Background(), scanned(fresh))
	if err != nil {
		return nil, err
	}
	if r.templates {
		r.miss("%v", repair)
	}
	return r.fieldScores(d, repair.Template, fresh)
}

// scoreRepair repairs from the labels of all old pages, and matches the new ones.
func scoreRepair(r *run, dir string) ([]float64, error) {
	d, err := readRedesign(dir)
	if err != nil {
		return nil, err
	}
	return r.repairAndScore(d, d.old.pages, d.new.pages)
}

// scoreRepairFromOne is scoreRepair with only the first old record.
func scoreRepairFromOne(r *run, dir string) ([]float64, error) {
	d, err := readRedesign(dir)
	if err != nil {
		return nil, err
	}
	return r.repairAndScore(d, d.old.pages[:1], d.new.pages)
}

// scoreRepairUnpaired leaves only labels and shapes to go by: it takes the
// first half of the old records, and the new pages that none of them is about.
func scoreRepairUnpaired(r *run, dir string) ([]float64, error) {
	d, err := readRedesign(dir)
	if err != nil {
		return nil, err
	}
	old, name := d.old.pages[:(len(d.old.pages)+1)/2], d.old.fields[0]
	fresh := slices.DeleteFunc(slices.Clone(d.new.pages), func(p labelled) bool {
		return len(d.new.pages) == 1 || slices.ContainsFunc(old, func(o labelled) bool { return slices.Equal(o.labels[name], p.labels[name]) })
	})
	return r.repairAndScore(d, old, fresh)
}

func (r *run) raisesAlarm(program *match.Program, records []record.Record, pages []labelled) (bool, error) {
	baseline, err := drift.NewBaseline(program, records, false)
	if err != nil {
		return false, err
	}
	checker := baseline.NewChecker()
	for _, p := range scanned(pages) {
		o, err := baseline.Observe(p)
		if err != nil {
			return false, err
		}
		checker.Add(o)
	}
	report := checker.Report()
	for _, finding := range report.Findings {
		r.miss("%v", finding)
	}
	return report.Drift, nil
}

// scoreAlarm gives 1 for a redesign on which check reports drift. One that
// leaves every field right on most pages, or for most items, does not count.
func scoreAlarm(r *run, dir string) ([]float64, error) {
	const broken = 0.8
	d, err := readRedesign(dir)
	if err != nil {
		return nil, err
	}
	program, err := r.template(d)
	if err != nil {
		return nil, err
	}
	scores, err := (&run{}).fieldScores(d, program.Template(), d.new.pages)
	if err != nil {
		return nil, err
	}
	alarm, err := r.raisesAlarm(program, d.records(d.old.pages), d.new.pages)
	r.miss("%s: the old template's worst field has F1 %.2f; alarm: %v", filepath.Base(dir), slices.Min(scores), alarm)
	if err != nil || slices.Min(scores) >= broken {
		return nil, err
	}
	return []float64{point(alarm)}, nil
}

// scoreQuiet gives 1 for a site on which check, given a template and its
// records from half of the pages, reports no drift on the other half.
func scoreQuiet(r *run, dir string) (scores []float64, err error) {
	s, err := readSite(dir)
	if err != nil {
		return nil, err
	}
	half, rounds := len(s.pages)/2, min(r.rounds, len(s.pages))
	for round := range rounds {
		start := round * len(s.pages) / rounds
		pages := slices.Concat(s.pages[start:], s.pages[:start])
		program, err := r.template(redesign{old: site{pages, s.fields}})
		if err != nil {
			return nil, err
		}
		found, err := r.extract(program.Template(), pages[:half])
		var records []record.Record
		for i, fields := range found {
			records = append(records, record.Record{Source: pages[i].Source, Fields: fields})
		}
		alarm, checkErr := r.raisesAlarm(program, records, pages[half:])
		if err := errors.Join(err, checkErr); err != nil {
			return nil, err
		}
		scores = append(scores, point(!alarm))
	}
	return scores, nil
}
