package crawl_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/store/storetest"
)

const larderTemplate = `<segment><h1><variable name=name></segment>
<segment><p match:class=price><variable name=price></segment>
<segment><p match:class=sku><variable name=sku></segment>
`

// A larder has 24 jars on 3 shelves. Its fault, if any, answers first.
type larder struct {
	*testing.T
	*site
	db   string
	args []string

	mu      sync.Mutex
	fault   fault
	dropped map[int]bool
}

// A fault returns a page, "-> PATH", a status such as "503", or "" for the usual page.
type fault func(path string, jar int) string

func newLarder(t *testing.T, db string, more ...string) *larder {
	l := &larder{T: t, db: db, dropped: map[int]bool{}}
	l.site = serve(t, l)
	l.args = append([]string{"crawl", l.URL, "--db", db, "--delay", "0", "--retries", "0"}, more...)
	l.crawl(0, nil)
	return l
}

func larderOfRecords(t *testing.T, db string) *larder {
	return newLarder(t, db, "--only", "/jar/", "--template", writeFile(t, "jar.sift", larderTemplate))
}

func (l *larder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	site := pages{"/": links("/shelf/0", "/shelf/1", "/shelf/2"), "/login": "<h1>Sign in</h1>", "/maintenance": "<h1>Sorry</h1>", "/tauko": "<h1>Palaamme pian</h1>"}
	for n := 1; n <= 24; n++ {
		if !l.dropped[n] {
			site[fmt.Sprint("/shelf/", n%3)] += links(fmt.Sprint("/jar/", n))
		}
		site[fmt.Sprint("/jar/", n)] = fmt.Sprintf("<html><h1>%s</h1><p class=price>£%d.05</p><p class=sku>J-%[2]d</p><button>Add to cart</button></html>", jarName(n), n+14)
	}
	if l.fault != nil {
		jar, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/jar/"))
		instead := l.fault(r.URL.Path, jar)
		if status, err := strconv.Atoi(instead); err == nil {
			w.WriteHeader(status)
			return
		} else if instead != "" {
			site[r.URL.Path] = instead
		}
	}
	site.ServeHTTP(w, r)
}

func (l *larder) crawl(status int, f fault, more ...string) string {
	l.Helper()
	l.mu.Lock()
	l.fault = f
	l.mu.Unlock()
	return websift(l.T, status, append(l.args, more...)...)
}

func (l *larder) drop(jars ...int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, n := range jars {
		l.dropped[n] = true
	}
}

// changes returns the latest run's, each as its kind and the end of its key, and then any field and its new value.
func changes(t *testing.T, db string) (lines []string) {
	t.Helper()
	opened := must(store.Open(t.Context(), db))
	defer opened.Close()
	status := min(1, len(must(store.Collect(opened.Changes(t.Context(), store.ChangeFilter{Latest: true})))))
	for line := range strings.Lines(websift(t, status, "changes", "--db", db)) {
		var c struct {
			Change, Key, Field string
			New                any
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if line = c.Change + " " + c.Key[strings.LastIndex(c.Key, "/")+1:]; c.Field != "" {
			line += fmt.Sprint(" ", c.Field, " ", c.New)
		}
		lines = append(lines, line)
	}
	return sorted(lines)
}

func onJars(every int, instead string) fault {
	return func(_ string, jar int) string {
		if jar > 0 && jar%every == 0 {
			return instead
		}
		return ""
	}
}

func onPath(path, instead string) fault {
	return func(asked string, _ int) string { return map[string]string{path: instead}[asked] }
}

func TestAnOutageChangesNothing(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		l := larderOfRecords(t, db)
		before := websift(t, 0, "export", "--db", db, "records")
		for _, c := range []struct {
			fault
			status int
			says   string
		}{
			{onJars(3, "<h1>We will be back soon</h1>"), 1, "8 failed site unavailable"},
			{onJars(24, "<h1>Palaamme pian</h1>"), 1, "1 done held back"},
			{onJars(24, "<p>Palaamme pian"), 1, "the page no longer matches"},
			{onJars(24, "<html><h1>"+jarName(24)+"</h1><p class=price>£3"), 1, "1 done held back"},
			{onJars(24, "<html><h1>"+jarName(24)+"</h1><p class=price>£38.05</p>"), 1, "1 done held back"},
			{onJars(1, "-> /login?next=jar"), 1, "24 failed sign-in page"},
			{onJars(12, "<title>Log in</title><h1>Your account</h1>"), 1, "2 failed sign-in page"},
			{onJars(1, "-> /maintenance"), 1, "24 failed site unavailable"},
			{onJars(2, "-> /tauko"), 1, "12 failed redirect to one page"},
			{onPath("/shelf/1", "<h1>Palaamme pian</h1>"), 1, "1 done gone blank"},
			{onPath("/shelf/1", "404"), 0, "1 failed HTTP 404"},
			{onPath("/shelf/1", "500"), 0, "1 failed HTTP 500"},
			{onJars(1, "404"), 1, "24 failed HTTP 404"},
		} {
			contains(t, l.crawl(c.status, c.fault, "--refresh"), c.says)
			equal(t, changes(t, db), nil)
			equal(t, websift(t, 0, "export", "--db", db, "records"), before)
		}
		l.crawl(1, onJars(1, "-> /maintenance"), "--refresh")
		equal(t, must(storetest.Open(t, db).Crawls(t.Context(), 1))[0].State, store.CrawlFailed)
		contains(t, l.crawl(0, nil), "Resuming", "24 records")
	})
}

func TestOneApologyOnSeveralPagesIsHeldBack(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	l := newLarder(t, db, "--only", "/jar/", "--template", writeFile(t, "jar.sift", "<h1><variable name=name></h1>"))
	contains(t, l.crawl(1, onJars(12, "<h1>Palaamme pian</h1>"), "--refresh"), "2 done held back")
	l.crawl(0, onJars(24, "<h1>Greengage jam</h1>"), "--refresh")
	equal(t, changes(t, db), []string{"changed 24 name Greengage jam"})
}

func TestWhatIsGone(t *testing.T) {
	t.Parallel()
	for kind, begin := range map[string]func(*testing.T, string) *larder{
		"records": larderOfRecords, "products": func(t *testing.T, db string) *larder { return newLarder(t, db) },
	} {
		t.Run(kind, func(t *testing.T) {
			storetest.EachAddress(t, func(t *testing.T, db string) {
				l := begin(t, db)
				count := func(more ...string) int {
					return strings.Count(websift(t, 0, append([]string{"export", "--db", db, kind}, more...)...), "\n")
				}
				l.drop(5)
				l.crawl(0, nil, "--refresh", "--max-pages", "20")
				equal(t, changes(t, db), nil)
				l.crawl(0, onPath("/jar/7", "410"), "--refresh")
				equal(t, changes(t, db), []string{"removed 5", "removed 7"})
				equal(t, []int{count(), count("--gone")}, []int{22, 24})
				l.crawl(1, onPath("/jar/8", "<p>Palaamme pian"), "--refresh")
				equal(t, changes(t, db), []string{"added 7"})
			})
		})
	}
}

func TestALossThatLastsIsBelieved(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		l := larderOfRecords(t, db)
		l.drop(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
		contains(t, l.crawl(1, nil, "--refresh"), "far fewer than before", "two days")
		equal(t, changes(t, db), nil)
		storetest.Write(t, storetest.Open(t, db), func(tx *store.Tx) error {
			_, err := tx.Exec(t.Context(), "UPDATE measures SET doubted_ms = doubted_ms - 49 * 3600000")
			return err
		})
		l.crawl(0, nil, "--refresh")
		equal(t, len(changes(t, db)), 15)
	})
}

func TestAHealthySiteLeavesAnothersDrift(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		changed, healthy := crawlJars(t, db, 6), &jarCrawl{T: t, address: db}
		healthy.templatePath, healthy.site = changed.templatePath, serve(t, &jarShop{jars: 6, layout: firstLayout})
		healthy.crawl(0)
		changed.shop.Store(&jarShop{jars: 6, layout: whollyNew})
		changed.crawl(1, "--refresh")
		healthy.crawl(0, "--refresh")
		equal(t, column[string](t, db, "SELECT status FROM drifts ORDER BY status"), []string{"drifting", "ok"})
		// One site's repair is not forced on the other.
		changed.crawl(0, "--auto-repair")
		contains(t, healthy.crawl(0, "--refresh"), "6 records")
	})
}

func TestTemplatesBehindFollowAreWatched(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		var mu sync.Mutex
		layout := "<h1>%s</h1><p class=town>%s</p>"
		s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			site := pages{}
			for n, town := range []string{"Alderwick", "Brayfield", "Cullen Cross", "Dunmoor", "Eskby"} {
				site["/"] += links(fmt.Sprint("/jar/", n))
				site[fmt.Sprint("/jar/", n)] = fmt.Sprintf(`<h2>%s</h2><a href="/maker/%d">maker</a>`, jarName(n), n)
				site[fmt.Sprint("/maker/", n)] = fmt.Sprintf(layout, "Preserves of "+jarName(n+10), town)
			}
			site.ServeHTTP(w, r)
		}))
		jar := writeFile(t, "jar.sift", `<h2><variable name=name></h2><a bind:href=maker follow:href=maker.sift>`)
		maker := strings.Replace(jar, "jar.sift", "maker.sift", 1)
		if err := os.WriteFile(maker, []byte("<segment><h1><variable name=firm></segment>\n<segment><p match:class=town><variable name=town></segment>\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		args := []string{"crawl", s.URL, "--db", db, "--delay", "0", "--template", jar, "--exclude", "/maker/", "--refresh"}
		websift(t, 0, args...)
		before := websift(t, 0, "export", "--db", db, "records")
		mu.Lock()
		layout = "<h1>%s</h1><address>%s</address>"
		mu.Unlock()
		contains(t, websift(t, 1, args...), "jar/maker.sift no longer fits", "5 done held back")
		equal(t, websift(t, 0, "export", "--db", db, "records"), before)
		contains(t, websift(t, 0, "repair", maker, "--db", db), "<address>")
		contains(t, websift(t, 0, append(args, "--auto-repair")...), "It is repaired", "5 records")
		equal(t, websift(t, 0, "export", "--db", db, "records"), before)
	})
}
