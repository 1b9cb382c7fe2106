package record

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/websift/websift/internal/locale"
)

// A dateToken is a number or a word.
type dateToken struct {
	gap           string // the punctuation before it, without spaces
	word          string // folded
	value, digits int
	month         int // that the word names
	sure          bool
	touches       bool // no space stands before it
}

func (t dateToken) isYear() bool  { return t.digits == 4 }
func (t dateToken) isShort() bool { return t.digits == 1 || t.digits == 2 }

// A dateReader knows how a page writes its dates.
type dateReader struct {
	language string
	order    locale.Order
	stated   bool // the order comes from format=, so it holds even against the digits
}

func newDateReader(context Context) dateReader {
	written := locale.Parse(context.Language)
	if order := orderNamed(context.Format); order != locale.UnknownOrder {
		return dateReader{written.Language, order, true}
	}
	if format := locale.Parse(context.Format); format.Language != "" {
		order := format.DateOrder()
		return dateReader{format.Language, cmp.Or(order, written.DateOrder()), order != locale.UnknownOrder}
	}
	// Many sites elsewhere leave their software's "en-US" in place.
	order := written.DateOrder()
	if country := locale.CountryOfURL(context.URL); order == locale.MDY && country != "" && country != written.Country() {
		order = locale.UnknownOrder
	}
	return dateReader{written.Language, order, false}
}

func orderNamed(format string) locale.Order {
	switch strings.ToLower(format) {
	case "dmy":
		return locale.DMY
	case "mdy":
		return locale.MDY
	case "ymd":
		return locale.YMD
	}
	return locale.UnknownOrder
}

var (
	errNoDate    = errors.New("holds no date with a year")
	errManyDates = errors.New("holds more than one date: pick one with regex=")
)

// longestDateText bounds the memory that tokens take, in bytes of text.
const longestDateText = 10_000

// readDate returns the one date of a text as 2006-01-02, or as 2006-01 or 2006
// where the text says no more.
func readDate(text string, context Context) (string, error) {
	if len(text) > longestDateText {
		return "", errors.New("is too long to look for a date in: pick one with regex=")
	}
	reader := newDateReader(context)
	if outside := withoutRemarks(text); outside != text {
		if date, err := reader.read(reader.tokens(outside)); !errors.Is(err, errNoDate) {
			return date, err
		}
	}
	return reader.read(reader.tokens(text))
}

// isOnlyDate reports whether a text is a date with at most one more word, such
// as the day of the week.
func isOnlyDate(text string) bool {
	for _, order := range []locale.Order{locale.DMY, locale.MDY} {
		reader := dateReader{order: order}
		tokens := reader.tokens(text)
		date, err := reader.read(tokens)
		if parts := strings.Count(date, "-") + 1; err == nil && (len(tokens) == parts && parts > 1 || parts == 3 && len(tokens) == 4 && tokens[0].word != "") {
			return true
		}
	}
	return false
}

var (
	clockTime = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`T?\d\d?:\d\d(:\d\d([.,]\d+)?)?(Z|\s?(GMT|UTC)?[+-]\d\d:?\d\d\b|[+-]\d\d\b)?|T\d{6}Z?|\b\d\d?h\d\d\b`)
	})
	dateWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Nd}+|[\pL\pM]+`) })
)

func (r dateReader) tokens(text string) []dateToken {
	text = clockTime().ReplaceAllLiteralString(text, " ")
	var tokens []dateToken
	gap, at, era := "", 0, 0
	for _, span := range dateWord().FindAllStringIndex(text, -1) {
		between, piece := text[at:span[0]], text[span[0]:span[1]]
		gap, at = gap+strings.Map(dropSpace, between), span[1]
		token := dateToken{gap: gap, touches: !strings.ContainsFunc(between, unicode.IsSpace)}
		digits, previousEra := asciiDigits(piece), era
		switch era = eraStart(piece); {
		case digits != "":
			token.digits = len(digits)
			token.value, _ = strconv.Atoi(digits)
			if previousEra != 0 && token.digits < 4 {
				token.value, token.digits = token.value+previousEra, 4
			}
		case strings.IndexAny(piece, "年月년월") == 0 || piece == "tháng" || piece == "năm":
			gap = "/" // "year" and "month" part the numbers as a slash does
			continue
		case token.touches && len(tokens) > 0 && tokens[len(tokens)-1].isShort() && isOrdinalEnding(piece):
			gap = ""
			continue
		case era != 0 || isDateFiller(strings.ToLower(piece)):
			continue
		default:
			token.word = foldWord(piece)
			token.month, token.sure = monthNamed(token.word, r.language)
		}
		tokens, gap = append(tokens, token), ""
	}
	return r.withoutWeekdays(withSpelledDays(tokens))
}

func dropSpace(r rune) rune {
	if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

// eraStart returns the year before the first of a Japanese or Taiwanese era
// that ends the word, or 0.
func eraStart(word string) int {
	for i, name := range [...]string{"令和", "平成", "昭和", "民國"} {
		if strings.HasSuffix(word, name) {
			return [...]int{2018, 1988, 1925, 1911}[i]
		}
	}
	return 0
}

func isDateFiller(word string) bool {
	switch word {
	case "st", "nd", "rd", "th", "of", "the", "day", "er", "de", "del", "di", "van", "d", "º", "o", "г", "го", "года", "р", "r", "utc", "gmt", "日", "号", "일":
		return true
	}
	return false
}

func (r dateReader) read(tokens []dateToken) (string, error) {
	found := ""
	for i := 0; i < len(tokens); {
		date, length, err := r.dateAt(tokens, i)
		switch {
		case err != nil:
			return "", err
		case length == 0:
			i++
			continue
		case found != "" && date != found || continuesRange(tokens, i):
			return "", errManyDates
		}
		found, i = date, i+length
		if i < len(tokens) && (tokens[i].word == "bc" || tokens[i].word == "bce") {
			return "", errors.New("is before the year 1: use type=text")
		}
	}
	if found == "" {
		return "", errNoDate
	}
	return found, nil
}

// continuesRange reports whether the date at tokens[i] ends a range whose
// start is cut short, as in "10–12 May 2020" or "30 April - 2 May 2020".
func continuesRange(tokens []dateToken, i int) bool {
	if i > 0 && strings.ContainsAny(tokens[i].gap, "-–—/&") && (tokens[i-1].isShort() || tokens[i-1].sure) {
		return true
	}
	links := []string{"to", "and", "or", "until", "bis", "und", "au", "et", "al", "a", "y", "e", "en", "tot"}
	return i > 1 && slices.Contains(links, tokens[i-1].word) && (tokens[i-2].isShort() || tokens[i-2].sure)
}

// dateAt reads the date that starts at tokens[i], and returns how many tokens
// it takes: 0 if there is none.
func (r dateReader) dateAt(tokens []dateToken, i int) (date string, length int, err error) {
	var window [3]dateToken
	copy(window[:], tokens[i:])
	a, b, c := window[0], window[1], window[2]
	// Numbers alone make a date only with one separator between them.
	joined := b.gap == c.gap && (isDateSeparator(b.gap) || b.gap == "" && len(tokens) == 3)
	// A month and year alone must not be what is left of a longer date.
	apart := (i == 0 || !tokens[i-1].isShort()) && c.digits == 0
	switch {
	case (a.isShort() && b.sure || a.sure && b.isShort()) && startsAsTime(tokens[i+2:]):
		return "", 0, errNoDate
	case a.isShort() && b.month != 0 && c.isShort() && r.order == locale.YMD:
		date, err = r.format(a, b.month, c.value)
	case a.isShort() && b.month != 0 && c.digits != 0:
		date, err = r.format(c, b.month, a.value)
	case a.month != 0 && b.isShort() && c.digits != 0 && (a.sure || c.isYear()):
		if c.isShort() && strings.ContainsAny(c.gap, "-–—") && c.gap != b.gap {
			return "", 0, errManyDates
		}
		date, err = r.format(c, a.month, b.value)
	case a.isYear() && b.month != 0 && c.isShort():
		date, err = r.format(a, b.month, c.value)
	case a.isYear() && b.isShort() && c.isShort() && joined:
		date, err = r.format(a, b.value, c.value)
	case a.isShort() && b.isShort() && (c.isYear() || c.digits == 2) && joined:
		date, err = r.numeric(a, b, c)
	case a.sure && a.month > 0 && b.isYear() && apart:
		if mayEndInDay(tokens[:i]) {
			return "", 0, errors.New("may name a day in a way that is not known: take the ending off its number with sub=")
		}
		return fmt.Sprintf("%04d-%02d", b.value, a.month), 2, nil
	case len(tokens) <= 2 && i == 0:
		date, err = r.brief(a, b, len(tokens))
		if date == "" {
			return "", 0, err
		}
		return date, len(tokens), nil
	default:
		return "", 0, nil
	}
	return date, 3, err
}

// brief reads a text that is nothing but "1927", "19270110", "1927-01" or "01/1927".
func (r dateReader) brief(a, b dateToken, count int) (string, error) {
	if a.isYear() && b.digits == 2 && b.gap == "/" && b.value == (a.value+1)%100 && r.order != locale.YMD {
		return "", errors.New("may be a season of two years: add format=ymd if it is a year and a month")
	}
	if b.isYear() {
		a, b = b, a
	}
	switch {
	case count == 1 && a.isYear():
		return fmt.Sprintf("%04d", a.value), nil
	case count == 1 && a.digits == 8 && a.value/1e6 >= 18 && a.value/1e6 <= 21:
		return r.format(dateToken{value: a.value / 1e4, digits: 4}, a.value/100%100, a.value%100)
	case a.isYear() && b.isShort() && 1 <= b.value && b.value <= 12 && (b.digits == 2 || strings.ContainsAny(a.gap+b.gap, "/-")):
		return fmt.Sprintf("%04d-%02d", a.value, b.value), nil
	case a.isYear() && b.sure && b.month > 0:
		return fmt.Sprintf("%04d-%02d", a.value, b.month), nil
	}
	return "", nil
}

// numeric reads three numbers of which the first is no full year.
func (r dateReader) numeric(a, b, c dateToken) (string, error) {
	order := r.order
	switch {
	case order == locale.YMD && !c.isYear():
		return r.format(a, b.value, c.value)
	case r.stated && order != locale.YMD:
	case a.value > 12 || a.value == b.value:
		order = locale.DMY
	case b.value > 12:
		order = locale.MDY
	}
	switch order {
	case locale.DMY:
		return r.format(c, b.value, a.value)
	case locale.MDY:
		return r.format(c, a.value, b.value)
	}
	return "", errors.New("is ambiguous: add format=dmy if the day comes first, or format=mdy if the month does")
}

func (r dateReader) format(written dateToken, month, day int) (string, error) {
	year := written.value
	switch {
	case month == unclearMonth:
		return "", errors.New("names a month that differs between languages: add the language, such as format=pl")
	case written.digits == 2 && !r.stated:
		return "", errors.New("has a two-digit year: add format=dmy, mdy or ymd to read it as 1969 to 2068")
	case written.digits == 2:
		year = 1969 + (year+31)%100
	case !written.isYear():
		return "", errNoDate
	case r.language == "th" && year > 2400:
		year -= 543 // the Buddhist era has the same months
	case (r.language == "fa" || r.language == "ar") && year < 1500:
		return "", errors.New("is not in the Gregorian calendar: use type=text")
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if int(date.Month()) != month || date.Day() != day {
		return "", fmt.Errorf("is not a date: %d has no day %d in month %d", year, day, month)
	}
	return date.Format(time.DateOnly), nil
}
