package ask_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/learn/ask"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func planFor(t *testing.T, fields string, htmls ...string) (*ask.Plan, []page.Page) {
	t.Helper()
	var wanted []induce.Wanted
	for field := range strings.SplitSeq(fields, ",") {
		name, kind, _ := strings.Cut(field, ":")
		wanted = append(wanted, induce.Wanted{Name: name, Type: kind})
	}
	var pages []page.Page
	for i, html := range htmls {
		p, err := page.New(fmt.Sprint(i), "", []byte(html), "")
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, p)
	}
	plan, err := ask.New(wanted).Plan(t.Context(), pages)
	if err != nil {
		t.Fatal(err)
	}
	return plan, pages
}

func answer(t *testing.T, plan *ask.Plan, p page.Page) string {
	t.Helper()
	a, err := plan.Answer(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return string(record.AppendJSON(nil, a.Fields))
}

const (
	sentence = "My rye loaves sink in the middle as they cool, however long I leave them in the oven. I have tried two kinds of flour and a hotter stone, and nothing helps."
	teasers  = `<section><h2>Similar jobs</h2><div><h3><a href=/1>Diver</a></h3><p>Salary: £41,000</div><div><h3><a href=/2>Miller</a></h3><p>Salary: £42,000</div></section>`
)

func post(n int, writer, text string) string {
	return fmt.Sprintf(`<div><div>May %dst, 2008</div><a href=/user/%[2]s>%[2]s</a><div>Join date: 3 March 2001</div><div id=post_message_%[1]d>%[3]s</div></div>`, n, writer, text)
}

func TestSuggestionsAndCommentsAreNotThePagesList(t *testing.T) {
	plan, _ := planFor(t, "title", `<h1>Baker</h1>`+teasers)
	if l := plan.Layouts[0]; !l.OnlySuggests("Diver") || l.OnlySuggests("Baker") {
		t.Error("only the diver is a suggestion")
	}
	comment := `<div class=comment><span class=author>Bo</span><p class=text>` + sentence + `</div>`
	plan, _ = planFor(t, "title,text,author,date", `<h1>Rye</h1><p>By Ann Ott</p><p>`+strings.Repeat(sentence, 4)+`<div id=comments>`+strings.Repeat(comment, 3)+`</div>`)
	if plan.Layouts[0].InRows() {
		t.Error("the article is taken for its comments")
	}
}

func TestTheSitesOwnContactIsNobodys(t *testing.T) {
	const profile = `<main><h1>%s</h1><p>` + sentence + `</main><footer><p>Email: <a href="mailto:help@orle.example">help@orle.example</a></footer>`
	plan, pages := planFor(t, "name,email", fmt.Sprintf(profile, "Ann Ott"), fmt.Sprintf(profile, "Bo Wend"))
	if got := answer(t, plan, pages[0]); got != `{"name":"Ann Ott","email":null}` {
		t.Error(got)
	}
}

func TestAPageAlone(t *testing.T) {
	const menu = `<nav><a href=/s>Salary</a> <a href=/l>Locations</a> <a href=/a>About us</a></nav>`
	for name, c := range map[string]struct{ fields, html, want string }{
		"labels and synonyms": {
			"title,salary,location", menu + `<h1>Baker</h1><dl><dt>Pay<dd>£24,000<dt>Based in<dd><a href=/t>Orle</a>, <a href=/c>Wend</a></dl>`,
			`{"title":"Baker","salary":"£24,000","location":"Orle, Wend"}`,
		},
		"another language":    {"salary,company", `<h1>Bäcker</h1><p><b>Gehalt:</b> 2.400 €<br><b>Arbeitgeber:</b> Mühle Orle</p>`, `{"salary":"2.400 €","company":"Mühle Orle"}`},
		"pairs in one text":   {"weight,height", `<h1>Ott</h1><p>Height: 2 m | Weight: 90 kg</p>`, `{"weight":"90 kg","height":"2 m"}`},
		"a header's column":   {"high,low", `<table><tr><th>Code<th>High<th>Low<tr><td>ORL<td>4.10<td>3.95</table>`, `{"high":"4.10","low":"3.95"}`},
		"units":               {"bedrooms:int,bathrooms", `<h1>Mill House</h1><ul><li><b>3</b> beds<li>2 baths</ul>`, `{"bedrooms":3,"bathrooms":"2"}`},
		"links under a label": {"genre", `<h1>Tide</h1><p>Genres: <a href=a>Drama</a> | <a href=b>Sea</a> | <a href=c>See more</a> »</p>`, `{"genre":["Drama","Sea"]}`},
		"a class":             {"team", `<h1>Ott</h1><p class=player-team>Orle Rovers</p>`, `{"team":"Orle Rovers"}`},
		"a sentence":          {"founded", `<h1>Choir</h1><p>The choir was founded in Orle on 3 May 2004 by two sisters.`, `{"founded":"3 May 2004"}`},
		"a form":              {"phone", `<h1>Mill Inn</h1><p>Lunch from noon.</p><p>(555) 010-2233</p>`, `{"phone":"(555) 010-2233"}`},
		"no guess": {
			"title,salary,deadline", menu + `<h1>Baker</h1><p>Salary:</p><p>Join date: 3 May 2004</p>`,
			`{"title":"Baker","salary":null,"deadline":null}`,
		},
		"declared": {
			"title,company,salary,location", `<h1>Join us!</h1><script type=application/ld+json>{"@type":"JobPosting","title":"Baker",
			"hiringOrganization":{"@type":"Organization","name":"Orle Mill"},"jobLocation":{"address":{"addressLocality":"Orle","addressCountry":"GB"}},
			"baseSalary":{"currency":"GBP","value":{"minValue":24000,"maxValue":27000,"unitText":"YEAR"}}}</script>`,
			`{"title":"Baker","company":"Orle Mill","salary":"24000–27000 GBP per year","location":"Orle, GB"}`,
		},
		"teasers": {
			"salary,location,skills", `<h1>Baker</h1><dl><dt>Location<dd>Orle</dl><h2>Skills</h2><ul><li>Lifting<li>Sums</ul>` + teasers,
			`{"salary":null,"location":"Orle","skills":["Lifting","Sums"]}`,
		},
		"empty cells": {
			"brand,warranty,color", `<h1>Kettle</h1><table><tr><td>Brand<td><tr><td>Colour<td>Red</table><dl><dt>Warranty<dd><dt>Origin<dd>Spain</dl>`,
			`{"brand":null,"warranty":null,"color":"Red"}`,
		},
		"shipping":         {"title,weight", `<h1>Kettle</h1><p>Shipping weight: 3 kg`, `{"title":"Kettle","weight":null}`},
		"a person's title": {"name,title", `<h1>Ann Ott</h1><p class=role>Lecturer`, `{"name":"Ann Ott","title":"Lecturer"}`},
		"an address tag":   {"address", `<h1>Cottage</h1><address>12 Mill Lane, Orle</address>`, `{"address":"12 Mill Lane, Orle"}`},
		"a thread": {
			"post,poster,posted", `<h1>Rye</h1><div id=posts>` + post(1, "ott", sentence) + post(2, "wend", "Try less water. "+sentence) + `</div>`,
			`{"post":"` + sentence + `","poster":"ott","posted":"May 1st, 2008"}`,
		},
		"a comment is no opening post": {
			"body", `<h1>Rye</h1><p>By Ann Ott</p><div class=body>` + sentence + `</div><div>` + strings.Repeat(strings.Replace(post(1, "bo", "No. "+sentence), "<div>", "<div class=comment>", 1), 6) + `</div>`,
			`{"body":"` + sentence + `"}`,
		},
		"a body below its byline": {
			"body", `<div class=article><h1>Rye</h1><p>from the crumbs dept.</p><div class=body>` + sentence + `</div></div>`, `{"body":"` + sentence + `"}`,
		},
		"a struck price":          {"price", `<h1>Van</h1><p>Cost: <del>11 crowns</del> <ins>9 crowns</ins>`, `{"price":"9 crowns"}`},
		"an address is no author": {"title,author", `<meta property=article:author content="https://social.example/orle"><h1>Rye</h1>`, `{"title":"Rye","author":null}`},
		"JSON":                    {"title,salary", `{"id":4,"jobTitle":"Baker","pay":"£24,000"}`, `{"title":"Baker","salary":"£24,000"}`},
		"lists under headings": {
			"ingredients,instructions", `<h1>Tart</h1><p>Method: baking</p><h2>Ingredients</h2><ul><li>200 g oats<li>100 g butter</ul><h3>For the filling</h3><ul><li>6 plums</ul>
			<h2>Directions</h2><ol><li>Rub the butter into the oats with your fingers.<li>Lay the plums on top and bake until brown.</ol><h2>Notes</h2><ul><li>It keeps for two days in a cool larder.</ul>`,
			`{"ingredients":["200 g oats","100 g butter","6 plums"],"instructions":["Rub the butter into the oats with your fingers.","Lay the plums on top and bake until brown."]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan, pages := planFor(t, c.fields, c.html)
			if got := answer(t, plan, pages[0]); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestLayoutsAndTheirTemplates(t *testing.T) {
	const (
		board = `<title>%[1]s</title><div class=top><h1>Orle Jobs</h1><a href=/>Home</a></div><div class=job><h2>%[1]s</h2><p class=fact><b>Salary:</b> %[2]s</p></div>`
		other = `<main><header class=hero><h1>%s</h1></header><table class=facts><tr><th>Wage<td>%s</table></main>`
	)
	plan, pages := planFor(t, "title,salary",
		fmt.Sprintf(board, "Baker", "£24,000"), fmt.Sprintf(other, "Diver", "€900 a day"), fmt.Sprintf(board, "Miller", "£31,500"), fmt.Sprintf(board, "Carter", "£19,000"))
	if len(plan.Layouts) != 2 || !slices.Equal(plan.Layouts[0].Sources, []string{"0", "2", "3"}) {
		t.Fatalf("the first of %d layouts has %v", len(plan.Layouts), plan.Layouts[0].Sources)
	}
	if got := plan.Layouts[0].Where(1); got != `under the label "Salary:"` {
		t.Error(got)
	}
	unseen := page.Page{Source: "new", HTML: fmt.Appendf(nil, board, "Cooper", "£22,000")}
	stranger := page.Page{Source: "odd", HTML: []byte(`<h1>Roofer</h1><ul><li>Pay: $30</ul>`)}
	for i, want := range []string{"Baker £24,000", "Diver €900 a day", "Miller £31,500", "Carter £19,000", "Cooper £22,000", "Roofer $30"} {
		title, salary, _ := strings.Cut(want, " ")
		if got := answer(t, plan, append(pages, unseen, stranger)[i]); got != fmt.Sprintf(`{"title":%q,"salary":%q}`, title, salary) {
			t.Errorf("page %d gives %s", i, got)
		}
	}
}

func TestTheTemplateKeepsEveryColumn(t *testing.T) {
	plan, pages := planFor(t, "skills,title,salary:price", `<h1>Baker</h1><p>Early hours.`)
	template, err := syntax.Parse("saved", syntax.Print(plan.Layouts[0].Program.Template()))
	if err != nil {
		t.Fatal(err)
	}
	program, err := match.Compile(template, match.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	shape := program.Shape()
	if len(shape) != 3 || shape[0].Kind != record.List || shape[2].Type != record.Price {
		t.Errorf("the shape is %+v", shape)
	}
	result, _ := program.Match(pages[0].Scan(), match.Options{})
	if title, _ := result.Matches[0].Fields.Get("title"); title != "Baker" {
		t.Errorf("the title is %v", title)
	}
}
