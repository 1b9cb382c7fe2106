package fetch

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/websift/websift/internal/page"
)

const acceptEncoding = "gzip, deflate, br, zstd"

// A wire remembers a network error, which tells a broken connection from
// broken compression.
type wire struct {
	io.Reader
	err error
}

func (w *wire) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}

// readBody returns the decompressed body or, with keepStart, at most the
// limit's worth of it and one byte more.
func readBody(from address, response *http.Response, limit int64, keepStart bool) ([]byte, *Error) {
	if response.ContentLength > limit && !keepStart {
		return nil, tooLarge(from.text, limit)
	}
	if response.ContentLength == 0 {
		return nil, nil // whatever encoding it claims
	}
	source := &wire{Reader: response.Body}
	body, err := decompress(source, page.Encodings(response.Header["Content-Encoding"]), response.ContentLength, limit)
	// A file such as sitemap.xml.gz is compressed in itself, under any name and type.
	if err == nil && int64(len(body)) <= limit && page.IsGzip(body) {
		body, err = page.Decompress(bytes.NewReader(body), []string{"gzip"}, limit)
	}
	switch {
	case source.err != nil:
		return nil, networkError(from.text, fmt.Errorf("reading the body: %w", source.err))
	case err != nil:
		return nil, fail(from.text, BadEncoding, "cannot decompress the body: %w", err)
	case int64(len(body)) > limit && !keepStart:
		return nil, tooLarge(from.text, limit)
	}
	return body, nil
}

func tooLarge(address string, limit int64) *Error {
	return &Error{URL: address, Cause: TooLarge, Err: &page.TooLargeError{Limit: limit}}
}

// decompress reads a plain body of known size without growing its buffer.
func decompress(reader io.Reader, encodings []string, size, limit int64) ([]byte, error) {
	if size <= 0 || len(encodings) > 0 {
		return page.Decompress(reader, encodings, limit)
	}
	body := bytes.NewBuffer(make([]byte, 0, min(size, limit, 4<<20)+bytes.MinRead))
	_, err := body.ReadFrom(io.LimitReader(reader, max(limit, limit+1)))
	return body.Bytes(), err
}

func mediaType(header http.Header) string { return page.MediaType(header.Get("Content-Type")) }

// mayBePage rules out pictures, films and documents before they are downloaded.
func mayBePage(header http.Header) bool {
	kind, subtype, _ := strings.Cut(mediaType(header), "/")
	switch kind {
	case "image", "audio", "video", "font", "model":
		return false
	case "application":
		return subtype == "octet-stream" || strings.HasSuffix(subtype, "gzip") || strings.HasSuffix(subtype, "json") ||
			subtype == "xml" || strings.HasSuffix(subtype, "+xml") || strings.Contains(subtype, "html")
	}
	return true
}
