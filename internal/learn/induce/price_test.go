package induce

import "testing"

func TestPricesOfItems(t *testing.T) {
	for _, c := range []struct {
		name   string
		prices [4]string
		first  string
		last   string
	}{{
		name: "two kinds of markup make one field",
		prices: [4]string{`<b class=price>$5</b>`, `<b class=price>$6</b>`,
			`<s>$9</s> <i class=offer-price>$7</i>`, `<s>$12</s> <i class=offer-price>$8</i>`},
		first: `{"title":"Kettle","price":"$5","old_price":null}`, last: `{"title":"Ladle","price":"$8","old_price":"$12"}`,
	}, {
		name:   "a currency in letters stays",
		prices: [4]string{`<p>5.50 CHF</p>`, `<p>6.50 CHF</p>`, `<p>7.50 CHF</p>`, `<p>8.50 CHF</p>`},
		first:  `{"title":"Kettle","price":"5.50 CHF"}`, last: `{"title":"Ladle","price":"8.50 CHF"}`,
	}, {
		name:   "a fixed word goes and the sign stays",
		prices: [4]string{`<p>Price $ 5</p>`, `<p>Price $ 6</p>`, `<p>Price $ 7</p>`, `<p>Price $ 8</p>`},
		first:  `{"title":"Kettle","price":"$ 5"}`, last: `{"title":"Ladle","price":"$ 8"}`,
	}, {
		name:   "all cost the same",
		prices: [4]string{`<p>$5</p>`, `<p>$5</p>`, `<p>$5</p>`, `<p>$5</p>`},
		first:  `{"title":"Kettle","price":"$5"}`, last: `{"title":"Ladle","price":"$5"}`,
	}, {
		name:   "raised cents are not run together",
		prices: [4]string{`<p>$5<sup>99</sup></p>`, `<p>$6<sup>49</sup></p>`, `<p>$7<sup>25</sup></p>`, `<p>$100</p>`},
		first:  `{"title":"Kettle","price":{"amount":"5.99","currency":"USD"}}`, last: `{"title":"Ladle","price":{"amount":"100","currency":"USD"}}`,
	}, {
		name: "a long class gives a short name",
		prices: [4]string{`<b class=tile-teaser-price>$5</b><i class=tile-retail-price>$9</i>`, `<b class=tile-teaser-price>$6</b><i class=tile-retail-price>$8</i>`,
			`<b class=tile-teaser-price>$7</b><i class=tile-retail-price>$11</i>`, `<b class=tile-teaser-price>$8</b><i class=tile-retail-price>$12</i>`},
		first: `{"title":"Kettle","price":"$5","retail_price":"$9"}`, last: `{"title":"Ladle","price":"$8","retail_price":"$12"}`,
	}} {
		t.Run(c.name, func(t *testing.T) {
			const card = `<li><h3>{1}</h3>{2}</li>`
			first, last := "Kettle¦"+c.prices[0], "Ladle¦"+c.prices[3]
			l := learnFrom(t, Options{}, `<ul>`+each(card, first, "Whisk¦"+c.prices[1], "Sieve¦"+c.prices[2], last)+`</ul>`)
			l.expect(t, `<ul>`+each(card, first, last)+`</ul>`, `{"items":[`+c.first+","+c.last+`]}`)
		})
	}
}
