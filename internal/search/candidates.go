package search

import (
	"cmp"
	"context"
	"slices"
)

const (
	// poolSize is how many products each way of looking brings to the ranker.
	poolSize = 101
	// maxRequired is how many atoms the database intersects. More seldom
	// narrow the result, and the ranker checks them all.
	maxRequired = 8
)

// A pool gathers the products that are worth ranking.
type pool struct {
	query   *query
	options Options
	offers  []Offer
	held    map[int64]bool
	// overflowed says that more products have every word than were read.
	overflowed bool
}

// gather looks for products with every word, then for those with the rare
// words, then for those with ever fewer of the common ones.
func gather(ctx context.Context, q *query, options Options) (*pool, error) {
	p := &pool{query: q, options: options, held: map[int64]bool{}}
	atoms := q.atomsByReach()
	if len(atoms) == 0 && len(q.atoms) > 0 {
		return p, nil
	}
	found, err := p.addComplete(ctx, atoms)
	if p.overflowed = found >= poolSize; err != nil || p.overflowed {
		return p, err
	}
	if len(atoms) == 0 {
		return p, nil
	}
	if found > 0 && (len(atoms) <= maxRequired || q.hasComplete(p.offers)) {
		// A product that lacks a word must rank above all of these, which only the likeliest can.
		ids := p.idsByRareTerms()
		return p, p.addInOrder(ctx, ids[:min(len(ids), poolSize/4)])
	}
	if refused, err := p.filtersRefuse(ctx); refused || err != nil {
		return &pool{query: q, options: options}, err
	}
	if err := p.addInOrder(ctx, p.idsByRareTerms()); err != nil || found > 0 {
		return p, err
	}
	return p, p.addByCommonTerms(ctx, atoms)
}

func (q *query) hasComplete(offers []Offer) bool {
	return slices.ContainsFunc(rank(q, offers), isComplete)
}

// filtersRefuse reports whether there is a product with every word outside the
// filters. Refusing what was asked for must not bring up others.
func (p *pool) filtersRefuse(ctx context.Context) (bool, error) {
	if !p.options.bounded() && p.options.Currency == "" && p.options.Shops == nil {
		return false, nil
	}
	offers, err := p.query.census.index.Find(ctx, Selection{Where: p.query.everyWord(), Gone: p.options.Gone, Limit: 10})
	return p.query.hasComplete(offers), err
}

// atomsByReach lists the distinct atoms that a complete match needs, rarest first.
func (q *query) atomsByReach() []int {
	var atoms []int
	for i := range q.atoms {
		if q.requires(i) && !slices.ContainsFunc(atoms, func(j int) bool { return q.word(i) == q.word(j) }) {
			atoms = append(atoms, i)
		}
	}
	slices.SortStableFunc(atoms, func(i, j int) int { return cmp.Compare(q.reach(i), q.reach(j)) })
	return atoms
}

func (q *query) conditions(atoms []int) []Condition {
	conditions := make([]Condition, len(atoms))
	for n, i := range atoms {
		conditions[n] = q.condition(i)
	}
	return conditions
}

// everyWord selects the products that have the rarest of the required words.
func (q *query) everyWord() Condition { return q.rarestWords(maxRequired) }

// allWords is everyWord for matches that the ranker will not check.
func (q *query) allWords() Condition { return q.rarestWords(maxQueryAtoms) }

func (q *query) rarestWords(most int) Condition {
	atoms := q.atomsByReach()
	return allOf(q.conditions(atoms[:min(len(atoms), most)])...)
}

// addComplete adds products with every word, and says how many it has seen.
// Where only some of many can be read, it prefers short names: the one that
// says little besides the query is the likeliest answer.
func (p *pool) addComplete(ctx context.Context, atoms []int) (int, error) {
	every := p.query.everyWord()
	if len(atoms) == 0 || p.options.Sort != Relevance {
		return p.find(ctx, every)
	}
	// With common words alone, the short names will mostly fill the pool.
	common := p.query.reach(atoms[0]) >= 10*poolSize && p.options.Shops == nil
	if !common {
		if found, err := p.find(ctx, every); err != nil || found < poolSize {
			return found, err
		}
	}
	for _, marker := range []string{shortName, mediumName} {
		found, err := p.find(ctx, allOf(every, Condition{Term: marker}))
		if err != nil || found >= poolSize/2 && len(p.offers) >= poolSize {
			return len(p.offers), err
		}
	}
	if len(p.offers) < poolSize {
		return p.find(ctx, every)
	}
	return len(p.offers), nil
}

// idsByRareTerms scores the products whose ids the census has read anyway, and lists the best first.
func (p *pool) idsByRareTerms() []int64 {
	type scored struct {
		id    int64
		score float64
	}
	var found []scored
	places := map[int64]int{}
	for _, r := range p.query.readings {
		weight := r.strength * r.rarity / float64(len(r.terms))
		for _, term := range r.terms {
			for _, id := range p.query.census.terms[term].ids {
				if place, ok := places[id]; ok {
					found[place].score += weight
				} else if !p.held[id] {
					places[id], found = len(found), append(found, scored{id, weight})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b scored) int { return cmp.Or(descending(a.score, b.score), cmp.Compare(a.id, b.id)) })
	ids := make([]int64, len(found))
	for i, s := range found {
		ids[i] = s.id
	}
	return ids
}

// addInOrder adds the first of some products that pass the filters.
func (p *pool) addInOrder(ctx context.Context, ids []int64) error {
	// Filters may refuse any of them, so read on until enough have passed.
	for batch, wanted := poolSize, len(p.offers)+poolSize; len(ids) > 0 && len(p.offers) < wanted; batch *= 4 {
		batch = min(batch, len(ids))
		offers, err := p.query.census.index.Find(ctx, Selection{
			IDs: ids[:batch], MinPrice: p.options.MinPrice, MaxPrice: p.options.MaxPrice, Gone: p.options.Gone,
		})
		if err != nil {
			return err
		}
		offers = slices.DeleteFunc(offers, func(o Offer) bool { return !p.options.admits(o) })
		places := make(map[int64]int, batch)
		for place, id := range ids[:batch] {
			places[id] = place
		}
		slices.SortFunc(offers, func(a, b Offer) int { return cmp.Compare(places[a.ID], places[b.ID]) })
		p.add(offers[:min(len(offers), wanted-len(p.offers))])
		ids = ids[batch:]
	}
	return nil
}

// addByCommonTerms relaxes the query step by step, until enough is found.
func (p *pool) addByCommonTerms(ctx context.Context, atoms []int) error {
	common := slices.DeleteFunc(slices.Clone(atoms), func(i int) bool {
		return !slices.ContainsFunc(p.query.readings, func(r reading) bool {
			return r.covers(i) && !r.fragment && p.query.census.terms[r.terms[0]].ids == nil
		})
	})
	if p.outweighs(common) {
		return nil
	}
	conditions := p.query.conditions(common)
	var steps []Condition
	if len(common) > 0 && len(common) < len(atoms) {
		steps = append(steps, allOf(conditions[:min(len(conditions), maxRequired)]...))
	}
	for _, count := range []int{4, 3, 2} {
		if count <= len(conditions) {
			steps = append(steps, allButOne(conditions[:count]))
		}
	}
	for _, step := range steps {
		if found, err := p.find(ctx, step); err != nil || found >= poolSize/10 {
			return err
		}
	}
	return nil
}

// outweighs reports whether the pool has a match so near that a product with
// only these atoms would not be shown beside it.
func (p *pool) outweighs(atoms []int) bool {
	const likeliest = 5
	var theirs, all float64
	for i, weight := range p.query.weights {
		if all += weight; slices.Contains(atoms, i) {
			theirs += weight
		}
	}
	ranked := rank(p.query, p.offers[:min(len(p.offers), likeliest)])
	return len(ranked) > 0 && theirs/all < nearEnough*ranked[0].words
}

func allButOne(conditions []Condition) Condition {
	var options []Condition
	for i := range conditions {
		options = append(options, allOf(slices.Delete(slices.Clone(conditions), i, i+1)...))
	}
	return anyOf(options...)
}

// find adds the products that meet a condition and the filters, and says how
// many the database returned.
func (p *pool) find(ctx context.Context, where Condition) (int, error) {
	offers, err := p.query.census.index.Find(ctx, p.selection(where, Relevance, poolSize))
	p.add(offers)
	return len(offers), err
}

// selection asks for the products that meet a condition and the filters.
func (p *pool) selection(where Condition, order Order, limit int) Selection {
	o := p.options
	return Selection{Where: o.narrow(where), MinPrice: o.MinPrice, MaxPrice: o.MaxPrice, Gone: o.Gone, Order: order, Limit: limit}
}

func (p *pool) add(offers []Offer) {
	for _, offer := range offers {
		if !p.held[offer.ID] {
			p.held[offer.ID] = true
			p.offers = append(p.offers, offer)
		}
	}
}
