// Package source answers questions from named sources: a URL pattern and a
// template under one name, asked live or from what a database keeps.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/userfile"
)

const (
	configName     = "websift.toml"
	configVariable = "WEBSIFT_CONFIG"
	defaultDB      = "websift.db"
	defaultMaxAge  = 24 * time.Hour
)

// ErrNoConfig says that no file was named, and none is in the usual places.
var ErrNoConfig = errors.New("no " + configName + " here or in your configuration folder: name one with --config")

// A Config is a file of sources. LoadConfig has made its paths usable from the
// working directory.
type Config struct {
	Path string `toml:"-"`
	// DB is a SQLite file or a postgres:// URL.
	DB      string                 `toml:"db"`
	Sources map[string]*Definition `toml:"sources"`
}

// A Definition is one [sources.NAME] table; docs/sources.md explains each key.
type Definition struct {
	Description string `toml:"description"`
	URL         string `toml:"url"`
	Template    string `toml:"template"`
	Mode        Mode   `toml:"mode"`

	MaxAge      *duration `toml:"max_age"`
	FollowDepth *int      `toml:"follow_depth"`
	AutoRepair  bool      `toml:"auto_repair"`

	KeyCase  string         `toml:"key_case"`
	KeySpace string         `toml:"key_space"`
	Aliases  map[string]any `toml:"aliases"`
	Keys     []any          `toml:"keys"`
	KeysFile string         `toml:"keys_file"`
	Range    string         `toml:"range"`

	Delay        *duration `toml:"delay"`
	Timeout      *duration `toml:"timeout"`
	Retries      *int      `toml:"retries"`
	Headers      []string  `toml:"headers"`
	Cookies      []string  `toml:"cookies"`
	UserAgent    string    `toml:"user_agent"`
	Proxy        string    `toml:"proxy"`
	Render       bool      `toml:"render"`
	WaitFor      string    `toml:"wait_for"`
	IgnoreRobots bool      `toml:"ignore_robots"`
}

// A duration is a struct because the TOML decoder would put a bare number
// straight into an integer type, as nanoseconds.
type duration struct{ value fetch.Duration }

func (d *duration) UnmarshalText(text []byte) error { return d.value.Set(string(text)) }

// LoadConfig reads and checks a file. With no path it takes the one named by
// WEBSIFT_CONFIG, or the first websift.toml in the usual places.
func LoadConfig(path string) (*Config, error) {
	if path = cmp.Or(path, os.Getenv(configVariable), usualConfig()); path == "" {
		return nil, ErrNoConfig
	}
	text, err := userfile.Text(path)
	if err != nil {
		return nil, err
	}
	config := &Config{Path: path}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(config); err != nil {
		return nil, tomlError(path, text, err)
	}
	if len(config.Sources) == 0 {
		return nil, fmt.Errorf("%s defines no source: add a [sources.NAME] table with a url and a template", path)
	}
	var env environment
	switch config.DB = env.expand(config.DB); {
	case env.err != nil:
		return nil, fmt.Errorf("%s: db: %w", path, env.err)
	case strings.ContainsFunc(config.DB, unicode.IsControl):
		return nil, fmt.Errorf("%s: db: %s", path, backslashAdvice)
	}
	if config.DB = cmp.Or(config.DB, defaultDB); !strings.Contains(config.DB, "://") {
		config.DB = beside(path, config.DB)
	}
	for _, name := range config.Names() {
		d := config.Sources[name]
		if err := d.check(); err != nil {
			return nil, fmt.Errorf("%s: source %s: %w", path, name, err)
		}
		d.Template, d.KeysFile = beside(path, d.Template), beside(path, d.KeysFile)
	}
	return config, nil
}

func usualConfig() string {
	places := []string{configName}
	if dir, err := os.UserConfigDir(); err == nil {
		places = append(places, filepath.Join(dir, "websift", configName))
	}
	for _, place := range places {
		if _, err := os.Stat(place); err == nil {
			return place
		}
	}
	return ""
}

// beside resolves a path that the file at config holds.
func beside(config, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(config), path)
}

// Names lists the sources in order.
func (c *Config) Names() []string { return slices.Sorted(maps.Keys(c.Sources)) }

func (d *Definition) check() (err error) {
	switch d.KeyCase = strings.ToLower(d.KeyCase); {
	case d.URL == "":
		return errors.New(`url is missing, such as "https://example.com/films/{key}"`)
	case d.Template == "":
		return errors.New(`template is missing, such as "film.sift"`)
	case strings.ContainsFunc(d.Template+d.KeysFile, unicode.IsControl):
		return errors.New(backslashAdvice)
	case d.KeyCase != "" && d.KeyCase != "lower" && d.KeyCase != "upper":
		return fmt.Errorf(`key_case is %q: use "lower" or "upper"`, d.KeyCase)
	case d.FollowDepth != nil && *d.FollowDepth < 0:
		return errors.New("follow_depth cannot be negative")
	}
	if d.Mode, err = ParseMode(string(cmp.Or(d.Mode, Cached))); err != nil {
		return err
	}
	for _, key := range slices.AppendSeq(slices.Clone(d.Keys), maps.Values(d.Aliases)) {
		switch key.(type) {
		case string, int64:
		default:
			return fmt.Errorf("the key %v is neither text nor a whole number: put it in quotes", key)
		}
	}
	if d.Range != "" {
		if _, err := Range(d.Range); err != nil {
			return err
		}
	}
	return checkPattern(d.URL)
}

// Policy is how the source answers unless it is asked otherwise.
func (d *Definition) Policy() Policy {
	policy := Policy{Mode: d.Mode, MaxAge: defaultMaxAge}
	if d.MaxAge != nil {
		policy.MaxAge = time.Duration(d.MaxAge.value)
	}
	return policy
}

// settings are read when a page is first needed, so that stored answers need
// no secrets.
func (d *Definition) settings() (fetch.Settings, error) {
	s := fetch.DefaultSettings()
	s.UserAgent, s.Render, s.WaitFor, s.IgnoreRobots = d.UserAgent, d.Render, d.WaitFor, d.IgnoreRobots
	if d.Delay != nil {
		s.Delay = time.Duration(d.Delay.value)
	}
	if d.Timeout != nil {
		s.Timeout = time.Duration(d.Timeout.value)
	}
	if d.Retries != nil {
		s.Retries = *d.Retries
	}
	var env environment
	s.Proxy = env.expand(d.Proxy)
	for _, header := range d.Headers {
		s.Headers = append(s.Headers, env.expand(header))
	}
	for _, cookie := range d.Cookies {
		s.Cookies = append(s.Cookies, env.expand(cookie))
	}
	return s, env.err
}

// An environment replaces ${NAME}, and remembers a name that is not set. A
// bare $ stays, since cookies and passwords hold them.
type environment struct{ err error }

func (e *environment) expand(text string) string {
	before, rest, opened := strings.Cut(text, "${")
	name, after, closed := strings.Cut(rest, "}")
	if !opened || !closed {
		return text
	}
	value, ok := os.LookupEnv(name)
	if !ok {
		e.err = fmt.Errorf("the environment variable %s is not set", name)
	}
	return before + value + e.expand(after)
}
