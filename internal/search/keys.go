package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// maxCodeKeys bounds the keys of a name that lists many models.
const maxCodeKeys = 3

// keys returns the numbers under which an offer is filed. Offers of one product
// nearly always share one, and few others do, so only those are compared.
// Databases keep the keys: a change needs a migration that groups again.
func (id *identity) keys() []int64 {
	if id.name.compact == "" {
		return nil
	}
	var keys []int64
	variant := strings.Join(id.variant, " ")
	add := func(parts ...string) {
		keys = append(keys, int64(xxhash.Sum64String(variant+"\n"+strings.Join(parts, " "))))
	}
	hasLongCode := false
	for _, code := range id.codes[:min(len(id.codes), maxCodeKeys)] {
		if len(code) >= longCode {
			// The last letters may stand for a colour.
			if plain := strings.TrimRightFunc(code, unicode.IsLetter); len(plain) >= longCode {
				add("code", plain)
			} else {
				add("code", withoutColour(code, id, id))
			}
			add("code", code)
			hasLongCode = true
		}
	}
	for _, codes := range [][]string{id.spaced, id.cores} {
		for _, code := range codes[:min(len(codes), maxCodeKeys)] {
			add("code", code)
		}
	}
	if id.part != "" && len(id.part) < longCode {
		add("short", id.maker, id.part)
	} else if len(id.codes) > 0 && len(id.codes[0]) < longCode {
		add("short", id.maker, id.codes[0])
	}
	if id.sku != "" {
		add("code", id.sku)
	}
	for _, stem := range id.stems[:min(len(id.stems), maxCodeKeys)] {
		add("stem", id.maker[:min(len(id.maker), 4)], stem)
	}
	if !hasLongCode || !slices.ContainsFunc(id.codes, func(code string) bool { return len(code) < uniqueCode }) {
		add(slices.Concat([]string{"words"}, id.words, id.numbers, id.editions)...)
	}
	// A further word changes only one half of the words.
	if len(id.words) >= minNearWords && !hasLongCode {
		halves := [2][]string{{"even", id.maker}, {"odd", id.maker}}
		for _, word := range id.words {
			half := &halves[xxhash.Sum64String(word)%2]
			*half = append(*half, word)
		}
		add(append(halves[0], id.numbers...)...)
		add(append(halves[1], id.numbers...)...)
	}
	return sortedSet(keys)
}
