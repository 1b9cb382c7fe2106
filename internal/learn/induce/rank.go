package induce

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// describe names a field and says how much a reader would want it.
func (s *scope) describe(f *field) {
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
	case f.named == fromNothing:
		f.score -= weights.nameless
	}
	if f.headline {
		f.score += weights.headline
	}
	same := f.sameness()
	f.score -= weights.sameness * same * same
	if f.named < fromLabel && s.depth == 0 {
		f.score -= weights.link * f.shareOf((*spot).isLink)
	}
	if f.list != nil {
		return
	}
	values := f.values()
	if form, share := commonest(values, formOf); form != nil && share >= 0.7 {
		f.score += weights.form
	}
	if 2*countIf(values, isPrice) > len(values) {
		f.score += weights.price
	}
	if f.attr() == "href" && s.depth > 0 {
		f.score += weights.heading * f.shareOf(func(p *spot) bool { return p.unit.charsIn(p.at) > 15 })
	}
	if f.attr() == "" && 2*countIf(values, isToken) > len(values) && f.named != fromLabel {
		f.score = math.Inf(-1)
	}
}

// sameness is the chance that a value of one unit is also in another.
func (f *field) sameness() float64 {
	units, total := map[string]int{}, 0
	for _, c := range f.cells {
		for _, value := range slices.Compact(slices.Sorted(slices.Values(c.values[:min(len(c.values), maxItems)]))) {
			units[value]++
			total++
		}
	}
	pairs := 0
	for _, n := range units {
		pairs += n * (n - 1)
	}
	return ratio(pairs, total*(f.filled()-1))
}

func (p *spot) isLink() bool { return p.attr == "" && p.unit.closest(p.at, "a") >= max(p.unit.root, 0) }

// findPositions orders the fields as the fullest unit does. One that it lacks
// goes behind the field that it follows where it is found.
func (s *scope) findPositions() {
	type place struct {
		field *field
		at    int
	}
	byUnit := make([][]place, len(s.units))
	for _, f := range s.fields {
		for _, p := range f.spots {
			byUnit[p.unit.index] = append(byUnit[p.unit.index], place{f, p.at})
		}
	}
	slices.SortStableFunc(byUnit, func(a, b []place) int { return len(b) - len(a) })
	var order []*field
	placed := map[*field]bool{}
	for _, places := range byUnit {
		slices.SortStableFunc(places, func(a, b place) int { return a.at - b.at })
		var previous *field
		for _, p := range places {
			if !placed[p.field] {
				order, placed[p.field] = slices.Insert(order, slices.Index(order, previous)+1, p.field), true
			}
			previous = p.field
		}
	}
	for i, f := range order {
		f.position = i
	}
}

func (f *field) shareOf(test func(*spot) bool) float64 {
	return ratio(countIf(f.spots, test), len(f.spots))
}

// inSideZone reports whether a spot is further from the subject than its unit is.
func (s *scope) inSideZone(p *spot) bool {
	return p.unit.nodes[p.at].zone > p.unit.at(p.unit.root).zone
}

// isHeadline reports whether a spot is the page's headline, or opens a heading in an item.
func (s *scope) isHeadline(p *spot) bool {
	if s.depth == 0 {
		return p.isHeadline()
	}
	u := p.unit
	heading := u.closest(p.at, "h1", "h2", "h3", "h4", "h5", "h6")
	return heading >= u.root && (u.nodes[heading].texts == u.nodes[p.at].texts || 2*len(p.text) > u.charsIn(heading))
}

// inTitle reports whether the page's <title> repeats a spot, as it does the main facts.
func (s *scope) inTitle(p *spot) bool {
	return s.depth == 0 && p.unit.tag(p.at-1) != "title" && p.unit.titleHas(p.text)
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
	unbroken := len(text) >= 16 && !strings.ContainsAny(text, " .,/@") && hasDigit(text) && hasLetter(text) && looksGenerated(text) ||
		len(text) > 100 && !strings.ContainsAny(text, " .") && text[0] < utf8.RuneSelf && utf8.RuneCountInString(text) == len(text)
	return unbroken || strings.HasPrefix(text, "{") || strings.Contains(text, "function(") || strings.Contains(text, "</")
}

// choose drops the fields that nobody would want and puts the best first.
func (s *scope) choose(fields []*field) []*field {
	least := weights.leastScore
	if s.depth == 0 {
		least = weights.leastPageScore
	}
	labelStyles := map[uint64]bool{}
	for _, f := range fields {
		if f.role == labelRole && f.varies() && 2*f.filled() >= len(s.units) {
			labelStyles[f.labelStyle()] = true
		}
	}
	fields = slices.DeleteFunc(fields, func(f *field) bool {
		// A fact among other facts may well differ on a page outside the sample.
		fact := s.depth == 0 && !f.isList() && f.score >= weights.constantScore &&
			(f.role == labelRole && labelStyles[f.labelStyle()] || f.spots[0].isDeclared())
		// A rare label in a style of its own is a writer's, not the site's.
		if f.label != "" && 5*f.filled() <= len(s.units) && !labelStyles[f.labelStyle()] && !f.isNamedByMarkup() {
			return true
		}
		// On a single page, even a list in a doubtful place may be the main one.
		return f.score < least && (f.list == nil || !s.alone()) || !s.alone() && f.isConstant() && !fact
	})
	slices.SortStableFunc(fields, func(a, b *field) int { return compareDesc(a.score, b.score) })
	if slices.ContainsFunc(fields, func(f *field) bool { return f.headline || f.name == "title" }) {
		return fields
	}
	if s.depth > 0 {
		s.crownLink(fields)
	} else if at := slices.IndexFunc(fields, func(f *field) bool { return f.name == "page_title" }); at >= 0 {
		fields[at].name, fields[at].headline = "title", true
	}
	return fields
}

func (f *field) isNamedByMarkup() bool {
	p := f.spots[0]
	return len(p.holders) > 0 && p.unit.markupName(p.holders[0], len(p.holders)) != ""
}

func (f *field) labelStyle() uint64 { return f.spots[0].unit.at(f.spots[0].label).style }

// isConstant reports whether a field is the same in all units or, like a menu, nearly so.
func (f *field) isConstant() bool {
	if f.filled() == 1 {
		return f.named < fromMarkup
	}
	return !f.varies() || f.isList() && len(f.values()) >= 2*f.filled() && f.sameness() > 0.75
}

// crownLink takes the longest link text that nearly every item has as its title.
func (s *scope) crownLink(fields []*field) {
	var best *field
	longest := 0
	for _, f := range fields {
		if f.isList() || f.named > fromMarkup || ratio(f.filled(), len(f.cells)) < 0.8 || f.sameness() > 0.2 || f.shareOf((*spot).isLink) < 0.8 {
			continue
		}
		if text := strings.Join(f.values(), ""); len(text) > longest && hasLetter(text) && len(text) < 200*f.filled() {
			best, longest = f, len(text)
		}
	}
	if best == nil {
		return
	}
	best.headline, best.score = true, best.score+weights.headline
	if !strings.HasSuffix(best.name, "name") && !strings.HasSuffix(best.name, "title") {
		best.name, best.named = "title", fromHeadline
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
	core := l.core()
	for _, f := range all {
		if f == core {
			f.list.trim(most, main)
		} else if f.list != nil {
			f.list.trim(min(most/2, maxSideFields), false)
		}
		// One link and one picture say where an item is and what it looks like.
		again := slices.ContainsFunc(kept, func(other *field) bool { return other.name == f.name }) || l.link != nil && f.name == "url"
		wanted := f.attr() == "" || f.headline || (main || texts == 0 || f.name != "url" && f.name != "image") && !again
		if wanted && (f.columns() <= most || kept == nil || l.table != nil || f == core) {
			kept, most = append(kept, f), most-f.columns()
		}
	}
	for i := range l.size {
		l.fields[i] = arrange(slices.DeleteFunc(l.fields[i], func(f *field) bool { return !slices.Contains(kept, f) }), math.Inf(-1))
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
	main, listing := s.mainList(fields)
	for _, f := range fields {
		switch {
		case f == main:
			most := maxItemFields
			if !listing {
				most /= 2
			}
			f.list.trim(min(room, most), true)
			kept, room = append(kept, f), room-f.columns()
		case f.list != nil:
			f.list.trim(maxSideFields, false)
		}
	}
	for _, f := range fields {
		// Tables give a row an item only to a record with a single list.
		if f == main || f.score < weights.leastPageScore || listing && (f.isList() || s.alone() || f.score < weights.mainScore) {
			continue
		}
		if f.isAddress() && slices.ContainsFunc(kept, func(other *field) bool { return other.name == f.name }) {
			continue
		}
		promised := limit == 0 && f.named == fromLabel && !f.isSideLabel(s) && len(kept) < maxLabelled
		if f.columns() <= room || promised {
			kept, room = append(kept, f), room-f.columns()
		} else {
			omitted++
		}
	}
	if listing {
		// The records come first, so that a narrow table shows them.
		main.name = "items"
		kept = append(kept[:1], arrange(kept[1:], weights.mainScore)...)
	} else {
		kept = arrange(kept, weights.mainScore)
	}
	makeDistinct(kept)
	return kept, omitted
}

// isSideLabel reports whether a labelled field is too rare, too far from the
// subject or too often repeated on the page to be kept at any price.
func (f *field) isSideLabel(s *scope) bool {
	p := f.spots[0]
	return f.list != nil || 2*f.filled() < len(s.units) || !f.varies() && !s.alone() || f.shareOf(s.inSideZone) > 0.5 ||
		p.label < 0 || p.unit.mark(p.label).copies > maxLabelCopies
}

// mainList returns the list that holds most of what the pages say, if any, and
// whether they exist to show it, unlike a product's page with many reviews.
func (s *scope) mainList(fields []*field) (main *field, listing bool) {
	for _, f := range fields {
		if f.list != nil && (main == nil || f.listWorth(s) > main.listWorth(s)) {
			main = f
		}
	}
	if main == nil {
		return nil, false
	}
	facts := countIf(fields, func(f *field) bool {
		return f.role == labelRole && !f.isList() && (s.alone() || f.sameness() < 0.5 && f.isUsual()) && f.score >= weights.mainScore
	})
	items, share := ratio(main.leaves(), main.filled()), main.list.share
	switch {
	case s.alone() && (share >= 0.5 && facts < 3 || items >= 2*float64(facts) && items >= 6 && main.columns() > 1):
		return main, true
	case share >= 0.45 && items >= 5 && main.columns() > 1:
		return main, share >= 0.6 && items >= 8*float64(max(facts, 1))
	}
	return nil, false
}

// leaves counts a list's records, through the rows of a grid or the sections of a catalogue.
func (f *field) leaves() int {
	if inner := f.list.core(); inner != nil {
		return inner.leaves()
	}
	return f.list.items
}

// core returns the list of records that a list's items mainly consist of, or nil.
func (l *list) core() *field {
	for _, f := range l.allFields() {
		if f.list != nil && (len(l.allFields()) == 1 || f.list.share > 0.6 && f.columns() > 2) {
			return f
		}
	}
	return nil
}

// listWorth prefers many rich records to a long menu or a few large boxes.
func (f *field) listWorth(s *scope) float64 {
	richness := math.Sqrt(float64(min(f.columns(), 6)))
	if f.columns() <= 2 {
		richness /= 2
	}
	if slices.ContainsFunc(f.list.allFields(), func(f *field) bool { return f.name == "image" || strings.HasSuffix(f.name, "price") }) || f.list.core() != nil {
		richness *= 2
	}
	return math.Sqrt(f.list.share) * richness * math.Log(1+ratio(f.leaves(), len(s.units))) * (1 - 0.8*f.shareOf(s.inSideZone))
}

// arrange puts the headline first, then the main fields and then the rest,
// each in the order of the page.
func arrange(fields []*field, mainScore float64) []*field {
	tier := func(f *field) int {
		switch {
		case f.headline:
			return 0
		case f.attr() != "" || f.name == "page_title":
			return 3
		case f.score >= mainScore || f.named == fromLabel && f.score >= weights.label:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(fields, func(a, b *field) int { return cmp.Or(tier(a)-tier(b), cmp.Compare(a.position, b.position)) })
	return fields
}
