package search

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// An identity is what a name says about the thing on offer.
type identity struct {
	name text
	// maker is the first word, which mostly names it; brand is the stated one.
	maker, brand string
	// words are the stems of the ordinary words, and line those of them that
	// stand between the maker and an early model number.
	words, line []string
	// codes are its own model numbers, and targets those of what it is for.
	codes, targets []string
	// part is the code that ends the name after a dash, where shops put a part number.
	part, sku string
	// spaced holds codes with the short word before them, which may be their start.
	spaced []string
	// cores are codes without an appended group or a prefix: the 961464 of "961464-0403".
	cores []string
	// stems are the numbers of models with the letters before them, which
	// survive the ways in which shops divide and extend a code.
	stems []string
	// variant lists what two offers of a product must both state: size, number
	// of pieces and condition.
	variant []string
	// facts holds what one offer may leave out but not contradict, as
	// "colour=black" or "ml=1500".
	facts []string
	// numbers and initials are the bare numbers and the very short words.
	numbers, initials []string
	// editions are words such as "Pro". Its grades are those that follow a model
	// number; the others may only describe: "Mini Cable".
	editions, grades  []string
	accessories       []string
	isFor, isKit      bool
	isBare, hasExtras bool
}

// clausesOf parts a name at each dash or bar that stands alone. That ends the
// reach of a "for": "Case for a Phone - AB123".
func clausesOf(name string) []string {
	const maxClauses = 6
	var clauses []string
	from, at := 0, 0
	for field := range strings.FieldsSeq(name) {
		at += strings.Index(name[at:], field) + len(field)
		if strings.Trim(field, "-–—|") == "" && len(clauses) < maxClauses-1 {
			clauses, from = append(clauses, name[from:at-len(field)]), at
		}
	}
	return append(clauses, name[from:])
}

// unspeakable tells a code of letters alone from a word.
var unspeakable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[b-df-hj-np-tv-xz]{4}.|.[b-df-hj-np-tv-xz]{4}`) })

// inchMark is the " or ' after a number, which analyse would drop.
var inchMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d)(?:''|["'”″])(\s|$)`) })

func identify(offer Offer) *identity {
	id := &identity{name: analyse(offer.Name), brand: analyse(offer.Brand).compact}
	if len(id.name.atoms) == 0 {
		return id
	}
	id.maker = id.name.word(0)
	if sku := analyse(offer.SKU).compact; len(sku) >= longCode {
		id.sku = sku
	}
	name := offer.Name
	if strings.ContainsAny(name, `"'”″`) {
		name = inchMark().ReplaceAllString(name, "$1 inch ")
	}
	id.isKit = strings.Contains(name, " + ")
	clauses := clausesOf(name)
	for i, clause := range clauses {
		r := clauseReader{identity: id, text: id.name, first: i == 0}
		if clause != offer.Name {
			r.text = analyse(clause)
		}
		if i == 0 || i < len(clauses)-1 || !r.readPart(strings.TrimSpace(clause)) {
			r.read()
		}
	}
	for _, set := range []*[]string{&id.words, &id.codes, &id.stems, &id.variant, &id.facts, &id.numbers, &id.initials, &id.editions, &id.accessories} {
		*set = sortedSet(*set)
	}
	return id
}

// A clauseReader adds one clause of a name to an identity.
type clauseReader struct {
	*identity
	text
	// afterFor and afterWith say that the words are about other things by now.
	afterFor, afterWith bool
	first               bool
}

func (r *clauseReader) read() {
	for i := 0; i < len(r.atoms); {
		if end := r.readQuantity(i); end > i {
			i = end
		} else if end := r.readCode(i); end > i {
			i = end
		} else if end := r.readPhrase(i); end > i {
			i = end
		} else {
			r.readWord(i)
			i++
		}
	}
}

// readPart reads a last clause that is nothing but a code, and reports whether it is.
func (r *clauseReader) readPart(clause string) bool {
	if len(r.chunks()) != 1 || len(r.compact) < shortCode || r.readQuantity(0) > 0 {
		return false
	}
	known := len(r.identity.codes)
	if r.readCode(0) == 0 {
		if clause != strings.ToUpper(clause) || !unspeakable().MatchString(r.compact) {
			return false
		}
		r.identity.codes = append(r.identity.codes, r.compact)
	}
	if len(r.identity.codes) > known {
		r.part = r.identity.codes[known]
	}
	return true
}

func (r *clauseReader) isNumber(i int) bool    { return i < len(r.atoms) && r.atoms[i].kind == digits }
func (r *clauseReader) endsChunk(end int) bool { return end == len(r.atoms) || r.atoms[end].spaced }

// readCode reads a chunk that holds a digit, and returns where it ends.
func (r *clauseReader) readCode(i int) int {
	end := i + 1
	for !r.endsChunk(end) {
		end++
	}
	code := r.spell(span{i, end})
	if !strings.ContainsAny(code, "0123456789") {
		return i
	}
	if found, last := r.phraseAt(i); last == end && means(string(r.appendPhrase(nil, span{i, end})), "size-") {
		r.addSize(found[0].value)
		return end
	}
	switch first := r.word(i); {
	case end == i+2 && r.isNumber(i) && len(first) <= 3 && len(r.word(i+1)) >= 4 && r.atoms[i+1].kind == letters:
		r.facts = append(r.facts, stem(r.word(i+1))+"="+first) // "8-Port"
		return end
	case means(first, "standard") && len(code) <= len(first)+2, means(first, "rating") && !strings.ContainsFunc(code[len(first):], unicode.IsLetter):
		r.facts = append(r.facts, first+"="+code)
		return end
	case len(code) < shortCode, len(code) < longCode && !strings.ContainsFunc(code, unicode.IsLetter), end == i+1 && strings.Contains(code, "."):
		r.numbers = append(r.numbers, code)
	case r.afterFor:
		r.targets = append(r.targets, strings.ReplaceAll(code, ".", ""))
	default:
		const earlyWords = 3
		if r.first && len(r.identity.codes) == 0 && len(r.words) > 1 && len(r.words) <= earlyWords {
			r.line = slices.Clone(r.words[1:])
		}
		r.identity.codes = append(r.identity.codes, strings.ReplaceAll(code, ".", ""))
		if i > 0 && r.atoms[i-1].kind == letters && len(r.word(i-1)) <= 3 && senses()[r.word(i-1)] == nil {
			r.spaced = append(r.spaced, r.word(i-1)+code)
		}
		r.readCores(span{i, end})
		if end > i+1 && r.isNumber(end-2) && means(r.word(end-1), "edition") {
			r.addEdition(r.word(end-1), true) // "GT4070Ti"
		}
	}
	for n := max(i, 1); n < end && !r.afterFor; n++ {
		if before := r.word(n - 1); r.isNumber(n) && len(r.word(n)) >= 2 && r.atoms[n-1].kind == letters {
			r.stems = append(r.stems, before[len(before)-1:]+r.word(n))
		}
	}
	return end
}

func (r *clauseReader) readCores(code span) {
	if r.atoms[code.from].kind == letters && code.to == code.from+2 && len(r.word(code.from+1)) >= longCode {
		r.cores = append(r.cores, r.word(code.from+1))
	}
	for last := code.to - 1; last > code.from; last-- {
		if r.atoms[last].parted {
			if head := r.spell(span{code.from, last}); len(head) >= longCode && strings.ContainsAny(head, "0123456789") {
				r.cores = append(r.cores, head)
			}
			return
		}
	}
}

func (r *clauseReader) addEdition(edition string, isGrade bool) {
	if r.editions = append(r.editions, edition); isGrade {
		r.grades = append(r.grades, edition)
	}
}

// addSize notes a size in letters or words.
func (r *clauseReader) addSize(size string) {
	r.facts, r.editions = append(r.facts, "size="+size), append(r.editions, size)
}

// readPhrase reads what the lexicon knows, and returns where it ends.
func (r *clauseReader) readPhrase(i int) int {
	found, end := r.phraseAt(i)
	known := false
	for _, s := range found {
		known = r.note(s, span{i, end}) || known
	}
	if !known {
		return i
	}
	return end
}

func (r *clauseReader) note(s sense, at span) bool {
	own := !r.afterFor && !r.afterWith
	alone := r.atoms[at.from].spaced && r.endsChunk(at.to)
	switch s.kind {
	case "idle", "size":
	case "target":
		r.afterFor, r.isFor = true, true
	case "with":
		r.afterWith, r.hasExtras = true, true
	case "colour-", "shade":
		r.facts = append(r.facts, "colour="+s.value)
	case "wearer-":
		r.facts = append(r.facts, "wearer="+s.value)
	case "size-":
		// A lone letter is a size only at the end: "Shirt L", but not "S Series".
		labelled := at.from > 0 && means(r.word(at.from-1), "size")
		if !alone || len(r.spell(at)) == 1 && !labelled && at.to < len(r.atoms) {
			return false
		}
		if !labelled && r.describes(at) {
			r.facts = append(r.facts, "size="+s.value)
		} else {
			r.addSize(s.value)
		}
	case "edition", "late_edition":
		if !r.endsChunk(at.to) || r.afterWith || s.kind == "late_edition" && r.describes(at) {
			return false
		}
		r.addEdition(s.value, r.followsModel(at.from))
	case "named_edition":
		if at.from > 0 && r.atoms[at.from-1].kind == letters {
			r.editions = append(r.editions, r.word(at.from-1))
		}
	case "pieces-":
		r.addCount(s.value)
	case "used", "bundle":
		r.variant = append(r.variant, s.kind)
	case "kit":
		r.isKit = true
	case "kit_part":
		r.isKit = r.isKit || r.afterWith
		return false
	case "bare":
		r.isBare = true
	case "accessory":
		if own {
			r.accessories = append(r.accessories, s.value)
		}
		return false
	default:
		return false
	}
	return true
}

// describes reports whether a phrase is about the plain word after it: "Large Capacity".
func (r *clauseReader) describes(at span) bool {
	next, _ := r.phraseAt(at.to)
	afterEdition := at.from > 0 && means(r.word(at.from-1), "edition")
	return at.to < len(r.atoms) && r.atoms[at.to].kind == letters && next == nil && !r.followsModel(at.from) && !afterEdition
}

// followsModel reports whether atom i comes right after a number, or one with an ending: "8 Pro", "8a Pro".
func (r *clauseReader) followsModel(i int) bool {
	return i > 0 && r.isNumber(i-1) || i > 1 && r.isNumber(i-2) && !r.atoms[i-1].spaced
}

func (r *clauseReader) readWord(i int) {
	word := r.word(i)
	if r.atoms[i].kind == letters && len(word) <= 2 {
		r.initials = append(r.initials, word)
	}
	r.words = append(r.words, stem(word))
}
