package fetch

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/websift/websift/internal/page"
)

const (
	// These bound what one page's scripts can make us ask of a server.
	maxPageRequests  = 1000
	parallelRequests = 6
)

// A relay answers the requests of one tab.
type relay struct {
	renderer *renderer
	tab      context.Context
	leave    func(cause error) // ends the rendering
	clock    *time.Timer       // ends it at the deadline
	page     hop
	response *Response
	source   page.Page // the response as it came
	// failures counts the requests to the page's own host that failed.
	failures atomic.Int64

	mu                           sync.Mutex
	mainFrame                    cdp.FrameID
	requests, pending, allowance int
	reloads                      int
	staying                      bool // the page may not navigate any more
	deadline                     time.Time
	slots                        chan struct{}
	fetched
	// viaPublic holds the requests that a public host answered, since what it
	// redirects to may not be private.
	viaPublic sync.Map
}

func (r *relay) traffic() (requests, pending, reloads int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests, r.pending, r.reloads
}

func (r *relay) finished() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending--
}

func (r *relay) stay() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.staying = true
}

// onEvent runs in the tab's message loop, and must not block.
func (r *relay) onEvent(event any) {
	switch event := event.(type) {
	case *cdppage.EventJavascriptDialogOpening:
		go func() {
			_, _ = chromedp.Call(r.tab, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: true})
		}()
	case *cdpfetch.EventRequestPaused:
		r.mu.Lock()
		defer r.mu.Unlock()
		isDocument := event.ResourceType == network.ResourceTypeDocument
		switch {
		case isDocument && r.mainFrame == "":
			r.mainFrame, r.slots = event.FrameID, make(chan struct{}, parallelRequests)
			go r.show(event, r.response, r.source)
		case isDocument && event.FrameID == r.mainFrame && event.Request.Method == http.MethodGet && !r.staying:
			r.navigate(event)
		case !shapesDocument(event.ResourceType) || r.requests >= r.allowance || r.mainFrame == "":
			go r.refuse(event)
		default:
			r.requests++
			r.pending++
			go r.forward(event, r.requests)
		}
	}
}

// shapesDocument is false for pictures, fonts, frames and beacons, which
// leave the document as it is.
func shapesDocument(kind network.ResourceType) bool {
	switch kind {
	case network.ResourceTypeScript, network.ResourceTypeStylesheet, network.ResourceTypeXHR,
		network.ResourceTypeFetch, network.ResourceTypePreflight, network.ResourceTypeOther:
		return true
	}
	return false
}

// navigate hands a script's redirect back to Get, which treats it as any other.
func (r *relay) navigate(event *cdpfetch.EventRequestPaused) {
	request := event.Request
	switch to, _ := parseAddress("", request.URL); {
	case to.text != r.page.to.text || r.page.post:
		r.keepCookies(request)
		r.leave(redirection(request.URL + request.URLFragment))
	case r.reloads == maxReloads:
		go r.refuse(event)
	default:
		r.reloads++
		r.pending++
		r.fetched = fetched{}
		go r.reload(event)
	}
}

func requestHeader(request *network.Request) http.Header {
	header := http.Header{}
	for name, value := range request.Headers {
		if text, ok := value.(string); ok {
			header.Set(name, text)
		}
	}
	return header
}

// forward answers the tab's request of that number.
func (r *relay) forward(event *cdpfetch.EventRequestPaused, number int) {
	defer r.finished()
	h := hop{site: r.page.site, raw: true, limit: r.page.limit}
	var failure *Error
	if h.to, failure = parseAddress("", event.Request.URL); failure != nil || h.to.url.Path == "/favicon.ico" {
		r.refuse(event)
		return
	}
	_, viaPublic := r.viaPublic.Load(event.RedirectedRequestID)
	h.allowPrivate = r.response.Private && !viaPublic || r.renderer.client.settings.AllowPrivate

	response, err := r.load(h, event)
	if err != nil {
		r.report(h, err)
		r.refuse(event)
		return
	}
	if response.Status >= http.StatusBadRequest {
		r.report(h, statusError(h.to.text, response.Status, 0))
	}
	if !response.Private {
		r.viaPublic.Store(event.RequestID, true)
	}
	r.keep(number, h.to.text, event.ResourceType, response)
	r.fulfil(event, response)
}

// report warns of what may leave the page incomplete. Other hosts' failures
// are mostly those of advertisements.
func (r *relay) report(h hop, err error) {
	if r.tab.Err() == nil && (h.to.url.Host == r.page.to.url.Host || CauseOf(err) == string(PrivateAddress)) {
		r.renderer.client.warn(r.page.to.text + " needs " + err.Error())
		// Many lists end by answering that the next part is not there.
		if cause := CauseOf(err); cause != "HTTP 404" && cause != "HTTP 410" {
			r.failures.Add(1)
		}
	}
}

// load makes one of the page's requests. They belong to the page's turn, so
// they are not paced.
func (r *relay) load(h hop, event *cdpfetch.EventRequestPaused) (*Response, error) {
	client, assets := r.renderer.client, &r.renderer.assets
	isAsset := event.ResourceType == network.ResourceTypeScript || event.ResourceType == network.ResourceTypeStylesheet
	if known, ok := assets.Get(h.to.text); isAsset && ok && (h.allowPrivate || !known.Private) {
		return known, nil
	}
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-r.tab.Done():
		return nil, r.tab.Err()
	}
	if _, err := client.permission(r.tab, h); err != nil {
		return nil, err
	}
	answer, private, err := r.sendPatiently(h, event.Request)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	response := &Response{Status: answer.StatusCode, Header: answer.Header, Private: private}
	if event.Request.Method != http.MethodHead {
		var failure *Error
		if response.Body, failure = readBody(h.to, answer, h.limit, false); failure != nil {
			return nil, failure
		}
	}
	if isAsset && isReusable(response) {
		assets.Put(h.to.text, response, len(response.Body)+1024) // and its header
	}
	return response, nil
}

// sendPatiently leaves a host alone that asks for it, and then tries again if
// the page has time.
func (r *relay) sendPatiently(h hop, request *network.Request) (*http.Response, bool, error) {
	client, host := r.renderer.client, h.to.url.Host
	var body []byte
	for _, entry := range request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	for attempt := 0; ; attempt++ {
		left, status := client.held(host)
		if left > r.timeLeft()/2 && left > 0 {
			return nil, false, statusError(h.to.text, status, left)
		}
		if err := sleep(r.tab, left); err != nil {
			return nil, false, err
		}
		answer, private, err := client.send(r.tab, h, request.Method, client.complete(h, requestHeader(request)), body)
		if err != nil {
			return nil, false, networkError(h.to.text, err)
		}
		wait := retryAfter(answer)
		if wait == 0 && answer.StatusCode == http.StatusTooManyRequests {
			wait = min(client.settings.Backoff<<min(attempt, 16), client.settings.MaxWait)
		}
		if wait == 0 {
			return answer, private, nil
		}
		if err := client.pause(r.tab, host, statusError(h.to.text, answer.StatusCode, wait)); err != nil || attempt == client.settings.Retries {
			return answer, private, nil
		}
		answer.Body.Close()
	}
}

// Answering fails only when the tab is gone, which run notices.
func (r *relay) fulfil(event *cdpfetch.EventRequestPaused, response *Response) {
	params := cdpfetch.FulfillRequestParams{
		RequestID: event.RequestID, ResponseCode: int64(response.Status), ResponsePhrase: "-", Body: response.Body,
	}
	for name, values := range response.Header {
		if name == "Content-Encoding" || name == "Content-Length" {
			continue // the body is decompressed
		}
		for _, value := range values {
			params.ResponseHeaders = append(params.ResponseHeaders, &cdpfetch.HeaderEntry{Name: name, Value: value})
		}
	}
	_, _ = chromedp.Call(r.tab, cdpfetch.FulfillRequest, params)
}

// An aborted navigation, unlike a failed one, leaves the page where it is.
func (r *relay) refuse(event *cdpfetch.EventRequestPaused) {
	_, _ = chromedp.Call(r.tab, cdpfetch.FailRequest, cdpfetch.FailRequestParams{
		RequestID: event.RequestID, ErrorReason: network.ErrorReasonAborted,
	})
}
