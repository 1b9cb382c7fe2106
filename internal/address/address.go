// Package address gives the many spellings of a page's URL one form.
package address

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Normalize returns an absolute http(s) URL without its fragment, default
// port, tracking and session parameters and needless escapes, and with its
// parameters in order. It tells duplicates; what is requested is the link itself.
func Normalize(link string) (*url.URL, bool) {
	link, _, _ = strings.Cut(link, "#")
	u, err := Parse(normalEscapes(link))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, false
	}
	u.Host = strings.ToLower(u.Host)
	if port := u.Port(); port == "" || u.Scheme == "http" && port == "80" || u.Scheme == "https" && port == "443" {
		u.Host = strings.TrimSuffix(u.Host, ":"+port)
	}
	u.Path, u.RawPath = withoutSession(u.Path), withoutSession(u.RawPath)
	if u.Path == "" {
		u.Path = "/"
	}
	u.RawQuery, u.ForceQuery = normalQuery(u.RawQuery), false
	return u, true
}

// With one of these in a path, net/url would spell all of it anew, and "%2F" as "/".
var strictPath = strings.NewReplacer("|", "%7C", "^", "%5E")

// Parse is url.Parse for an address as browsers spell it.
func Parse(link string) (*url.URL, error) {
	end := strings.IndexAny(link+"?", "?#")
	return url.Parse(strictPath.Replace(link[:end]) + link[end:])
}

// Route returns a fragment such as "#/item/3" or "#!item", by which an app
// picks the page to show, or "" for any other.
func Route(link string) string {
	_, fragment, _ := strings.Cut(link, "#")
	if strings.Trim(fragment, "/!") == "" || fragment[0] != '/' && fragment[0] != '!' {
		return ""
	}
	return "#" + fragment
}

// withoutSession drops the session that Java servers append to a path.
func withoutSession(path string) string {
	const marker = ";jsessionid="
	if i := strings.LastIndexByte(path, ';'); i >= 0 && len(path) >= i+len(marker) && strings.EqualFold(path[i:i+len(marker)], marker) {
		return path[:i]
	}
	return path
}

func normalQuery(query string) string {
	if query == "" {
		return ""
	}
	name := func(pair string) string {
		name, _, _ := strings.Cut(pair, "=")
		return name
	}
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool { return pair == "" || isTracking(name(pair)) })
	// In "?2&1" a value is known by its place alone.
	if len(pairs)-countNamed(pairs) > 1 {
		return strings.Join(pairs, "&")
	}
	// Stable, because the order of one name's values can matter.
	slices.SortStableFunc(pairs, func(a, b string) int { return strings.Compare(name(a), name(b)) })
	return strings.Join(slices.Compact(pairs), "&")
}

func countNamed(pairs []string) (n int) {
	for _, pair := range pairs {
		if strings.Contains(pair, "=") {
			n++
		}
	}
	return n
}

// isTracking recognises parameters that say who came from where, never which
// page is wanted. Ambiguous ones, such as "ref" and "sid", are kept.
func isTracking(name string) bool {
	switch name = strings.ToLower(name); name {
	case "gclid", "gclsrc", "gbraid", "wbraid", "dclid", "fbclid", "msclkid", "yclid", "ttclid", "twclid", "igshid", "srsltid",
		"gad_source", "mc_cid", "mc_eid", "mkt_tok", "_ga", "_gl", "_hsenc", "_hsmi",
		"phpsessid", "jsessionid", "sessionid", "oscsid", "zenid", "cfid", "cftoken":
		return true
	}
	return strings.HasPrefix(name, "utm_") || strings.HasPrefix(name, "mtm_") || strings.HasPrefix(name, "aspsessionid")
}

// normalEscapes applies RFC 3986, section 6.2.2, and escapes a stray "%".
func normalEscapes(link string) string {
	if !strings.Contains(link, "%") {
		return link
	}
	var out strings.Builder
	for i := 0; i < len(link); i++ {
		if link[i] != '%' {
			out.WriteByte(link[i])
			continue
		}
		digits := link[i+1 : min(i+3, len(link))]
		c, err := strconv.ParseUint(digits, 16, 8)
		switch {
		case err != nil || len(digits) < 2:
			out.WriteString("%25")
			continue
		case 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '.' || c == '_' || c == '~':
			out.WriteByte(byte(c))
		default:
			out.WriteString("%" + strings.ToUpper(digits))
		}
		i += 2
	}
	return out.String()
}
