package websift_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/websift/websift"
)

func pagesLike(layout string) (pages []websift.Page) {
	for i, job := range [][3]string{{"Baker", "£24,000", "Orle"}, {"Miller", "£31,500", "Wend"}, {"Carter", "£19,000", "Fenby"}} {
		pages = append(pages, websift.Page{URL: fmt.Sprint("https://jobs.example/", i), HTML: fmt.Appendf(nil, layout, job[0], job[1], job[2])})
	}
	return pages
}

var (
	board      = pagesLike(`<h1>%s</h1><p><b>Salary:</b> %s</p><p><b>Town:</b> %s</p>`)
	redesigned = pagesLike(`<h2 class=role>%s</h2><dl><dt>Pay<dd>%s<dt>Based in<dd>%s</dl>`)
	posting    = websift.MustCompile(`<segment><h1><variable name=title></segment><segment>Salary:</b><variable name=salary></segment>`)
)

func ExampleRead() {
	story := websift.Page{HTML: []byte(`<nav><a href=/>Home</a></nav><article><h1>Otters return</h1>
		<p>Three otters were seen at the <em>old weir</em> at dusk last week, for the first time in forty years.</p></article>`)}
	for reading, err := range websift.Read(context.Background(), []websift.Page{story}, websift.ReadOptions{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(reading.Title)
		fmt.Println(reading.Text)
	}
	// Output:
	// Otters return
	// Three otters were seen at the *old weir* at dusk last week, for the first time in forty years.
}

func ExampleTables() {
	report := websift.Page{HTML: []byte(`<table><caption>Rainfall</caption><tr><th>Town<th>May<tr><td>Orle<td>41<tr><td>Wend<td>38</table>`)}
	for table, err := range websift.Tables(context.Background(), []websift.Page{report}, websift.TablesOptions{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(table.Title, table.Columns, table.Rows)
	}
	// Output: Rainfall [Town May] [[Orle 41] [Wend 38]]
}

func ExampleExtract() {
	options := websift.ExtractOptions{Fields: []string{"title", "location", "salary:price"}}
	for record, err := range websift.Extract(context.Background(), []websift.Page{board[0], redesigned[1]}, options) {
		if err != nil {
			log.Fatal(err)
		}
		line, _ := json.Marshal(record)
		fmt.Println(string(line))
	}
	// Output:
	// {"source":"https://jobs.example/0","fields":{"title":"Baker","location":"Orle","salary":{"amount":"24000","currency":"GBP"}}}
	// {"source":"https://jobs.example/1","fields":{"title":"Miller","location":"Wend","salary":{"amount":"31500","currency":"GBP"}}}
}

func ExampleLearnTemplate() {
	template, _, err := websift.LearnTemplate(context.Background(), board[1:], websift.LearnOptions{
		Examples: []websift.Example{{Page: board[0], Fields: map[string]any{"pay": "£24,000"}}},
		Types:    map[string]string{"pay": "price"},
	})
	if err != nil {
		log.Fatal(err)
	}
	record, _ := template.Match(board[2])
	fmt.Println(template.Fields()[0].Type, record.Fields["pay"])
	// Output: price {19000 GBP}
}

func ExampleMatch() {
	template, err := websift.CompileFS(fstest.MapFS{
		"list.sift": {Data: []byte(`<a bind:href=job follow:href=job.sift>`)},
		"job.sift":  {Data: []byte(`<h1><variable name=title>`)},
	}, "list.sift")
	if err != nil {
		log.Fatal(err)
	}
	// web.Client.Link fetches over the network.
	fetch := func(_ context.Context, url, _ string) (websift.Page, error) { return board[url[len(url)-1]-'0'], nil }
	list := websift.Page{URL: "https://jobs.example/", HTML: []byte(`<a href=0>One</a><a href=2>Two</a>`)}
	for record, err := range websift.Match(context.Background(), template, []websift.Page{list}, websift.MatchOptions{All: true, Fetch: fetch}) {
		fmt.Println(record.Fields["job"], err)
	}
	// Output:
	// map[title:Baker] <nil>
	// map[title:Carter] <nil>
}

func ExampleProducts() {
	shop := websift.Page{HTML: []byte(`<h1>Copper kettle</h1><p class=price><del>£40.00</del> £30.00</p><button>Add to basket</button>`)}
	for product, err := range websift.Products(context.Background(), []websift.Page{shop}, websift.ProductOptions{}) {
		fmt.Println(product.Name, product.Price, product.Currency, err)
	}
	// Output: Copper kettle 30.00 GBP <nil>
}

func ExampleCheck() {
	report, err := websift.Check(context.Background(), posting, redesigned, websift.CheckOptions{})
	fmt.Println(report.Drift, report.Findings[0].Kind, err)
	// Output: true unmatched <nil>
}

func ExampleRepair() {
	earlier, _ := posting.Match(board[0])
	mended, report, err := websift.Repair(context.Background(), posting, redesigned, websift.RepairOptions{Records: []websift.Record{earlier}})
	if err != nil {
		log.Fatal(err)
	}
	record, _ := mended.Match(redesigned[1])
	fmt.Println(report.Lost, record.Fields)
	// Output: [] map[salary:£31,500 title:Miller]
}

func ExampleRecord_All() {
	record, _ := posting.Match(board[0])
	for name, value := range record.All() {
		fmt.Println(name, value)
	}
	// Output:
	// title Baker
	// salary £24,000
}

func TestARecordThatWasEditedKeepsItsOrder(t *testing.T) {
	record, err := websift.MustCompile(`<h1><variable name=z></h1><repeated name=rows><b><variable name=y></b><variable name=a></repeated>`).
		Match(websift.Page{HTML: []byte(`<h1>1</h1><b>2</b>3`)})
	if err != nil {
		t.Fatal(err)
	}
	record.Fields["z"], record.Fields["added"] = 5, true
	if got, _ := json.Marshal(record); string(got) != `{"source":"","fields":{"z":5,"rows":[{"y":"2","a":"3"}],"added":true}}` {
		t.Errorf("%s", got)
	}
}

func TestAFailedPageStopsNoOtherAndALoopMayEnd(t *testing.T) {
	pages := []websift.Page{{Source: "empty"}, board[0], redesigned[1], board[2]}
	var got []string
	for record, err := range websift.Match(t.Context(), posting, pages, websift.MatchOptions{}) {
		got = append(got, fmt.Sprint(record.Fields["title"], " ", errors.Is(err, websift.ErrNoMatch), " ", err != nil))
	}
	if want := "<nil> false true, Baker false false, <nil> true true, Carter false false"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
	for _, pages := range [][]websift.Page{pages, pages[1:], pages[2:]} {
		for range websift.Match(t.Context(), posting, pages, websift.MatchOptions{}) {
			break // the runtime panics if the iterator goes on
		}
	}
	ended, end := context.WithCancel(t.Context())
	end()
	for _, err := range websift.Extract(ended, board, websift.ExtractOptions{}) {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after the context's end, got %v", err)
		}
	}
}

func TestATemplateTellsItsWarnings(t *testing.T) {
	if got := websift.MustCompile(`<a bnd:href=link>`).Warnings(); len(got) != 1 || !strings.Contains(got[0], "bind:href") {
		t.Errorf("%q", got)
	}
}

func TestNoDatabaseOrBrowserIsLinked(t *testing.T) {
	imported, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(imported), "internal/jobs") {
		t.Fatal(err)
	}
	for _, heavy := range []string{"internal/store", "internal/fetch", "internal/browser", "sqlite", "pgx", "riverqueue"} {
		if strings.Contains(string(imported), heavy) {
			t.Errorf("the package imports %s", heavy)
		}
	}
}
