package content

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
)

func read(html string) *Reading { return Read(layout.Read(page.Page{HTML: []byte(html)})) }

const body = `<p>The ferry left the quay at dawn, and the tide carried it past the mole.<p>It came back by night, with half of its cargo.`

func TestByline(t *testing.T) {
	for _, c := range []struct{ name, html, want string }{
		{"declared", `<title>Ferry | Post</title><script type="application/ld+json">{"@type":"NewsArticle","headline":"The ferry",
			"author":[{"name":"Ada Lind"},{"name":"Bo Ek"}],"datePublished":"2025-09-04T08:00:00Z"}</script>`, "The ferry|Ada Lind, Bo Ek|2025-09-04"},
		{"the site's name", `<title>The night ferry returns - Post</title>`, "The night ferry returns||"},
		{"shown", `<h1>Ferry</h1><div>Updated 9 May 2025</div><div>By <a href=/a>Ada van Lind</a> on May 2, 2025</div>`, "Ferry|Ada van Lind|2025-05-02"},
		{"another language", `<html lang=de><h1>Fähre</h1><div>Von Jana Roth am 3. März 2025</div>`, "Fähre|Jana Roth|2025-03-03"},
		{"another's credit", `<h1>Ferry</h1><div>Photo by Bo Ek</div>`, "Ferry||"},
		{"a catalogue's tags", `<meta name=citation_author content="Lind, Ada"><meta name=citation_date content=2024/02/01><h1>Tides</h1>`, "Tides|Ada Lind|2024-02-01"},
		{"the address", `<link rel=canonical href="https://example.com/2023/07/01/ferry"><h1>Ferry</h1>`, "Ferry||2023-07-01"},
	} {
		r := read(c.html + body)
		if got := r.Title + "|" + r.Author + "|" + r.Date; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestText(t *testing.T) {
	post := func(name, text string) string {
		return `<div class=post><a class=username href=/u>` + name + `</a><div class=body>` + text + `</div><a href=/r>Reply</a></div>`
	}
	for _, c := range []struct{ name, html, want string }{
		{"one word", `<p>Hello`, "Hello"},
		{"a shell with its frame", `<header><nav><a href=/>Home</a></nav></header><div id=app></div><footer>Shop Ltd</footer>`, ""},
		{"a plea", `<h1>Ferry</h1><p>It sails at ten, if the tide allows.<aside><p>Subscribe to our newsletter today!</aside><p>It is back by six.`,
			"It sails at ten, if the tide allows. It is back by six."},
		{"a thread", `<h1>Pump</h1>` + post("ada", "My pump rattles when it starts. What can I do?") + post("bob", "Bleed the air out of it.") + post("ada", "That did it, thanks!"),
			"ada My pump rattles when it starts. What can I do? bob Bleed the air out of it. ada That did it, thanks!"},
		{"a declared text", `<div id=app></div><script type="application/ld+json">{"@type":"Article","articleBody":"It sails.\nIt returns."}</script>`, "It sails. It returns."},
	} {
		if got := strings.Join(strings.Fields(read(c.html).Text(true)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestRepeatsSpareTheStepsOfAList(t *testing.T) {
	recipe := func(about, ingredient string) *Reading {
		return read(`<h1>Bread</h1><p>` + about + `<h2>Ingredients</h2><ul><li>one spoon of salt<li>` + ingredient + `</ul>
			<h2>About us</h2><p>We are a family of bakers who have worked in this town for a long time.`)
	}
	a, b := recipe("This loaf rises overnight, and is baked in a pot with a lid.", "two cups of rye"), recipe("These rolls need an hour, and keep for three days in a tin.", "a pound of wheat")
	var repeats Repeats
	repeats.Add(a)
	repeats.Add(b)
	repeats.Drop(a)
	if got, want := a.Text(false), "This loaf rises overnight, and is baked in a pot with a lid.\n\n## Ingredients\n\n- one spoon of salt\n- two cups of rye"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
