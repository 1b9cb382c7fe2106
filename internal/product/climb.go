package product

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/layout"
)

// A choice is a point in the search: a group of names and a path for their prices.
type choice struct {
	*group
	pricePath uint32
	coverage  float64 // the share of names with a price
	bare      float64 // the share of prices with no currency mark
	strength  float64 // how product-like one priced item is, from 0 to 1
	score     float64
	points    float64 // the log-odds that the page exists to show it; set by mainList
}

// judge is the objective of the climb. Too few prices count against a group.
func (f *finder) judge(g *group, pricePath uint32) choice {
	const most, steadiness = 200, 0.15
	c := choice{group: g, pricePath: pricePath}
	sample := g.sample(most)
	var priced, bare, onPath, chances float64
	for _, it := range sample {
		if o := f.priceItem(it, pricePath); o.price != nil {
			priced, chances = priced+1, chances+o.chance
			bare += when(!o.price.marked, 1)
			onPath += when(o.price.path == pricePath, 1)
		}
	}
	known := f.known.lists(g.path, f.id)
	if priced == 0 {
		// Only the site's other pages can vouch for a list with no price at all.
		c.strength = when(known, nameChance(g.namePoints)*g.quality)
		c.score = c.strength * f.placeFactor(g)
		return c
	}
	c.coverage, c.bare = priced/float64(len(sample)), bare/priced
	c.strength = nameChance(g.namePoints) * g.quality * chances / priced
	c.score = c.strength * c.coverage * (1 + c.coverage) / 2 * float64(len(g.items)) *
		(1 - steadiness + steadiness*onPath/priced) * f.placeFactor(g)
	return c
}

// placeFactor weighs a group by where it stands and by what the site's other pages say.
func (f *finder) placeFactor(g *group) float64 {
	factor := zoneFactor(g.zone)
	if g.blocks {
		factor *= mixedNamesFactor
	}
	if f.known.isBoilerplate(g.path, g.digest(), f.id) {
		return factor * boilerplateFactor
	}
	if f.known.lists(g.path, f.id) {
		factor *= knownFactor
	}
	return factor
}

func (f *finder) firstChoice(g *group) choice {
	if c, done := f.choices[g]; done {
		return c
	}
	f.weigh(g)
	var path uint32
	if len(g.pricePaths) > 0 {
		path = g.pricePaths[0]
	}
	f.choices[g] = f.judge(g, path)
	return f.choices[g]
}

// climb starts from the group whose names sum highest, as the post does, and
// moves to another name group or price path for as long as that scores better.
func (f *finder) climb(groups []*group) choice {
	for _, g := range groups {
		f.weigh(g)
	}
	current := f.firstChoice(slices.MaxFunc(groups, func(a, b *group) int { return cmp.Compare(a.nameSum(), b.nameSum()) }))
	for f.Without&StageClimb == 0 {
		best := current
		for _, next := range f.neighbours(current, groups) {
			if next.score > best.score {
				best = next
			}
		}
		if best.score <= current.score {
			break
		}
		current = best
	}
	return current
}

func (f *finder) neighbours(c choice, groups []*group) (next []choice) {
	for _, path := range c.pricePaths {
		if path != c.pricePath {
			next = append(next, f.judge(c.group, path))
		}
	}
	for _, g := range groups {
		if g != c.group {
			next = append(next, f.firstChoice(g))
		}
	}
	return next
}

func (g *group) nameSum() float64 { return nameChance(g.namePoints) * float64(len(g.items)) }

// digest is equal for two groups with the same names.
func (g *group) digest() (sum uint32) {
	for _, it := range g.sample(sampleSize) {
		sum = layout.Mix(sum, hash(it.name.text))
	}
	return sum
}
