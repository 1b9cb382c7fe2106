package induce

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
)

// A sheet is a sample page with what learning asks about each element.
type sheet struct {
	source, url string
	doc         *element.Doc
	// nodes has one entry more than the page has elements, to end the running counts.
	nodes []node
	// places holds the elements that pass each selector, in page order.
	places map[*selector][]int
	// title is the start of <title> in lower case, and headline the text that
	// names the page's subject, or -1.
	title    string
	headline int
}

type node struct {
	text      string // visible text, or ""
	selectors []*selector
	// parent is -1 at the top; end is InnerEnd.
	parent, end int
	// texts and chars count the visible text before this element.
	texts, chars int
	// kind hashes the tag and its first class, and style the kinds of three
	// generations. A text has its parent's style.
	kind, style uint64
	build       fingerprint
	zone        zone
	// blocks says that something inside it starts a new line.
	blocks bool
}

func newSheet(source, url string, doc *element.Doc, all selectors) *sheet {
	s := &sheet{source: source, url: url, doc: doc, nodes: make([]node, doc.Len()+1), places: map[*selector][]int{}}
	for i, e := range doc.Elements {
		n, next := &s.nodes[i], &s.nodes[i+1]
		n.parent, n.end = doc.Parent(i), i+1
		next.texts, next.chars = n.texts, n.chars
		if e.IsText() {
			if n.style = s.at(n.parent).style; !e.Hidden() {
				n.text = doc.Visible(i, i+1)
			}
			if n.text != "" {
				next.texts, next.chars = n.texts+1, n.chars+len(n.text)
			}
			continue
		}
		n.selectors = all.of(doc, i)
		for _, sel := range n.selectors {
			s.places[sel] = append(s.places[sel], i)
		}
		if e.IsStart() {
			parent := s.at(n.parent)
			n.end, n.kind = doc.InnerEnd(i), kindOf(n.selectors)
			n.style = mix(mix(n.kind, parent.kind), s.at(parent.parent).kind)
		}
	}
	s.nodes[doc.Len()].parent = -1
	s.summarise()
	if titles := s.places[all.get("title", "", "")]; titles != nil {
		s.title = strings.ToLower(clip(s.inner(titles[0]), 300))
	}
	return s
}

// summarise tells each tag what it holds.
func (s *sheet) summarise() {
	for i := s.doc.Len() - 1; i >= 0; i-- {
		n := &s.nodes[i]
		if n.parent < 0 || s.doc.Elements[i].IsEnd() {
			continue
		}
		parent := &s.nodes[n.parent]
		parent.blocks = parent.blocks || n.blocks || s.doc.Elements[i].BreaksWords()
		if s.shows(i) || s.tag(i) == "img" {
			parent.build = parent.build.union(n.build)
			parent.build.add(n.kind)
		}
	}
}

// at returns node i, or for -1 an empty one.
func (s *sheet) at(i int) *node {
	if i < 0 {
		return &s.nodes[len(s.nodes)-1]
	}
	return &s.nodes[i]
}

// tag returns the name of tag i, or "" for a text or -1.
func (s *sheet) tag(i int) string {
	if sels := s.at(i).selectors; sels != nil {
		return sels[0].tag
	}
	return ""
}

func (s *sheet) isStart(i int) bool { return s.doc.Elements[i].IsStart() }
func (s *sheet) isText(i int) bool  { return s.nodes[i].text != "" }

// textsIn and charsIn measure the visible text of an element with its content.
func (s *sheet) textsIn(i int) int { return s.nodes[s.nodes[i].end].texts - s.nodes[i].texts }
func (s *sheet) charsIn(i int) int { return s.nodes[s.nodes[i].end].chars - s.nodes[i].chars }
func (s *sheet) shows(i int) bool  { return s.textsIn(i) > 0 }

func (s *sheet) holds(outer, i int) bool { return outer <= i && i < s.nodes[outer].end }

func (s *sheet) passes(i int, sel *selector) bool { return slices.Contains(s.nodes[i].selectors, sel) }

func (s *sheet) inner(i int) string { return s.doc.Visible(i+1, s.nodes[i].end) }

// outermost yields the texts and start tags between from and to that lie in no
// other one there.
func (s *sheet) outermost(from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := from; i < to; i = s.nodes[i].end {
			if (s.isText(i) || s.isStart(i)) && !yield(i) {
				return
			}
		}
	}
}

func (s *sheet) children(i int) iter.Seq[int] { return s.outermost(i+1, s.nodes[i].end) }

// textFrom returns the first visible text from i on, or -1 if none is before limit.
func (s *sheet) textFrom(i, limit int) int {
	if i >= limit || s.nodes[limit].texts == s.nodes[i].texts {
		return -1
	}
	offset, _ := slices.BinarySearchFunc(s.nodes[i:limit+1], s.nodes[i].texts+1, func(n node, want int) int { return n.texts - want })
	return i + offset - 1
}

// count returns how many elements from up to to pass a selector.
func (s *sheet) count(sel *selector, from, to int) int {
	places := s.places[sel]
	first, _ := slices.BinarySearch(places, from)
	past, _ := slices.BinarySearch(places, to)
	return past - first
}

// closest returns the nearest of a few ancestors that has one of the names, or -1.
func (s *sheet) closest(i int, tags ...string) int {
	for range maxClimb {
		if i = s.at(i).parent; i < 0 || slices.Contains(tags, s.tag(i)) {
			return i
		}
	}
	return -1
}

func kindOf(sels []*selector) uint64 {
	kind := hash(sels[0].tag)
	for _, sel := range sels {
		if sel.attr == "class" {
			// Digits number the rows of one kind.
			return mix(kind, hash(strings.TrimRight(sel.value, "0123456789")))
		}
	}
	return kind
}

// hash is FNV-1a, which unlike maphash gives the same on every run.
func hash(text string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	return h
}

func mix(a, b uint64) uint64 { return (bits.RotateLeft64(a, 23) ^ b) * 0x9E3779B97F4A7C15 }

// A fingerprint is the set of kinds inside an element, one bit a kind.
type fingerprint [4]uint64

func (f *fingerprint) add(kind uint64) {
	bit := mix(kind, 1) >> 56
	f[bit/64] |= 1 << (bit % 64)
}

func (f fingerprint) union(g fingerprint) fingerprint {
	return fingerprint{f[0] | g[0], f[1] | g[1], f[2] | g[2], f[3] | g[3]}
}

// likeness is the share of kinds that both have.
func (f fingerprint) likeness(g fingerprint) float64 {
	both, either := 0, 0
	for i := range f {
		both, either = both+bits.OnesCount64(f[i]&g[i]), either+bits.OnesCount64(f[i]|g[i])
	}
	if either == 0 {
		return 1
	}
	return ratio(both, either)
}

// likeness says how much the elements are built like the typical one.
func (s *sheet) likeness(elements []int) float64 {
	var votes [256]int
	for _, i := range elements {
		for word, set := range s.nodes[i].build {
			for ; set != 0; set &= set - 1 {
				votes[64*word+bits.TrailingZeros64(set)]++
			}
		}
	}
	var typical fingerprint
	for bit, n := range votes {
		if 2*n > len(elements) {
			typical[bit/64] |= 1 << (bit % 64)
		}
	}
	total := 0.0
	for _, i := range elements {
		total += s.nodes[i].build.likeness(typical)
	}
	return total / float64(len(elements))
}
