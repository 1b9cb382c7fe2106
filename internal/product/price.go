package product

import (
	"cmp"
	"math"
	"slices"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// A quote is an item with its price chosen.
type quote struct {
	item
	price, listPrice *mention
	chance           float64 // that the price is the one to pay
	distance         int     // in edges, from name to price
	disputed         bool    // another amount in the tile is nearly as likely
}

const mostMentions = 40 // of one tile that are looked at

// pricePaths generalises the prices' XPaths, and returns the best few.
func (f *finder) pricePaths(g *group) []uint32 {
	const most = 3
	var paths []uint32
	sums := map[uint32]float64{}
	for _, it := range g.sample(4 * sampleSize) {
		var seen []uint32
		for _, m := range f.mentionsOf(it) {
			if slices.Contains(seen, m.path) {
				continue
			}
			if _, known := sums[m.path]; !known {
				paths = append(paths, m.path)
			}
			seen = append(seen, m.path)
			sums[m.path] += m.payable()
		}
	}
	slices.SortStableFunc(paths, func(a, b uint32) int { return cmp.Compare(sums[b], sums[a]) })
	return paths[:min(len(paths), most)]
}

func (f *finder) mentionsOf(it item) []mention { return head(f.mentionsIn(it.prices()), mostMentions) }

// priceItem ranks an item's prices by likelihood, wording, path and distance.
func (f *finder) priceItem(it item, path uint32) quote {
	o := quote{item: it}
	mentions := f.mentionsOf(it)
	var best, second float64
	order := 1.0
	for i := range mentions {
		m := &mentions[i]
		if m.struck() || !it.name.fragment && !it.name.attribute && f.Contains(it.name.at, m.node) && len(mentions) > 1 {
			continue
		}
		chance := payableAmong(m, mentions)
		if m.path == path && m.role != roleSaving && m.role != roleInstalment && m.role != rolePortion && m.value > 0 {
			// The group's own place for a price outweighs a doubtful label.
			chance = max(chance, min(m.likelihood, leastPayable))
		}
		if chance < leastPayable {
			continue
		}
		rank := chance * order * math.Pow(distanceFactor, float64(f.Distance(it.name.at, m.node)))
		if m.path != path {
			rank *= otherPathFactor
		}
		switch {
		case rank > best:
			if o.price != nil && o.price.value != m.value {
				second = best
			}
			o.price, o.chance, best = m, chance, rank
		case m.value != o.price.value:
			second = max(second, rank)
		}
		order *= laterPriceFactor
	}
	if zero := shownZero(mentions); zero != nil && (o.price == nil || o.price.role == roleList) {
		o.price, o.listPrice, o.chance, o.disputed = zero, o.price, leastPayable, true
		o.distance = f.Distance(it.name.at, zero.node)
	} else if o.price != nil {
		o.price, o.listPrice = f.saleAndList(o.price, mentions)
		o.chance = max(o.chance, o.price.payable())
		o.distance = f.Distance(it.name.at, o.price.node)
		o.disputed = o.listPrice == nil && second > 0.7*best
	}
	return o
}

// payableAmong forgives a qualified price that has no plain one beside it: a
// "regular price" with no sale, or goods that are sold by weight.
func payableAmong(m *mention, around []mention) float64 {
	isPrice := func(r role) bool {
		return r == rolePrice || r == roleList || r == roleUnit || r == roleTaxless || r == roleMember
	}
	if m.role == rolePrice || !isPrice(m.role) {
		return m.payable()
	}
	for i := range around {
		other := &around[i]
		// A price before tax says nothing against the one after tax.
		rival := isPrice(other.role) && other.role != m.role && (other.role != roleTaxless || other.hints&layout.SaysNot != 0)
		if other != m && !other.struck() && (rival || other.role == m.role && (other.value < m.value || m.hints&^other.hints&layout.SaysOld != 0) || other.value == 0) {
			return m.payable()
		}
	}
	return m.payable() / roleFactor[m.role] * soleFactor
}

// shownZero returns a price of nothing. It is taken only where there is no
// other, since templates leave zeros in the places that they do not use.
func shownZero(mentions []mention) *mention {
	for i := range mentions {
		if m := &mentions[i]; m.value == 0 && !m.hidden() && !m.struck() && m.role == rolePrice && m.before == "" &&
			(m.hints&layout.SaysPrice != 0 || len(mentions) == 1 && m.after == "" && m.hints&layout.IsButton == 0) {
			return m
		}
	}
	return nil
}

// saleAndList tells the two prices of a reduction apart. Markup decides where
// it can; of two like prices side by side, the lower is the one to pay.
func (d *document) saleAndList(price *mention, around []mention) (sale, list *mention) {
	for i := range around {
		if m := &around[i]; d.undercuts(m, price) {
			price, list = m, price
			break
		}
	}
	for i := range around {
		m := &around[i]
		if !isReduction(price, m) || m.hints&^price.hints&layout.IsHidden != 0 {
			continue
		}
		if m.role == roleList || (m.struck() || m.hints&layout.SaysOld != 0) && (m.role == rolePrice || m.role == price.role) {
			return price, m
		}
		if list == nil && m.role == rolePrice && d.undercuts(price, m) {
			list = m
		}
	}
	return price, list
}

// undercuts reports whether low is the reduced form of high.
func (d *document) undercuts(low, high *mention) bool {
	const alike, runsApart, edgesApart = 0.15, 4, 6
	apart := max(low.run-high.endRun, high.run-low.endRun)
	distance := d.Distance(low.node, high.node)
	together := apart <= runsApart && high.role == roleList
	// With no word for it, they must be one display: not two sizes, and not "from 4 packs".
	if low.cluster == high.cluster && !hasDigit(low.before) && (low.path != high.path || distance <= 2) {
		together = together || distance <= edgesApart && (apart <= 1 && !d.isForSomethingElse(low, high) || low.hints&^high.hints&layout.SaysCurrent != 0)
	}
	// Where only a list price stands beside it, a price before tax is the shop's price.
	payable := low.role == rolePrice || low.role == roleTaxless && low.hints&layout.SaysNot != 0 && high.role == roleList
	return together && isReduction(low, high) && payable && !low.struck() && low.hints&^high.hints&layout.IsHidden == 0 &&
		(high.role == roleList || low.likelihood > high.likelihood-alike && low.marked == high.marked &&
			high.hints&^low.hints&layout.SaysCurrent == 0 && low.hints&^high.hints&layout.SaysTax == 0)
}

// isForSomethingElse knows "Engraving $3" under a plain "$30": only the later
// amount has a label, and not one that a reduced price would have.
func (d *document) isForSomethingElse(low, high *mention) bool {
	if low.run <= high.run || high.struck() || high.hints&layout.SaysOld != 0 || lexicon.HasLetter(high.before) {
		return false
	}
	label := d.labelBefore(low, high)
	return d.labelBefore(high, nil) == "" && lexicon.HasLetter(label) &&
		(roleBefore(label) == 0 || hasDigit(label))
}

func isReduction(low, high *mention) bool {
	return low.value < high.value && high.value <= greatestReduction*low.value && (low.marked || !high.marked || hasTwoDecimals(low.Amount)) &&
		(high.struck() || low.Currency == high.Currency || low.Currency == "" || high.Currency == "")
}
