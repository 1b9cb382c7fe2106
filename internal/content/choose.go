package content

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

var waitingWords = lexicon.Of("content.waiting")

// choose keeps the likely blocks, and then mends what would read as broken.
func (r *Reading) choose() {
	blocks := r.page.Blocks()
	r.kept = make([]bool, len(blocks))
	least := threshold(blocks)
	for i, b := range blocks {
		r.kept[i] = b.Chance >= least
	}
	r.fillGaps()
	r.keepWhole()
	r.dropClutter()
	r.start = max(slices.Index(r.kept, true), 0)
	r.dropLastHeadings()
}

// threshold returns the chance from which on blocks raise the F1 that is to be expected.
func threshold(blocks []layout.Block) float32 {
	var expected float32
	for i := range blocks {
		expected += blocks[i].Chance * float32(blocks[i].Chars())
	}
	// A block is worth keeping if its chance is above half of that F1.
	least := float32(0)
	for range 8 {
		var hits, size float32
		for i := range blocks {
			if b := &blocks[i]; b.Chance >= least {
				hits, size = hits+b.Chance*float32(b.Chars()), size+float32(b.Chars())
			}
		}
		least = hits / max(size+expected, 1)
	}
	return least
}

func (r *Reading) blockText(block int) string {
	b := r.page.Blocks()[block]
	var text strings.Builder
	for _, run := range r.page.Runs()[b.From:b.To] {
		if run.Spaced && text.Len() > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(run.Text)
	}
	return text.String()
}

func (r *Reading) isHeading(block int) bool {
	return r.page.Within(int(r.page.Blocks()[block].Holder))&layout.IsHeading != 0
}

// keptShare returns how much of the text of the blocks from up to to is kept.
func (r *Reading) keptShare(from, to int) float64 {
	kept, all := 0, 1e-9
	for i := from; i < to; i++ {
		chars := r.page.Blocks()[i].Chars()
		if all += float64(chars); r.kept[i] {
			kept += chars
		}
	}
	return float64(kept) / all
}

// fillGaps keeps the plain parts of a text that stand between, or right beside, kept siblings.
func (r *Reading) fillGaps() {
	p, blocks := r.page, r.page.Blocks()
	bodies := map[int]int{}
	kept := 0
	for i, b := range blocks {
		if r.kept[i] && p.Is(int(b.Holder), "p") {
			bodies[p.Parent(int(b.Holder))] += b.Chars()
			kept += b.Chars()
		}
	}
	for body, chars := range bodies {
		if 4*chars < kept {
			continue
		}
		for part := range p.Children(body) {
			from, to := p.BlockRange(part)
			isText := p.Is(part, "p", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "pre", "table", "blockquote", "figure")
			if isText && p.Hints(part)&(layout.Zones|layout.Unseen) == 0 && p.Content(part) > leastInBody {
				for i := from; i < to; i++ {
					r.kept[i] = true
				}
			}
		}
	}
}

// leastInBody is the chance that is enough for a part of a text whose paragraphs are kept.
var leastInBody = float32(0.2)

// keepWhole keeps all of a table, a piece of code or a plain list, or none of it.
func (r *Reading) keepWhole() {
	p, end := r.page, 0
	for i := range p.Tags(layout.Root, "table", "pre", "ul", "ol") {
		if i < end || p.Chars(i) == 0 {
			continue
		}
		from, to := p.BlockRange(i)
		share := r.keptShare(from, to)
		if !slices.Contains(r.kept[from:to], true) || !slices.Contains(r.kept[from:to], false) || !r.isUnit(i, to-from) {
			continue
		}
		if end = p.End(i); share >= 0.3 || p.Is(i, "table", "pre") {
			for b := from; b < to; b++ {
				r.kept[b] = share >= 0.3
			}
		}
	}
}

func (r *Reading) isUnit(i, blocks int) bool {
	p := r.page
	switch p.Tag(i) {
	case "pre":
		return true
	case "table":
		_, isData, _ := p.DataGrid(i)
		return isData
	}
	for range p.Tags(i, "li") {
		blocks--
	}
	return blocks <= 0
}

// dropClutter overrules the weights where the markup is plain about it.
func (r *Reading) dropClutter() {
	const shortNotice = 200
	p, blocks := r.page, r.page.Blocks()
	before, kept := make([]int, len(blocks)+1), 0
	for i := range blocks {
		if r.kept[i] {
			kept += blocks[i].Chars()
		}
		before[i+1] = kept
	}
	for i := 0; i < p.Len(); i++ {
		if !p.IsTag(i) {
			continue
		}
		from, to := p.BlockRange(i)
		inside := before[to] - before[from]
		if inside > 0 && (2*inside > kept && kept > shortNotice || !p.IsClutter(i)) {
			continue
		}
		clear(r.kept[from:to])
		i = p.End(i) - 1
	}
	for i := range blocks {
		if r.kept[i] && kept < 2*shortNotice && blocks[i].Chars() < shortNotice {
			words := lexicon.Words(r.blockText(i))
			_, length := waitingWords.At(words)
			r.kept[i] = !(length > 0 && len(words) <= length+3 || slices.Contains(words, "javascript") && waitingWords.Among(words))
		}
	}
}

// dropLastHeadings drops the headings that the text would end with.
func (r *Reading) dropLastHeadings() {
	for i := len(r.kept) - 1; i > r.start && (!r.kept[i] || r.isHeading(i) && r.page.Blocks()[i].LinkChars() == 0); i-- {
		r.kept[i] = false
	}
}

// omitter returns what leaves out all but the kept blocks, and the pictures among them.
func (r *Reading) omitter() func(node int) bool {
	p := r.page
	before := make([]int32, len(r.kept)+1)
	for i, kept := range r.kept {
		if before[i+1] = before[i]; kept {
			before[i+1]++
		}
	}
	return func(i int) bool {
		from, to := p.BlockRange(i)
		hasKept := before[to] > before[from]
		switch {
		case p.IsText(i):
			return from < to && !hasKept
		case p.Hints(i)&layout.Unseen != 0:
			return !hasKept || !r.holdsWholeBlocks(i, from, to)
		case hasKept:
			return false
		case p.Is(i, "img", "hr"):
			return !r.standsInText(i)
		}
		return p.Chars(i) > longestCaption || p.Is(i, "table", "pre") || p.Hints(i)&layout.Zones != 0
	}
}

// holdsWholeBlocks tells a folded section from a hidden part of a line.
func (r *Reading) holdsWholeBlocks(i, from, to int) bool {
	fromRun, toRun := r.page.RunRange(i)
	blocks := r.page.Blocks()
	return int(blocks[from].From) >= fromRun && int(blocks[to-1].To) <= toRun
}

const longestCaption = 400

// standsInText reports whether a picture has kept text beside it, past any caption of its own.
func (r *Reading) standsInText(picture int) bool {
	p, blocks := r.page, r.page.Blocks()
	isKept := func(block int) bool { return block >= 0 && block < len(r.kept) && r.kept[block] }
	frame := picture
	for parent := p.Parent(frame); parent != layout.Root && p.Chars(parent) <= longestCaption; parent = p.Parent(frame) {
		if from, to := p.BlockRange(parent); slices.Contains(r.kept[from:to], true) {
			return true
		}
		frame = parent
	}
	from, to := p.BlockRange(frame)
	isTeaser := to-from > 2 || 2*p.LinkChars(frame) > p.Chars(frame)
	if isTeaser || from < len(blocks) && from < min(r.start, max(r.heading, 0)) && !isKept(to) {
		return false
	}
	return (isKept(from-1) || isKept(to)) && p.Content(p.Parent(frame)) > 0.3
}
