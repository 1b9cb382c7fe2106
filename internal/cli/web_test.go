package cli

import (
	"compress/gzip"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/websift/websift/internal/browsertest"
)

// TestWeb runs testdata/web/*.txtar, each against its own loopback site.
func TestWeb(t *testing.T) { runWebScripts(t, "testdata/web", "") }

func TestRenderedInputs(t *testing.T) { runWebScripts(t, "testdata/render", browsertest.Path(t)) }

// runWebScripts serves a script's site/ folder at $SITE. The script command
// "expand FILE" replaces the variables in a file, and a file site/down takes
// the site down.
func runWebScripts(t *testing.T, dir, chromium string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			server := httptest.NewServer(troubledSite(env.WorkDir + "/site"))
			env.Defer(server.Close)
			env.Setenv("SITE", server.URL)
			env.Setenv("HOST", server.Listener.Addr().String())
			if chromium != "" {
				// The browser needs a home, and a short path for its socket.
				env.Setenv("WEBSIFT_CHROMIUM", chromium)
				env.Setenv("HOME", env.WorkDir)
				env.Setenv("TMPDIR", os.TempDir())
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus,
			"expand": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
			},
		},
	})
}

func troubledSite(dir string) http.Handler {
	var busy atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, err := os.Stat(dir + "/down")
		switch path := r.URL.Path; {
		case err == nil || path == "/500":
			w.WriteHeader(http.StatusInternalServerError)
		case path == "/429" && busy.Add(1) == 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case path == "/429":
			_, _ = io.WriteString(w, "<h1>served at last</h1>")
		case path == "/stalled":
			_, _ = io.WriteString(w, "<h1>only the start</h1>")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case path == "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case path == "/moved":
			http.Redirect(w, r, "/films/1.html", http.StatusFound)
		case path == "/bomb":
			w.Header().Set("Content-Encoding", "gzip")
			endless, chunk := gzip.NewWriter(w), []byte(strings.Repeat("<h1>boom</h1>", 1<<16))
			for err = nil; err == nil && r.Context().Err() == nil; {
				_, err = endless.Write(chunk)
			}
		case path == "/form":
			form, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, "<h1>%s %s</h1>", r.Method, html.EscapeString(string(form)))
		case path == "/echo":
			fmt.Fprintf(w, "<h1>%s|%s|%s</h1>", r.UserAgent(), r.Header.Get("X-Key"), r.Header.Get("Cookie"))
		default:
			http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
		}
	})
}
