package product

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/lexicon"
)

var (
	labelsBefore = lexicon.NewVocabulary(map[string]role{
		"amount.price": rolePrice, "amount.list": roleList, "amount.saving": roleSaving, "amount.fee": roleFee,
		"amount.instalment": roleInstalment, "amount.member": roleMember, "amount.unit": roleUnit,
		"amount.before-tax": roleTaxless, "amount.with-tax": rolePrice, "amount.other": roleOther,
	})
	labelsAfter = lexicon.NewVocabulary(map[string]role{
		"amount.list-after": roleList, "amount.saving-after": roleSaving, "amount.fee-after": roleFee,
		"amount.instalment-after": roleInstalment, "amount.member-after": roleMember,
		"amount.before-tax-after": roleTaxless, "amount.other-after": roleOther,
	})
	rates = lexicon.NewVocabulary(map[string]role{
		"amount.piece": rolePrice, "amount.period": roleInstalment, "amount.pay-period": roleOther, "amount.portion": rolePortion,
	})
	phrases = lexicon.NewVocabulary(map[string]phrase{
		"shop.buy": phraseBuy, "shop.action": phraseAction, "shop.related": phraseRelated, "shop.in-stock": phraseInStock,
		"shop.sold-out": phraseSoldOut, "shop.notify": phraseNotify, "shop.pre-order": phrasePreOrder,
		"shop.elsewhere": phraseElsewhere, "shop.back-order": phraseBackOrder, "shop.sku": phraseSKU, "shop.brand": phraseBrand, "shop.terms": phraseTerms,
	})

	nowWords     = lexicon.Of("amount.now")
	waivedWords  = lexicon.Of("amount.waived")
	withTaxWords = lexicon.Of("amount.with-tax")
	taxWords     = lexicon.Of("amount.tax")
	perWords     = lexicon.Of("amount.per")
	rangeWords   = lexicon.Of("amount.range")
	severalWords = lexicon.Of("amount.several")
	forWords     = lexicon.Of("amount.for")
	ofWords      = lexicon.Of("amount.of")
	cartWords    = lexicon.Of("shop.cart")
	byWords      = lexicon.Of("shop.by")
	choiceWords  = lexicon.Of("shop.choice")
	chooseWords  = lexicon.Of("shop.choose")
	noChoice     = lexicon.Of("shop.no-choice")
	unfilled     = lexicon.Of("shop.unfilled")
)

// A phrase is a kind of stock wording that is never a product's name.
type phrase uint8

const (
	phraseBuy phrase = iota + 1
	phraseAction
	phraseRelated
	phraseInStock
	phraseSoldOut
	phraseNotify
	phrasePreOrder
	phraseBackOrder
	phraseElsewhere
	phraseSKU
	phraseBrand
	phraseTerms
)

func hasPhrase(text string, want ...phrase) bool {
	for kind := range phrases.All(lexicon.Words(text)) {
		if slices.Contains(want, kind) {
			return true
		}
	}
	return false
}

// wholePhrase returns the kind of a text that is one phrase and nothing else, or 0.
func wholePhrase(text string) phrase {
	words := lexicon.Words(text)
	if kind, length := phrases.At(words); length == len(words) {
		return kind
	}
	return 0
}

// overlap returns the share of a's words that b has, and of b's that a has.
func overlap(a, b []string) (ofA, ofB float64) {
	const longest = 60 // bounds the work; no name has more words
	a, b = a[:min(len(a), longest)], b[:min(len(b), longest)]
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	if shared == 0 {
		return 0, 0
	}
	return float64(shared) / float64(len(a)), min(1, float64(shared)/float64(len(b)))
}

// likeness is 1 for texts with the same words and 0 for texts that share none.
func likeness(a, b []string) float64 {
	ofA, ofB := overlap(a, b)
	if ofA == 0 {
		return 0
	}
	return 2 * ofA * ofB / (ofA + ofB)
}

func nameKey(name string) string { return strings.Join(lexicon.Words(name), " ") }

const digits = "0123456789"

func isDigit(c byte) bool { return c-'0' < 10 }

func hasDigit(text string) bool { return strings.ContainsAny(text, digits) }

func allDigits(text string) bool { return text != "" && strings.Trim(text, digits) == "" }

func isOneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

// head returns no more than the first few.
func head[T any](all []T, most int) []T { return all[:min(len(all), most)] }
