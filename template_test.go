package websift_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/websift/websift"
)

func ExampleTemplate_Match() {
	film := websift.MustCompile(`<h1><variable name=title></h1>
		<ul><repeated><li><variable name=genres></repeated></ul>`)
	record, err := film.Match(websift.Page{
		Source: "1.html",
		HTML:   []byte(`<h1>Marmalade &amp; Thunder</h1><ul><li>Comedy<li>Family</ul>`),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(record.Fields["title"], record.Fields["genres"])
	// Output: Marmalade & Thunder [Comedy Family]
}

func ExampleTemplate_Match_noMatch() {
	film := websift.MustCompile(`<h1><variable name=title></h1>`)
	_, err := film.Match(websift.Page{Source: "2.html", HTML: []byte(`<h2>Not found</h2>`)})
	fmt.Println(errors.Is(err, websift.ErrNoMatch))
	fmt.Println(err)
	// Output:
	// true
	// 2.html: no match
	// template:1:1: the page has no <h1>
	//     <h1><variable name=title></h1>
	//     ^
}

func ExampleTemplate_MatchAll() {
	offer := websift.MustCompile(`<a bind:href=link><variable name=price type=price></a>`)
	records, err := offer.MatchAll(websift.Page{
		URL:  "https://shop.example/pots/",
		HTML: []byte(`<a href="small">12,50 €</a> <a href="/large">19.00</a>`),
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, record := range records {
		if err := json.NewEncoder(os.Stdout).Encode(record.Fields); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// {"link":"https://shop.example/pots/small","price":{"amount":"12.50","currency":"EUR"}}
	// {"link":"https://shop.example/large","price":{"amount":"19.00","currency":null}}
}

func ExampleCompile() {
	_, err := websift.Compile(`<p><variable name=text allowed_tag=b></p>`)
	fmt.Println(err)
	// Output:
	// template:1:24: <variable> has no attribute allowed_tag
	//     <p><variable name=text allowed_tag=b></p>
	//                            ^ did you mean allowed_tags?
}

func TestMatchDecodesPages(t *testing.T) {
	template := websift.MustCompile(`<p><variable name=v>`)
	for _, page := range []websift.Page{
		{HTML: []byte("<meta charset=iso-8859-1><p>caf\xe9</p>")},
		{HTML: []byte("<p>caf\xe9"), Encoding: "text/html; charset=windows-1252"},
		{HTML: []byte("\ufeff<p>café")},
	} {
		if record, err := template.Match(page); err != nil || record.Fields["v"] != "café" {
			t.Errorf("%q gives %v, %v", page.HTML, record.Fields, err)
		}
	}
	if _, err := template.Match(websift.Page{}); err == nil || errors.Is(err, websift.ErrNoMatch) {
		t.Errorf("an empty page gives %v", err)
	}
}
