// Package fetch downloads pages politely and safely.
//
// A Client's Get follows redirects (client.go), and for each address asks
// robots.txt (permission.go), looks in the cache (cache.go), waits for the
// host's turn (pacer.go), makes the request with retries (exchange.go) through
// the private-address guard (guard.go), decompresses the answer (body.go) and,
// if asked, runs it through Chromium (render.go).
package fetch

import (
	"context"
	"net/http"
	"sync"

	pageaddress "github.com/websift/websift/internal/address"
	"github.com/websift/websift/internal/page"
)

// A Client fetches pages. It is safe for concurrent use.
type Client struct {
	settings Settings
	header   http.Header // the user's own
	agent    string
	pacer    Pacer
	warn     func(string)

	guard    *guard
	jar      *jar
	saved    *jar      // nil without lines of a cookies.txt
	cache    *cache    // nil without a CacheDir
	renderer *renderer // nil without Render
	archive  *page.ArchiveWriter
	robots   robotsTable
	sheets   sheetStore
	holds    sync.Map // host to hold
	told     sync.Map // warnings that are given once
}

// Hooks are the parts of a Client that are not settings. All are optional.
type Hooks struct {
	// Pacer replaces the pacing within this client.
	Pacer Pacer
	// Warn is told, from any goroutine, of long waits and of trouble that
	// does not fail a request.
	Warn func(message string)
	// Archive is given each page as Get returns it, and the sheets fetched for it.
	Archive *page.ArchiveWriter
}

// A Request asks for one address.
type Request struct {
	URL string
	// AllowPrivate is set for an address that the user typed, and for a link
	// from a Private response.
	AllowPrivate bool
	// Site is the address that the user typed, if that is not URL. Only its
	// host is sent the user's headers and cookies.
	Site string
	// ETag and LastModified come from an earlier Response. If the page is
	// still the same, the new one is NotModified.
	ETag, LastModified string
	// Post sends the settings' Data, if there is any.
	Post bool
	// Encoding overrides what the page declares.
	Encoding string
	// Raw asks for a file of any type, and never renders it.
	Raw bool
	// More lets a rendered page's list grow so many times, by its "more" button
	// or by scrolling, before the document is taken.
	More int
	// MaxSize, if above zero, replaces the setting.
	MaxSize int64
	// Redirect is asked before each redirect is followed. Its error ends the
	// request, wrapped in an Error whose cause is Vetoed.
	Redirect func(to string) error

	accept string
}

// Typed returns the request for an address that the user gave.
func Typed(url string) Request { return Request{URL: url, AllowPrivate: true, Post: true} }

// noSite is the Site of a request that no host's secrets go with.
const noSite = "http://no-site.invalid/"

// SavedLink returns the request for a link on a page that was read from a
// file. Of such a page the user typed at most its address, base, so only that
// host is trusted.
func SavedLink(base, url string) Request {
	site, failure := parseAddress("", base)
	if failure != nil {
		return Request{URL: url, Site: noSite}
	}
	to, failure := parseAddress("", url)
	return Request{URL: url, Site: base, AllowPrivate: failure == nil && site.sharesSecretsWith(to)}
}

// New returns a Client, which must be closed.
func New(settings Settings, hooks Hooks) (*Client, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	c := &Client{settings: settings, pacer: hooks.Pacer, warn: hooks.Warn, archive: hooks.Archive, jar: newJar()}
	if c.pacer == nil {
		c.pacer = &MemoryPacer{}
	}
	if c.warn == nil {
		c.warn = func(string) {}
	}
	c.header, _ = settings.header()
	c.saved = settings.savedCookies()
	if c.agent = c.header.Get("User-Agent"); c.agent == "" {
		c.agent = ownUserAgent()
	}
	proxy, _ := settings.proxy()
	c.guard = newGuard(proxy)

	var err error
	if settings.CacheDir != "" {
		if c.cache, err = openCache(settings); err != nil {
			return nil, err
		}
	}
	if settings.Render {
		if c.renderer, err = newRenderer(c); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Close ends the browser and the idle connections.
func (c *Client) Close() {
	if c.renderer != nil {
		c.renderer.close()
	}
	if c.cache != nil {
		c.cache.trim()
	}
	c.guard.close()
}

// A hop is one address on the way to a page.
type hop struct {
	to, site     address
	allowPrivate bool
	raw          bool
	limit        int64
	keepStart    bool // a body past the limit is cut, not refused
	post         bool
	reloaded     bool // the last hop was to the same address
	more         int
	accept       string
	encoding     string

	etag, lastModified string
}

func (h hop) unconditional() hop {
	h.etag, h.lastModified = "", ""
	return h
}

func (c *Client) firstHop(request Request) (hop, *Error) {
	to, err := parseAddress("", request.URL)
	if err != nil {
		return hop{}, err
	}
	h := hop{
		to: to, site: to, raw: request.Raw, limit: c.settings.MaxSize,
		allowPrivate: request.AllowPrivate && !c.settings.PublicOnly || c.settings.AllowPrivate,
		post:         request.Post && c.settings.Data != "", more: request.More, accept: request.accept, encoding: request.Encoding,
	}
	if request.MaxSize > 0 {
		h.limit = request.MaxSize
	}
	if request.Site != "" && request.Site != request.URL {
		if h.site, err = parseAddress("", request.Site); err != nil {
			return hop{}, err
		}
	}
	// Scripts can change a page whose own HTML stays the same.
	if (c.renderer == nil || request.Raw) && !h.post {
		h.etag, h.lastModified = request.ETag, request.LastModified
	}
	return h, nil
}

// nextHop follows a redirect. Trust that is lost at a public host stays lost.
func (c *Client) nextHop(h hop, from *Response, location string) (hop, *Error) {
	to, err := parseAddress(h.to.text, location)
	if err != nil {
		return hop{}, fail(h.to.text, BadURL, "redirects to %q, which is not an http or https address", Redact(location))
	}
	if to.fragment == "" {
		to.fragment = h.to.fragment
	}
	// Only these two ask for the same request again, and the data may be a secret.
	repeats := from.Status == http.StatusTemporaryRedirect || from.Status == http.StatusPermanentRedirect
	if h.post = h.post && repeats; h.post && !h.site.sharesSecretsWith(to) {
		return hop{}, fail(h.to.text, BadURL, "redirects to %s, which is not sent your data; type that address if it should be", to.text)
	}
	h.to, h.reloaded = to, to.text == h.to.text
	h.allowPrivate = from.Private || c.settings.AllowPrivate
	// Validators speak of one address. Another's could match by chance.
	return h.unconditional(), nil
}

// Get fetches an address. A failure is an *Error, unless it is the context's
// or the Pacer's.
func (c *Client) Get(ctx context.Context, request Request) (*Response, error) {
	h, failure := c.firstHop(request)
	if failure != nil {
		return nil, failure
	}
	first := h.to.text
	for redirects := 0; ; redirects++ {
		response, location, err := c.visit(ctx, h)
		if err != nil {
			return nil, err
		}
		if location == "" {
			if failure := c.settings.RedirectOutage(first, h.to.text); failure != nil && !h.raw {
				return nil, failure
			}
			response.Redirected, response.asked, response.trusted = redirects > 0, first, c.settings.TrustPages
			if response.site = request.Site; response.site == "" {
				response.site = request.URL
			}
			if response.site == request.URL {
				c.warnOfUnsentSecrets(h)
			}
			return c.deliver(ctx, h, response)
		}
		if redirects == c.settings.MaxRedirects {
			return nil, fail(first, Redirects, "more than %d redirects (--max-redirects)", redirects)
		}
		if h, failure = c.nextHop(h, response, location); failure != nil {
			return nil, failure
		}
		if request.Redirect != nil {
			if err := request.Redirect(c.nameOf(h)); err != nil {
				return nil, fail(first, Vetoed, "redirects to %s: %w", h.to.text, err)
			}
		}
	}
}

// nameOf returns a hop's address, with its route if a browser will act on that.
func (c *Client) nameOf(h hop) string {
	if c.renderer == nil {
		return h.to.text
	}
	return h.to.text + pageaddress.Route(h.to.fragment)
}

// deliver finishes the response of the last hop.
func (c *Client) deliver(ctx context.Context, h hop, response *Response) (*Response, error) {
	if h.raw || response.NotModified {
		return response, nil
	}
	response.URL = c.nameOf(h)
	link, loaded := Request{AllowPrivate: response.Private, Site: response.site}, response.loadedSheets
	response.sheet = func(url string, mayFetch bool) []byte {
		if sheet, ok := loaded[url]; ok || !mayFetch {
			return sheet
		}
		request := link
		request.URL = url
		return c.sheet(ctx, h.to, request)
	}
	if err := c.save(response); err != nil {
		return nil, err
	}
	return response, nil
}

func (c *Client) save(response *Response) error {
	if c.archive == nil {
		return nil
	}
	return c.archive.Add(response.URL, response.Status, response.Header, response.Body, response.seemsCut())
}

// visit returns one address's answer and, if it leads elsewhere, where to.
func (c *Client) visit(ctx context.Context, h hop) (response *Response, location string, err error) {
	if response, err = c.cachedOrDownloaded(ctx, h); err != nil {
		return nil, "", err
	}
	if response.named = h.encoding; isRedirect(response.Status) {
		return response, locationOf(response), nil
	}
	switch {
	case h.raw || response.NotModified || !isHTML(response.Header):
	case c.renderer != nil:
		location, err = c.renderer.render(ctx, h, response)
	default:
		location = refreshTarget(h, response)
	}
	return response, location, err
}

// download asks the server, if robots.txt allows it.
func (c *Client) download(ctx context.Context, h hop) (*Response, error) {
	crawlDelay, err := c.permission(ctx, h)
	if err != nil {
		return nil, err
	}
	return c.exchangeWithRetries(ctx, h, max(c.settings.Delay, crawlDelay))
}

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

func isHTML(header http.Header) bool {
	kind := mediaType(header)
	return kind == "" || kind == "text/html" || kind == "application/xhtml+xml"
}
