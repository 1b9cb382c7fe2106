package embedded

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/page"
)

func read(page string) *Data { return Read(element.Scan([]byte(page))) }

func linked(text string) string { return `<script type="application/ld+json">` + text + `</script>` }

func code(text string) string { return `<script>` + text + `</script>` }

func streamed(pieces ...string) (page string) {
	for _, piece := range pieces {
		page += code(`self.__next_f.push([1,` + strconv.Quote(piece) + `])`)
	}
	return page
}

var sources = []struct{ name, page, want string }{
	{"a page of JSON", "\ufeff" + `{"z":1.50,"a":[12345678901234567890,"<b>\u00e9\ud83d\ude00"],"z":2.0}`, `{"z":2.0,"a":[12345678901234567890,"<b>é😀"]}`},
	{"JSON under a comment", "// saved today\n[1]", `[1]`},
	{"only a comment", "// nothing", `{}`},
	{"JSON Lines", "{\"a\":1}\r\n{\"a\":2}\r\n", `[{"a":1},{"a":2}]`},
	{"text in brackets", `[1] <p>A note`, `{}`},
	{"sloppy JSON-LD", linked("//<![CDATA[\n" + `{"@context":"x","@type":"Product","name":"24" screen, "new", boxed","gtin":0123,"sku":,"a":"b` + "\n" + `c",};{"@type":["A","schema:B"]}`),
		`{"schema":{"Product":[{"@type":"Product","name":"24\" screen, \"new\", boxed","gtin":"0123","a":"b\nc"}],"A":[{"@type":["A","schema:B"]}],"B":[{"@type":["A","schema:B"]}]}}`},
	{"entities for quotes", linked(`{&quot;@type&quot;:&quot;A&quot;}`), `{"schema":{"A":[{"@type":"A"}]}}`},
	{"a graph with a cycle", linked(`{"@graph":[{"@id":"a","@type":"A","by":{"@id":"b"}},{"@id":"b","@type":"B","of":{"@id":"a"}}]}`),
		`{"schema":{"A":[{"@id":"a","@type":"A","by":{"@id":"b","@type":"B","of":{"@id":"a"}}}],"B":[{"@id":"b","@type":"B","of":{"@id":"a","@type":"A","by":{"@id":"b"}}}]}}`},
	{"microdata", `<div itemScope itemtype="https://schema.org/Product" itemref=more><a itemprop=name href=/x>Mug</a><p itemprop=offers itemscope><data itemprop=price value=4.5>four</data></p></div>` +
		`<p id=more><i itemprop=color>red</i><i itemprop=color>blue</i></p><meta itemprop=sku content=7>`,
		`{"schema":{"Product":[{"@type":"Product","name":"Mug","offers":{"price":"4.5"},"color":["red","blue"]}],"Thing":[{"sku":"7"}]}}`},
	{"RDFa and Open Graph", `<body typeof=schema:Offer><meta property=og:title content="A &amp; B"><span property=schema:availability resource=schema:InStock>yes</span>`,
		`{"schema":{"Offer":[{"@type":"Offer","availability":"schema:InStock"}]},"meta":{"og:title":"A & B"}}`},
	{"literals", code(`var re = /["{]/, half = a / 2; window.S = window.S || {a: 'it\'s', b: !0, c: void 0, f: function() { return {x: "}"} }, d: -.5, e: 1 + 2, g: [h(1), 0x10]}; var sku = "k9"; var sum = "a" + b`),
		`{"scripts":{"S":{"a":"it's","b":true,"c":null,"d":-0.5,"g":[null,16]},"sku":"k9"}}`},
	{"JSON.parse and calls", code(`window["a"] = JSON.parse('{"b":"\\u00e9"}'); layer.push({c: 1}); start(node, {d: [1, 2, 3]})`),
		`{"scripts":{"a":{"b":"é"},"layer":[{"c":1}],"start":[{"d":[1,2,3]}]}}`},
	{"blocks and attributes", `<script type=application/json id=s>{"a":"{\"b\":1}"}</script><script type=application/json>[1]</script><p data-x="{&quot;c&quot;:2}" title="[see above]">`,
		`{"scripts":{"s":{"a":{"b":1}},"json":[[1]]},"attributes":{"data-x":[{"c":2}]}}`},
	{"Nuxt 3", `<script type=application/json id=__NUXT_DATA__>[["Reactive",1],{"a":2,"self":1,"none":-1,"day":4},[3,3],7,["Date","2025-01-02"]]</script>`,
		`{"scripts":{"__NUXT_DATA__":{"a":[7,7],"self":null,"none":null,"day":"2025-01-02"}}}`},
	{"Nuxt 2", code(`window.__NUXT__=(function(a,b){b.x=a;return {data:[{t:a,o:b}]}}("Hi",{}));`), `{"scripts":{"__NUXT__":{"data":[{"t":"Hi","o":{"x":"Hi"}}]}}}`},
	{"React Router", code(`window.ctx.streamController.enqueue("[{\"_1\":2},\"a\",\"b\"]\n");`), `{"scripts":{"ctx.state":{"a":"b"}}}`},
	{"a Next.js stream", streamed("1:I[7,[],\"\"]\n2:T3,é\n3:[\"$\",\"div\",null,{\"children\":[\"$\",\"$L1\",nu", "ll,{\"post\":{\"body\":\"$2\",\"cost\":\"$$5\"}}]}]\n4:[\"$\",\"$L1\",null,{\"same\":\"$3:props:children:props:post\"}]\n"),
		`{"scripts":{"__next_f":[{"post":{"body":"é\n","cost":"$5"}},{"same":{"body":"é\n","cost":"$5"}}]}}`},
	{"a GraphQL cache", code(`window.C={"J:1":{"t":"x"},"ROOT_QUERY":{"job":{"__ref":"J:1"}}}`), `{"scripts":{"C":{"J:1":{"t":"x"},"ROOT_QUERY":{"job":{"t":"x"}}}}}`},
	{"a fetched answer", string(page.AppendAnswer(nil, "http://h/api?a=1&b", []byte(`{"a":"</script>"}`))), `{"fetched":{"/api":[{"a":"</script>"}]}}`},
}

func TestSources(t *testing.T) {
	for _, c := range sources {
		d := read(c.page)
		if got := d.Root().String(); got != c.want || d.Warnings() != nil {
			t.Errorf("%s:\n got %s\nwant %s\nwarnings %q", c.name, got, c.want, d.Warnings())
		}
	}
}

func TestLimits(t *testing.T) {
	var table, graph, items, rows strings.Builder
	for i := 1; i <= 60; i++ {
		fmt.Fprintf(&table, "[%d,%d],", i, i)
		fmt.Fprintf(&graph, `{"@id":"%d","a":[%s1]},`, i, strings.Repeat(fmt.Sprintf(`{"@id":"%d"},`, i+1), 60))
		fmt.Fprintf(&items, `<p id=i%d itemprop=a itemscope itemref="i%d i%[2]d"></p>`, i, i+1)
		fmt.Fprintf(&rows, "%x:{\"a\":\"$%x\",\"b\":\"$%[2]x\",\"c\":[1,2,3]}\n", i, i+1)
	}
	deep := strings.Repeat("[", 100_000)
	for page, want := range map[string]string{
		deep: "nests deeper", linked(deep): "nests deeper", code("a=" + deep): "nests deeper", `<p data-a="` + deep + `">`: "nests deeper",
		`{"a":[1,`: "ends in the middle", "{\"a\":1,\n\"b\":oops}": "line 2",
		`<script id=__NUXT_DATA__ type=application/json>[` + table.String() + `1]</script>`: "multiply",
		linked("[" + graph.String() + "]"):                                                  "multiply",
		items.String():                                                                      "multiply",
		streamed(rows.String()):                                                             "multiply",
		strings.Repeat("<i itemprop='a b' itemscope>", 2000):                                "multiply",
	} {
		d := read(page)
		if size := len(d.Root().String()); size > 20*len(page)+8<<20 || !strings.Contains(strings.Join(d.Warnings(), "\n"), want) {
			t.Errorf("%.60s: %d bytes and warnings %q, want %q", page, size, d.Warnings(), want)
		}
	}
}

func TestDeclaredReadsNoState(t *testing.T) {
	d := read(code("a="+strings.Repeat("[", 1000)) + linked(`{"@type":"WebPage","about":{"@type":"book","Name":"A"}}`) + `<p itemscope itemtype=Book><b itemprop=name>B</b>`)
	books := d.Things("Book")
	if len(books) != 2 || books[0].Prop("name").Element() != 7 || books[1].Text("name") != "A" || d.Warnings() != nil {
		t.Errorf("got %v and warnings %q", books, d.Warnings())
	}
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`"<p>One</p><p>two &amp; three"`: "One two & three", `"List<Item> a<b"`: "List<Item> a<b", `"it&amp;#39;s  ?a&copy=1;"`: "it's ?a&copy=1;",
		`"&lt;p&gt;Hi&lt;/p&gt;"`: "Hi", `1.5e3`: "1500", `4.50`: "4.50", `{"@value":"x"}`: "x", `{"a":1}`: "", `null`: "",
	} {
		if got := read("[" + text + "]").Root().Text(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestLists(t *testing.T) {
	var got []string
	for _, list := range read(`{"a":[{"t":1,"u":{"v":1}},{"ad":1},{"t":2,"u":{"v":2}}],"by":{"101":{"n":1},"102":{"n":2},"103":{"n":3}},"g":[{"p":[{"n":1}]},{"p":[{"n":2}]}]}`).Root().Lists() {
		got = append(got, fmt.Sprint(list.Trail, " ", len(list.Items)))
	}
	if diff := cmp.Diff([]string{"$.a[*] 2", "$.by[*] 3", "$.g[*] 2", "$.g[*].p[*] 2"}, got); diff != "" {
		t.Error(diff)
	}
}

// FuzzRead puts its input where each parser reads, and holds sound JSON against the standard library.
func FuzzRead(f *testing.F) {
	for _, c := range sources {
		f.Add(c.page)
		if doc := element.Scan([]byte(c.page)); doc.Len() > 1 {
			f.Add(string(doc.Raw(1)))
		}
	}
	f.Add("1:{\"a\":\"$2:b\",\"c\":[1,2,3]}\n2:{\"b\":\"$1\"}\n3:T1,x")
	f.Fuzz(func(t *testing.T, text string) {
		for _, page := range []string{text, linked(text), code(text), streamed(text), `<script type=application/json id=__NUXT_DATA__>` + text} {
			root := read(page).Root()
			root.Walk(func(trail Trail, v *Value) bool {
				if v.kind == link {
					t.Fatalf("a link is left at %v", trail)
				}
				return true
			})
			if root.Lists(); !json.Valid([]byte(root.String())) {
				t.Fatalf("not JSON: %s", root)
			}
		}
		var want, got any
		if text = "[" + strings.ToValidUTF8(text, "") + "]"; json.Unmarshal([]byte(text), &want) == nil && len(text) < MaxDepth {
			if err := json.Unmarshal([]byte(read(text).Root().String()), &got); err != nil || !cmp.Equal(want, got) {
				t.Fatalf("got %v, want %v (%v)", got, want, err)
			}
		}
	})
}

func BenchmarkScripts(b *testing.B) {
	for _, items := range []int{1000, 100_000} {
		doc := element.Scan([]byte(code("window.state=[" + strings.Repeat(`{"title":"A \"long\" title","price":12.5,"tags":["a","b"]},`, items) + "]")))
		b.Run(strconv.Itoa(items), func(b *testing.B) {
			b.SetBytes(int64(len(doc.Source)))
			b.ReportAllocs()
			for b.Loop() {
				Read(doc).Root()
			}
		})
	}
}
