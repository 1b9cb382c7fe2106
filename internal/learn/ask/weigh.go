package ask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A clue's score is the product of its source's weight, of how like the name
// is to the one asked for, and of the factors below. 1 is as sure as can be.
const (
	byDeclaration = 1.0
	byColon       = 1.0
	byTerm        = 0.95 // <dt>, <th> or a class that says "label"
	byHeading     = 0.85
	byPair        = 0.8 // unmarked, but the first of two
	bySentence    = 0.7 // "It was founded on 3 May 2004."
	byWord        = 0.5 // unmarked
	byUnit        = 0.8 // "3 bedrooms"
	byClass       = 0.72
	byMeta        = 0.66
	byState       = 0.7 // an app's data about the page's subject
	byRole        = 0.88
	byAddress     = 0.66 // a link to /genre/…
	byForm        = 0.62 // it looks like a phone number
	bySubject     = 0.78 // the heading, for "model"

	ownName     = 1.12 // what the subject is declared to be called, against a heading that sells it
	otherName   = 0.62 // a "Name:" that the page's title lacks, which is that of something else
	inFrame     = 0.62 // a menu, a sidebar, a carousel
	ofAnother   = 0.4  // a teaser of another page
	unseen      = 0.85
	misshapen   = 0.45
	eachRepeat  = 0.97
	unplaced    = 0.88 // a role, on pages of a layout: a place in the markup is steadier
	agreement   = 0.08 // added for another source that gives the same
	neverVaries = 0.72 // on all pages of a layout
	sharedWords = 0.85 // a title that starts or ends alike on all of them
	tie         = 0.05 // of two places of one key, the first wins within this

	leastLikeness = 0.45
	// leastScore is that below which a field stays empty: no value is better than a guess.
	leastScore = 0.46

	longestLabel = 70
	longestFact  = 300
)

// standing weighs where on the page a clue is.
func (r *Reading) standing(c clue) float64 {
	if c.spots == nil {
		return 1
	}
	at := c.spots[0].From
	// What is near the top is about the subject.
	factor := 1 - 0.08*float64(r.CharsBetween(0, at))/float64(max(r.Chars(layout.Root), 1))
	if r.Zone(at) != 0 {
		factor *= inFrame + (1-inFrame)*float64(r.Content(at))
	}
	if r.inTeaser(at) {
		factor *= ofAnother
	}
	if r.Within(at)&layout.Unseen != 0 {
		factor *= unseen
	}
	return factor
}

var year = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(1[0-9]|20)\d\d\b`) })

// fits weighs the form of a value against what the name means.
func (w want) fits(v value) float64 {
	if w.many {
		return w.fitsAsList(v.texts)
	}
	text, factor := v.texts[0], 1.0
	if w.Type != "" {
		if converted, _ := w.convert(text, record.Context{}); converted == nil {
			factor = 0.7 // the page's language may settle it
		}
	}
	switch {
	case layout.EndsWithColon(text) || layout.IsPunctuation(text) || layout.NameLikeness(w.Name, text[:min(len(text), longestLabel)]) == 1:
		return 0
	case w.means("author") && page.IsURL(text):
		return 0
	case w.is("moment") && layout.MomentOf(text) == 0 && !year().MatchString(text) && record.GuessType(v.texts[:1]) != record.Date:
		return factor * misshapen
	case w.is("number") && w.whole && !lexicon.HasDigit(text):
		return factor * (misshapen + 0.07) // "Negotiable" passes under the very label
	case w.means("phone", "fax") && countDigits(text) < 6, w.means("email") && !strings.Contains(text, "@"):
		return factor * misshapen
	case w.means("address") && !lexicon.HasDigit(text) && !strings.Contains(text, ","):
		return factor * 0.7
	case w.means("website", "url", "image") && !strings.ContainsAny(text, "./"):
		return factor * misshapen
	case w.means("text", "summary") && lexicon.CountWords(text) < 6:
		return factor * 0.6
	case !w.is("prose") && len(text) > longestFact, (w.is("number") || w.is("moment")) && len(text) > longestFact/3:
		return factor * 0.75
	}
	return factor
}

func countDigits(text string) (n int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

func (w want) fitsAsList(items []string) float64 {
	share := func(test func(string) bool) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(items), func(item string) bool { return !test(item) }))) / float64(len(items))
	}
	factor := 1 - 0.25/float64(len(items))
	switch {
	case w.is("measured"):
		measured := share(func(item string) bool {
			return strings.ContainsFunc(item, unicode.IsNumber) && lexicon.HasLetter(item) && utf8.RuneCountInString(item) < 140
		})
		return factor * (0.5 + 0.5*min(measured/0.6, 1))
	case w.is("prose"):
		return (1 - 0.1/float64(len(items))) * (0.35 + 0.65*min(share(func(item string) bool { return lexicon.CountWords(item) >= 6 })/0.5, 1))
	}
	return factor
}

func (w want) convert(text string, context record.Context) (any, error) {
	return record.Convert(text, w.binding().RecordType(), context)
}
