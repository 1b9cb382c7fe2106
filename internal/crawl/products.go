package crawl

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/store"
)

// mostSitesKnown bounds the knowledge that is held in memory.
const mostSitesKnown = 1024

// A productFinder is the extractor of a crawl without a template. What each
// page teaches about its site goes, through the database, to the site's later
// pages, on any worker and in later crawls.
type productFinder struct {
	db       *patientDB
	trusting bool
	mu       sync.Mutex
	sites    map[string]*siteKnowledge
}

type siteKnowledge struct {
	site    product.Site
	unsaved atomic.Bool
}

func (p *productFinder) extract(ctx context.Context, f fetched) (reading, error) {
	known, err := p.knowledge(ctx, f.site.name)
	if err != nil {
		return reading{}, err
	}
	result, err := product.Find(f.page, &known.site, product.Options{})
	if err != nil {
		return reading{verdict: verdict{state: stateFailed, cause: causeUnreadable, detail: err.Error()}}, nil
	}
	if known.site.Merge(result.Taught) {
		known.unsaved.Store(true)
	}
	products := result.Products()
	read := reading{verdict: verdict{state: stateDone}, found: len(products)}
	read.data = func(ctx context.Context, tx *store.Tx, visit store.Visit) (store.Saved, error) {
		return tx.SaveProducts(ctx, visit, products)
	}
	if len(products) > 0 || p.trusting {
		return read, nil
	}
	err = p.db.retry(ctx, func() error {
		had, err := p.db.HasProductPage(ctx, f.page.Source)
		if had {
			read.verdict = verdict{state: stateDone, cause: CauseHeld, detail: "the page no longer shows its product", transient: true, leaf: true}
		}
		return err
	})
	return read, err
}

func (p *productFinder) settle(ctx context.Context, tx *store.Tx, end *ending) error {
	for _, address := range end.missing {
		if err := tx.RetireProducts(ctx, store.Visit{Source: address, URL: address, Crawl: end.Crawl}); err != nil {
			return err
		}
	}
	return tx.SettleProducts(ctx, end.Ending)
}

func (p *productFinder) held(name string) *siteKnowledge {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sites[name]
}

func (p *productFinder) knowledge(ctx context.Context, name string) (*siteKnowledge, error) {
	if known := p.held(name); known != nil {
		return known, nil
	}
	known := &siteKnowledge{}
	if err := p.db.retry(ctx, func() error { return known.recall(ctx, p.db, name) }); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.sites) >= mostSitesKnown {
		for other := range p.sites { // any one: it is in the database
			delete(p.sites, other)
			break
		}
	}
	if p.sites[name] == nil {
		p.sites[name] = known
	}
	return p.sites[name], nil
}

// recall adds what the database knows.
func (k *siteKnowledge) recall(ctx context.Context, from store.Querier, name string) error {
	stored, err := store.One(ctx, from, func(s **product.Site) []any { return []any{store.JSON(s)} }, "SELECT knowledge FROM site_knowledge WHERE site = $1", name)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	k.site.Merge(stored)
	return err
}

// committing exchanges knowledge with the other workers, when there is news.
func (p *productFinder) committing(ctx context.Context, tx *store.Tx, at site) error {
	known := p.held(at.name)
	if known == nil || !known.unsaved.Swap(false) {
		return nil
	}
	if err := known.recall(ctx, tx, at.name); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, "INSERT INTO site_knowledge (site, knowledge) VALUES ($1, $2) ON CONFLICT (site) DO UPDATE SET knowledge = excluded.knowledge",
		at.name, toJSON(&known.site))
	return err
}
