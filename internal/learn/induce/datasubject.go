package induce

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// A subject is the object of embedded data that each page is about.
type subject struct {
	fields []*field
	// isThing says that the pages are there for it, and not for a list beside it.
	isThing bool
	score   float64
}

var siteTypes, thingTypes = lexicon.List("data.site-type"), lexicon.List("data.thing-type")

// subject returns what the pages declare to be theirs, or else, if they show
// little, what their app holds of it. It has no fields if there is none.
func (s *scope) subject() (best subject) {
	u := s.units[0]
	if u.isJSON() {
		return s.subjectAt(embedded.Trail{})
	}
	for name, items := range u.Data().Source(embedded.SchemaKey).Members() {
		found := s.subjectAt(embedded.Trail{{Key: embedded.SchemaKey}, {Key: name}, {Kind: embedded.ByIndex}})
		named := u.isAbout(items.Index(0))
		if slices.Contains(siteTypes, name) && (s.alone() || !named) || items.Len() > 1 && !named {
			continue
		}
		if found.isThing = named && slices.Contains(thingTypes, name); found.isThing {
			found.score += weights.role
		}
		if found.score > best.score {
			best = found
		}
	}
	if best.isThing || u.ownChars() > maxShellChars {
		return best
	}
	for _, trail := range u.heldSubjects() {
		if found := s.subjectAt(trail); found.score > best.score {
			best = found
		}
	}
	return best
}

// isAbout reports whether an object's name is that of the page.
func (s *sheet) isAbout(object *embedded.Value) bool {
	name := object.Text("name", "title", "headline")
	return s.titleHas(name) || name != "" && s.headline >= 0 && strings.EqualFold(name, s.nodes[s.headline].text)
}

// heldSubjects returns the trails to a few objects in an app's state that may be
// the page's subject: those with its name, or where it has none, with any.
func (s *sheet) heldSubjects() (trails []embedded.Trail) {
	const most = 8
	root := s.Data().Root()
	for _, byName := range []bool{true, false} {
		root.Walk(func(trail embedded.Trail, v *embedded.Value) bool {
			words := lexicon.NameWords(trail.LastKey())
			if len(trail) == 1 && (trail[0].Key == embedded.SchemaKey || trail[0].Key == embedded.MetaKey) || v.Len() == 0 || machineryKeys.Among(words) || asideKeys.Among(words) {
				return false
			}
			inList := len(trail) > 3 && trail[len(trail)-1].Kind == embedded.ByIndex
			if len(trails) < most && v.Kind() == embedded.Object && (byName && s.isAbout(v) || !byName && !inList && v.Text("name", "title", "headline") != "") {
				trails = append(trails, s.Data().Query().Steady(trail))
			}
			return byName || !inList
		})
		if trails != nil {
			break
		}
	}
	return trails
}

func (s *scope) subjectAt(trail embedded.Trail) (found subject) {
	path, err := embedded.ParsePath(trail.String())
	if err != nil {
		return found
	}
	objects := make([]*embedded.Value, len(s.units))
	for i, u := range s.units {
		if values, _ := u.Data().Query().Select(path, nil); len(values) > 0 && values[0].Kind() == embedded.Object {
			objects[i] = values[0]
		}
	}
	complete := s.units[0].isJSON()
	for _, f := range dataFields(objects, trail, complete) {
		if complete || s.alone() || f.varies() || f.name == "currency" {
			found.fields = append(found.fields, f)
			found.score += f.coverage * (0.2 + share(f.plays != ""))
		}
	}
	found.isThing = complete
	return found
}

// beside adds a subject's fields to those that the pages show. One that they show
// already is not given twice: it only lends its name, if that is the better.
func (s *scope) beside(shown []*field, about subject) []*field {
	fields := slices.Clone(shown)
	for _, f := range about.fields {
		at := slices.IndexFunc(fields, func(other *field) bool { return other.paths == nil && other.repeatsData(f) })
		switch {
		case at < 0:
			f.score, f.named = weights.leastPageScore+f.score/3, min(f.named, fromMarkup)
			f.headline = f.plays == "title" && !slices.ContainsFunc(shown, func(f *field) bool { return f.headline })
			f.position += len(shown)
			fields = append(fields, f)
		case fields[at].named < fromMarkup:
			fields[at].name, fields[at].named = f.name, fromMarkup
			fallthrough
		default:
			fields[at].otherNames = append(fields[at].otherNames, f.name)
		}
	}
	slices.SortStableFunc(fields, func(a, b *field) int { return compareDesc(a.score, b.score) })
	return fields
}

// repeatsData reports whether a shown field says what a field of data does, on
// nearly all pages that have that.
func (f *field) repeatsData(data *field) bool {
	same := 0
	for i, c := range data.cells {
		if c.filled() && f.cells[i].filled() && sayTheSame(f.cells[i].values, c.values) {
			same++
		}
	}
	return 5*same >= 4*data.filled()
}

// sayTheSame allows for punctuation, a label or a unit, and for a list in one text.
func sayTheSame(shown, held []string) bool {
	if len(shown) == 1 && len(held) == 1 && !strings.Contains(held[0], " ") {
		if day := held[0][:min(len(held[0]), len("2006-01-02"))]; isISODate(day) {
			return strings.HasPrefix(shown[0], day) || isMoment(shown[0]) && strings.Contains(shown[0], day[:4]) && slices.Contains(lexicon.Words(shown[0]), strings.TrimLeft(day[8:], "0"))
		}
		if layout.IsPrice(shown[0]) && isNumber(held[0]) {
			return strings.TrimRight(digitsOf(shown[0]), "0") == strings.TrimRight(digitsOf(held[0]), "0")
		}
	}
	ours, theirs := lexicon.Words(strings.Join(shown, " ")), lexicon.Words(strings.Join(held, " "))
	counts, both := map[string]int{}, 0
	for _, word := range ours {
		counts[word]++
	}
	for _, word := range theirs {
		if counts[word]--; counts[word] >= 0 {
			both++
		}
	}
	return both > 0 && 10*both >= 9*len(theirs) && len(ours) <= 3*len(theirs)/2+1
}

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), "")
}
