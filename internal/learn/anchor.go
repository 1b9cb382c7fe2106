package learn

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/syntax"
)

// A selector is a literal tag that matches one tag of a page, among others.
type selector struct {
	node *syntax.Node
	// cost is that of anchoring on it alone; extra that of using it where
	// something else is the anchor.
	cost, extra float64
}

func (s selector) isBare() bool { return len(s.node.Tests) == 0 }

const mostSelectors = 5

// selectorsOf returns the bare tag, then its best tests.
func (t *task) selectorsOf(p *Page, tag int) []selector {
	if known, ok := t.selectors[place{p, tag}]; ok {
		return known
	}
	name := p.Doc.Name(tag)
	var tested []selector
	add := func(cost float64, attr, value string) {
		node := syntax.Tag(name, syntax.Attr{Name: attr, Value: value, Bare: value == ""})
		tested = append(tested, selector{node, cost, max(0.3*(cost-costID), -0.3) + 0.1})
	}
	for attr, value := range p.Doc.Attrs(tag) {
		if attr != "class" {
			if cost, ok := t.attrCost(name, attr, value); ok {
				add(cost, attr, value)
			} else if strings.HasPrefix(attr, "data-") && isPlainName(attr) {
				add(costOtherAttr+0.6+t.nameCost(attr[len("data-"):]), attr, "")
			}
			continue
		}
		classes := cheapest(element.Classes(value), 8, t.nameCost)
		for _, class := range classes {
			add(costClass+t.nameCost(class), attr, class)
		}
		for n := 2; n <= min(len(classes), 3); n++ {
			add(costClass+0.3*float64(n-1)+(t.nameCost(classes[0])+t.nameCost(classes[n-1]))/2, attr, strings.Join(classes[:n], " "))
		}
	}
	bare := selector{node: syntax.Tag(name), cost: costBareTag}
	switch name {
	case "h1":
		bare.cost = costHeadline - gainNamesake*t.echo("headline")
	case "title", "time", "address", "h2", "main", "article", "caption", "figcaption", "blockquote":
		bare.cost = costRareTag
	}
	all := append([]selector{bare}, cheapest(tested, mostSelectors, func(s selector) float64 { return s.cost })...)
	t.selectors[place{p, tag}] = all
	return all
}

func (t *task) attrCost(tag, attr, value string) (cost float64, ok bool) {
	if value == "" || len(value) > longestLabel || !isPlainName(attr) || strings.HasPrefix(attr, "on") || value != element.Canonical(value) {
		return 0, false
	}
	if t.data[fold(value)] {
		cost = costDataAnchor
	}
	switch {
	case attr != "id" && layout.IsNamingAttr(attr) || attr == "name" && tag == "meta":
		return cost + costSemantic + t.nameCost(value), true
	case attr == "itemtype" || attr == "type" && strings.Contains(value, "json"):
		return costClass, true
	case attr == "id":
		return cost + costID + t.nameCost(value), true
	case slices.Contains([]string{"width", "height", "align", "valign", "style", "colspan", "size", "color", "bgcolor", "target"}, attr):
		return costPresentation, true
	case isAddress(attr) || attr == "content" || attr == "value" || attr == "datetime" || !lexicon.HasLetter(value):
		return 0, false
	case attr == "title" || attr == "alt" || attr == "aria-label":
		if cost += costUtility; t.echo(value) == 0 { // it mostly repeats some value
			cost += costGenerated
		}
	}
	return cost + costOtherAttr + t.nameCost(value), true
}

// nameCost judges a class, an id or the like by how it is spelled.
func (t *task) nameCost(name string) float64 {
	cost := -gainNamesake * t.echo(name)
	switch {
	case t.quotesExample(name):
		cost = costDataAnchor
	case layout.IsGenerated(name):
		cost += costGenerated
	case layout.IsState(name):
		cost += costGenerated
	case layout.IsUtility(name):
		cost += costUtility
	case lexicon.HasDigit(name):
		cost += costUtility / 2
	}
	return cost
}

// quotesExample reports whether a name holds one of the field's values, as
// class="genre-drama" does.
func (t *task) quotesExample(name string) bool {
	const shortest = 4
	letters := func(text string) string { return strings.Join(lexicon.NameWords(text), "") }
	if t.exampleLetters == nil {
		t.exampleLetters = []string{}
		for _, l := range spread(t.lessons, mostOtherPages) {
			for _, w := range spread(l.wants, wholeList) {
				// A flag such as "Sponsored" rightly stands in class="sponsored".
				if own := letters(w.text); len(own) >= shortest && t.echo(w.text) == 0 {
					t.exampleLetters = append(t.exampleLetters, own)
				}
			}
		}
	}
	name = letters(name)
	return slices.ContainsFunc(t.exampleLetters, func(own string) bool { return strings.Contains(name, own) })
}

// echo says from 0 to 1 how well a label or a class repeats the field's name.
func (t *task) echo(text string) float64 {
	theirs := lexicon.NameWords(text)
	shared := 0
	for _, word := range t.words {
		if slices.ContainsFunc(theirs, func(other string) bool { return sameStem(word, other) }) {
			shared++
		}
	}
	if shared == 0 {
		return 0
	}
	return float64(shared) / float64(len(t.words)) * (0.6 + 0.4*min(float64(shared)/float64(len(theirs)), 1))
}

func sameStem(a, b string) bool {
	if a == b {
		return lexicon.HasLetter(a) || len(a) > 1
	}
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	return common >= 4 && common >= min(len(a), len(b))-2 || len(a) >= 5 && strings.Contains(b, a) || layout.NamesTitle(a) && layout.NamesTitle(b)
}

// labelCost judges text element i as an anchor.
func (t *task) labelCost(p *Page, i int) (cost float64, ok bool) {
	if e := p.Doc.Elements[i]; e.Hidden() || e.End-e.Start >= 8*longestLabel {
		return 0, false
	}
	text := p.Doc.Text(i)
	if utf8.RuneCountInString(text) > longestLabel {
		return 0, false
	}
	cost = t.wordingCost(text)
	if p.Is(p.Parent(i), "th", "dt", "b", "strong", "label") || p.HeadingOf(i) != layout.Root {
		cost -= gainLabelTag
	}
	if !layout.EndsWithColon(text) && p.MarkOf(i) == layout.WithColon {
		cost -= gainColon
	}
	steady := t.steadinessOf(p, i)
	if steady < 0 && !layout.EndsWithColon(text) && t.echo(text) == 0 {
		return cost + costUnsteady/2, true
	}
	if steady >= 0 {
		cost += costUnsteady * (1 - steady)
	}
	return cost, steady != 0 || cost < costLabel+costUnsteady-gainLabelTag
}

// wordingCost judges a label by its words alone.
func (t *task) wordingCost(text string) float64 {
	cost := costLabel - gainNamesake*t.echo(text) + 0.15*float64(max(len(lexicon.NameWords(text))-3, 0))
	switch {
	case t.data[fold(text)]:
		cost += costDataAnchor
	case !lexicon.HasLetter(text) && lexicon.HasDigit(text):
		cost += costDataAnchor
	case !lexicon.HasLetter(text):
		cost += 1.5
	case layout.EndsWithColon(text):
		cost -= gainColon
	case lexicon.HasDigit(text):
		cost += 1.5
	}
	return cost
}

// steadiness returns the share of some other pages that pass a test, or -1 if
// there are none to ask.
func (t *task) steadiness(p *Page, test func(*Page) bool) float64 {
	const enough = 4
	asked, passed := 0, 0
	ask := func(other *Page) {
		if other != p && asked < enough {
			if asked++; test(other) {
				passed++
			}
		}
	}
	for _, l := range t.lessons {
		if l.wants != nil {
			ask(l.page)
		}
	}
	if asked == 0 {
		for _, other := range t.others {
			ask(other)
		}
		passed = min(2*passed, asked) // these may lack the field, and its label with it
	}
	if asked == 0 {
		return -1
	}
	return float64(passed) / float64(asked)
}
