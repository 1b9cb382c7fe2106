package induce

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// valuesOf returns one field of each item, with "-" for an absent one.
func valuesOf(fields record.Object, name string) string {
	var texts []string
	for _, item := range fields.Items("items") {
		value, _ := item.Get(name)
		if value == nil {
			value = "-"
		}
		texts = append(texts, fmt.Sprint(value))
	}
	return strings.Join(texts, "¦")
}

func TestTheListAndItsRoles(t *testing.T) {
	const long = " and it goes on for long enough to be what somebody had to say."
	post := func(who, day, text, replies string) string {
		return fmt.Sprintf(`<div class=node><div class=entry><p class=line><a class=who href=/user/%s>%[1]s</a> <time datetime=2026-01-0%s>%[2]s days ago</time></p>`+
			`<div class=md>%s</div><ul><li><a href=#r>Reply</a></ul></div><div class=kids>%s</div></div>`, who, day, text, replies)
	}
	story := `<article class=story><h3><a href=/{1}>{1} in May</a></h3><p>{1} is the news` + long + `</p></article>`
	for _, c := range []struct {
		name, page string
		want       map[string]string
	}{{
		name: "a nested thread",
		page: post("ann", "2", "<p>One"+long+"</p><p>More.</p>", post("bob", "3", "<p>Two"+long+"</p>", post("cy", "4", "<p>Three <b>too</b>"+long+"</p>", ""))) +
			post("di", "5", "<p>Four"+long+"</p>", post("ed", "6", "<p>Five"+long+"</p>", "")),
		want: map[string]string{
			"author": "ann¦bob¦cy¦di¦ed", "date": "2026-01-02¦2026-01-03¦2026-01-04¦2026-01-05¦2026-01-06",
			"text": "One" + long + " More.¦Two" + long + "¦Three too" + long + "¦Four" + long + "¦Five" + long,
		},
	}, {
		name: "sections and a lead story",
		page: `<h1>News</h1><div class=top><article class="story lead"><h2><a href=/Ferry>Ferry in May</a></h2><p>Ferry is the news` + long + `</p></article></div>` +
			`<section><h2>Town</h2>` + each(story, "Roof", "Otter", "Choir") + `</section><section><h2>Coast</h2>` + each(story, "Wall", "Tide", "Gull") + `</section>`,
		want: map[string]string{
			"title": "Ferry in May¦Roof in May¦Otter in May¦Choir in May¦Wall in May¦Tide in May¦Gull in May",
			"url":   "/Ferry¦/Roof¦/Otter¦/Choir¦/Wall¦/Tide¦/Gull",
		},
	}, {
		name: "a table before its references, with its links and without their marks",
		page: `<h1>Films</h1><table><tr><th>Film<th>Plot` + each(`<tr><td><a href=/{1}>{1}</a><td>About {1}.<sup><a href=#n{2}>[{2}]</a></sup>`, "Loop¦1", "Echo¦2", "Orbit¦3", "Twice¦4") +
			`</table><h2>References</h2><ol class=references>` +
			each(`<li><a href=#r{1}>^</a> <cite>Writer {1}. <a href=//e.example/{1}>Review number {1} of a film about time</a></cite>`, "1", "2", "3", "4", "5", "6", "7", "8") + `</ol>`,
		want: map[string]string{"film": "Loop¦Echo¦Orbit¦Twice", "url": "/Loop¦/Echo¦/Orbit¦/Twice", "plot": "About Loop.¦About Echo.¦About Orbit.¦About Twice."},
	}, {
		name: "a number and a flag before the title",
		page: each(`<div class=topic><h3><span class=num>{1}</span> {2} <a href=/t/{1}>{3}</a></h3><p>by <cite>{4}</cite></p></div>`,
			"1¦<font>Help!</font>¦Nozzle keeps clogging¦ann", "2¦¦Bed will not heat¦bob", "3¦<font>Help!</font>¦Belt slips¦cy", "4¦¦Which filament?¦di"),
		want: map[string]string{"title": "Nozzle keeps clogging¦Bed will not heat¦Belt slips¦Which filament?", "author": "ann¦bob¦cy¦di"},
	}, {
		name: "titles that repeat, and facts in a row",
		page: `<ul>` + each(`<li class=hit><h2><a href=/job/{1}>{2}</a></h2><ul><li><b>{3}</b><li>{4}<li>{1} days ago</ul>`,
			"2¦Nurse¦Cobalt Ltd¦Austin, TX", "3¦Senior Nurse¦Eos Labs¦Remote", "4¦Nurse¦Acme Inc¦Reno, NV", "5¦Nurse¦Delta¦Boise, ID") + `</ul>`,
		want: map[string]string{"title": "Nurse¦Senior Nurse¦Nurse¦Nurse", "company": "Cobalt Ltd¦Eos Labs¦Acme Inc¦Delta", "location": "Austin, TX¦Remote¦Reno, NV¦Boise, ID"},
	}, {
		name: "a feed",
		page: `<rss><channel><title>News</title>` + each(`<item><title>{1} opens</title><link>https://e.example/{2}</link><pubDate>2026-12-0{2}</pubDate></item>`, "Bridge¦1", "Road¦2", "School¦3"),
		want: map[string]string{"title": "Bridge opens¦Road opens¦School opens", "url": "https://e.example/1¦https://e.example/2¦https://e.example/3", "date": "2026-12-01¦2026-12-02¦2026-12-03"},
	}} {
		t.Run(c.name, func(t *testing.T) {
			l := learnFrom(t, Options{}, c.page)
			for name, want := range c.want {
				if got := valuesOf(l.fields(t, c.page), name); got != want {
					t.Errorf("%s: got %s\nwant %s\n%s", name, got, want, l.text)
				}
			}
		})
	}
}

func TestColumnsAreAskedForInAnyOrderAndLanguage(t *testing.T) {
	page := `<table><tr><th>Titel<th>Wohnfläche<th>Kaltmiete` + each(`<tr><td>{1}<td>{2} m²<td>{3} €`, "Altbau¦41¦500", "Loft¦90¦990", "Haus¦120¦1400")
	options := Options{List: "1", Fields: []Wanted{{Name: "price"}, {Name: "garden"}, {Name: "size", Type: "int"}}}
	learnFrom(t, options, page).expect(t, page,
		`{"items":[{"price":"500 €","garden":null,"size":41},{"price":"990 €","garden":null,"size":90},{"price":"1400 €","garden":null,"size":120}]}`)
}

func TestALabelKeepsItsValuePastATooltip(t *testing.T) {
	pages := fill(`<h1>{1}</h1><form><h3>Search</h3><input></form><div class=term><span><a>Soil</a>: <span role=tooltip>Kinds of ground.</span></span></div><div><p>{2}</p></div>`,
		"Orle¦chalk", "Wend¦peat", "Varn¦loam")
	learnFrom(t, Options{}, pages...).expect(t, pages[0], `{"title":"Orle","soil":"chalk"}`)
}

func TestPagesInAnyOrderGiveOneTemplate(t *testing.T) {
	pages := pagesOf(fill(`<h1>{1}</h1>{2}<ol class=steps>{3}</ol>`,
		"Soup¦<p class=by>Ann</p>¦<li>Chop<li>Boil<li>Salt", "Pie¦¦<li>Roll<li>Bake", "Tea¦<b class=by>Cy</b>¦<li>Boil<li>Pour<li>Wait<li>Sip")...)
	var texts [2]string
	for i := range texts {
		template, _, err := FromPages(t.Context(), pages, Options{})
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = syntax.Print(template)
		slices.Reverse(pages)
	}
	if texts[0] != texts[1] {
		t.Errorf("%s\nand reversed\n%s", texts[0], texts[1])
	}
}

func TestKindsOfPageInOneFrameAreLayouts(t *testing.T) {
	frame := `<nav>` + each(`<p class={1}>{1}</p>`, "home", "shop", "help", "jobs", "blog", "news") + `</nav>`
	pages := slices.Concat(
		fill(frame+`<div class=film><h1>{1}</h1><dl><dt>Year<dd>{2}</dl></div>`, "Loop¦1991", "Echo¦1995", "Orbit¦1998"),
		fill(frame+`<div class=person><h1>{1}</h1><p class=born>{2}</p></div>`, "Ann Varn¦Leeds", "Odo Kemp¦York"))
	if got := fmt.Sprint(learnFrom(t, Options{}, pages...).Layouts); got != "[[1.html 2.html 3.html] [4.html 5.html]]" {
		t.Errorf("the layouts are %s", got)
	}
	learnFrom(t, Options{Layout: 2}, pages...).expect(t, pages[3], `{"title":"Ann Varn","born":"Leeds"}`)
}

func TestACancelledContextStopsLearning(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := FromPages(ctx, pagesOf(`<ul><li>Ash<li>Birch<li>Cedar</ul>`), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestArticlesHaveAnAuthorADateAndAText(t *testing.T) {
	paragraph := `<p>The {1} was talked about in town for {n} weeks, and the council, which met on <a href=/m>Monday</a>, could not agree on what to do about it.</p>`
	var body string
	for _, n := range []string{"two", "three", "four", "five", "six"} {
		body += strings.ReplaceAll(paragraph, "{n}", n)
	}
	pages := fill(`<title>The {1}</title><meta name=author content="{2}"><article><h1>The {1}</h1><p class=zig>{2}</p><p class=zag>{3} May 2026</p><div class=zug>`+body+`</div></article>`,
		"ferry¦Ann Varn¦4", "roof¦Odo Kemp¦9", "choir¦Pia Lund¦12")
	var names []string
	for _, f := range learnFrom(t, Options{}, pages...).Fields {
		names = append(names, f.Name)
	}
	if !slices.Equal(names, []string{"title", "author", "date", "text"}) {
		t.Errorf("the fields are %v", names)
	}
}
