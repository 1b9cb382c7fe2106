package crawl

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// maxURL is the longest address that is followed. Sitemaps have a like limit.
const maxURL = 2048

// A site is one of a crawl's sites. Each is crawled on its own: links from
// one to another are not followed.
type site struct {
	id int64
	// name is a host without "www.", and movedTo that of the seed's redirect.
	name, movedTo string
	seed          string
}

// A scope tells the links that a crawl follows from the rest.
type scope struct {
	subdomains             bool
	include, exclude, only []*regexp.Regexp
	// routes makes each "#/" or "#!" address a page, as it is in a browser.
	routes bool
}

func newScope(reach Reach) (*scope, error) {
	include, includeErr := compileAll("--include", reach.Include)
	exclude, excludeErr := compileAll("--exclude", reach.Exclude)
	only, onlyErr := compileAll("--only", reach.Only)
	return &scope{subdomains: reach.Subdomains, include: include, exclude: exclude, only: only}, errors.Join(includeErr, excludeErr, onlyErr)
}

func compileAll(flag string, patterns []string) (compiled []*regexp.Regexp, err error) {
	for _, pattern := range patterns {
		expression, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("%s takes a regular expression, such as /shoes/ or '\\.html$': %w", flag, err)
		}
		compiled = append(compiled, expression)
	}
	return compiled, nil
}

func withoutWWW(host string) string { return strings.TrimPrefix(host, "www.") }

// siteName names the site that an address is on.
func (s *scope) siteName(u *url.URL) string {
	if s.subdomains && net.ParseIP(u.Hostname()) == nil {
		if domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil {
			return domain + strings.TrimPrefix(u.Host, u.Hostname())
		}
	}
	return withoutWWW(u.Host)
}

func (s *scope) onSite(at site, u *url.URL) bool {
	name := s.siteName(u)
	return name == at.name || name == at.movedTo
}

// wanted reports whether an address on the site is to be visited.
func (s *scope) wanted(u *url.URL) bool {
	return !isFile(u.Path) && !matchesAny(s.exclude, u) && (len(s.include) == 0 || matchesAny(s.include, u)) && !isAction(u)
}

// givesData reports whether a page is read for more than its links.
func (s *scope) givesData(u *url.URL) bool { return len(s.only) == 0 || matchesAny(s.only, u) }

// matchesAny tries the path too, so that an expression may start with "^/".
func matchesAny(expressions []*regexp.Regexp, u *url.URL) bool {
	return slices.ContainsFunc(expressions, func(e *regexp.Regexp) bool { return e.MatchString(u.String()) || e.MatchString(u.RequestURI()) })
}

// isFile spares a request for what is plainly no page.
func isFile(urlPath string) bool {
	switch strings.ToLower(path.Ext(urlPath)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg", ".ico", ".bmp", ".tif", ".tiff",
		".css", ".woff", ".woff2", ".ttf", ".mp3", ".mp4", ".mov", ".avi", ".webm", ".wav", ".ogg",
		".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".csv", ".epub", ".ics", ".rss", ".atom",
		".zip", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".exe", ".msi", ".dmg", ".apk", ".iso":
		return true
	}
	return false
}

// isAction recognises links that change something, such as a basket or the
// session whose cookie the user lent us.
func isAction(u *url.URL) bool {
	text := strings.ToLower(u.Path + "?" + u.RawQuery)
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/?&=.", r) })
	for i, word := range words {
		switch strings.ReplaceAll(strings.ReplaceAll(word, "-", ""), "_", "") {
		case "logout", "logoff", "signout", "mylogout", "addtocart", "addtobasket", "addtowishlist", "addtocompare", "removeitem", "buynow":
			return true
		case "add", "remove", "delete", "clear":
			if slices.ContainsFunc(words[:i], isCollection) {
				return true
			}
		}
	}
	return false
}

func isCollection(word string) bool {
	return word == "cart" || word == "basket" || word == "wishlist" || strings.HasSuffix(word, "compare")
}
