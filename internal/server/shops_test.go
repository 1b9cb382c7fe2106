package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// A shop is a site on loopback whose pages a test changes between crawls.
type shop struct {
	url string
	mu  sync.Mutex
	// pages holds the HTML of each path, or after "→" the path that it has moved to.
	pages map[string]string
}

func newShop(t *testing.T) *shop {
	s := &shop{pages: map[string]string{}}
	s.url = serve(t, s)
	return s
}

func serve(t *testing.T, handler http.Handler) string {
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	return site.URL
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	page := s.pages[r.URL.Path]
	switch to, moved := strings.CutPrefix(page, "→"); {
	case r.URL.Path == "/":
		for _, path := range slices.Sorted(maps.Keys(s.pages)) {
			if strings.HasPrefix(s.pages[path], "<") {
				fmt.Fprintf(w, `<a href=%q>More</a> `, path)
			}
		}
	case moved:
		http.Redirect(w, r, to, http.StatusMovedPermanently)
	case page == "":
		http.NotFound(w, r)
	default:
		fmt.Fprint(w, page)
	}
}

// set gives paths their pages, as path, page, path, page ….
func (s *shop) set(pairs ...string) *shop {
	s.mu.Lock()
	defer s.mu.Unlock()
	for pair := range slices.Chunk(pairs, 2) {
		s.pages[pair[0]] = pair[1]
	}
	return s
}

func productPage(name, price, availability string) string {
	return fmt.Sprintf(`<script type="application/ld+json">{"@context":"https://schema.org","@type":"Product","name":%[1]q,
		"offers":{"@type":"Offer","price":%[2]q,"priceCurrency":"EUR","availability":"https://schema.org/%[3]s"}}</script>
		<h1>%[1]s</h1><p class=price>€%[2]s</p>`, name, price, availability)
}

// crawl visits sites afresh, until it has ended or ctx has.
func (f *fixture) crawl(ctx context.Context, sites ...string) {
	settings := crawl.DefaultSettings()
	settings.Refresh, settings.NoSitemaps, settings.Fetch.Delay, settings.Fetch.Retries = true, true, 0, 0
	plan, err := crawl.NewPlan(sites, settings)
	var started crawl.Started
	if err == nil {
		started, err = plan.Start(ctx, f.server.config.DB)
	}
	if err == nil {
		err = crawl.Run(ctx, f.server.config.DB, started.Crawl, crawl.Local{Concurrency: 4, Fetch: settings.Fetch, Warn: func(string) {}})
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		f.t.Error(err)
	}
}

// list stores a shop's listing of "name|price" rows.
func (f *fixture) list(host, currency string, rows ...string) {
	site := "https://" + host + "/"
	var products []record.Product
	for i, row := range rows {
		name, price, _ := strings.Cut(row, "|")
		products = append(products, record.Product{Name: name, Price: price, Currency: currency, URL: fmt.Sprint(site, i)})
	}
	storetest.Write(f.t, f.server.config.DB, func(tx *store.Tx) error {
		_, err := tx.SaveProducts(f.t.Context(), store.Visit{Source: site, URL: site}, products)
		return err
	})
}
