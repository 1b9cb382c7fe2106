package induce

import (
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// isPrice reports whether a text is one amount with a currency, such as R$ or CHF, and nothing else.
func isPrice(text string) bool {
	if len(text) > 24 || !hasDigit(text) || strings.ContainsAny(text, "%()") {
		return false
	}
	runes := []rune(text)
	if signs := countIf(runes, isCurrencySign); signs > 0 {
		return signs == 1 && countIf(runes, unicode.IsLetter) <= 2
	}
	word := strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	// A whole number is more often followed by a unit that is spelled like a currency.
	return !hasDigit(word) && strings.ContainsAny(text, ".,") && isCurrency(word)
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

func isCurrency(text string) bool {
	if text == "" || len(text) > 8 || hasDigit(text) {
		return false
	}
	return slices.ContainsFunc([]string{text + " 1.50", "1.50 " + text}, func(price string) bool {
		found := money.Find(price, money.Hints{})
		return len(found) == 1 && found[0].Marked && found[0].End-found[0].Start == len(price)
	})
}

// holdsPrices reports whether most values are prices, or numbers beside a currency that is set apart.
func (f *field) holdsPrices() bool {
	values := f.values()
	return f.list == nil && f.attr() == "" && (ratio(countIf(values, isPrice), len(values)) >= 0.7 || f.shareOf((*spot).isBesideCurrency) >= 0.7)
}

// misleadsAsText reports whether a field holds prices that only their markup
// makes clear: $19<sup>99</sup> is "$1999" as text, and a struck price runs into
// the current one. If so, its cells get the prices as a reader takes them.
func (s *scope) misleadsAsText(f *field) bool {
	if f.list != nil || f.attr() != "" {
		return false
	}
	seen := make([][]string, len(f.cells))
	values, prices, misleading := 0, 0, 0
	for i, c := range f.cells {
		doc := s.units[i].doc
		for _, at := range c.ranges {
			text := doc.Visible(at[0], at[1])
			if !slices.Contains(c.values, text) {
				continue
			}
			price := match.TextFor(doc, at[0], at[1], record.Price, record.Context{})
			if values++; isPrice(price) && len(money.Find(price, money.Hints{})) == 1 {
				if prices++; price != text {
					misleading++
				}
			}
			seen[i] = append(seen[i], price)
		}
	}
	if misleading == 0 || ratio(prices, values) < 0.7 {
		return false
	}
	for i := range f.cells {
		f.cells[i].values = seen[i]
	}
	return true
}

func (p *spot) isBesideCurrency() bool {
	u := p.unit
	if !isNumber(p.text) || strings.Contains(p.text, "%") {
		return false
	}
	before, after := u.previousWords(p.from), u.nextWords(p.to-1)
	return before >= p.from-3 && isCurrency(u.at(before).text) || after <= p.to+2 && isCurrency(u.at(after).text)
}

// isStruck reports whether a spot is shown crossed out, as a former price is.
func (p *spot) isStruck() bool {
	u := p.unit
	return u.wrappedIn(p.at, max(u.box(p.at), 0), func(sel *selector) bool {
		return sel.tag == "s" || sel.tag == "del" || sel.tag == "strike" || sel.value == "line-through"
	})
}

// priceName cuts a name from the markup down to the word that says which price
// it is: tile_sale_price_amount is sale_price.
func priceName(name string) string {
	kinds := strings.Fields("list old was original compare strike regular retail rrp msrp new now sale special offer final member club" +
		" unit net gross min max from total shipping delivery monthly invoice market")
	words := strings.Split(name, "_")
	if !slices.Contains(words, "price") || len(words) < 3 {
		return name
	}
	if at := slices.IndexFunc(words, func(word string) bool { return slices.Contains(kinds, word) }); at >= 0 {
		return words[at] + "_price"
	}
	return "price"
}

// isPlainPrice reports whether a field is what an item costs, not its former price or a fee.
func (f *field) isPlainPrice() bool {
	words := strings.Split(f.name, "_")
	return !f.isList() && f.holdsPrices() && (slices.Contains(words, "price") || f.named <= fromOddMarkup) && f.shareOf((*spot).isStruck) == 0 &&
		!slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"old", "was", "original", "compare", "list", "rrp", "msrp", "unit", "shipping", "delivery"}, word)
		})
}

// joinPrices makes one field of prices that no unit has together: shops mark up
// a reduced price differently from a usual one.
func (s *scope) joinPrices() {
	// A page, unlike an item, also shows the prices of other things.
	prices := slices.DeleteFunc(slices.Clone(s.fields), func(f *field) bool {
		return !f.isPlainPrice() || s.depth == 0 && (f.name != "price" || f.shareOf(s.inSideZone) > 0 || s.nearness(f) < 0.8)
	})
	if len(prices) < 2 {
		return
	}
	slices.SortStableFunc(prices, func(a, b *field) int { return b.filled() - a.filled() })
	host := prices[0]
	for _, other := range prices[1:] {
		apart := true
		for i, c := range other.cells {
			apart = apart && (!c.filled() || !host.cells[i].filled())
		}
		twoLabels := host.named == fromLabel && other.named == fromLabel
		if !apart || twoLabels || other.sub != host.sub || len(host.ways)+len(other.ways) > maxWays+1 {
			continue
		}
		host.absorb(other)
		if host.named < fromLabel {
			host.name, host.named = "price", fromMarkup
		}
		host.score = max(host.score, other.score) + weights.price
		s.fields = slices.DeleteFunc(s.fields, func(f *field) bool { return f == other })
	}
}
