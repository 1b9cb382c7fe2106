package induce

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/layout"
)

// A Wanted is a field that is asked for by name.
type Wanted struct {
	Name string
	// Type is that of the template's type=, or "".
	Type string
}

// leastAnswer is the fit below which a field stays empty: no value is better than a guess.
const leastAnswer = 0.4

// answers says how surely a field is the one that a name asks for, from 0 to about 1.
func (f *field) answers(name string) float64 {
	meaning, whole := layout.Meaning(name)
	fit := layout.NameLikeness(name, f.name)
	switch {
	case f.named == fromNothing:
		fit *= 0.45
	case f.named < fromRole:
		fit *= 0.85
	}
	fit = max(fit, 0.95*layout.NameLikeness(name, f.plays), 0.95*layout.NameLikeness(name, f.label))
	for _, other := range f.otherNames {
		fit = max(fit, 0.7*layout.NameLikeness(name, other))
	}
	if whole {
		fit = max(fit, 0.7*f.says[meaning])
	}
	// "2 rooms" says what it is.
	values := f.values()
	if unit, share := commonest(values, unitOf); share > 0.4 {
		for _, word := range append(strings.Fields(unit), unit) {
			fit = max(fit, 0.8*layout.NameLikeness(name, word))
		}
	}
	switch meaning {
	case "date", "time", "start", "end", "updated", "deadline":
		fit = max(fit*(0.5+0.5*f.moment), 0.5*f.moment*share(whole && meaning != "end" && meaning != "deadline" && meaning != "updated"))
	case "price", "salary":
		fit = max(fit, 0.5*f.price*share(whole))
	case "rank":
		fit = max(fit, 0.6*share(whole && countsUp(values)))
	case "summary", "text":
		fit = max(fit, 0.6*share(whole && (f.plays == "summary" || f.plays == "text")))
	case "title":
		fit = max(fit, 0.5*share(f.plays == "title"))
	}
	if f.isAddress() != (meaning == "url" || meaning == "image" || meaning == "website") && meaning != "website" {
		fit *= 0.3
	}
	return fit * (0.8 + 0.2*f.coverage)
}

func countsUp(values []string) bool {
	rising := 0
	for i := 1; i < len(values); i++ {
		before, _ := strconv.Atoi(strings.Trim(values[i-1], "#."))
		if n, _ := strconv.Atoi(strings.Trim(values[i], "#.")); n == before+1 {
			rising++
		}
	}
	return ratio(rising, len(values)) > 0.6
}

// answer returns the field for each wanted one, renamed, or nil where there is
// none. The surest pairs are made first, and no field answers twice.
func answer(wanted []Wanted, fields []*field) []*field {
	type pair struct {
		wanted int
		field  *field
		fit    float64
	}
	var pairs []pair
	for n, w := range wanted {
		for _, f := range fields {
			if fit := f.answers(w.Name); fit >= leastAnswer && f.columns() == 1 {
				pairs = append(pairs, pair{n, f, fit})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return compareDesc(a.fit, b.fit) })
	answers := make([]*field, len(wanted))
	for _, p := range pairs {
		if w := wanted[p.wanted]; answers[p.wanted] == nil && !slices.Contains(answers, p.field) {
			answers[p.wanted] = p.field
			p.field.foundAs, p.field.name, p.field.convert = p.field.name, w.Name, cmp.Or(w.Type, p.field.convert)
		}
	}
	return answers
}

// keepAsked leaves a list with the wanted columns, and returns the names of those that it lacks.
func (l *list) keepAsked(wanted []Wanted) (missing []string) {
	answers := answer(wanted, l.allFields())
	for n, f := range answers {
		if l.asked = append(l.asked, placeholder(wanted[n], f)); f == nil {
			missing = append(missing, wanted[n].Name)
		}
	}
	for i := range l.size {
		l.fields[i] = slices.DeleteFunc(l.fields[i], func(f *field) bool { return !slices.Contains(answers, f) })
	}
	return missing
}

// keepAsked returns only the wanted fields: the columns of the list that the
// pages are for, or else their own. It also names those that it did not find.
func (s *scope) keepAsked(fields []*field, wanted []Wanted) (kept []*field, missing []string) {
	if main, listing := s.mainList(fields); listing {
		main.name, main.list.main = "items", true
		return []*field{main}, main.list.keepAsked(wanted)
	}
	for n, f := range answer(wanted, fields) {
		if f == nil {
			f = &field{ways: []*way{{locator: locator{take: takeNothing}}}, name: wanted[n].Name, convert: wanted[n].Type}
			missing = append(missing, f.name)
		}
		kept = append(kept, f)
	}
	return kept, missing
}
