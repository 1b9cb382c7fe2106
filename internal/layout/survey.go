package layout

import (
	"bytes"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/fitted"
)

// A Survey holds what the content models measure on a page. Only the program
// that fits them needs its steps one by one: see Blocks.
type Survey struct {
	Blocks []Block
	page   *Page
	// blockOf holds the block of each run, and the number of blocks after the last.
	blockOf []int32
	boxes   []box // the first is the page
	// before holds sums over the blocks before each, and after the last.
	before []blockSums
	kinds  []blockSums // sums over the blocks of each kind
	// headings holds the nearest heading before each block, or -1, and ends where its section ends.
	headings, ends []int32
	// title is the block that repeats the page's title, and core the box most like the content.
	title, core int32
	// told holds the words of the title and of the description.
	told       map[string]toldBy
	titleWords int
	says       pageClaims
	buffer     [24]byte
}

type blockSums struct{ blocks, chars, linkChars, prose, wording, prices, headings, likely, chances, names float32 }

type toldBy struct{ title, description bool }

// pageClaims are what kind of page its metadata calls it.
type pageClaims struct{ article, product, thread bool }

// Survey cuts the page into blocks and measures them.
func (p *Page) Survey() *Survey {
	s := &Survey{page: p, Blocks: p.cutBlocks()}
	seed, copies := maphash.MakeSeed(), make(map[uint64]int32, len(s.Blocks))
	hashes := make([]uint64, len(s.Blocks))
	for i := range s.Blocks {
		hashes[i] = p.measure(&s.Blocks[i], seed)
		s.Blocks[i].earlier = copies[hashes[i]]
		copies[hashes[i]]++
	}
	for i := range s.Blocks {
		s.Blocks[i].copies = copies[hashes[i]]
	}
	s.findBoxes()
	s.findSections()
	s.readHead()
	return s
}

// findBoxes nests the blocks as their tags do.
func (s *Survey) findBoxes() {
	p := s.page
	s.boxes = []box{{to: int32(len(s.Blocks))}}
	s.blockOf = make([]int32, 0, len(p.Runs())+1)
	for i := range s.Blocks {
		for range s.Blocks[i].To - s.Blocks[i].From {
			s.blockOf = append(s.blockOf, int32(i))
		}
	}
	s.blockOf = append(s.blockOf, int32(len(s.Blocks)))
	// firstAt counts the blocks that start before a run.
	firstAt := func(run int) int32 {
		if run == 0 {
			return 0
		}
		return s.blockOf[run-1] + 1
	}
	open, block := int32(0), int32(0)
	reach := func(to int32) {
		for ; ; block++ {
			for open > 0 && s.boxes[open].to <= block {
				open = s.boxes[open].parent
			}
			if block >= to {
				return
			}
			b, around := &s.Blocks[block], &s.boxes[open]
			b.box, around.parts, around.ownProse = open, around.parts+1, around.ownProse+b.prose()
			if open > 0 {
				s.boxes[around.parent].ownProse += b.prose() / 2
			}
		}
	}
	for i := 0; i < p.Len(); i++ {
		if !p.Doc.Elements[i].IsStart() {
			continue
		}
		fromRun, toRun := p.RunRange(i)
		from, to := firstAt(fromRun), firstAt(toRun)
		if to-from < 2 {
			i = p.End(i) - 1
			continue
		}
		if reach(from); s.boxes[open].from != from || s.boxes[open].to != to {
			s.boxes[open].parts++
			s.boxes = append(s.boxes, box{from: from, to: to, parent: open, depth: s.boxes[open].depth + 1})
			open = int32(len(s.boxes) - 1)
		}
	}
	reach(int32(len(s.Blocks)))
}

func (s *Survey) findSections() {
	s.headings, s.ends = make([]int32, len(s.Blocks)), make([]int32, len(s.Blocks))
	heading := int32(-1)
	for i, b := range s.Blocks {
		if s.headings[i] = heading; b.hints&IsHeading != 0 {
			heading = int32(i)
		}
	}
	heading = int32(len(s.Blocks))
	for i := len(s.Blocks) - 1; i >= 0; i-- {
		if s.ends[i] = heading; s.Blocks[i].hints&IsHeading != 0 {
			heading = int32(i)
		}
	}
}

const wordsRead = 24 // of each block

func (s *Survey) readHead() {
	p := s.page
	s.told = map[string]toldBy{}
	note := func(text string, by toldBy) {
		eachWord(text, wordsRead, func(word []byte) {
			was := s.told[string(word)]
			if by.title && !was.title {
				s.titleWords++
			}
			s.told[string(word)] = toldBy{was.title || by.title, was.description || by.description}
		}, &s.buffer)
	}
	note(p.Title(), toldBy{title: true})
	for i := range p.Tags(Root, "meta", "script") {
		if p.Is(i, "script") {
			if p.Doc.HasAttrValue(i, "type", "application/ld+json") && p.End(i) > i+1 {
				s.says.read(p.Doc.Raw(i + 1))
			}
			continue
		}
		name, ok := p.Doc.RawAttr(i, "property")
		if !ok {
			name, _ = p.Doc.RawAttr(i, "name")
		}
		switch string(name) {
		case "og:title":
			note(p.Attr(i, "content"), toldBy{title: true})
		case "description", "og:description":
			note(p.Attr(i, "content"), toldBy{description: true})
		case "og:type":
			s.says.article = s.says.article || p.Attr(i, "content") == "article"
			s.says.product = s.says.product || strings.HasPrefix(p.Attr(i, "content"), "product")
		}
	}
}

// read looks for the names of schema.org's types, which is far quicker than parsing.
func (c *pageClaims) read(data []byte) {
	has := func(name string) bool { return bytes.Contains(data, []byte(name)) }
	c.article = c.article || has(`Article"`) || has(`BlogPosting"`)
	c.product = c.product || has(`Product"`)
	c.thread = c.thread || has(`DiscussionForumPosting"`) || has(`QAPage"`)
}

// Words calls visit with the words that a block's text starts with.
func (s *Survey) Words(block int, visit func(word []byte)) {
	b, most := &s.Blocks[block], wordsRead
	for _, run := range s.page.Runs()[b.From:b.To] {
		if most = eachWord(run.Text, most, visit, &s.buffer); most == 0 {
			return
		}
	}
}

// findTitle picks the heading most like the page's title.
func (s *Survey) findTitle() {
	best := float32(0)
	for i, b := range s.Blocks {
		if b.hints&IsHeading == 0 {
			continue
		}
		score := ratio(2*int32(b.titleWords), int32(b.wordCount)+int32(s.titleWords)) + fitted.Flag(s.page.Closest(int(b.Holder), "h1") != Root)/2 - fitted.Flag(b.hints&Unseen != 0)/4
		if score > max(best, 0.4) {
			s.title, best = int32(i), score
		}
	}
}

// Names calls visit with the name of tag i, and the words of its classes, id and role.
func (s *Survey) Names(i int, visit func(word []byte)) {
	s.eachName(i, visit, func(value []byte) { eachWord(value, wordsRead, visit, &s.buffer) })
}

func (s *Survey) eachName(i int, tag, attribute func([]byte)) {
	p := s.page
	if p.Is(i, "html", "body") {
		return // their classes tell the page's state
	}
	if p.Doc.Elements[i].Code == element.Other {
		attribute([]byte(p.Tag(i)))
	} else {
		tag(append(append(s.buffer[:0], '<'), p.Tag(i)...))
	}
	for attr := range element.RawAttrs(p.Doc.Raw(i)) {
		switch string(attr.Name) {
		case "class", "id", "role", "itemprop", "data-testid":
			attribute(attr.Value)
		case "aria-hidden":
			if string(attr.Value) == "true" {
				tag(append(s.buffer[:0], attr.Name...))
			}
		}
	}
}

// Weigh sums up the weights of each block's words, and of the names around it.
func (s *Survey) Weigh(names, words *fitted.Scorer) {
	s.weighNames(names)
	kinds := map[uint32]int32{}
	for i := range s.Blocks {
		b := &s.Blocks[i]
		b.wording, b.wordCount, b.titleWords, b.descriptionWords = 0, 0, 0, 0
		s.Words(i, func(word []byte) {
			b.wording, b.wordCount = b.wording+words.Weight(word), b.wordCount+1
			if by := s.told[string(word)]; by != (toldBy{}) {
				b.titleWords += uint16(fitted.Flag(by.title))
				b.descriptionWords += uint16(fitted.Flag(by.description))
			}
		})
		b.wording *= WordShare(int(b.wordCount))
		if _, known := kinds[b.around.path]; !known {
			kinds[b.around.path] = int32(len(kinds))
		}
		b.kind = kinds[b.around.path]
	}
	s.kinds = make([]blockSums, len(kinds))
	s.sumUp()
	s.findTitle()
	s.core = 0
	for i, b := range s.boxes {
		if s.boxes[s.core].ownProse < b.ownProse {
			s.core = int32(i)
		}
	}
}

// WordShare is how much each word counts in a text of so many.
func WordShare(words int) float32 { return float32(1 / math.Sqrt(float64(max(words, 1)))) }

// weighNames walks down to each block's holder.
func (s *Survey) weighNames(names *fitted.Scorer) {
	type step struct {
		tag int
		surroundings
	}
	p, known := s.page, map[string]float32{}
	var own float32
	weighTag := func(name []byte) { own += names.Weight(name) }
	weighAttribute := func(value []byte) {
		weight, ok := known[string(value)]
		if !ok {
			eachWord(value, wordsRead, func(word []byte) { weight += names.Weight(word) }, &s.buffer)
			known[string(value)] = weight
		}
		own += weight
	}
	stack := []step{{tag: Root}}
	var way []int
	for i := range s.Blocks {
		holder := int(s.Blocks[i].Holder)
		for !p.Contains(stack[len(stack)-1].tag, holder) {
			stack = stack[:len(stack)-1]
		}
		for way = way[:0]; holder != stack[len(stack)-1].tag; holder = p.Parent(holder) {
			way = append(way, holder)
		}
		for at := len(way) - 1; at >= 0; at-- {
			own = 0
			s.eachName(way[at], weighTag, weighAttribute)
			above, code := stack[len(stack)-1], p.Doc.Elements[way[at]].Code
			// Names that weigh the same are mostly the same, apart from numbers and rare words.
			path := Mix(above.path, Mix(uint32(code), math.Float32bits(own)))
			stack = append(stack, step{way[at], surroundings{above.sum + own, min(above.lowest, own), max(above.highest, own),
				own, above.own, above.tags | tagBits[code], path}})
		}
		s.Blocks[i].around = stack[len(stack)-1].surroundings
	}
}

func (s *Survey) sumUp() {
	s.before = append(slices.Grow(s.before[:0], len(s.Blocks)+1), blockSums{})
	clear(s.kinds)
	for i := range s.Blocks {
		b := &s.Blocks[i]
		chars := float32(b.text.chars)
		one := blockSums{1, chars, float32(b.text.linkChars), b.prose(), b.wording, fitted.Flag(b.text.hasCurrency),
			fitted.Flag(b.hints&IsHeading != 0), b.Chance * chars, b.Chance, b.around.sum * b.prose()}
		s.before = append(s.before, s.before[i].plus(one, 1))
		s.kinds[b.kind] = s.kinds[b.kind].plus(one, 1)
	}
}

func (a blockSums) plus(b blockSums, sign float32) blockSums {
	return blockSums{a.blocks + sign*b.blocks, a.chars + sign*b.chars, a.linkChars + sign*b.linkChars, a.prose + sign*b.prose,
		a.wording + sign*b.wording, a.prices + sign*b.prices, a.headings + sign*b.headings, a.likely + sign*b.likely, a.chances + sign*b.chances,
		a.names + sign*b.names}
}

// between sums up the blocks from up to to, as far as the page has them.
func (s *Survey) between(from, to int32) blockSums {
	last := int32(len(s.Blocks))
	return s.before[min(max(to, 0), last)].plus(s.before[min(max(from, 0), last)], -1)
}

// Review takes the first model's chances, for the second to read.
func (s *Survey) Review(chances []float32) {
	for i := range s.Blocks {
		s.Blocks[i].Chance = chances[i]
	}
	s.sumUp()
	best := float32(math.Inf(-1))
	for i, b := range s.boxes {
		if sums := s.between(b.from, b.to); sums.likely-0.4*sums.chars >= best {
			s.core, best = int32(i), sums.likely-0.4*sums.chars
		}
	}
}
