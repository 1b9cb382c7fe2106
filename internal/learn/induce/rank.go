package induce

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

// describe tidies and names a field, and says how much a reader would want it.
func (s *scope) describe(f *field) {
	f.headline = s.depth == 0 && f.list == nil && f.attr() == "" && f.shareOf((*spot).isHeadline) >= 0.5
	if s.misleadsAsText(f) {
		f.convert = record.Price.String()
	} else {
		f.stripAffixes(s.depth > 0)
	}
	s.nameField(f)
	f.measure()

	coverage := ratio(f.filled(), len(s.units))
	f.score = weights.coverage*coverage + weights.nearness*s.nearness(f) -
		weights.sideZone*f.shareOf((*spot).inSideZone) + weights.inTitle*f.shareOf(s.inTitle)
	switch {
	case f.list != nil:
		f.score += weights.listShare * f.list.share
		if f.named == fromLabel {
			f.score += weights.heading
		}
		if inner := f.list.allFields(); len(inner) > 2 && !s.alone() && !slices.ContainsFunc(inner, (*field).hasOwnName) {
			f.score -= weights.namelessList
		}
	case f.named == fromLabel && (f.label != "" || f.prefix != "" || s.depth > 0): // not just one cell under a header
		f.score += weights.label
	case f.named == fromHeadline && !f.headline:
		f.score += weights.label
	case f.label != "" || f.named == fromMarkup || f.named == fromLabel:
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
	if form, share := commonest(values, layout.FormOf); form != nil && share >= 0.7 {
		f.score += weights.form
	}
	if 2*countIf(values, layout.IsPrice) > len(values) || f.name == "price" || f.name == "old_price" {
		f.score += weights.price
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
	unbroken := len(text) >= 16 && !strings.ContainsAny(text, " .,/@") && lexicon.HasDigit(text) && lexicon.HasLetter(text) && layout.IsGenerated(text) ||
		len(text) > 100 && !strings.ContainsAny(text, " .") && text[0] < utf8.RuneSelf && utf8.RuneCountInString(text) == len(text)
	return unbroken || strings.HasPrefix(text, "{") || strings.Contains(text, "function(") || strings.Contains(text, "</")
}

// choose drops the fields that nobody would want and puts the best first.
func (s *scope) choose(fields []*field) []*field {
	fields = slices.Clone(fields)
	least := weights.leastScore
	if s.depth == 0 {
		least = weights.leastPageScore
	}
	labelStyles := map[uint32]bool{}
	for _, f := range fields {
		if f.role == labelRole && f.varies() && 2*f.filled() >= len(s.units) {
			labelStyles[f.labelStyle()] = true
		}
	}
	fields = slices.DeleteFunc(fields, func(f *field) bool {
		// A fact among other facts may well differ on a page outside the sample.
		fact := s.depth == 0 && !f.isList() && f.score >= weights.constantScore &&
			(f.role == labelRole && labelStyles[f.labelStyle()] || f.spots[0].isDeclared())
		fact = fact || s.depth > 0 && !f.isList() && f.isUsual() && f.spots[0].isDeclared()
		// A rare label in a style of its own is a writer's, not the site's.
		if f.label != "" && 5*f.filled() <= len(s.units) && !labelStyles[f.labelStyle()] && !f.isNamedByMarkup() {
			return true
		}
		return f.score < least || !s.alone() && f.isConstant() && !fact
	})
	slices.SortStableFunc(fields, func(a, b *field) int { return compareDesc(a.score, b.score) })
	if s.depth > 0 || slices.ContainsFunc(fields, func(f *field) bool { return f.headline || f.name == "title" }) {
		return fields
	}
	// With no heading to go by, the subject is what the page keeps repeating, or else its <title>.
	at := slices.IndexFunc(fields, func(f *field) bool {
		return f.echoes >= 3 && !f.isList() && f.attr() == "" && f.sameness() < 0.05 && lexicon.HasLetter(f.values()[0])
	})
	if at < 0 {
		at = slices.IndexFunc(fields, func(f *field) bool { return f.name == "page_title" })
	}
	if at >= 0 {
		fields[at].name, fields[at].headline = "title", true
		fields = slices.Concat(fields[at:at+1], fields[:at], fields[at+1:])
	}
	return fields
}

func (f *field) hasOwnName() bool { return f.named > fromNothing && !f.isAddress() }

func (f *field) isNamedByMarkup() bool {
	p := f.spots[0]
	return len(p.holders) > 0 && p.unit.markupName(p.holders[0], len(p.holders)) != ""
}

func (f *field) labelStyle() uint32 { return f.spots[0].unit.at(f.spots[0].label).style }

// isConstant reports whether a field is the same in all units or, like a menu, nearly so.
func (f *field) isConstant() bool {
	if f.filled() == 1 {
		return f.named < fromMarkup
	}
	return !f.varies() || f.isList() && len(f.values()) >= 2*f.filled() && f.sameness() > 0.75
}

func (p *spot) inSideZone() bool { return p.mark().zone > mainZone }

// isProminent reports whether a spot is in a heading or a link.
func (p *spot) isProminent() bool { return p.unit.Within(p.at)&(layout.IsHeading|layout.IsLink) != 0 }
