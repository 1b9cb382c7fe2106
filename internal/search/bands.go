package search

import (
	"context"
	"math"
	"slices"
	"strconv"
)

// To sort by price, a database looks up the amount of every match. So each
// price is also indexed as a band, from one power of two to the next, and a
// search asks for the outermost bands first.
const bandCount = 32

// PriceBand returns the band that an Entry holds for a price, or -1 for no price.
func PriceBand(price string) int {
	amount, err := strconv.ParseFloat(price, 64)
	if err != nil {
		return -1
	}
	return min(math.Ilogb(max(amount, 1)), bandCount-1)
}

func bandTerm(code string, band int) string {
	return bandMarker + strconv.Itoa(band) + inCurrency(code).Term
}

// findExtremes is find for the cheapest or dearest matches in the pool's currency.
func (p *pool) findExtremes(ctx context.Context, earliest []Offer) (int, error) {
	if bands := p.outermostBands(earliest); bands != nil {
		banded := *p
		banded.options.Currency = "" // the bands imply it, and its own term is slow to intersect
		found, err := banded.find(ctx, allOf(p.query.everyWord(), anyOf(bands...)), p.options.Sort)
		if p.offers = banded.offers; err != nil || found == p.size {
			return found, err
		}
	}
	return p.find(ctx, p.query.everyWord(), p.options.Sort)
}

// outermostBands guesses from the earliest stored matches which bands will fill
// the pool. It returns nil where that would take most of them.
func (p *pool) outermostBands(earliest []Offer) (terms []Condition) {
	const margin = 3
	var bands []int
	var lastID int64
	for _, offer := range earliest {
		if band := PriceBand(offer.Price); band >= 0 && currencyOf(offer) == p.options.Currency {
			bands = append(bands, band)
		}
		lastID = max(lastID, offer.ID)
	}
	// Each of the earliest stands for as many matches as there are products for each one passed.
	rank := 1 + int(margin*int64(p.size)*lastID/int64(max(p.query.census.size, 1)))
	if 2*rank >= len(bands) {
		return nil
	}
	slices.Sort(bands)
	first, last := 0, bands[rank]
	if p.options.Sort == Dearest {
		first, last = bands[len(bands)-1-rank], bandCount-1
	}
	for band := first; band <= last; band++ {
		terms = append(terms, Condition{Term: bandTerm(p.options.Currency, band)})
	}
	return terms
}
