package product

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A tree is a page's elements and texts in document order, so that a subtree
// is a range of indexes and most questions about it are a binary search.
type tree struct {
	nodes []node
	runs  []run
	// These index nodes, in order.
	images, links, controls, headings []int
	// These need not be shown, so they are not in nodes.
	metas, scripts, scopes []*html.Node
	programs               []string // the scripts that are not JSON-LD
	menus                  []menu

	pageTitle, language, base, canonical string
}

// A node is an element that can be shown. Node 0 is the document.
type node struct {
	dom              *html.Node
	parent, depth    int
	end              int // one past the last descendant
	firstRun, endRun int
	chars            int    // bytes of text inside
	path             uint64 // the tag names from the root: an XPath without its indexes
	class            uint64 // the class attribute without its digits
	hints            hint   // what the element says of itself
	within           hint   // the inherited hints of it and its ancestors
	zone             hint   // the parts of the page that it lies in; see zone.go
	hasBlock         bool   // a descendant starts a new line
}

// A menu is a select element, and the run that follows it.
type menu struct {
	dom *html.Node
	run int
}

// A run is a stretch of text that no tag interrupts.
type run struct {
	node    int
	text    string
	spaced  bool // a reader sees a space before it
	newLine bool
	touches bool // the source has no space before it
}

type treeBuilder struct {
	tree
	classes           map[string]classInfo
	spaced, newLine   bool
	justClosed, apart bool
}

func newTree(root *html.Node) tree {
	b := treeBuilder{classes: map[string]classInfo{}}
	elements, texts := countNodes(root)
	b.nodes = append(make([]node, 0, elements+1), node{dom: root, parent: -1})
	b.runs = make([]run, 0, texts)
	b.addChildren(0)
	return b.tree
}

func countNodes(root *html.Node) (elements, texts int) {
	for child := root.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.ElementNode && child.DataAtom != atom.Svg {
			e, t := countNodes(child)
			elements, texts = elements+e+1, texts+t
		} else if child.Type == html.TextNode && strings.TrimSpace(child.Data) != "" {
			texts++
		}
	}
	return elements, texts
}

func (b *treeBuilder) addChildren(at int) {
	for child := b.nodes[at].dom.FirstChild; child != nil; child = child.NextSibling {
		switch child.Type {
		case html.TextNode:
			text := child.Data
			if next := child.NextSibling; next != nil && next.Type != html.ElementNode {
				text, child = textAcrossComments(child)
			}
			b.addText(at, text)
		case html.ElementNode:
			if b.isShown(child) {
				b.addElement(at, child)
			}
		}
	}
	b.nodes[at].end, b.nodes[at].endRun = len(b.nodes), len(b.runs)
}

// textAcrossComments joins "$<!-- -->12", as server-side rendering writes it.
func textAcrossComments(first *html.Node) (text string, last *html.Node) {
	var joined strings.Builder
	for n := first; n != nil && n.Type != html.ElementNode; n = n.NextSibling {
		if n.Type == html.TextNode {
			joined.WriteString(n.Data)
		}
		last = n
	}
	return joined.String(), last
}

// isShown sets aside the elements that only describe the page.
func (b *treeBuilder) isShown(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script:
		if strings.Contains(strings.ToLower(attr(n, "type")), "ld+json") {
			b.scripts = append(b.scripts, n)
		} else if n.FirstChild != nil {
			b.programs = append(b.programs, n.FirstChild.Data)
		}
	case atom.Meta:
		b.metas = append(b.metas, n)
	case atom.Title:
		if b.pageTitle == "" && n.FirstChild != nil {
			b.pageTitle = tidy(n.FirstChild.Data)
		}
	case atom.Base:
		if b.base == "" {
			b.base = attr(n, "href")
		}
	case atom.Link:
		if strings.EqualFold(attr(n, "rel"), "canonical") {
			b.canonical = attr(n, "href")
		}
	case atom.Html:
		b.language = firstOf(attr(n, "lang"), attr(n, "xml:lang"))
		return true
	case atom.Br, atom.Hr:
		b.spaced, b.newLine = true, n.DataAtom == atom.Hr || b.newLine
	case atom.Select:
		b.menus = append(b.menus, menu{n, len(b.runs)})
	case atom.Style, atom.Svg, atom.Template, atom.Noscript, atom.Textarea, atom.Iframe, atom.Source, atom.Wbr:
	default:
		return true
	}
	return false
}

func (b *treeBuilder) addElement(parent int, dom *html.Node) {
	at, up := len(b.nodes), &b.nodes[parent]
	n := node{dom: dom, parent: parent, depth: up.depth + 1, firstRun: len(b.runs), path: mix(up.path, dom.Data)}
	n.hints, n.class = b.readHints(dom)
	n.within = (up.within | n.hints) & inherited
	b.nodes = append(b.nodes, n)
	b.index(at)

	block := startsLine(dom.DataAtom)
	// Two spans that touch are nearly always styled apart; <b>Fr</b>ance is not.
	b.spaced, b.apart = b.spaced || block, b.apart || b.justClosed
	b.newLine = b.newLine || block
	b.addChildren(at)
	b.spaced, b.newLine = b.spaced || block, b.newLine || block
	b.justClosed = dom.DataAtom == atom.Span || dom.DataAtom == atom.A

	up, self := &b.nodes[parent], &b.nodes[at]
	up.chars += self.chars
	up.hasBlock = up.hasBlock || self.hasBlock || block && self.chars > 0
}

func (b *treeBuilder) index(at int) {
	n := &b.nodes[at]
	if n.hints&isImage != 0 {
		b.images = append(b.images, at)
	}
	if n.hints&isLink != 0 {
		b.links = append(b.links, at)
	}
	if n.hints&(isButton|saysBuy) != 0 {
		b.controls = append(b.controls, at)
	}
	if n.hints&isHeading != 0 {
		b.headings = append(b.headings, at)
	}
	if n.hints&isScope != 0 {
		b.scopes = append(b.scopes, n.dom)
	}
}

func (b *treeBuilder) addText(at int, raw string) {
	text := tidy(raw)
	if text == "" {
		b.spaced = b.spaced || raw != ""
		return
	}
	spaced := b.spaced || raw[0] != text[0]
	b.runs = append(b.runs, run{node: at, text: text, spaced: spaced || b.apart, touches: !spaced, newLine: b.newLine})
	b.nodes[at].chars += len(text)
	b.spaced, b.newLine, b.justClosed, b.apart = raw[len(raw)-1] != text[len(text)-1], false, false, false
}

func startsLine(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.Span, atom.B, atom.I, atom.Em, atom.Strong, atom.Small, atom.Big, atom.Sup, atom.Sub, atom.Font,
		atom.S, atom.Strike, atom.Del, atom.Ins, atom.U, atom.Mark, atom.Abbr, atom.Bdi, atom.Bdo, atom.Label, atom.Img,
		atom.Nobr, atom.Data, atom.Time, atom.Cite, atom.Code, atom.Q, atom.Input, atom.Picture:
		return false
	}
	return true
}

// text returns what a reader sees of an element. What is hidden inside it is
// left out, but the element itself may be hidden.
func (t *tree) text(at int) string {
	n := &t.nodes[at]
	if n.endRun-n.firstRun == 1 {
		return t.runs[n.firstRun].text
	}
	var text strings.Builder
	for _, r := range t.runs[n.firstRun:n.endRun] {
		if t.nodes[r.node].within&^n.within&(isHidden|isOffscreen|isIcon) != 0 {
			continue
		}
		if r.spaced && text.Len() > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(r.text)
	}
	return text.String()
}

func (t *tree) contains(outer, inner int) bool {
	return outer <= inner && inner < t.nodes[outer].end
}

// ancestor returns the deepest element that holds both a and b.
func (t *tree) ancestor(a, b int) int {
	for !t.contains(a, b) {
		a = t.nodes[a].parent
	}
	return a
}

// distance counts the edges between two elements.
func (t *tree) distance(a, b int) int {
	return t.nodes[a].depth + t.nodes[b].depth - 2*t.nodes[t.ancestor(a, b)].depth
}

// up returns the ancestor at the given depth, or the element if it is above that.
func (t *tree) up(at, depth int) int {
	for t.nodes[at].depth > depth {
		at = t.nodes[at].parent
	}
	return at
}

// closest returns the element or its nearest ancestor with an inherited hint, or -1.
func (t *tree) closest(at int, want hint) int {
	if t.nodes[at].within&want == 0 {
		return -1
	}
	for t.nodes[at].hints&want == 0 {
		at = t.nodes[at].parent
	}
	return at
}

// A span is a range of elements and the range of their texts: one subtree, or
// several that follow each other.
type span struct{ first, end, firstRun, endRun int }

func (t *tree) span(at int) span {
	n := &t.nodes[at]
	return span{at, n.end, n.firstRun, n.endRun}
}

// of returns those of the ordered indexes that lie in the span.
func (s span) of(indexes []int) []int {
	from, _ := slices.BinarySearch(indexes, s.first)
	to, _ := slices.BinarySearch(indexes, s.end)
	return indexes[from:max(from, to)]
}

func (s span) holdsRun(run int) bool { return s.firstRun <= run && run < s.endRun }

func attr(n *html.Node, key string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return strings.TrimSpace(n.Attr[i].Val)
		}
	}
	return ""
}

// tidy trims text and turns each run of white space into one space.
func tidy(text string) string {
	text = strings.TrimFunc(text, isBlank)
	previous := 'x'
	for _, r := range text {
		if r == ' ' && previous == ' ' || r != ' ' && isBlank(r) {
			return strings.Join(strings.FieldsFunc(text, isBlank), " ")
		}
		previous = r
	}
	return text
}

func isBlank(r rune) bool {
	if r < 0x80 {
		return r <= ' '
	}
	return unicode.IsSpace(r) || r == '\u200b' || r == '\u200e' || r == '\u200f' || r == '\ufeff'
}

// mix extends an FNV-1a hash. Sites store these hashes, so it must not change.
func mix(hash uint64, text string) uint64 {
	const prime = 1099511628211
	hash = (hash ^ '/') * prime
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * prime
	}
	return hash
}

func combine(hash, other uint64) uint64 {
	return (hash<<7 | hash>>57) ^ (other+1)*0x9e3779b97f4a7c15
}

func firstOf(texts ...string) string {
	for _, text := range texts {
		if text != "" {
			return text
		}
	}
	return ""
}
