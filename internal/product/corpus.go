package product

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/websift/websift/internal/lexicon"
)

// A Corpus is an inverted index of product names, weighted by tf-idf. It is
// safe for concurrent use.
type Corpus struct {
	terms map[string]int32 // by stem
	// Name n has the terms termsOf[nameStart[n]:nameStart[n+1]], and term t
	// stands in the names namesOf[termStart[t]:termStart[t+1]].
	termsOf, nameStart []int32
	namesOf, termStart []int32
	idf, norm          []float32
}

// maxCompared bounds the names that one text is compared with. They come from
// its rarest words, which carry most of a cosine.
const maxCompared = 300

// NewCorpus indexes names. Names without a word are skipped.
func NewCorpus(names []string) *Corpus {
	c := &Corpus{terms: map[string]int32{}, nameStart: make([]int32, 1, len(names)+1)}
	byWord := map[string]int32{} // saves stemming a word twice
	for _, name := range names {
		start := len(c.termsOf)
		for word := range lexicon.EachWord(name) {
			c.termsOf = append(c.termsOf, c.termOf(word, byWord))
		}
		slices.Sort(c.termsOf[start:])
		c.nameStart = append(c.nameStart, int32(len(c.termsOf)))
	}
	c.invert()
	return c
}

// termOf keeps model numbers out of byWord, which so stays small enough for the processor's cache.
func (c *Corpus) termOf(word string, byWord map[string]int32) int32 {
	if !isStemmable(word) {
		return c.addTerm(word)
	}
	term, known := byWord[word]
	if !known {
		term = c.addTerm(stem(word))
		byWord[strings.Clone(word)] = term
	}
	return term
}

func (c *Corpus) addTerm(stem string) int32 {
	term, known := c.terms[stem]
	if !known {
		term = int32(len(c.terms))
		c.terms[strings.Clone(stem)] = term
	}
	return term
}

// Len returns the number of names.
func (c *Corpus) Len() int { return len(c.nameStart) - 1 }

// eachTerm calls visit with each distinct term of a name and its frequency.
func (c *Corpus) eachTerm(name int, visit func(term int32, frequency float32)) {
	terms := c.termsOf[c.nameStart[name]:c.nameStart[name+1]]
	for i := 0; i < len(terms); {
		first := i
		for i < len(terms) && terms[i] == terms[first] {
			i++
		}
		visit(terms[first], float32(i-first))
	}
}

func (c *Corpus) invert() {
	c.termStart = make([]int32, len(c.terms)+1)
	for name := range c.Len() {
		c.eachTerm(name, func(term int32, _ float32) { c.termStart[term+1]++ })
	}
	c.idf = make([]float32, len(c.terms))
	for term := range c.idf {
		c.idf[term] = c.rarity(c.termStart[term+1])
		c.termStart[term+1] += c.termStart[term]
	}
	c.namesOf, c.norm = make([]int32, c.termStart[len(c.terms)]), make([]float32, c.Len())
	next := slices.Clone(c.termStart)
	for name := range c.Len() {
		var squares float32
		c.eachTerm(name, func(term int32, frequency float32) {
			c.namesOf[next[term]] = int32(name)
			next[term]++
			squares += frequency * c.idf[term] * frequency * c.idf[term]
		})
		c.norm[name] = float32(math.Sqrt(float64(squares)))
	}
}

func (c *Corpus) rarity(names int32) float32 {
	return float32(math.Log(1 + float64(c.Len())/float64(max(names, 1))))
}

// Score returns the cosine, from 0 to 1, between a text and the most similar name.
func (c *Corpus) Score(text string) float64 { return c.score(lexicon.Words(text), nil) }

type weightedTerm struct {
	term   int32
	weight float32
}

// score passes over the names for which skip, if given, is true.
func (c *Corpus) score(words []string, skip func(name int) bool) float64 {
	if c == nil || c.Len() == 0 {
		return 0
	}
	query, norm := c.vector(words)
	var best float32
	budget := maxCompared
	for _, rare := range query {
		names := c.namesOf[c.termStart[rare.term]:c.termStart[rare.term+1]]
		names = names[:min(len(names), budget)]
		budget -= len(names)
		for _, name := range names {
			if skip == nil || !skip(int(name)) {
				best = max(best, c.dot(query, name)/(c.norm[name]*norm))
			}
		}
	}
	return min(1, float64(best))
}

// vector returns the known terms of a text, rarest first. Unknown words count
// toward the norm only.
func (c *Corpus) vector(words []string) (query []weightedTerm, norm float32) {
	var squares float32
	for _, word := range words {
		term, known := c.terms[stem(word)]
		if !known {
			squares += c.rarity(1) * c.rarity(1)
		} else if i := slices.IndexFunc(query, func(q weightedTerm) bool { return q.term == term }); i >= 0 {
			query[i].weight += c.idf[term]
		} else {
			query = append(query, weightedTerm{term, c.idf[term]})
		}
	}
	for _, q := range query {
		squares += q.weight * q.weight
	}
	slices.SortStableFunc(query, func(a, b weightedTerm) int { return cmp.Compare(c.idf[b.term], c.idf[a.term]) })
	return query, float32(math.Sqrt(float64(squares)))
}

func (c *Corpus) dot(query []weightedTerm, name int32) (sum float32) {
	for _, term := range c.termsOf[c.nameStart[name]:c.nameStart[name+1]] {
		for _, q := range query {
			if q.term == term {
				sum += q.weight * c.idf[term]
			}
		}
	}
	return sum
}

// isStemmable is false for model numbers and other scripts.
func isStemmable(word string) bool {
	return len(word) >= 4 && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// stem strips English suffixes.
func stem(word string) string {
	if !isStemmable(word) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
