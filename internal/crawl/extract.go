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
	site     site
	page     page.Page
	doc      *element.Doc
	response *fetch.Response
}

// pageData stores what a page gave, in the transaction that completes the
// page. It may run more than once, and may be nil.
type pageData func(context.Context, *store.Tx, store.Visit) (store.Saved, error)

// An extractor finds a page's products (products.go) or records (records.go).
// All of a run's jobs share it.
type extractor interface {
	// extract's error is the database's or the context's, and ends the run.
	extract(context.Context, fetched) (pageData, verdict, error)
	// committing is called once in each job's transaction, after its pages.
	committing(context.Context, *store.Tx, site) error
}

func (r *run) newExtractor(ctx context.Context) (extractor, error) {
	if r.settings.Template == nil {
		return &productFinder{db: r.db, sites: map[string]*siteKnowledge{}}, nil
	}
	return r.newMatcher(ctx)
}
