package main

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A listPage is a site's one page, whose line of truth.jsonl has "records", a list of objects.
type listPage struct {
	page.Page
	records []any
}

func readListPage(dir string) (listPage, error) {
	s, err := readSite(dir)
	if err != nil {
		return listPage{}, err
	}
	records, _ := s.pages[0].truth.Get("records")
	if list, ok := records.([]any); ok {
		return listPage{s.pages[0].Page, list}, nil
	}
	return listPage{}, errors.New("truth.jsonl has no records")
}

var scriptOrTitle = regexp.MustCompile(`(?is)<script\b.*?</script>|<title\b.*?</title>`)

// readShell cuts a list page down to its title and scripts, as an app would send it.
func readShell(dir string) (listPage, error) {
	p, err := readListPage(dir)
	if err != nil {
		return p, err
	}
	title, scripts := "", ""
	for _, tag := range scriptOrTitle.FindAllString(string(p.HTML), -1) {
		if strings.EqualFold(tag[:3], "<sc") {
			scripts += tag
		} else if title == "" {
			title = tag
		}
	}
	p.Page, err = page.New(p.Source, "", []byte(title+"<body>"+scripts), "")
	return p, err
}

// extractPages runs the extract command's job, and gives the records by source.
func extractPages(list string, fields []string, pages ...page.Page) (records map[string]record.Object, err error) {
	var options jobs.ExtractOptions
	if options.List = list; fields != nil {
		if options.Fields, err = jobs.ParseFields(fields); err != nil {
			return nil, err
		}
	}
	extraction, err := jobs.Extract(context.Background(), jobs.Held(nil, pages...), options)
	if errors.Is(err, jobs.ErrNotLearned) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	records = map[string]record.Object{}
	return records, extraction.Each(context.Background(), func(p page.Page, fields record.Object) error {
		records[p.Source] = fields
		return nil
	})
}

func itemsOf(fields record.Object) table {
	items, _ := fields.Get("items")
	return tableOf(items)
}

// A choice is the column that serves a labelled field best.
type choice struct {
	field, column string
	f1            float64
}

func (r *run) bestColumns(p listPage) (choices []choice, err error) {
	records, err := extractPages("", nil, p.Page)
	got, want := itemsOf(records[p.Source]), tableOf(p.records)
	for _, field := range want.names {
		best := choice{field: field}
		for _, column := range got.names {
			if f1 := columnF1(field, got.values[column], want.values[field]); f1 > best.f1 || f1 == best.f1 && column == field {
				best.column, best.f1 = column, f1
			}
		}
		if choices = append(choices, best); best.f1 < 1 {
			r.miss("%s: %.2f in column %q", field, best.f1, best.column)
		}
	}
	return choices, err
}

// scoreListed gives a page the mean F1 of its fields' best columns, with no hint.
func scoreListed(read func(dir string) (listPage, error)) func(*run, string) ([]float64, error) {
	return func(r *run, dir string) ([]float64, error) {
		p, err := read(dir)
		if err != nil {
			return nil, err
		}
		choices, err := r.bestColumns(p)
		var scores []float64
		for _, c := range choices {
			scores = append(scores, c.f1)
		}
		return []float64{mean(scores)}, err
	}
}

// plainNames has, for each common field, the words that may name it.
var plainNames = map[string][]string{
	"author":   {"author", "by", "poster", "user", "username"},
	"company":  {"company", "employer"},
	"date":     {"date", "posted", "published", "time"},
	"location": {"address", "city", "location", "place", "venue"},
	"price":    {"cost", "price"},
	"summary":  {"description", "excerpt", "snippet", "summary", "text"},
	"text":     {"body", "comment", "content", "message", "post", "text"},
	"title":    {"headline", "name", "subject", "title", "topic"},
	"url":      {"link", "url"},
}

var oneOrTwoWords = regexp.MustCompile(`^([^_]+)(?:_([^_]*[^_\d][^_]*))?$`)

// scoreNames asks whether each common field is at least half found, under a plain name.
// It takes the sites that are named after a domain, which are the English ones.
func scoreNames(r *run, dir string) (scores []float64, err error) {
	if !strings.Contains(filepath.Base(dir), ".") {
		return nil, nil
	}
	p, err := readListPage(dir)
	if err != nil {
		return nil, err
	}
	choices, err := r.bestColumns(p)
	for _, c := range choices {
		if names := plainNames[c.field]; names != nil {
			plain := slices.ContainsFunc(oneOrTwoWords.FindStringSubmatch(c.column), func(word string) bool { return slices.Contains(names, word) })
			if scores = append(scores, point(plain && c.f1 >= 0.5)); !plain {
				r.miss("%s is named %q", c.field, c.column)
			}
		}
	}
	return scores, err
}

// scoreAskedRecords names the columns of a page's first list.
func scoreAskedRecords(r *run, dir string) ([]float64, error) {
	p, err := readListPage(dir)
	if err != nil {
		return nil, err
	}
	records, err := extractPages("1", tableOf(p.records).names, p.Page)
	return r.compareByName(itemsOf(records[p.Source]), tableOf(p.records)), err
}

// scoreStateExamples teaches the first three items of a list that stands only in scripts.
func scoreStateExamples(r *run, dir string) ([]float64, error) {
	p, err := readShell(dir)
	if err != nil {
		return nil, err
	}
	doc := p.Scan()
	example := record.Record{Source: p.Source, Fields: record.Object{{Name: "items", Value: p.records[:min(len(p.records), 3)]}}}
	template, _, err := learn.FromExamples(context.Background(), []*learn.Page{learn.NewPage(p.Source, "", doc)}, []record.Record{example}, learn.Options{})
	if err != nil && !errors.Is(err, learn.ErrNothing) {
		return nil, err
	}
	records, err := r.extract(template, []labelled{{Page: p.Page, doc: doc}})
	if err != nil {
		return nil, err
	}
	return r.compareByName(itemsOf(records[0]), tableOf(p.records)), nil
}

func (r *run) compareByName(got, want table) []float64 {
	var scores []float64
	for _, field := range want.names {
		f1 := columnF1(field, got.values[field], want.values[field])
		if scores = append(scores, f1); f1 < 1 {
			r.miss("%s: %.2f", field, f1)
		}
	}
	return []float64{mean(scores)}
}
