// Package page turns files, folders, archives and responses into UTF-8 pages
// with an address.
package page

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
)

// ErrEmpty marks an input with nothing but white space in it.
var ErrEmpty = errors.New("the page is empty")

// A Kind is the language that a page is written in.
type Kind uint8

// The kinds of page.
const (
	HTML Kind = iota // XHTML too
	JSON
	XML // a feed, or any other document that is not XHTML
)

// A Page is one document, ready to be scanned or parsed.
type Page struct {
	// Source names the page in output and messages: a path, a URL or "-".
	Source string
	// URL is the page's address, or "" where it is unknown.
	URL string
	// HTML is the document in UTF-8, without a byte-order mark. JSON is left as
	// it came. XML is respelled where an HTML scanner would misread it.
	HTML []byte
	Kind Kind
	// Encoding names what the page was written in, or is "" for Unicode. The
	// queries of its links are sent in it.
	Encoding string
	// Sheets, unless nil, returns in UTF-8 the style sheet that a <link>'s href
	// names, or nil. Only with mayFetch does it make a request.
	Sheets func(href string, mayFetch bool) []byte
	// Doubt says why values may be missing or garbled, and is mostly "".
	Doubt string
	// Cut says that the page's end is missing.
	Cut bool
	// HasMore says that a rendered list goes on behind a button or by scrolling.
	HasMore bool
}

// New makes a page of the bytes of a file or response, which it may keep.
// The label is as for Decode.
func New(source, url string, body []byte, label string) (Page, error) {
	return NewTyped(source, url, body, label, "")
}

// NewTyped is New for a body with a Content-Type, whose charset the user may
// have overridden by naming an encoding.
func NewTyped(source, url string, body []byte, contentType, encoding string) (Page, error) {
	if isMHTML(body) {
		return fromMHTML(source, url, body, encoding)
	}
	if isWebArchive(body) {
		return Page{Source: source}, errWebArchive
	}
	text, err := decode(body, cmp.Or(encoding, contentType))
	if err != nil {
		return Page{Source: source}, err
	}
	p := Page{Source: source, URL: url, HTML: text.utf8, Encoding: text.encoding, Doubt: text.doubt}
	mediaType := MediaType(contentType)
	switch {
	case len(bytes.TrimSpace(p.HTML)) == 0:
		return Page{Source: source}, ErrEmpty
	case p.readAsJSON(mediaType):
		return p, nil
	case isSourceView(p.HTML):
		return Page{Source: source}, errSourceView
	}
	p.readAsXML(mediaType)
	if endsInsideTag(p.HTML) {
		p.cut("it ends inside a tag")
	}
	return p, nil
}

// MediaType returns a Content-Type without its parameters, in lower case.
func MediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func (p *Page) cut(sign string) { p.Cut, p.Doubt = true, "the page seems truncated: "+sign }

func endsInsideTag(html []byte) bool {
	tail := html[bytes.LastIndexByte(html, '>')+1:]
	_, tag, _ := bytes.Cut(tail, []byte("<"))
	return len(tag) > 0 && (tag[0] == '/' || 'a' <= tag[0]|0x20 && tag[0]|0x20 <= 'z')
}

// edge is how far into a page its first tags are looked for.
const edge = 4 << 10

// Unclosed reports whether the page opens <html> and closes neither that nor
// its body. HTML allows this, so alone it is a weak sign of a cut.
func (p Page) Unclosed() bool {
	if p.Kind != HTML || !bytes.Contains(bytes.ToLower(p.HTML[:min(len(p.HTML), edge)]), []byte("<html")) {
		return false
	}
	for rest := p.HTML; ; {
		at := bytes.LastIndex(rest, []byte("</"))
		if at < 0 {
			return true
		}
		name := rest[at+2 : min(at+6, len(rest))]
		if bytes.EqualFold(name, []byte("html")) || bytes.EqualFold(name, []byte("body")) {
			return false
		}
		rest = rest[:at]
	}
}

// SuspectCut is for a page whose sender stated no length, so that a broken
// connection looks like the end. It is cut if it stops in the middle of text.
func (p *Page) SuspectCut() {
	if !p.Cut && !bytes.HasSuffix(bytes.TrimSpace(p.HTML), []byte(">")) && p.Unclosed() {
		p.cut("the connection closed in the middle of its text")
	}
}
