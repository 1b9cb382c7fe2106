package fetch

import (
	"cmp"
	"net/http"

	"github.com/websift/websift/internal/page"
)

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
	// asked is the address before any redirect, and trusted is Settings.TrustPages.
	asked   string
	trusted bool
	// unframed says that only the closing of the connection marked the body's end.
	unframed bool
	sent     http.Header // the request's
	// named is the Request's Encoding, while Body is as it came.
	named string
	// encoding and doubt are those of a rendered page's source, since its Body is UTF-8.
	encoding, doubt string
	// sheet finds a style sheet that the page links to.
	sheet func(url string, mayFetch bool) []byte
	// loadedSheets are those that the browser asked for.
	loadedSheets map[string][]byte
}

// Link returns the request for an absolute address found on the page.
func (r *Response) Link(url string) Request {
	return Request{URL: url, AllowPrivate: r.Private, Site: r.site}
}

// Page returns the body as a page in UTF-8.
func (r *Response) Page() (page.Page, error) {
	p, err := page.NewTyped(r.URL, r.URL, r.Body, r.Header.Get("Content-Type"), r.named)
	if err != nil {
		return p, &Error{URL: r.URL, Cause: NotAPage, Err: err}
	}
	if failure := r.standIn(p); failure != nil {
		return p, failure
	}
	if r.unframed {
		p.SuspectCut()
	}
	if p.Sheets == nil && r.sheet != nil {
		p.LinkSheets(r.URL, r.sheet)
	}
	p.HasMore, p.Encoding = r.HasMore, cmp.Or(r.encoding, p.Encoding)
	p.Doubt = cmp.Or(p.Doubt, r.doubt)
	return p, nil
}

// WholePage is Page for a caller that will store its values: a page that breaks off is a failure.
func (r *Response) WholePage() (page.Page, error) {
	p, err := r.Page()
	if err == nil && p.Cut && !r.trusted {
		err = fail(r.URL, CutShort, "%s", p.Doubt)
	}
	return p, err
}

// seemsCut reports whether the connection may have broken before the page's end.
func (r *Response) seemsCut() bool {
	if !r.unframed {
		return false
	}
	p, _ := r.Page()
	return p.Cut
}
