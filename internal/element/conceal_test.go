package element

import "testing"

func TestVisibleLeavesOutConcealedParts(t *testing.T) {
	for html, want := range map[string]string{
		`<span style="DISPLAY : none">Moor, Ada</span>Ada Moor`:               "Ada Moor",
		`a <span hidden>x <b>y</b></span><b>b</b>`:                            "a b",
		`<span style="visibility:hidden !important">000</span>12`:             "12",
		`<span hidden>all</span> <b hidden>there is</b>`:                      "all there is",
		`<span aria-hidden=true class=hidden>a</span> <b style="color:red">b`: "a b",
		`<span style="display:none;display:inline">a</span> b`:                "a b",
	} {
		doc := Scan([]byte(`<p hidden>` + html))
		for _, doc := range []*Doc{doc, doc.Without(NewSet([]string{"span"}, false, false))} {
			if got, figures := doc.Visible(1, doc.Len()), doc.Figures(1, doc.Len(), false); got != want || figures != want {
				t.Errorf("%s: got %q and %q, want %q", html, got, figures, want)
			}
		}
	}
}
