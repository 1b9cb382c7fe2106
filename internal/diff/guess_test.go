package diff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/syntax"
)

func TestTemplateIsTheThesisGuess(t *testing.T) {
	a, b := scan("<title>A</title><p>x <b>y</b></p><hr>"), scan("<title>B</title><aside>ad</aside><p><i>z</i></p><br>")
	want := `<docstart><title><variable name=field1></title><optional><aside>ad</aside></optional>` +
		`<p><variable name=field2 allowed_tags=b,i></p><variable allowed_tags=br,hr><docend>`
	if got := strings.ReplaceAll(syntax.Print(Template(a, b)), "\n", ""); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// checkTemplate goes through the printed form, as a saved template does.
func checkTemplate(t *testing.T, a, b *element.Doc) {
	t.Helper()
	text := syntax.Print(Template(a, b))
	template, err := syntax.Parse("guess.sift", text)
	if err != nil {
		t.Fatalf("%v\nfor %q and %q", err, a.Source, b.Source)
	}
	program, err := match.Compile(template, match.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	for _, doc := range []*element.Doc{a, b} {
		if result, err := program.Match(doc, match.Options{}); err != nil || len(result.Matches) != 1 {
			t.Fatalf("%s\nfrom %q and %q does not match %q: %v", text, a.Source, b.Source, doc.Source, err)
		}
	}
}

func TestTemplateMatchesAnyTwoFilms(t *testing.T) {
	var docs []*element.Doc
	for n := 1; n <= 8; n++ {
		html, err := os.ReadFile(fmt.Sprintf("../../examples/films/%d.html", n))
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, element.Scan(html))
		for _, other := range docs {
			checkTemplate(t, other, docs[n-1])
		}
	}
}

func TestTemplateMatchesBothPages(t *testing.T) {
	pieces := strings.Split("<p>|</p>|<b>|</b>|x|y|&lt;b>|&amp;amp;|<|<!--c-->|<!doctype html>|<script>|</script>|<title>|</title>|"+
		"<textarea>|</textarea>|<svg>|</svg>|<plaintext>|<optional>|</variable>|<sift:x>|<a,b>|<my-tag>|</>|\x00|\xff", "|")
	random := rand.New(rand.NewPCG(7, 8))
	page := func() *element.Doc {
		html := ""
		for range random.IntN(10) {
			html += pieces[random.IntN(len(pieces))]
		}
		return scan(html)
	}
	for range 10_000 {
		checkTemplate(t, page(), page())
	}
}
