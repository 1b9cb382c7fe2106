package layout

import (
	"testing"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

func TestCascade(t *testing.T) {
	const body = `<div class="box wide" data-on=no><p><span id=x class="a md:b">x</span></p></div>`
	for sheet, want := range map[string]Hint{
		`.a{display:none}`:                                       IsHidden,
		`b,span.a{color:red;VISIBILITY:Hidden}`:                  IsHidden,
		`.box .a{text-decoration:red line-through}`:              IsStruck,
		`.box>.a{display:none}`:                                  0,
		`.box > p > span{display:none}`:                          IsHidden,
		`.a{display:none}.gone .a{display:inline}`:               IsHidden,
		`.box .a{display:inline}.a{display:none}`:                0,
		`.a{display:none}.a{display:block}`:                      0,
		`.a{display:none!important}#x{display:block}`:            IsHidden,
		`.box{display:none}`:                                     IsHidden,
		`.md\:b{display:none}`:                                   IsHidden,
		`.box[data-on="no"] .a{display:none}`:                    IsHidden,
		`.box:not(.wide) .a{display:none}`:                       0,
		`.box:not(.open) .a{display:none}`:                       IsHidden,
		`.a:hover,.a::before,.a+.a,.a:is(.b,.a){display:none}`:   0,
		`@media print{.a{display:none}}`:                         0,
		`@media (max-width:40em){.a{display:none}}`:              0,
		`@media screen and (min-width: 768px){.a{display:none}}`: IsHidden,
		`@media print{@media all{.a{display:block}}}.a{display:none}@keyframes k{to{display:block}}`: IsHidden,
		`.b{*zoom:1;broken}.a{display:none}`: IsHidden,
	} {
		p := view(`<style>` + sheet + `</style>` + body)
		if got := p.Within(byID(t, p, "x")); got != want {
			t.Errorf("%s: got %b, want %b", sheet, got, want)
		}
	}
}

func TestOwnAttributesAndFallbackSheets(t *testing.T) {
	for html, want := range map[string]Hint{
		`<style>p{display:none}</style><p id=x style="display: block">`: 0,
		`<noscript><style>p{display:none}</style></noscript><p id=x>`:   0,
		`<style media=print>p{display:none}</style><p id=x>`:            0,
		`<body style="display:none"><p id=x>`:                           0,
		`<p id=x class="hidden md:block">`:                              0,
		`<p id=x STYLE="TEXT-DECORATION: line-through">`:                IsStruck,
	} {
		p := view(html)
		if got := p.Within(byID(t, p, "x")); got != want {
			t.Errorf("%s: got %b, want %b", html, got, want)
		}
	}
}

func TestPriceText(t *testing.T) {
	for html, want := range map[string]string{
		`<s>$40</s> <b>$30</b>`: "$30",
		`<span style="text-decoration:line-through">$40</span> $30`: "$30",
		`<span class=k>$40</span> $30`:                              "$30",
		`<span class=old-price>$40</span> $30`:                      "$30",
		`<span class=was><s>$40</s> $30</span>`:                     "$30",
		`<span hidden>$45</span><span class=gone>$40</span>$30`:     "$30",
		`<s>$40</s> 2 left`:                                         "$40 2 left",
		`$19<sup>99</sup>`:                                          "$19⁹⁹",
	} {
		doc := element.Scan([]byte(`<style>.k{text-decoration:line-through}.gone{display:none}</style><div hidden><p>` + html))
		for _, doc := range []*element.Doc{doc, doc.Without(element.NewSet([]string{"span"}, false, false))} {
			if got := PriceText(doc, 5, doc.Len(), record.Context{}); got != want {
				t.Errorf("%s: got %q, want %q", html, got, want)
			}
		}
	}
}

func TestLinkedSheetIsFetchedOnlyToDecide(t *testing.T) {
	for html, wantFetch := range map[string]bool{`<i class=k>$40</i> $30`: true, `<s>$40</s> $30`: false, `$30`: false} {
		fetched := false
		doc := element.Scan([]byte(`<link rel=stylesheet href=a.css><p>` + html))
		doc.Sheets = func(href string, mayFetch bool) []byte {
			if fetched = fetched || mayFetch; !mayFetch || href != "a.css" {
				return nil
			}
			return []byte(`.k{text-decoration:line-through}`)
		}
		Of(doc).Text(Root)
		if got := PriceText(doc, 2, doc.Len(), record.Context{}); got != "$30" || fetched != wantFetch {
			t.Errorf("%s: got %q, fetched %v", html, got, fetched)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(`@media (min-width:1px){.a>b:not(.c)[d="e"],#x{display:none!important}}`)
	f.Fuzz(func(t *testing.T, sheet string) {
		source := `<style>` + sheet + `</style><p class=a><b id=x d=e>x`
		p := view(source)
		if p.Text(Root); string(p.Doc.Source) != source {
			t.Error("reading a sheet changed the page")
		}
	})
}

func TestIdleRulesLeaveTheOthersWhole(t *testing.T) {
	const sheet = `a{color:red} .q:after{content:"}"} /* b{x:y} */ i{top:0} @media print{u{top:0} .m{display:none}} u{color:red; s{top:0}} b{top:0} .x .h{display:none}`
	p := Read(page.Page{HTML: []byte(`<style>` + sheet + `</style><p class=x><i class=h>a</i><i class=m>b</i></p><p><i class=h>c</i>`)})
	shown := ""
	for _, run := range p.Runs() {
		if p.Within(int(run.At))&IsHidden == 0 {
			shown += run.Text
		}
	}
	if shown != "bc" {
		t.Errorf("%q is shown", shown)
	}
}
