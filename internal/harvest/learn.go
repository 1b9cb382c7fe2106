package harvest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// Learning says what is asked of templates that are learned.
type Learning struct {
	jobs.ExtractOptions
	Paginate, Details bool
	// Key names the field that identifies a row, or is "".
	Key string
	// Afresh passes over the templates of earlier runs.
	Afresh bool `json:"-"`
}

// origin is equal for requests that may share a template.
func (l Learning) origin(more ...any) string {
	text, _ := json.Marshal([]any{l, more}) // only plain data
	return fmt.Sprintf("%.16x", sha256.Sum256(text))
}

// detailSample is how many rows' pages are learned from. Until then a killed run keeps nothing.
const detailSample = 16

const listFile = "extract.sift"

func (h *Harvest) recallOrLearn(ctx context.Context, template *crawl.Template) error {
	template.Origin = h.options.Learning.origin(h.plan.URLs(), h.options.Settings.Fetch.Render)
	earlier, err := crawl.Learned(ctx, h.db, template.Origin)
	if err != nil {
		return err
	}
	if earlier != nil {
		if template.Name = earlier.Name; !h.options.Learning.Afresh {
			template.Bundle = earlier.Bundle
			return nil
		}
	}
	l := &learner{Harvest: h, Learning: h.options.Learning}
	if l.preview, h.local, err = h.plan.Preview(h.db, h.local); err != nil {
		return err
	}
	h.cleanups = append(h.cleanups, l.preview.Close)
	template.Bundle, err = l.learn(ctx)
	return err
}

// A learner makes the templates from the list's first pages.
type learner struct {
	*Harvest
	Learning
	preview *crawl.Preview
	// first is the answer for the list's first page.
	first *fetch.Response
	pages []page.Page
	list  *match.Program
	rows  []record.Object
	// sampled are the rows' pages that were learned from.
	sampled []page.Page
}

func (l *learner) learn(ctx context.Context) (follow.Bundle, error) {
	bundle := follow.Bundle{Root: listFile, Files: map[string]string{}}
	asked := l.askOfList()
	if err := l.learnList(ctx); err != nil {
		return bundle, err
	}
	directive := &syntax.Node{Op: syntax.OpList, Paginate: l.Paginate, Key: l.Key, Fields: namesOf(asked)}
	shape := l.list.Shape().Rows()
	if l.Details && l.askOfDetails(asked) {
		link := linkField(shape, l.rows, l.pages[0].URL)
		details, err := l.learnDetails(ctx, link)
		if err != nil {
			return bundle, err
		}
		directive.Link, directive.Details = link, DetailsFile(listFile)
		bundle.Files[directive.Details] = syntax.Print(&syntax.Template{Nodes: details.Template().Nodes})
		shape = append(slices.Clip(shape), details.Shape()...)
	}
	if err := checkKey(l.Key, shape); err != nil {
		return bundle, err
	}
	bundle.Files[listFile] = syntax.Print(&syntax.Template{Nodes: append([]*syntax.Node{directive}, l.list.Template().Nodes...)})
	return bundle, nil
}

// checkKey reports a key that is none of the rows' fields.
func checkKey(key string, rows record.Shape) error {
	if names := rows.Names(); key != "" && !slices.Contains(names, key) {
		slices.Sort(names)
		return fmt.Errorf("--key: there is no field %q; the fields are %s", key, strings.Join(slices.Compact(names), ", "))
	}
	return nil
}

// learnList learns from the first page, as extract does without going on, and
// from the second too if that has no rows otherwise.
func (l *learner) learnList(ctx context.Context) (err error) {
	var first page.Page
	if l.first, err = l.preview.Seed(ctx); err == nil {
		first, err = l.first.WholePage()
	}
	if err != nil {
		return err
	}
	l.pages = []page.Page{first}
	tell := l.tell
	if l.Details && l.Fields != nil { // what the list lacks may yet be found
		tell = nil
	}
	if l.list, err = l.listOf(ctx, tell); err != nil {
		return err
	}
	l.rows = rowsOn(ctx, l.list, first)
	next := l.first.NextPage(first, first.Scan())
	if !l.Paginate || l.options.Settings.MaxLists == 1 || !page.IsURL(next) {
		return nil
	}
	second, err := l.fetch(ctx, next, true)
	if err != nil { // the crawl tells of it
		return ctx.Err()
	}
	if l.pages = append(l.pages, second); len(rowsOn(ctx, l.list, second)) == 0 {
		if both, err := l.listOf(ctx, nil); err == nil && len(rowsOn(ctx, both, second)) > 0 && len(rowsOn(ctx, both, first)) >= len(l.rows) {
			l.list = both
		}
	}
	l.rows = append(rowsOn(ctx, l.list, first), rowsOn(ctx, l.list, second)...)
	return nil
}

// listOf leaves out the page's own fields, which would make a row change with the page that it is on.
func (l *learner) listOf(ctx context.Context, tell func(jobs.Notice)) (*match.Program, error) {
	learned, err := jobs.Extract(ctx, jobs.Held(tell, l.pages...), l.ExtractOptions)
	if err != nil {
		return nil, err
	}
	// Reading the pages tells of the items that the template leaves out.
	if err := learned.Each(ctx, func(page.Page, record.Object) error { return nil }); err != nil {
		return nil, err
	}
	list := learned.Program.Shape().ListName()
	if list == "" {
		return learned.Program, nil
	}
	nodes := slices.DeleteFunc(slices.Clone(learned.Program.Template().Nodes), func(n *syntax.Node) bool {
		binds := n.Op.IsDirective()
		syntax.Walk([]*syntax.Node{n}, func(n *syntax.Node) bool {
			binds = binds || n.Field.Name == list
			return !binds
		})
		return !binds
	})
	return match.Compile(&syntax.Template{Name: listFile, Nodes: nodes}, match.Limits{})
}

func rowsOn(ctx context.Context, program *match.Program, p page.Page) (rows []record.Object) {
	for _, fields := range (jobs.MatchOptions{Program: program}).Page(ctx, p).Records {
		rows = append(rows, program.Shape().RowsOf(fields)...)
	}
	return rows
}

func (l *learner) fetch(ctx context.Context, address string, isList bool) (page.Page, error) {
	response, err := l.preview.Get(ctx, l.first.Link(address), isList)
	if err != nil {
		return page.Page{}, err
	}
	return response.WholePage()
}

// linkField returns the field that leads most rows to pages of their own, or "".
func linkField(shape record.Shape, rows []record.Object, base string) (best string) {
	most := 0
	for _, column := range shape {
		pages := map[string]bool{}
		for _, row := range rows {
			text := row.Key(column.Name)
			if address, _ := page.Resolve(base, text); (page.IsURL(text) || strings.HasPrefix(text, "/")) && crawl.HasDetails(address) {
				pages[address] = true
			}
		}
		// The usual name wins unless it is far behind.
		score := len(pages)
		if column.Name == shape.Link() {
			score *= 2
		}
		if score > most && column.Kind == record.Scalar && !strings.Contains(column.Name, "image") {
			best, most = column.Name, score
		}
	}
	return best
}

func (l *learner) learnDetails(ctx context.Context, link string) (*match.Program, error) {
	if link == "" {
		return nil, fmt.Errorf("--details: the rows have no links to open; their fields are %s", strings.Join(l.list.Shape().Rows().Names(), ", "))
	}
	pages, rows, failure := l.sample(ctx, link)
	if l.sampled = pages; len(pages) == 0 {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("--details: none of the rows' pages could be read: %w", failure))
	}
	options := l.ExtractOptions
	options.List, options.Layout = "", 0 // they are about the list's pages
	learned, err := jobs.Extract(ctx, jobs.Held(nil, pages...), options)
	if err != nil {
		return nil, fmt.Errorf("--details: on the rows' pages, %w", err)
	}
	nodes := syntax.Clone(learned.Program.Template().Nodes)
	rename(nodes, namesBeside(ctx, l.list.Shape().Rows(), rows, learned.Program, pages))
	return match.Compile(&syntax.Template{Name: DetailsFile(listFile), Nodes: nodes}, match.Limits{})
}

// sample fetches the pages of rows from all over the list's first pages, and returns each with its row.
func (l *learner) sample(ctx context.Context, link string) (pages []page.Page, rows []record.Object, failure error) {
	type pick struct {
		row     record.Object
		address string
		page    page.Page
		err     error
	}
	var linked, picks []*pick
	seen := map[string]bool{}
	for _, row := range l.rows {
		address, _ := page.Resolve(l.pages[0].URL, row.Key(link))
		if bare, _, _ := strings.Cut(address, "#"); row.Key(link) != "" && crawl.HasDetails(address) && !seen[bare] {
			seen[bare], linked = !l.options.Settings.Fetch.Render, append(linked, &pick{row: row, address: address})
		}
	}
	var fetches errgroup.Group
	fetches.SetLimit(l.local.Concurrency)
	for i, n := 0, min(len(linked), detailSample); i < n; i++ {
		p := linked[i*len(linked)/n]
		picks = append(picks, p)
		fetches.Go(func() error {
			p.page, p.err = l.fetch(ctx, p.address, false)
			return p.err
		})
	}
	failure = fetches.Wait()
	for _, p := range picks {
		if p.err == nil {
			pages, rows = append(pages, p.page), append(rows, p.row)
		}
	}
	return pages, rows, failure
}

// namesBeside renames the details' fields so that one which repeats a field of
// the list has its name, and so shares its column, and no other does.
func namesBeside(ctx context.Context, list record.Shape, rows []record.Object, details *match.Program, pages []page.Page) map[string]string {
	found := make([]record.Object, len(pages))
	for i, p := range pages {
		if records := (jobs.MatchOptions{Program: details}).Page(ctx, p).Records; len(records) > 0 {
			found[i] = records[0]
		}
	}
	compare := func(ours, theirs record.Column) (same, differ int) {
		for i, fields := range found {
			switch a, b := rows[i].Key(ours.Name), fields.Key(theirs.Name); {
			case a == "" || b == "":
			case strings.EqualFold(a, b) && ours.Kind == theirs.Kind:
				same++
			default:
				differ++
			}
		}
		return same, differ
	}
	names, shape := map[string]string{}, details.Shape()
	for _, theirs := range shape {
		name := theirs.Name
		if same, differ := compare(list.Column(name), theirs); list.Column(name).Name != "" && same >= 4*differ {
			continue
		}
		if i := slices.IndexFunc(list, func(ours record.Column) bool {
			same, differ := compare(ours, theirs)
			return same > 4*differ && same > 1
		}); i >= 0 && theirs.Type == record.Text && theirs.Kind == record.Scalar && list[i].Type == record.Text {
			name = list[i].Name
		} else {
			for list.Column(name).Name != "" || name != theirs.Name && shape.Column(name).Name != "" {
				name = "details_" + name
			}
		}
		names[theirs.Name] = name
	}
	return names
}

// rename leaves the fields inside lists alone.
func rename(nodes []*syntax.Node, names map[string]string) {
	syntax.Walk(nodes, func(n *syntax.Node) bool {
		isList := n.Field.Name != "" && (n.Op == syntax.OpRepeated || n.Op == syntax.OpEach)
		n.Field.Name = cmp.Or(names[n.Field.Name], n.Field.Name)
		for i, b := range n.Binds {
			n.Binds[i].Name = cmp.Or(names[b.Name], b.Name)
		}
		return !isList
	})
}
