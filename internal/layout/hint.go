package layout

import (
	"bytes"
	"strings"

	"github.com/websift/websift/internal/element"
)

// A Hint is a set of things that markup tells about an element. An Is hint is a
// fact of its tag, attributes or style; a Says hint is a guess from its names.
type Hint uint64

// The hints that an element's content inherits.
const (
	IsLink Hint = 1 << iota
	IsHeading
	IsButton
	IsDisabled
	IsStruck
	IsHidden
	IsOffscreen // shown to screen readers only
	IsIcon      // a word that a font turns into a picture
	IsFallback  // shown where scripts do not run
	IsInert     // no text of the page: a drawing, a template, a menu's options, the title

	firstOwnHint
)

// The hints of an element alone.
const (
	IsImage Hint = firstOwnHint << iota
	IsScope      // an item of microdata or RDFa

	SaysPrice
	SaysCents
	SaysFormer // surely not the price that is asked
	SaysOld    // the higher of two prices, but perhaps the only one
	SaysCurrent
	SaysSaving
	SaysUnit
	SaysShipping
	SaysInstalment
	SaysMember
	SaysIncome
	SaysTax
	SaysNot // "without", "excl": the next word is absent

	SaysName
	SaysBrand
	SaysSKU
	SaysDetail // a description, a colour, a category: text beside the name
	SaysNoise  // a rating, a badge, a button
	SaysProduct
	SaysBuy
	SaysSoldOut
	SaysPaging

	SaysChrome // header, footer, menu, basket, dialog
	SaysAside
	SaysRelated
	SaysCarousel
	SaysFilter
	SaysAdvert
	SaysSocial
	SaysComments
	SaysBreadcrumb
)

// Sets of hints.
const (
	Inherited = firstOwnHint - 1
	// Unseen text is not on the screen as the page opens.
	Unseen = IsHidden | IsOffscreen | IsIcon | IsFallback
)

type hintTable struct {
	own    []Hint
	within []uint16
}

func (p *Page) hintTable() *hintTable { return p.hints.at(p, (*Page).readHints) }

// Hints returns what tag i says of itself. Of the linked style sheets it counts
// those that cost no request; see Looks for the rest.
func (p *Page) Hints(i int) Hint {
	if i == Root {
		return 0
	}
	return p.hintTable().own[i]
}

// Within returns the Inherited hints of node i and of the tags around it.
func (p *Page) Within(i int) Hint {
	if i == Root {
		return 0
	}
	return Hint(p.hintTable().within[i])
}

// Source returns node i or its nearest ancestor that has an Inherited hint as
// its own, or Root.
func (p *Page) Source(i int, want Hint) int {
	if p.Within(i)&want == 0 {
		return Root
	}
	for i != Root && p.Hints(i)&want == 0 {
		i = p.Parent(i)
	}
	return i
}

func (p *Page) readHints() hintTable {
	t := hintTable{own: make([]Hint, p.Len()), within: make([]uint16, p.Len())}
	if p.Doc.Whole() != p.Doc {
		for i := range p.Len() {
			whole, at := p.inWhole(i)
			t.own[i], t.within[i] = whole.Hints(at), uint16(whole.Within(at))
		}
		return t
	}
	reader := hintReader{page: p, style: p.localStyle(), names: make(map[string]naming, p.likelyClasses())}
	if len(reader.style) > 0 {
		reader.open = &[]openTag{{tag: Root}}
	}
	for i := range p.Len() {
		if parent := p.Parent(i); parent != Root {
			t.within[i] = t.within[parent]
		}
		if p.IsTag(i) && Hint(t.within[i])&IsInert == 0 {
			t.own[i] = reader.read(i)
			t.within[i] |= uint16(t.own[i] & Inherited)
		}
	}
	return t
}

// A hintReader reads the tags of a whole page.
type hintReader struct {
	page  *Page
	style cascade
	// names remembers attribute values, which a page repeats. It may be nil.
	names map[string]naming
	// open holds the tags around the one being read, if all are read in order. It may be nil.
	open *[]openTag
}

// An openTag has the names of a tag and of those around it.
type openTag struct {
	tag   int
	names nameFilter
}

// A naming is what one list of class names says, and the rules that hang on it.
type naming struct {
	hints  Hint
	rules  []rankedRule
	filter nameFilter
}

func (r hintReader) named(value []byte) naming {
	n, known := r.names[string(value)]
	if !known {
		text := string(value)
		names := element.Classes(element.DecodeAttr(text))
		if n = (naming{classHints(names), r.style.rulesFor('.', names...), filterOf(names...)}); r.names != nil {
			r.names[text] = n
		}
	}
	return n
}

func (r hintReader) read(i int) Hint {
	p := r.page
	tag := p.Tag(i)
	hints := tagHints(tag)
	if p.Doc.Elements[i].Code == element.Other && strings.Contains(tag, "-") {
		hints |= r.named([]byte(tag)).hints &^ Inherited // a custom element's name is as good as a class
	}
	var style string
	var own nameFilter
	look := verdict{page: p, tag: i}
	look.weigh(r.style.rulesFor(0, tag))
	for attr := range element.RawAttrs(p.Doc.Raw(i)) {
		name := attr.Name
		if name[0] < 'a' {
			name = bytes.ToLower(name)
		}
		switch string(name) {
		case "class":
			n := r.named(attr.Value)
			hints |= n.hints
			look.weigh(n.rules)
			own = own.with(n.filter)
		case "id":
			hints |= wordHints(string(attr.Value)) &^ Inherited
			look.weigh(r.style.rulesFor('#', string(attr.Value)))
			own = own.with(filterOf(string(attr.Value)))
		case "itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-hook", "data-price-type":
			hints |= r.named(attr.Value).hints &^ Inherited
		case "style":
			style = element.DecodeAttr(string(attr.Value))
		case "shadowrootmode", "shadowroot", "shadowmode": // the last in MHTML
			hints &^= IsInert
		default:
			hints |= attrHints(tag, name, attr.Value)
		}
	}
	look.above = r.enter(i, own)
	if tag == "html" || tag == "body" {
		return hints & IsScope // their classes tell the page's state, and a script unhides them
	}
	if tag == "input" && isQuantityField(p, i) {
		hints |= IsButton | SaysBuy
	}
	if strings.Contains(style, "url(") && strings.Contains(style, "background") {
		hints |= IsImage
	}
	return look.settle(hints, style)
}

// enter notes a tag's names, and returns those of its ancestors.
func (r hintReader) enter(i int, own nameFilter) *nameFilter {
	if r.open == nil {
		return nil
	}
	open := *r.open
	for len(open) > 1 && open[len(open)-1].tag != r.page.Parent(i) {
		open = open[:len(open)-1]
	}
	*r.open = append(open, openTag{i, open[len(open)-1].names.with(own)})
	return &(*r.open)[len(open)-1].names
}

// isQuantityField knows a field for how many, which is named alike in any language.
func isQuantityField(p *Page, input int) bool {
	name := strings.ToLower(p.Attr(input, "name"))
	return (name == "qty" || name == "quantity") && !strings.EqualFold(p.Attr(input, "type"), "hidden")
}

func tagHints(tag string) Hint {
	switch tag {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return IsHeading
	case "button":
		return IsButton
	case "s", "strike", "del":
		return IsStruck
	case "noscript":
		return IsFallback
	case "svg", "template", "select", "datalist", "textarea", "title":
		return IsInert
	case "ins":
		return SaysCurrent
	case "img":
		return IsImage
	case "sup":
		return SaysCents
	case "figcaption":
		return SaysName
	case "nav", "header", "footer", "dialog":
		return SaysChrome
	case "aside":
		return SaysAside
	}
	return 0
}

func attrHints(tag string, name, value []byte) Hint {
	switch string(name) {
	case "hidden":
		return IsHidden
	case "disabled":
		return IsDisabled
	case "aria-disabled":
		if string(value) == "true" {
			return IsDisabled
		}
	case "href":
		if tag == "a" {
			return IsLink
		}
	case "itemtype", "itemscope", "typeof":
		return IsScope
	case "data-bg", "data-bgset", "data-background-image":
		return IsImage
	case "role":
		return roleHints(string(value))
	case "type":
		if kind := strings.ToLower(string(value)); tag == "input" && (kind == "submit" || kind == "image" || kind == "button") {
			return IsButton
		}
	}
	return 0
}

func roleHints(role string) Hint {
	switch role {
	case "heading":
		return IsHeading
	case "navigation", "banner", "contentinfo", "dialog", "alertdialog", "menu":
		return SaysChrome
	case "complementary":
		return SaysAside
	}
	return 0
}
