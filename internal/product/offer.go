package product

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/money"
)

// An offer is one way to buy a declared product. Its values belong together,
// and are never mixed with another offer's.
type offer struct {
	price, listPrice     string // "" where it states none
	value                float64
	currency, stock      string
	sku, url, image      string
	name, choice         string  // of the variant that it is for: "Oak stool, tall" and "tall"
	surcharge            float64 // of a line in a menu
	isShown              bool    // it is such a line
	isZero               bool    // which most shop software means as "unknown"
	isSummary, isSpecial bool    // the low end of a range; used, or for members or bulk buyers
}

func (o *offer) setPrice(text string) {
	o.price = declaredAmount(text)
	o.value, o.isZero = valueOf(o.price), o.price == "" && strings.HasPrefix(text, "0")
}

// variantOf returns what a variant passes on to its offers.
func variantOf(item *embedded.Value) offer {
	var choices []string
	for _, key := range [...]string{"color", "size", "material", "pattern"} {
		if choice := item.Prop(key).Text("name"); choice != "" {
			choices = append(choices, choice)
		}
	}
	return offer{
		name: item.Prop("name").Text(), choice: strings.Join(choices, " / "), sku: item.Prop("sku").Text(),
		url: addressOf(item.Prop("url")), image: addressOf(item.Prop("image")),
	}
}

// readOffers adds offers, which take from base what they do not state.
func (p *declared) readOffers(offers *embedded.Value, base offer) {
	for _, item := range offers.Items() {
		o, offered := base, variantOf(item.Prop("itemOffered"))
		o.currency = cmp.Or(currencyCode(cmp.Or(item.Prop("priceCurrency"), item.Prop("currency")).Text()), o.currency)
		o.stock = cmp.Or(availabilityOf(item.Prop("availability").Text("@id")), o.stock)
		if count, err := strconv.Atoi(item.Prop("offerCount").Text()); err == nil {
			p.count = count
		}
		if item.Is("AggregateOffer") {
			p.readOffers(item.Prop("offers"), o)
		}
		o.sku, o.url = cmp.Or(item.Prop("sku").Text(), offered.sku, o.sku), cmp.Or(addressOf(item.Prop("url")), offered.url, o.url)
		o.name, o.choice = cmp.Or(o.name, offered.name, item.Prop("name").Text()), cmp.Or(o.choice, offered.choice)
		o.isSummary = o.isSummary || item.Is("AggregateOffer")
		condition := embedded.Term(item.Prop("itemCondition").Text("@id"))
		o.isSpecial = isOneOf(condition, "UsedCondition", "RefurbishedCondition", "DamagedCondition") || isForSome(item)
		o.setPrice(cmp.Or(item.Prop("price").Text("price", "value"), item.Prop("lowPrice").Text()))
		for _, specification := range item.Prop("priceSpecification").Items() {
			o.specify(specification)
		}
		if o.price != "" || o.isZero || o.stock != "" || o.currency != "" {
			p.offers = append(p.offers, o)
		}
	}
}

// specify takes from a price specification the price or the list price, if it is either.
func (o *offer) specify(s *embedded.Value) {
	price := cmp.Or(s.Prop("price").Text(), s.Prop("minPrice").Text())
	kind := strings.ToLower(embedded.Term(s.Prop("priceType").Text("@id")))
	currency := currencyCode(s.Prop("priceCurrency").Text())
	switch {
	case !isWholePrice(s), o.price != "" && o.currency != "" && currency != "" && currency != o.currency:
	case isOneOf(kind, "listprice", "strikethroughprice", "msrp", "srp", "regularprice", "minimumadvertisedprice"):
		if o.listPrice = cmp.Or(o.listPrice, declaredAmount(price)); kind == "regularprice" && o.price == "" {
			o.setPrice(price)
			o.currency = cmp.Or(currency, o.currency)
		}
	case o.price == "" || kind == "saleprice" && valueOf(price) > 0 && valueOf(price) < o.value:
		o.listPrice, o.currency = cmp.Or(o.listPrice, o.price), cmp.Or(currency, o.currency)
		o.setPrice(price)
	case valueOf(price) == o.value:
		o.currency = cmp.Or(o.currency, currency)
	}
}

// isWholePrice is false for a charge, an instalment, a price for each kilogram, or one that not everybody gets.
func isWholePrice(s *embedded.Value) bool {
	if s.Is("DeliveryChargeSpecification", "PaymentChargeSpecification") || isForSome(s) {
		return false
	}
	unit := s.Prop("referenceQuantity", "unitCode").Text()
	const piece = "C62" // in UN/CEFACT's codes
	return cmp.Or(s.Prop("priceComponentType"), s.Prop("billingDuration"), s.Prop("billingIncrement")) == nil && (unit == "" || unit == piece)
}

// isForSome knows terms for members, or for those who buy several.
func isForSome(terms *embedded.Value) bool {
	return terms.Prop("validForMemberTier") != nil || valueOf(terms.Prop("eligibleQuantity", "minValue").Text()) > 1
}

func (p *declared) isPriced() bool {
	return slices.ContainsFunc(p.offers, func(o offer) bool { return o.price != "" })
}

// mostOffers bounds the offers that a shown amount is compared with, and the variants of a product.
const mostOffers = 2048

// asks reports whether an offer has a shown amount as its price.
func (p *declared) asks(m *mention) bool {
	return slices.ContainsFunc(head(p.offers, mostOffers), func(o offer) bool {
		return o.value == m.value && (o.price != "" || o.isZero) && (o.currency == "" || mayMean(m, o.currency))
	})
}

// offer returns the one that a buyer would take, knowing nothing else.
func (p *declared) offer() offer { return p.bestOffer(func(offer) int { return 0 }) }

// bestOffer returns the first offer that fits best. Where that leaves a choice,
// it is an ordinary one that can be bought.
func (p *declared) bestOffer(fit func(offer) int) (best offer) {
	bestRank := -1
	for _, o := range p.offers {
		rank := fit(o)
		for _, virtue := range [...]bool{o.price != "", !o.isSpecial, !isGone(o.stock), !o.isSummary, o.stock != ""} {
			rank = 2*rank + int(when(virtue, 1))
		}
		if rank > bestRank {
			best, bestRank = o, rank
		}
	}
	return best
}

// offerAt returns the offer that a shown price stands for: one with that amount,
// or else in that currency. Of several, the page's address may name one.
func (p *declared) offerAt(price money.Price, isHere func(address string) bool) offer {
	value := valueOf(price.Amount)
	return p.bestOffer(func(o offer) int {
		return int(when(price.Amount != "" && o.value == value, 4) + when(o.currency != "" && o.currency == price.Currency, 2) + when(isHere(o.url), 1))
	})
}

// declaredAmount reads a price that should be a plain decimal but may be
// written for people. It is "" for zero.
func declaredAmount(text string) string {
	whole, fraction, _ := strings.Cut(text, ".")
	if !allDigits(whole) || fraction != "" && !allDigits(fraction) {
		price, _ := money.Parse(text, money.Hints{})
		text = price.Amount
	} else if len(fraction) > 8 {
		text = strconv.FormatFloat(valueOf(text), 'f', 2, 64) // a sum that was done in binary
	} else if len(fraction) > 2 {
		text = whole + "." + fraction[:max(2, len(strings.TrimRight(fraction, "0")))]
	}
	if valueOf(text) <= 0 {
		return ""
	}
	return strings.TrimSuffix(text, ".")
}

func currencyCode(text string) string {
	text = strings.ToUpper(text)
	if len(text) != 3 || strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return ""
	}
	return text
}
