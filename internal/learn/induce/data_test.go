package induce

import (
	"errors"
	"strings"
	"testing"
)

func shell(state string) string {
	return `<title>Jobs</title><div id=app></div><script id=state type=application/json>` + state + `</script>`
}

var (
	vacancies = `[` + strings.TrimSuffix(each(`{"__typename":"Job","headline":"{1}","link":"/job/{2}","pay":{2},"firm":{"name":"{3}"},"trackingToken":"x{2}","shown":true},`,
		"Night baker¦21¦Acme", "Pipe welder¦32¦Brix", "Master glazier¦43¦Cove"), ",") + `]`
	machinery = `"nav":{"items":[` + strings.Repeat(`{"title":"About our firm","url":"/about"},`, 20) + `{"title":"Help","url":"/help"}]},` +
		`"i18n":[{"name":"Save it","text":"Speichern"},{"name":"Close it","text":"Zu"},{"name":"Open it","text":"Auf"}]`
)

func TestMainArray(t *testing.T) {
	l := learnFrom(t, Options{}, shell(`{`+machinery+`,"search({\"page\":1})":{"hits":`+vacancies+`}}`))
	l.expect(t, shell(`{`+machinery+`,"search({\"page\":2})":{"hits":[{"headline":"Cook","link":"/job/9","pay":9.5,"firm":{"name":"Dale"}}]}}`),
		`{"items":[{"title":"Cook","pay":9.5,"firm":"Dale","url":"/job/9"}]}`)

	if _, _, err := FromPages(t.Context(), pagesOf(shell(`{`+machinery+`}`)), Options{}); !errors.Is(err, ErrNoFields) {
		t.Errorf("menus and translations give %v", err)
	}
}

func TestAskedColumnsOfAnArray(t *testing.T) {
	page := shell(`{"jobs":` + vacancies + `}`)
	l := learnFrom(t, Options{Fields: []Wanted{{Name: "company"}, {Name: "colour"}, {Name: "title"}}}, page)
	l.expect(t, shell(`{"jobs":[{"headline":"Cook","firm":{"name":"Dale"}}]}`), `{"items":[{"company":"Dale","colour":null,"title":"Cook"}]}`)
}

func TestShownListComesBeforeItsArray(t *testing.T) {
	page := `<h1>Jobs</h1><ul>` + each(`<li class=job><h2><a href=/job/{2}>{1}</a></h2><p class=company>{3}</p>`,
		"Night baker¦21¦Acme", "Pipe welder¦32¦Brix", "Master glazier¦43¦Cove") + `</ul>` + shell(`{"jobs":`+vacancies+`}`)
	if l := learnFrom(t, Options{}, page); strings.Contains(l.text, "path=") {
		t.Error(l.text)
	}
	if l := learnFrom(t, Options{List: "pay"}, page); !strings.Contains(l.text, "path=$.scripts.state.jobs[*]") {
		t.Error(l.text)
	}
}

func TestPagesOfJSON(t *testing.T) {
	list := `{"facets":[{"n":"a"},{"n":"b"}],"results":[{"name":"Ash","ok":true,"size":{"cm":4}},{"name":"Elm","ok":true,"size":{"cm":5}}]}`
	learnFrom(t, Options{}, list).expect(t, list, `{"items":[{"name":"Ash","ok":"true","size_cm":4},{"name":"Elm","ok":"true","size_cm":5}]}`)

	for answer, want := range map[string]string{
		`{"total":1,"results":[{"name":"Ash","cm":4}]}`:                                            `{"items":[{"name":"Ash","cm":4}]}`,
		`{"data":[["Ash",4],["Elm",5]]}`:                                                           `{"items":[{"column_1":"Ash","column_2":4},{"column_1":"Elm","column_2":5}]}`,
		`[{"name":"Ash","seen":[{"by":"Al","at":1},{"by":"Bo","at":2}]},{"name":"Elm","seen":[]}]`: `{"items":[{"name":"Ash","seen":[{"by":"Al","at":1},{"by":"Bo","at":2}]},{"name":"Elm","seen":[]}]}`,
	} {
		learnFrom(t, Options{}, answer).expect(t, answer, want)
	}

	trees := fill(`{"name":"{1}","height":{2},"uses":["{3}","shade"]}`, "Ash¦30¦oars", "Elm¦35¦piles")
	learnFrom(t, Options{}, trees...).expect(t, trees[1], `{"name":"Elm","height":35,"uses":["piles","shade"]}`)
}

func TestDeclaredBesideShown(t *testing.T) {
	pages := fill(`<title>{1}</title><h1>{1}</h1><p>Serves: {2}</p><script type=application/ld+json>[{"@type":"WebSite","name":"Pots"},`+
		`{"@type":"Recipe","name":"{1}","recipeYield":"{2}","author":{3},"recipeInstructions":[{"text":"{4}"},{"text":"Serve"}]}]</script>`,
		`Leek soup¦4¦{"name":"Ann"}¦Chop`, `Plum tart¦6¦"Bo"¦Bake`, `Rice cake¦2¦{"name":"Cy"}¦Steam`)
	learnFrom(t, Options{}, pages...).expect(t, pages[1], `{"title":"Plum tart","serves":"6","author":"Bo","recipe_instructions":["Bake","Serve"]}`)
}

func TestSubjectOfShells(t *testing.T) {
	pages := fill(shell(`{"site":{"name":"Jobs and more"},"Job:{1}":{"__typename":"Job","title":"{2}","salary":"{3}"}}`), "11¦Night baker¦£21,000", "12¦Pipe welder¦£32,000", "13¦Cook¦£9")
	learnFrom(t, Options{}, pages[:2]...).expect(t, pages[2], `{"title":"Cook","salary":"£9"}`)
}
