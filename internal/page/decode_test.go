package page

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/gabriel-vasile/mimetype"
)

func TestDecode(t *testing.T) {
	long := "<html>" + strings.Repeat("<p>plain", 200)
	for _, c := range []struct{ name, body, label, want string }{
		{"UTF-8 after a long ASCII start", long + "é", "", long + "é"},
		{"byte-order mark", "\ufeff<p>é", "", "<p>é"},
		{"byte-order mark over label", "\ufeff<p>é", "latin1", "<p>é"},
		{"UTF-16", "\xff\xfe<\x00p\x00>\x00\xe9\x00", "", "<p>é"},
		{"UTF-16 by label", "\x00<\x00p\x00>\x00\xe9", "utf-16be", "<p>é"},
		{"declared", "<html><meta charset=koi8-r>\xc4\xc1", "", "<html><meta charset=koi8-r>да"},
		{"declared in a fragment", "<meta charset=koi8-r>\xc4\xc1", "", "<meta charset=koi8-r>да"},
		{"declared late", long + "<meta charset=shift_jis>\x93\xfa", "", long + "<meta charset=shift_jis>日"},
		{"declared in a comment", "<!-- <meta charset=koi8-r> -->\xe9", "", "<!-- <meta charset=koi8-r> -->é"},
		{"UTF-16 that is none", "<html><meta charset=utf-16>é\xe9", "", "<html><meta charset=utf-16>é\ufffd"},
		{"undeclared after a long ASCII start", long + "caf\xe9", "", long + "café"},
		{"UTF-8 with a stray byte", long + "<meta charset=utf-8>é \xa9", "", long + "<meta charset=utf-8>é \ufffd"},
		{"stale declaration", "<html><meta charset=latin1>é", "", "<html><meta charset=latin1>é"},
		{"seven-bit encoding", "<html><meta charset=iso-2022-jp>\x1b$BF|\x1b(B", "", "<html><meta charset=iso-2022-jp>日"},
		{"undeclared", "<p>caf\xe9 \x80 5", "", "<p>café € 5"},
		{"label over validity", "<p>é", "latin1", "<p>Ã©"},
		{"header", "<p>\x93\xfa", "text/html; charset=Shift_JIS", "<p>日"},
		{"unknown label", "<p>é", "klingon", "<p>é"},
		{"stray NUL", "<p>a\x00é</p>", "", "<p>a\x00é</p>"},
		{"nothing", "", "", ""},
	} {
		if got, err := Decode([]byte(c.body), c.label); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestDecodeKeepsUTF8InPlace(t *testing.T) {
	body := []byte("<p>café")
	if got, _ := Decode(body, "text/html; charset=UTF-8"); &got[0] != &body[0] {
		t.Error("the page was copied")
	}
}

func TestNewRefusesAndDoubts(t *testing.T) {
	for body, want := range map[string]error{
		"": ErrEmpty, "\ufeff \r\n": ErrEmpty, "\x00\x00\x00\x00": ErrBinary,
		"\x89PNG\r\n\x1a\n\x00\x00": ErrBinary, "%PDF-1.4\n%\xe2\xe3\xcf\xd3": ErrBinary,
	} {
		if _, err := New("p", "", []byte(body), ""); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", body, err, want)
		}
	}
	for body, want := range map[string]string{
		"<p>1 < 2": "", "<p>open": "", `<p><a href="x`: "truncated", "<p>a</": "truncated",
		"<html><meta charset=utf-8>caf\xe9.": "--encoding", "<meta charset=latin1>caf\xe9": "",
		"<p>\x93\xfa\x96\x7b": "declares no encoding", "<meta charset=euc-jp>\x93\xfa\x96\x7b": "not EUC-JP",
	} {
		p, err := New("p", "", []byte(body), "")
		if err != nil || !strings.Contains(p.Doubt, want) || want == "" && p.Doubt != "" {
			t.Errorf("%q: doubt %q, %v; want %q", body, p.Doubt, err, want)
		}
	}
}

func TestNewDoubtsAServersDefaultCharset(t *testing.T) {
	for body, want := range map[string]bool{"<p>café": true, "<p>cafe": false, "<p>caf\xe9": false} {
		if p, err := New("p", "", []byte(body), "text/html; charset=ISO-8859-1"); err != nil || (p.Doubt != "") != want {
			t.Errorf("%q: doubt %q, %v", body, p.Doubt, err)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, c := range []struct {
		base, ref, want string
		ok              bool
	}{
		{"https://shop.example/a/b", " ../c d?x=1#y\n", "https://shop.example/c%20d?x=1#y", true},
		{"https://shop.example/", "//cdn.example/i.png", "https://cdn.example/i.png", true},
		{"", "HTTP://Shop.example", "http://shop.example/", true},
		{"/relative/", "http://shop.example/a", "http://shop.example/a", true},
		{"", "a.html", "a.html", false},
		{"https://shop.example/", "http://[", "http://[", false},
	} {
		if got, ok := Resolve(c.base, c.ref); got != c.want || ok != c.ok {
			t.Errorf("Resolve(%q, %q) = %q, %v", c.base, c.ref, got, ok)
		}
	}
}

// BenchmarkDecode sets Decode beside the detection that it skips for UTF-8.
func BenchmarkDecode(b *testing.B) {
	body := append([]byte("<html>"), bytes.Repeat([]byte(strings.Repeat(`<li class="item">plain</li>`, 99)+"<li>café"), 100)...)
	b.Run("utf8", func(b *testing.B) {
		b.SetBytes(int64(len(body)))
		for b.Loop() {
			if _, err := Decode(body, ""); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("detection", func(b *testing.B) {
		for b.Loop() {
			mimetype.Detect(body)
		}
	})
}
