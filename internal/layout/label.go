package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/lexicon"
)

// labelReach is how many elements may lie between a label and its value.
const labelReach = 40

// A Mark is how markup sets a text apart as the name of what follows.
type Mark uint8

// The marks of a text.
const (
	Unmarked  Mark = iota
	AsHeading      // in a short heading below <h1>, a legend or a caption
	AsTerm         // in <dt> or <th>, or of a class that says "label"
	WithColon
)

// LabelOf returns the text that the page's form alone shows to be the label of
// node i, or Root. Several pages show more: a text that they share is a label too.
func (p *Page) LabelOf(i int) int {
	label := p.WordsBefore(i)
	if label == Root || !p.MayLabel(label) || !p.Reaches(label, i) {
		return Root
	}
	if mark := p.MarkOf(label); mark == WithColon || mark == AsTerm && p.InPair(p.Box(label, 0)) {
		return label
	}
	return Root
}

// TextAt returns the text of the run that starts at node i, or "".
func (p *Page) TextAt(i int) string {
	if i == Root || p.RunsBefore(i) == p.RunsBefore(i+1) {
		return ""
	}
	return p.Runs()[p.RunsBefore(i)].Text
}

// MayLabel reports whether text i is short and worded enough to be a label.
func (p *Page) MayLabel(i int) bool {
	text := p.TextAt(i)
	first, _ := utf8.DecodeRuneInString(text)
	return len(text) < 200 && utf8.RuneCountInString(text) <= 70 && lexicon.HasLetter(text) && !isColon(first) && !p.InTooltip(i)
}

// MarkOf returns the strongest mark of text i.
func (p *Page) MarkOf(i int) Mark {
	if EndsWithColon(p.TextAt(i)) {
		return WithColon
	}
	if next := p.RunsBefore(i + 1); next < len(p.Runs()) && int(p.Runs()[next].At) < i+4 {
		if first, _ := utf8.DecodeRuneInString(p.Runs()[next].Text); isColon(first) {
			return WithColon
		}
	}
	for at, box := p.Parent(i), p.Box(i, 0); at >= box; at = p.Parent(at) {
		if p.Is(at, "dt", "th") || p.hasLabelClass(at) {
			return AsTerm
		}
	}
	if p.HeadingOf(i) != Root {
		return AsHeading
	}
	return Unmarked
}

func (p *Page) hasLabelClass(i int) bool {
	class, _ := p.Doc.RawAttr(i, "class")
	for name := range strings.FieldsSeq(strings.ToLower(string(class))) {
		if strings.HasSuffix(name, "label") {
			return true
		}
	}
	return false
}

// HeadingOf returns the short heading below <h1> that text i is in, or Root.
func (p *Page) HeadingOf(i int) int {
	const levels, mostRuns = 4, 4
	for range levels {
		if i = p.Parent(i); i == Root || len(p.RunsIn(i)) > mostRuns {
			break
		}
		if p.Hints(i)&IsHeading != 0 && !p.Is(i, "h1") || p.Is(i, "legend", "caption") {
			return i
		}
	}
	return Root
}

var tooltipWords = lexicon.Of("markup.tooltip")

// InTooltip reports whether text i explains the one before it to a pointer that rests there.
func (p *Page) InTooltip(i int) bool {
	const levels = 3
	for range levels {
		if i = p.Parent(i); i == Root {
			break
		}
		if p.Doc.HasAttrValue(i, "role", "tooltip") {
			return true
		}
		// The class is as often on what is explained, which comes first.
		if p.Hints(i)&SaysNoise != 0 && p.RunsBefore(p.Parent(i)) < p.RunsBefore(i) && tooltipWords.Among(lexicon.NameWords(p.Attr(i, "class"))) &&
			(p.Within(i)&IsHidden != 0 || p.Chars(i) > 30 && p.Lines(p.Parent(i)) <= 2) {
			return true
		}
	}
	return false
}

// Box returns the outermost node, from limit on, that shows text i and nothing else.
func (p *Page) Box(i, limit int) int {
	for range maxClimb {
		parent := p.Parent(i)
		if parent < max(limit, 0) || len(p.RunsIn(parent)) > 1 {
			break
		}
		i = parent
	}
	return i
}

// Leads reports whether a box has the first of several texts in the tag around it.
func (p *Page) Leads(box int) bool {
	around := p.Parent(box)
	return around != Root && p.RunsBefore(around) == p.RunsBefore(box) && len(p.RunsIn(around)) > 1
}

// InPair reports whether a box heads one value: as a term in a short list of
// them, not in a glossary, or as the first of two.
func (p *Page) InPair(box int) bool {
	const longest = 60
	around, parts := p.Parent(box), 0
	if around == Root {
		return false
	}
	for child := range p.Children(around) {
		if p.shows(child) || p.Is(child, "td") {
			parts++
		}
		if parts > longest {
			return false
		}
	}
	return p.Is(box, "dt") || parts == 2 && p.Leads(box) && !p.IsHeaderRow(around)
}

// WordsBefore returns the nearest text before node i that is more than
// punctuation, an icon or a tooltip, or Root.
func (p *Page) WordsBefore(i int) int { return p.nearWords(i, p.RunsBefore(i)-1, -1) }

// WordsAfter is WordsBefore for the texts that start after node i does.
func (p *Page) WordsAfter(i int) int { return p.nearWords(i, p.RunsBefore(i+1), 1) }

func (p *Page) nearWords(i, run, step int) int {
	for runs := p.Runs(); run >= 0 && run < len(runs); run += step {
		at := int(runs[run].At)
		if (at-i)*step > labelReach {
			break
		}
		if !IsPunctuation(runs[run].Text) && p.Within(at)&IsIcon == 0 && !p.InTooltip(at) {
			return at
		}
	}
	return Root
}

// Reaches reports whether a label can name node i, whose words are the next.
func (p *Page) Reaches(label, i int) bool {
	// The last of a table's headers does not name the first cell below them.
	if row := p.Closest(label, "tr"); row != Root && !p.Contains(row, i) && p.RunsBefore(row) != p.RunsBefore(label) && p.FilledCells(row) > 1 {
		return false
	}
	// The label of a form's control names that control.
	for at := label; at < i; at++ {
		if p.Is(at, "select", "textarea") || p.Is(at, "input") && !p.Doc.HasAttrValue(at, "type", "hidden") {
			return false
		}
	}
	// One for screen readers stands right beside what it names, which may be a picture.
	if unseen := p.Source(label, IsOffscreen); unseen != Root && !p.Contains(p.Parent(p.Parent(unseen)), i) {
		return false
	}
	// Nor does a label whose own value is empty name what comes after its box.
	around := p.Parent(p.Box(label, 0))
	return p.Contains(around, i) || p.WordsBefore(label) < around || p.MarkOf(label) == WithColon || p.HeadingOf(label) != Root
}

// PairSeparators part the pairs of a text such as "Height: 2 m | Weight: 90 kg".
const PairSeparators = "|;·•,"

// InlineLabels returns the labels that share a text with their values, each with its colon.
func InlineLabels(text string) (labels []string) {
	if len(text) > 400 {
		return nil
	}
	for start := 0; ; {
		colon := strings.IndexFunc(text[start:], isColon)
		if colon < 0 {
			return labels
		}
		_, size := utf8.DecodeRuneInString(text[start+colon:])
		end := start + colon + size
		label := text[start:end]
		if start > 0 {
			parts := strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune(PairSeparators, r) })
			if len(parts) < 2 {
				return labels
			}
			label = strings.TrimSpace(parts[len(parts)-1])
		}
		first, _ := utf8.DecodeRuneInString(label)
		next, _ := utf8.DecodeRuneInString(text[end:])
		spaced := end < len(text) && (next == ' ' || size > 1 || unicode.IsLetter(next))
		if !spaced || lexicon.CountWords(label) > 6 || len(label) > 60 || !unicode.IsLetter(first) {
			return labels
		}
		labels, start = append(labels, label), end
	}
}

// LabelAfter returns the word of a text that names the value before it, as
// "(Translator)" does, or "".
func LabelAfter(text string) string {
	word, opens := strings.CutPrefix(strings.TrimRight(text, ", "), "(")
	word, closes := strings.CutSuffix(word, ")")
	// One in capitals is more often a country or a format.
	if !opens || !closes || word == strings.ToUpper(word) || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return ""
	}
	return word
}

// IsPunctuation reports whether a text only parts or decorates others. Signs
// such as $$ and ★ can be values.
func IsPunctuation(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return lexicon.IsWordRune(r) || unicode.In(r, unicode.Sc, unicode.So) })
}

// EndsWithColon knows the wide colon too.
func EndsWithColon(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return isColon(r)
}

func isColon(r rune) bool { return r == ':' || r == '：' }
