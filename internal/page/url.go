package page

import (
	neturl "net/url"
	"strings"
	"unicode/utf8"

	"github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html/charset"
)

// Resolve makes ref absolute against base, as a browser does. Where that is
// impossible, as for a relative ref with no base, it returns ref and false.
func Resolve(base, ref string) (string, bool) {
	// Most links are in their final form already, and a page has hundreds.
	if origin := plainOrigin(ref); origin != "" && isPlainPath(ref[len(origin):]) {
		return ref, true
	}
	if origin := plainOrigin(base); origin != "" && isPlainPath(ref) && !strings.HasPrefix(ref, "//") {
		return origin + ref, true
	}
	return parseRef(base, ref)
}

// plainOrigin returns the scheme and host that an address starts with, if they are
// followed by a path and parsing would leave them as they are.
func plainOrigin(address string) string {
	rest, ok := strings.CutPrefix(address, "https://")
	if !ok {
		rest, ok = strings.CutPrefix(address, "http://")
	}
	host, _, hasPath := strings.Cut(rest, "/")
	last := host[strings.LastIndexByte(host, '.')+1:]
	if !ok || !hasPath || last == "" || last[0] < 'a' || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" || strings.Contains(host, "--") {
		return ""
	}
	return address[:len(address)-len(rest)+len(host)]
}

func isPlainPath(path string) bool {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./?=&#%+,:~@"
	isWhole := strings.HasPrefix(path, "/") && !strings.Contains(path, "/.") && !strings.Contains(path, "/%2")
	return isWhole && strings.Trim(path, safe) == "" && !strings.HasSuffix(path, "#") && !strings.HasSuffix(path, "?")
}

func parseRef(base, ref string) (string, bool) {
	if base != "" {
		if resolved, err := url.ParseRef(base, ref); err == nil {
			return resolved.Href(false), true
		}
	}
	if strings.Contains(ref, ":") {
		if resolved, err := url.Parse(ref); err == nil {
			return resolved.Href(false), true
		}
	}
	return ref, false
}

// ResolveIn is Resolve for a link on a page that was written in an encoding.
func ResolveIn(encoding, base, ref string) (string, bool) {
	if resolved, ok := Resolve(base, EncodeQuery(ref, encoding)); ok {
		return resolved, true
	}
	return ref, false
}

// EncodeQuery spells a link's query in the encoding of its page, as a browser
// sends it. The rest of an address is always UTF-8.
func EncodeQuery(ref, encodingName string) string {
	if encodingName == "" || !strings.Contains(ref, "?") {
		return ref
	}
	before, fragment, hasFragment := strings.Cut(ref, "#")
	path, query, hasQuery := strings.Cut(before, "?")
	// This encoder writes what it lacks as "&#8364;".
	encoding, _ := charset.Lookup(encodingName)
	if encoding == nil || !hasQuery {
		return ref
	}
	var out strings.Builder
	for query != "" {
		start := strings.IndexFunc(query, func(r rune) bool { return r >= utf8.RuneSelf })
		if start < 0 {
			break
		}
		foreign := query[start:]
		if end := strings.IndexFunc(foreign, func(r rune) bool { return r < utf8.RuneSelf }); end >= 0 {
			foreign = foreign[:end]
		}
		out.WriteString(query[:start])
		encoded, _ := encoding.NewEncoder().String(foreign)
		out.WriteString(neturl.QueryEscape(encoded))
		query = query[start+len(foreign):]
	}
	if ref = path + "?" + out.String() + query; hasFragment {
		ref += "#" + fragment
	}
	return ref
}

// IsURL reports whether an input names an http or https address.
func IsURL(input string) bool {
	scheme, _, found := strings.Cut(input, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Redact returns an address without the name and password in it, for output
// and messages.
func Redact(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority = rest[:end]
	}
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		return scheme + "://" + rest[at+1:]
	}
	return address
}
