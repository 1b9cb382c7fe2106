package product

import (
	"cmp"
	"math"
	"slices"

	"github.com/websift/websift/internal/fitted"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/money"
)

// A candidate is an amount that could be the price of the page's own product.
type candidate struct {
	*detail
	m      *mention
	around []mention
	zone   layout.Hint
	places int // that show its amount
}

var priceModel = fitted.NewTable("product-price", []fitted.Feature[*candidate]{
	measure("payable", func(c *candidate) float64 { return math.Log(c.payable()) }),
	measure("remote", func(c *candidate) float64 { return math.Log(1 + float64(c.shownFromTitle(c.m.run))/4) }),
	measure("repeated", func(c *candidate) float64 { return float64(min(2, max(0, c.places-1))) }),
	sign("above title", func(c *candidate) bool { return c.m.at < c.titleAt() }),
	sign("declared", (*candidate).isAsked),
	sign("declared otherwise", func(c *candidate) bool { return c.declared.isPriced() && !c.isAsked() }),
	sign("hinted", func(c *candidate) bool { return !c.isAsked() && c.isHinted(c.m.value) }),
	sign("near buy button", (*candidate).isNearBuy),
	sign("reduced", (*candidate).isReduced),
	sign("called current", func(c *candidate) bool { return c.m.hints&layout.SaysCurrent != 0 }),
	sign("called price", func(c *candidate) bool { return c.m.hints&layout.SaysPrice != 0 }),
	sign("in link", func(c *candidate) bool { return c.m.hints&layout.IsLink != 0 }),
	sign("in side zone", func(c *candidate) bool { return c.zone&sideZones&^layout.SaysAside != 0 }),
	sign("in sidebar", func(c *candidate) bool { return c.zone&(layout.SaysAside|layout.SaysFilter) != 0 }),
	sign("another's", func(c *candidate) bool { return c.inTile(c.m.at) || !c.isAsked() && c.advertises(c.m) }),
	sign("known path", func(c *candidate) bool { return c.known.prices(c.m.path, c.id) }),
	sign("hidden", func(c *candidate) bool { return c.m.hidden() }),
	sign("zero", func(c *candidate) bool { return c.m.value == 0 }),
	sign("in prose", func(c *candidate) bool { return len(c.m.before)+len(c.m.after) > longestLabel }),
	sign("other currency", func(c *candidate) bool { return c.statedCurrency() != "" && !mayMean(c.m, c.statedCurrency()) }),
	sign("unchosen", (*candidate).isUnchosen),
	sign("in buy box", (*candidate).isInBuyBox),
	sign("first below title", (*candidate).isFirst),
})

type rankedPrice struct {
	*mention
	points float64
}

// mostCandidates bounds the amounts, nearest to the title, that are weighed.
const mostCandidates = 150

// rankOwnPrices looks for the price that belongs to the title.
func (dt *detail) rankOwnPrices() {
	first := max(0, len(dt.mentionsIn(span{0, dt.titleAt()}))-mostCandidates/3)
	mentions := head(dt.mentions[first:], mostCandidates)
	dt.checkLooks(mentions)
	places := dt.countPlaces(mentions)
	for i := range mentions {
		if m := &mentions[i]; !m.struck() && (m.value > 0 || shownZero(mentions[i:i+1]) != nil) {
			c := &candidate{detail: dt, m: m, around: dt.displayAround(m), zone: dt.zone(m.at) &^ dt.zone(dt.titleAt()), places: places[m.value]}
			dt.ranked = append(dt.ranked, rankedPrice{m, rate(dt.finder, priceModel, c, m.Amount)})
		}
	}
	slices.SortStableFunc(dt.ranked, func(a, b rankedPrice) int { return cmp.Compare(b.points, a.points) })
	if len(dt.ranked) == 0 || dt.ranked[0].points < 0 {
		return
	}
	best := dt.ranked[0]
	dt.pricePoints = best.points
	dt.price, dt.listPrice = dt.saleAndList(best.mention, dt.displayAround(best.mention))
	confirmed := dt.declared.asks(best.mention) && !dt.declared.asks(dt.price) && dt.price.hints&layout.SaysCurrent == 0
	if dt.price != best.mention && best.role == rolePrice && (confirmed || places[best.value] > places[dt.price.value]) {
		dt.price, dt.listPrice = best.mention, nil // only being the lower one spoke for the other
	}
	all := math.Exp(-best.points)
	for _, r := range dt.ranked {
		odds := math.Exp(r.points - best.points)
		all, dt.priceChance = all+odds, dt.priceChance+when(r.value == best.value || r.value == dt.price.value, odds)
	}
	dt.priceChance /= all
}

// checkLooks consults the linked sheets, which may cost requests, where
// several amounts stand just below the title of a page that sells something.
func (dt *detail) checkLooks(mentions []mention) {
	const reach = 30 // texts
	near := dt.mentionsIn(dt.around(dt.titleAt(), 0, reach))
	if len(dt.buys) == 0 && !dt.isDeclared || !slices.ContainsFunc(near, func(m mention) bool { return m.value != near[0].value }) {
		return
	}
	for i := range head(near, len(mentions)) {
		near[i].hints |= dt.Looks(near[i].at)
	}
}

func (dt *detail) countPlaces(mentions []mention) map[float64]int {
	places, last := map[float64]int{}, map[float64]*mention{}
	for i := range mentions {
		m := &mentions[i]
		if m.payable() < leastPayable || dt.zone(m.at)&sideZones != 0 {
			continue
		}
		// The rows of one table of fees are one place.
		if other := last[m.value]; other == nil || other.cluster != m.cluster && other.path != m.path {
			places[m.value]++
		}
		last[m.value] = m
	}
	return places
}

// displayAround returns the mentions in the small part of the page that shows a price.
func (f *finder) displayAround(m *mention) []mention {
	const largest, before, after = 500, 8, 5 // bytes, and texts
	at := m.node
	for parent := f.Parent(at); parent != layout.Root && f.Chars(parent) <= largest; parent = f.Parent(at) {
		if at = parent; f.title != nil && f.Contains(at, f.title.at) {
			break
		}
	}
	near := f.runSpan(m.run-before, m.endRun+after)
	return f.mentionsIn(span{max(at, near.first), min(f.End(at), near.end)})
}

func (c *candidate) payable() float64 {
	chance := payableAmong(c.m, c.around)
	if c.m.value == 0 && len(c.around) == 1 {
		chance /= zeroFactor
	}
	if c.isAsked() {
		return max(chance, leastPayable*roleFactor[c.m.role])
	}
	return chance
}

// isAsked reports whether the metadata has this price. Shops often declare the
// one before tax, but a buyer pays the full one beside it.
func (c *candidate) isAsked() bool {
	return c.declared.asks(c.m) && (c.m.role != roleTaxless || !slices.ContainsFunc(c.around, func(other mention) bool {
		return other.role == rolePrice && other.payable() >= leastPayable && other.value > c.m.value && other.value < highestTax*c.m.value
	}))
}

// isHinted reports whether the page lets an amount slip outside any standard:
// in its description, or to its own scripts.
func (d *document) isHinted(value float64) bool {
	if d.described == nil {
		d.described = append([]money.Found{}, money.Find(d.meta.description, d.money)...)
	}
	return value > 0 && (slices.Contains(d.scriptAmounts(), value) ||
		slices.ContainsFunc(d.described, func(f money.Found) bool { return f.Marked && valueOf(f.Amount) == value }))
}

func (c *candidate) isNearBuy() bool {
	const reach = 25 // texts
	return len(span{c.m.node - 1, c.runAt(c.m.run + reach)}.of(c.buys)) > 0
}

func (c *candidate) isReduced() bool {
	_, list := c.saleAndList(c.m, c.around)
	return c.m.role == rolePrice && list != nil
}

// isUnchosen knows the price of another size or plan than the one that is ticked.
func (c *candidate) isUnchosen() bool {
	input := c.inputFor(c.m.node)
	return input != layout.Root && !c.Doc.HasAttr(input, "checked")
}

// isFirst reports whether no other price stands between the title and this one.
func (c *candidate) isFirst() bool {
	isPlain := func(m mention) bool {
		return (m.marked || hasTwoDecimals(m.Amount)) && !m.hidden() && (m.payable() >= leastPayable || m.value == 0 && m.role == rolePrice)
	}
	isRival := func(m mention) bool { return m.cluster != c.m.cluster && isPlain(m) }
	return c.m.at >= c.titleAt() && isPlain(*c.m) && (c.m.role == rolePrice || len(c.around) == 1) &&
		!slices.ContainsFunc(head(c.mentionsIn(span{c.titleAt(), c.m.at}), mostMentions), isRival)
}

// shownFromTitle counts the texts between the title and a run that are not hidden.
func (f *finder) shownFromTitle(run int) int {
	if f.shownBefore == nil {
		f.shownBefore = make([]int32, len(f.runs)+1)
		for i, r := range f.runs {
			f.shownBefore[i+1] = f.shownBefore[i] + int32(when(f.Within(int(r.At))&(layout.IsHidden|layout.IsFallback) == 0, 1))
		}
	}
	distance := int(f.shownBefore[run] - f.shownBefore[f.RunsBefore(f.titleAt())])
	return max(distance, -distance)
}

// advertises reports whether a price stands in a teaser for another product:
// beside a picture and a text that link to the same page.
func (f *finder) advertises(m *mention) bool {
	const largest, mostLinks, shortestName = 500, 8, 10
	at := m.node
	for up := f.Parent(at); up != layout.Root && f.Chars(up) <= largest && (f.title == nil || !f.Contains(up, f.title.at)); {
		at, up = up, f.Parent(up)
	}
	links := head(f.span(at).of(f.links), mostLinks)
	for _, pictured := range links {
		if pictured > m.node || len(f.span(pictured).of(f.images)) == 0 {
			continue
		}
		address := f.Attr(pictured, "href")
		isNamed := func(link int) bool {
			return f.Chars(link) >= shortestName && f.Attr(link, "href") == address && f.text(link) != f.titleText()
		}
		if leadsToPage(address) && slices.ContainsFunc(links, isNamed) {
			return true
		}
	}
	return false
}

// isInBuyBox knows the price of a box that stands beside the description, and so after it in the markup.
func (c *candidate) isInBuyBox() bool {
	const far = 12 // texts
	below := span{c.titleAt(), c.Len()}.of(c.buys)
	return c.shownFromTitle(c.m.run) > far && c.isFirst() && len(below) > 0 && c.isNearBuy() && below[0] >= c.m.node-1
}
