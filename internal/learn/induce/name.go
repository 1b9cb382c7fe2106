package induce

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

// A nameSource says where a name came from. The higher, the better.
type nameSource uint8

const (
	fromNothing nameSource = iota
	fromContext
	fromOddMarkup // a class with no word in it that we know
	fromForm
	fromHeading
	fromMarkup
	fromHeadline
	fromRole
	fromLabel
)

// nameField finds the best name that the page offers for a field.
func (s *scope) nameField(f *field) {
	suggest := func(name string, source nameSource) {
		if name != "" && (f.name == "" || source > f.named) {
			f.name, f.named = name, source
		}
		if name != "" && source > fromContext {
			f.otherNames = append(f.otherNames, name)
		}
	}
	// Words after a value are as good as a label if they are a known one.
	suggestWords := func(words string) {
		if _, known := layout.Meaning(words); known {
			suggest(layout.Slug(words), fromHeadline)
		}
		suggest(layout.Slug(words), fromHeading)
	}
	vote := func(key func(*spot) string) string {
		if name, share := commonest(f.spots[:min(len(f.spots), maxVoters)], key); share >= 0.5 {
			return name
		}
		return ""
	}
	markup := func(tag func(*spot) int, generations func(*spot) int, source nameSource) {
		name := vote(func(p *spot) string { return p.unit.markupName(tag(p), generations(p)) })
		if !slices.ContainsFunc(strings.Split(name, "_"), layout.IsContentWord) {
			source = min(source, fromOddMarkup)
		}
		if !f.belies(name) {
			suggest(name, source)
		}
	}
	parent := func(p *spot) int { return p.unit.Parent(p.from) }
	if f.list != nil {
		if lexicon.CountWords(f.label) <= 6 && !strings.HasSuffix(f.label, ".") {
			suggest(layout.Slug(f.label), fromLabel)
		}
		markup(parent, func(*spot) int { return 2 }, fromMarkup)
		markup(func(p *spot) int { return p.from }, func(*spot) int { return 1 }, fromMarkup)
		suggest(layout.Slug(vote(func(p *spot) string { return p.unit.headingBefore(p.from) })), fromHeading)
		suggest("items", fromNothing)
		return
	}
	if attr := f.attr(); attr != "" {
		if f.role == labelRole {
			suggest(f.labelName(), fromLabel)
		}
		if f.spots[0].standsForText() {
			attr = "datetime"
		}
		if p := f.spots[0]; p.unit.tag(p.at) == "img" {
			f.name, f.named = "image", fromForm
			return
		}
		suggest(vote(func(p *spot) string { return p.unit.PropertyName(p.at) }), fromMarkup)
		suggest(attrName(attr), fromForm)
		return
	}
	if f.label == "" && f.form == nil {
		if label := vote((*spot).labelText); label != "" {
			at := f.spots[slices.IndexFunc(f.spots, func(p *spot) bool { return p.labelText() == label })]
			// A label that the page uses for several things is only a hint.
			if f.label, f.role = label, at.unit.mark(at.label).role; at.unit.mark(at.label).ambiguous {
				f.role = headingRole
			}
		}
	}
	if f.role == labelRole && (!f.headline || slices.ContainsFunc(lexicon.Words(f.label), layout.IsContentWord)) {
		suggest(f.labelName(), fromLabel)
	}
	if f.named == fromLabel && s.depth == 0 && len(f.spots) > 1 && !f.headline {
		markup(parent, func(p *spot) int { return max(len(p.holders), 1) }, fromMarkup) // in case the name is taken
		return
	}
	// A column whose header changes holds several things.
	if header, share := commonest(f.spots[:min(len(f.spots), SampleSize)], (*spot).columnHeader); share >= 0.9 {
		suggest(layout.Slug(header), fromLabel)
	}
	if layout.EndsWithColon(f.prefix) && !f.headline && vote(func(p *spot) string { return p.unit.tag(p.at - 1) }) != "title" {
		suggest(layout.Slug(f.prefix), fromLabel)
	}
	// A heading such as "Synopsis" names its text as well as a label does; "by" does not.
	if name := layout.Slug(f.label); unicode.IsLower(firstRune(f.label)) || lexicon.CountWords(f.label) > 4 {
		suggest(name, fromContext)
	} else {
		suggest(name, fromMarkup)
	}
	if name := vote(func(p *spot) string { return p.unit.markupName(parent(p), 1) }); f.headline && (name == "name" || strings.HasSuffix(name, "_name")) {
		suggest("name", fromHeadline)
	} else if f.headline {
		suggest("title", fromHeadline)
	}
	if f.form != nil && f.shareOf((*spot).isStruck) < 0.7 {
		suggest(f.form.Name, fromMarkup)
	}
	if name := vote(func(p *spot) string { return p.unit.PropertyName(parent(p)) }); !f.belies(name) {
		suggest(name, fromMarkup)
	}
	markup(parent, func(p *spot) int { return max(len(p.holders), 1) }, fromMarkup)
	if lexicon.CountWords(f.suffix) <= 2 && lexicon.HasLetter(f.suffix) && vote((*spot).tagName) != "page_title" {
		suggest(layout.Slug(f.suffix), fromHeading)
	}
	suggestWords(vote(s.unitAfter))
	if unit := vote(func(p *spot) string { return unitOf(p.text) }); s.depth > 0 && !f.holdsPrices() && !isMoment(f.spots[0].text) {
		if meaning, _ := layout.Meaning(unit); meaning != "" && (strings.Contains(unit, " ") || len(unit) < 4) {
			unit = meaning
		}
		suggest(layout.Slug(unit), fromHeading)
	}
	// Brackets that vary hold data.
	if role, share := commonest(f.spots, (*spot).roleAfter); share >= 0.8 {
		suggestWords(role)
	}
	if values := f.values(); lexicon.HasLetter(f.prefix) && lexicon.CountWords(strings.TrimSpace(f.prefix)) <= 2 && countIf(values, isNumber) == len(values) {
		suggest(layout.Slug(f.prefix), fromHeading)
	}
	if form, share := commonest(f.values(), layout.FormOf); form != nil && share >= 0.7 {
		suggest(form.Name, fromForm)
	}
	if values := f.values(); countIf(values, isYear) == len(values) {
		suggest("year", fromForm)
	} else if f.holdsPrices() && f.shareOf((*spot).isStruck) >= 0.7 {
		suggest("old_price", fromHeading)
	} else if f.holdsPrices() {
		suggest("price", fromForm)
	}
	if name := vote(func(p *spot) string { return p.unit.markupName(parent(p), len(p.holders)+2) }); slices.ContainsFunc(strings.Split(name, "_"), layout.IsContentWord) && !f.belies(name) {
		suggest(name, fromOddMarkup)
	}
	suggest(vote((*spot).feedName), fromLabel)
	suggest(vote((*spot).tagName), fromNothing)
	suggest("text", fromNothing)
	if f.label == "" && strings.Count(f.name, "_") > 1 && strings.Contains(f.name, "price") && f.holdsPrices() {
		words := strings.Split(f.name, "_")
		const kinds = layout.SaysOld | layout.SaysCurrent | layout.SaysUnit | layout.SaysShipping | layout.SaysMember | layout.SaysInstalment
		if f.name = "price"; layout.NameHints(words[len(words)-2])&kinds != 0 {
			f.name = words[len(words)-2] + "_price"
		}
	}
}

// labelName puts the heading before a label that would say too little alone:
// one that the page uses several times, or a lower-case one such as "total".
func (f *field) labelName() string {
	name, p := layout.Slug(f.label), f.spots[0]
	if p.section < 0 || name == "" {
		return name
	}
	section := p.unit.nodes[p.section].text
	heads := p.unit.mark(p.section).role == labelRole
	subordinate := heads && !unicode.IsUpper(firstRune(f.label)) && unicode.IsUpper(firstRune(section))
	if lexicon.CountWords(section) > 6 {
		return name
	}
	long := layout.Slug(section) + "_" + name
	f.otherNames = append(f.otherNames, long)
	if f.ways[0].section.text != "" && heads || subordinate {
		return long
	}
	return name
}

func isYear(text string) bool {
	year, err := strconv.Atoi(text)
	return err == nil && year >= 1850 && year < 2100
}

func attrName(attr string) string {
	switch attr {
	case "href":
		return "url"
	case "datetime":
		return "date"
	}
	return attr
}

// unitAfter returns the words after a number that say what it counts, as in "<b>12</b> reviews".
func (s *scope) unitAfter(p *spot) string {
	u := p.unit
	next := u.textFrom(p.to, min(u.hi, p.to+6))
	if next < 0 || !unicode.IsDigit(firstRune(p.text)) || u.mark(next).role != valueRole || lexicon.CountWords(u.nodes[next].text) > 2 || record.IsMonth(u.nodes[next].text) {
		return ""
	}
	_, known := layout.Meaning(u.nodes[next].text)
	if isNumber(p.text) && s.fixed(u.mark(next)) && next < p.to+3 || known && s.depth > 0 && u.textsIn(u.Ancestor(p.at, next)) == 2 {
		return u.nodes[next].text
	}
	return ""
}

func (p *spot) roleAfter() string {
	if next := p.unit.textFrom(p.to, min(p.unit.hi, p.to+3)); next >= 0 {
		return layout.LabelAfter(p.unit.nodes[next].text)
	}
	return ""
}

func (p *spot) tagName() string {
	u := p.unit
	for _, holder := range append(slices.Clone(p.holders), u.Parent(p.from)) {
		switch tag := u.tag(holder); {
		case tag == "title":
			return "page_title"
		case u.Hints(holder)&layout.IsHeading != 0:
			return "heading"
		case tag == "time":
			return "date"
		case tag == "address" || tag == "caption" || tag == "code":
			return tag
		case tag == "figcaption":
			return "caption"
		case tag == "dt":
			return "term"
		case tag == "dd":
			return "definition"
		case tag == "blockquote":
			return "quote"
		}
	}
	switch {
	case isNumber(p.text):
		return "number"
	case len(p.text) > 100:
		return "description"
	}
	return "text"
}

// headingBefore returns the text of a heading shortly before element i, or "".
func (u *unit) headingBefore(i int) string {
	for at := i - 1; at >= max(u.lo, i-maxGap); at-- {
		if u.isText(at) && u.mark(at).role == headingRole && lexicon.CountWords(u.nodes[at].text) <= 4 {
			return u.nodes[at].text
		}
	}
	return ""
}

// makeDistinct numbers the fields that share a name. The best keeps it.
func makeDistinct(fields []*field) {
	byMerit := slices.Clone(fields)
	slices.SortStableFunc(byMerit, func(a, b *field) int {
		if max(a.named, b.named) >= fromRole && !a.headline && !b.headline {
			return compareDesc(a.named, b.named)
		}
		return 0
	})
	used := map[string]bool{}
	var later []*field
	for _, f := range byMerit {
		if used[f.name] {
			later = append(later, f)
		}
		used[f.name] = true
	}
	for _, f := range later {
		base := f.name
		if at := slices.IndexFunc(f.otherNames, func(name string) bool { return !used[name] }); at >= 0 {
			f.name = f.otherNames[at]
		}
		for n := 2; used[f.name]; n++ {
			f.name = base + "_" + strconv.Itoa(n)
		}
		used[f.name] = true
	}
}

// markupName returns the most telling name on a tag or its nearest ancestors in the unit.
func (u *unit) markupName(i, generations int) string {
	name, _ := u.ClassName(i, min(generations, u.Depth(i)-u.Depth(u.root)+1))
	return name
}

// dropSharedWords takes from class names the word that opens several of them,
// which names the record and not the field.
func dropSharedWords(fields []*field) {
	opens := map[string]int{}
	for _, f := range fields {
		if at := slices.IndexFunc(f.otherNames, func(name string) bool { return strings.Contains(name, "_") }); at >= 0 || f.named == fromOddMarkup && len(f.otherNames) > 0 {
			first, _, _ := strings.Cut(f.otherNames[max(at, 0)], "_")
			opens[first]++
		}
	}
	for _, f := range fields {
		first, rest, _ := strings.Cut(f.name, "_")
		if opens[first] > 1 && (f.named == fromOddMarkup || f.named == fromMarkup && rest != "") && f.spots != nil && !layout.IsContentWord(first) {
			f.name = cmp.Or(rest, f.spots[0].tagName())
		}
	}
}

// belies reports whether a field's texts are not what a class calls them, as a link of the class "image" may hold a title.
func (f *field) belies(name string) bool {
	if f.list != nil {
		return false
	}
	switch meaning, _ := layout.Meaning(name); meaning {
	case "url", "image":
		return !slices.ContainsFunc(f.values(), func(v string) bool { return strings.Contains(v, "/") })
	case "price", "date":
		return 2*countIf(f.values(), func(v string) bool { return lexicon.CountWords(v) > 3 && !lexicon.HasDigit(v) }) > f.filled()
	}
	return false
}

// feedName returns the plain name of the XML tag that an item's value stands in, or "".
func (p *spot) feedName() string {
	u, tag := p.unit, p.unit.tag(p.from-1)
	if u.tag(u.root) != "item" && u.tag(u.root) != "entry" || tag == "" || tag[0] == '/' {
		return ""
	}
	if tag == "name" {
		tag = u.tag(u.Parent(p.from - 1))
	}
	tag = tag[strings.IndexByte(tag, ':')+1:]
	meaning, _ := layout.Meaning(tag)
	return cmp.Or(meaning, layout.Slug(tag))
}
