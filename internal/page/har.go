package page

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxHAREntry bounds one entry of a HAR file, which is held in memory even if it is a film.
const maxHAREntry = 1 << 30

var harStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*\{\s*"log"\s*:\s*\{(?s:.*)"(creator|startedDateTime|request)"\s*:`)
})

// isHAR recognises the record of a session that browsers' developer tools save.
func isHAR(content *bufio.Reader) bool {
	head, _ := content.Peek(edge)
	head = startOf(head, edge)
	return bytes.Contains(head[:min(len(head), 64)], []byte(`"log"`)) && harStart().Match(head)
}

type harEntry struct {
	ResourceType string `json:"_resourceType"` // Chromium's
	Request      struct {
		URL     string
		Headers []struct{ Name, Value string }
	}
	Response struct {
		Status  int
		Content struct{ MimeType, Text, Encoding string }
	}
}

// purpose says what the browser wanted the response for, as Sec-Fetch-Dest
// does: "document", "iframe", "empty" for a script's request, or "" if unknown.
func (e *harEntry) purpose() string {
	for _, header := range e.Request.Headers {
		if strings.EqualFold(header.Name, "Sec-Fetch-Dest") {
			return header.Value
		}
	}
	if e.ResourceType == "xhr" || e.ResourceType == "fetch" {
		return "empty"
	}
	return e.ResourceType
}

// body returns the content and its type. Text has been recoded as UTF-8.
func (e *harEntry) body() (body []byte, contentType string, err error) {
	content := e.Response.Content
	if content.Encoding == "base64" {
		body, err = base64.StdEncoding.DecodeString(content.Text)
		return body, content.MimeType, err
	}
	if contentType = MediaType(content.MimeType); contentType != "" {
		contentType += "; charset=utf-8"
	}
	return []byte(content.Text), contentType, nil
}

// A harPage is a document with the JSON answers that its scripts fetched.
type harPage struct {
	url, contentType string
	body, answers    []byte
	err              error
}

// A harSession gathers a whole file's pages, since what they load comes after them.
type harSession struct {
	pages    []*harPage
	document *harPage // the latest that was shown in the tab
	sheets   sheetTable
	unsaved  int
}

func (s *harSession) add(e *harEntry) {
	body, contentType, err := e.body()
	purpose, mediaType := e.purpose(), MediaType(contentType)
	if status := e.Response.Status; status != 200 && status != 203 && status != 304 {
		return
	}
	if mediaType == "text/css" {
		s.sheets.add(e.Request.URL, body, contentType)
	}
	if contentType = pageTypeOf(contentType, body); contentType == "" || !slices.Contains([]string{"", "document", "empty", "other"}, purpose) {
		return
	}
	switch p := (&harPage{url: e.Request.URL, contentType: contentType, body: body, err: err}); {
	case purpose == "empty" && s.document != nil && isJSONType(mediaType):
		s.document.answers = AppendAnswer(s.document.answers, p.url, body)
	case len(body) == 0 && err == nil:
		if purpose != "empty" {
			s.unsaved, s.document = s.unsaved+1, nil
		}
	default:
		s.pages = append(s.pages, p)
		if purpose != "empty" && strings.Contains(mediaType, "html") {
			s.document = p
		}
	}
}

func (in *Inputs) harEntries(name string, content *bufio.Reader, yield func(entry) bool) bool {
	var session harSession
	err := eachHAREntry(content, session.add)
	for _, saved := range session.pages {
		size := int64(len(saved.body) + len(saved.answers))
		if size > in.limit() {
			saved.err = &TooLargeError{in.limit()}
		}
		load := func(context.Context, *[]byte) (Page, error) {
			p, err := New(saved.url, saved.url, saved.body, saved.contentType)
			if p.Kind == HTML {
				p.HTML = append(slices.Clip(p.HTML), saved.answers...)
			}
			p.LinkSheets(saved.url, session.sheets.get)
			return p, err
		}
		if !yield(entry{source: saved.url, size: size, err: saved.err, load: load}) {
			return false
		}
	}
	if session.unsaved > 0 {
		in.warnOnce(fmt.Sprintf("%s: passed over %s saved without content; export the HAR with content, before you leave the page", name, counted(session.unsaved, "page")))
	}
	if err == nil && len(session.pages) == 0 {
		err = errNoPagesInArchive
	}
	return err == nil || yield(entry{source: name, err: err})
}

// eachHAREntry decodes one entry at a time, and so keeps no picture.
func eachHAREntry(content *bufio.Reader, visit func(*harEntry)) error {
	allowance := &io.LimitedReader{R: unmarked(content), N: maxHAREntry}
	decoder := json.NewDecoder(allowance)
	err := errors.Join(enter(decoder, "log"), enter(decoder, "entries"))
	if err == nil {
		_, err = decoder.Token()
	}
	for err == nil && decoder.More() {
		var e harEntry
		allowance.N = maxHAREntry
		// Writers differ in the types of fields. The others are still filled.
		if err = decoder.Decode(&e); errors.As(err, new(*json.UnmarshalTypeError)) {
			err = nil
		}
		if err == nil {
			visit(&e)
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	} else if err != nil {
		return fmt.Errorf("the HAR file is damaged: %w", err)
	}
	return nil
}

// enter moves the decoder to the value of a key in the object that comes next.
func enter(decoder *json.Decoder, key string) error {
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var name json.Token
		if name, err = decoder.Token(); name == key {
			return nil
		} else if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	if err == nil {
		err = fmt.Errorf("it has no %q", key)
	}
	return err
}
