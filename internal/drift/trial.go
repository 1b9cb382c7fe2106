package drift

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
)

// A trial is what a template gives on each page.
type trial []pageTrial

type pageTrial struct {
	doc      *element.Doc
	records  []record.Object
	bindings []match.Binding
}

func (t trial) found(f field) int {
	return countOf(t, func(page pageTrial) bool { return f.first(page.records) != nil })
}

// What a page adds to a rule's merit, beside 1 for giving the old value.
const (
	meritPlausible = 0.3 // another value of the right form
	meritAdded     = 0.3 // a value where the record had none
	meritNewItem   = 0.7 // an item that the old list lacked
	weightUnpaired = 0.5 // pages without a record, against those with one
)

// merit says how well a rule gives the old values where there are some, and
// values like them elsewhere.
func (j *job) merit(t trial) float64 {
	var paired, unpaired mean
	was := j.past[j.path]
	for i, page := range t {
		filled := j.first(page.records) != nil
		switch {
		case j.pairs[i].isLikely() && j.first(j.pairs[i].records) != nil:
			paired.add(max(j.agreementOn(i, page), meritPlausible*j.plausibility(i, page)))
		case j.isKnownAbsent(i) && filled:
			paired.add(meritAdded)
		case j.isKnownAbsent(i):
			paired.add(1)
		case filled:
			unpaired.add(j.plausibility(i, page))
		default:
			unpaired.add(1 - share(was.filled+1, was.owners+1))
		}
	}
	return paired.value() + weightUnpaired*unpaired.value()
}

// agreement returns how near a rule comes to the old values on the pages that
// had some, on how many it gives just those, and how many there are.
func (j *job) agreement(t trial) (near float64, exact, pairs int) {
	const same = 0.9
	var all mean
	for i, page := range t {
		if j.pairs[i].isLikely() && j.first(j.pairs[i].records) != nil {
			score := j.agreementOn(i, page)
			if all.add(score); score >= same {
				exact++
			}
		}
	}
	return all.value(), exact, all.n
}

func (j *job) agreementOn(i int, page pageTrial) float64 {
	var all mean
	for _, part := range j.parts {
		old, fresh := part.leaves(j.pairs[i].records), part.leaves(page.records)
		switch {
		case part.Kind == record.Followed && part.first(page.records) != nil:
			all.add(1) // a link cannot be compared with the page that it led to
		case len(old) == 0:
		case j.misreadsPrice(i, page, part):
			all.add(0)
		default:
			all.add(overlap(old, fresh, part.Kind != record.Scalar || part.inRows(), j.past[part.path].form))
		}
	}
	return all.value()
}

// misreadsPrice reports whether a rule takes a former price, or a part of one.
func (j *job) misreadsPrice(i int, page pageTrial, f field) bool {
	first := slices.IndexFunc(page.bindings, func(b match.Binding) bool { return b.Path == f.path && b.Value != nil })
	if first < 0 || !f.isPrice(j.past[f.path].form) || page.bindings[first].Attr != "" || page.bindings[first].Datum != nil || j.views[i].Len() == 0 {
		return false
	}
	at := place{from: page.bindings[first].From, to: page.bindings[first].To}
	_, isFormer := j.views[i].crossedOut(newLeaf(page.bindings[first].Value, f.Type), f)
	return isFormer || j.views[i].isStruck(at) || f.regex == nil && f.sub == nil && j.views[i].garbles(f, at)
}

// overlap is an F-score in which values that are alike count in part.
func overlap(old, fresh []leaf, mayGrow bool, was form) float64 {
	const most = 60
	nearest := func(l leaf, among []leaf) (best float64) {
		if slices.ContainsFunc(among, func(other leaf) bool { return other.text == l.text }) {
			return 1
		}
		for _, other := range among[:min(len(among), most)] {
			best = max(best, closeness(l, other))
		}
		return best
	}
	var recall, precision mean
	for _, l := range spread(old, most) {
		recall.add(nearest(l, fresh))
	}
	for _, l := range spread(fresh, most) {
		score := nearest(l, old)
		if mayGrow && was.resembles(l) {
			score = max(score, meritNewItem)
		}
		precision.add(score)
	}
	if recall.sum == 0 {
		return 0
	}
	return 2 * recall.value() * precision.value() / (recall.value() + precision.value())
}

// plausibility returns the share of a page's values that have their field's form.
func (j *job) plausibility(i int, page pageTrial) float64 {
	if j.first(page.records) == nil {
		return 0
	}
	var all mean
	for _, part := range j.parts {
		was, leaves := j.past[part.path], part.leaves(page.records)
		switch {
		case j.misreadsPrice(i, page, part):
			all.add(0)
		case len(leaves) > 0 || was.values > 0:
			all.add(share(countOf(leaves, was.form.resembles), len(leaves)))
		}
	}
	if all.n == 0 {
		return 1
	}
	return all.value()
}

type mean struct {
	sum float64
	n   int
}

func (m *mean) add(x float64) { m.sum, m.n = m.sum+x, m.n+1 }

func (m mean) value() float64 { return m.sum / float64(max(m.n, 1)) }
