package crawl

import (
	"context"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/store"
)

// A fetched page is ready to be read. Its doc is reused once extract returns.
type fetched struct {
	task     task
	site     site
	page     page.Page
	doc      *element.Doc
	response *fetch.Response
}

// A reading is what an extractor made of a page.
type reading struct {
	verdict
	// data stores what the page gave, in the transaction that completes the
	// page. It may run more than once, and may be nil.
	data func(context.Context, *store.Tx, store.Visit) (store.Saved, error)
	// found counts its products, records or rows.
	found int
	// A page of a paged list also has the digest of its rows, and the links to visit.
	digest int64
	onward []link
}

// An extractor finds a page's products (products.go) or records (records.go).
// All of a run's jobs share it.
type extractor interface {
	// extract's error is the database's or the context's, and ends the run.
	extract(context.Context, fetched) (reading, error)
	// committing is called once in each job's transaction, after its pages.
	committing(context.Context, *store.Tx, site) error
	// settle marks what is gone, once the crawl has ended.
	settle(context.Context, *store.Tx, *ending) error
}

func (r *run) newExtractor(ctx context.Context) (extractor, error) {
	if r.settings.Template == nil {
		return &productFinder{db: r.db, trusting: r.settings.trusting(), sites: map[string]*siteKnowledge{}}, nil
	}
	return r.newRecordFinder(ctx)
}
