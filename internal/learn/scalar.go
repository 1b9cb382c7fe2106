package learn

import (
	"math"
	"slices"

	"github.com/websift/websift/internal/layout"
)

// A candidate is a rule that gives at least one example.
type candidate struct {
	rule
	trial trial
	// hits holds its value for each lesson, and elsewhere for each other page.
	hits, elsewhere []hit
	loss            float64
	// risk is the part of the cost that comes from how it could go wrong.
	risk float64
	// prior is its cost before the other rules had their say.
	prior float64
}

func (c *candidate) score() float64 { return c.cost + c.loss }

// solveScalar learns a field of one value.
func (t *task) solveScalar() solution {
	var candidates []*candidate
	var chain []*candidate
	seen, taught := map[uint64]bool{}, map[*Page]bool{}
	// A second round learns from pages of a layout that the first did not meet.
	for range 2 {
		var teachers []lesson
		for i, l := range t.lessons {
			if l.wants != nil && !taught[l.page] && !l.wants[0].equals(firstHit(chain, i)) {
				teachers = append(teachers, l)
			}
		}
		var rules []rule
		for _, l := range spread(teachers, mostTeachers) {
			taught[l.page] = true
			rules = append(rules, t.rulesFor(l)...)
		}
		if rules == nil {
			break
		}
		found := t.shortlist(t.tryRules(rules, seen))
		t.weighRisks(found)
		candidates = append(candidates, found...)
		t.weighOtherPages(candidates, found)
		chain = t.bestChain(candidates)
	}
	if chain == nil {
		return solution{}
	}
	s := solution{score: t.chainScore(chain), problems: t.doubts(chain[0], candidates)}
	withSpares := t.withSpare(chain, candidates)
	for _, c := range withSpares {
		s.patterns = append(s.patterns, t.polish(c.nodes()))
	}
	s.patterns = append(s.patterns, t.kinPatterns(withSpares)...)
	s.spares = len(s.patterns) - len(chain)
	return s
}

func (t *task) rulesFor(l lesson) (rules []rule) {
	spots := l.wants[0].spots
	for _, s := range t.likeliest(l.page, spots) {
		for _, c := range t.captures(l.page, s) {
			rules = append(rules, t.propose(l.page, c, 0)...)
		}
	}
	return rules
}

// likeliest picks the spots worth proposing rules for. Of many, those beside a
// label or in a tag that echoes the field's name go first.
func (t *task) likeliest(p *Page, spots []spot) []spot {
	if len(spots) <= mostSpotsTried {
		return spots
	}
	type ranked struct {
		spot
		rank float64
	}
	var all []ranked
	alike := map[layout.Outline]int{}
	for _, s := range spots {
		best := costBareTag
		for level, tag := 0, p.Parent(s.from); level < 2 && tag >= 0; level, tag = level+1, p.Parent(tag) {
			for _, selector := range t.selectorsOf(p, tag) {
				best = min(best, selector.cost)
			}
		}
		if before := p.lastVisible(0, s.from) - 1; before >= 0 {
			if cost, ok := t.labelCost(p, before); ok {
				best = min(best, cost)
			}
		}
		all = append(all, ranked{s, s.cost + best/2 + 0.3*float64(alike[p.Outline(s.from)])})
		alike[p.Outline(s.from)]++
	}
	spots = nil
	for _, r := range cheapest(all, mostSpotsTried, func(r ranked) float64 { return r.rank }) {
		spots = append(spots, r.spot)
	}
	return spots
}

// tryRules runs rules, cheapest first, until no dearer one could win.
func (t *task) tryRules(rules []rule, seen map[uint64]bool) (candidates []*candidate) {
	best, trials, flawless := math.Inf(1), 0, 0
	distinct(rules, seen, func(r rule) bool {
		if trials++; trials > mostTrials || r.cost > best+fallbackMargin+costGrasping || flawless > 2*mostFinalists {
			return false
		}
		c := &candidate{rule: r, trial: t.try(r.nodes()), hits: make([]hit, len(t.lessons))}
		own := slices.IndexFunc(t.lessons, func(l lesson) bool { return l.page == r.teacher })
		if c.hits[own] = c.trial.first(r.teacher); !t.lessons[own].wants[0].equals(c.hits[own]) {
			return true
		}
		wrong := 0.0
		for i, l := range t.lessons {
			if i != own {
				c.hits[i] = c.trial.first(l.page)
			}
			loss := t.loss(l, c.hits[i])
			if c.loss += loss; c.hits[i].found() {
				wrong += loss
			}
			if c.cost+wrong > best+2*fallbackMargin { // no later segment can mend a wrong value
				return true
			}
		}
		if best = min(best, c.score()); c.loss == 0 {
			flawless++
		}
		trials += len(t.lessons) / 8
		candidates = append(candidates, c)
		return true
	})
	return candidates
}

func (t *task) lossWeight() float64 {
	// With many examples, one odd page should not buy a contrived rule.
	scale := min(1, 2/math.Sqrt(float64(len(t.lessons))))
	if t.options.Stale {
		return lossWeightStale * scale
	}
	return lossWeight * scale
}

func (t *task) loss(l lesson, h hit) float64 {
	loss := lossWrong
	switch {
	case l.wants == nil && !h.found():
		return 0
	case l.wants == nil && t.options.Stale:
		loss = lossWrong / 2
	case l.wants == nil:
	case !h.found():
		loss = lossMissing
	case l.wants[0].equals(h):
		loss = l.wants[0].flaw(h)
	}
	return loss * t.lossWeight()
}

// shortlist keeps the best candidates, and for each example the cheapest that
// give it and are wrong nowhere, which may serve in a chain.
func (t *task) shortlist(candidates []*candidate) []*candidate {
	byCost := slices.Clone(candidates)
	var kept []*candidate
	// Variations on one anchor must not crowd out the other anchors.
	perAnchor := map[place]int{}
	for _, c := range cheapest(candidates, len(candidates), (*candidate).score) {
		at := place{c.teacher, c.anchor}
		if perAnchor[at]++; perAnchor[at] <= 6 && len(kept) < mostFinalists {
			kept = append(kept, c)
		}
	}
	for i, l := range t.lessons {
		room := 4
		for _, c := range byCost {
			if room > 0 && l.wants != nil && l.wants[0].equals(c.hits[i]) && t.isNeverWrong(c) {
				if room--; !slices.Contains(kept, c) {
					kept = append(kept, c)
				}
			}
		}
	}
	return kept
}

func (t *task) isNeverWrong(c *candidate) bool {
	for i, l := range t.lessons {
		if c.hits[i].found() && (l.wants == nil || !l.wants[0].equals(c.hits[i])) {
			return false
		}
	}
	return true
}

// firstHit returns what a chain of segments gives for a lesson.
func firstHit(chain []*candidate, lesson int) hit {
	for _, c := range chain {
		if c.hits[lesson].found() {
			return c.hits[lesson]
		}
	}
	return hit{}
}

func (t *task) chainScore(chain []*candidate) float64 {
	score, dearest, total := costSegment*float64(len(chain)-1), math.Inf(-1), 0.0
	for _, c := range chain {
		dearest, total = max(dearest, c.cost), total+c.cost
	}
	for i, l := range t.lessons {
		score += t.loss(l, firstHit(chain, i))
	}
	return score + (dearest+total/float64(len(chain)))/2
}

// bestChain picks the rule, or the few rules in order, that serve the examples best.
func (t *task) bestChain(candidates []*candidate) (best []*candidate) {
	for _, start := range candidates {
		chain := []*candidate{start}
		for grown := start.loss > 0; grown && len(chain) < mostSegments; {
			longer, score := chain, t.chainScore(chain)
			for _, next := range candidates {
				if with := append(slices.Clone(chain), next); !slices.Contains(chain, next) && t.chainScore(with) < score && t.addsValue(chain, next) {
					longer, score = with, t.chainScore(with)
				}
			}
			chain, grown = longer, len(longer) > len(chain)
		}
		if best == nil || t.chainScore(chain) < t.chainScore(best) {
			best = chain
		}
	}
	return best
}

func (t *task) addsValue(chain []*candidate, next *candidate) bool {
	for i, l := range t.lessons {
		if next.cost < dearestLink && l.wants != nil && !firstHit(chain, i).found() && l.wants[0].equals(next.hits[i]) {
			return true
		}
	}
	return false
}
