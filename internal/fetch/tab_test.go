package fetch

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/websift/websift/internal/browsertest"
	"github.com/websift/websift/internal/page"
)

// The cases share one browser and wait side by side. Cookies tell no port from
// another, so each case names its own.
func TestRenderedAsABrowserShowsIt(t *testing.T) {
	t.Parallel()
	path := browsertest.Path(t)
	client := newClient(t, func(s *Settings) { s.Render, s.Chromium, s.Cookies = true, path, []string{"given=1,2"} })
	for name, test := range map[string]func(*testing.T, *Client){
		"shadow roots": testShadowRoots, "cookies": testScriptsSeeCookies, "charset": testScriptsTakeThePagesCharset, "reload": testReloads,
		"429": testBusyHostIsLeftAlone, "answers": testAnswersJoinThePage, "routes": testRoutes,
		"button": testMoreButton, "scrolling": testScrolling, "failing list": testListThatBreaksOff,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, client)
		})
	}
}

func testShadowRoots(t *testing.T, client *Client) {
	s := newSite(t, routes{"/": ok(`<!doctype html><a-card><template shadowrootmode=closed><style>u{display:none}</style><u>old</u><h2><slot name=n>none</slot></h2></template><b slot=n>Cap</b><i>unslotted</i></a-card>
		<a-price></a-price><script>const root = document.querySelector("a-price").attachShadow({mode: "open"});
		root.innerHTML = "<span></span>"; root.firstChild.attachShadow({mode: "open"}).append("<" + 33 / 2)</script>`)})
	wantRendered(t, client, s.URL, `<a-card><u hidden="">old</u><h2><b slot="n">Cap</b></h2></a-card>
		<a-price><span>&lt;16.5</span></a-price>`)
}

func testScriptsSeeCookies(t *testing.T, client *Client) {
	s := newSite(t, routes{
		"/": func(w http.ResponseWriter, r *http.Request) {
			w.Header()["Set-Cookie"] = []string{"onTheWay=2", "locked=3; HttpOnly"}
			redirect("/p")(w, r)
		},
		"/p": script(`document.write(document.cookie.split("; ").filter(c => /^(given|onTheWay|locked)=/.test(c)).sort().join(" ") + ".")`),
	})
	wantRendered(t, client, s.URL, ">given=1,2 onTheWay=2.")
}

func testScriptsTakeThePagesCharset(t *testing.T, client *Client) {
	const source = "document.write('\xf7\xe0\xe9')"
	s := newSite(t, routes{
		"/":           ok("<p>\xff</p><script src=a.js></script>", "Content-Type", "text/html; charset=windows-1251"),
		"/ascii":      ok("<meta charset=windows-1251><script src=a.js></script>"),
		"/undeclared": ok("<p>\xff</p><script src=a.js></script>"),
		"/a.js":       ok(source, "Content-Type", "text/javascript"),
	})
	for _, path := range []string{"/", "/ascii"} {
		if p, _ := wantRendered(t, client, s.URL+path, "чай").Page(); !strings.Contains(string(p.HTML), "чай") || p.Encoding != "windows-1251" {
			t.Errorf("%s: %q in %q", path, p.HTML, p.Encoding)
		}
	}
	if p, _ := mustGet(t, client, Request{URL: s.URL + "/undeclared", AllowPrivate: true, Encoding: "windows-1251"}).Page(); !strings.Contains(string(p.HTML), "чай") {
		t.Errorf("with the encoding named: %q", p.HTML)
	}
}

func testReloads(t *testing.T, client *Client) {
	s := newSite(t, routes{
		"/storage": script(`if (sessionStorage.seen) document.write(6 * 7); else { sessionStorage.seen = 1; location.reload() }`),
		"/cookie": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("passed"); err == nil {
				ok("<p>welcome")(w, r)
			} else {
				script(`document.cookie = "passed=1"; location.href = location.href`)(w, r)
			}
		},
		"/always": script(`document.write(6 * 9); setTimeout(() => location.reload())`),
	})
	wantRendered(t, client, s.URL+"/storage", "42")
	wantRendered(t, client, s.URL+"/cookie", "welcome")
	wantRendered(t, client, s.URL+"/always", "54")
	s.wantRequests(t, "/always", 1+maxReloads)
}

func testBusyHostIsLeftAlone(t *testing.T, client *Client) {
	var refused atomic.Int64
	s := newSite(t, routes{
		"/": script(`fetch("/api").then(r => r.text()).then(text => document.body.append(text))`),
		"/api": func(w http.ResponseWriter, r *http.Request) {
			if refused.CompareAndSwap(0, time.Now().UnixNano()) {
				answer(429, "", "Retry-After", "1")(w, r)
			} else {
				ok(fmt.Sprint("waited: ", time.Since(time.Unix(0, refused.Load())) >= time.Second))(w, r)
			}
		},
		"/long": script(`fetch("/closed")`), "/closed": answer(429, "", "Retry-After", "3600"),
	})
	wantRendered(t, client, s.URL, "waited: true")
	mustGet(t, client, Typed(s.URL+"/long"))
	wantFailure(t, client, Typed(s.URL), "HTTP 429")
	s.wantRequests(t, "/", 1)
}

func testAnswersJoinThePage(t *testing.T, client *Client) {
	const data = `{"name": "Kettle"}`
	s := newSite(t, routes{
		"/":    ok(`<link rel=stylesheet href=a.css><script>for (const path of ["/api", "/api", "/text", "/absent"]) fetch(path)</script>`),
		"/api": ok(data, "Content-Type", "application/json"), "/text": ok("<p>"), "/a.css": ok("p{}", "Content-Type", "text/css"),
	})
	p, _ := wantRendered(t, client, s.URL, page.AnswerAttribute+`="`+s.URL+`/api">`+data).Page()
	if n := strings.Count(string(p.HTML), page.AnswerAttribute); n != 1 || string(p.Sheets("a.css", false)) != "p{}" {
		t.Errorf("%d answers, and the sheet %q", n, p.Sheets("a.css", false))
	}
	// An answer that is asked for directly does not go through the browser's viewer.
	wantBody(t, client, s.URL+"/api", data)
}

func testRoutes(t *testing.T, client *Client) {
	s := newSite(t, routes{"/": script(`document.write("at " + location.hash)`)})
	for fragment, kept := range map[string]string{"#/item/1": "#/item/1", "#!item": "#!item", "#top": ""} {
		if got := wantRendered(t, client, s.URL+"/"+fragment, "at "+fragment).URL; got != s.URL+"/"+kept {
			t.Errorf("%s is at %s", fragment, got)
		}
	}
}

// growingList serves 4 rows at a time, 12 in all, to a page whose trigger calls load.
func growingList(t *testing.T, trigger string, failAt int) *site {
	return newSite(t, routes{
		"/": ok(`<!doctype html><meta charset=utf-8><style>li{height:400px}</style><nav><button onclick="document.body.remove()">More</button></nav><ul></ul>` + trigger + `<script>
			let next = 0, busy = false;
			async function load() {
				if (busy || next == 12) return;
				busy = true;
				const rows = await (await fetch("/rows?from=" + next)).json();
				for (const n of rows) document.querySelector("ul").insertAdjacentHTML("beforeend", "<li><a href=/" + n + ">row " + n + "</a>");
				next += 4, busy = false;
				if (next == 12) document.querySelector("ul + button")?.remove();
			}
			load()</script>`),
		"/rows": func(w http.ResponseWriter, r *http.Request) {
			if n, _ := strconv.Atoi(r.FormValue("from")); n == failAt {
				answer(500, "")(w, r)
			} else {
				ok(fmt.Sprintf("[%d,%d,%d,%d]", n, n+1, n+2, n+3))(w, r)
			}
		},
	})
}

func wantRows(t *testing.T, client *Client, s *site, more, rows int, hasMore bool) {
	t.Helper()
	response := mustGet(t, client, Request{URL: s.URL, AllowPrivate: true, More: more})
	if got := len(regexp.MustCompile(`>row \d+<`).FindAll(response.Body, -1)); got != rows || response.HasMore != hasMore || response.Loads != rows/4-1 {
		t.Errorf("with More %d: %d rows in %d loads, HasMore %v", more, got, response.Loads, response.HasMore)
	}
}

func testMoreButton(t *testing.T, client *Client) {
	s := growingList(t, `<button onclick="load()">Weitere Artikel laden (8)</button>`, -1)
	wantRows(t, client, s, 0, 4, true)
	wantRows(t, client, s, 1, 8, true)
	wantRows(t, client, s, 9, 12, false)
}

func testScrolling(t *testing.T, client *Client) {
	const sentinel = `<p id=end>…</p><script>new IntersectionObserver(([e]) => e.isIntersecting && load()).observe(end)</script>`
	wantRows(t, client, growingList(t, sentinel, -1), 9, 12, false)
}

func testListThatBreaksOff(t *testing.T, client *Client) {
	wantRows(t, client, growingList(t, `<button onclick="load()">Load more</button>`, 8), 9, 8, true)
}
