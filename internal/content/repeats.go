package content

import (
	"hash/maphash"
	"net/url"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// Repeats holds what all the pages of a site have in their text, for each site.
// Pages with no address count as one site.
type Repeats struct {
	seed  maphash.Seed
	sites map[string]*siteTexts
}

type siteTexts struct {
	// common holds the bytes of each block that every page has, by its hash.
	common map[uint64]int
	// pages counts those that differ.
	pages int
}

func (r *Reading) site() string {
	address, err := url.Parse(r.base)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(address.Hostname(), "www.")
}

func (s *Repeats) texts(r *Reading) (texts map[uint64]int, size int) {
	texts = map[uint64]int{}
	for i, kept := range r.kept {
		if kept {
			text := r.blockText(i)
			texts[maphash.String(s.seed, text)] = len(text)
		}
	}
	for _, chars := range texts {
		size += chars
	}
	return texts, size
}

// Add learns from a page. A second copy of one teaches nothing.
func (s *Repeats) Add(r *Reading) {
	if s.sites == nil {
		s.seed, s.sites = maphash.MakeSeed(), map[string]*siteTexts{}
	}
	texts, size := s.texts(r)
	site := s.sites[r.site()]
	switch {
	case size == 0:
	case site == nil:
		s.sites[r.site()] = &siteTexts{texts, 1}
	case !site.isMostOf(texts, size):
		site.pages++
		for hash := range site.common {
			if texts[hash] == 0 {
				delete(site.common, hash)
			}
		}
	}
}

func (site *siteTexts) isMostOf(texts map[uint64]int, size int) bool {
	shared := 0
	for hash := range texts {
		shared += site.common[hash]
	}
	return 10*shared > 8*size
}

// Drop takes out of a page's text what its site repeats. A step of a list, a
// cell or a line of code stays while its neighbours do.
func (s *Repeats) Drop(r *Reading) {
	site := s.sites[r.site()]
	if site == nil || site.pages < 2 || len(site.common) == 0 || site.isMostOf(s.texts(r)) {
		return
	}
	p, repeated := r.page, make([]bool, len(r.kept))
	for i, kept := range r.kept {
		repeated[i] = !kept || site.common[maphash.String(s.seed, r.blockText(i))] > 0
	}
	ownBefore := make([]int, len(repeated)+1)
	for i, is := range repeated {
		if ownBefore[i+1] = ownBefore[i]; !is {
			ownBefore[i+1]++
		}
	}
	was := slices.Clone(r.kept)
	for i, b := range p.Blocks() {
		if !was[i] || !repeated[i] || r.isHeading(i) {
			continue
		}
		from, to := i, i+1
		if unit := p.Closest(int(b.Holder), "ul", "ol", "dl", "table", "pre"); unit != layout.Root {
			from, to = p.BlockRange(unit)
		}
		text := r.blockText(i)
		isValue := to == from+1 && (strings.HasSuffix(text, ":") || lexicon.CountWords(text) < 3 && b.LinkChars() == 0) || p.Is(int(b.Holder), "pre")
		r.kept[i] = isValue || ownBefore[to] > ownBefore[from]
	}
	// A heading goes with the last of its section.
	for i, emptied := len(was)-1, false; i >= 0; i-- {
		switch {
		case !was[i]:
		case r.isHeading(i):
			r.kept[i], emptied = !emptied || !repeated[i], false
		default:
			emptied = !r.kept[i]
		}
	}
}

// Forget drops the sites of which one page was seen, so that memory stays
// bounded over many sites.
func (s *Repeats) Forget() {
	for name, site := range s.sites {
		if site.pages < 2 {
			delete(s.sites, name)
		}
	}
}
