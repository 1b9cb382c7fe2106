package studio

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
)

// request sends a request to the handler; a body makes it a POST of JSON.
func (d desk) request(path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, "http://127.0.0.1:8080"+path, strings.NewReader(body))
	if body != "" {
		r.Method = http.MethodPost
		r.Header.Set("Content-Type", "application/json")
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Set(name, value); name == "Host" {
			r.Host = value
		}
	}
	w := httptest.NewRecorder()
	d.Handler().ServeHTTP(w, r)
	return w
}

func (d desk) answers(status int, part string, w *httptest.ResponseRecorder) {
	d.Helper()
	if w.Code != status || !strings.Contains(w.Body.String(), part) {
		d.Errorf("got %d %.300s, want %d with %q", w.Code, w.Body, status, part)
	}
}

const titleTemplate = "<h1><variable name=title></h1>\n"

func TestOtherSitesAreRefused(t *testing.T) {
	d := open(t, pagesOf("<h1>One</h1>"), titleTemplate)
	for _, header := range []string{
		"Host: shop.example", "Host: localhost.shop.example:8080", "Origin: http://shop.example", "Origin: null",
		"Origin: http://127.0.0.1:9090", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site",
	} {
		for path, body := range map[string]string{"/": "", "/frame/0": "", "/api/state": "", "/api/do": `{"op":"text"}`, "/api/save": `{"name":"a"}`} {
			d.answers(http.StatusForbidden, "The studio", d.request(path, body, header))
		}
	}
	d.answers(http.StatusUnprocessableEntity, "application/json", d.request("/api/do", `{"op":"text"}`, "Content-Type: text/plain"))
	d.reads(titleTemplate)
	for _, header := range []string{"Host: localhost:8080", "Host: [::1]:8080", "Sec-Fetch-Site: same-origin", "Sec-Fetch-Site: none"} {
		d.answers(http.StatusOK, "One", d.request("/api/state", "", header))
	}
	d.answers(http.StatusUnprocessableEntity, "no such page", d.request("/api/pages/1", ""))
	d.answers(http.StatusUnprocessableEntity, "limit of 16 MiB", d.request("/api/do", `{"text":"`+strings.Repeat("a", mostBodyBytes)))
}

func TestListensOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "shop.example:0", "8080"} {
		if listener, err := Listen(address); err == nil {
			listener.Close()
			t.Errorf("%s was accepted", address)
		}
	}
	listener, err := Listen(":0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if address := listener.Addr().String(); !strings.HasPrefix(address, "127.0.0.1:") {
		t.Errorf("a bare port listens on %s", address)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestSaveUnderNewName(t *testing.T) {
	d := open(t, pagesOf("<h1>One</h1>"), titleTemplate)
	for _, name := range []string{"", "../up", "sub/a", `sub\\a`, ".hidden"} {
		d.answers(http.StatusUnprocessableEntity, "plain file name", d.request("/api/save", `{"name":"`+name+`"}`))
	}
	path := filepath.Join(d.config.Folder, "notes.txt.sift")
	write(t, path, "<p>")
	d.answers(http.StatusConflict, "exists already", d.request("/api/save", `{"name":"notes.txt"}`))
	holds(t, path, "<p>")
	if texts := d.Unsaved(); len(texts) != 1 || texts[0] != titleTemplate {
		t.Errorf("the unsaved work is %q", texts)
	}
	d.answers(http.StatusOK, `"unsaved":false`, d.request("/api/save", `{"name":"notes.txt","overwrite":true}`))
	holds(t, path, titleTemplate)
}

func TestSaveToGivenFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "given.sift")
	write(t, path, "\ufeff<h1>\r\n<variable name=title>\r\n")
	s, err := New(t.Context(), Config{Pages: pagesOf("<h1>One</h1>"), Template: path, Folder: folder})
	if err != nil {
		t.Fatal(err)
	}
	d := desk{t, s}
	d.answers(http.StatusOK, `"unsaved":false`, d.request("/api/state", ""))
	d.must(action{Op: "rename", Path: "title", Text: "name"})
	d.answers(http.StatusOK, "Saved", d.request("/api/save", `{"name":"other"}`))
	holds(t, path, "\ufeff<h1>\r\n<variable name=name>\r\n")
	if files, _ := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}

	write(t, path, "<h2>")
	d.answers(http.StatusConflict, "another program", d.request("/api/save", `{}`))
	d.must(action{Op: "text", Text: "<optional>"})
	d.answers(http.StatusUnprocessableEntity, "has an error", d.request("/api/save", `{"overwrite":true}`))
	holds(t, path, "<h2>")
}

func TestExportHasPagesBeyondSample(t *testing.T) {
	all := pagesOf("<h1>One</h1>", "<p>No title", "<h1>Three</h1>")
	d := open(t, all[:1], titleTemplate)
	d.config.All = jobs.Held(nil, all...)
	d.answers(http.StatusOK, "site/3.html,Three", d.request("/api/export", `{"format":"csv"}`))
	d.answers(http.StatusUnprocessableEntity, "unknown format", d.request("/api/export", `{"format":"doc"}`))
	d.must(action{Op: "text", Text: "<a bind:href=more follow:href=more.sift>"})
	d.answers(http.StatusUnprocessableEntity, "follows a link", d.request("/api/export", `{"format":"csv"}`))
}

func TestFrameTakesFilesSavedWithPage(t *testing.T) {
	outer := t.TempDir()
	site := filepath.Join(outer, "site")
	if err := os.MkdirAll(filepath.Join(site, "a files"), 0o700); err != nil {
		t.Fatal(err)
	}
	const html = `<link rel=stylesheet href="a%20files/look.css?v=2"><img src="/dot.png">` +
		`<link rel=stylesheet href="../outside.css"><link rel=stylesheet href="notes.txt">`
	for name, text := range map[string]string{
		"a.html": html, "a files/look.css": "h1{color:teal}</style><script>", "dot.png": "dot", "notes.txt": "private", "../outside.css": "private",
	} {
		write(t, filepath.Join(site, name), text)
	}
	d := open(t, []page.Page{{Source: filepath.Join(site, "a.html"), HTML: []byte(html)}}, "")
	frame := d.request("/frame/0", "")
	d.answers(http.StatusOK, `h1{color:teal}\3c /style>\3c script>`, frame)
	d.answers(http.StatusOK, `src="data:image/png;base64,ZG90"`, frame)
	if strings.Contains(frame.Body.String(), "private") {
		t.Error("the frame holds a file outside the folder, or of another kind")
	}
}

// The browser's sandbox would stop all this too, so it is checked here apart.
func TestFrameHasNothingActive(t *testing.T) {
	hostile, err := os.ReadFile("testdata/hostile.html")
	if err != nil {
		t.Fatal(err)
	}
	w := open(t, pagesOf(string(hostile)), "").request("/frame/0", "")
	active := regexp.MustCompile(`<(script|meta|base|link|iframe|object|form)|<[^<>]* (on\w+|ping|target|name)=|<[^<>]*(SITE|javascript:)|data-sift="0"`)
	if found := active.FindAllString(w.Body.String(), -1); found != nil {
		t.Errorf("the frame holds %q", found)
	}
	policy := w.Header().Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "sandbox allow-same-origin; default-src 'none';") || strings.Contains(policy, "http") {
		t.Errorf("the policy is %q", policy)
	}
}
