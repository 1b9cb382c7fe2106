package follow

import (
	"fmt"
	"slices"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A Part is what a followed template gave for one link of a record.
type Part struct {
	// File is the template, and Path the way to its fields, such as "cast.2.actor".
	File, Path string
	// Fields is nil if the template did not match.
	Fields record.Object
	// Page has no HTML if it was fetched for another record, or in an earlier run.
	Page page.Page
}

// Followed returns the files that the root follows, however indirectly.
func (t *Templates) Followed() []string {
	files := []string{t.bundle.Root}
	for i := 0; i < len(files); i++ {
		for _, use := range followsOf(t.programs[files[i]].Template()) {
			if target := resolve(files[i], use.target); !slices.Contains(files, target) {
				files = append(files, target)
			}
		}
	}
	return files[1:]
}

// Parts takes an expanded record apart again.
func (t *Templates) Parts(fields record.Object) []Part {
	return t.appendParts(nil, t.bundle.Root, t.Root().Shape(), "", fields)
}

func (t *Templates) appendParts(parts []Part, file string, shape record.Shape, prefix string, fields record.Object) []Part {
	for _, column := range shape {
		value, _ := fields.Get(column.Name)
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for i, item := range items {
			object, isObject := item.(record.Object)
			if !isObject {
				continue
			}
			path := prefix + column.Name
			if isList {
				path = itemPath(path, i)
			}
			if column.Kind == record.Objects {
				parts = t.appendParts(parts, file, column.Fields, path+".", object)
			} else if target, ok := t.targets[[2]string{file, column.Name}]; ok && column.Kind == record.Followed {
				parts = append(parts, Part{File: target, Path: path, Fields: object})
				parts = t.appendParts(parts, target, t.programs[target].Shape(), path+".", object)
			}
		}
	}
	return parts
}

func itemPath(list string, i int) string { return fmt.Sprint(list, ".", i+1) }

// RecordsOf returns what one followed template gave to some records, each
// different part once. Their pages' addresses are not known.
func (t *Templates) RecordsOf(file string, records []record.Record) (found []record.Record) {
	seen := map[string]bool{}
	for _, r := range records {
		for _, part := range t.Parts(r.Fields) {
			if text := string(record.AppendJSON(nil, part.Fields)); part.File == file && !seen[text] {
				seen[text], found = true, append(found, record.Record{Source: r.Source + "#" + part.Path, Fields: part.Fields})
			}
		}
	}
	return found
}

// From returns the templates with another of their files as the root.
func (t *Templates) From(file string) *Templates {
	other := *t
	other.bundle.Root = file
	return &other
}

// Details returns the templates for the page behind each row, or nil.
func (t *Templates) Details() *Templates {
	if file := t.Root().Template().List().Details; file != "" {
		return t.From(resolve(t.bundle.Root, file))
	}
	return nil
}
