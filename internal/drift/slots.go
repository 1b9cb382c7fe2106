package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
)

// A region is where a field is looked for: a page, or one row of a list.
type region struct {
	*view
	from, to int
	// old holds its earlier records, if there are any.
	old []record.Object
	// taken are the places of other fields.
	taken []place
}

func (r region) contains(key string) bool { return strings.Contains(r.key(r.from, r.to), key) }

// A query says what is looked for.
type query struct {
	// repeats asks for a list, whose items other text may part if it is scattered.
	repeats, scattered bool
	inRow              bool
	// byShape accepts a place that no label points to.
	byShape bool
}

// A run is one value, or the items of one list.
type run []candidate

func (r run) example(f field) any {
	if f.Kind != record.List {
		return r[0].spot()
	}
	var items []any
	for _, c := range r[:min(len(r), mostItems)] {
		items = append(items, c.spot())
	}
	return items
}

// A slot is the same place in every region that has it.
type slot struct {
	byRegion []run
	// others counts the further values that stand in the same way, as in teasers for other pages.
	others  int
	score   float64
	outcome Outcome
}

// What counts for a slot. It must lead any other by leadNeeded.
const (
	weightCue      = 2.0
	weightNear     = 2.0
	weightShape    = 0.5
	weightCoverage = 0.5
	costIndirect   = 0.15 // an attribute or part of a tag, where a whole tag would do
	leadNeeded     = 0.25

	// How near the old values its own must be, for nothing else to be needed;
	// and for a label that says something else to be overruled.
	nearEnough, veryNear = 0.5, 0.7
)

// search returns an example for each page, taken from the field's slot.
func (j *job) search(byShape bool) ([]any, Outcome) {
	regions := make([]region, len(j.views))
	for i, v := range j.views {
		regions[i] = region{view: v, to: v.Doc.Len(), taken: j.claims[i]}
		if j.pairs[i].entry != nil {
			regions[i].old = j.pairs[i].records
		}
	}
	switch j.Kind {
	case record.Objects:
		return j.searchRows(regions, byShape)
	case record.Keyed:
		return j.searchKeyed(), ByLabel
	}
	values := make([]any, len(regions))
	s := j.findSlot(j.field, regions, query{repeats: j.Kind == record.List, byShape: byShape})
	if s == nil {
		return values, Lost
	}
	for i, found := range s.byRegion {
		if found != nil {
			values[i] = found.example(j.field)
		}
	}
	return values, s.outcome
}

// findSlot returns the slot that the evidence singles out, or nil.
func (j *job) findSlot(f field, regions []region, q query) *slot {
	slots := j.slots(f, regions, q)
	for _, s := range slots {
		j.weigh(s, f, regions, q)
	}
	slots = slices.DeleteFunc(slots, func(s *slot) bool { return s.score <= 0 })
	slices.SortStableFunc(slots, func(a, b *slot) int { return cmp.Compare(b.score, a.score) })
	if len(slots) == 0 {
		return nil
	}
	best := slots[0]
	if best.outcome != ByLabel && !q.byShape {
		return nil
	}
	for _, rival := range slots[1:] {
		if rival.score > best.score-leadNeeded && rival.contradicts(best) && !rival.echoes(best) {
			return nil
		}
	}
	return best
}

// echoes reports whether a slot comes later under the very label that the
// other has. The old rule would have taken the first too.
func (s *slot) echoes(other *slot) bool {
	for i, ours := range s.byRegion {
		if theirs := other.byRegion[i]; ours != nil && theirs != nil {
			return ours[0].isOldLabel && ours[0].label == theirs[0].label && ours[0].from > theirs[0].from
		}
	}
	return false
}

func (s *slot) contradicts(other *slot) bool {
	for i, ours := range s.byRegion {
		if theirs := other.byRegion[i]; ours != nil && theirs != nil && ours[0].leaf.key != theirs[0].leaf.key && !ours[0].overlaps(theirs[0].place) {
			return true
		}
	}
	return false
}

// slots groups the candidates of all regions by position and, where most
// regions have the text that stands before them, by that label.
func (j *job) slots(f field, regions []region, q query) (slots []*slot) {
	type identity struct {
		position
		label   string
		hasTail bool
	}
	clues := j.cluesFor(f)
	runs, labelled := make([][]run, len(regions)), map[string]int{}
	for i, r := range regions {
		runs[i] = r.runs(j.candidates(f, r, clues, q), q)
		seen := map[string]bool{}
		for _, found := range runs[i] {
			if label := found[0].label; !seen[label] {
				seen[label] = true
				labelled[label]++
			}
		}
	}
	byIdentity := map[identity]*slot{}
	for i, r := range regions {
		for _, found := range runs[i] {
			first := found[0]
			id := identity{position: r.position(first.place, true), hasTail: first.tail != ""}
			if first.isLabelled || 2*labelled[first.label] > len(regions) {
				id.label = first.label
			}
			s := byIdentity[id]
			if s == nil {
				s = &slot{byRegion: make([]run, len(regions))}
				slots, byIdentity[id] = append(slots, s), s
			}
			if s.byRegion[i] == nil {
				s.byRegion[i] = found
			} else if s.byRegion[i][0].leaf.key != first.leaf.key {
				s.others++
			}
		}
	}
	return slots
}

func (r region) runs(candidates []candidate, q query) (runs []run) {
	open := map[position]int{}
	for _, c := range candidates {
		position := r.position(c.place, true)
		if i, ok := open[position]; ok && q.repeats && c.tail == "" {
			if last := runs[i][len(runs[i])-1]; q.scattered || r.before[last.to] == r.before[c.from] {
				runs[i] = append(runs[i], c)
				continue
			}
		}
		if c.tail == "" {
			open[position] = len(runs)
		}
		runs = append(runs, run{c})
	}
	return runs
}

// weigh scores a slot, or leaves it at 0 if nothing speaks for it.
func (j *job) weigh(s *slot, f field, regions []region, q query) {
	was := j.past[f.path]
	var cue, near, shaped, labelled, indirect, lent, sized mean
	values := map[string]bool{}
	var all []leaf
	for i, found := range s.byRegion {
		if found == nil {
			continue
		}
		first := found[0]
		values[first.leaf.key] = true
		cue.add(first.cue)
		shaped.add(indicator(was.form.singlesOut(first.leaf) || was.values == 0 && f.Type == record.Date))
		labelled.add(indicator(first.isLabelled))
		indirect.add(indicator(first.isPart || first.attr != ""))
		sized.add(indicator(len(found) > 1 || !q.repeats))
		var leaves []leaf
		for _, c := range found {
			leaves = append(leaves, c.leaf)
		}
		all = append(all, leaves...)
		if old := f.leaves(regions[i].old); len(old) > 0 && !q.scattered {
			near.add(overlap(old, leaves, q.repeats, was.form))
			lent.add(indicator(j.wasAnothers(f, first.leaf, regions[i].old)))
		}
	}
	isConstant := cue.n >= fewPairs && len(values) == 1 && len(was.byKey) > 1 && near.value() < veryNear
	isLonely := q.repeats && sized.sum == 0 && (q.scattered || 2*was.several > was.filled)
	isTeaser := s.others >= 2*cue.n && !q.repeats && near.value() < veryNear
	if !was.form.suits(all) || isConstant || isTeaser || lent.value() > 0.5 && near.value() < 1 || isLonely {
		return
	}
	isForeign := labelled.value() > 0.5 // under a label that is not the field's
	switch {
	case cue.value() >= leastAffinity:
		s.outcome = ByLabel
	case near.value() >= veryNear || near.value() >= nearEnough && (!isForeign || near.n >= fewPairs):
		s.outcome = ByLikeness
	case !isForeign && (shaped.value() > 0.5 || q.inRow && near.n == 0 && was.values > 0):
		s.outcome = ByShape
	default:
		return
	}
	s.score = weightCue*cue.value() + weightNear*near.value() + weightShape*(shaped.value()+sized.value()) +
		weightCoverage*share(cue.n, len(regions)) - costIndirect*indirect.value()
}

// wasAnothers reports whether the earlier records had a value in another field.
func (j *job) wasAnothers(f field, l leaf, old []record.Object) bool {
	return slices.ContainsFunc(j.fields, func(other field) bool { return other.path != f.path && keySet(other.leaves(old))[l.key] })
}

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
