package search

import (
	"context"
	"slices"
	"strings"
)

// nearEnough is how much of the best match's words another needs, where none has them all.
const nearEnough = 0.75

// A Result is one page of hits.
type Result struct {
	Hits []Hit
	// More says that a greater offset has further hits.
	More bool
	// Partial says that no product has every word, so the hits are the nearest.
	Partial bool
	// Shops and Currencies are those of the matches, commonest first. In a
	// large catalogue they are those of the best ones.
	Shops, Currencies []string
	// Counts is nil unless the options ask for it.
	Counts *Counts
}

// Search ranks the products of an index. Any text is a valid query, and a
// blank one matches everything. A mistake in options is an *OptionError.
func Search(ctx context.Context, index Index, typed string, options Options) (Result, error) {
	options, err := options.normalise()
	if err != nil {
		return Result{}, err
	}
	q, err := newQuery(ctx, index, typed)
	if err != nil || len(q.atoms) == 0 && strings.TrimSpace(typed) != "" {
		return Result{}, err
	}
	if options.bounded() && options.Currency == "" {
		if options.Currency, err = soleCurrency(ctx, q, options); err != nil {
			return Result{}, err
		}
	}
	p, err := gather(ctx, q, options)
	if err != nil {
		return Result{}, err
	}
	result, err := p.page(ctx)
	if err == nil && options.Counts {
		result.Counts, err = count(ctx, q, options)
	}
	return result, err
}

// page groups, sorts and cuts the matches.
func (p *pool) page(ctx context.Context) (result Result, err error) {
	read := p.offers
	if p.overflowed && p.options.Sort != Relevance {
		result.Hits, result.More, err = p.extremeHits(ctx)
	} else {
		matches := p.matches()
		if len(matches) == 0 {
			return result, nil
		}
		read, result.Partial = offersOf(matches), !slices.ContainsFunc(matches, isComplete)
		arrange := p.sortedHits
		if p.options.Sort == Relevance {
			arrange = p.bestHits
		}
		result.Hits, result.More, err = arrange(ctx, matches)
	}
	if err != nil {
		return result, err
	}
	result.Partial = result.Partial || !p.query.allKnown()
	result.Shops, result.Currencies, err = p.sellers(ctx, read)
	return result, err
}

func isComplete(c *candidate) bool { return c.complete }

func offersOf(candidates []*candidate) []Offer {
	offers := make([]Offer, len(candidates))
	for i, c := range candidates {
		offers[i] = c.Offer
	}
	return offers
}

func (q *query) allKnown() bool {
	for i := range q.atoms {
		if q.reach(i) == 0 && !q.isFiller(i) {
			return false
		}
	}
	return true
}

// matches ranks the pool and keeps what answers the query: the products with
// every word and any that rank above them all, or else the nearest ones.
func (p *pool) matches() []*candidate {
	ranked := slices.DeleteFunc(rank(p.query, p.offers), func(c *candidate) bool { return !c.anchored })
	if len(ranked) == 0 {
		return nil
	}
	if first := slices.IndexFunc(ranked, isComplete); first >= 0 {
		rest := slices.DeleteFunc(ranked[first:], func(c *candidate) bool { return !c.complete })
		return ranked[:first+len(rest)]
	}
	least := nearEnough * ranked[0].words
	return slices.DeleteFunc(ranked, func(c *candidate) bool { return c.words < least })
}
