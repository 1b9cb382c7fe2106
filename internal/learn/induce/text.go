package induce

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
func hasDigit(text string) bool  { return strings.ContainsFunc(text, unicode.IsDigit) }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// isPunctuation reports whether a text only parts or decorates others. Signs
// such as $$ and ★ can be values.
func isPunctuation(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return isWordRune(r) || unicode.In(r, unicode.Sc, unicode.So) })
}

func isColon(r rune) bool { return r == ':' || r == '：' }

func endsWithColon(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return isColon(r)
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// wordCount counts three letters as a word in scripts that write no spaces.
func wordCount(text string) int {
	unspaced := 0
	for _, r := range text {
		if r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return strings.Count(text, " ") + 1 + unspaced/3
}

// splitWords returns the lower-case words of a text or of a name in any style:
// listPrice, list-price, LIST_PRICE.
func splitWords(text string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return plainWords(spaced.String())
}

func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) })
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
