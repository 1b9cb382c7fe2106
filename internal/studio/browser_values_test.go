package studio_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// These tests hold the studio to its rule: an action says which cells it
// changed, and whatever it did not mean to touch stays.

func country(name, coast string) string {
	return "<h1>" + name + "</h1><table><tr><th>Borders:</th></tr><tr><td><div class=fact>total: <span>" + fmt.Sprint(len(name)) + ",000 km</span></div></td></tr>" +
		"<tr><th>Coastline:</th></tr><tr><td>" + coast + "</td></tr><tr><th>Roads:</th></tr><tr><td><div class=part>total: <span>40,000 km</span></div></td></tr></table>"
}

func TestBrowserCorrectionChangesOneCell(t *testing.T) {
	plain := func(text string) string { return "<div class=fact>" + text + "</div>" }
	pages := site(t, country("Isles", "<div class=fact>North Isle: <span>4.8 km</span></div><div class=fact>South Isle: <span>6.4 km</span></div>"),
		country("Orlen", plain("68.5 km")), country("Dunmark", plain("0 km (landlocked)")), country("Vessia", plain("362 km")), country("Tarn", plain("none")))
	u := startStudio(t, pages, "--template", fileWith(t, "a.sift", "<segment>Coastline:</th></tr><tr><td><div><variable name=coastline inner></segment>"))
	u.selects("coastline")
	u.clicks("button", "Correct")
	u.points("4.8 km")
	u.readsColumn(1, "4.8 km|68.5 km|0 km (landlocked)|362 km|none")
	u.hears("changed 1 cell, coastline on 1.html, from “North Isle: 4.8 km” to “4.8 km”")
	u.reads("#grid .changed", "4.8 km")

	u.clicks("#toast button", "Show")
	u.reads("#question td", "1.html|coastline|North Isle: 4.8 km|4.8 km")
	u.types(kb.Escape)

	// The rule that the click alone gives would harm the others, so the studio asks.
	u.clicks("#toast button", "Correct the others")
	u.hears("would also")
	u.clicks("button", "Cancel")
	u.readsColumn(1, "4.8 km|68.5 km|0 km (landlocked)|362 km|none")
	u.clicks("#undo", "")
	u.reads("#grid .changed", "North Isle: 4.8 km")
}

// credits is a film's page. Names are parted by commas.
func credits(title, genres, directors, writers, stars string) string {
	links := func(folder, names string) (html string) {
		for name := range strings.SplitSeq(names, ",") {
			html += fmt.Sprintf(`<a href="/%s/%s">%[2]s</a> <span>|</span> `, folder, name)
		}
		return html
	}
	block := func(label, names string) string {
		return "<div class=credit><h4>" + label + ":</h4>" + links("name", names) + "</div>"
	}
	return "<h1>" + title + "</h1><div class=bar>" + links("genre", genres) + `<span class=nobr><a href="/dates">1 April ` + fmt.Sprint(1990+len(title)) + "</a></span></div>" +
		"<div id=credits>" + block("Directors", directors) + block("Writers", writers) + block("Stars", stars) + "</div>"
}

func creditedFilms() []string {
	return []string{
		credits("Salt", "Crime,Drama,Comedy", "Ilse,Odo", "Pia", "Marta,Neve,Tomas"),
		credits("Orsk Minor", "Drama", "Benedek", "Quill,Rhea", "Sami,Una"),
		credits("Thunder", "Western,Crime", "Priya,Wen,Xan", "Yara", "Zoe,Abel"),
	}
}

func TestBrowserListBelongsToItsLabel(t *testing.T) {
	u := startBlank(t, creditedFilms()...)
	u.points("Ilse")
	u.points("Odo")
	u.readsColumn(1, "Ilse|Odo|Benedek|Priya|Wen|Xan")
	u.points("Crime")
	u.points("Drama")
	u.readsColumn(1, "Crime|Drama|Comedy|Drama|Western|Crime")
}

func TestBrowserLeavingOutDropsThatItem(t *testing.T) {
	const everyone = "<segment><div match:id=credits><sift:within><sift:each><a><variable name=people></sift:each></sift:within></segment>"
	u := startStudio(t, site(t, creditedFilms()...), "--template", fileWith(t, "a.sift", everyone))
	u.points("Neve")
	u.clicks("button", "Leave out item 5")
	u.hears("removed 1 cell, people on 1.html: “Neve”")
	u.clicks("#toast button", "Leave out those like it")
	u.hears("would also remove 6 cells on 3 of 3 pages")
	u.clicks("button", "Change these too")
	u.readsColumn(1, "Ilse|Odo|Pia|Benedek|Quill|Rhea|Priya|Wen|Xan|Yara")
}

func shop(heading string, things ...string) string {
	html := "<h1>" + heading + "</h1><ul class=goods>"
	for i, thing := range things {
		html += fmt.Sprintf(`<li class=product><a href="/p/%s-%d"><img src="/%[1]s-%[2]d.png"><h3>%s</h3></a><div class=price><span>$%d.50</span></div><i class=left>%d left</i></li>`,
			heading, i, thing, 10+len(thing), 3+i)
	}
	return html + "</ul>"
}

func TestBrowserProductsExportARowEach(t *testing.T) {
	u := startStudio(t, site(t, shop("Kitchen", "Copper Kettle", "Soup Ladle", "Flour Sieve"), shop("Garden", "Watering Can", "Pruning Shears", "Seed Tray")))
	u.clicks("button", "Products")
	u.clicks("button", "Make them fields")
	u.hears("They replace")
	u.points("3 left")
	u.types("stock" + kb.Enter)
	rows := strings.Split(strings.TrimSpace(u.exportsCSV()), "\n")
	if len(rows) != 7 || !strings.Contains(rows[0], "stock") || !strings.Contains(rows[2], ",Soup Ladle,20.50,") || strings.ContainsAny(rows[1], "[{") {
		t.Errorf("the export is\n%s", strings.Join(rows, "\n"))
	}
}

// Apps part their texts by comments, which the guess has the page rewritten
// without, and some shops give the sign and the cents a tag each.
func TestBrowserProductsInBrokenUpText(t *testing.T) {
	page := shop("Kitchen", "Copper<!-- --> Kettle", "Soup<!-- --> Ladle", "Flour<!-- --> Sieve")
	page = strings.NewReplacer("<span>$", "<span><i>$</i><!-- -->", ".50<", "<sup>50</sup><", " left", "<!-- --> left").Replace(page)
	u := startStudio(t, site(t, page))
	u.clicks("button", "Products")
	u.clicks("button", "Make them fields")
	u.readsColumn(1, "Copper Kettle|Soup Ladle|Flour Sieve")
	u.readsColumn(2, "31.50 USD|28.50 USD|29.50 USD")
}

func TestBrowserOnARedesign(t *testing.T) {
	u := startStudio(t, example(t, "films-redesigned"), "--template", fileWith(t, "a.sift", contentOf(example(t, "film.sift"))))
	const fields = "title|year|tagline|rating|votes|genres|director|released|budget|minutes|cast|actor|role"
	u.selects("cast.actor")
	u.types("c")
	u.points("Casimir")
	u.reads(".field b", fields)

	u.selects("title")
	u.types("c")
	u.points("A Winter for Clocks")
	u.hears("The template fails on 9 of 9 pages")
	u.clicks("#toast button", "Repair the template")
	u.reads("#cell-0-1", "A Winter for Clocks")
	u.reads(".field b", fields)
	u.clicks("#tables button", "cast")
	u.readsRow(1, "a-winter-for-clocks.html #1|Casimir Holloway-Rudd|missing")
	u.finds(`summary.innerText.includes("gaps") && !summary.innerText.includes("No gaps")`, "true")
}

func TestBrowserCorrectionKeepsNoteAndOrder(t *testing.T) {
	const template = `<segment note="from the header"><h1><variable name=title></h1><p><variable name=maker note="ask the buyers"></p><p><variable name=weight></segment>`
	thing := func(name, town, weight, maker string) string {
		return "<h1>" + name + "</h1><p>" + town + "</p><p>" + weight + "</p><b class=maker>" + maker + "</b>"
	}
	u := startStudio(t, site(t, thing("Kettle", "Arle", "2 kg", "Orlo")), "--template", fileWith(t, "a.sift", template))
	u.selects("maker")
	u.types("c")
	u.points("Orlo")
	u.readsRow(0, "Page|title|maker|weight")
	u.readsRow(1, "1.html|Kettle|Orlo|2 kg")
	u.clicks("button", "Template")
	u.finds(`source.value.match(/note="[^"]* [^"]*"/g)`, `note="from the header",note="ask the buyers"`)
}

func TestBrowserExportCountsPagesThatDoNotMatch(t *testing.T) {
	pages := site(t, "<h1>A</h1>", "<h2>B</h2>", "<h1>C</h1>", "<h2>D</h2>", "<h1>E</h1>", "<h1>F</h1>")
	u := startStudio(t, pages, "--max-pages", "3", "--template", fileWith(t, "a.sift", "<h1><variable name=title>"))
	if text := u.exportsCSV(); strings.Count(text, "\n") != 5 {
		t.Errorf("the export is\n%s", text)
	}
	u.hears("It read 6 pages. Left out, since the template does not match: 2 pages (2.html and 4.html).")
}

func TestBrowserHeadlinesOfSeveralDesigns(t *testing.T) {
	story := func(class, linkClass, headline string) string {
		return fmt.Sprintf(`<li class="story Pos(r)"><div class=%q><div class="C(grey)">Staff</div><h3 class="Mb(5px)"><a class=%q href="/n"><u class=cover></u><!-- text -->%s<!-- /text --></a></h3></div></li>`,
			class, linkClass, headline)
	}
	stream := func(headlines ...string) string {
		return "<h3>Top stories</h3><ul>" + story("Ov(h) Pend(44px)", "Fw(b) Fz(20px)", headlines[0]) + story("Cf", "Fw(b) Fz(16px)", headlines[1]) +
			story("Ov(h) Pend(14%)", "Fw(b) Fz(20px) video", headlines[2]) + story("Ov(h) Pend(44px)", "Fw(b) Fz(20px)", headlines[3]) + "</ul>"
	}
	u := startBlank(t, stream("Rain ends", "Bridge opens", "Otters return", "Mill sold"), stream("Fog lifts", "Choir wins", "Road shut", "Fair moves"))
	u.points("Rain ends")
	u.points("Bridge opens")
	u.readsColumn(1, "Rain ends|Bridge opens|Otters return|Mill sold|Fog lifts|Choir wins|Road shut|Fair moves")
}

func TestBrowserWiderValueMakesListOfLikeItems(t *testing.T) {
	recipe := func(items ...string) (html string) {
		for _, item := range items {
			amount, name, _ := strings.Cut(item, "=")
			html += "<li class=ingredient><span class=amount>" + amount + "</span> <span class=name>" + name + "</span></li>"
		}
		return "<h1>Soup</h1><ul>" + html + "</ul>"
	}
	u := startBlank(t, recipe("2=leeks", "1 l=stock", "50 g=butter"), recipe("3=eggs", "1 cup=milk"))
	u.points("leeks")
	u.types(kb.Enter)
	u.clicks("button", "Take more text")
	u.points("stock")
	u.readsColumn(1, "2 leeks|1 l stock|50 g butter|3 eggs|1 cup milk")
}

func TestBrowserSectionsKeepTheirText(t *testing.T) {
	pages := site(t, "<h1>One</h1><p>Weight: <b>5</b> kg<i>boxed</i></p>", "<h1>Two</h1><p>Weight: <b>7</b> kg<i>boxed</i></p>")
	u := startStudio(t, pages, "--template", fileWith(t, "a.sift", "<h1><variable name=title>"))
	u.clicks("button", "Differences")
	u.clicks(".line", "5")
	u.reads("#section-text", "<variable name=weight>")
	const own = "<variable name=mass allowed_tags=b>"
	u.retypes("section-text", own)
	u.clicks("#extend-start", "")
	u.clicks("#extend-end", "")
	u.reads("#section-text", own)
	u.clicks("#use-section", "")
	u.readsRow(1, "1.html|One|5")

	u.clicks(".selected .line", "</b>")
	u.clicks("#split", "")
	u.clicks("#extend-start", "")
	u.reads("#section-text", own)
	u.readsRow(0, "Page|title|mass")

	u.retypes("section-text", "<variable name=title allowed_tags=b>")
	u.clicks("#use-section", "")
	u.hears("There is a field title already")
	u.clicks("button", "Cancel")
	u.readsRow(0, "Page|title|mass")
}
