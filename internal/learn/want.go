package learn

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// A want is an example value and the places where its page shows it.
type want struct {
	given any
	// text is the value as given; key is what a result must fold to.
	text, key string
	// alias is the key of the address that the text resolves to, or "".
	alias    string
	currency string
	// from and to bound the place that was pointed at; to is 0 if none was.
	from, to int
	attr     string
	spots    []spot
	// exact says that some spot spells the value just as it was given.
	exact bool
}

// show returns a value as text.
func show(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case money.Price:
		return element.Canonical(value.Amount + " " + value.Currency)
	case match.Link:
		return value.URL
	}
	return fmt.Sprint(value)
}

// keyOf returns what equal values have in common, however they are spelled.
func keyOf(value any) string {
	switch value := value.(type) {
	case json.Number:
		return trimZeros(string(value))
	case money.Price:
		return trimZeros(value.Amount)
	}
	return fold(show(value))
}

func trimZeros(number string) string {
	if x, err := strconv.ParseFloat(number, 64); err == nil && strings.ContainsAny(number, "eE") {
		return string(record.Float(x))
	}
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// A hit is a value that a rule gave.
type hit struct {
	value    any
	key      string
	from, to int
	attr     string
}

func (h hit) found() bool { return h.value != nil }

// equals reports whether the hit is the wanted value, wherever it stood.
func (w *want) equals(h hit) bool {
	if price, ok := h.value.(money.Price); ok && price.Currency != "" && w.currency != "" && price.Currency != w.currency {
		return false
	}
	return h.found() && (h.key == w.key || w.alias != "" && h.key == w.alias)
}

// flaw says how far an equal hit falls short: in its place, or in its spelling.
func (w *want) flaw(h hit) float64 {
	if w.to > 0 && (h.to <= w.from || h.from >= w.to || h.attr != w.attr) {
		return lossElsewhere
	}
	if text, ok := h.value.(string); ok && w.exact && h.key == w.key && text != w.text {
		return lossSpelling
	}
	if price, ok := h.value.(money.Price); ok && price.Currency != w.currency && w.currency != "" {
		return lossSpelling
	}
	return 0
}
