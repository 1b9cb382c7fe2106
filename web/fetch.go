package web

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/websift/websift"
	"github.com/websift/websift/internal/fetch"
)

// FetchOptions say how to fetch. The zero value obeys robots.txt, waits between
// requests to one host, and tries a temporary failure again.
type FetchOptions struct {
	// UserAgent replaces websift's own.
	UserAgent string
	// Headers are "Name: value" lines, and Cookies "name=value" pairs. They go
	// only to the hosts that you name.
	Headers, Cookies []string
	// Proxy is an http, https or socks5 URL.
	Proxy string
	// Delay is the least time between requests to one host. 0 means the default, and a negative one none.
	Delay time.Duration
	// Timeout bounds one attempt; 0 means the default.
	Timeout time.Duration
	// CacheDir keeps pages between runs, so that only changed ones are downloaded.
	CacheDir string
	// Render runs pages' scripts in headless Chromium, until the CSS selector WaitFor matches, if there is one.
	Render  bool
	WaitFor string
	// IgnoreRobots is for a site whose owner permits that.
	IgnoreRobots bool
	// AllowPrivate lets links and redirects lead from public pages to private addresses.
	AllowPrivate bool
	// Warn, unless nil, is told of trouble that stops nothing. Any goroutine may call it.
	Warn func(message string)
}

func (o FetchOptions) settings() fetch.Settings {
	s := fetch.DefaultSettings()
	s.UserAgent, s.Headers, s.Cookies, s.Proxy, s.CacheDir = cmp.Or(o.UserAgent, s.UserAgent), o.Headers, o.Cookies, o.Proxy, o.CacheDir
	s.Delay, s.Timeout = max(cmp.Or(o.Delay, s.Delay), 0), cmp.Or(o.Timeout, s.Timeout)
	s.Render, s.WaitFor, s.IgnoreRobots, s.AllowPrivate = o.Render, o.WaitFor, o.IgnoreRobots, o.AllowPrivate
	return s
}

func (o FetchOptions) warn(message string) {
	if o.Warn != nil {
		o.Warn(message)
	}
}

// A Client fetches pages with one set of cookies, delays and robots.txt rules.
// It is safe for concurrent use, and must be closed.
type Client struct{ client *fetch.Client }

// NewClient checks the options.
func NewClient(options FetchOptions) (*Client, error) {
	client, err := fetch.New(options.settings(), fetch.Hooks{Warn: options.warn})
	if err != nil {
		return nil, err
	}
	return &Client{client}, nil
}

// Close ends the client's connections and its browser.
func (c *Client) Close() { c.client.Close() }

// Get fetches an address that you trust.
func (c *Client) Get(ctx context.Context, url string) (websift.Page, error) {
	return c.get(ctx, fetch.Typed(url))
}

// Link fetches an address that stands on the page at from. It refuses a private
// one on another host. It is a [websift.Fetcher].
func (c *Client) Link(ctx context.Context, url, from string) (websift.Page, error) {
	return c.get(ctx, fetch.SavedLink(from, url))
}

func (c *Client) get(ctx context.Context, request fetch.Request) (websift.Page, error) {
	response, err := c.client.Get(ctx, request)
	if err != nil {
		return websift.Page{}, err
	}
	p, err := response.WholePage()
	if err != nil {
		return websift.Page{}, err
	}
	return websift.Page{HTML: p.HTML, Source: fetch.Redact(request.URL), URL: p.URL, Encoding: "utf-8"}, nil
}

// Fetch gets pages one after another. An address that fails gives an error, and the others go on.
func Fetch(ctx context.Context, urls []string, options FetchOptions) iter.Seq2[websift.Page, error] {
	return func(yield func(websift.Page, error) bool) {
		client, err := NewClient(options)
		if err != nil {
			yield(websift.Page{}, err)
			return
		}
		defer client.Close()
		for _, url := range urls {
			if !yield(client.Get(ctx, url)) || ctx.Err() != nil {
				return
			}
		}
	}
}
