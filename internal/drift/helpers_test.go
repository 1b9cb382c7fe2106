package drift_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func compile(text string) *match.Program {
	return must(match.Compile(must(syntax.Parse("test.sift", text)), match.Limits{}))
}

// site names pages after a folder, so that old and new ones can differ in name.
func site(folder string, htmls ...string) (pages []drift.Page) {
	for i, html := range htmls {
		pages = append(pages, drift.Page{Source: fmt.Sprintf("%s/%d", folder, i), URL: "https://shop.example/", Doc: element.Scan([]byte(html))})
	}
	return pages
}

func example(name string) string { return filepath.Join("..", "..", "examples", name) }

func examplePages(folder string) (pages []drift.Page) {
	for _, path := range must(filepath.Glob(example(folder + "/*.html"))) {
		pages = append(pages, drift.Page{Source: path, Doc: element.Scan(must(os.ReadFile(path)))})
	}
	return pages
}

// extract returns every match, as it would come back from a file.
func extract(template string, pages []drift.Page) (records []record.Record) {
	program := compile(template)
	for _, p := range pages {
		for _, m := range must(program.Match(p.Doc, match.Options{URL: p.URL, All: true})).Matches {
			if !record.Absent(m.Fields) {
				records = append(records, record.Record{Source: p.Source, Fields: m.Fields})
			}
		}
	}
	return records
}

func parse(lines ...string) (records []record.Record) {
	for i, line := range lines {
		r := record.Record{Source: fmt.Sprint("old/", i)}
		if err := json.Unmarshal([]byte(line), &r.Fields); err != nil {
			panic(err)
		}
		records = append(records, r)
	}
	return records
}

// written returns each record's fields as JSON, with ' for ".
func written(records []record.Record) (lines []string) {
	for _, r := range records {
		lines = append(lines, strings.ReplaceAll(string(record.AppendJSON(nil, r.Fields)), `"`, `'`))
	}
	return lines
}

func check(template string, records []record.Record, pages []drift.Page) drift.Report {
	baseline := must(drift.NewBaseline(compile(template), records, false))
	checker := baseline.NewChecker()
	for _, p := range pages {
		checker.Add(must(baseline.Observe(p)))
	}
	return checker.Report()
}

func repair(template string, records []record.Record, pages []drift.Page) (text string, _ drift.Repair) {
	r := must(must(drift.NewBaseline(compile(template), records, false)).Repair(context.Background(), pages))
	if r.Template != nil {
		text = syntax.Print(r.Template)
	}
	return text, r
}

// A jar is a product of an invented shop.
type jar struct{ name, maker, price, sku, note string }

func jars(from, to int) (all []jar) {
	fruits := []string{"Fig", "Plum", "Quince", "Damson", "Medlar", "Bramble", "Sloe", "Rowan", "Pear", "Apricot"}
	kinds := []string{"jam", "jelly", "butter", "chutney", "curd", "cheese", "pickle", "syrup", "relish", "paste"}
	makers := []string{"Tinker Yard", "Orchard End", "Hob and Ladle", "Mill Lane Pantry"}
	for n := from; n < to; n++ {
		all = append(all, jar{
			fruits[n%10] + " " + kinds[(n+n/10)%10], makers[n%4], fmt.Sprintf("£%d.%02d", 3+n%7, n*7%100), fmt.Sprintf("JR-%d", 1000+37*n),
			fmt.Sprintf("Batch %d was stirred for %d minutes in a copper pan.", 100+n, 20+n),
		})
	}
	return all
}

const jarLayout = `<h1>{name}</h1><dl><dt>Maker</dt><dd>{maker}</dd><dt>Price</dt><dd>{price}</dd><dt>Code</dt><dd>{sku}</dd></dl><p class=note>{note}</p>`

const jarTemplate = `<segment><h1><variable name=name inner></segment>
<segment><dt>Maker</dt><dd><variable name=maker inner></segment>
<segment><dt>Price</dt><dd><variable name=price inner></segment>
<segment><dt>Code</dt><dd><variable name=sku inner></segment>
<segment><p match:class=note><variable name=note inner></segment>
`

// render lays out the jars, after any changes to each.
func render(folder, layout string, all []jar, changes ...func(i int, j *jar)) []drift.Page {
	var htmls []string
	for i, j := range all {
		for _, change := range changes {
			change(i, &j)
		}
		htmls = append(htmls, strings.NewReplacer("{name}", j.name, "{maker}", j.maker, "{price}", j.price, "{sku}", j.sku, "{note}", j.note).Replace(layout))
	}
	return site(folder, htmls...)
}

func jarRecords(all []jar, changes ...func(int, *jar)) []record.Record {
	return extract(jarTemplate, render("old", jarLayout, all, changes...))
}

func dearer(i int, j *jar) { j.price = j.price[:len(j.price)-2] + "99" }
