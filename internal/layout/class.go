package layout

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/lexicon"
)

// The lists of lexicon's class.txt that give hints: to a whole name, or to any word of one.
var (
	wholeNames = hintsOf(map[string]Hint{"hidden": IsHidden, "offscreen": IsOffscreen, "icon": IsIcon, "page-header": SaysChrome})
	classWords = hintsOf(map[string]Hint{
		"price": SaysPrice, "struck": IsStruck, "former": SaysFormer, "old": SaysOld, "current": SaysCurrent,
		"saving": SaysSaving, "unit": SaysUnit, "shipping": SaysShipping, "instalment": SaysInstalment,
		"member": SaysMember, "income": SaysIncome, "tax": SaysTax, "not": SaysNot, "cents": SaysCents,
		"name": SaysName, "brand": SaysBrand, "sku": SaysSKU, "detail": SaysDetail, "noise": SaysNoise,
		"product": SaysProduct, "buy": SaysBuy, "sold-out": SaysSoldOut, "paging": SaysPaging,
		"chrome": SaysChrome, "aside": SaysAside, "related": SaysRelated, "carousel": SaysCarousel,
		"filter": SaysFilter, "advert": SaysAdvert, "social": SaysSocial, "comments": SaysComments,
		"breadcrumb": SaysBreadcrumb,
	})

	conditionWords = lexicon.Of("class.condition")
	colourWords    = lexicon.Of("class.colour")
	stateWords     = lexicon.Of("class.state")
	lookWords      = lexicon.Of("class.look")
	toolPrefixes   = lexicon.Of("class.generated")
	gluedWords     = sync.OnceValue(func() []string { return lexicon.List("class.glued") })
)

func hintsOf(lists map[string]Hint) func() map[string]Hint {
	return sync.OnceValue(func() map[string]Hint {
		hints := map[string]Hint{}
		for list, hint := range lists {
			for _, word := range lexicon.List("class." + list) {
				hints[word] |= hint
			}
		}
		return hints
	})
}

func classHints(names []string) (hints Hint) {
	for _, name := range names {
		hints |= NameHints(name)
	}
	if hints&IsHidden != 0 && slices.ContainsFunc(names, showsAtSomeWidth) {
		hints &^= IsHidden
	}
	return hints
}

// showsAtSomeWidth knows the utility classes that undo "hidden", such as
// "md:block" and "d-lg-flex".
func showsAtSomeWidth(name string) bool {
	switch name[strings.LastIndexAny(name, ":-")+1:] {
	case "block", "flex", "inline", "grid", "table", "cell", "row":
		return strings.HasPrefix(name, "d-") || strings.IndexByte(name, ':') > 0
	}
	return false
}

// NameHints returns what one class name or id says of its element.
func NameHints(name string) Hint {
	if hints, ok := wholeNames()[name]; ok {
		return hints
	}
	first, _, hasMore := strings.Cut(name, "-")
	switch {
	case strings.ContainsAny(name, ":["), hasMore && conditionWords.Has(first):
		return 0 // a condition, or something that stands beside the element
	case strings.HasSuffix(name, "offscreen"):
		return IsOffscreen
	}
	hints := wordHints(name)
	switch {
	case hints != 0 && !strings.ContainsAny(name, "-_") && name != strings.ToLower(name) && mixesDigits(name):
		return 0 // a random name may hold a word such as "Sku" by chance
	case hints&SaysBrand != 0 && isThemeColour(name):
		return hints &^ SaysBrand
	}
	return hints
}

// isThemeColour knows "text-brand" and "brand-color", but not "brand-text".
func isThemeColour(name string) bool {
	words := lexicon.NameWords(name)
	return colourWords.Among(words) && words[len(words)-1] != "text"
}

// wordHints splits a name at digits, punctuation and capitals, and looks up each
// word alone and with the one or two before it: "oldPrice", "add-to-cart". It
// runs for every id, so it allocates nothing.
func wordHints(name string) (hints Hint) {
	words := classWords()
	var buffer [64]byte
	letters := buffer[:0]
	start, previous, earlier := 0, 0, 0
	for i := 0; i <= len(name) && len(letters) < len(buffer); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		upper, lower := 'A' <= c && c <= 'Z', 'a' <= c && c <= 'z'
		if len(letters) > start && (!lower && !upper || upper && name[i-1] >= 'a') {
			hints |= gluedWordHints(words, letters[start:])
			const shortestJoined = 6 // "a-d" is no advert
			if start > 0 && len(letters)-earlier >= shortestJoined {
				hints |= words[string(letters[previous:])] | words[string(letters[earlier:])]
			}
			earlier, previous, start = previous, start, len(letters)
		}
		if upper || lower {
			letters = append(letters, c|0x20)
		}
	}
	return hints
}

// gluedWordHints also reads words written as one, such as "oldprice".
func gluedWordHints(words map[string]Hint, word []byte) Hint {
	hints := words[string(word)]
	if len(word) < 7 {
		return hints
	}
	for _, part := range gluedWords() {
		rest := len(word) - len(part)
		switch {
		case rest <= 0, word[0] != part[0] && word[rest] != part[0]:
		case string(word[:len(part)]) == part:
			return hints | words[part] | words[string(word[len(part):])]
		case string(word[rest:]) == part:
			return hints | words[part] | words[string(word[:rest])]
		}
	}
	return hints
}

// IsGenerated spots hashes and serial numbers in a class name or id. They change
// with the next release of a site, or with the next page.
func IsGenerated(name string) bool {
	if prefix, _, ok := strings.Cut(name, "-"); ok && toolPrefixes.Has(prefix) {
		return true
	}
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return !lexicon.IsWordRune(r) }) {
		digits, humps := 0, 0
		var previous rune
		for _, r := range part {
			if unicode.IsDigit(r) {
				digits++
			}
			if unicode.IsUpper(r) && unicode.IsLower(previous) {
				humps++
			}
			previous = r
		}
		unpronounceable := len(part) >= 6 && len(part) == utf8.RuneCountInString(part) && !strings.ContainsAny(part, "aeiouyAEIOUY")
		if digits >= 3 || mixesDigits(part) || humps >= 2 && len(part) < 4*humps || unpronounceable {
			return true
		}
	}
	return false
}

// mixesDigits is true of a word that goes between letters and digits more than once.
func mixesDigits(word string) bool {
	switches := 0
	for i := 1; i < len(word); i++ {
		if isDigit(word[i]) != isDigit(word[i-1]) {
			switches++
		}
	}
	return switches >= 2 && len(word) >= 5
}

func isDigit(c byte) bool { return c-'0' < 10 }

// IsState reports whether a class tells where an element stands or how it looks
// at the moment, which differs between elements of one kind.
func IsState(class string) bool {
	words := lexicon.NameWords(class)
	return len(words) > 0 && stateWords.Has(words[len(words)-1])
}

// IsUtility reports whether a class names a look, as style frameworks do.
func IsUtility(class string) bool {
	words := lexicon.NameWords(class)
	abbreviated := len(words) > 1 && (words[0] == "text" || len(words[0]) <= 2 && len(words[1]) <= 2)
	return strings.ContainsAny(class, "([/!") || len(class) <= 2 || abbreviated || lookWords.Among(words)
}
