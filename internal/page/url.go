package page

import (
	"strings"

	"github.com/nlnwa/whatwg-url/url"
)

// Resolve makes ref absolute against base, as a browser does. Where that is
// impossible, as for a relative ref with no base, it returns ref and false.
func Resolve(base, ref string) (string, bool) {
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

// IsURL reports whether an input names an http or https address.
func IsURL(input string) bool {
	scheme, _, found := strings.Cut(input, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}
