package learn

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/websift/websift/internal/element"
)

// Folding removes what a person does not copy faithfully from a screen: white
// space, letter case, and the typographer's quotes, dashes and fractions.

func fold(text string) string { return string(appendFolded(nil, text)) }

func appendFolded(out []byte, text string) []byte {
	for _, r := range text {
		out = appendFoldedRune(out, r)
	}
	return out
}

func appendFoldedRune(out []byte, r rune) []byte {
	switch {
	case r <= ' ':
		return out
	case 'A' <= r && r <= 'Z':
		return append(out, byte(r)+'a'-'A')
	case r < utf8.RuneSelf:
		return append(out, byte(r))
	case strings.ContainsRune("‘’‚′´", r):
		return append(out, '\'')
	case strings.ContainsRune("“”„″", r):
		return append(out, '"')
	case r == '⁄':
		return append(out, '/')
	case r == '−' || unicode.Is(unicode.Pd, r):
		return append(out, '-')
	case element.IsSpace(r) || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
		return out
	case r == '…' || unicode.Is(unicode.No, r) || r >= 'ﬀ' && r <= '～': // ½, ², ligatures, full-width forms
		if plain := norm.NFKC.String(string(r)); plain != string(r) {
			return appendFolded(out, plain)
		}
	}
	return utf8.AppendRune(out, unicode.ToLower(r))
}

// unfold returns the bytes of text that fold to the bytes from up to to.
func unfold(text string, from, to int) (start, end int) {
	var buffer [utf8.UTFMax]byte
	folded := 0
	for at, r := range text {
		size := len(appendFoldedRune(buffer[:0], r))
		if size == 0 {
			continue
		}
		if folded <= from {
			start = at
		}
		if folded += size; folded >= to {
			_, width := utf8.DecodeRuneInString(text[at:])
			return start, at + width
		}
	}
	return start, len(text)
}

// splitsWord reports whether the two texts meet inside a word or a number.
func splitsWord(left, right string) bool {
	a, size := utf8.DecodeLastRuneInString(left)
	b, width := utf8.DecodeRuneInString(right)
	if unicode.IsDigit(a) && (b == '.' || b == ',') {
		b, _ = utf8.DecodeRuneInString(right[width:])
	} else if unicode.IsDigit(b) && (a == '.' || a == ',') {
		a, _ = utf8.DecodeLastRuneInString(left[:len(left)-size])
		return unicode.IsDigit(a)
	}
	return unicode.IsDigit(a) && unicode.IsDigit(b) || isSpacedLetter(a) && isSpacedLetter(b)
}

// isSpacedLetter is true of letters whose script puts spaces between words.
func isSpacedLetter(r rune) bool {
	return unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

// abbreviate cuts a text to a number of characters.
func abbreviate(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return strings.TrimSpace(string(runes[:most-1])) + "…"
	}
	return text
}

// overlap reports whether one folded text holds the other.
func overlap(a, b string) bool { return strings.Contains(a, b) || strings.Contains(b, a) }
