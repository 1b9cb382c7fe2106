package product

import (
	"math"
	"slices"
	"sort"
)

// rankOwnPrices looks for the price that belongs to the title.
func (f *finder) rankOwnPrices(dt *detail, lists []choice) {
	places := map[float64]int{}
	last := map[float64]*mention{}
	for i := range f.mentions {
		m := &f.mentions[i]
		if m.payable() < leastPayable || f.nodes[m.node].zone&sideZones != 0 {
			continue
		}
		// The rows of one table of fees are one place.
		if other := last[m.value]; other == nil || other.cluster != m.cluster && other.path != m.path {
			places[m.value]++
		}
		last[m.value] = m
	}
	for i := range f.mentions {
		if m := &f.mentions[i]; !m.struck() && m.value > 0 {
			points := f.ownPoints(dt, m, lists) + ownRepeated*float64(min(2, max(0, places[m.value]-1)))
			if m.role == rolePrice && points > leastOwnPrice-ownReduced {
				_, list := f.saleAndList(m, f.displayAround(m))
				points += when(list != nil, ownReduced)
			}
			dt.ranked = append(dt.ranked, rankedPrice{m, points})
		}
	}
	sort.SliceStable(dt.ranked, func(i, j int) bool { return dt.ranked[i].points > dt.ranked[j].points })
	if len(dt.ranked) == 0 || dt.ranked[0].points < leastOwnPrice {
		return
	}
	best := dt.ranked[0]
	dt.pricePoints = best.points
	dt.price, dt.listPrice = f.saleAndList(best.mention, f.displayAround(best.mention))
	confirmed := dt.declared.hasPrice(best.value) && !dt.declared.hasPrice(dt.price.value) && dt.price.hints&saysCurrent == 0
	if dt.price != best.mention && best.role == rolePrice && (confirmed || places[best.value] > places[dt.price.value]) {
		dt.price, dt.listPrice = best.mention, nil // only being the lower one spoke for the other
	}
	dt.margin = math.Inf(1)
	for _, r := range dt.ranked {
		if r.value != dt.price.value && (dt.listPrice == nil || r.value != dt.listPrice.value) {
			dt.margin = best.points - r.points
			break
		}
	}
}

// displayAround returns the mentions in the small part of the page that shows a price.
func (f *finder) displayAround(m *mention) []mention {
	const largest, before, after = 500, 8, 5 // bytes, and texts
	at := m.node
	for parent := f.nodes[at].parent; parent > 0 && f.nodes[parent].chars <= largest; parent = f.nodes[at].parent {
		if at = parent; f.title != nil && f.contains(at, f.title.node) {
			break
		}
	}
	return f.mentionsIn(max(f.nodes[at].firstRun, m.run-before), min(f.nodes[at].endRun, m.endRun+after))
}

func (f *finder) ownPoints(dt *detail, m *mention, lists []choice) float64 {
	const nearBuy, nearTitle = 25, 4 // texts
	between := m.run - f.titleRun()
	next, _ := slices.BinarySearch(dt.buyRuns, m.run)
	zone := f.nodes[m.node].zone
	if f.title != nil {
		zone &^= f.nodes[f.title.node].zone
	}
	around := f.displayAround(m)
	payable := payableAmong(m, around)
	declared := dt.declared.hasPrice(m.value) && !isShownWithTax(m, around)
	if declared {
		payable = max(payable, leastPayable*roleFactor[m.role])
	}
	return ownBase + ownPayable*math.Log(payable) + ownRemote*math.Log(1+float64(f.shownBetween(m.run, f.titleRun()))/nearTitle) +
		when(between < 0, ownAboveTitle) + when(declared, ownDeclared) + when(!declared && slices.Contains(f.meta.hinted, m.value), ownHinted) +
		when(next < len(dt.buyRuns) && dt.buyRuns[next]-m.run < nearBuy, ownNearBuy) +
		when(m.hints&saysCurrent != 0, ownCurrent) + when(m.hints&isLink != 0, ownInLink) +
		when(zone&(sideZones&^saysAside) != 0, ownInZone) + when(zone&(saysAside|saysFilter) != 0, ownInZone/2) +
		when(f.inTile(lists, m.run) || !declared && f.advertises(m), ownInTile) + when(f.known.prices(m.path, f.id), ownKnownPath)
}

// isShownWithTax reports whether a price before tax has the full one beside
// it. Shops often declare the first, but a buyer pays the second.
func isShownWithTax(m *mention, around []mention) bool {
	const highestRate = 1.28
	return m.role == roleTaxless && slices.ContainsFunc(around, func(other mention) bool {
		return other.role == rolePrice && other.payable() >= leastPayable && other.value > m.value && other.value < highestRate*m.value
	})
}

// shownBetween counts the texts between two runs that are neither hidden nor in a side zone.
func (f *finder) shownBetween(a, b int) int {
	if f.shownBefore == nil {
		f.shownBefore = make([]int, len(f.runs)+1)
		for i, r := range f.runs {
			f.shownBefore[i+1] = f.shownBefore[i]
			if f.nodes[r.node].zone&isHidden == 0 {
				f.shownBefore[i+1]++
			}
		}
	}
	return f.shownBefore[max(a, b)] - f.shownBefore[min(a, b)]
}

// advertises reports whether a price stands in a teaser for another product:
// beside a picture and a text that link to the same page.
func (f *finder) advertises(m *mention) bool {
	const largest, mostLinks, shortestName = 500, 8, 10
	at := m.node
	for up := f.nodes[at].parent; up > 0 && f.nodes[up].chars <= largest && (f.title == nil || !f.contains(up, f.title.node)); {
		at, up = up, f.nodes[up].parent
	}
	links := f.span(at).of(f.links)
	links = links[:min(len(links), mostLinks)]
	for _, pictured := range links {
		address := attr(f.nodes[pictured].dom, "href")
		if pictured > m.node || !leadsToPage(address) || len(f.span(pictured).of(f.images)) == 0 {
			continue
		}
		for _, named := range links {
			if f.nodes[named].chars >= shortestName && attr(f.nodes[named].dom, "href") == address && f.text(named) != f.titleText() {
				return true
			}
		}
	}
	return false
}

func (f *finder) titleText() string {
	if f.title == nil {
		return ""
	}
	return f.title.text
}
