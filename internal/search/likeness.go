package search

import (
	"slices"
	"strings"
	"unicode"
)

// Showing two things as one misleads a buyer more than showing one thing
// twice, so any doubt keeps offers apart.
const (
	// A shortCode such as "S21" names a model only among like words. A longCode
	// does so within one maker, and a uniqueCode anywhere.
	shortCode  = 3
	longCode   = 5
	uniqueCode = 7
	// minNearWords is how many words two names must share for one to have another.
	minNearWords = 4
	// sameName is the highest likeness.
	sameName = 10
	// nearTie is how much better than another a likeness must be to be preferred.
	nearTie = 0.05
)

// likeness is above 0 if two names are those of one product, and the higher the surer.
func likeness(a, b *identity) float64 {
	if a.name.compact == "" || b.name.compact == "" || differ(a, b) {
		return 0
	}
	if a.name.compact == b.name.compact {
		return sameName
	}
	inB, inA := sharedWords(a, b), sharedWords(b, a)
	overlap := float64(inA+inB) / float64(max(1, len(a.words)+len(b.words)))
	score := overlap + 0.1*float64(countShared(a.facts, b.facts))
	code, exact := sharedCode(a, b)
	switch {
	case code == "" && haveSameWords(a, b, inB, inA):
		return 1 + score
	case code == "" || !namesOneModel(code, a, b, overlap, inB == len(a.words) || inA == len(b.words)):
		return 0
	case !exact:
		return 2 + score
	case code == a.part && code == b.part:
		return 3.5 + score
	case code == a.part || code == b.part:
		return 3 + score
	}
	return 2.5 + score
}

// namesOneModel tells a shared model number from a shared chip, series or accident.
// The less a code says, the more of the words must agree; within says that one
// name has all of the other's.
func namesOneModel(code string, a, b *identity, overlap float64, within bool) bool {
	isPart := strings.Contains(a.part, code) || strings.Contains(b.part, code)
	switch {
	case !hasMakerOf(a, b) && !hasMakerOf(b, a):
		if code == a.part && code == b.part {
			return len(code) >= uniqueCode || len(code) >= longCode && overlap >= 0.25 && strings.ContainsFunc(code, unicode.IsLetter)
		}
		return len(code) >= uniqueCode && (isPart && overlap > 0 || overlap >= 0.6)
	case isPart:
		return len(code) >= longCode || overlap >= 0.4
	case lacksAny(b, a.line) && lacksAny(a, b.line):
		return false // "Vexa Dual GT4070" and "Vexa Storm GT4070"
	case a.hasCodeBeyond(code, b) && b.hasCodeBeyond(code, a):
		return overlap >= 0.75
	case len(code) < longCode:
		return within || overlap >= 0.75
	}
	return within || overlap >= 0.4 || len(code) >= uniqueCode && overlap >= 0.25
}

func (id *identity) hasCodeBeyond(shared string, other *identity) bool {
	return slices.ContainsFunc(id.codes, func(code string) bool {
		return !strings.Contains(code, shared) && !other.spells(code) && !other.spellsInColour(withoutColour(code, id, other), id)
	})
}

// sharedWords counts the words of a that b has, if only inside a compound.
func sharedWords(a, b *identity) (count int) {
	for _, word := range a.words {
		if b.has(word) {
			count++
		}
	}
	return count
}

func (id *identity) has(word string) bool {
	_, found := slices.BinarySearch(id.words, word)
	return found || len(word) >= 4 && strings.Contains(id.name.compact, word) ||
		slices.ContainsFunc(id.codes, func(code string) bool { return len(word) >= 2 && strings.HasPrefix(code, word) })
}

func lacksAny(id *identity, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return !id.has(word) })
}

func hasMakerOf(a, b *identity) bool {
	return a.maker == b.maker || a.has(stem(b.maker)) || a.brand != "" && (strings.HasPrefix(a.brand, b.maker) || a.brand == b.brand)
}

// haveSameWords allows one name a further word, if that leaves little doubt.
func haveSameWords(a, b *identity, inB, inA int) bool {
	if a.isFor != b.isFor || !slices.Equal(a.numbers, b.numbers) || !slices.Equal(a.initials, b.initials) ||
		!slices.Equal(a.targets, b.targets) || a.isKit != b.isKit || len(a.codes) > 0 && len(b.codes) > 0 {
		return false
	}
	// Only a part number may be left out: "Phone" is not "Phone S21".
	if slices.ContainsFunc(slices.Concat(a.codes, b.codes), func(code string) bool { return len(code) < uniqueCode }) {
		return false
	}
	extra, fewer := len(a.words)-inB+len(b.words)-inA, min(inA, inB)
	// A further word may be a colour or a size that the lexicon lacks.
	if extra += min(1, len(a.codes)+len(b.codes)); extra > 0 {
		return extra == 1 && fewer >= minNearWords && slices.Equal(a.facts, b.facts)
	}
	return fewer >= 2 && slices.Equal(ofKind(a.facts, "size="), ofKind(b.facts, "size="))
}

// sharedCode returns the longest model number that both have. It is not exact
// if one adds a group, or the letters of a colour.
func sharedCode(a, b *identity) (shared string, exact bool) {
	if a.sku != "" && a.sku == b.sku {
		shared, exact = a.sku, true
	}
	for _, pair := range [][2]*identity{{a, b}, {b, a}} {
		own, other := pair[0], pair[1]
		for _, code := range own.codes {
			plain := withoutColour(code, own, other)
			switch {
			case other.spells(code) && (!exact || len(code) > len(shared)):
				shared, exact = code, true
			case !exact && len(plain) > len(shared) && plain != code && other.spellsInColour(plain, own):
				shared = plain
			case !exact && len(code) > len(shared) && slices.Contains(other.cores, code):
				shared = code
			}
		}
	}
	return shared, exact
}

// spells reports whether the code is its own, however it is divided.
func (id *identity) spells(code string) bool {
	if code == id.sku || slices.Contains(id.codes, code) {
		return true
	}
	if slices.ContainsFunc(id.targets, func(target string) bool { return strings.Contains(code, target) }) {
		return false
	}
	atoms := id.name.atoms
	for from, first := range atoms {
		if !strings.HasPrefix(id.name.compact[first.from:], code) || first.kind == digits && !first.spaced {
			continue
		}
		for to := from; to < len(atoms); to++ {
			if atoms[to].to == first.from+len(code) && (to+1 == len(atoms) || atoms[to+1].spaced) {
				return true
			}
		}
	}
	return false
}

func (id *identity) spellsInColour(plain string, other *identity) bool {
	return id.spells(plain) || slices.ContainsFunc(id.codes, func(code string) bool { return withoutColour(code, id, other) == plain })
}

// withoutColour takes from the end of a code the short form of a colour that
// either name states, as the BK of "AB100BK, black".
func withoutColour(code string, a, b *identity) string {
	const longest = 3
	for _, facts := range [][]string{a.facts, b.facts} {
		for _, fact := range facts {
			colour, ok := strings.CutPrefix(fact, "colour=")
			for n := min(longest, len(code)-shortCode); ok && n > 0; n-- {
				if abbreviates(code[len(code)-n:], colour) {
					return code[:len(code)-n]
				}
			}
		}
	}
	// Where both state one colour, the last letters of a part number may stand for it.
	stem := strings.TrimRightFunc(code, unicode.IsLetter)
	if colours := ofKind(a.facts, "colour="); a != b && (code == a.part || code == b.part) && len(stem) >= len(code)-longest && len(stem) >= longCode && len(colours) > 0 &&
		slices.Equal(colours, ofKind(b.facts, "colour=")) {
		return stem
	}
	return code
}

func abbreviates(short, word string) bool {
	if short[0] != word[0] {
		return false
	}
	for _, r := range short {
		_, rest, found := strings.Cut(word, string(r))
		if word = rest; !found {
			return false
		}
	}
	return true
}

// differ looks for a reason why two like names are different things.
func differ(a, b *identity) bool {
	switch {
	case !slices.Equal(a.variant, b.variant), contradict(a.facts, b.facts), conflict(a.numbers, b.numbers), conflict(a.targets, b.targets):
		return true
	case a.brand != "" && b.brand != "" && !strings.Contains(a.brand, b.brand) && !strings.Contains(b.brand, a.brand):
		return true
	}
	return outdoes(a, b) || outdoes(b, a)
}

// outdoes reports whether a has something that b would state if it were the same.
func outdoes(a, b *identity) bool {
	if (a.isKit || a.hasExtras) && b.isBare && !a.isBare {
		return true
	}
	// A part number is that of the whole offer, whatever words describe it.
	if countShared(a.grades, b.editions) < len(a.grades) && (len(a.part) < longCode || a.part != b.part) {
		return true
	}
	if len(a.part) < longCode || !b.spells(a.part) {
		isAccessory := len(b.accessories) == 0 && lacksAny(b, a.accessories)
		if isAccessory || a.isKit && !b.isKit && !b.hasExtras || countShared(a.editions, b.editions) < len(a.editions) {
			return true
		}
	}
	return slices.ContainsFunc(a.codes, func(code string) bool { return hasSiblingOf(code, a, b) })
}

// hasSiblingOf reports whether b has a near miss of one of a's codes in its place.
func hasSiblingOf(code string, a, b *identity) bool {
	if b.spells(code) {
		return false
	}
	plain := withoutColour(code, a, b)
	return slices.ContainsFunc(b.codes, func(other string) bool {
		otherPlain := withoutColour(other, a, b)
		switch {
		case plain == otherPlain:
			return false
		case code == a.part && other == b.part && code[:len(code)-1] == other:
			return true
		}
		return !a.spells(other) && (areSiblings(plain, otherPlain) || shape(code) == shape(other))
	})
}

// shape keeps of a code only where its letters and digits are.
func shape(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		return 'a'
	}, code)
}

// contradict reports a conflict in any one kind of fact. Both lists are sorted.
func contradict(a, b []string) bool {
	for len(a) > 0 {
		kind := a[0][:strings.IndexByte(a[0], '=')+1]
		own := ofKind(a, kind)
		if conflict(own, ofKind(b, kind)) {
			return true
		}
		a = a[len(own):]
	}
	return false
}

func ofKind(facts []string, kind string) []string {
	from, _ := slices.BinarySearch(facts, kind)
	to := from
	for to < len(facts) && strings.HasPrefix(facts[to], kind) {
		to++
	}
	return facts[from:to]
}

// conflict reports whether each says something that the other does not, as
// "8 GB, 128 GB" and "8 GB, 256 GB" do. One may merely say less.
func conflict(a, b []string) bool { return countShared(a, b) < len(a) && countShared(b, a) < len(b) }

func countShared(a, b []string) int {
	count := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			count++
		}
	}
	return count
}
