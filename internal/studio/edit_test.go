package studio

import (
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
	s, err := New(t.Context(), Config{Pages: films(t)[:3]})
	if err != nil {
		t.Fatal(err)
	}
	desk{t, s}.has("title", "The Salt Cartographer|Night Train to Orsk Minor|Marmalade & Thunder")
	if s.Unsaved() != nil {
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
	if r := d.must(action{Op: "retype", Path: "title", Text: "date"}); !r.Doubt || !strings.Contains(r.Message, "2 values cannot be read") {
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
	d.refuses(action{Op: "redo"}, "nothing to redo")
}
