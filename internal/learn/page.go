package learn

import (
	"hash/maphash"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/page"
)

// A Page is a scanned page and what learning has worked out about it. Keep it
// between calls: each index is built once, when first needed. It is safe for
// concurrent use.
type Page struct {
	Source, URL string
	Doc         *element.Doc

	// size is the number of elements that count, and offset where they start in
	// the page that this one is a part of.
	size, offset int
	isPart       bool

	visible, hidden, attributes func() *corpus
	texts                       func() map[label]bool
	outlines                    func() []outline
	head                        func() head
	converted                   sync.Map // syntax.Binding → func() map[string][]spot
}

// head is what conversions need to know of a page.
type head struct {
	base, language string
	// tags are the elements that declare the language.
	tags []element.Element
}

// NewPage wraps a scanned page. The address may be "".
func NewPage(source, url string, doc *element.Doc) *Page {
	p := &Page{Source: source, URL: url, Doc: doc, size: doc.Len()}
	p.visible = sync.OnceValue(func() *corpus { return p.readTexts(false) })
	p.hidden = sync.OnceValue(func() *corpus { return p.readTexts(true) })
	p.attributes = sync.OnceValue(p.readAttributes)
	p.texts = sync.OnceValue(p.readShortTexts)
	p.outlines = sync.OnceValue(p.readOutlines)
	p.head = sync.OnceValue(p.readHead)
	return p
}

// part returns a run of elements as a page of its own, in which a rule behaves
// as it does inside <sift:within>.
func (p *Page) part(from, to int) *Page {
	part := NewPage(p.Source, p.head().base, p.Doc.With(slices.Concat(p.Doc.Elements[from:to], p.head().tags)))
	part.size, part.offset, part.isPart = to-from, p.offset+from, true
	return part
}

// without returns the page as it would be if it lacked a run of elements.
func (p *Page) without(from, to int) *element.Doc {
	return p.Doc.With(slices.Concat(p.Doc.Elements[:from], p.Doc.Elements[to:]))
}

func (p *Page) readHead() head {
	h := head{base: p.URL, language: p.Doc.Language()}
	if href, ok := p.Doc.Base(); ok {
		if base, ok := page.Resolve(p.URL, href); ok {
			h.base = base
		}
	}
	for i := 0; i < p.Doc.Len() && h.language != "" && h.tags == nil; i++ {
		if p.is(i, "html", "meta") {
			alone := element.Doc{Source: p.Doc.Source, Elements: p.Doc.Elements[i : i+1]}
			if alone.Language() != "" {
				h.tags = alone.Elements
			}
		}
	}
	return h
}

// is reports whether element i is a tag with one of the names.
func (p *Page) is(i int, names ...string) bool {
	return i >= 0 && slices.Contains(names, p.Doc.Elements[i].Name())
}

// isTag reports whether element i is a start tag, and no comment or doctype.
func (p *Page) isTag(i int) bool {
	code := p.Doc.Elements[i].Code
	return code.IsStart() && code != element.Comment && code != element.Doctype
}

func (p *Page) isText(i int) bool { return p.Doc.Elements[i].IsText() }

// innerEnd and outerEnd stay inside a part, and take a stray end tag for an empty one.
func (p *Page) innerEnd(i int) int { return min(max(p.Doc.InnerEnd(i), i+1), p.size) }

func (p *Page) outerEnd(i int) int {
	if p.Doc.Elements[i].IsEnd() {
		return i + 1
	}
	return min(p.Doc.OuterEnd(i), p.size)
}

// holder returns the innermost tag around the elements, or -1.
func (p *Page) holder(from, to int) int {
	tag := p.Doc.Parent(from)
	for tag >= 0 && p.outerEnd(tag) < to {
		tag = p.Doc.Parent(tag)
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

// apart keeps a search from running on into the next piece.
const apart = 0

func (p *Page) readTexts(hidden bool) *corpus {
	c := &corpus{before: make([]int32, p.size+1)}
	var text []byte
	for i, e := range p.Doc.Elements[:p.size] {
		if e.IsText() && e.Hidden() == hidden && (!hidden || i > 0 && p.is(i-1, "script")) {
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
	for i := range p.size {
		if !p.isTag(i) {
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
	if parent := p.Doc.Parent(i); parent >= 0 {
		l.in = p.Doc.Elements[parent].Code
	}
	return l
}

func (p *Page) readShortTexts() map[label]bool {
	texts := map[label]bool{}
	for i, e := range p.Doc.Elements[:p.size] {
		if e.IsText() && !e.Hidden() && e.End-e.Start < 8*longestLabel {
			texts[p.labelAt(i)] = true
		}
	}
	return texts
}

// An outline is a hash of the way down to an element. Items of one list mostly
// share theirs.
type outline struct {
	// tags covers the names of all tags around it; classes adds the first class of each.
	tags, classes uint64
}

// seed differs from run to run, so hashes may be compared but never ordered.
var seed = maphash.MakeSeed()

func (p *Page) readOutlines() []outline {
	outlines := make([]outline, p.size)
	for i := range outlines {
		if parent := p.Doc.Parent(i); parent >= 0 {
			outlines[i] = outlines[parent]
		}
		if !p.isTag(i) {
			continue
		}
		class, _ := p.Doc.Attr(i, "class")
		class, _, _ = strings.Cut(strings.TrimSpace(class), " ")
		class = strings.TrimRight(class, "0123456789")
		if isState(class) {
			class = ""
		}
		const prime = 1099511628211
		code := uint64(p.Doc.Elements[i].Code)
		outlines[i].tags = (outlines[i].tags + code) * prime
		outlines[i].classes = (outlines[i].classes + code + maphash.String(seed, class)) * prime
	}
	return outlines
}
