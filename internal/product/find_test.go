package product

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/antchfx/htmlquery"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
)

func TestXPathsSelectWhatWasFound(t *testing.T) {
	sale := `<li><o:p><a href="/p/#"><img src="/i/#.jpg"></a><h3><a class="hot" href="/p/#">NAME</a></h3><s>$WAS</s> <span class="price">$PAY.50</span></o:p></li>`
	p := shopPage("<table><td><ul>" + tiles(3, plainTile) + tilesFrom(3, 5, sale) + "</ul></table>")
	root, err := html.Parse(bytes.NewReader(p.HTML))
	if err != nil {
		t.Fatal(err)
	}
	best := find(t, p, nil, Options{Explain: true}).Explanation.Groups[0]
	for path, want := range map[string][]string{best.NamePath: rows(5, "NAME"), best.PricePath: rows(5, "$PAY.50")} {
		var got []string
		for _, node := range htmlquery.Find(root, path) {
			got = append(got, htmlquery.InnerText(node))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s selects %q, want %q", path, got, want)
		}
	}
}

func TestItemsPointAtTheirElements(t *testing.T) {
	p := shopPage(bell + `<p><s>$40.00</s> <b>$31.50</b></p>` + buy)
	it, view := find(t, p, nil, Options{}).Items[0], layout.Read(p)
	if got := []string{view.Text(it.NameAt), view.Text(it.PriceAt), view.Text(it.ListPriceAt)}; !slices.Equal(got, []string{"Brass Bell", "$31.50", "$40.00"}) {
		t.Errorf("got %q", got)
	}
}

func TestCurrencies(t *testing.T) {
	declared := func(code string) string { return `<meta property="og:price:currency" content="` + code + `">` }
	for _, c := range []struct{ head, address, price, want string }{
		{"", "", "$5.50", "USD"},
		{`<html lang="en-AU">`, "", "$5.50", "AUD"},
		{"", "https://shop.example.se/", "55 kr", "SEK"},
		{"", "", "55 kr", ""},
		{"", "https://shop.example.de/", "55 kr", ""},
		{"", "https://shop.example.nl/", "5,50", "EUR"},
		{"", "https://shop.example.com/", "5,50", ""},
		{declared("CHF"), "https://shop.example.de/", "5,50", "CHF"},
		{declared("CAD"), "", "$5.50", "CAD"},
		{declared("CAD"), "", "US$5.50", "USD"},
		{declared("USD"), "", "€5.50", "EUR"},
		{declared("EUR"), "", "5,50", "EUR"},
	} {
		body := c.head + bell + `<p class="price">` + c.price + `</p>` + buy
		if items := find(t, page.Page{URL: c.address, HTML: []byte(body)}, nil, Options{}).Items; len(items) != 1 || items[0].Currency != c.want {
			t.Errorf("%+v gives %+v", c, items)
		}
	}
}

func TestTooDeepAPageFailsAlone(t *testing.T) {
	deep := page.Page{Source: "deep", HTML: []byte(strings.Repeat("<div>", 600))}
	results, errs := FindAll([]page.Page{deep, shopPage("<ul>" + tiles(3, plainTile) + "</ul>")}, Options{})
	if errs[0] == nil || errs[1] != nil || results[0].Source != "deep" {
		t.Errorf("errors %v", errs)
	}
	expect(t, results[1], Listing, rows(3, "NAME PAY.50"))
}

// Any soup of shop markup gives well-formed products, and the same ones twice.
func TestTagSoup(t *testing.T) {
	pieces := strings.Split(`<li>|</li>|<div>|</div>|<div>|</div>|<table>|<tr>|<td>|</table>|<p>|<br>|<h1>|</h1>|<h3>|</h3>|<a href="/p">|</a>|`+
		`<img src="a.jpg" alt="Oak Dibber">|<span class="price">|</span>|<span>|<sup>|</sup>|<s>|</s>|<b hidden>|</b>|$|€|12|50|.|,|-|/|1,299|$5.50|$0|`+
		`-$3|7,90 €|Oak Dibber|Soil Rake…|was|related| |x:|`+buy+"|"+jsonLD(bellJSON)+"|"+tiles(2, plainTile), "|")
	decimal := regexp.MustCompile(`^(\d+(\.\d+)?)?$`)
	random := rand.New(rand.NewPCG(3, 4))
	const soups = 2000
	var site Site
	found := 0
	for range soups {
		var tile, body strings.Builder
		for _, out := range []*strings.Builder{&body, &tile} {
			for range random.IntN(25) {
				out.WriteString(pieces[random.IntN(len(pieces))])
			}
		}
		body.WriteString(strings.Repeat(tile.String(), random.IntN(8)))
		p, options := page.Page{Source: body.String(), HTML: []byte(body.String())}, Options{Related: true, Explain: true}
		result := find(t, p, &site, options)
		if diff := cmp.Diff(result.Products(), find(t, p, &site, options).Products()); diff != "" {
			t.Fatalf("%s\n%s", p.HTML, diff)
		}
		for _, it := range result.Items {
			if it.Name == "" || !decimal.MatchString(it.Price) || !decimal.MatchString(it.ListPrice) || !(it.Confidence >= 0 && it.Confidence < 1) {
				t.Fatalf("%s\ngives %+v", p.HTML, it.Product)
			}
			found++
		}
		site.Merge(result.Taught)
	}
	if found < soups/2 {
		t.Errorf("only %d products: the soup tests too little", found)
	}
}

func BenchmarkListing(b *testing.B) {
	p := shopPage("<ul>" + strings.Repeat(tiles(12, plainTile), 4) + "</ul>")
	b.SetBytes(int64(len(p.HTML)))
	for b.Loop() {
		find(b, p, nil, Options{})
	}
}
