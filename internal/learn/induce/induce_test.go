package induce

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/record"
)

// catalogue returns pages with a number of labelled facts, some missing, and a table.
func catalogue(pages, facts int) (documents []string) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		letters := make([]byte, 4+random.IntN(5))
		for i := range letters {
			letters[i] = byte('a' + random.IntN(26))
		}
		return string(letters)
	}
	for range pages {
		var b strings.Builder
		name := word()
		fmt.Fprintf(&b, `<title>%s | Atlas</title><div id=top><a href=/>Atlas</a></div><h1>%s</h1><div id=facts>`, name, name)
		for fact := range facts {
			if fact < 3 || random.IntN(8) > 0 {
				fmt.Fprintf(&b, `<div class=row><span class=key>Fact %d:</span><span class=val>%s</span></div>`, fact, word())
			}
		}
		b.WriteString(`</div><h2>Towns</h2><table><tr><th>Town</th><th>People</th></tr>`)
		for range 2 + random.IntN(4) {
			fmt.Fprintf(&b, `<tr><td>%s</td><td>%d</td></tr>`, word(), random.IntN(9000))
		}
		documents = append(documents, b.String()+`</table><div id=end>An invented site</div>`)
	}
	return documents
}

func TestStrayPagesAreSetAside(t *testing.T) {
	good := catalogue(6, 5)
	otherLayout := `<center><font>404</font></center><pre>no such file</pre>`
	sameFrame := `<title>Sorry | Atlas</title><div id=top><a href=/>Atlas</a></div><h1>Sorry</h1><div id=end>An invented site</div>`
	clean := learnFrom(t, Options{}, good...)
	mixed := learnFrom(t, Options{}, slices.Concat([]string{otherLayout}, good, []string{sameFrame})...)
	if diff := cmp.Diff([]string{"1.html", "8.html"}, mixed.Strays); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(clean.text, mixed.text); diff != "" {
		t.Errorf("the strays changed the template:\n%s", diff)
	}
	if !clean.IsStray("later.html", clean.fields(t, sameFrame)) {
		t.Error("an error page beyond the sample is not noticed")
	}
	if clean.IsStray("later.html", clean.fields(t, catalogue(7, 5)[6])) {
		t.Error("a good page beyond the sample is set aside")
	}
}

func TestReportAndNotes(t *testing.T) {
	l := learnFrom(t, Options{}, fill(`<h1>{1}</h1><p><b>Cost:</b> {2}</p>{3}`, "Ash¦$5¦<p><b>Age:</b> 12 years</p>",
		"Birch¦$8¦<p><b>Age:</b> 7 years</p>", "Cedar¦$9¦<p><b>Age:</b> 31 years</p>", "Elm¦$2¦")...)
	want := []Field{{Name: "title", Pages: 4, Sample: "Ash"}, {Name: "cost", Pages: 4, Sample: "$5", Type: record.Price}, {Name: "age", Pages: 3, Sample: "12", Type: record.Int}}
	if diff := cmp.Diff(want, l.Fields); diff != "" {
		t.Error(diff)
	}
	for _, note := range []string{`note="e.g. Ash"`, `note="e.g. $5; try type=price"`, `note="e.g. 12 (years); try type=int"`} {
		if !strings.Contains(l.text, note) {
			t.Errorf("no %s in\n%s", note, l.text)
		}
	}
}

func TestMaxFields(t *testing.T) {
	pages := catalogue(10, 60)
	if all := learnFrom(t, Options{}, pages...); len(all.Fields) < 61 {
		t.Errorf("the default keeps %d fields, not every labelled one", len(all.Fields))
	}
	few := learnFrom(t, Options{MaxFields: 3}, pages...)
	if len(few.Fields) != 3 || few.Fields[0].Name != "title" || len(few.Omitted) < 58 {
		t.Errorf("got %v, with %d omitted", few.Fields, len(few.Omitted))
	}
}

func TestSameInputSameTemplate(t *testing.T) {
	pages := catalogue(12, 20)
	first := learnFrom(t, Options{}, pages...).text
	for range 5 {
		if diff := cmp.Diff(first, learnFrom(t, Options{}, pages...).text); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestNothingToLearn(t *testing.T) {
	for name, documents := range map[string][]string{
		"no pages":   nil,
		"plain text": {"just words"},
		"no text":    {"<div><img></div>", "<div><br></div>"},
		"only noise": {"<p>Hello</p><nav>one</nav>", "<p>Hello</p><nav>two</nav>"},
	} {
		if _, _, err := FromPages(t.Context(), pagesOf(documents...), Options{}); !errors.Is(err, ErrNoFields) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Tags and texts that look like the template language must not break the template.
func TestPagesThatLookLikeTemplates(t *testing.T) {
	pages := fill(`<h1>{1}</h1><segment><b>&lt;variable&gt; "a/b":</b><optional>{2}</optional></segment><sift:each>{2}{1}</sift:each><p><b>Town:</b> {3}`,
		"Ash¦x¦Leeds", "Birch¦y¦Hull", "Cedar¦z¦York")
	fields := learnFrom(t, Options{}, pages...).fields(t, pages[2])
	if town, _ := fields.Get("town"); town != "York" {
		t.Errorf("got %v", fields)
	}
}

// soup returns markup with no sense in it, from a few pieces so that it repeats.
func soup(random *rand.Rand, pieces int) string {
	choices := strings.Split(`<div>¦</div>¦<div class=item>¦<li>¦<ul>¦</ul>¦<table>¦<tr>¦<td>¦<th>¦</td>¦</tr>¦</table>¦<td rowspan=2>¦<b>¦</b>¦`+
		`<a href=x>¦</a>¦<br>¦<h1>¦</h1>¦<h2>¦</h2>¦<dt>¦<dd>¦<p>¦<img src=y>¦<!-- c -->¦<title>t</title>¦Name:¦Size: 3¦:¦, ¦$¦(¦é¦`, "¦")
	var b strings.Builder
	for range pieces {
		if random.IntN(4) == 0 {
			fmt.Fprint(&b, "w", random.IntN(30), " ")
		} else {
			b.WriteString(choices[random.IntN(len(choices))])
		}
	}
	return b.String()
}

// checkAnyPages demands a template that can be read back, or ErrNoFields.
func checkAnyPages(t *testing.T, documents ...string) {
	template, report, err := FromPages(t.Context(), pagesOf(documents...), Options{})
	if err == nil {
		reread(t, template, report)
	} else if !errors.Is(err, ErrNoFields) {
		t.Fatalf("%v on %q", err, documents)
	}
}

func TestAnyMarkupGivesAValidTemplate(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		frame, item := soup(random, 20), soup(random, 8)
		var documents []string
		for range 1 + random.IntN(4) {
			document := frame + soup(random, 3)
			for range random.IntN(6) {
				document += strings.ReplaceAll(item, "w", soup(random, 1)+fmt.Sprint(random.IntN(99)))
			}
			documents = append(documents, document)
		}
		checkAnyPages(t, documents...)
	}
}

func FuzzFromPages(f *testing.F) {
	pages := catalogue(2, 3)
	f.Add(pages[0], pages[1])
	f.Add("<ul><li><a href=a>A</a> 1<li><a href=b>B</a> 2<li><a href=c>C</a> 3</ul>", "")
	f.Fuzz(func(t *testing.T, a, b string) { checkAnyPages(t, a, b) })
}

func benchmarkPages(b *testing.B, documents ...string) {
	pages := pagesOf(documents...)
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := FromPages(context.Background(), pages, Options{}); err != nil && !errors.Is(err, ErrNoFields) {
			b.Fatal(err)
		}
	}
}

func BenchmarkPages(b *testing.B) {
	for _, n := range []int{4, 40, 400} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { benchmarkPages(b, catalogue(n, 200)...) })
	}
}

// BenchmarkDegenerate shows that ten times the page costs about ten times as much, or less.
func BenchmarkDegenerate(b *testing.B) {
	for _, c := range []struct{ name, piece string }{
		{"rows", "<tr><td>a%d</td><td>%d</td></tr>"},
		{"cells", "<td>a%d</td><th>b%d</th>"},
		{"nesting", "<div><p>a%d</p><p>%d</p>"},
		{"inline", "<b>a%d <i>%d "},
		{"labels", "<p><b>Label %d:</b> %d</p>"},
		{"classes", "<p class=c%d>%d</p>"},
		{"lists", "<ul><li>a%d<li>b%d<li>c</ul><hr>"},
		{"lines", "a%d<br>%d<br>"},
	} {
		for _, n := range []int{2_000, 20_000} {
			documents := []string{"<table>", "<table>"}
			for page := range documents {
				var text strings.Builder
				for i := range n {
					fmt.Fprintf(&text, c.piece, i, i*(page+2))
				}
				documents[page] += text.String()
			}
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) { benchmarkPages(b, documents...) })
		}
	}
}

// BenchmarkListPage learns from one page of about 500 KB.
func BenchmarkListPage(b *testing.B) {
	var page strings.Builder
	for i := 0; page.Len() < 500_000; i++ {
		fmt.Fprintf(&page, `<div class="card job"><img src=/i/%d.png><h3 class=title><a href=/job/%[1]d>Job number %[1]d</a></h3><p class=company>Firm %d Ltd</p>`+
			`<ul class=tags><li>Day<li>Night</ul><p class=blurb>What there is to do in job %[1]d, at some length.</p><time>%d days ago</time></div>`, i, i%37, i%9+2)
	}
	benchmarkPages(b, page.String())
}
