package induce

import (
	"slices"
	"strings"
)

// maxParts is how many siblings one record may span.
const maxParts = 5

// A layout says which children of a container make one record. It is comparable.
type layout struct {
	parts [maxParts]part
	size  int
}

// A part is one sibling of a record.
type part struct {
	// selector is nil for a bare text.
	*selector
	// many says that it may come several times, as <dd> does after <dt>.
	many bool
	// core is a tag inside it that tells it from the start of the next record,
	// where the two siblings look alike.
	core *selector
}

// A group is the children of one element that look like the records of a list.
type group struct {
	unit   *unit
	parent int
	layout
	// leaders holds the first element of each record.
	leaders []int
	// to is where the last record ends.
	to       int
	likeness float64
	// members counts the children that the records take in.
	members int
}

func (g *group) worth() float64 {
	worth := float64(g.members) * g.likeness * g.likeness
	// Of two readings that explain as much, the simpler and the better named wins.
	return worth * (3 + g.parts[0].trust) * (1 - 0.02*float64(g.size))
}

// groupIn returns the best reading of an element's children as records, or nil.
func (u *unit) groupIn(parent int) *group {
	var children []int
	var candidates []*selector
	counts := map[*selector]int{}
	from, to := u.lo, u.hi
	if parent >= u.lo {
		from, to = parent+1, u.nodes[parent].end
	}
	if parent >= u.lo && u.tag(parent) == "tbody" && u.nodes[parent].parent >= u.lo && u.isSectioned(u.nodes[parent].parent) {
		return nil
	}
	members := u.outermost(from, to)
	if parent >= u.lo && u.isSectioned(parent) {
		members = u.bodyRows(parent)
	}
	for child := range members {
		n := &u.nodes[child]
		if !u.shows(child) || n.zone == noiseZone || u.isHeaderRow(child) || u.isText(child) && isPunctuation(n.text) {
			continue
		}
		if children = append(children, child); len(children) > maxChildren {
			break
		}
		for _, sel := range n.selectors {
			if counts[sel]++; counts[sel] == 2 && mayBeItem(sel.tag) {
				candidates = append(candidates, sel)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b *selector) int { return counts[b] - counts[a] })
	candidates = candidates[:min(len(candidates), maxReadings)]
	var best *group
	consider := func(g *group) {
		if g.likeness >= leastLikeness(g.parts[0].tag) && (best == nil || g.worth() > best.worth()) {
			best = g
		}
	}
	for _, sel := range candidates {
		var leaders []int // as indices of children
		for i, child := range children {
			if u.passes(child, sel) {
				leaders = append(leaders, i)
			}
		}
		g := u.readGroup(parent, sel, children, leaders)
		consider(g)
		// Rows with no class to tell them apart may still take turns.
		for period := 2; period <= 3 && g.likeness < 0.8 && len(leaders) >= 3*period; period++ {
			if len(leaders)%period != 0 {
				continue
			}
			var firsts []int
			for turn := range slices.Chunk(leaders, period) {
				firsts = append(firsts, turn[0])
			}
			if turns := u.readGroup(parent, sel, children, firsts); turns.size == period && turns.likeness > 0.85 {
				consider(turns)
			}
		}
	}
	return best
}

func mayBeItem(tag string) bool {
	switch tag {
	case "th", "head", "body", "html", "form", "title", "center", "label":
		return false
	}
	return true
}

// leastLikeness asks less of tags that are items by their very name.
func leastLikeness(tag string) float64 {
	if tag == "li" || tag == "article" {
		return 0.35
	}
	return 0.55
}

// readGroup makes records that start at the leaders and take in the siblings
// that most of them are followed by.
func (u *unit) readGroup(parent int, sel *selector, children, leaders []int) *group {
	g := &group{unit: u, parent: parent, layout: layout{size: 1}, members: len(leaders)}
	g.parts[0].selector = sel
	// tails holds, for each record, the siblings that no part has taken yet.
	tails := make([][]int, len(leaders))
	for i, at := range leaders {
		g.leaders = append(g.leaders, children[at])
		if tails[i] = children[at+1:]; i+1 < len(leaders) {
			tails[i] = children[at+1 : leaders[i+1]]
		}
	}
	g.to = u.nodes[g.leaders[len(leaders)-1]].end
	total := u.itemLikeness(g.leaders)
	for g.size < maxParts && len(leaders) >= 3 {
		next, members := u.nextPart(tails)
		if members == nil || u.alikeAcross(g.leaders[0], members[0]) {
			break
		}
		if u.passes(g.leaders[0], next.selector) && !u.passes(members[0], sel) {
			next.core = u.coreOf(members, g.leaders[0])
		}
		for i, tail := range tails {
			n := 0
			for n < len(tail) && u.fits(tail[n], next) && (n == 0 || next.many) {
				g.to = max(g.to, u.nodes[tail[n]].end)
				n++
			}
			tails[i], g.members = tail[n:], g.members+n
		}
		g.parts[g.size], g.size = next, g.size+1
		total += u.itemLikeness(members)
	}
	g.likeness = total / float64(g.size)
	return g
}

// itemLikeness lets items of one text each differ in the markup around it.
func (u *unit) itemLikeness(items []int) float64 {
	likeness := u.likeness(items)
	if u.tag(items[0]) != "tr" && !slices.ContainsFunc(items, func(i int) bool { return u.textsIn(i) > 1 }) {
		return max(likeness, 0.7)
	}
	return likeness
}

func (u *unit) fits(i int, p part) bool {
	return p.selector == nil && u.isText(i) || u.passes(i, p.selector)
}

// nextPart returns the part that most tails start with, and those elements.
func (u *unit) nextPart(tails [][]int) (next part, members []int) {
	for _, tail := range tails {
		if len(tail) > 0 {
			members = append(members, tail[0])
		}
	}
	tag, _ := commonest(members, u.tag)
	members = slices.DeleteFunc(members, func(i int) bool { return u.tag(i) != tag })
	// What stands only between records, such as "and", parts them.
	if len(members) < 2 || ratio(len(members), len(tails)) < 0.6 || tag == "" && u.charsIn(members[0]) <= maxSeparator {
		return part{}, nil
	}
	for _, sel := range u.nodes[members[0]].selectors {
		all := !slices.ContainsFunc(members, func(i int) bool { return !u.passes(i, sel) })
		if all && (next.selector == nil || sel.trust > next.trust) {
			next.selector = sel
		}
	}
	runs := make([]int, 0, len(tails))
	for _, tail := range tails[:len(tails)-1] {
		if n := slices.IndexFunc(append(slices.Clip(tail), -1), func(i int) bool { return i < 0 || !u.fits(i, next) }); n > 0 {
			runs = append(runs, n)
		}
	}
	_, same := commonest(runs, itself)
	next.many = next.selector != nil && len(runs) > 0 && same < 1
	return next, members
}

// alikeAcross reports whether two siblings are records of one list in
// alternating colours, not two parts of one record.
func (u *unit) alikeAcross(a, b int) bool {
	if u.tag(a) != u.tag(b) || u.nodes[a].build.likeness(u.nodes[b].build) < 0.8 {
		return false
	}
	return u.textsIn(a) > 1 || u.nodes[a].kind == u.nodes[b].kind || strings.HasPrefix(u.tag(a), "l")
}

// wrapped returns the tags inside an element that hold all of its text.
func (u *unit) wrapped(i int) (tags []int) {
	for at := u.nodes[u.textFrom(i, u.nodes[i].end)].parent; at > i && len(tags) < maxClimb; at = u.nodes[at].parent {
		if u.textsIn(at) == u.textsIn(i) {
			tags = append(tags, at)
		}
	}
	return tags
}

// coreOf returns a selector that finds the text of each member, and nothing in a leader.
func (u *unit) coreOf(members []int, leader int) *selector {
	for _, tag := range slices.Backward(u.wrapped(members[0])) {
		for _, sel := range u.nodes[tag].selectors {
			inAll := !slices.ContainsFunc(members, func(member int) bool { return u.coreIn(member, sel) < 0 })
			if inAll && u.count(sel, leader, u.textFrom(leader, u.nodes[leader].end)) == 0 {
				return sel
			}
		}
	}
	return nil
}

func (u *unit) coreIn(member int, core *selector) int {
	for _, tag := range slices.Backward(u.wrapped(member)) {
		if u.passes(tag, core) {
			return tag
		}
	}
	return -1
}
