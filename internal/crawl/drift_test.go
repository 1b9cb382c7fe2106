package crawl_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/websift/websift/internal/cli"
	"github.com/websift/websift/internal/store/storetest"
)

const jarTemplate = `<segment><h1 match:class=name><variable name=name inner></segment>
<segment><dt>Price</dt><dd><variable name=price inner type=price></segment>
<segment><p match:class=note><variable name=note inner></segment>
`

// A jarShop is a site whose stock, prices and layout can change between crawls.
type jarShop struct {
	jars, rise int
	// layout takes a jar's name, price and note.
	layout string
	// plain is a jar that has lost its note.
	plain  int
	folder string
}

const (
	firstLayout = `<h1 class=name>%s</h1><dl><dt>Price</dt><dd>%s</dd></dl><p class=note>%s</p>`
	// The name still matches, so each page would replace its record with a poorer one.
	partlyNew = `<h1 class=name>%s</h1><div class=buy><b>Our price:</b> <span>%s</span></div><blockquote>%s</blockquote>`
	whollyNew = `<main><h1>%s</h1><div class=buy><b>Our price:</b> <span>%s</span></div><blockquote>%s</blockquote></main>`
)

func jarName(n int) string {
	fruits := []string{"Fig", "Plum", "Quince", "Damson", "Medlar", "Bramble", "Sloe", "Rowan", "Pear", "Apricot"}
	kinds := []string{"jam", "jelly", "butter", "chutney", "curd", "cheese", "pickle", "syrup", "relish", "paste"}
	return fruits[n%10] + " " + kinds[n/10]
}

func (s *jarShop) price(n int) string { return fmt.Sprintf("%d.%02d", 3+n%7+s.rise, n) }

func (s *jarShop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	site := pages{}
	for n := range s.jars {
		path, note := fmt.Sprintf("/jars%s/%d", s.folder, n), fmt.Sprintf("Batch %d was stirred for %d minutes in a copper pan.", 100+n, 20+n)
		if n == s.plain && n > 0 {
			note = ""
		}
		site["/"] += links(path)
		site[path] = fmt.Sprintf(s.layout, jarName(n), "£"+s.price(n), note)
	}
	site.ServeHTTP(w, r)
}

// A jarCrawl is a shop that has been crawled once.
type jarCrawl struct {
	*testing.T
	shop                  atomic.Pointer[jarShop]
	site                  *site
	address, templatePath string
}

func crawlJars(t *testing.T, address string, jars int) *jarCrawl {
	c := &jarCrawl{T: t, address: address, templatePath: writeFile(t, "jar.sift", jarTemplate)}
	c.shop.Store(&jarShop{jars: jars, layout: firstLayout})
	c.site = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { c.shop.Load().ServeHTTP(w, r) }))
	c.crawl(0)
	c.wantStored(c.shop.Load())
	return c
}

func (c *jarCrawl) crawl(status int, more ...string) string {
	c.Helper()
	return websift(c.T, status, append([]string{"crawl", c.site.URL, "--db", c.address, "--delay", "0", "--template", c.templatePath}, more...)...)
}

func (c *jarCrawl) wantStored(shop *jarShop) {
	c.Helper()
	var want []string
	for n := range shop.jars {
		want = append(want, jarName(n)+" "+shop.price(n))
	}
	equal(c.T, sorted(column[string](c.T, c.address, "SELECT (fields->>'name') || ' ' || (fields->'price'->>'amount') FROM records")), sorted(want))
}

func (c *jarCrawl) count(query string) int { return column[int](c.T, c.address, query)[0] }

func (c *jarCrawl) status() string {
	return column[string](c.T, c.address, "SELECT status FROM drifts")[0]
}

const withoutNote = "SELECT count(*) FROM records WHERE fields->>'note' IS NULL"

func TestRedesignIsReportedAndMended(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, address string) {
		c := crawlJars(t, address, 70) // more than one review holds
		before, after := c.shop.Load(), &jarShop{jars: 73, rise: 1, layout: partlyNew}
		c.shop.Store(after)

		contains(t, c.crawl(1, "--refresh"), "drift: the template jar no longer fits", "price: ", "note: ", "A repaired template is ready", "held back")
		c.wantStored(before)
		equal(t, c.count("SELECT count(*) FROM record_history"), 0)
		equal(t, c.status(), "drifting")
		contains(t, websift(t, 0, "repair", c.templatePath, "--db", address), "<blockquote>", "type=price")

		contains(t, c.crawl(0, "--auto-repair"), "It is repaired, as version 2")
		c.wantStored(after)
		equal(t, c.count(withoutNote), 0)
		equal(t, c.status(), "repaired")
		equal(t, c.count("SELECT count(*) FROM records WHERE template_version_id = 2"), after.jars)
		equal(t, c.count("SELECT count(*) FROM record_history WHERE template_version_id = 1"), before.jars)
		equal(t, c.count("SELECT sum(items) FROM crawl_sites WHERE crawl_id = 2"), after.jars)
		equal(t, string(must(os.ReadFile(c.templatePath))), jarTemplate)

		// The repair stays in force.
		later := &jarShop{jars: 73, rise: 2, layout: partlyNew}
		c.shop.Store(later)
		if output := c.crawl(0, "--refresh"); strings.Contains(output, "drift") {
			t.Errorf("a second alarm:\n%s", output)
		}
		c.wantStored(later)
	})
}

func TestAutoRepairInOneRun(t *testing.T) {
	t.Parallel()
	c := crawlJars(t, storetest.SQLite(t), 6)
	after := &jarShop{jars: 8, rise: 1, layout: whollyNew}
	c.shop.Store(after)
	contains(t, c.crawl(0, "--refresh", "--auto-repair"), "finds nothing on 6 of 6 pages", "It is repaired")
	c.wantStored(after)
}

func TestRedesignThatMovesThePages(t *testing.T) {
	t.Parallel()
	c := crawlJars(t, storetest.SQLite(t), 6)
	before := c.shop.Load()
	c.shop.Store(&jarShop{jars: 6, layout: whollyNew, folder: "/all"})
	contains(t, c.crawl(1, "--refresh"), "no longer fits", "A repaired template is ready")
	c.wantStored(before)
}

func TestSuggestionBecomesTheTemplate(t *testing.T) {
	t.Parallel()
	c := crawlJars(t, storetest.SQLite(t), 6)
	contains(t, websift(t, 1, "repair", c.templatePath, "--db", c.address), "has no repair")
	after := &jarShop{jars: 6, rise: 1, layout: whollyNew}
	c.shop.Store(after)
	c.crawl(1, "--refresh")
	websift(t, 0, "repair", c.templatePath, "--db", c.address, "-o", c.templatePath)
	c.crawl(0, "--refresh")
	c.wantStored(after)
	equal(t, c.status(), "ok")
}

func TestOrdinaryChangeIsStored(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, address string) {
		c := crawlJars(t, address, 70)
		after := &jarShop{jars: 75, rise: 1, plain: 3, layout: firstLayout}
		c.shop.Store(after)
		if output := c.crawl(0, "--refresh"); strings.Contains(output, "drift") || strings.Contains(output, "held") {
			t.Errorf("a false alarm:\n%s", output)
		}
		c.wantStored(after)
		equal(t, c.count(withoutNote), 1)
		equal(t, c.count("SELECT sum(items) FROM crawl_sites WHERE crawl_id = 2"), after.jars)
		equal(t, len(c.site.asked("/jars/")), 70+75)
		equal(t, c.status(), "ok")
	})
}

func TestRepairThatLosesAFieldIsNotApplied(t *testing.T) {
	t.Parallel()
	c := crawlJars(t, storetest.SQLite(t), 6)
	before := c.shop.Load()
	c.shop.Store(&jarShop{jars: 6, layout: `<h1 class=name>%[1]s</h1><p>Sign in to see prices.</p><blockquote>%[3]s</blockquote>`})
	contains(t, c.crawl(1, "--refresh", "--auto-repair"), "it lacks price")
	c.wantStored(before)
	equal(t, c.count("SELECT count(*) FROM template_versions"), 1)

	c.crawl(0, "--no-drift-check")
	equal(t, c.count(withoutNote), 6)
	equal(t, c.count("SELECT count(*) FROM record_history"), 6)
}

func TestGetWatchesForDrift(t *testing.T) {
	t.Parallel()
	var shop atomic.Pointer[jarShop]
	shop.Store(&jarShop{jars: 3, layout: firstLayout})
	site := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { shop.Load().ServeHTTP(w, r) }))
	config := writeFile(t, "websift.toml", fmt.Sprintf("[sources.jars]\nurl = '%s/jars/{key}'\ndelay = '0s'\ntemplate = '%s'\n", site.URL, writeFile(t, "jar.sift", jarTemplate)))
	address := filepath.Join(t.TempDir(), "jars.db")
	get := func(status int, field string, more ...string) string {
		t.Helper()
		return websift(t, status, append([]string{"get", "jars", "1", field, "--config", config, "--db", address}, more...)...)
	}
	contains(t, get(0, "price"), "4.01")

	shop.Store(&jarShop{jars: 3, rise: 1, plain: 1, layout: firstLayout})
	equal(t, strings.Fields(get(0, "price", "--mode", "live"))[0], "5.01") // with no warning before it
	get(1, "note", "--mode", "offline")

	// The one value that moves has changed too, so only its label gives it away.
	shop.Store(&jarShop{jars: 3, rise: 2, plain: 1, layout: partlyNew})
	contains(t, get(1, "price", "--mode", "live"), "no longer fits", "A repaired template is ready", "the record was not stored")
	contains(t, get(0, "price", "--max-age", "0s"), "using the value stored", "5.01")
	equal(t, column[string](t, address, "SELECT status FROM drifts"), []string{"drifting"})

	contains(t, get(0, "price", "--mode", "live", "--auto-repair"), "It is repaired", "6.01")
	contains(t, get(0, "price", "--mode", "offline"), "6.01")
	equal(t, column[int](t, address, "SELECT template_version_id FROM objects"), []int{2})
}

func TestWorkersShareOneRepair(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, address string) {
		c := crawlJars(t, address, 90)
		after := &jarShop{jars: 95, rise: 1, layout: partlyNew}
		c.shop.Store(after)
		c.crawl(0, "--refresh", "--auto-repair", "--detach")

		ctx, stop := context.WithCancel(t.Context())
		var workers sync.WaitGroup
		defer workers.Wait()
		defer stop()
		for range 2 {
			workers.Go(func() {
				cli.Run(ctx, []string{"worker", "--db", address, "--concurrency", "2"}, nil, io.Discard, io.Discard)
			})
		}
		eventually(t, "every record to be renewed", func() bool { return c.count("SELECT count(*) FROM records WHERE crawl_id = 2") == after.jars })
		c.wantStored(after)
		equal(t, c.count(withoutNote), 0)
		equal(t, c.count("SELECT count(*) FROM template_versions"), 2)
	})
}
