package page

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/nlnwa/gowarc/v3"
)

// headerRoom is what a stored response may take beyond its page.
const headerRoom = 1 << 20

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
func (in *Inputs) archiveEntries(name string, content *bufio.Reader, yield func(entry) bool) bool {
	// gowarc keeps a block only where it validates, so that stays on.
	reader := gowarc.NewUnmarshaler(gowarc.WithSkipParseBlock(), gowarc.WithBufferMaxMemBytes(8<<20))
	found := false
	for number := 1; ; number++ {
		if _, err := content.Peek(1); errors.Is(err, io.EOF) {
			return found || yield(entry{source: name, err: errors.New("the archive holds no HTML pages")})
		}
		record, _, findings, err := reader.Unmarshal(content)
		if errors.Is(err, gowarc.ErrNoRecord) && len(findings) == 0 && found {
			return yield(entry{source: name, err: fmt.Errorf("what follows record %d is not a WARC record", number-1)})
		}
		if _, short := errors.AsType[*gowarc.ContentLengthError](errors.Join(findings...)); short || errors.Is(err, io.EOF) {
			err = errTruncated
		}
		e, ok := entry{source: name, err: fmt.Errorf("record %d: %w", number, plain(err))}, true
		if err == nil {
			e, ok = in.recordEntry(record)
		}
		if record != nil {
			record.Close()
		}
		found = found || ok
		if ok && !yield(e) {
			return false
		}
		if err != nil {
			return true
		}
	}
}

// recordEntry reports false for requests, redirects, errors, images and the like.
func (in *Inputs) recordEntry(record gowarc.WarcRecord) (entry, bool) {
	fields := record.WarcHeader()
	url := strings.Trim(fields.Get(gowarc.WarcTargetURI), "<>")
	if record.Type() != gowarc.Response && record.Type() != gowarc.Resource {
		return entry{}, false
	}
	block, err := record.Block().RawBytes()
	if err != nil {
		return entry{source: url, err: err}, true
	}
	contentType, coding := fields.Get(gowarc.ContentType), ""
	if strings.HasPrefix(strings.ToLower(contentType), gowarc.ApplicationHttp) {
		response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(block, in.limit()*2+headerRoom)), nil)
		if err != nil {
			return entry{source: url, err: fmt.Errorf("the archived response is damaged: %w", err)}, true
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return entry{}, false
		}
		block, contentType, coding = response.Body, cmp.Or(response.Header.Get("Content-Type"), "text/html"), response.Header.Get("Content-Encoding")
	}
	if mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";"); !strings.Contains(mediaType, "html") {
		return entry{}, false
	}
	body, err := ReadAll(block, in.limit())
	cut := fields.Has(gowarc.WarcTruncated)
	if cut && errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return entry{source: url, size: int64(len(body)), err: plain(err), load: func(context.Context, *[]byte) (Page, error) {
		body, err := uncompressed(body, coding, in.limit())
		if err != nil {
			return Page{}, plain(err)
		}
		p, err := New(url, url, body, cmp.Or(in.Encoding, contentType))
		if cut {
			p.Doubt = "the page is truncated: the archive holds only its start"
		}
		return p, err
	}}, true
}

// uncompressed undoes a response's Content-Encoding.
func uncompressed(body []byte, coding string, limit int64) ([]byte, error) {
	var r io.Reader = bytes.NewReader(body)
	var err error
	switch strings.ToLower(coding) {
	case "gzip", "x-gzip":
		r, err = decompress(r)
	case "deflate":
		r, err = zlib.NewReader(r)
	case "br":
		r = brotli.NewReader(r)
	case "zstd":
		// With no concurrency the decoder starts nothing that needs closing.
		r, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	default:
		return body, nil
	}
	if err != nil {
		return nil, err
	}
	return ReadAll(r, limit)
}
