package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/locale"
	"github.com/websift/websift/internal/money"
)

// readNumber reads the one number of a text such as "3,427 km (2011 est.)" and
// returns it in JSON's spelling.
func readNumber(text string, whole bool, context Context) (string, error) {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") && strings.ContainsFunc(text, isCurrencySymbol) && !strings.ContainsFunc(text, unicode.IsLetter) {
		return "", errors.New("may be negative: if brackets mean a loss, add " + bracketsToMinus + ", or else pick the number with regex=")
	}
	if outside := withoutRemarks(text); firstDigit(outside, 0) >= 0 {
		text = outside
	}
	start := firstDigit(text, 0)
	if start < 0 {
		return "", errors.New("holds no number")
	}
	number := money.ReadNumber(text, start)
	if number.Amount == "" {
		return "", errors.New("is not a number: its digits are not grouped as a number's are")
	}
	before, after := text[:start], text[number.End:]
	power, after := exponent(after)
	if hasAnotherNumber(after) || strings.ContainsFunc(text, isFraction) {
		return "", errors.New("holds more than one number: pick one with regex=")
	}

	amount := number.Amount
	if lead, ok := cutLeadingPoint(before); ok && !strings.ContainsAny(text[start:number.End], ".,") {
		before, amount = lead, "0."+asciiDigits(text[start:number.End])
	}
	if power == 0 {
		power = scale(before, amount, after)
	}
	if word, _, _ := strings.Cut(strings.TrimSpace(after), " "); isUnclearScale(word, power, context) {
		return "", fmt.Errorf("may be multiplied by %q: take the digits alone with regex=, or spell it out with sub=", word)
	}
	if after == "-" || after == "−" {
		return "", errors.New("may be negative: move the sign to the front with sub=, or pick the number with regex=")
	}
	if number.Ambiguous != 0 {
		switch mark := decimalMark(context); {
		case mark == number.Ambiguous:
			amount = number.AsDecimal
		case mark == 0 && (!whole || power != 0): // a whole number has no decimals
			grouping, decimal := "de", "en"
			if number.Ambiguous == ',' {
				grouping, decimal = decimal, grouping
			}
			return "", fmt.Errorf("is ambiguous: add format=%s to read %s, or format=%s to read %s", grouping, amount, decimal, number.AsDecimal)
		}
	}
	if power < 0 {
		amount = shiftDown(amount, -power)
	} else {
		amount = money.Shift(amount, power)
	}
	if integer, fraction, _ := strings.Cut(amount, "."); whole {
		if strings.Trim(fraction, "0") != "" {
			return "", errors.New("is not a whole number: use type=number")
		}
		amount = integer
	}
	if isNegative(before) && strings.Trim(amount, "0.") != "" {
		amount = "-" + amount
	}
	return amount, nil
}

// isUnclearScale reports a word after a number that could multiply it by
// another power of ten than the one read.
func isUnclearScale(word string, power int, context Context) bool {
	if strings.EqualFold(word, "billion") { // 10¹² in these languages
		return slices.Contains([]string{"de", "fr", "da", "nb", "no"}, locale.Parse(cmp.Or(context.Format, context.Language)).Language)
	}
	return power == 0 && slices.Contains([]string{"k", "M", "B", "mil", "dozen", "billions", "trillions", "Bio.", "兆"}, word)
}

func decimalMark(context Context) byte {
	if context.Format != "" {
		return locale.Parse(context.Format).DecimalMark()
	}
	return locale.Parse(context.Language).DecimalMark()
}

func firstDigit(text string, from int) int {
	i := strings.IndexFunc(text[from:], func(r rune) bool { return locale.Digit(r) != 0 })
	if i < 0 {
		return -1
	}
	return from + i
}

// asciiDigits keeps only a text's digits, in their ASCII form.
func asciiDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if digit := locale.Digit(r); digit != 0 {
			return rune(digit)
		}
		return -1
	}, text)
}

// withoutRemarks drops what stands in brackets, such as "(2011 est.)" or "[4]".
func withoutRemarks(text string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '(' || r == '[' || r == '（':
			depth++
		case depth > 0 && (r == ')' || r == ']' || r == '）'):
			depth--
			return '|' // keeps the two sides from joining into one number
		case depth == 0:
			return r
		}
		return -1
	}, text)
}

// exponent reads the "e-3" of "1.5e-3".
func exponent(after string) (power int, rest string) {
	if len(after) < 2 || after[0] != 'e' && after[0] != 'E' {
		return 0, after
	}
	digits, unit, _ := strings.Cut(after[1:], " ")
	power, err := strconv.Atoi(digits)
	if err != nil || power < -400 || power > 400 {
		return 0, after
	}
	return power, " " + unit
}

func shiftDown(amount string, places int) string {
	integer, fraction, _ := strings.Cut(amount, ".")
	integer = strings.Repeat("0", max(0, places+1-len(integer))) + integer
	point := len(integer) - places
	return integer[:point] + "." + integer[point:] + fraction
}

// hasAnotherNumber looks at what follows a number. The 2 of "m2" is none, but
// the power of "10⁶" is.
func hasAnotherNumber(after string) bool {
	if r, _ := utf8.DecodeRuneInString(after); unicode.Is(unicode.No, r) {
		return true
	}
	i := firstDigit(after, 0)
	if i > 0 && after[i-1] == 'm' && (after[i] == '2' || after[i] == '3') {
		i = firstDigit(after, i+1)
	}
	return i >= 0
}

func isFraction(r rune) bool { return '¼' <= r && r <= '¾' || '⅐' <= r && r <= '⅞' }

// cutLeadingPoint finds the point of ".5", but not that of "No.5" or "...5".
func cutLeadingPoint(before string) (string, bool) {
	lead, ok := strings.CutSuffix(before, ".")
	r, _ := utf8.DecodeLastRuneInString(lead)
	return lead, ok && r != '.' && !unicode.IsLetter(r)
}

// scale returns the power of ten of "2 million" or "12K".
func scale(before, amount, after string) int {
	isMoney := strings.ContainsFunc(before, isCurrencySymbol)
	// A bare letter abbreviates only short numbers: "2700K" is a temperature.
	integer, fraction, _ := strings.Cut(amount, ".")
	if (len(integer) <= 3 || fraction != "" && !strings.HasPrefix(after, "K")) && after != "" && (strings.IndexByte("kKM", after[0]) >= 0 || after[0] == 'B' && fraction != "") {
		isMoney = true
	}
	return money.Scale(after, isMoney)
}

func isCurrencySymbol(r rune) bool { return unicode.Is(unicode.Sc, r) }

// isNegative finds a minus that touches the number or its currency symbol, and
// is no hyphen as in "F-16".
func isNegative(before string) bool {
	before = strings.TrimRightFunc(before, isCurrencySymbol)
	if strings.HasSuffix(strings.TrimRight(before, " "), "−") {
		return true
	}
	sign, size := utf8.DecodeLastRuneInString(before)
	r, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
	return strings.ContainsRune("-‐‑‒–﹣－", sign) && !unicode.IsLetter(r)
}
