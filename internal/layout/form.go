package layout

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// A Form is a way of writing by which a template can tell a value wherever it stands.
type Form struct {
	Name    string
	Pattern *regexp.Regexp
}

const dayPattern = `\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}|\pL+\.? \d\d?,? \d{4}|\d\d?\.? \pL+\.? \d{4}`

var anyDay = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(dayPattern) })

// FindDay returns where the first date in a text starts and ends, or nil.
func FindDay(text string) []int {
	if at := anyDay().FindStringIndex(text); at != nil && MomentOf(text[at[0]:at[1]])&IsDay != 0 {
		return at
	}
	return nil
}

// Forms returns them in the order in which they are tried: a date has the digits of a phone number.
var Forms = sync.OnceValue(func() []*Form {
	return []*Form{
		{"price", regexp.MustCompile(`^\p{Sc} ?\d[\d.,]*$|^\d[\d., ]*\p{Sc}$`)},
		{"date", regexp.MustCompile(`^(` + dayPattern + `)$`)},
		{"phone", regexp.MustCompile(`^(\+?\d+[ .-])?\(?\d{2,4}\)?[ ./-]+\d{3,4}[ .-]\d{4}\b`)},
		{"email", regexp.MustCompile(`^[^ @]+@[^ @]+\.\w+$`)},
		{"website", regexp.MustCompile(`^(https?://|www\.)\S+$`)},
	}
})

// FormOf returns the form of a text, or nil.
func FormOf(text string) *Form {
	if len(text) > 80 || !strings.ContainsAny(text, "0123456789.") {
		return nil
	}
	for _, f := range Forms() {
		if f.Pattern.MatchString(text) {
			return f
		}
	}
	return nil
}

// IsPrice reports whether a text is one amount with a currency, such as R$ or CHF, and nothing else.
func IsPrice(text string) bool {
	if len(text) > 24 || !lexicon.HasDigit(text) || strings.ContainsAny(text, "%()") {
		return false
	}
	signs, letters := 0, 0
	for _, r := range text {
		if unicode.Is(unicode.Sc, r) {
			signs++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	if signs > 0 {
		return signs == 1 && letters <= 2
	}
	// A whole number is more often followed by a unit that is spelled like a currency.
	return strings.ContainsAny(text, ".,") && IsCurrency(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

// IsCurrency reports whether a text is a currency's sign or code alone.
func IsCurrency(text string) bool {
	if text == "" || len(text) > 8 || lexicon.HasDigit(text) {
		return false
	}
	return slices.ContainsFunc([]string{text + " 1.50", "1.50 " + text}, func(price string) bool {
		found := money.Find(price, money.Hints{})
		return len(found) == 1 && found[0].Marked && found[0].End-found[0].Start == len(price)
	})
}

// A Moment says in which ways a text tells a time.
type Moment uint8

// The ways to tell a time.
const (
	IsDay   Moment = 1 << iota // "6 Mar 2026", "Monday 3"
	IsClock                    // "8:30 pm", "06h30"
	IsAgo                      // "3 days ago", "yesterday", "14d"
)

type timeWord uint8

const (
	timeFiller timeWord = iota + 1
	timeUnit
	timeAgo
	timeNear
	timeWeekday
)

var (
	timeWords = lexicon.NewVocabulary(map[string]timeWord{
		"moment.filler": timeFiller, "moment.unit": timeUnit, "moment.ago": timeAgo, "moment.near": timeNear, "moment.weekday": timeWeekday,
	})
	momentPatterns = sync.OnceValue(func() [3]*regexp.Regexp {
		return [...]*regexp.Regexp{
			regexp.MustCompile(`(^|[^\d.,])(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d))($|[^\d.,]|[.,] |\.$)|\d ?[月월] ?\d\d? ?[日일]`),
			regexp.MustCompile(`(?i)(^|[^\d:])([01]?\d|2[0-4])([:h][0-5]\d($|\D)|(\.[0-5]\d)? ?([ap]\.?m\b|uhr))`),
			regexp.MustCompile(`^\d\d? ?(d|h|hr|w|mo|y|yr)$`),
		}
	})
)

// MomentOf says how a text tells a time, or is 0 if it mainly tells something else.
func MomentOf(text string) (moment Moment) {
	if len(text) > 90 || utf8.RuneCountInString(text) > 60 {
		return 0
	}
	hasDigit := lexicon.HasDigit(text)
	words := lexicon.Words(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return ' '
		}
		return r
	}, text))
	var seen [timeWeekday + 1]bool
	others := 0
	for len(words) > 0 {
		kind, length := timeWords.At(words)
		if seen[kind] = true; hasDigit && record.IsMonth(words[0]) {
			moment |= IsDay
		} else if length == 0 {
			others++
		}
		if words = words[max(length, 1):]; others > 2 {
			return 0
		}
	}
	patterns := momentPatterns()
	if hasDigit && (patterns[0].MatchString(text) || seen[timeWeekday]) {
		moment |= IsDay
	}
	if hasDigit && patterns[1].MatchString(text) {
		moment |= IsClock
	}
	if seen[timeUnit] && seen[timeAgo] || seen[timeNear] && others == 0 || hasDigit && patterns[2].MatchString(text) {
		moment |= IsAgo
	}
	return moment
}
