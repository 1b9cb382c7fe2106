package induce

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
)

// columns counts the columns of a table that the field fills.
func (f *field) columns() int {
	if f.list == nil {
		return 1
	}
	n := 0
	for _, inner := range f.list.allFields() {
		n += inner.columns()
	}
	return n
}

// trim keeps a list's best fields. Links and pictures go unless the list is
// what the page is for.
func (l *list) trim(most int, main bool) {
	all := l.allFields()
	slices.SortStableFunc(all, func(a, b *field) int { return compareDesc(a.score, b.score) })
	texts := countIf(all, func(f *field) bool { return f.attr() == "" })
	var kept []*field
	core := l.core()
	for _, f := range all {
		if f == core {
			f.list.trim(most, main)
		} else if f.list != nil {
			f.list.trim(min(max(most/2, 2), maxSideFields), false)
		}
		// One link and one picture say where an item is and what it looks like.
		again := slices.ContainsFunc(kept, func(other *field) bool { return other.name == f.name })
		wanted := !f.isAddress() || (main || texts == 0 || f.name != "url" && f.name != "image") && !again
		// Nobody wants the third of a name that few items have.
		if f.named < fromLabel && !f.isCommon() && countIf(kept, func(other *field) bool { return other.name == f.name }) > 1 {
			continue
		}
		if wanted && (f.columns() <= most || kept == nil || l.table != nil || l.complete || f == core) {
			kept, most = append(kept, f), most-f.columns()
		}
	}
	for i := range l.size {
		l.fields[i] = arrange(slices.DeleteFunc(l.fields[i], func(f *field) bool { return !slices.Contains(kept, f) }), math.Inf(-1))
	}
	makeDistinct(l.allFields())
}

// fit keeps the best fields of a page that fit the limit. Where the limit is
// only the default, every label that most pages have is kept.
func (s *scope) fit(fields []*field, limit int) (kept []*field, omitted []string) {
	room := cmp.Or(limit, DefaultMaxFields)
	main, listing := s.mainList(fields)
	all := 0
	for _, f := range fields {
		all += f.columns()
	}
	// Where everything fits, no list need give up a column.
	roomy := all <= room
	for _, f := range fields {
		switch {
		case f == main:
			most := maxItemFields
			if roomy && f.paths == nil { // an app holds far more of a record than it shows
				most = room
			} else if !listing {
				most /= 2
			}
			f.list.trim(min(room, max(most, limit)), true)
			kept, room = append(kept, f), room-f.columns()
		case f.list != nil && roomy:
			f.list.trim(room, false)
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
		if f.columns() <= room || promised || limit == 0 && f.paths != nil && s.units[0].isJSON() && len(kept) < maxLabelled {
			kept, room = append(kept, f), room-f.columns()
		} else {
			omitted = append(omitted, f.name)
		}
	}
	if listing {
		// The records come first, so that a narrow table shows them.
		main.name, main.list.main = "items", true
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
	return f.list != nil || 2*f.filled() < len(s.units) || !f.varies() && !s.alone() || f.shareOf((*spot).inSideZone) > 0.5 ||
		f.label == "" && f.prefix == "" || p.label >= 0 && p.unit.mark(p.label).copies > maxLabelCopies
}

// mainList returns the list that holds most of what the pages say, if any, and
// whether they exist to show it, unlike a product's page with many reviews.
func (s *scope) mainList(fields []*field) (main *field, listing bool) {
	for _, f := range fields {
		if f.list != nil && f.list.main {
			return f, true
		}
		if f.list != nil && (main == nil || f.listWorth(s) > main.listWorth(s)) {
			main = f
		}
	}
	if main == nil {
		return nil, false
	}
	facts := countIf(fields, (*field).isFact)
	items, share := ratio(main.leaves(), main.filled()), main.list.share
	if share >= 0.45 && slices.ContainsFunc(main.list.allFields(), (*field).hasOwnName) && items >= 5 && main.columns() > 1 {
		perFact := items / float64(max(facts, 1))
		return main, !s.alone() && (share >= 0.6 && perFact >= 8 || perFact >= 16 && main.list.showsGoods())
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
	if f.list.showsGoods() {
		richness *= 3
	}
	return math.Sqrt(f.list.share) * richness * math.Log(1+ratio(f.leaves(), len(s.units))) * (1 - 0.8*f.shareOf((*spot).inSideZone))
}

// arrange puts the headline first, then the main fields and then the rest,
// each in the order of the page.
func arrange(fields []*field, mainScore float64) []*field {
	tier := func(f *field) int {
		switch {
		case f.headline || f.plays == "title" && f.named == fromRole:
			return 0
		case f.isAddress() || f.name == "page_title":
			return 3
		case f.score >= mainScore || f.named == fromLabel && f.score >= weights.label:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(fields, func(a, b *field) int { return cmp.Or(tier(a)-tier(b), cmp.Compare(a.position, b.position)) })
	return fields
}

// showsGoods reports whether the records have a picture or a price, as menus and filters have not.
func (l *list) showsGoods() bool {
	if core := l.core(); core != nil {
		return core.list.showsGoods()
	}
	return slices.ContainsFunc(l.allFields(), func(f *field) bool { return f.name == "image" || strings.HasSuffix(f.name, "price") })
}

// isFact reports whether a field is a labelled value near the subject that differs from page to page.
func (f *field) isFact() bool {
	if f.role != labelRole || f.isList() || f.score < weights.mainScore {
		return false
	}
	if p := f.spots[0]; len(f.cells) == 1 { // a label that comes again is a record's, and one before a sentence a writer's
		return f.sentence == 0 && countIf(p.unit.Runs(), func(run layout.Run) bool { return strings.HasPrefix(run.Text, f.label) }) == 1
	}
	return f.sameness() < 0.5 && f.isUsual()
}
