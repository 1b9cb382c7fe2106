package lesson

import (
	"errors"
	"fmt"
	"testing"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
)

func add(t *testing.T, l *Lesson, address, body string) {
	t.Helper()
	p := page.Page{Source: "-", URL: address, HTML: []byte(body)}
	result, err := product.Find(p, nil, product.Options{})
	if err != nil {
		t.Fatal(err)
	}
	l.Add(p, result)
}

func TestTemplateGivesTheProductsOfOneShop(t *testing.T) {
	body := "<ul>"
	for i, name := range []string{"Oak Dibber", "Steel Soil Rake", "Cedar Nest Box"} {
		body += fmt.Sprintf(`<li><img src="%d.jpg"><a href="p%[1]d" title="%s">%.7[2]s…</a><p class="price">$2%[1]d<sup>50</sup></p>`, i, name)
	}
	var l Lesson
	add(t, &l, "https://shop.example/", body)
	add(t, &l, "https://other.example/", body)
	_, got, err := l.Template(t.Context())
	want := Report{Site: "shop.example", Kind: product.Listing, OtherSites: true, Pages: 1, Products: 3, Given: 3}
	if err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestNothingToLearn(t *testing.T) {
	var l Lesson
	add(t, &l, "", "<h1>About us</h1>")
	if _, _, err := l.Template(t.Context()); !errors.Is(err, ErrNothing) {
		t.Errorf("got %v", err)
	}
}
