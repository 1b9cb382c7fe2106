package induce

import (
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/syntax"
)

// An array is a list in a page's embedded data.
type array struct {
	embedded.List
	// title is the column that names its records, or nil.
	title *field
	score float64
}

var recordKeys, partKeys = lexicon.Of("data.records"), lexicon.Of("data.part")

func (s *sheet) isJSON() bool { return s.Data().Self() != nil }

// dataOptions returns the arrays of the first page that may be what it is for.
// shown is the score of the best list in its markup.
func (s *scope) dataOptions(shown float64) (options []option) {
	u := s.units[0]
	var arrays []*array
	for _, list := range u.dataLists() {
		// Microdata is markup, and is read as such.
		if at := list.Items[0].Element(); (u.isJSON() || len(list.Items) > 2 && u.isData(at, list.Trail)) && len(arrays) < maxArrays && !s.work.spend(trialOverhead) {
			arrays = append(arrays, u.weigh(list, arrays))
		}
	}
	slices.SortStableFunc(arrays, func(a, b *array) int { return compareDesc(a.score, b.score) })
	// A list that the page shows well is taken as shown, the more surely if an array confirms it.
	most := math.Inf(1)
	if shown >= weights.sharedList || shown >= weights.sureList && slices.ContainsFunc(arrays, func(a *array) bool { return a.score > 0 && u.shownShare(a) > 0.5 }) {
		most = shown - 1
	}
	// Pages with a text of their own are there for that, not for the stories that a script holds beside it.
	hasText := func(u *unit) bool { return u.contentIn(u.lo, u.hi) > maxListingText }
	if !s.alone() && arrays != nil && slices.ContainsFunc(s.units[:min(len(s.units), 5)], hasText) {
		most = min(most, weights.sureList)
	}
	var offered []*array
	for _, a := range arrays {
		if a.score < weights.leastArray && !u.isJSON() || len(offered) == maxLists || slices.ContainsFunc(offered, a.repeats) {
			continue
		}
		offered = append(offered, a)
		options = append(options, option{score: min(u.amongMarkup(a), most), heading: a.Trail.String(), isData: true, learn: func() *field { return s.learnArray(a) }})
	}
	return options
}

// dataLists returns the lists in a page's data. An API's answer may also have
// a single result, or rows that are arrays.
func (s *sheet) dataLists() []embedded.List {
	const deepest = 3
	lists := s.Data().Root().Lists()
	s.Data().Self().Walk(func(trail embedded.Trail, v *embedded.Value) bool {
		isResults := len(trail) == 0 || recordKeys.Among(lexicon.NameWords(trail.LastKey())) || trail.LastKey() == "data"
		if first := v.Index(0); v.Kind() == embedded.Array && (v.Len() == 1 && first.Len() > 1 && isResults || first.Kind() == embedded.Array && first.Index(0).IsScalar()) {
			list := embedded.List{Trail: trail.With(embedded.Step{Kind: embedded.Every})}
			for _, item := range v.Members() {
				list.Items = append(list.Items, item)
			}
			lists = append(lists, list)
		}
		return v.Kind() == embedded.Object && len(trail) < deepest
	})
	return lists
}

func (s *sheet) isData(at int, trail embedded.Trail) bool {
	return trail[0].Key != embedded.SchemaKey || s.Doc.Whole().HasName(at, "script")
}

// repeats reports whether most records of an array are in another, as apps keep several copies.
func (a *array) repeats(other *array) bool {
	if a.title == nil || other.title == nil {
		return false
	}
	ours, theirs := a.title.values(), other.title.values()
	return len(a.Items) <= len(other.Items) && 2*countIf(ours, func(title string) bool { return slices.Contains(theirs, title) }) > len(ours)
}

// weigh gives the log-odds that a page with nothing else is for a list, given the lists around it.
func (s *sheet) weigh(list embedded.List, before []*array) *array {
	const sample = 12
	a := &array{List: list}
	var words []string
	for _, step := range list.Trail {
		words = append(words, lexicon.NameWords(step.Key)...)
	}
	last := lexicon.NameWords(list.Trail.LastKey())
	a.score = 0.8*math.Log(float64(min(len(list.Items), 30))) + share(recordKeys.Among(last)) - 1.5*share(partKeys.Among(last) && !recordKeys.Among(last)) -
		1.5*share(asideKeys.Among(words)) - 5*share(machineryKeys.Among(words))
	if !s.isJSON() && a.score < -2 { // no column can save it
		a.score = math.Inf(-1)
		return a
	}
	fields := dataFields(list.Items[:min(len(list.Items), sample)], nil, s.isJSON())
	a.score += 0.7 * math.Log1p(float64(min(len(fields), 15)))
	for _, f := range fields {
		if a.score += weights.dataRole[f.plays]; f.plays == "title" {
			a.title = f
			a.score += min(f.words-1, 4)/3 + 2*(f.distinct-1) + 1.5*s.topicality(f.values())
		}
	}
	a.score -= weights.dataBias
	if roles := countIf(fields, func(f *field) bool { return f.plays != "" }); roles < 2 && len(fields) < 4 && !recordKeys.Among(last) { // names and their settings
		a.score -= 2
	}
	if s.isJSON() {
		a.score = a.score/4 + 6*(ratio(sizeOf(list.Items...), s.dataSize())-0.3)
	}
	// The variants of each product are no list of their own; the products of each section are.
	isRecords := recordKeys.Among(last)
	for _, outer := range before {
		isSections := isRecords && len(list.Items) > 3*len(outer.Items) && len(outer.Items) < 8
		if len(outer.Trail) < len(list.Trail) && slices.Equal(outer.Trail, list.Trail[:len(outer.Trail)]) && outer.title != nil &&
			outer.score > a.score-weights.innerArray && outer.score > 0 && !isSections {
			a.score = min(a.score, outer.score-1)
		}
	}
	return a
}

func sizeOf(values ...*embedded.Value) (scalars int) {
	for _, v := range values {
		v.Walk(func(_ embedded.Trail, v *embedded.Value) bool {
			scalars += int(share(v.IsScalar()))
			return true
		})
	}
	return scalars
}

// topicality is the share of titles that have a word of the page's own.
func (s *sheet) topicality(titles []string) float64 {
	const stem = 4
	var stems []string
	for _, word := range lexicon.Words(s.title) {
		if len(word) >= stem {
			stems = append(stems, word[:stem])
		}
	}
	return ratio(countIf(titles, func(title string) bool {
		return slices.ContainsFunc(lexicon.Words(title), func(word string) bool { return len(word) >= stem && slices.Contains(stems, word[:stem]) })
	}), len(titles))
}

// amongMarkup lowers an array's score: the more a page shows, the less what it hides counts.
func (s *sheet) amongMarkup(a *array) float64 {
	return a.score - 2*math.Log1p(float64(s.ownChars())/400)*(1-0.6*s.shownShare(a))
}

// shownShare is the share of an array's titles that are in the page's text.
func (s *sheet) shownShare(a *array) float64 {
	if a.title == nil {
		return 0
	}
	titles := a.title.values()
	return ratio(countIf(titles, func(title string) bool { return strings.Contains(s.lowerText(), strings.ToLower(title)) }), len(titles))
}

// countOwnChars counts the text outside the page's menus, links and frame.
func (s *sheet) countOwnChars() (chars int) {
	for i := range s.Doc.Len() {
		if s.isText(i) && s.Zone(i) == 0 && s.Within(i)&(layout.Unseen|layout.IsLink) == 0 {
			chars += len(s.nodes[i].text)
		}
	}
	return chars
}

// learnArray returns the field of an array's records on all pages.
func (s *scope) learnArray(a *array) *field {
	trail := s.units[0].Data().Query().Steady(a.Trail)
	f := &field{ways: []*way{{}}, cells: make([]cell, len(s.units)), name: "items", paths: []string{trail.String()}, list: &list{makeup: makeup{size: 1}}}
	path, err := embedded.ParsePath(f.paths[0])
	if err != nil {
		return nil
	}
	var items []*embedded.Value
	for i, u := range s.units {
		found, _, _ := u.Data().Query().Items(path, nil)
		found = embedded.Alike(slices.DeleteFunc(found, func(v *embedded.Value) bool { return v.Len() == 0 }))
		if f.list.items += len(found); len(found) > 0 {
			f.cells[i].values = []string{found[0].String(), found[len(found)-1].String()}
		}
		items = append(items, found[:min(len(found), max(maxItems/len(s.units), 10))]...)
	}
	f.list.complete = s.units[0].isJSON()
	f.list.fields[0], f.list.share = dataFields(items, nil, f.list.complete), 1-f.sameness()
	if f.list.fields[0] == nil || !s.alone() && 2*f.filled() <= len(s.units) {
		return nil
	}
	return f
}

// dataRecords returns the repeat of an array's records.
func (f *field) dataRecords() *syntax.Node {
	each := syntax.EachAt(f.name, f.paths[0])
	fields := f.list.allFields()
	if f.list.asked != nil { // in the order asked for, with those that were not found
		for _, asked := range f.list.asked {
			name := ""
			syntax.Walk([]*syntax.Node{asked}, func(n *syntax.Node) bool {
				name += n.Field.Name
				return true
			})
			if at := slices.IndexFunc(fields, func(f *field) bool { return f.name == name }); at >= 0 {
				each.Body = append(each.Body, fields[at].dataNodes()...)
			} else {
				each.Body = append(each.Body, &syntax.Node{Op: syntax.OpData, Field: asked.Field, Path: embedded.Trail{{Key: name}}.From("@"), Note: asked.Note})
			}
		}
		return each
	}
	for _, column := range fields {
		each.Body = append(each.Body, column.dataNodes()...)
	}
	return each
}
