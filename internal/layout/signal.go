package layout

import (
	"slices"
	"strconv"

	"github.com/websift/websift/internal/fitted"
)

// A Spot is one block of a Survey, with the sums over what lies around it.
type Spot struct {
	*Block
	survey *Survey
	at     int32
	// boxes are the four smallest around it, and in the sums over their blocks.
	boxes [4]*box
	in    [4]blockSums
	// The sums over the page, the core, its like, a few blocks on each side, and its section.
	all, core, like, above, below, section blockSums
}

// Look moves a Spot to a block.
func (s *Survey) Look(spot *Spot, block int) *Spot {
	const few = 5
	at, b := int32(block), &s.Blocks[block]
	if spot.survey != s || spot.box != b.box {
		for level, i := 0, b.box; level < len(spot.boxes); level, i = level+1, s.boxes[i].parent {
			spot.boxes[level], spot.in[level] = &s.boxes[i], s.between(s.boxes[i].from, s.boxes[i].to)
		}
		spot.all, spot.core = s.before[len(s.Blocks)], s.between(s.boxes[s.core].from, s.boxes[s.core].to)
	}
	spot.Block, spot.survey, spot.at, spot.like = b, s, at, s.kinds[b.kind]
	spot.above, spot.below = s.between(at-few, at), s.between(at+1, at+1+few)
	if spot.section = s.between(s.headings[at]+1, s.ends[at]); b.hints&IsHeading != 0 {
		spot.section = s.between(at+1, s.ends[at])
	}
	return spot
}

var noBlock Block

// beside returns the block so many steps on, or an empty one.
func (s *Spot) beside(steps int32) *Block { return s.survey.block(s.at + steps) }

func (s *Spot) heading() *Block { return s.survey.block(s.survey.headings[s.at]) }

func (s *Survey) block(at int32) *Block {
	if at < 0 || int(at) >= len(s.Blocks) {
		return &noBlock
	}
	return &s.Blocks[at]
}

// pastBox is 0 in a box, and else how many blocks before (below 0) or after it the spot lies.
func (s *Spot) pastBox(b box) float32 { return float32(min(s.at-b.from, 0) + max(s.at-b.to+1, 0)) }

// stepsToCore counts the boxes up to the first that holds the core.
func (s *Spot) stepsToCore() (steps float32) {
	core := s.survey.boxes[s.survey.core]
	for b := s.boxes[0]; (b.from > core.from || b.to < core.to) && steps < 12; b = &s.survey.boxes[b.parent] {
		steps++
	}
	return steps
}

// withTitle sums up the smallest box that holds the title too.
func (s *Spot) withTitle() blockSums {
	b := s.boxes[0]
	for n := 0; (b.from > s.survey.title || b.to <= s.survey.title) && n < maxClimb; n++ {
		b = &s.survey.boxes[b.parent]
	}
	return s.survey.between(b.from, b.to)
}

func (s *Spot) sinceTitle() blockSums { return s.survey.between(s.survey.title, s.at) }

func ratio[T int32 | uint16 | float32](part, whole T) float32 {
	if whole == 0 {
		return 0
	}
	return float32(part) / float32(whole)
}

type signal = fitted.Feature[*Spot]

func newSignal(name string, of func(*Spot) float32) signal { return signal{Name: name, Of: of} }

// basicSignals are those that both models read.
func basicSignals() []signal {
	signals := []signal{
		// Prose is long, punctuated and has few links.
		newSignal("chars", func(s *Spot) float32 { return float32(s.text.chars) }),
		newSignal("links", func(s *Spot) float32 { return ratio(s.text.linkChars, s.text.chars) }),
		newSignal("ends in stop", func(s *Spot) float32 { return fitted.Flag(shapeOf[s.text.last] == stopByte) }),
		newSignal("price", func(s *Spot) float32 { return fitted.Flag(s.text.hasCurrency) }),
		newSignal("wording", func(s *Spot) float32 { return s.wording }),
		newSignal("wording of heading", func(s *Spot) float32 { return s.heading().wording }),
		// Buttons and labels come back, and so does what is shown once for each size of screen.
		newSignal("copies", func(s *Spot) float32 { return float32(s.copies) }),
		newSignal("earlier copies", func(s *Spot) float32 { return float32(s.earlier) }),
		newSignal("names", func(s *Spot) float32 { return s.around.sum }),
		newSignal("lowest name", func(s *Spot) float32 { return s.around.lowest }),
		newSignal("own name", func(s *Spot) float32 { return s.around.own }),
		// The content starts at the title.
		newSignal("blocks since title", func(s *Spot) float32 { return float32(s.at - s.survey.title) }),
		newSignal("prose before", func(s *Spot) float32 { return ratio(s.survey.before[s.at].prose, s.all.prose) }),
		newSignal("past core", func(s *Spot) float32 { return s.pastBox(s.survey.boxes[s.survey.core]) }),
		newSignal("steps to core", (*Spot).stepsToCore),
		newSignal("like blocks", func(s *Spot) float32 { return s.like.blocks }),
		// What counts as content depends on the kind of page: comments do in a thread.
		newSignal("page prose", func(s *Spot) float32 { return s.all.prose }),
		newSignal("page prices", func(s *Spot) float32 { return ratio(s.all.prices, s.all.blocks) }),
		newSignal("core's own prose", func(s *Spot) float32 { return ratio(s.survey.boxes[s.survey.core].ownProse, s.all.prose) }),
		newSignal("says article", func(s *Spot) float32 { return fitted.Flag(s.survey.says.article) }),
		newSignal("says product", func(s *Spot) float32 { return fitted.Flag(s.survey.says.product) }),
		newSignal("says thread", func(s *Spot) float32 { return fitted.Flag(s.survey.says.thread) }),
	}
	for i, hint := range []Hint{IsHeading, IsButton, IsHidden, IsOffscreen | IsIcon, IsFallback} {
		name := [...]string{"heading", "button", "hidden", "offscreen", "fallback"}[i]
		signals = append(signals, newSignal(name, func(s *Spot) float32 { return fitted.Flag(s.hints&hint != 0) }))
	}
	for i, zone := range []Hint{SaysChrome, SaysAside, SaysRelated, SaysComments, SaysCarousel, SaysAdvert | SaysSocial, SaysFilter | SaysBreadcrumb} {
		name := [...]string{"chrome", "aside", "related", "comments", "carousel", "advert", "filter"}[i]
		signals = append(signals, newSignal("zone "+name, func(s *Spot) float32 { return fitted.Flag(s.survey.page.Zone(int(s.Holder))&zone != 0) }))
	}
	return append(signals, tagSignals("p", "li", "td", "pre", "h1", "figure")...)
}

func tagSignals(names ...string) (signals []signal) {
	for _, name := range names {
		bit := tagsNamed(name)
		signals = append(signals, newSignal("in "+name, func(s *Spot) float32 { return fitted.Flag(s.around.tags&bit != 0) }))
	}
	return signals
}

// firstSignals judge a block by its text and its place.
func firstSignals() []signal {
	signals := slices.Concat(basicSignals(), []signal{
		newSignal("word length", func(s *Spot) float32 { return ratio(s.text.chars, int32(s.text.words)) }),
		newSignal("link count", func(s *Spot) float32 { return float32(s.text.links) }),
		newSignal("stops", func(s *Spot) float32 { return float32(s.text.stops) }),
		newSignal("commas", func(s *Spot) float32 { return float32(s.text.commas) }),
		newSignal("digits", func(s *Spot) float32 { return ratio(int32(s.text.digits), s.text.chars) }),
		newSignal("capitals", func(s *Spot) float32 { return ratio(s.text.capitals, s.text.words) }),
		newSignal("signs", func(s *Spot) float32 { return ratio(int32(s.text.signs), s.text.chars) }),
		newSignal("ends in colon", func(s *Spot) float32 { return fitted.Flag(s.text.last == ':') }),
		newSignal("ends in ellipsis", func(s *Spot) float32 { return fitted.Flag(s.text.last == '~') }),
		newSignal("ends in question", func(s *Spot) float32 { return fitted.Flag(s.text.last == '?') }),
		newSignal("title words", func(s *Spot) float32 { return ratio(s.titleWords, s.wordCount) }),
		newSignal("description words", func(s *Spot) float32 { return ratio(s.descriptionWords, s.wordCount+2) }),
		newSignal("highest name", func(s *Spot) float32 { return s.around.highest }),
		newSignal("parent's name", func(s *Spot) float32 { return s.around.parent }),
		newSignal("names against core", func(s *Spot) float32 { return s.around.sum - ratio(s.all.names, s.all.prose) }),
		newSignal("place", func(s *Spot) float32 { return ratio(float32(s.at), s.all.blocks) }),
		newSignal("share of prose", func(s *Spot) float32 { return ratio(s.prose(), s.all.prose) }),
		newSignal("prose since title", func(s *Spot) float32 { return ratio(s.sinceTitle().prose, s.all.prose) }),
		newSignal("chars with title", func(s *Spot) float32 { return ratio(s.withTitle().chars, s.all.chars) }),
		newSignal("depth against core", func(s *Spot) float32 { return float32(s.boxes[0].depth - s.survey.boxes[s.survey.core].depth) }),
		newSignal("core prose", func(s *Spot) float32 { return ratio(s.core.prose, s.all.prose) }),
		newSignal("page links", func(s *Spot) float32 { return ratio(s.all.linkChars, s.all.chars) }),
		newSignal("blocks since heading", func(s *Spot) float32 { return float32(s.at - s.survey.headings[s.at]) }),
		newSignal("heading links", func(s *Spot) float32 { return ratio(s.heading().text.linkChars, s.heading().text.chars) }),
		newSignal("box's own prose", func(s *Spot) float32 { return ratio(s.boxes[0].ownProse, s.all.prose) }),
		newSignal("box parts", func(s *Spot) float32 { return float32(s.boxes[0].parts) }),
		newSignal("outer box parts", func(s *Spot) float32 { return float32(s.boxes[1].parts) }),
		newSignal("blocks left in box", func(s *Spot) float32 { return float32(s.boxes[0].to - s.at) }),
	}, tagSignals("h2", "h3", "h4", "th", "blockquote", "dl", "article", "main", "section", "nav", "header", "footer", "aside", "form",
		"label", "time", "details", "strong", "em"))
	for _, steps := range []int32{-1, 1} {
		name := "block " + strconv.Itoa(int(steps))
		signals = append(signals,
			newSignal(name+" chars", func(s *Spot) float32 { return float32(s.beside(steps).text.chars) }),
			newSignal(name+" links", func(s *Spot) float32 { return ratio(s.beside(steps).text.linkChars, s.beside(steps).text.chars) }),
			newSignal(name+" wording", func(s *Spot) float32 { return s.beside(steps).wording }))
	}
	for _, g := range neighbourhoods {
		signals = append(signals,
			newSignal(g.name+" prose", func(s *Spot) float32 { return ratio(g.of(s).prose, s.all.prose) }),
			newSignal(g.name+" links", func(s *Spot) float32 { sums := g.of(s); return ratio(sums.linkChars, sums.chars) }),
			newSignal(g.name+" length", func(s *Spot) float32 { sums := g.of(s); return ratio(sums.chars, sums.blocks) }),
			newSignal(g.name+" wording", func(s *Spot) float32 { sums := g.of(s); return ratio(sums.wording, sums.blocks) }))
	}
	return append(signals,
		newSignal("box prices", func(s *Spot) float32 { return ratio(s.in[1].prices, s.in[1].blocks) }),
		newSignal("box headings", func(s *Spot) float32 { return ratio(s.in[1].headings, s.in[1].blocks) }))
}

// neighbourhoods are the sets of blocks that tend to be content together.
var neighbourhoods = []struct {
	name string
	of   func(*Spot) *blockSums
}{
	{"box 1", func(s *Spot) *blockSums { return &s.in[0] }},
	{"box 2", func(s *Spot) *blockSums { return &s.in[1] }},
	{"box 3", func(s *Spot) *blockSums { return &s.in[2] }},
	{"box 4", func(s *Spot) *blockSums { return &s.in[3] }},
	{"like", func(s *Spot) *blockSums { return &s.like }},
	{"above", func(s *Spot) *blockSums { return &s.above }},
	{"below", func(s *Spot) *blockSums { return &s.below }},
	{"section", func(s *Spot) *blockSums { return &s.section }},
}

// secondSignals judge a block by what the first model made of it and of those around it.
func secondSignals() []signal {
	signals := append(basicSignals(),
		newSignal("chance", func(s *Spot) float32 { return s.Chance }),
		newSignal("chance of heading", func(s *Spot) float32 { return s.heading().Chance }),
		newSignal("page likely", func(s *Spot) float32 { return s.all.likely }),
		newSignal("share of likely", func(s *Spot) float32 { return ratio(float32(s.text.chars), s.all.likely) }),
		newSignal("likely before", func(s *Spot) float32 { return ratio(s.survey.before[s.at].likely, s.all.likely) }),
		newSignal("core chance", func(s *Spot) float32 { return ratio(s.core.likely, s.core.chars) }),
		newSignal("core share", func(s *Spot) float32 { return ratio(s.core.likely, s.all.likely) }),
		newSignal("chance against core", func(s *Spot) float32 { return s.Chance - ratio(s.core.likely, s.core.chars) }),
		newSignal("unlikely since title", func(s *Spot) float32 { sums := s.sinceTitle(); return sums.chars - sums.likely }),
		newSignal("box blocks", func(s *Spot) float32 { return s.in[0].blocks }))
	for _, steps := range []int32{-2, -1, 1, 2} {
		signals = append(signals, newSignal("block "+strconv.Itoa(int(steps))+" chance", func(s *Spot) float32 { return s.beside(steps).Chance }))
	}
	for _, g := range neighbourhoods {
		signals = append(signals,
			newSignal(g.name+" chance", func(s *Spot) float32 { sums := g.of(s); return ratio(sums.likely, sums.chars) }),
			newSignal(g.name+" mean chance", func(s *Spot) float32 { sums := g.of(s); return ratio(sums.chances, sums.blocks) }),
			newSignal(g.name+" likely", func(s *Spot) float32 { return ratio(g.of(s).likely, s.all.likely) }))
	}
	return signals
}
