package server

import (
	"net/http"
	"testing"

	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

func TestSearchAndProduct(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := start(t, Config{DB: db}).stock()
		found := f.get(http.StatusOK, "/api/v1/search?q=wh+1000+xm5&group=true")
		expect(t, found.at("results", 0, "offers", 0, "price"), "299.90")
		expect(t, found.at("results", 0, "offers", 1, "shop"), "one.example")
		expect(t, found.at("results", 1), "<nil>")

		found = f.get(http.StatusOK, "/api/v1/search?q=kettles&sort=price&limit=1&offset=1")
		expect(t, found.at("results", 0, "offers", 0, "name"), "Iron Kettle")
		expect(t, found.at("more")+found.at("currencies"), "true[EUR JPY]")
		expect(t, f.get(http.StatusOK, "/api/v1/search?q=%22%00%ff").at("results"), "[]")

		expectIn(t, f.get(http.StatusBadRequest, "/api/v1/search?q=kettle&max_price=40").at("error"), "EUR, JPY")
		for _, mistake := range []string{"limit=0", "limit=1001", "offset=x", "group=maybe", "sort=colour", "min_price=1,5", "q=%zz"} {
			f.get(http.StatusBadRequest, "/api/v1/search?"+mistake)
		}

		one := f.get(http.StatusOK, "/api/v1/products/1")
		expect(t, one.at("product", "price"), "349.00")
		expect(t, one.at("offers", 1, "history", 0, "price"), "379.00")
		expect(t, one.at("offers", 1, "history", 1, "seen_at"), "2026-03-09T12:00:00Z")
		f.get(http.StatusNotFound, "/api/v1/products/999")
		f.get(http.StatusNotFound, "/api/v1/products/kettle")

		storetest.Write(t, db, func(tx *store.Tx) error {
			return tx.RetireProducts(t.Context(), store.Visit{URL: "https://two.example/Orlo-WH1000XM5-Headphones"})
		})
		found = f.get(http.StatusOK, "/api/v1/search?q=orlo&group=true&counts=true")
		expect(t, found.at("results", 0, "offer_count")+found.at("counts", "shops"), "1[map[name:one.example offers:1]]")
		expect(t, f.get(http.StatusOK, "/api/v1/search?q=orlo&group=true&gone=true").at("results", 0, "offers", 1, "buyable"), "false")
		expect(t, f.get(http.StatusOK, "/api/v1/products/2").at("offers", 1), "<nil>")
		expect(t, f.get(http.StatusOK, "/api/v1/products/2?gone=true").at("offers", 1, "price"), "299.90")
	})
}

// troubled stores a crawl with a failed page, and a template that has drifted.
func (f *fixture) troubled() *fixture {
	storetest.Write(f.t, f.server.config.DB, func(tx *store.Tx) error {
		for _, statement := range []string{
			`INSERT INTO crawls (id, key, urls, settings, state, started_at)
				VALUES (1, 'k', '["https://user:secret@one.example/"]', '{}', 'running', '2026-03-01 12:00:00+00:00')`,
			`INSERT INTO crawl_sites (id, crawl_id, site, seed, waiting, done, failed, items)
				VALUES (1, 1, 'one.example', 'https://one.example/', 7, 12, 1, 40)`,
			`INSERT INTO pages (site_id, url, kind, state, cause, depth, rank, private)
				VALUES (1, 'https://one.example/sale', 'page', 'failed', 'HTTP 500', 1, 0, false)`,
		} {
			if _, err := tx.Exec(f.t.Context(), statement); err != nil {
				return err
			}
		}
		return tx.SetDrift(f.t.Context(), store.Drift{
			Template: "films", Status: store.DriftDrifting, Report: "title: no longer found", Suggestion: "<h2><variable name=title></h2>",
		})
	})
	return f
}

func TestStatusAndMetrics(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := start(t, Config{DB: db})
		expect(t, f.get(http.StatusOK, "/api/v1/status").at("crawls"), "[]")
		status := f.troubled().get(http.StatusOK, "/api/v1/status")
		expect(t, status.at("crawls", 0, "urls"), "[https://user:xxxxx@one.example/]")
		expect(t, status.at("crawls", 0, "causes", 0, "cause"), "HTTP 500")
		expect(t, status.at("templates", 0, "status"), "drifting")

		metrics := string(f.get(http.StatusOK, "/metrics").body)
		expectIn(t, metrics, `websift_http_requests_total{code="200",route="GET /api/v1/status"} 2`)
		expectIn(t, metrics, `websift_template_drifting{template="films"} 1`)
		expectIn(t, metrics, "websift_crawl_pages_waiting 7")
	})
}

func TestALostDatabase(t *testing.T) {
	logged := make(chan string, 1)
	f := start(t, Config{Warn: func(message string) { logged <- message }})
	f.get(http.StatusOK, "/healthz")
	f.server.config.DB.Close()
	f.get(http.StatusServiceUnavailable, "/healthz")
	expect(t, f.get(http.StatusInternalServerError, "/api/v1/search").at("error"), "the server failed; its log has the cause")
	expectIn(t, <-logged, "closed")
	expectIn(t, string(f.get(http.StatusOK, "/metrics").body), "websift_database_up 0")
}
