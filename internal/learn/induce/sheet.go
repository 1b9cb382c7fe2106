package induce

import (
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
)

// A sheet is a sample page as a template sees it: which selectors each tag
// passes, and every text that the matcher meets, shown or not.
type sheet struct {
	*layout.Page
	// source names the page, and copies those that show the same.
	source string
	copies []string
	// nodes has one entry more than the page has elements, to end the running count.
	nodes []node
	// places holds the elements that pass each selector, in page order.
	places map[*selector][]int
	// firsts holds the first element with each text.
	firsts map[string]int
	// headers holds that of each table that was asked about.
	headers map[int]*header
	// title is the start of <title> in lower case, and headline the text that
	// names the page's subject, or -1.
	title              string
	headline           int
	dataSize, ownChars func() int
	lowerText          func() string
	wares              func() []product.Item
}

type node struct {
	text      string
	selectors []*selector
	// texts counts those before this element.
	texts int
	// style is its Style, kept at hand.
	style uint32
	// blocks says that something inside it starts a new line.
	blocks bool
}

func newSheet(p page.Page, doc *element.Doc, all *selectors) *sheet {
	s := &sheet{Page: layout.Of(doc), source: p.Source, nodes: make([]node, doc.Len()+1), places: map[*selector][]int{}, firsts: map[string]int{}, headers: map[int]*header{}, headline: -1}
	s.dataSize = sync.OnceValue(func() int { return sizeOf(s.Data().Root()) })
	s.ownChars = sync.OnceValue(s.countOwnChars)
	s.lowerText = sync.OnceValue(func() string { return strings.ToLower(doc.Visible(0, doc.Len())) })
	s.wares = sync.OnceValue(func() []product.Item { return s.findWares(p) })
	s.title = strings.ToLower(clip(s.Title(), 300))
	for i, e := range doc.Elements {
		n, parent := &s.nodes[i], s.Parent(i)
		s.nodes[i+1].texts = n.texts
		if e.IsText() {
			if n.style, n.text = s.at(parent).style, s.TextAt(i); n.text == "" && s.IsText(i) {
				n.text = doc.Visible(i, i+1)
			}
			if n.text != "" {
				s.nodes[i+1].texts++
				if _, seen := s.firsts[n.text]; !seen {
					s.firsts[n.text] = i
				}
			}
			continue
		}
		n.selectors = all.of(doc, i)
		for _, sel := range n.selectors {
			s.places[sel] = append(s.places[sel], i)
		}
		n.style = s.Style(i)
		for ; e.BreaksWords() && !e.IsEnd() && parent >= 0 && !s.nodes[parent].blocks; parent = s.Parent(parent) {
			s.nodes[parent].blocks = true
		}
	}
	return s
}

// at returns node i, or for -1 an empty one.
func (s *sheet) at(i int) *node {
	if i < 0 {
		return &s.nodes[len(s.nodes)-1]
	}
	return &s.nodes[i]
}

func (s *sheet) kind(i int) uint32 { return s.Outline(i).Kind }

// tag returns the name of tag i, or "" for a text or -1.
func (s *sheet) tag(i int) string {
	if sels := s.at(i).selectors; sels != nil {
		return sels[0].tag
	}
	return ""
}

func (s *sheet) isText(i int) bool { return s.nodes[i].text != "" }
func (s *sheet) textsIn(i int) int { return s.nodes[s.End(i)].texts - s.nodes[max(i, 0)].texts }
func (s *sheet) shows(i int) bool  { return s.textsIn(i) > 0 }

func (s *sheet) passes(i int, sel *selector) bool { return slices.Contains(s.nodes[i].selectors, sel) }

func (s *sheet) inner(i int) string { return s.Doc.Visible(i+1, s.End(i)) }

// textFrom returns the first text from i on, or -1 if none is before limit.
func (s *sheet) textFrom(i, limit int) int {
	if i >= limit || s.nodes[limit].texts == s.nodes[i].texts {
		return -1
	}
	offset, _ := slices.BinarySearchFunc(s.nodes[i:limit+1], s.nodes[i].texts+1, func(n node, want int) int { return n.texts - want })
	return i + offset - 1
}

// passing returns the elements from up to to that pass a selector.
func (s *sheet) passing(sel *selector, from, to int) []int {
	places := s.places[sel]
	first, _ := slices.BinarySearch(places, from)
	past, _ := slices.BinarySearch(places, to)
	return places[first:max(first, past)]
}

func (s *sheet) count(sel *selector, from, to int) int { return len(s.passing(sel, from, to)) }

// closest returns the nearest of a few ancestors that has one of the names, or -1.
func (s *sheet) closest(i int, tags ...string) int {
	for range maxClimb {
		if i = s.Parent(i); i < 0 || slices.Contains(tags, s.tag(i)) {
			return i
		}
	}
	return -1
}
