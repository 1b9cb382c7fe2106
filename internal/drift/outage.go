package drift

import (
	"slices"

	"github.com/websift/websift/internal/record"
)

// An apology in words that nobody knows shows in what it does to a record.

// isEstranged reports whether a page has lost every value that told it from
// others, and has no figure either, which an apology would hardly put in place.
func (b *Baseline) isEstranged(was, now []record.Object) bool {
	hadOwn := false
	for _, f := range b.fields {
		fresh := f.leaves(now)
		if slices.ContainsFunc(fresh, func(l leaf) bool { return classOf(l).isFigure() && b.past[f.path].form.fits(l) }) {
			return false
		}
		keys := keySet(fresh)
		for _, l := range f.leaves(was) {
			if isShared := len(b.byKey[l.key]) > max(len(b.entries)/10, 1); isShared {
				continue
			}
			if hadOwn = true; keys[l.key] {
				return false
			}
		}
	}
	return hadOwn
}

// Lost counts the fields that had a value and now have none.
func (o Observation) Lost() (n int) {
	for _, c := range o.changes {
		if c.now == "" {
			n++
		}
	}
	return n
}

// isHollow reports whether a page is no longer about its subject, and has little to say.
func (o Observation) isHollow() bool { return o.Estranged && 2*o.Lost() >= len(o.changes) }
