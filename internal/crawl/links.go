package crawl

import (
	"cmp"
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/address"
	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/page"
)

// The kinds of address in the frontier.
const (
	kindSeed    = "seed"
	kindPage    = "page"
	kindSitemap = "sitemap"
	// kindGuess is /sitemap.xml where robots.txt names none. It may be missing.
	kindGuess = "guess"
	// A paged list has its later pages, and those behind its rows.
	kindList    = "list"
	kindDetails = "details"
)

// Waiting pages are visited by rank, the lowest first, and then in the order
// in which they were found.
const (
	rankSeed = iota
	rankPagination
	rankOrdinary // and one more for each filter in the address
	rankLast     = 8
)

// A link is an address for the frontier.
type link struct {
	url, kind string
	// href is the address as the page wrote it, where that is not url. It is
	// what is requested: the tidy url only tells duplicates.
	href string
	rank int
	// pattern groups the addresses that may be endless; it is "" for the rest.
	pattern string
	// refusal, if set, is the cause for which it is skipped unvisited.
	refusal string
}

// key returns the form by which a crawl tells one page from another.
func (s *scope) key(absolute string) (*url.URL, bool) {
	u, ok := address.Normalize(absolute)
	if route := address.Route(absolute); ok && s.routes && route != "" {
		if routed, err := url.Parse(route); err == nil {
			u.Fragment, u.RawFragment = routed.Fragment, routed.RawFragment
		}
	}
	return u, ok
}

// A linkReader collects the new links of one page.
type linkReader struct {
	scope *scope
	site  site
	from  *url.URL
	// address is from as it was requested, and encoding that of its page.
	address, encoding string
	links             []link
	index             map[string]int
	// keys go into the seenSet once the links are stored.
	keys []uint64
	// linked counts all the links, new or not.
	linked int
}

// add takes an absolute address, if the crawl wants it.
func (r *linkReader) add(absolute string, describe func(*url.URL) link) {
	to, ok := r.scope.key(absolute)
	if !ok || !r.scope.onSite(r.site, to) {
		return
	}
	// Sites link to themselves with and without "www." and https.
	if to.User = nil; withoutWWW(to.Host) == withoutWWW(r.from.Host) {
		to.Scheme, to.Host = r.from.Scheme, r.from.Host
	}
	if !r.scope.wanted(to) {
		return
	}
	found := describe(to)
	found.url, found.kind = to.String(), kindPage
	found.href = asWritten(absolute, to)
	if len(found.url) > maxURL {
		found.url, found.href, found.refusal = strings.ToValidUTF8(found.url[:maxURL], "")+"…", "", causeTooLong
	}
	if i, twice := r.index[found.url]; twice {
		r.links[i].rank = min(r.links[i].rank, found.rank)
		return
	}
	if r.index == nil {
		r.index = map[string]int{}
	}
	r.index[found.url] = len(r.links)
	r.links = append(r.links, found)
}

// asWritten returns the href of a resolved link: its own path and query, on the
// host of its key. It is "" where the key is just that.
func asWritten(absolute string, key *url.URL) string {
	written, _, _ := strings.Cut(absolute, "#")
	_, rest, _ := strings.Cut(written, "://")
	_, rest, _ = strings.Cut(rest, "/")
	written = key.Scheme + "://" + key.Host + "/" + rest
	if key.Fragment != "" {
		written += address.Route(absolute)
	}
	if written == key.String() || len(written) > 4*maxURL {
		return ""
	}
	return written
}

// readPage adds the links of a page, but for those in seen.
func (r *linkReader) readPage(doc *element.Doc, seen *seenSet) {
	if page.ListsPages(doc.Source) {
		// What comes before a fault is still of use, as in any page.
		listed, _ := parseSitemap(doc.Source)
		r.addListed(listed)
		return
	}
	base, from := cmp.Or(r.address, r.from.String()), r.from
	if href, ok := doc.Base(); ok {
		if resolved, ok := page.Resolve(base, href); ok {
			if parsed, err := url.Parse(resolved); err == nil {
				base, from = resolved, parsed
			}
		}
	}
	origin := from.Scheme + "://" + from.Host
	folder := origin + from.Path[:strings.LastIndexByte(from.Path, '/')+1]
	anchor := element.CodeOf("a")
	for i, e := range doc.Elements {
		var href string
		if e.Code == anchor {
			href, _ = doc.Attr(i, "href")
		} else if e.IsStart() {
			href = otherTarget(doc, i)
		}
		if href = strings.TrimSpace(href); href == "" || href[0] == '#' && (!r.scope.routes || address.Route(href) == "") {
			continue
		}
		r.linked++
		href = page.EncodeQuery(href, r.encoding)
		// Most links are on every page. Knowing them by their spelling, and by
		// as much of the base as they depend on, saves resolving them.
		context := folder
		if href[0] == '/' || strings.HasPrefix(href, "http://") || strings.HasPrefix(href, "https://") {
			context = origin
		} else if href[0] == '?' || href[0] == '#' {
			context = base
		}
		key := seen.key(r.site, context, href)
		if seen.has(key) {
			continue
		}
		r.keys = append(r.keys, key)
		if absolute, ok := page.Resolve(base, href); ok {
			r.add(absolute, func(to *url.URL) link { return r.describe(doc, i, to) })
		}
	}
}

// otherTarget returns where a tag other than <a> leads, or "".
func otherTarget(doc *element.Doc, i int) (href string) {
	switch doc.Name(i) {
	case "area":
		href, _ = doc.Attr(i, "href")
	case "frame", "iframe":
		href, _ = doc.Attr(i, "src")
	case "link":
		if hasRelation(doc, i, "next") {
			href, _ = doc.Attr(i, "href")
		}
	case "meta":
		if name, _ := doc.Attr(i, "http-equiv"); strings.EqualFold(name, "refresh") {
			content, _ := doc.Attr(i, "content")
			href, _ = page.ParseRefresh(content)
		}
	}
	return href
}

// isCopy reports whether a page names another address as its canonical one.
func isCopy(doc *element.Doc, own string) bool {
	link, body := element.CodeOf("link"), element.CodeOf("body")
	for i := 0; i < doc.Len() && doc.Elements[i].Code != body; i++ {
		if doc.Elements[i].Code == link && hasRelation(doc, i, "canonical") {
			href, _ := doc.Attr(i, "href")
			absolute, _ := page.Resolve(own, href)
			canonical, ok := address.Normalize(absolute)
			own, _, _ = strings.Cut(own, "#") // an app has one canonical address for all its routes
			return ok && canonical.String() != own
		}
	}
	return false
}

func hasRelation(doc *element.Doc, i int, relation string) bool {
	relations, _ := doc.Attr(i, "rel")
	return slices.Contains(strings.Fields(strings.ToLower(relations)), relation)
}

func (r *linkReader) describe(doc *element.Doc, i int, to *url.URL) link {
	form := formOf(to)
	_, combined := combination(r.from, to)
	found := link{rank: min(rankOrdinary+len(form.filters)+combined, rankLast), pattern: form.pattern(r.from, to), refusal: absurdity(r.from, to)}
	switch {
	// The next page of a filtered list is no more urgent than that list.
	case combined > 0:
	case leadsOn(doc, i) && len(formOf(r.from).filters) == 0 && len(form.filters) <= 1, form.paged && len(form.filters) == 0:
		found.rank = rankPagination
	case hasRelation(doc, i, "nofollow"):
		found.rank = rankLast
	}
	return found
}

// leadsOn reports whether link i looks like one to a list's next page.
func leadsOn(doc *element.Doc, i int) bool {
	if hasRelation(doc, i, "next") {
		return true
	}
	// A pager's link is short; a longer one is not worth reading.
	end := min(doc.InnerEnd(i), i+12)
	text := strings.ToLower(doc.Visible(i, end))
	word := strings.Trim(text, " >›»→⟩❯▶►▸⇒⟶➔➜➡〉≫\ufe0f")
	if text != "" && (word == "" || len(word) <= 4 && digitsOnly(word) || meansNext(word)) {
		return true
	}
	if word != "" {
		return false
	}
	// An icon is named by its attributes, or those of the item around it.
	for j := max(0, i-1); j < end; j++ {
		if !doc.Elements[j].IsStart() {
			continue
		}
		for _, attribute := range []string{"aria-label", "title", "alt", "class"} {
			value, _ := doc.Attr(j, attribute)
			value = strings.ToLower(value)
			if meansNext(value) || slices.ContainsFunc([]string{"next", "arrow-right", "chevron-right", "angle-right"}, func(name string) bool { return strings.Contains(value, name) }) {
				return true
			}
		}
	}
	return false
}

func digitsOnly(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func meansNext(text string) bool {
	switch text {
	case "next", "next page", "more", "load more", "show more", "older", "older posts",
		"weiter", "nächste", "nächste seite", "suivant", "suivante", "page suivante", "siguiente", "página siguiente",
		"successiva", "avanti", "próxima", "próximo", "seguinte", "volgende", "nästa", "næste", "neste", "seuraava",
		"następna", "další", "sonraki", "далее", "следующая", "次へ", "次のページ", "下一页", "下一頁", "다음":
		return true
	}
	return false
}

// seenGeneration bounds a seenSet at about 2 MB.
const seenGeneration = 1 << 15

// A seenSet remembers the links that were stored lately. It only saves work:
// the database has the last word on what is new.
type seenSet struct {
	seed         maphash.Seed
	mu           sync.Mutex
	young, older map[uint64]struct{}
}

func newSeenSet() *seenSet {
	return &seenSet{seed: maphash.MakeSeed(), young: map[uint64]struct{}{}, older: map[uint64]struct{}{}}
}

func (s *seenSet) key(at site, context, href string) uint64 {
	return maphash.Comparable(s.seed, [4]string{at.name, at.movedTo, context, href})
}

func (s *seenSet) has(key uint64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.young[key]; ok {
		return true
	}
	_, ok := s.older[key]
	if ok {
		s.put(key)
	}
	return ok
}

func (s *seenSet) add(keys []uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		s.put(key)
	}
}

func (s *seenSet) put(key uint64) {
	if len(s.young) >= seenGeneration {
		clear(s.older)
		s.young, s.older = s.older, s.young
	}
	s.young[key] = struct{}{}
}
