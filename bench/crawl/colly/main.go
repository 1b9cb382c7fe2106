// Command colly is the peer in the crawl benchmark: colly with goquery, taking
// the same three fields from the same pages, and writing JSON lines.
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/gocolly/colly/v2"
)

const parallelism = 8

func main() {
	var mu sync.Mutex
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	encoder := json.NewEncoder(out)

	c := colly.NewCollector(colly.Async())
	c.WithTransport(&http.Transport{MaxIdleConnsPerHost: parallelism})
	if err := c.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: parallelism}); err != nil {
		log.Fatal(err)
	}
	c.OnHTML("a[href]", func(e *colly.HTMLElement) {
		href, _, _ := strings.Cut(e.Attr("href"), "?") // tracking parameters
		href, _, _ = strings.Cut(href, "#")
		_ = e.Request.Visit(href) // fails for pages that it has seen
	})
	c.OnHTML("main:has(h1)", func(e *colly.HTMLElement) {
		record := map[string]string{"name": e.ChildText("h1"), "price": e.ChildText("p.price"), "sku": e.ChildText("p.sku")}
		mu.Lock()
		defer mu.Unlock()
		if err := encoder.Encode(record); err != nil {
			log.Fatal(err)
		}
	})
	if err := c.Visit(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	c.Wait()
}
