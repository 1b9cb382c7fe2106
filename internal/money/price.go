// Package money reads prices as shops around the world write them.
package money

import "strings"

// A Price is an exact amount of money.
type Price struct {
	// Amount is the page's digits with a decimal point, such as "1299.00".
	Amount string
	// Currency is an ISO 4217 code, or "" where the page does not tell.
	Currency string
}

// Hints is what a page tells about its prices. The zero value tells nothing.
type Hints struct {
	// Language is the page's language tag, such as "de" or "en-AU".
	Language string
	// URL is the page's address.
	URL string
	// Decimal, if '.' or ',', is the user's word on how to read "1.234".
	Decimal byte
}

// A Found is a price within a text.
type Found struct {
	Price
	// Start and End are byte offsets, the currency mark included.
	Start, End int
	// Marked says that a currency symbol, word or code stood with the number.
	// Currency can still be empty: "kr" alone names several.
	Marked bool
}

// Parse reads a text that is known to state a price. Of several numbers it
// takes the first with a currency mark, else the first with cents, else the
// first. A text that only says "free" is a price of 0.
func Parse(text string, hints Hints) (Price, bool) {
	var best Found
	bestRank := -1
	for s := (scanner{text: text, hints: hints, trusting: true}); ; {
		found, ok := s.next()
		if !ok {
			break
		}
		rank := 0
		switch {
		case found.Marked && best.Marked && found.Currency == best.Currency:
			return best.Price, true // the doubted mark is borne out
		case found.Marked && !s.doubted:
			return found.Price, true
		case decimals(found.Amount) == 2:
			rank = 2
		case found.Marked:
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = found, rank
		}
	}
	if bestRank < 0 && SaysFree(text) {
		return Price{Amount: "0"}, true
	}
	return best.Price, bestRank >= 0
}

// Find returns, in order, every number in a text that could be a price.
// Percentages, dates, times and parts of words such as "A300" or "500ml" are
// left out. A mark that is also a common word or unit ("TRY", "R", "KM")
// counts only where the hints or the number's form back it.
func Find(text string, hints Hints) []Found {
	var all []Found
	for s := (scanner{text: text, hints: hints}); ; {
		found, ok := s.next()
		if !ok {
			return all
		}
		all = append(all, found)
	}
}

// Currency returns the ISO code for a text that is nothing but a currency
// mark, such as "€" or "usd". The code is "" for a mark that names several
// currencies, none of which the hints single out.
func Currency(text string, hints Hints) (code string, ok bool) {
	text = strings.TrimSpace(text)
	m, ok := lookUpMark(text)
	if !ok && len(text) == 3 {
		m, ok = lookUpMark(strings.ToUpper(text))
	}
	if !ok {
		return "", false
	}
	return m.currency(hints), true
}

// SaysFree reports whether a whole text is a price of nothing.
func SaysFree(text string) bool {
	switch strings.ToLower(strings.Trim(text, " \t\r\n!¡.*")) {
	case "free", "gratis", "grátis", "gratuit", "gratuito", "kostenlos", "zdarma", "za darmo",
		"ücretsiz", "бесплатно", "безкоштовно", "無料", "免费", "免費", "무료":
		return true
	}
	return false
}

func decimals(amount string) int {
	_, fraction, _ := strings.Cut(amount, ".")
	return len(fraction)
}
