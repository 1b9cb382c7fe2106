package pointing

import (
	"cmp"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/lexicon"
)

// generations is how many tags around a value may name it: those further out describe more than it.
const generations = 3

// Name proposes a field's name for the value at a spot.
func Name(p *layout.Page, spot learn.Spot) string {
	switch spot.Attr {
	case "":
	case "href":
		return "link"
	default:
		return "image"
	}
	first, last := texts(p, spot)
	if first == layout.Root {
		return "field"
	}
	tag := core(p, spot)
	if p.IsText(tag) {
		tag = p.Parent(tag)
	}
	said := cmp.Or(inlineLabel(p, spot), shortSlug(labelOf(p, first)), shortSlug(headerOf(p, first)))
	if layout.IsPrice(cmp.Or(spot.Text, priceText(p, spot))) {
		return cmp.Or(said, "price")
	}
	reach := generations
	if heading := p.Closest(tag, "h2", "h3", "h4"); heading != layout.Root {
		reach = min(reach, p.Distance(heading, tag)+1) // beyond it lies the item
	}
	class, isKnown := p.ClassName(tag, reach)
	if strings.Contains(layout.Slug(textOf(p, spot)), class) && !isKnown {
		class = "" // it names this value, not its kind
	}
	marked := cmp.Or(layout.Slug(layout.LabelAfter(p.TextAt(p.WordsAfter(last)))), p.PropertyName(tag), tagName(p, tag, "h1", "title", "time"))
	if isKnown {
		marked = cmp.Or(marked, class)
	}
	heading := headingOver(p, first)
	topic, _ := layout.Meaning(heading)
	return cmp.Or(said, marked, tagName(p, tag, "h2", "h3", "h4"), topic, countedWord(textOf(p, spot)), class, shortSlug(heading), "field")
}

// ListName proposes a name for rows whose items start at the given nodes.
func ListName(p *layout.Page, starts []int) string {
	list := p.Ancestor(starts[0], starts[len(starts)-1])
	if p.Is(list, "tbody") {
		list = p.Parent(list)
	}
	name, _ := p.ClassName(list, 1)
	return cmp.Or(name, "items")
}

func labelOf(p *layout.Page, i int) string { return p.TextAt(p.LabelOf(i)) }

// inlineLabel returns the name of the one label that shares a text with a value.
func inlineLabel(p *layout.Page, spot learn.Spot) string {
	text := textOf(p, spot)
	if before, _, ok := strings.Cut(text, spot.Text); ok && spot.Text != "" {
		text = before + spot.Text
	}
	if labels := layout.InlineLabels(text); len(labels) == 1 || len(labels) > 1 && spot.Text != "" {
		return shortSlug(labels[len(labels)-1])
	}
	return ""
}

// headerOf returns the header of the table column that node i stands in.
func headerOf(p *layout.Page, i int) string {
	cell := p.Closest(i, "td")
	if cell == layout.Root || p.Distance(cell, i) > generations || p.Closest(cell, "table") == layout.Root {
		return ""
	}
	grid, isData, _ := p.DataGrid(p.Closest(cell, "table")) // one past the limit names nothing
	if _, column := grid.Slot(cell); isData && column >= 0 {
		return grid.Names()[column]
	}
	return ""
}

// headingOver returns the short heading that node i comes right after.
func headingOver(p *layout.Page, i int) string {
	before := p.WordsBefore(i)
	if before == layout.Root || p.MarkOf(before) == layout.Unmarked || !p.Reaches(before, i) {
		return ""
	}
	// A heading of several texts holds values of its own.
	if heading := p.HeadingOf(before); heading != layout.Root && len(p.RunsIn(heading)) > 1 {
		return ""
	}
	return p.TextAt(before)
}

// tagName returns what the nearest of some tags around node i stands for.
func tagName(p *layout.Page, i int, tags ...string) string {
	at := p.Closest(i, tags...)
	if at == layout.Root || p.Distance(at, i) >= generations {
		return ""
	}
	return cmp.Or(map[string]string{"h1": "title", "title": "page_title", "time": "date"}[p.Tag(at)], "heading")
}

// countedWord returns the word of a text such as "412 votes", or "".
func countedWord(text string) string {
	number, word, _ := strings.Cut(text, " ")
	if number == "" || strings.Trim(number, "0123456789.,") != "" || word != layout.Slug(word) || lexicon.HasDigit(word) {
		return ""
	}
	return word
}

// shortSlug spells a label as a name, or gives "" if it is too long to be one.
func shortSlug(label string) string {
	const mostWords = 4
	if lexicon.CountWords(label) > mostWords {
		return ""
	}
	return layout.Slug(label)
}
