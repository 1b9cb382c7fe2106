package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary marks bytes that are no text in any encoding.
var ErrBinary = errors.New("binary data, not text")

const byteOrderMark = "\ufeff"

// Decode returns a document in UTF-8, without a byte-order mark. The label
// is an encoding's name, a Content-Type header or "". As in a browser, a
// byte-order mark outranks it and an unknown one is ignored.
//
// Valid UTF-8 is returned in place. Unless the label says otherwise it is
// believed over the page's own declaration, which tools that save pages as
// UTF-8 leave stale.
func Decode(body []byte, label string) ([]byte, error) {
	text, err := decode(body, label)
	return text.utf8, err
}

type decoded struct {
	utf8     []byte
	encoding string // "" for Unicode
	doubt    string // why the text may be garbled
}

func decode(body []byte, label string) (decoded, error) {
	if !strings.Contains(label, "/") {
		label = "text/html; charset=" + label
	}
	encoding, name, certain := charset.DetermineEncoding(body[:min(len(body), len(byteOrderMark))], label)
	// Binary data, UTF-16 and ISO-2022-JP can pass for UTF-8, but for NUL or ESC.
	if (!certain || name == "utf-8") && !bytes.ContainsAny(body[:min(len(body), 1024)], "\x00\x1b") && utf8.Valid(body) {
		text := decoded{utf8: bytes.TrimPrefix(body, []byte(byteOrderMark))}
		if !certain {
			text.encoding = declaredByASCII(body)
		}
		return text, nil
	}
	readWholePages()
	kind := mimetype.Detect(body)
	markup := bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) && !bytes.HasPrefix(body, []byte("<\x00"))
	// One stray control byte makes mimetype take a whole page for binary.
	if !isText(kind) && !markup && !strings.HasPrefix(name, "utf-16") {
		return decoded{}, fmt.Errorf("%w (%s)", ErrBinary, kind)
	}
	if !certain {
		// In what it takes for plain text, mimetype reads no <meta>.
		if label = kind.String(); kind.Is("text/plain") {
			label = ""
		}
		if declared := xmlEncoding().FindSubmatch(body[:min(len(body), 1024)]); declared != nil && !bytes.HasPrefix(bytes.ToLower(declared[1]), []byte("utf")) {
			label, certain = "text/xml; charset="+string(declared[1]), true
		}
		encoding, name, _ = charset.DetermineEncoding(body, label)
	}
	text, err := encoding.NewDecoder().Bytes(body)
	result := decoded{utf8: bytes.TrimPrefix(text, []byte(byteOrderMark)), doubt: doubtAbout(body, text, name, certain)}
	if !strings.HasPrefix(name, "utf-") {
		result.encoding = name
	}
	return result, err
}

// unmarked drops a byte-order mark, and recodes what it says is UTF-16. It is
// for the formats that are recognised by their text and hold pages.
func unmarked(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}

// startOf returns the first bytes of data as unmarked gives them.
func startOf(data []byte, size int) []byte {
	if data = data[:min(len(data), size)]; len(data) > 0 && data[0] >= utf8.RuneSelf {
		data, _ = io.ReadAll(unmarked(bytes.NewReader(data)))
	}
	return data
}

// declaredByASCII returns the older encoding that a page in plain ASCII names.
// Its text is the same in any, but its scripts and queries are not.
func declaredByASCII(body []byte) string {
	head := bytes.ToLower(body[:min(len(body), 1024)])
	if !bytes.Contains(head, []byte("charset")) || bytes.Contains(head, []byte("utf-")) || utf8.RuneCount(body) != len(body) {
		return ""
	}
	_, name, _ := charset.DetermineEncoding(body, "")
	return name
}

var xmlEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)`)
})

// mimetype is held at v1.4.9: later ones seek a charset in 1,024 bytes only,
// whatever the limit.
var readWholePages = sync.OnceFunc(func() { mimetype.SetLimit(0) })

func doubtAbout(body, text []byte, name string, certain bool) string {
	const advice = "; if the page has another encoding, name it with --encoding"
	switch {
	case bytes.ContainsRune(text, utf8.RuneError):
		return fmt.Sprintf("bytes that are not %s were read as %c%s", strings.ToUpper(name), utf8.RuneError, advice)
	case name != "windows-1252" || len(text) == len(body):
		return ""
	case utf8.Valid(body):
		return "the page was read as windows-1252 but looks like UTF-8; if it is, give --encoding utf-8"
	case !certain && !bytes.Contains(bytes.ToLower(body), []byte("charset")):
		return "the page declares no encoding and is not UTF-8, so it was read as " + name + advice
	}
	return ""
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
