package induce

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// describe names a field and says how much a reader would want it.
func (s *scope) describe(f *field) {
	for _, p := range f.spots {
		f.position += float64(p.unit.nodes[p.at].texts-p.unit.nodes[p.unit.lo].texts) / float64(len(f.spots))
	}
	f.headline = f.list == nil && f.attr() == "" && f.shareOf(s.isHeadline) >= 0.5
	s.nameField(f)

	coverage := ratio(f.filled(), len(s.units))
	f.score = weights.coverage*coverage + weights.nearness*s.nearness(f) -
		weights.sideZone*f.shareOf(s.inSideZone) + weights.inTitle*f.shareOf(s.inTitle)
	switch {
	case f.list != nil:
		f.score += weights.listShare * f.list.share
		if f.named == fromLabel {
			f.score += weights.heading
		}
	case f.named == fromLabel:
		f.score += weights.label
	case f.label != "" || f.named == fromMarkup:
		f.score += weights.heading
	}
	if f.headline {
		f.score += weights.headline
	}
	if f.list != nil {
		return
	}
	values := f.values()
	if form, share := commonest(values, formOf); form != nil && share >= 0.7 {
		f.score += weights.form
	}
	if _, same := commonest(values, itself); len(values) > 1 {
		f.score -= weights.sameness * same * same
	}
	if f.attr() == "" && 2*countIf(values, isToken) > len(values) && f.named != fromLabel {
		f.score = math.Inf(-1)
	}
}

func (f *field) shareOf(test func(*spot) bool) float64 {
	return ratio(countIf(f.spots, test), len(f.spots))
}

// inSideZone reports whether a spot is further from the subject than its unit is.
func (s *scope) inSideZone(p *spot) bool {
	return p.unit.nodes[p.at].zone > p.unit.at(p.unit.root).zone
}

// isHeadline reports whether a spot opens the page's main heading, or a heading in an item.
func (s *scope) isHeadline(p *spot) bool {
	u := p.unit
	heading := u.headline
	if s.depth > 0 {
		if heading = u.closest(p.at, "h1", "h2", "h3", "h4", "h5", "h6"); heading < u.root {
			return false
		}
	}
	if heading < 0 || !u.holds(heading, p.at) {
		return false
	}
	first := u.nodes[heading].texts == u.nodes[p.at].texts
	return first || 2*len(p.text) > u.charsIn(heading)
}

// inTitle reports whether the page's <title> repeats a spot, as it does the main facts.
func (s *scope) inTitle(p *spot) bool {
	return s.depth == 0 && len(p.text) > 2 && p.unit.tag(p.at-1) != "title" && strings.Contains(p.unit.title, p.text)
}

// nearness is 1 for a field at the headline and falls with the varying text
// between them, faster for what stands before it.
func (s *scope) nearness(f *field) float64 {
	total := 0.0
	for _, p := range f.spots {
		u := p.unit
		from := u.lo
		if s.depth == 0 && u.headline >= 0 {
			from = u.headline
		}
		distance := u.nodes[p.at].texts - u.nodes[from].texts
		if distance < 0 {
			distance *= -3
		}
		total += 1 / (1 + float64(distance)/weights.halfDistance)
	}
	return total / float64(len(f.spots))
}

// isToken reports whether a text is for machines: a session key, a hash, code.
func isToken(text string) bool {
	unbroken := len(text) >= 16 && !strings.ContainsAny(text, " .,/@") && hasDigit(text) && hasLetter(text) && looksGenerated(text)
	return unbroken || strings.HasPrefix(text, "{") || strings.Contains(text, "function(") || strings.Contains(text, "</")
}

// choose drops the fields that nobody would want and puts the best first.
func (s *scope) choose(fields []*field) []*field {
	fields = slices.DeleteFunc(fields, func(f *field) bool {
		labelledFact := f.role == labelRole && s.depth == 0 && f.score >= weights.constantScore
		constant := !s.alone() && !f.varies() && (f.filled() > 1 || f.named < fromMarkup)
		return f.score < weights.leastScore || constant && !labelledFact
	})
	slices.SortStableFunc(fields, func(a, b *field) int { return compareDesc(a.score, b.score) })
	// One link and one picture say where an item is and what it looks like.
	seen := map[string]bool{}
	fields = slices.DeleteFunc(fields, func(f *field) bool {
		again := f.attr() != "" && seen[f.name]
		seen[f.name] = seen[f.name] || f.attr() != ""
		return again
	})
	if s.depth > 0 && !slices.ContainsFunc(fields, func(f *field) bool { return f.headline || f.name == "title" }) {
		s.crownLink(fields)
	}
	return fields
}

// crownLink takes the best unnamed link text of an item as its title.
func (s *scope) crownLink(fields []*field) {
	for _, f := range fields {
		isLink := f.shareOf(func(p *spot) bool { return p.unit.closest(p.at, "a") >= p.unit.root }) > 0.8
		if f.list == nil && f.attr() == "" && isLink && f.named <= fromContext && hasLetter(f.values()[0]) {
			f.name, f.named, f.headline = "title", fromHeadline, true
			f.score += weights.headline
			return
		}
	}
}

// columns counts the columns of a table that the field fills.
func (f *field) columns() int {
	if f.list == nil {
		return 1
	}
	n := 0
	for _, inner := range f.list.allFields() {
		n += inner.columns()
	}
	if f.list.link != nil {
		n++
	}
	return n
}

// trim keeps a list's best fields. Links and pictures go unless the list is
// what the page is for.
func (l *list) trim(most int, main bool) {
	all := l.allFields()
	slices.SortStableFunc(all, func(a, b *field) int { return compareDesc(a.score, b.score) })
	texts := countIf(all, func(f *field) bool { return f.attr() == "" })
	if !main {
		l.link = nil
	}
	var kept []*field
	for _, f := range all {
		if f.list != nil {
			// A list of nothing but lists is the rows of a grid.
			f.list.trim(max(most/2, most*(2-texts)), main && (texts == 1 || f.list.share > 0.6))
		}
		wanted := main || f.attr() == "" || texts == 0
		if wanted && (f.columns() <= most || kept == nil || l.table != nil) {
			kept, most = append(kept, f), most-f.columns()
		}
	}
	for i := range l.size {
		l.fields[i] = arrange(slices.DeleteFunc(l.fields[i], func(f *field) bool { return !slices.Contains(kept, f) }))
	}
	named := l.allFields()
	if l.link != nil {
		named = append(named, l.link)
	}
	makeDistinct(named)
}

// fit keeps the best fields of a page that fit the limit. Where the limit is
// only the default, every label that most pages have is kept.
func (s *scope) fit(fields []*field, limit int) (kept []*field, omitted int) {
	room := cmp.Or(limit, DefaultMaxFields)
	main := s.mainList(fields)
	for _, f := range fields {
		switch {
		case f == main:
			f.list.trim(min(room, maxItemFields), true)
			kept, room = append(kept, f), min(room-f.columns(), maxBesideList)
		case f.list != nil:
			f.list.trim(maxSideFields, false)
		}
	}
	for _, f := range fields {
		// Tables give a row an item only to a record with a single list.
		if f == main || main != nil && (f.isList() || s.alone()) {
			continue
		}
		promised := limit == 0 && main == nil && f.named == fromLabel && !f.isSideLabel(s) && len(kept) < maxLabelled
		if f.columns() <= room || promised {
			kept, room = append(kept, f), room-f.columns()
		} else {
			omitted++
		}
	}
	kept = arrange(kept)
	makeDistinct(kept)
	if main != nil && main.named < fromLabel && !slices.ContainsFunc(kept, func(f *field) bool { return f.name == "items" }) {
		main.name = "items"
	}
	return kept, omitted
}

// isSideLabel reports whether a labelled field is too rare, too far from the
// subject or too often repeated on the page to be kept at any price.
func (f *field) isSideLabel(s *scope) bool {
	p := f.spots[0]
	return f.list != nil || 2*f.filled() < len(s.units) || !f.varies() && !s.alone() || f.shareOf(s.inSideZone) > 0.5 ||
		p.label < 0 || p.unit.mark(p.label).copies > maxLabelCopies
}

// mainList returns the list that the pages exist to show, or nil for pages
// about one thing each.
func (s *scope) mainList(fields []*field) *field {
	var best *field
	for _, f := range fields {
		if f.list != nil && (best == nil || f.listWorth(s) > best.listWorth(s)) {
			best = f
		}
	}
	if best == nil {
		return nil
	}
	labelled := countIf(fields, func(f *field) bool {
		return f.role == labelRole && f.varies() || s.alone() && f.role == labelRole && f.shareOf(s.inSideZone) == 0
	})
	items := ratio(best.leaves(), best.filled())
	if s.alone() && (best.list.share >= 0.5 && labelled < 3 || items >= 2*float64(labelled) && items >= 6 && best.columns() > 1) {
		return best
	}
	if best.list.share >= 0.6 && items >= 5 && labelled < 3 && best.columns() > 1 {
		return best
	}
	return nil
}

// leaves counts a list's records, through the rows of a grid.
func (f *field) leaves() int {
	if inner := f.list.allFields(); len(inner) == 1 && inner[0].list != nil {
		return inner[0].leaves()
	}
	return f.list.items
}

// listWorth prefers many rich records to a long menu or a few large boxes.
func (f *field) listWorth(s *scope) float64 {
	richness := math.Sqrt(float64(min(f.columns(), 6)))
	if f.columns() <= 2 {
		richness /= 2
	}
	return math.Sqrt(f.list.share) * richness * math.Log(1+ratio(f.leaves(), len(s.units))) * (1 - 0.8*f.shareOf(s.inSideZone))
}

// arrange puts the headline first, then the main fields and then the rest,
// each in the order of the page.
func arrange(fields []*field) []*field {
	tier := func(f *field) int {
		switch {
		case f.headline:
			return 0
		case f.attr() != "":
			return 3
		case f.score >= weights.mainScore || f.named == fromLabel && f.score >= weights.label:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(fields, func(a, b *field) int { return cmp.Or(tier(a)-tier(b), cmp.Compare(a.position, b.position)) })
	return fields
}
