// Package money reads prices as shops around the world write them.
package money

// A Price is an exact amount of money.
type Price struct {
	// Amount is the page's digits with a decimal point, such as "1299.00".
	Amount string
	// Currency is an ISO 4217 code, or "" where the page does not tell.
	Currency string
}
