package page

import (
	"bytes"
	"compress/flate"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// expectWarned is expect for files, and also compares the warnings.
func expectWarned(t *testing.T, names, warnings string, want ...string) {
	t.Helper()
	var got []string
	expect(t, &Inputs{Names: strings.Fields(names), Warn: func(message string) { got = append(got, message) }}, want...)
	if all := strings.Join(got, "\n"); !strings.Contains(all, warnings) || warnings == "" && all != "" {
		t.Errorf("%s: warned %q, want %q", names, all, warnings)
	}
}

func firstPage(t *testing.T, name string) Page {
	t.Helper()
	pages, err := (&Inputs{Names: []string{name}}).Sample(t.Context(), 1, func(source string, err error) { t.Error(source, err) })
	if err != nil || len(pages) == 0 {
		t.Fatal(name, err)
	}
	return pages[0]
}

func withFields(fields, block string) string {
	return fmt.Sprintf("WARC/1.1\r\n%s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", strings.ReplaceAll(fields, "|", "\r\n"), len(block), block)
}

const goodAnswer = "HTTP/1.1 200 OK\r\n" + htmlType + "\r\n\r\n"

func deflated(text string) string {
	var buffer bytes.Buffer
	w, _ := flate.NewWriter(&buffer, 1)
	_, _ = w.Write([]byte(text))
	w.Close()
	return buffer.String()
}

func TestOddResponsesInAnArchive(t *testing.T) {
	inFolder(t, map[string]string{"a.warc": warcResponse("hints", "103 Early Hints", "Link: </a.css>", goodAnswer+"<p>1") +
		warcResponse("untyped", "200 OK", "Server: old", "<html><p>2") +
		warcResponse("untyped.png", "200 OK", "Server: old", "\x89PNG\r\n") +
		warcResponse("raw", "200 OK", htmlType+"\r\nContent-Encoding: deflate", deflated("<p>3")) +
		warcResponse("layers", "200 OK", htmlType+"\r\nContent-Encoding: deflate, GZIP", gzipped(deflated("<p>4"))) +
		warcResponse("bad.png", "200 OK", "no colon\r\nContent-Type: image/png\r\nContent-Length: many", "x") +
		warcResponse("sloppy", "200 OK", "no colon\r\n"+htmlType+"\r\nContent-Encoding: gzip", gzipped("<p>5")+"<!-- cached -->") +
		warcResponse("unknown", "200 OK", htmlType+"\r\nContent-Encoding: lzma", "]\x00") +
		withFields("WARC-Target-URI: kindless", goodAnswer+"<p>6"),
	})
	expectWarned(t, "a.warc", "", "hints: <p>1", "untyped: <html><p>2", "raw: <p>3", "layers: <p>4", "sloppy: <p>5", `unknown! unknown encoding "lzma"`, "kindless: <p>6")
}

func TestRecordsThatLeanOnOthers(t *testing.T) {
	const next = "WARC-Type: continuation|WARC-Segment-Origin-ID: <1>|WARC-Segment-Number: "
	inFolder(t, map[string]string{
		"1.warc": withFields("WARC-Type: response|WARC-Target-URI: long|WARC-Record-ID: <1>|WARC-Segment-Number: 1", goodAnswer+"<p>2,7") +
			withFields("WARC-Type: response|WARC-Target-URI: short|WARC-Payload-Digest: sha1:A", goodAnswer+"<p>same") +
			withFields(next+"2", "50,"),
		"2.warc": withFields(next+"3|WARC-Segment-Total-Length: 56", "000") +
			withFields("WARC-Type: revisit|WARC-Target-URI: twin|WARC-Payload-Digest: sha1:A", goodAnswer) +
			withFields("WARC-Type: revisit|WARC-Target-URI: short|WARC-Profile: /revisit/server-not-modified", "HTTP/1.1 304 Not Modified\r\n\r\n"),
	})
	expectWarned(t, "1.warc 2.warc", "", "short: <p>same", "long: <p>2,750,000", "twin: <p>same", "short: <p>same")
	for _, warning := range []string{"passed over 2 pages", "passed over a later part"} {
		expectWarned(t, "2.warc", warning, "2.warc! the archive holds no pages")
	}

	pages, _ := (&Inputs{Names: []string{"1.warc"}}).Sample(t.Context(), 9, nil)
	if len(pages) != 2 || !pages[1].Cut {
		t.Errorf("a record without its end gave %+v", pages)
	}
}

func TestDataInAnArchiveGivesWayToPages(t *testing.T) {
	data := warcResponse("api", "200 OK", "Content-Type: application/json", "[1]") + warcResponse("feed", "200 OK", "Content-Type: text/xml", "<rss></rss>")
	inFolder(t, map[string]string{"data.warc": data, "mirror.warc": data + warcResponse("page", "200 OK", htmlType, "<p>") + data})
	expectWarned(t, "data.warc", "", "api: [1]", "feed: <rss></rss>")
	expectWarned(t, "mirror.warc", "passed over 4 answers", "page: <p>")
}

func TestWrittenArchiveReadsBackAfterACrash(t *testing.T) {
	inFolder(t, map[string]string{"notes.warc.gz": "my notes"})
	add := func(url, contentType, body string) {
		t.Helper()
		w, err := AppendToArchive("a.warc.gz")
		if err == nil {
			err = w.Add(url, 200, http.Header{"Content-Type": {contentType}, "Content-Encoding": {"br"}, "Set-Cookie": {"secret=1"}}, []byte(body), false)
		}
		if err != nil || w.Close() != nil {
			t.Fatal(err)
		}
	}
	add("http://a.example/1", "text/html; charset=koi8-r", "\xc4\xc1")
	add("http://a.example/lost", "text/html", "<p>lost")
	whole, _ := os.ReadFile("a.warc.gz")
	if err := os.WriteFile("a.warc.gz", whole[:len(whole)-20], 0o600); err != nil {
		t.Fatal(err)
	}
	add("http://a.example/a.css", "text/css", "p{}")
	add("http://a.example/2", "text/html", "<p>2")
	expectWarned(t, "a.warc.gz", "", "http://a.example/1: да", "http://a.example/2: <p>2")
	if got := firstPage(t, "a.warc.gz").Sheets("a.css", false); string(got) != "p{}" {
		t.Errorf("the sheet is %q", got)
	}
	if text, _ := readFile("a.warc.gz", 0, 1<<20, new([]byte)); !bytes.Contains(text, []byte("<p>2")) || bytes.Contains(text, []byte("secret")) {
		t.Errorf("the archive holds %q", text)
	}
	for _, name := range []string{"notes.warc.gz", "a.zip"} {
		if _, err := AppendToArchive(name); err == nil {
			t.Errorf("%s was opened", name)
		}
	}
}

func harOf(entries ...string) string {
	return `{"log": {"version": "1.2", "creator": {"name": "x"}, "pages": [], "entries": [` + strings.Join(entries, ",\r\n") + "]}}"
}

func harEntryOf(url, purpose string, status int, content string) string {
	return fmt.Sprintf(`{"_resourceType": %q, "request": {"url": "http://a.example/%s"}, "response": {"status": %d, "content": {%s}}}`, purpose, url, status, content)
}

func TestHAR(t *testing.T) {
	api := harEntryOf("api", "fetch", 200, `"mimeType": "application/json", "text": "[\"</script>\"]"`)
	session := harOf(
		harEntryOf("old", "document", 301, `"mimeType": "text/html", "text": "moved"`),
		harEntryOf("1", "document", 200, `"mimeType": "text/html; charset=windows-1251", "text": "<p>чай"`),
		harEntryOf("ad", "iframe", 200, `"mimeType": "text/html", "text": "advert"`),
		harEntryOf("a.css", "stylesheet", 200, `"mimeType": "text/css", "text": "p{}"`),
		harEntryOf("i.png", "image", 200, `"mimeType": "image/png", "encoding": "base64", "text": "?"`),
		api,
		harEntryOf("2", "", 200, `"mimeType": "text/html; charset=koi8-r", "encoding": "base64", "text": "xME="`),
		harEntryOf("3", "document", 200, `"mimeType": "text/html"`),
	)
	files := map[string]string{"a.har": session, "marked.json": byteOrderMark + session, "a.har.gz": gzipped(session), "wide.har": inUTF16(session)}
	inFolder(t, files)
	want := []string{
		"http://a.example/1: <p>чай\n" + `<script type="application/json" data-websift-answer="http://a.example/api">["\u003c/script\u003e"]</script>`,
		"http://a.example/2: да",
	}
	for name := range files {
		expectWarned(t, name, "passed over 1 page saved without content", want...)
	}
	if got := firstPage(t, "a.har").Sheets("a.css", false); string(got) != "p{}" {
		t.Errorf("the sheet is %q", got)
	}

	inFolder(t, map[string]string{"api.har": harOf(api), "cut.har": session[:strings.Index(session, "advert")], "none.har": harOf(), "log.json": `{"log": {"level": 1}}`})
	expectWarned(t, "api.har cut.har none.har log.json", "", `http://a.example/api: ["</script>"]`,
		"http://a.example/1: <p>чай", "cut.har! "+errTruncated.Error(), "none.har! the archive holds no pages", `log.json: {"log": {"level": 1}}`)
}

func TestFoldersBesideSavedPages(t *testing.T) {
	inFolder(t, map[string]string{
		"s/a.html": "a", "s/a-Dateien/ad.html": "x", "s/a-Dateien/more/ad.html": "x", "s/a-Dateien/more/i.png": "x", "s/b.htm": "b", "s/b_fichiers/ad.html": "x",
		"s/c.html": `<img src="c_lomake/i.png">`, "s/c_lomake/ad.html": "x", "s/news.html": "n", "s/news-2024/1.html": "1", "s/out.json": "{}",
		"api/1.json": "[1]", "api/2.JSON": "[2]",
	})
	expectWarned(t, "s", "s: passed over 6 files (5 saved beside a page, 1 .json)",
		"s/a.html: a", "s/b.htm: b", `s/c.html: <img src="c_lomake/i.png">`, "s/news-2024/1.html: 1", "s/news.html: n")
	expectWarned(t, "api", "", "api/1.json: [1]", "api/2.JSON: [2]")
}

func TestSheetsSavedBesideAPage(t *testing.T) {
	inFolder(t, map[string]string{
		"site/p/My page.html": "<p>", "site/p/My page_files/a.css": "a{}", "site/css/b.css": "b{}", "outside.css": "no{}",
	})
	got := map[string]string{}
	want := map[string]string{
		"./My%20page_files/a.css": "a{}", "My page_files/a.css?v=2": "a{}", "../css/b.css": "b{}", "/css/b.css": "b{}",
		"../../outside.css": "", "http://a.example/css/b.css": "", "absent.css": "",
	}
	p := firstPage(t, "site")
	for href := range want {
		got[href] = string(p.Sheets(href, true))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
