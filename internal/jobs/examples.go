package jobs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// Learning by example reads at most this many pages with examples, and as many without.
const examplePages = 40

// Examples are values that a template should find.
type Examples struct {
	// Records without a source are about the first page.
	Records []record.Record
	// File is where they were read from, if anywhere. Sources may be relative to it.
	File string
	// Types holds a name of record.TypeNames for some paths.
	Types map[string]string
}

// ParseTypes reads pairs of the form NAME=TYPE.
func ParseTypes(pairs []string) (map[string]string, error) {
	types := map[string]string{}
	for _, pair := range pairs {
		path, name, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("%s: write NAME=TYPE, where the type is one of %s", pair, strings.Join(record.TypeNames, ", "))
		}
		types[strings.TrimSpace(path)] = strings.ToLower(strings.TrimSpace(name))
	}
	return types, nil
}

func (e Examples) name() string { return cmp.Or(e.File, "the examples") }

func (e Examples) conversions() (map[string]syntax.Binding, error) {
	keep := map[string]syntax.Binding{}
	for _, path := range slices.Sorted(maps.Keys(e.Types)) {
		name := e.Types[path]
		if !slices.Contains(record.TypeNames, name) {
			return nil, fmt.Errorf("%s=%s: the type is one of %s", path, name, strings.Join(record.TypeNames, ", "))
		}
		if !slices.ContainsFunc(e.Records, func(r record.Record) bool { return hasPath(r.Fields, path) }) {
			return nil, fmt.Errorf("%s=%s: no example has a field %s", path, name, path)
		}
		keep[path] = syntax.Binding{Type: name}
	}
	return keep, nil
}

func hasPath(value any, path string) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return hasPath(item, path) })
	case record.Object:
		return slices.ContainsFunc(value, func(field record.Field) bool {
			rest, inside := strings.CutPrefix(path, field.Name+".")
			return field.Name == path || inside && hasPath(field.Value, rest)
		})
	}
	return false
}

// pages reads the pages that the examples name and a sample of the rest, and
// returns the examples with their sources spelled as the pages'.
func (e Examples) pages(ctx context.Context, in *Input) (pages []*learn.Page, examples []record.Record, err error) {
	sample, err := in.Sample(ctx, examplePages)
	if err != nil {
		return nil, nil, err
	}
	byPath := map[string]*learn.Page{}
	add := func(p page.Page) *learn.Page {
		path := page.Canonical(p.Source)
		if byPath[path] == nil {
			byPath[path] = learn.NewPage(p.Source, p.URL, p.Scan())
			pages = append(pages, byPath[path])
		}
		return byPath[path]
	}
	sampled := map[string]page.Page{}
	for _, p := range sample {
		sampled[page.Canonical(p.Source)] = p
	}
	var missing []string
	for records := e.Records; len(records) > 0; {
		batch := records[:min(len(records), examplePages)]
		if err := e.fetchMissing(ctx, in, batch, sampled); err != nil {
			return nil, nil, err
		}
		for _, r := range batch {
			p, found := e.pageOf(r, sample[0], sampled)
			switch {
			case !found && len(pages) < examplePages:
				missing = append(missing, r.Source)
			case found && (len(pages) < examplePages || r.Source == "" || byPath[page.Canonical(p.Source)] != nil):
				examples = append(examples, record.Record{Source: add(p).Source, Fields: r.Fields})
			}
		}
		if records = records[len(batch):]; len(pages) >= examplePages && len(records) > 0 {
			// Only values about the first page, which come last, still count.
			if records = records[len(records)-1:]; records[0].Source != "" {
				break
			}
		}
	}
	if examples == nil {
		return nil, nil, fmt.Errorf("%s: no example is about one of the inputs: the first is about %s, and the first input is %s", e.name(), missing[0], sample[0].Source)
	}
	if missing != nil {
		in.tellf(Caveat, "", "%s: passing over %d of the examples, whose pages are not among the inputs, such as %s", e.name(), len(missing), missing[0])
	}
	for _, p := range sample {
		add(p)
	}
	return pages, examples, nil
}

// spellings returns what a source may mean: a path from here, or from the examples file.
func (e Examples) spellings(source string) []string {
	if page.IsURL(source) || filepath.IsAbs(source) {
		return []string{source}
	}
	source = filepath.FromSlash(source)
	return []string{source, filepath.Join(filepath.Dir(e.File), source), strings.ReplaceAll(source, `\`, string(filepath.Separator))}
}

func (e Examples) pageOf(r record.Record, first page.Page, known map[string]page.Page) (page.Page, bool) {
	if r.Source == "" {
		return first, true
	}
	for _, source := range e.spellings(r.Source) {
		if p, ok := known[page.Canonical(source)]; ok {
			return p, true
		}
	}
	return page.Page{}, false
}

// fetchMissing reads the pages of examples that the sample left out.
func (e Examples) fetchMissing(ctx context.Context, in *Input, records []record.Record, known map[string]page.Page) error {
	var sources []string
	for _, r := range records {
		if _, found := e.pageOf(r, page.Page{}, known); !found {
			sources = append(sources, e.spellings(r.Source)...)
		}
	}
	if sources == nil {
		return nil
	}
	found, err := in.Find(ctx, sources)
	for _, p := range found {
		known[page.Canonical(p.Source)] = p
	}
	return err
}
