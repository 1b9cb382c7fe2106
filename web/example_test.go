package web_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/websift/websift"
	"github.com/websift/websift/web"
)

var (
	ctx = context.Background()
	// A site on loopback needs no delay.
	quick = web.FetchOptions{Delay: -1}
)

// serve puts one of the repository's invented sites on loopback.
func serve(site string) *httptest.Server {
	return httptest.NewServer(http.FileServer(http.Dir("../examples/" + site)))
}

// crawled returns a new database with what a crawl of such a site finds.
func crawled(site string, options web.CrawlOptions) (db *web.DB, report web.CrawlReport, done func()) {
	server := serve(site)
	defer server.Close()
	folder, err := os.MkdirTemp("", "websift")
	if err == nil {
		db, err = web.Open(ctx, filepath.Join(folder, "site.db"))
	}
	if options.Fetch = quick; err == nil {
		report, err = web.Crawl(ctx, db, []string{server.URL}, options)
	}
	if err != nil {
		log.Fatal(err)
	}
	return db, report, func() {
		db.Close()
		os.RemoveAll(folder)
	}
}

func ExampleFetch() {
	site := serve("films")
	defer site.Close()
	title := websift.MustCompile(`<h1><variable name=title>`)
	for page, err := range web.Fetch(ctx, []string{site.URL + "/1.html", site.URL + "/none.html"}, quick) {
		if err != nil {
			fmt.Println("not fetched")
			continue
		}
		record, _ := title.Match(page)
		fmt.Println(record.Fields["title"])
	}
	// Output:
	// The Salt Cartographer
	// not fetched
}

func ExampleClient_Link() {
	site := serve("films")
	defer site.Close()
	client, err := web.NewClient(quick)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	_, fromItself := client.Link(ctx, site.URL+"/2.html", site.URL+"/1.html")
	_, fromElsewhere := client.Link(ctx, site.URL+"/2.html", "https://films.example/")
	fmt.Println(fromItself == nil, fromElsewhere == nil)
	// Output: true false
}

func ExampleGather() {
	site := serve("jobs")
	defer site.Close()
	rows := 0
	for row, err := range web.Gather(ctx, site.URL, web.GatherOptions{Details: true, Fetch: quick}) {
		if err != nil {
			log.Fatal(err)
		}
		if row.Fields["title"] != nil && row.Fields["salary"] != nil {
			rows++
		}
	}
	fmt.Println(rows)
	// Output: 20
}

func ExampleCrawl() {
	db, report, done := crawled("jobs", web.CrawlOptions{Fields: []string{"title", "salary"}})
	defer done()
	paid := 0
	for record, err := range web.Records(ctx, db, web.RecordsOptions{}) {
		if err == nil && record.Fields["salary"] != nil {
			paid++
		}
	}
	fmt.Println(report.Items, paid, report.Failed)
	// Output: 20 20 0
}

func ExampleSearch() {
	db, _, done := crawled("shop", web.CrawlOptions{})
	defer done()
	for hit, err := range web.Search(ctx, db, "kettle", web.SearchOptions{Sort: "price"}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(hit.Offers[0].Product.Name, hit.Offers[0].Product.Price)
		break
	}
	// Output: Enamel Stovetop Kettle 38.00
}

func ExampleChanges() {
	db, _, done := crawled("films", web.CrawlOptions{Template: websift.MustCompile(`<h1><variable name=title>`)})
	defer done()
	kinds := map[string]int{}
	for change, err := range web.Changes(ctx, db, web.ChangesOptions{Since: time.Now().Add(-time.Hour)}) {
		if err != nil {
			log.Fatal(err)
		}
		kinds[change.Kind]++
	}
	fmt.Println(kinds)
	// Output: map[added:8]
}
