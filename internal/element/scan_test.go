package element

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
)

// tokens spells a scanned page in the form that oracleTokens gives.
func tokens(d *Doc) (out []string) {
	for i, e := range d.Elements {
		if e.IsText() {
			out = append(out, "text "+d.readerText(i))
			continue
		}
		token := d.Name(i)
		for name, value := range d.Attrs(i) {
			token += fmt.Sprintf(" %s=%q", name, value)
		}
		out = append(out, token)
	}
	return out
}

// A tokenList gathers a tokenizer's output, and joins adjacent text.
type tokenList struct {
	tokens []string
	text   string
}

func (l *tokenList) flush() []string {
	if text := Canonical(l.text); text != "" {
		l.tokens = append(l.tokens, "text "+text)
	}
	l.text = ""
	return l.tokens
}

func (l *tokenList) add(token string) { l.tokens = append(l.flush(), token) }

func oracleTokens(page []byte) []string {
	var list tokenList
	foreign := 0
	for z := html.NewTokenizer(bytes.NewReader(page)); z.Next() != html.ErrorToken; {
		raw := string(z.Raw())
		switch token := z.Token(); token.Type {
		case html.TextToken:
			// "&nbsp;" alone is white space to the scanner even in a script.
			if token.Data != "&nbsp;" {
				list.text += token.Data
			}
		case html.CommentToken:
			if raw != emptyEndTag {
				list.add("!--")
			}
		case html.DoctypeToken:
			list.add("!doctype")
		case html.EndTagToken:
			list.add("/" + token.Data)
			if token.Data == "svg" || token.Data == "math" {
				foreign = max(foreign-1, 0)
			}
		default:
			spelled, seen := token.Data, map[string]bool{}
			for _, attr := range token.Attr {
				if !seen[attr.Key] {
					spelled += fmt.Sprintf(" %s=%q", attr.Key, attr.Val)
				}
				seen[attr.Key] = true
			}
			list.add(spelled)
			// A parser tells the tokenizer this much about SVG.
			if closed := strings.HasSuffix(raw, "/>"); closed && foreign > 0 {
				z.NextIsNotRawText()
			} else if !closed && (token.Data == "svg" || token.Data == "math") {
				foreign++
			}
		}
	}
	return list.flush()
}

var fragments = []string{
	"<", ">", "</", "/>", "/", "=", `"`, "'", " ", "\n", "\r\n", "\t", "-", "--", "!", "<!", "<?", "<!--", "-->", "--!>", "</>",
	"a", "B", "x y", "é", "<a", "<P", "<div ", "</div>", "<b>", "<my-Tag", "</my-tag>", "<blockquote>", "<!DOCTYPE html>", "<![CDATA[", "]]>",
	" id=1", ` href="?a=1&copy=2&amp;b"`, " t='>'", " CLASS = x", "<script>", "</script>", "<script ", "</SCRIPT ", "<style>", "</style>",
	"<title>", "</title>", "<textarea>", "</textarea>", "<xmp>", "</xmp>", "<iframe>", "</iframe>", "<svg>", "</svg>", "<title/>",
	"&amp;", "&lt", "&notit;", "&not", "&#65;", "&", "\u00a0",
}

func soup(random *rand.Rand) []byte {
	var page []byte
	for range random.IntN(14) {
		page = append(page, fragments[random.IntN(len(fragments))]...)
	}
	return page
}

// noscriptAsMarkup keeps the oracle from reading <noscript> as raw text.
func noscriptAsMarkup(page []byte) []byte {
	return []byte(strings.NewReplacer("noscript", "no-script", "NOSCRIPT", "NO-SCRIPT", "NoScript", "No-Script").Replace(string(page)))
}

func TestScanAgreesWithTheTokenizer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		// The oracle differs from the standard at the very end of a page.
		page := append(soup(random), " end"...)
		if diff := cmp.Diff(oracleTokens(page), tokens(Scan(page))); diff != "" {
			t.Fatalf("%q (-tokenizer +scanner):\n%s", page, diff)
		}
	}
}

func TestScanTrimsEverySpellingOfSpace(t *testing.T) {
	for _, space := range []string{" ", "\r\n", "\u00a0", "\u202f", "&nbsp;", "&nbsp", "&#160;", "&#xA0;", "&#x00a0", "&#32;", "&NonBreakingSpace;"} {
		d := Scan([]byte("<p>" + space + "<b>" + space + "x" + space + space + "y" + space + "</b>"))
		if d.Len() != 4 || d.Text(2) != "x y" || d.Written(2, 3) != "x y" || !d.HasText(2, "x y") {
			t.Errorf("%q gives %q", space, tokens(d))
		}
	}
}

func TestScanNoticesTruncation(t *testing.T) {
	for page, want := range map[string]bool{`<p>x<a href="y>`: true, "<p><!-- x": true, "<p>x <": false, "<p>x": false} {
		if got := Scan([]byte(page)).Truncated; got != want {
			t.Errorf("%q: truncated is %v", page, got)
		}
	}
}

func FuzzScan(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		f.Add(soup(random))
	}
	f.Add([]byte("<table><tr><td rowspan=2 colspan=3>a<td>b<tr><td><table><td>c</table>"))
	f.Fuzz(func(t *testing.T, page []byte) {
		d := Scan(page)
		defer d.Release()
		var end uint32
		for i, e := range d.Elements {
			if e.Start < end || e.End <= e.Start {
				t.Fatalf("element %d covers %d to %d, after one that ends at %d", i, e.Start, e.End, end)
			}
			end = e.End
			if e.IsText() && utf8.Valid(page) && !d.HasText(i, d.Text(i)) {
				t.Fatalf("text %q does not equal itself", d.Raw(i))
			}
			if parent := d.Parent(i); parent >= 0 && !e.IsEnd() && d.InnerEnd(i) > d.InnerEnd(parent) {
				t.Fatalf("element %d outlasts its parent", i)
			}
		}
		views := []*Doc{d, d.Without(NewSet([]string{"b", "!--", "script"}, false, false))}
		if filled, err := d.FillSpans(); err == nil {
			views = append(views, filled, filled.Without(NewSet([]string{"table", "tr", "b"}, false, false)))
		}
		for _, view := range views {
			tokens(view)
			view.Visible(0, view.Len())
			view.Written(0, view.Len())
			view.HTML(0, view.Len())
		}
	})
}
