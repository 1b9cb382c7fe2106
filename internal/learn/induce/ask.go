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

// An Answer says what a wanted field was taken from.
type Answer struct {
	Name string
	// Where is the name that the field would have had, or "" if it was not found.
	Where string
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
	fit = max(fit, 0.85*layout.NameLikeness(name, f.plays), 0.95*layout.NameLikeness(name, f.label))
	for _, other := range f.otherNames {
		fit = max(fit, 0.7*layout.NameLikeness(name, other))
	}
	// Under "Prev" stands the previous rank.
	if known, _ := layout.Meaning(f.name); f.named == fromLabel && known == "" && layout.NameLikeness(f.name, name) > 0.55 {
		fit = max(fit, 0.55)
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
		fit = max(fit, 0.5*share(f.plays == "title"), 0.45*share(whole && f.plays == "" && f.early >= 0.5 && f.moment+f.number+f.price < 0.2))
	}
	if f.isAddress() != (meaning == "url" || meaning == "image" || meaning == "website") && meaning != "website" {
		fit *= 0.3
	}
	return fit * (0.8 + 0.17*f.coverage + 0.03*share(f.plays != ""))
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

// keepAsked returns only the wanted fields: the columns of the list that the
// pages are for, or else their own.
func (s *scope) keepAsked(fields []*field, wanted []Wanted) (kept []*field, answers []Answer) {
	main, listing := s.mainList(fields)
	if listing {
		fields = main.list.allFields()
	}
	found := answer(wanted, fields)
	for n, f := range found {
		if listing {
			main.list.asked = append(main.list.asked, placeholder(wanted[n], f))
		}
		if f == nil {
			f = &field{ways: []*way{{locator: locator{take: takeNothing}}}, name: wanted[n].Name, convert: wanted[n].Type}
		}
		kept, answers = append(kept, f), append(answers, Answer{f.name, f.foundAs})
	}
	if !listing {
		return kept, answers
	}
	for i := range main.list.size {
		main.list.fields[i] = slices.DeleteFunc(main.list.fields[i], func(f *field) bool { return !slices.Contains(found, f) })
	}
	main.name, main.list.main = "items", true
	return []*field{main}, answers
}
