package layout

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/lexicon"
)

// NameOf returns the name that the page gives to the value in node i: by a
// label, by structured data or by a class. It may be "".
func (p *Page) NameOf(i int) string {
	const generations = 3 // tags further out describe more than the value
	if label := p.TextAt(p.LabelOf(i)); lexicon.CountWords(label) <= 4 && Slug(label) != "" {
		return Slug(label)
	}
	if !p.IsTag(i) {
		i = p.Parent(i)
	}
	name, _ := p.ClassName(i, generations)
	return cmp.Or(p.PropertyName(i), name)
}

var slugSigns = strings.NewReplacer("(s)", "s", "'", "", "’", "", "%", " percent ", "#", " number ")

// Slug turns a label in any script into a field's name.
func Slug(label string) string {
	const longest = 48
	if footnote := strings.IndexByte(label, '['); footnote > 0 {
		label = label[:footnote]
	}
	var slug []rune
	for _, word := range lexicon.NameWords(slugSigns.Replace(strings.ToLower(label))) {
		if slug != nil && len(slug)+1+utf8.RuneCountInString(word) > longest {
			break
		}
		if slug != nil {
			slug = append(slug, '_')
		}
		slug = append(slug, []rune(word)...)
	}
	return string(slug[:min(len(slug), longest)])
}

// IsNamingAttr reports whether sites use an attribute to say what a tag is, as they do class.
func IsNamingAttr(attr string) bool {
	switch attr {
	case "id", "itemprop", "property", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy", "data-hook", "data-automation", "slot":
		return true
	}
	return false
}

// PropertyName returns the name that microdata or RDFa give to tag i, or "".
func (p *Page) PropertyName(i int) string {
	value := cmp.Or(p.Attr(i, "itemprop"), p.Attr(i, "property"))
	value, _, _ = strings.Cut(value, " ")
	return strings.Join(lexicon.NameWords(value[strings.LastIndexAny(value, ":/")+1:]), "_")
}

// ClassName returns the most telling name on tag i or its nearest ancestors, and
// whether it has a word that pages use for their data.
func (p *Page) ClassName(i, generations int) (name string, known bool) {
	for ; generations > 0 && i != Root; generations, i = generations-1, p.Parent(i) {
		for _, value := range p.Names(i) {
			words := TellingWords(value)
			if slices.ContainsFunc(words, IsContentWord) {
				return strings.Join(words, "_"), true
			}
			if name == "" && !IsGenerated(value) {
				name = strings.Join(words, "_")
			}
		}
	}
	return name, false
}

// Names returns the classes of tag i and the values of its naming attributes.
func (p *Page) Names(i int) (names []string) {
	if !p.IsTag(i) {
		return nil
	}
	for attr, value := range p.Doc.Attrs(i) {
		if attr == "class" || IsNamingAttr(attr) {
			names = append(names, element.Classes(value)...)
		}
	}
	return names
}

var boxWords, styleWords = lexicon.Of("markup.box"), lexicon.Of("markup.style")

// TellingWords returns the last few words of a class or id that may say what its tag holds.
func TellingWords(name string) []string {
	if strings.ContainsAny(name, ":[/(") {
		return nil
	}
	// In block__element--modifier the element is the name, unless it is a build tool's hash.
	name, _, _ = strings.Cut(name, "--")
	if block, part, ok := strings.Cut(name, "__"); ok {
		if name = block; slices.ContainsFunc(lexicon.NameWords(part), IsContentWord) {
			name = part
		}
	}
	words := lexicon.NameWords(name)
	for i, word := range words {
		words[i] = strings.TrimRight(word, "0123456789")
	}
	isStyle := !slices.ContainsFunc(words, func(word string) bool { return word != "" && !styleWords.Has(word) })
	if len(words) > 1 && (isStyle || words[0] == "text" || words[0] == "font" || words[0] == "bg") {
		return nil // a style framework's name for a colour, a size or a place
	}
	kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return boxWords.Has(word) || !mayBeWord(word) })
	// "list" is about layout, except in a list price.
	if len(kept) == 1 && kept[0] == "price" && slices.Contains(words, "list") {
		return []string{"list", "price"}
	}
	return slices.Compact(kept[max(len(kept)-3, 0):])
}

// mayBeWord rules out abbreviations and hashes, which cannot be pronounced.
func mayBeWord(word string) bool {
	if IsContentWord(word) || len(word) > utf8.RuneCountInString(word) {
		return true
	}
	vowels := 0
	for _, vowel := range "aeiouy" {
		vowels += strings.Count(word, string(vowel))
	}
	return len(word) >= 3 && !lexicon.HasDigit(word) && 9*vowels >= 2*len(word) && !strings.HasSuffix(word, "q")
}

// IsContentWord reports whether pages call their data by a lower-case word. A
// class with one is a better name than any that can be guessed from the values.
func IsContentWord(word string) bool {
	return len(word) > 2 && meaningsOf(word) != nil && !boxWords.Has(word)
}

// NamesTitle reports whether a name asks for what a page or a record is called.
func NamesTitle(name string) bool { return Means(name, "title") }

// Means reports whether a name has a meaning of lexicon's field.txt, and no word to spare.
func Means(name, meaning string) bool {
	own, whole := Meaning(name)
	return whole && own == meaning
}

// fieldMeanings maps each phrase of lexicon's field.txt to its sections, in the file's order.
var fieldMeanings = sync.OnceValue(func() map[string][]string {
	meanings := map[string][]string{}
	sections := lexicon.Meanings("field")
	for _, section := range sections { // a section's own name means that before all else
		name := strings.TrimPrefix(section, "field.")
		meanings[strings.Join(lexicon.Words(name), " ")] = []string{name}
	}
	for _, section := range sections {
		for _, phrase := range lexicon.List(section) {
			key, name := strings.Join(lexicon.Words(phrase), " "), strings.TrimPrefix(section, "field.")
			if !slices.Contains(meanings[key], name) {
				meanings[key] = append(meanings[key], name)
			}
		}
	}
	return meanings
})

func meaningsOf(words ...string) []string {
	phrase := strings.Join(words, " ")
	if meanings := fieldMeanings()[phrase]; meanings != nil {
		return meanings
	}
	return fieldMeanings()[singular(phrase)]
}

func singular(word string) string {
	if stem, ok := strings.CutSuffix(word, "ies"); ok && len(stem) > 3 {
		return stem + "y"
	}
	if len(word) <= 3 || strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// labelWords splits a label or a name in any style.
func labelWords(label string) []string {
	return lexicon.Words(strings.Join(lexicon.NameWords(slugSigns.Replace(label)), " "))
}

// Meaning returns the plain name of what a label or a field's name says, such as
// "salary" for "Gehalt:" and "date" for "post_date", or "". It is whole if no
// word of the label is left over.
func Meaning(label string) (meaning string, whole bool) {
	words := labelWords(label)
	// The last words are the head of a compound, unless they say little: "author name".
	if n := len(words) - 1; n > 0 && meaningsOf(words...) == nil && fillerWords.Has(words[n]) && meaningsOf(words[n-1]) != nil {
		return meaningsOf(words[n-1])[0], n == 1
	}
	for end := len(words); end > 0; end-- {
		for start := max(end-4, 0); start < end; start++ {
			if meanings := meaningsOf(words[start:end]...); meanings != nil {
				return meanings[0], end-start == len(words)
			}
		}
	}
	return "", false
}

var fillerWords = lexicon.Of("markup.filler")

// NameLikeness says how surely a label, or a field's name, is what was asked for
// by another name: 1 for the same words, about 0.9 for a synonym, less where
// either has words to spare, and 0 where they have nothing in common.
func NameLikeness(asked, label string) float64 {
	wanted, offered := labelWords(asked), labelWords(label)
	if len(wanted) == 0 || len(offered) == 0 {
		return 0
	}
	if whole := phraseLikeness(wanted, offered); whole > 0 {
		return whole
	}
	found := coverage(wanted, offered)
	return 0.88 * found * found * (0.55 + 0.45*coverage(offered, wanted))
}

func phraseLikeness(a, b []string) float64 {
	if singular(strings.Join(a, "")) == singular(strings.Join(b, "")) {
		return 1
	}
	mine, others := meaningsOf(a...), meaningsOf(b...)
	switch {
	case mine == nil || others == nil:
	case mine[0] == others[0]:
		return 0.9
	case slices.Contains(others, mine[0]) || slices.Contains(mine, others[0]):
		return 0.75
	}
	return 0
}

// coverage is the share of the words that the others have too, as such or by a
// synonym of up to two words. A word such as "name" in "team name" counts little.
func coverage(words, others []string) float64 {
	found, all := 0.0, 0.0
	for i, word := range words {
		weight, best := 1.0, 0.0
		if len(words) > 1 && fillerWords.Has(word) {
			weight = 0.1
		}
		for j, other := range others {
			if len(word) >= 4 && len(other) >= 4 && (strings.HasPrefix(word, other) || strings.HasPrefix(other, word) || strings.HasSuffix(other, word)) {
				best = max(best, 0.8) // "prev" and "previous"
			}
			for _, mine := range around(words, i) {
				for _, theirs := range around(others, j) {
					best = max(best, phraseLikeness(mine, theirs))
				}
			}
		}
		found, all = found+weight*best, all+weight
	}
	return found / all
}

// around returns word i alone, and with each of its neighbours.
func around(words []string, i int) [3][]string {
	return [...][]string{words[i : i+1], words[max(i-1, 0) : i+1], words[i:min(i+2, len(words))]}
}
