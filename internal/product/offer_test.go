package product

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/page"
)

// summaries writes the known values of each row that belong to one offer.
func summaries(result Result) (rows []string) {
	for _, it := range result.Items {
		rows = append(rows, strings.Join(strings.Fields(strings.Join([]string{it.Variant, it.Price, it.Currency, it.ListPrice, it.Availability, it.SKU}, " ")), " "))
	}
	return rows
}

func expectRows(t *testing.T, options Options, cases map[string]struct{ body, want string }) {
	t.Helper()
	for name, c := range cases {
		if got := strings.Join(summaries(find(t, barePage("Brass Bell", c.body), nil, options)), "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func offering(offers string) string {
	return jsonLD(`{"@type":"Product","name":"Brass Bell","offers":` + offers + `}`)
}

func specifying(first string) string {
	return offering(`{"priceSpecification":[`+first+`,{"price":"31.50","priceCurrency":"EUR"}]}`) + bell
}

func TestValuesComeFromOneOffer(t *testing.T) {
	two := offering(`[{"price":"40.00","priceCurrency":"USD","availability":"OutOfStock","sku":"US-1"},{"price":"5900","priceCurrency":"JPY","availability":"InStock","sku":"JP-1"}]`)
	expectRows(t, Options{}, map[string]struct{ body, want string }{
		"the one in stock":     {two + bell, "5900 JPY InStock JP-1"},
		"the one shown":        {two + bell + `<p class="price">$40.00</p>`, "40.00 USD OutOfStock US-1"},
		"a new one":            {offering(`[{"price":"9","itemCondition":"https://schema.org/UsedCondition"},{"price":"31.50"}]`) + bell, "31.50"},
		"inside an aggregate":  {offering(`{"@type":"AggregateOffer","lowPrice":"20","priceCurrency":"EUR","offers":[{"price":"20","availability":"SoldOut"},{"price":"31.50","availability":"InStock"}]}`) + bell, "31.50 EUR InStock"},
		"delivery":             {specifying(`{"@type":"DeliveryChargeSpecification","price":"4.95"}`), "31.50 EUR"},
		"an instalment":        {specifying(`{"price":"4.95","priceComponentType":"https://schema.org/Installment"}`), "31.50 EUR"},
		"a member's price":     {specifying(`{"price":"29","validForMemberTier":{"@id":"#gold"}}`), "31.50 EUR"},
		"a price a kilogram":   {specifying(`{"price":"63","referenceQuantity":{"value":1,"unitCode":"KGM"}}`), "31.50 EUR"},
		"a list price":         {specifying(`{"price":"40","priceType":"https://schema.org/StrikethroughPrice"}`), "31.50 EUR 40"},
		"a rare availability":  {offering(`{"price":"31.50","availability":"http://schema.org/Reserved"}`) + bell, "31.50 Reserved"},
		"a data element":       {`<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name>Brass Bell</h1><p itemprop=offers itemscope><data itemprop=price value="31.50">a bargain</data></div>`, "31.50"},
		"an RDFa resource":     {`<div vocab="https://schema.org/" typeof=Product><h1 property=name>Brass Bell</h1><p property=offers typeof=Offer><i property=price content="31.50"></i><i property=availability resource="https://schema.org/BackOrder"></i></div>`, "31.50 BackOrder"},
		"in another currency":  {offering(`{"price":"120.00","priceCurrency":"EUR"}`) + bell + `<p class="price">€31.50</p><ul><li class="price">120.00 AED</ul>` + buy, "31.50 EUR InStock"},
		"a currency switcher":  {`<select name=currency><option>USD<option selected>CAD</select>` + bell + `<p class="price">$31.50</p>` + buy, "31.50 CAD InStock"},
		"a script's currency":  {`<script>shop = {currency: "NZD"}</script>` + bell + `<p class="price">$31.50</p>` + buy, "31.50 NZD InStock"},
		"a price of a serving": {bell + `<p class="price">$1.05 per serving</p><p>$31.50</p>` + buy, "31.50 USD InStock"},
		"a free one":           {bell + `<p class="price">Free</p>` + buy + `<h2>Related</h2><p><a href="/d">Oak Dibber</a> <span class="price">$9.00</span>`, "0 USD InStock"},
	})
}

func TestStock(t *testing.T) {
	const price, sheet = bell + `<p class="price">$31.50</p>`, `<link rel="stylesheet" href="theme.css">`
	declared := func(stock string) string { return offering(`{"price":"31.50","availability":"` + stock + `"}`) }
	cases := map[string]struct{ body, want string }{
		"a hidden badge":                {`<style>.b{display:none}</style>` + price + `<i class="b">Sold out</i>` + buy, "InStock"},
		"a badge that may be hidden":    {sheet + price + `<i class="b">Sold out</i>` + buy, "InStock"},
		"a badge that nothing hides":    {price + `<i>Sold out</i>` + buy, "OutOfStock"},
		"stale metadata":                {sheet + declared("InStock") + price + `<button disabled>Sold out</button>`, "OutOfStock"},
		"stale metadata and no button":  {declared("InStock") + price + `<p>Out of stock</p>`, "OutOfStock"},
		"stale the other way":           {declared("OutOfStock") + price + `<p>In stock</p>` + buy, "InStock"},
		"metadata that says more":       {declared("Discontinued") + price + `<p>Out of stock</p>`, "Discontinued"},
		"metadata against a button":     {declared("OutOfStock") + price + buy, "OutOfStock"},
		"a button that is off":          {price + `<button disabled>Add to cart</button>`, "OutOfStock"},
		"off until a size is chosen":    {price + `<select name=size><option>S<option>M</select><button disabled>Add to cart</button>`, "InStock"},
		"one size is sold out":          {price + `<label><input type=radio name=size> S <i>Sold out</i></label><label><input type=radio name=size> M</label>` + buy, "InStock"},
		"an offer to write":             {price + `<button>Email me when back in stock</button>`, "OutOfStock"},
		"none to collect":               {price + `<p>Pickup currently unavailable</p>` + buy, "InStock"},
		"a related product is sold out": {price + buy + `<div class="related"><a href="/d">Oak Dibber</a> <i>Sold out</i></div>`, "InStock"},
		"a pre-order":                   {price + `<button name=add class="add-to-cart">Pre-order</button>`, "PreOrder"},
	}
	for name, c := range cases {
		cases[name] = struct{ body, want string }{c.body, "31.50 USD " + c.want}
	}
	expectRows(t, Options{}, cases)
}

func TestVariants(t *testing.T) {
	const price = bell + `<p class="price">$31.50</p>`
	const small, large = `"size":"S","sku":"B1","offers":{"price":"31.50","availability":"InStock"}`, `"size":"L","sku":"B2","offers":{"price":"45.00","availability":"OutOfStock"}`
	const both = "S 31.50 USD InStock B1; L 45.00 USD OutOfStock B2"
	member := func(variant string) string {
		return `{"@type":"Product","isVariantOf":{"@id":"#g"},` + variant + `}`
	}
	expectRows(t, Options{Variants: true}, map[string]struct{ body, want string }{
		"hasVariant":  {jsonLD(`{"@type":"ProductGroup","name":"Brass Bell","hasVariant":[{`+small+`},{`+large+`}]}`) + price, both},
		"isVariantOf": {jsonLD(`[{"@type":"ProductGroup","@id":"#g","name":"Brass Bell"},`+member(small)+`,`+member(large)+`]`) + price, both},
		"named offers": {offering(`[{"name":"Brass Bell - S","sku":"B1","price":"31.50","availability":"InStock"},
			{"name":"Brass Bell - L","sku":"B2","price":"45.00","availability":"OutOfStock"}]`) + price, both},
		"a script, in cents": {`<script>product = {"title":"Brass Bell","price":3150,"variants":[{"title":"S","sku":"B1","price":3150,"available":true},
			{"title":"L","sku":"B2","price":4500,"available":false}]}</script>` + price + buy, both},
		"a form's attribute": {price + `<form data-product_variations='[{"attributes":{"size":"S"},"sku":"B1","display_price":31.5,"is_in_stock":true},
			{"attributes":{"size":"L"},"sku":"B2","display_price":"45.00","is_in_stock":false}]'>` + buy + `</form>`, both},
		"a menu":      {price + `<select><option value="">Choose<option>S - $31.50<option>L - $45.00 - Sold out</select>` + buy, "S 31.50 USD InStock; L 45.00 USD OutOfStock"},
		"a surcharge": {price + `<select name=size><option>S<option>L (+$5)</select>` + buy, "S 31.50 USD InStock; L 36.50 USD InStock"},
		"two choices": {price + `<select name=size><option>S<option>L</select><label><input type=radio name=colour>Red</label><label><input type=radio name=colour disabled>Blue</label>` + buy,
			"S / Red 31.50 USD InStock; S / Blue 31.50 USD OutOfStock; L / Red 31.50 USD InStock; L / Blue 31.50 USD OutOfStock"},
		"sellers are none":   {offering(`[{"price":"31.50"},{"price":"33.00"}]`) + price + buy, "31.50 USD InStock"},
		"a quantity is none": {price + `<select name=quantity><option>1<option>2</select>` + buy, "31.50 USD InStock"},
	})
}

func TestListsThatStandOnlyInScripts(t *testing.T) {
	app := func(key, item string) page.Page {
		return shopPage(`<div id="app"></div><script>window.state = {"` + key + `":[` + strings.TrimSuffix(tiles(4, item+","), ",") + `]}</script>`)
	}
	for name, c := range map[string]struct {
		page page.Page
		want []string
	}{
		"plain":           {app("hits", `{"name":"NAME","url":"/p/#","price":PAY.5,"listPrice":WAS}`), rows(4, "NAME PAY.5 WAS")},
		"nested":          {app("edges", `{"node":{"title":"NAME","sku":"#","priceRange":{"maxPrice":{"amount":"WAS.00"},"minPrice":{"amount":"PAY.50"}}}}`), rows(4, "NAME PAY.50")},
		"in cents":        {app("hits", `{"name":"NAME","url":"/p/#","price":{"centAmount":PAY50}}`), rows(4, "NAME PAY.50")},
		"small wholes":    {app("hits", `{"name":"NAME","url":"/p/#","price":PAY}`), rows(4, "NAME PAY")},
		"cents or not":    {app("hits", `{"name":"NAME","url":"/p/#","price":PAY99}`), rows(4, "NAME")},
		"a JSON answer":   {page.Page{HTML: []byte(`[` + strings.TrimSuffix(tiles(4, `{"name":"NAME","sku":"#","price":"PAY.50"},`), ",") + `]`)}, rows(4, "NAME PAY.50")},
		"recommendations": {app("recommended", `{"name":"NAME","url":"/p/#","price":PAY.5}`), nil},
		"plans":           {app("plans", `{"name":"NAME","price":PAY.5}`), nil},
	} {
		kind := map[bool]Kind{true: Nothing, false: Listing}[c.want == nil]
		t.Run(name, func(t *testing.T) { expect(t, find(t, c.page, nil, Options{}), kind, c.want) })
	}
}

func TestAProductThatStandsOnlyInAScript(t *testing.T) {
	p := barePage("Brass Bell | Tinker Yard", `<div id="app"></div><script>window.state = {"product":{"about":{"title":"Brass Bell"},
		"price":{"regular":40,"current":31.5,"currency":"EUR"},"inStock":true}}</script>`)
	if diff := cmp.Diff([]string{"31.5 EUR 40 InStock"}, summaries(find(t, p, nil, Options{}))); diff != "" {
		t.Error(diff)
	}
}

func TestScoresOfAThreadAreNoPrices(t *testing.T) {
	expect(t, find(t, barePage("Why", "<ul>"+tiles(3, `<li><h3><a href="/q/#">Why is a NAME so rare?</a></h3><b>PAY.22</b>`)+"</ul>"+strings.Repeat(story, 4)), nil, Options{}), Nothing, nil)
}
