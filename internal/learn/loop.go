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

// loops proposes where to look for the items of a series.
func (t *task) loops(s series) []loop {
	const mostLevels, perLevel = 7, 10
	p := s.page
	loops := []loop{{cost: costUnscoped}}
	from, to := s.span()
	common := p.holder(from, to)
	// Containers below the common one hold a group each.
	var containers []int
	for _, at := range []int{from, s.spots[len(s.spots)-1].from} {
		var groups []int
		for tag := p.Doc.Parent(at); tag > common; tag = p.Doc.Parent(tag) {
			if p.outerEnd(tag)-tag > 3 && !slices.Contains(containers, tag) {
				groups = append(groups, tag)
			}
		}
		containers = append(containers, groups[max(len(groups)-3, 0):]...)
	}
	for level, tag := 0, common; level < mostLevels && tag >= 0; level, tag = level+1, p.Doc.Parent(tag) {
		containers = append(containers, tag)
	}
	level := 0
	for _, tag := range containers {
		cost := costLevel * float64(level)
		if tag <= common {
			level++
		}
		seen, kept := map[string]bool{}, 0
		distinct(t.propose(p, capture{at: tag, end: p.innerEnd(tag), onTag: true}, 0), seen, func(r rule) bool {
			if r.take[0].Op != syntax.OpTag {
				return true
			}
			if tag <= common {
				loops = append(loops, loop{scope: r, cost: cost + r.cost + t.oneGroupRisk(p, tag, r)})
			}
			loops = append(loops, loop{scope: r, everyScope: true, cost: cost + r.cost + costEveryScope})
			kept++
			return kept < perLevel
		})
	}
	return append(loops, t.labelLoops(s)...)
}

// oneGroupRisk charges for reading only the first of several containers, or a
// plain list that another page may split in two.
func (t *task) oneGroupRisk(p *Page, tag int, r rule) (risk float64) {
	if p.is(tag, "ul", "ol", "p") {
		risk = costOneGroup
	}
	r.take = nodes(probe(r.take[0], "at"))
	if n := len(try(r.everywhere()).match(p.Doc, "", true).Bindings); n > 1 {
		risk += costAmbiguous * min(math.Log2(float64(n)), 3)
	}
	return risk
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
		lead, start := nodes(syntax.Text(p.Doc.Text(i))), i+1
		for ; start < from && p.Doc.Elements[start].IsEnd(); start++ {
			lead = append(lead, syntax.Tag(p.Doc.Name(start)))
		}
		for j, stop := range stopsAfter(p, i, start, to) {
			loops = append(loops, loop{
				scope: rule{lead: lead}, stop: stop,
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
	holder, limit := p.holder(label, to), min(to+farthest, p.size)
	if holder >= 0 && p.textSize(to, p.innerEnd(holder)) < longestLabel {
		add(p.Doc.Name(holder))
	}
	own, blocks := p.Doc.Parent(label), 0
	for i := to; i < limit; i++ {
		switch {
		case !p.isTag(i):
		case own >= 0 && p.Doc.HasName(i, p.Doc.Name(own)):
			add(p.Doc.Name(i))
		case p.Doc.Elements[i].BreaksWords() && !inside[p.Doc.Name(i)] && blocks < 2:
			blocks++
			add(p.Doc.Name(i))
		}
	}
	return stops
}
