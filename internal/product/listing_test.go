package product

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/websift/websift/internal/page"
)

func TestListShapes(t *testing.T) {
	const picture, link = `<a href="/p/#"><img src="/i/#.jpg"></a>`, `<a href="/p/#">NAME</a>`
	cell := `<div class="cell">` + picture + link + `<b>$PAY.50</b></div>`
	columns := func(first, end int) string {
		return "<tr>" + tilesFrom(first, end, "<td>"+picture) + "<tr>" + tilesFrom(first, end, "<td>"+link) + "<tr>" + tilesFrom(first, end, "<td>$PAY.50")
	}
	for name, body := range map[string]string{
		"rows of a grid": `<div>` + tiles(3, cell) + `</div><div>` + tilesFrom(3, 6, cell) + `</div><div>` + tilesFrom(6, 7, cell) + `</div>`,
		"a table": `<table><tr><th>Item<th>Maker<th>Price<th>` +
			tiles(7, `<tr><td>NAME<td>Rainwell<td>$PAY.50<td><button>Add to cart</button>`) + `</table>`,
		"a table by columns":    `<table>` + columns(0, 4) + columns(4, 7) + `</table>`,
		"two rows a product":    `<table>` + tiles(7, `<tr><td>`+picture+`<td>`+link+`<tr><td><td>Our price: $PAY.50`) + `</table>`,
		"no wrapper":            `<div>` + tiles(7, `<img src="/i/#.jpg"><h2>`+link+`</h2><p>Made to last.</p><p>$PAY.50</p>`) + `</div>`,
		"definition list":       `<dl>` + tiles(7, `<dt>`+link+`<dd class="price">$PAY.50`) + `</dl>`,
		"bare text":             `<div>` + tiles(7, picture+link+` $PAY.50<br>`) + `</div>`,
		"price first":           tiles(7, `<div>`+picture+`<div>$PAY.50</div><div>`+link+`</div></div>`),
		"the tile is a link":    tiles(7, `<a href="/p/#"><img src="/i/#.jpg"><span>NAME</span> <span>$PAY.50</span></a>`),
		"name and price in one": `<ul>` + tiles(7, `<li><a href="/p/#"><img src="/i/#.jpg">NAME – $PAY.50</a>`) + `</ul>`,
		"no link":               tiles(7, `<div><img src="/i/#.jpg"><h4>NAME</h4><p>$PAY.50</p><button>Add to cart</button></div>`),
		"only an alt text":      tiles(7, `<div><a href="/p/#"><img src="/i/#.jpg" alt="NAME"></a><p class="price">$PAY.50</p></div>`),
		"every name an h1":      tiles(7, `<article>`+picture+`<h1>NAME</h1><p>$PAY.50</p><button>Buy</button></article>`),
		"meaningless classes":   tiles(7, `<div class="q"><a href="/p/#"><img src="/i/#.jpg" alt="NAME"></a><div class="a">Maker # Ltd</div><div class="b">NAME</div><div class="c">$PAY.50</div></div>`),
		"no classes":            tiles(7, `<div>`+picture+`<p>Rainwell</p><p>NAME</p><p>$PAY.50</p><p>Ships in # days.</p></div>`),
		"the name twice":        tiles(7, `<div>`+picture+`<div><h3>`+link+`</h3></div><div><h3>`+link+`</h3></div><p>$PAY.50</p></div>`),
		"header and footer":     tiles(7, `<article><header><h2>`+link+`</h2></header>`+picture+`<footer>$PAY.50</footer></article>`),
		"a description": tiles(7, `<div>`+picture+`<b>`+link+`</b><p>Our NAME is made by hand in a small workshop, and will last for # years or more.</p>
			<p>$PAY.50</p><a href="/p/#">Read more</a></div>`),
		"a sale tile": `<ul>` + tiles(3, plainTile) + tilesFrom(3, 5, `<li class="sale"><div class="frame">`+picture+`<h4 class="hot">`+link+`</h4>
			<div><em>$PAY.50</em></div></div></li>`) + tilesFrom(5, 7, plainTile) + `</ul>`,
		"a sponsored tile": `<ul>` + tiles(1, `<li><div><div><span>Sponsored</span>`+picture+`<h3>`+link+`</h3><span class="price">$PAY.50</span></div></div></li>`) +
			tilesFrom(1, 7, plainTile) + `</ul>`,
		"a banner among tiles": `<ul>` + tiles(3, plainTile) + `<li><h3><a href="/club">Join our garden club</a></h3></li>` + tilesFrom(3, 7, plainTile) + `</ul>`,
		"sections":             `<section><h2>Tools</h2><ul>` + tiles(4, plainTile) + `</ul></section><section><h2>Pots</h2><ul>` + tilesFrom(4, 7, plainTile) + `</ul></section>`,
		"a hidden copy":        `<ul>` + tiles(7, plainTile) + `</ul><ul hidden>` + tiles(7, plainTile) + `</ul>`,
		"hidden until loaded":  `<div style="display:none"><ul>` + tiles(7, plainTile) + `</ul></div>`,
		"called a slider":      `<ul class="grid slider">` + tiles(7, plainTile) + `</ul>`,
		"a price filter":       `<ul>` + tiles(7, `<li><a href="?max=#">$LOW.00 - $WAS.00</a> <span>(#) items</span>`) + `</ul><ol>` + tiles(7, plainTile) + `</ol>`,
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, find(t, shopPage("<main><h1>Garden</h1>"+body+"</main>"), nil, Options{}), Listing, rows(7, "NAME PAY.50"))
		})
	}
}

// The example of Joel Pobar's "An Experiment in HTML Data Extraction".
func TestDesktopComputers(t *testing.T) {
	computer := func(column int, name, price, saving string) string {
		return fmt.Sprintf(`<div class="column%d"><div><img src="/m.jpg" alt="%s"></div><h3><a href="/view/%d">%[2]s</a></h3>
			<div><a href="/review/%[3]d">Review this product</a></div><div><h4>%s</h4>%s</div></div>`, column, name, len(name), price, saving)
	}
	p := page.Page{URL: "https://shop.example.au/", HTML: []byte(`<p><a href="/">Home</a> <a href="/pc">Desktop Computers</a></p><h1>Desktop Computers</h1>
		<p>Here you will find the newest desktop computers from Acer, HP and Compaq.</p><div>` +
		computer(1, "Acer eMachine EZ1600 All-in-One Desktop", "A$449", "") +
		computer(2, "Inspiron One Desktop S260905AU", "A$898", "<p>SAVE $100.00</p>") +
		computer(3, "Dell Inspiron 545MT S560603AU", "A$1,098", "") +
		computer(1, "Compaq Presario CQ1200AN", "A$598", "") + `</div>`)}
	corpus := NewCorpus([]string{"Acer eMachine EZ1600", "Inspiron Desktop S260905AU", "Inspiron 545MT S560603AU", "DDR2 800Mhz DIMM"})
	for _, options := range []Options{{}, {Corpus: corpus}} {
		result := find(t, p, nil, options)
		expect(t, result, Listing, []string{"Acer eMachine EZ1600 All-in-One Desktop 449", "Inspiron One Desktop S260905AU 898",
			"Dell Inspiron 545MT S560603AU 1098", "Compaq Presario CQ1200AN 598"})
		if got := result.Items[1].Currency; got != "AUD" {
			t.Errorf("currency %q", got)
		}
	}
}

func TestEveryKeyOfATile(t *testing.T) {
	body := tiles(3, `<li><a href="../p/#"><img src="/i/badge-new.png" width="24"><img src="/blank.gif" data-src="i/#.jpg"></a>
		<span class="brand">Rainwell</span><h3><a href="../p/#" title="Large NAME with Lid">Large…</a></h3>
		<p>SKU: TY-10#</p><s>$WAS.00</s> <b>$PAY.50</b> <p>Sold out</p></li>`)
	p := shopPage("<ul>" + body + "</ul>")
	p.URL = "https://shop.example.ca/c/"
	want := Product{Source: "page.html", Name: "Large Oak Dibber with Lid", Price: "21.50", Currency: "CAD", ListPrice: "41.00",
		URL: "https://shop.example.ca/p/1", Image: "https://shop.example.ca/c/i/1.jpg", SKU: "TY-101", Brand: "Rainwell", Availability: "OutOfStock"}
	products := find(t, p, nil, Options{}).Products()
	if len(products) != 3 {
		t.Fatalf("got %v", products)
	}
	if diff := cmp.Diff(want, products[1], cmpopts.IgnoreFields(want, "Confidence")); diff != "" {
		t.Error(diff)
	}
}

func TestStylesAreNoBrandOrSKU(t *testing.T) {
	for _, class := range []string{"text-brand", "club-brand-color", "x7QaSku2Pz9k"} {
		body := tiles(3, `<li><a href="/p/#"><img src="/i/#.jpg"></a><h3><a href="/p/#">NAME</a></h3><b>$PAY.50</b><p class="`+class+`">24 hours</p></li>`)
		products := find(t, shopPage("<ul>"+body+"</ul>"), nil, Options{}).Products()
		if len(products) != 3 || products[0].Brand+products[0].SKU != "" {
			t.Errorf("%s: %+v", class, products)
		}
	}
}

func TestAProductWithNoPriceStays(t *testing.T) {
	for _, instead := range []string{"", "Call for price", "<s>$99.00</s> See price in cart", "Save $5.00"} {
		body := tiles(3, plainTile) + tilesFrom(3, 4, strings.Replace(plainTile, "$PAY.50", instead, 1)) + tilesFrom(4, 5, plainTile)
		want := rows(5, "NAME PAY.50")
		want[3] = wares[3]
		expect(t, find(t, shopPage("<ul>"+body+"</ul>"), nil, Options{}), Listing, want)
	}
}

func TestAnAmountInANameIsNoPrice(t *testing.T) {
	body := tiles(4, `<li><a href="/p/#"><img src="/i/#.jpg"></a><h3><a href="/p/#">$LOW Gift Card for a NAME</a></h3><b>$PAY.50</b></li>`)
	expect(t, find(t, shopPage("<ul>"+body+"</ul>"), nil, Options{}), Listing, rows(4, "$LOW Gift Card for a NAME PAY.50"))
}

func TestSideListsAreRelated(t *testing.T) {
	side := "<ul>" + tilesFrom(4, 12, plainTile) + "</ul>"
	for name, markup := range map[string]string{
		"carousel": `<div class="swiper">` + side + `</div>`,
		"sidebar":  `<aside>` + side + `</aside>`,
		"heading":  `<div><h2>Kunden kauften auch</h2>` + side + `</div>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := shopPage("<h1>Garden</h1><div><ul>" + tiles(4, plainTile) + "</ul></div>" + markup)
			expect(t, find(t, p, nil, Options{}), Listing, rows(4, "NAME PAY.50"))
			all := find(t, p, nil, Options{Related: true})
			expect(t, all, Listing, rows(12, "NAME PAY.50"))
			if first := slices.IndexFunc(all.Items, func(it Item) bool { return it.Related }); first != 4 {
				t.Errorf("related items begin at %d", first)
			}
		})
	}
}

func TestPagesThatSellNothing(t *testing.T) {
	for name, body := range map[string]string{
		"empty":                    ``,
		"jobs":                     `<h1>Jobs</h1>` + tiles(8, `<div><img src="/l/#.png"><h2><a href="/j/#">Designer of the NAME</a></h2><p>$PAY,000 - $WAS,000 a year</p></div>`),
		"salaries":                 `<h1>Jobs</h1>` + tiles(8, `<div><img src="/l/#.png"><h2><a href="/j/#">Designer of the NAME</a></h2><p class="salary">$PAY,000</p></div>`),
		"news":                     `<h1>News</h1>` + tiles(8, `<article><img src="/n/#.jpg"><h2><a href="/n/#">NAME maker sold</a></h2><p>The firm went for $PAY million.</p></article>`),
		"figures":                  `<h1>Exports</h1><table>` + tiles(8, `<tr><td><a href="/wiki/#">NAME</a><td>$PAY,000,000`) + `</table>`,
		"fees":                     `<h1>Delivery</h1><table><tr><td>Standard<td>$3.95<tr><td>Next day<td>$7.50<tr><td>By pallet<td>$45.00</table>`,
		"article":                  `<h1>How we began</h1><p>We began with a grindstone and a loan of $300, which took us four long years to pay back.</p>`,
		"catalogue of departments": `<h1>Departments</h1>` + tiles(8, `<div><a href="/c/#"><img src="/i/#.jpg">NAME</a><p>PAY products</p></div>`),
	} {
		t.Run(name, func(t *testing.T) { expect(t, find(t, shopPage(body), nil, Options{}), Nothing, nil) })
	}
}

func TestEveryTileOfALongPlainList(t *testing.T) {
	const count = 1100
	odd := []string{"Sale", "12345", "Save $20 on a Printer", "Price Gun", "X", "Cable - 6 ft - 0.50 lb", "$100 Card", "Buy Now Button"}
	var body strings.Builder
	var want []string
	for i := range count {
		name := fmt.Sprintf("%s %d", wares[i%len(wares)], i)
		if i%100 == 50 {
			name = odd[i/100%len(odd)]
		}
		fmt.Fprintf(&body, `<li class="product"><a href="/p/%d">%s</a> <span class="price">$%d.99</span></li>`, i, name, i+10)
		want = append(want, fmt.Sprintf("%s %d.99", name, i+10))
	}
	expect(t, find(t, page.Page{HTML: []byte("<ul>" + body.String() + "</ul>")}, nil, Options{}), Listing, want)
}
