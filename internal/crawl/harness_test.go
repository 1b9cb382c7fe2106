package crawl_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/cli"
	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// patience is how long a test waits for what must happen, on however slow a machine.
const patience = 2 * time.Minute

// asWebsift, in the environment, makes the test binary be the real program.
const asWebsift = "CRAWL_TEST_AS_WEBSIFT"

func TestMain(m *testing.M) {
	if os.Getenv(asWebsift) != "" {
		limitFileSize()
		os.Exit(cli.Main())
	}
	// These tests wait for timers and other processes as much as they work.
	if err := flag.Set("test.parallel", "4"); err != nil {
		panic(err)
	}
	storetest.Main(m)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A site is a loopback server that notes what it is asked.
type site struct {
	URL      string
	mu       sync.Mutex
	requests []string
}

func serve(t *testing.T, handler http.Handler) *site {
	s := &site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.RequestURI)
		s.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// asked returns the requests that start with a prefix, in order, without
// those that every crawl makes.
func (s *site) asked(prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(uri string) bool {
		return !strings.HasPrefix(uri, prefix) || uri == "/robots.txt" || uri == "/sitemap.xml"
	})
}

func sorted(texts []string) []string { return slices.Sorted(slices.Values(texts)) }

// pages serves texts by path. "-> URL" redirects, and $SITE is the site itself.
type pages map[string]string

func (p pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	text, ok := p[r.URL.Path]
	text = strings.ReplaceAll(text, "$SITE", "http://"+r.Host)
	if to, redirects := strings.CutPrefix(text, "-> "); redirects {
		http.Redirect(w, r, to, http.StatusFound)
	} else if ok {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, text)
	} else {
		http.NotFound(w, r)
	}
}

func links(hrefs ...string) (html string) {
	for _, href := range hrefs {
		html += fmt.Sprintf(`<a href="%s">a link</a>`, href)
	}
	return html
}

func item(name string) string {
	return "<h1>" + name + "</h1><p class=price>€5.00</p><p class=sku>S</p>"
}

func writeFile(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// crawlArgs is a command line that crawls for records without a delay.
func crawlArgs(t *testing.T, db string, more ...string) []string {
	return append([]string{"crawl", "--db", db, "--delay", "0", "--retries", "0", "--template", writeFile(t, "item.sift", crawltest.Template)}, more...)
}

// websift runs a command line in this process, and returns its output.
func websift(t *testing.T, status int, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var output bytes.Buffer
	if got := cli.Run(ctx, args, nil, &output, &output); got != status {
		t.Fatalf("exit status %d, want %d:\n%s", got, status, &output)
	}
	return output.String()
}

// column returns the values that a query gives.
func column[T any](t *testing.T, address, query string) []T {
	db := must(store.Open(t.Context(), address))
	defer db.Close()
	return must(store.Collect(store.Each(t.Context(), db, store.Column[T], query)))
}

func names(t *testing.T, address string) []string {
	return sorted(column[string](t, address, "SELECT fields->>'name' FROM records"))
}

// wantWhole checks that the database holds each of the shop's records once,
// and that the crawl's own counts agree.
func wantWhole(t *testing.T, address string, shop crawltest.Shop) {
	t.Helper()
	var want []string
	for n := range shop.Products {
		want = append(want, crawltest.Name(n+1))
	}
	equal(t, names(t, address), sorted(want))
	for query, want := range map[string]int{
		"SELECT count(*) FROM pages WHERE state = 'done'":                 shop.Pages(),
		"SELECT sum(done) FROM crawl_sites":                               shop.Pages(),
		"SELECT sum(items) FROM crawl_sites":                              shop.Products,
		"SELECT sum(jobs + waiting + failed + skipped) FROM crawl_sites":  0,
		"SELECT count(*) FROM river_job":                                  0,
		"SELECT count(*) FROM record_history":                             0,
		"SELECT count(*) FROM crawls WHERE state = 'finished' AND id = 1": 1,
	} {
		if got := column[int](t, address, query)[0]; got != want {
			t.Errorf("%s: %d, want %d", query, got, want)
		}
	}
}
