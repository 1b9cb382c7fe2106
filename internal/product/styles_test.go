package product

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/page"
)

// barePage has no cart, menu or other sign of a shop.
func barePage(title, body string) page.Page {
	return page.Page{Source: "page.html", HTML: []byte(`<!doctype html><title>` + title + `</title>` + body)}
}

const story = `<p>Cast in one piece and tuned by ear, it rings for a long time and darkens slowly with the years.</p>`

func TestStylesOfProductPage(t *testing.T) {
	unnamed := "<div>" + tiles(10, `<div><a href="/p/#"><img src="/i/#.jpg" alt="NAME"></a><a href="/p/#">NAME</a><div>$PAY.50</div></div>`) + "</div>"
	for name, c := range map[string]struct{ body, want string }{
		"both states of a theme": {bell + `<div class="price price--on-sale"><div class="price__regular"><span class="visually-hidden">Regular price</span><span class="price-item price-item--regular">$31.50</span></div>
			<div class="price__sale"><span class="visually-hidden">Regular price</span><s class="price-item price-item--regular">$40.00</s><span class="visually-hidden">Sale price</span><span class="price-item price-item--sale">$31.50</span></div></div>` + buy, "31.50 40.00"},
		"spoken duplicates":       {bell + `<p class="price"><del><bdi><span>£</span>40.00</bdi></del><span class="screen-reader-text">Original price was: £40.00.</span><ins><bdi><span>£</span>31.50</bdi></ins><span class="screen-reader-text">Current price is: £31.50.</span></p>` + buy, "31.50 40.00"},
		"range":                   {bell + `<p class="price"><bdi>$31.50</bdi> – <bdi>$45.00</bdi></p>` + buy, "31.50"},
		"tax first":               {bell + `<div><p>£26.25 ex. VAT</p><p>£31.50 inc. VAT</p></div>` + buy, "31.50"},
		"tax in classes":          {bell + `<div><span class="price-including-tax"><span class="price">£31.50</span></span><span class="price-excluding-tax"><span class="price">£26.25</span></span></div>` + buy, "31.50"},
		"tax in French":           {bell + `<div><p>26,25 € HT</p><p>31,50 € TTC</p></div>` + buy, "31.50"},
		"tax in long words":       {bell + `<div><p>£26.25 (excluding VAT)</p><p>£31.50 (including VAT)</p></div>` + buy, "31.50"},
		"tax in Dutch":            {bell + `<div><p>Excl. BTW: € 26,03</p><p>Incl. BTW: € 31,50</p></div>` + buy, "31.50"},
		"tax in Italian":          {bell + `<div><p>€ 25,82 + IVA</p><p>€ 31,50 IVA inclusa</p></div>` + buy, "31.50"},
		"tax in unknown words":    {bell + `<div><p>25,40 € án vsk</p><p>31,50 € með vsk</p></div>` + buy, "31.50"},
		"tax in metadata":         {jsonLD(strings.Replace(bellJSON, "31.50", "26.25", 1)) + bell + `<div><p class="price">€31.50 inc. VAT</p><p class="price">€26.25 ex. VAT</p></div>` + buy, "31.50"},
		"German small print":      {bell + `<p>31,50 €*</p><p>Inhalt: 0,5 kg (63,00 €* / 1 kg)</p><p>inkl. MwSt. zzgl. 4,95 € Versand</p><button>In den Warenkorb</button>`, "31.50"},
		"lowest of 30 days":       {bell + `<div><p>31,50 zł</p><p>Najniższa cena z 30 dni przed obniżką: 29,00 zł</p></div><button>Do koszyka</button>`, "31.50"},
		"lowest in German":        {bell + `<div><p>31,50 €</p><p>Niedrigster Preis der letzten 30 Tage: 29,00 €</p></div>` + buy, "31.50"},
		"Brazilian instalments":   {bell + `<div><p>De: R$ 40,00</p><p>Por: R$ 31,50</p><p>ou 3x de R$ 10,50 sem juros</p></div><button>Comprar</button>`, "31.50 40.00"},
		"pay later":               {bell + `<div><p>$31.50</p><p>or 4 interest-free payments of <b>$7.88</b></p></div>` + buy, "31.50"},
		"unknown instalments":     {bell + `<div><p>31,50 €</p><p>3 × 10,50 €</p></div>` + buy, "31.50"},
		"member first":            {bell + `<div><p><b>£25.00</b> Club price</p><p>£31.50</p></div>` + buy, "31.50"},
		"bulk":                    {bell + `<div><p>$31.50</p><ul><li>Buy 5 for <b>$29.00</b> each<li>Buy 10 for <b>$27.00</b> each</ul></div>` + buy, "31.50"},
		"threshold under title":   {bell + `<p>Free shipping from $50</p><p>$31.50</p>` + buy, "31.50"},
		"German threshold":        {bell + `<p>Versandkostenfrei ab <b>29,00 €</b></p><p>31,50 €</p>` + buy, "31.50"},
		"gift wrap":               {bell + `<p>$31.50</p><label><input type="checkbox"> Gift wrap <span class="price">$4.00</span></label>` + buy, "31.50"},
		"price in the button":     {bell + story + `<button>Add to bag — $31.50</button>`, "31.50"},
		"price above the title":   {`<div><p>$31.50</p>` + bell + buy + `</div>`, "31.50"},
		"sold out":                {bell + `<p>$31.50</p><button disabled>Sold out</button>`, "31.50"},
		"a button made of a div":  {bell + `<div>$31.50</div><div>Add to cart</div>`, "31.50"},
		"a form to the cart":      {bell + `<p>31,50 €</p><form action="/cart/add"><button>Setja í körfu</button></form>`, "31.50"},
		"only in a menu of sizes": {bell + `<select name="id"><option>Small - $31.50<option>Large - $45.00</select>` + buy, "31.50"},
		"only in a script":        {`<script type="application/json">{"props":{"product":{"id":7,"name":"Brass Bell","price":"31.50"},"related":[{"name":"Oak Dibber","price":"9.00"}]}}</script>` + bell + buy, "31.50"},
		"only in a bare property": {bell + `<meta itemprop="price" content="31.50">` + buy, "31.50"},
		"unnamed others after":    {`<div>` + bell + `<div>$31.50</div></div>` + story + `<h2>Fleiri vörur</h2>` + unnamed + `<img src="b.jpg" alt="Brass Bell">`, "31.50"},
		"unnamed others before":   {unnamed + bell + `<div>$31.50</div>` + buy, "31.50"},
		"the chosen offer":        {jsonLD(`{"@type":"Product","name":"Brass Bell","offers":[{"price":"25.00"},{"price":"31.50"},{"price":"45.00"}]}`) + bell + `<p class="price">$31.50</p>` + buy, "31.50"},
		"an offer in stock":       {jsonLD(`{"@type":"Product","name":"Brass Bell","offers":[{"price":"25.00","availability":"OutOfStock"},{"price":"31.50","availability":"InStock"}]}`) + bell, "31.50"},
		"a narrower type":         {jsonLD(strings.Replace(bellJSON, "Product", "VideoGame", 1)) + bell, "31.50"},
		"a saving in a badge":     {bell + `<div><span>-21%</span> <span>31,50 €</span> <span>40,00 €</span></div>` + buy, "31.50 40.00"},
		"spoken and drawn":        {bell + `<span class="price"><span class="offscreen">$31.50</span><span aria-hidden="true"><span>$</span><span>31<span>.</span></span><span>50</span></span></span> <span>($3.15 / ounce)</span>` + buy, "31.50"},
		"a deposit in brackets":   {bell + `<p>31,50 € <small>(zzgl. 0,25 € Pfand)</small></p>` + buy, "31.50"},
		"a recycling fee":         {bell + `<p><b>31,50 €</b></p><p>dont <b>0,50 €</b> d'éco-participation</p>` + buy, "31.50"},
		"a warranty":              {bell + `<div><p>$31.50</p><p>2-year protection plan <b>$5.99</b></p></div>` + buy, "31.50"},
		"a trivial amount":        {bell + `<div><p>$31.50</p><p>Engraving <b>$3.00</b></p></div>` + buy, "31.50"},
		"points":                  {bell + `<div><p>$31.50</p><p>Get <b>$3.00</b> in rewards</p></div>` + buy, "31.50"},
		"an approximation":        {bell + `<div><p>US $31.50</p><p>Approximately <span>£24.10</span></p></div>` + buy, "31.50"},
		"other sellers":           {bell + `<div><p>$31.50</p><p>New (4) from <b>$28.00</b></p></div>` + buy, "31.50"},
		"a table of tiers":        {bell + `<table><tr><th>Quantity<th>Price<tr><td>1+<td>$31.50<tr><td>10+<td>$29.00<tr><td>50+<td>$27.00</table>` + buy, "31.50"},
		"a hidden variant":        {bell + `<div><span class="price" style="display:none">$25.00</span><span class="price">$31.50</span></div>` + buy, "31.50"},
		"an unused zero":          {bell + `<div><span class="price">$0.00</span></div><div><span class="price">$31.50</span></div>` + buy, "31.50"},
		"a bundle":                {bell + `<p class="price">$31.50</p>` + buy + `<h2>Frequently bought together</h2><p>Total price: <span class="price">$52.00</span></p>` + buy, "31.50"},
		"a neighbour's teaser":    {`<div><a href="/p/1">Previous: Oak Dibber <span class="price">$21.50</span></a></div>` + bell + `<p class="price">$31.50</p>` + buy, "31.50"},
		"a title in a header":     {`<article><header>` + bell + `<p>$31.50</p></header><aside>` + buy + `</aside></article>`, "31.50"},
		"an offer in a sidebar":   {bell + story + story + `<aside><p>$31.50</p>` + buy + `</aside>`, "31.50"},
		"a price in the headline": {`<h1>$31.50 · Brass Bell</h1><img src="b.jpg" alt="Brass Bell"><p>Condition: used</p>` + story, "31.50"},
		"an unknown mark":         {bell + `<div>31,50 ден.</div>` + buy, "31.50"},
		"a dash in the headline":  {`<h1><span>Brass Bell</span> - <span class="price">$31.50</span></h1>` + story, "31.50"},
		"a labelled reduction":    {bell + `<div><p>$40.00</p><p>Now <b>$31.50</b></p></div>` + buy, "31.50 40.00"},
		"a chosen size":           {bell + `<select><option>Size<option>Small - $25.00<option selected>Large - $31.50</select>` + buy, "31.50"},
		"a cart without a header": {`<div>Your cart: 2 items <span class="price">$12.00</span></div>` + bell + story + `<p>$31.50</p>` + buy, "31.50"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, find(t, shopPage(c.body), nil, Options{}), ProductPage, []string{"Brass Bell " + c.want})
		})
	}
}

func TestProductPagesWithFewSigns(t *testing.T) {
	const photo = `<img src="/i/bell.jpg" alt="Brass Bell">`
	for name, c := range map[string]struct{ title, body string }{
		"an unknown button":    {"Brass Bell", bell + `<p>31,50 €</p><button>Setja í körfu</button>` + story},
		"a photograph":         {"Brass Bell", photo + bell + `<p>31,50 €</p>` + story},
		"a label":              {"Brass Bell", bell + story + `<p>Price: $31.50</p><p>Item no: 7731</p>`},
		"no heading":           {"Brass Bell - Tinker Yard", `<table><tr><td><b>Brass Bell</b><br>$31.50<br><input type="submit" value="Add to cart"></table>`},
		"the shop's own title": {"Tinker Yard", `<h1><a href="/">Tinker Yard</a></h1><div><h2>Brass Bell</h2><p>$31.50</p>` + buy + `</div>`},
		"an author's heading":  {"Brass Bell by Ann Tinker and Joe Yard", `<div><h2>Brass Bell</h2><h3>by <a href="/a">Ann Tinker</a> and <a href="/j">Joe Yard</a></h3><p>$31.50</p>` + buy + `</div>`},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, find(t, barePage(c.title, c.body), nil, Options{}), ProductPage, []string{"Brass Bell 31.50"})
		})
	}
}

func TestPricesOfWhatIsNotForSale(t *testing.T) {
	const inn = `<h1>The Brass Bell</h1><img src="/i/inn.jpg" alt="The Brass Bell">`
	for name, body := range map[string]string{
		"a restaurant's price band":   inn + `<p class="price">Price: $31 to $50</p><button>Find a table</button>` + story,
		"an open band":                inn + `<p class="price">Price: $50 and over</p><button>Find a table</button>` + story,
		"a declared restaurant":       jsonLD(`{"@type":"Restaurant","name":"The Brass Bell"}`) + inn + `<p class="price">$31</p>` + story,
		"a recipe's cost":             jsonLD(`{"@type":"Recipe","name":"The Brass Bell"}`) + inn + `<p class="price">$3.10</p><a href="/cart">Cart</a>` + story,
		"a film's takings":            inn + `<p>$31,500,000</p><button>Watch the trailer</button>` + story,
		"a donation":                  `<h1>Mend the Brass Bell</h1><p><b>$3,150</b> raised of $5,000</p><button>Donate</button>` + story,
		"a basket":                    `<h1>Your basket</h1><p>Subtotal: <span class="price">$31.50</span></p><button>Checkout</button>`,
		"surcharges in a menu":        bell + `<select><option>Small<option>Large (+$5.00)</select>` + buy,
		"another's price in a script": `<script type="application/json">{"name":"Oak Dibber","price":"9.00"}</script>` + bell + buy,
		"a share":                     `<h1>Brass Bell Inc.</h1><p><span>31.50</span> <span>+0.25 (0.8%)</span></p><button>Follow</button>` + story,
	} {
		t.Run(name, func(t *testing.T) { expect(t, find(t, barePage("The Brass Bell", body), nil, Options{}), Nothing, nil) })
	}
}
