package drift

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
)

// Shops cut a price into tags, and leave the former one beside it.

// isPrice is true of a current price. One that was crossed out all along has a name that says so.
func (f field) isPrice(was form) bool {
	return (f.Type == record.Price || was.usual() == classPrice) && !layout.NamesFormerPrice(f.Name)
}

// readFor returns the text from which the matcher would convert a place for a field.
func (v *view) readFor(f field, at place) string {
	if at.attr != "" || !f.isTyped() || f.regex != nil || f.sub != nil {
		return v.read(at)
	}
	context := record.Context{Format: f.format, Language: v.Language(), URL: v.url}
	return match.TextFor(v.Doc, at.from, at.to, f.Type, context)
}

// isStruck reports whether all the text of a place is shown as no longer valid.
func (v *view) isStruck(at place) bool {
	texts := 0
	for i := at.from; i < min(at.to, v.Doc.Len()); i++ {
		if v.key(i, i+1) == "" {
			continue
		}
		if texts++; !v.IsFormer(i) {
			return false
		}
	}
	return texts > 0
}

// crossedOut returns the place of a price that the page shows only crossed out.
func (v *view) crossedOut(price leaf, f field) (place, bool) {
	places := v.holding(price, f)
	struck := slices.DeleteFunc(slices.Clone(places), func(at place) bool { return !v.isStruck(at) })
	stands := func(at place) bool { return !slices.ContainsFunc(struck, at.overlaps) }
	if len(struck) == 0 || slices.ContainsFunc(places, stands) {
		return place{}, false
	}
	return struck[0], true
}

// reduction returns the price that stands beside an old one which the page now
// shows only crossed out. It is nil if there is none.
func (v *view) reduction(old leaf, f field, was form) (example any, isReduced bool) {
	const reach = 12 // elements
	if !f.isPrice(was) {
		return nil, false
	}
	former, isReduced := v.crossedOut(old, f)
	if !isReduced {
		return nil, false
	}
	nearest := reach
	for _, at := range v.places {
		distance := max(at.from-former.to, former.from-at.to)
		if distance < 0 || distance >= nearest || at.attr != "" || v.isStruck(at) || v.garbles(f, at) {
			continue
		}
		if record.GuessType([]string{v.Doc.Figures(at.from, at.to, true)}) == record.Price {
			example, nearest = learn.Spot{From: at.from, To: at.to}, distance
		}
	}
	return example, true
}

var cents = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[.,]?\d\d(\s*\p{Sc})?$`) })

// garbles reports whether a place would give a field another amount than a
// reader sees: the whole part without its cents, or the two run together.
func (v *view) garbles(f field, at place) bool {
	if at.attr != "" {
		return false
	}
	text := v.read(at)
	if f.Type != record.Price && text != v.Doc.Figures(at.from, at.to, true) {
		return true
	}
	before, after := v.besideOnLine(at.from-1, -1), v.besideOnLine(at.to, 1)
	return lacksCents(text) && cents().MatchString(after) || lacksCents(before) && cents().MatchString(text)
}

// lacksCents is true of a text that ends in a whole number, or its decimal mark.
func lacksCents(text string) bool {
	number := strings.TrimRight(text, ".,")
	rest := strings.TrimRight(number, "0123456789")
	return rest != number && (len(number)-len(rest) != 2 || strings.TrimRight(rest, ".,") == rest)
}

// besideOnLine returns the nearest text with a letter or digit, going by step
// from element i, or "".
func (v *view) besideOnLine(i, step int) string {
	const reach = 6
	for n := 0; n < reach && 0 <= i && i < v.Doc.Len() && !v.Doc.Elements[i].BreaksWords(); n, i = n+1, i+step {
		if v.key(i, i+1) != "" {
			return v.Doc.Text(i)
		}
	}
	return ""
}
