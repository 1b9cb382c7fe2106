package learn_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// click returns the nth text of a page that equals the given one.
func click(t testing.TB, p *learn.Page, text string, nth int) learn.Spot {
	t.Helper()
	for i := range p.Doc.Len() {
		if p.Doc.HasText(i, text) {
			if nth--; nth < 0 {
				return learn.Spot{From: i, To: i + 1}
			}
		}
	}
	t.Fatalf("the page has no %q", text)
	return learn.Spot{}
}

func TestClicks(t *testing.T) {
	const html = `<p class=min>%s</p><p class=max>%s</p><h1>%s (2001)</h1><a class=more href=%s>More</a>` +
		`<ul class=rows><li><b>Ann</b><i>one</i><li><b>Bo</b><i>two</i><li><b>Cy</b><i>%s</i></ul>`
	pages := pagesOf(fill(html, "5", "5", "Tides", "/m/1", "three"))
	p := pages[0]
	title, link := click(t, p, "Tides (2001)", 0), click(t, p, "More", 0)
	title.Text = "Tides"
	row := func(fields ...record.Field) record.Object { return fields }
	for _, c := range []struct {
		name  string
		value any
		want  string
	}{
		{"the second of two equal texts", click(t, p, "5", 1), `"9"`},
		{"part of a text", title, `"Two Moons"`},
		{"a whole tag", learn.Spot{From: link.From - 1, To: link.To + 1}, `"More"`},
		{"an attribute", learn.Spot{From: link.From - 1, Attr: "href"}, `"https://site.example/m/2"`},
		{"any items, in any order", []any{click(t, p, "Cy", 0), click(t, p, "Ann", 0)}, `["Ann","Bo","Cy"]`},
		{
			"a new column in the last row",
			[]any{
				row(record.Field{Name: "who", Value: "Ann"}),
				row(record.Field{Name: "who", Value: "Bo"}),
				row(record.Field{Name: "who", Value: "Cy"}, record.Field{Name: "n", Value: click(t, p, "three", 0)}),
			},
			`[{"who":"Ann","n":"one"},{"who":"Bo","n":"two"},{"who":"Cy","n":"3"}]`,
		},
		{"only a middle row", []any{row(record.Field{Name: "n", Value: click(t, p, "two", 0)})}, `[{"n":"one"},{"n":"two"},{"n":"3"}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			field, err := learn.Field(t.Context(), "x", pages, []record.Record{{Source: "0", Fields: record.Object{{Name: "x", Value: c.value}}}}, learn.Options{})
			if err != nil || field.Segments == nil || field.Problems != nil {
				t.Fatalf("%v: %+v", err, field)
			}
			template := &syntax.Template{Nodes: field.Segments}
			if got := extract(t, template, fill(html, "1", "9", "Two Moons", "/m/2", "3")); got != `{"x":`+c.want+`}` {
				t.Errorf("got %s, want %s\n%s", got, c.want, syntax.Print(template))
			}
		})
	}
}

func TestReport(t *testing.T) {
	pages := pagesOf(`<h1>Metropolis</h1><p class=by>Fritz Lang</p><p class=g>Drama, Epic</p><ul><li><b>Ann</b><li><b>Bo</b></ul>`, `<h1>M</h1>`, `<p>Gone</p>`)
	examples := examplesOf(t, `{"title":"Metropolis","by":"Fritz Lnag","genres":["Drama","Epic"],"none":null,"cast":[{"actor":"Ann","role":"Queen"},{"actor":"Bo"}]}`)
	template, report, err := learn.FromExamples(t.Context(), pages, examples, learn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if title := report.Fields[0]; title.Found != 2 || title.Sample != "Metropolis" || report.Pages != 3 {
		t.Errorf("title: %+v", title)
	}
	if text := syntax.Print(template); !strings.Contains(text, "note=Metropolis") || !strings.Contains(text, "note=Ann") {
		t.Errorf("samples are missing:\n%s", text)
	}
	if got, want := report.Lost(), []string{"by", "genres", "none", "cast.role"}; !slices.Equal(got, want) {
		t.Errorf("lost %q, want %q\n%s", got, want, syntax.Print(template))
	}
	for i, want := range []string{
		`0: by: "Fritz Lnag" is not on the page; the nearest text is "Fritz Lang"`,
		`genres: its items stand in one run of text`,
		`none: no example gives it a value`,
		`0: cast.role: "Queen" is not on the page`,
	} {
		if got := fmt.Sprint(report.Fields[i+1].Problems); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	pages := pagesOf(`<h1>A</h1>`, `<h1>B</h1>`)
	for want, examples := range map[string][]record.Record{
		"not among the pages":         examplesOf(t, `{}`, `{}`, `{"a":"A"}`),
		"name no field":               examplesOf(t, `{}`),
		"without a name":              examplesOf(t, `{" ":"A"}`),
		"one shape":                   examplesOf(t, `{"a":"A"}`, `{"a":[{"b":"B"}]}`),
		"only values or only objects": examplesOf(t, `{"a":["A",{"b":"B"}]}`),
		"are not on the page":         {{Source: "0", Fields: record.Object{{Name: "a", Value: learn.Spot{From: 2, To: 9}}}}},
		learn.ErrNothing.Error():      examplesOf(t, `{"a":"Z"}`),
	} {
		if _, _, err := learn.FromExamples(t.Context(), pages, examples, learn.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestParsePairs(t *testing.T) {
	for pairs, want := range map[string]string{
		"a=x=y| b = 2 |c=":        `{"a":"x=y","b":"2","c":null}`,
		"a=1|a=2|a=3|b[]=4":       `{"a":["1","2","3"],"b":["4"]}`,
		"r.a=1|r.b=2|r.a=3|r.b=":  `{"r":[{"a":"1","b":"2"},{"a":"3","b":null}]}`,
		"title":                   `title: write NAME=VALUE`,
		"=x":                      `=x: write NAME=VALUE`,
		"r=1|r.a=2":               `r.a=2: r cannot be both`,
		"r.a=1|r.b=2|s=3|r=again": `r=again: r cannot be both`,
	} {
		fields, err := learn.ParsePairs(strings.Split(pairs, "|"))
		got := string(record.AppendJSON(nil, fields))
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", pairs, got, want)
		}
	}
}

func TestSameInputSameTemplate(t *testing.T) {
	var first string
	for range 4 {
		pages, examples := shop(t, 4, 2, 20_000)
		template, _, err := learn.FromExamples(t.Context(), pages, examples, learn.Options{})
		if err != nil {
			t.Fatal(err)
		}
		text := syntax.Print(template)
		if first == "" {
			first = text
		}
		if lines, most := strings.Count(text, "\n"), 10*len(examples[0].Fields); text != first || lines > most {
			t.Fatalf("%d lines, of at most %d:\n%s\nat first:\n%s", lines, most, text, first)
		}
	}
}

// Whatever the markup, a template prints, parses and does what the report says.
func TestTagSoup(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 5))
	tags := strings.Split(`<p>|</p>|<li>|</li>|<ul class=a>|</ul>|<b>|</b>|<br>|<td>|<tr>|</table>|<table>|<div id="x y">|</div>|<!-- c -->|<dt>|<dd>|`+
		`<a href=/u title=w3>|</a>|<x-y class="">|</x-y>|<script>w1</script>|<optional>|</segment>|<variable>|<sift:each>|Label:| , |<h2>|&lt;|\|(|<img alt=w2>|<title>`, "|")
	for range 30 {
		var html strings.Builder
		words := 0
		for range 3 + random.IntN(40) {
			if html.WriteString(tags[random.IntN(len(tags))]); random.IntN(2) == 0 {
				fmt.Fprintf(&html, " w%d ", words)
				words++
			}
		}
		at := random.IntN(max(words-3, 1))
		example := fill(`{"one":"w%d","two":"w%[1]d w%d","list":["w%[1]d","w%[3]d"],"rows":[{"a":"w%[1]d","b":"w%d"},{"a":"w%d","b":"w%d"}],"keys":{"w%[1]d":"w%d"}}`, at, at+1, at+2, at+3)
		examples := examplesOf(t, example)
		template, report, err := learn.FromExamples(t.Context(), pagesOf(html.String(), "<p>w1"), examples, learn.Options{})
		if errors.Is(err, learn.ErrNothing) {
			continue
		}
		if err != nil {
			t.Fatalf("%s: %v", &html, err)
		}
		got := extract(t, template, html.String())
		if want := fill(`"one":"w%d"`, at); report.Fields[0].Fitted == 1 && !strings.Contains(got, want) {
			t.Fatalf("%s\n%s\ngot %s, want %s", &html, syntax.Print(template), got, want)
		}
	}
}
