package fetch

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// versioned serves a text with an ETag, and 304 while it stays the same.
func versioned(text *string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if etag := `"` + *text + `"`; r.Header.Get("If-None-Match") == etag {
			w.WriteHeader(http.StatusNotModified)
		} else {
			ok(*text, "ETag", etag)(w, r)
		}
	}
}

func cachingIn(dir string, maxAge time.Duration) func(*Settings) {
	return func(s *Settings) { s.CacheDir, s.CacheMaxAge = dir, maxAge }
}

func TestCacheRevalidates(t *testing.T) {
	const date = "Mon, 01 Jan 2001 00:00:00 GMT"
	s := newSite(t, routes{
		"/etag": inTurn(versioned(new("one")), versioned(new("one")), versioned(new("two"))),
		"/date": inTurn(ok("dated", "Last-Modified", date), answer(304, "")),
	})
	caching := cachingIn(t.TempDir(), 0)
	for i, step := range []struct {
		path, body string
		fromCache  bool
	}{
		{"/etag", "one", false}, {"/etag", "one", true}, {"/etag", "two", false}, {"/etag", "two", true},
		{"/date", "dated", false}, {"/date", "dated", true},
	} {
		if got := wantBody(t, newClient(t, caching), s.URL+step.path, step.body); got.FromCache != step.fromCache || got.NotModified {
			t.Errorf("step %d: got %+v", i, got)
		}
	}
	if got := s.requestsFor("/date")[1].Header.Get("If-Modified-Since"); got != date {
		t.Errorf("If-Modified-Since: %q", got)
	}
}

func TestFreshCopyNeedsNoServer(t *testing.T) {
	s := newSite(t, routes{"/": redirect("/page"), "/page": ok("x"), "/never": ok("x", "Cache-Control", "no-store")})
	caching := cachingIn(t.TempDir(), time.Hour)
	for range 2 {
		client := newClient(t, caching)
		if got := wantBody(t, client, s.URL, "x").URL; got != s.URL+"/page" {
			t.Errorf("final address %s", got)
		}
		wantBody(t, client, s.URL+"/never", "x")
	}
	s.wantRequests(t, "/", 1)
	s.wantRequests(t, "/page", 1)
	s.wantRequests(t, "/never", 2)

	wantFailure(t, newClient(t, caching), Request{URL: s.URL + "/page"}, "private address")
	wantBody(t, newClient(t, caching, func(s *Settings) { s.Cookies = []string{"user=2"} }), s.URL+"/page", "x")
	s.wantRequests(t, "/page", 2)
}

func TestDamagedCacheFileIsAMiss(t *testing.T) {
	s := newSite(t, routes{"/": ok("the whole page")})
	dir := t.TempDir()
	client := newClient(t, cachingIn(dir, time.Hour))
	wantBody(t, client, s.URL, "the whole page")
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	if len(files) != 1 {
		t.Fatalf("the cache holds %q", files)
	}
	data, _ := os.ReadFile(files[0])
	if err := os.WriteFile(files[0], data[:len(data)-3], 0o600); err != nil {
		t.Fatal(err)
	}
	wantBody(t, client, s.URL, "the whole page")
}

func TestUnwritableCacheWarnsOnce(t *testing.T) {
	s := newSite(t, routes{"/": ok("x")})
	dir := filepath.Join(t.TempDir(), "cache")
	client, warnings := newClient(t, cachingIn(dir, 0)), 0
	client.warn = func(string) { warnings++ }
	if os.Remove(dir) != nil || os.WriteFile(dir, nil, 0o600) != nil {
		t.Fatal("cannot put a file in the cache's place")
	}
	wantBody(t, client, s.URL, "x")
	wantBody(t, client, s.URL, "x")
	if warnings != 1 {
		t.Errorf("%d warnings", warnings)
	}
}
