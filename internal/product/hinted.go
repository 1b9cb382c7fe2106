package product

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/money"
)

// readHinted collects the prices that a page lets slip outside any standard:
// in its description, and in the data that it hands to its own scripts. They
// only ever confirm an amount that the page shows.
func (d *Document) readHinted() {
	const most = 4 // a product page states its own price first
	m := &d.meta
	for _, found := range money.Find(m.description, money.Hints{Language: d.language}) {
		if found.Marked && len(m.hinted) < most/2 {
			m.hinted = append(m.hinted, valueOf(found.Amount))
		}
	}
	for _, script := range d.programs {
		for text := script; len(m.hinted) < most; {
			_, rest, found := strings.Cut(text, "rice")
			if !found {
				break
			}
			if value := assignedNumber(rest); value > 0 && !slices.Contains(m.hinted, value) {
				m.hinted = append(m.hinted, value)
			}
			text = rest
		}
	}
}

// assignedNumber reads the `": "12.50"` that follows a key.
func assignedNumber(text string) float64 {
	const longest = 24
	text = strings.TrimLeft(text[:min(len(text), longest)], `"'\ `)
	if text == "" || text[0] != ':' && text[0] != '=' {
		return 0
	}
	text = strings.TrimLeft(text[1:], `"'\ `)
	return valueOf(text[:len(text)-len(strings.TrimLeft(text, "0123456789."))])
}

// linksToCart reports whether the page is part of a shop, whatever its language.
func (d *Document) linksToCart() bool {
	const most = 400 // links; the cart's is in the header
	for _, at := range d.links[:min(len(d.links), most)] {
		address := attr(d.nodes[at].dom, "href")
		for word := range eachWord(address[:min(len(address), 80)]) {
			if isOneOf(word, "cart", "basket", "checkout", "shoppingcart", "warenkorb", "panier", "carrito", "carrello", "carrinho",
				"winkelwagen", "koszyk", "kosik", "sepet") {
				return true
			}
		}
	}
	return false
}
