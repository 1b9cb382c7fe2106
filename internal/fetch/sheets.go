package fetch

import (
	"context"
	"net"
	"sync"
	"sync/atomic"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/sync/singleflight"

	"github.com/websift/websift/internal/page"
)

// sheetsPerHost bounds the requests to a site that gives each page's sheet a new address.
const sheetsPerHost = 32

// A sheetStore holds the style sheets that were fetched, and nil for those that failed.
type sheetStore struct {
	known   page.Recent[[]byte]
	flights singleflight.Group
	counts  sync.Map // host to *atomic.Int64
}

// sheet returns a style sheet that a page links to, if it is the site's own.
// It is fetched once, like any page. Without it the page is still of use, so a
// failure is no error.
func (c *Client) sheet(ctx context.Context, from address, link Request) []byte {
	to, failure := parseAddress("", link.URL)
	if failure != nil || siteOf(to) != siteOf(from) {
		return nil
	}
	store := &c.sheets
	sheet, _, _ := store.flights.Do(to.text, func() (any, error) {
		if sheet, ok := store.known.Get(to.text); ok {
			return sheet, nil
		}
		var sheet []byte
		if count, _ := store.counts.LoadOrStore(to.url.Host, new(atomic.Int64)); count.(*atomic.Int64).Add(1) > sheetsPerHost {
			return sheet, nil
		}
		link.Raw, link.MaxSize, link.accept = true, min(page.MaxSheetSize, c.settings.MaxSize), "text/css,*/*;q=0.1"
		if response, err := c.Get(ctx, link); err == nil {
			sheet = page.DecodeSheet(response.Body, response.Header.Get("Content-Type"))
			response.URL = to.text
			_ = c.save(response) // the next page meets the same error
		}
		if ctx.Err() == nil {
			store.known.Put(to.text, sheet, len(sheet))
		}
		return sheet, nil
	})
	return sheet.([]byte)
}

// siteOf returns the domain that an address's owner registered, or else its host and port.
func siteOf(a address) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(a.url.Hostname()); err == nil && net.ParseIP(a.url.Hostname()) == nil {
		return domain
	}
	return a.url.Host
}
