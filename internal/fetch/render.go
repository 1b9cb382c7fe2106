package fetch

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/websift/websift/internal/browser"
	"github.com/websift/websift/internal/page"
)

const (
	// A page is finished when it has made no request and no change for quietTime.
	quietTime = 500 * time.Millisecond
	// A clock or a carousel never comes to rest, and is taken as it is after restlessTime.
	restlessTime = 5 * time.Second
	pollInterval = 50 * time.Millisecond
)

// A renderer runs pages in Chromium. The browser has no network of its own:
// the Client makes every request for it (relay.go), so that one guard, one
// proxy and one set of limits cover all traffic.
type renderer struct {
	client *Client
	path   string
	tabs   chan struct{}          // bounds the open tabs
	assets page.Recent[*Response] // spares a site from sending the same scripts for every page
	lent   sync.Map               // a cookie's host and name, to the value that the browser was last given

	mu      sync.Mutex
	browser context.Context // nil until the first page
	stop    func()
}

func newRenderer(c *Client) (*renderer, error) {
	path, err := browser.Find(c.settings.Chromium)
	if err != nil {
		return nil, err
	}
	return &renderer{client: c, path: path, tabs: make(chan struct{}, min(2*runtime.NumCPU(), 16))}, nil
}

// running starts the browser, again if it has died.
func (r *renderer) running() (context.Context, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.browser != nil && r.browser.Err() == nil {
		return r.browser, nil
	}
	if r.stop != nil {
		r.stop()
	}
	var err error
	r.browser, r.stop, err = browser.Start(r.path)
	return r.browser, err
}

func (r *renderer) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stop != nil {
		r.stop()
		r.browser, r.stop = nil, nil
	}
}

// render replaces the response's body by the document that its scripts build.
// If they go to another address instead, it returns that.
func (r *renderer) render(ctx context.Context, h hop, response *Response) (location string, err error) {
	source, err := response.Page()
	// The browser would mend a cut page, and so hide the cut.
	if err != nil || source.Kind != page.HTML || source.Cut {
		return "", err
	}
	select {
	case r.tabs <- struct{}{}:
		defer func() { <-r.tabs }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	running, err := r.running()
	if err != nil {
		return "", &Error{URL: h.to.text, Cause: Browser, Err: err}
	}
	tab, closeTab := chromedp.NewContext(running)
	defer closeTab()
	if err := chromedp.Do(tab); err != nil {
		return "", fail(h.to.text, Browser, "opening a tab: %w", err)
	}
	timeout := r.client.settings.Timeout
	tab, leave := context.WithCancelCause(tab)
	defer leave(nil)
	defer context.AfterFunc(ctx, func() { leave(nil) })()

	relay := &relay{renderer: r, tab: tab, leave: leave, page: h, response: response, source: source}
	relay.clock = time.AfterFunc(timeout, func() { leave(context.DeadlineExceeded) })
	defer relay.clock.Stop()
	relay.restartClock()
	html, err := relay.run()
	err = cmp.Or(context.Cause(tab), err)
	var to redirection
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.As(err, &to):
		return string(to), nil
	case errors.As(err, new(*Error)):
		return "", err
	case errors.Is(err, context.DeadlineExceeded) && r.client.settings.WaitFor != "":
		return "", fail(h.to.text, Timeout, "nothing matched %q within %v (--wait-for, --timeout)", r.client.settings.WaitFor, timeout)
	case errors.Is(err, context.DeadlineExceeded):
		return "", fail(h.to.text, Timeout, "still loading in the browser after %v (--timeout)", timeout)
	case errors.Is(err, errDocumentTooLarge), int64(len(html)) > h.limit:
		return "", tooLarge(h.to.text, h.limit)
	case err != nil && r.client.settings.WaitFor != "" && strings.Contains(err.Error(), "not a valid selector"):
		return "", fail(h.to.text, Browser, "--wait-for %q is not a valid CSS selector", r.client.settings.WaitFor)
	case err != nil:
		return "", fail(h.to.text, Browser, "rendering: %w", err)
	}
	response.Body, response.loadedSheets = relay.withAnswers([]byte(html)), relay.loadedSheets()
	response.encoding, response.doubt = source.Encoding, source.Doubt
	response.named, response.unframed = "", false
	response.Header = response.Header.Clone()
	response.Header.Set("Content-Type", "text/html; charset=utf-8")
	return "", nil
}

var errDocumentTooLarge = errors.New("document too large")

// run loads the page in its tab, and returns the finished document.
func (r *relay) run() (string, error) {
	if err := chromedp.Listen(r.tab, r.onEvent); err != nil {
		return "", err
	}
	// A service worker would answer requests out of our sight.
	if _, err := chromedp.Call(r.tab, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}); err != nil {
		return "", err
	}
	if _, err := chromedp.Call(r.tab, cdpfetch.Enable, cdpfetch.EnableParams{}); err != nil {
		return "", err
	}
	if err := r.lendCookies(); err != nil {
		return "", err
	}
	result, err := chromedp.Call(r.tab, cdppage.Navigate, cdppage.NavigateParams{URL: r.page.to.text + r.page.to.fragment})
	if err != nil {
		return "", err
	}
	if result.ErrorText != "" {
		return "", errors.New(result.ErrorText)
	}
	if err := r.settle(); err != nil {
		return "", err
	}
	// Without a request for more, a page that breaks the search for its button is none the worse.
	if err := r.goThroughList(); err != nil && r.page.more > 0 {
		return "", err
	}
	html, err := chromedp.Run(r.tab, chromedp.Evaluate[string](called(documentScript, fmt.Sprint(r.page.limit))))
	if err == nil && html == "" {
		err = errDocumentTooLarge
	}
	return html, err
}

//go:embed web/document.js
var documentScript string

// called returns the expression that calls the function in a script file.
func called(script, argument string) string {
	return "(" + strings.TrimRight(script, ";\r\n") + ")(" + argument + ")"
}

//go:embed web/progress.js
var progressScript string

type progress struct {
	Changes int  `json:"changes"`
	Ready   bool `json:"ready"`
}

// settle waits until the page has loaded, shows what WaitFor names, and is quiet.
func (r *relay) settle() error {
	settings := r.renderer.client.settings
	check := chromedp.Evaluate[progress](called(progressScript, strconv.Quote(settings.WaitFor)))
	var (
		last         progress
		lastRequests int
		lastReloads  int
		readySince   time.Time
		quietSince   = time.Now()
	)
	for {
		current, err := chromedp.Run(r.tab, check)
		now := time.Now()
		requests, pending, reloads := r.traffic()
		// While a page reloads, there is for a moment no document to ask.
		if err != nil && (reloads == 0 || r.tab.Err() != nil) {
			return err
		}
		if reloads != lastReloads {
			lastReloads, readySince = reloads, time.Time{}
		}
		if current != last || requests != lastRequests || pending > 0 {
			last, lastRequests, quietSince = current, requests, now
		}
		if current.Ready && readySince.IsZero() {
			readySince = now
		}
		if current.Ready {
			// An unanswered request may hold the very data, so it gets more
			// time than mere motion, unless the user has said what to wait for.
			restless := now.Sub(readySince) > restlessTime && (pending == 0 || settings.WaitFor != "")
			if now.Sub(quietSince) >= quietTime || restless {
				return nil
			}
			if r.timeLeft() < settings.Timeout/5 {
				r.renderer.client.warn(r.page.to.text + ": the page was still busy and may be incomplete (--wait-for, --timeout)")
				return nil
			}
		}
		if err := sleep(r.tab, pollInterval); err != nil {
			return err
		}
	}
}
