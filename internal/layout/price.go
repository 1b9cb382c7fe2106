package layout

import (
	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

// PriceText returns the text from which the price in a run of elements is read:
// with cents raised, and without a hidden or former price beside another.
func PriceText(doc *element.Doc, from, to int, context record.Context) string {
	const longest = 400 // elements; no price stands in more
	text := doc.Figures(from, to, true)
	if to-from > longest || !hasTwoNumbers(doc, from, to) {
		return text
	}
	for _, mayFetch := range [...]bool{false, true} {
		// The box around both prices may be named after the former one.
		for _, hints := range [...]Hint{IsHidden | IsStruck | SaysFormer, IsHidden | IsStruck, IsStruck} {
			standing := doc.FiguresBut(from, to, true, omitting(doc, from, to, hints, mayFetch))
			if record.CountPrices(standing, context) > 0 {
				text = standing
				break
			}
		}
		if doc.Whole().Sheets == nil || record.CountPrices(text, context) < 2 {
			break
		}
	}
	return text
}

// hasTwoNumbers reports whether markup parts two texts with digits. Only then
// can style decide anything.
func hasTwoNumbers(doc *element.Doc, from, to int) bool {
	whole, numbers := doc.Whole(), 0
	doc.VisibleBut(from, to, func(offset int) bool {
		if lexicon.HasDigit(string(whole.Raw(whole.IndexAt(offset)))) {
			numbers++
		}
		return true
	})
	return numbers > 1
}

var formerWords = lexicon.Of("former.price", "class.former", "class.old")

// NamesFormerPrice reports whether a field's name, such as list_price, says
// that it is not the price asked now.
func NamesFormerPrice(name string) bool { return formerWords.Among(lexicon.NameWords(name)) }

// IsFormer reports whether node i is shown as no longer valid, as a former
// price is: struck through, or in a small box whose name says so.
func (p *Page) IsFormer(i int) bool {
	const levels, longestBox = 4, 40
	if p.Within(i)&IsStruck != 0 {
		return true
	}
	for n := 0; n <= levels && i != Root && p.Chars(i) <= longestBox; n, i = n+1, p.Parent(i) {
		if p.Hints(i)&SaysFormer != 0 {
			return true
		}
	}
	return false
}
