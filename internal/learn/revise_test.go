package learn_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func spotOf(t *testing.T, p *learn.Page, text string) learn.Spot {
	t.Helper()
	for i := range p.Doc.Len() {
		if p.Doc.HasText(i, text) {
			return learn.Spot{From: i, To: i + 1}
		}
	}
	t.Fatalf("page %s has no text %q", p.Source, text)
	return learn.Spot{}
}

func exampleOf(p *learn.Page, name string, value any) []record.Record {
	return []record.Record{{Source: p.Source, Fields: record.Object{{Name: name, Value: value}}}}
}

// The cheapest rule for most of these pages takes the roads of the few without a shore.
func TestRevisionsKeepOtherPages(t *testing.T) {
	const sheet = `<h3>Shore:</h3><div class=data>%s</div><h3>Roads:</h3><div class=data><p class=fact>%d km</p></div>`
	html := []string{fmt.Sprintf(sheet, `<p>North Isle: <span>4 km</span></p><p>South Isle: <span>6 km</span></p>`, 9)}
	var settled []learn.Settled
	for i := 1; i < 30; i++ {
		shore := fmt.Sprintf("%d km", 10*i)
		if i%11 == 0 {
			shore = "none (inland)"
		}
		html = append(html, fmt.Sprintf(sheet, "<p class=fact>"+shore+"</p>", 700+i))
		settled = append(settled, learn.Settled{Source: fmt.Sprint(i), Value: shore, Example: func() any { return shore }})
	}
	pages := pagesOf(html...)
	old, _ := syntax.Parse("old", `<segment>Shore:</h3><div><variable name=shore inner></segment>`)
	for name, c := range map[string]struct {
		learn func(context.Context, string, []*learn.Page, []record.Record, []learn.Settled, learn.Options) (learn.FieldReport, error)
		after []*syntax.Node
	}{"revise": {learn.Revise, nil}, "exception": {learn.Exception, old.Nodes}} {
		report, err := c.learn(t.Context(), "shore", pages, exampleOf(pages[0], "shore", spotOf(t, pages[0], "4 km")), settled, learn.Options{})
		if err != nil {
			t.Fatal(err)
		}
		template := &syntax.Template{Nodes: slices.Concat(report.Segments, c.after)}
		for i, s := range append([]learn.Settled{{Value: "4 km"}}, settled...) {
			if got := extract(t, template, html[i]); got != fmt.Sprintf(`{"shore":%q}`, s.Value) {
				t.Errorf("%s: page %d gives %s\n%s", name, i, got, syntax.Print(template))
			}
		}
	}
}

func TestUnwantedLastItem(t *testing.T) {
	const html = `<ul class=tags><li class=tag>red<li class=tag>tin<li class=more>See all</ul>`
	pages := pagesOf(html)
	items := []any{spotOf(t, pages[0], "red"), spotOf(t, pages[0], "tin")}
	options := learn.Options{Gapless: true, Unwanted: map[string][]learn.Spot{"0": {spotOf(t, pages[0], "See all")}}}
	report, err := learn.Field(t.Context(), "words", pages, exampleOf(pages[0], "words", items), options)
	if got := extract(t, &syntax.Template{Nodes: report.Segments}, html); err != nil || got != `{"words":["red","tin"]}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestColumnLearnedOnItems(t *testing.T) {
	const html = `<p class=cost>0</p><ul><li><h3>Pan</h3><p class=cost>4</p><li><h3>Lid</h3><li><h3>Pot</h3><p class=cost>9</p></ul>`
	template, _ := syntax.Parse("", `<segment><sift:each name=goods><li><sift:within><segment><h3><variable name=name></segment></sift:within></sift:each></segment>`)
	within, pages := template.Nodes[0].Body[0].Body[1], pagesOf(html)
	var items []*learn.Page
	for _, item := range learn.Items(template.Nodes[0], within, pages, nil)[0] {
		items = append(items, item.Page)
	}
	report, err := learn.Field(t.Context(), "cost", items, exampleOf(items[2], "cost", spotOf(t, pages[0], "9")), learn.Options{})
	within.Body = append(within.Body, report.Segments...)
	const want = `{"goods":[{"name":"Pan","cost":"4"},{"name":"Lid","cost":null},{"name":"Pot","cost":"9"}]}`
	if got := extract(t, template, html); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}
