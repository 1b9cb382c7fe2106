package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// signals are what the ranker knows about a product, each from 0 to 1.
type signals struct {
	words     float64 // how much of the query it has, rare words counting more
	joined    float64 // how many neighbouring words it has side by side
	letters   float64 // likeness of the two texts, three characters at a time
	explained float64 // how much of its name the query accounts for
	model     float64 // how much of the query's model number it has
	whole     float64 // whether one of its model numbers is in the query, all of it
	rival     float64 // whether it has a near miss of that number: a sibling model
	numbers   float64 // how many of its plain numbers the query lacks
	accessory float64 // whether it is only something for what was asked
}

func (s signals) score() float64 {
	return 0.3*s.words + 0.1*s.joined + 0.25*s.letters + 0.15*s.explained + 0.2*s.model + 0.1*s.whole -
		0.1*s.rival - 0.05*s.numbers - 0.15*s.accessory
}

// A candidate is a product being ranked.
type candidate struct {
	Offer
	name text
	signals
	score float64
	// complete says that it has every word that the query requires.
	complete bool
	// anchored says that it has more of the query than a stray letter or digit.
	anchored bool
}

// rank scores the offers and sorts them, best first.
func rank(q *query, offers []Offer) []*candidate {
	candidates := make([]*candidate, len(offers))
	askedCodes := q.codes()
	askedTerms := map[string]bool{}
	for _, r := range q.readings {
		for _, term := range r.terms {
			askedTerms[term] = true
		}
	}
	for i, offer := range offers {
		c := &candidate{Offer: offer, name: analyse(offer.Name)}
		candidates[i] = c
		if len(q.atoms) == 0 {
			c.complete, c.anchored = true, true
			continue
		}
		fields := []text{c.name}
		for _, field := range []string{offer.Brand, offer.SKU} {
			if field != "" {
				fields = append(fields, analyse(field))
			}
		}
		c.compareWords(q, askedTerms, fields)
		c.compareModels(q, askedCodes, fields)
	}
	compareLetters(q.text, candidates)
	for _, c := range candidates {
		// Rounded, so that the order of a sum cannot decide a tie.
		c.score = math.Round(c.signals.score()*1e4) / 1e4
	}
	slices.SortFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(descending(a.score, b.score), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Shop, b.Shop), cmp.Compare(a.ID, b.ID))
	})
	return candidates
}

func (c *candidate) compareWords(q *query, askedTerms map[string]bool, fields []text) {
	type place struct {
		term   string
		span   span
		inName bool
	}
	places := make([]place, 0, 16)
	for n, field := range fields {
		for _, s := range field.spans() {
			if term := field.term(s); askedTerms[term] {
				places = append(places, place{term, s, n == 0})
			}
		}
	}
	lacks := func(term string) bool {
		return !slices.ContainsFunc(places, func(p place) bool { return p.term == term })
	}

	var had [maxQueryAtoms]float64
	var satisfied [maxQueryAtoms]bool
	var explained [maxAtoms]bool
	var joined, joinable float64
	for _, r := range q.readings {
		weight := 0.0
		if r.to-r.from > 1 {
			weight = r.rarity
		}
		joinable += weight
		if slices.ContainsFunc(r.terms, lacks) {
			continue
		}
		joined += weight
		c.anchored = c.anchored || q.isAnchor(r)
		for i := r.from; i < r.to; i++ {
			had[i] = max(had[i], r.strength)
			satisfied[i] = satisfied[i] || !r.fragment
		}
		for _, p := range places {
			if p.inName && slices.Contains(r.terms, p.term) {
				for i := p.span.from; i < p.span.to; i++ {
					explained[i] = true
				}
			}
		}
	}

	var total float64
	c.complete = true
	for i, weight := range q.weights {
		c.words += weight * had[i]
		total += weight
		c.complete = c.complete && (satisfied[i] || !q.requires(i))
	}
	c.anchored = c.anchored || !slices.Contains(satisfied[:len(q.atoms)], false)
	c.words /= total
	if joinable > 0 {
		c.joined = joined / joinable
	}
	c.explain(explained[:len(c.name.atoms)])
}

// explain derives the signals that look at the name's side of the match.
func (c *candidate) explain(explained []bool) {
	strays := 0.0
	for i, a := range c.name.atoms {
		if explained[i] {
			c.explained += 1 / float64(len(explained))
		} else if a.kind == digits && a.to-a.from < 5 {
			strays++
		}
	}
	c.numbers = strays / (strays + 1)
	for i := 1; i < slices.Index(explained, true); i++ {
		if means(c.name.word(i), "target") {
			c.accessory = 1
		}
	}
}

func (c *candidate) compareModels(q *query, askedCodes []span, fields []text) {
	for _, code := range askedCodes {
		for _, field := range fields {
			c.model = max(c.model, shareOfCode(q.spell(code), field))
		}
	}
	for _, field := range fields {
		for _, code := range field.codes() {
			spelled := field.spell(code)
			if share := shareOfCode(spelled, q.text); share == 1 {
				c.whole = max(c.whole, min(1, float64(len(spelled))/6))
			}
			for _, asked := range askedCodes {
				if areSiblings(spelled, q.spell(asked)) {
					c.rival = 1
				}
			}
		}
	}
	if c.model == 1 {
		c.rival = 0
	}
}

// shareOfCode measures the longest piece of a model number that t has, if the
// piece holds a whole number. Shops add and drop letters at both ends, for
// colours and regions, but other digits mean another product.
func shareOfCode(code string, t text) float64 {
	best := 0
	for _, a := range t.atoms {
		if a.kind != digits {
			continue
		}
		number := t.compact[a.from:a.to]
		at := strings.Index(code, number)
		if at < 0 {
			continue
		}
		left, right := 0, len(number)
		for left < at && left < a.from && code[at-left-1] == t.compact[a.from-left-1] {
			left++
		}
		for at+right < len(code) && a.from+right < len(t.compact) && code[at+right] == t.compact[a.from+right] {
			right++
		}
		if !splitsNumber(code, at-left) && !splitsNumber(code, at+right) {
			best = max(best, left+right)
		}
	}
	if best < min(3, len(code)) {
		return 0
	}
	return float64(best) / float64(len(code))
}

func splitsNumber(code string, at int) bool {
	return at > 0 && at < len(code) && kindOf(rune(code[at-1])) == digits && kindOf(rune(code[at])) == digits
}

// areSiblings reports whether two model numbers start alike and then part.
func areSiblings(a, b string) bool {
	return a[:min(2, len(a))] == b[:min(2, len(b))] && !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a)
}

// A trigramTable numbers the runs of three characters in some texts.
type trigramTable struct {
	numbers map[uint64]int32
	// holders counts the texts that have each, and latest is the last of them, from 1.
	holders, latest []int32
	texts           int32
}

// add returns the numbers of a text's distinct trigrams.
func (table *trigramTable) add(t text) []int32 {
	table.texts++
	found := make([]int32, 0, len(t.compact))
	for _, chunk := range t.chunks() {
		window, count := uint64(' '), 1
		for _, r := range t.spell(chunk) + " " {
			window = (window<<21 | uint64(r)) & (1<<63 - 1)
			if count++; count < 3 {
				continue
			}
			n, known := table.numbers[window]
			if !known {
				n = int32(len(table.holders))
				table.numbers[window], table.holders, table.latest = n, append(table.holders, 0), append(table.latest, 0)
			}
			if table.latest[n] != table.texts {
				table.latest[n], found = table.texts, append(found, n)
				table.holders[n]++
			}
		}
	}
	return found
}

// compareLetters takes the cosine of trigram vectors. A trigram weighs by its
// rarity among the candidates, which favours what tells them apart.
func compareLetters(asked text, candidates []*candidate) {
	table := trigramTable{numbers: make(map[uint64]int32, 12*len(candidates))}
	wanted := table.add(asked) // they take the first numbers
	clear(table.holders)
	trigrams := make([][]int32, len(candidates))
	for i, c := range candidates {
		trigrams[i] = table.add(c.name)
	}
	squares := make([]float64, len(candidates)+1)
	for count := range squares {
		weight := 1 + math.Log(float64(len(candidates)+1)/float64(count+1))
		squares[count] = weight * weight
	}
	var wantedNorm float64
	for _, n := range wanted {
		wantedNorm += squares[table.holders[n]]
	}
	for i, c := range candidates {
		var shared, norm float64
		for _, n := range trigrams[i] {
			square := squares[table.holders[n]]
			if norm += square; int(n) < len(wanted) {
				shared += square
			}
		}
		if shared > 0 {
			c.letters = shared / math.Sqrt(norm*wantedNorm)
		}
	}
}
