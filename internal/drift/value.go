package drift

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/markdown"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// A leaf is one value with no parts.
type leaf struct {
	value any
	// key is what two spellings of the value have in common.
	text, key string
}

func newLeaf(value any, of record.Type) leaf {
	l := leaf{value: value}
	switch value := value.(type) {
	case json.Number:
		l.text, l.key = string(value), trimZeros(string(value))
	case money.Price:
		l.text, l.key = strings.TrimSpace(value.Amount+" "+value.Currency), trimZeros(value.Amount)
	case match.Link:
		l.text, l.key = value.URL, addressKey(value.URL)
	default:
		l.text = element.Canonical(fmt.Sprint(value))
		switch of {
		case record.URL:
			l.key = addressKey(l.text)
		case record.Markdown:
			l.text = fmt.Sprint(value)
			l.key = keyOf(markdown.WithoutAsides(l.text))
		case record.HTML:
			markup := element.Scan([]byte(l.text))
			l.key = keyOf(markup.Visible(0, markup.Len()))
		default:
			l.key = keyOf(l.text)
		}
	}
	if l.key == "" { // all symbols, as a row of stars is
		l.key = l.text
	}
	return l
}

// addressKey leaves out the host, as a page's own links do.
func addressKey(address string) string {
	if u, err := url.Parse(address); err == nil {
		return keyOf(u.RequestURI())
	}
	return keyOf(address)
}

func trimZeros(number string) string {
	if !strings.Contains(number, ".") || strings.ContainsAny(number, "eE") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

func keyOf(text string) string { return string(appendKey(nil, text)) }

// appendKey keeps letters, in lower case, and numbers with their separators.
func appendKey(key []byte, text string) []byte {
	text = norm.NFKC.String(text) // ½ is 1⁄2
	previous := ' '
	for i, r := range text {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			key = utf8.AppendRune(key, unicode.ToLower(r))
		case (r == '.' || r == ',') && unicode.IsDigit(previous) && i+1 < len(text) && unicode.IsDigit(rune(text[i+1])):
			key = append(key, '.')
		}
		previous = r
	}
	return key
}

// amount returns the number that a value is, or that a short text starts with.
func (l leaf) amount() (float64, bool) {
	digits := l.key
	if _, isText := l.value.(string); isText {
		start := strings.IndexAny(l.text, "0123456789")
		if start < 0 || start > len("US$ ") || classOf(l) == classDate {
			return 0, false
		}
		digits = money.ReadNumber(l.text, start).Amount
	}
	x, err := strconv.ParseFloat(digits, 64)
	return max(x, -x), err == nil
}

// isTelling reports whether a value is unlikely to be on a page by chance.
func (l leaf) isTelling() bool {
	const shortest = 8
	return len(l.key) >= shortest && !classOf(l).isFigure()
}

// trigrams hashes each run of three bytes.
func trigrams(key string) []uint16 {
	grams := make([]uint16, max(len(key)-2, 0))
	for i := range grams {
		grams[i] = uint16((uint32(key[i])<<16 | uint32(key[i+1])<<8 | uint32(key[i+2])) * 2654435761 >> 16)
	}
	return grams
}

// similarity is the Dice coefficient of two keys' trigrams: 1 for equal keys.
func similarity(a, b string) float64 {
	if a == b {
		return 1
	}
	x, y := trigrams(a), trigrams(b)
	slices.Sort(x)
	slices.Sort(y)
	shared := 0
	for i, j := 0, 0; i < len(x) && j < len(y); {
		switch {
		case x[i] < y[j]:
			i++
		case x[i] > y[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(2*shared) / float64(len(x)+len(y)+1)
}

// closeness says how well b passes for a later state of a, from 0 to 1.
func closeness(a, b leaf) float64 {
	const respelled, changed = 0.95, 0.85
	switch {
	case a.text == b.text:
		return 1
	case a.key == b.key:
		return respelled
	}
	x, isAmount := a.amount()
	y, isAmountToo := b.amount()
	if !isAmount || !isAmountToo || maskOf(a) != maskOf(b) || classOf(a) == classText {
		return changed * similarity(a.key, b.key)
	}
	if isYear(x) && isYear(y) || x+y == 0 { // all years are near each other
		return 0
	}
	ratio := min(x, y) / max(x, y)
	return changed * ratio * ratio
}

func isYear(x float64) bool { return 1800 <= x && x <= 2100 && x == float64(int(x)) }

// summary returns the start of a value, on one line.
func summary(value any) string {
	const longest = 48
	var parts []string
	separator := ", "
	switch value := value.(type) {
	case nil:
	case []any:
		separator = "; "
		for _, item := range value[:min(len(value), longest/2)] {
			parts = append(parts, summary(item))
		}
	case record.Object:
		for _, field := range value[:min(len(value), longest/2)] {
			parts = append(parts, summary(field.Value))
		}
	default:
		parts = []string{newLeaf(value, record.Text).text}
	}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("%.*s…", longest-1, text)
	}
	return text
}

// spread returns at most n evenly spaced items, the first among them.
func spread[T any](all []T, n int) []T {
	if len(all) <= n {
		return all
	}
	some := make([]T, n)
	for i := range some {
		some[i] = all[i*len(all)/n]
	}
	return some
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
