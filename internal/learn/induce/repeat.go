package induce

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/syntax"
)

// A repeat says how the values that follow one label are parted.
type repeat struct {
	between tagSet
	// text says that text, such as a comma, may part them too.
	text bool
}

// around turns a target and its value into a run of them.
func (r *repeat) around(t take, body []*syntax.Node) []*syntax.Node {
	if t == takeText {
		lines := syntax.Repeated("", body[1], syntax.Optional(syntax.Tag("br")))
		return []*syntax.Node{body[0], lines}
	}
	gap := &syntax.Node{Op: syntax.OpVariable, Tags: r.between, NoContent: !r.text, Lazy: true}
	run := syntax.Repeated("", append([]*syntax.Node{gap}, body...)...)
	run.Min = 1
	return []*syntax.Node{run}
}

// repeatOf returns how the proposal's values repeat, or nil if they are single.
func repeatOf(p *proposal) *repeat {
	labelled := p.label.text != "" && !p.far
	r := new(repeat)
	counts := make([]int, len(p.spots))
	for i, at := range p.spots {
		switch {
		case p.take == takeText && p.target != nil && (labelled || p.target.tag != "br"):
			counts[i] = at.linesAfter()
		case p.take == takeInner && (labelled || p.target != nil && p.target.tag == "a" && p.skip == 0):
			counts[i] = at.siblingsAfter(p.target, r)
		}
	}
	several := countIf(counts, func(n int) bool { return n > 0 })
	// A label's further values would be lost, however few pages have them. Lines may be chance.
	rare := 10*several < len(counts) && (!labelled || p.take != takeInner)
	// Lines that are as many in every unit are each a field of their own.
	if _, same := commonest(counts, itself); several == 0 || rare || !labelled && same == 1 {
		return nil
	}
	return r
}

// linesAfter counts the values that follow a spot with only <br> between them.
func (p *spot) linesAfter() (n int) {
	u := p.unit
	for at := p.to; at+1 < u.hi && u.tag(at) == "br" && n < maxSection/2; n++ {
		next := u.mark(at + 1).spot
		if next == nil || next.from != at+1 || len(layout.InlineLabels(next.text)) > 0 {
			break
		}
		at = next.to
	}
	return n
}

// siblingsAfter counts the like elements that follow a spot's holder with
// nothing but separators between them, and notes those in r.
func (p *spot) siblingsAfter(sel *selector, r *repeat) (n int) {
	u := p.unit
	at := slices.IndexFunc(p.holders, func(holder int) bool { return u.passes(holder, sel) })
	if at < 0 {
		return 0
	}
	last := p.holders[at]
	text := false
	for next := range u.Outermost(u.End(last), min(u.hi, u.End(last)+maxSection)) {
		if n == maxSkip || u.Parent(next) != u.Parent(last) || u.labelsIn(next, u.End(next)) > 0 {
			break
		}
		if u.passes(next, sel) && u.kind(next) == u.kind(last) && u.shows(next) {
			r.between.addFrom(u, u.End(last), next, true)
			r.text = r.text || text
			last, n = next, n+1
			continue
		}
		// Links may each have a remark after them: "A (story), B".
		remark := sel.tag == "a" && u.isText(next) && u.Chars(next) < 40 && strings.HasPrefix(u.nodes[next].text, "(")
		if u.Chars(next) > maxSeparator && !remark || u.shows(next) && u.Doc.Elements[next].BreaksWords() {
			break
		}
		text = text || u.shows(next)
	}
	return n
}
