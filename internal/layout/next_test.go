package layout

import (
	"testing"

	"github.com/websift/websift/internal/page"
)

func TestNextPage(t *testing.T) {
	const site = "https://example.com"
	for _, c := range []struct{ name, at, html, want string }{
		{"a word", "/jobs", `<a href="/jobs?page=2">Next</a>`, "/jobs?page=2"},
		{"another language", "/jobs", `<a href="/jobs/seite/2">Nächste Seite »</a>`, "/jobs/seite/2"},
		{"the head", "/a", `<link rel=next href="/a/2">`, "/a/2"},
		{"a cursor", "/feed?after=k1", `<a href="?after=zq">Older</a>`, "/feed?after=zq"},
		{"numbers alone", "/t/3", `<p><a href=/t/2>2</a> <b>3</b> <a href=/t/4>4</a> <a href=/t/5>5</a>`, "/t/4"},
		{"a marked link", "/t", `<ul><li class=active><a href=/t1>1</a><li><a href=/t2>2</a></ul>`, "/t2"},
		{"an icon", "/s?p=2", `<a href="?p=1"><i class="icon-left"></i></a><a href="?p=3"><i class="icon-right"></i></a>`, "/s?p=3"},
		{"an arrow before the last", "/s", `<div class=pager><a href="?page=2">›</a> <a href="?page=9">»</a></div>`, "/s?page=2"},
		{"a label", "/s", `<a href="/s/b" aria-label="Go to next page"><svg></svg></a>`, "/s/b"},
		{"more", "/news", `<a href="?p=2">More</a> <a href="/about">Show more</a>`, "/news?p=2"},
		{"the last page", "/t/3", `<div class=pager><a href=/t/1>1</a> <a href=/t/2>2</a> <b>3</b> <a class=disabled href=/t/4>Next</a></div>`, ""},
		{"itself", "/t?page=3", `<a href="?page=3#top">Next</a>`, ""},
		{"a script", "/t", `<a href="javascript:go(2)">Next</a> <a href="#">Next</a>`, ""},
		{"the next post", "/on-bees", `<a rel=next href="/on-wasps">Next post</a>`, ""},
		{"the next post's title", "/on-bees", `<a rel=next href="/why-wasps-build-nests">Wasps</a>`, ""},
		{"a calendar", "/events", `<a href="?m=5">Next month</a><table><tr><td>1<td><a href=/day/2>2</a></table>`, ""},
		{"a phrase", "/shop", `<a href="/delivery">Next day delivery</a>`, ""},
		{"another site", "/shop", `<a href="https://example.org/?page=2">Next</a>`, ""},
	} {
		_, got := Read(page.Page{URL: site + c.at, HTML: []byte(c.html)}).NextPage()
		if c.want != "" {
			c.want = site + c.want
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if _, got := Read(page.Page{HTML: []byte(`<a href="list-2.html">Next</a>`)}).NextPage(); got != "list-2.html" {
		t.Errorf("with no address: got %q", got)
	}
}
