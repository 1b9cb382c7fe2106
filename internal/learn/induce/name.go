package induce

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A nameSource says where a name came from. The higher, the better.
type nameSource uint8

const (
	fromNothing nameSource = iota
	fromContext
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
	if f.list != nil {
		suggest(slug(f.label), fromLabel)
		suggest(vote(func(p *spot) string { return p.unit.markupName(p.unit.nodes[p.from].parent, 2) }), fromMarkup)
		suggest(vote(func(p *spot) string { return p.unit.markupName(p.from, 1) }), fromMarkup)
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
			f.label, f.role = label, at.unit.mark(at.label).role
		}
	}
	if f.role == labelRole {
		suggest(f.labelName(), fromLabel)
	}
	suggest(slug(vote(s.columnHeader)), fromLabel)
	if endsWithColon(f.prefix) && !f.headline && vote(func(p *spot) string { return p.unit.tag(p.at - 1) }) != "title" {
		suggest(slug(f.prefix), fromLabel)
	}
	// A heading such as "Synopsis" names its text as well as a label does; "by" does not.
	if name := slug(f.label); unicode.IsLower(firstRune(f.label)) || wordCount(f.label) > 4 {
		suggest(name, fromContext)
	} else {
		suggest(name, fromMarkup)
	}
	if f.headline {
		suggest("title", fromHeadline)
	}
	if f.form != nil {
		suggest(f.form.name, fromMarkup)
	}
	suggest(vote(func(p *spot) string { return p.unit.propertyName(p.unit.nodes[p.from].parent) }), fromMarkup)
	suggest(vote(func(p *spot) string { return p.unit.markupName(p.unit.nodes[p.from].parent, max(len(p.holders), 1)) }), fromMarkup)
	if wordCount(f.suffix) <= 2 && hasLetter(f.suffix) {
		suggest(slug(f.suffix), fromHeading)
	}
	suggest(slug(vote(s.unitAfter)), fromHeading)
	if form, share := commonest(f.values(), formOf); form != nil && share >= 0.7 {
		suggest(form.name, fromForm)
	}
	suggest(vote(func(p *spot) string { return p.unit.markupName(p.unit.nodes[p.from].parent, len(p.holders)+3) }), fromContext)
	suggest(vote((*spot).tagName), fromNothing)
	suggest("text", fromNothing)
}

// labelName puts the heading before a label that would say too little alone:
// one that the page uses several times, or a lower-case one such as "total".
func (f *field) labelName() string {
	name, p := slug(f.label), f.spots[0]
	if p.section < 0 || name == "" {
		return name
	}
	section := p.unit.nodes[p.section].text
	subordinate := p.unit.mark(p.section).role == labelRole && !unicode.IsUpper(firstRune(f.label)) && unicode.IsUpper(firstRune(section))
	if f.ways[0].section.text != "" || subordinate {
		return slug(section) + "_" + name
	}
	return name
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
		if u.isText(at) && u.mark(at).role == headingRole {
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

// markupName returns the first meaningful name on a tag or its nearest ancestors.
func (u *unit) markupName(i, generations int) string {
	for ; generations > 0 && i >= max(u.root, 0); generations, i = generations-1, u.nodes[i].parent {
		if name := u.propertyName(i); name != "" {
			return name
		}
		for _, sel := range u.nodes[i].selectors {
			if sel.trust >= weights.meaningfulName {
				words := meaningfulWords(sel.value)
				return slug(strings.Join(words[max(len(words)-3, 0):], " "))
			}
		}
	}
	return ""
}

// layoutWords are what class names say about looks and boxes, not about content.
var layoutWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		absolute align alt auto base between bg big black block blue body bold border bottom box btn button card cell
		center centered clear clearfix cnt col cols column columns component container content contents ctl dark data
		default div elem element entry even field first fixed flex float fluid font full gap gray green grey grid group
		half has hidden holder hover icon info inline inner italic item items justify label large last layout leading
		left light line link links list main margin medium middle mini mod module muted nobr none normal nowrap odd only
		outer pad padding page pane panel placeholder primary pull red regular relative right rounded row rows secondary
		section semibold shadow side small smaller space spacing span std strong style table tbl tertiary text tiny top
		truncate txt underline uppercase val value view visible white wide widget wrap wrapper xlarge xxl`) {
		words[word] = true
	}
	return words
})

// meaningfulWords returns the words of a class or id that may say what it holds.
func meaningfulWords(name string) []string {
	// In block__element--modifier, the element is the name.
	name, _, _ = strings.Cut(name, "--")
	if _, element, ok := strings.Cut(name, "__"); ok && len(meaningfulWords(element)) > 0 {
		name = element
	}
	if strings.ContainsAny(name, ":[/") {
		return nil
	}
	words := splitWords(name)
	for i, word := range words {
		words[i] = strings.TrimRight(word, "0123456789")
	}
	kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return len(word) < 3 || layoutWords()[word] || hasDigit(word) })
	// "list" is about layout, except in a list price.
	if len(kept) == 1 && kept[0] == "price" && slices.Contains(words, "list") {
		return []string{"list", "price"}
	}
	return slices.Compact(kept)
}

// slug turns a label in any script into a field name.
func slug(label string) string {
	const longest = 48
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
		for n := 2; used[f.name]; n++ {
			f.name = base + "_" + strconv.Itoa(n)
		}
		used[f.name] = true
	}
}
