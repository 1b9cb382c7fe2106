package learn

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
)

// A Page is a page's layout, and the indexes by which values are found on it.
// Keep it between calls: each is built once, when first needed. It is safe for
// concurrent use.
type Page struct {
	*layout.Page
	Source, URL string

	// offset is where it starts in the page that it is a part of.
	offset int
	isPart bool

	base                        func() string
	visible, hidden, attributes func() *corpus
	texts                       func() map[label]bool
	embedded                    func() *dataIndex
	converted                   sync.Map // syntax.Binding → func() map[string][]spot
}

// NewPage wraps a scanned page. The address may be "".
func NewPage(source, url string, doc *element.Doc) *Page {
	p := &Page{Page: layout.Of(doc), Source: source, URL: url}
	p.base = sync.OnceValue(func() string { return p.BaseFrom(url) })
	p.visible = sync.OnceValue(func() *corpus { return p.readTexts(false) })
	p.hidden = sync.OnceValue(func() *corpus { return p.readTexts(true) })
	p.attributes = sync.OnceValue(p.readAttributes)
	p.texts = sync.OnceValue(p.readShortTexts)
	p.embedded = sync.OnceValue(p.readData)
	return p
}

// part returns a run of elements as a page of its own, in which a rule behaves
// as it does inside <sift:within>.
func (p *Page) part(from, to int) *Page {
	part := NewPage(p.Source, p.base(), p.Doc.Slice(from, to))
	part.base, part.offset, part.isPart = p.base, p.offset+from, true
	return part
}

// without returns the page as it would be if it lacked a run of elements.
func (p *Page) without(from, to int) *element.Doc {
	return p.Doc.With(slices.Concat(p.Doc.Elements[:from], p.Doc.Elements[to:]))
}

// isText, unlike IsText, is also true of a script's text, as it is for the matcher.
func (p *Page) isText(i int) bool { return p.Doc.Elements[i].IsText() }

// outerEnd takes a stray end tag for an empty one.
func (p *Page) outerEnd(i int) int {
	if p.Doc.Elements[i].IsEnd() {
		return i + 1
	}
	return p.Doc.OuterEnd(i)
}

// holder returns the innermost tag around the elements, or -1.
func (p *Page) holder(from, to int) int {
	tag := p.Parent(from)
	for tag >= 0 && p.outerEnd(tag) < to {
		tag = p.Parent(tag)
	}
	return tag
}

// textSize measures the visible text of a run in constant time, in folded bytes.
func (p *Page) textSize(from, to int) int {
	before := p.visible().before
	return int(before[to] - before[from])
}

// A corpus is the folded text of many places, searchable at once.
type corpus struct {
	text   string
	pieces []piece
	// before holds, for each element, how much of the text precedes it.
	before []int32
}

// A piece is the share of one text element or attribute in a corpus.
type piece struct {
	start, element int
	attr           string
}

func (c *corpus) pieceAt(offset int) int {
	return sort.Search(len(c.pieces), func(i int) bool { return c.pieces[i].start > offset }) - 1
}

// concealsInLine reports whether a tag hides some words amid others, so that a
// value which runs across it lacks them. A hidden block is a tab or a fold,
// which is read as any other.
func (p *Page) concealsInLine(i int) bool {
	if !p.IsTag(i) || p.Doc.Elements[i].BreaksWords() || !p.Doc.Conceals(i) {
		return false
	}
	return p.Lines(i) == 1 && p.Chars(p.Parent(i)) > p.Chars(i)
}

// apart keeps a search from running on into the next piece.
const apart = 0

func (p *Page) readTexts(hidden bool) *corpus {
	c := &corpus{before: make([]int32, p.Len()+1)}
	var text []byte
	concealedTo := 0
	for i, e := range p.Doc.Elements {
		if i >= concealedTo && p.concealsInLine(i) {
			concealedTo = p.End(i)
		}
		if p.IsText(i) && i < concealedTo == hidden || hidden && e.IsText() && p.Is(i-1, "script") {
			c.pieces = append(c.pieces, piece{start: len(text), element: i})
			if text = appendFolded(text, p.Doc.Visible(i, i+1)); hidden {
				text = append(text, apart)
			}
		}
		c.before[i+1] = int32(len(text))
	}
	c.text = string(text)
	return c
}

func (p *Page) readAttributes() *corpus {
	c := new(corpus)
	var text []byte
	for i := range p.Len() {
		if !p.IsTag(i) {
			continue
		}
		for attr := range element.RawAttrs(p.Doc.Raw(i)) {
			if name := attr.Key(); len(attr.Value) > 0 && isPlainName(name) {
				c.pieces = append(c.pieces, piece{len(text), i, name})
				text = append(appendFolded(text, element.DecodeAttr(string(attr.Value))), apart)
			}
		}
	}
	c.text = string(text)
	return c
}

// isPlainName keeps the debris of broken markup out of templates.
func isPlainName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("-_:", r)
	})
}

// pieceText returns a piece as a binding would read it, but unresolved.
func (p *Page) pieceText(at piece) string {
	if at.attr == "" {
		return p.Doc.Visible(at.element, at.element+1)
	}
	text, _ := p.Doc.Attr(at.element, at.attr)
	return element.Canonical(text)
}

// A label is a short text and the tag that it stands in.
type label struct {
	text string
	in   element.Code
}

func (p *Page) labelAt(i int) label {
	l := label{text: p.Doc.Text(i)}
	if parent := p.Parent(i); parent >= 0 {
		l.in = p.Doc.Elements[parent].Code
	}
	return l
}

func (p *Page) readShortTexts() map[label]bool {
	texts := map[label]bool{}
	for i, e := range p.Doc.Elements {
		if e.IsText() && !e.Hidden() && e.End-e.Start < 8*longestLabel {
			texts[p.labelAt(i)] = true
		}
	}
	return texts
}
