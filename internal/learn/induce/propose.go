package induce

import (
	"math"
	"slices"
)

// A target is a tag from which a spot can be read, or -1 for the start of the unit.
type target struct {
	tag  int
	take take
	attr string
}

func (p *spot) targets() []target {
	u := p.unit
	if p.attr != "" {
		return []target{{p.at, takeAttr, p.attr}}
	}
	if p.rest {
		return []target{{tag: p.from - 1, take: takeRest}}
	}
	var found []target
	for _, holder := range p.holders {
		found = append(found, target{tag: holder, take: takeInner})
	}
	if u.root >= 0 && u.nodes[p.to].texts-u.nodes[p.from].texts == u.textsIn(u.root) {
		found = append(found, target{tag: -1, take: takeInner})
	}
	switch {
	case p.from == u.lo:
		found = append(found, target{tag: -1, take: takeText})
	case u.tag(p.from-1) != "" && (p.to == p.from+1 || u.CharsBetween(p.from, p.to) < 2000):
		found = append(found, target{tag: p.from - 1, take: takeText})
	}
	return found
}

// An offer takes a locator and how far it can be trusted on pages not seen.
// It is sole if nothing else in its reach passes its target.
type offer func(l locator, trust float64, sole bool)

// byLabel offers the ways from a label to a target.
func (u *unit) byLabel(label, section int, t target, add offer) {
	if t.tag <= label || t.take == takeRest {
		return
	}
	m := u.mark(label)
	var starts []locator
	if m.rank == 0 {
		starts = append(starts, locator{label: u.anchorAt(label)})
	}
	if m.ambiguous && section >= 0 && u.mark(section).rank == 0 && label-section < maxSection {
		starts = append(starts, locator{section: u.anchorAt(section), label: u.anchorAt(label)})
	}
	if m.rank > 0 && m.copies <= 3 {
		for _, outer := range u.outers(label) {
			if len(outer.words) > 0 && u.count(outer.selector, u.lo, u.hi) == 1 && !u.hasAnchor(outer.tag, label) {
				starts = append(starts, locator{outer: outer.selector, label: u.anchorAt(label)})
			}
		}
	}
	// A loose route still spells out the punctuation, as it may skip no text.
	literal := label + 1
	for i := literal; i < t.tag; i++ {
		if u.isText(i) {
			literal = i + 1
		}
	}
	for _, l := range starts {
		l.take, l.arg = t.take, t.attr
		for _, l.target = range u.nodes[t.tag].selectors {
			trust := (3 + l.target.trust) / 4 * takeTrust(t.take)
			if l.section.text == "" && m.ambiguous {
				trust *= weights.ambiguous
			}
			if t.tag-label <= maxRoute {
				l.route, l.loose = u.routeOf(label+1, t.tag), false
				add(l, trust*math.Pow(weights.routeStep, float64(t.tag-label)), true)
			}
			if t.tag > literal && u.count(l.target, literal, t.tag) == 0 {
				l.route, l.loose = u.routeOf(label+1, literal), true
				add(l, trust*weights.looseRoute, true)
			}
		}
	}
}

// hasAnchor reports whether the anchor at i also stands between from and i.
func (u *unit) hasAnchor(from, i int) bool {
	for at := from; at < i; at++ {
		if u.nodes[at].text == u.nodes[i].text && u.anchorAt(at) == u.anchorAt(i) {
			return true
		}
	}
	return false
}

func takeTrust(t take) float64 {
	if t == takeText {
		return weights.bareText
	}
	return 1
}

// An outer is an ancestor that is the first in its unit to pass a selector.
type outer struct {
	*selector
	tag   int
	trust float64
}

// outers returns the best selectors of the nearest such ancestors.
func (u *unit) outers(i int) []outer {
	var found []outer
	nearness := 1.0
	for range maxClimb {
		if i = u.Parent(i); i < u.lo || len(found) >= maxOuters {
			break
		}
		var best outer
		for _, sel := range u.nodes[i].selectors {
			if u.count(sel, u.lo, i) > 0 {
				continue
			}
			trust := sel.trust * nearness
			if u.count(sel, i, u.hi) > 1 {
				trust *= weights.ambiguous
			}
			if trust > best.trust {
				best = outer{sel, i, trust}
			}
		}
		if best.selector != nil {
			found = append(found, best)
			nearness *= weights.farOuter
		}
	}
	return found
}

// byPosition offers the ways to a target that count tags: from the start of
// the unit, from that of an ancestor, or from a fixed text.
func (s *scope) byPosition(u *unit, t target, add offer) {
	if t.tag < 0 {
		add(locator{take: t.take}, weights.meaningfulName*takeTrust(t.take), true)
		return
	}
	outers, landmark := u.outers(t.tag), s.landmarkBefore(u, t.tag)
	if s.depth > 0 && t.take != takeRest && t.take != takeAttr {
		u.byIcon(t, add)
	}
	for _, sel := range u.nodes[t.tag].selectors {
		within := func(l locator, from, to int, trust float64) {
			l.target, l.take, l.arg, l.skip = sel, t.take, t.attr, u.count(sel, from, t.tag)
			// The rest ends with the element that is searched, which must be its parent.
			if t.take == takeRest && (from-1 != u.Parent(t.tag) || l.far) {
				return
			}
			if l.skip > maxSkip && (sel.tag != "td" || l.skip > 4*maxSkip) {
				return
			}
			sole := !l.far && u.count(sel, from, to) == 1
			if trust *= takeTrust(t.take); !sole {
				trust *= weights.ambiguous
			}
			if l.skip > 0 {
				trust *= weights.counted * math.Pow(weights.routeStep, float64(2*l.skip))
			}
			add(l, trust, sole)
		}
		own := sel.trust
		if sel.tag == "h1" || sel.tag == "title" {
			own = max(own, weights.layoutName)
		}
		if s.depth > 0 || !sel.bare() || u.count(sel, u.lo, u.hi) <= 3 {
			within(locator{}, u.lo, u.hi, own)
		}
		for _, o := range outers {
			within(locator{outer: o.selector}, o.tag+1, u.End(o.tag), weights.nested*(2*max(o.trust, own)+min(o.trust, own))/3)
		}
		if landmark >= 0 {
			within(locator{label: u.anchorAt(landmark), far: true}, landmark, u.hi, weights.landmark)
		}
	}
}

// byIcon offers the ways from a pictogram with a class of its own, which tells
// like tags apart where some may be missing.
func (u *unit) byIcon(t target, add offer) {
	for _, icon := range u.iconsBefore(t.tag) {
		for _, sel := range u.nodes[icon].selectors[1:] {
			bare := u.nodes[t.tag].selectors[0]
			if u.count(sel, u.lo, u.hi) == 1 && u.count(bare, icon+1, t.tag) == 0 && icon != t.tag {
				add(locator{icon: sel, loose: true, target: bare, take: t.take}, sel.trust*weights.byIcon, true)
			}
		}
	}
}

// iconsBefore returns the tags that show no text and stand just before element i.
func (u *unit) iconsBefore(i int) (icons []int) {
	for at := i; at >= max(u.lo, i-maxGap/4) && !u.isText(at); at-- {
		if tag := u.tag(at); (tag == "i" || tag == "svg" || tag == "span" || tag == "img") && !u.shows(at) {
			icons = append(icons, at)
		}
	}
	return icons
}

// landmarkBefore returns a near text that every unit has just once, or -1. It
// is all that a page without classes has to count from.
func (s *scope) landmarkBefore(u *unit, i int) int {
	for at := i - 1; at >= max(u.lo, i-maxGap); at-- {
		if m := u.mark(at); m.copies == 1 && s.fixed(m) && u.MayLabel(at) {
			return at
		}
	}
	return -1
}

// A proposal is a locator with the spot that it reaches in each unit.
type proposal struct {
	locator
	spots []*spot
	trust float64 // summed over the spots
	soles int
	score float64
}

// sole reports whether nothing but the value ever passes the locator's target.
func (p *proposal) sole() bool { return p.soles == len(p.spots) }

// proposals keeps the order of first offers, so that ties break alike on every run.
type proposals struct {
	byLocator map[locator]*proposal
	list      []*proposal
}

func (all *proposals) offerFor(at *spot) offer {
	return func(l locator, trust float64, sole bool) {
		p := all.byLocator[l]
		if p == nil {
			if len(all.list) >= maxProposals {
				return
			}
			if all.byLocator == nil {
				all.byLocator = map[locator]*proposal{}
			}
			p = &proposal{locator: l}
			all.byLocator[l], all.list = p, append(all.list, p)
		} else if p.spots[len(p.spots)-1].unit == at.unit {
			return
		}
		p.spots, p.trust = append(p.spots, at), p.trust+trust
		if sole {
			p.soles++
		}
	}
}

// ranked returns the proposals that score above zero, best first.
func (all *proposals) ranked(score func(*proposal) float64) []*proposal {
	list := slices.DeleteFunc(all.list, func(p *proposal) bool {
		p.score = score(p)
		return p.score <= 0
	})
	slices.SortStableFunc(list, func(a, b *proposal) int { return compareDesc(a.score, b.score) })
	return list
}
