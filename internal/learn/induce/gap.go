package induce

import (
	"math"
	"slices"

	"github.com/websift/websift/internal/layout"
)

// joinVariants makes one field of those that are of a kind and that no unit has
// together: a reduced price or a lead story's title is marked up in its own way.
func (s *scope) joinVariants() {
	fields := slices.DeleteFunc(slices.Clone(s.fields), func(f *field) bool { return s.variantKind(f) == "" })
	slices.SortStableFunc(fields, func(a, b *field) int { return b.filled() - a.filled() })
	for n, other := range fields {
		at := slices.IndexFunc(fields[:n], func(host *field) bool {
			twoLabels := host.named == fromLabel && other.named == fromLabel
			return slices.Contains(s.fields, host) && s.variantKind(host) == s.variantKind(other) && host.lacks(other.spots) && !twoLabels &&
				host.sub == other.sub && len(host.ways)+len(other.ways) <= maxWays+1
		})
		if at < 0 {
			continue
		}
		host := fields[at]
		if host.absorb(other); host.named < fromLabel && host.isPlainPrice() {
			host.name, host.named = "price", fromMarkup
		}
		host.score = max(host.score, other.score) + weights.price
		host.measure()
		s.fields = slices.DeleteFunc(s.fields, func(f *field) bool { return f == other })
	}
}

func (s *scope) variantKind(f *field) string {
	switch {
	case f.isPlainPrice():
		// A page, unlike an item, also shows the prices of other things.
		if s.depth > 0 || f.name == "price" && f.shareOf((*spot).inSideZone) == 0 && s.nearness(f) >= 0.8 {
			return "price"
		}
	case s.depth == 0 || f.isList() || f.isAddress():
	case f.moment > 0.7:
		return "moment"
	case f.heading > 0.7 || f.says["title"] > 0.7:
		return "title"
	case f.writing > 0.7:
		return "writing"
	case f.named == fromMarkup:
		return f.name
	}
	return ""
}

// fillGaps gives a field fallbacks for the items that show its value in markup
// too rare to have made a field. likeliest returns an item's spot for it, or nil.
func (s *scope) fillGaps(f *field, likeliest func(u *unit) *spot) {
	var all proposals
	for i, u := range s.units {
		if f.cells[i].filled() {
			continue
		}
		if p := likeliest(u); p != nil {
			for _, t := range p.targets() {
				s.byPosition(u, t, all.offerFor(p))
			}
		}
	}
	ranked := all.ranked(func(p *proposal) float64 { return p.trust })
	for _, p := range ranked[:min(len(ranked), 4*maxRetries)] {
		if len(f.ways) > maxWays || !f.lacks(p.spots) {
			continue
		}
		w := newWay(p)
		w.repeat = nil
		cells := s.tryWay(w)
		right := countIf(p.spots, func(at *spot) bool { return cells != nil && cells[at.unit.index].covers(at) })
		gained := countIf(s.units, func(u *unit) bool {
			if cells == nil || !cells[u.index].filled() || f.cells[u.index].filled() {
				return false
			}
			// A price is welcome where none was looked for.
			return f.plays != "price" || likeliest(u) != nil || !layout.IsPrice(cells[u.index].values[0])
		})
		if right == len(p.spots) && gained == right {
			f.absorb(&field{ways: []*way{w}, cells: cells, spots: p.spots})
		}
	}
}

// likeliestFor finds the spot that no field reports and that is most like a field's own.
func (s *scope) likeliestFor(f *field) func(u *unit) *spot {
	return func(u *unit) (best *spot) {
		most := 0.99
		for _, p := range u.spots {
			isRare := func(other *field) bool { return other.plays == "" && other.coverage < 0.3 }
			taken := slices.ContainsFunc(s.fields, func(other *field) bool { return !other.isAddress() && !isRare(other) && other.cells[u.index].covers(p) })
			if taken || p.attr != "" && !p.standsForText() || p.inSideZone() {
				continue
			}
			one := field{ways: []*way{{}}, spots: []*spot{p}, cells: []cell{{values: []string{p.text}}}}
			one.measure()
			likeness := 1.5*min(one.heading, f.heading) + 1.5*min(one.moment, f.moment) + 1.5*min(one.price, f.price) + 1.5*min(one.profile, f.profile) +
				1.5*min(one.says[f.plays], f.says[f.plays])*(1-f.writing*one.short) + 0.5*min(one.link, f.link) + 0.6*min(one.long, f.long) -
				math.Abs(one.moment-f.moment) - math.Abs(one.number-f.number) - 2*one.initial
			if likeness > most {
				best, most = p, likeness
			}
		}
		return best
	}
}

// linkOf returns the field for the address that each item leads to: that of its
// title, or else its first that differs from item to item. It may be nil.
func linkOf(fields []*field, title *field) (best *field) {
	ofTitle := func(u *unit) *spot {
		for _, p := range u.spots {
			if c := title.cells[u.index]; p.attr == "href" && c.filled() && p.at < c.ranges[0][1] && c.ranges[0][0] <= u.End(p.at) {
				return p
			}
		}
		return nil
	}
	most := 0.3
	for _, f := range fields {
		worth := ratio(countIf(f.values(), isAttrValue), len(f.cells))*f.distinct - f.profile/2
		if f.isOwnLink() {
			worth++
		} else if title != nil && title.scope == f.scope && f.scope != nil {
			worth += f.coverage * f.shareOf(func(p *spot) bool { own := ofTitle(p.unit); return own != nil && own.text == p.text })
		}
		if f.attr() == "href" && worth > most+0.01 {
			best, most = f, worth
		}
	}
	if best != nil && title != nil && title.scope == best.scope && best.scope != nil {
		best.scope.fillGaps(best, ofTitle)
	}
	return best
}
