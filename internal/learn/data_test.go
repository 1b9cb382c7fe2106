package learn_test

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/syntax"
)

func state(format string, values ...any) string {
	return `<div id=app></div><script id=state type=application/json>` + fill(format, values...) + `</script>`
}

func declared(format string, values ...any) string {
	return `<script type=application/ld+json>` + fill(format, values...) + `</script>`
}

func TestPaths(t *testing.T) {
	const (
		cached = `{"Job:%d":{"__typename":"Job","title":%q},"Firm:%[1]d":{"__typename":"Firm","title":"Acme"}}`
		specs  = `{"specs":[{"name":%q,"value":%q},{"name":%q,"value":%q}]}`
		groups = `{"groups":[{"hits":[{"n":%q,"cost":{"full":5,"now":5}},{"ad":true},{"n":"B","cost":{"full":6,"now":6}}]},{"hits":[{"n":"C","cost":{"full":9,"now":7}}]}]}`
	)
	runScenarios(t, []scenario{
		{
			name: "escapes, and a like key before", pages: one(state(`{"similar":[],"job":{"title":"Baker"}}`)), examples: one(`{"title":"Baker"}`),
			unseen: state(`{"similar":[{"title":"Cook"}],"job":{"title":"Chef \"M\u00fcller\""}}`), want: `{"title":"Chef \"Müller\""}`,
		},
		{
			name: "a type, not an id", pages: one(state(cached, 17, "Baker")), examples: one(`{"title":"Baker"}`),
			unseen: state(`{"Firm:2":{"__typename":"Firm","title":"Acme"},"Job:9":{"__typename":"Job","title":"Cook"}}`), want: `{"title":"Cook"}`,
		},
		{
			name: "a label, not an index", pages: one(state(specs, "Size", "XL", "Colour", "red")), examples: one(`{"colour":"red"}`),
			unseen: state(specs, "Colour", "blue", "Size", "S"), want: `{"colour":"blue"}`,
		},
		{
			name: "labels as keys", pages: one(state(specs, "Size", "XL", "Colour", "red")), examples: one(`{"specs":{"Size":"XL","Colour":"red"}}`),
			unseen: state(specs, "Fit", "slim", "Size", "S"), want: `{"specs":{"Fit":"slim","Size":"S"}}`,
		},
		{
			name:     "one offer or many",
			pages:    []string{declared(`{"@type":"Product","offers":{"price":"5.50"}}`), declared(`{"@type":"Product","offers":[{"price":7}]}`)},
			examples: one(`{"price":5.5}`), unseen: declared(`[{"@type":"Brand"},{"@type":"Product","offers":[{"price":9}]}]`), want: `{"price":9}`,
		},
		{
			name: "part of a string", pages: one(state(`{"credit":"by Ann Lee"}`)), examples: one(`{"author":"Ann Lee"}`),
			unseen: state(`{"credit":"by Bo"}`), want: `{"author":"Bo"}`,
		},
		{
			name: "rows in groups, at the price that is asked", pages: one(state(groups, "A")), examples: one(`{"items":[{"name":"A","price":5},{"name":"B","price":6}]}`),
			unseen: state(strings.ReplaceAll(groups, `"B"`, `"D"`), "Z"), want: `{"items":[{"name":"Z","price":5},{"name":"D","price":6},{"name":"C","price":7}]}`,
		},
		{
			name: "a page of JSON with a list in each row", pages: one(`[{"t":"Baker","tags":["bread","cake"]},{"t":"Cook","tags":[]}]`),
			examples: one(`{"jobs":[{"title":"Baker","skills":["bread","cake"]}]}`),
			unseen:   `[{"t":"Smith","tags":["iron"]},{"t":"Poet"}]`, want: `{"jobs":[{"title":"Smith","skills":["iron"]},{"title":"Poet","skills":[]}]}`,
		},
		{
			name:     "a list that the prose mentions",
			pages:    []string{`<p>Young Polly set out.</p><p>I loved Aslan.</p>` + state(`{"cast":[{"name":"Polly"},{"name":"Aslan"}]}`)},
			examples: one(`{"cast":["Polly","Aslan"]}`), unseen: `<p>Old men walk.</p>` + state(`{"cast":[{"name":"Bilbo"}]}`), want: `{"cast":["Bilbo"]}`,
		},
		{
			name: "markup on some pages and data on others", pages: []string{`<h1>Baker</h1>`, state(`{"title":"Cook"}`)},
			examples: []string{`{"title":"Baker"}`, `{"title":"Cook"}`}, unseen: state(`{"title":"Poet"}`), want: `{"title":"Poet"}`,
		},
		{
			name:     "the whole list in the markup, not its declared start",
			pages:    one(`<ul><li><b>Ash</b><li><b>Elm</b><li><b>Oak</b></ul>` + declared(`{"@type":"ItemList","trees":[{"name":"Ash"},{"name":"Elm"}]}`)),
			examples: one(`{"trees":[{"name":"Ash"},{"name":"Elm"}]}`), unseen: `<ul><li><b>Fir</b><li><b>Yew</b></ul>`, want: `{"trees":[{"name":"Fir"},{"name":"Yew"}]}`,
		},
	})
}

func TestNoExpressionReachesIntoJSON(t *testing.T) {
	for _, page := range []string{
		`{"sku":"K-17"}`, state(`{"sku":"K-17"}`), `<script>window.s = {"sku":"K-17"}</script>`, `<p data-item='{"sku":"K-17"}'>`,
	} {
		template, _, err := learn.FromExamples(t.Context(), pagesOf(page), examplesOf(t, `{"sku":"K-17"}`), learn.Options{})
		if err != nil {
			t.Fatal(page, err)
		}
		if text := syntax.Print(template); strings.Contains(text, "regex") || !strings.Contains(text, "<sift:data") {
			t.Errorf("%s gives %s", page, text)
		}
	}
}
