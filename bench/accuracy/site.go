package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A site is its labelled pages, in the order of truth.jsonl.
type site struct {
	pages []labelled
	// fields are those that some page has a label for.
	fields []string
}

type labelled struct {
	page.Page
	doc    *element.Doc
	labels map[string][]string
	// truth is the page's whole line of truth.jsonl.
	truth record.Object
}

func readSite(dir string) (s site, err error) {
	lines, err := readTruth(filepath.Join(dir, "truth.jsonl"))
	if err != nil {
		return s, err
	}
	for _, truth := range lines {
		p, err := readPage(dir, first(truth, "page"), "")
		if err != nil {
			return s, err
		}
		labels := map[string][]string{}
		value, _ := truth.Get("fields")
		fields, _ := value.(record.Object)
		for _, field := range fields {
			labels[field.Name] = texts(field.Value)
			if labels[field.Name] != nil && !slices.Contains(s.fields, field.Name) {
				s.fields = append(s.fields, field.Name)
			}
		}
		s.pages = append(s.pages, labelled{p, p.Scan(), labels, truth})
	}
	return s, nil
}

func readTruth(name string) (lines []record.Object, err error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line record.Object
		if err := decoder.Decode(&line); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return nil, fmt.Errorf("%s is empty", name)
	}
	return lines, nil
}

func readPage(dir, name, address string) (page.Page, error) {
	body, err := os.ReadFile(filepath.Join(dir, "pages", name))
	if err != nil {
		return page.Page{}, err
	}
	p, err := page.New(name, address, body, "")
	if err != nil {
		return p, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// first returns a key's first value, or "".
func first(object record.Object, key string) string {
	value, _ := object.Get(key)
	return append(texts(value), "")[0]
}

// texts returns the values of a field, with their white space made canonical.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	default:
		all = append(all, element.Canonical(fmt.Sprint(value)))
	}
	return all
}

// extract matches a template as a user would: from its printed text.
func (r *run) extract(template *syntax.Template, pages []labelled) ([]record.Object, error) {
	records := make([]record.Object, len(pages))
	if template == nil {
		return records, nil
	}
	text := syntax.Print(template)
	if r.templates {
		fmt.Fprintln(r.out, text)
	}
	parsed, err := syntax.Parse("learned", text)
	if err != nil {
		return nil, err
	}
	program, err := match.Compile(parsed, match.Limits{})
	if err != nil {
		return nil, err
	}
	for i, p := range pages {
		result, err := program.Match(p.doc, match.Options{})
		if err != nil {
			return nil, err
		}
		if len(result.Matches) > 0 {
			records[i] = result.Matches[0].Fields
		}
	}
	return records, nil
}
