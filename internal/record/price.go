package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/locale"
	"github.com/websift/websift/internal/money"
)

func priceHints(context Context) money.Hints {
	hints := money.Hints{Language: context.Language, URL: context.URL}
	if context.Format != "" {
		format := locale.Parse(context.Format)
		hints.Decimal = format.DecimalMark()
		if format.Region != "" { // format=en-CA says whose dollars these are
			hints.URL = ""
		}
		if format.Region != "" || format.Language != locale.Parse(context.Language).Language {
			hints.Language = context.Format
		}
	}
	return hints
}

func readPrice(text string, context Context) (money.Price, error) {
	hints := priceHints(context)
	price, ok := money.Parse(text, hints)
	if !ok {
		return price, errors.New("holds no price")
	}
	if price.Currency == "" && inCents(text) {
		return price, errors.New("is in cents of an unknown currency: use type=number")
	}
	if language := locale.Parse(hints.Language).Language; (language == "en" || language == "" && price.Currency == "USD") && slices.Contains(strings.Fields(text), "mil") {
		return price, errors.New(`may mean thousands or millions by "mil": add format=es, or spell it out with sub=`)
	}
	if asked, former := askedPrices(text, hints); len(asked) > 0 && slices.Contains(former, price) {
		return asked[0], nil
	}
	return price, nil
}

func inCents(text string) bool {
	unit := strings.TrimLeft(text, "0123456789 ")
	return unit != text && slices.Contains([]string{"c", "ct", "cent", "cents"}, strings.ToLower(unit))
}

// CountPrices returns how many of a text's numbers are plainly prices that are asked.
func CountPrices(text string, context Context) int {
	asked, _ := askedPrices(text, priceHints(context))
	return len(asked)
}

// PriceDoubt says why the price that Convert read may not be the one meant, or "".
func PriceDoubt(text string, read money.Price, context Context) string {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") && !strings.ContainsFunc(text, unicode.IsLetter) {
		return fmt.Sprintf("%q was read as positive: if brackets mean a loss, add %s", abbreviate(text), bracketsToMinus)
	}
	if len(text) < len("$1 $2") {
		return ""
	}
	asked, _ := askedPrices(withoutRemarks(text), priceHints(context))
	if slices.ContainsFunc(asked, func(other money.Price) bool { return other.Amount != read.Amount }) && len(asked) > 1 {
		return fmt.Sprintf("%q holds several prices, and %s was taken: pick one with regex=", abbreviate(text), read.Amount)
	}
	return ""
}

const bracketsToMinus = `sub="s/^[(]/-/"`

// askedPrices returns the numbers with a currency mark or cents, and apart from
// them those that the text calls an old price or a saving.
func askedPrices(text string, hints money.Hints) (asked, former []money.Price) {
	from := 0
	for _, found := range money.Find(text, hints) {
		label := text[from:max(from, found.Start)]
		from = found.End
		_, cents, _ := strings.Cut(found.Amount, ".")
		switch after, _, _ := strings.Cut(strings.TrimPrefix(text[from:], " "), " "); {
		case !found.Marked && len(cents) != 2:
		case notAskedBefore.Ends(label) || notAskedAfter.Has(strings.ToLower(after)):
			former = append(former, found.Price)
		default:
			asked = append(asked, found.Price)
		}
	}
	return asked, former
}

var notAskedBefore, notAskedAfter = lexicon.Of("former.price", "former.saving"), lexicon.Of("former.saving-after")
