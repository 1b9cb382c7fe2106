package studio

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const typed = `<SEGMENT   required note='mine'>
	<h1><variable name="title"><span><variable name=year type=int></span>
</SEGMENT>

<segment><dt>Runtime</dt><dd><variable regex="(?P<minutes>\d+) (?P<unit>\w+)"></segment>

<segment>
  <th>Role</th></tr>
  <repeated name=cast><tr><td><a bind:href=link><variable name=actor></a></td><td><variable name=role></td></tr></repeated>
</segment>
`

func TestOpensOnGuess(t *testing.T) {
	s, err := New(Config{Pages: films(t)[:3]})
	if err != nil {
		t.Fatal(err)
	}
	desk{t, s}.has("title", "The Salt Cartographer|Night Train to Orsk Minor|Marmalade & Thunder")
	if _, ok := s.Unsaved(); ok {
		t.Error("an untouched guess counts as unsaved work")
	}
}

func TestTypedTextSurvivesOtherActions(t *testing.T) {
	d := open(t, films(t), typed)
	d.clicks(0, "Portugal")
	d.must(action{Op: "rename", Path: "country", Text: "made in"})
	d.corrects(0, "made_in", "Ilse Varnhagen")
	if text := d.draft().text; !strings.HasPrefix(text, typed) {
		t.Errorf("the typed text was changed:\n%s", text)
	}
	d.must(action{Op: "delete", Paths: []string{"made_in"}})
	d.reads(typed)
}

func TestRenameRetypeDelete(t *testing.T) {
	d := open(t, films(t)[:2], typed)
	for path, name := range map[string]string{"minutes": "length", "cast.link": "page", "year": "made"} {
		d.must(action{Op: "rename", Path: path, Text: name})
	}
	d.must(action{Op: "rename", Path: "cast", Text: "people"})
	d.hasFields("title made length unit people people.page people.actor people.role")
	d.refuses(action{Op: "rename", Path: "made", Text: "title"}, "already")
	d.refuses(action{Op: "rename", Path: "made", Text: `a"><b`}, "letters, digits")
	d.refuses(action{Op: "rename", Path: "gone", Text: "x"}, "no field")
	d.refuses(action{Op: "retype", Path: "made", Text: "colour"}, "unknown type")
	d.refuses(action{Op: "retype", Path: "length", Text: "int"}, "shares its expression")

	d.must(action{Op: "retype", Path: "made", Text: "text"})
	d.has("made", "(1987)|(1962)")
	if r := d.must(action{Op: "retype", Path: "title", Text: "date"}); !r.Doubt || !strings.Contains(r.Message, "On 2 pages") {
		t.Errorf("values were lost with the reply %+v", r)
	}

	d.must(action{Op: "delete", Paths: []string{"unit", "people.page"}})
	d.has("length", "128|97")
	d.must(action{Op: "keep", Paths: []string{"made", "people.role"}})
	d.hasFields("made people people.role")
	d.has("made", "(1987)|(1962)")
	d.must(action{Op: "delete", Paths: []string{"made", "people.role"}})
	d.reads("")
}

func TestErrorKeepsTextAndResults(t *testing.T) {
	d := open(t, films(t)[:1], typed)
	broken := typed + "<segment>\n  é</optional>"
	d.must(action{Op: "text", Text: broken})
	d.reads(broken)
	d.has("year", "1987")
	if got := d.state().Diagnostics; len(got) != 1 || !got[0].Error || got[0].Line != 12 || got[0].Column != 4 {
		t.Errorf("the diagnostics are %+v", got)
	}
	d.refuses(d.clickOn(0, "Portugal"), "has an error")
}

func TestHistory(t *testing.T) {
	d := open(t, films(t)[:1], "")
	d.must(action{Op: "text", Text: "<h1>"})
	d.must(action{Op: "text", Text: "<h1><variable name=title>", Amend: true})
	d.clicks(0, "Portugal")
	d.must(action{Op: "undo"})
	d.hasFields("title")
	d.must(action{Op: "undo"})
	d.reads("")
	d.must(action{Op: "redo"})
	d.must(action{Op: "redo"})
	d.hasFields("title country")
	d.refuses(action{Op: "redo"}, "no such step")
}

// Whatever is asked in whatever order, the template stays sound, the views can
// be made, and undoing all of it gives the first text back.
func TestAnyActions(t *testing.T) {
	pages := films(t)[:3]
	ops := strings.Fields("point point point point absent widen drop rename retype delete keep relax loosen compare move move split section section unuse undo")
	guess := func() string { s, _ := New(Config{Pages: pages}); return s.draft().text }()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 12 {
		start := pick(typed, guess, "<h1><variable name=title>")
		d := open(t, pages, start)
		first := d.at
		for range 25 {
			paths := append(pathsIn(d.outcome.template.Nodes...), "none")
			a := action{
				Op: pick(ops...), Page: random.IntN(3), Other: random.IntN(3), Path: pick(paths...), Paths: []string{pick(paths...)},
				Text: pick("", "int", "other"), Element: random.IntN(170), As: pick("", "", "value", "item", "field"), Item: random.IntN(3),
				Line: random.IntN(200), Edge: pick("start", "end"), By: 2*random.IntN(2) - 1,
			}
			if a.Op == "undo" && d.at == first {
				continue
			}
			if _, err := d.do(a); err != nil && strings.Contains(err.Error(), "break the template") && a.Op != "retype" && a.Op != "section" {
				t.Errorf("%+v: %v\n%s", a, err, d.draft().text)
			}
			if len(d.state().Diagnostics) > 0 && d.state().Diagnostics[0].Error || d.detail(a.Page).Page != a.Page {
				t.Fatalf("%+v left\n%s", a, d.draft().text)
			}
			fresh, _ := (&Session{sheets: d.sheets}).run(d.draft().text)
			for _, c := range fresh.shape {
				if got, want := display(d.outcome.value(a.Page, c.Name)), display(fresh.value(a.Page, c.Name)); got != want {
					t.Errorf("after %+v, %s is %q, but matching anew gives %q", a, c.Name, got, want)
				}
			}
			d.problems(a.Page)
			d.comparisonView()
		}
		for d.at > first {
			d.must(action{Op: "undo"})
		}
		d.reads(start)
	}
}
