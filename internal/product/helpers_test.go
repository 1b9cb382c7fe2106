package product

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/page"
)

var wares = []string{
	"Copper Watering Can", "Oak Dibber", "Steel Soil Rake", "Cedar Nest Box", "Jute Garden Twine", "Bypass Pruning Shears",
	"Terracotta Pot", "Rubber Hose", "Cast Iron Skillet", "Enamel Kettle", "Walnut Chopping Board", "Stoneware Mixing Bowl",
}

// tiles repeats markup for the first wares. NAME stands for the name, # for
// the position, and PAY, WAS and LOW for whole amounts: 20, 40 and 10 plus the position.
func tiles(count int, markup string) string { return tilesFrom(0, count, markup) }

func tilesFrom(first, end int, markup string) string {
	var out strings.Builder
	for i := first; i < end; i++ {
		out.WriteString(strings.NewReplacer("NAME", wares[i], "PAY", fmt.Sprint(20+i), "WAS", fmt.Sprint(40+i),
			"LOW", fmt.Sprint(10+i), "#", fmt.Sprint(i)).Replace(markup))
	}
	return out.String()
}

// rows is tiles for expectations, one a line.
func rows(count int, row string) []string {
	return strings.Split(strings.TrimSuffix(tiles(count, row+"\n"), "\n"), "\n")
}

const plainTile = `<li><a href="/p/#"><img src="/i/#.jpg"></a><h3><a href="/p/#">NAME</a></h3><span class="price">$PAY.50</span></li>`

func shopPage(body string) page.Page {
	return page.Page{Source: "page.html", URL: "https://shop.example/c/", HTML: []byte(`<!doctype html><html lang="en"><title>Tinker Yard</title>
		<header><p>Free delivery on orders over $75</p><nav><a href="/">Home</a> <a href="/c">Garden</a> <a href="/cart">Cart $0.00</a></nav></header>` +
		body + `<footer><a href="/about">About us</a> <a href="/help">Help</a></footer>`)}
}

func find(t testing.TB, p page.Page, site *Site, options Options) Result {
	t.Helper()
	result, err := Find(p, site, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expect compares "name price list-price", without the values that are unknown.
func expect(t *testing.T, result Result, kind Kind, want []string) {
	t.Helper()
	var got []string
	for _, it := range result.Items {
		got = append(got, strings.Join(strings.Fields(it.Name+" "+it.Price+" "+it.ListPrice), " "))
	}
	if diff := cmp.Diff(want, got); diff != "" || result.Kind != kind {
		t.Errorf("read as %q, want %q; products (-want +got):\n%s", result.Kind, kind, diff)
	}
}
