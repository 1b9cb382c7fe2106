package drift

import (
	"maps"
	"slices"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A proposal is a new rule for a field.
type proposal struct {
	segments []*syntax.Node
	outcome  Outcome
	trial    trial
	merit    float64
	// afterOld makes the segments fallbacks of the old ones.
	afterOld bool
	// isFirm says that it rests on too much to be chance.
	isFirm bool
}

// teach learns a rule from one example value for each page, and runs it. A
// value of nil says nothing about its page.
func (j *job) teach(values []any, outcome Outcome) *proposal {
	var examples []record.Record
	for i, value := range values {
		if value == nil && !j.isKnownAbsent(i) {
			continue
		}
		if !j.onlyGaps || j.first(j.old[i].records) == nil {
			examples = append(examples, record.Record{Source: j.lessons[i].Source, Fields: append(j.context(i), record.Field{Name: j.Name, Value: value})})
		}
	}
	if !slices.ContainsFunc(examples, func(e record.Record) bool { return hasValue(e.Fields, j.Name) }) {
		return nil
	}
	keep := maps.Clone(j.keep)
	if j.Kind == record.Keyed { // the learner has its own name for the value
		keep[j.path+".value"] = keep[j.path+"."+j.Fields[0].Name]
	}
	learned, err := learn.Field(j.ctx, j.Name, j.lessons, examples, learn.Options{Keep: keep, Stale: true})
	if err != nil || learned.Segments == nil {
		return nil
	}
	p := j.propose(learned.Segments, outcome)
	if p == nil {
		return nil
	}
	// A fallback that these pages do not need is a guess, and would hide the next drift.
	for i := len(p.segments) - 1; i > 0; i-- {
		if shorter := j.propose(slices.Delete(slices.Clone(p.segments), i, i+1), outcome); shorter != nil && (shorter.merit >= p.merit || j.isStray(p, shorter, p.segments[i])) {
			p = shorter
		}
	}
	if tidier := j.propose(closeUpPunctuation(p.segments), outcome); tidier != nil && tidier.merit > p.merit {
		p = tidier
	}
	return p
}

// isStray reports whether a fallback is the rule of some other field: it gives
// no old value exactly, and where the other segments find one it disagrees.
func (j *job) isStray(with, without *proposal, fallback *syntax.Node) bool {
	_, exactWith, _ := j.agreement(with.trial)
	_, exactWithout, _ := j.agreement(without.trial)
	alone, err := j.run(append(slices.Clip(j.directives), fallback))
	if err != nil || j.Kind != record.Scalar || exactWith > exactWithout {
		return false
	}
	var differs mean
	for i, page := range alone {
		if ours, theirs := j.first(page.records), j.first(without.trial[i].records); ours != nil && theirs != nil {
			differs.add(indicator(ours != theirs))
		}
	}
	return differs.value() > 0.5
}

func (j *job) propose(segments []*syntax.Node, outcome Outcome) *proposal {
	t, err := j.run(slices.Concat(j.directives, segments))
	if err != nil {
		return nil
	}
	for i := range t {
		if j.onlyGaps && j.first(j.old[i].records) != nil {
			t[i] = j.old[i]
		}
	}
	return &proposal{segments: segments, outcome: outcome, trial: t, merit: j.merit(t), afterOld: j.onlyGaps}
}

// closeUpPunctuation undoes the space that a new layout leaves where it wraps
// each part of "salt, to taste" in a tag of its own.
func closeUpPunctuation(segments []*syntax.Node) []*syntax.Node {
	segments = syntax.Clone(segments)
	syntax.Walk(segments, func(n *syntax.Node) bool {
		if n.Op == syntax.OpVariable && n.Field.Name != "" && n.Field.Sub+n.Field.Type+n.Field.Follow == "" {
			n.Field.Sub = `s/ ([,;.])( |$)/\1\2/g`
		}
		return true
	})
	return segments
}

// isKnownAbsent reports whether the page's earlier record lacked the field.
func (j *job) isKnownAbsent(page int) bool {
	if !j.pairs[page].isLikely() {
		return false
	}
	value, said := j.pairs[page].records[0].Get(j.Name)
	return said && value == nil
}

// context returns a page's other old values, which tell the learner what is
// data and so no anchor.
func (j *job) context(page int) record.Object {
	if !j.pairs[page].isLikely() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(j.pairs[page].records[0]), func(f record.Field) bool { return f.Name == j.Name })
}
