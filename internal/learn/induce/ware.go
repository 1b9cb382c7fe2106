package induce

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
)

// findWares returns what the product finder is sure that a listing sells, in the order of the prices.
func (s *sheet) findWares(p page.Page) []product.Item {
	if s.Doc.Whole().Len() > maxPageElements {
		return nil
	}
	found, err := product.Find(p, nil, product.Options{})
	if err != nil || found.Kind != product.Listing {
		return nil
	}
	slices.SortStableFunc(found.Items, func(a, b product.Item) int { return a.PriceAt - b.PriceAt })
	return slices.DeleteFunc(found.Items, func(it product.Item) bool { return it.PriceAt < 0 || it.Confidence < weights.sureWare })
}

// wareIn returns the one product whose price stands in the elements from up to to, or nil.
func (s *sheet) wareIn(from, to int) *product.Item {
	before := func(offset int) int {
		n, _ := slices.BinarySearchFunc(s.wares(), offset, func(it product.Item, offset int) int { return s.Doc.Whole().Offset(it.PriceAt) - offset })
		return n
	}
	if start, end := s.Doc.Extent(from, to); before(end) == before(start)+1 {
		return &s.wares()[before(start)]
	}
	return nil
}

// givesWares is 1 where the records are just the products of the page, one each.
func (c *candidate) givesWares() float64 {
	both := 0
	for n, start := range c.Starts {
		if c.wareIn(start, c.Ends[n]) != nil {
			both++
		}
	}
	return math.Pow(ratio(2*both, len(c.Starts)+len(c.wares())), 2)
}

// overlaps reports whether a text shares bytes with an element of the page as the finder scanned it.
func (p *spot) overlaps(scanned int) bool {
	if scanned < 0 || p.attr != "" {
		return false
	}
	whole := p.unit.Doc.Whole()
	start, end := p.unit.Doc.Extent(p.from, p.to)
	return start < whole.Offset(whole.OuterEnd(scanned)) && whole.Offset(scanned) < end
}

// amountIn returns the digits of a text's first price, which are the same wherever its decimal mark is taken to be.
func amountIn(text string) string {
	found := money.Find(text, money.Hints{})
	if at := slices.IndexFunc(found, func(m money.Found) bool { return m.Marked }); at >= 0 {
		text = found[at].Amount
	} else if lexicon.HasLetter(text) || len(found) == 0 {
		return text
	}
	return strings.Trim(digitsOf(text), "0")
}

// markWares tells the fields of a shop's items apart by what the product finder
// says of them, as it knows a price from a former one, a rate and a fee.
func (s *scope) markWares() {
	if !slices.ContainsFunc(s.fields, func(f *field) bool { return f.price > 0.5 || f.holdsPrices() }) {
		return
	}
	wares, known := make([]*product.Item, len(s.units)), 0
	for i, u := range s.units {
		if wares[i] = u.wareIn(u.lo, u.hi); wares[i] != nil {
			known++
		}
	}
	if 2*known <= len(s.units) {
		return
	}
	giving := func(f *field, amount func(*product.Item) string) int {
		return countIf(s.units, func(u *unit) bool {
			it, c := wares[u.index], f.cells[u.index]
			return it != nil && amount(it) != "" && f.list == nil && len(c.values) == 1 && amountIn(c.values[0]) == amountIn(amount(it))
		})
	}
	priced := func(f *field) int { return giving(f, func(it *product.Item) string { return it.Price }) }
	price := slices.MaxFunc(s.fields, func(a, b *field) int {
		return cmp.Or(priced(a)-priced(b), cmp.Compare(priceFit(&a.traits), priceFit(&b.traits)))
	})
	if priced(price) < known {
		if f := s.priceField(wares); f != nil && priced(f) > priced(price) {
			price = f
			s.fields = append(slices.DeleteFunc(s.fields, f.hasAmountsOf), f)
			s.findPositions()
		}
	}
	if ratio(priced(price), known) < 0.8 {
		return
	}
	price.offered = 1
	for _, f := range s.fields {
		f.wareName = f.shareOf(func(p *spot) bool { it := wares[p.unit.index]; return it != nil && p.overlaps(it.NameAt) })
		if f != price && f.named < fromLabel && !layout.NamesFormerPrice(f.name) && 3*giving(f, func(it *product.Item) string { return it.ListPrice }) > 2*f.filled() {
			f.name, f.named = "old_price", fromRole
		}
	}
}

// priceField returns a field for the prices that the finder chose, or nil. It
// may take several ways: a reduced price is tried first, and then the usual one.
func (s *scope) priceField(wares []*product.Item) *field {
	f := &field{scope: s, cells: make([]cell, len(s.units)), plays: "price"}
	for ways := -1; len(f.ways) > ways; {
		ways = len(f.ways)
		s.fillGaps(f, func(u *unit) *spot {
			it := wares[u.index]
			if at := slices.IndexFunc(u.spots, func(p *spot) bool { return it != nil && p.overlaps(it.PriceAt) && lexicon.HasDigit(p.text) }); at >= 0 {
				return u.spots[at]
			}
			return nil
		})
	}
	if f.plays = ""; f.ways == nil {
		return nil
	}
	s.describe(f)
	return f
}

// hasAmountsOf reports whether the price is all that another field ever says.
func (f *field) hasAmountsOf(other *field) bool {
	for i, c := range other.cells {
		if c.filled() && (len(c.values) > 1 || !f.cells[i].filled() || amountIn(c.values[0]) != amountIn(f.cells[i].values[0])) {
			return false
		}
	}
	return other.list == nil
}
