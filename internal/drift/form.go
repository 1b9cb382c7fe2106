package drift

import (
	"encoding/json"
	"math"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// A class is the coarse look of a value.
type class uint8

const (
	classText    class = iota
	classMeasure       // digits and at most a few words: "128 min", "AB-1234"
	classNumber
	classPrice
	classDate
	classAddress
	classes
)

func (c class) String() string {
	return [classes]string{"text", "a figure with words", "a number", "a price", "a date", "an address"}[c]
}

func (c class) isFigure() bool { return c == classNumber || c == classPrice || c == classDate }

func classOf(l leaf) class {
	switch l.value.(type) {
	case json.Number:
		return classNumber
	case money.Price:
		return classPrice
	case match.Link:
		return classAddress
	}
	const mostWords = 5
	if strings.Count(l.text, " ") >= mostWords || !lexicon.HasDigit(l.text) && !strings.Contains(l.text, "/") {
		return classText
	}
	switch record.GuessType([]string{l.text}) {
	case record.Int, record.Number:
		return classNumber
	case record.Price:
		return classPrice
	case record.Date:
		return classDate
	case record.URL:
		return classAddress
	}
	switch {
	case !lexicon.HasDigit(l.text):
		return classText
	case strings.Trim(l.text, "0123456789") == "": // a code, perhaps with a leading zero
		return classNumber
	}
	return classMeasure
}

// maskOf is the fine look of a value: each number becomes 9, each run of words
// a, and each currency sign $. "$1,299.00 (2 left)" is "$9(9a)".
func maskOf(l leaf) string {
	if _, isText := l.value.(string); !isText {
		return "9"
	}
	var mask []rune
	last := ' '
	for _, r := range l.text {
		switch {
		case unicode.IsNumber(r):
			r = '9'
		case unicode.IsLetter(r) || unicode.IsMark(r):
			r = 'a'
		case unicode.Is(unicode.Sc, r):
			r = '$'
		case unicode.IsSpace(r) || strings.ContainsRune(".,'’+-−", r):
			continue
		}
		if r != last {
			mask, last = append(mask, r), r
		}
	}
	return string(mask)
}

// A form is what a field's earlier values looked like.
type form struct {
	count             int
	classes           [classes]int
	masks             map[string]int
	shortest, longest int
	least, most       float64
	// numbered counts the values that have a digit.
	numbered int
	// mask is the one that nearly all values had, or "".
	mask string
}

// How far a value may lie outside the earlier ones and still be of their form.
const (
	lengthSlack = 3
	lengthRoom  = 12
	amountSlack = 10
)

func formOf(leaves []leaf) form {
	f := form{count: len(leaves), masks: map[string]int{}, shortest: math.MaxInt, least: math.Inf(1)}
	for _, l := range leaves {
		class := classOf(l)
		if f.classes[class]++; lexicon.HasDigit(l.text) {
			f.numbered++
		}
		f.shortest, f.longest = min(f.shortest, len(l.key)), max(f.longest, len(l.key))
		if class != classText && class != classAddress {
			f.masks[maskOf(l)]++
		}
		if x, ok := l.amount(); ok && class.isFigure() {
			f.least, f.most = min(f.least, x), max(f.most, x)
		}
	}
	const fewest, nearlyAll = 5, 0.9
	for mask, n := range f.masks {
		if f.count >= fewest && share(n, f.count) >= nearlyAll {
			f.mask = mask
		}
	}
	return f
}

// fits reports whether a value could be one more of the earlier ones.
func (f form) fits(l leaf) bool { return f.resembles(l) && (f.mask == "" || maskOf(l) == f.mask) }

// resembles is fits, but lets a redesign spell values in another way.
func (f form) resembles(l leaf) bool {
	if f.count == 0 {
		return true
	}
	class := classOf(l)
	if !f.allows(class) {
		return false
	}
	if x, ok := l.amount(); ok && class.isFigure() && f.least <= f.most {
		// The wider the earlier amounts range, the less a new one can surprise.
		slack := amountSlack * (f.most + 1) / (f.least + 1)
		return x*slack >= f.least && x <= max(f.most, 1)*slack
	}
	return class == classAddress || len(l.key)*lengthSlack+lengthRoom >= f.shortest && len(l.key) <= f.longest*lengthSlack+lengthRoom
}

// suits reports whether values, taken together, have digits about as often as
// the earlier ones. That tells amounts from the words of a menu.
func (f form) suits(leaves []leaf) bool {
	const few, apart = 3, 0.6
	numbered := countOf(leaves, func(l leaf) bool { return lexicon.HasDigit(l.text) })
	return f.count == 0 || f.count < few && f.numbered > 0 || len(leaves) < few || math.Abs(share(f.numbered, f.count)-share(numbered, len(leaves))) < apart
}

// allows lets words come with or without a digit, as titles do.
func (f form) allows(c class) bool {
	switch {
	case f.classes[c] > 0:
		return true
	case c == classMeasure:
		return f.classes[classText] > 0
	case c == classText:
		return f.classes[classMeasure] > 0 && len(f.masks) > 1 && f.mask == ""
	}
	return false
}

// usual returns the commonest class.
func (f form) usual() (usual class) {
	for c, n := range f.classes {
		if n > f.classes[usual] {
			usual = class(c)
		}
	}
	return usual
}

// fitting estimates how many of the earlier values would have fitted the others.
func (f form) fitting() int {
	if f.mask != "" {
		return f.masks[f.mask]
	}
	fitting := f.count
	for _, n := range f.classes {
		if n == 1 && f.count > 1 {
			fitting--
		}
	}
	return fitting
}

// singlesOut reports whether few texts but the field's would look like this one.
func (f form) singlesOut(l leaf) bool {
	const intricate = 3
	class, mask := classOf(l), maskOf(l)
	if class == classPrice || class == classDate {
		return f.classes[class] > 0
	}
	return class == classMeasure && f.masks[mask] > 0 && len(mask) >= intricate
}
