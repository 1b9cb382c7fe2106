package learn_test

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/learn"
)

func TestPriceBesideAStruckOne(t *testing.T) {
	const example = `{"cost":{"amount":"19.99","currency":"USD"}}`
	const want = `{"cost":{"amount":"7.50","currency":"USD"}}`
	runScenarios(t, []scenario{{
		name: "plain", pages: one(`<p class=cost><del>$24.00</del> $19.99</p>`), examples: one(example),
		unseen: `<p class=cost>$7.50</p>`, want: want,
	}, {
		name: "raised cents", pages: one(`<p class=cost><s>$24<sup>00</sup></s> $19<sup>99</sup></p>`), examples: one(example),
		unseen: `<p class=cost>$7<sup>50</sup></p>`, want: want,
	}})
}

func TestRaisedCentsAskForTheType(t *testing.T) {
	_, report, _ := learn.FromExamples(t.Context(), pagesOf(`<main><h1>Pan</h1><p class=cost>$19<sup>99</sup></p></main>`), examplesOf(t, `{"cost":"$19.99"}`), learn.Options{})
	if got := report.Fields[0].Problems[0].String(); !strings.HasSuffix(got, `only as "$1999": give the field the type price`) {
		t.Error(got)
	}
}

func TestSecondPriceOfATextKeepsItsCurrency(t *testing.T) {
	runScenarios(t, []scenario{{
		name: "range", pages: one(`<p class=pay>£45,000 – £52,000 a year</p>`), examples: one(`{"most":{"amount":"52000","currency":"GBP"}}`),
		unseen: `<p class=pay>£30,000 – £31,500 a year</p>`, want: `{"most":{"amount":"31500","currency":"GBP"}}`,
	}})
}
