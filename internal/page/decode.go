package page

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// ErrBinary marks bytes that are no text in any encoding.
var ErrBinary = errors.New("binary data, not text")

const (
	byteOrderMark = "\ufeff"
	// sniffSize is how far to look for signs of binary data.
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

// decode also says why the text may be garbled, or "".
func decode(body []byte, label string) (text []byte, doubt string, err error) {
	head := body[:min(len(body), sniffSize)]
	contentType := label
	if !strings.Contains(label, "/") {
		contentType = "text/html; charset=" + label
	}
	_, name, certain := charset.DetermineEncoding(head[:min(len(head), len(byteOrderMark))], contentType)
	// Of the encodings that can pass for UTF-8, ISO-2022-JP shows itself by ESC.
	isUTF8 := (name == "utf-8" && certain || !certain && bytes.IndexByte(head, 0x1b) < 0) && utf8.Valid(body)
	if isUTF8 && bytes.IndexByte(head, 0) < 0 {
		return bytes.TrimPrefix(body, []byte(byteOrderMark)), "", nil
	}
	kind := mimetype.Detect(head)
	markup := bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) && !bytes.HasPrefix(head, []byte("<\x00"))
	if !isText(kind) && !markup && !strings.HasPrefix(name, "utf-16") {
		return nil, "", fmt.Errorf("%w (%s)", ErrBinary, kind)
	}
	if isUTF8 {
		return bytes.TrimPrefix(body, []byte(byteOrderMark)), "", nil
	}
	declared := certain
	if !certain {
		contentType = ""
		if first, _, _ := bytes.Cut(head, []byte(">")); bytes.HasPrefix(first, []byte("<?xml")) && bytes.Contains(first, []byte("encoding")) {
			contentType = kind.String()
		}
		meta := declaration(body)
		declared = contentType != "" || meta != nil
		_, name, _ = charset.DetermineEncoding(slices.Concat(meta, []byte(" "), firstNonASCII(body), []byte(" ")), contentType)
	}
	encoding, _ := charset.Lookup(name)
	text, err = encoding.NewDecoder().Bytes(body)
	const advice = "; if the page has another encoding, name it with --encoding"
	switch {
	case bytes.ContainsRune(text, utf8.RuneError):
		doubt = fmt.Sprintf("bytes that are not %s were read as %c%s", strings.ToUpper(name), utf8.RuneError, advice)
	case !declared && !utf8.Valid(body):
		doubt = "the page declares no encoding and is not UTF-8, so it was read as " + name + advice
	case name == "windows-1252" && len(text) > len(body) && utf8.Valid(body):
		doubt = "the page was read as windows-1252 but looks like UTF-8; if it is, give --encoding utf-8"
	}
	return bytes.TrimPrefix(text, []byte(byteOrderMark)), doubt, err
}

// declaration returns the first <meta> that names a charset. The library looks
// only at the start of what it is given, but browsers obey a later one too.
func declaration(body []byte) []byte {
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		if raw := tokens.Raw(); len(raw) > 5 && bytes.EqualFold(raw[:5], []byte("<meta")) && bytes.Contains(bytes.ToLower(raw), []byte("charset")) {
			return raw
		}
	}
	return nil
}

// firstNonASCII returns the first run of bytes that can tell encodings apart.
func firstNonASCII(body []byte) []byte {
	run := body[max(0, slices.IndexFunc(body, func(c byte) bool { return c >= utf8.RuneSelf })):]
	if end := slices.IndexFunc(run, func(c byte) bool { return c < utf8.RuneSelf }); end >= 0 {
		return run[:end]
	}
	return run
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
