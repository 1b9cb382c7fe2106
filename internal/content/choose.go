package content

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

var (
	pleaWords      = lexicon.Of("content.plea")
	waitingWords   = lexicon.Of("content.waiting")
	speakerClasses = lexicon.Of("content.class-speaker")
)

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
	r.keepIntroduced()
	r.keepSpeakers()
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
const leastInBody = 0.2

// deepest bounds the work on tables and lists that nest without end.
const deepest = 200

// keepWhole keeps all of a table, a piece of code or a plain list, or none of it.
func (r *Reading) keepWhole() {
	p, end := r.page, 0
	for i := range p.Tags(layout.Root, "table", "pre", "ul", "ol") {
		if i < end || p.Chars(i) == 0 || p.Depth(i) > deepest {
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

// keepIntroduced keeps the code, table or list that the text leads up to. The label
// of a piece of code, such as its language, is no text.
func (r *Reading) keepIntroduced() {
	const longestLabel = 10
	p, blocks := r.page, r.page.Blocks()
	for i := range p.Tags(layout.Root, "pre", "table", "ul", "ol") {
		from, to := p.BlockRange(i)
		before := from - 1
		for p.Is(i, "pre") && before >= max(from-2, 0) && blocks[before].Chars() <= longestLabel && p.Is(int(blocks[before].Holder), "div", "span", "button") {
			r.kept[before] = false
			before--
		}
		if from == to || before < 0 || p.Depth(i) > deepest || !r.kept[before] || slices.Contains(r.kept[from:to], true) || p.Within(i)&layout.Unseen != 0 {
			continue
		}
		isAmid := to < len(blocks) && r.kept[to] || r.isHeading(before)
		leadsUp := strings.HasSuffix(p.Runs()[blocks[before].To-1].Text, ":") && p.Distance(i, int(blocks[before].Holder)) <= 4
		if (p.Is(i, "pre") || leadsUp || isAmid && p.Is(i, "table") && r.isUnit(i, 0)) && p.Zone(i) == p.Zone(int(blocks[before].Holder)) {
			for b := from; b < to; b++ {
				r.kept[b] = true
			}
		}
	}
}

// keepSpeakers keeps the name above each post of a thread, without which the posts run together.
func (r *Reading) keepSpeakers() {
	const reach, longestName, fewestPosts = 15, 30, 3
	p, blocks := r.page, r.page.Blocks()
	speakers := map[uint32][]int{}
	for i := range blocks {
		if blocks[i].Chars() <= 2 || blocks[i].Chars() > longestName || !slices.Contains(r.kept[i+1:min(i+reach, len(blocks))], true) {
			continue
		}
		name := int(blocks[i].Holder)
		if link := p.Source(name, layout.IsLink); link != layout.Root {
			name = link
		}
		class, _ := p.Doc.RawAttr(max(name, 0), "class")
		if p.Within(name)&layout.Unseen == 0 && speakerClasses.Among(lexicon.NameWords(string(class))) {
			place := p.Outline(p.Parent(name)).Tags
			speakers[place] = append(speakers[place], i)
		}
	}
	for _, names := range speakers {
		for n, i := range names {
			if len(names) >= fewestPosts && (n+1 == len(names) || slices.Contains(r.kept[i+1:names[n+1]], true)) {
				r.kept[i] = true
			}
		}
	}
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
		if r.kept[i] && blocks[i].Chars() < shortNotice {
			r.kept[i] = !r.isPlea(i) && (kept > 2*shortNotice || !r.isOfEmptyShell(i))
		}
	}
}

// isPlea knows a line that asks the reader to subscribe, share or consent.
func (r *Reading) isPlea(block int) bool {
	b := &r.page.Blocks()[block]
	return b.Chance < 0.99 && pleaWords.In(r.blockText(block)) && r.page.Closest(int(b.Holder), "pre", "blockquote", "td", "li") == layout.Root
}

// isOfEmptyShell knows all that a page shows before its scripts have drawn it.
func (r *Reading) isOfEmptyShell(block int) bool {
	p, text := r.page, r.blockText(block)
	words := lexicon.Words(text)
	_, length := waitingWords.At(words)
	if length > 0 && len(words) <= length+3 || slices.Contains(words, "javascript") && waitingWords.Among(words) || strings.HasPrefix(text, "©") {
		return true
	}
	holder := int(p.Blocks()[block].Holder)
	return p.Closest(holder, "header", "footer", "nav") != layout.Root && p.Closest(holder, "article", "main") == layout.Root
}

// dropLastHeadings drops the headings that the text would end with.
func (r *Reading) dropLastHeadings() {
	for i := len(r.kept) - 1; i > r.start && (!r.kept[i] || r.isHeading(i) && r.page.Blocks()[i].LinkChars() == 0); i-- {
		r.kept[i] = false
	}
}
