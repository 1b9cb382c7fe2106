package markdown

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rendering "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
)

func field(markup string) string {
	doc := element.Scan([]byte(markup))
	return Field(doc, 0, doc.Len(), Options{Base: "https://example.com/a/", Omit: func(int) bool { return false }})
}

func TestMarks(t *testing.T) {
	for _, c := range []struct{ html, want string }{
		{`<h2>Tides <a href=#tides>¶</a></h2><p>One <b>bold </b>and <em>slanted</em>.<p>Two<br>lines<br><br>Three`, "## Tides\n\nOne **bold** and *slanted*.\n\nTwo  \nlines\n\nThree"},
		{`<b>a</b><b>b</b> <i></i><b>Note:</b>text`, "**ab** Note:text"},
		{`<ul><li>a<ol><li>b<li><p>c<p>d</ol><li>e</ul><ol start=4><li>f</ol>`, "- a\n  1. b\n  2. c\n\n     d\n- e\n\n4. f"},
		{`<blockquote><p>a<p>b</blockquote><hr>c`, "> a\n>\n> b\n\n---\n\nc"},
		{`<a href="b (1)">x</a> <a href="javascript:go()">y</a> <a href=#top>z</a> wow!<a href=/>w</a>`, `[x](https://example.com/a/b%20%281%29) y z wow\![w](https://example.com/)`},
		{`<a href=/c><h3>Card</h3><p>More</p></a>`, "### [Card](https://example.com/c)\n\nMore"},
		{`<p>A <img src="data:," data-src=p.jpg alt="a [b]"><noscript><img src=p.jpg></noscript>`, `A ![a \[b\]](https://example.com/a/p.jpg)`},
		{"<pre><code class=language-go>if a &lt; b {\n\t<b>x</b> := \"```\"\n}\n</code></pre>", "````go\nif a < b {\n\tx := \"```\"\n}\n````"},
		{"<ul><li>Run<pre><div>a</div><div>  b</div></pre></ul>", "- Run\n\n  ```\n  a\n    b\n  ```"},
		{"Use <code>a*b</code> or <code>`</code>", "Use `a*b` or `` ` ``"},
		{`<table><tr><th>A|B<th>C<tr><td><a href=/x>1</a><sup>[2]</sup><td>3<br>4</table>`, "| A\\|B | C |\n| --- | --- |\n| [1](https://example.com/x) | 3 4 |"},
		{`<p>1. *a* &lt;script&gt; snake_case _b_ a &lt; b &amp;amp; AT&amp;T<p># c<p>- d`, "1\\. \\*a\\* &lt;script> snake_case \\_b\\_ a < b &amp\\; AT&T\n\n\\# c\n\n\\- d"},
		{`10<sup>6</sup> m<sup><a href=#n>[3]</a></sup>`, "10⁶ m³"},
		{`<p>The first part of it.<div class=ad-slot>Buy</div><p>Advertisement<div class=share><a href=/s>Post</a></div><p>The rest<span hidden>x</span>.`, "The first part of it.\n\nThe rest."},
	} {
		if got := field(c.html); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.html, got, c.want)
		}
	}
}

func TestPlain(t *testing.T) {
	p := layout.Of(element.Scan([]byte(`<h2>A*</h2><p><a href=/x>b</a> <img src=p.jpg alt=p><ul><li>c<li><b>d</b></ul><pre>e  f</pre>`)))
	got := Of(p, 0, p.Len(), Options{Plain: true, Omit: func(int) bool { return false }})
	if want := "A*\n\nb\n\nc\nd\n\ne  f"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Whatever a page's text holds, a Markdown reader shows that text and nothing else.
func TestTextStaysText(t *testing.T) {
	texts := strings.Split("a|b c|1|.|)|*|**|_|`|```|[|]|(x)|!|#|-|--|+|=|:|>|<|<i>|<script>|\\|~~|&|amp;|&#35;| | |é|,|\"", "|")
	texts = append(texts, "|")
	tags := []string{"p", "b", "i", "s", "a href=/x", "code", "h2", "blockquote", "ul><li", "ol><li", "pre", "span", "table><tr><th>h<th>k<tr><td>v<td"}
	random := rand.New(rand.NewPCG(1, 2))
	var build func(depth int) string
	build = func(depth int) (markup string) {
		for range 1 + random.IntN(4) {
			switch choice := random.IntN(10); {
			case choice == 0:
				markup += "<br>"
			case choice < 4 && depth < 3:
				tag := tags[random.IntN(len(tags))]
				markup += "<" + tag + ">" + build(depth+1) + "</" + tag[:strings.IndexAny(tag+">", " >")] + ">"
			default:
				markup += html.EscapeString(texts[random.IntN(len(texts))])
			}
		}
		return markup
	}
	letters := func(markup []byte) string {
		doc := element.Scan(markup)
		return strings.Join(strings.Fields(doc.Visible(0, doc.Len())), "")
	}
	reader := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(rendering.WithUnsafe()))
	failures := 0
	for n := 0; n < 5000 && failures < 8; n++ {
		markup := build(0)
		written := field(markup)
		var shown bytes.Buffer
		if err := reader.Convert([]byte(written), &shown); err != nil {
			t.Fatal(err)
		}
		if got, want := letters(shown.Bytes()), letters([]byte(markup)); got != want {
			failures++
			t.Errorf("%s\nis written %q\nand shows %q, not %q", markup, written, got, want)
		}
	}
}
