package match

import (
	"errors"
	"strings"
	"testing"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
)

const (
	recipePage = `<html lang=de><h1>Soup</h1><script type=application/ld+json>{"@type":"Recipe","name":"Leek &amp; <b>pea</b> soup",
		"author":{"name":"Ann"},"step":["Chop",{"text":"Boil"}],"cost":1.250,"made":1765800014,"page":"../soup","none":[]}</script>`
	jobsAnswer = `{"total":3,"jobs":[{"t":"Baker","tags":["a","b"]},{"ad":1},{"t":"Welder"}],"grid":[[1,2],[3,4]]}`
)

func TestPaths(t *testing.T) {
	for _, c := range []struct{ name, template, page, want string }{
		{"text is what a reader sees", `<sift:data name=v path=$..name>`, recipePage, `{"v":"Leek & pea soup"}`},
		{"html is as written", `<sift:data name=v path=$..name type=html>`, recipePage, `{"v":"Leek &amp; <b>pea</b> soup"}`},
		{"a number has a point in any language", `<sift:data name=v path=$..cost type=number>`, recipePage, `{"v":1.250}`},
		{"a timestamp is a date", `<sift:data name=v path=$..made type=date>`, recipePage, `{"v":"2025-12-15"}`},
		{"conversions", `<sift:data name=u path=$..page type=url><sift:data path=$..name regex="(?P<v>\w+)$" sub=s/s/S/>`, recipePage, `{"u":"https://site.example/soup","v":"Soup"}`},
		{"markup stands in for data", `<segment><sift:data name=v path=$..title></segment><segment><h1><variable name=v></segment>`, recipePage, `{"v":"Soup"}`},
		{"data stands in for markup", `<segment><h2><variable name=v></segment><segment><sift:data name=v path=$..author.name></segment>`, recipePage, `{"v":"Ann"}`},
		{"a pattern needs its paths", `<h1><sift:data path=$.schema.Book><variable name=v>`, recipePage, ``},
		{"ignored scripts are still read", `<ignore tags=script><h1><sift:data name=a path=$..author.name><variable name=v>`, recipePage, `{"a":"Ann","v":"Soup"}`},
		{"items of two forms", `<sift:each path=$..step><sift:data name=v><sift:data name=v path=@.text></sift:each>`, recipePage, `{"v":["Chop","Boil"]}`},
		{"one item is a list", `<sift:each path=$..author><sift:data name=v path=@.name></sift:each>`, recipePage, `{"v":["Ann"]}`},
		{"an empty list matches", `<sift:each path=$..none[*]><sift:data name=v></sift:each>`, recipePage, `{"v":[]}`},
		{"a missing list does not", `<sift:each path=$..gone[*]><sift:data name=v></sift:each>`, recipePage, ``},
		{"rows", `<sift:each name=r path=$.jobs[*]><sift:data name=t path=@.t><sift:each path=@.tags><sift:data name=g></sift:each></sift:each>`,
			jobsAnswer, `{"r":[{"t":"Baker","g":["a","b"]},{"t":"Welder","g":[]}]}`},
		{"the root in a row", `<sift:each name=r path=$.grid max=1><sift:data name=a path=@[1]><sift:data name=n path=$.total></sift:each>`, jobsAnswer, `{"r":[{"a":"2","n":"3"}]}`},
		{"keys", `<sift:each name=r path=$.grid[*] key=k value=v><sift:data name=k path=@[0]><sift:data name=v path=@[1]></sift:each>`, jobsAnswer, `{"r":{"1":"2","3":"4"}}`},
		{"too few", `<sift:each path=$.grid min=3><sift:data name=v></sift:each>`, jobsAnswer, ``},
	} {
		if got, warnings := records(t, compile(t, c.template), c.page); got != c.want || warnings != "" {
			t.Errorf("%s:\n got %s\nwant %s\nwarnings %q", c.name, got, c.want, warnings)
		}
	}
}

func TestWherePathsEnd(t *testing.T) {
	for _, c := range []struct{ template, page, want string }{
		{`<sift:data path=$.totol>`, jobsAnswer, "ends at $, which is an object (total, jobs, grid) and has no .totol"},
		{`<sift:data path=$.totol>`, jobsAnswer, "did you mean total?"},
		{`<sift:data path=$.jobs.t>`, jobsAnswer, "put [0] or [*] before .t"},
		{`<sift:data path=$.jobs[0]>`, jobsAnswer, "add the key that holds the value"},
		{`<sift:each path=$.jobs><sift:data name=v path=@.title></sift:each>`, jobsAnswer, "ends at @, which is an object (t, tags) and has no .title"},
		{`<p><sift:data path=$.a>`, "<p>", "the page has no embedded data"},
		{`<sift:data path=$.a>`, `{"a":[1,`, "ends in the middle"},
	} {
		program, doc := compile(t, c.template), element.Scan([]byte(c.page))
		failures := append(program.Explain(doc), program.ExplainItems(doc)...)
		if len(failures) != 1 || !strings.Contains(failures[0].Report("p"), c.want) {
			t.Errorf("%s: got %+v, want %q", c.template, failures, c.want)
		}
	}
}

func TestCostlyPathsAreRefused(t *testing.T) {
	wide := "[" + strings.Repeat(`{"a":[1]},`, 5000) + "1]"
	for _, path := range []string{"$..[?$..b]", "$[?$[?$[?@.b]]]"} {
		_, err := compile(t, `<sift:data name=v path="`+path+`">`).Match(element.Scan([]byte(wide)), Options{})
		if !errors.Is(err, embedded.ErrCostly) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
