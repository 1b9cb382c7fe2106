package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Bounds on one page of results.
const (
	DefaultLimit = 20
	MaxResults   = 10_000
	MaxOffset    = 100_000_000
)

// NoCurrency selects the products whose page named no currency.
const NoCurrency = "none"

// An Order says how results are sorted.
type Order string

// The orders. Prices are sorted within each currency.
const (
	Relevance Order = "relevance"
	Cheapest  Order = "price"
	Dearest   Order = "price-desc"
	// Stored is the order of ids, which only a Selection can ask for.
	Stored Order = "stored"
)

// Options narrow and arrange a search, as the user gave them. The zero value
// asks for the DefaultLimit best products.
type Options struct {
	MinPrice, MaxPrice string
	Currency           string
	// Shops are hosts; each covers its subdomains.
	Shops []string
	Sort  Order
	// Group makes one result of the offers of one product.
	Group bool
	// Gone adds the offers that shops no longer have.
	Gone bool
	// Counts asks for Result.Counts, which takes time in proportion to the matches.
	Counts        bool
	Offset, Limit int
}

// An OptionError is a mistake in Options that the user can mend.
type OptionError struct{ message string }

func (e *OptionError) Error() string { return e.message }

func badOption(format string, args ...any) error { return &OptionError{fmt.Sprintf(format, args...)} }

// normalise checks the options and gives each one spelling.
func (o Options) normalise() (Options, error) {
	o.Limit = cmp.Or(o.Limit, DefaultLimit)
	if o.Limit < 0 || o.Offset < 0 || o.Limit > MaxResults || o.Offset > MaxOffset {
		return o, badOption("the limit must be from 1 to %d, and the offset from 0 to %d", MaxResults, MaxOffset)
	}
	switch strings.ToLower(string(o.Sort)) {
	case "", string(Relevance):
		o.Sort = Relevance
	case string(Cheapest), "price-asc":
		o.Sort = Cheapest
	case string(Dearest), "-price":
		o.Sort = Dearest
	default:
		return o, badOption("cannot sort by %q: use %s, %s or %s", o.Sort, Relevance, Cheapest, Dearest)
	}
	for _, bound := range []*string{&o.MinPrice, &o.MaxPrice} {
		if *bound = strings.TrimSpace(*bound); *bound != "" && !isDecimal(*bound) {
			return o, badOption("%q is not a price: write digits with a decimal point, such as 1299.50", *bound)
		}
	}
	if o.MinPrice != "" && o.MaxPrice != "" && compareAmounts(o.MinPrice, o.MaxPrice) > 0 {
		return o, badOption("the minimum price %s is above the maximum %s", o.MinPrice, o.MaxPrice)
	}
	code := strings.ToUpper(strings.TrimSpace(o.Currency))
	switch {
	case strings.EqualFold(code, NoCurrency):
		o.Currency = NoCurrency
	case code == "" || len(code) == 3 && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "":
		o.Currency = code
	default:
		return o, badOption("%q is not a currency: use a code such as EUR, or %q", o.Currency, NoCurrency)
	}
	if len(o.Shops) > 100 {
		return o, badOption("at most 100 shops can be named")
	}
	var hosts []string
	for _, shop := range o.Shops {
		if host := hostOf(shop); host != "" {
			hosts = append(hosts, host)
		}
	}
	o.Shops = hosts
	return o, nil
}

// hostOf accepts a pasted address for a shop's name. Pages with no address
// are stored under their folder, so other slashes stay.
func hostOf(shop string) string {
	shop = strings.ToLower(strings.TrimSpace(shop))
	if _, rest, ok := strings.Cut(shop, "://"); ok {
		shop, _, _ = strings.Cut(rest, "/")
	}
	return strings.TrimPrefix(cmp.Or(strings.TrimRight(shop, `/\`), shop), "www.")
}

func isDecimal(text string) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	return whole+fraction != "" && len(text) <= 30 && strings.Trim(whole+fraction, "0123456789") == ""
}

// compareAmounts orders two decimals exactly.
func compareAmounts(a, b string) int {
	wholeA, fractionA, _ := strings.Cut(strings.TrimLeft(a, "0"), ".")
	wholeB, fractionB, _ := strings.Cut(strings.TrimLeft(b, "0"), ".")
	return cmp.Or(cmp.Compare(len(wholeA), len(wholeB)), cmp.Compare(wholeA, wholeB),
		cmp.Compare(strings.TrimRight(fractionA, "0"), strings.TrimRight(fractionB, "0")))
}

func (o Options) bounded() bool { return o.MinPrice != "" || o.MaxPrice != "" }

// currencyOf names an offer's currency as Options do.
func currencyOf(offer Offer) string { return cmp.Or(offer.Currency, NoCurrency) }

func inCurrency(code string) Condition {
	if code == NoCurrency {
		code = ""
	}
	return Condition{Term: currencyTerm(code)}
}

// narrow adds the shops and the currency to a condition.
func (o Options) narrow(where Condition) Condition {
	all := []Condition{where}
	if o.Currency != "" {
		all = append(all, inCurrency(o.Currency))
	}
	var shops []Condition
	for _, shop := range o.Shops {
		shops = append(shops, Condition{Term: shopTerm(shop)})
	}
	if shops != nil {
		all = append(all, anyOf(shops...))
	}
	return allOf(all...)
}

// admits applies the filters to a product that has been read.
func (o Options) admits(offer Offer) bool {
	return (o.Currency == "" || o.Currency == currencyOf(offer)) && o.admitsShop(offer.Shop) && o.admitsPrice(offer.Price)
}

func (o Options) admitsShop(name string) bool {
	return o.Shops == nil || slices.ContainsFunc(o.Shops, func(shop string) bool { return slices.Contains(shopTerms(name), shopTerm(shop)) })
}

func (o Options) admitsPrice(price string) bool {
	if price == "" {
		return !o.bounded()
	}
	return compareAmounts(price, o.MinPrice) >= 0 && (o.MaxPrice == "" || compareAmounts(price, o.MaxPrice) <= 0)
}
