package fetch

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"

	pageaddress "github.com/websift/websift/internal/address"
	"github.com/websift/websift/internal/page"
)

// An address is an http(s) URL as a browser would read it, so that every
// spelling of a host (0x7f.1, upper case, Unicode) is one host to the guard.
type address struct {
	text string   // without credentials and fragment
	url  *url.URL // the same, for net/http
	user *url.Userinfo
	// path is as a browser sends it. net/url insists on escaping "|" and "^".
	path string
	// fragment includes its "#". Only a rendered page's scripts see it.
	fragment string
}

// parseAddress resolves ref against base, which may be empty.
func parseAddress(base, ref string) (address, *Error) {
	parsed, err := whatwg.ParseRef(base, ref)
	if err != nil || parsed.Scheme() != "http" && parsed.Scheme() != "https" {
		return address{}, fail(Redact(ref), BadURL, "not an http or https address")
	}
	a := address{fragment: parsed.Hash()}
	if parsed.Username() != "" || parsed.Password() != "" {
		a.user = url.UserPassword(unescape(parsed.Username()), unescape(parsed.Password()))
		parsed.SetUsername("")
		parsed.SetPassword("")
	}
	a.text = parsed.Href(true)
	a.path = escapeStrayPercents(parsed.Pathname())
	start, query, hasQuery := strings.Cut(a.text, "?")
	if a.url, err = pageaddress.Parse(strings.TrimSuffix(start, parsed.Pathname()) + a.path); err != nil {
		return address{}, fail(a.text, BadURL, "not an http or https address")
	}
	a.url.RawQuery, a.url.ForceQuery = query, hasQuery && query == ""
	return a, nil
}

// onTheWire returns the URL to request. Opaque is sent as it stands.
func (a address) onTheWire() *url.URL {
	if a.path == a.url.EscapedPath() || strings.HasPrefix(a.path, "//") {
		return a.url
	}
	exact := *a.url
	exact.Opaque = a.path
	return &exact
}

// locationOf returns where a redirect leads. Bytes in an older encoding go back as they came.
func locationOf(response *Response) string {
	location := response.Header.Get("Location")
	if utf8.ValidString(location) {
		return location
	}
	var escaped strings.Builder
	for _, b := range []byte(location) {
		if b < utf8.RuneSelf {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func escapeStrayPercents(text string) string {
	parts := strings.Split(text, "%")
	for i := 1; i < len(parts); i++ {
		if _, err := url.PathUnescape("%" + parts[i]); err != nil {
			parts[i] = "25" + parts[i]
		}
	}
	return strings.Join(parts, "%")
}

// Redact returns an address without the name and password in it.
func Redact(address string) string { return page.Redact(address) }

func (a address) origin() string { return a.url.Scheme + "://" + a.url.Host }

// sharesSecretsWith reports whether what was meant for site a may go to b:
// the same host and port, and never from https down to http.
func (a address) sharesSecretsWith(b address) bool {
	return a.url.Host == b.url.Host && (a.url.Scheme == b.url.Scheme || b.url.Scheme == "https")
}
