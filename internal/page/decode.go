package page

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
)

// ErrBinary marks bytes that are no text in any encoding.
var ErrBinary = errors.New("binary data, not text")

const (
	byteOrderMark = "\ufeff"
	// sniffSize is how far the libraries look for a type and a declaration.
	sniffSize = 1024
)

// Decode returns a document in UTF-8, without a byte-order mark. The label
// is an encoding's name, a Content-Type header or "". As in a browser, a
// byte-order mark outranks it and an unknown one is ignored.
//
// Valid UTF-8 is returned in place. Unless the label says otherwise it is
// believed over the page's own declaration, which tools that save pages as
// UTF-8 leave stale.
func Decode(body []byte, label string) ([]byte, error) {
	text, _, err := decode(body, label)
	return text, err
}

// decode also reports whether it had to replace bytes that are not UTF-8.
func decode(body []byte, label string) (text []byte, damaged bool, err error) {
	head := body[:min(len(body), sniffSize)]
	contentType := label
	if !strings.Contains(label, "/") {
		contentType = "text/html; charset=" + label
	}
	encoding, name, certain := charset.DetermineEncoding(head[:min(len(head), len(byteOrderMark))], contentType)
	// Of the encodings that can pass for UTF-8, ISO-2022-JP shows itself by ESC.
	isUTF8 := (name == "utf-8" && certain || !certain && bytes.IndexByte(head, 0x1b) < 0) && utf8.Valid(body)
	if isUTF8 && bytes.IndexByte(head, 0) < 0 {
		return bytes.TrimPrefix(body, []byte(byteOrderMark)), false, nil
	}
	kind := mimetype.Detect(head)
	markup := bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) && !bytes.HasPrefix(head, []byte("<\x00"))
	if !isText(kind) && !markup && !strings.HasPrefix(name, "utf-16") {
		return nil, false, fmt.Errorf("%w (%s)", ErrBinary, kind)
	}
	if isUTF8 {
		return bytes.TrimPrefix(body, []byte(byteOrderMark)), false, nil
	}
	if !certain {
		// In what it takes for plain text, mimetype reads no <meta>.
		if contentType = kind.String(); kind.Is("text/plain") && !strings.HasSuffix(contentType, "utf-8") {
			contentType = ""
		}
		encoding, name, _ = charset.DetermineEncoding(head, contentType)
	}
	text, err = encoding.NewDecoder().Bytes(body)
	return bytes.TrimPrefix(text, []byte(byteOrderMark)), name == "utf-8" && !utf8.Valid(body), err
}

func isText(kind *mimetype.MIME) bool {
	for ; kind != nil; kind = kind.Parent() {
		if kind.Is("text/plain") {
			return true
		}
	}
	return false
}

// CheckEncoding refuses a label that Decode would ignore.
func CheckEncoding(label string) error {
	if encoding, _ := charset.Lookup(label); encoding == nil {
		return fmt.Errorf("unknown encoding %q: use a name such as utf-8, windows-1252 or shift_jis", label)
	}
	return nil
}
