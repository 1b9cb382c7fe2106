package product

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// A name is a text that could be a product's name.
type name struct {
	at          int // its tag, or its text if it is a fragment
	text        string
	hints       layout.Hint // of the elements that wrap it
	style, path uint32      // their tags and classes, and its generalised XPath
	points      float32     // set by ownPoints
	scored      bool
	fragment    bool // only a part of its element's text
	aroundLink  bool // it has a link, and other text beside that
	attribute   bool // an image's alt text
}

const longestName = 700 // bytes, which is 230 Japanese characters

// node returns the tag that holds a name.
func (d *document) node(c *name) int {
	if c.fragment {
		return d.Parent(c.at)
	}
	return c.at
}

// findNames lists, in order, each line of text and each element within one.
func (d *document) findNames() {
	d.names = make([]name, 0, max(len(d.runs)-len(d.mentions)/2, 0)+len(d.images))
	for at, run := 0, 0; at < d.Len(); at++ {
		switch {
		case at == d.runAt(run):
			if !d.isLine(d.holder(run)) {
				d.addName(name{at: at, text: d.withoutPrices(run), fragment: true})
			}
			run++
		case !d.IsTag(at):
		case d.Hints(at)&layout.IsImage != 0 && d.Is(at, "img"):
			if d.Within(at)&layout.IsFallback == 0 {
				d.addName(name{at: at, text: d.Attr(at, "alt"), attribute: true})
			}
		case d.isLine(at):
			d.addName(name{at: at, text: d.text(at)})
		}
	}
}

// isLine reports whether an element's whole text could be one name. Of nested
// elements with the same text, only the innermost is.
func (d *document) isLine(at int) bool {
	first, end := d.RunRange(at)
	if first == end || at == layout.Root || d.Chars(at) > longestName {
		return false
	}
	if end-first > 1 && d.Hints(at)&layout.IsHeading == 0 && d.hasBlock(at) {
		return false
	}
	return d.Ancestor(d.holder(first), d.holder(end-1)) == at && !d.statesPrice(at)
}

// statesPrice is false for a name that merely holds an amount: "$25 gift card".
func (d *document) statesPrice(at int) bool {
	mentions := d.mentionsIn(d.span(at))
	for i := range mentions {
		m := &mentions[i]
		if !hasDigit(d.runs[m.run].Text) && m.endRun == m.run+1 && m.hints&layout.SaysPrice == 0 && len(d.RunsIn(at)) > 1 {
			continue // a highlighted word, as in "Sugar <b>Free</b> Mints"
		}
		inName := m.hints&(layout.IsLink|layout.IsHeading|layout.SaysName) != 0 && m.hints&layout.SaysPrice == 0 && len(m.before)+len(m.after) > 3 &&
			(len(m.before)+len(m.after) > 12 || m.role == rolePrice && roleBefore(m.before) == 0)
		if !inName || m.after == "" && endsInSeparator(m.before) {
			return true
		}
	}
	return len(mentions) == 0 && d.continuesMention(d.RunsBefore(at))
}

func (d *document) continuesMention(run int) bool {
	earlier := d.mentionsIn(d.runSpan(run-mostPieces-1, run))
	return len(earlier) > 0 && earlier[len(earlier)-1].endRun > run
}

const separators = " -–—:|·•,.…/("

func endsInSeparator(text string) bool {
	return strings.TrimRight(text, separators) != strings.TrimRight(text, " ")
}

// withoutPrices returns what a run says besides its price: "Apple pie – $4".
func (d *document) withoutPrices(run int) string {
	mentions := d.mentionsIn(d.runSpan(run, run+1))
	if len(mentions) == 0 {
		if d.continuesMention(run) {
			return ""
		}
		return strings.TrimRight(d.runs[run].Text, " -–—:|·•")
	}
	text := mentions[0].before
	if after := mentions[len(mentions)-1].after; len(after) > len(text) {
		text = after
	}
	if mentions[0].hints&layout.SaysPrice != 0 {
		return ""
	}
	return strings.Trim(text, separators)
}

func (d *document) addName(c name) {
	const levels = 4
	own := d.node(&c)
	if c.text == "" || len(c.text) == 1 && d.Hints(own)&layout.IsLink == 0 || len(c.text) > longestName {
		return
	}
	c.hints, c.style = d.Within(own)|d.Hints(own), d.part(own)
	for level, up := 0, d.Parent(own); level < levels && !c.attribute && !c.fragment; level, up = level+1, d.Parent(up) {
		if up == layout.Root || d.Chars(up) != d.Chars(own) {
			// A title may share its element with a badge or a subtitle.
			if d.Chars(up) < 2*d.Chars(own) || c.hints&layout.IsLink != 0 && d.RunsBefore(up) == d.RunsBefore(own) {
				c.hints |= d.Hints(up) & layout.SaysName
			}
			if !d.hasBlock(up) {
				c.style = layout.Mix(c.style, d.class(up))
			}
			break
		}
		if d.hasBlock(up) && len(d.span(up).of(d.images)) > 0 {
			break // a whole tile, which has no other text because it has no price
		}
		c.hints, c.style = c.hints|d.Hints(up), layout.Mix(c.style, d.part(up))
	}
	if c.fragment {
		c.style++
	}
	c.aroundLink = c.hints&layout.IsLink == 0 && !c.fragment && len(d.span(own).of(d.links)) > 0
	c.path = layout.Mix(d.path(own), c.style)
	d.names = append(d.names, c)
}

// ownPoints scores a name by its own text and markup, once.
func (c *name) ownPoints() float64 {
	if c.scored {
		return float64(c.points)
	}
	const paragraph = 45 // words
	words := lexicon.Words(c.text)
	stock, count := 0, len(words)
	for _, length := range phrases.All(words) {
		stock += length
	}
	letters, ideographs := 0, 0
	for _, r := range c.text {
		if unicode.IsLetter(r) {
			letters++
		}
		if lexicon.IsIdeograph(r) {
			ideographs++
		}
	}
	count -= ideographs * 2 / 3
	otherRole := c.hints&(layout.SaysBrand|layout.SaysDetail|layout.SaysSKU|layout.SaysNoise|layout.SaysPrice) != 0
	points := nameBase + when(c.hints&layout.IsLink != 0, nameInLink) + when(c.hints&layout.IsHeading != 0, nameInHeading) +
		when(c.hints&layout.SaysName != 0 && c.hints&(layout.SaysBrand|layout.SaysSKU) == 0, nameClass) + when(otherRole, nameOtherRole) +
		when(otherRole && c.hints&layout.SaysName != 0 && c.hints&(layout.SaysBrand|layout.SaysSKU) == 0, -nameOtherRole/2) +
		when(c.hints&layout.IsButton != 0, nameInButton) + when(c.hints&layout.Unseen != 0, nameHidden) +
		nameStock*float64(stock)/float64(max(len(words), 1)) +
		when(letters < 2 || letters*4 < utf8.RuneCountInString(c.text) || strings.HasSuffix(c.text, ":"), nameFewLetter) +
		when(count == 1, nameOneWord) + when(count >= 3, nameLengthy) +
		when(count > paragraph || isSentence(c.text, count), nameProse) +
		when(c.aroundLink, nameAroundLink) + when(c.attribute, nameAttribute) + when(c.fragment, nameFragment)
	c.points, c.scored = float32(points), true
	return float64(c.points)
}

// isSentence does not take "500 ml." or a cut name for one.
func isSentence(text string, words int) bool {
	const abbreviation = 4
	lastWord := text[strings.LastIndexByte(text, ' ')+1:]
	return words >= 4 && strings.HasSuffix(text, ".") && !isCut(text) && (len(lastWord) > abbreviation || words > 14)
}

// namesIn returns the names that start in a span.
func (d *document) namesIn(s span) []name {
	rest := d.names[sort.Search(len(d.names), func(i int) bool { return d.names[i].at >= s.first }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].at >= s.end })]
}

// echoes are the other places where a tile spells out its product's name.
type echoes struct{ labels, slugs [][]string }

func (f *finder) echoesIn(s span) *echoes {
	const most, mostRemembered = 3, 1000 // images, and links; tiles
	if e := f.echoes[s]; e != nil {
		return e
	}
	e := &echoes{}
	var seen []string
	add := func(to *[][]string, text string) {
		if text != "" && !slices.Contains(seen, text) {
			seen, *to = append(seen, text), append(*to, lexicon.Words(text))
		}
	}
	for _, at := range head(s.of(f.images), most) {
		if alt := f.Attr(at, "alt"); alt != "" && !f.IsDecoration(at) {
			add(&e.labels, alt)
		}
	}
	for _, at := range head(s.of(f.links), most) {
		if f.Chars(at) == 0 {
			add(&e.labels, cmp.Or(f.Attr(at, "title"), f.Attr(at, "aria-label")))
		}
		address, _, _ := strings.Cut(f.Attr(at, "href"), "?")
		add(&e.slugs, longestSegment(address))
	}
	if len(f.echoes) == mostRemembered {
		clear(f.echoes)
	}
	f.echoes[s] = e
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
	e := f.echoesIn(tile)
	var own []string
	if e.labels != nil || e.slugs != nil {
		own = lexicon.Words(c.text)
	}
	var label, slug float64
	for _, words := range e.labels {
		label = max(label, likeness(own, words))
	}
	for _, words := range e.slugs {
		slug = max(slug, likeness(own, words))
	}
	if isCut(c.text) && f.wholeName(c, tile) != c.text {
		label = 1
	}
	if c.attribute {
		label /= 2 // it echoes itself
	}
	return c.ownPoints() + when(f.isPriced(span{tile.first, c.at}), nameAfterPrice) + nameEcho*label + nameSlug*slug +
		when(f.declaredAs(c) != nil, nameDeclared) + nameCorpus*f.corpusScore(c)
}

func (f *finder) declaredAs(c *name) *declared {
	if len(f.meta.byName) == 0 {
		return nil
	}
	return f.meta.byName[nameKey(c.text)]
}

// corpusScore is the name's best tf-idf score in the user's corpus and among
// the names that the site's other pages gave.
func (f *finder) corpusScore(c *name) float64 {
	if f.Without&StageCorpus != 0 || f.Corpus == nil && f.known.names == nil {
		return 0
	}
	score, done := f.corpusScores[c]
	if !done {
		words := lexicon.Words(c.text)
		score = max(f.Corpus.score(words, nil), f.known.nameScore(words, f.id))
		// One common word is in every corpus, and tells little.
		score *= min(1, float64(len(words))/3)
		f.corpusScores[c] = score
	}
	return score
}

func nameChance(points float64) float64 { return sigmoid(nameSteepness * points) }
