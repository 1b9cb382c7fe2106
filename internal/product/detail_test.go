package product

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func jsonLD(text string) string { return `<script type="application/ld+json">` + text + `</script>` }

const (
	bellJSON = `{"@type":"Product","name":"Brass Bell","offers":{"price":"31.50","priceCurrency":"EUR"}}`
	bell     = `<h1>Brass Bell</h1>`
	buy      = `<button>Add to cart</button>`
)

func TestProductPages(t *testing.T) {
	others := "<ul>" + tiles(12, plainTile) + "</ul>"
	for name, c := range map[string]struct{ body, want string }{
		"price and button":          {bell + `<p>$31.50</p>` + buy, "31.50"},
		"reduced":                   {bell + `<p><s>$40.00</s> <b>$31.50</b> You save $8.50</p><p>Delivery: $4.95</p>` + buy, "31.50 40.00"},
		"a table of prices":         {bell + `<table><tr><td>List price:<td>$40.00<tr><td>Price:<td>$31.50<tr><td>You save:<td>$8.50</table>` + buy, "31.50 40.00"},
		"unlabelled others":         {bell + `<p class="price">$31.50</p>` + buy + others, "31.50"},
		"others first":              {`<div class="carousel">` + others + `</div>` + bell + `<p class="price">$31.50</p>` + buy, "31.50"},
		"a neighbour's old price":   {`<div>` + bell + `<p class="price">$31.50</p>` + buy + `</div><ul>` + tiles(3, strings.Replace(plainTile, "<span", "<s>$WAS.00</s><span", 1)) + `</ul>`, "31.50"},
		"sizes":                     {jsonLD(bellJSON) + bell + `<table>` + tiles(4, `<tr><td>Size # with clapper<td class="price">€3#.50<td>`+buy) + `</table>`, "31.50"},
		"a cheaper size":            {bell + `<p class="price">$31.50</p><ul><li><span>Large</span><p><b>$31.50</b></p><li><span>Small</span><p><b>$25.00</b></p></ul>` + buy, "31.50"},
		"an unknown language":       {bell + `<p>31,50 €</p><input name="quantity" value="1"><button>Setja í körfu</button>`, "31.50"},
		"a script breaks a tie":     {`<script>track({"price": "31.50"})</script>` + bell + `<div>€12.00</div><p>Polish is sold apart.</p><p>Cast in one piece.</p><div>€31.50</div>` + buy, "31.50"},
		"stale metadata":            {jsonLD(bellJSON) + bell + `<p class="price">€28.00</p>` + buy, "28.00"},
		"metadata of the old price": {jsonLD(bellJSON) + bell + `<p class="price"><del>€31.50</del> €28.00</p>` + buy, "28.00 31.50"},
		"metadata breaks a tie":     {jsonLD(bellJSON) + bell + `<div>€12.00</div><p>Polish is sold apart.</p><p>Cast in one piece.</p><div>€31.50</div>` + buy, "31.50"},
		"metadata in cents":         {jsonLD(strings.Replace(bellJSON, "31.50", "3150", 1)) + bell + `<p class="price">€31.50</p>`, "31.50"},
		"open graph":                {`<meta property="og:type" content="product"><meta property="product:price:amount" content="31,50">` + bell, "31.50"},
		"microdata":                 {`<div itemscope itemtype="http://schema.org/Product"><h1 itemprop="name">Brass Bell</h1><div itemprop="offers" itemscope itemtype="http://schema.org/Offer"><meta itemprop="price" content="31.50"></div></div>`, "31.50"},
		"graph":                     {jsonLD(`{"@graph":[{"@type":"WebPage"},`+bellJSON+`]}`) + bell, "31.50"},
		"careless JSON":             {jsonLD("{\"@type\":[\"Thing\",\"schema:Product\"], // theme\n\"Name\":\"Brass Bell\",\"description\":\"A 6\" bell,\nit\\'s loud\",\"offers\":[{\"price\":31.50,},],}") + bell, "31.50"},
		"unavailable":               {`<h1 class="product-title">Brass Bell</h1><img src="b.jpg" alt="Brass Bell"><p>Currently unavailable.</p><h2>Similar items</h2>` + others, ""},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, find(t, shopPage(c.body), nil, Options{}), ProductPage, []string{strings.TrimSpace("Brass Bell " + c.want)})
		})
	}
}

func TestEveryKeyOfAProductPage(t *testing.T) {
	result := find(t, shopPage(`<link rel="canonical" href="/p/bell">`+jsonLD(`{"@type":"Product","name":"Brass Bell","sku":"B-7",
		"image":[{"url":"/i/bell.jpg"}],"brand":{"name":"Rain &amp; Well"},
		"offers":{"price":"31.50","priceCurrency":"NZD","availability":"https://schema.org/PreOrder"}}`)+bell+`<p><s>$40</s> $31.50</p>`), nil, Options{})
	want := []Product{{Source: "page.html", Name: "Brass Bell", Price: "31.50", Currency: "NZD", ListPrice: "40", URL: "https://shop.example/p/bell",
		Image: "https://shop.example/i/bell.jpg", SKU: "B-7", Brand: "Rain & Well", Availability: "PreOrder"}}
	if diff := cmp.Diff(want, result.Products(), cmpopts.IgnoreFields(Product{}, "Confidence")); diff != "" {
		t.Error(diff)
	}
}

func TestMetadataOfListings(t *testing.T) {
	t.Run("a category declared as one product", func(t *testing.T) {
		declared := jsonLD(`{"@type":"Product","name":"Garden","offers":{"@type":"AggregateOffer","lowPrice":"20.50","offerCount":"8"}}`)
		expect(t, find(t, shopPage(declared+"<h1>Garden</h1><ul>"+tiles(8, plainTile)+"</ul>"), nil, Options{}), Listing, rows(8, "NAME PAY.50"))
	})
	t.Run("a list that scripts would draw", func(t *testing.T) {
		items := tiles(3, `{"@type":"ListItem","item":{"@type":"Product","name":"NAME","offers":{"price":"PAY.50"}}},`)
		p := shopPage(jsonLD(`{"@type":"ItemList","itemListElement":[`+items+`]}`) + "<h1>Garden</h1>")
		expect(t, find(t, p, nil, Options{}), Listing, rows(3, "NAME PAY.50"))
		expect(t, find(t, p, nil, Options{Without: StageMetadata}), Nothing, nil)
	})
}

func TestPictureOfAProductPage(t *testing.T) {
	const offer = `<p class="price">$31.50</p>` + buy
	for name, body := range map[string]string{
		"an advert is nearer":  `<div><img src="/bell.jpg" alt="Brass Bell"></div><div>` + bell + `<img src="/card.png">` + offer + `</div>`,
		"an icon is nearer":    `<div><img src="/bell.jpg"></div><div>` + bell + `<img src="/lock.png" height="15px">` + offer + `</div>`,
		"a hidden one is":      `<div><img src="/bell.jpg"></div><div>` + bell + `<img src="/sheet.png" style="display:none">` + offer + `</div>`,
		"a later thumbnail":    `<div><img src="/bell.jpg" alt="Brass Bell"></div><div>` + bell + offer + `<img src="/small.jpg" alt="Brass Bell"></div>`,
		"a banner comes first": `<div><img src="/banner.jpg"></div><div><img src="/bell.jpg">` + bell + offer + `</div>`,
		"a large one":          `<div class="has-badge"><img src="/bell.jpg" width="300" height="300"></div>` + bell + offer,
	} {
		if items := find(t, barePage("Brass Bell", body), nil, Options{}).Items; len(items) != 1 || items[0].Image != "/bell.jpg" {
			t.Errorf("%s: %+v", name, items)
		}
	}
}

func TestBrandIsOnlyTheName(t *testing.T) {
	for markup, want := range map[string]string{
		`<span>More of the brand: </span><a href="/r">Rainwell</a>`: "Rainwell",
		"Rain:well":    "Rain:well",
		"$brandName":   "",
		"{{ vendor }}": "",
	} {
		body := `<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Brass Bell</h1><p itemprop="brand">` + markup +
			`</p><p class="price">$31.50</p>` + buy + `</div>`
		if items := find(t, barePage("Brass Bell", body), nil, Options{}).Items; len(items) != 1 || items[0].Brand != want {
			t.Errorf("%s: %+v, want the brand %q", markup, items, want)
		}
	}
}
