package induce

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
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
	fromLabel
)

// nameField finds the best name that the page offers for a field.
func (s *scope) nameField(f *field) {
	suggest := func(name string, source nameSource) {
		if name != "" && (f.name == "" || source > f.named) {
			f.name, f.named = name, source
		}
	}
	vote := func(key func(*spot) string) string {
		if name, share := commonest(f.spots[:min(len(f.spots), SampleSize)], key); share >= 0.5 {
			return name
		}
		return ""
	}
	markup := func(tag func(*spot) int, generations func(*spot) int, source nameSource) {
		name := vote(func(p *spot) string { return p.unit.markupName(tag(p), generations(p)) })
		if !slices.ContainsFunc(strings.Split(name, "_"), isContentWord) {
			source = min(source, fromOddMarkup)
		}
		suggest(name, source)
	}
	parent := func(p *spot) int { return p.unit.nodes[p.from].parent }
	if f.list != nil {
		if wordCount(f.label) <= 6 && !strings.HasSuffix(f.label, ".") {
			suggest(slug(f.label), fromLabel)
		}
		markup(parent, func(*spot) int { return 2 }, fromMarkup)
		markup(func(p *spot) int { return p.from }, func(*spot) int { return 1 }, fromMarkup)
		suggest(slug(vote(func(p *spot) string { return p.unit.headingBefore(p.from) })), fromHeading)
		suggest("items", fromNothing)
		return
	}
	if attr := f.attr(); attr != "" {
		suggest(vote(func(p *spot) string { return p.unit.propertyName(p.at) }), fromMarkup)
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
	if f.role == labelRole && (!f.headline || slices.ContainsFunc(plainWords(f.label), isContentWord)) {
		suggest(f.labelName(), fromLabel)
	}
	// A column whose header changes holds several things.
	if header, share := commonest(f.spots[:min(len(f.spots), SampleSize)], s.columnHeader); share >= 0.9 {
		suggest(slug(header), fromLabel)
	}
	if endsWithColon(f.prefix) && !f.headline && vote(func(p *spot) string { return p.unit.tag(p.at - 1) }) != "title" {
		suggest(slug(f.prefix), fromLabel)
	}
	// A heading such as "Synopsis" names its text as well as a label does; "by" does not.
	if name := slug(f.label); unicode.IsLower(firstRune(f.label)) || wordCount(f.label) > 4 {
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
		suggest(f.form.name, fromMarkup)
	}
	if name := vote(func(p *spot) string { return p.unit.propertyName(parent(p)) }); name != "url" {
		suggest(name, fromMarkup)
	}
	markup(parent, func(p *spot) int { return max(len(p.holders), 1) }, fromMarkup)
	if wordCount(f.suffix) <= 2 && hasLetter(f.suffix) && vote((*spot).tagName) != "page_title" {
		suggest(slug(f.suffix), fromHeading)
	}
	suggest(slug(vote(s.unitAfter)), fromHeading)
	// Brackets that vary hold data.
	if role, share := commonest(f.spots, (*spot).roleAfter); share >= 0.8 {
		suggest(slug(role), fromHeading)
	}
	if values := f.values(); wordCount(strings.TrimSpace(f.prefix)) == 1 && countIf(values, isNumber) == len(values) {
		suggest(slug(f.prefix), fromHeading)
	}
	if form, share := commonest(f.values(), formOf); form != nil && share >= 0.7 {
		suggest(form.name, fromForm)
	}
	if values := f.values(); countIf(values, isYear) == len(values) {
		suggest("year", fromForm)
	} else if f.holdsPrices() && f.shareOf((*spot).isStruck) >= 0.7 {
		suggest("old_price", fromHeading)
	} else if f.holdsPrices() {
		suggest("price", fromForm)
	}
	if name := vote(func(p *spot) string { return p.unit.markupName(parent(p), len(p.holders)+2) }); slices.ContainsFunc(strings.Split(name, "_"), isContentWord) {
		suggest(name, fromOddMarkup)
	}
	suggest(vote((*spot).tagName), fromNothing)
	suggest("text", fromNothing)
	if f.label == "" && (f.named == fromMarkup || f.named == fromOddMarkup) && f.holdsPrices() {
		f.name = priceName(f.name)
	}
}

// labelName puts the heading before a label that would say too little alone:
// one that the page uses several times, or a lower-case one such as "total".
func (f *field) labelName() string {
	name, p := slug(f.label), f.spots[0]
	if p.section < 0 || name == "" {
		return name
	}
	section := p.unit.nodes[p.section].text
	heads := p.unit.mark(p.section).role == labelRole
	subordinate := heads && !unicode.IsUpper(firstRune(f.label)) && unicode.IsUpper(firstRune(section))
	if wordCount(section) > 6 {
		return name
	}
	f.longName = slug(section) + "_" + name
	if f.ways[0].section.text != "" && heads || subordinate {
		return f.longName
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
	case "src", "data-src":
		return "image"
	case "datetime":
		return "date"
	}
	return attr
}

// unitAfter returns the fixed word after a number, as in "<b>12</b> reviews".
func (s *scope) unitAfter(p *spot) string {
	u := p.unit
	next := u.textFrom(p.to, min(u.hi, p.to+3))
	if next < 0 || !isNumber(p.text) || !s.fixed(u.mark(next)) || u.mark(next).role != valueRole || wordCount(u.nodes[next].text) > 2 {
		return ""
	}
	return u.nodes[next].text
}

func (p *spot) roleAfter() string {
	if next := p.unit.textFrom(p.to, min(p.unit.hi, p.to+3)); next >= 0 {
		return Role(p.unit.nodes[next].text)
	}
	return ""
}

// Role returns the word of a label that follows its value, as in "(Author)", or "".
func Role(text string) string {
	word, opens := strings.CutPrefix(strings.TrimRight(text, ", "), "(")
	word, closes := strings.CutSuffix(word, ")")
	// One in capitals is more often a country or a format.
	if !opens || !closes || word == strings.ToUpper(word) || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return ""
	}
	return word
}

func (p *spot) tagName() string {
	u := p.unit
	for _, holder := range append(slices.Clone(p.holders), u.nodes[p.from].parent) {
		switch tag := u.tag(holder); {
		case tag == "title":
			return "page_title"
		case isHeading(tag):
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
		if u.isText(at) && u.mark(at).role == headingRole && wordCount(u.nodes[at].text) <= 4 {
			return u.nodes[at].text
		}
	}
	return ""
}

// propertyName returns the name that structured data gives to a tag.
func (s *sheet) propertyName(i int) string {
	for _, sel := range s.at(i).selectors {
		if sel.attr == "itemprop" || sel.attr == "property" {
			return slug(strings.Join(splitWords(sel.value[strings.LastIndexAny(sel.value, ":/")+1:]), " "))
		}
	}
	return ""
}

// markupName returns the most telling name on a tag or its nearest ancestors.
func (u *unit) markupName(i, generations int) (odd string) {
	for ; generations > 0 && i >= max(u.root, 0); generations, i = generations-1, u.nodes[i].parent {
		for _, sel := range u.nodes[i].selectors {
			if slices.ContainsFunc(sel.words, isContentWord) {
				return slug(strings.Join(sel.words, " "))
			}
			if odd == "" && sel.trust >= weights.meaningfulName {
				odd = slug(strings.Join(sel.words, " "))
			}
		}
	}
	return odd
}

// slug turns a label in any script into a field name.
func slug(label string) string {
	const longest = 48
	if footnote := strings.IndexByte(label, '['); footnote > 0 {
		label = label[:footnote]
	}
	label = strings.NewReplacer("(s)", "s", "'", "", "’", "", "%", " percent ", "#", " number ").Replace(label)
	words := plainWords(label)
	for len(words) > 1 && len([]rune(strings.Join(words, "_"))) > longest {
		words = words[:len(words)-1]
	}
	return strings.TrimSuffix(clip(strings.Join(words, "_"), longest), "…")
}

// makeDistinct numbers the fields that share a name. The best keeps it.
func makeDistinct(fields []*field) {
	byMerit := slices.Clone(fields)
	slices.SortStableFunc(byMerit, func(a, b *field) int {
		if (a.named == fromLabel) != (b.named == fromLabel) && !a.headline && !b.headline {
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
		if f.longName != "" && !used[f.longName] {
			f.name = f.longName
		}
		for n := 2; used[f.name]; n++ {
			f.name = base + "_" + strconv.Itoa(n)
		}
		used[f.name] = true
	}
}
