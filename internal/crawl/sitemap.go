package crawl

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/websift/websift/internal/address"
	"github.com/websift/websift/internal/page"
)

// The limits of the sitemap protocol, and of indexes that list indexes.
const (
	maxSitemapSize      = 50 << 20
	maxSitemapAddresses = 50_000
	maxSitemapNesting   = 4
)

var errNotSitemap = errors.New("not a sitemap")

// A sitemap lists pages, or as an index other sitemaps.
type sitemap struct {
	index     bool
	addresses []string
}

// namesSitemap reports whether a seed is a sitemap rather than a page.
func namesSitemap(u *url.URL) bool {
	name := path.Base(u.Path)
	if strings.HasSuffix(u.RawQuery, ".gz") { // as in get.php?file=sitemap.txt.gz
		name = u.RawQuery
	}
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	return strings.HasSuffix(name, ".xml") || strings.Contains(name, "sitemap") && strings.HasSuffix(name, ".txt")
}

// parseSitemap reads XML, an RSS or Atom feed, or text with one address a line.
// With an error it also returns the addresses that came before the fault.
func parseSitemap(body []byte) (s sitemap, err error) {
	if body, err = page.Decode(body, ""); err != nil {
		return s, errNotSitemap
	}
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("<")) {
		err = s.readXML(body)
		return s, err
	}
	for line := range bytes.FieldsSeq(body) {
		if !page.IsURL(string(line)) {
			return s, errNotSitemap
		}
		if err := s.add(string(line)); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *sitemap) add(location string) error {
	if len(s.addresses) == maxSitemapAddresses {
		return fmt.Errorf("more than the %d addresses that a sitemap may have; the rest were not read", maxSitemapAddresses)
	}
	s.addresses = append(s.addresses, location)
	return nil
}

// A listing is one entry of a sitemap or feed.
type listing struct {
	Base  string       `xml:"base,attr"`
	Loc   []listedLink `xml:"loc"`
	Links []listedLink `xml:"link"`
	GUID  struct {
		Text        string `xml:",chardata"`
		IsPermaLink string `xml:"isPermaLink,attr"`
	} `xml:"guid"`
}

type listedLink struct {
	Text     string `xml:",chardata"`
	Href     string `xml:"href,attr"`
	Relation string `xml:"rel,attr"`
}

// page returns the entry's own page, and not its pictures, comments or translations.
func (l *listing) page() string {
	for _, link := range append(l.Loc, l.Links...) {
		if ref := strings.TrimSpace(cmp.Or(link.Href, link.Text)); ref != "" && (link.Relation == "" || link.Relation == "alternate") {
			return ref
		}
	}
	if guid := strings.TrimSpace(l.GUID.Text); l.GUID.IsPermaLink != "false" && page.IsURL(guid) {
		return guid
	}
	return ""
}

// under applies an xml:base, which may itself be relative to the host.
func under(base, ref string) string {
	outer, outerErr := url.Parse(base)
	inner, innerErr := url.Parse(ref)
	if base == "" || outerErr != nil || innerErr != nil || inner.IsAbs() {
		return ref
	}
	return outer.ResolveReference(inner).String()
}

func (s *sitemap) readXML(body []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict = false // a bare "&" is common
	// The body is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	for atRoot, base := true, ""; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		tag, ok := token.(xml.StartElement)
		switch name := tag.Name.Local; {
		case !ok:
		case atRoot && !slices.Contains([]string{"urlset", "sitemapindex", "rss", "feed", "RDF"}, name):
			return errNotSitemap
		case atRoot:
			s.index, atRoot = name == "sitemapindex", false
			if i := slices.IndexFunc(tag.Attr, func(a xml.Attr) bool { return a.Name.Local == "base" }); i >= 0 {
				base = tag.Attr[i].Value
			}
		case name == "url" || name == "sitemap" || name == "item" || name == "entry":
			var entry listing
			err := decoder.DecodeElement(&entry, &tag)
			if ref := entry.page(); ref != "" {
				err = cmp.Or(s.add(under(under(base, entry.Base), ref)), err)
			}
			if err != nil {
				return err
			}
		}
	}
}

// appendSitemap adds a sitemap, which unlike a page may be on any host.
func appendSitemap(links []link, base, ref, kind string) []link {
	resolved, _ := page.Resolve(base, ref)
	if u, ok := address.Normalize(resolved); ok && len(resolved) <= maxURL {
		u.User = nil
		links = append(links, link{url: u.String(), kind: kind, href: asWritten(resolved, u), rank: rankOrdinary})
	}
	return links
}

// readSitemap makes a sitemap's addresses the visit's links. They have no
// pattern: a site that lists a page vouches for it.
func (v *visit) readSitemap(body []byte, reader *linkReader) {
	listed, err := parseSitemap(body)
	if err == nil && listed.index && v.Depth >= maxSitemapNesting {
		listed, err = sitemap{}, fmt.Errorf("indexes of sitemaps are nested more than %d deep", maxSitemapNesting)
	}
	reader.addListed(listed)
	v.links, v.linked, v.state = reader.links, reader.linked, stateRead
	if !listed.index && len(listed.addresses) > 0 && !slices.ContainsFunc(listed.addresses, reader.isOnSite) {
		v.verdict = verdict{state: stateSkipped, cause: causeForeignSitemap, detail: "it lists " + listed.addresses[0]}
	}
	// Many sites answer a guess, like any unknown address, with a page.
	if err != nil && (v.Kind != kindGuess || len(listed.addresses) > 0) {
		v.verdict = verdict{state: stateFailed, cause: causeBadSitemap, detail: err.Error()}
	}
}

func (r *linkReader) addListed(listed sitemap) {
	base := r.from.String()
	r.linked += len(listed.addresses)
	for _, ref := range listed.addresses {
		if listed.index {
			r.links = appendSitemap(r.links, base, ref, kindSitemap)
		} else if absolute, ok := page.Resolve(base, ref); ok {
			r.add(absolute, func(*url.URL) link { return link{rank: rankOrdinary} })
		}
	}
}

func (r *linkReader) isOnSite(ref string) bool {
	absolute, _ := page.Resolve(r.from.String(), ref)
	to, ok := address.Normalize(absolute)
	return ok && r.scope.onSite(r.site, to)
}

// siteOfFeed returns the one other site that all of a feed's entries are on, or
// "". Many sites leave their feed to a host of its own.
func (s *scope) siteOfFeed(at site, body []byte) (name string) {
	if !page.IsFeed(body) {
		return ""
	}
	listed, _ := parseSitemap(body)
	for _, ref := range listed.addresses {
		to, ok := address.Normalize(ref)
		if !ok || s.onSite(at, to) || name != "" && s.siteName(to) != name {
			return ""
		}
		name = s.siteName(to)
	}
	return name
}
