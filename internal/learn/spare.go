package learn

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// withSpare adds fallbacks for pages on which the chain finds nothing. They must
// be as safe as a rule can be: a wrong value is worse than none.
func (t *task) withSpare(chain, candidates []*candidate) []*candidate {
	main, spares := chain[0], len(chain)-1
	for _, c := range cheapest(slices.Clone(candidates), len(candidates), (*candidate).score) {
		switch {
		case slices.Contains(chain, c) || len(chain) >= mostSegments || !t.isNeverWrong(c) || c.loss > main.loss+lossElsewhere*t.lossWeight():
		case !c.isTelling || !c.varies() || c.risk > 0 || c.cost > main.cost+fallbackMargin || c.cost > dearestSpare || contradicts(c, main):
		case rescues(c, chain):
			chain = append(chain, c)
		case !t.isInner && spares < mostSpares && !slices.ContainsFunc(chain, func(o *candidate) bool { return !isIndependent(c, o) }):
			chain, spares = append(chain, c), spares+1
		}
	}
	return chain
}

// varies reports whether the rule has been seen to give different values. One
// that has not may be a menu entry that happens to equal the examples.
func (c *candidate) varies() bool {
	all := slices.DeleteFunc(slices.Concat(c.hits, c.elsewhere), func(h hit) bool { return !h.found() })
	return slices.ContainsFunc(all, func(h hit) bool { return h.key != all[0].key })
}

func contradicts(a, b *candidate) bool {
	for i, h := range a.elsewhere {
		if h.found() && b.elsewhere[i].found() && h.key != b.elsewhere[i].key {
			return true
		}
	}
	return false
}

// rescues reports whether c finds a value on an unlabelled page where the chain has none.
func rescues(c *candidate, chain []*candidate) bool {
	for i, h := range c.elsewhere {
		if h.found() && !slices.ContainsFunc(chain, func(o *candidate) bool { return o.elsewhere[i].found() }) {
			return true
		}
	}
	return false
}

// isIndependent reports whether one change to a page is unlikely to break both rules.
func isIndependent(a, b *candidate) bool {
	samePlace := slices.EqualFunc(a.hits, b.hits, func(x, y hit) bool { return x.from == y.from })
	if samePlace && reliance(b.nodes()) == nil {
		return false // a narrower way to the same tag adds nothing
	}
	return !shareReliance(a.nodes(), b.nodes())
}

// reliance returns the texts and attribute values that a pattern needs.
func reliance(pattern []*syntax.Node) (on []string) {
	syntax.Walk(pattern, func(n *syntax.Node) bool {
		for _, test := range n.Tests {
			on = append(on, cmp.Or(test.Value, test.Name))
		}
		if text := n.Text + n.When; text != "" {
			on = append(on, text)
		}
		return true
	})
	return on
}

func shareReliance(a, b []*syntax.Node) bool {
	theirs := reliance(b)
	return slices.ContainsFunc(reliance(a), func(text string) bool { return slices.Contains(theirs, text) })
}

// namesField reports whether a pattern is anchored on something that echoes the field's name.
func (t *task) namesField(pattern []*syntax.Node) bool {
	return slices.ContainsFunc(reliance(pattern), func(text string) bool { return t.echo(text) > 0.5 })
}

// withSpareList adds a fallback to a list of values. It must name the field, or
// on a page without the list it would take some other one.
func (t *task) withSpareList(chain chainOfLists, all []*listing) chainOfLists {
	if t.kind != record.List || t.isInner || len(chain) > 1 {
		return chain
	}
	main := chain[0]
	if c := t.underHeading(main); c != nil {
		return append(chain, c)
	}
	for _, c := range all {
		needs := reliance(c.pattern)
		narrower := !slices.ContainsFunc(reliance(main.pattern), func(text string) bool { return !slices.Contains(needs, text) })
		if c.score() <= main.score()+fallbackMargin && c.cost <= dearestSpare && t.namesField(c.pattern) && !narrower {
			return append(chain, c)
		}
	}
	return chain
}

// underHeading returns a rule that takes the <li> under whatever heading has a
// word of the field's name, if that fits the examples. Sites that keep several
// generations of markup keep their headings.
func (t *task) underHeading(main *listing) (best *listing) {
	own := t.positives()[0]
	word := t.headingWord(own.page, own.wants[0].spots)
	if word == "" || t.keep != (syntax.Binding{}) {
		return nil
	}
	heading := nodes(
		syntax.Alternative(nodes(syntax.Tag("h2")), nodes(syntax.Tag("h3")), nodes(syntax.Tag("h4"))),
		&syntax.Node{Op: syntax.OpVariable, When: "(?i)" + regexp.QuoteMeta(word)},
		// Its end tag may be among the stops, so it is passed first.
		syntax.Variable("", "/h2", "/h3", "/h4"),
	)
	for _, stops := range [][]string{{"h2", "h3", "ol"}, {"h2", "ol"}, {"h2", "h3", "h4", "ol"}, {"h2", "h3", "h4", "/ul"}} {
		for _, text := range []*syntax.Node{syntax.Inner(t.name), ownText(syntax.Binding{Name: t.name})} {
			skip := syntax.Skip()
			skip.Tags = stops
			items := syntax.Repeated("", skip, syntax.Tag("li"), text)
			items.Min = 1
			c := &listing{pattern: append(slices.Clone(heading), items), cost: main.cost}
			if t.judge(c); best == nil || c.score() < best.score() {
				best = c
			}
		}
	}
	if best.score() > main.score()+lossList*t.lossWeight()/4 {
		return nil
	}
	return best
}

// headingWord returns the word that echoes the field's name in a heading
// shortly before one of the spots, or "".
func (t *task) headingWord(p *Page, spots []spot) string {
	const farthest = 150
	for _, s := range spots[:min(len(spots), mostSpotsTried)] {
		for i := s.from - 1; i > max(s.from-farthest, 0); i-- {
			if !p.isText(i) || !p.Is(i-1, "h2", "h3", "h4") {
				continue
			}
			for _, word := range lexicon.NameWords(p.Doc.Text(i)) {
				if t.echo(word) > 0.5 {
					return word
				}
			}
		}
	}
	return ""
}
