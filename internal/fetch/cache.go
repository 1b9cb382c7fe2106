package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/websift/websift/internal/outage"
)

// A cache keeps one file a request: a line of JSON, then the body. A file
// that is damaged, or from another version, is a miss.
type cache struct {
	dir        string
	proxy      string // a site may answer by where it is asked from
	maxSize    int64
	written    atomic.Int64 // bytes since the last trim
	warnedOnce sync.Once
}

type cacheEntry struct {
	URL      string      `json:"url"`
	Status   int         `json:"status"`
	Header   http.Header `json:"header"`
	Private  bool        `json:"private"`
	Checksum uint32      `json:"crc32"`

	body    []byte
	checked time.Time // the file's modification time
}

func openCache(s Settings) (*cache, error) {
	if err := os.MkdirAll(s.CacheDir, 0o700); err != nil {
		return nil, fmt.Errorf("cache: %w", err)
	}
	return &cache{dir: s.CacheDir, proxy: s.Proxy, maxSize: cmp.Or(s.CacheMaxSize, DefaultCacheSize)}, nil
}

// cachedOrDownloaded asks the server only for what the cache cannot vouch for.
// A caller with validators of its own keeps its own copy, and goes past it.
func (c *Client) cachedOrDownloaded(ctx context.Context, h hop) (*Response, error) {
	if c.cache == nil || h.post || h.reloaded || h.etag != "" || h.lastModified != "" {
		return c.download(ctx, h)
	}
	path := c.cache.path(h, c.pageHeader(h))
	entry := loadEntry(path)
	if entry != nil && entry.suits(h) {
		if time.Since(entry.checked) < c.settings.CacheMaxAge && c.settings.CacheMaxAge > 0 {
			// Later pages may depend on the currency or branch that this one chose.
			c.jar.receive(h.to.url, entry.Header)
			return entry.response(), nil
		}
		h.etag, h.lastModified = entry.Header.Get("Etag"), entry.Header.Get("Last-Modified")
	}
	response, err := c.download(ctx, h)
	if err != nil {
		return nil, err
	}
	// Cookies can change while a request waits for its turn.
	sentPath := c.cache.path(h, response.sent)
	if response.NotModified && sentPath != path {
		return c.cachedOrDownloaded(ctx, h.unconditional())
	}
	if response.NotModified {
		entry.update(response)
		c.jar.receive(h.to.url, entry.Header)
		response = entry.response()
	}
	if err := saveEntry(sentPath, response); err != nil {
		c.cache.warnedOnce.Do(func() { c.warn("cannot write to the cache: " + err.Error()) })
	}
	c.cache.wrote(len(response.Body) + 1024) // and its header
	return response, nil
}

// path names an entry by every header that is sent. That covers whatever Vary
// names, and the sites that vary by cookie and do not say so.
func (c *cache) path(h hop, sent http.Header) string {
	hash := sha256.New()
	fmt.Fprintln(hash, h.to.text, c.proxy)
	_ = sent.WriteSubset(hash, map[string]bool{"If-None-Match": true, "If-Modified-Since": true}) // sorted
	name := hex.EncodeToString(hash.Sum(nil))
	return filepath.Join(c.dir, name[:2], name[2:])
}

// update takes the headers of a 304, but for those that describe its own empty
// body (RFC 9111, section 3.2).
func (e *cacheEntry) update(unmodified *Response) {
	e.Private = unmodified.Private
	for name, values := range unmodified.Header {
		if name != "Content-Length" && name != "Content-Encoding" && name != "Content-Type" {
			e.Header[name] = values
		}
	}
}

// suits keeps the cache from being a way around the guard and the limits.
func (e *cacheEntry) suits(h hop) bool {
	return (h.allowPrivate || !e.Private) && int64(len(e.body)) <= h.limit && (h.raw || mayBePage(e.Header))
}

func (e *cacheEntry) response() *Response {
	return &Response{
		URL: e.URL, Status: e.Status, Header: e.Header, Body: e.body, Private: e.Private, FromCache: true,
		ETag: e.Header.Get("Etag"), LastModified: e.Header.Get("Last-Modified"),
	}
}

func loadEntry(path string) *cacheEntry {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	data, err := os.ReadFile(path)
	head, body, _ := bytes.Cut(data, []byte{'\n'})
	entry := &cacheEntry{body: body, checked: info.ModTime()}
	if err != nil || json.Unmarshal(head, entry) != nil || entry.Status == 0 || entry.Header == nil || entry.Checksum != crc32.ChecksumIEEE(body) {
		return nil
	}
	return entry
}

func mayStore(response *Response) bool {
	header := response.Header
	switch {
	case strings.Contains(strings.ToLower(strings.Join(header["Cache-Control"], ",")), "no-store"), httpguts.HeaderValuesContainsToken(header["Vary"], "*"):
		return false
	case isRedirect(response.Status):
		// One that sets a cookie is a step of a session, not a fact about the address.
		return len(header["Set-Cookie"]) == 0 && utf8.ValidString(header.Get("Location")) &&
			outage.OfRedirect(response.URL, header.Get("Location")) == outage.None
	}
	if _, err := response.Page(); IsTemporary(err) { // an apology must not outlast its outage
		return false
	}
	// JSON would garble a cookie in an older encoding.
	return !response.seemsCut() && utf8.ValidString(strings.Join(header["Set-Cookie"], ""))
}

// saveEntry renames a finished file into place, so processes can share a
// cache. It does not sync: the checksum catches what a crash leaves.
func saveEntry(path string, response *Response) error {
	if !mayStore(response) {
		if err := os.Remove(path); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	head, err := json.Marshal(cacheEntry{
		URL: response.URL, Status: response.Status, Header: response.Header, Private: response.Private,
		Checksum: crc32.ChecksumIEEE(response.Body),
	})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, headErr := file.Write(append(head, '\n'))
	_, bodyErr := file.Write(response.Body)
	if err := errors.Join(headErr, bodyErr, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
