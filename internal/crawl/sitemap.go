package crawl

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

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
	name := strings.TrimSuffix(strings.ToLower(path.Base(u.Path)), ".gz")
	return strings.HasSuffix(name, ".xml") || strings.Contains(name, "sitemap") && strings.HasSuffix(name, ".txt")
}

// parseSitemap reads XML, or text with one address a line. With an error it
// also returns the addresses that came before the fault.
func parseSitemap(body []byte) (s sitemap, err error) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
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
	s.addresses = append(s.addresses, strings.TrimSpace(location))
	return nil
}

func (s *sitemap) readXML(body []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel // a bare "&" is common
	for depth := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch tag := token.(type) {
		case xml.EndElement:
			depth--
		case xml.StartElement:
			name := tag.Name.Local
			switch {
			case depth == 0 && name != "urlset" && name != "sitemapindex":
				return errNotSitemap
			case depth == 0:
				s.index = name == "sitemapindex"
			case depth == 2 && name == "loc": // deeper ones are images and videos
				var location string
				if err := decoder.DecodeElement(&location, &tag); err != nil {
					return err
				}
				if err := s.add(location); err != nil {
					return err
				}
				continue
			}
			depth++
		}
	}
}

// appendSitemap adds a sitemap, which unlike a page may be on any host.
func appendSitemap(links []link, base, ref, kind string) []link {
	resolved, _ := page.Resolve(base, ref)
	if u, ok := address.Normalize(resolved); ok && len(resolved) <= maxURL {
		u.User = nil
		links = append(links, link{url: u.String(), kind: kind, rank: rankOrdinary})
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
	base := reader.from.String()
	for _, ref := range listed.addresses {
		if listed.index {
			reader.links = appendSitemap(reader.links, base, ref, kindSitemap)
		} else if absolute, ok := page.Resolve(base, ref); ok {
			reader.add(absolute, func(*url.URL) link { return link{rank: rankOrdinary} })
		}
	}
	v.links, v.state = reader.links, stateRead
	if !listed.index && len(listed.addresses) > 0 && !slices.ContainsFunc(listed.addresses, reader.isOnSite) {
		v.verdict = verdict{state: stateSkipped, cause: causeForeignSitemap, detail: "it lists " + listed.addresses[0]}
	}
	// Many sites answer a guess, like any unknown address, with a page.
	if err != nil && (v.Kind != kindGuess || len(listed.addresses) > 0) {
		v.verdict = verdict{state: stateFailed, cause: causeBadSitemap, detail: err.Error()}
	}
}

func (r *linkReader) isOnSite(ref string) bool {
	absolute, _ := page.Resolve(r.from.String(), ref)
	to, ok := address.Normalize(absolute)
	return ok && r.scope.onSite(r.site, to)
}
