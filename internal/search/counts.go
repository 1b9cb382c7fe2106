package search

import (
	"cmp"
	"context"
	"slices"
)

// smallCatalogue is the most products that every search can afford to count.
const smallCatalogue = 20_000

// A Tally counts the matching offers of one shop in one currency.
type Tally struct {
	// Currency is "" for offers without a price.
	Shop, Currency string
	// Within counts those that meet the price bounds too.
	Offers, Within int
}

// A Count says how many matching offers a shop or a currency has.
type Count struct {
	Name   string `json:"name"`
	Offers int    `json:"offers"`
}

// Counts say what each filter would leave. A shop's count heeds the currency
// and the price bounds, and a currency's the shops.
type Counts struct {
	Shops      []Count `json:"shops"`
	Currencies []Count `json:"currencies"`
}

// count lifts the filters, or choosing one shop would hide the others.
func count(ctx context.Context, q *query, options Options) (*Counts, error) {
	p, err := gather(ctx, q, Options{Gone: options.Gone, Sort: Cheapest})
	if err != nil {
		return nil, err
	}
	var tallies []Tally
	if p.overflowed {
		tallies, err = q.census.index.Tally(ctx, Selection{
			Where: q.allWords(), MinPrice: options.MinPrice, MaxPrice: options.MaxPrice, Gone: options.Gone,
		})
	} else {
		tallies = options.tally(offersOf(p.matches()))
	}
	shops, currencies := map[string]int{}, map[string]int{}
	for _, t := range tallies {
		if shops[t.Shop] += 0; options.Currency == "" || options.Currency == t.Currency {
			shops[t.Shop] += t.Within
		}
		if currencies[t.Currency] += 0; options.admitsShop(t.Shop) {
			currencies[t.Currency] += t.Offers
		}
	}
	return &Counts{commonestFirst(shops), commonestFirst(currencies)}, err
}

func (o Options) tally(offers []Offer) []Tally {
	tallies := make([]Tally, len(offers))
	for i, offer := range offers {
		tallies[i] = Tally{Shop: offer.Shop, Offers: 1}
		if offer.Price != "" {
			tallies[i].Currency = currencyOf(offer)
		}
		if o.admitsPrice(offer.Price) {
			tallies[i].Within = 1
		}
	}
	return tallies
}

// sellers lists the shops and currencies of the matches or, where there are too
// many to count, of those that were read.
func (p *pool) sellers(ctx context.Context, read []Offer) (shops, currencies []string, err error) {
	tallies := p.options.tally(read)
	if p.overflowed && p.query.census.size <= smallCatalogue {
		tallies, err = p.query.census.index.Tally(ctx, p.selection(p.query.allWords(), Relevance, 0))
	}
	byShop, byCurrency := map[string]int{}, map[string]int{}
	for _, t := range tallies {
		if t.Within > 0 {
			byShop[t.Shop] += t.Within
			byCurrency[t.Currency] += t.Within
		}
	}
	return namesOf(commonestFirst(byShop)), namesOf(commonestFirst(byCurrency)), err
}

func commonestFirst(counts map[string]int) []Count {
	sorted := []Count{}
	for name, offers := range counts {
		if name != "" {
			sorted = append(sorted, Count{name, offers})
		}
	}
	slices.SortFunc(sorted, func(a, b Count) int { return cmp.Or(descending(a.Offers, b.Offers), cmp.Compare(a.Name, b.Name)) })
	return sorted
}

func namesOf(counts []Count) (names []string) {
	for _, c := range counts {
		names = append(names, c.Name)
	}
	return names
}
