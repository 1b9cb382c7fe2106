package server

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/websift/websift/internal/browsertest"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

// twoDays stores a list twice. On the second day one job is new, one gone and one paid better.
func (f *fixture) twoDays() *fixture {
	for day, jobs := range [][][2]string{{{"Baker", "20"}, {"Cooper", "21"}}, {{markupName, "30"}, {"Baker", "25"}}} {
		storetest.Write(f.t, f.server.config.DB, func(tx *store.Tx) error {
			ctx, crawl := f.t.Context(), int64(day+1)
			template, err := tx.SaveTemplate(ctx, store.Template{Name: "jobs", Text: "jobs", Shape: record.Shape{{Name: "title"}, {Name: "pay"}, {Name: "url"}}})
			if err != nil {
				return err
			}
			var rows []record.Object
			for _, job := range jobs {
				rows = append(rows, record.Object{{Name: "title", Value: job[0]}, {Name: "pay", Value: job[1]}, {Name: "url", Value: fmt.Sprint("https://jobs.example/", len(job[0]))}})
			}
			if _, err := tx.SaveRecords(ctx, template, store.Visit{Source: "https://jobs.example/", Crawl: crawl}, rows); err != nil {
				return err
			}
			return tx.SettleRecords(ctx, template, store.Ending{Crawl: crawl, Proves: func(string, string) (bool, error) { return true, nil }})
		})
	}
	return f
}

func TestChangesAndRecords(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		f := start(t, Config{DB: db}).twoDays()
		var seen []string
		cursor := "0"
		for more := "true"; more == "true" && len(seen) < 9; {
			got := f.get(http.StatusOK, "/api/v1/changes?limit=1&cursor="+cursor)
			seen, cursor, more = append(seen, got.at("changes", 0, "change")), got.at("cursor"), got.at("more")
		}
		expect(t, strings.Join(seen, " "), "added added added changed removed")
		quiet := f.get(http.StatusOK, "/api/v1/changes?cursor="+cursor)
		expect(t, quiet.at("changes")+quiet.at("cursor"), "[]"+cursor)
		latest := f.get(http.StatusOK, "/api/v1/changes?newest&template=jobs&since=1h")
		expect(t, latest.at("changes", 0, "old", "title")+latest.at("changes", 1, "title")+latest.at("changes", 1, "new"), "CooperBaker25")
		f.get(http.StatusNotFound, "/api/v1/changes?template=jbos")
		f.get(http.StatusBadRequest, "/api/v1/changes?since=lately")

		first := f.get(http.StatusOK, "/api/v1/records?limit=1")
		rest := f.get(http.StatusOK, "/api/v1/records?cursor="+first.at("cursor"))
		expect(t, first.at("records", 0, "fields", "pay")+first.at("more")+rest.at("records", 0, "fields", "pay")+rest.at("more"), "25true30false")
		expectIn(t, f.get(http.StatusOK, "/api/v1/records?gone").at("records", 1, "gone_at"), "T")
	})
}

func TestFeed(t *testing.T) {
	f := start(t, Config{Token: testToken}).twoDays()
	expectIn(t, f.get(http.StatusUnauthorized, feedPath).header.Get("WWW-Authenticate"), "Basic")
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte("me:"+testToken))
	f.get(http.StatusUnauthorized, "/api/v1/changes", "Authorization", basic)
	got := f.get(http.StatusOK, feedPath, "Authorization", basic)
	expect(t, got.header.Get("Content-Type"), atomType)
	var feed atomFeed
	if err := xml.Unmarshal(got.body, &feed); err != nil || len(feed.Entries) != 5 {
		t.Fatalf("%v: %s", err, got.body)
	}
	expect(t, feed.Entries[1].Title+feed.Entries[1].Content.HTML, "Changed: Baker<ul><li>pay: 20 → 25</li></ul>")
	expect(t, feed.Entries[2].Title, "Added: "+markupName)
	expectIn(t, feed.Entries[2].Content.HTML, "title: &lt;img")
}

func TestChangesPage(t *testing.T) {
	v := visitor{t, browsertest.Start(t)}
	v.do(chromedp.Navigate(start(t, Config{}).twoDays().url + "/changes"))
	v.sees("#changes h3", "Cooper|Baker|"+markupName+"|Cooper|Baker")
	v.sees("#changes .badge", "Removed|Changed|Added|Added|Added")
	v.sees("#changes del, #changes ins", "20|25")
}
