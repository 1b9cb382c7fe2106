package search

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// groupWindow is how far down the ranking another offer of a product is looked
// for. It keeps grouping linear.
const groupWindow = 200

// An identity is what tells one product from another. Showing two things as
// one misleads a buyer more than showing one thing twice, so any doubt splits.
type identity struct {
	*candidate
	words    []string // sorted terms of the name's atoms
	codes    []string
	measures map[string][]string // the numbers before each unit
	colours  []string
	editions []string
	wearers  []string
	// isFor says that it names what it is for, as accessories do.
	isFor bool
}

func identify(c *candidate) *identity {
	id := &identity{candidate: c, measures: map[string][]string{}}
	name := c.name
	for i, a := range name.atoms {
		word := name.word(i)
		id.words = append(id.words, name.term(span{i, i + 1}))
		id.isFor = id.isFor || introducesTarget(word)
		switch word {
		case "black", "white", "silver", "gray", "red", "blue", "green", "yellow", "pink", "purple", "orange",
			"brown", "gold", "beige", "navy", "cyan", "magenta":
			id.colours = append(id.colours, word)
		case "grey":
			id.colours = append(id.colours, "gray")
		case "men", "mens", "women", "womens", "kids", "boys", "girls":
			id.wearers = append(id.wearers, strings.TrimSuffix(word, "s"))
		case "plus", "max", "ultra", "pro", "mini", "lite", "ii", "iii", "iv", "xs", "xl", "xxl",
			"refurbished", "renewed", "used", "bundle", "replacement":
			id.editions = append(id.editions, word)
		}
		if a.kind == letters && i > 0 && name.atoms[i-1].kind == digits && name.atoms[i-1].spaced {
			number, unit := measure(name.word(i-1), word)
			id.measures[unit] = append(id.measures[unit], number)
		}
	}
	for _, field := range []text{name, analyse(c.SKU)} {
		for _, code := range field.codes() {
			if spelled := field.spell(code); len(spelled) >= 5 {
				id.codes = append(id.codes, spelled)
			}
		}
	}
	for _, set := range []*[]string{&id.words, &id.editions} {
		slices.Sort(*set)
		*set = slices.Compact(*set)
	}
	return id
}

// measure gives an amount in the smallest of its like units, so that "1 kg"
// can be told from "500 g".
func measure(number, unit string) (string, string) {
	amount, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number, unit
	}
	switch unit {
	case "tb":
		amount, unit = amount*1000, "gb"
	case "kg":
		amount, unit = amount*1000, "g"
	case "l", "litre", "litres", "liter", "liters":
		amount, unit = amount*1000, "ml"
	case "cl":
		amount, unit = amount*10, "ml"
	case "m":
		amount, unit = amount*1000, "mm"
	case "cm":
		amount, unit = amount*10, "mm"
	}
	return strconv.FormatFloat(amount, 'f', 2, 64), unit
}

// sameProduct reports whether two offers from different shops sell one thing.
func sameProduct(a, b *identity) bool {
	if a.Shop == b.Shop {
		return false
	}
	if a.name.compact == b.name.compact {
		return a.name.compact != "" && !differ(a, b)
	}
	shared := countShared(a.words, b.words)
	fewer, more := min(len(a.words), len(b.words)), max(len(a.words), len(b.words))
	if shared == 0 {
		return false
	}
	byWords := shared == fewer && 4*shared >= 3*more && sameSmallWords(a, b)
	byModel := 3*shared >= fewer && (hasModelOf(a, b) || hasModelOf(b, a))
	return (byWords || byModel) && !differ(a, b)
}

// sameSmallWords guards "Phone 14" against "Phone 14 2", and "Shirt" against "Shirt L".
func sameSmallWords(a, b *identity) bool {
	if len(a.words) < len(b.words) {
		a, b = b, a
	}
	return !slices.ContainsFunc(a.words, func(word string) bool {
		return (len(word) <= 2 || kindOf(rune(word[0])) == digits) && !slices.Contains(b.words, word)
	})
}

// hasModelOf reports whether a has one of b's model numbers and its maker,
// who usually comes first in a name.
func hasModelOf(a, b *identity) bool {
	maker := b.name.word(0)
	if !strings.Contains(a.name.compact, maker) && !strings.Contains(analyse(a.Brand).compact, maker) {
		return false
	}
	return slices.ContainsFunc(b.codes, func(code string) bool {
		return slices.Contains(a.codes, code) || spellsOut(a.name, code)
	})
}

// spellsOut reports whether some run of t's atoms is the code, ending a chunk.
func spellsOut(t text, code string) bool {
	for from, a := range t.atoms {
		if !strings.HasPrefix(t.compact[a.from:], code) {
			continue
		}
		for to := from; to < len(t.atoms); to++ {
			if t.atoms[to].to == a.from+len(code) && (to+1 == len(t.atoms) || t.atoms[to+1].spaced) {
				return true
			}
		}
	}
	return false
}

// differ looks for a reason why two like names are different things.
func differ(a, b *identity) bool {
	if a.isFor != b.isFor || !slices.Equal(a.editions, b.editions) || conflict(a.colours, b.colours) || conflict(a.wearers, b.wearers) {
		return true
	}
	if a.Brand != "" && b.Brand != "" {
		x, y := analyse(a.Brand).compact, analyse(b.Brand).compact
		if !strings.Contains(x, y) && !strings.Contains(y, x) {
			return true
		}
	}
	for unit, numbers := range a.measures {
		if conflict(numbers, b.measures[unit]) {
			return true
		}
	}
	for _, x := range a.codes {
		for _, y := range b.codes {
			if areSiblings(x, y) && !slices.Contains(b.codes, x) && !slices.Contains(a.codes, y) {
				return true
			}
		}
	}
	// A spare part carries the name of the product, but not its price.
	x, _ := strconv.ParseFloat(a.Price, 64)
	y, _ := strconv.ParseFloat(b.Price, 64)
	return a.Currency == b.Currency && min(x, y) > 0 && max(x, y) > 3*min(x, y)
}

func countShared(a, b []string) int {
	count := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			count++
		}
	}
	return count
}

// conflict reports whether each says something that the other does not, as
// "8 GB, 128 GB" and "8 GB, 256 GB" do. One may merely say less.
func conflict(a, b []string) bool { return countShared(a, b) < len(a) && countShared(b, a) < len(b) }

// group makes at most limit hits of ranked candidates. The best offer of each
// product collects the others.
func group(candidates []*candidate, limit int) []Hit {
	identities := make([]*identity, len(candidates))
	for i, c := range candidates {
		identities[i] = identify(c)
	}
	var hits []Hit
	for i, leader := range identities {
		if leader == nil {
			continue
		}
		if len(hits) == limit {
			break
		}
		members := []*identity{leader}
		for j := i + 1; j < min(len(identities), i+groupWindow); j++ {
			other := identities[j]
			clashes := func(member *identity) bool { return member.Shop == other.Shop || differ(member, other) }
			if other != nil && sameProduct(leader, other) && !slices.ContainsFunc(members[1:], clashes) {
				members, identities[j] = append(members, other), nil
			}
		}
		hit := Hit{Score: leader.score}
		for _, member := range members {
			hit.Offers = append(hit.Offers, member.Offer)
		}
		slices.SortStableFunc(hit.Offers, byPrice(currenciesOf(hit.Offers), Cheapest))
		hits = append(hits, hit)
	}
	return hits
}

// currenciesOf lists the currencies of the priced offers, commonest first.
func currenciesOf(offers []Offer) []string {
	return commonestFirst(offers, func(o Offer) string {
		if o.Price == "" {
			return ""
		}
		return currencyOf(o)
	})
}

func commonestFirst(offers []Offer, key func(Offer) string) []string {
	counts := map[string]int{}
	var keys []string
	for _, offer := range offers {
		if k := key(offer); k != "" {
			if counts[k]++; counts[k] == 1 {
				keys = append(keys, k)
			}
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(descending(counts[a], counts[b]), cmp.Compare(a, b)) })
	return keys
}

// byPrice orders offers one currency after another, and those without a price last.
func byPrice(currencies []string, order Order) func(a, b Offer) int {
	place := func(o Offer) int {
		if o.Price == "" {
			return len(currencies)
		}
		return slices.Index(currencies, currencyOf(o))
	}
	return func(a, b Offer) int {
		amounts := compareAmounts(a.Price, b.Price)
		if order == Dearest {
			amounts = -amounts
		}
		return cmp.Or(cmp.Compare(place(a), place(b)), amounts)
	}
}
