package record

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// ordinalEndings follow a day's number, as in "1ro", "1e", "1:a" and "1-го". They are folded.
const ordinalEndings = " st nd rd th o a ro ra ero era do da to ta mo ma vo va no na er ere re e eme me de ste te ten ter sten" +
	" r n t en go ego szy ci inci nci vi ви ри ти ми е ое го ого й ый ій ше η ης "

func isOrdinalEnding(word string) bool {
	return strings.Contains(ordinalEndings, " "+foldWord(norm.NFKD.String(word))+" ")
}

// mayEndInDay reports whether the last tokens are a number with an ending that
// is not known. Reading only the month and year behind them would lose a day.
func mayEndInDay(tokens []dateToken) bool {
	n := len(tokens)
	return n >= 2 && tokens[n-2].isShort() && tokens[n-1].touches && !slices.Contains([]string{"am", "pm", "h"}, tokens[n-1].word)
}

var (
	englishOrdinals = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth" +
		" fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth")
	// Many languages spell out the first of a month and no other day.
	firstDays = strings.Fields("primero primer primeiro premier primo erste erster ersten eerste")
)

func spelledDay(word string) int {
	switch {
	case slices.Contains(firstDays, word):
		return 1
	case word == "thirtieth":
		return 30
	}
	return slices.Index(englishOrdinals, word) + 1
}

// withSpelledDays makes a number of the "twenty-first" beside a month's name.
func withSpelledDays(tokens []dateToken) []dateToken {
	for i := 0; i < len(tokens); i++ {
		day, start := spelledDay(tokens[i].word), i
		if day == 0 {
			continue
		}
		if i > 0 && (tokens[i-1].word == "twenty" || tokens[i-1].word == "thirty") {
			if day, start = day+20, i-1; tokens[start].word == "thirty" {
				day += 10
			}
		}
		beforeMonth := i+2 < len(tokens) && tokens[i+1].sure && tokens[i+1].gap == "" && tokens[i+2].isYear()
		afterMonth := start > 0 && tokens[start-1].sure && i+1 < len(tokens) && tokens[i+1].isYear()
		if beforeMonth || afterMonth {
			tokens, i = slices.Replace(tokens, start, i+1, dateToken{gap: tokens[start].gap, value: day, digits: 2}), start
		}
	}
	return tokens
}

// weekdaysLikeMonths are short for a day of the week and for a month: "mar" is
// Tuesday and March in Italian, French, Spanish and Romanian.
var weekdaysLikeMonths = []string{"mar", "mart", "marti", "maa", "sze", "dis", "сер"}

// withoutWeekdays drops such a word where the date beside it has its month in digits.
func (r dateReader) withoutWeekdays(tokens []dateToken) []dateToken {
	for i := len(tokens) - 1; i >= 0; i-- {
		if !slices.Contains(weekdaysLikeMonths, tokens[i].word) {
			continue
		}
		after := tokens[i+1:]
		// In English, "Mar 18/09" is a day of 2009.
		lacksYear := r.language != "en" && len(after) >= 2 && after[0].isShort() && after[1].isShort() && after[1].value <= 12 &&
			(after[1].gap == "/" || after[1].gap == ".") && after[1].gap != after[0].gap
		if lacksYear || startsInDigits(after) || i >= 3 && startsInDigits(tokens[i-3:]) {
			tokens = slices.Delete(tokens, i, i+1)
		}
	}
	return tokens
}

// startsInDigits reports whether the tokens begin as "18/02/2025" or "2025-02-18" does.
func startsInDigits(tokens []dateToken) bool {
	return len(tokens) >= 3 && tokens[0].digits > 0 && tokens[1].isShort() && tokens[2].digits >= 2 &&
		tokens[1].gap == tokens[2].gap && (isDateSeparator(tokens[1].gap) || tokens[1].gap == "" && len(tokens) == 3 && tokens[2].isYear())
}

func isDateSeparator(gap string) bool { return gap == "/" || gap == "." || gap == "-" || gap == "–" }

// startsAsTime recognises the end of "18 Feb 20.45", which is no year.
func startsAsTime(tokens []dateToken) bool {
	return len(tokens) >= 2 && tokens[0].isShort() && tokens[0].gap != "." && tokens[1].digits == 2 && tokens[1].gap == "." && tokens[1].touches
}
