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

// extremesIn returns the cheapest or dearest matches in one currency, in brief.
func (p *pool) extremesIn(ctx context.Context, code string, limit int) ([]Offer, error) {
	find := func(currency Condition) ([]Offer, error) {
		anyCurrency := *p
		anyCurrency.options.Currency = "" // the bands imply it, and its own term is slow to intersect
		s := anyCurrency.selection(allOf(p.query.allWords(), currency), p.options.Sort, limit)
		s.Brief = true
		return p.query.census.index.Find(ctx, s)
	}
	if bands := p.outermostBands(code, limit); bands != nil {
		if offers, err := find(anyOf(bands...)); err != nil || len(offers) == limit {
			return offers, err
		}
	}
	return find(inCurrency(code))
}

// outermostBands guesses from the earliest stored matches which bands hold
// enough. It returns nil where that would take most of them.
func (p *pool) outermostBands(code string, wanted int) (terms []Condition) {
	const margin = 3
	var bands []int
	var lastID int64
	for _, offer := range p.offers {
		if band := PriceBand(offer.Price); band >= 0 && currencyOf(offer) == code {
			bands = append(bands, band)
		}
		lastID = max(lastID, offer.ID)
	}
	// Each of the earliest stands for as many matches as there are products for each one passed.
	rank := 1 + int(margin*int64(wanted)*lastID/int64(max(p.query.census.size, 1)))
	if 2*rank >= len(bands) {
		return nil
	}
	slices.Sort(bands)
	first, last := 0, bands[rank]
	if p.options.Sort == Dearest {
		first, last = bands[len(bands)-1-rank], bandCount-1
	}
	for band := first; band <= last; band++ {
		terms = append(terms, Condition{Term: bandTerm(code, band)})
	}
	return terms
}
