package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/websift/websift/internal/page"
)

// Settings say how to fetch. They survive JSON, so that a crawl's workers can
// share them. Start from DefaultSettings.
type Settings struct {
	// UserAgent replaces websift's own. Its first word picks the group in robots.txt.
	UserAgent string `json:"user_agent,omitempty"`
	// Headers are "Name: value" lines, and Cookies "name=value" pairs or lines
	// of a cookies.txt. They go only to the host of a Request's Site.
	Headers []string `json:"headers,omitempty"`
	Cookies []string `json:"cookies,omitempty"`
	// Data, unless empty, is sent by POST to the addresses that the user typed.
	Data string `json:"-"`
	// Proxy is an http, https or socks5 URL. Without one, HTTP_PROXY and its kin apply.
	Proxy string `json:"proxy,omitempty"`

	// Delay is the least time between two requests to one host.
	Delay time.Duration `json:"delay"`
	// Timeout bounds one attempt, from connecting to the body's last byte.
	Timeout time.Duration `json:"timeout"`
	// Retries is how often a temporary failure is tried again. The first pause
	// is about Backoff, and each is twice the last.
	Retries int           `json:"retries"`
	Backoff time.Duration `json:"backoff"`
	// MaxWait is the longest pause before a retry. A longer Retry-After is an error.
	MaxWait time.Duration `json:"max_wait"`
	// MaxSize limits a body after decompression, in bytes.
	MaxSize      int64 `json:"max_size"`
	MaxRedirects int   `json:"max_redirects"`

	IgnoreRobots bool `json:"ignore_robots,omitempty"`
	// TrustPages takes an apology or a sign-in form for the page that was asked for.
	TrustPages bool `json:"trust_pages,omitempty"`
	// AllowPrivate turns the private-address guard off.
	AllowPrivate bool `json:"allow_private,omitempty"`
	// PublicOnly keeps it on for typed addresses too, where whoever types is not trusted.
	PublicOnly bool `json:"public_only,omitempty"`

	// CacheDir keeps responses between runs. One younger than CacheMaxAge is
	// used without asking the server.
	CacheDir    string        `json:"cache_dir,omitempty"`
	CacheMaxAge time.Duration `json:"cache_max_age,omitempty"`
	// CacheMaxSize limits the cache, in bytes; 0 means DefaultCacheSize.
	CacheMaxSize int64 `json:"-"`

	// Render runs pages through the browser at the path Chromium, or else the
	// one that is installed, and waits for the CSS selector WaitFor, if given.
	Render   bool   `json:"render,omitempty"`
	Chromium string `json:"chromium,omitempty"`
	WaitFor  string `json:"wait_for,omitempty"`
}

// DefaultSettings are polite.
func DefaultSettings() Settings {
	return Settings{
		Delay:        time.Second,
		Timeout:      30 * time.Second,
		Retries:      3,
		Backoff:      500 * time.Millisecond,
		MaxWait:      2 * time.Minute,
		MaxSize:      page.DefaultMaxSize,
		MaxRedirects: 10,
	}
}

// WithoutSecrets drops the settings that can hold a password.
func (s Settings) WithoutSecrets() Settings {
	s.Headers, s.Cookies, s.Data, s.Proxy = nil, nil, "", ""
	return s
}

// Check reports the first setting that cannot work. Its messages never repeat
// a value that could be a secret.
func (s Settings) Check() error {
	switch {
	case s.Timeout <= 0:
		return errors.New("the time-out must be above zero")
	case s.MaxSize <= 0:
		return errors.New("the size limit must be above zero")
	case s.Delay < 0 || s.Backoff < 0 || s.MaxWait < 0 || s.CacheMaxAge < 0:
		return errors.New("a delay, wait or age cannot be negative")
	case s.Retries < 0 || s.MaxRedirects < 0:
		return errors.New("a number of retries or redirects cannot be negative")
	case s.CacheMaxAge > 0 && s.CacheDir == "":
		return errors.New("--cache-max-age needs --cache")
	case s.CacheMaxSize > 0 && s.CacheDir == "":
		return errors.New("--cache-max-size needs --cache")
	case s.WaitFor != "" && !s.Render:
		return errors.New("--wait-for needs --render")
	}
	_, headerErr := s.header()
	_, proxyErr := s.proxy()
	return errors.Join(headerErr, proxyErr)
}

// header gathers what the user wants sent to the site.
func (s Settings) header() (http.Header, error) {
	header := http.Header{}
	for i, line := range s.Headers {
		name, value, err := splitHeader(line)
		if err != nil {
			return nil, fmt.Errorf("header %d is %w", i+1, err)
		}
		header.Add(name, value)
	}
	for i, cookie := range s.Cookies {
		if _, _, saved := savedCookie(cookie); saved {
			continue
		}
		pairs, err := cookiePairs(cookie)
		if err != nil {
			return nil, fmt.Errorf("cookie %d is %w", i+1, err)
		}
		header.Add("Cookie", pairs)
	}
	if !httpguts.ValidHeaderFieldValue(s.UserAgent) {
		return nil, errors.New("the user agent holds a control character")
	}
	if s.UserAgent != "" {
		header.Set("User-Agent", s.UserAgent)
	}
	return header, nil
}

func splitHeader(line string) (name, value string, err error) {
	name, value, found := strings.Cut(line, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
		err = errors.New(`not of the form "Name: value"`)
	}
	return name, value, err
}

// CheckHeader reports a header setting that cannot be sent.
func CheckHeader(line string) error {
	_, _, err := splitHeader(line)
	return err
}

// proxy returns the function that picks an address's proxy.
func (s Settings) proxy() (func(*http.Request) (*url.URL, error), error) {
	address := s.Proxy
	if address == "" {
		return http.ProxyFromEnvironment, nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	if proxy, err := url.Parse(address); err == nil && proxy.Hostname() != "" {
		switch proxy.Scheme {
		case "http", "https", "socks5", "socks5h":
			return http.ProxyURL(proxy), nil
		}
	}
	return nil, errors.New("the proxy must be an http://, https:// or socks5:// address")
}

// ownUserAgent says truthfully who is asking.
func ownUserAgent() string {
	version := "dev"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == "github.com/websift/websift" {
		if release, ok := strings.CutPrefix(info.Main.Version, "v"); ok {
			version, _, _ = strings.Cut(release, "-")
		}
	}
	return "websift/" + version + " (+https://github.com/websift/websift)"
}
