package induce

import (
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// holdsPrices reports whether most values are prices, or numbers beside a currency that is set apart.
func (f *field) holdsPrices() bool {
	values := f.values()
	return f.list == nil && f.attr() == "" && (ratio(countIf(values, layout.IsPrice), len(values)) >= 0.7 || f.shareOf((*spot).isBesideCurrency) >= 0.7)
}

// misleadsAsText reports whether a field holds prices that only their markup
// makes clear: $19<sup>99</sup> is "$1999" as text, and a struck price runs into
// the current one. If so, its cells get the prices as a reader takes them.
func (s *scope) misleadsAsText(f *field) bool {
	isShortFigure := func(v string) bool { return len(v) < 60 && lexicon.HasDigit(v) }
	if f.list != nil || f.attr() != "" || !slices.ContainsFunc(f.values(), isShortFigure) {
		return false
	}
	seen := make([][]string, len(f.cells))
	values, prices, misleading := 0, 0, 0
	for i, c := range f.cells {
		doc := s.units[i].Doc
		for _, at := range c.ranges {
			text := doc.Visible(at[0], at[1])
			if !slices.Contains(c.values, text) {
				continue
			}
			price := match.TextFor(doc, at[0], at[1], record.Price, record.Context{})
			if values++; layout.IsPrice(price) && len(money.Find(price, money.Hints{})) == 1 {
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
	before, after := u.WordsBefore(p.from), u.WordsAfter(p.to-1)
	return before >= p.from-3 && layout.IsCurrency(u.at(before).text) || after <= p.to+2 && layout.IsCurrency(u.at(after).text)
}

// isPlainPrice reports whether a field is what an item costs, not its former price or a fee.
func (f *field) isPlainPrice() bool {
	return !f.isList() && f.holdsPrices() && (strings.Contains(f.name, "price") || f.named <= fromOddMarkup) && f.shareOf((*spot).isStruck) == 0 &&
		layout.NameHints(f.name)&(layout.SaysOld|layout.SaysUnit|layout.SaysShipping) == 0
}

func (p *spot) isStruck() bool { return p.unit.IsFormer(p.at) }

func (p *spot) isOtherPrice() bool {
	const others = layout.SaysOld | layout.SaysSaving | layout.SaysUnit | layout.SaysShipping | layout.SaysInstalment | layout.SaysMember
	return p.isStruck() || slices.ContainsFunc(p.holders, func(tag int) bool { return p.unit.Hints(tag)&others != 0 })
}
