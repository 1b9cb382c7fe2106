package lexicon

import (
	"iter"
	"maps"
	"slices"
	"sync"
)

// A Vocabulary finds the phrases of several meanings among words, whatever
// their case and punctuation. It is built on first use.
type Vocabulary[K comparable] struct {
	entries func() map[string]entry[K]
}

// An entry is a phrase, or only the beginning of one.
type entry[K comparable] struct {
	kind     K
	isPhrase bool
}

// NewVocabulary gives each meaning's phrases a kind. A phrase of two meanings
// takes that of the first in alphabetical order.
func NewVocabulary[K comparable](kinds map[string]K) Vocabulary[K] {
	return Vocabulary[K]{sync.OnceValue(func() map[string]entry[K] {
		entries := map[string]entry[K]{}
		for _, meaning := range slices.Sorted(maps.Keys(kinds)) {
			for _, phrase := range List(meaning) {
				key := ""
				for word := range EachWord(phrase) {
					key += word + " "
					if _, ok := entries[key]; !ok {
						entries[key] = entry[K]{}
					}
				}
				if !entries[key].isPhrase {
					entries[key] = entry[K]{kinds[meaning], true}
				}
			}
		}
		return entries
	})}
}

// At returns the longest phrase that the words begin with, and how many words
// it has: 0 if there is none.
func (v Vocabulary[K]) At(words []string) (kind K, length int) {
	var buffer [96]byte
	key, entries := buffer[:0], v.entries()
	for i, word := range words {
		key = append(append(key, word...), ' ')
		found, ok := entries[string(key)]
		if !ok {
			break
		}
		if found.isPhrase {
			kind, length = found.kind, i+1
		}
	}
	return kind, length
}

// AtEnd is At for the longest phrase that the words end with.
func (v Vocabulary[K]) AtEnd(words []string) (kind K, length int) {
	const longest = 8
	for i := max(len(words)-longest, 0); i < len(words); i++ {
		if found, n := v.At(words[i:]); n == len(words)-i {
			return found, n
		}
	}
	return kind, 0
}

// All yields the kind and length of each phrase among the words.
func (v Vocabulary[K]) All(words []string) iter.Seq2[K, int] {
	return func(yield func(K, int) bool) {
		for i := 0; i < len(words); {
			kind, length := v.At(words[i:])
			if length > 0 && !yield(kind, length) {
				return
			}
			i += max(length, 1)
		}
	}
}

// A Set is the phrases of one or more meanings, without kinds.
type Set struct{ Vocabulary[struct{}] }

// Of returns the set of the meanings' phrases, which is built on first use.
func Of(meanings ...string) Set {
	kinds := map[string]struct{}{}
	for _, meaning := range meanings {
		kinds[meaning] = struct{}{}
	}
	return Set{NewVocabulary(kinds)}
}

// Has reports whether the words, in lower case, are one whole phrase.
func (s Set) Has(words ...string) bool {
	_, length := s.At(words)
	return length > 0 && length == len(words)
}

// Is reports whether a text is one phrase and nothing else.
func (s Set) Is(text string) bool { return s.Has(Words(text)...) }

// Among reports whether a phrase stands anywhere among the words.
func (s Set) Among(words []string) bool {
	for range s.All(words) {
		return true
	}
	return false
}

// In reports whether a phrase stands anywhere in a text.
func (s Set) In(text string) bool { return s.Among(Words(text)) }

// Starts reports whether a text begins with a phrase.
func (s Set) Starts(text string) bool {
	_, length := s.At(Words(text))
	return length > 0
}

// Ends reports whether a text ends with a phrase.
func (s Set) Ends(text string) bool {
	_, length := s.AtEnd(Words(text))
	return length > 0
}
