package lexicon

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EachWord yields a text's words in lower case. In Chinese, Japanese and
// Korean, where spaces do not part words, each character is one.
func EachWord(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text, start := strings.ToLower(text), -1
		for i, r := range text {
			if start >= 0 && 'a' <= r && r <= 'z' {
				continue // the commonest case by far
			}
			alone := IsIdeograph(r)
			inWord := !alone && IsWordRune(r)
			if start >= 0 && !inWord {
				if !yield(text[start:i]) {
					return
				}
				start = -1
			}
			if alone && !yield(text[i:i+utf8.RuneLen(r)]) {
				return
			}
			if inWord && start < 0 {
				start = i
			}
		}
		if start >= 0 {
			yield(text[start:])
		}
	}
}

// Words returns what EachWord yields.
func Words(text string) []string {
	return slices.AppendSeq(make([]string, 0, len(text)/5+1), EachWord(text))
}

// NameWords returns the lower-case words of a name in any style: listPrice,
// list-price, LIST_PRICE. Unlike Words, it keeps a run of ideographs whole.
func NameWords(name string) []string {
	words, start := make([]string, 0, 4), -1
	var previous rune
	for i, r := range name {
		inWord := IsWordRune(r)
		if start >= 0 && (!inWord || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			words, start = append(words, strings.ToLower(name[start:i])), -1
		}
		if inWord && start < 0 {
			start = i
		}
		previous = r
	}
	if start >= 0 {
		words = append(words, strings.ToLower(name[start:]))
	}
	return words
}

// CountWords says how long a text is to a reader. Three letters count as a word
// in scripts that write no spaces.
func CountWords(text string) int {
	unspaced := 0
	for _, r := range text {
		if r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return strings.Count(text, " ") + 1 + unspaced/3
}

// IsWordRune reports whether r is a letter, a digit or a mark.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// IsIdeograph reports whether r is a word by itself.
func IsIdeograph(r rune) bool {
	return r >= 0x3040 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// HasLetter reports whether a text holds a letter of any script.
func HasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// HasDigit reports whether a text holds a digit of any script.
func HasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
