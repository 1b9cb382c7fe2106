package fetch

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"
)

// A jar gives cookies back exactly as they came. net/http would quote or drop
// those that break RFC 6265's rules for servers, and browsers do neither.
type jar struct {
	all *cookiejar.Jar
	// forScripts lacks the HttpOnly ones.
	forScripts *cookiejar.Jar
}

func newJar() *jar {
	options := &cookiejar.Options{PublicSuffixList: publicsuffix.List}
	all, _ := cookiejar.New(options) // it cannot fail
	forScripts, _ := cookiejar.New(options)
	return &jar{all, forScripts}
}

func (j *jar) set(from *url.URL, cookie http.Cookie) {
	j.all.SetCookies(from, []*http.Cookie{&cookie})
	if cookie.HttpOnly {
		cookie.MaxAge = -1
	}
	j.forScripts.SetCookies(from, []*http.Cookie{&cookie})
}

// receive keeps the cookies that a response sets.
func (j *jar) receive(from *url.URL, header http.Header) {
	for _, line := range header["Set-Cookie"] {
		pair, attributes, _ := strings.Cut(line, ";")
		cookie, err := http.ParseSetCookie("name=value;" + attributes)
		if err != nil || strings.Trim(pair, "= \t") == "" || !httpguts.ValidHeaderFieldValue(pair) {
			continue
		}
		cookie.Name, cookie.Value = splitPair(pair)
		// Older servers delete a cookie with a date in one of these forms.
		for _, layout := range []string{"Mon, 02-Jan-06 15:04:05 MST", "Monday, 02-Jan-2006 15:04:05 MST", time.RFC850, time.RFC1123Z, time.ANSIC} {
			if expires, err := time.Parse(layout, cookie.RawExpires); err == nil {
				cookie.Expires = expires
			}
		}
		j.set(from, *cookie)
	}
}

// splitPair takes a pair without "=" for a value without a name, as browsers do.
func splitPair(pair string) (name, value string) {
	name, value, found := strings.Cut(pair, "=")
	if !found {
		name, value = "", name
	}
	return strings.Trim(name, " \t"), strings.Trim(value, " \t")
}

// pairs returns the "name=value" of each cookie that goes to an address. The jar may be nil.
func (j *jar) pairs(to *url.URL, forScripts bool) (pairs []string) {
	if j == nil {
		return nil
	}
	from := j.all
	if forScripts {
		from = j.forScripts
	}
	for _, cookie := range from.Cookies(to) {
		pairs = append(pairs, strings.TrimPrefix(cookie.Name+"="+cookie.Value, "="))
	}
	return pairs
}

// splitCookies returns the pairs of Cookie lines.
func splitCookies(lines []string) (pairs []string) {
	for pair := range strings.SplitSeq(strings.Join(lines, ";"), ";") {
		if pair = strings.Trim(pair, " \t"); pair != "" {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// mergeCookies takes each name from the first source that has it. One source
// may have it twice, for two paths.
func mergeCookies(sources ...[]string) (pairs []string) {
	sourceOf := map[string]int{}
	for i, source := range sources {
		for _, pair := range source {
			name, _ := splitPair(pair)
			if first, known := sourceOf[name]; !known || first == i {
				sourceOf[name], pairs = i, append(pairs, pair)
			}
		}
	}
	return pairs
}

// givenCookies returns the user's own cookies for an address on the site. Of
// two with one name, the first counts.
func (c *Client) givenCookies(to address, forScripts bool) []string {
	typed := slices.Collect(slices.Chunk(splitCookies(c.header["Cookie"]), 1))
	return mergeCookies(append(typed, c.saved.pairs(to.url, forScripts))...)
}

// cookiesFor returns the pairs to send. What a script or the server has set is
// newer than what the user gave.
func (c *Client) cookiesFor(h hop, fromBrowser []string, forScripts bool) []string {
	set := mergeCookies(fromBrowser, c.jar.pairs(h.to.url, forScripts))
	switch {
	case h.site.sharesSecretsWith(h.to):
		return mergeCookies(set, c.givenCookies(h.to, forScripts))
	case h.site.url.Hostname() == h.to.url.Hostname():
		// The browser holds the user's cookies too, and tells no port from another.
		given := c.givenCookies(h.site, false)
		return slices.DeleteFunc(set, func(pair string) bool { return slices.Contains(given, pair) })
	}
	return set
}
