package crawl

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/page"
)

// Defaults for Settings and Local.
const (
	DefaultConcurrency = 8
	DefaultPatience    = 30
	// AnyDepth is the Depth of a crawl that follows links however far.
	AnyDepth = -1
	// maxConcurrency is River's.
	maxConcurrency = 10_000
)

// Reach decides which pages a crawl visits. A crawl with another Reach is
// another crawl, because the links that one left out are not remembered.
type Reach struct {
	// Depth is the most links between a seed and a page, or AnyDepth.
	Depth int `json:"depth"`
	// A link is followed if it matches one of Include, or there are none, and
	// none of Exclude. Both are regular expressions.
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Only, if not empty, matches the pages that give data. The rest give links.
	Only []string `json:"only,omitempty"`
	// Subdomains widens a site from a host to its registered domain.
	Subdomains bool `json:"subdomains,omitempty"`
	NoSitemaps bool `json:"no_sitemaps,omitempty"`
	// Patience is how many look-alike pages in a row may give nothing new
	// before the rest are skipped. With 0 none are.
	Patience int `json:"patience"`
}

// Settings describe a crawl. They reach its workers through the database.
type Settings struct {
	Reach
	// Template is nil for a crawl that finds products.
	Template *Template `json:"template,omitempty"`
	// MaxPages, if above zero, stops the crawl after so many pages.
	MaxPages int `json:"max_pages,omitempty"`
	// MaxLists takes its place for a template that gathers a list, and counts only the list's own pages.
	MaxLists int `json:"max_lists,omitempty"`
	// PerSite is the most requests to one site at a time, by all workers together.
	PerSite int `json:"per_site"`
	// Refresh starts again, unless an earlier refresh is unfinished.
	Refresh bool           `json:"refresh,omitempty"`
	Fetch   fetch.Settings `json:"fetch"`

	// Secrets are never stored. These tell a worker whether it was given them.
	Credentials *fingerprint `json:"credentials,omitempty"`
	Proxied     bool         `json:"proxied,omitempty"`
}

// DefaultSettings are polite, and reach all of a site.
func DefaultSettings() Settings {
	return Settings{Reach: Reach{Depth: AnyDepth, Patience: DefaultPatience}, PerSite: DefaultConcurrency, Fetch: fetch.DefaultSettings()}
}

// Check reports a setting that cannot work.
func (s Settings) Check() error {
	switch {
	case s.Depth < AnyDepth || s.MaxPages < 0 || s.Patience < 0:
		return errors.New("--depth, --max-pages and --patience cannot be negative")
	case s.PerSite < 1 || s.PerSite > maxConcurrency:
		return fmt.Errorf("--concurrency and --per-site must be between 1 and %d", maxConcurrency)
	}
	_, err := newScope(s.Reach)
	return errors.Join(err, s.Fetch.Check())
}

// trusting reports whether the user has turned the guards against outages off.
func (s Settings) trusting() bool {
	return s.Fetch.TrustPages || s.Template != nil && s.Template.Unwatched
}

// loads is how often a list may grow in the browser.
func (s Settings) loads() int {
	switch {
	case !s.Fetch.Render:
		return 0
	case s.MaxLists > 0:
		return s.MaxLists - 1
	}
	return mostLoads
}

// Local is what one process brings to the crawls that it works on.
type Local struct {
	// Concurrency is how many pages of a crawl it fetches at a time.
	Concurrency int
	// Fetch gives the headers, cookies, proxy, cache and browser. The rest
	// is the crawl's.
	Fetch fetch.Settings
	// Warn takes messages for the user, from any goroutine.
	Warn func(message string)
	// Archive, unless nil, is given every page that this process fetches.
	Archive *page.ArchiveWriter

	// preview, unless nil, has fetched some of the crawl's pages already.
	preview *Preview
}

// Check reports a setting that cannot work.
func (l Local) Check() error {
	if l.Concurrency < 1 || l.Concurrency > maxConcurrency {
		return fmt.Errorf("--concurrency must be between 1 and %d", maxConcurrency)
	}
	return nil
}

// shared returns the settings without secrets and this machine's paths.
func (s Settings) shared() Settings {
	s.Credentials, s.Proxied = nil, s.Fetch.Proxy != ""
	if len(s.Fetch.Headers)+len(s.Fetch.Cookies)+len(s.Fetch.Data) > 0 {
		salt := rand.Text()
		s.Credentials = &fingerprint{salt, hashCredentials(s.Fetch, salt)}
	}
	s.Fetch = s.Fetch.WithoutSecrets()
	s.Fetch.CacheDir, s.Fetch.Chromium = "", ""
	return s
}

// fetching completes shared settings. A process's headers and cookies are used
// only for a crawl that was started with the same ones, so that they never
// reach another crawl's sites.
func (s Settings) fetching(local fetch.Settings) (fetch.Settings, error) {
	f := s.Fetch
	f.Proxy, f.CacheDir, f.CacheMaxSize, f.Chromium = local.Proxy, local.CacheDir, local.CacheMaxSize, local.Chromium
	if f.CacheDir == "" {
		f.CacheMaxAge = 0
	}
	if s.Proxied && f.Proxy == "" {
		return f, errors.New("it uses a proxy, so its workers need --proxy too")
	}
	if s.Credentials != nil {
		if hashCredentials(local, s.Credentials.Salt) != s.Credentials.Hash {
			return f, errors.New("its --data, --header and --cookie values are not stored, so its workers must be given the same ones")
		}
		f.Headers, f.Cookies, f.Data = local.Headers, local.Cookies, local.Data
	}
	return f, nil
}

type fingerprint struct {
	Salt string `json:"salt"`
	Hash string `json:"hash"`
}

// hashCredentials is slow on purpose: a header can hold a guessable password.
func hashCredentials(s fetch.Settings, salt string) string {
	text := fmt.Sprintf("%q %q", slices.Sorted(slices.Values(s.Headers)), slices.Sorted(slices.Values(s.Cookies))) + s.Data
	key, _ := pbkdf2.Key(sha256.New, text, []byte(salt), 600_000, sha256.Size) // fails only for other lengths
	return hex.EncodeToString(key)
}
