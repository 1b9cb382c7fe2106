package follow

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// sampleSize is how many pages of a linked template are fetched to check it.
const sampleSize = 20

// A Sample is what it takes to check or repair one template.
type Sample struct {
	*Templates
	// Field leads to it from the first template, and is "" for that and for a list's details.
	Field   string
	Pages   []page.Page
	Records []record.Record
}

// A target is a link on one of a sample's pages.
type target struct {
	file, field, url string
	from             page.Page
	// part is the Source of its earlier record.
	part string
}

// Linked fetches a sample for each template that this one follows, and for its
// details. program finds the links, and may be a repair of the template. get
// reports false for a page that it could not fetch.
func (s Sample) Linked(ctx context.Context, program *match.Program, get func(from page.Page, url string) (page.Page, bool)) (samples []Sample) {
	byFile, seen := map[string][]target{}, map[[2]string]bool{}
	for _, t := range s.targets(program) {
		if id := [2]string{t.file, withoutFragment(t.url)}; page.IsURL(t.url) && !seen[id] {
			seen[id], byFile[t.file] = true, append(byFile[t.file], t)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		targets := byFile[file]
		linked := Sample{Templates: s.From(file), Field: strings.Trim(s.Field+"."+targets[0].field, "."), Records: s.earlier(file, targets)}
		for i, n := 0, min(len(targets), sampleSize); i < n && ctx.Err() == nil; i++ {
			t := targets[i*len(targets)/n]
			if p, ok := get(t.from, t.url); ok {
				linked.Pages = append(linked.Pages, p)
			}
		}
		if len(linked.Pages) > 0 {
			samples = append(samples, linked)
		}
	}
	return samples
}

func (s Sample) targets(program *match.Program) (targets []target) {
	gathering, _ := s.Gathering() // nil has no details
	for _, p := range s.Pages {
		var walk func(field, at string, value any)
		walk = func(field, at string, value any) {
			switch value := value.(type) {
			case match.Link:
				targets = append(targets, target{resolve(s.bundle.Root, value.Template), field[1:], value.URL, p, p.Source + "#" + at[1:]})
			case record.Object:
				for _, inner := range value {
					walk(field+"."+inner.Name, at+"."+inner.Name, inner.Value)
				}
			case []any:
				for i, item := range value {
					walk(field, itemPath(at, i), item)
				}
			}
		}
		result, _ := program.Match(p.Scan(), match.Options{URL: p.URL}) // a page past the limits has no links
		for _, found := range result.Matches {
			walk("", "", found.Fields)
			if gathering != nil && gathering.HasDetails {
				for _, row := range gathering.Rows([]record.Object{found.Fields}) {
					targets = append(targets, target{file: s.Details().bundle.Root, url: gathering.LinkOf(row, p.URL), from: p})
				}
			}
		}
	}
	return targets
}

// earlier returns a linked template's earlier records, under their pages' addresses where those are known.
func (s Sample) earlier(file string, targets []target) (records []record.Record) {
	if gathering, _ := s.Gathering(); targets[0].part == "" {
		for _, r := range s.Records {
			records = append(records, record.Record{Source: gathering.LinkOf(r.Fields, r.Source), Fields: r.Fields})
		}
		return records
	}
	addresses := map[string]string{}
	for _, t := range targets {
		addresses[t.part] = t.url
	}
	records = s.RecordsOf(file, s.Records)
	for i, r := range records {
		if address, ok := addresses[r.Source]; ok {
			records[i].Source = address
		}
	}
	return records
}

// Regroup makes a record for each list page of records that are its rows. Others stay as they are.
func (t *Templates) Regroup(records []record.Record) (pages []record.Record) {
	list, places := t.Root().Shape().ListName(), map[string]int{}
	for _, r := range records {
		if _, isPage := r.Fields.Get(list); isPage || list == "" {
			return records
		}
		if _, known := places[r.Source]; !known {
			places[r.Source], pages = len(pages), append(pages, record.Record{Source: r.Source, Fields: record.Object{{Name: list, Value: []any{}}}})
		}
		items := &pages[places[r.Source]].Fields[0]
		items.Value = append(items.Value.([]any), r.Fields)
	}
	return pages
}

// MovedTo returns the bundle with another file as its root, and the rest beside that under names that begin with its own.
func (b Bundle) MovedTo(root string) (Bundle, error) {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) + "." }
	moved := Bundle{Root: filepath.ToSlash(root), Files: map[string]string{}}
	names := map[string]string{b.Root: path.Base(moved.Root)}
	for i, file := range slices.Sorted(maps.Keys(b.Files)) {
		name := stem(moved.Root) + strings.TrimPrefix(path.Base(file), stem(b.Root))
		if slices.Contains(slices.Collect(maps.Values(names)), name) {
			name = fmt.Sprint(stem(moved.Root), i, ".", path.Base(file))
		}
		if file != b.Root {
			names[file] = name
		}
	}
	for file, text := range b.Files {
		template, err := syntax.Parse(file, text)
		if err != nil {
			return moved, err
		}
		syntax.Walk(template.Nodes, func(n *syntax.Node) bool {
			references := []*string{&n.Field.Follow, &n.Details}
			for i := range n.Binds {
				references = append(references, &n.Binds[i].Follow)
			}
			for _, reference := range references {
				if *reference != "" {
					*reference = names[resolve(file, *reference)]
				}
			}
			return true
		})
		moved.Files[path.Join(path.Dir(moved.Root), names[file])] = syntax.Print(template)
	}
	moved.Root = path.Clean(moved.Root)
	return moved, nil
}
