package search

import (
	"cmp"
	"slices"
)

// Buyable reports whether nothing says that the offer cannot be had.
func (o Offer) Buyable() bool {
	switch o.Availability {
	case "OutOfStock", "SoldOut", "Discontinued", "Reserved":
		return false
	}
	return !o.Gone()
}

// Gone reports whether the shop no longer has the offer.
func (o Offer) Gone() bool { return !o.GoneAt.IsZero() }

// sortOffers orders the offers of one product: those that can be bought first,
// and each kind cheapest first within a currency. The first leads the product.
func sortOffers(offers []Offer) {
	if len(offers) < 2 {
		return
	}
	standing := func(o Offer) int {
		switch {
		case o.Gone():
			return 3
		case o.Price == "":
			return 2
		case !o.Buyable():
			return 1
		}
		return 0
	}
	cheaper := byPrice(currenciesOf(offers), Cheapest)
	slices.SortFunc(offers, func(a, b Offer) int { return cmp.Or(cmp.Compare(standing(a), standing(b)), cheaper(a, b)) })
}

// byPrice orders offers one currency after another, and those without a price last.
func byPrice(currencies []string, order Order) func(a, b Offer) int {
	place := func(o Offer) int {
		if o.Price == "" {
			return len(currencies) + 1
		}
		if at := slices.Index(currencies, currencyOf(o)); at >= 0 {
			return at
		}
		return len(currencies)
	}
	return func(a, b Offer) int {
		if apart := cmp.Compare(place(a), place(b)); apart != 0 || a.Price == "" {
			return cmp.Or(apart, cmp.Compare(a.ID, b.ID))
		}
		amounts := compareAmounts(a.Price, b.Price)
		if order == Dearest {
			amounts = -amounts
		}
		return cmp.Or(cmp.Compare(a.Currency, b.Currency), amounts, cmp.Compare(a.ID, b.ID))
	}
}

// currenciesOf lists the currencies of the priced offers, commonest first.
func currenciesOf(offers []Offer) []string {
	counts := map[string]int{}
	for _, offer := range offers {
		if offer.Price != "" {
			counts[currencyOf(offer)]++
		}
	}
	return namesOf(commonestFirst(counts))
}

func oldestFirst(a, b Offer) int { return cmp.Compare(a.ID, b.ID) }
