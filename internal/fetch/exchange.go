package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/websift/websift/internal/page"
)

const (
	accept = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
	// noticeableWait is the pause from which on the user is told the reason.
	noticeableWait = 5 * time.Second
	// drainLimit is the most of an unwanted body that is read to keep its connection.
	drainLimit = 16 << 10
)

// exchangeWithRetries returns a page or a redirect, gap after the host's last request.
func (c *Client) exchangeWithRetries(ctx context.Context, h hop, gap time.Duration) (*Response, error) {
	backoff := c.settings.Backoff
	for attempt := 1; ; attempt++ {
		if err := c.awaitTurn(ctx, h.to, gap); err != nil {
			return nil, err
		}
		response, failure := c.exchange(ctx, h)
		if failure == nil {
			return response, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// Jitter keeps requests that failed together from returning together.
		wait := min(backoff+rand.N(backoff/2+1), c.settings.MaxWait)
		backoff = min(2*backoff, c.settings.MaxWait)
		if failure.Status == http.StatusTooManyRequests && failure.RetryAfter == 0 {
			if err := c.pacer.Pause(ctx, h.to.url.Host, wait); err != nil {
				return nil, err
			}
		}
		if failure.RetryAfter > 0 {
			if err := c.pause(ctx, h.to.url.Host, failure); err != nil {
				return nil, err
			}
			wait = failure.RetryAfter
		}
		// A form that may have been acted on is not sent twice.
		refused := failure.Status == http.StatusTooManyRequests || failure.Status == http.StatusServiceUnavailable
		if !failure.Temporary() || h.post && !refused || attempt > c.settings.Retries || wait > c.settings.MaxWait {
			if attempt > 1 {
				failure.Err = fmt.Errorf("%w (%d attempts)", failure.Err, attempt)
			}
			return nil, failure
		}
		if wait >= noticeableWait {
			c.warn(fmt.Sprintf("%v; trying again in %v", failure, wait.Round(time.Second)))
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

// exchange makes one attempt.
func (c *Client) exchange(ctx context.Context, h hop) (*Response, *Error) {
	ctx, cancel := context.WithTimeout(ctx, c.settings.Timeout)
	defer cancel()
	header := c.pageHeader(h)
	if h.etag != "" {
		header.Set("If-None-Match", h.etag)
	}
	if h.lastModified != "" {
		header.Set("If-Modified-Since", h.lastModified)
	}
	method, body := http.MethodGet, []byte(nil)
	if h.post {
		method, body = http.MethodPost, []byte(c.settings.Data)
	}
	answer, private, err := c.send(ctx, h, method, header, body)
	if err != nil {
		return nil, c.timeoutOr(ctx, networkError(h.to.text, err))
	}
	defer answer.Body.Close()
	response, failure := receive(h, answer)
	if failure != nil {
		return nil, c.timeoutOr(ctx, failure)
	}
	response.Private, response.sent = private, header
	return response, nil
}

// timeoutOr names the limit when a network error was only its consequence.
func (c *Client) timeoutOr(ctx context.Context, failure *Error) *Error {
	if failure.Cause != Status && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fail(failure.URL, Timeout, "no complete answer within %v (--timeout)", c.settings.Timeout)
	}
	return failure
}

// complete adds to a request's own headers the user's, the password and the cookies.
func (c *Client) complete(h hop, header http.Header) http.Header {
	header.Set("User-Agent", c.agent)
	header.Set("Accept-Encoding", acceptEncoding)
	cookies := c.cookiesFor(h, splitCookies(header["Cookie"]), false)
	onSite := h.site.sharesSecretsWith(h.to)
	for name, values := range c.header {
		if onSite || goesEverywhere(name) {
			header[name] = values
		}
	}
	if header.Del("Cookie"); len(cookies) > 0 {
		header.Set("Cookie", strings.Join(cookies, "; "))
	}
	user := h.to.user
	if user == nil && onSite {
		user = h.site.user
	}
	if user != nil && header.Get("Authorization") == "" {
		password, _ := user.Password()
		(&http.Request{Header: header}).SetBasicAuth(user.Username(), password)
	}
	return header
}

// pageHeader returns all that is sent with a request for a page, but for validators.
func (c *Client) pageHeader(h hop) http.Header {
	header := http.Header{"Accept": {cmp.Or(h.accept, accept)}}
	if h.post && page.IsJSON([]byte(c.settings.Data)) {
		header.Set("Content-Type", "application/json")
	} else if h.post {
		header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return c.complete(h, header)
}

// send makes one request with a complete header, and reports whether a private address answered.
func (c *Client) send(ctx context.Context, h hop, method string, header http.Header, body []byte) (*http.Response, bool, error) {
	request := &http.Request{Method: method, URL: h.to.onTheWire(), Header: header, Host: header.Get("Host")}
	if len(body) > 0 {
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	}
	answer, private, err := c.guard.send(request.WithContext(ctx), h.allowPrivate)
	if err == nil {
		c.jar.receive(h.to.url, answer.Header)
	}
	return answer, private, err
}

// receive judges an answer and reads the body of a good one.
func receive(h hop, answer *http.Response) (*Response, *Error) {
	status := answer.StatusCode
	response := &Response{
		URL: h.to.text, Status: status, Header: answer.Header,
		ETag: answer.Header.Get("Etag"), LastModified: answer.Header.Get("Last-Modified"),
	}
	switch {
	case status == http.StatusNotModified && (h.etag != "" || h.lastModified != ""):
		response.NotModified = true
		response.ETag = cmp.Or(response.ETag, h.etag)
		response.LastModified = cmp.Or(response.LastModified, h.lastModified)
		return response, nil
	case isRedirect(status) && answer.Header.Get("Location") != "":
		drain(answer)
		return response, nil
	case status/100 != 2 || status == http.StatusPartialContent:
		drain(answer)
		return nil, statusError(h.to.text, status, retryAfter(answer))
	case !h.raw && !mayBePage(answer.Header):
		return nil, fail(h.to.text, NotAPage, "not a page but %q", mediaType(answer.Header))
	}
	response.unframed = answer.ProtoMajor == 1 && answer.ContentLength < 0 && len(answer.TransferEncoding) == 0 && answer.Header.Get("Content-Encoding") == ""
	var failure *Error
	response.Body, failure = readBody(h.to, answer, h.limit, h.keepStart)
	return response, failure
}

func drain(answer *http.Response) {
	if 0 < answer.ContentLength && answer.ContentLength <= drainLimit {
		_, _ = io.Copy(io.Discard, answer.Body)
	}
}

// retryAfter reads the header's two forms. A date is measured against the
// server's own clock, which may not agree with ours.
func retryAfter(answer *http.Response) time.Duration {
	if answer.StatusCode != http.StatusTooManyRequests && answer.StatusCode != http.StatusServiceUnavailable {
		return 0
	}
	const longest = 24 * time.Hour
	value := strings.TrimSpace(answer.Header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(answer.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(0, until.Sub(now)), longest)
}
