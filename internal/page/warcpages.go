package page

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/httputil"
	"net/textproto"
	"os"
	"slices"
	"strings"
	"sync"
)

// maxUnfinished bounds the segmented records that wait for their next parts.
const maxUnfinished = 8

// A warcReader turns records into pages. One serves all the inputs, since a
// record may continue, or repeat, one in another file.
type warcReader struct {
	in         *Inputs
	earlier    Recent[*response] // by digest, record ID and address
	unfinished []*segments
	others     Recent[bool] // the IDs of segmented records that are no pages
}

// A response is what a record stores of a good answer.
type response struct {
	url    string
	header textproto.MIMEHeader
	body   []byte // as it was sent
	err    error
	cut    bool
}

// segments is a record that was split over several.
type segments struct {
	fields textproto.MIMEHeader
	block  []byte
	count  int
	sheets sheetFinder
}

// entries yields the pages of one archive.
func (w *warcReader) entries(name string, content io.Reader, yield func(entry) bool) bool {
	sheets := w.sheetsOf(name)
	found, more, lost := false, true, 0
	pages := sorter{give: func(r *response) bool { return yield(w.entry(r, sheets)) }}
	err := eachRecord(content, func(fields textproto.MIMEHeader, block io.Reader) func() bool {
		var r *response
		switch kind := strings.ToLower(fields.Get("WARC-Type")); {
		case fields.Get("WARC-Segment-Number") != "":
			r = w.join(fields, io.LimitReader(block, w.in.limit()+headerLimit), sheets)
			found = found || len(w.unfinished) > 0
		case kind == "revisit":
			var isPage bool
			if r, isPage = w.revisited(fields, block); r == nil && isPage {
				lost++
			}
		default:
			r = w.readPage(fields, block)
		}
		if r == nil {
			return nil
		}
		return func() bool {
			found, more = true, pages.add(r)
			return more
		}
	})
	if more = more && pages.flush(); pages.passedOver > 0 {
		w.in.warnOnce(fmt.Sprintf("%s: passed over %s of JSON or feeds beside its HTML pages", name, counted(pages.passedOver, "answer")))
	}
	if lost > 0 {
		w.in.warnOnce(fmt.Sprintf("%s: passed over %s that the archive only marks as unchanged; name the archive with the earlier copies just before it", name, counted(lost, "page")))
	}
	if err == nil && !found {
		err = errNoPagesInArchive
	}
	return more && (err == nil || yield(entry{source: name, err: err}))
}

// finish yields the segmented pages whose last parts never came.
func (w *warcReader) finish(yield func(entry) bool) {
	for _, s := range w.unfinished {
		if r := w.readSegments(s, true); r != nil && !yield(w.entry(r, s.sheets)) {
			return
		}
	}
}

// openResponse reads up to the body of a record that holds a good answer, and
// returns a nil header for requests, redirects, errors and the like.
func (w *warcReader) openResponse(fields textproto.MIMEHeader, raw io.Reader) (textproto.MIMEHeader, *bufio.Reader) {
	if !slices.Contains([]string{"response", "resource", "revisit", ""}, strings.ToLower(fields.Get("WARC-Type"))) {
		return nil, nil
	}
	block := bufio.NewReader(io.LimitReader(raw, w.in.limit()+headerLimit))
	if start, _ := block.Peek(len("HTTP/")); string(start) != "HTTP/" {
		return fields, block
	}
	// Not http.ReadResponse, which refuses "HTTP/2" and believes headers that
	// no longer describe the stored body.
	for {
		line, _ := block.ReadString('\n')
		header, _ := readHeader(block)
		switch words := strings.Fields(line); {
		case len(words) > 1 && (words[1] == "200" || words[1] == "203"):
			return header, block
		case len(words) < 2 || words[1][0] != '1': // after "103 Early Hints" comes the answer
			return nil, nil
		}
	}
}

// readPage returns nil for a record that is no page.
func (w *warcReader) readPage(fields textproto.MIMEHeader, raw io.Reader) *response {
	header, block := w.openResponse(fields, raw)
	contentType := header.Get("Content-Type")
	mediaType := MediaType(contentType)
	if header == nil || mediaType != "" && !isPageType(mediaType) && !isXMLType(mediaType) {
		return nil
	}
	r := &response{url: targetOf(fields), header: header, cut: fields.Get("WARC-Truncated") != ""}
	r.body, r.err = ReadAll(block, w.in.limit())
	if !isPageType(mediaType) {
		body, _ := r.payload(w.in.limit())
		if contentType = pageTypeOf(contentType, body); contentType == "" {
			return nil
		}
		header.Set("Content-Type", contentType)
	}
	// Counting the body once for each key would cut the memory's reach to a third.
	for _, key := range []string{fields.Get("WARC-Payload-Digest"), fields.Get("WARC-Record-ID"), r.url} {
		w.earlier.Put(key, r, len(r.body)/3)
	}
	return r
}

// revisited returns the earlier page that a record says was met again.
func (w *warcReader) revisited(fields textproto.MIMEHeader, block io.Reader) (r *response, isPage bool) {
	header, _ := w.openResponse(fields, block)
	unmodified := strings.Contains(fields.Get("WARC-Profile"), "not-modified")
	if header == nil && !unmodified {
		return nil, false
	}
	keys := []string{fields.Get("WARC-Payload-Digest"), fields.Get("WARC-Refers-To")}
	if unmodified || keys[0] == "" {
		keys = append(keys, cmp.Or(strings.Trim(fields.Get("WARC-Refers-To-Target-URI"), "<>"), targetOf(fields)))
	}
	for _, key := range keys {
		if earlier, ok := w.earlier.Get(key); ok && key != "" {
			again := *earlier
			again.url = targetOf(fields)
			return &again, true
		}
	}
	mediaType := MediaType(header.Get("Content-Type"))
	return nil, isPageType(mediaType) || (mediaType == "" || mediaType == "application/http") && !namedAsOther(targetOf(fields))
}

// join takes one segment, and returns a page once it has all of them.
func (w *warcReader) join(fields textproto.MIMEHeader, block io.Reader, sheets sheetFinder) *response {
	number, origin := fields.Get("WARC-Segment-Number"), fields.Get("WARC-Segment-Origin-ID")
	if number == "1" {
		data, _ := io.ReadAll(block) // eachRecord reports a block that breaks off
		if w.readPage(textproto.MIMEHeader{"Content-Type": fields["Content-Type"]}, bytes.NewReader(data)) == nil && len(data) > edge {
			w.others.Put(fields.Get("WARC-Record-ID"), true, 0)
			return nil
		}
		w.unfinished = append(w.unfinished, &segments{fields: fields, block: data, count: 1, sheets: sheets})
		if len(w.unfinished) <= maxUnfinished {
			return nil
		}
		oldest := w.unfinished[0]
		w.unfinished = w.unfinished[1:]
		return w.readSegments(oldest, true)
	}
	i := slices.IndexFunc(w.unfinished, func(s *segments) bool {
		return s.fields.Get("WARC-Record-ID") == origin && fmt.Sprint(s.count+1) == number
	})
	if i < 0 {
		if _, known := w.others.Get(origin); !known {
			w.in.warnOnce(cmp.Or(targetOf(fields), origin) + ": passed over a later part of a record; name the archive with its start just before this one")
		}
		return nil
	}
	s := w.unfinished[i]
	data, _ := io.ReadAll(io.LimitReader(block, w.in.limit()+headerLimit-int64(len(s.block))))
	s.block, s.count = append(s.block, data...), s.count+1
	if fields.Get("WARC-Segment-Total-Length") == "" {
		return nil
	}
	w.unfinished = slices.Delete(w.unfinished, i, i+1)
	return w.readSegments(s, fields.Get("WARC-Truncated") != "")
}

func (w *warcReader) readSegments(s *segments, cut bool) *response {
	r := w.readPage(s.fields, bytes.NewReader(s.block))
	if r != nil {
		r.cut = cut
	}
	return r
}

func (w *warcReader) entry(r *response, sheets sheetFinder) entry {
	return entry{source: r.url, size: int64(len(r.body)), err: r.err, load: func(context.Context, *[]byte) (Page, error) {
		body, err := r.payload(w.in.limit())
		if err != nil && (!r.cut || !errors.Is(err, io.ErrUnexpectedEOF)) {
			return Page{}, plain(err)
		}
		p, err := NewTyped(r.url, r.url, body, r.header.Get("Content-Type"), w.in.Encoding)
		if r.cut {
			p.Cut, p.Doubt = true, "the page is truncated: the archive holds only its start"
		}
		p.LinkSheets(r.url, sheets)
		return p, err
	}}
}

// payload undoes a response's chunking and compression, unless the crawler has
// done so and left the headers as they were.
func (r *response) payload(limit int64) ([]byte, error) {
	text := bytes.TrimLeft(r.body, byteOrderMark+" \t\r\n")
	chunked := strings.Contains(strings.ToLower(r.header.Get("Transfer-Encoding")), "chunked") && startsWithChunk(r.body)
	encodings := Encodings(r.header["Content-Encoding"])
	if !chunked && (len(encodings) == 0 || bytes.HasPrefix(text, []byte("<")) || IsJSON(text)) {
		return r.body, nil
	}
	var reader io.Reader = bytes.NewReader(r.body)
	if chunked {
		reader = httputil.NewChunkedReader(reader)
	}
	buffered := bufio.NewReader(reader)
	if start, _ := buffered.Peek(2); len(encodings) == 1 && strings.HasSuffix(encodings[0], "gzip") && !IsGzip(start) {
		encodings = nil
	}
	body, err := Decompress(buffered, encodings, limit)
	if int64(len(body)) > limit {
		return nil, &TooLargeError{limit}
	}
	return body, err
}

func startsWithChunk(body []byte) bool {
	rest := bytes.TrimLeft(body[:min(len(body), 32)], "0123456789abcdefABCDEF")
	return len(rest) > 0 && len(rest) < min(len(body), 32) && bytes.ContainsAny(rest[:1], "\r\n; ")
}

// sheetsOf finds the style sheets in an archive. They mostly come after their
// page, so the first that is asked for costs a second reading, which a pipe
// does not allow.
func (w *warcReader) sheetsOf(name string) sheetFinder {
	table := sync.OnceValue(func() *sheetTable {
		table := new(sheetTable)
		if isStream(name) {
			return table
		}
		file, err := os.Open(name)
		if err != nil {
			return table
		}
		defer file.Close()
		content, err := decompress(file)
		if err != nil {
			return table
		}
		// The reading of the pages reports any damage.
		_ = eachRecord(content, func(fields textproto.MIMEHeader, raw io.Reader) func() bool {
			if header, block := w.openResponse(fields, raw); MediaType(header.Get("Content-Type")) == "text/css" {
				r := response{header: header}
				r.body, _ = ReadAll(block, MaxSheetSize)
				if body, err := r.payload(MaxSheetSize); err == nil && len(body) > 0 {
					table.add(targetOf(fields), body, header.Get("Content-Type"))
				}
			}
			return nil
		})
		return table
	})
	return func(url string, _ bool) []byte { return table().get(url, false) }
}
