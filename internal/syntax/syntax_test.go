package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var ignoreLayout = cmpopts.IgnoreFields(Node{}, "Pos", "Lead", "EndLead")

func parse(t *testing.T, source string) *Template {
	t.Helper()
	template, err := Parse("t.sift", source)
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func TestAnErrorShowsItsPlaceAndARemedy(t *testing.T) {
	_, err := Parse("film.sift", "<optional>\n  <repeated>\n  <li></optional>")
	want := `film.sift:3:7: </optional> closes nothing: <repeated> from line 2 is still open
    <li></optional>
        ^ close it with </repeated> first`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"":                                            "the template is empty",
		"<fillspans>":                                 "the template is empty",
		"\xff\x00":                                    "not UTF-8",
		"<optional><b>":                               "1:1: <optional> is never closed",
		"<b></repeated>":                              "1:4: </repeated> closes nothing",
		"<variable></variable>":                       "takes no end tag",
		"<alternative><optional><altitem>":            "<optional> from line 1 is still open",
		"é<variable\n allowed_tag=b>":                 "2:2: <variable> has no attribute allowed_tag",
		"<variable nmae=v>":                           "did you mean name?", //nolint:misspell // the typo is the test
		"<variable name=a name=b>":                    "given twice",
		"<variable name=“a”>":                         "typographic quotes",
		"<variable negate=no>":                        "is a flag",
		"<variable type=float>":                       "unknown type float",
		"<variable type=date format=xx-1>":            "format",
		"<variable when=(>":                           "bad expression in when",
		`<variable sub="s/a/b">`:                      "bad sub",
		`<variable sub="s/a/\1/">`:                    "names a group",
		`<variable regex="a>`:                         "ends inside this tag",
		"<repeated min=-1></repeated>":                "min cannot be",
		"<repeated name=a key=k></repeated>":          "key and value go together",
		"<p>x<variable inner>":                        "straight after a literal start tag",
		"<p><variable inner negate>":                  "inner takes everything",
		"<a type:href=url>":                           "never bound",
		"<a bind:href>":                               "bind:href needs a value",
		"</a match:id=x>":                             "an end tag has no attributes",
		"<sift:list><sift:list paginate><b>":          "a template has one <sift:list>",
		"<sift:list link=url><b>":                     "add details=FILE",
		"<sift:data name=a>":                          "needs a path",
		"<sift:data path=a.b>":                        "bad path",
		"<sift:data path=@.b>":                        "start the path with $",
		"<sift:each path=$.a><li></sift:each>":        "cannot stand in a <sift:each> with a path",
		"<sift:loop>":                                 "the prefix sift: is reserved",
		"<segment><b></segment><p>":                   "only segments and directives",
		"<optional><segment><b></segment></optional>": "<segment> cannot stand in <optional>",
		"<optional><fillspans></optional>":            "applies to the whole page",
		strings.Repeat("<optional>", 201):             "the limit of 200",
	} {
		if _, err := Parse("t.sift", source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %s", source, err, want)
		}
	}
}

func TestWarnsOfAnOptionThatNamesNoAttribute(t *testing.T) {
	for source, want := range map[string]int{
		"<a bind:href=l regex=x>": 1, "<time type=date bind:datetime=d>": 1, "<input type=date bind:value=d>": 0, "<a format=x>": 0,
	} {
		if got := parse(t, source).Warnings; len(got) != want {
			t.Errorf("%s: got %v, want %d warnings", source, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for source, want := range map[string]string{
		"<varaible name=v>":                       "did you mean <variable>?", //nolint:misspell // the typo is the test
		"<b></optionl>":                           "did you mean </optional>?",
		"<p macth:class=a>":                       "did you mean match:class?",
		"<option><x:y a:b=c>":                     "",
		"<alternative><altitem><b></alternative>": "the first branch is empty",
	} {
		got := ""
		for _, warning := range parse(t, source).Warnings {
			got += warning.Error()
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestSpellingsOfOneTemplate(t *testing.T) {
	want := parse(t, "<p>a b\n<variable name=v allowed_tags=b,i negate type=int></p>").Nodes
	for _, source := range []string{
		"\ufeff<P>a\r\n&nbsp;b\r\n<VARIABLE NAME='v' Allowed_Tags=\"B, I\" negate=TRUE lazy=false type=Int></P>\r\n",
		"<p>a\u00a0b\u00a0<variable\u00a0name=v\u00a0allowed_tags=\u00a0'b,i'\u00a0negate type=int></p>",
		"<p/>a b<variable allowed_tags='b i' negate type=int name=v/></p>",
	} {
		if diff := cmp.Diff(want, parse(t, source).Nodes, ignoreLayout); diff != "" {
			t.Errorf("%q:\n%s", source, diff)
		}
	}
}

func TestRawTextEndsWhereAPageWouldGoOn(t *testing.T) {
	for source, want := range map[string]string{
		"<script>a<b></script><i>":                       `<script> "a<b>" </script> <i>`,
		"<title><optional>a <b></optional></title>":      `<title> <optional> "a <b>" </title>`,
		"<title><variable negate><h1>":                   "<title> <variable negate> <h1>",
		"<alternative><title><altitem><b></alternative>": "<alternative> <altitem> <title> <altitem> <b>",
		"<optional><style></optional><b>":                "<optional> <style> <b>",
	} {
		var got []string
		Walk(parse(t, source).Nodes, func(n *Node) bool {
			got = append(got, Describe(n))
			return true
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q", source, got)
		}
	}
}

func TestPrintKeepsAWrittenLayout(t *testing.T) {
	source := `<ignore tags=!--,b>

<segment required note="the heading">
  <h1 class=big match:id=t>R&D <variable name=v regex='"(\w+)"'></h1>
  <alternative><!-- any -->
  <altitem>
     <a bind:href=link type:href=url>
  </alternative>
</segment>
`
	if got := Print(parse(t, source)); got != source {
		t.Errorf("got:\n%s", got)
	}
}

func TestPrintLaysOutBuiltNodes(t *testing.T) {
	kept := parse(t, "<segment>\n <h1> <variable name=title>\n</segment>")
	item := Within(Segment(Tag("b"), Inner("actor")), Segment(Tag("i"), Inner("role")))
	kept.Nodes = append(kept.Nodes, Segment(Tag("dt"), Text("a < b"), Variable("v")), Segment(Tag("ul"), Within(Each("cast", Tag("li"), item))))
	want := `<segment>
 <h1> <variable name=title>
</segment>
<segment><dt>a &lt; b<variable name=v></segment>
<segment>
  <ul><sift:within>
    <sift:each name=cast>
      <li><sift:within>
        <segment><b><variable name=actor inner></segment>
        <segment><i><variable name=role inner></segment>
      </sift:within>
    </sift:each>
  </sift:within>
</segment>
`
	if got := Print(kept); got != want {
		t.Errorf("got:\n%s", got)
	}
}

var fragments = []string{
	"<b>", "</b>", "<p class='a \"b' match:id=x match:hidden>", "<a bind:href=u regex:href='(&amp;lt;)'>", "<!-- c -->", "<!doctype html>",
	"<title>", "</title>", "<script>", "</script>", "text", " ", "\n", "&nbsp;", "&amp;lt;", "<", "&", "</>", "<x-y =a b=/>", "<i match:title='a\u00a0b'>",
	"<variable>", "<variable name='a b' allowed_tags=b,/i lazy note='&quot;&#39;'>", "<variable inner>", `<variable sub="s/a/&/g" name=v>`,
	"<optional>", "</optional>", "<repeated min=1 max=2 name=r>", "</repeated>", "<alternative>", "<altitem>", "</alternative>",
	"<varstart name=s>", "</varstart>", "<docstart>", "<segment>", "</segment>", "<ignore tags=b>", "<sift:within>", "</sift:within>",
	"<optional><b>x</optional>", "<alternative>a<altitem><i></alternative>", "<repeated><li><variable name=i></repeated>",
}

func soup(random *rand.Rand) (source string) {
	for range 1 + random.IntN(8) {
		source += fragments[random.IntN(len(fragments))]
	}
	return source
}

func roundTrips(t *testing.T, source string) bool {
	template, err := Parse("t.sift", source)
	if err != nil {
		return false
	}
	reflowed := &Template{Nodes: Clone(template.Nodes)}
	Reflow(reflowed.Nodes)
	for _, printed := range []string{Print(template), Print(reflowed)} {
		again, err := Parse("printed", printed)
		if err != nil {
			t.Fatalf("%q prints as %q: %v", source, printed, err)
		}
		if diff := cmp.Diff(template.Nodes, again.Nodes, ignoreLayout); diff != "" {
			t.Fatalf("%q prints as %q:\n%s", source, printed, diff)
		}
	}
	return true
}

func TestPrintRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	valid := 0
	for range 10_000 {
		if roundTrips(t, soup(random)) {
			valid++
		}
	}
	if valid < 1000 {
		t.Errorf("only %d templates were valid", valid)
	}
}

func FuzzParse(f *testing.F) {
	for _, fragment := range fragments {
		f.Add("<p>" + fragment)
	}
	f.Fuzz(func(t *testing.T, source string) { roundTrips(t, source) })
}
