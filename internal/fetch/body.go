package fetch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/websift/websift/internal/page"
)

const (
	acceptEncoding = "gzip, deflate, br, zstd"
	// maxEncodings bounds the decoders that one response can make us allocate.
	maxEncodings = 3
	// zstdWindow is the largest that HTTP allows (RFC 9659).
	zstdWindow = 8 << 20
)

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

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
	body, err := decompress(source, contentEncodings(response.Header), response.ContentLength, limit)
	if err == nil && int64(len(body)) <= limit && isGzipFile(from, response.Header, body) {
		body, err = decompress(bytes.NewReader(body), []string{"gzip"}, 0, limit)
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

// contentEncodings lists the encodings in the order in which to undo them.
func contentEncodings(header http.Header) []string {
	names := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(header["Content-Encoding"], " "), ",", " ")))
	slices.Reverse(names)
	return names
}

// isGzipFile recognises a file such as sitemap.xml.gz, which is compressed in
// itself rather than for the journey.
func isGzipFile(from address, header http.Header, body []byte) bool {
	return bytes.HasPrefix(body, []byte{0x1f, 0x8b}) &&
		(strings.HasSuffix(strings.ToLower(from.url.Path), ".gz") || strings.HasSuffix(mediaType(header), "gzip"))
}

// decompress stops one byte past the limit, so a bomb costs no more than a
// page of the largest size.
func decompress(reader io.Reader, encodings []string, sizeHint, limit int64) ([]byte, error) {
	for i, name := range encodings {
		if i == maxEncodings {
			return nil, errors.New("too many layers of compression")
		}
		decoder, release, err := newDecoder(name, reader)
		if err != nil {
			return nil, err
		}
		defer release()
		reader = decoder
	}
	reader = io.LimitReader(reader, max(limit, limit+1))
	if sizeHint <= 0 || len(encodings) > 0 {
		return io.ReadAll(reader)
	}
	body := bytes.NewBuffer(make([]byte, 0, min(sizeHint, limit, 4<<20)+bytes.MinRead))
	_, err := body.ReadFrom(reader)
	return body.Bytes(), err
}

func newDecoder(name string, source io.Reader) (decoder io.Reader, release func(), err error) {
	release = func() {}
	switch name {
	case "gzip", "x-gzip":
		reader := gzipReaders.Get().(*gzip.Reader)
		return reader, func() { gzipReaders.Put(reader) }, reader.Reset(source)
	case "deflate":
		// The name means zlib's framing, but some servers send the bare stream.
		buffered := bufio.NewReader(source)
		if head, _ := buffered.Peek(2); len(head) == 2 && head[0]&15 == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
			decoder, err = zlib.NewReader(buffered)
			return decoder, release, err
		}
		return flate.NewReader(buffered), release, nil
	case "br":
		return brotli.NewReader(source), release, nil
	case "zstd":
		reader, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
		return reader, reader.Close, err
	case "identity", "none", "utf-8", "utf8": // the last three from misconfigured servers
		return source, release, nil
	}
	return nil, release, fmt.Errorf("unknown encoding %q", name)
}

func mediaType(header http.Header) string {
	name, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(name))
}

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
