package layout

import (
	"iter"
	"slices"
	"sync"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/page"
)

// Root is the node that holds the whole page.
const Root = -1

// A Page is a scanned page and what is known of it. It is safe for concurrent use.
type Page struct {
	Doc *element.Doc

	depths   lazy[[]int32]
	base     lazy[string]
	language lazy[string]
	hints    lazy[hintTable]
	texts    lazy[textTable]
	outlines lazy[outlineTable]
	builds   lazy[[]Build]
	zones    lazy[[]uint16]
	headings lazy[[]int]
	data     lazy[*embedded.Data]
	content  lazy[contentTable]
	// style has the sheets that cost no request, and fullStyle all of them.
	style, fullStyle lazy[cascade]
}

// A lazy holds a fact that is worked out once.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(p *Page, find func(*Page) T) T { return *l.at(p, find) }

// at is get for a value that is too large to copy at each call.
func (l *lazy[T]) at(p *Page, find func(*Page) T) *T {
	l.once.Do(func() { l.value = find(p) })
	return &l.value
}

// Read scans a page and returns its view.
func Read(p page.Page) *Page { return Of(p.Scan()) }

// Of returns a Doc's view, the same one to every caller. A Doc that was sliced
// or rewritten has its own, in which elements keep the hints of the whole page.
func Of(doc *element.Doc) *Page {
	return doc.View(func(doc *element.Doc) any { return &Page{Doc: doc} }).(*Page)
}

// inWhole returns the whole page's view, and a node's index there.
func (p *Page) inWhole(i int) (*Page, int) {
	whole := p.Doc.Whole()
	if whole == p.Doc || i == Root {
		return Of(whole), i
	}
	return Of(whole), whole.IndexAt(p.Doc.Offset(i))
}

// URL returns the page's address, or "".
func (p *Page) URL() string { return p.Doc.Whole().URL }

// Base returns the address that the page's links are relative to, or "".
func (p *Page) Base() string {
	return p.base.get(p, func(p *Page) string { return p.BaseFrom(p.URL()) })
}

// BaseFrom is Base for a page that was scanned without its address.
func (p *Page) BaseFrom(url string) string {
	if href, ok := p.Doc.Whole().Base(); ok {
		if base, ok := page.Resolve(url, href); ok {
			return base
		}
	}
	return url
}

// Language returns the language tag that the page declares, or "".
func (p *Page) Language() string {
	return p.language.get(p, func(p *Page) string { return p.Doc.Whole().Language() })
}

// Len returns the number of elements, end tags included.
func (p *Page) Len() int { return p.Doc.Len() }

// IsTag reports whether node i is a start tag, and no comment or doctype.
func (p *Page) IsTag(i int) bool {
	if i == Root {
		return false
	}
	code := p.Doc.Elements[i].Code
	return code.IsStart() && code != element.Comment && code != element.Doctype
}

// IsText reports whether node i is text, and not that of a script or style sheet.
func (p *Page) IsText(i int) bool {
	return i != Root && p.Doc.Elements[i].IsText() && !p.Doc.Elements[i].Hidden()
}

// Tag returns a tag's lower-case name, such as "b" or "/b", or else "".
func (p *Page) Tag(i int) string {
	if i == Root {
		return ""
	}
	return p.Doc.Name(i)
}

// Is reports whether node i is a tag with one of the names.
func (p *Page) Is(i int, names ...string) bool { return slices.Contains(names, p.Tag(i)) }

// Attr returns an attribute's value with its white space tidied, or "".
func (p *Page) Attr(i int, name string) string {
	if i == Root {
		return ""
	}
	value, _ := p.Doc.Attr(i, name)
	return element.Canonical(value)
}

// Parent returns the tag around node i, or Root.
func (p *Page) Parent(i int) int {
	if i == Root {
		return Root
	}
	return p.Doc.Parent(i)
}

// End returns the index past node i's content, which is that of its end tag if
// it has one.
func (p *Page) End(i int) int {
	if i == Root {
		return p.Len()
	}
	return max(p.Doc.InnerEnd(i), i+1)
}

// Contains reports whether inner is outer or lies in it.
func (p *Page) Contains(outer, inner int) bool { return outer <= inner && inner < p.End(outer) }

// Children yields the tags and texts directly in node i.
func (p *Page) Children(i int) iter.Seq[int] { return p.Outermost(i+1, p.End(i)) }

// Outermost yields the tags and texts from up to to that lie in no other one there.
func (p *Page) Outermost(from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := from; i < to; i = p.End(i) {
			if (p.IsTag(i) || p.IsText(i)) && !yield(i) {
				return
			}
		}
	}
}

// Tags yields the tags in node i that have one of the names, in page order.
func (p *Page) Tags(i int, names ...string) iter.Seq[int] {
	var codes element.Codes
	for _, name := range names {
		codes.Add(element.CodeOf(name))
	}
	return func(yield func(int) bool) {
		for at, end := i+1, p.End(i); at < end; at++ {
			code := p.Doc.Elements[at].Code
			if codes.Has(code) && (code != element.Other || p.Is(at, names...)) && !yield(at) {
				return
			}
		}
	}
}

// maxClimb bounds a walk up the tree, so that deep nesting costs no more than
// linear time. Real pages are far shallower.
const maxClimb = 128

// Closest returns node i or its nearest ancestor with one of the names, or Root.
func (p *Page) Closest(i int, names ...string) int {
	for range maxClimb {
		if i == Root || p.Is(i, names...) {
			return i
		}
		i = p.Parent(i)
	}
	return Root
}

// Ancestor returns the deepest node that contains both a and b.
func (p *Page) Ancestor(a, b int) int {
	for a != Root && !p.Contains(a, b) {
		a = p.Parent(a)
	}
	return a
}

// Depth counts the steps from Root down to node i.
func (p *Page) Depth(i int) int {
	if i == Root {
		return 0
	}
	return int(p.depths.get(p, (*Page).readDepths)[i])
}

func (p *Page) readDepths() []int32 {
	depths := make([]int32, p.Len())
	for i := range depths {
		if depths[i] = 1; p.Parent(i) != Root {
			depths[i] += depths[p.Parent(i)]
		}
	}
	return depths
}

// Distance counts the edges between two nodes.
func (p *Page) Distance(a, b int) int {
	return p.Depth(a) + p.Depth(b) - 2*p.Depth(p.Ancestor(a, b))
}
