package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGetDecodesThePageAndSaysWhoAsks(t *testing.T) {
	s := newSite(t, routes{"/": ok("<p>caf\xe9", "Content-Type", "text/html; charset=iso-8859-1")})
	p, err := mustGet(t, newClient(t), Typed(s.URL+"#part")).Page()
	if err != nil || string(p.HTML) != "<p>café" || p.URL != s.URL+"/" {
		t.Errorf("got %+v, %v", p, err)
	}
	if agent := s.requestsFor("/")[0].UserAgent(); !strings.HasPrefix(agent, "websift/") {
		t.Errorf("user agent %q", agent)
	}
}

func TestAddressesAreReadAsBrowsersReadThem(t *testing.T) {
	s := newSite(t, routes{"/a b/é": ok("spaces"), "/100%": ok("percent"), "/r": redirect("/a b/x/../é")})
	client := newClient(t)
	wantBody(t, client, " "+strings.ToUpper(s.URL)+"/a b/é", "spaces")
	wantBody(t, client, s.URL+"/100%", "percent")
	wantBody(t, client, s.URL+"/r", "spaces")
	for _, bad := range []string{"", "shop", "http://", "ftp://127.0.0.1/", "file:///page.html"} {
		wantFailure(t, client, Typed(bad), "bad address")
	}
}

func TestRedirects(t *testing.T) {
	s := newSite(t, routes{
		"/loop": redirect("/loop"), "/file": redirect("file:///page.html"), "/nowhere": answer(302, ""),
		"/count": func(w http.ResponseWriter, r *http.Request) {
			if left, _ := strconv.Atoi(r.URL.RawQuery); left > 0 {
				redirect("?"+strconv.Itoa(left-1))(w, r)
			}
		},
	})
	client := newClient(t)
	if got := mustGet(t, client, Typed(s.URL+"/count?10")).URL; got != s.URL+"/count?0" {
		t.Errorf("final address %s", got)
	}
	wantFailure(t, client, Typed(s.URL+"/count?11"), "too many redirects")
	wantFailure(t, client, Typed(s.URL+"/loop"), "too many redirects")
	s.wantRequests(t, "/loop", 11)
	wantFailure(t, client, Typed(s.URL+"/file"), "bad address")
	wantFailure(t, client, Typed(s.URL+"/nowhere"), "HTTP 302")
}

func TestRedirectCanBeVetoed(t *testing.T) {
	s := newSite(t, routes{"/a": redirect("b"), "/b": ok("b")})
	seen := errors.New("seen")
	request := Typed(s.URL + "/a")
	request.Redirect = func(to string) error {
		if to == s.URL+"/b" {
			return seen
		}
		return nil
	}
	if failure := mustFail(t, newClient(t), request, string(Vetoed)); !errors.Is(failure, seen) {
		t.Errorf("%v does not wrap the veto", failure)
	}
	s.wantRequests(t, "/b", 0)
}

func TestSecretsStayWithTheirHost(t *testing.T) {
	other := newSite(t, routes{"/redirected": ok("x"), "/linked": ok("x")})
	s := newSite(t, routes{"/": redirect("/same"), "/same": redirect(other.URL + "/redirected")})
	client := newClient(t, func(s *Settings) {
		s.Headers, s.Cookies = []string{"x-api-key: secret", "Accept-Language: de"}, []string{"a=1", "b=2; c=3"}
	})
	response := mustGet(t, client, Typed(strings.Replace(s.URL, "//", "//me:p%40ss@", 1)))
	mustGet(t, client, response.Link(other.URL+"/linked"))

	same := s.requestsFor("/same")[0]
	if _, password, _ := same.BasicAuth(); password != "p@ss" || same.Header.Get("X-Api-Key") != "secret" ||
		same.Header.Get("Cookie") != "a=1; b=2; c=3" {
		t.Errorf("the typed host got %v", same.Header)
	}
	for _, path := range []string{"/robots.txt", "/redirected", "/linked"} {
		header := other.requestsFor(path)[0].Header
		if header.Get("X-Api-Key")+header.Get("Cookie")+header.Get("Authorization") != "" || header.Get("Accept-Language") != "de" {
			t.Errorf("%s on the other host got %v", path, header)
		}
	}
	if failure := mustFail(t, client, Typed(strings.Replace(s.URL, "//", "//me:pass@", 1)+"/gone"), "HTTP 404"); strings.Contains(failure.Error(), "pass") {
		t.Errorf("the password shows in %q", failure)
	}
}

func TestSecretsNeverLeaveTLS(t *testing.T) {
	secure, _ := parseAddress("", "https://shop.test/")
	plain, _ := parseAddress("", "http://shop.test/")
	sub, _ := parseAddress("", "https://cdn.shop.test/")
	if !plain.sharesSecretsWith(secure) || secure.sharesSecretsWith(plain) || secure.sharesSecretsWith(sub) {
		t.Error("secrets may go from http up to https, and nowhere else")
	}
}

func TestServerCookiesComeBack(t *testing.T) {
	s := newSite(t, routes{"/": inTurn(answer(302, "", "Location", "/", "Set-Cookie", "session=new"), ok("in"))})
	wantBody(t, newClient(t, func(s *Settings) { s.Cookies = []string{"session=old; theme=dark"} }), s.URL, "in")
	if got := s.requestsFor("/")[1].Header.Get("Cookie"); got != "session=new; theme=dark" {
		t.Errorf("got %q", got)
	}
}

func TestConditionalRequest(t *testing.T) {
	s := newSite(t, routes{"/": versioned(new("one")), "/unasked": answer(304, "")})
	client := newClient(t)
	request := Typed(s.URL)
	request.ETag = mustGet(t, client, request).ETag
	if response := mustGet(t, client, request); !response.NotModified || response.ETag != request.ETag {
		t.Errorf("got %+v", response)
	}
	wantFailure(t, client, Typed(s.URL+"/unasked"), "HTTP 304")
}

func TestOnlyRawRequestsTakeAnyType(t *testing.T) {
	s := newSite(t, routes{"/": ok("%PDF", "Content-Type", "application/pdf")})
	client := newClient(t)
	wantFailure(t, client, Typed(s.URL), "not a page")
	mustGet(t, client, Request{URL: s.URL, AllowPrivate: true, Raw: true})
}

func TestUntrustedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(ok("x"))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	if mustFail(t, newClient(t), Typed(server.URL), "TLS").Temporary() {
		t.Error("a bad certificate is not temporary")
	}
}

func TestCancelIsNotAFailureOfThePage(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := newSite(t, routes{"/": func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}})
	if _, err := newClient(t).Get(ctx, Typed(s.URL)); !errors.Is(err, context.Canceled) || CauseOf(err) != "other" {
		t.Errorf("got %v", err)
	}
}

func TestSettingsSurviveJSON(t *testing.T) {
	want := DefaultSettings()
	want.Headers, want.Render = []string{"A: b"}, true
	data, err := json.Marshal(want)
	var got Settings
	if err := errors.Join(err, json.Unmarshal(data, &got)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBadSettingsAreRefusedWithoutTheirSecrets(t *testing.T) {
	for want, change := range map[string]func(*Settings){
		"header 1":   func(s *Settings) { s.Headers = []string{"Bearer secret"} },
		"header 2":   func(s *Settings) { s.Headers = []string{"A: b", "A: secret\r\nB: c"} },
		"cookie 1":   func(s *Settings) { s.Cookies = []string{"secret"} },
		"proxy":      func(s *Settings) { s.Proxy = "ftp://me:secret@127.0.0.1" },
		"negative":   func(s *Settings) { s.Delay = -1 },
		"time-out":   func(s *Settings) { s.Timeout = 0 },
		"--render":   func(s *Settings) { s.WaitFor = "p" },
		"cannot run": func(s *Settings) { s.Render, s.Chromium = true, t.TempDir()+"/absent" },
	} {
		settings := DefaultSettings()
		change(&settings)
		if _, err := New(settings, Hooks{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkGet fetches a 20 kB page from a server in the same process.
func BenchmarkGet(b *testing.B) {
	body := strings.Repeat("<p>some text</p>\n", 1200)
	server := httptest.NewServer(ok(body, "Content-Length", strconv.Itoa(len(body))))
	defer server.Close()
	client := newClient(b)
	b.SetParallelism(4)
	b.ReportAllocs()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if _, err := client.Get(b.Context(), Typed(server.URL+"/page")); err != nil {
				b.Error(err)
			}
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pages/s")
}
