package search

import (
	"context"
	"slices"
)

// blockSize is how many of the hits after the pool's are ranked together. The
// pool and the blocks do not depend on the page that is asked for, so pages
// neither skip nor repeat a hit.
const blockSize = 1000

// A Hit is one result: an offer or, when grouping, those offers of one product
// that pass the filters, whether or not their own names match. The cheapest
// that can be bought comes first.
type Hit struct {
	Offers []Offer
	Score  float64
	// OfferCount counts the offers that the filters refuse too.
	OfferCount int
}

// subject is what two offers share if they make one hit.
func (o Options) subject(offer Offer) int64 {
	if o.Group {
		return offer.Group
	}
	return offer.ID
}

// firsts keeps the first offer of each hit that is not yet among those seen.
func (o Options) firsts(offers []Offer, seen map[int64]bool) (firsts []Offer) {
	for _, offer := range offers {
		if subject := o.subject(offer); !seen[subject] {
			seen[subject] = true
			firsts = append(firsts, offer)
		}
	}
	return firsts
}

// hitsOf makes a hit of the best candidate of each subject not yet seen.
func (o Options) hitsOf(ranked []*candidate, seen map[int64]bool) (hits []Hit) {
	for _, c := range ranked {
		if subject := o.subject(c.Offer); !seen[subject] {
			seen[subject] = true
			hits = append(hits, Hit{[]Offer{c.Offer}, c.score, 1})
		}
	}
	return hits
}

// cut returns the page of a list whose first item has the given place, and
// whether more follows.
func cut[T any](o Options, list []T, first int) (page []T, more bool) {
	from, to := o.Offset-first, o.Offset+o.Limit-first
	return list[min(max(from, 0), len(list)):min(max(to, 0), len(list))], len(list) > to
}

// bestHits returns the page in the order of relevance.
func (p *pool) bestHits(ctx context.Context, matches []*candidate) (hits []Hit, more bool, err error) {
	seen := map[int64]bool{}
	pooled := p.options.hitsOf(matches, seen)
	if hits, more = cut(p.options, pooled, 0); p.overflowed && !more {
		var later []Hit
		if later, more, err = p.laterHits(ctx, seen); err != nil {
			return nil, false, err
		}
		hits = append(hits, later...)
	}
	hits, err = p.withOtherOffers(ctx, hits, false)
	return hits, more, err
}

// laterHits returns the part of the page that follows the pool's hits.
func (p *pool) laterHits(ctx context.Context, seen map[int64]bool) ([]Hit, bool, error) {
	pooled := len(seen)
	skipped := max(p.options.Offset-pooled, 0) / blockSize * blockSize
	wanted := (p.options.Offset + p.options.Limit - pooled + blockSize - 1) / blockSize * blockSize
	var later []Offer
	for s := p.selection(p.query.allWords(), Stored, wanted+len(p.offers)+1); len(later) <= wanted; s.Limit *= 2 {
		s.Brief = true
		offers, err := p.query.census.index.Find(ctx, s)
		if err != nil {
			return nil, false, err
		}
		slices.SortFunc(offers, oldestFirst)
		if later = append(later, p.options.firsts(offers, seen)...); len(offers) < s.Limit {
			break
		}
	}
	var hits []Hit
	for block := range slices.Chunk(later[min(skipped, len(later)):min(wanted, len(later))], blockSize) {
		offers, err := p.read(ctx, block)
		if err != nil {
			return nil, false, err
		}
		hits = append(hits, p.options.hitsOf(rank(p.query, offers), map[int64]bool{})...)
	}
	hits, more := cut(p.options, hits, pooled+skipped)
	return hits, more || len(later) > wanted, nil
}

// read returns brief offers in full, in no set order.
func (p *pool) read(ctx context.Context, brief []Offer) ([]Offer, error) {
	if len(brief) == 0 {
		return nil, nil
	}
	ids := make([]int64, len(brief))
	for i, offer := range brief {
		ids[i] = offer.ID
	}
	return p.query.census.index.Find(ctx, Selection{IDs: ids, Gone: true})
}

// withOtherOffers gives each hit the rest of its group, when grouping.
func (p *pool) withOtherOffers(ctx context.Context, hits []Hit, brief bool) ([]Hit, error) {
	if !p.options.Group || len(hits) == 0 {
		return hits, nil
	}
	groups := make([]int64, len(hits))
	for i, hit := range hits {
		groups[i] = hit.Offers[0].Group
	}
	offers, err := p.query.census.index.Find(ctx, Selection{Groups: groups, Gone: p.options.Gone, Brief: brief})
	members := map[int64][]Offer{}
	for _, offer := range offers {
		members[offer.Group] = append(members[offer.Group], offer)
	}
	for i, group := range groups {
		all := len(members[group])
		// A crawl may have changed the group since the hit was found.
		if passed := slices.DeleteFunc(members[group], func(o Offer) bool { return !p.options.admits(o) }); len(passed) > 0 {
			sortOffers(passed)
			hits[i].Offers, hits[i].OfferCount = passed, all
		}
	}
	return hits, err
}

// OffersOf returns every shop's offer of the same product as one offer, in the
// order of a Hit.
func OffersOf(ctx context.Context, index Index, offer Offer, gone bool) ([]Offer, error) {
	offers, err := index.Find(ctx, Selection{Groups: []int64{offer.Group}, Gone: gone})
	sortOffers(offers)
	return offers, err
}
