package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/element"
)

func view(html string) *Page { return Of(element.Scan([]byte(html))) }

// byID returns the tag with an id.
func byID(t *testing.T, p *Page, id string) int {
	t.Helper()
	for i := range p.Len() {
		if p.Doc.HasAttrValue(i, "id", id) {
			return i
		}
	}
	t.Fatalf("no tag has the id %q", id)
	return Root
}

func TestTree(t *testing.T) {
	p := view(`<ul id=l><li id=a>one <b id=b>two</b><li id=c>three</ul><p id=p>four`)
	l, a, b, c := byID(t, p, "l"), byID(t, p, "a"), byID(t, p, "b"), byID(t, p, "c")
	if got := slices.Collect(p.Children(l)); !slices.Equal(got, []int{a, c}) {
		t.Errorf("children = %v", got)
	}
	if p.Ancestor(b, c) != l || p.Ancestor(b, byID(t, p, "p")) != Root || p.Distance(b, c) != 3 || p.Closest(b, "ul") != l {
		t.Error("the way between two nodes is wrong")
	}
	if p.Outline(a) != p.Outline(c) || p.Outline(a).Tags == p.Outline(b).Tags {
		t.Error("only the items share an outline")
	}
}

func TestOutlinesIgnoreNumbersAndStates(t *testing.T) {
	p := view(`<p id=a class="odd post-1"><p id=b class="even post-22"><p id=c class=note>`)
	kind := func(id string) uint32 { return p.Outline(byID(t, p, id)).Kind }
	if kind("a") != kind("b") || kind("a") == kind("c") {
		t.Error("a and b are of one kind, and c of another")
	}
}

func TestText(t *testing.T) {
	p := view(`<title>T</title><div id=a><span hidden>key</span>$<!-- -->12 <a href=/>each</a><svg><text>x</text></svg>
		<p>more<script>no</script></div><div id=b class=d-none><span class=sr-only>only</span> <i class=sr-only>this</i></div>
		<template><p>never</template><template shadowrootmode=open><p id=c>shown</template>`)
	for id, want := range map[string]string{"a": "$12 each more", "b": "only this", "c": "shown"} {
		if got := p.Text(byID(t, p, id)); got != want {
			t.Errorf("Text(%s) = %q, want %q", id, got, want)
		}
	}
	if a := byID(t, p, "a"); p.Chars(a) != len("key$12eachmore") || p.LinkChars(a) != len("each") || p.Lines(a) != 2 || p.Title() != "T" {
		t.Errorf("chars %d, in links %d, lines %d, title %q", p.Chars(a), p.LinkChars(a), p.Lines(a), p.Title())
	}
}

func TestRewrittenPageKeepsHints(t *testing.T) {
	doc := element.Scan([]byte(`<style>.k{display:none}</style><p><span class=k><b id=b>x</b></span>`))
	p := Of(doc.Without(element.NewSet([]string{"span", "style"}, false, false)))
	if p.Within(byID(t, p, "b"))&IsHidden == 0 {
		t.Error("the dropped span still hides its content")
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]Hint{
		"oldPrice": SaysPrice | SaysOld | SaysFormer, "list-price": SaysPrice | SaysOld, "add-to-cart": SaysBuy, "productname": SaysProduct | SaysName,
		"has-sidebar": 0, "text-brand": 0, "a1Sku2b": 0, "hover:line-through": 0, "line-through": IsStruck, "sr-only": IsOffscreen,
	} {
		if got := NameHints(name); got != want {
			t.Errorf("NameHints(%q) = %b, want %b", name, got, want)
		}
	}
	for name, want := range map[string]bool{"css-1x": true, "post-4711": true, "a9f3k": true, "kXbQz": true, "productTitle": false, "h2": false} {
		if IsGenerated(name) != want {
			t.Errorf("IsGenerated(%q) = %v", name, !want)
		}
	}
}

func TestZones(t *testing.T) {
	p := view(`<header><p id=top>Site</header><div class=with-sidebar><div class=sidebar-layout><article><header><h1 id=h>Title</h1></header>
		<footer><p id=by>By</footer></article><div class=sidebar><p id=side>` + strings.Repeat("side ", 3) + `</div></div></div><footer><p id=end>` + strings.Repeat("end ", 9))
	for id, want := range map[string]Hint{"top": SaysChrome, "h": 0, "by": 0, "side": SaysAside, "end": SaysChrome} {
		if got := p.Zone(byID(t, p, id)); got != want {
			t.Errorf("Zone(%s) = %b, want %b", id, got, want)
		}
	}
}
