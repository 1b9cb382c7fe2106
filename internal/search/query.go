package search

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// maxQueryAtoms bounds the database's work for a pasted paragraph.
const maxQueryAtoms = 40

// A reading is one way for a product to satisfy some of a query's atoms.
type reading struct {
	span
	terms    []string // the product needs them all
	strength float64  // 1 for what was typed, less for a respelling
	count    int      // products that have the rarest of the terms
	rarity   float64
	// fragment marks a piece of a chunk, such as the 5 of "PS5". It earns a
	// product some credit, but not the word.
	fragment bool
}

// A query is typed text, measured against an index.
type query struct {
	text
	census   *census
	readings []reading
	// weights holds each atom's inverse document frequency.
	weights []float64
}

func newQuery(ctx context.Context, index Index, typed string) (*query, error) {
	q := &query{text: analyse(typed)}
	if len(q.atoms) > maxQueryAtoms {
		q.text = text{q.compact[:q.atoms[maxQueryAtoms].from], q.atoms[:maxQueryAtoms]}
	}
	var err error
	if q.census, err = newCensus(ctx, index); err != nil {
		return nil, err
	}
	if err := q.add(ctx, q.literalReadings()); err != nil {
		return nil, err
	}
	respelled, err := q.respelledReadings(ctx)
	if err != nil {
		return nil, err
	}
	if err := q.add(ctx, respelled); err != nil {
		return nil, err
	}
	q.dropUnlikelyRespellings()
	for i := range q.atoms {
		q.weights = append(q.weights, q.weigh(i))
	}
	q.markFragments()
	return q, nil
}

// literalReadings are the query's own terms, and its neighbouring words
// written as one.
func (q *query) literalReadings() []reading {
	spans := q.spans()
	for i := range q.atoms {
		for to := i + 2; to <= min(i+3, len(q.atoms)); to++ {
			s := span{i, to}
			spelled := q.spell(s)
			uniform := !slices.ContainsFunc(q.atoms[i:to], func(a atom) bool { return a.kind != letters })
			if uniform && (to == i+2 && len(spelled) <= 24 || len(spelled) <= 8) && !slices.Contains(spans, s) {
				spans = append(spans, s)
			}
		}
	}
	var readings []reading
	for _, s := range spans {
		if s.to-s.from == 1 && q.insideGlyphs(s.from) {
			continue // one character of a longer word says too little
		}
		readings = append(readings, reading{span: s, terms: []string{q.term(s)}, strength: 1})
	}
	return readings
}

func (q *query) insideGlyphs(i int) bool {
	return q.atoms[i].kind == glyph && (!q.atoms[i].spaced || i+1 < len(q.atoms) && !q.atoms[i+1].spaced)
}

// add measures readings and keeps those that some product may satisfy.
func (q *query) add(ctx context.Context, readings []reading) error {
	var terms, unlikely []string
	for _, r := range readings {
		if r.to-r.from > 1 || q.atoms[r.from].kind == digits && len(q.word(r.from)) > 3 {
			unlikely = append(unlikely, r.terms...)
		} else {
			terms = append(terms, r.terms...)
		}
	}
	if err := q.census.measure(ctx, terms, unlikely); err != nil {
		return err
	}
	for _, r := range readings {
		r.count = math.MaxInt
		for _, term := range r.terms {
			r.count = min(r.count, q.census.terms[term].count)
		}
		if r.rarity = q.rarity(r.count); r.count > 0 {
			q.readings = append(q.readings, r)
		}
	}
	return nil
}

// literalCount says how many products have atom i as it was typed.
func (q *query) literalCount(i int) int {
	count := 0
	for _, r := range q.readings {
		if r.strength == 1 && r.covers(i) {
			count = max(count, r.count)
		}
	}
	return count
}

// respelledReadings reconsiders the words that hardly any product has. In a
// large catalogue some shop has made every common typo, so "hardly" grows.
func (q *query) respelledReadings(ctx context.Context) ([]reading, error) {
	var doubtful []int
	var exact, prefixes []string
	var readings []reading
	codes := q.codes()
	for i, a := range q.atoms {
		if q.literalCount(i) > q.census.size/20_000 || q.isFiller(i) {
			continue
		}
		inCode := slices.ContainsFunc(codes, func(s span) bool { return s.covers(i) })
		switch {
		case a.kind == glyph && q.insideGlyphs(i):
			readings = append(readings, reading{span: span{i, i + 1}, terms: []string{q.word(i)}, strength: 0.4})
		case a.kind == letters && len(doubtful) < maxRespelled && (!inCode || a.to-a.from > 5):
			words, starts := lookups(q.word(i))
			doubtful, exact, prefixes = append(doubtful, i), append(exact, words...), append(prefixes, starts...)
		}
	}
	if len(exact)+len(prefixes) == 0 {
		return readings, nil
	}
	slices.Sort(exact)
	vocabulary, err := q.census.index.Words(ctx, slices.Compact(exact), prefixes, maxCompletion)
	slices.Sort(vocabulary)
	vocabulary = slices.Compact(vocabulary)
	for _, i := range doubtful {
		for _, found := range respell(q.word(i), vocabulary) {
			r := reading{span: span{i, i + 1}, strength: found.strength}
			for _, word := range found.words {
				r.terms = append(r.terms, stem(word))
			}
			readings = append(readings, r)
		}
	}
	return readings, err
}

// dropUnlikelyRespellings keeps a word that exists from being read as another,
// unless that one is far more common.
func (q *query) dropUnlikelyRespellings() {
	var kept []reading
	for _, r := range q.readings {
		if r.strength == 1 || r.count > 20*q.literalCount(r.from) {
			kept = append(kept, r)
		}
	}
	q.readings = kept
}

func (q *query) markFragments() {
	for n, r := range q.readings {
		isWhole := func(joined reading) bool {
			return joined.to-joined.from == 2 && joined.covers(r.from) && !q.atoms[joined.from+1].spaced &&
				(q.atoms[joined.from].kind == digits || q.atoms[joined.from+1].kind == digits)
		}
		if r.to-r.from == 1 && slices.ContainsFunc(q.readings, isWhole) {
			q.readings[n].fragment = true
			q.readings[n].strength *= 0.7
		}
	}
}

// reach estimates how many products satisfy atom i.
func (q *query) reach(i int) int {
	count := 0
	for _, r := range q.readings {
		if r.covers(i) && !r.fragment {
			count = max(count, r.count)
		}
	}
	return count
}

// requires reports whether a complete match must satisfy atom i. It need not
// have a word that no product has, nor the "for" of "case for a phone".
func (q *query) requires(i int) bool { return q.reach(i) > 0 && !q.isFiller(i) }

func (q *query) isFiller(i int) bool {
	filler := func(a atom) bool { return means(q.compact[a.from:a.to], "filler") }
	return filler(q.atoms[i]) && slices.ContainsFunc(q.atoms, func(a atom) bool { return !filler(a) })
}

func (q *query) weigh(i int) float64 {
	weight := q.rarity(q.reach(i))
	if q.isFiller(i) {
		return min(weight, 1)
	}
	if q.atoms[i].kind == glyph {
		return weight / 2 // a word is about two of them
	}
	return weight
}

// isAnchor reports whether a reading alone can make a product a result: it is
// a whole typed word, or a telling part of one.
func (q *query) isAnchor(r reading) bool {
	if q.atoms[r.from].kind == glyph && r.to-r.from == 1 && q.insideGlyphs(r.from) {
		return false
	}
	return len(q.spell(r.span)) >= 3 || q.atoms[r.from].spaced && (r.to == len(q.atoms) || q.atoms[r.to].spaced)
}

// rarity is the inverse document frequency.
func (q *query) rarity(count int) float64 {
	return math.Log(1 + float64(max(q.census.size, count)+1)/(float64(count)+1))
}

// condition is what a product needs to satisfy atom i, which must have a reach.
func (q *query) condition(i int) Condition {
	var options []Condition
	for _, r := range q.readings {
		if !r.covers(i) || r.fragment {
			continue
		}
		var terms []Condition
		for _, term := range r.terms {
			terms = append(terms, Condition{Term: term})
		}
		options = append(options, allOf(terms...))
	}
	return anyOf(options...)
}

func descending[T cmp.Ordered](a, b T) int { return cmp.Compare(b, a) }
