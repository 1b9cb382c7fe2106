package element

import (
	"strings"
	"testing"
)

// marked scans a page and finds the tag that has the attribute "it".
func marked(t *testing.T, page string) (*Doc, int) {
	d := Scan([]byte(page))
	for i := range d.Elements {
		if d.HasAttr(i, "it") {
			return d, i
		}
	}
	t.Fatalf("%s marks no tag", page)
	return nil, 0
}

func TestInnerEnd(t *testing.T) {
	for page, want := range map[string]string{
		"<div it>a<div>b</div>c</div>d":               "a<div>b</div>c",
		"<div><span it>a</div>b":                      "a",
		"<div it>a</span>b</div>":                     "a</span>b",
		"<br it>a":                                    "",
		"<p it>a<b>b<p>c":                             "a<b>b",
		"<p it>a<ul><li>b":                            "a",
		"<ul><li it>a<ul><li>b</ul>c<li>d":            "a<ul><li>b</ul>c",
		"<dl><dt it>a<dd>b":                           "a",
		"<table><tr><td it>a<table><td>b</table><td>": "a<table><td>b</table>",
		"<table><tr it><td>a<td>b<tr>":                "<td>a<td>b",
		"<table><thead it><tr><td>a<tbody>":           "<tr><td>a",
		"<div><table><td it>a</div>b</td>":            "a</div>b",
		"<select><option it>a<option>b":               "a",
		"<h1 it>a</h2>b":                              "a",
		"<a it>a<a>b":                                 "a",
		"<My-Box it>a<my-box>b</my-box></MY-BOX>c":    "a<my-box>b</my-box>",
		"<svg><path it/>a</svg>":                      "",
		"<div it>a":                                   "a",
	} {
		d, i := marked(t, page)
		if got := d.Written(i+1, d.InnerEnd(i)); got != want {
			t.Errorf("%s holds %q, want %q", page, got, want)
		}
	}
}

func TestParentAndOuterEnd(t *testing.T) {
	d := Scan([]byte("<ul><li>a<li>b</li></ul>x"))
	for i, want := range []int{-1, 0, 1, 0, 3, 0, -1, -1} {
		if got := d.Parent(i); got != want {
			t.Errorf("the parent of %s at %d is %d, want %d", d.Key(i), i, got, want)
		}
	}
	if open, closed := d.OuterEnd(1), d.OuterEnd(3); open != 3 || closed != 6 {
		t.Errorf("the items end at %d and %d", open, closed)
	}
}

func TestVisible(t *testing.T) {
	for page, want := range map[string]string{
		"<b>Fr</b>ance":                              "France",
		"a <b> b </b> c":                             "a b c",
		"<li>a<li>b<br>c":                            "a b c",
		"a<script> x </script>b":                     "ab",
		"a <style>x</style>b":                        "a b",
		"$<!-- -->12&nbsp;<i></i>&euro;":             "$12 €",
		"<textarea>&lt;b></textarea><xmp>&lt;</xmp>": "<b> &lt;",
	} {
		d := Scan([]byte(page))
		if got := d.Visible(0, d.Len()); got != want {
			t.Errorf("%s shows %q, want %q", page, got, want)
		}
	}
}

func TestWithoutJoinsText(t *testing.T) {
	d := Scan([]byte("<p>R&amp;<b>D</b><br>x<script>y</script> z</p>")).Without(NewSet([]string{"b", "br", "script"}, false, false))
	if d.Len() != 3 || d.Text(1) != "R&D x z" || d.Written(1, 2) != "R&amp;D x z" || !d.HasText(1, "R&D x z") {
		t.Errorf("got %q, written %q", tokens(d), d.Written(0, d.Len()))
	}
}

func TestFillSpans(t *testing.T) {
	for rows, want := range map[string]string{
		"<tr><td>a<td rowspan=2>b<tr><td>c":                    "a b|c b",
		"<tr><td rowspan=2 colspan=2>a<td>b<tr><td>c<tr><td>d": "a a b|a a c|d",
		"<tr><td>a<td rowspan=0>b<td>c<tr><td>d<td>e<tr><td>f": "a b c|d b e|f b",
		"<thead><tr><td rowspan=5>a</thead><tr><td>b":          "a|b",
		"<tr><td colspan=x>a<td colspan='2px'>b":               "a b b",
		"<tr><td rowspan=2><table><td colspan=2>a</table><tr>": "a a|a a",
	} {
		d, err := Scan([]byte("<table>" + rows + "</table>")).FillSpans()
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for i := range d.Elements {
			if d.HasName(i, "tr") {
				got = append(got, d.Visible(i+1, d.InnerEnd(i)))
			}
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s gives %q, want %s", rows, got, want)
		}
	}
}

func TestFillSpansRefusesToExplode(t *testing.T) {
	page := strings.Repeat("<table><tr><td colspan=1000>", 4)
	if _, err := Scan([]byte(page)).FillSpans(); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestLanguageAndBase(t *testing.T) {
	d := Scan([]byte(`<html><meta http-equiv=Content-Language content=de><base target=x><base href=/a/><body>`))
	if base, _ := d.Base(); base != "/a/" || d.Language() != "de" {
		t.Errorf("got %q and %q", base, d.Language())
	}
}

func TestSetKnowsTagsWithoutACode(t *testing.T) {
	d := Scan([]byte("<x-a></x-a><x-b>t<b></b>"))
	for set, want := range map[*Set]string{
		NewSet([]string{"x-a", "/b"}, false, false): "110001",
		NewSet([]string{"x-a", "/b"}, true, true):   "001110",
	} {
		for i := range d.Elements {
			if set.Has(d, i) != (want[i] == '1') {
				t.Errorf("want %s, but element %d differs", want, i)
			}
		}
	}
}
