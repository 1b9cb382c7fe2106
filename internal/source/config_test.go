package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func load(t *testing.T, text string) (*Config, error) {
	path := filepath.Join(t.TempDir(), "s.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadConfig(path)
}

const minimal = "[sources.a]\ntemplate = 'a.sift'\nurl = 'http://a.test/{key}'\n"

func TestConfigAsPeopleSaveIt(t *testing.T) {
	config, err := load(t, "\ufeff"+strings.ReplaceAll(minimal+"mode = 'Live'\nmax_age = 3600\ndelay = 0.5\ntimeout = '1m'\n", "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	d, dir := config.Sources["a"], filepath.Dir(config.Path)
	settings, _ := d.settings()
	if d.Policy() != (Policy{Live, time.Hour}) || settings.Delay != time.Second/2 || settings.Timeout != time.Minute {
		t.Errorf("got %+v, %+v", d.Policy(), settings)
	}
	if d.Template != filepath.Join(dir, "a.sift") || config.DB != filepath.Join(dir, "websift.db") {
		t.Errorf("paths %s and %s", d.Template, config.DB)
	}
}

func TestConfigMistakes(t *testing.T) {
	withURL := func(url string) string { return strings.Replace(minimal, "http://a.test/{key}", url, 1) }
	for text, want := range map[string]string{
		"":                                    "defines no source",
		"[sources.a]":                         "source a: url is missing",
		minimal + "maxage = '1d'":             "s.toml:4:1: unknown setting sources.a.maxage; a source takes description, url,",
		"[source.a]":                          "then a [sources.NAME] table",
		"[[sources.a]]\nurl = ''":             "single brackets",
		minimal + "retries = '1'":             "s.toml:4:11: this value must be a whole number",
		minimal + "headers = { A = 'b' }":     "must be a list of texts",
		minimal + "keys = 'fr'":               "must be a list",
		minimal + "aliases = ['fr']":          "must be a table",
		minimal + "keys_file = keys.txt":      "straight quotes",
		minimal + "keys_file = “keys.txt”":    "straight quotes",
		minimal + "retries =\u00a01":          "no-break space",
		minimal + `keys_file = "C:\Users"`:    "single quotes",
		minimal + `keys_file = "data\names"`:  "single quotes",
		`db = "data\new.db"` + "\n" + minimal: "single quotes",
		"db = '${NO_SUCH_DB}'\n" + minimal:    "NO_SUCH_DB is not set",
		minimal + "max_age = 'a week'":        "not a length of time",
		minimal + "max_age = -1":              "not a length of time",
		minimal + "mode = 'fast'":             "use live, cached or offline",
		minimal + "mode = live":               "s.toml:4:",
		minimal + "range = '9..1'":            "two rising numbers",
		minimal + "keys = [1.10]":             "put it in quotes",
		minimal + "key_case = 'title'":        `use "lower" or "upper"`,
		withURL("a.test/{key}"):               "must begin with http",
		withURL("http://a.test/"):             "must hold {key}",
		withURL("http://a.test{key}"):         "after the host",
		withURL("http:///{key}/"):             "after the host",
		withURL("http://{key}.a.test/"):       "after the host",
		withURL("http://a/{key}/{id}"):        "no placeholder but {key}",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestDatabaseFromTheEnvironmentOrAtHome(t *testing.T) {
	t.Setenv("SHOPS", "postgres://db.test/shops")
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for db, want := range map[string]string{"${SHOPS}": "postgres://db.test/shops", "~/a.db": filepath.Join(home, "a.db")} {
		if config, err := load(t, "db = '"+db+"'\n"+minimal); err != nil || config.DB != want {
			t.Errorf("%s: got %+v, %v", db, config, err)
		}
	}
}
