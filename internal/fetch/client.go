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
	"net/http/cookiejar"
	"sync"

	"golang.org/x/net/publicsuffix"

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
	jar      *cookiejar.Jar
	saved    *cookiejar.Jar // nil without lines of a cookies.txt
	cache    *cache         // nil without a CacheDir
	renderer *renderer      // nil without Render
	robots   robotsTable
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
}

// Typed returns the request for an address that the user gave.
func Typed(url string) Request { return Request{URL: url, AllowPrivate: true} }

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

// A Response is a successful answer.
type Response struct {
	// URL is the address after all redirects.
	URL string
	// Redirected says that the server, a refresh or a script led there.
	Redirected bool
	Status     int
	Header     http.Header
	// Body is whole and decompressed.
	Body               []byte
	ETag, LastModified string
	// NotModified says that the Request's validators still hold. There is no Body.
	NotModified bool
	// FromCache says that Body was not downloaded this time.
	FromCache bool
	// Private says that the page is at a private address, which it may link to.
	Private bool
	// Loads counts how often the list grew under Request.More, and HasMore says
	// that it goes on still.
	Loads   int
	HasMore bool

	site string
	// unframed says that only the closing of the connection marked the body's end.
	unframed bool
}

// Link returns the request for an absolute address found on the page.
func (r *Response) Link(url string) Request {
	return Request{URL: url, AllowPrivate: r.Private, Site: r.site}
}

// Page returns the body as a page in UTF-8.
func (r *Response) Page() (page.Page, error) {
	p, err := page.New(r.URL, r.URL, r.Body, r.Header.Get("Content-Type"))
	if err != nil {
		return p, &Error{URL: r.URL, Cause: NotAPage, Err: err}
	}
	if p.HasMore = r.HasMore; r.unframed {
		p.SuspectCut()
	}
	return p, nil
}

// New returns a Client, which must be closed.
func New(settings Settings, hooks Hooks) (*Client, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	c := &Client{settings: settings, pacer: hooks.Pacer, warn: hooks.Warn}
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
	if c.jar, err = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}); err != nil {
		return nil, err
	}
	if settings.CacheDir != "" {
		if c.cache, err = openCache(settings.CacheDir, c.header, settings.Cookies); err != nil {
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
	c.guard.close()
}

// A hop is one address on the way to a page.
type hop struct {
	to, site     address
	allowPrivate bool
	raw          bool
	limit        int64
	keepStart    bool // a body past the limit is cut, not refused

	etag, lastModified string
}

func (c *Client) firstHop(request Request) (hop, *Error) {
	to, err := parseAddress("", request.URL)
	if err != nil {
		return hop{}, err
	}
	h := hop{
		to: to, site: to, raw: request.Raw, limit: c.settings.MaxSize,
		allowPrivate: request.AllowPrivate || c.settings.AllowPrivate,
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
	if c.renderer == nil || request.Raw {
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
	h.to = to
	h.allowPrivate = from.Private || c.settings.AllowPrivate
	// Validators speak of one address. Another's could match by chance.
	h.etag, h.lastModified = "", ""
	return h, nil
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
			response.Redirected = redirects > 0
			if response.site = request.Site; response.site == "" {
				response.site = request.URL
			}
			if response.site == request.URL {
				c.warnOfUnsentSecrets(h)
			}
			return response, nil
		}
		if redirects == c.settings.MaxRedirects {
			return nil, fail(first, Redirects, "more than %d redirects (--max-redirects)", redirects)
		}
		if h, failure = c.nextHop(h, response, location); failure != nil {
			return nil, failure
		}
		if request.Redirect != nil {
			if err := request.Redirect(h.to.text); err != nil {
				return nil, fail(first, Vetoed, "redirects to %s: %w", h.to.text, err)
			}
		}
	}
}

// visit returns one address's answer and, if it leads elsewhere, where to.
func (c *Client) visit(ctx context.Context, h hop) (response *Response, location string, err error) {
	if response, err = c.cachedOrDownloaded(ctx, h); err != nil {
		return nil, "", err
	}
	if isRedirect(response.Status) {
		return response, response.Header.Get("Location"), nil
	}
	if c.renderer != nil && !h.raw && isHTML(response.Header) {
		location, err = c.renderer.render(ctx, h, response)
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
