package search

import (
	"context"
	"hash/fnv"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/websift/websift/internal/record"
)

// An Offer is a stored product: one thing in one shop.
type Offer struct {
	ID int64
	// Group is the same for all offers of one product.
	Group int64
	Shop  string
	record.Product
	// Seen is when a page last showed it, and GoneAt when it was found missing.
	Seen, GoneAt time.Time
}

// An Index is a database's text index over the entries of its products.
type Index interface {
	// Postings returns for each term the ids of at most limit products that have it.
	Postings(ctx context.Context, terms []string, limit int) ([][]int64, error)
	// Words returns the stored words that are among exact, and at most limit
	// that begin with each of the prefixes.
	Words(ctx context.Context, exact, prefixes []string, limit int) ([]string, error)
	// Find returns the products that a Selection describes, in no set order.
	Find(ctx context.Context, selection Selection) ([]Offer, error)
	// Tally counts the products that meet a Selection's Where and Gone.
	Tally(ctx context.Context, selection Selection) ([]Tally, error)
}

// A Selection asks an Index for products.
type Selection struct {
	Where Condition
	// IDs or Groups, unless nil, replaces Where.
	IDs, Groups []int64
	// Gone adds the products that are gone, and Unpriced takes only those with no price.
	Gone, Unpriced bool
	// Brief needs only what filters, groups and sorts offers: no name or address.
	Brief bool
	// MinPrice and MaxPrice are inclusive decimals, or "" for no bound.
	MinPrice, MaxPrice string
	// Order decides which products fall within Limit. An order by price leaves
	// out those without one.
	Order Order
	// Limit is 0 for all.
	Limit int
}

// A Condition on a product's terms has at most one of its fields set. With none, all
// products meet it.
type Condition struct {
	Term     string
	All, Any []Condition
}

// Format writes the condition in a database's syntax. Terms hold no ASCII
// but letters, digits and ".", so they need no escaping between the quotes.
func (c Condition) Format(quote, and, or string) string {
	if c.Term != "" {
		return quote + c.Term + quote
	}
	operands, operator := c.All, and
	if c.Any != nil {
		operands, operator = c.Any, or
	}
	parts := make([]string, len(operands))
	for i, operand := range operands {
		parts[i] = operand.Format(quote, and, or)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, operator) + ")"
}

// IsZero reports whether all products meet the condition.
func (c Condition) IsZero() bool { return c.Term == "" && len(c.All)+len(c.Any) == 0 }

func allOf(conditions ...Condition) Condition {
	return Condition{All: slices.DeleteFunc(slices.Clone(conditions), Condition.IsZero)}
}

func anyOf(conditions ...Condition) Condition { return Condition{Any: conditions} }

// Markers are terms that say something about a product other than its words.
// No typed text yields one, because these signs separate atoms.
const (
	everyProduct   = "§"
	shopMarker     = "§s"
	currencyMarker = "§c"
	bandMarker     = "§b"
	shortName      = "§l1"
	mediumName     = "§l2"
	sampleMarker   = "¶"
)

func shopTerm(shop string) string {
	return shopMarker + strings.Map(func(r rune) rune {
		if r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return '·'
	}, shop[max(0, len(shop)-255):])
}

func currencyTerm(code string) string {
	return currencyMarker + strings.TrimPrefix(shopTerm(code), shopMarker)
}

// An Entry is what an Index stores for a product. Databases keep entries, so a
// change to the terms of a name needs a migration that writes them again.
type Entry struct {
	// Terms are sorted and distinct.
	Terms []string
	// Words are added to the index's vocabulary, which mends typos.
	Words []string
}

// NewEntry analyses a product's name, brand, SKU, shop, currency and price.
func NewEntry(shop string, p record.Product) Entry {
	entry := Entry{
		Terms: append(make([]string, 0, 32), everyProduct, currencyTerm(p.Currency)),
		Words: []string{currencyTerm(p.Currency)},
	}
	name := analyse(p.Name)
	for _, field := range []text{name, analyse(p.Brand), analyse(p.SKU)} {
		for _, s := range field.spans() {
			entry.Terms = append(entry.Terms, field.term(s))
		}
		for i, a := range field.atoms {
			if a.kind == letters && a.to-a.from >= minPart {
				entry.Words = append(entry.Words, field.word(i))
			}
		}
	}
	if level := sampleLevel(shop, p); level > 0 {
		plain := entry.Terms
		for ; level > 0; level-- {
			for _, term := range plain {
				entry.Terms = append(entry.Terms, sampled(term, level))
			}
		}
	}

	entry.Terms = append(entry.Terms, shopTerms(shop)...)
	if band := PriceBand(p.Price); band >= 0 {
		entry.Terms = append(entry.Terms, bandTerm(p.Currency, band))
	}
	switch {
	case len(name.atoms) <= 4:
		entry.Terms = append(entry.Terms, shortName)
	case len(name.atoms) <= 8:
		entry.Terms = append(entry.Terms, mediumName)
	}
	slices.Sort(entry.Terms)
	entry.Terms = slices.Compact(entry.Terms)
	return entry
}

// shopTerms lets "shop.example" select "eu.shop.example:8080" too.
func shopTerms(shop string) []string {
	terms := []string{shopTerm(shop)}
	host := shop
	if colon := strings.LastIndexByte(shop, ':'); colon > strings.LastIndexByte(shop, ']') {
		host = shop[:colon]
	}
	for {
		terms = append(terms, shopTerm(host))
		_, host, _ = strings.Cut(host, ".")
		if !strings.Contains(host, ".") {
			return terms
		}
	}
}

// sampleLevel says how many of the nested samples hold the product.
func sampleLevel(shop string, p record.Product) int {
	hash := fnv.New64a()
	hash.Write([]byte(shop + p.URL + p.Name))
	// FNV's low bits depend on few of the input's, so mix before taking them.
	bits := (hash.Sum64() * 0x9e3779b97f4a7c15) >> 32
	level := 0
	for ; level < sampleLevels && bits%sampleRatio == 0; level++ {
		bits /= sampleRatio
	}
	return level
}
