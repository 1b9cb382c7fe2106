package learn

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/syntax"
)

// weighRisks charges candidates for being right by luck.
func (t *task) weighRisks(candidates []*candidate) {
	type gap struct {
		page     *Page
		from, to int
	}
	lacking := map[gap]*element.Doc{}
	for _, c := range candidates {
		everywhere := t.try(c.everywhere(mostRivals))
		tested, risk := 0, 0.0
		for i, l := range t.lessons {
			h := c.hits[i]
			if tested == mostTeachers || l.wants == nil || !l.wants[0].equals(h) {
				continue
			}
			tested++
			// Would another value have matched, had it come first?
			values := map[string]bool{h.key: true}
			for _, other := range everywhere.all(l.page) {
				values[other.key] = true
			}
			risk += costAmbiguous * min(math.Log2(float64(len(values))), 3)

			// Does it take its neighbour's value on a page that lacks its own?
			g := gap{l.page, h.from, min(h.to, l.page.Len())}
			if h.attr == "" && l.page.fillsTag(g.from, g.to) && !l.page.Is(g.from-1, "td", "dd") {
				g.from, g.to = g.from-1, l.page.outerEnd(g.from-1)
			}
			if lacking[g] == nil {
				lacking[g] = l.page.without(g.from, g.to)
			}
			if hits := c.trial.allIn(lacking[g], l.page.URL); hits != nil && hits[0].key != h.key {
				risk += costGrasping
			}
		}
		c.risk = risk / float64(max(tested, 1))
		c.cost += c.risk
	}
}

// everywhere returns a pattern that finds many matches of the rule, not only the first.
func (r rule) everywhere(most int) []*syntax.Node {
	each := syntax.Each("", r.body()...)
	if each.Max = most; r.scope != nil {
		each = syntax.Each("", scoped(r.scope, each)...)
		each.Max = most
	}
	return nodes(each)
}

// weighOtherPages charges the fresh candidates for what they do on unlabelled
// pages. There the truth is unknown, but good rules agree with one another.
func (t *task) weighOtherPages(all, fresh []*candidate) {
	if len(t.others) == 0 {
		return
	}
	for _, c := range fresh {
		for _, p := range t.others {
			c.elsewhere = append(c.elsewhere, c.trial.first(p))
		}
		c.cost += t.oddity(c)
		c.prior = c.cost
	}
	dissent := make([]float64, len(fresh))
	for i := range t.others {
		// Each place on the page votes once, however many rules reach it.
		type ballot struct {
			key, attr string
			from      int
		}
		votes, most, cast := map[string]float64{}, 0.0, map[ballot]float64{}
		for _, c := range all {
			h, weight := c.elsewhere[i], math.Exp(-min(c.score(), 50))
			if !h.found() { // finding nothing is the commonest way to fail
				weight /= 8
			}
			if b := (ballot{h.key, h.attr, h.from}); weight > cast[b] {
				votes[h.key], cast[b] = votes[h.key]+weight-cast[b], weight
				most = max(most, votes[h.key])
			}
		}
		for j, c := range fresh {
			dissent[j] += 1 - votes[c.elsewhere[i].key]/most
		}
	}
	for j, c := range fresh {
		c.cost += costDissent * dissent[j] / float64(len(t.others)+1)
	}
}

// oddity charges for values that never change, or that look unlike the examples.
func (t *task) oddity(c *candidate) (cost float64) {
	values, found, misshapen := map[string]bool{}, 0, 0
	for _, h := range slices.Concat(c.hits, c.elsewhere) {
		if h.found() {
			values[h.key] = true
			if found++; !t.looksRight(show(h.value)) {
				misshapen++
			}
		}
	}
	if len(values) == 1 && found > 1 {
		cost = costConstant * (1 - 1/float64(found))
	}
	return cost + costMisshapen*float64(misshapen)/float64(found+1)
}

// looksRight reports whether a value is roughly like one of the examples.
func (t *task) looksRight(text string) bool {
	size := utf8.RuneCountInString(text)
	for _, l := range t.lessons {
		for _, w := range l.wants {
			theirs := utf8.RuneCountInString(w.text)
			switch {
			case !lexicon.HasLetter(w.text) && !lexicon.HasDigit(text), !lexicon.HasDigit(w.text) && !lexicon.HasLetter(text):
			case size > 5*theirs+20, layout.EndsWithColon(text) && !layout.EndsWithColon(w.text):
			default:
				return true
			}
		}
	}
	return false
}
