package search

import (
	"context"
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
)

// memoryIndex is the plainest Index and Ledger. The store's suite tests the real ones.
type memoryIndex struct {
	offers   []Offer
	entries  []Entry
	postings map[string][]int64
	words    []string
	holders  map[int64][]int64
}

func (m *memoryIndex) add(shop string, p record.Product) {
	if m.postings == nil {
		m.postings, m.holders = map[string][]int64{}, map[int64][]int64{}
	}
	id := int64(len(m.offers))
	entry := NewEntry(shop, p)
	m.offers, m.entries = append(m.offers, Offer{ID: id, Group: id, Shop: shop, Product: p}), append(m.entries, entry)
	for _, term := range entry.Terms {
		m.postings[term] = append(m.postings[term], id)
	}
	for _, word := range entry.Words {
		if at, found := slices.BinarySearch(m.words, word); !found {
			m.words = slices.Insert(m.words, at, word)
		}
	}
}

func (m *memoryIndex) Postings(_ context.Context, terms []string, limit int) ([][]int64, error) {
	lists := make([][]int64, len(terms))
	for i, term := range terms {
		lists[i] = m.postings[term][:min(limit, len(m.postings[term]))]
	}
	return lists, nil
}

func (m *memoryIndex) Words(_ context.Context, exact, prefixes []string, limit int) ([]string, error) {
	var words []string
	for _, word := range exact {
		if _, found := slices.BinarySearch(m.words, word); found {
			words = append(words, word)
		}
	}
	for _, prefix := range prefixes {
		at, _ := slices.BinarySearch(m.words, prefix)
		for i := at; i < min(at+limit, len(m.words)) && strings.HasPrefix(m.words[i], prefix); i++ {
			words = append(words, m.words[i])
		}
	}
	return words, nil
}

func (m *memoryIndex) Find(_ context.Context, s Selection) ([]Offer, error) {
	ids := s.IDs
	if ids == nil {
		for id, entry := range m.entries {
			if s.Groups == nil && holds(s.Where, entry.Terms) || slices.Contains(s.Groups, m.offers[id].Group) {
				ids = append(ids, int64(id))
			}
		}
	}
	var offers []Offer
	for _, id := range ids {
		o := m.offers[id]
		switch {
		case o.Gone() && !s.Gone, s.Unpriced && o.Price != "":
		case o.Price == "" && (s.MinPrice != "" || s.MaxPrice != "" || s.Order == Cheapest || s.Order == Dearest):
		case s.MinPrice != "" && compareAmounts(o.Price, s.MinPrice) < 0:
		case s.MaxPrice != "" && compareAmounts(o.Price, s.MaxPrice) > 0:
		default:
			offers = append(offers, o)
		}
	}
	switch s.Order {
	case Cheapest:
		slices.SortStableFunc(offers, func(a, b Offer) int { return compareAmounts(a.Price, b.Price) })
	case Dearest:
		slices.SortStableFunc(offers, func(a, b Offer) int { return compareAmounts(b.Price, a.Price) })
	}
	if s.Limit > 0 {
		offers = offers[:min(len(offers), s.Limit)]
	}
	return offers, nil
}

func (m *memoryIndex) Tally(ctx context.Context, s Selection) ([]Tally, error) {
	offers, err := m.Find(ctx, Selection{Where: s.Where, Gone: s.Gone})
	return Options{MinPrice: s.MinPrice, MaxPrice: s.MaxPrice}.tally(offers), err
}

func (m *memoryIndex) Holders(_ context.Context, keys []int64, limit int) (map[int64][]Offer, error) {
	holders := map[int64][]Offer{}
	for _, key := range keys {
		for _, id := range m.holders[key][max(0, len(m.holders[key])-limit):] {
			holders[key] = append(holders[key], m.offers[id])
		}
	}
	return holders, nil
}

func (m *memoryIndex) Members(ctx context.Context, groups []int64) ([]Offer, error) {
	return m.Find(ctx, Selection{Groups: groups, Gone: true})
}

func (m *memoryIndex) Record(_ context.Context, groups map[int64]int64, filings []Filing) error {
	for id, group := range groups {
		m.offers[id].Group = group
	}
	for _, filing := range filings {
		m.holders[filing.Key] = sortedSet(append(m.holders[filing.Key], filing.ID))
	}
	return nil
}

func holds(c Condition, terms []string) bool {
	if c.Term != "" {
		_, found := slices.BinarySearch(terms, c.Term)
		return found
	}
	if c.Any != nil {
		return slices.ContainsFunc(c.Any, func(c Condition) bool { return holds(c, terms) })
	}
	return !slices.ContainsFunc(c.All, func(c Condition) bool { return !holds(c, terms) })
}
