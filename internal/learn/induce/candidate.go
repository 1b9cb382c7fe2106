package induce

import (
	"math"
	"slices"

	"github.com/websift/websift/internal/layout"
)

// A candidate is one reading of a part of a page as its list. Its records are
// those that a template would find, odd ones included.
type candidate struct {
	*sheet
	group
	// seed is the run of siblings that it was widened from, or itself.
	seed *candidate
	// superseded says that another reading is surely better, as where its table goes on or its records are rows of tiles.
	superseded bool

	measures
	score float64
}

// shelve returns the records that show text in a box, or in its sections.
func (s *sheet) shelve(box int, m makeup) *candidate {
	c := &candidate{sheet: s, group: group{makeup: m, parent: box}}
	boxes := []int{box}
	if m.section != nil {
		boxes = s.outermostPassing(m.section, box, s.Len())
	}
	end := 0
	for _, box := range boxes {
		for _, start := range s.outermostPassing(m.parts[0].selector, box, s.Len()) {
			if start < end || s.Chars(start) == 0 && m.size == 1 || s.tag(start) == "tr" && (s.namesColumns(start) || s.headerOf(start) != nil && !s.holdsData(start)) {
				continue
			}
			end = s.End(start)
			for _, later := range s.laterParts(m, start) {
				end = s.End(later)
			}
			c.Starts, c.Ends = append(c.Starts, start), append(c.Ends, end)
		}
	}
	return c
}

// A search gathers the candidates of a page, each once.
type search struct {
	*sheet
	work  *budget
	found []*candidate
	known map[[4]int]bool
	tried map[shelving]bool
}

type shelving struct {
	box int
	makeup
}

// candidates returns the readings that are large enough to be worth measuring.
func (s *sheet) candidates(work *budget) []*candidate {
	f := search{sheet: s, work: work, known: map[[4]int]bool{}, tried: map[shelving]bool{}}
	var seeds []*candidate
	for parent := layout.Root; parent < s.Len() && !work.spend(1); parent++ {
		if parent >= 0 && (!s.IsTag(parent) || s.Within(parent)&layout.IsInert != 0) {
			continue
		}
		groups := s.Groups(parent)
		for n, g := range groups[:min(len(groups), maxReadings)] {
			// The same siblings, cut in other places than between whole records, are no other list.
			recut := groups[0].Parts != nil && g.Starts[0] < groups[0].Ends[0] && (g.Parts != nil || len(g.Starts) > len(groups[0].Starts))
			if n == 0 || !recut {
				seeds = append(seeds, f.seed(g)...)
			}
		}
		// The bodies of a table may have a row each.
		if s.tag(parent) == "table" && len(groups) > 0 && s.tag(groups[0].Starts[0]) == "tbody" {
			seeds = append(seeds, f.seedOfRows(parent, groups[0])...)
		}
	}
	for _, seed := range largest(seeds, maxCandidates) {
		f.widen(seed)
	}
	f.gatherScattered()
	return largest(f.found, maxCandidates)
}

// largest keeps that many, by a rough measure that favours many records.
func largest(all []*candidate, most int) []*candidate {
	for _, c := range all {
		c.score = float64(c.CharsBetween(c.from(), c.to())) * math.Sqrt(float64(min(len(c.Starts), 30)))
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return compareDesc(a.score, b.score) })
	return all[:min(len(all), most)]
}

func (f *search) seed(found layout.Group) []*candidate {
	g := f.groupOf(found)
	// Cells side by side are fields of their row, and bold words amid text are writing.
	if g == nil || g.parts[0].tag == "td" && !f.nodes[g.from()].blocks || isFormatting(g.parts[0].tag) && g.size > 3 && g.parts[1].selector == nil {
		return nil
	}
	c := f.shelve(g.parent, g.makeup)
	if c.seed = c; !f.add(c) {
		return nil
	}
	return []*candidate{c}
}

func (f *search) seedOfRows(table int, bodies layout.Group) []*candidate {
	for row := range f.Tags(bodies.Starts[0], "tr") {
		c := f.shelve(table, makeup{size: 1, parts: [layout.MostParts]part{{selector: f.nodes[row].selectors[0]}}})
		if c.seed = c; f.add(c) {
			return []*candidate{c}
		}
		break
	}
	return nil
}

func (f *search) add(c *candidate) bool {
	if len(c.Starts) < 2 || f.work.spend(len(c.Starts)) {
		return false
	}
	key := [4]int{c.from(), c.to(), len(c.Starts), c.size}
	if f.known[key] || c.holdsItsLike() {
		return false
	}
	f.known[key], f.found = true, append(f.found, c)
	return true
}

// holdsItsLike reports whether records have further ones inside them, as
// comments have replies. What each has of its own is the record then.
func (c *candidate) holdsItsLike() bool {
	sel, nested := c.parts[0].selector, 0
	for _, start := range c.Starts[:min(len(c.Starts), maxItems)] {
		inside := c.passing(sel, start+1, c.End(start))
		nested += countIf(inside[:min(len(inside), maxItems)], func(i int) bool {
			return c.kind(i) == c.kind(start) && c.textsIn(i) > 2 && c.textsIn(start)-c.textsIn(i) > 2 &&
				c.Build(i).Size() > 4 && c.Build(i).Likeness(c.Build(start)) > 0.6
		})
	}
	return nested > 1 && 10*nested >= len(c.Starts) && (!sel.bare() || sel.tag == "li" || sel.tag == "article")
}

// widen looks for more of a seed's records in ever larger boxes: by their own
// class, and in tags like those around the seed.
func (f *search) widen(seed *candidate) {
	for _, sel := range f.sharedSelectors(seed.Starts) {
		if m := seed.makeup; !sel.bare() && sel.tag != "tr" || sel.tag == "article" {
			m.parts[0].selector = sel
			f.climb(seed, seed.parent, m)
		}
	}
	for n, section := 0, seed.parent; n < 3 && section >= 0; n, section = n+1, f.Parent(section) {
		for _, sel := range f.sharedSelectors([]int{section}) {
			if len(f.places[sel]) > 1 && (!sel.bare() || sel.tag != "div" && sel.tag != "tbody") {
				m := seed.makeup
				m.section = sel
				f.climb(seed, f.Parent(section), m)
			}
		}
	}
}

// climb goes up from a box for as long as what it adds is built like the seed's records.
func (f *search) climb(seed *candidate, box int, m makeup) {
	typical, last, counted := f.TypicalBuild(seed.Starts), seed, 0
	for range 2 * maxClimb {
		key := shelving{box, m}
		if n := f.count(m.parts[0].selector, box+1, f.End(box)); n > counted {
			if counted = n; f.tried[key] || f.work.spend(n) {
				return
			}
			c := f.shelve(box, m)
			added := slices.DeleteFunc(slices.Clone(c.Starts), func(i int) bool { return has(last.Starts, i) })
			alike := countIf(added, func(i int) bool {
				return f.Build(i).Covers(typical) >= 0.5 && f.Build(i).Size() <= 3*typical.Size() && f.hasHeaderOf(i, seed.from())
			})
			if len(c.Starts)-len(added) < len(last.Starts) || 3*alike < 2*len(added) {
				return
			}
			if f.tried[key], c.seed = true, seed; len(added) > 0 {
				last = c
				f.add(c)
			}
		}
		if box < 0 {
			return
		}
		box = f.Parent(box)
	}
}

func has(sorted []int, i int) bool {
	_, found := slices.BinarySearch(sorted, i)
	return found
}

// gatherScattered adds the tags of one class that are no siblings, such as the
// posts of a nested thread, unless the tags around them are a list as well.
func (f *search) gatherScattered() {
	for i := range f.Len() {
		for _, sel := range f.nodes[i].selectors {
			if places := f.places[sel]; sel.bare() && sel.tag != "article" || places[0] != i || len(places) < 3 || f.work.spend(len(places)) {
				continue
			}
			starts := slices.DeleteFunc(f.outermostPassing(sel, layout.Root, f.Len()), func(i int) bool { return f.Chars(i) == 0 })
			if len(starts) < 3 || f.haveOwnBoxes(starts) || !slices.ContainsFunc(starts, func(i int) bool { return f.Parent(i) != f.Parent(starts[0]) }) {
				continue
			}
			g := f.groupOf(f.GroupOf(starts))
			if g == nil {
				continue
			}
			if g.parts[0].selector = sel; g.Likeness >= 0.4 && (g.size > 1 || 2*countIf(starts, func(i int) bool { return f.textsIn(i) > 1 }) > len(starts)) {
				c := f.shelve(g.parent, g.makeup)
				c.seed = c
				f.add(c)
			}
		}
	}
}

// haveOwnBoxes reports whether each tag has a parent to itself, and all these are of one kind.
func (s *sheet) haveOwnBoxes(tags []int) bool {
	for n, i := range tags[1:] {
		if before, parent := s.Parent(tags[n]), s.Parent(i); parent < s.End(before) || s.kind(parent) != s.kind(before) {
			return false
		}
	}
	return true
}
