package fetch

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/websift/websift/internal/browsertest"
)

func script(source string) http.HandlerFunc {
	return ok("<!doctype html><body><script>" + source + "</script>")
}

func wantRendered(t *testing.T, client *Client, url, want string) *Response {
	t.Helper()
	response := mustGet(t, client, Typed(url))
	if !strings.Contains(string(response.Body), want) {
		t.Errorf("%s lacks %q:\n%s", url, want, response.Body)
	}
	return response
}

// The cases share one browser, which is slow to start.
func TestRender(t *testing.T) {
	t.Parallel()
	path := browsertest.Path(t)
	client := newClient(t, func(s *Settings) { s.Render, s.Chromium, s.Headers = true, path, []string{"X-Key: secret"} })
	var warnings sync.Map
	client.warn = func(message string) { warnings.Store(message, true) }

	t.Run("script-built page", func(t *testing.T) {
		other := newSite(t, routes{"/lib.js": ok(`const unit = "EUR"`, "Content-Type", "text/javascript", "Cache-Control", "max-age=60")})
		s := newSite(t, routes{
			"/": ok("<h1>caf\xe9</h1><img src=/photo.png><iframe src=/frame></iframe><script src="+other.URL+`/lib.js></script><script>
				alert("welcome");
				fetch("/old", {method: "POST", body: "kettle"}).then(r => r.text())
					.then(text => document.body.append(text + " " + unit + location.hash))</script>`,
				"Content-Type", "text/html; charset=iso-8859-1", "Set-Cookie", "session=1"),
			"/old": answer(307, "", "Location", "/api"),
			"/api": func(w http.ResponseWriter, r *http.Request) {
				name, _ := io.ReadAll(r.Body)
				time.Sleep(2 * quietTime)
				ok(compress(t, "gzip", string(name)+" 49"), "Content-Encoding", "gzip")(w, r)
			},
		})
		wantRendered(t, client, s.URL+"#offer", "kettle 49 EUR#offer")
		s.wantRequests(t, "/", 1)
		wantRendered(t, client, s.URL, "café")
		s.wantRequests(t, "/photo.png", 0)
		s.wantRequests(t, "/frame", 0)
		other.wantRequests(t, "/lib.js", 1)
		if header := s.requestsFor("/api")[0].Header; header.Get("X-Key") != "secret" || header.Get("Cookie") != "session=1" ||
			!strings.HasPrefix(header.Get("User-Agent"), "websift/") {
			t.Errorf("the site got %v", header)
		}
		if other.requestsFor("/lib.js")[0].Header.Get("X-Key") != "" {
			t.Error("the secret went to another host")
		}
	})

	t.Run("script redirects", func(t *testing.T) {
		s := newSite(t, routes{
			"/robots.txt": ok(noSecrets),
			"/":           script(`document.cookie = "js=yes"; location.replace("/next")`),
			"/next":       ok("arrived"),
			"/sneak":      script(`location = "/secret"`),
		})
		if got := wantRendered(t, client, s.URL, "arrived").URL; got != s.URL+"/next" {
			t.Errorf("final address %s", got)
		}
		if got := s.requestsFor("/next")[0].Header.Get("Cookie"); !strings.Contains(got, "js=yes") {
			t.Errorf("cookies %q", got)
		}
		wantFailure(t, client, Typed(s.URL+"/sneak"), "robots.txt")
		wantFailure(t, client, Typed(s.URL+"/gone"), "HTTP 404")
	})

	t.Run("size limit", func(t *testing.T) {
		s := newSite(t, routes{"/": script(`document.body.append("x".repeat(2000))`)})
		wantFailure(t, client, Request{URL: s.URL, AllowPrivate: true, MaxSize: 1000}, "too large")
	})

	t.Run("wait for", func(t *testing.T) {
		s := newSite(t, routes{"/": script(`setTimeout(() => document.body.attachShadow({mode: "open"}).innerHTML = "<p class=late>" + 6*7, 1500)`)})
		defer func(before Settings) { client.settings = before }(client.settings)
		client.settings.WaitFor = `p[class="late"]`
		wantRendered(t, client, s.URL, ">42<")
		client.settings.WaitFor = ">>"
		if failure := mustFail(t, client, Typed(s.URL), "browser"); !strings.Contains(failure.Error(), "not a valid CSS selector") {
			t.Error(failure)
		}
		client.settings.WaitFor, client.settings.Timeout = "#never", time.Second
		wantFailure(t, client, Typed(s.URL), "timeout")
	})

	t.Run("page that never rests", func(t *testing.T) {
		s := newSite(t, routes{
			"/clock": script(`setInterval(() => document.body.textContent = "tick".toUpperCase(), 10)`),
			"/hung":  script(`for (;;) {}`),
		})
		wantRendered(t, client, s.URL+"/clock", "TICK")
		defer func(before Settings) { client.settings = before }(client.settings)
		client.settings.Timeout = time.Second
		wantFailure(t, client, Typed(s.URL+"/hung"), "timeout")
	})

	t.Run("browser restarts", func(t *testing.T) {
		running := client.renderer.browser
		if err := chromedp.FromContext(running).Browser.Process().Kill(); err != nil {
			t.Fatal(err)
		}
		<-running.Done()
		wantRendered(t, client, newSite(t, routes{"/": script(`document.write(6*7)`)}).URL, "42")
	})

	t.Run("guard", func(t *testing.T) {
		inner := newSite(t, nil)
		public := newSite(t, routes{
			"/": ok(fmt.Sprintf(`<link rel=preconnect href=%[1]s><script src=%[1]s/a.js></script>
				<img src=%[1]s/b><iframe src=%[1]s/c></iframe><script>
				const worker = new Worker("/worker.js"), socket = new WebSocket("%[1]s".replace("http", "ws"));
				Promise.allSettled([
					fetch("%[1]s/d"), fetch("/out"),
					new Promise(done => socket.onerror = done), new Promise(done => worker.onmessage = worker.onerror = done),
				]).then(() => document.body.append(document.createElement("output")))</script>`, inner.URL)),
			"/worker.js": ok(`fetch("`+inner.URL+`/e").finally(() => postMessage(1))`, "Content-Type", "text/javascript"),
			"/out":       redirect(inner.URL),
			"/leave":     script(`location = "` + inner.URL + `"`),
		})
		treatAsPublic(client, public)
		client.settings.WaitFor = "output"
		wantRendered(t, client, public.URL, "<output>")
		wantFailure(t, client, Typed(public.URL+"/leave"), "private address")
		if n := inner.connections.Load(); n != 0 {
			t.Errorf("the private server was dialled %d times", n)
		}
		if _, warned := warnings.Load(public.URL + "/ needs " + inner.URL + "/d: " + errPrivate.Error()); !warned {
			t.Error("no warning of the refused request")
		}
	})
}
