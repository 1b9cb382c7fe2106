package fetch

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// echo answers with what was asked.
func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	ok(strings.TrimSpace(fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header.Get("Content-Type"), " ", string(body))))(w, r)
}

func echoCookies(w http.ResponseWriter, r *http.Request) { ok("got "+r.Header.Get("Cookie"))(w, r) }

func setCookies(lines ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = lines
		ok("set")(w, r)
	}
}

func TestAddressesAreSentAsWritten(t *testing.T) {
	s := newSite(t, routes{"/a/b|c": echo, "/p": echo, "/\xf7": echo, "/old": redirect("/\xf7?q=\xf7\xe0\xe9")})
	proxied := newClient(t, func(settings *Settings) { settings.Proxy = s.URL })
	for _, path := range []string{"/a%2Fb|c?z=|&a=%7c", "/p?z=1&a=2&z=1", "/p?9&1", "/p?", "/p?a[]=1;b=%zz"} {
		wantBody(t, newClient(t), s.URL+path, "GET "+path)
		wantBody(t, proxied, s.URL+path, "GET "+s.URL+path)
	}
	wantBody(t, newClient(t), s.URL+"/old", "GET /%F7?q=%F7%E0%E9")
}

func TestImmediateRefreshIsARedirect(t *testing.T) {
	meta := func(content string) string { return `<META HTTP-EQUIV="Refresh" CONTENT="` + content + `">` }
	stays := map[string]string{
		"/later": meta("5; url=/p"), "/itself": meta("0"), "/comment": "<!--" + meta("0; url=/p") + "-->", "/mail": meta("0;url=mailto:a@b.example"),
		"/notice": "<noscript>" + meta("0; url=/p") + "</noscript><h1>Kettle</h1>",
	}
	all := routes{
		"/robots.txt": ok(noSecrets), "/p": echo, "/sub/p": echo,
		"/named": ok(meta("0;URL='/p?a=1&amp;b=2'")), "/bare": ok(meta("0; /p")), "/header": ok("", "Refresh", "0;url=/p"),
		"/based": ok("<base href=/sub/>" + meta("0; p")), "/stub": ok("<noscript>" + meta("0; url=/p") + "</noscript>"),
		"/older":  ok(meta("0; /p?q=\xf7"), "Content-Type", "text/html; charset=windows-1251"),
		"/cookie": inTurn(ok(meta("0"), "Set-Cookie", "seen=1"), echoCookies),
		"/sneak":  ok(meta("0; /secret")), "/ping": ok(meta("0; /pong")), "/pong": ok(meta("0; /ping")),
	}
	for path, body := range stays {
		all[path] = ok(body)
	}
	s, client := newSite(t, all), newClient(t)
	for path, want := range map[string]string{
		"/named": "GET /p?a=1&b=2", "/bare": "GET /p", "/header": "GET /p", "/based": "GET /sub/p", "/stub": "GET /p", "/older": "GET /p?q=%F7", "/cookie": "got seen=1",
	} {
		wantBody(t, client, s.URL+path, want)
	}
	for path, body := range stays {
		wantBody(t, client, s.URL+path, body)
	}
	wantFailure(t, client, Typed(s.URL+"/sneak"), "robots.txt")
	wantFailure(t, client, Typed(s.URL+"/ping"), "too many redirects")
}

func TestCookiesGoBackAsTheyCame(t *testing.T) {
	odd := []string{"seen=1,2,3", `cart={"id":7,"tags":["a\\b"]}`, "town=Köln", "old=K\xf6ln", "cart[id]=7", `quoted="a b"`, "two words=a b", "empty=", "nameless"}
	var lines []string
	for _, pair := range odd {
		lines = append(lines, pair+"; Path=/; HttpOnly")
	}
	s := newSite(t, routes{
		"/set": setCookies(append(lines, "gone=1", "deep=1; Path=/deep", "foreign=1; Domain=other.example")...), "/": echoCookies,
		"/drop": setCookies("gone=; expires=Thu, 01-Jan-70 00:00:01 GMT"),
	})
	client := newClient(t, func(s *Settings) { s.Cookies = []string{"seen=0; mine=[1,2]"} })
	wantBody(t, client, s.URL+"/set", "set")
	wantBody(t, client, s.URL+"/drop", "set")
	wantBody(t, client, s.URL, "got "+strings.Join(odd, "; ")+"; mine=[1,2]")
}

func TestCacheKeepsVariantsApart(t *testing.T) {
	price := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "Accept-Language")
		if w.Header().Set("ETag", `"same"`); r.Header.Get("If-None-Match") != "" {
			w.WriteHeader(http.StatusNotModified)
		} else {
			ok(r.Header.Get("Accept-Language")+r.Header.Get("Cookie"))(w, r)
		}
	}
	s := newSite(t, routes{"/eur": setCookies("currency=EUR"), "/usd": setCookies("currency=USD"), "/price": price, "/any": ok("x", "Vary", "Accept, *")})
	for _, maxAge := range []time.Duration{0, time.Hour} {
		caching := cachingIn(t.TempDir(), maxAge)
		for round := range 2 {
			for _, currency := range []string{"eur", "usd"} {
				client := newClient(t, caching)
				wantBody(t, client, s.URL+"/"+currency, "set")
				if got := wantBody(t, client, s.URL+"/price", "currency="+strings.ToUpper(currency)); got.FromCache != (round == 1) {
					t.Errorf("round %d: FromCache is %v", round, got.FromCache)
				}
			}
			for _, language := range []string{"de", "fr"} {
				wantBody(t, newClient(t, caching, func(s *Settings) { s.Headers = []string{"Accept-Language: " + language} }), s.URL+"/price", language)
			}
			if wantBody(t, newClient(t, caching), s.URL+"/any", "x").FromCache {
				t.Error("a page that varies by anything came from the cache")
			}
		}
	}
}

func TestCacheTakesTheHeadersOfA304(t *testing.T) {
	unmodified := func(header ...string) http.HandlerFunc { return answer(304, "", header...) }
	s := newSite(t, routes{
		"/":     inTurn(ok("page", "ETag", `"1"`, "Set-Cookie", "currency=EUR"), unmodified("ETag", `"2"`, "Set-Cookie", "currency=USD"), unmodified("Cache-Control", "no-store"), ok("new")),
		"/echo": echoCookies,
	})
	caching := cachingIn(t.TempDir(), 0)
	for _, want := range []string{"EUR", "USD", "USD"} {
		client := newClient(t, caching)
		wantBody(t, client, s.URL, "page")
		wantBody(t, client, s.URL+"/echo", "got currency="+want)
	}
	wantBody(t, newClient(t, caching), s.URL, "new")
	for i, want := range []string{"", `"1"`, `"2"`, ""} {
		if got := s.requestsFor("/")[i].Header.Get("If-None-Match"); got != want {
			t.Errorf("request %d asked about %q, want %q", i, got, want)
		}
	}
}

func TestCacheDropsItsOldestPages(t *testing.T) {
	body, dir := strings.Repeat("x", 10_000), t.TempDir()
	s := newSite(t, routes{"/": ok(body)})
	mine := filepath.Join(dir, "notes.txt")
	if err := os.WriteFile(mine, []byte(body), 0o600); err != nil {
		t.Fatal(err)
	}
	client := newClient(t, cachingIn(dir, time.Hour), func(s *Settings) { s.CacheMaxSize = 35_000 })
	for n := range 8 {
		wantBody(t, client, fmt.Sprint(s.URL, "/?", n), body)
		time.Sleep(15 * time.Millisecond) // longer than a tick of the files' clock
	}
	if files, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(files) != 3 {
		t.Errorf("the cache holds %d pages", len(files))
	}
	if _, err := os.Stat(mine); err != nil || !wantBody(t, client, s.URL+"/?7", body).FromCache || wantBody(t, client, s.URL+"/?0", body).FromCache {
		t.Errorf("the wrong files were dropped (%v)", err)
	}
}

func TestBytesAfterAWholeStreamAreIgnored(t *testing.T) {
	whole := compress(t, "gzip", "<p>page")
	s := newSite(t, routes{
		"/comment": ok(whole+"<!-- cached -->", "Content-Encoding", "gzip"), "/byte": ok(whole+"\n", "Content-Encoding", "gzip"),
		"/members": ok(compress(t, "gzip", "<p>")+compress(t, "gzip", "page")+"\x00\x00", "Content-Encoding", "gzip"),
		"/deflate": ok(compress(t, "deflate", "<p>page")+"\r\n", "Content-Encoding", "deflate"),
		"/get.php": ok(whole, "Content-Type", "application/x-gzip"), "/cut": ok(whole[:len(whole)-6], "Content-Encoding", "gzip"),
	})
	client := newClient(t)
	for _, path := range []string{"/comment", "/byte", "/members", "/deflate", "/get.php"} {
		wantBody(t, client, s.URL+path, "<p>page")
	}
	wantFailure(t, client, Typed(s.URL+"/cut"), "bad compression")
}

func TestAProxysRefusalAllowsNothing(t *testing.T) {
	s := newSite(t, routes{"/robots.txt": answer(407, ""), "/secret": ok("x")})
	failure := mustFail(t, newClient(t, func(settings *Settings) { settings.Proxy = s.URL }), Typed(s.URL+"/secret"), "HTTP 407")
	if !strings.Contains(failure.Error(), "password") {
		t.Error(failure)
	}
	s.wantRequests(t, "/secret", 0)
}

func TestPostedForms(t *testing.T) {
	other := newSite(t, routes{"/p": echo})
	s := newSite(t, routes{
		"/p": echo, "/see": answer(303, "", "Location", "/p"), "/again": answer(307, "", "Location", "/p"),
		"/away": answer(307, "", "Location", other.URL+"/p"), "/500": answer(500, ""),
	})
	caching := cachingIn(t.TempDir(), time.Hour)
	posting := func(data string) *Client { return newClient(t, caching, func(s *Settings) { s.Data = data }) }
	const form = "POST /p application/x-www-form-urlencoded q=tea"
	client := posting("q=tea")
	wantBody(t, posting(""), s.URL+"/p", "GET /p")
	found := wantBody(t, client, s.URL+"/p", form)
	wantBody(t, posting(`{"q": 1}`), s.URL+"/p", `POST /p application/json {"q": 1}`)
	wantBody(t, client, s.URL+"/see", "GET /p")
	wantBody(t, client, s.URL+"/again", form)
	if got := mustGet(t, client, found.Link(s.URL+"/p?page=2")).Body; string(got) != "GET /p?page=2" {
		t.Errorf("a link was asked for as %q", got)
	}
	wantFailure(t, client, Typed(s.URL+"/away"), "bad address")
	other.wantRequests(t, "/p", 0)
	wantFailure(t, client, Typed(s.URL+"/500"), "HTTP 500")
	s.wantRequests(t, "/500", 1)
}

func TestLinkedSheetsAreFetchedOnceAndPolitely(t *testing.T) {
	css := ok(".old{display:none}", "Content-Type", "text/css")
	other := newSite(t, routes{"/a.css": css})
	s := newSite(t, routes{"/robots.txt": ok(noSecrets), "/shop/": ok("<p>"), "/a.css": css, "/secret.css": css, "/soft.css": ok("<p>Not found")})
	client := newClient(t)
	var group sync.WaitGroup
	for n := range 4 {
		p, _ := wantBody(t, client, s.URL+"/shop/", "<p>").Page()
		if n == 0 && p.Sheets("../a.css", false) != nil {
			t.Error("a sheet was fetched unasked")
		}
		group.Go(func() {
			if got := p.Sheets("../a.css", true); string(got) != ".old{display:none}" {
				t.Errorf("the sheet is %q", got)
			}
			for _, href := range []string{"/secret.css", "/absent.css", "/soft.css", other.URL + "/a.css"} {
				if got := p.Sheets(href, true); got != nil {
					t.Errorf("%s gave %q", href, got)
				}
			}
		})
	}
	group.Wait()
	s.wantRequests(t, "/a.css", 1)
	s.wantRequests(t, "/absent.css", 1)
	s.wantRequests(t, "/secret.css", 0)
	other.wantRequests(t, "/a.css", 0)
}
