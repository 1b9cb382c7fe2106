package search

import (
	"strconv"
	"strings"
	"sync"

	"github.com/websift/websift/internal/lexicon"
)

// A sense is what a phrase in a product's name means: a section of the
// lexicon's catalogue.txt, such as "colour-black" or "unit-ml-1000".
type sense struct {
	kind, value string
	factor      float64
}

// maxPhrase is the most atoms in a phrase of the lexicon.
const maxPhrase = 3

// senses holds the lexicon's phrases as atoms, folded like the names they are
// looked for in, with a space between two.
var senses = sync.OnceValue(func() map[string][]sense {
	senses := map[string][]sense{}
	for _, meaning := range lexicon.Meanings("catalogue") {
		for _, entry := range lexicon.List(meaning) {
			phrase := analyse(entry)
			s := sense{kind: strings.TrimPrefix(meaning, "catalogue."), value: phrase.compact}
			if kind, value, ok := strings.Cut(s.kind, "-"); ok {
				value, factor, _ := strings.Cut(value, "-")
				s.kind, s.value = kind+"-", value
				s.factor, _ = strconv.ParseFloat(factor, 64)
			}
			key := string(phrase.appendPhrase(nil, span{0, len(phrase.atoms)}))
			senses[key] = append(senses[key], s)
		}
	}
	return senses
})

func (t text) appendPhrase(to []byte, s span) []byte {
	for i := s.from; i < s.to; i++ {
		if i > s.from {
			to = append(to, ' ')
		}
		to = append(to, t.word(i)...)
	}
	return to
}

// phraseAt returns the senses of the longest phrase that starts at atom i, and
// the atom after it.
func (t text) phraseAt(i int) (found []sense, end int) {
	var buffer [maxPhrase * (maxTermBytes + 1)]byte
	for end = min(i+maxPhrase, len(t.atoms)); end > i; end-- {
		if found = senses()[string(t.appendPhrase(buffer[:0], span{i, end}))]; found != nil {
			break
		}
	}
	return found, end
}

func senseOf(among []sense, kind string) (sense, bool) {
	for _, s := range among {
		if s.kind == kind {
			return s, true
		}
	}
	return sense{}, false
}

func hasSense(among []sense, kind string) bool {
	_, ok := senseOf(among, kind)
	return ok
}

func means(word, kind string) bool { return hasSense(senses()[word], kind) }
