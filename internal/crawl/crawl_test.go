package crawl_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/websift/websift/internal/browsertest"
	"github.com/websift/websift/internal/crawl/crawltest"
	"github.com/websift/websift/internal/store/storetest"
)

func TestRecords(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		shop := crawltest.Shop{Products: 300}
		s := serve(t, shop)
		args := crawlArgs(t, db, s.URL)
		contains(t, websift(t, 0, args...), "314 pages, 300 records", "14 done no match")
		wantWhole(t, db, shop)
		contains(t, websift(t, 0, args...), "finished before", "314 pages")
		equal(t, len(s.asked("/")), shop.Pages())
		contains(t, websift(t, 0, "export", "--db", db, "records", "--format", "csv"), s.URL+"/product/7,Copper Whisk No. 7,64.35,EUR,P-7")
	})
}

func TestProductsAndRefresh(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		var raise atomic.Int32
		s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			crawltest.Shop{Products: 40, Raise: int(raise.Load())}.ServeHTTP(w, r)
		}))
		args := []string{"crawl", s.URL, "--db", db, "--delay", "0", "--refresh"}
		for _, by := range []int32{0, 0, 2} {
			raise.Store(by)
			contains(t, websift(t, 0, args...), "43 pages, 40 products")
		}
		equal(t, column[int](t, db, "SELECT count(*) FROM products WHERE own_page"), []int{40})
		equal(t, column[int](t, db, "SELECT count(*) FROM prices"), []int{80})
		equal(t, column[string](t, db, "SELECT h.price FROM prices h JOIN products p ON p.id = product_id WHERE name = 'Copper Whisk No. 7' ORDER BY h.id"), []string{"64.35", "66.35"})
		equal(t, column[string](t, db, "SELECT state FROM crawls ORDER BY id"), []string{"replaced", "replaced", "finished"})
		contains(t, column[string](t, db, "SELECT knowledge FROM site_knowledge")[0], "Copper Whisk")
	})
}

func TestEachPageOnce(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		other := serve(t, pages{"/": item("Elsewhere")})
		s := serve(t, pages{
			"/robots.txt": "User-agent: *\nDisallow: /private",
			"/": links("/a", "/a#reviews", "/a?utm_medium=x", "$SITE/%61", "./x/../a", "/old-a", "/old-b", "/older-b", "/away", "/sub/",
				other.URL, "/private", "/photo.JPG", "mailto:a@shop.example", "javascript:go()", "/?add-to-cart=1", "/cart/add/1", "/account/logout"),
			"/a": item("A"), "/old-a": "-> /a", "/b": item("B"), "/old-b": "-> /b", "/older-b": "-> /b", "/away": "-> " + other.URL,
			"/sub/": `<base href="/based/">` + links("c"), "/based/c": item("C") + `<iframe src="/d"></iframe>`, "/d": item("D"),
		})
		output := websift(t, 0, crawlArgs(t, db, s.URL, "--concurrency", "1")...)
		contains(t, output, "6 pages, 4 records, 2 skipped", "1 skipped robots.txt", "1 skipped redirect off the site")
		// Redirects that are under way together may each fetch /b; one stores it.
		equal(t, slices.DeleteFunc(sorted(s.asked("/")), func(uri string) bool { return uri == "/b" }), []string{"/", "/a", "/away", "/based/c", "/d", "/old-a", "/old-b", "/older-b", "/sub/"})
		equal(t, column[string](t, db, "SELECT source FROM records WHERE fields->>'name' = 'B'"), []string{s.URL + "/b"})
		equal(t, len(other.requests), 0)
	})
}

func TestALoopOfLinkedAddressesIsReported(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		s := serve(t, pages{"/": links("/loop", "/pool", "/a"), "/a": item("A"), "/loop": "-> /pool", "/pool": "-> /loop"})
		contains(t, websift(t, 0, crawlArgs(t, db, s.URL)...), "1 failed too many redirects")
	})
}

func TestAnEmptyCrawlSaysWhatToTry(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		s := serve(t, pages{"/": links("/list"), "/list": links("/")})
		output := websift(t, 1, "crawl", s.URL, "--db", db, "--delay", "0", "--include", "/product/")
		contains(t, output, "0 products", "needs --render", "--include must let the listings through")
		output = websift(t, 1, crawlArgs(t, db, s.URL, "--depth", "0")...)
		contains(t, output, "websift match --explain", "--depth")
		equal(t, strings.Contains(output, "--include"), false)
	})
}

func TestCopiesAreNotStoredTwice(t *testing.T) {
	t.Parallel()
	const canonical = `<link rel="canonical" href="/a">`
	s := serve(t, pages{
		"/a": canonical + item("A") + links("/a?ref=related", "/misnamed", "/twin"), "/misnamed": canonical + item("B"), "/twin": item("A"),
	})
	db := storetest.SQLite(t)
	websift(t, 0, crawlArgs(t, db, s.URL+"/a")...)
	equal(t, column[string](t, db, "SELECT source FROM records ORDER BY source"), []string{s.URL + "/a", s.URL + "/misnamed", s.URL + "/twin"})
}

func TestSeedThatMovesToAnotherHost(t *testing.T) {
	t.Parallel()
	shop := crawltest.Shop{Products: 30}
	db := storetest.SQLite(t)
	websift(t, 0, crawlArgs(t, db, serve(t, pages{"/": "-> " + serve(t, shop).URL}).URL)...)
	wantWhole(t, db, shop)
}

func TestSitemaps(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	other := serve(t, pages{})
	all := pages{
		"/":           "<p>No links.",
		"/robots.txt": "Sitemap: $SITE/index.xml\nSitemap: $SITE/list.txt",
		"/index.xml":  "<sitemapindex><sitemap><loc>$SITE/one.xml.gz</loc></sitemap><sitemap><loc>$SITE/index.xml</loc></sitemap><sitemap><loc>$SITE/cut.xml</loc></sitemap></sitemapindex>",
		"/list.txt":   "\ufeff$SITE/c\r\n" + other.URL + "/x\r\n",
		"/cut.xml":    "<urlset><url><loc>$SITE/d</loc></url><url><lo",
		"/a":          item("A"), "/b": item("B"), "/c": item("C"), "/d": item("D"),
	}
	fmt.Fprint(zip, `<?xml version="1.0"?><urlset><url><loc> /a </loc><image:image><image:loc>/no</image:loc></image:image></url><url><loc><![CDATA[/b?x=1&y=2]]></loc></url></urlset>`)
	zip.Close()
	all["/one.xml.gz"] = packed.String()
	s, db := serve(t, all), storetest.SQLite(t)
	contains(t, websift(t, 0, crawlArgs(t, db, s.URL)...), "5 pages, 4 records, 1 failed", "bad sitemap e.g. "+s.URL+"/cut.xml")
	equal(t, len(other.requests), 0)
	contains(t, websift(t, 0, crawlArgs(t, storetest.SQLite(t), s.URL+"/one.xml.gz")...), "2 pages, 2 records")
	contains(t, websift(t, 1, crawlArgs(t, storetest.SQLite(t), s.URL, "--no-sitemaps")...), "1 page, 0 records")

	unnamed := serve(t, pages{"/": "<p>No links.", "/sitemap.xml": "<urlset><url><loc>$SITE/a</loc></url></urlset>", "/a": item("A")})
	contains(t, websift(t, 0, crawlArgs(t, storetest.SQLite(t), unnamed.URL)...), "2 pages, 1 record")
}

func TestPaginationComesFirst(t *testing.T) {
	t.Parallel()
	for _, next := range []string{
		`<a href="/more">›</a>`, `<a href="/more">Next &raquo;</a>`, `<a href="/more">2</a>`, `<link rel="next" href="/more">`,
		`<a href="/more" aria-label="Next page"><svg></svg></a>`, `<a href="/more"><i class="fa fa-chevron-right"></i></a>`,
		`<li class="next"><a href="/more"><img src="a.gif"></a>`, `<a href="/more?page=2">Second</a>`,
	} {
		s := serve(t, pages{"/": links("/a", "/b") + next, "/a": item("A"), "/b": item("B"), "/more": item("More")})
		db := storetest.SQLite(t)
		websift(t, 0, crawlArgs(t, db, s.URL, "--max-pages", "2")...)
		if got := names(t, db); !slices.Equal(got, []string{"More"}) {
			t.Errorf("%s: got %v", next, got)
		}
	}
}

func TestMaxPagesAndGoingOn(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		shop := crawltest.Shop{Products: 100}
		s := serve(t, shop)
		for _, limit := range []int{20, 20, 45} {
			contains(t, websift(t, 0, crawlArgs(t, db, s.URL, "--max-pages", fmt.Sprint(limit))...), fmt.Sprint(": ", limit, " pages"), "Stopped at --max-pages")
			equal(t, len(s.asked("/")), limit)
		}
		websift(t, 0, crawlArgs(t, db, s.URL)...)
		wantWhole(t, db, shop)
	})
}

func TestMaxPagesIsForAllSites(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		small, large := serve(t, crawltest.Shop{Products: 1}), serve(t, crawltest.Shop{Products: 100})
		contains(t, websift(t, 0, crawlArgs(t, db, small.URL, large.URL, "--max-pages", "50")...), ": 50 pages")
		equal(t, len(small.asked("/"))+len(large.asked("/")), 50)
	})
}

func TestMoreSitesThanAreBegunAtOnce(t *testing.T) {
	t.Parallel()
	var seeds []string
	for n := range 90 {
		seeds = append(seeds, serve(t, pages{"/": item(fmt.Sprint("Shop ", n))}).URL)
	}
	storetest.EachAddress(t, func(t *testing.T, db string) {
		contains(t, websift(t, 0, append(crawlArgs(t, db, "--concurrency", "2", "--no-sitemaps"), seeds...)...), "90 pages, 90 records (")
	})
}

func TestDepthCountsTheShortestWay(t *testing.T) {
	t.Parallel()
	// Pagination, which goes first, reaches /c in three links; the other way takes two.
	s := serve(t, pages{
		"/": `<a href="/p1">›</a>` + links("/short"), "/p1": `<a href="/p2">›</a>`, "/p2": `<a href="/c">›</a>`,
		"/short": links("/c"), "/c": links("/d"), "/d": item("D") + links("/e"), "/e": item("E"),
	})
	db := storetest.SQLite(t)
	websift(t, 0, crawlArgs(t, db, s.URL, "--depth", "3", "--concurrency", "1")...)
	equal(t, names(t, db), []string{"D"})
	contains(t, websift(t, 1, crawlArgs(t, db, s.URL, "--depth", "0")...), "1 page,")
}

func TestIncludeExcludeAndOnly(t *testing.T) {
	t.Parallel()
	s, db := serve(t, crawltest.Shop{Products: 30}), storetest.SQLite(t)
	websift(t, 0, crawlArgs(t, db, s.URL, "--include", "^/list/", "--include", `/product/\d$`, "--exclude", "/product/[2-8]", "--only", "9$")...)
	equal(t, sorted(s.asked("/product")), []string{"/product/1", "/product/9"})
	equal(t, names(t, db), []string{crawltest.Name(9)})
}

func TestFailuresAreCountedAndTriedAgain(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		var mended atomic.Bool
		s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/busy" && !mended.Load():
				http.Error(w, "later", http.StatusInternalServerError)
			case r.URL.Path == "/data":
				w.Header().Set("Content-Type", "application/pdf")
			default:
				pages{"/": links("/busy", "/gone", "/loop", "/data", "/good"), "/busy": item("Busy"), "/good": item("Good"), "/loop": "-> /pool", "/pool": "-> /loop"}.ServeHTTP(w, r)
			}
		}))
		args := crawlArgs(t, db, s.URL)
		contains(t, websift(t, 0, args...), "2 pages, 1 record, 3 failed, 1 skipped", "1 failed HTTP 500", "1 failed HTTP 404", "1 failed too many redirects", "1 skipped not a page")
		mended.Store(true)
		contains(t, websift(t, 0, args...), "3 pages, 2 records, 2 failed")
		equal(t, len(s.asked("/gone")), 1)
	})
}

func TestStalledAndSwollenPagesStopNoOther(t *testing.T) {
	t.Parallel()
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/stalled":
			fmt.Fprint(w, "<html>"+item("Half"))
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		case "/bomb":
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "gzip")
			zip := gzip.NewWriter(w)
			fmt.Fprint(zip, item("Bomb"), strings.Repeat(" ", 1<<20))
			zip.Close()
		default:
			pages{"/": links("/stalled", "/bomb", "/deep", "/good"), "/deep": strings.Repeat("<div>", 600), "/good": item("Good Copper Kettle") + "<button>Add to cart</button>"}.ServeHTTP(w, r)
		}
	}))
	output := websift(t, 0, "crawl", s.URL, "--db", storetest.SQLite(t), "--delay", "0", "--retries", "0", "--timeout", "5s", "--max-page-size", "100KB")
	contains(t, output, "2 pages, 1 product, 3 failed", "1 failed timeout", "1 failed too large", "1 failed unreadable page")
}

func TestLongRetryAfterPutsTheJobOff(t *testing.T) {
	t.Parallel()
	var refused atomic.Bool
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/a" && !refused.Swap(true) {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		pages{"/": links("/a"), "/a": item("A")}.ServeHTTP(w, r)
	}))
	contains(t, websift(t, 0, crawlArgs(t, storetest.SQLite(t), s.URL, "--retries", "3", "--max-wait", "10ms")...), "waiting that long", "2 pages, 1 record (")
}

func TestFollowAndRender(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/":      `<body><script>document.body.innerHTML = '<a href="/fi' + 'lm">film</a>'</script>`,
		"/film":  `<h1>Faust</h1><a href="/maker">maker</a>`,
		"/maker": `<body><script>document.body.innerHTML = '<h2>Mur' + 'nau</h2>'</script>`,
	})
	maker := strings.ReplaceAll(writeFile(t, "maker.sift", "<h2><variable name=name></h2>"), `\`, "/")
	film := writeFile(t, "film.sift", `<h1><variable name=title></h1><a bind:href=maker follow:href="`+maker+`">`)
	db := storetest.SQLite(t)
	websift(t, 0, "crawl", s.URL, "--db", db, "--delay", "0", "--template", film, "--render", "--chromium", browsertest.Path(t))
	equal(t, column[string](t, db, "SELECT fields FROM records"), []string{`{"title":"Faust","maker":{"name":"Murnau"}}`})
}

func TestPasswordsAreUsedButNotStored(t *testing.T) {
	t.Parallel()
	shop := crawltest.Shop{Products: 3}
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" || r.Header.Get("Cookie") != "session=opensesame" {
			http.Error(w, "who?", http.StatusUnauthorized)
			return
		}
		shop.ServeHTTP(w, r)
	}))
	db := storetest.SQLite(t)
	contains(t, websift(t, 2, crawlArgs(t, db, s.URL)...), "HTTP 401", "no page could be fetched")
	text := websift(t, 0, crawlArgs(t, db, strings.Replace(s.URL, "//", "//me:hunter2@", 1), "--cookie", "session=opensesame")...)
	wantWhole(t, db, shop)
	text += strings.Join(column[string](t, db, "SELECT settings || urls FROM crawls UNION SELECT url FROM pages UNION SELECT seed FROM crawl_sites"), "")
	for _, secret := range []string{"hunter2", "bWU6aHVudGVyMg", "opensesame"} {
		if strings.Contains(text, secret) {
			t.Errorf("%s shows in %s", secret, text)
		}
	}
}

func TestAShorterDelayHoldsAtOnce(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		s := serve(t, pages{"/": links("/a"), "/a": item("A")})
		websift(t, 1, crawlArgs(t, db, s.URL, "--no-sitemaps", "--delay", "1d", "--max-pages", "1")...)
		websift(t, 0, crawlArgs(t, db, s.URL, "--no-sitemaps")...)
		equal(t, names(t, db), []string{"A"})
	})
}

func TestASitemapOfAnotherSiteIsReported(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		other := serve(t, pages{"/a": item("A")})
		s := serve(t, pages{"/all.xml": "<urlset><url><loc>" + other.URL + "/a</loc></url></urlset>"})
		contains(t, websift(t, 2, crawlArgs(t, db, s.URL+"/all.xml")...), "1 skipped sitemap of another site", "it lists "+other.URL+"/a")
		equal(t, len(other.asked("/")), 0)
	})
}

func TestTheSummarySaysWhatASecondRunMends(t *testing.T) {
	t.Parallel()
	storetest.EachAddress(t, func(t *testing.T, db string) {
		s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/down" {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			pages{"/": item("A") + links("/down", "/gone")}.ServeHTTP(w, r)
		}))
		contains(t, websift(t, 0, crawlArgs(t, db, s.URL)...), "2 failed", "The same command tries 1 of the failed pages again.")
	})
}
