package learn

import (
	"slices"

	"github.com/websift/websift/internal/syntax"
)

// An item is a pattern for one value of a list.
type item struct {
	pattern []*syntax.Node
	cost    float64
	// gives says which values of the example it finds; loss is what it misses and adds.
	gives []bool
	loss  float64
}

func (c item) score() float64 { return c.cost + lossList*lossWeight*c.loss }

// bestItems returns the most promising patterns for the items of a series.
// Loops come later, so here only what happens among the items counts.
func (t *task) bestItems(s series) []item {
	const mostRules, mostKept, enoughItems = 50, 8, 24
	wants := t.lessons[slices.IndexFunc(t.lessons, func(l lesson) bool { return l.page == s.page })].wants
	holder, end := s.page.holder(s.span()), s.page.Len()
	if holder >= 0 {
		end = s.page.outerEnd(holder)
	}
	if len(s.spots) > enoughItems {
		end, wants = s.spots[enoughItems].from, wants[:s.items[enoughItems]]
		s.spots, s.items = s.spots[:enoughItems], s.items[:enoughItems]
	}
	near := s.page.part(max(holder, 0), end)
	measure := func(pattern []*syntax.Node, cost float64) item {
		c := item{pattern: pattern, cost: cost, gives: make([]bool, len(wants)), loss: 1}
		hits := t.try(loop{}.around("", pattern)).all(near)
		for i := range hits {
			hits[i].from, hits[i].to = hits[i].from+near.offset-s.page.offset, hits[i].to+near.offset-s.page.offset
		}
		links := linkValues(wants, hits)
		for _, at := range links {
			c.gives[at.item] = true
		}
		if len(links) > 0 {
			strangers := links[len(links)-1].with - links[0].with + 1 - len(links)
			if t.isPointed {
				strangers = 0
			}
			c.loss = (float64(len(wants)-len(links)) + lossStranger*float64(strangers)/2) / float64(len(wants))
		}
		return c
	}
	var all []item
	seen := map[uint64]bool{}
	for _, kind := range s.kinds() {
		var rules []rule
		for _, i := range spread(kind, 3) {
			for _, c := range t.captures(s.page, s.spots[i]) {
				rules = append(rules, t.itemRules(s, i, c)...)
			}
		}
		limit := len(all) + mostRules
		distinct(rules, seen, func(r rule) bool {
			all = append(all, measure(r.nodes(), r.cost))
			return len(all) < limit
		})
	}
	all = cheapest(all, len(all), item.score)
	return slices.Concat(all[:min(len(all), mostKept)], unions(all, measure))
}

// kinds groups the items of a series by how they are marked up, commonest first.
func (s series) kinds() (kinds [][]int) {
	const mostKinds = 4
	index := map[uint32]int{}
	for i, at := range s.spots {
		outline := s.page.Outline(max(s.page.holder(at.from, at.to), 0)).Tags
		if _, known := index[outline]; !known {
			index[outline], kinds = len(kinds), append(kinds, nil)
		}
		kinds[index[outline]] = append(kinds[index[outline]], i)
	}
	return cheapest(kinds, mostKinds, func(kind []int) float64 { return -float64(len(kind)) })
}

// unions pairs the best patterns with others that find what they miss, for
// lists whose items are marked up in two ways.
func unions(ranked []item, measure func([]*syntax.Node, float64) item) (all []item) {
	const mostFirsts, mostSeconds, mostKept = 5, 10, 4
	if len(ranked) == 0 || ranked[0].loss == 0 {
		return nil
	}
	for _, first := range ranked[:min(len(ranked), mostFirsts)] {
		gain := func(second item) (n float64) {
			for i, given := range second.gives {
				if given && !first.gives[i] {
					n++
				}
			}
			return n / float64(len(first.gives))
		}
		seconds := slices.DeleteFunc(slices.Clone(ranked), func(c item) bool { return gain(c) == 0 || c.cost > dearestLink })
		for _, second := range cheapest(seconds, mostSeconds, func(c item) float64 { return c.cost - lossList*lossWeight*gain(c) }) {
			cost := max(first.cost, second.cost) + 2*costSegment
			for _, order := range [][2]item{{first, second}, {second, first}} {
				if both := measure(nodes(syntax.Alternative(order[0].pattern, order[1].pattern)), cost); both.loss < first.loss {
					all = append(all, both)
					break
				}
			}
		}
	}
	return cheapest(all, mostKept, item.score)
}

// itemRules proposes rules for one item that use nothing outside it.
func (t *task) itemRules(s series, i int, c capture) []rule {
	p := s.page
	floor := min(s.room(i), c.at)
	if from, to := s.span(); len(s.spots) > 1 {
		floor = max(floor, p.holder(from, to)+1)
	}
	rules := t.propose(p, c, floor)
	for i, r := range rules {
		if len(r.lead) == 0 && r.scope == nil && c.onTag && len(r.take[0].Tests) == 0 {
			rules[i].cost = min(r.cost, c.cost+costBareItem)
		}
	}
	if c.onTag && c.nodes != nil && p.Is(c.at, "li") {
		// In nested lists: only the innermost items, or each item's own text.
		own := ownText(c.nodes[0].Field)
		for _, selector := range t.selectorsOf(p, c.at) {
			cost := c.cost + min(selector.cost, costBareItem) + costLine
			rules = append(rules, rule{take: nodes(selector.node, own, syntax.Tag("/li")), cost: cost}, rule{take: nodes(selector.node, own), cost: cost})
		}
	}
	if c.onTag || c.picky {
		return rules
	}
	// Lines: text between breaks, wherever they stand.
	variable := *c.nodes[0]
	if parent := p.Parent(c.at); variable.Negate && parent >= 0 {
		if name := p.Doc.Name(parent); slices.Contains(variable.Tags, "br") {
			variable.Tags = []string{"br", name}
			return append(rules, rule{take: nodes(&variable), cost: c.cost + costBareItem})
		}
		return rules
	}
	variable.When = "."
	return append(rules, rule{take: nodes(&variable), cost: c.cost + costBareTag})
}

// ownText reads an <li> up to a list inside it.
func ownText(field syntax.Binding) *syntax.Node {
	return &syntax.Node{Op: syntax.OpVariable, Field: field, Negate: true, Tags: []string{"li", "ul", "ol"}}
}
