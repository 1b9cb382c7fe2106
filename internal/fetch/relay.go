package fetch

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

const (
	// These bound what one page's scripts can make us ask of a server.
	maxPageRequests  = 1000
	parallelRequests = 6
	assetCacheSize   = 32 << 20
)

// A relay answers the requests of one tab.
type relay struct {
	renderer *renderer
	tab      context.Context
	leave    func() // ends the rendering
	page     hop
	response *Response
	source   []byte // the response's body in UTF-8

	mu                sync.Mutex
	mainFrame         cdp.FrameID
	requests, pending int
	slots             chan struct{}
	location          string
	// viaPublic holds the requests that a public host answered, since what it
	// redirects to may not be private.
	viaPublic sync.Map
}

func (r *relay) traffic() (requests, pending int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests, r.pending
}

func (r *relay) destination() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.location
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
			header := r.response.Header.Clone()
			header.Set("Content-Type", "text/html; charset=utf-8")
			header.Del("Content-Disposition")
			go r.fulfil(event, &Response{Status: http.StatusOK, Header: header, Body: r.source})
		case isDocument && event.FrameID == r.mainFrame && event.Request.Method == http.MethodGet:
			r.navigate(event.Request)
		case !shapesDocument(event.ResourceType) || r.requests >= maxPageRequests || r.mainFrame == "":
			go r.refuse(event)
		default:
			r.requests++
			r.pending++
			go r.forward(event)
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
func (r *relay) navigate(request *network.Request) {
	if to, failure := parseAddress("", request.URL); failure == nil {
		// The script may have set a cookie that the next page asks for.
		cookies, _ := http.ParseCookie(requestHeader(request).Get("Cookie"))
		for _, cookie := range cookies {
			cookie.Path, cookie.Secure = "/", to.url.Scheme == "https"
		}
		r.renderer.client.jar.SetCookies(to.url, cookies)
	}
	r.location = request.URL + request.URLFragment
	r.leave()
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

func (r *relay) forward(event *cdpfetch.EventRequestPaused) {
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.pending--
	}()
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
	r.fulfil(event, response)
}

// report warns of what may leave the page incomplete. Other hosts' failures
// are mostly those of advertisements.
func (r *relay) report(h hop, err error) {
	if r.tab.Err() == nil && (h.to.url.Host == r.page.to.url.Host || CauseOf(err) == string(PrivateAddress)) {
		r.renderer.client.warn(r.page.to.text + " needs " + err.Error())
	}
}

// load makes one of the page's requests. They belong to the page's turn, so
// they are not paced.
func (r *relay) load(h hop, event *cdpfetch.EventRequestPaused) (*Response, error) {
	client, assets := r.renderer.client, &r.renderer.assets
	isAsset := event.ResourceType == network.ResourceTypeScript || event.ResourceType == network.ResourceTypeStylesheet
	if known := assets.get(h.to.text); isAsset && known != nil && (h.allowPrivate || !known.Private) {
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
	request := &http.Request{Method: event.Request.Method, Header: requestHeader(event.Request)}
	var body []byte
	for _, entry := range event.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	if len(body) > 0 {
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	}
	answer, private, err := client.send(r.tab, h, request)
	if err != nil {
		return nil, networkError(h.to.text, err)
	}
	defer answer.Body.Close()
	response := &Response{Status: answer.StatusCode, Header: answer.Header, Private: private}
	if request.Method != http.MethodHead {
		var failure *Error
		if response.Body, failure = readBody(h.to, answer, h.limit, false); failure != nil {
			return nil, failure
		}
	}
	if isAsset {
		assets.put(h.to.text, response)
	}
	return response, nil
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

// An assetCache spares a site from sending the same scripts for every page.
type assetCache struct {
	mu    sync.Mutex
	byURL map[string]*Response
	size  int
}

func (c *assetCache) get(url string) *Response {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byURL[url]
}

// put keeps what the server calls reusable: a script without that mark may
// well be data.
func (c *assetCache) put(url string, response *Response) {
	control := strings.ToLower(strings.Join(response.Header["Cache-Control"], ","))
	reusable := strings.Contains(control, "max-age=") && !strings.Contains(control, "max-age=0") &&
		!strings.Contains(control, "no-") && len(response.Header["Set-Cookie"]) == 0
	if response.Status != http.StatusOK || !reusable || len(response.Body) > assetCacheSize {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	size := len(response.Body) + len(url) + 1024 // and its header
	if c.size += size; c.byURL == nil || c.size > assetCacheSize {
		c.byURL, c.size = map[string]*Response{}, size
	}
	c.byURL[url] = response
}
