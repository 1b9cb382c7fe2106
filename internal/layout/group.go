package layout

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/element"
)

// MostParts is how many siblings one record may span.
const MostParts = 5

const (
	mostChildren  = 2000 // of a node, read as records
	mostBreeds    = 12   // tried as the start of a record
	longestDivide = 5    // bytes in a text that only parts records, such as "and"
)

// A Group is nodes that look like the records of a list.
type Group struct {
	// Starts holds each record's first node, and Ends the End of its last.
	Starts, Ends []int
	// Parts are the further siblings of a record, such as <dd> after <dt>.
	Parts []Part
	// Likeness says, from 0 to 1, how much the records are built alike.
	Likeness float64

	worth float64
}

// A Part is the siblings that take one place in the records: tags of one breed, or texts.
type Part struct {
	// Members holds the first of each record that has any.
	Members []int
	// Many says that a record has a varying number of them.
	Many bool
}

// A breed is a tag name and, unless it is "", one class or naming attribute. Texts are of the empty one.
type breed struct{ tag, name string }

// A sibling is a child that shows something, and its breeds, the bare one first.
type sibling struct {
	at     int
	breeds []breed
}

func (s sibling) is(b breed) bool { return slices.Contains(s.breeds, b) }

// shows reports whether node i has text, and if it is a text, more than punctuation.
func (p *Page) shows(i int) bool {
	return p.Chars(i) > 0 && (p.IsTag(i) || !IsPunctuation(p.TextAt(i)))
}

func (p *Page) siblings(nodes []int) []sibling {
	siblings := make([]sibling, len(nodes))
	for n, i := range nodes {
		tag := p.Tag(i)
		breeds := []breed{{tag, ""}}
		for attr, value := range p.Doc.Attrs(i) {
			if attr == "class" {
				for _, class := range element.Classes(value) {
					if !IsState(class) {
						breeds = append(breeds, breed{tag, class})
					}
				}
			} else if attr != "id" && IsNamingAttr(attr) {
				breeds = append(breeds, breed{tag, attr + "=" + value})
			}
		}
		siblings[n] = sibling{i, breeds[:min(len(breeds), mostBreeds)]}
	}
	return siblings
}

func (p *Page) shownChildren(parent int) (children []int) {
	for child := range p.Children(parent) {
		if p.shows(child) && !p.IsHeaderRow(child) {
			if children = append(children, child); len(children) == mostChildren {
				break
			}
		}
	}
	return children
}

// Groups returns the readings of a node's children as records. The one that
// explains most of them comes first.
func (p *Page) Groups(parent int) (groups []Group) {
	shown := p.shownChildren(parent)
	if len(shown) < 2 {
		return nil
	}
	children := p.siblings(shown)
	for _, b := range commonBreeds(children) {
		var leaders []int // as indexes of children
		for n, child := range children {
			if child.is(b) {
				leaders = append(leaders, n)
			}
		}
		for _, g := range p.readings(children, leaders) {
			// Of two readings that explain as much, the named one wins.
			if b.name != "" && g.Parts == nil {
				g.worth *= 1.09
			}
			if g.Likeness >= leastLikeness(b.tag) {
				groups = append(groups, g)
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.worth, a.worth) })
	var distinct []Group
	for _, g := range groups {
		if !slices.ContainsFunc(distinct, func(other Group) bool { return slices.Equal(g.Starts, other.Starts) }) {
			distinct = append(distinct, g)
		}
	}
	return distinct
}

func commonBreeds(children []sibling) (common []breed) {
	counts := map[breed]int{}
	for _, child := range children {
		for _, b := range child.breeds {
			if counts[b]++; counts[b] == 2 && mayStartRecord(b.tag) {
				common = append(common, b)
			}
		}
	}
	slices.SortStableFunc(common, func(a, b breed) int { return counts[b] - counts[a] })
	return common[:min(len(common), mostBreeds)]
}

func mayStartRecord(tag string) bool {
	switch tag {
	case "", "th", "head", "body", "html", "title", "center", "label":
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

// readings starts a record at each leader and, since rows with no class to tell
// them apart may still take turns, at every second or third.
func (p *Page) readings(children []sibling, leaders []int) []Group {
	groups := []Group{p.readGroup(children, leaders)}
	for period := 2; period <= 3 && groups[0].Likeness < 0.8 && len(leaders) >= 3*period; period++ {
		if len(leaders)%period <= 1 { // a last row may hold a link to more
			var firsts []int
			for turn := range slices.Chunk(leaders[:len(leaders)-len(leaders)%period], period) {
				firsts = append(firsts, turn[0])
			}
			if turns := p.readGroup(children, firsts); len(turns.Parts) == period-1 && turns.Likeness > 0.85 {
				groups = append(groups, turns)
			}
		}
	}
	return groups
}

// readGroup makes records that start at the leaders and take in the siblings
// that most of them are followed by.
func (p *Page) readGroup(children []sibling, leaders []int) Group {
	starts, tails := make([]int, len(leaders)), make([][]sibling, len(leaders))
	for n, at := range leaders {
		if starts[n], tails[n] = children[at].at, children[at+1:]; n+1 < len(leaders) {
			tails[n] = children[at+1 : leaders[n+1]]
		}
	}
	return p.groupWith(starts, tails)
}

// GroupOf reads tags that need not be siblings as the starts of records.
func (p *Page) GroupOf(starts []int) Group {
	tails := make([][]sibling, len(starts))
	for n, start := range starts {
		end := p.End(p.Parent(start))
		if n+1 < len(starts) {
			end = min(end, starts[n+1])
		}
		var after []int
		for i := range p.Outermost(p.End(start), end) {
			if p.End(i) > end || len(after) == 2*MostParts {
				break
			}
			if p.shows(i) {
				after = append(after, i)
			}
		}
		tails[n] = p.siblings(after)
	}
	return p.groupWith(starts, tails)
}

// groupWith takes parts from tails, which holds the siblings after each start.
func (p *Page) groupWith(starts []int, tails [][]sibling) Group {
	g := Group{Starts: starts, Ends: make([]int, len(starts))}
	for n, start := range starts {
		g.Ends[n] = p.End(start)
	}
	total, members := p.partLikeness(starts), len(starts)
	for len(g.Parts)+1 < MostParts && len(starts) >= 3 {
		part, b := p.nextPart(tails)
		if part.Members == nil || p.areAlike(starts[0], part.Members[0]) {
			break
		}
		for n, tail := range tails {
			taken := leadingRun(tail, b)
			if !part.Many {
				taken = min(taken, 1)
			}
			if taken > 0 {
				g.Ends[n], tails[n], members = p.End(tail[taken-1].at), tail[taken:], members+taken
			}
		}
		g.Parts, total = append(g.Parts, part), total+p.partLikeness(part.Members)
	}
	g.Likeness = total / float64(len(g.Parts)+1)
	g.worth = float64(members) * g.Likeness * g.Likeness * (1 - 0.02*float64(len(g.Parts)))
	return g
}

func leadingRun(tail []sibling, b breed) (n int) {
	for n < len(tail) && tail[n].is(b) {
		n++
	}
	return n
}

// partLikeness lets nodes of one text each differ in the markup around it.
func (p *Page) partLikeness(nodes []int) float64 {
	likeness := p.Likeness(nodes)
	if !p.Is(nodes[0], "tr") && !slices.ContainsFunc(nodes, func(i int) bool { return len(p.RunsIn(i)) > 1 }) {
		return max(likeness, 0.7)
	}
	return likeness
}

// nextPart returns the part that most tails start with, if any.
func (p *Page) nextPart(tails [][]sibling) (part Part, best breed) {
	counts := map[breed]int{}
	for _, tail := range tails {
		if len(tail) == 0 {
			continue
		}
		for _, b := range tail[0].breeds {
			if counts[b]++; counts[b] > counts[best] || counts[b] == counts[best] && best.name == "" {
				best = b
			}
		}
	}
	if counts[best] < 2 || shareOf(counts[best], len(tails)) < 0.6 {
		return Part{}, best
	}
	usual := 0
	for n, tail := range tails {
		run := leadingRun(tail, best)
		if run == 0 {
			continue
		}
		// The last record runs into whatever follows the list.
		part.Many = part.Many || usual > 0 && run != usual && n+1 < len(tails) && best.tag != ""
		part.Members, usual = append(part.Members, tail[0].at), run
	}
	if best.tag == "" && p.Chars(part.Members[0]) <= longestDivide {
		return Part{}, best
	}
	return part, best
}

// areAlike reports whether two siblings are records of one list in alternating
// colours, not two parts of one record.
func (p *Page) areAlike(a, b int) bool {
	if p.Tag(a) != p.Tag(b) || p.Build(a).Likeness(p.Build(b)) < 0.8 {
		return false
	}
	return len(p.RunsIn(a)) > 1 || p.Outline(a).Kind == p.Outline(b).Kind || p.Is(a, "li")
}
