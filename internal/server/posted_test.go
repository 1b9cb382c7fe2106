package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	f := start(t, Config{})
	const template = "<li><a bind:href=link><variable name=title></a>"
	found := f.post(http.StatusOK, "/api/v1/match", object{
		"template": template, "all": true, "url": "https://films.example/list",
		"html": `<meta charset=windows-1252><li><a href=1>Amélie</a><li><a href=2>M</a>`,
	})
	expect(t, found.at("records", 0, "fields", "title"), "Amélie")
	expect(t, found.at("records", 1, "fields", "link"), "https://films.example/2")

	missed := f.post(http.StatusOK, "/api/v1/match", "\ufeff"+`{"template": "`+template+`", "html": "<li><b>M</b>"}`)
	expect(t, missed.at("records"), "[]")
	expectIn(t, missed.at("failures", 0), "<a")

	expectIn(t, f.post(http.StatusUnprocessableEntity, "/api/v1/match", object{"template": "<optional>", "html": "<p>"}).at("error"), "template:1:")
	for body, cause := range map[string]string{
		"":                                    "empty",
		"<html>":                              "JSON",
		"[]":                                  "the body cannot be a JSON array",
		`{"html": 1}`:                         "html cannot be a JSON number",
		`{"page": "<p>"}`:                     `"page"`,
		`{"html": "<p>"} {}`:                  "follows",
		`{"html": "<p>"}`:                     "template is missing",
		`{"html": "<p>", "url": "films/1.x"}`: "http://",
	} {
		expectIn(t, f.post(http.StatusBadRequest, "/api/v1/match", body).at("error"), cause)
	}
}

func TestTooMuchMatchingIsRefused(t *testing.T) {
	f := start(t, Config{})
	html := strings.Repeat("<p>x", 100_000)
	for template, cause := range map[string]string{
		"<repeated min=20000><p><variable></repeated>":                    "steps",
		`<variable name=x sub="s/./` + strings.Repeat("&", 5000) + `/g">`: "substitutions",
	} {
		expectIn(t, f.post(http.StatusUnprocessableEntity, "/api/v1/match", object{"template": template, "html": html}).at("error"), cause)
	}
}

func TestNothingPostedIsFetched(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("fetched %s", r.URL) }))
	defer site.Close()
	f := start(t, Config{})
	html := fmt.Sprintf(`<a href="%s/next">%[1]s</a><img src="%[1]s/image">`, site.URL)
	for _, template := range []string{
		`<a bind:href=next follow:href="other.sift">`,
		`<optional><a><variable name=next type=url follow="other.sift"></optional>`,
	} {
		refused := f.post(http.StatusUnprocessableEntity, "/api/v1/match", object{"template": template, "html": html, "url": site.URL})
		expectIn(t, refused.at("error"), "cannot use follow")
	}
	f.post(http.StatusOK, "/api/v1/products", object{"html": html, "url": site.URL})
	expectIn(t, f.post(http.StatusBadRequest, "/api/v1/products", object{"url": site.URL}).at("error"), "never fetches")
	f.post(http.StatusBadRequest, "/api/v1/learn", object{"pages": []object{{"url": site.URL}}})
}

func TestProducts(t *testing.T) {
	f := start(t, Config{})
	html := "<h1>Kitchen</h1><ul>"
	for i, name := range []string{"Café Press 1 l", "Iron Kettle", "Copper Pan 24 cm", "Oak Board"} {
		html += fmt.Sprintf(`<li class=product><a href="/p/%d">%s</a> <span class=price>£%d.50</span></li>`, i, name, 20+i)
	}
	found := f.post(http.StatusOK, "/api/v1/products", object{"html": html, "url": "https://shop.example/kitchen"})
	expect(t, found.at("products", 1, "name")+found.at("products", 1, "price"), "Iron Kettle21.50")

	latin := strings.NewReplacer("é", "\xe9", "£", "\xa3").Replace(html)
	found = f.post(http.StatusOK, "/api/v1/products?url=https://shop.example/", latin, "Content-Type", "text/html; charset=iso-8859-1")
	expect(t, found.at("products", 0, "name"), "Café Press 1 l")
	expect(t, found.at("products", 0, "url"), "https://shop.example/p/0")
	expect(t, f.post(http.StatusOK, "/api/v1/products", object{"html": "<p>Nothing for sale"}).at("products"), "[]")
}

func TestLearn(t *testing.T) {
	f := start(t, Config{})
	film := func(title string, year int) string {
		return fmt.Sprintf("<html><body><nav>Films</nav><h1 class=title>%s</h1><p>Year: <b class=year>%d</b></p></body></html>", title, year)
	}
	pages := []object{{"html": film("Metropolis", 1927)}, {"html": film("Nosferatu", 1922)}, {"html": film("Sunrise", 1928)}}

	learned := f.post(http.StatusOK, "/api/v1/learn", object{"pages": pages, "examples": []object{{"source": "2", "fields": object{"name": "Nosferatu"}}}})
	expect(t, learned.at("records", 2, "fields", "name"), "Sunrise")
	reused := f.post(http.StatusOK, "/api/v1/match", object{"template": learned.at("template"), "html": film("Vampyr", 1932)})
	expect(t, reused.at("records", 0, "fields", "name"), "Vampyr")

	guessed := f.post(http.StatusOK, "/api/v1/learn", object{"pages": pages})
	expectIn(t, guessed.at("records", 1, "fields"), "Nosferatu")

	f.post(http.StatusBadRequest, "/api/v1/learn", object{})
	f.post(http.StatusBadRequest, "/api/v1/learn", object{"pages": pages, "examples": []object{{"source": "9", "fields": object{"name": "M"}}}})
	f.post(http.StatusUnprocessableEntity, "/api/v1/learn", object{"pages": pages, "examples": []object{{"fields": object{"name": "Zzyzx"}}}})
}

func TestMistakenRequestsNameTheCause(t *testing.T) {
	f := start(t, Config{})
	for _, c := range []struct{ path, body, want string }{
		{"/api/v1/products?url=https://shop.example/", "<h1>Kitchen</h1>", "Content-Type: text/html"},
		{"/api/v1/match", `{"template": "<h1><variable name=a></h1>", "html": "<h1>Caf` + "\xe9" + `</h1>"}`, "not UTF-8"},
		{"/api/v1/match", `{"htm": "<h1>"}`, `unknown key "htm"`},
	} {
		expectIn(t, f.post(http.StatusBadRequest, c.path, c.body).at("error"), c.want)
	}
	expectIn(t, f.get(http.StatusBadRequest, "/api/v1/search?currency=EUR&currency=USD").at("error"), "only once")
}

func TestWorkStopsBetweenStagesOnceTheCallerHasLeft(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	leave()
	for body, answer := range map[string]func(*http.Request) (any, error){
		`{"template": "<h2>", "html": "<h1>A</h1>"}`:                  matchPosted,
		`{"pages": [{"html": "<h1>A</h1>"}, {"html": "<h1>B</h1>"}]}`: learnPosted,
	} {
		if _, err := answer(httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(body))); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", body, err)
		}
	}
}
