package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
	"github.com/websift/websift/internal/userfile"
)

// Learning by example reads at most this many pages with examples, and as many without.
const examplePages = 40

// exampleFlags give learn its examples.
type exampleFlags struct {
	pairs, types []string
	file         string
	isFileNamed  func() bool

	// records without a source are about the first page.
	records []record.Record
	keep    map[string]syntax.Binding
}

func (f *exampleFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.pairs, "example", nil, "a value on the first page, as `NAME=VALUE`; repeat a name for a list, write LIST.NAME for rows")
	flags.StringVar(&f.file, "examples", "", "read examples from `FILE`: records as JSON lines, CSV or xlsx")
	flags.StringArrayVar(&f.types, "type", nil, "convert a field, as `NAME=TYPE`: "+strings.Join(record.TypeNames, ", "))
	f.isFileNamed = func() bool { return flags.Changed("examples") }
}

func (f *exampleFlags) given() bool { return f.isFileNamed() || f.pairs != nil }

func (f *exampleFlags) read() (err error) {
	if f.isFileNamed() {
		if f.records, err = userfile.Records(f.file); err != nil {
			return err
		}
	}
	if f.pairs != nil {
		fields, err := learn.ParsePairs(f.pairs)
		if err != nil {
			return fmt.Errorf("--example %w", err)
		}
		f.records = append(f.records, record.Record{Fields: fields})
	}
	f.keep = map[string]syntax.Binding{}
	for _, pair := range f.types {
		path, name, _ := strings.Cut(pair, "=")
		path, name = strings.TrimSpace(path), strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(record.TypeNames, name) {
			return fmt.Errorf("--type %s: write NAME=TYPE, where the type is one of %s", pair, strings.Join(record.TypeNames, ", "))
		}
		if !slices.ContainsFunc(f.records, func(r record.Record) bool { return hasPath(r.Fields, path) }) {
			return fmt.Errorf("--type %s: no example has a field %s", pair, path)
		}
		f.keep[path] = syntax.Binding{Type: name}
	}
	return nil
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
func (f *exampleFlags) pages(a *app, inputs *page.Inputs) (pages []*learn.Page, examples []record.Record, err error) {
	sample, err := samplePages(a, inputs, examplePages)
	if err != nil {
		return nil, nil, err
	}
	byPath := map[string]*learn.Page{}
	add := func(p page.Page) *learn.Page {
		path := absolute(p.Source)
		if byPath[path] == nil {
			byPath[path] = learn.NewPage(p.Source, p.URL, p.Scan())
			pages = append(pages, byPath[path])
		}
		return byPath[path]
	}
	sampled := map[string]page.Page{}
	for _, p := range sample {
		sampled[absolute(p.Source)] = p
	}
	var missing []string
	for records := f.records; len(records) > 0; {
		batch := records[:min(len(records), examplePages)]
		if err := f.fetchMissing(a, inputs, batch, sampled); err != nil {
			return nil, nil, err
		}
		for _, r := range batch {
			p, found := f.pageOf(r, sample[0], sampled)
			switch {
			case !found && len(pages) < examplePages:
				missing = append(missing, r.Source)
			case found && (len(pages) < examplePages || r.Source == "" || byPath[absolute(p.Source)] != nil):
				examples = append(examples, record.Record{Source: add(p).Source, Fields: r.Fields})
			}
		}
		if records = records[len(batch):]; len(pages) >= examplePages && len(records) > 0 {
			// Only the values on the command line, which come last, still count.
			if records = records[len(records)-1:]; records[0].Source != "" {
				break
			}
		}
	}
	if examples == nil {
		return nil, nil, fmt.Errorf("%s: no example is about one of the inputs: the first is about %s, and the first input is %s", f.file, missing[0], sample[0].Source)
	}
	if missing != nil {
		a.warnf("warning: %s: passing over %d of the examples, whose pages are not among the inputs, such as %s", f.file, len(missing), missing[0])
	}
	for _, p := range sample {
		add(p)
	}
	return pages, examples, nil
}

// spellings returns what a source may mean: a path from here, or from the examples file.
func (f *exampleFlags) spellings(source string) []string {
	if page.IsURL(source) || filepath.IsAbs(source) {
		return []string{source}
	}
	source = filepath.FromSlash(source)
	return []string{source, filepath.Join(filepath.Dir(f.file), source), strings.ReplaceAll(source, `\`, string(filepath.Separator))}
}

func (f *exampleFlags) pageOf(r record.Record, first page.Page, known map[string]page.Page) (page.Page, bool) {
	if r.Source == "" {
		return first, true
	}
	for _, source := range f.spellings(r.Source) {
		if p, ok := known[absolute(source)]; ok {
			return p, true
		}
	}
	return page.Page{}, false
}

// fetchMissing reads the pages of examples that the sample left out.
func (f *exampleFlags) fetchMissing(a *app, inputs *page.Inputs, records []record.Record, known map[string]page.Page) error {
	var sources []string
	for _, r := range records {
		if _, found := f.pageOf(r, page.Page{}, known); !found {
			sources = append(sources, f.spellings(r.Source)...)
		}
	}
	if sources == nil {
		return nil
	}
	found, err := inputs.Find(a.ctx, sources)
	for _, p := range found {
		known[absolute(p.Source)] = p
	}
	return err
}

func absolute(source string) string {
	if path, err := filepath.Abs(source); err == nil && source != "-" && !page.IsURL(source) {
		return path
	}
	return source
}
