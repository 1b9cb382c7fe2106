package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	minPart       = 3 // bytes in a vocabulary word, and so in half a compound
	minTypoLength = 4 // a shorter word is one edit away from too many others
	twoTypoLength = 8
	maxRespelled  = 6 // words of one query
	maxCompletion = 200
)

// A respelling is what a typed word may stand for.
type respelling struct {
	words    []string // two for a compound
	strength float64
}

// lookups returns the words and prefixes to ask the vocabulary for.
func lookups(word string) (exact, prefixes []string) {
	runes := []rune(word)
	if len(runes) >= minPart {
		prefixes = append(prefixes, word)
	}
	if len(runes) >= twoTypoLength {
		prefixes = append(prefixes, string(runes[:4]))
	}
	if len(runes) < minTypoLength || len(runes) > 24 {
		return nil, prefixes
	}
	alphabet := alphabetOf(runes)
	for i := range len(runes) + 1 {
		head, tail := string(runes[:i]), string(runes[i:])
		exact = append(exact, head, tail)
		_, size := utf8.DecodeRuneInString(tail)
		exact = append(exact, head+tail[size:])
		if i+1 < len(runes) {
			exact = append(exact, head+string(runes[i+1])+string(runes[i])+string(runes[i+2:]))
		}
		for _, r := range alphabet {
			exact = append(exact, head+string(r)+tail, head+string(r)+tail[size:])
		}
	}
	// The catalogue may have the word only in its other number.
	for _, near := range exact {
		if len(near) > minTypoLength {
			exact = append(exact, otherNumber(near))
		}
	}
	return exact, prefixes
}

func otherNumber(word string) string {
	if singular, ok := strings.CutSuffix(word, "s"); ok {
		return singular
	}
	return word + "s"
}

func alphabetOf(word []rune) string {
	switch first := word[0]; {
	case unicode.Is(unicode.Latin, first):
		return "abcdefghijklmnopqrstuvwxyz"
	case unicode.Is(unicode.Cyrillic, first):
		return "абвгдежзийклмнопрстуфхцчшщъыьэюяіє"
	case unicode.Is(unicode.Greek, first):
		return "αβγδεζηθικλμνξοπρστυφχψω"
	}
	return string(word)
}

// respell returns the likeliest readings of a word, given the sorted words
// that the vocabulary answered.
func respell(word string, vocabulary []string) []respelling {
	var found []respelling
	runes := []rune(word)
	for _, other := range vocabulary {
		rest, isHead := strings.CutPrefix(word, other)
		_, hasRest := slices.BinarySearch(vocabulary, rest)
		if isHead && hasRest {
			found = append(found, respelling{[]string{other, rest}, 0.85})
		}
		switch edits := distance(runes, []rune(other)); {
		case edits == 0:
		case edits == 1 && len(runes) >= minTypoLength:
			found = append(found, respelling{[]string{other}, 0.8})
		case strings.HasPrefix(other, word):
			found = append(found, respelling{[]string{other}, 0.5 + 0.25*float64(len(word))/float64(len(other))})
		case edits == 2 && (len(runes) >= twoTypoLength || len(runes) > minTypoLength && distance(runes, []rune(otherNumber(other))) == 1):
			found = append(found, respelling{[]string{other}, 0.6})
		}
	}
	slices.SortStableFunc(found, func(a, b respelling) int { return descending(a.strength, b.strength) })
	return found[:min(len(found), 8)]
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b. It answers 3 for anything above 2.
func distance(a, b []rune) int { return distanceWithin(a, b, 2) }

func distanceWithin(a, b []rune, most int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return min(len(a)+len(b), most+1)
	}
	if most == 0 || max(len(a)-len(b), len(b)-len(a)) > most {
		return most + 1
	}
	rest := min(distanceWithin(a[1:], b, most-1), distanceWithin(a, b[1:], most-1), distanceWithin(a[1:], b[1:], most-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, distanceWithin(a[2:], b[2:], most-1))
	}
	return 1 + rest
}
