package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/record"
)

const (
	shops  = 200
	brands = 20_000
)

// A catalogue invents any number of products from real names, so that words
// keep their real frequencies. Product n is always the same.
type catalogue []string

func shopName(n int) string { return fmt.Sprintf("shop%d.example", n) }

func currencyOf(shop int) string { return []string{"USD", "USD", "EUR", "GBP"}[shop%4] }

// product takes a real name, gives it new model numbers and, half the time,
// an invented brand in place of its first word.
func (c catalogue) product(n, shop int) record.Product {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	words := strings.Fields(c[random.IntN(len(c))])
	for i, word := range words {
		if isCode(word) {
			words[i] = strings.Map(func(r rune) rune {
				if unicode.IsDigit(r) {
					return '0' + random.Int32N(10)
				}
				return r
			}, word)
		}
	}
	if random.IntN(2) == 0 {
		words[0] = brand(int(math.Pow(brands, random.Float64())))
	}
	address := fmt.Sprintf("https://%s/products/%d", shopName(shop), n)
	return record.Product{
		Name: strings.Join(words, " "), Price: fmt.Sprintf("%.2f", math.Exp(1+6*random.Float64())),
		Currency: currencyOf(shop), URL: address, Image: address + ".jpg", Availability: "InStock", Confidence: 1,
	}
}

func isCode(word string) bool { return len(word) >= 5 && strings.ContainsAny(word, "0123456789") }

func brand(n int) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	var name []byte
	for range 3 {
		name = append(name, consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)])
		n = n/(len(consonants)*len(vowels)) + n%7
	}
	return string(name)
}
