package search

import (
	"context"
	"slices"
	"strings"
)

// A Hit is one result: an offer or, when grouping, the offers of one product,
// cheapest first within each currency.
type Hit struct {
	Offers []Offer
	Score  float64
}

// A Result is one page of hits.
type Result struct {
	Hits []Hit
	// More says that a greater offset has further hits.
	More bool
	// Partial says that no product has every word, so the hits are the nearest.
	Partial bool
	// Shops and Currencies are those of the best matches, commonest first.
	Shops, Currencies []string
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
	matches, err := p.matches(ctx)
	if err != nil {
		return Result{}, err
	}
	var currencies []string
	if options.Sort != Relevance {
		if currencies, err = p.currencies(ctx, matches); err != nil {
			return Result{}, err
		}
		if matches, err = p.withExtremePrices(ctx, matches, currencies); err != nil {
			return Result{}, err
		}
	}
	return p.arrange(matches, currencies), nil
}

// arrange groups, sorts and cuts the matches.
func (p *pool) arrange(matches []*candidate, currencies []string) Result {
	q, options := p.query, p.options
	offers := offersOf(matches)
	result := Result{
		Shops:      commonestFirst(offers, func(o Offer) string { return o.Shop }),
		Currencies: currenciesOf(offers),
	}
	if len(matches) > 0 {
		result.Partial = !q.allKnown() || !slices.ContainsFunc(matches, isComplete)
	}
	end := options.Offset + options.Limit
	var hits []Hit
	switch {
	case options.Group && options.Sort == Relevance:
		hits = group(matches, end+1)
	case options.Group:
		hits = group(matches, len(matches))
	default:
		for i, c := range matches {
			hits = append(hits, Hit{offers[i : i+1 : i+1], c.score})
		}
	}
	if options.Sort != Relevance {
		compare := byPrice(currencies, options.Sort)
		slices.SortStableFunc(hits, func(a, b Hit) int { return compare(a.Offers[0], b.Offers[0]) })
	}
	result.More = len(hits) > end || options.Group && p.overflowed && len(hits) > options.Offset
	result.Hits = hits[min(options.Offset, len(hits)):min(end, len(hits))]
	return result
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
func (p *pool) matches(ctx context.Context) ([]*candidate, error) {
	ranked := slices.DeleteFunc(rank(p.query, p.offers), func(c *candidate) bool { return !c.anchored })
	if len(ranked) == 0 {
		return nil, nil
	}
	if first := slices.IndexFunc(ranked, isComplete); first >= 0 {
		rest := slices.DeleteFunc(ranked[first:], func(c *candidate) bool { return !c.complete })
		return ranked[:first+len(rest)], nil
	}
	if filtered := p.options.bounded() || p.options.Currency != "" || p.options.Shops != nil; filtered {
		// A filter that refuses the product asked for must not bring up others.
		refused, err := p.query.census.index.Find(ctx, Selection{Where: p.query.everyWord(), Order: Relevance, Limit: 10})
		if err != nil || slices.ContainsFunc(rank(p.query, refused), isComplete) {
			return nil, err
		}
	}
	least := 0.75 * ranked[0].words
	return slices.DeleteFunc(ranked, func(c *candidate) bool { return c.words < least }), nil
}

// currencies lists the currencies of all matches, also those beyond the pool.
func (p *pool) currencies(ctx context.Context, matches []*candidate) ([]string, error) {
	found := currenciesOf(offersOf(matches))
	if !p.overflowed || p.options.Currency != "" {
		return found, nil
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
		offers, err := index.Find(ctx, Selection{
			Where: p.options.narrow(allOf(p.query.everyWord(), anyOf(others...))), MinPrice: "0", Order: Relevance, Limit: p.size,
		})
		more := slices.DeleteFunc(currenciesOf(offers), func(code string) bool { return slices.Contains(found, code) })
		if found = append(found, more...); err != nil || len(more) == 0 {
			return found, err
		}
	}
}

// withExtremePrices asks the database for the cheapest or dearest matches,
// where there are more matches than the pool holds.
func (p *pool) withExtremePrices(ctx context.Context, matches []*candidate, currencies []string) ([]*candidate, error) {
	if !p.overflowed {
		return matches, nil
	}
	sorted := &pool{query: p.query, options: p.options, size: p.size, held: map[int64]bool{}}
	for _, code := range currencies {
		sorted.options.Currency = code
		found, err := sorted.findExtremes(ctx, p.offers)
		if err != nil {
			return nil, err
		}
		if found == p.size {
			return sorted.matches(ctx) // later currencies fall on later pages
		}
	}
	sorted.options = p.options
	sorted.add(p.offers) // for those without a price
	return sorted.matches(ctx)
}

// soleCurrency finds the currency that price bounds without one must mean.
func soleCurrency(ctx context.Context, q *query, options Options) (string, error) {
	p, err := gather(ctx, q, Options{Shops: options.Shops, Sort: Cheapest})
	if err != nil {
		return "", err
	}
	matches, err := p.matches(ctx)
	if err != nil {
		return "", err
	}
	currencies, err := p.currencies(ctx, matches)
	if err != nil || len(currencies) == 0 {
		return "", err
	}
	if len(currencies) > 1 {
		return "", badOption("the matches are priced in several currencies (%s): set the currency that the price limit is in",
			strings.Join(currencies, ", "))
	}
	return currencies[0], nil
}

// OffersOf returns every shop's offer of the same product as one offer,
// itself included, cheapest first within each currency.
func OffersOf(ctx context.Context, index Index, offer Offer) ([]Offer, error) {
	q, err := newQuery(ctx, index, offer.Name)
	if err != nil {
		return nil, err
	}
	p, err := gather(ctx, q, Options{loose: true})
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(p.offers, func(o Offer) bool { return o.ID == offer.ID })
	ranked := append([]*candidate{{Offer: offer, name: analyse(offer.Name)}}, rank(q, others)...)
	return group(ranked, 1)[0].Offers, nil
}
