package learn_test

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/learn"
)

// credits writes a page whose labels all head lists of the same markup.
func credits(title string, lists ...string) string {
	html := "<h1>" + title + "</h1>"
	for _, list := range lists {
		label, names, _ := strings.Cut(list, " ")
		var links []string
		for name := range strings.SplitSeq(names, ",") {
			links = append(links, fill(`<a href="/people/%s">%s</a>`, strings.ToLower(name), name))
		}
		html += fill(`<div class=block><h4>%s</h4> %s</div>`, label, strings.Join(links, ", "))
	}
	return html
}

func TestAListBelongsToItsLabel(t *testing.T) {
	tide := credits("Tide", "Editors: Varn,Kemp", "Writer: Lund", "Stars: Calder,Ott,Nye")
	marl := credits("Marl", "Editor: Thorn", "Writers: Ives,Fenn", "Stars: Marsh,Dunn")
	more := strings.Replace(tide, "Kemp</a>", `Kemp</a>, <a href="credits">and one more</a>`, 1)
	example := one(`{"editor":["Varn","Kemp"]}`)
	runScenarios(t, []scenario{
		{name: "singular on another page", pages: []string{tide, marl}, examples: example, unseen: marl, want: `{"editor":["Thorn"]}`},
		{name: "singular on no page", pages: one(tide), examples: example, unseen: marl, want: `{"editor":["Thorn"]}`},
		{name: "absent", pages: []string{tide, marl}, examples: example, unseen: credits("Fen", "Stars: Pell,Reed"), want: "no match"},
		{name: "a link to more", pages: []string{more, marl}, examples: example, unseen: more, want: `{"editor":["Varn","Kemp"]}`},
		//nolint:misspell // German
		{
			name: "in another language", examples: one(`{"x":["Varn","Kemp"]}`),
			pages:  []string{credits("A", "Autoren: Varn,Kemp", "Sprecher: Ott,Nye"), credits("B", "Autor: Thorn", "Sprecher: Dunn")},
			unseen: credits("C", "Autor: Reed", "Sprecher: Pell,Fenn"), want: `{"x":["Reed"]}`,
		},
	})
}

func TestGroupsOfAListAreNoOtherField(t *testing.T) {
	const recipe = `<h1>%s</h1><div class=needs><p>Ingredients:</p><ul><li>%s<li>%s</ul><p>For the %s:</p><ul><li>%s</ul></div><p>Serves: 2</p>`
	runScenarios(t, []scenario{{
		name:     "a group's heading",
		pages:    []string{fill(recipe, "Pie", "flour", "lard", "glaze", "egg"), fill(recipe, "Stew", "beef", "ale", "dumplings", "suet")},
		examples: one(`{"ingredients":["flour","lard","egg"]}`),
		unseen:   fill(recipe, "Tart", "oats", "butter", "filling", "plums"), want: `{"ingredients":["oats","butter","plums"]}`,
	}})
}

func TestALeadItemInOtherMarkup(t *testing.T) {
	const story = `<article class=story><h3 class=headline><a href=/n>%s</a></h3><p class=summary>%s</p></article>`
	for name, lead := range map[string]string{
		"another heading": `<h2 class="headline big"><a href=/n>Wall</a></h2><div><p class=summary>Raised.</p></div>`,
		"no link":         `<h1 class=splash>Wall</h1><div class=summary>Raised.</div>`,
	} {
		html := fill(story, "Ferry", "Dropped.") + fill(story, "Roof", "Mended.") + `<div><article class="story lead">` + lead + `</article></div>` + fill(story, "Choir", "Won.")
		runScenarios(t, []scenario{{
			name: name, pages: one(html), unseen: html,
			examples: one(`{"s":[{"title":"Ferry","summary":"Dropped."},{"title":"Roof","summary":"Mended."}]}`),
			want:     `{"s":[{"title":"Ferry","summary":"Dropped."},{"title":"Roof","summary":"Mended."},{"title":"Wall","summary":"Raised."},{"title":"Choir","summary":"Won."}]}`,
		}})
	}
}

func TestAValueAcrossHiddenWords(t *testing.T) {
	const html = `<p class=name>%s <span hidden>%s</span> %s</p><p>Other`
	runScenarios(t, []scenario{{
		name: "hidden", pages: one(fill(html, "Ilse", "key 1", "Varn")), examples: one(`{"name":"Ilse Varn"}`),
		unseen: fill(html, "Odo", "key 2", "Kemp"), want: `{"name":"Odo Kemp"}`,
	}})
}

func TestAnExampleThatStandsElsewhere(t *testing.T) {
	const film = `<h1>%s</h1><p>Editor: <b>%s</b></p><p>Writer: <b>%s</b></p><p>Next: <a href=n>%s</a></p>`
	pages := []string{fill(film, "Tide", "Varn", "Varn", "Marl"), fill(film, "Marl", "Thorn", "Ives", "Fen"), fill(film, "Fen", "Reed", "Pell", "Tide")}
	for example, want := range map[string]string{
		`{"title":"Marl"}`:  `behind "Next:", but it is the heading of 1`,
		`{"person":"Varn"}`: `but it also stands behind`,
		`{"writer":"Varn"}`: "",
		`{"title":"Tide"}`:  "",
	} {
		_, report, err := learn.FromExamples(t.Context(), pagesOf(pages...), examplesOf(t, example), learn.Options{})
		got := ""
		for _, problem := range report.Fields[0].Problems {
			got += problem.String()
		}
		if err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, %v; want %q", example, got, err, want)
		}
	}
}
