package induce

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func townPage(i int, more string) string {
	return fmt.Sprintf(`<title>Ward %[1]d - Towns</title><h1>Ward %[1]d</h1><dl><dt>Mayor</dt><dd>%[2]cson</dd><dt>Area</dt><dd>%[1]d.5</dd>`+
		`<dt>Twins</dt><dd>%[2]cville</dd>%[3]s</dl>`, i, 'A'+i, more)
}

func TestWhatOnePageOfManyShows(t *testing.T) {
	for _, c := range []struct {
		name       string
		pages      int
		more, want string
	}{
		{"a label on one page of two", 2, `<dt>Motto</dt><dd>Onward</dd>`, `"twins":"Aville","motto":"Onward"}`},
		{"a label on one page of twelve", 12, `<dt>Motto</dt><dd>Onward</dd>`, `"twins":"Aville","motto":"Onward"}`},
		{"a second value", 12, `<dd>Lille</dd>`, `"twins":["Aville","Lille"]}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			pages := []string{townPage(0, c.more)}
			for i := 1; i < c.pages; i++ {
				pages = append(pages, townPage(i, ""))
			}
			learnFrom(t, Options{}, pages...).expect(t, pages[0], `{"title":"Ward 0","mayor":"Ason","area":"0.5",`+c.want)
		})
	}
}

func TestErrorPageWithTheSitesTitle(t *testing.T) {
	l := learnFrom(t, Options{}, townPage(0, ""), townPage(1, ""), townPage(2, ""), `<title>404 - Towns</title><h1>Not found</h1>`)
	if !slices.Equal(l.Strays, []string{"4.html"}) {
		t.Errorf("strays are %q\n%s", l.Strays, l.text)
	}
}

func TestListsKeepTheirColumnsWhereAllFit(t *testing.T) {
	side := func(name string, songs ...string) string {
		return `<div class=side><h2>` + name + `</h2><ol class=tracks>` + each(`<li><span class=song>{1}</span> <span class=length>{2}</span></li>`, songs...) + `</ol></div>`
	}
	pages := []string{
		`<h1>Tides</h1>` + side("Ebb", "Shore¦2:10", "Salt¦3:11", "Kelp¦1:12") + side("Flow", "Wave¦4:13"),
		`<h1>Hills</h1>` + side("Up", "Crag¦2:20", "Scree¦3:21") + side("Top", "Cairn¦5:22", "Mist¦1:23") + side("Down", "Beck¦4:24"),
		`<h1>Roads</h1>` + side("Out", "Tar¦2:30", "Dust¦3:31"),
	}
	learnFrom(t, Options{}, pages...).expect(t, pages[2],
		`{"title":"Roads","items":[{"title":"Out","tracks":[{"title":"Tar","length":"2:30"},{"title":"Dust","length":"3:31"}]}]}`)
}

func TestRoleInBracketsNamesAValue(t *testing.T) {
	pages := fill(`<h1>{1}</h1><div><a>{2}</a> (Author)</div>`, "Salt¦Ann Hale", "Ash¦Bo Reed", "Tin¦Cy Marsh")
	learnFrom(t, Options{}, pages...).expect(t, pages[0], `{"title":"Salt","author":"Ann Hale"}`)
}

func TestLongFactSheetHasALineAField(t *testing.T) {
	const facts = 50
	var pages []string
	for page := range 4 {
		html := fmt.Sprintf("<h1>Island %d</h1><dl>", page)
		for n := range facts {
			html += fmt.Sprintf("<dt>Length of the coast in region %c%c</dt><dd>as surveyed %d by the office of charts</dd>", 'a'+n/26, 'a'+n%26, 100*n+page)
		}
		pages = append(pages, html+"</dl>")
	}
	l := learnFrom(t, Options{}, pages...)
	if lines := strings.Count(l.text, "\n"); len(l.Fields) < facts || lines != len(l.Fields)+1 {
		t.Errorf("%d fields on %d lines:\n%s", len(l.Fields), lines, l.text)
	}
}
