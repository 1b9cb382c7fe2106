package page

import (
	"encoding/base64"
	"strings"
	"testing"
	"unicode/utf16"
)

func mustRead(t *testing.T, body, contentType string) Page {
	t.Helper()
	p, err := NewTyped("p", "", []byte(body), contentType, "")
	if err != nil {
		t.Fatalf("%.60q: %v", body, err)
	}
	return p
}

func inUTF16(text string) string {
	data := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestKindsOfPage(t *testing.T) {
	const xhtml = `<html xmlns="http://www.w3.org/1999/xhtml">`
	for _, c := range []struct {
		name, body, contentType string
		kind                    Kind
		want, doubt             string
	}{
		{"JSON under any type", ` {"a": "<b"}`, "text/html", JSON, ` {"a": "<b"}`, ""},
		{"JSON with a mark", byteOrderMark + `[1]`, "", JSON, `[1]`, ""},
		{"JSON from PowerShell", inUTF16(`["é"]`), "", JSON, `["é"]`, ""},
		{"guarded JSON", ")]}',\n[1]", "", JSON, "\n[1]", ""},
		{"JSON Lines", "{\"a\":1}\r\n\r\n{\"a\":2}\r\n", "", JSON, "{\"a\":1}\r\n\r\n{\"a\":2}\r\n", ""},
		{"cut JSON", `{"price": 1`, "application/json", JSON, `{"price": 1`, "truncated"},
		{"faulty JSON", "{\n'a': 1}", "application/json", JSON, "{\n'a': 1}", "line 2"},
		{"JSON by name only", "// saved\n[1]", "application/json", HTML, "// saved\n[1]", "does not begin"},
		{"text in brackets", `[1] <p>Note</p>`, "", HTML, `[1] <p>Note</p>`, ""},
		{"XHTML by type", `<html><script src="a"/><b/><br/>x</html>`, "application/xhtml+xml", HTML, `<html><script src="a"></script><b></b><br/>x</html>`, ""},
		{"XHTML by its script", xhtml + `<script src="a"/><b/>x`, "", HTML, xhtml + `<script src="a"></script><b/>x`, ""},
		{"declared encoding", "<?xml version='1.0' encoding='ISO-8859-2'?><html><title/>\xa3\xf3d\xbc</html>", "", HTML,
			"<?xml version='1.0' encoding='ISO-8859-2'?><html><title></title>Łódź</html>", ""},
		{"HTML stays", `<html><div/><![CDATA[x]]></html>`, "text/html", HTML, `<html><div/><![CDATA[x]]></html>`, ""},
		{"feed", `<rss><title><![CDATA[A & <b>]]></title><guid/></rss>`, "text/html", XML, `<rss><title>A &amp; &lt;b&gt;</title><guid></guid></rss>`, ""},
		{"a script's CDATA", `<html><script>//<![CDATA[a<b]]></script></html>`, "application/xml", HTML, `<html><script>//<![CDATA[a<b]]></script></html>`, ""},
	} {
		p := mustRead(t, c.body, c.contentType)
		if p.Kind != c.kind || string(p.HTML) != c.want || !strings.Contains(p.Doubt, c.doubt) || c.doubt == "" && p.Doubt != "" {
			t.Errorf("%s: kind %d, %q, doubt %q", c.name, p.Kind, p.HTML, p.Doubt)
		}
	}
}

func TestWhatIsNoPageIsRefusedByName(t *testing.T) {
	for body, want := range map[string]string{
		`<html><body><div class="line-gutter-backdrop"></div><table><tr><td class="line-number" value="1">`:  "view-source",
		`<html><head><title>x</title></head><body id="viewsource" class="highlight"><pre id="line1">`:        "view-source",
		strings.Replace(savedAsOneFile, "https://films.example/1", "view-source:https://films.example/1", 1): "view-source",
		"bplist00\xd1\x01\x02_\x10\x0fWebMainResource\x00":                                                   "Safari",
		"Content-Type: multipart/related; boundary=b\r\n\r\n--b--\r\n":                                       "holds no page",
	} {
		if _, err := New("p", "", []byte(body), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", body, err, want)
		}
	}
}

const savedAsOneFile = `From: <Saved by Blink>
MIME-Version: 1.0
Content-Type: multipart/related;
	type="text/html";
	boundary="--b--"

----b--
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: https://films.example/1

<link href=3D"a.css"><p class=3D"budget">2,750,=
000 =E2=82=AC</p>
----b--
Content-Type: text/html
Content-Location: https://ads.example/frame

<p>Advert</p>
----b--
Content-Type: text/css
Content-Transfer-Encoding: base64
Content-Location: https://films.example/a.css

cHt9
----b----
`

func TestMHTML(t *testing.T) {
	const want = `<link href="a.css"><p class="budget">2,750,000 €</p>`
	crlf := strings.ReplaceAll(savedAsOneFile, "\n", "\r\n")
	for name, file := range map[string]string{
		"LF": savedAsOneFile, "CRLF": crlf, "CR": strings.ReplaceAll(crlf, "\n", ""), "mixed": strings.Replace(crlf, "\r", "", 8),
		"mark": byteOrderMark + "\r\n" + crlf, "UTF-16": inUTF16(crlf),
		"lower case":     strings.NewReplacer("Content-", "content-", "=E2=82=AC", "=e2=82=ac").Replace(crlf),
		"older encoding": strings.NewReplacer("=E2=82=AC", "=80", "text/html\r", "text/html; charset=\"windows-1252\"\r").Replace(crlf),
	} {
		p := mustRead(t, file, "")
		if string(p.HTML) != want || p.URL != "https://films.example/1" || p.Doubt != "" || string(p.Sheets("a.css", false)) != "p{}" {
			t.Errorf("%s: got %q at %q, doubt %q", name, p.HTML, p.URL, p.Doubt)
		}
	}
	if p := mustRead(t, crlf[:strings.Index(crlf, "750")], ""); !p.Cut {
		t.Errorf("a cut file gave %q without a doubt", p.HTML)
	}
	single := "MIME-Version: 1.0\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte(want))
	if p := mustRead(t, single, ""); string(p.HTML) != want {
		t.Errorf("one part: got %q", p.HTML)
	}
}

func TestParseRefresh(t *testing.T) {
	for content, want := range map[string]string{
		"0;url=/a": "/a", "0; URL = '/a b'": "/a b", "0; /a?x=1": "/a?x=1", "0,/a": "/a", " 0.5 url=\"/a": "/a", "0": "", "0;url=/a;b": "/a;b",
		"5;url=/a": "later", "url=/a": "later", "0x": "later", "": "later",
	} {
		got, immediate := ParseRefresh(content)
		if !immediate {
			got = "later"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestQueriesTakeThePagesEncoding(t *testing.T) {
	for _, c := range [][3]string{
		{"windows-1251", "/чай?q=чай&a=%20#я", "/%D1%87%D0%B0%D0%B9?q=%F7%E0%E9&a=%20#%D1%8F"},
		{"shift_jis", "?q=表", "/?q=%95%5C"},
		{"windows-1252", "?q=é日", "/?q=%E9%26%2326085%3B"},
		{"", "?q=é", "/?q=%C3%A9"},
	} {
		if got, _ := ResolveIn(c[0], "http://a.example/", c[1]); got != "http://a.example"+c[2] {
			t.Errorf("%s in %s: got %s", c[1], c[0], got)
		}
	}
	if p := mustRead(t, `<meta charset="windows-1251"><a href="?q=&#1103;">`, ""); p.Encoding != "windows-1251" {
		t.Errorf("a page in ASCII has the encoding %q", p.Encoding)
	}
}

func FuzzNew(f *testing.F) {
	for _, seed := range []string{savedAsOneFile, `<?xml version="1.0"?><rss><a/><![CDATA[x]]><script>`, "{}\n[1]", `<html xmlns="http://www.w3.org/1999/xhtml"><script/>`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := NewTyped("p", "", data, "application/xml", ""); err == nil && len(p.HTML) > 16*len(data) {
			t.Errorf("%d bytes became %d", len(data), len(p.HTML))
		}
	})
}
