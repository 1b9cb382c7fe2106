package induce

import (
	"fmt"
	"testing"
)

func TestThePriceOfAShopsItemIsWhatItCosts(t *testing.T) {
	for _, c := range []struct{ name, other, column string }{
		{"a saving comes first", `<div>You save ${3}</div>`, `"you_save":"$%s"`},
		{"a fee comes first", `<div class=price>${3} delivery</div>`, `"price_2":"$%s delivery"`},
		{"a rate comes first", `<div class=price>${3}/month</div>`, `"price_2":"$%s/month"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			card := `<li><h3><a href="/p/{4}">{1}</a></h3>` + c.other + `<div class=amount>${2}</div><button>Add to cart</button></li>`
			shelf := func(items ...string) string { return `<h1>Kitchen tools</h1><ul>` + each(card, items...) + `</ul>` }
			first, last := "Copper kettle¦59.00¦5.00¦kettle", "Soup ladle¦28.00¦2.50¦ladle"
			l := learnFrom(t, Options{}, shelf(first, "Balloon whisk¦36.00¦3.00¦whisk", "Flour sieve¦47.00¦4.00¦sieve", "Rolling pin¦31.00¦3.50¦pin", last))
			l.expect(t, shelf(first, last), fmt.Sprintf(`{"items":[{"title":"Copper kettle",`+c.column+`,"price":"$59.00","url":"/p/kettle"},`+
				`{"title":"Soup ladle",`+c.column+`,"price":"$28.00","url":"/p/ladle"}]}`, "5.00", "2.50"))
		})
	}
}
