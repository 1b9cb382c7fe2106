package diff

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/websift/websift/internal/element"
)

func scan(html string) *element.Doc { return element.Scan([]byte(html)) }

func TestLines(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		options    Options
		want       string
	}{
		{name: "spelling is no difference", a: "<P id=a>x &amp;\n y<!--a-->", b: "<p>x & y<!--b-->", want: " <p>| x & y| <!-->"},
		{name: "removed comes first", a: "<b>x</b>", b: "<b>y</b>", want: " <b>|-x|+y| </b>"},
		{name: "text is no tag", a: "<b>", b: "&lt;b>", want: "-<b>|+<b>"},
		{name: "empty page", b: "x", want: "+x"},
		{name: "whole items", a: "<ul><li>a</li><li>c</li>", b: "<ul><li>a</li><li>b</li><li>c</li>", want: " <ul>| <li>| a| </li>|+<li>|+b|+</li>| <li>| c| </li>"},
		{name: "attributes", a: "<a x=1 Y='&#50;'><i z='\"\n'>", b: "<a y=2 x=1><i z>", options: Options{Attributes: true}, want: ` <a x="1" y="2">|-<i z="&quot;&#10;">|+<i z="">`},
	} {
		a, b := scan(c.a), scan(c.b)
		var lines []string
		for op, line := range Align(a, b, c.options).Lines(a, b, c.options) {
			lines = append(lines, string(op)+line)
		}
		if got := strings.Join(lines, "|"); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

// kept checks that the runs are an alignment, and counts the equal elements.
func kept(t *testing.T, a, b *element.Doc, al Alignment) int {
	t.Helper()
	count, previous := 0, Run{}
	for _, run := range al.Runs {
		sizeA, sizeB := run.A1-run.A0, run.B1-run.B0
		shaped := map[Op]bool{Equal: sizeA == sizeB, Removed: sizeB == 0 && previous.Op != Added, Added: sizeA == 0}[run.Op]
		if !shaped || sizeA+sizeB <= 0 || run.Op == previous.Op || run.A0 != previous.A1 || run.B0 != previous.B1 {
			t.Fatalf("run %+v after %+v", run, previous)
		}
		for i := 0; run.Op == Equal && i < sizeA; i++ {
			if count++; a.Key(run.A0+i) != b.Key(run.B0+i) {
				t.Fatalf("run %+v pairs unequal elements", run)
			}
		}
		previous = run
	}
	if previous.A1 != a.Len() || previous.B1 != b.Len() {
		t.Fatalf("the runs end at %+v", previous)
	}
	return count
}

func plainLCS(a, b *element.Doc) int {
	keys := make([]string, b.Len())
	for j := range keys {
		keys[j] = b.Key(j)
	}
	row := make([]int, b.Len()+1)
	for i := range a.Len() {
		diagonal, key := 0, a.Key(i)
		for j := range keys {
			length := max(row[j], row[j+1])
			if key == keys[j] {
				length = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], length
		}
	}
	return row[b.Len()]
}

func randomPage(random *rand.Rand, size, variety int) string {
	var page strings.Builder
	for range size {
		fmt.Fprintf(&page, []string{"<t%d>", "</t%d>", "text %d"}[random.IntN(3)], random.IntN(variety))
	}
	return page.String()
}

func TestAlignIsMinimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		size, variety := 1<<random.IntN(10), 1<<random.IntN(7)
		a, b := scan(randomPage(random, random.IntN(size), variety)), scan(randomPage(random, random.IntN(size), variety))
		al := Align(a, b, Options{})
		if got, want := kept(t, a, b, al), plainLCS(a, b); got != want || !al.Minimal {
			t.Fatalf("kept %d elements, want %d, of\n%s\n%s", got, want, a.Source, b.Source)
		}
	}
}

func TestPastTheLimitAlignIsStillCorrect(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, variety := range []int{1, 3, 100, 3000} {
		a, b := scan(randomPage(random, 5*window, variety)), scan(randomPage(random, 3*window, variety))
		al := align(a, b, Options{}, 0)
		if kept(t, a, b, al) == 0 || al.Minimal {
			t.Errorf("variety %d: nothing kept, or minimality claimed", variety)
		}
	}
}

func TestPastTheLimitFewEditsStayFew(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, variety := range []int{3, 5000} {
		first, second := randomPage(random, 2*window, variety), randomPage(random, 2*window, variety)
		a, b := scan("<hr>"+first+"<br>"+second+"<hr>"), scan("<br>"+first+"<hr><hr>"+second+"<br>")
		if lost := a.Len() - kept(t, a, b, align(a, b, Options{}, 0)); lost != 3 {
			t.Errorf("variety %d: %d elements removed, want 3", variety, lost)
		}
	}
}

// BenchmarkUnlikePages is the worst case, just under MaxPairs and far past it.
func BenchmarkUnlikePages(b *testing.B) {
	for _, size := range []int{10_000, 100_000, 1_000_000} {
		random := rand.New(rand.NewPCG(1, 2))
		page := func() *element.Doc {
			var html strings.Builder
			for range size {
				fmt.Fprintf(&html, "<t%d>", random.IntN(50))
			}
			return scan(html.String())
		}
		x, y := page(), page()
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				Align(x, y, Options{})
			}
		})
	}
}
