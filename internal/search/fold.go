package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold gives text one spelling: lower case, no accents, ordinary widths and
// digits, and hiragana for katakana.
func fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	// Decomposition would turn these signs into letters glued to their word.
	text = strings.Map(func(r rune) rune {
		switch r {
		case '™', '℠', utf8.RuneError:
			return ' '
		case '´', '’', 'ʼ':
			return '\''
		}
		return r
	}, text)

	var folded strings.Builder
	var base rune
	for _, r := range norm.NFKD.String(text) {
		r = unicode.ToLower(r)
		switch {
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		case unicode.Is(unicode.Mn, r):
			if !isAccent(base, r) {
				folded.WriteRune(r)
			}
		default:
			base = r
			writePlain(&folded, r)
		}
	}
	return norm.NFC.String(folded.String())
}

// isAccent reports whether people leave this mark out when they type. In kana
// and the Indic scripts a mark makes another syllable.
func isAccent(base, mark rune) bool {
	if unicode.Is(unicode.Cyrillic, base) {
		return mark != '\u0306' // й is a letter, ё a variant
	}
	return base < utf8.RuneSelf || unicode.In(base, unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew)
}

// writePlain respells the letters that Unicode does not decompose.
func writePlain(to *strings.Builder, r rune) {
	switch {
	case r == 'ß':
		to.WriteString("ss")
	case r == 'æ':
		to.WriteString("ae")
	case r == 'œ':
		to.WriteString("oe")
	case r == 'þ':
		to.WriteString("th")
	case r == 'ø':
		to.WriteByte('o')
	case r == 'ł':
		to.WriteByte('l')
	case r == 'đ' || r == 'ð':
		to.WriteByte('d')
	case r == 'ı':
		to.WriteByte('i')
	case r == '×':
		to.WriteByte('x')
	case r == 'ς':
		to.WriteRune('σ')
	case 'ァ' <= r && r <= 'ヶ':
		to.WriteRune(r - 'ァ' + 'ぁ')
	case '٠' <= r && r <= '٩':
		to.WriteRune(r - '٠' + '0')
	case '۰' <= r && r <= '۹':
		to.WriteRune(r - '۰' + '0')
	default:
		to.WriteRune(r)
	}
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
