package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/websift/websift/internal/source"
	"github.com/websift/websift/internal/store/storetest"
)

const secret = "s3cret-api-key"

// withSources serves the sources "films" and "archive" of a site.
func withSources(t *testing.T, site string) *fixture {
	t.Helper()
	folder := t.TempDir()
	definition := fmt.Sprintf("url = %q\ntemplate = 'film.sift'\ndelay = '0s'\nretries = 0\nignore_robots = true\n", site+"/films/{key}?auth="+secret)
	for name, text := range map[string]string{
		"film.sift":    "<h1><variable name=title></h1><p><variable name=year type=int></p>",
		"websift.toml": "[sources.films]\ndescription = 'Films'\n" + definition + "[sources.archive]\nmode = 'offline'\n" + definition,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sources, err := source.LoadConfig(filepath.Join(folder, "websift.toml"))
	if err != nil {
		t.Fatal(err)
	}
	db := storetest.Open(t, storetest.SQLite(t))
	catalog := source.NewCatalog(sources, db, source.Options{})
	t.Cleanup(catalog.Close)
	return start(t, Config{DB: db, Sources: sources, Catalog: catalog})
}

func TestSources(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/films/1":
			fmt.Fprint(w, "<h1>Metropolis</h1><p>1927</p>")
		case "/films/other":
			fmt.Fprint(w, "<html><h2>Moved</h2>")
		case "/films/broken":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			http.NotFound(w, r)
		}
	}))
	defer site.Close()
	f := withSources(t, site.URL)
	get := func(status int, path string) reply {
		t.Helper()
		answer := f.get(status, "/api/v1/sources"+path)
		if strings.Contains(string(answer.body), secret) {
			t.Errorf("%s shows the source's address: %s", path, answer.body)
		}
		return answer
	}
	expect(t, get(http.StatusOK, "").at("sources", 1, "description"), "Films")
	whole := get(http.StatusOK, "/films/1")
	expect(t, whole.at("fields", "title")+whole.at("stored"), "Metropolisfalse")
	field := get(http.StatusOK, "/films/1/year?mode=offline")
	expect(t, field.at("value")+field.at("stored"), "1927true")

	for _, missing := range []string{"/books/1", "/films/2", "/films/other", "/films/1/colour", "/archive/1"} {
		get(http.StatusNotFound, missing)
	}
	expectIn(t, get(http.StatusBadGateway, "/films/broken").at("error"), "500")
	get(http.StatusBadRequest, "/films/1?mode=fast")
	get(http.StatusBadRequest, "/archive/1?mode=live")

	without := start(t, Config{})
	expect(t, without.get(http.StatusOK, "/api/v1/sources").at("sources"), "[]")
	expectIn(t, without.get(http.StatusNotFound, "/api/v1/sources/films/1").at("error"), "--config")
}

func TestAKeyStaysInsideItsPattern(t *testing.T) {
	var asked atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		key, inside := strings.CutPrefix(r.URL.EscapedPath(), "/films/")
		if !inside || strings.Contains(key, "/") || key == ".." || r.URL.RawQuery != "auth="+secret {
			t.Errorf("the site was asked for %s", r.RequestURI)
		}
		http.NotFound(w, r)
	}))
	defer site.Close()
	f := withSources(t, site.URL)
	for _, key := range []string{"..", "../private", `..\private`, "%2e%2e", "1?auth=other", "1#", "1&x=1", "a b", site.URL + "/private"} {
		escaped := strings.ReplaceAll(url.PathEscape(key), ".", "%2E")
		answer := httptest.NewRecorder()
		f.server.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, f.url+"/api/v1/sources/films/"+escaped, nil))
		if answer.Code != http.StatusBadRequest && answer.Code != http.StatusNotFound {
			t.Errorf("the key %q: status %d", key, answer.Code)
		}
	}
	if asked.Load() == 0 {
		t.Error("no key reached the site")
	}
}
