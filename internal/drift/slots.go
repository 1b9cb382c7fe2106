package drift

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/learn"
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

// A candidate is a place that holds a value of the field's form.
type candidate struct {
	place
	leaf
	// tail is the text after the colon, where the place begins with its own label.
	tail string
	// label is the key of the text before it, and isLabelled says that this text is surely one.
	label      string
	isLabelled bool
	// isOldLabel says that the old template had that text.
	isOldLabel bool
	// cue is how well its label or its tag names the field.
	cue float64
}

func (c candidate) spot() learn.Spot {
	return learn.Spot{From: c.from, To: c.to, Attr: c.attr, Text: c.tail}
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

func (j *job) candidates(f field, r region, clues clues, q query) (found []candidate) {
	was, language := j.past[f.path].form, r.Doc.Language()
	wantsAddress := f.Type == record.URL || f.Kind == record.Followed || was.count > 0 && was.usual() == classAddress
	longest := longestValue
	if f.isTyped() {
		longest = 2 * longestLabel
	}
	first := sort.Search(len(r.places), func(i int) bool { return r.places[i].from >= r.from })
	for _, at := range r.places[first:] {
		if at.from >= r.to {
			break
		}
		isTaken := slices.ContainsFunc(r.taken, at.overlaps)
		if isTaken || at.holder >= 0 && r.outlines()[at.holder].inMenu || at.to > r.to || isAddress(at.attr) != wantsAddress || len(at.key) > longest || f.isPrice(was) && r.isStruck(at.from) {
			continue
		}
		c, text := candidate{place: at}, r.read(at)
		c.label, c.isLabelled = r.labelBefore(at)
		if label, tail, ok := strings.Cut(text, ": "); ok && at.attr == "" && len(label) <= longestLabel && !q.repeats {
			inline := candidate{place: at, tail: tail, label: keyOf(label), isLabelled: true}
			if inline.leaf, ok = f.convert(tail, language); ok && was.resembles(inline.leaf) {
				inline.cue, inline.isOldLabel = clues.affinity(inline.label), slices.Contains(clues.labels[1:], inline.label)
				found = append(found, inline)
				continue
			}
		}
		var ok bool
		if c.leaf, ok = f.convert(text, language); !ok || !was.resembles(c.leaf) || slices.Contains(clues.labels, at.key) {
			continue
		}
		c.cue, c.isOldLabel = r.cue(c, clues, f, q), slices.Contains(clues.labels[1:], c.label)
		found = append(found, c)
	}
	return found
}

// labelBefore returns the key of the text before a place, if it is short.
func (r region) labelBefore(at place) (key string, isLabel bool) {
	if at.attr == "content" {
		return "", false
	}
	for i := at.from - 1; i >= r.from; i-- {
		if key = r.key(i, i+1); key == "" {
			isLabel = isLabel || r.Doc.Elements[i].IsText() && strings.HasSuffix(r.Doc.Text(i), ":")
			continue
		}
		if len(key) > longestLabel || isAside(r.Doc.Text(i)) {
			break
		}
		return key, isLabel || strings.HasSuffix(r.Doc.Text(i), ":") || r.is(r.Doc.Parent(i), "dt", "th", "label") && !r.is(at.holder, "dt", "th")
	}
	return "", false
}

// isAside is true of a label that follows its value, as "(Author)" does.
func isAside(text string) bool { return strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") }

// textAfter returns the next text on a place's line, or "".
func (r region) textAfter(at place) string {
	const reach = 4
	for i := at.to; i < min(r.to, at.to+reach) && !r.Doc.Elements[i].BreaksWords(); i++ {
		if r.key(i, i+1) != "" {
			return r.Doc.Text(i)
		}
	}
	return ""
}

// cue weighs the label before a candidate, the unit in or after a figure, and
// the attributes of the tags around it.
func (r region) cue(c candidate, clues clues, f field, q query) float64 {
	const unit, eachLevel, agreeing = 0.9, 0.9, 0.2
	label := clues.affinity(c.label)
	if after := r.textAfter(c.place); classOf(c.leaf).isFigure() && c.attr == "" {
		words := strings.Join(strings.FieldsFunc(c.place.key, func(r rune) bool { return !unicode.IsLetter(r) }), "")
		label = max(label, unit*clues.affinity(cmp.Or(words, keyOf(after))))
	} else if isAside(after) && c.attr == "" {
		label = max(label, unit*clues.affinity(keyOf(after)))
	}
	const levels = 5
	name, weight := 0.0, 1.0
	for level, tag := 0, c.holder; level < levels && tag >= 0; level, tag = level+1, r.Doc.Parent(tag) {
		// A tag that holds much else names that too.
		if !q.repeats && c.attr == "" && len(r.key(tag, r.Doc.InnerEnd(tag))) > len(c.place.key)+longestLabel/2 {
			break
		}
		name, weight = max(name, weight*clues.naming(r.view, tag, f.inRows())), weight*eachLevel
	}
	return max(label, name) + agreeing*min(label, name)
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
