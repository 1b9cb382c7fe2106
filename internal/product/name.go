package product

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
)

// A name is a text that could be a product's name.
type name struct {
	node, run  int
	text       string
	hints      hint   // of the elements that wrap it
	style      uint64 // their tags and classes
	path       uint64 // its generalised XPath
	fragment   bool   // only a part of its element's text
	aroundLink bool   // it has a link, and other text beside that
	attribute  bool   // an image's alt text

	words  []string // set by describe
	points float64
}

const longestName = 700 // bytes, which is 230 Japanese characters

// findNames lists, in order, each line of text and each element within one.
func (d *Document) findNames() {
	d.names = make([]name, 0, len(d.runs)+len(d.images))
	for at := 1; at < len(d.nodes); at++ {
		n := &d.nodes[at]
		if n.dom.DataAtom == atom.Img {
			if alt := tidy(attr(n.dom, "alt")); alt != "" {
				d.addName(name{node: at, run: n.firstRun, text: alt, attribute: true})
			}
		} else if n.chars > 0 && d.isLine(at) {
			d.addName(name{node: at, run: n.firstRun, text: d.text(at)})
		}
	}
	for i, r := range d.runs {
		if !d.isLine(r.node) {
			d.addName(name{node: r.node, run: i, text: d.withoutPrices(i), fragment: true})
		}
	}
	sort.SliceStable(d.names, func(i, j int) bool { return d.names[i].run < d.names[j].run })
}

// isLine reports whether an element's whole text could be one name. Of nested
// elements with the same text, only the innermost is.
func (d *Document) isLine(at int) bool {
	n := &d.nodes[at]
	if n.chars > longestName {
		return false
	}
	if n.endRun-n.firstRun == 1 {
		return d.runs[n.firstRun].node == at && !d.statesPrice(n)
	}
	if n.hasBlock && n.hints&isHeading == 0 {
		return false
	}
	return d.ancestor(d.runs[n.firstRun].node, d.runs[n.endRun-1].node) == at && !d.statesPrice(n)
}

// statesPrice is false for a name that merely holds an amount: "$25 gift card".
func (d *Document) statesPrice(n *node) bool {
	mentions := d.mentionsIn(n.firstRun, n.endRun)
	for i := range mentions {
		m := &mentions[i]
		inName := m.hints&(isLink|isHeading|saysName) != 0 && m.hints&saysPrice == 0 && len(m.before)+len(m.after) > 3 &&
			(len(m.before)+len(m.after) > 12 || m.role == rolePrice && roleBefore(m.before) == 0)
		if !inName || m.after == "" && endsInSeparator(m.before) {
			return true
		}
	}
	return n.firstRun > 0 && len(mentions) == 0 && d.continuesMention(n.firstRun)
}

func (d *Document) continuesMention(run int) bool {
	earlier := d.mentionsIn(run-mostPieces-1, run)
	return len(earlier) > 0 && earlier[len(earlier)-1].endRun > run
}

const separators = " -–—:|·•,.…/("

func endsInSeparator(text string) bool {
	return strings.TrimRight(text, separators) != strings.TrimRight(text, " ")
}

// withoutPrices returns what a run says besides its price: "Apple pie – $4".
func (d *Document) withoutPrices(run int) string {
	mentions := d.mentionsIn(run, run+1)
	if len(mentions) == 0 {
		if d.continuesMention(run) {
			return ""
		}
		return strings.TrimRight(d.runs[run].text, " -–—:|·•")
	}
	text := mentions[0].before
	if after := mentions[len(mentions)-1].after; len(after) > len(text) {
		text = after
	}
	if mentions[0].hints&saysPrice != 0 {
		return ""
	}
	return strings.Trim(text, separators)
}

func (d *Document) addName(c name) {
	if c.text == "" || len(c.text) == 1 && d.nodes[c.node].hints&isLink == 0 || len(c.text) > longestName {
		return
	}
	const levels = 4
	own := &d.nodes[c.node]
	c.hints = own.within | own.hints
	c.style = combine(mix(0, own.dom.Data), own.class)
	top := c.node
	for level := 0; level < levels && !c.attribute && !c.fragment; level++ {
		parent := &d.nodes[d.nodes[top].parent]
		if parent.parent < 0 || parent.chars != own.chars {
			// A title may share its element with a badge or a subtitle.
			c.hints |= parent.hints & saysName & hintIf(parent.chars < 2*own.chars || c.hints&isLink != 0 && parent.firstRun == own.firstRun)
			if !parent.hasBlock {
				c.style = combine(c.style, parent.class)
			}
			break
		}
		if parent.hasBlock && len(d.span(d.nodes[top].parent).of(d.images)) > 0 {
			break // a whole tile, which has no other text because it has no price
		}
		c.hints, c.style, top = c.hints|parent.hints, combine(c.style, d.part(d.nodes[top].parent)), d.nodes[top].parent
	}
	if c.fragment {
		c.style++
	}
	c.aroundLink = c.hints&isLink == 0 && !c.fragment && len(d.span(c.node).of(d.links)) > 0
	c.path = combine(own.path, c.style)
	d.names = append(d.names, c)
}

func hintIf(condition bool) hint {
	if condition {
		return ^hint(0)
	}
	return 0
}

// describe scores a name by its own text and markup, once.
func (c *name) describe() *name {
	if c.words != nil {
		return c
	}
	const paragraph = 45 // words
	c.words = wordsOf(c.text)
	stock, count := 0, len(c.words)
	for _, length := range phrases().all(c.words) {
		stock += length
	}
	letters, ideographs := 0, 0
	for _, r := range c.text {
		if unicode.IsLetter(r) {
			letters++
		}
		if isIdeograph(r) {
			ideographs++
		}
	}
	count -= ideographs * 2 / 3
	otherRole := c.hints&(saysBrand|saysDetail|saysSKU|saysNoise|saysPrice) != 0
	c.points = nameBase + when(c.hints&isLink != 0, nameInLink) + when(c.hints&isHeading != 0, nameInHeading) +
		when(c.hints&saysName != 0 && c.hints&(saysBrand|saysSKU) == 0, nameClass) + when(otherRole, nameOtherRole) +
		when(otherRole && c.hints&saysName != 0 && c.hints&(saysBrand|saysSKU) == 0, -nameOtherRole/2) +
		when(c.hints&isButton != 0, nameInButton) + when(c.hints&(isHidden|isOffscreen) != 0, nameHidden) +
		nameStock*float64(stock)/float64(max(len(c.words), 1)) +
		when(letters < 2 || letters*4 < utf8.RuneCountInString(c.text) || strings.HasSuffix(c.text, ":"), nameFewLetter) +
		when(count == 1, nameOneWord) + when(count >= 3, nameLengthy) +
		when(count > paragraph || isSentence(c.text, count), nameProse) +
		when(c.aroundLink, nameAroundLink) + when(c.attribute, nameAttribute) + when(c.fragment, nameFragment)
	return c
}

// isSentence does not take "500 ml." or a cut name for one.
func isSentence(text string, words int) bool {
	const abbreviation = 4
	lastWord := text[strings.LastIndexByte(text, ' ')+1:]
	return words >= 4 && strings.HasSuffix(text, ".") && !isCut(text) && (len(lastWord) > abbreviation || words > 14)
}

// namesIn returns the names of a span. An image's run is the one after it, so
// the result may hold one that belongs to a neighbour: check with inSpan.
func (d *Document) namesIn(s span) []name {
	from := sort.Search(len(d.names), func(i int) bool { return d.names[i].run >= s.firstRun })
	rest := d.names[from:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].run > s.endRun })]
}

func (c *name) inSpan(s span) bool {
	if c.attribute {
		return s.first <= c.node && c.node < s.end
	}
	return s.holdsRun(c.run)
}

// echoes are the other places where a tile spells out its product's name.
type echoes struct{ labels, slugs [][]string }

func (d *Document) echoesIn(s span) *echoes {
	const most = 3 // images, and links
	if e := d.echoes[s]; e != nil {
		return e
	}
	e := &echoes{}
	var seen []string
	add := func(to *[][]string, text string) {
		if text != "" && !isOneOf(text, seen...) {
			seen, *to = append(seen, text), append(*to, wordsOf(text))
		}
	}
	images, links := s.of(d.images), s.of(d.links)
	for _, at := range images[:min(len(images), most)] {
		if n := &d.nodes[at]; !d.isDecoration(n, attr(n.dom, "src")) {
			add(&e.labels, attr(n.dom, "alt"))
		}
	}
	for _, at := range links[:min(len(links), most)] {
		if dom := d.nodes[at].dom; d.nodes[at].chars == 0 {
			add(&e.labels, firstOf(attr(dom, "title"), attr(dom, "aria-label")))
		}
		address, _, _ := strings.Cut(attr(d.nodes[at].dom, "href"), "?")
		add(&e.slugs, longestSegment(address))
	}
	d.echoes[s] = e
	return e
}

func longestSegment(address string) (longest string) {
	for segment := range strings.SplitSeq(address, "/") {
		if strings.Count(segment, "-")+strings.Count(segment, "_") > strings.Count(longest, "-")+strings.Count(longest, "_") {
			longest = segment
		}
	}
	return longest
}

// namePoints adds to a name's own points what its tile, the page's metadata
// and the corpora say about it.
func (f *finder) namePoints(c *name, tile span) float64 {
	c.describe()
	e := f.echoesIn(tile)
	var label, slug float64
	for _, words := range e.labels {
		label = max(label, likeness(c.words, words))
	}
	for _, words := range e.slugs {
		slug = max(slug, likeness(c.words, words))
	}
	if isCut(c.text) && f.wholeName(c, tile) != c.text {
		label = 1
	}
	if c.attribute {
		label /= 2 // it echoes itself
	}
	return c.points + when(f.clustersIn(tile.firstRun, c.run) > 0, nameAfterPrice) + nameEcho*label + nameSlug*slug + when(f.declaredAs(c) != nil, nameDeclared) + nameCorpus*f.corpusScore(c)
}

func (f *finder) declaredAs(c *name) *declared {
	if len(f.meta.byName) == 0 {
		return nil
	}
	return f.meta.byName[strings.Join(c.describe().words, " ")]
}

// corpusScore is the name's best tf-idf score in the user's corpus and among
// the names that the site's other pages gave.
func (f *finder) corpusScore(c *name) float64 {
	if f.Without&StageCorpus != 0 || f.Corpus == nil && f.known.names == nil {
		return 0
	}
	score, done := f.corpusScores[c]
	if !done {
		words := c.describe().words
		score = max(f.Corpus.score(words, nil), f.known.nameScore(words, f.id))
		// One common word is in every corpus, and tells little.
		score *= min(1, float64(len(words))/3)
		f.corpusScores[c] = score
	}
	return score
}

func nameChance(points float64) float64 { return sigmoid(nameSteepness * points) }
