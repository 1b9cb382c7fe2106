package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/search"
)

// A kind makes one sort of query from the words of a stored product's name.
type kind struct {
	name string
	make func(random *rand.Rand, words []string) (string, search.Options)
}

func kinds() []kind {
	return []kind{
		{"one word", func(r *rand.Rand, words []string) (string, search.Options) {
			return plainWords(r, words, 1), search.Options{}
		}},
		{"three words", func(r *rand.Rand, words []string) (string, search.Options) {
			return plainWords(r, words, 3), search.Options{}
		}},
		{"brand and model", func(_ *rand.Rand, words []string) (string, search.Options) {
			model := words[max(slices.IndexFunc(words, isCode), min(1, len(words)-1))]
			return words[0] + " " + strings.ReplaceAll(model, "-", ""), search.Options{}
		}},
		{"a whole name, two words wrong", func(_ *rand.Rand, words []string) (string, search.Options) {
			return strings.Join(words, " ") + " purple edition", search.Options{}
		}},
		{"two words, one typo", func(r *rand.Rand, words []string) (string, search.Options) {
			text := []rune(plainWords(r, words, 2))
			at := max(0, len(text)-3)
			return string(slices.Delete(text, at, at+1)), search.Options{}
		}},
		{"two words, a price range", func(r *rand.Rand, words []string) (string, search.Options) {
			return plainWords(r, words, 2), search.Options{MinPrice: "20", MaxPrice: "50", Currency: "EUR"}
		}},
		{"two words, one shop", func(r *rand.Rand, words []string) (string, search.Options) {
			return plainWords(r, words, 2), search.Options{Shops: []string{shopName(r.IntN(shops))}}
		}},
		{"one word, cheapest first", func(r *rand.Rand, words []string) (string, search.Options) {
			return plainWords(r, words, 1), search.Options{Sort: search.Cheapest}
		}},
		{"two words, cheapest first", func(r *rand.Rand, words []string) (string, search.Options) {
			return plainWords(r, words, 2), search.Options{Sort: search.Cheapest}
		}},
		{"two words, grouped", func(r *rand.Rand, words []string) (string, search.Options) {
			return plainWords(r, words, 2), search.Options{Group: true}
		}},
	}
}

// plainWords picks neighbouring words of four letters or more, where there are any.
func plainWords(random *rand.Rand, words []string, count int) string {
	plain := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return len(word) < 4 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	})
	if len(plain) == 0 {
		plain = words
	}
	count = min(count, len(plain))
	from := random.IntN(len(plain) - count + 1)
	return strings.Join(plain[from:from+count], " ")
}
