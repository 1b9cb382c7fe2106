package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/record"
)

// ListShape is that of the objects that Lists returns.
var ListShape = record.Shape{
	{Name: "list", Type: record.Int}, {Name: "heading"}, {Name: "rows", Type: record.Int},
	{Name: "columns", Kind: record.List}, {Name: "sample", Kind: record.List},
}

// Lists describes the lists, tables and embedded arrays of the pages, best first,
// as ExtractOptions.List numbers them. If there are none, the error wraps ErrNotLearned.
func Lists(ctx context.Context, in *Input, options ExtractOptions) (objects []record.Object, err error) {
	pages, err := in.Sample(ctx, induce.SampleSize)
	if err != nil {
		return nil, err
	}
	lists, err := induce.Lists(ctx, pages, options.Layout)
	if err == nil && lists == nil {
		err = notLearnedError{errors.New("found no list")}
	}
	for n, list := range lists {
		var heading any
		if list.Heading != "" {
			heading = list.Heading
		}
		objects = append(objects, record.Object{
			{Name: "list", Value: record.Float(float64(n + 1))}, {Name: "heading", Value: heading}, {Name: "rows", Value: record.Float(float64(list.Rows))},
			{Name: "columns", Value: anyOf(list.Columns)}, {Name: "sample", Value: anyOf(list.Sample)},
		})
	}
	return objects, err
}

func anyOf(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return values
}

// ParseFields reads the names of fields to ask for, each NAME or NAME:TYPE.
func ParseFields(names []string) (wanted []induce.Wanted, err error) {
	for _, text := range names {
		name, kind, _ := strings.Cut(text, ":")
		w := induce.Wanted{Name: strings.TrimSpace(name), Type: strings.ToLower(strings.TrimSpace(kind))}
		switch {
		case strings.TrimSpace(text) == "":
			continue
		case layout.Slug(w.Name) == "":
			return nil, fmt.Errorf("the field %q has no name", text)
		case w.Type != "" && !slices.Contains(record.TypeNames, w.Type):
			return nil, fmt.Errorf("the field %q has an unknown type: use %s", text, strings.Join(record.TypeNames, ", "))
		case slices.ContainsFunc(wanted, func(other induce.Wanted) bool { return other.Name == w.Name }):
			return nil, fmt.Errorf("the field %q is asked for twice", w.Name)
		}
		wanted = append(wanted, w)
	}
	if wanted == nil {
		return nil, errors.New("name at least one field")
	}
	return wanted, nil
}
