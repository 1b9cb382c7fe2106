package learn

import (
	"slices"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A listing is a candidate pattern for a list.
type listing struct {
	pattern []*syntax.Node
	cost    float64
	// losses and counts hold, for each lesson, its loss and how many items it found.
	losses []float64
	counts []int

	lost     []string
	problems []Problem
}

func (c *listing) score() float64 { return chainOfLists{c}.score() }

// chainOfLists is a pattern and its fallbacks.
type chainOfLists []*listing

func (chain chainOfLists) score() float64 {
	score, most := costSegment*float64(len(chain)-1), 0
	for _, c := range chain {
		score += c.cost / float64(len(chain))
	}
	for i := range chain[0].losses {
		serving := chain[max(slices.IndexFunc(chain, func(c *listing) bool { return c.counts[i] > 0 }), 0)]
		score, most = score+serving.losses[i], max(most, serving.counts[i])
	}
	if most < 2 {
		score += costLonely
	}
	return score
}

// solveList learns a list of values: as every match of one rule, and as the
// first match of a rule in each of a list of blocks.
func (t *task) solveList() solution {
	if t.isOneText() {
		return solution{}
	}
	var all []*listing
	var found []series
	seen := map[uint64]bool{}
	for _, l := range spread(t.positives(), mostTeachers) {
		spots := make([][]spot, len(l.wants))
		for i, w := range l.wants {
			spots[i] = w.spots
		}
		for _, s := range seriesOf(l.page, spots, 3) {
			if len(found) > 0 && bestScore(all) <= goodList && (s.page != found[0].page || s.cost > found[0].cost) {
				continue
			}
			found = append(found, s)
			all = append(all, t.directListings(s, seen, bestScore(all))...)
		}
	}
	rows := make([][]row, len(t.lessons))
	for i, l := range t.lessons {
		for _, w := range l.wants {
			rows[i] = append(rows[i], flatRow(t.name, w))
		}
	}
	for _, c := range t.blockListings(rows, found, bestScore(all)-2*costBlocks) {
		t.judge(c)
		all = append(all, c)
	}
	return t.chooseListing(all)
}

// isOneText reports whether the items are nowhere but in one text, as in
// "Drama, Epic". A rule could give the first, and would lose the rest unseen.
func (t *task) isOneText() (found bool) {
	for _, l := range t.lessons {
		if len(l.wants) < 2 {
			continue
		}
		for _, w := range l.wants {
			if slices.ContainsFunc(w.spots, spot.isWhole) || w.spots[0].from != l.wants[0].spots[0].from {
				return false
			}
		}
		found = true
	}
	return found
}

func bestScore(all []*listing) float64 {
	best := 1e9
	for _, c := range all {
		best = min(best, c.score())
	}
	return best
}

// directListings finds rules that give the items of a series, then where to run them.
func (t *task) directListings(s series, seen map[uint64]bool, best float64) (all []*listing) {
	loops := t.loops(s)
	for _, item := range t.bestItems(s) {
		for _, l := range loops {
			c := &listing{pattern: l.around("", item.pattern), cost: listCost(l, item.cost)}
			if c.cost > best+costSegment {
				continue
			}
			if spelling := fingerprint(c.pattern); !seen[spelling] {
				seen[spelling] = true
				t.judge(c)
				all, best = append(all, c), min(best, c.score())
			}
		}
	}
	return all
}

// listCost lets a loop and an item vouch for each other: a plain <li> is fine in
// a well-named container, and a well-named item needs none.
func listCost(l loop, item float64) float64 {
	if l.scope.take == nil && l.stop == "" {
		return l.cost + item
	}
	return costScoped + 0.7*max(l.cost, costScoped) + 0.45*item
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func linkValues(wants []*want, hits []hit) []link {
	byKey := map[string][]int{}
	for j, h := range hits {
		byKey[h.key] = append(byKey[h.key], j)
	}
	options := make([][]int, len(wants))
	for i, w := range wants {
		if options[i] = byKey[w.key]; options[i] == nil {
			options[i] = byKey[w.alias]
		}
		if w.to > 0 {
			options[i] = slices.DeleteFunc(slices.Clone(options[i]), func(j int) bool { return w.flaw(hits[j]) == lossElsewhere })
		}
	}
	return inOrder(options)
}

// judge runs a list of values on the example pages.
func (t *task) judge(c *listing) {
	run := t.try(c.pattern)
	c.losses, c.counts = nil, nil
	for _, l := range t.lessons {
		hits := run.all(l.page)
		links := linkValues(l.wants, hits)
		loss := t.listLoss(l, len(l.wants), hits, links)
		for _, at := range links {
			loss += t.lossWeight() * l.wants[at.item].flaw(hits[at.with]) / float64(len(links))
		}
		c.losses, c.counts = append(c.losses, loss), append(c.counts, len(hits))
	}
}

// listLoss compares the items found with the n of an example. An example may
// stop early, so items past its end count only as far as they are unlike it.
func (t *task) listLoss(l lesson, n int, hits []hit, links []link) float64 {
	weight := lossList * t.lossWeight()
	switch {
	case t.options.Unwanted != nil && slices.ContainsFunc(hits, func(h hit) bool { return t.isUnwanted(l.page, h.from, h.to) }):
		return weight * lossWrong
	case n == 0 && len(hits) == 0:
		return 0
	case n == 0:
		return t.loss(l, hit{value: true})
	case len(links) == 0 && len(hits) > 0:
		return weight * lossWrong
	case len(links) == 0:
		return weight
	}
	p, known := l.page, map[uint32]bool{}
	for _, at := range links {
		o := p.Outline(min(hits[at.with].from, p.Len()-1))
		known[o.Tags], known[o.Classes] = true, true
	}
	first, last := links[0].with, links[len(links)-1].with
	holder := p.holder(hits[first].from, hits[last].to)
	owner := t.ownerOf(p, hits[first], hits[last])
	unlikeness := func(h hit) float64 {
		switch o := p.Outline(min(h.from, p.Len()-1)); {
		case owner != layout.Root && t.labelOver(p, h.from) != owner:
			return lossWrong
		case known[o.Classes] || known[o.Tags] && holder >= 0 && h.from > holder && h.from < p.End(holder):
			return 0
		case known[o.Tags]:
			return lossCousin
		}
		return lossStranger
	}
	// An item that the page spells otherwise is one fault, not a miss and a stranger.
	excused := n - len(links) + l.unplaced
	faults := float64(n - len(links))
	for j, next := 0, 0; j < len(hits); j++ {
		switch {
		case j <= last && links[next].with == j:
			next++
		case j > last || t.isPointed:
			faults += unlikeness(hits[j])
		case excused > 0 && (j > first || unlikeness(hits[j]) == 0):
			excused--
		case t.options.Stale || n < wholeList: // the list has grown, or these are any few items
			faults += max(unlikeness(hits[j]), lossCousin)
		default:
			faults += lossStranger
		}
	}
	share := faults / max(float64(n), faults, wholeList)
	if missed := float64(n-len(links)) / float64(n); missed > share {
		share = missed
	}
	loss := weight * share
	if faults > 0 {
		loss += t.lossWeight() * lossImperfect * min(faults, 1)
	}
	if n >= wholeList && last+1+excused < len(hits) && !t.options.Stale && !t.isPointed {
		loss += t.lossWeight() * lossOverrun
	}
	return loss
}

// chooseListing picks the best pattern, and fallbacks for the example pages on
// which it finds nothing.
func (t *task) chooseListing(all []*listing) solution {
	all = slices.DeleteFunc(all, func(c *listing) bool { return !t.servesSome(c) })
	if len(all) == 0 {
		return solution{}
	}
	t.weighShortfalls(all)
	finalists := cheapest(all, mostFinalists, (*listing).score)
	t.weighEmptyLists(finalists)
	var best chainOfLists
	for _, start := range finalists {
		chain := chainOfLists{start}
		for grown := true; grown && len(chain) < mostSegments; {
			longer, score := chain, chain.score()
			for _, next := range all {
				if with := append(slices.Clone(chain), next); t.fillsIn(chain, next) && with.score() < score {
					longer, score = with, with.score()
				}
			}
			chain, grown = longer, len(longer) > len(chain)
		}
		if best == nil || chain.score() < best.score() {
			best = chain
		}
	}
	s := solution{score: best.score(), lost: best[0].lost, problems: best[0].problems}
	for _, c := range t.withSpareList(best, finalists) {
		s.patterns = append(s.patterns, t.polish(c.pattern))
	}
	s.spares = len(s.patterns) - len(best)
	return s
}

// weighShortfalls charges for stopping early after a short example, where
// another pattern finds more items of the same kind: the first row of a grid.
func (t *task) weighShortfalls(all []*listing) {
	cost := costShortfall
	if t.kind == record.List { // links under the next label look just the same
		cost /= 3
	}
	for i, l := range t.lessons {
		if n := len(l.wants) + l.rows; n < 2 || n >= wholeList { // one item does not show where the next begins
			continue
		}
		most := 0
		for _, c := range all {
			if c.losses[i] == 0 {
				most = max(most, c.counts[i])
			}
		}
		for _, c := range all {
			if c.counts[i] < most {
				c.cost += cost * (1 - float64(c.counts[i])/float64(most)) / float64(len(t.lessons))
			}
		}
	}
}

func (t *task) servesSome(c *listing) bool {
	for i, l := range t.lessons {
		if l.shows() && c.counts[i] > 0 && c.losses[i] < lossList*t.lossWeight() {
			return true
		}
	}
	return false
}

func (t *task) fillsIn(chain chainOfLists, next *listing) bool {
	for i, l := range t.lessons {
		if l.shows() && next.counts[i] > 0 && next.losses[i] < t.lossWeight() &&
			!slices.ContainsFunc(chain, func(c *listing) bool { return c.counts[i] > 0 }) {
			return true
		}
	}
	return false
}

// weighEmptyLists charges for finding nothing on unlabelled pages, and for
// finding items unlike those of the examples or under another label.
func (t *task) weighEmptyLists(all []*listing) {
	others := spread(t.others, mostOtherPages/4)
	if len(others) == 0 {
		return
	}
	for _, c := range all {
		run := t.try(c.pattern)
		known, owners := map[uint64]bool{}, []label(nil)
		for _, l := range spread(t.lessons, mostTeachers) {
			hits := run.all(l.page)
			for _, h := range hits {
				known[l.page.tagsAbove(h.from)] = true
			}
			if len(hits) > 0 {
				if owner := t.ownerOf(l.page, hits[0], hits[0]); owner != layout.Root {
					owners = append(owners, t.spellings(l.page, owner)...)
				}
			}
		}
		for _, p := range others {
			hits, fault := run.all(p), lossStranger
			if len(hits) > 0 {
				hits = spread(hits, wholeList)
				all := len(hits)
				belongs := func(h hit) bool { return known[p.tagsAbove(h.from)] && (owners == nil || t.isUnder(p, h, owners)) }
				fault = float64(len(slices.DeleteFunc(hits, belongs))) / float64(all)
			}
			c.cost += costDissent * fault / float64(len(others)+1)
		}
	}
}

// tagsAbove hashes the names of the nearest tags around an element.
func (p *Page) tagsAbove(i int) (hash uint64) {
	const levels = 4
	for level, tag := 0, p.Parent(min(i, p.Len()-1)); level < levels && tag >= 0; level, tag = level+1, p.Parent(tag) {
		hash = hash<<8 | uint64(p.Doc.Elements[tag].Code)
	}
	return hash
}
