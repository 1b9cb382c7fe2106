package fetch

import (
	"bytes"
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
	"time"
)

// A cache keeps one file an address: a line of JSON, then the body. A file
// that is damaged, or from another version, is a miss.
type cache struct {
	dir string
	// variant holds the user's headers: a page fetched with one login or
	// language must not answer for another.
	variant    string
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

func openCache(dir string, header http.Header, cookies []string) (*cache, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cache: %w", err)
	}
	var variant strings.Builder
	_ = header.Write(&variant) // sorted; a Builder cannot fail
	return &cache{dir: dir, variant: variant.String() + strings.Join(cookies, "\n")}, nil
}

// cachedOrDownloaded asks the server only for what the cache cannot vouch for.
// A caller with validators of its own keeps its own copy, and goes past it.
func (c *Client) cachedOrDownloaded(ctx context.Context, h hop) (*Response, error) {
	if c.cache == nil || h.etag != "" || h.lastModified != "" {
		return c.download(ctx, h)
	}
	path := c.cache.path(h)
	entry := loadEntry(path)
	if entry != nil && !entry.suits(h) {
		entry = nil
	}
	if entry != nil {
		if time.Since(entry.checked) < c.settings.CacheMaxAge && c.settings.CacheMaxAge > 0 {
			return entry.response(), nil
		}
		h.etag, h.lastModified = entry.Header.Get("Etag"), entry.Header.Get("Last-Modified")
	}
	response, err := c.download(ctx, h)
	if err != nil {
		return nil, err
	}
	if response.NotModified {
		entry.Private = response.Private
		response, err = entry.response(), os.Chtimes(path, time.Time{}, time.Now())
	} else {
		err = saveEntry(path, response)
	}
	if err != nil {
		c.cache.warnedOnce.Do(func() { c.warn("cannot write to the cache: " + err.Error()) })
	}
	return response, nil
}

func (c *cache) path(h hop) string {
	key := h.to.text + "\n" + h.to.user.String()
	if h.site.sharesSecretsWith(h.to) {
		key += "\n" + h.site.user.String()
	} else {
		key += "\nanonymous"
	}
	sum := sha256.Sum256([]byte(key + "\n" + c.variant))
	name := hex.EncodeToString(sum[:])
	return filepath.Join(c.dir, name[:2], name[2:])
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
	if err != nil || json.Unmarshal(head, entry) != nil || entry.Status == 0 || entry.Checksum != crc32.ChecksumIEEE(body) {
		return nil
	}
	return entry
}

// saveEntry renames a finished file into place, so processes can share a
// cache. It does not sync: the checksum catches what a crash leaves.
func saveEntry(path string, response *Response) error {
	// A redirect that sets a cookie is a step of a session, not a fact about the address.
	if strings.Contains(strings.ToLower(strings.Join(response.Header["Cache-Control"], ",")), "no-store") ||
		isRedirect(response.Status) && len(response.Header["Set-Cookie"]) > 0 {
		if err := os.Remove(path); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	header := response.Header.Clone()
	header.Del("Set-Cookie")
	head, err := json.Marshal(cacheEntry{
		URL: response.URL, Status: response.Status, Header: header, Private: response.Private,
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
