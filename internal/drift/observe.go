package drift

import (
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
)

// An Observation is what a template makes of one page, and how that compares
// with the page's earlier records. It does not refer to the page.
type Observation struct {
	Source string
	// Records is empty if the page gave no value at all.
	Records  []record.Object
	Failures []match.Failure
	// Known says that earlier records are about this page.
	Known bool
	// Estranged says that nothing is left of what those said about it alone. Only Compare sets it.
	Estranged bool

	// changes has the fields that had a value in those records, by path.
	changes map[string]change
}

// A fate is what became of a field's value on one page. The later, the worse.
type fate uint8

const (
	unchanged fate = iota
	changed
	displaced // the old one is still on the page, but the new one could be the site's doing
	emptied   // there is none, and the old one has left the page
	misshapen
	borrowed // it is what another field had
	missed   // the old one is on the page, but the template does not give it
	fates
)

type change struct {
	fate     fate
	was, now string
	lender   string
}

// Observe matches a page, and compares it with the records that are about it.
func (b *Baseline) Observe(p Page) (Observation, error) {
	result, err := b.program.Match(p.Doc, match.Options{URL: p.URL, All: b.all})
	if err != nil {
		return Observation{}, err
	}
	o := Observation{Source: p.Source, Records: filledRecords(result), Failures: b.program.Explain(p.Doc)}
	if len(b.entries) == 0 {
		return o, nil
	}
	p.Doc = result.Doc
	page := sync.OnceValue(func() *view { return newView(p) })
	if own := b.bySource[p.Source]; own != nil && b.agrees(own.records, o.Records) {
		b.compare(&o, page, own.records, true)
		return o, nil
	}
	if found, sure := b.recognise(page(), o.Records); found != nil {
		b.compare(&o, page, found.records, sure)
	}
	return o, nil
}

// recognise returns the entry that a page is surely about, or else the one of its name.
func (b *Baseline) recognise(v *view, now []record.Object) (found *entry, sure bool) {
	for _, candidate := range b.bonds(v) {
		sure := candidate.isSure() || candidate.share >= sureShare && b.agrees(candidate.records, now)
		if sure || candidate.sameSource {
			return candidate.entry, sure
		}
	}
	return nil, false
}

// Recognise returns the earlier records that a page is surely about, whatever
// its name was then, or nil.
func (b *Baseline) Recognise(p Page, now []record.Object) []record.Object {
	if found, sure := b.recognise(newView(p), now); sure {
		return found.records
	}
	return nil
}

// Compare is Observe for a caller that has matched the page, and knows its
// earlier records, if it had any.
func (b *Baseline) Compare(p Page, was, now []record.Object) Observation {
	o := Observation{Source: p.Source, Records: slices.DeleteFunc(slices.Clone(now), isEmpty)}
	if len(was) > 0 {
		page := sync.OnceValue(func() *view { return newView(p) })
		b.compare(&o, page, was, b.agrees(was, now) || b.bond(page(), &entry{p.Source, was}).isSure())
		o.Estranged = o.Doubt() != "" && b.isEstranged(was, o.Records)
	}
	return o
}

func isEmpty(fields record.Object) bool { return len(fields) > 0 && record.Absent(fields) }

func filledRecords(result match.Result) (records []record.Object) {
	for _, m := range result.Matches {
		if !isEmpty(m.Fields) {
			records = append(records, m.Fields)
		}
	}
	return records
}

// agrees reports whether the template still gives half of what tells the records from others.
func (b *Baseline) agrees(was, now []record.Object) bool {
	kept, total := 0.0, 0.0
	for _, f := range b.fields {
		keys := keySet(f.leaves(now))
		for _, l := range f.leaves(was) {
			if total += b.weight(l); keys[l.key] {
				kept += b.weight(l)
			}
		}
	}
	return kept >= total/2
}

func keySet(leaves []leaf) map[string]bool {
	keys := make(map[string]bool, len(leaves))
	for _, l := range leaves {
		keys[l.key] = true
	}
	return keys
}

// compare notes each field's fate. Unless it is sure that the page is still
// about the same thing, an old value on it is taken for chance.
func (b *Baseline) compare(o *Observation, page func() *view, was []record.Object, sure bool) {
	o.Known, o.changes = true, map[string]change{}
	for _, f := range b.fields {
		before, after := f.first(was), f.first(o.Records)
		if before == nil || f.inRows() && len(f.owners(o.Records)) == 0 { // the list's own fate says it
			continue
		}
		c := change{was: summary(before), now: summary(after)}
		old, fresh := f.leaves(was), f.leaves(o.Records)
		switch {
		case after == nil && sure && b.isStranded(page(), f, was):
			c.fate = missed
		case after == nil:
			c.fate = emptied
		case slices.EqualFunc(old, fresh, func(x, y leaf) bool { return x.key == y.key }):
			if sure && f.Type == record.Text && isRespelled(page, f, old, fresh) {
				c.fate = displaced
			}
		default:
			c.fate, c.lender = b.fateOf(page, f, was, o.Records, sure)
		}
		o.changes[f.path] = c
	}
}

// isRespelled reports whether the template now takes a copy of a value, in
// capitals or with marks around it, although the page still has it as it was.
func isRespelled(page func() *view, f field, old, fresh []leaf) bool {
	return len(old) > 0 && old[0].text != fresh[0].text &&
		slices.ContainsFunc(page().holding(old[0], f), func(at place) bool { return page().read(at) == old[0].text })
}

// isStranded reports whether most old values of a field that is now empty are
// still on the page.
func (b *Baseline) isStranded(v *view, f field, was []record.Object) bool {
	const shortest = 3
	for _, inner := range b.partsOf(f) {
		leaves, present := spread(inner.leaves(was), mostValues), 0
		for _, l := range leaves {
			if (len(l.key) >= shortest || len(leaves) >= shortest) && v.presence(l, inner) > 0 {
				present++
			}
		}
		if present > 0 && 2*present >= len(leaves) {
			return true
		}
	}
	return false
}

// fateOf tells a field whose values differ from one that has gone astray.
func (b *Baseline) fateOf(page func() *view, f field, was, now []record.Object, sure bool) (_ fate, lender string) {
	old, fresh, form := f.leaves(was), f.leaves(now), b.past[f.path].form
	if sure && len(fresh) == 1 {
		if lender = b.joinedWith(f, was, now, fresh[0]); lender != "" || isRunTogether(old, fresh[0]) || f.Type == record.Date && hasSwappedDay(old, fresh[0]) {
			return missed, lender
		}
	}
	oldKeys, freshKeys := keySet(old), keySet(fresh)
	strangers := slices.DeleteFunc(slices.Clone(fresh), func(l leaf) bool { return oldKeys[l.key] })
	mostly := func(test func(leaf) bool) bool { return 2*countOf(strangers, test) > len(fresh) }
	for _, other := range b.fields {
		if theirs := keySet(other.leaves(was)); other.path != f.path && mostly(func(l leaf) bool { return theirs[l.key] }) {
			lender = other.path
		}
	}
	odd := mostly(func(l leaf) bool { return !form.fits(l) })
	left := 0
	if sure {
		left = countOf(old, func(l leaf) bool {
			return !freshKeys[l.key] && (len(page().holding(l, f)) > 0 || f.lastKey != "" && page().held(l, f) == 1)
		})
	}
	// An old price often stays on its page, crossed out; so a figure that is left proves little.
	isLeft, isFigure := left > 0 && 4*left >= len(old), form.usual().isFigure()
	switch {
	case isLeft && lender != "" && (!isFigure || odd):
		return missed, lender
	case lender != "":
		return borrowed, lender
	case isLeft && f.lastKey != "" && old[0].isTelling(): // data has no reason to keep what is no longer so
		return missed, ""
	case isLeft && (odd || !isFigure && (left > 1 || len(old) == 1 && page().stillNames(old[0], fresh[0]))):
		return missed, ""
	case odd:
		return misshapen, ""
	case isLeft && old[0].isTelling():
		return displaced, ""
	}
	return changed, ""
}

// joinedWith returns the field whose old value now stands in one text with f's
// own, as in "Acme · Leeds", or "". That field must have lost it: a shop may
// well put the brand before a product's name.
func (b *Baseline) joinedWith(f field, was, now []record.Object, fresh leaf) string {
	const shortest, between = 3, 4 // such a word as "at" may part them
	old := f.leaves(was)
	if f.Type != record.Text || f.Kind != record.Scalar || len(old) != 1 || len(old[0].key) < shortest {
		return ""
	}
	before, after, found := strings.Cut(fresh.key, old[0].key)
	for _, other := range b.topFields() {
		if theirs := other.leaves(was); found && other.path != f.path && len(theirs) == 1 && len(theirs[0].key) >= shortest &&
			strings.Contains(before+" "+after, theirs[0].key) && len(before+after) <= len(theirs[0].key)+between && !keySet(other.leaves(now))[theirs[0].key] {
			return other.path
		}
	}
	return ""
}

// isRunTogether reports whether one text now holds all the items of a list.
func isRunTogether(old []leaf, fresh leaf) bool {
	return len(old) > 1 && !slices.ContainsFunc(old, func(l leaf) bool { return l.key == fresh.key || !strings.Contains(fresh.key, l.key) })
}

// hasSwappedDay reports whether a date is the old one with day and month mixed up.
func hasSwappedDay(old []leaf, fresh leaf) bool {
	parts := strings.Split(fresh.text, "-")
	return len(old) == 1 && len(parts) == 3 && old[0].text == parts[0]+"-"+parts[2]+"-"+parts[1]
}

func countOf[T any](all []T, test func(T) bool) (n int) {
	for _, item := range all {
		if test(item) {
			n++
		}
	}
	return n
}
