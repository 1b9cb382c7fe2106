package search

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/cespare/xxhash/v2"
)

type stemmed struct{ word, stem string }

// recentStems holds the latest word of each hash. Names repeat a few thousand
// words, and stemming one takes far longer than looking it up.
var recentStems [1 << 14]atomic.Pointer[stemmed]

func stem(word string) string {
	if len(word) <= 3 {
		return word
	}
	slot := &recentStems[xxhash.Sum64String(word)%uint64(len(recentStems))]
	if known := slot.Load(); known != nil && known.word == word {
		return known.stem
	}
	word = strings.Clone(word) // or it would keep its whole name
	env := snowballstem.NewEnv(word)
	if first, _ := utf8.DecodeRuneInString(word); unicode.Is(unicode.Cyrillic, first) {
		russian.Stem(env)
	} else {
		english.Stem(env)
	}
	slot.Store(&stemmed{word, env.Current()})
	return env.Current()
}
