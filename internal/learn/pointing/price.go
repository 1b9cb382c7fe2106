package pointing

import (
	"unicode/utf8"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

func priceText(p *layout.Page, spot learn.Spot) string {
	return layout.PriceText(p.Doc, spot.From, spot.To, record.Context{})
}

// Price returns the price that a spot is a piece of: shops give the sign, the
// whole number and the cents a tag each. It takes in a former price too, since
// the tag around both is the one that an item at its usual price has. It
// reports false if the spot is no price, or plain text that needs no such care.
func Price(p *layout.Page, spot learn.Spot) (learn.Spot, bool) {
	const levels, longest = 4, 60
	at := core(p, spot)
	if spot.Attr != "" || spot.Text != "" || at == layout.Root || p.IsFormer(at) {
		return spot, false
	}
	price, shown := spot, textOf(p, spot)
	for level := 0; level <= levels && at != layout.Root; level, at = level+1, p.Parent(at) {
		outer := Whole(p, at)
		text := textOf(p, outer)
		if len(text) > longest {
			break
		}
		if len(text) > len(textOf(p, price)) && layout.IsPrice(priceText(p, outer)) {
			price = outer
		}
	}
	read := priceText(p, price)
	isPiece := lexicon.HasDigit(shown) || utf8.RuneCountInString(shown) == 1
	return price, isPiece && layout.IsPrice(read) && (price != spot || read != shown)
}
