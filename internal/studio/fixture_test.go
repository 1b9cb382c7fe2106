package studio

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/websift/websift/internal/page"
)

const filmsFolder = "../../examples/films"

// A desk is a session under test.
type desk struct {
	testing.TB
	*Session
}

func films(t testing.TB) (pages []page.Page) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(filmsFolder, "*.html"))
	for _, path := range paths {
		html, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page.Page{Source: path, HTML: html})
	}
	return pages
}

func pagesOf(bodies ...string) (pages []page.Page) {
	for i, body := range bodies {
		pages = append(pages, page.Page{Source: fmt.Sprintf("site/%d.html", i+1), HTML: []byte(body)})
	}
	return pages
}

// shelf lists things, each given as "name price".
func shelf(things ...string) string {
	var items strings.Builder
	for _, thing := range things {
		name, price, _ := strings.Cut(thing, " ")
		fmt.Fprintf(&items, `<li class=tile><h3><a href="/p/%s">%s</a></h3><img src="/%[1]s.png" width=20 height=20><p class=price>%[3]s</p></li>`,
			strings.ToLower(name), name, price)
	}
	return `<h1>Kitchen</h1><ul class=goods>` + items.String() + `</ul><footer><p>Prices include tax</p></footer>`
}

// guessing starts a session on its opening guess.
func guessing(t testing.TB, pages []page.Page) desk {
	t.Helper()
	s, err := New(t.Context(), Config{Pages: pages, Folder: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return desk{t, s}
}

// open starts a session and types a template, which may be "", over its guess.
func open(t testing.TB, pages []page.Page, template string) desk {
	t.Helper()
	d := guessing(t, pages)
	d.must(action{Op: "text", Text: template})
	return d
}

func (d desk) must(a action) reply {
	d.Helper()
	r, err := d.do(d.Context(), a)
	if err != nil {
		d.Fatalf("%+v: %v\n%s", a, err, d.draft().text)
	}
	return r
}

// refuses checks that an action fails for a reason, and changes nothing.
func (d desk) refuses(a action, reason string) {
	d.Helper()
	text, at := d.draft().text, d.at
	if _, err := d.do(d.Context(), a); err == nil || !strings.Contains(err.Error(), reason) {
		d.Errorf("%+v: got error %v, want %q", a, err, reason)
	}
	if d.draft().text != text || d.at != at {
		d.Errorf("%+v was refused, but changed the draft", a)
	}
}

// clickOn returns a click on the first text of a page that equals the given one.
func (d desk) clickOn(page int, text string) action {
	d.Helper()
	doc := d.sheets[page].doc
	for i := range doc.Len() {
		if doc.HasText(i, text) {
			return action{Op: "point", Page: page, Element: i}
		}
	}
	d.Fatalf("page %d has no text %q", page, text)
	return action{}
}

// clicks clicks texts in turn, each with the field of the last one selected.
func (d desk) clicks(page int, texts ...string) (r reply) {
	d.Helper()
	for _, text := range texts {
		a := d.clickOn(page, text)
		a.Path = r.Field
		r = d.must(a)
	}
	return r
}

func (d desk) corrects(page int, path, text string) reply {
	d.Helper()
	return d.must(d.correction(page, path, text))
}

func (d desk) correction(page int, path, text string) action {
	d.Helper()
	a := d.clickOn(page, text)
	a.As, a.Path = "value", path
	return a
}

// asks checks that an action changes nothing but asks a question, and returns the choices.
func (d desk) asks(a action, words string) []offer {
	d.Helper()
	text := d.draft().text
	_, err := d.do(d.Context(), a)
	q, ok := errors.AsType[*question](err)
	if !ok || !strings.Contains(q.Message, words) {
		d.Fatalf("%+v: got %v, want a question with %q\n%s", a, err, words, d.draft().text)
	}
	d.reads(text)
	return q.Offers
}

// has checks a field's values: "," parts those of a page, and "|" the pages.
func (d desk) has(path, want string) {
	d.Helper()
	if _, ok := d.outcome.fields[path]; !ok {
		d.Fatalf("there is no field %s\n%s", path, d.draft().text)
	}
	var pages []string
	for page := range d.sheets {
		var texts []string
		for _, value := range d.outcome.values(page, path) {
			texts = append(texts, display(value))
		}
		pages = append(pages, strings.Join(texts, ","))
	}
	if got := strings.Join(pages, "|"); got != want {
		d.Errorf("%s is %q, want %q\n%s", path, got, want, d.draft().text)
	}
}

func (d desk) hasFields(want string) {
	d.Helper()
	var paths []string
	for _, f := range d.state().Fields {
		paths = append(paths, f.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		d.Errorf("the fields are %q, want %q\n%s", got, want, d.draft().text)
	}
}

func (d desk) reads(want string) {
	d.Helper()
	if got := d.draft().text; got != want {
		d.Errorf("the template is\n%s\nwant\n%s", got, want)
	}
}

// offered returns the offer whose label starts with the given words.
func (d desk) offered(offers []offer, label string) action {
	d.Helper()
	for _, o := range offers {
		if strings.HasPrefix(o.Label, label) {
			return o.Action
		}
	}
	d.Fatalf("there is no offer %q among %+v", label, offers)
	return action{}
}

func (d desk) accept(offers []offer, label string) reply {
	d.Helper()
	return d.must(d.offered(offers, label))
}
