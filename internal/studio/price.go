package studio

import (
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func asPrice() syntax.Binding { return syntax.Binding{Type: record.Price.String()} }

// priceText returns what the type price would read at a spot.
func priceText(doc *element.Doc, spot learn.Spot) string {
	return match.TextFor(doc, spot.From, spot.To, record.Price, record.Context{})
}

func isPrice(text string) bool {
	return record.GuessType([]string{text}) == record.Price && len(money.Find(text, money.Hints{})) == 1
}

// wholePrice returns the price that a spot is a piece of: shops give the sign,
// the whole number and the cents a tag each. It takes in a struck price too,
// since the tag around both is the one that an item at its usual price has.
// It reports false if the spot is no price, or plain text that needs no such care.
func wholePrice(doc *element.Doc, spot learn.Spot) (learn.Spot, bool) {
	const levels, longest = 4, 60
	if spot.Attr != "" || spot.Text != "" {
		return spot, false
	}
	price, shown := spot, doc.Visible(spot.From, spot.To)
	for _, at := range lineage(doc, -1, anchor(doc, spot)) {
		if name := doc.Name(at); name == "del" || name == "s" || name == "strike" {
			return spot, false
		}
	}
	for level, at := 0, anchor(doc, spot); level <= levels && at >= 0; level, at = level+1, doc.Parent(at) {
		outer := whole(doc, at)
		text := doc.Visible(outer.From, outer.To)
		if len(text) > longest {
			break
		}
		if len(text) > len(doc.Visible(price.From, price.To)) && isPrice(priceText(doc, outer)) {
			price = outer
		}
	}
	read := priceText(doc, price)
	return price, isPrice(read) && (price != spot || read != shown) && (strings.ContainsAny(shown, "0123456789") || len([]rune(shown)) == 1)
}

// spotFor returns the click's spot for the field at a path: all of a price if
// the field has that type.
func (k *click) spotFor(path string) learn.Spot {
	if column, _ := k.outcome.column(path); column.Type == record.Price {
		if price, ok := wholePrice(k.doc, k.spot); ok {
			return price
		}
	}
	return k.spot
}

// takePrice widens the click to all of a price, and returns how a new field is to read it.
func (k *click) takePrice() syntax.Binding {
	price, ok := wholePrice(k.doc, k.spot)
	if !ok {
		return syntax.Binding{}
	}
	k.spot = price
	return asPrice()
}
