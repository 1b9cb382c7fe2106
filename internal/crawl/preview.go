package crawl

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/store"
)

// A Preview fetches the pages from which a crawl's template is learned. The
// crawl then goes on with its answers, cookies and robots.txt, and so asks for
// nothing twice.
type Preview struct {
	client *fetch.Client
	plan   *Plan
	// answers holds an answer for each address, until the crawl takes it.
	answers sync.Map
}

type answer struct {
	response *fetch.Response
	err      error
}

// Preview returns one for the plan's seeds, which must be closed, and the Local that uses it.
func (p *Plan) Preview(db *store.DB, local Local) (*Preview, Local, error) {
	client, err := newClient(&patientDB{DB: db, warn: local.Warn}, p.Settings.Fetch, local)
	local.preview = &Preview{client: client, plan: p}
	return local.preview, local, err
}

// Close ends its connections and its browser.
func (p *Preview) Close() { p.client.Close() }

// Seed fetches the first page of the plan's first list.
func (p *Preview) Seed(ctx context.Context) (*fetch.Response, error) {
	seed := p.plan.seeds[0].String()
	return p.Get(ctx, fetch.Typed(cmp.Or(p.plan.typed[seed], seed)), true)
}

// Get fetches a page of the list, or one behind a row.
func (p *Preview) Get(ctx context.Context, request fetch.Request, isList bool) (*fetch.Response, error) {
	if isList {
		request.More = p.plan.Settings.loads()
	}
	response, err := p.client.Get(ctx, request)
	if u, ok := (&scope{routes: p.plan.Settings.Fetch.Render}).key(request.URL); ok && ctx.Err() == nil {
		p.answers.Store(u.String(), answer{response, err})
	}
	return response, err
}

// get asks the client for what the preview, which may be nil, does not have.
func (p *Preview) get(ctx context.Context, client *fetch.Client, key string, request fetch.Request) (*fetch.Response, error) {
	if p != nil {
		if kept, ok := p.answers.LoadAndDelete(key); ok {
			return kept.(answer).response, kept.(answer).err
		}
	}
	return client.Get(ctx, request)
}

// Learned returns the template of the latest crawl whose template has an Origin, or nil.
func Learned(ctx context.Context, db *store.DB, origin string) (*Template, error) {
	latest, err := store.One(ctx, db, scanCrawl, selectCrawl+"settings->'template'->>'origin' = $1 ORDER BY id DESC LIMIT 1", origin)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return latest.settings.Template, err
}
