package layout

import (
	"sync"

	"github.com/websift/websift/internal/fitted"
)

// ContentModels find a page's main content in three steps. Names and Words weigh
// the words of markup and text; First scores each block by those weights, its
// shape and its place; Second scores it again, knowing First's view of the rest.
type ContentModels struct {
	Names, Words  *fitted.Model
	First, Second fitted.Table[*Spot]
}

// Models returns the models in use.
var Models = sync.OnceValue(func() ContentModels {
	return ContentModels{fitted.NewBag("content-names"), fitted.NewBag("content-words"),
		fitted.NewTable("content-first", firstSignals()), fitted.NewTable("content-second", secondSignals())}
})

// Chances scores each block by one of the models' tables.
func (s *Survey) Chances(table fitted.Table[*Spot], scorer *fitted.Scorer) []float32 {
	chances := make([]float32, len(s.Blocks))
	var spot Spot
	var values []float32
	const settled = 0.005
	for i := range chances {
		// Most blocks are entries of menus, and the first of each tells all.
		b := &s.Blocks[i]
		if b.Chance > 0 && b.Chance < settled {
			chances[i] = b.Chance
			continue
		}
		if i > 0 && chances[i-1] < settled && b.kind == s.Blocks[i-1].kind && b.prose() == 0 && b.Chance == 0 {
			chances[i] = chances[i-1]
			continue
		}
		values = table.Fill(values, s.Look(&spot, i))
		chances[i] = fitted.Chance(scorer.Score(values))
	}
	return chances
}

type contentTable struct {
	blocks  []Block
	blockOf []int32
	// likely sums up Chance times bytes over the blocks before each, and chars their bytes.
	likely, chars []float64
}

func (p *Page) readContent() contentTable {
	m, s := Models(), p.Survey()
	s.Weigh(m.Names.Scorer(), m.Words.Scorer())
	s.Review(s.Chances(m.First, m.First.Scorer()))
	t := contentTable{s.Blocks, s.blockOf, make([]float64, len(s.Blocks)+1), make([]float64, len(s.Blocks)+1)}
	for i, chance := range s.Chances(m.Second, m.Second.Scorer()) {
		b := &t.blocks[i]
		b.Chance, t.likely[i+1], t.chars[i+1] = chance, t.likely[i]+float64(chance)*float64(b.Chars()), t.chars[i]+float64(b.Chars())
	}
	return t
}

// Blocks returns the page's blocks in order. The caller must not change them. Their
// chances come from fitted weights, so nothing that a template does may depend on them.
func (p *Page) Blocks() []Block { return p.content.at(p, (*Page).readContent).blocks }

// Chars returns the bytes of text in a block.
func (b *Block) Chars() int { return int(b.text.chars) }

// LinkChars returns how many of its Chars lie in links.
func (b *Block) LinkChars() int { return int(b.text.linkChars) }

// BlockRange returns the indexes, from up to to, of the blocks with text in node i.
func (p *Page) BlockRange(i int) (from, to int) {
	p.Blocks()
	blockOf := p.content.value.blockOf
	fromRun, toRun := p.RunRange(i)
	if fromRun == toRun {
		return int(blockOf[fromRun]), int(blockOf[fromRun])
	}
	return int(blockOf[fromRun]), int(blockOf[toRun-1]) + 1
}

// Content returns the chance, from 0 to 1, that the text of node i is the page's
// main content. A node with no text has that of the nearest tag with some.
func (p *Page) Content(i int) float32 {
	p, i = p.inWhole(i)
	for n := 0; i != Root && p.Chars(i) == 0 && n < maxClimb; n++ {
		i = p.Parent(i)
	}
	from, to := p.BlockRange(i)
	if from == to {
		return 0
	}
	t := &p.content.value
	return float32((t.likely[to] - t.likely[from]) / (t.chars[to] - t.chars[from]))
}
