package studio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
)

// nameFor proposes a name for the value at a spot.
func nameFor(doc *element.Doc, spot learn.Spot) string {
	if spot.Attr != "" {
		return cmp.Or(map[string]string{"href": "link"}[spot.Attr], "image")
	}
	const reach = 3 // tags further out describe more than the value
	chain := lineage(doc, -1, anchor(doc, spot))
	slices.Reverse(chain)
	chain = slices.DeleteFunc(chain, func(i int) bool { return doc.Elements[i].IsText() })
	chain = chain[:min(len(chain), reach)]
	name := cmp.Or(slug(labelOf(doc, spot.From)), slug(headingOf(doc, chain)))
	if isPrice(cmp.Or(spot.Text, priceText(doc, spot))) {
		return cmp.Or(name, "price")
	}
	name = cmp.Or(name, slug(roleOf(doc, spot)))
	for _, i := range chain {
		property, _ := doc.Attr(i, "itemprop")
		sure := map[string]string{"h1": "title", "title": "page_title", "time": "date"}[doc.Name(i)]
		likely := map[string]string{"h2": "heading", "h3": "heading", "h4": "heading"}[doc.Name(i)]
		name = cmp.Or(name, slug(property), sure, classWord(doc, i), likely)
	}
	return cmp.Or(name, countedWord(doc.Visible(spot.From, spot.To)), "field")
}

// listName proposes a name for rows whose items start at the given elements.
func (k *click) listName(starts []int) string {
	list := holder(k.doc, starts[0], starts[len(starts)-1])
	if list >= 0 && k.doc.Name(list) == "tbody" {
		list = k.doc.Parent(list)
	}
	name := ""
	if list >= 0 {
		name = classWord(k.doc, list)
	}
	return k.outcome.unused("", cmp.Or(name, "items"))
}

// labelOf returns the text that introduces element i, such as "Director:". Only
// one with a colon may stand in the row or item above.
func labelOf(doc *element.Doc, i int) string {
	const reach = 20
	inCell, above, hasColon := false, false, false
	for at := i - 1; at >= max(i-reach, 0); at-- {
		if e := doc.Elements[at]; !e.IsText() || e.Hidden() {
			name := doc.Name(at)
			above = above || name == "tr" || name == "li"
			inCell = inCell || name == "/dt" || name == "/th" || name == "/label"
			continue
		}
		text := doc.Text(at)
		label := strings.TrimRight(text, ":： ")
		if hasColon = hasColon || label != text; label == "" {
			continue
		}
		isHeader := doc.Parent(at) >= 0 && doc.Name(doc.Parent(at)) == "th"
		if above && hasColon && !isHeader || !above && (hasColon || inCell) {
			return label
		}
		break
	}
	return ""
}

// roleOf returns the word in brackets that follows a value, as "(Author)" does.
func roleOf(doc *element.Doc, spot learn.Spot) string {
	const reach = 4
	for at := spot.To; at < min(spot.To+reach, doc.Len()) && !doc.Elements[at].BreaksWords(); at++ {
		if doc.Elements[at].IsText() {
			return layout.LabelAfter(doc.Text(at))
		}
	}
	return ""
}

// countedWord returns the word of a text such as "412 votes", or "".
func countedWord(text string) string {
	number, word, _ := strings.Cut(text, " ")
	if number == "" || strings.Trim(number, "0123456789.,") != "" || word != slug(word) || strings.ContainsAny(word, "0123456789") {
		return ""
	}
	return word
}

// headingOf returns the heading of the table column that one of the tags is a cell of.
func headingOf(doc *element.Doc, tags []int) string {
	at := slices.IndexFunc(tags, func(i int) bool { return doc.Name(i) == "td" })
	if at < 0 {
		return ""
	}
	cell := tags[at]
	table := doc.Parent(cell)
	for table >= 0 && doc.Name(table) != "table" {
		table = doc.Parent(table)
	}
	for i := table + 1; table >= 0 && i < cell; i++ {
		if doc.Name(i) == "tr" {
			headings, column := children(doc, i), slices.Index(children(doc, doc.Parent(cell)), cell)
			if column >= 0 && column < len(headings) && doc.Name(headings[column]) == "th" {
				return doc.Visible(headings[column], doc.OuterEnd(headings[column]))
			}
			break
		}
	}
	return ""
}

// classWord returns a word of a tag's class that could name data: a usual one,
// or a class that is one plain word. Most other classes are about layout, or
// made up by a tool.
func classWord(doc *element.Doc, i int) string {
	const shortest = 4
	usual := strings.Fields("name title price brand author date rating description summary category address phone")
	layout := strings.Fields("text inner outer wrap wrapper container content block left right center small large bold clear" +
		" link list table item value main body flex grid cell column section info default")
	class, _ := doc.Attr(i, "class")
	for _, word := range slices.Backward(strings.FieldsFunc(strings.ToLower(class), func(r rune) bool { return !isWordRune(r) })) {
		if slices.Contains(usual, word) {
			return word
		}
	}
	if len(class) < shortest || strings.Trim(class, "abcdefghijklmnopqrstuvwxyz") != "" || slices.Contains(layout, class) {
		return ""
	}
	return class
}

// slug spells a label as a name, or gives "" if it is too long to be one.
func slug(label string) string {
	const mostWords = 4
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !isWordRune(r) })
	if len(words) > mostWords {
		return ""
	}
	return strings.Join(words, "_")
}

// unused numbers a name if a field at prefix+name exists.
func (o *outcome) unused(prefix, name string) string {
	for n, candidate := 2, name; ; n++ {
		if _, taken := o.column(prefix + candidate); !taken {
			return candidate
		}
		candidate = name + "_" + strconv.Itoa(n)
	}
}
