package page

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http/httputil"
	"net/textproto"
	"os"
	"strconv"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// headerLimit bounds the header of a record or of a response.
const headerLimit = 1 << 20

func isArchive(content *bufio.Reader) bool {
	head, _ := content.Peek(len("WARC/"))
	return string(head) == "WARC/"
}

func isArchiveFile(path string) bool {
	if namedAsPage(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	content, err := decompress(file)
	return err == nil && isArchive(content)
}

// archiveEntries yields the HTML pages of a WARC archive, named by their URLs.
// Records are streamed, so a video among them costs no memory or disk. (gowarc
// copies each aside, and drops the <bracketed> addresses that wget writes.)
func (in *Inputs) archiveEntries(name string, content io.Reader, yield func(entry) bool) bool {
	allowance := &io.LimitedReader{R: content}
	archive := bufio.NewReaderSize(allowance, 64<<10)
	found := false
	for number := 1; ; number++ {
		allowance.N = headerLimit
		if atEnd(archive) {
			return found || yield(entry{source: name, err: errors.New("the archive holds no HTML pages")})
		}
		fields, length, err := readRecordHeader(archive)
		var e entry
		isPage := false
		if err == nil {
			allowance.N = math.MaxInt64
			block := &io.LimitedReader{R: archive, N: length}
			e, isPage = in.recordEntry(fields, block)
			if _, err = io.Copy(io.Discard, block); err == nil && block.N > 0 {
				err = errTruncated
			}
		}
		if err != nil {
			return yield(entry{source: name, err: fmt.Errorf("record %d: %w", number, plain(err))})
		}
		if found = found || isPage; isPage && !yield(e) {
			return false
		}
	}
}

// atEnd skips the blank lines between records and reports whether nothing follows.
func atEnd(archive *bufio.Reader) bool {
	for {
		next, err := archive.Peek(1)
		if err != nil || next[0] != '\r' && next[0] != '\n' {
			return errors.Is(err, io.EOF)
		}
		_, _ = archive.Discard(1) // it has been peeked at
	}
}

func readRecordHeader(archive *bufio.Reader) (fields textproto.MIMEHeader, length int64, err error) {
	lines := textproto.NewReader(archive)
	version, err := lines.ReadLine()
	if err != nil {
		return nil, 0, err
	}
	if !strings.HasPrefix(version, "WARC/") {
		return nil, 0, errors.New("not a WARC record")
	}
	if fields, err = lines.ReadMIMEHeader(); err != nil {
		if _, after := archive.Peek(1); after != nil {
			err = errTruncated
		}
		return nil, 0, err
	}
	if length, err = strconv.ParseInt(fields.Get("Content-Length"), 10, 64); err != nil || length < 0 {
		return nil, 0, errors.New("it has no valid Content-Length")
	}
	return fields, length, nil
}

// recordEntry reports false for requests, redirects, errors, images and the like.
func (in *Inputs) recordEntry(fields textproto.MIMEHeader, raw io.Reader) (entry, bool) {
	if kind := strings.ToLower(fields.Get("WARC-Type")); kind != "response" && kind != "resource" {
		return entry{}, false
	}
	url := strings.Trim(fields.Get("WARC-Target-URI"), "<>")
	block := bufio.NewReader(io.LimitReader(raw, in.limit()+headerLimit))
	header := fields
	if strings.HasPrefix(strings.ToLower(fields.Get("Content-Type")), "application/http") {
		// Not http.ReadResponse, which refuses "HTTP/2" and believes headers
		// that no longer describe the stored body.
		head := textproto.NewReader(block)
		status, _ := head.ReadLine()
		if words := strings.Fields(status); len(words) > 1 && words[1] != "200" {
			return entry{}, false
		}
		var err error
		if header, err = head.ReadMIMEHeader(); err != nil {
			return entry{source: url, err: fmt.Errorf("the archived response is damaged: %w", err)}, true
		}
	}
	contentType := header.Get("Content-Type")
	if mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";"); !strings.Contains(mediaType, "html") {
		return entry{}, false
	}
	body, err := ReadAll(block, in.limit())
	cut := fields.Get("WARC-Truncated") != ""
	return entry{source: url, size: int64(len(body)), err: err, load: func(context.Context, *[]byte) (Page, error) {
		body, err := payload(body, header, in.limit())
		if err != nil && (!cut || !errors.Is(err, io.ErrUnexpectedEOF)) {
			return Page{}, plain(err)
		}
		p, err := New(url, url, body, cmp.Or(in.Encoding, contentType))
		if cut {
			p.Doubt = "the page is truncated: the archive holds only its start"
		}
		return p, err
	}}, true
}

// payload undoes a response's chunking and compression, unless the crawler has
// done so and left the headers as they were.
func payload(body []byte, header textproto.MIMEHeader, limit int64) ([]byte, error) {
	if bytes.HasPrefix(bytes.TrimLeft(body, byteOrderMark+" \t\r\n"), []byte("<")) {
		return body, nil
	}
	var r io.Reader = bytes.NewReader(body)
	if strings.EqualFold(header.Get("Transfer-Encoding"), "chunked") && !isGzip(body) {
		r = httputil.NewChunkedReader(r)
	}
	var err error
	switch strings.ToLower(header.Get("Content-Encoding")) {
	case "gzip", "x-gzip":
		r, err = decompress(r)
	case "deflate":
		r, err = zlib.NewReader(r)
	case "br":
		r = brotli.NewReader(r)
	case "zstd":
		// With no concurrency the decoder starts nothing that needs closing.
		r, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	}
	if err != nil {
		return nil, err
	}
	return ReadAll(r, limit)
}
