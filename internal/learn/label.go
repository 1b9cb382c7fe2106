package learn

import (
	"slices"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// spellings returns label i's text, and what other pages have in its place:
// "Director:" where it is "Directors:".
func (t *task) spellings(p *Page, i int) []label {
	own := p.labelAt(i)
	if known, ok := t.spelled[own]; ok {
		return known
	}
	all := []label{own}
	for _, text := range lexicon.OtherNumbers(own.text) {
		variant := label{text, own.in}
		standsInstead := func(other *Page) bool { return other.texts()[variant] && !other.texts()[own] }
		if !p.isPart && !p.texts()[variant] && slices.ContainsFunc(t.pages, standsInstead) {
			all = append(all, variant)
		}
	}
	t.spelled[own] = all
	return all
}

// labelNode matches text i in all its spellings.
func (t *task) labelNode(p *Page, i int) *syntax.Node {
	spellings := t.spellings(p, i)
	if len(spellings) == 1 {
		return syntax.Text(spellings[0].text)
	}
	var cases [][]*syntax.Node
	for _, l := range spellings {
		cases = append(cases, nodes(syntax.Text(l.text)))
	}
	return syntax.Alternative(cases...)
}

// steadinessOf returns the share of other pages that have label i, or -1.
func (t *task) steadinessOf(p *Page, i int) float64 {
	spellings := t.spellings(p, i)
	return t.steadiness(p, func(other *Page) bool {
		return slices.ContainsFunc(spellings, func(l label) bool { return other.texts()[l] })
	})
}

// fieldLabels returns the texts that name a field of the page, as "Writers:"
// does. "For the sauce:" only heads a group in a list: no other page has it.
func (t *task) fieldLabels(p *Page) []int {
	labels, ok := t.labelsOn[p]
	if ok {
		return labels
	}
	for _, run := range p.Runs() {
		i := int(run.At)
		if len(run.Text) > longestLabel || !p.MayLabel(i) || p.MarkOf(i) < layout.AsTerm {
			continue
		}
		if _, isKnown := layout.Meaning(run.Text); isKnown || t.echo(run.Text) > 0 || t.steadinessOf(p, i) > 0.5 {
			labels = append(labels, i)
		}
	}
	t.labelsOn[p] = labels
	return labels
}

// labelOver returns the last of the fieldLabels before element i, or layout.Root.
func (t *task) labelOver(p *Page, i int) int {
	labels := t.fieldLabels(p)
	if n, _ := slices.BinarySearch(labels, i); n > 0 {
		return labels[n-1]
	}
	return layout.Root
}

// ownerOf returns the label that a list of values belongs to, or layout.Root.
// Whatever stands under the next label is then none of its items.
func (t *task) ownerOf(p *Page, first, last hit) int {
	const mostPassed = 12 // runs: an example may be any few items
	if t.kind != record.List || t.isInner {
		return layout.Root
	}
	owner := t.labelOver(p, first.from)
	if owner == layout.Root || owner != t.labelOver(p, last.from) {
		return layout.Root
	}
	isNext := p.WordsBefore(first.from) == owner || p.WordsAfter(owner) == first.from
	isNear := t.isPointed && p.RunsBefore(first.from)-p.RunsBefore(owner) <= mostPassed && p.Contains(p.Parent(p.Box(owner, 0)), first.from)
	if !isNext && !isNear || p.countOf(owner) > 1 { // one that repeats is a label in each row
		return layout.Root
	}
	return owner
}

// countOf counts the texts that equal text i and stand as it does.
func (p *Page) countOf(i int) (n int) {
	for _, run := range p.Runs() {
		if run.Text == p.TextAt(i) && p.Outline(int(run.At)).Classes == p.Outline(i).Classes {
			n++
		}
	}
	return n
}

// isUnder reports whether a hit stands under one of some labels.
func (t *task) isUnder(p *Page, h hit, owners []label) bool {
	over := t.labelOver(p, h.from)
	return over != layout.Root && slices.Contains(owners, p.labelAt(over))
}
