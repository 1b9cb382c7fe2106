package crawl_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/websift/websift/internal/browsertest"
	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/store/storetest"
)

func TestLinksAreRequestedAsWritten(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		written := []string{"/p?z=1&a=2", "/p?9&1", "/p?1&9", "/p?z=2&utm_source=home", "/p/a%2Fb|c", "/p/a/b|c"}
		s := serve(t, pages{
			"/robots.txt": "User-agent: *\nDisallow: /p?route=account",
			"/":           "<meta charset=windows-1251>" + links(written...) + links("/p?a=2&z=1", "/p?route=account&lang=en", "/p?q=\xf7"),
			"/p":          item("Kettle"), "/p/a/b|c": item("Cap"),
		})
		websift(t, 0, crawlArgs(t, db, s.URL+"/?z=1&a=2")...)
		equal(t, sorted(s.asked("/")), sorted(append(written, "/?z=1&a=2", "/p?q=%F7")))
	})
}

func TestFeedsAndPackedSitemapsSeedACrawl(t *testing.T) {
	t.Parallel()
	const (
		rss = `<?xml version="1.0"?><rss><channel><link>$SITE/home</link><image><url>$SITE/logo</url></image>
			<item><comments>$SITE/talk</comments><link><![CDATA[$SITE/a]]></link></item><item><guid>$SITE/b</guid></item></channel></rss>`
		atom = `<feed xmlns="http://www.w3.org/2005/Atom"><link rel="self" href="/feed"/>
			<entry><link rel="edit" href="/edit"/><link href="/a"/></entry><entry><link rel="alternate" href="$SITE/b"/></entry></feed>`
		based   = `<feed xml:base="/old/"><entry xml:base="x/"><link href="../../a"/></entry><entry><link href="../b"/></entry></feed>`
		sitemap = `<urlset><url><loc>$SITE/a</loc></url><url><loc>$SITE/b</loc></url></urlset>`
	)
	for _, c := range []struct{ name, seed, robots, body string }{
		{"RSS seed", "/feed", "", rss}, {"Atom seed", "/feed.xml", "", atom}, {"xml:base", "/deep/er/still/feed", "", based},
		{"RSS sitemap", "/", "/feed", rss}, {"Atom sitemap", "/", "/feed", atom},
		{"packed seed", "/get.php?file=map.xml.gz", "", sitemap}, {"packed sitemap", "/", "/get.php?file=map.xml.gz", sitemap},
		{"packed text", "/get.php?file=sitemap.txt.gz", "", "$SITE/a\n$SITE/b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := pages{"/": "<p>Welcome", "/a": item("A"), "/b": item("B"), "/feed": c.body, "/feed.xml": c.body, "/deep/er/still/feed": c.body}
			if c.robots != "" {
				site["/robots.txt"] = "Sitemap: $SITE" + c.robots
			}
			s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/get.php" {
					site.ServeHTTP(w, r)
					return
				}
				var packed bytes.Buffer
				packer := gzip.NewWriter(&packed)
				fmt.Fprint(packer, strings.ReplaceAll(c.body, "$SITE", "http://"+r.Host))
				packer.Close()
				w.Header().Set("Content-Type", "application/octet-stream")
				_, _ = packed.WriteTo(w)
			}))
			db := storetest.SQLite(t)
			websift(t, 0, crawlArgs(t, db, s.URL+c.seed)...)
			equal(t, names(t, db), []string{"A", "B"})
			equal(t, len(s.asked("/logo"))+len(s.asked("/talk"))+len(s.asked("/edit")), 0)
		})
	}
}

func TestAFeedLeadsToItsOneSite(t *testing.T) {
	t.Parallel()
	first, second := serve(t, pages{"/a": item("A")}), serve(t, pages{"/a": item("B")})
	entry := func(s *site) string { return "<item><link>" + s.URL + "/a</link></item>" }
	s := serve(t, pages{"/feed": "<rss>" + entry(first) + "</rss>", "/mixed.xml": "<rss>" + entry(first) + entry(second) + "</rss>"})
	db := storetest.SQLite(t)
	websift(t, 0, crawlArgs(t, db, s.URL+"/feed")...)
	equal(t, names(t, db), []string{"A"})
	contains(t, websift(t, 2, crawlArgs(t, db, s.URL+"/mixed.xml")...), "sitemap of another site")
	equal(t, len(second.asked("/")), 0)
}

func TestAPostedSearchIsCrawledAndSaved(t *testing.T) {
	t.Parallel()
	site := pages{"/a": item("A"), "/b": item("B")}
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			fmt.Fprint(w, "<html>"+links("/"+r.PostFormValue("q"), "/b"))
		} else {
			site.ServeHTTP(w, r)
		}
	}))
	db, archive := storetest.SQLite(t), filepath.Join(t.TempDir(), "site.warc.gz")
	websift(t, 0, crawlArgs(t, db, "@"+writeFile(t, "seeds.txt", s.URL+"/search\r\n"), "--data", "q=a", "--save", archive)...)
	equal(t, names(t, db), []string{"A", "B"})

	asked := len(s.asked("/"))
	output := websift(t, 1, "match", "--format", "csv", writeFile(t, "item.sift", crawltest.Template), archive)
	contains(t, output, s.URL+"/a,A,", s.URL+"/b,B,", s.URL+"/search: no match")
	equal(t, len(s.asked("/")), asked)
}

func TestRoutesArePagesWhenRendered(t *testing.T) {
	t.Parallel()
	chromium := browsertest.Path(t)
	s := serve(t, pages{"/": links("#/a", "#!b", "#top") + `<script>if (location.hash) document.write("` + item(`" + location.hash + "`) + `")</script>`})
	db := storetest.SQLite(t)
	websift(t, 0, crawlArgs(t, db, s.URL, "--render", "--chromium", chromium, "--timeout", "2m")...)
	equal(t, names(t, db), []string{"#!b", "#/a"})
}
