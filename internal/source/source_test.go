package source

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

var (
	live    = Policy{Mode: Live}
	cached  = Policy{Mode: Cached, MaxAge: time.Hour}
	expired = Policy{Mode: Cached}
	offline = Policy{Mode: Offline}
)

// A fixture is a site whose pages a test sets, and a folder that describes it.
type fixture struct {
	t        *testing.T
	db       *store.DB
	dir      string
	server   *httptest.Server
	pages    sync.Map // path to HTML, or to a status
	requests atomic.Int64
}

func newFixture(t *testing.T, db *store.DB, settings string) *fixture {
	f := &fixture{t: t, db: db, dir: t.TempDir()}
	f.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		switch answer, _ := f.pages.Load(r.URL.Path); answer := answer.(type) {
		case string:
			_, _ = io.WriteString(w, answer)
		case int:
			w.WriteHeader(answer)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(f.server.Close)
	f.write("websift.toml", "[sources.atlas]\nurl = '"+f.server.URL+"/{key}'\ntemplate = 'land.sift'\n"+
		"delay = 0\nretries = 0\nignore_robots = true\n"+settings)
	f.write("land.sift", `<h1><variable name=capital></h1>`)
	f.pages.Store("/fr", "<h1>Paris</h1><a href=mayor>")
	return f
}

func sqlite(t *testing.T) *store.DB {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func (f *fixture) write(name, text string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

// open starts afresh, as a new process would.
func (f *fixture) open() *Source {
	config, err := LoadConfig(filepath.Join(f.dir, "websift.toml"))
	if err != nil {
		f.t.Fatal(err)
	}
	catalog := NewCatalog(config, f.db, Options{})
	f.t.Cleanup(catalog.Close)
	s, err := catalog.Source("Atlas")
	if err != nil {
		f.t.Fatal(err)
	}
	return s
}

// want checks a field of "fr", written as "VALUE fetched|stored|stale".
func (f *fixture) want(policy Policy, field, want string) {
	f.t.Helper()
	s := f.open()
	answer, err := s.Get(f.t.Context(), "fr", policy)
	if err != nil {
		f.t.Fatal(err)
	}
	value, err := s.Field(answer, field)
	origin := "fetched"
	if answer.Stale != nil {
		origin = "stale"
	} else if answer.Stored {
		origin = "stored"
	}
	if got := strings.Join(append(Lines(value), origin), " "); got != want || err != nil {
		f.t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func (f *fixture) wantError(policy Policy, notFound bool) {
	f.t.Helper()
	if _, err := f.open().Get(f.t.Context(), "fr", policy); err == nil || errors.Is(err, ErrNotFound) != notFound {
		f.t.Errorf("got %v", err)
	}
}

func TestModes(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := newFixture(t, db, "")
		f.wantError(offline, true)
		f.want(cached, "capital", "Paris fetched")
		f.pages.Store("/fr", "<h1>Lyon</h1>")
		f.want(cached, "capital", "Paris stored")
		f.want(offline, "capital", "Paris stored")
		if n := f.requests.Load(); n != 1 {
			t.Errorf("%d requests", n)
		}
		f.want(live, "capital", "Lyon fetched")
		f.want(offline, "capital", "Lyon stored")
		f.want(expired, "capital", "Lyon fetched")
	})
}

func TestStoredValueStandsInForAFailingSite(t *testing.T) {
	f := newFixture(t, sqlite(t), "")
	f.want(cached, "capital", "Paris fetched")
	for _, failure := range []any{500, 429, 403, "<p>Back soon</p>", "<h1></h1>", ""} {
		f.pages.Store("/fr", failure)
		f.want(expired, "capital", "Paris stale")
	}
	f.pages.Store("/fr", 500)
	f.wantError(live, false)
	f.pages.Delete("/fr")
	f.wantError(expired, true)
	f.want(offline, "capital", "Paris stored")
}

func TestEditedTemplatesOutdateStoredValues(t *testing.T) {
	f := newFixture(t, sqlite(t), "")
	f.pages.Store("/mayor", "<b>Ann</b><i>1970</i>")
	f.want(cached, "capital", "Paris fetched")

	f.write("land.sift", `<h1><variable name=capital></h1><a bind:href=mayor follow:href=mayor.sift>`)
	f.write("mayor.sift", `<b><variable name=name></b>`)
	f.want(cached, "mayor.name", "Ann fetched")
	f.want(cached, "mayor.name", "Ann stored")

	time.Sleep(2 * time.Millisecond) // the database's clock has its grain
	f.write("mayor.sift", `<b><variable name=name></b><i><variable name=born></i>`)
	f.want(cached, "born", "1970 fetched")

	// A linked page that is down does not erase what it once gave.
	f.pages.Store("/mayor", 503)
	f.want(expired, "born", "1970 stale")
	f.want(live, "mayor", "fetched")
	f.want(offline, "born", "1970 stored")
}

func TestSimultaneousQuestionsFetchOnce(t *testing.T) {
	f := newFixture(t, sqlite(t), "key_case = 'lower'\naliases = {France = 'fr'}")
	s := f.open()
	var group sync.WaitGroup
	for _, key := range []string{"fr", "FR", " fr", "france", "FRANCE"} {
		group.Go(func() {
			if answer, err := s.Get(t.Context(), key, cached); err != nil || answer.Key != "fr" {
				t.Errorf("%q: got %+v, %v", key, answer, err)
			}
		})
	}
	group.Wait()
	if n := f.requests.Load(); n != 1 {
		t.Errorf("%d requests", n)
	}
}

func TestGetAllKeepsOrderAndResumes(t *testing.T) {
	f := newFixture(t, sqlite(t), "keys = ['fr', 3]\nrange = '8..12'")
	for _, n := range []int{3, 8, 9, 11, 12} {
		f.pages.Store("/"+strconv.Itoa(n), "<h1>x</h1>")
	}
	s := f.open()
	for _, want := range []string{"fr+ 3+ 8+ 9+ 10! 11+ 12+", "fr 3 8 9 10! 11 12"} {
		keys, err := s.AllKeys(t.Context())
		var got []string
		err = errors.Join(err, s.GetAll(t.Context(), keys, cached, func(key string, answer Answer, err error) error {
			if err != nil {
				key += "!"
			} else if !answer.Stored {
				key += "+"
			}
			got = append(got, key)
			return nil
		}))
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	s.Keys, s.Range = nil, ""
	keys, err := s.AllKeys(t.Context())
	if got := strings.Join(slices.Collect(keys), " "); err != nil || got != "3 8 9 11 12 fr" {
		t.Errorf("stored keys %q, %v", got, err)
	}
}

func TestSecretsAreNeededOnlyToFetch(t *testing.T) {
	f := newFixture(t, sqlite(t), `headers = ["X-Key: $1 ${WEBSIFT_TEST_KEY}"]`)
	t.Setenv("WEBSIFT_TEST_KEY", "abc")
	if settings, err := f.open().settings(); err != nil || settings.Headers[0] != "X-Key: $1 abc" {
		t.Errorf("got %q, %v", settings.Headers, err)
	}
	f.want(cached, "capital", "Paris fetched")
	os.Unsetenv("WEBSIFT_TEST_KEY")
	f.want(cached, "capital", "Paris stored")
	err := f.open().GetAll(t.Context(), slices.Values([]string{"fr"}), expired, nil)
	if err == nil || !strings.Contains(err.Error(), "WEBSIFT_TEST_KEY is not set") {
		t.Errorf("got %v", err)
	}
}
