package product

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/websift/websift/internal/page"
)

// Pages wait for each other a window at a time, which bounds the memory.
const (
	windowPages = 32
	windowBytes = 16 << 20
	mostSites   = 1024 // that are remembered between windows
)

// A Batch searches any number of pages, of any number of sites. Pages of one
// site teach each other: a page profits from all earlier ones and from the
// later ones of its window.
type Batch struct {
	Options Options

	sites  map[string]*Site
	window []*Reading
	size   int
}

// A Reading is a page that has been searched on its own.
type Reading struct {
	document *document // nil if it needs no second search
	result   Result
	size     int
}

// Read does most of a page's work, and may be called concurrently.
func (b *Batch) Read(p page.Page) (*Reading, error) {
	d, err := read(p, b.Options)
	if err != nil {
		return nil, err
	}
	r := &Reading{result: d.find(nil, b.Options), size: len(p.HTML)}
	if !r.result.sure {
		r.document = d
	}
	return r, nil
}

// Add takes the next page, and returns the results that are now final, in order.
func (b *Batch) Add(r *Reading) []Result {
	b.window, b.size = append(b.window, r), b.size+r.size
	if len(b.window) < windowPages && b.size < windowBytes {
		return nil
	}
	return b.Flush()
}

// Flush returns the results of the pages that are still waiting.
func (b *Batch) Flush() []Result {
	if b.sites == nil || len(b.sites) > mostSites {
		b.sites = map[string]*Site{}
	}
	sites := make([]*Site, len(b.window))
	for i, r := range b.window {
		key := r.result.Site
		if b.sites[key] == nil {
			b.sites[key] = &Site{}
		}
		sites[i] = b.sites[key]
		sites[i].Merge(r.result.Taught)
	}
	results := make([]Result, len(b.window))
	for i, r := range b.window {
		if results[i] = r.result; r.document != nil && sites[i].knowsMoreThan(r.document.id) {
			results[i] = r.document.find(sites[i], b.Options)
		}
	}
	b.window, b.size = nil, 0
	return results
}

// FindAll searches pages that are all in memory. A page that cannot be parsed
// has its error in place of products.
func FindAll(pages []page.Page, options Options) (results []Result, errs []error) {
	batch := Batch{Options: options}
	var done []Result
	errs = make([]error, len(pages))
	for i, p := range pages {
		var reading *Reading
		if reading, errs[i] = batch.Read(p); errs[i] == nil {
			done = append(done, batch.Add(reading)...)
		}
	}
	done = append(done, batch.Flush()...)
	for i, p := range pages {
		if errs[i] != nil {
			results = append(results, Result{Source: p.Source, Kind: Nothing})
		} else {
			results, done = append(results, done[0]), done[1:]
		}
	}
	return results, errs
}

// siteKey is equal for the pages of one shop: their host, or for files that
// state no address, their folder.
func (d *document) siteKey() string {
	if address, err := url.Parse(cmp.Or(d.address, d.base)); err == nil && address.Host != "" {
		return strings.TrimPrefix(strings.ToLower(address.Host), "www.")
	}
	return filepath.Dir(d.source) + string(filepath.Separator)
}
