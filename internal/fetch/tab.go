package fetch

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/websift/websift/internal/page"
)

// maxReloads is how often a page may load itself again. Then it is taken as it is.
const maxReloads = 2

var closedRoot = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(<template\s[^>]*shadowrootmode\s*=\s*["']?)closed`)
})

// show gives the browser a response as the tab's document. It gets the page in
// its own encoding, which its scripts and queries then take too.
func (r *relay) show(event *cdpfetch.EventRequestPaused, response *Response, p page.Page) {
	body, charset := p.HTML, "utf-8"
	// What the server sent as a closed shadow root is no secret, and only an open one can be read.
	if bytes.Contains(body, []byte("closed")) {
		body = closedRoot().ReplaceAll(body, []byte("${1}open"))
	}
	if encoding, err := htmlindex.Get(p.Encoding); err == nil {
		if encoded, err := encoding.NewEncoder().Bytes(body); err == nil {
			body, charset = encoded, p.Encoding
		}
	}
	header := response.Header.Clone()
	header.Set("Content-Type", "text/html; charset="+charset)
	header.Del("Content-Disposition")
	r.fulfil(event, &Response{Status: http.StatusOK, Header: header, Body: body})
}

// reload fetches the page again for the same tab, whose storage tells the
// page's script that it has been here.
func (r *relay) reload(event *cdpfetch.EventRequestPaused) {
	defer r.finished()
	r.keepCookies(event.Request)
	r.clock.Stop()
	response, err := r.renderer.client.download(r.tab, r.page)
	r.restartClock()
	var p page.Page
	if err == nil && !isRedirect(response.Status) {
		response.named = r.page.encoding
		p, err = response.Page()
	}
	switch {
	case err != nil:
		r.leave(err)
	case isRedirect(response.Status):
		r.leave(redirection(locationOf(response)))
	default:
		r.show(event, response, p)
	}
}

// A redirection ends a rendering, for Get to go to that address.
type redirection string

func (r redirection) Error() string { return "the page goes to " + string(r) }

// keepCookies copies those of a navigation, since a script may have set one
// that the next page asks for.
func (r *relay) keepCookies(request *network.Request) {
	to, failure := parseAddress("", request.URL)
	if failure != nil {
		return
	}
	client := r.renderer.client
	known := client.cookiesFor(hop{to: to, site: r.page.site}, nil, false)
	for _, pair := range splitCookies(requestHeader(request)["Cookie"]) {
		if name, value := splitPair(pair); !slices.Contains(known, pair) {
			client.jar.set(to.url, http.Cookie{Name: name, Value: value, Path: "/", Secure: to.url.Scheme == "https"})
		}
	}
}

// lendCookies shows scripts the cookies that the user gave, and those that
// were set on the way to the page. One that a script has changed since stays.
func (r *relay) lendCookies() error {
	to := r.page.to
	pairs := r.renderer.client.cookiesFor(r.page, nil, true)
	if len(pairs) == 0 {
		return nil
	}
	held, err := chromedp.Call(r.tab, network.GetCookies, network.GetCookiesParams{URLs: []string{to.text}})
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		name, value := splitPair(pair)
		before, _ := r.renderer.lent.Swap([2]string{to.url.Host, name}, value)
		// The page's own response sets its cookies, with their attributes.
		if slices.ContainsFunc(r.response.Header["Set-Cookie"], func(line string) bool { set, _ := splitPair(line); return set == name }) {
			continue
		}
		cookie := &network.CookieParam{Name: name, Value: value, URL: to.text, Path: "/", Secure: to.url.Scheme == "https"}
		if i := slices.IndexFunc(held.Cookies, func(c *network.Cookie) bool { return c.Name == name }); i >= 0 {
			if held.Cookies[i].Value == value || before == value {
				continue
			}
			cookie.Domain, cookie.Path = held.Cookies[i].Domain, held.Cookies[i].Path
		}
		// One that Chromium refuses still goes to the server.
		_, _ = chromedp.Call(r.tab, network.SetCookies, network.SetCookiesParams{Cookies: []*network.CookieParam{cookie}})
	}
	return nil
}

// restartClock gives the page, or its next load, the whole time-out and allowance of requests.
func (r *relay) restartClock() {
	timeout := r.renderer.client.settings.Timeout
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deadline, r.allowance = time.Now().Add(timeout), r.requests+maxPageRequests
	r.clock.Reset(timeout)
}

func (r *relay) timeLeft() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Until(r.deadline)
}

// awaitTurn waits for the host, which does not count against the time-out.
func (r *relay) awaitTurn() error {
	client := r.renderer.client
	r.clock.Stop()
	defer r.restartClock()
	crawlDelay, err := client.permission(r.tab, r.page)
	if err == nil {
		err = client.awaitTurn(r.tab, r.page.to, max(client.settings.Delay, crawlDelay))
	}
	return cmp.Or(context.Cause(r.tab), err)
}
