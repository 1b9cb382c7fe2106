package main

import (
	"strconv"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/money"
)

// scorePrices parses the "text" of each line, with no language or address, and compares the "amount".
func scorePrices(r *run, file string) (scores []float64, err error) {
	number := func(amount string) float64 {
		if n, err := strconv.ParseFloat(amount, 64); err == nil {
			return n
		}
		return -1
	}
	lines, err := readTruth(file)
	for _, truth := range lines {
		text, want := element.Canonical(first(truth, "text")), first(truth, "amount")
		price, _ := money.Parse(text, money.Hints{})
		right := number(price.Amount) == number(want)
		if scores = append(scores, point(right)); !right {
			r.miss("%q: got %q, want %q", text, price.Amount, want)
		}
	}
	return scores, err
}
