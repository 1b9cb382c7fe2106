package layout

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/element"
)

// A Block is the text between two breaks of line: a paragraph, a heading, a
// cell, an entry of a menu.
type Block struct {
	// From and To are its runs, and Holder the innermost tag around them all.
	From, To, Holder int32
	// Chance says how likely it is to be main content.
	Chance float32

	box             int32 // the smallest box around it
	kind            int32 // numbers the blocks whose tags and classes are alike from Root down
	copies, earlier int32 // blocks with the same text: in all, and before it
	text            textShape
	hints           Hint // the Inherited hints of its longest run
	around          surroundings
	wording         float32 // what the first words of its text weigh
	// How many words were weighed, and how many of them the page's title and description have.
	wordCount, titleWords, descriptionWords uint16
}

// A textShape counts what tells prose from labels.
type textShape struct {
	chars, linkChars                              int32
	words, stops, commas, digits, capitals, signs uint16
	links                                         uint16
	last                                          byte
	hasCurrency                                   bool
}

// A box is a tag that holds several blocks. Wrappers of the same blocks make one.
type box struct {
	from, to, parent int32
	parts            int32 // the boxes and blocks directly in it
	depth            int32
	ownProse         float32 // of the blocks directly in it, and half that of its boxes
}

// surroundings are what the tags around a text say, from Root down.
type surroundings struct {
	// The weights of their names: the sum, the lowest and highest of one tag, and the last two tags'.
	sum, lowest, highest, own, parent float32
	tags                              tagSet
	path                              uint32
}

// A tagSet has a bit for each of the tags in telling.
type tagSet uint32

var telling = [...]string{"p", "h1", "h2", "h3", "h4", "li", "td", "th", "pre", "blockquote", "figure", "dl", "article", "main",
	"section", "nav", "header", "footer", "aside", "form", "label", "time", "details", "b", "strong", "em", "i"}

var tagBits = func() (bits [256]tagSet) {
	for i, name := range telling {
		bits[element.CodeOf(name)] = 1 << i
	}
	bits[element.CodeOf("h5")], bits[element.CodeOf("h6")] = bits[element.CodeOf("h4")], bits[element.CodeOf("h4")]
	return bits
}()

func tagsNamed(names ...string) (set tagSet) {
	for _, name := range names {
		set |= 1 << slices.Index(telling[:], name)
	}
	return set
}

var flowingTags = tagsNamed("p", "pre", "h1", "h2", "h3", "h4")

// cutBlocks parts the runs into blocks.
func (p *Page) cutBlocks() []Block {
	runs := p.Runs()
	starts := make([]int32, 0, p.Lines(Root)+1)
	for r, run := range runs {
		if r == 0 || run.NewLine || run.AfterBreak && p.breaksBlock(run) {
			starts = append(starts, int32(r))
		}
	}
	blocks := make([]Block, len(starts))
	starts = append(starts, int32(len(runs)))
	for i := range blocks {
		from, to := starts[i], starts[i+1]
		blocks[i] = Block{From: from, To: to, Holder: int32(p.Ancestor(int(runs[from].Holder), int(runs[to-1].At)))}
	}
	return blocks
}

// breaksBlock knows a <br> that stands for the end of a paragraph.
func (p *Page) breaksBlock(run Run) bool {
	for i, n := int(run.Holder), 0; i != Root && n < 4; i, n = p.Parent(i), n+1 {
		if code := p.Doc.Elements[i].Code; code.BreaksWords() {
			return tagBits[code]&flowingTags == 0
		}
	}
	return true
}

// measure fills in a block's text and hints, and returns a hash of its text.
func (p *Page) measure(b *Block, seed maphash.Seed) (hash uint64) {
	runs := p.Runs()[b.From:b.To]
	t := &b.text
	var count [byteShapes]int
	links, longest := 0, 0
	for _, run := range runs {
		hints, size := p.Within(int(run.At)), len(run.Text)
		if size > longest {
			b.hints, longest = hints, size
		}
		if t.chars += int32(size); hints&IsLink != 0 {
			t.linkChars += int32(size)
			links++
		}
		for i := range size {
			count[shapeOf[run.Text[i]]]++
		}
		t.hasCurrency = t.hasCurrency || size < 40 && strings.ContainsFunc(run.Text, isCurrencySign)
		hash = hash*31 + maphash.String(seed, run.Text)
	}
	small := func(n int) uint16 { return uint16(min(n, 1<<16-1)) }
	// Scripts that write no spaces take three bytes a letter.
	t.words, t.stops, t.commas = small(count[spaceByte]+len(runs)+count[wideByte]/2), small(count[stopByte]), small(count[commaByte])
	t.digits, t.capitals, t.signs, t.links = small(count[digitByte]), small(count[capitalByte]), small(count[markByte]), small(links)
	switch last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(runs[len(runs)-1].Text, `"')”’»`)); {
	case last == '…' || strings.HasSuffix(runs[len(runs)-1].Text, "..."):
		t.last = '~'
	case last == '。' || last == '।':
		t.last = '.'
	case last < utf8.RuneSelf:
		t.last = byte(last)
	}
	return hash
}

func isCurrencySign(r rune) bool { return r == '$' || r >= '¢' && unicode.Is(unicode.Sc, r) }

// The shapes of a byte of text.
const (
	plainByte = iota
	spaceByte
	stopByte
	commaByte
	digitByte
	capitalByte
	markByte
	wideByte // starts a Chinese, Japanese or Korean letter
	byteShapes
)

var shapeOf = func() (table [256]uint8) {
	for shape, members := range [byteShapes]string{spaceByte: " ", stopByte: ".?!", commaByte: ",;", digitByte: "0123456789",
		capitalByte: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", markByte: "|/\\<>{}[]=_@#&*+%", wideByte: "\xe3\xe4\xe5\xe6\xe7\xe8\xe9"} {
		for i := range len(members) {
			table[members[i]] = uint8(shape)
		}
	}
	return table
}()

// prose is how much of a block reads as running text.
func (b *Block) prose() float32 {
	const label = 25 // bytes that any caption or menu entry has
	return float32(max(b.text.chars-b.text.linkChars-label, 0))
}

// eachWord calls visit with the first words of a text or of class names, in lower
// case, and returns how many more it would have taken. A number reads "0". It runs
// for every block, so it allocates nothing.
func eachWord[T string | []byte](text T, most int, visit func(word []byte), buffer *[24]byte) int {
	size := 0
	for i := 0; i <= len(text) && most > 0; i++ {
		var c byte
		if i < len(text) {
			c = wordByte[text[i]]
		}
		humps := c != 0 && size > 0 && shapeOf[text[i]] == capitalByte && text[i-1] >= 'a'
		if size > 0 && (c == 0 || humps || (c == '0') != (buffer[0] == '0')) {
			visit(buffer[:size])
			size, most = 0, most-1
		}
		if c != 0 && size < len(buffer) && (c != '0' || size == 0) {
			buffer[size] = c
			size++
		}
	}
	return most
}

var wordByte = func() (table [256]byte) {
	for c := range table {
		switch {
		case isDigit(byte(c)):
			table[c] = '0'
		case c >= utf8.RuneSelf:
			table[c] = byte(c)
		case 'a' <= c|0x20 && c|0x20 <= 'z':
			table[c] = byte(c | 0x20)
		}
	}
	return table
}()
