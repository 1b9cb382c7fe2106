package follow

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/userfile"
)

const (
	filmTemplate   = `<h1><variable name=title></h1><repeated><a bind:href=cast follow:href="people/person.sift"></repeated>`
	personTemplate = `<h2><variable name=name></h2><optional><a bind:href=debut follow:href="../film.sift"></optional>`
	chainTemplate  = `<p><variable name=n></p><optional><a bind:href=next follow:href=chain.sift></optional>`
)

var pages = map[string]string{
	"/film":     `<h1>Tide</h1><a href=ann><a href="ann#bio"><a href=bob>`,
	"/short":    `<h1>Ebb</h1>`,
	"/ann":      `<h2>Ann</h2><a href=short>`,
	"/bob":      `<h2>Bob</h2><a href=moved>`,
	"/broken":   `<h1>Reef</h1><a href=gone><a href=short><a href="mailto:a@example.com"><a href=ann>`,
	"/chain":    `<p>1</p><a href=chain/2>`,
	"/chain/2":  `<p>2</p><a href=3>`,
	"/chain/3":  `<p>3</p>`,
	"/personal": `<h1>Cove</h1><a href=ann>`,
}

// A fixture is a loopback site and a client for it.
type fixture struct {
	url      string
	client   *fetch.Client
	requests atomic.Int64
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/film", http.StatusFound)
		} else if html, ok := pages[r.URL.Path]; ok {
			_, _ = io.WriteString(w, html)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	settings := fetch.DefaultSettings()
	settings.Delay, settings.IgnoreRobots = 0, true
	client, err := fetch.New(settings, fetch.Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	f.url, f.client = server.URL, client
	return f
}

// expand matches a page as if it had been saved, and the user had typed base.
func (f *fixture) expand(t *testing.T, follower *Follower, path, base string) (string, []error) {
	t.Helper()
	result, err := follower.templates.Root().Match(element.Scan([]byte(pages[path])), match.Options{URL: f.url + path})
	if err != nil {
		t.Fatal(err)
	}
	link := func(url string) fetch.Request { return fetch.SavedLink(base, url) }
	fields, warnings, err := follower.Expand(t.Context(), result.Matches[0].Fields, f.url+path, f.client.Links(link))
	if err != nil {
		t.Fatal(err)
	}
	return string(record.AppendJSON(nil, fields)), warnings
}

func bundled(t *testing.T, root string) *Templates {
	t.Helper()
	templates, err := Compile(Bundle{Root: root, Files: map[string]string{
		"film.sift": filmTemplate, "people/person.sift": personTemplate, "chain.sift": chainTemplate,
	}}, match.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return templates
}

const ann = `{"name":"Ann","debut":{"title":"Ebb","cast":[]}}`

func TestLinksNestAndCyclesEnd(t *testing.T) {
	f := newFixture(t)
	follower := New(bundled(t, "film.sift"), DefaultDepth)
	for range 2 {
		got, warnings := f.expand(t, follower, "/film", f.url)
		if want := `{"title":"Tide","cast":[` + ann + `,` + ann + `,{"name":"Bob","debut":null}]}`; got != want {
			t.Errorf("got %s", got)
		}
		if len(warnings) != 1 || !errors.Is(warnings[0], ErrCycle) {
			t.Errorf("warnings %v", warnings)
		}
	}
	if n := f.requests.Load(); n != 5 {
		t.Errorf("%d requests, want one each for ann, short, bob, moved and film", n)
	}
}

func TestFailingLinksAreWarnings(t *testing.T) {
	f := newFixture(t)
	got, warnings := f.expand(t, New(bundled(t, "film.sift"), DefaultDepth), "/broken", f.url)
	if got != `{"title":"Reef","cast":[`+ann+`]}` {
		t.Errorf("got %s", got)
	}
	if len(warnings) != 3 || warnings[0].Error() != "cast: "+f.url+"/gone: HTTP 404 Not Found" ||
		!errors.Is(warnings[1], ErrNoMatch) || !strings.Contains(warnings[2].Error(), "mailto:") {
		t.Errorf("warnings %v", warnings)
	}
}

func TestDepth(t *testing.T) {
	f := newFixture(t)
	for depth, want := range []string{
		`{"n":"1","next":"` + f.url + `/chain/2"}`,
		`{"n":"1","next":{"n":"2","next":null}}`,
		`{"n":"1","next":{"n":"2","next":{"n":"3","next":null}}}`,
	} {
		got, warnings := f.expand(t, New(bundled(t, "chain.sift"), depth), "/chain", f.url)
		if got != want || errors.Is(errors.Join(warnings...), ErrDepth) != (depth == 1) {
			t.Errorf("depth %d: got %s, %v", depth, got, warnings)
		}
	}
}

func TestRememberedPageDoesNotAnswerAnUntrustedLink(t *testing.T) {
	f := newFixture(t)
	follower := New(bundled(t, "film.sift"), DefaultDepth)
	f.expand(t, follower, "/personal", f.url)
	got, warnings := f.expand(t, follower, "/personal", "")
	if got != `{"title":"Cove","cast":[]}` || len(warnings) != 1 || fetch.CauseOf(warnings[0]) != string(fetch.PrivateAddress) {
		t.Errorf("got %s, %v", got, warnings)
	}
}

func TestLinksOfOneRecordAreBounded(t *testing.T) {
	f := newFixture(t)
	links := make([]any, maxLinks+5)
	for i := range links {
		links[i] = match.Link{URL: f.url + "/chain/3", Template: "chain.sift"}
	}
	fields, warnings, err := New(bundled(t, "chain.sift"), 1).Expand(t.Context(), record.Object{{Name: "all", Value: links}}, "", f.client.Links(fetch.Typed))
	if err != nil || len(fields[0].Value.([]any)) != maxLinks || len(warnings) != 1 || !errors.Is(warnings[0], ErrTooMany) {
		t.Errorf("got %v, %v", warnings, err)
	}
}

func TestTemplatesTravelWithoutTheirFiles(t *testing.T) {
	dir := t.TempDir()
	root, person := filepath.Join(dir, "film.sift"), filepath.Join(dir, "people", "person.sift")
	if err := errors.Join(os.Mkdir(filepath.Dir(person), 0o700), os.WriteFile(root, []byte(filmTemplate), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(root, match.Limits{}, userfile.Text); err == nil || !strings.Contains(err.Error(), "film.sift:1:41: cannot follow") {
		t.Errorf("a missing template gave %v", err)
	}
	if err := os.WriteFile(person, []byte("\ufeff"+personTemplate), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(root, match.Limits{}, userfile.Text)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(loaded.Bundle())
	var bundle Bundle
	if err := errors.Join(err, json.Unmarshal(data, &bundle), os.RemoveAll(dir)); err != nil {
		t.Fatal(err)
	}
	templates, err := Compile(bundle, match.Limits{})
	if err != nil || len(bundle.Files) != 2 {
		t.Fatal(bundle, err)
	}
	f := newFixture(t)
	if got, _ := f.expand(t, New(templates, DefaultDepth), "/personal", f.url); got != `{"title":"Cove","cast":[`+ann+`]}` {
		t.Errorf("got %s", got)
	}
}
