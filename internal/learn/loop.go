package learn

import (
	"math"
	"slices"

	"github.com/websift/websift/internal/syntax"
)

// A loop says where on the page the items of a list are looked for.
type loop struct {
	// scope is a rule for the container; it ends in the container's tag, or is empty.
	scope rule
	// everyScope looks in all such containers, not the first: a list in groups.
	everyScope bool
	// stop, in a loop that starts at a label, is the tag that ends the list.
	stop string
	cost float64
	// reach is a hash of where it finds its containers.
	reach uint64
}

// around returns the pattern that repeats an item.
func (l loop) around(name string, item []*syntax.Node) []*syntax.Node {
	each := syntax.Each(name, item...)
	switch {
	case l.stop != "":
		skip := syntax.Skip()
		skip.Tags = []string{l.stop}
		repeat := syntax.Repeated(name, append(nodes(skip), item...)...)
		repeat.Min = 1
		return append(slices.Clone(l.scope.lead), repeat)
	case l.scope.take == nil:
		each.Min = 1
		return nodes(each)
	}
	inside := scoped(l.scope.body(), each)
	if l.everyScope {
		all := syntax.Each("", inside...)
		if inside = nodes(all); l.scope.scope == nil {
			all.Min = 1
		}
	}
	return scoped(l.scope.scope, inside...)
}

// loops proposes where to look for the items of a series, cheapest first.
func (t *task) loops(s series) []loop {
	const mostLevels = 7
	p := s.page
	from, to := s.span()
	common := p.holder(from, to)
	loops := append(t.labelLoops(s), loop{cost: costUnscoped})
	add := func(tag int, cost float64) {
		for _, l := range t.loopsIn(p, tag) {
			if l.cost += cost; l.everyScope || tag <= common {
				loops = append(loops, l)
			}
		}
	}
	for level, tag := 0, common; level < mostLevels && tag >= 0; level, tag = level+1, p.Parent(tag) {
		// A wider container that holds little else will hold further groups too.
		added := p.textSize(tag, p.End(tag)) - p.textSize(common, p.End(common))
		if added < longestLabel {
			add(tag, -costLevel*float64(min(level, 3)))
		} else {
			add(tag, costLevel*float64(level))
		}
	}
	// Containers below the common one hold a group of items each.
	for _, i := range spread(indices(len(s.spots)), 3) {
		for tag := p.Parent(s.spots[i].from); tag > common; tag = p.Parent(tag) {
			if s.sharesHolder(i, tag) {
				add(tag, 0)
			}
		}
	}
	// Loops that reach the same containers give the same items.
	type reach struct {
		containers uint64
		stop       string
	}
	seen := map[reach][]loop{}
	loops = slices.DeleteFunc(cheapest(loops, len(loops), func(l loop) float64 { return l.cost }), func(l loop) bool {
		alike := seen[reach{l.reach, l.stop}]
		// One more may serve as a fallback.
		if len(alike) == 0 || len(alike) == 1 && t.namesField(l.scope.nodes()) && !shareReliance(l.scope.nodes(), alike[0].scope.nodes()) {
			seen[reach{l.reach, l.stop}] = append(alike, l)
			return false
		}
		return true
	})
	return loops[:min(len(loops), mostLoops)]
}

// loopsIn returns loops that look inside a tag, or inside all tags like it.
func (t *task) loopsIn(p *Page, tag int) []loop {
	const mostRules = 8
	loops, known := t.loopsByTag[place{p, tag}]
	if known {
		return loops
	}
	tried := 0
	distinct(t.propose(p, capture{at: tag, end: p.End(tag), onTag: true}, 0), map[uint64]bool{}, func(r rule) bool {
		if r.take[0].Op != syntax.OpTag {
			return true
		}
		first := loop{scope: r, cost: r.cost}
		every := loop{scope: r, everyScope: true, cost: r.cost + costEveryScope}
		parent := p.Parent(tag)
		isAlone := parent >= 0 && p.textSize(p.outerEnd(tag), p.End(parent)) == 0 && p.textSize(parent, tag) < longestLabel
		if p.Is(tag, "ul", "ol", "p", "tr") || isAlone && len(r.take[0].Tests) == 0 {
			if first.cost += costOneGroup; r.lead != nil { // only the first group follows the label
				every.cost += costOneGroup
			}
		}
		// The next body of a table goes on with the same list.
		if next := p.outerEnd(tag); p.Is(tag, "tbody") && len(r.take[0].Tests) == 0 && next < p.Len() && p.Is(next, "tbody") {
			first.cost += costOneGroup + costEveryScope + costLevel
		}
		r.take = nodes(probe(r.take[0], "at"), syntax.Inner(""))
		run, own := t.try(r.everywhere(syntax.Unlimited)), []int(nil)
		for _, other := range t.witnesses(p) {
			var found []int
			for i, b := range run.match(other.Doc, "", true).Bindings {
				if found = append(found, b.From); i == 0 {
					first.reach = mix(first.reach, b.From)
				}
				every.reach = mix(every.reach, b.From)
			}
			if first.reach, every.reach = mix(first.reach, -1), mix(every.reach, -1); other == p {
				if own = found; !slices.Contains(own, tag) {
					break
				}
			}
		}
		if first.cost += costAmbiguous * min(math.Log2(float64(len(own))), 3); slices.Index(own, tag) == 0 {
			loops = append(loops, first)
		}
		if slices.Contains(own, tag) {
			loops = append(loops, every)
		}
		tried++
		return tried < mostRules
	})
	t.loopsByTag[place{p, tag}] = loops
	return loops
}

// witnesses returns a few pages on which loops can be told apart, p among them.
func (t *task) witnesses(p *Page) (pages []*Page) {
	for _, l := range spread(t.lessons, mostTeachers) {
		pages = append(pages, l.page)
	}
	if pages = append(pages, spread(t.others, mostTeachers)...); !slices.Contains(pages, p) {
		pages = append(pages, p)
	}
	return pages
}

func mix(hash uint64, n int) uint64 {
	const prime = 1099511628211
	return (hash + uint64(n) + 2) * prime
}

// probe returns a tag that reports where it matched.
func probe(tag *syntax.Node, name string) *syntax.Node {
	bound := *tag
	bound.Binds = []syntax.Binding{{Attr: "id", Name: name}}
	return &bound
}

// labelLoops run from a heading to the next tag of some kind, for lists that
// have no container of their own.
func (t *task) labelLoops(s series) (loops []loop) {
	const mostTexts, farthest = 4, 40
	p := s.page
	from, to := s.span()
	passed := 0
	for i := from - 1; i >= max(from-farthest, 0) && passed < mostTexts; i-- {
		if !p.isText(i) {
			continue
		}
		cost, ok := t.labelCost(p, i)
		if passed++; !ok || cost > costLabel+costUnsteady/2 {
			continue
		}
		lead, start := nodes(t.labelNode(p, i)), i+1
		for ; start < from && p.Doc.Elements[start].IsEnd(); start++ {
			lead = append(lead, syntax.Tag(p.Doc.Name(start)))
		}
		for j, stop := range stopsAfter(p, i, start, to) {
			loops = append(loops, loop{
				scope: rule{lead: lead}, stop: stop, reach: uint64(i),
				cost: cost + costWithin + 0.3*float64(j+passed-1),
			})
		}
	}
	return loops
}

// stopsAfter returns tags that follow a list and do not occur in it: the end of
// what holds it and its label, the label's own kind of tag, the next block.
func stopsAfter(p *Page, label, from, to int) (stops []string) {
	const farthest = 200
	inside := map[string]bool{}
	for i := from; i < to; i++ {
		inside[p.Doc.Name(i)] = true
	}
	add := func(name string) {
		if !inside[name] && !inside["/"+name] && !slices.Contains(stops, name) {
			stops = append(stops, name)
		}
	}
	holder, limit := p.holder(label, to), min(to+farthest, p.Len())
	if holder >= 0 && p.textSize(to, p.End(holder)) < longestLabel {
		add(p.Doc.Name(holder))
	}
	own, blocks := p.Parent(label), 0
	for i := to; i < limit; i++ {
		switch {
		case !p.IsTag(i):
		case own >= 0 && p.Doc.HasName(i, p.Doc.Name(own)):
			add(p.Doc.Name(i))
		case p.Doc.Elements[i].BreaksWords() && !inside[p.Doc.Name(i)] && blocks < 2:
			blocks++
			add(p.Doc.Name(i))
		}
	}
	return stops
}
