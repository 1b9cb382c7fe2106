package studio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/websift/websift/internal/page"
)

// largePages returns 40 pages of 300 KB: the example films, between long menus
// that are the same on each and reviews that are not.
func largePages(b *testing.B) (pages []page.Page) {
	const size = 300_000
	all := films(b)
	for n := range 40 {
		var menu, reviews bytes.Buffer
		for i := 0; menu.Len()+reviews.Len() < size; i++ {
			fmt.Fprintf(&menu, `<li class="entry level-%d"><a href="/topics/%d" data-track="menu-%[2]d"><span>Topic %[2]d</span></a></li>`, i%3, i)
			fmt.Fprintf(&reviews, `<div class=review id=r%d><a class=reader href="/readers/%[1]d">Reader %[1]d</a><span class=stars>%d</span>`+
				`<p>Seen %d times, and the scene at minute %d still stays with me for days afterwards.</p></div>`, n*1000+i, (n+i)%10, n+2, i)
		}
		html := bytes.Replace(all[n%len(all)].HTML, []byte("<main>"), fmt.Appendf(nil, "<ul class=menu>%s</ul><main>", &menu), 1)
		html = bytes.Replace(html, []byte("</main>"), fmt.Appendf(nil, "<section class=reviews>%s</section></main>", &reviews), 1)
		pages = append(pages, page.Page{Source: fmt.Sprintf("%d.html", n), HTML: html})
	}
	return pages
}

// BenchmarkClick times all that the server does between a click and the new
// table: learning, matching every page, and the three answers in JSON.
func BenchmarkClick(b *testing.B) {
	s, err := New(b.Context(), Config{Pages: largePages(b)})
	if err != nil {
		b.Fatal(err)
	}
	guess := s.draft().text
	for _, c := range []struct {
		name, template string
		before         []string
		text, as       string
	}{
		{name: "field", text: "14 March 1987"},
		{name: "field beside the guess", template: guess, text: "Reader 7", as: "field"},
		{name: "list", before: []string{"Marta Quillfeather"}, text: "Neve Ostrander"},
		{name: "column", before: []string{"Marta Quillfeather", "Neve Ostrander"}, text: "Odile"},
		{name: "correction", before: []string{"Portugal"}, text: "Ilse Varnhagen", as: "value"},
	} {
		b.Run(c.name, func(b *testing.B) {
			d := desk{b, s}
			d.must(action{Op: "text", Text: c.template})
			click := d.clickOn(0, c.text)
			click.As, click.Path, click.Force = c.as, d.clicks(0, c.before...).Field, true
			body, _ := json.Marshal(click)
			for b.Loop() {
				d.answers(http.StatusOK, "That ", d.request("/api/do", string(body)))
				d.answers(http.StatusOK, "marks", d.request("/api/pages/0", ""))
				d.answers(http.StatusOK, "[", d.request("/api/pages/0/problems", ""))
				b.StopTimer()
				d.must(action{Op: "undo"})
				b.StartTimer()
			}
		})
	}
}
