package studio

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/harvest"
)

const linkedRows = "<segment><h1><variable name=heading></segment>\n<segment><sift:each name=jobs><li><a bind:href=link><variable name=title></sift:each></segment>\n"

func TestNextPagesNameTheirList(t *testing.T) {
	d := open(t, pagesOf("<h1>Jobs</h1><li><a href=/1>Baker</a><li><a href=/2>Welder</a>"), linkedRows)
	if r := d.must(action{Op: "paginate"}); !r.Doubt || r.Total > 0 {
		t.Errorf("a page without a next one got the reply %+v", r)
	}
	d.hasFields("heading items items.link items.title")
	d.refuses(action{Op: "details"}, "start the studio with the list's address")
	d.must(action{Op: "rename", Path: "items", Text: "jobs"})
	d.must(action{Op: "paginate", As: "off"})
	d.reads(linkedRows)
}

func TestDetailsFollowTheirLinkField(t *testing.T) {
	const list = "<html><h1>Jobs</h1><li><a href=/1>Baker</a><li><a href=/2>Welder</a>"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprint(w, list)
		} else {
			fmt.Fprintf(w, "<html><h1>Job</h1><dl><dt>Hours</dt><dd>3%s a week</dd></dl>", r.URL.Path[1:])
		}
	}))
	t.Cleanup(server.Close)
	d := open(t, pagesOf(list), linkedRows)
	d.config.Gather = &harvest.Options{URLs: []string{server.URL}, Settings: crawl.DefaultSettings()}
	d.config.Gather.Settings.Fetch.Delay = 0
	d.must(action{Op: "details"})
	d.must(action{Op: "rename", Path: "items.link", Text: "page"})
	d.answers(http.StatusOK, "32 a week", d.request("/details/api/state", ""))
	d.answers(http.StatusOK, "Welder,Jobs,32 a week", d.request("/api/export", `{"format":"csv"}`))
}
