package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/lexicon"
)

var (
	noteClasses    = lexicon.Of("table.note")
	controlClasses = lexicon.Of("table.control")
)

// CellText returns the value in a cell, without hidden sort keys and footnote marks.
// A cell with no text says what its picture or icon stands for. Root has "".
func (p *Page) CellText(cell int) string {
	if cell == Root {
		return ""
	}
	if runs := p.RunsIn(cell); len(runs) == 1 && int(runs[0].Holder) == cell {
		return runs[0].Text
	}
	if text := p.textWithout(cell, Unseen); text != "" {
		return text
	}
	if text := p.textWithout(cell, IsHidden); text != "" {
		return text
	}
	for i := cell + 1; i < p.End(cell); i++ {
		if p.Hints(i)&IsHidden != 0 {
			i = p.End(i) - 1
		} else if p.IsTag(i) {
			for _, name := range [...]string{"alt", "aria-label", "title"} {
				if text := p.Attr(i, name); text != "" {
					return text
				}
			}
		}
	}
	return ""
}

// HeadingText returns a heading's text without its links to itself or to an editor.
func (p *Page) HeadingText(heading int) string { return p.textWithout(heading, Unseen) }

func (p *Page) textWithout(node int, unseen Hint) string {
	var text []byte
	spaced := false
	for i, end := node+1, p.End(node); i < end; i++ {
		e := p.Doc.Elements[i]
		spaced = spaced || e.BreaksWords() || e.SpaceBefore()
		piece := ""
		switch {
		case p.IsText(i):
			piece = p.TextAt(i)
		case !p.IsTag(i):
		case p.Hints(i)&(unseen|IsInert) != 0 || p.IsNoteMark(i) || p.IsControl(i):
			i = p.Doc.OuterEnd(i) - 1
		case p.Is(i, "sup") && !spaced && len(text) > 0 && isDigit(text[len(text)-1]):
			piece, i = Raised(p.Text(i)), p.End(i)-1
		}
		if piece == "" {
			continue
		}
		if spaced && len(text) > 0 {
			text = append(text, ' ')
		}
		text, spaced = append(text, piece...), false
	}
	return string(text)
}

// Raised writes digits as superscripts, so that 10 to the 6th does not read 106.
func Raised(text string) string {
	return strings.Map(func(r rune) rune {
		if at := strings.IndexRune("0123456789+-", r); at >= 0 {
			return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")[at]
		}
		return r
	}, strings.ReplaceAll(text, "−", "-"))
}

// IsNoteMark reports whether tag i is the mark of a footnote.
func (p *Page) IsNoteMark(i int) bool {
	const longest = 30
	isRaised := p.Is(i, "sup")
	if !isRaised && !p.Is(i, "a", "span") || p.Chars(i) > longest || p.Chars(i) == 0 {
		return false
	}
	text := p.Text(i)
	inBrackets := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
	isShort := utf8.RuneCountInString(text) <= 3 && p.Chars(i) < p.Chars(p.Parent(i))
	switch {
	case p.hasRole(i, "doc-noteref"), (isRaised || inBrackets || isShort) && noteClasses.Among(p.nameWords(i)):
		return true
	case !isRaised:
		return p.isJump(i) && (inBrackets || p.Is(i+1, "sup") || strings.Trim(text, noteSigns) == "")
	}
	// A letter after a number is no power, unless it makes an ordinal.
	before := p.Runs()[max(p.RunsBefore(i)-1, 0)].Text
	isLetter := len(text) == 1 && 'a' <= text[0] && text[0] <= 'd' && isDigit(before[len(before)-1])
	inParentheses := text[0] == '(' && text[len(text)-1] == ')' && len(text) <= 4
	return inBrackets || inParentheses || isLetter || strings.Trim(text, noteSigns) == "" || p.isJump(i+1)
}

const noteSigns = "*†‡§"

// isJump reports whether tag i links to a place in a page.
func (p *Page) isJump(i int) bool { return p.Is(i, "a") && strings.Contains(p.Attr(i, "href"), "#") }

// IsControl reports whether tag i is a handle beside text: a heading's link to
// itself, a link to edit a section, a button that copies code.
func (p *Page) IsControl(i int) bool {
	const longest = 30
	if chars := p.Chars(i); chars == 0 || chars > longest || !p.Is(i, "a", "span", "button") || chars == p.Chars(p.Parent(i)) {
		return false
	}
	isSign := !strings.ContainsFunc(p.Text(i), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return isSign && (p.isJump(i) || p.Is(i, "button")) || controlClasses.Among(p.nameWords(i))
}
