package product

import (
	"iter"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/websift/websift/internal/page"
)

// Pages are searched a window at a time, which bounds the memory.
const (
	windowPages = 32
	windowBytes = 16 << 20
	mostSites   = 1024 // that are remembered between windows
)

// FindAll returns the products of each page, in order. Pages of one site teach
// each other: a page profits from all earlier ones and from the later ones of
// its window. An error concerns one page, which Result.Source names.
func FindAll(pages iter.Seq[page.Page], options Options) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		sites := map[string]*Site{}
		var window []page.Page
		size := 0
		flush := func() bool {
			for _, s := range searchWindow(window, sites, options) {
				if !yield(s.result, s.err) {
					return false
				}
			}
			if window, size = nil, 0; len(sites) > mostSites {
				clear(sites)
			}
			return true
		}
		for p := range pages {
			window, size = append(window, p), size+len(p.HTML)
			if (len(window) == windowPages || size >= windowBytes) && !flush() {
				return
			}
		}
		flush()
	}
}

type search struct {
	document *Document
	site     *Site
	result   Result
	err      error
}

func searchWindow(window []page.Page, sites map[string]*Site, options Options) []search {
	searches := make([]search, len(window))
	inParallel(len(window), func(i int) {
		s := &searches[i]
		if s.document, s.err = Parse(window[i]); s.err != nil {
			s.result = Result{Source: window[i].Source, Kind: Nothing}
			return
		}
		s.result = s.document.Find(sites[s.document.SiteKey()], options)
	})
	pagesOf := map[*Site]int{}
	for i := range searches {
		if s := &searches[i]; s.err == nil {
			key := s.document.SiteKey()
			if sites[key] == nil {
				sites[key] = &Site{}
			}
			s.site = sites[key]
			s.site.Merge(s.result.Taught)
			pagesOf[s.site]++
		}
	}
	inParallel(len(window), func(i int) {
		if s := &searches[i]; pagesOf[s.site] > 1 {
			s.result = s.document.Find(s.site, options)
		}
	})
	return searches
}

func inParallel(count int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error { work(i); return nil })
	}
	_ = group.Wait() // the work returns no error
}

// SiteKey is equal for the pages of one shop: their host, or for files that
// state no address, their folder.
func (d *Document) SiteKey() string {
	if address, err := url.Parse(firstOf(d.address, d.base)); err == nil && address.Host != "" {
		return strings.TrimPrefix(strings.ToLower(address.Host), "www.")
	}
	return filepath.Dir(d.source) + string(filepath.Separator)
}
