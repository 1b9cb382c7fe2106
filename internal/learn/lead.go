package learn

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/syntax"
)

// A rule is a candidate segment.
type rule struct {
	// scope, if any, ends in the tag within which the rest is searched for.
	scope []*syntax.Node
	// lead runs from the anchor up to the capture, and take from there on.
	lead, take []*syntax.Node
	cost       float64
	// anchor is the element that the rule relies on; teacher the page it came from.
	anchor  int
	teacher *Page
	// isTelling says that its anchor names the value, and does not merely stand near it.
	isTelling bool
}

func (r rule) body() []*syntax.Node { return slices.Concat(r.lead, r.take) }

func (r rule) nodes() []*syntax.Node { return scoped(r.scope, r.body()...) }

func scoped(scope []*syntax.Node, body ...*syntax.Node) []*syntax.Node {
	if scope == nil {
		return body
	}
	return append(slices.Clone(scope), syntax.Within(body...))
}

// A proposer collects the rules that lead to one capture.
type proposer struct {
	*task
	p *Page
	c capture
	// floor is the first element that a rule may use.
	floor int
	takes []take
	rules []rule
	// telling holds for the rules being added.
	telling bool
}

// A take is the capture with one selector for its tag.
type take struct {
	nodes []*syntax.Node
	selector
}

// propose returns rules that reach a capture from elements at or after floor.
func (t *task) propose(p *Page, c capture, floor int) []rule {
	g := proposer{task: t, p: p, c: c, floor: floor}
	if !c.onTag {
		g.takes = []take{{nodes: c.nodes, selector: selector{node: new(syntax.Node)}}}
	} else {
		for _, s := range t.selectorsOf(p, c.at) {
			tag := *s.node
			tag.Binds = c.binds
			g.takes = append(g.takes, take{append([]*syntax.Node{&tag}, c.nodes...), s})
		}
	}
	g.onItself()
	g.onLabels()
	g.onContainers()
	g.onNeighbours()
	g.onLabelAfter()
	return g.rules
}

func (g *proposer) add(anchor int, cost float64, scope, lead, take []*syntax.Node) {
	g.rules = append(g.rules, rule{scope, lead, take, g.c.cost + cost, anchor, g.p, g.telling && !g.c.isCut})
}

func nodes(all ...*syntax.Node) []*syntax.Node { return all }

func docStart() *syntax.Node { return &syntax.Node{Op: syntax.OpDocStart} }

// searches reports whether the capture can find its place after a skip.
func (g *proposer) searches() bool { return g.c.onTag || g.c.picky }

func (g *proposer) onItself() {
	switch {
	case g.c.onTag:
		for _, t := range g.takes {
			cost := t.cost
			if g.p.isPart && t.isBare() { // few tags compete inside one item
				cost = min(cost, costRareTag)
			}
			g.telling = t.cost < costClass || t.cost == costClass && len(g.lessons) > 1
			g.add(g.c.at, cost, nil, nil, t.nodes)
		}
		g.telling = false
	case g.c.picky:
		g.add(g.c.at, g.c.anchor, nil, nil, g.c.nodes)
	}
	if g.p.isPart && g.floor == 0 {
		if g.c.at == 0 && !g.c.onTag {
			g.add(0, costClass, nil, nodes(docStart()), g.c.nodes)
		}
		g.follow(-1, costRareTag, nodes(docStart()), false)
		g.byPosition(-1, costClass-costPosition/2, nil)
	}
}

// onLabels anchors on the texts before the value.
func (g *proposer) onLabels() {
	const mostTexts, farthest = 5, 80
	passed := 0
	for i := g.c.at - 1; i >= max(g.floor, g.c.at-farthest) && passed < mostTexts; i-- {
		if !g.p.isText(i) {
			continue
		}
		passed++
		cost, ok := g.labelCost(g.p, i)
		if !ok || cost > costLabel+costDataAnchor {
			continue
		}
		label, text := g.labelNode(g.p, i), g.p.Doc.Text(i)
		g.telling = passed == 1 && (layout.EndsWithColon(text) || g.echo(text) > 0.8)
		g.follow(i, cost, nodes(label), true)
		if i > g.floor && g.p.IsTag(i-1) { // tells the label from the same words in a menu
			for j, s := range g.selectorsOf(g.p, i-1)[:min(2, len(g.selectorsOf(g.p, i-1)))] {
				g.follow(i, cost+0.15+0.2*float64(j), nodes(s.node, label), true)
			}
		}
	}
}

// follow adds the ways from an anchor, which ends at element from, to the capture.
func (g *proposer) follow(from int, cost float64, anchor []*syntax.Node, mayRoam bool) {
	for _, exact := range []bool{true, false} {
		way, wayCost, ok := g.way(from+1, exact)
		if !ok {
			continue
		}
		lead := slices.Concat(anchor, way)
		for _, t := range g.takes[:min(len(g.takes), 3)] {
			extra := max(t.extra, 0)
			if !exact && g.c.onTag && t.isBare() {
				extra = 0.25
			}
			if g.c.picky {
				extra = costDelimiter
			}
			g.add(from, cost+wayCost+extra, nil, lead, t.nodes)
		}
	}
	if g.telling = false; !mayRoam || from+1 == g.c.at {
		return
	}
	cost += costFreeSkip + 0.3*float64(g.textsIn(from+1, g.c.at))
	lead := append(slices.Clone(anchor), syntax.Skip())
	if g.searches() {
		for _, t := range g.takes {
			g.add(from, cost+g.searchCost(t), nil, lead, t.nodes)
		}
	}
	if parent := g.p.Parent(g.c.at); parent > from {
		if way, wayCost, ok := g.way(parent+1, true); ok {
			for _, s := range g.selectorsOf(g.p, parent)[:min(3, len(g.selectorsOf(g.p, parent)))] {
				g.add(from, cost+wayCost+g.searchCost(take{selector: s}), nil, slices.Concat(lead, nodes(s.node), way), g.takes[0].nodes)
			}
		}
	}
}

// searchCost is that of looking for a tag or text from an anchor.
func (g *proposer) searchCost(t take) float64 {
	switch {
	case t.node.Tag == "":
		return 0.2 * g.c.anchor
	case t.isBare():
		return 0.15 * t.cost
	}
	return t.extra
}

func (g *proposer) textsIn(from, to int) (n int) {
	for i := from; i < to; i++ {
		if g.p.isText(i) {
			n++
		}
	}
	return n
}

// way spells the elements from one up to the capture: tag by tag if exact, else
// with any tags allowed between the texts. Neither passes a text unawares, so
// neither runs on into the next field when this one is empty.
func (g *proposer) way(from int, exact bool) (way []*syntax.Node, cost float64, ok bool) {
	const mostLiterals, mostTexts = 8, 3
	if exact && g.c.at-from > mostLiterals || g.textsIn(from, g.c.at) > mostTexts {
		return nil, 0, false
	}
	skips := 0
	for i := from; i < g.c.at; i++ {
		switch {
		case g.p.isText(i):
			node, textCost := g.passText(i)
			way, cost = append(way, node), cost+textCost
		case exact || i == g.c.at-1 && !g.searches() || i == from && i+1 < g.c.at && g.p.isText(i+1):
			way, cost = append(way, syntax.Tag(g.p.Doc.Name(i))), cost+costLiteralTag
			if g.p.Doc.Elements[i].Code == element.Comment {
				cost += costTagSkip
			} else if i-from >= 4 {
				cost += costLiteralTag
			}
		case i == from || g.p.isText(i-1):
			way = append(way, &syntax.Node{Op: syntax.OpVariable, Negate: true, NoContent: true, Lazy: true})
			cost += costTagSkip / float64(skips+1)
			skips++
		default:
			cost += costLiteralTag / 10
		}
	}
	return way, cost, exact || skips > 0
}

// passText returns a node that gets past a text between anchor and value.
func (g *proposer) passText(i int) (*syntax.Node, float64) {
	if text := g.p.Doc.Raw(i); len(text) < 4 && !lexicon.HasLetter(string(text)) && !lexicon.HasDigit(string(text)) {
		return syntax.Text(g.p.Doc.Text(i)), costLiteralTag
	}
	if cost, ok := g.labelCost(g.p, i); ok && cost <= costLabel {
		return syntax.Text(g.p.Doc.Text(i)), costPassedText / 2
	}
	return syntax.Variable(""), costPassedText
}

// onContainers anchors on the tags around the value.
func (g *proposer) onContainers() {
	const mostLevels = 8
	parent := g.p.Parent(g.c.at)
	for level, tag := 0, parent; tag >= g.floor && level < mostLevels; level, tag = level+1, g.p.Parent(tag) {
		for i, s := range g.selectorsOf(g.p, tag) {
			if i > 3 || s.cost >= costBareTag && (level > 1 || i > 0) {
				continue
			}
			cost := s.cost + costLevel*float64(level)
			g.follow(tag, cost+0.1, nodes(s.node), false)
			if g.searches() {
				for _, t := range g.takes {
					g.add(tag, min(cost, (cost+g.alone(t))/2)+costWithin+g.searchCost(t), nodes(s.node), nil, t.nodes)
				}
			}
			if level > 0 {
				g.viaParent(tag, parent, cost+costWithin, nodes(s.node))
				g.viaLabel(tag, cost, nodes(s.node))
			}
			if level < 4 {
				g.byPosition(tag, cost+costWithin, nodes(s.node))
			}
		}
	}
}

func (g *proposer) alone(t take) float64 {
	if g.c.onTag {
		return t.cost
	}
	return g.c.anchor
}

// viaParent looks, inside a container, for the tag around the capture.
func (g *proposer) viaParent(container, parent int, cost float64, scope []*syntax.Node) {
	way, wayCost, ok := g.way(parent+1, true)
	if !ok {
		return
	}
	for _, s := range g.selectorsOf(g.p, parent)[:min(3, len(g.selectorsOf(g.p, parent)))] {
		g.add(container, cost+wayCost+0.2+g.searchCost(take{selector: s}), scope, append(nodes(s.node), way...), g.takes[0].nodes)
	}
}

// viaLabel looks, inside a container, for a label that the page uses elsewhere too.
func (g *proposer) viaLabel(container int, cost float64, scope []*syntax.Node) {
	for i := g.c.at - 1; i > container && i > g.c.at-8; i-- {
		if !g.p.isText(i) {
			continue
		}
		labelCost, ok := g.labelCost(g.p, i)
		if way, wayCost, found := g.way(i+1, true); ok && found {
			lead := append(nodes(g.labelNode(g.p, i)), way...)
			g.add(i, labelCost+wayCost+costWithin+0.3*max(cost, 0), scope, lead, g.takes[0].nodes)
		}
		return
	}
}

// byPosition counts the container's children: the third cell, the second line.
func (g *proposer) byPosition(container int, cost float64, scope []*syntax.Node) {
	const farthest = 30
	child := g.c.at
	for g.p.Parent(child) != container {
		child = g.p.Parent(child)
	}
	if child == g.c.at && !g.c.onTag { // count the tags that part the lines
		if child--; child <= container || !g.p.Doc.Elements[child].IsVoid() {
			return
		}
	}
	name, before := g.p.Doc.Name(child), 0
	for i := container + 1; i < child && before <= farthest; i++ {
		if g.p.IsTag(i) && g.p.Doc.HasName(i, name) {
			before, i = before+1, g.p.End(i)-1
		}
	}
	if before > farthest || before == 0 && child == g.c.at {
		return
	}
	lead := g.passSiblings(child, before)
	if cost += costPosition; name != "td" && name != "th" { // columns keep their places
		cost += costPerPosition * float64(before)
	}
	if child == g.c.at {
		g.add(container, cost, scope, lead, g.takes[0].nodes)
		return
	}
	lead = append(lead, syntax.Tag(name))
	if way, wayCost, ok := g.way(child+1, true); ok {
		g.add(container, cost+wayCost+costLiteralTag, scope, slices.Concat(lead, way), g.takes[0].nodes)
	}
	if g.searches() && g.p.End(child) > g.c.at {
		g.add(container, cost+costWithin, scope, lead, nodes(syntax.Within(g.takes[0].nodes...)))
	}
}

// passSiblings returns nodes that pass the n tags of its kind before a tag.
func (g *proposer) passSiblings(tag, n int) []*syntax.Node {
	if n == 0 {
		return nil
	}
	name, at := g.p.Doc.Name(tag), tag
	one := nodes(syntax.Tag(name), syntax.Inner(""))
	for range n {
		if at > 0 && g.p.Doc.HasName(at-1, "/"+name) && g.p.Doc.Opener(at-1) >= 0 {
			at = g.p.Doc.Opener(at - 1)
			continue
		}
		if g.p.Doc.Elements[tag].IsVoid() {
			one = one[:1]
		}
		count := syntax.Each("", one...)
		count.Min, count.Max = n, n
		return nodes(count, syntax.Skip())
	}
	if one = append(one, syntax.Tag("/"+name)); n == 1 {
		return one
	}
	count := syntax.Repeated("", one...)
	count.Min, count.Max = n, n
	return nodes(count)
}

// onNeighbours anchors on a tag that ends before the value, such as an icon or a heading.
func (g *proposer) onNeighbours() {
	const mostTags, farthest = 5, 40
	tried := 0
	for i := g.c.at - 1; i >= max(g.floor, g.c.at-farthest) && tried < mostTags; i-- {
		if !g.p.IsTag(i) || g.p.End(i) > g.c.at {
			continue
		}
		for j, s := range g.selectorsOf(g.p, i) {
			if j > 2 || s.cost >= costBareTag && (tried > 0 || j > 0) {
				continue
			}
			if s.isBare() {
				s.cost = max(s.cost, costClass)
			}
			if g.p.Doc.Elements[i].IsVoid() {
				g.follow(i, s.cost+costNeighbour, nodes(s.node), true)
			} else {
				g.follow(g.p.End(i)-1, s.cost+costNeighbour, nodes(s.node, syntax.Inner("")), true)
			}
		}
		tried++
	}
	// Text after a child of any content: <p class=fee><i></i> 18.40.
	if parent := g.p.Parent(g.c.at); !g.c.onTag && !g.c.picky && parent >= g.floor && g.c.at > parent+1 && g.p.Doc.Elements[g.c.at-1].IsEnd() {
		for _, s := range g.selectorsOf(g.p, parent) {
			g.add(parent, s.cost+costWithin+costTagSkip, nodes(s.node), nodes(syntax.Tag(g.p.Doc.Name(g.c.at-1))), g.afterChild())
		}
	}
}

// afterChild returns the capture for use inside its parent, whose end stops it anyway.
func (g *proposer) afterChild() []*syntax.Node {
	variable := *g.c.nodes[0]
	if len(variable.Tags) > 0 {
		variable.Tags = variable.Tags[:len(variable.Tags)-1]
	}
	return nodes(&variable)
}

// onLabelAfter anchors on the text that follows the value: a unit or a role.
func (g *proposer) onLabelAfter() {
	const farthest = 5
	if !g.c.onTag || g.c.binds != nil || g.c.nodes == nil {
		return
	}
	var way []*syntax.Node
	for i := g.c.end; i < min(g.c.end+farthest, g.p.Len()); i++ {
		if !g.p.isText(i) {
			way = append(way, syntax.Tag(g.p.Doc.Name(i)))
			continue
		}
		if cost, ok := g.labelCost(g.p, i); ok {
			text := g.p.Doc.Text(i)
			if layout.EndsWithColon(text) { // the next field's label
				cost += costDataAnchor
			}
			for _, t := range g.takes[:min(len(g.takes), 2)] {
				g.add(i, cost+costAfter+costLiteralTag*float64(len(way))+max(t.extra, 0), nil, nil, slices.Concat(t.nodes, way, nodes(syntax.Text(text))))
			}
		}
		return
	}
}
