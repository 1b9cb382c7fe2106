package search

import (
	"context"
	"slices"
	"strings"
)

// groupedDepth is how many matches are read at least to sort groups by price.
// A product's cheapest offer may have a name that does not match; with more
// matches than this, such a product may come later than its price says.
const groupedDepth = 2000

// sortedHits returns the page in the order of prices, where the pool holds every match.
func (p *pool) sortedHits(ctx context.Context, matches []*candidate) ([]Hit, bool, error) {
	hits, err := p.withOtherOffers(ctx, p.options.hitsOf(matches, map[int64]bool{}), false)
	sortHits(hits, byPrice(currenciesOf(offersOf(matches)), p.options.Sort))
	hits, more := cut(p.options, hits, 0)
	return hits, more, err
}

func sortHits(hits []Hit, compare func(a, b Offer) int) {
	slices.SortFunc(hits, func(a, b Hit) int { return compare(a.Offers[0], b.Offers[0]) })
}

// extremeHits is sortedHits for more matches. It reads ever more of them, from
// the cheap or the dear end, and lists the hits that nothing unread can precede.
func (p *pool) extremeHits(ctx context.Context) ([]Hit, bool, error) {
	wanted := p.options.Offset + p.options.Limit + 1
	depth := wanted
	if p.options.Group {
		depth = groupedDepth
	}
	currencies := currenciesOf(p.offers)
	var listed, waiting []Hit
	for seen := map[int64]bool{}; len(listed) < wanted; depth *= 2 {
		offers, err := p.extremes(ctx, &currencies, depth)
		if err != nil {
			return nil, false, err
		}
		var found []Hit
		for _, offer := range p.options.firsts(offers, seen) {
			found = append(found, Hit{[]Offer{offer}, 0, 1})
		}
		if found, err = p.withOtherOffers(ctx, found, true); err != nil {
			return nil, false, err
		}
		compare := byPrice(currencies, p.options.Sort)
		waiting = append(waiting, found...)
		if sortHits(waiting, compare); len(offers) < depth {
			listed = append(listed, waiting...)
			break
		}
		for last := slices.MaxFunc(offers, compare); len(waiting) > 0 && compare(waiting[0].Offers[0], last) <= 0; {
			listed, waiting = append(listed, waiting[0]), waiting[1:]
		}
	}
	hits, more := cut(p.options, listed, 0)
	return hits, more, p.fillIn(ctx, hits)
}

// extremes returns the first matches in the order of prices, in brief. It adds
// to the currencies only once those that are known have run out.
func (p *pool) extremes(ctx context.Context, currencies *[]string, limit int) (offers []Offer, err error) {
	for i := 0; len(offers) < limit; i++ {
		if i == len(*currencies) {
			if *currencies, err = p.withOtherCurrencies(ctx, *currencies); err != nil {
				return nil, err
			}
		}
		if i == len(*currencies) {
			s := p.selection(p.query.allWords(), Stored, limit-len(offers))
			s.Brief, s.Unpriced = true, true
			unpriced, err := p.query.census.index.Find(ctx, s)
			return append(offers, unpriced...), err
		}
		more, err := p.extremesIn(ctx, (*currencies)[i], limit-len(offers))
		if err != nil {
			return nil, err
		}
		offers = append(offers, more...)
	}
	return offers, nil
}

// fillIn reads the brief offers of some hits in full, and scores the hits.
func (p *pool) fillIn(ctx context.Context, hits []Hit) error {
	var brief []Offer
	for _, hit := range hits {
		brief = append(brief, hit.Offers...)
	}
	offers, err := p.read(ctx, brief)
	full := map[int64]*candidate{}
	for _, c := range rank(p.query, offers) {
		full[c.ID] = c
	}
	for i, hit := range hits {
		for n, offer := range hit.Offers {
			if c := full[offer.ID]; c != nil {
				hit.Offers[n], hits[i].Score = c.Offer, max(hits[i].Score, c.score)
			}
		}
	}
	return err
}

// withOtherCurrencies adds the currencies of the matches beyond the pool.
func (p *pool) withOtherCurrencies(ctx context.Context, found []string) ([]string, error) {
	if p.options.Currency != "" {
		return []string{p.options.Currency}, nil
	}
	index := p.query.census.index
	stored, err := index.Words(ctx, nil, []string{currencyMarker}, 1000)
	if err != nil {
		return nil, err
	}
	for {
		var others []Condition
		for _, term := range stored {
			if !slices.ContainsFunc(found, func(code string) bool { return inCurrency(code).Term == term }) {
				others = append(others, Condition{Term: term})
			}
		}
		if others == nil {
			return found, nil
		}
		s := p.selection(allOf(p.query.allWords(), anyOf(others...)), Relevance, poolSize)
		s.MinPrice, s.Brief = "0", true
		offers, err := index.Find(ctx, s)
		more := slices.DeleteFunc(currenciesOf(offers), func(code string) bool { return slices.Contains(found, code) })
		if found = append(found, more...); err != nil || len(more) == 0 {
			return found, err
		}
	}
}

// soleCurrency finds the currency that price bounds without one must mean.
func soleCurrency(ctx context.Context, q *query, options Options) (string, error) {
	p, err := gather(ctx, q, Options{Shops: options.Shops, Gone: options.Gone, Sort: Cheapest})
	if err != nil {
		return "", err
	}
	var currencies []string
	if p.overflowed {
		currencies, err = p.withOtherCurrencies(ctx, currenciesOf(p.offers))
	} else {
		currencies = currenciesOf(offersOf(p.matches()))
	}
	if err != nil || len(currencies) == 0 {
		return "", err
	}
	if len(currencies) > 1 {
		return "", badOption("the matches are priced in several currencies (%s): set the currency that the price limit is in",
			strings.Join(currencies, ", "))
	}
	return currencies[0], nil
}
