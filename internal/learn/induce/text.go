package induce

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// clip shortens a text to about limit characters.
func clip(text string, limit int) string {
	for at := range text {
		if limit--; limit < 0 {
			return strings.TrimSpace(text[:at]) + "…"
		}
	}
	return text
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func compareDesc[T cmp.Ordered](a, b T) int { return cmp.Compare(b, a) }

func countIf[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// commonest returns the key that most items give, the earliest to get there on
// a tie, and the share that give it.
func commonest[T any, K comparable](items []T, key func(T) K) (best K, share float64) {
	votes, most := map[K]int{}, 0
	for _, item := range items {
		k := key(item)
		if votes[k]++; votes[k] > most {
			best, most = k, votes[k]
		}
	}
	return best, ratio(most, len(items))
}

func itself[T any](item T) T { return item }

func isCutShort(text string) bool {
	return strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…")
}
