package match

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func tryCompile(source string) (*Program, error) {
	template, err := syntax.Parse("t.sift", source)
	if err != nil {
		return nil, err
	}
	return Compile(template, Limits{})
}

func compile(tb testing.TB, source string) *Program {
	tb.Helper()
	program, err := tryCompile(source)
	if err != nil {
		tb.Fatal(err)
	}
	return program
}

func records(t *testing.T, program *Program, page string) (json, warnings string) {
	result, err := program.Match(element.Scan([]byte(page)), Options{URL: "https://site.example/a/", All: true})
	if err != nil {
		t.Error(err)
	}
	for _, m := range result.Matches {
		json += string(record.AppendJSON(nil, m.Fields))
	}
	return json, strings.Join(result.Warnings, "\n")
}

func TestRecords(t *testing.T) {
	for _, c := range []struct{ name, template, page, want, warning string }{
		{"a missing required segment fails the page",
			"<segment required><h1></segment><segment><p><variable name=v></segment>", "<p>x", "", ""},
		{"segments give one record under all",
			"<segment><p><variable name=v></segment>", "<p>x<p>y", `{"v":"x"}`, ""},
		{"an empty value falls back",
			"<segment><h1><variable name=v></segment><segment><p><variable name=v></segment>", "<h1></h1><p>x", `{"v":"x"}`, ""},
		{"a list falls back as a whole",
			"<segment><ul><repeated><li><variable name=v></repeated></segment><segment><ol><repeated><li><variable name=v></repeated></segment>",
			"<ol><li>c</ol><ul><li>a<li><li>b</ul>", `{"v":["a","b"]}`, ""},
		{"objects without values fall back",
			"<segment><repeated name=r min=1><i><variable name=v></repeated></segment><segment><repeated name=r min=1><b><variable name=v></repeated></segment>",
			"<i><b>x", `{"r":[{"v":"x"}]}`, ""},
		{"branches under one repeat share a list",
			"<repeated min=1><alternative><b><variable name=v><altitem><i><variable name=v></alternative></repeated>",
			"<i>1<b>2<i>3", `{"v":["1","2","3"]}`, ""},
		{"the outer of two places comes first",
			"<p><varstart name=v><variable name=v><b><variable></varstart>", "<p>a <b>b", `{"v":"a b"}`, ""},
		{"nested unnamed repeats stay flat",
			"<repeated min=1><ul><repeated><li><variable name=v></repeated></repeated>", "<ul><li>a<li>b<ul><li>c", `{"v":["a","b","c"]}`, ""},
		{"a keyed value may be a list",
			"<repeated name=o key=k value=v min=1><dt><variable name=k><repeated><dd><variable name=v></repeated></repeated>",
			"<dt>a<dd>1<dd>2<dt>b", `{"o":{"a":["1","2"],"b":[]}}`, ""},
		{"a repeated key is reported",
			"<repeated name=o key=k value=v min=1><dt><variable name=k><dd><variable name=v></repeated>",
			"<dt>a<dd>1<dt>a<dd>2", `{"o":{"a":"1"}}`, `the key "a" comes again`},
		{"a value that does not convert is absent",
			"<p><variable name=v type=int>", "<p>many", `{"v":null}`, "v: "},
		{"the page's language settles a date",
			"<p><variable name=v type=date>", "<html lang=de><p>01.02.2024", `{"v":"2024-02-01"}`, ""},
		{"html keeps the markup",
			"<p><variable name=v inner type=html>", "<p>a <b x=1>&amp;</b></p>", `{"v":"a <b x=1>&amp;</b>"}`, ""},
		{"a missing attribute is absent",
			"<a bind:href=v>", `<a><a href=""><a href=b>`, `{"v":null}{"v":null}{"v":"https://site.example/a/b"}`, ""},
		{"type=text keeps an address as written",
			"<a bind:href=v type:href=text>", "<a href=b>", `{"v":"b"}`, ""},
		{"a link and a text may share a name",
			"<segment><a bind:href=v></segment><segment><p><variable name=v></segment>", "<p>x", `{"v":"x"}`, ""},
		{"a test without a value asks for presence",
			`<i match:hidden match:id="a&amp;b"><variable name=v>`, "<i id=a&b>1<i hidden id=a>2<i HIDDEN=x id=a&amp;b>3", `{"v":"3"}`, ""},
		{"sub is sed's",
			`<p><variable name=v sub="s/(a)(b)/\2\1[&]$1\&/i">`, "<p>ABab", `{"v":"BA[AB]$1&ab"}`, ""},
		{"ignore applies to the template too",
			"<ignore tags=b,script><p>a <b>b</b>c<script>x</script></p><variable name=v>", "<p>a bc</p>d", `{"v":"d"}`, ""},
		{"a script's text is not decoded",
			"<script><variable name=v>", "<script>a&amp;b</script>", `{"v":"a&amp;b"}`, ""},
		{"an empty match is reported",
			"<optional><h1><variable name=v></optional>", "<p>", `{"v":null}`, "without consuming anything"},
		{"fields within an item are independent",
			`<ul><sift:within><sift:each name=r><li><sift:within>
			   <segment><b><variable name=a></segment><segment><i><variable name=b></segment>
			 </sift:within></sift:each></sift:within>`,
			"<ul><li><i>1</i><li>advert<li><i>2</i><b>3</b></ul><li><b>4", `{"r":[{"a":null,"b":"1"},{"a":"3","b":"2"}]}`, ""},
		{"a segment within an item is a fallback for that item",
			"<sift:each><li><sift:within><segment><b><variable name=v></segment><segment><i><variable name=v></segment></sift:within></sift:each>",
			"<li><i>1</i><li><i>no</i><b>2</b><li><i>3", `{"v":["1","2","3"]}`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, warnings := records(t, compile(t, c.template), c.page)
			if got != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("got %s with the warnings %q, want %s", got, warnings, c.want)
			}
		})
	}
}

func TestCompileErrors(t *testing.T) {
	for source, want := range map[string]string{
		"<variable name=v>\n<repeated><variable name=v></repeated>":       "t.sift:2:11: v is a list of text here, but a single text on line 1",
		"<variable name=v><variable name=v type=int>":                     "v is a single int here",
		"<repeated name=o key=k value=v><variable name=k></repeated>":     "has no field v",
		"<repeated min=2000><repeated min=2000><b></repeated></repeated>": "t.sift:1:1: the template compiles to more than the limit of 1000000 steps",
		"<repeated min=9223372036854775807><b></repeated>":                "limit of 1000000 steps",
		"<ignore tags=b><p><b><variable name=v inner>":                    "inside of a tag that is ignored",
		"<ignore tags=a><a bind:href=v>":                                  "is ignored",
		"<ignore tags=script><script><variable name=v></script>":          "inside of a tag that is ignored",
		"<fillspans><ignore tags=td><p>":                                  "td and th cannot be ignored",
		"<ignore tags=b><b>":                                              "nothing is left",
	} {
		if _, err := tryCompile(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestExplain(t *testing.T) {
	for _, c := range []struct{ template, page, want string }{
		{"<h1><variable></h1>\n<p><variable name=v></p>", "<h1>T</h1>\n\n<p>a <b>b</b></p>", `t.sift:2:21: expected </p>, but the page has <b>
    <p><variable name=v></p>
                        ^ the variable before it stops at tags: add b to its allowed_tags, or use inner
p.html:3:6: the match from line 1 stops here, after 3 of the template's tags and texts
    <p>a <b>b</b></p>
         ^`},
		{"<ul><repeated><li><variable></li></repeated></ul>", "<ul><li>a</li><hr></ul>", "expected <li> or </ul>, but the page has <hr>"},
		{"<ul><repeated><li><a></li></repeated></ul>", "<ul><li><a></li><li><b></li></ul>", "expected <a>, but the page has <b>"},
		{"<h2>", "<h1>", "t.sift:1:1: the page has no <h2>"},
		{"<p match:class=price>", "<p class=x><p class=prices>", "the nearest is <p class=prices>"},
		{"<dt>Director<dd>", "<dt>Year<dd><dt>Directors:<dd>", `expected "Director", but the page has the text "Directors:"`},
		{"<td>List price:", "<td>Stock<td>A writer talks about her thrillers, and about the list that she keeps", `the page has the text "Stock"`},
		{"<p><variable negate lazy><h1>", "<p>a<b>", "expected <h1>, but the page has nothing more"},
		{"<segment><p></segment><segment><b><i></segment>", "<p><b>", "expected <i>"},
	} {
		failures := compile(t, c.template).Explain(element.Scan([]byte(c.page)))
		if len(failures) != 1 || !strings.Contains(failures[0].Report("p.html"), c.want) {
			t.Errorf("%s on %s: %d failures", c.template, c.page, len(failures))
			for _, f := range failures {
				t.Log("\n" + f.Report("p.html"))
			}
		}
	}
}

// Each of these would run for hours in a backtracker, or in a matcher that
// forgets its failures between matches.
var hardTemplates = map[string]string{
	"exponential": "<repeated><repeated><li><variable></repeated></repeated><hr>",
	"wildcards":   strings.Repeat("<variable negate><li>", 10) + "<hr>",
	"all":         "<li><optional><variable negate><hr></optional>",
}

func TestHardTemplatesFinish(t *testing.T) {
	const items = 100_000
	doc := element.Scan([]byte(strings.Repeat("<li>x", items)))
	for name, source := range hardTemplates {
		result, _ := compile(t, source).Match(doc, Options{All: true})
		if want := map[string]int{"all": items}[name]; len(result.Matches) != want {
			t.Errorf("%s: %d matches, want %d", name, len(result.Matches), want)
		}
	}
}

func BenchmarkHardTemplates(b *testing.B) {
	for name, source := range hardTemplates {
		for _, items := range []int{10_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprint(name, "/", items), func(b *testing.B) {
				program, doc := compile(b, source), element.Scan([]byte(strings.Repeat("<li>x", items)))
				for b.Loop() {
					if _, err := program.Match(doc, Options{All: true}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestMemoIsASet(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	const rows, size = 3, 6 * chunkBits
	m, want := newMemo(rows), [size][rows]bool{}
	for range 300 {
		row, from := random.Int32N(rows), m.floor+random.Int32N(size-m.floor)
		for pos := from; pos < min(from+random.Int32N(500_000), size); pos++ {
			if m.mark(row, pos) == want[pos][row] {
				t.Fatalf("row %d at %d: marked before is %v", row, pos, want[pos][row])
			}
			want[pos][row] = true
		}
		m.floor += random.Int32N(20)
		m.sweep()
		m.forget(from)
		want[from] = [rows]bool{}
	}
}

func TestAProgramIsSafeForConcurrentUse(t *testing.T) {
	program := compile(t, "<ul><repeated><li><variable name=v inner></repeated>")
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for i := range 200 {
				got, _ := records(t, program, fmt.Sprintf("<ul><li>%d<li>%d", worker, i))
				if want := fmt.Sprintf(`{"v":["%d","%d"]}`, worker, i); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
	group.Wait()
}

func FuzzMatch(f *testing.F) {
	g := generator{Rand: rand.New(rand.NewPCG(9, 10))}
	for range 20 {
		f.Add(g.template(2), "<b>x<a href=y><br>y</b>")
	}
	f.Add(`<ignore tags=b><fillspans><segment><repeated name=o key=k value=v><td bind:id=k><variable name=v regex="(?P<k>.)" type=int></repeated></segment>`, "<table><td colspan=2>1")
	f.Fuzz(func(t *testing.T, source, page string) {
		template, err := syntax.Parse("t.sift", source)
		if err != nil {
			return
		}
		program, err := Compile(template, Limits{Steps: 2000})
		if err != nil {
			return
		}
		doc := element.Scan([]byte(page))
		result, err := program.Match(doc, Options{All: true, Bindings: true})
		failures := program.Explain(doc)
		if err == nil && result.Matches == nil && failures == nil {
			t.Error("a failure has no explanation")
		}
		for _, failure := range failures {
			failure.Report("p.html")
		}
	})
}
