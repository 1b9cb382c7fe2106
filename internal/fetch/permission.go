package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/websift/websift/internal/fetch/robots"
)

const (
	// robotsLifetime is the longest that RFC 9309 lets a file be kept.
	robotsLifetime = 24 * time.Hour
	// unreachableLifetime spares a host that is down a request for every page.
	unreachableLifetime = 10 * time.Second
	// robotsRedirects is the RFC's minimum; past it there is no file.
	robotsRedirects = 5
)

// A robotsTable holds each origin's rules.
type robotsTable struct {
	mu      sync.Mutex
	entries map[robotsKey]*robotsEntry
}

// Trust is part of the key, so that a refused link does not fail a typed address.
type robotsKey struct {
	origin       string
	allowPrivate bool
}

type robotsEntry struct {
	// busy is a lock that a waiter can give up on. Its holder fetches the file
	// for all.
	busy    chan struct{}
	expires time.Time
	rules   *robots.Rules
	failure *Error
}

func (t *robotsTable) entry(key robotsKey) *robotsEntry {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.entries[key]
	if entry == nil {
		if t.entries == nil || len(t.entries) >= manyHosts {
			t.entries = map[robotsKey]*robotsEntry{}
		}
		entry = &robotsEntry{busy: make(chan struct{}, 1)}
		t.entries[key] = entry
	}
	return entry
}

// Robots returns the rules for a request's origin, also under IgnoreRobots:
// the file names the sitemaps.
func (c *Client) Robots(ctx context.Context, request Request) (*robots.Rules, error) {
	h, failure := c.firstHop(request)
	if failure != nil {
		return nil, failure
	}
	return c.rules(ctx, h)
}

// permission returns the host's Crawl-delay if the address may be fetched.
func (c *Client) permission(ctx context.Context, h hop) (time.Duration, error) {
	if c.settings.IgnoreRobots {
		return 0, nil
	}
	rules, err := c.rules(ctx, h)
	if err != nil {
		return 0, err
	}
	if !rules.Allows(h.to.url.RequestURI()) {
		return 0, fail(h.to.text, Disallowed, "disallowed by the site's robots.txt")
	}
	return rules.CrawlDelay, nil
}

func (c *Client) rules(ctx context.Context, h hop) (*robots.Rules, error) {
	entry := c.robots.entry(robotsKey{h.to.origin(), h.allowPrivate})
	select {
	case entry.busy <- struct{}{}:
		defer func() { <-entry.busy }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if time.Now().After(entry.expires) {
		if err := c.refresh(ctx, h, entry); err != nil {
			return nil, err
		}
	}
	if entry.rules != nil { // an outdated copy serves while the file is unreachable
		return entry.rules, nil
	}
	failure := *entry.failure
	failure.URL = h.to.text
	if failure.Cause == Status && failure.Status != http.StatusProxyAuthRequired {
		failure.Cause = RobotsUnreachable
		failure.Err = fmt.Errorf("robots.txt cannot be read, which forbids the whole site: %w", failure.Err)
	}
	return nil, &failure
}

func (c *Client) refresh(ctx context.Context, h hop, entry *robotsEntry) error {
	file, err := c.downloadRobots(ctx, h)
	if err != nil {
		if !errors.As(err, &entry.failure) {
			return err
		}
		// It lasts no longer than this client's own retries would wait.
		entry.expires = time.Now().Add(min(unreachableLifetime, 4*c.settings.Backoff))
		return nil
	}
	entry.rules, entry.expires = robots.Parse(file, robots.Token(c.agent)), time.Now().Add(robotsLifetime)
	if delay := entry.rules.CrawlDelay; delay >= noticeableWait && delay > c.settings.Delay && !c.settings.IgnoreRobots {
		c.warn(fmt.Sprintf("%s/robots.txt asks for %v between requests", h.to.origin(), delay))
	}
	return nil
}

// downloadRobots returns an empty file where the RFC calls it unavailable, and
// an error where it is unreachable. The request takes no turn from the pages.
func (c *Client) downloadRobots(ctx context.Context, page hop) ([]byte, error) {
	to, failure := parseAddress(page.to.origin(), "/robots.txt")
	h := hop{to: to, site: page.site, allowPrivate: page.allowPrivate, raw: true, limit: robots.MaxSize, keepStart: true}
	for redirects := 0; failure == nil && redirects <= max(robotsRedirects, c.settings.MaxRedirects); redirects++ {
		response, err := c.exchangeWithRetries(ctx, h, 0)
		if errors.As(err, &failure) && failure.Cause == Status && meansNoFile(failure.Status) {
			break
		}
		if err != nil {
			return nil, err
		}
		if !isRedirect(response.Status) {
			return response.Body, nil
		}
		h, failure = c.nextHop(h, response, locationOf(response))
	}
	return nil, nil
}

// meansNoFile is false where the site has not said: it is busy or failing, or a proxy has answered in its place.
func meansNoFile(status int) bool {
	return status < 500 && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout && status != http.StatusProxyAuthRequired
}
