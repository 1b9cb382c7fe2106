package layout

import "github.com/websift/websift/internal/lexicon"

var (
	advertLabels   = lexicon.Of("content.advert")
	clutterClasses = lexicon.Of("content.class-clutter")
)

// IsClutter reports whether tag i calls itself something that interrupts a text: an
// advert, buttons to share it, a notice, a menu. It rests on no fitted weight.
func (p *Page) IsClutter(i int) bool {
	const longestLabel = 40
	if !p.IsTag(i) || p.Hints(i)&IsHeading != 0 {
		return false
	}
	isBlock := p.Doc.Elements[i].BreaksWords() || p.Chars(i) == p.Chars(p.Parent(i)) || p.Is(i, "ins")
	switch {
	case !isBlock || p.Is(i, "td", "th", "tr"):
		return false
	case p.Is(i, "nav", "dialog") || p.hasRole(i, "navigation", "dialog", "alertdialog"):
		return true
	case p.Chars(i) <= longestLabel && p.Is(i, "div", "p", "aside", "span") && advertLabels.Is(p.Text(i)):
		return true
	case p.Hints(i)&(SaysSocial|SaysRelated) != 0 && (2*p.LinkChars(i) >= p.Chars(i) || p.Chars(i) <= 2*longestLabel):
		return true
	}
	// An id is often made from the words of a section's heading.
	isSection := i+1 < p.Len() && p.Is(i+1, "h1", "h2", "h3", "h4") && !p.Doc.HasAttr(i, "class")
	return p.Hints(i)&(SaysAdvert|SaysChrome) != 0 && !isSection && clutterClasses.Among(p.nameWords(i))
}
