// Package page turns files, folders, archives and responses into UTF-8 pages
// with an address.
package page

import (
	"bytes"
	"errors"
)

// ErrEmpty marks an input with nothing but white space in it.
var ErrEmpty = errors.New("the page is empty")

// A Page is one HTML document, ready to be scanned or parsed.
type Page struct {
	// Source names the page in output and messages: a path, a URL or "-".
	Source string
	// URL is the page's address, or "" where it is unknown.
	URL string
	// HTML is the document in UTF-8, without a byte-order mark.
	HTML []byte
	// Doubt says why values may be missing or garbled, and is mostly "".
	Doubt string
}

// New makes a page of the bytes of a file or response, which it may keep.
// The label is as for Decode.
func New(source, url string, body []byte, label string) (Page, error) {
	html, doubt, err := decode(body, label)
	if err != nil {
		return Page{Source: source}, err
	}
	p := Page{Source: source, URL: url, HTML: html, Doubt: doubt}
	switch {
	case len(bytes.TrimSpace(html)) == 0:
		return Page{Source: source}, ErrEmpty
	case endsInsideTag(html):
		p.Doubt = "the page seems truncated: it ends inside a tag"
	}
	return p, nil
}

func endsInsideTag(html []byte) bool {
	tail := html[bytes.LastIndexByte(html, '>')+1:]
	_, tag, _ := bytes.Cut(tail, []byte("<"))
	return len(tag) > 0 && (tag[0] == '/' || 'a' <= tag[0]|0x20 && tag[0]|0x20 <= 'z')
}
