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

	"github.com/websift/websift/internal/page"
)

func TestXPathsSelectWhatWasFound(t *testing.T) {
	sale := `<li><o:p><a href="/p/#"><img src="/i/#.jpg"></a><h3><a class="hot" href="/p/#">NAME</a></h3><s>$WAS</s> <span class="price">$PAY.50</span></o:p></li>`
	root, err := html.Parse(bytes.NewReader(shopPage("<ul>" + tiles(3, plainTile) + tilesFrom(3, 5, sale) + "</ul>").HTML))
	if err != nil {
		t.Fatal(err)
	}
	result := FromDOM(root, "page.html", "").Find(nil, Options{Explain: true})
	var paths Paths
	var names, prices []*html.Node
	for _, it := range result.Items {
		names, prices = append(names, it.NameNode), append(prices, it.PriceNode)
		if got := htmlquery.Find(root, paths.Of(it.NameNode)); len(got) != 1 || htmlquery.InnerText(got[0]) != it.Name {
			t.Errorf("%s does not select %q", paths.Of(it.NameNode), it.Name)
		}
	}
	best := result.Explanation.Groups[0]
	for path, want := range map[string][]*html.Node{best.NamePath: names, best.PricePath: prices} {
		if got := htmlquery.Find(root, path); len(want) != 5 || !slices.Equal(got, want) {
			t.Errorf("%s selects %d elements, and %d were found", path, len(got), len(want))
		}
	}
}

func TestImageAddresses(t *testing.T) {
	for markup, want := range map[string]string{
		`<img src="/blank-notebook.jpg">`:                                        "/blank-notebook.jpg",
		`<img src="/low.jpg" data-src="/real_{width}x.jpg">`:                     "/real_720x.jpg",
		`<img src="data:," srcset="/w_1,h_1/a.jpg 1x, /w_2,h_2/a.jpg 2x">`:       "/w_2,h_2/a.jpg",
		`<img src="/loading.gif" data-echo="/a.jpg">`:                            "/a.jpg",
		`<picture><source srcset="/a.webp"><img src="/1x1.gif"></picture>`:       "/a.webp",
		`<img src="/placeholder.png"><noscript><img src="/a.jpg"></noscript>`:    "/a.jpg",
		`<div style="background-image: url('/a.jpg')"></div>`:                    "/a.jpg",
		`<img class="badge" src="/new.png"><img src="/a.jpg"><img src="/b.jpg">`: "/a.jpg",
		`<img src="/spacer.gif">`:                                                "",
	} {
		d, err := Parse(page.Page{HTML: []byte("<body>" + markup)})
		if err != nil {
			t.Fatal(err)
		}
		if got := d.imageIn(d.span(0), nil); got != want {
			t.Errorf("%s gives %q, want %q", markup, got, want)
		}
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
