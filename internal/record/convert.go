package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/websift/websift/internal/locale"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
)

// A Context is what helps to read a text besides the text itself.
type Context struct {
	// Format is the template's format= and overrules Language.
	Format string
	// Language is the page's language tag.
	Language string
	// URL is what links are resolved against, and Encoding that of their queries.
	URL, Encoding string
}

// Convert turns a text into a field value of the given type. A blank text
// gives nil. An error quotes the text and says how to get at the value.
func Convert(text string, to Type, context Context) (any, error) {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" {
		return nil, nil
	}
	if (to == Int || to == Number || to == Price) && IsSpreadsheetError(trimmed) {
		return nil, fmt.Errorf("%q is a spreadsheet's error, not a value", abbreviate(trimmed))
	}
	var value any
	var err error
	switch to {
	case Int, Number:
		var number string
		number, err = readNumber(trimmed, to == Int, context)
		value = json.Number(number)
	case Price:
		value, err = readPrice(trimmed, context)
	case Date:
		value, err = readDate(trimmed, context)
	case URL:
		value, err = readURL(trimmed, context)
	default:
		return text, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%q %w", abbreviate(trimmed), err)
	}
	return value, nil
}

// IsSpreadsheetError reports whether a text is what a spreadsheet shows in
// place of a value, such as #DIV/0!, in one of its larger languages.
func IsSpreadsheetError(text string) bool {
	if code, ok := strings.CutPrefix(text, "Err:"); ok { // LibreOffice
		return len(code) == 3 && asciiDigits(code) == code
	}
	name, ok := strings.CutPrefix(text, "#")
	if !ok {
		return false
	}
	const exclaimed = " VALUE REF NAME NUM NULL SPILL CALC ERROR WERT BEZUG ZAHL VALEUR NOM NOMBRE NUL VALOR NOME NÚM NULO VALORE RIF WAARDE VERW NAAM GETAL ЗНАЧ ССЫЛКА ИМЯ ЧИСЛО "
	if word := strings.TrimRight(name, "!?"); word != name {
		return strings.HasSuffix(word, "/0") || strings.Contains(exclaimed, " "+strings.TrimLeft(word, "¡¿")+" ")
	}
	tooNarrow := len(name) > 3 && strings.Trim(name, "#") == ""
	return tooNarrow || slices.Contains([]string{"N/A", "N/D", "N/B", "NV", "Н/Д"}, name)
}

func abbreviate(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}

// readURL keeps a relative address as written where the page's own is unknown.
func readURL(text string, context Context) (string, error) {
	resolved, ok := page.ResolveIn(context.Encoding, context.URL, text)
	if !ok && (strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")) {
		return "", errors.New("is not a valid address")
	}
	return resolved, nil
}

// CheckFormat reports whether format= can have this value on a binding of the
// given type. The empty format always can.
func CheckFormat(of Type, format string) error {
	if format == "" {
		return nil
	}
	_, err := language.Parse(format)
	named := locale.Parse(format)
	switch of {
	case Date:
		// A language that has no one order still names the months.
		if orderNamed(format) == locale.UnknownOrder && (err != nil || named.DateOrder() == locale.UnknownOrder && named.DecimalMark() == 0) {
			return fmt.Errorf("format=%q does not say how dates are written: use dmy, mdy, ymd or a locale such as de or en-US", format)
		}
	case Int, Number, Price:
		if err != nil || named.DecimalMark() == 0 && (of != Price || named.Region == "") {
			return fmt.Errorf("format=%q does not say how numbers are written: use a locale, such as en for 1,234.5 or de for 1.234,5", format)
		}
	default:
		return fmt.Errorf("format= has no effect on type=%s: it needs type=int, number, price or date", of)
	}
	return nil
}

// GuessType returns the type that all the values are written in, or Text. It
// is stricter than Convert: a value has to be a number, price or date and
// nothing else. Blank values are passed over.
func GuessType(values []string) Type {
	guess, seen := Text, false
	for _, value := range values {
		if value = strings.TrimSpace(value); value == "" {
			continue
		}
		switch next := guessOne(value); {
		case next == Text:
			return Text
		case !seen || next == guess:
			guess, seen = next, true
		case (next == Int || next == Number) && (guess == Int || guess == Number):
			guess = Number
		default:
			return Text
		}
	}
	return guess
}

func guessOne(value string) Type {
	if !strings.ContainsFunc(value, unicode.IsSpace) {
		for _, prefix := range []string{"http://", "https://", "/", "./", "../"} {
			if len(value) > len(prefix) && strings.HasPrefix(value, prefix) {
				return URL
			}
		}
	}
	if len(value) > 60 {
		return Text
	}
	if digits := strings.TrimLeft(value, "-−"); firstDigit(digits, 0) == 0 {
		number := money.ReadNumber(digits, 0)
		switch {
		case number.End < len(digits) || number.Amount == "":
		case strings.Contains(number.Amount, "."):
			return Number
		case digits[0] == '0' && len(digits) > 1 || len(number.Amount) > 12:
			return Text // a postcode, a barcode or the like
		default:
			return Int
		}
	}
	if found := money.Find(value, money.Hints{}); len(found) == 1 && found[0].Marked &&
		strings.Trim(value[:found[0].Start]+value[found[0].End:], " .*") == "" {
		return Price
	}
	if isOnlyDate(value) {
		return Date
	}
	return Text
}
