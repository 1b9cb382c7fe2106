package money

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/locale"
)

// A numeral is a run of digits and separators, not yet interpreted.
type numeral struct {
	// text is the run in ASCII. Whatever can only group digits (a space, an
	// apostrophe) has become '_', and what can only start decimals ';'.
	text string
	end  int
}

// scanNumeral reads the numeral whose first digit is at text[start].
func scanNumeral(text string, start int) numeral {
	var buffer [32]byte
	run := buffer[:0]
	group, punctuated := 0, false
	i := start
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		c := locale.Digit(r)
		if c != 0 {
			group++
		} else {
			following, _ := digitsAt(text, i+size)
			c = separator(r)
			if c == 0 || following == 0 {
				break
			}
			// A space also parts two numbers, so it groups only where all fits.
			if c == '_' && (punctuated || group > 3 || following != 3 || run[0] == '0') {
				break
			}
			group, punctuated = 0, punctuated || c != '_'
		}
		run = append(run, c)
		i += size
	}
	if string(run) == text[start:i] {
		return numeral{text[start:i], i}
	}
	return numeral{string(run), i}
}

func separator(r rune) byte {
	switch r {
	case '.', '．':
		return '.'
	case ',', '，':
		return ','
	case '٫':
		return ';'
	case ' ', '\u00a0', '\u2007', '\u2009', '\u202f', '\'', '’', '´', 'ʼ', '٬':
		return '_'
	}
	return 0
}

// digitsAt counts the digits that start at text[i], and finds their end.
func digitsAt(text string, i int) (count, end int) {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if locale.Digit(r) == 0 {
			break
		}
		count, i = count+1, i+size
	}
	return count, i
}

// ambiguous returns the separator of a numeral such as "1.234", which could
// group digits or start decimals, and otherwise 0.
func (n numeral) ambiguous() byte {
	i := strings.IndexAny(n.text, ".,_;")
	if i < 1 || i > 3 || len(n.text)-i != 4 || n.text[0] == '0' || strings.ContainsAny(n.text[i+1:], ".,_;") {
		return 0
	}
	if c := n.text[i]; c == '.' || c == ',' {
		return c
	}
	return 0
}

// isWhole reports whether the numeral's last separator, if any, groups digits.
// An ambiguous one is taken to.
func (n numeral) isWhole() bool {
	last := strings.LastIndexAny(n.text, ".,_;")
	return last < 0 || n.text[last] == '_' || n.ambiguous() != 0 ||
		len(n.text)-last == 4 && strings.IndexByte(n.text, n.text[last]) < last
}

// amount returns the numeral with a decimal point and no grouping. It fails
// on what is no number, such as "15.08.2017". An ambiguous numeral has
// decimals only if its separator is the given one.
func (n numeral) amount(decimal byte) (string, bool) {
	last := strings.LastIndexAny(n.text, ".,_;")
	if last < 0 {
		return n.text, true
	}
	whole, fraction, c := n.text[:last], n.text[last+1:], n.text[last]
	if n.isWhole() && (decimal == 0 || n.ambiguous() != decimal) {
		whole, fraction = n.text, ""
	}
	if strings.ContainsAny(whole, ".,_;") {
		var ok bool
		if whole, ok = ungroup(whole); !ok {
			return "", false
		}
	} else if c == '.' {
		return n.text, true
	}
	if fraction == "" {
		return whole, true
	}
	return whole + "." + fraction, true
}

// ungroup joins groups of three digits, or India's twos before a last three.
func ungroup(text string) (string, bool) {
	var buffer [32]byte
	digits := buffer[:0]
	inner := 0
	for first := true; ; first = false {
		size := strings.IndexAny(text, ".,_;")
		switch {
		case size < 0:
			return string(append(digits, text...)), len(text) == 3
		case first && (size > 3 || text[0] == '0'):
			return "", false
		case !first && (size != 2 && size != 3 || inner != 0 && size != inner || size == 2 && text[size] != ','):
			return "", false
		case !first:
			inner = size
		}
		digits, text = append(digits, text[:size]...), text[size+1:]
	}
}

// scaleAt reads a word such as "million" at text[i], after optional space, and
// returns its power of ten. A single letter counts in "5 M€", and if letters
// is set, where it touches the number or is a capital that ends the text.
// A larger word multiplies it, as in "hundred thousand" and "千万".
func scaleAt(text string, i int, letters bool) (power, end int) {
	power, end = scaleWordAt(text, i, letters)
	if power == 0 {
		return 0, i
	}
	if next, nextEnd := scaleWordAt(text, end, false); next > power {
		return power + next, nextEnd
	}
	return power, end
}

func scaleWordAt(text string, i int, letters bool) (power, end int) {
	start := skipSpace(text, i)
	r, size := utf8.DecodeRuneInString(text[start:])
	switch r {
	case '十', '百', '십', '백':
		if next, end := scaleWordAt(text[:min(start+2*size, len(text))], start+size, false); next >= 4 {
			if r == '百' || r == '백' {
				next++
			}
			return next + 1, end
		}
	case '兆': // alone it can also mean "mega"
		if next := runeAt(text, start+size); next == '円' || locale.Digit(next) != 0 {
			return 12, start + size
		}
	case '千', '천':
		return 3, start + size
	case '万', '萬', '만':
		return 4, start + size
	case '億', '亿', '억':
		return 8, start + size
	}
	end = start
	for end-start <= longestMark && spacedLetter(runeAt(text, end)) {
		end += utf8.RuneLen(runeAt(text, end))
	}
	word := text[start:end]
	if len(word) == 1 && runeAt(text, end) != '€' && (!letters || start != i && (word != "M" && word != "B" || end < len(text))) {
		return 0, i
	}
	switch strings.ToLower(word) {
	case "hundred":
		power = 2
	case "k", "thousand", "tsd", "тыс", "тысяч", "тысячи", "tausend", "тис", "tys", "ribu", "rb", "nghìn", "mil":
		power = 3
	case "lakh", "lakhs", "lac", "lacs":
		power = 5
	case "m", "mn", "mln", "mio", "million", "millions", "millionen", "millones", "millón", "milioni",
		"milione", "milhões", "milhão", "miljoen", "miljoner", "millioner", "milyon", "млн", "миллион", "миллиона", "миллионов", "juta", "jt", "triệu":
		power = 6
	case "crore", "crores", "cr":
		power = 7
	case "b", "bn", "billion", "mrd", "mld", "milliard", "milliards", "milliarde", "milliarden",
		"miliardi", "miliardo", "miljarder", "bilhão", "miljard", "bilhões", "млрд", "миллиард", "миллиарда", "миллиардов", "miliar", "tỷ":
		power = 9
	case "trillion", "billionen", "billones", "billón", "biljoen", "tn", "трлн":
		power = 12
	default:
		return 0, i
	}
	if runeAt(text, end) == '.' && end+1 < len(text) {
		end++
	}
	return power, end
}

// Scale reads a word such as "million" or "万" at the start of a text, and
// returns its power of ten, or 0. Abbreviations that are also units, such as
// "m" and "mn", count only if the number is known to be money.
func Scale(text string, isMoney bool) int {
	power, end := scaleAt(text, 0, isMoney)
	switch strings.ToLower(strings.Trim(text[:end], " .")) {
	case "cr", "lac", "mil", "mn", "tn":
		if !isMoney {
			return 0
		}
	}
	return power
}

// A Number is a written number, read both ways where it is ambiguous.
type Number struct {
	// Amount has a decimal point and no grouping. It is "" for digits and
	// separators that make no number, such as "15.08.2017".
	Amount string
	// Ambiguous is the separator of a number such as "1.234", or 0. Amount
	// takes it for grouping, AsDecimal for the decimal mark.
	Ambiguous byte
	AsDecimal string
	// End is the offset just past the last digit.
	End int
}

// ReadNumber reads the unsigned number whose first digit is at text[start].
func ReadNumber(text string, start int) Number {
	n := scanNumeral(text, start)
	number := Number{Ambiguous: n.ambiguous(), End: n.end}
	amount, _ := n.amount(0)
	// Shops do write "1,234,56", but outside a price it is as likely a list.
	if last := strings.LastIndexAny(n.text, ".,"); strings.Contains(amount, ".") && last >= 0 && strings.IndexByte(n.text, n.text[last]) < last {
		return number
	}
	number.Amount = trimZeros(amount)
	if number.Ambiguous != 0 {
		number.AsDecimal, _ = n.amount(number.Ambiguous)
	}
	return number
}

// Shift multiplies an unsigned decimal amount by a power of ten, exactly.
func Shift(amount string, power int) string {
	whole, fraction, _ := strings.Cut(amount, ".")
	if len(fraction) <= power {
		return trimZeros(whole + fraction + strings.Repeat("0", power-len(fraction)))
	}
	return trimZeros(whole + fraction[:power] + "." + fraction[power:])
}

func trimZeros(amount string) string {
	for len(amount) > 1 && amount[0] == '0' && amount[1] != '.' {
		amount = amount[1:]
	}
	return amount
}

// skipSpace also skips the invisible marks that set the direction of text.
func skipSpace(text string, i int) int {
	for isBlank(runeAt(text, i)) {
		i += utf8.RuneLen(runeAt(text, i))
	}
	return i
}

func skipSpaceBack(text string, floor, i int) int {
	for i > floor && isBlank(runeBefore(text, i)) {
		i -= utf8.RuneLen(runeBefore(text, i))
	}
	return i
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || '\u200b' <= r && r <= '\u200f' || r == '\u061c' || r == '\u2060'
}

// runeAt returns utf8.RuneError at the end of the text.
func runeAt(text string, i int) rune {
	r, _ := utf8.DecodeRuneInString(text[i:])
	return r
}

func runeBefore(text string, i int) rune {
	r, _ := utf8.DecodeLastRuneInString(text[:i])
	return r
}
