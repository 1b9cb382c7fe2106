package fetch

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// httpOnlyMark begins a line of cookies.txt that looks like a comment but is none.
const httpOnlyMark = "#HttpOnly_"

// IsComment reports whether a line of a file of headers or cookies says nothing.
func IsComment(line string) bool {
	return line == "" || strings.HasPrefix(line, "#") && !strings.HasPrefix(line, httpOnlyMark)
}

// CheckCookie reports a cookie setting that is in no known form.
func CheckCookie(line string) error {
	if _, _, saved := savedCookie(line); saved {
		return nil
	}
	_, err := cookiePairs(line)
	return err
}

// cookiePairs reads "a=1; b=2", also as a browser copies it, with the header's name.
func cookiePairs(line string) (string, error) {
	if name, rest, _ := strings.Cut(line, ":"); strings.EqualFold(strings.TrimSpace(name), "Cookie") {
		line = rest
	}
	line = strings.Trim(line, "; ")
	name, _, found := strings.Cut(line, "=")
	if !found || strings.ContainsAny(name, " \t\"'{") || !httpguts.ValidHeaderFieldValue(line) {
		return "", errors.New(`not of the form "name=value", nor a line of a cookies.txt`)
	}
	return line, nil
}

// savedCookie reads a line of the cookies.txt that curl and browsers' extensions write.
func savedCookie(line string) (from *url.URL, cookie *http.Cookie, ok bool) {
	fields := strings.Split(strings.TrimPrefix(line, httpOnlyMark), "\t")
	if len(fields) != 6 && len(fields) != 7 { // the value may be empty
		return nil, nil, false
	}
	subdomains, subdomainsErr := strconv.ParseBool(fields[1])
	secure, secureErr := strconv.ParseBool(fields[3])
	expires, expiresErr := strconv.ParseFloat(fields[4], 64)
	if subdomainsErr != nil || secureErr != nil || expiresErr != nil && fields[4] != "" || !httpguts.ValidHeaderFieldValue(line) {
		return nil, nil, false
	}
	from = &url.URL{Scheme: "https", Host: strings.TrimPrefix(fields[0], ".")}
	cookie = &http.Cookie{Name: fields[5], Value: strings.Join(fields[6:], ""), Path: fields[2], Secure: secure, HttpOnly: strings.HasPrefix(line, httpOnlyMark)}
	if subdomains {
		cookie.Domain = from.Host
	}
	if expires > 0 {
		cookie.Expires = time.Unix(int64(expires), 0)
	}
	return from, cookie, true
}

// savedCookies returns the jar of the settings' cookies.txt lines, or nil.
func (s Settings) savedCookies() (saved *jar) {
	for _, line := range s.Cookies {
		if from, cookie, ok := savedCookie(line); ok {
			if saved == nil {
				saved = newJar()
			}
			saved.set(from, *cookie)
		}
	}
	return saved
}

// goesEverywhere tells the user's headers that are no secret.
func goesEverywhere(name string) bool {
	return name == "Accept" || name == "Accept-Language" || name == "User-Agent"
}

// warnOfUnsentSecrets is given the last hop to a typed address. Without a
// word, a stranger's prices would pass for those behind the login.
func (c *Client) warnOfUnsentSecrets(h hop) {
	hasSecrets := c.saved != nil || h.site.user != nil
	for name := range c.header {
		hasSecrets = hasSecrets || !goesEverywhere(name)
	}
	var message string
	switch onSite := h.site.sharesSecretsWith(h.to); {
	case hasSecrets && !onSite:
		message = h.site.origin() + " redirects to " + h.to.origin() + ", which is not sent your headers, cookies or password; type that address if it needs them"
	case c.saved != nil && len(c.saved.pairs(h.to.url, false)) == 0:
		message = "the cookies.txt has no cookie for " + h.to.origin() + ", or only expired ones"
	default:
		return
	}
	if _, told := c.told.LoadOrStore(message, true); !told {
		c.warn(message)
	}
}
