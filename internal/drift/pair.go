package drift

import (
	"cmp"
	"maps"
	"slices"

	"github.com/websift/websift/internal/record"
)

// A bond is the evidence that an entry is about a page.
type bond struct {
	*entry
	// found weighs the entry's values that are on the page, and share is that
	// as a part of them all.
	found, share float64
	// headline says that one of them names the page.
	headline, sameSource bool
	// isBroad says that they are more than the one name that a link shows.
	isBroad bool
}

const (
	leastShare = 0.3
	sureShare  = 0.5
	wholeShare = 0.8
	// sureWeight is more than a teaser for another page shows.
	sureWeight = 100
	// mostWeight bounds one value's weight, and mostValues a list's say.
	mostWeight, mostValues = 30, 12
	mostCandidates         = 6
)

func (b bond) score() float64 {
	score := b.share
	if b.headline {
		score += 0.5
	}
	if b.sameSource {
		score += 0.2
	}
	return score
}

// isLikely and isSure tell whether the page is the entry's.
func (b bond) isLikely() bool { return b.isSure() || b.share >= leastShare || b.found >= sureWeight }

func (b bond) isSure() bool {
	isWhole := b.share >= wholeShare && b.found >= sureWeight/2
	return b.headline || isWhole || b.share >= sureShare && b.found >= sureWeight || b.sameSource && b.share >= leastShare
}

// weight is how much a value tells about which entry it is from.
func (b *Baseline) weight(l leaf) float64 {
	return float64(min(len(l.key), mostWeight)) / float64(max(len(b.byKey[l.key]), 1))
}

func (b *Baseline) bond(v *view, e *entry) bond {
	result, total := bond{entry: e, sameSource: e.source == v.source}, 0.0
	values, present := 0, 0
	for _, f := range b.fields {
		leaves := f.leaves(e.records)
		for _, l := range spread(leaves, mostValues) {
			total += b.weight(l)
			presence := v.presence(l, f)
			if result.found += b.weight(l) * presence; presence > 0 {
				present++
			}
			values++
		}
		if len(leaves) == 1 && f.Kind == record.Scalar && f.Type == record.Text && b.past[f.path].isUnique(leaves[0]) {
			result.headline = result.headline || v.headlines(leaves[0].key)
		}
	}
	const few = 3
	if result.isBroad = present > 1 || values < few; total > 0 {
		result.share = result.found / total
	}
	return result
}

func (p *past) isUnique(l leaf) bool { return p.byKey[l.key] <= 1 }

// bonds returns the entries that a page may be about, likeliest first.
func (b *Baseline) bonds(v *view) (bonds []bond) {
	for _, e := range b.candidates(v) {
		bonds = append(bonds, b.bond(v, e))
	}
	slices.SortStableFunc(bonds, func(x, y bond) int { return cmp.Compare(y.score(), x.score()) })
	return bonds
}

// candidates looks the page's texts up among the earlier values, so that the
// work does not grow with the number of records.
func (b *Baseline) candidates(v *view) []*entry {
	if len(b.entries) <= mostCandidates {
		return b.entries
	}
	const common = 20
	votes := map[*entry]int{}
	for key, places := range v.byKey() {
		entries := b.byKey[key]
		if len(entries) == 0 || len(entries) > common {
			continue
		}
		vote := common * min(len(key), mostWeight) / len(entries)
		if slices.ContainsFunc(places, func(at place) bool { return v.Is(at.holder, "h1") }) {
			vote += common * sureWeight
		}
		for _, e := range entries {
			votes[e] += vote
		}
	}
	for key := range v.data(field{}) {
		if entries := b.byKey[key]; len(entries) <= common && v.byKey()[key] == nil {
			for _, e := range entries {
				votes[e] += common * min(len(key), mostWeight) / len(entries)
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(x, y *entry) int {
		return cmp.Or(cmp.Compare(votes[y], votes[x]), cmp.Compare(x.source, y.source))
	})
	ranked = ranked[:min(len(ranked), mostCandidates)]
	if own := b.bySource[v.source]; own != nil && !slices.Contains(ranked, own) {
		ranked = append(ranked, own)
	}
	return ranked
}

// pairAll gives each page the entry that is about it, or none. No entry serves
// twice. Where some pairs are sure, the others are more likely teasers.
func (b *Baseline) pairAll(views []*view) []bond {
	type offer struct {
		bond
		page int
	}
	var offers []offer
	for i, v := range views {
		for _, candidate := range b.bonds(v) {
			offers = append(offers, offer{candidate, i})
		}
	}
	slices.SortStableFunc(offers, func(x, y offer) int { return cmp.Compare(y.score(), x.score()) })
	anySure := slices.ContainsFunc(offers, offer.isSure)
	// What stands as much on another page as on this one is in a menu or a teaser.
	isAlone := func(o offer) bool {
		const lead = 0.1
		return !slices.ContainsFunc(offers, func(rival offer) bool {
			return rival.entry == o.entry && rival.page != o.page && rival.score() > o.score()-lead
		})
	}
	pairs, taken := make([]bond, len(views)), map[*entry]bool{}
	for _, o := range offers {
		if pairs[o.page].entry == nil && !taken[o.entry] && (o.isSure() || !anySure && o.isLikely() && o.isBroad && isAlone(o) || o.sameSource) {
			pairs[o.page], taken[o.entry] = o.bond, true
		}
	}
	return pairs
}
