package learn

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A form describes the block of one item: a tag, or a run of siblings such as
// <dt> and <dd>.
type form struct {
	pieces []formPiece
	cost   float64
}

// A formPiece is one sibling. A nil tag stands for text.
type formPiece struct {
	tag    *syntax.Node
	closed bool // its end tag follows
}

// A block is where a form matched: the first element of each piece, or -1.
type block struct {
	starts   []int
	from, to int
}

// An arrangement is a form in a loop, with the blocks that it finds in each lesson.
type arrangement struct {
	form
	loop
	listing
	blocks [][]block
	links  [][]link
}

// blockListings learns a list whose items are blocks with values inside.
func (t *task) blockListings(rows [][]row, found []series, best float64) (all []*listing) {
	const mostLayouts = 5
	var layouts []*arrangement
	seen, cheapestLayout := map[uint64]bool{}, best
	for _, s := range found {
		for _, group := range t.forms(s) {
			loops := t.loops(group.series)
			for _, f := range group.forms {
				for _, l := range loops {
					c := &arrangement{form: f, loop: l}
					c.pattern, c.listing.cost = l.around("", f.probe()), listCost(l, f.cost)
					if c.listing.cost > min(best, cheapestLayout+costSegment) {
						continue
					}
					if spelling := fingerprint(c.pattern); !seen[spelling] {
						seen[spelling] = true
						t.judgeLayout(c, rows)
						layouts, cheapestLayout = append(layouts, c), min(cheapestLayout, c.score())
					}
				}
			}
		}
	}
	filled := map[string]*filling{}
	for _, c := range cheapest(layouts, mostFinalists*2, (*arrangement).score) {
		key := fmt.Sprint(c.blocks)
		if filled[key] == nil {
			if len(filled) == mostLayouts || c.score() > best || !t.servesSome(&c.listing) {
				continue
			}
			filled[key] = t.fill(c, rows)
		}
		if listing := t.assemble(c, filled[key], rows); listing != nil {
			all = append(all, listing)
		}
	}
	return all
}

type formGroup struct {
	series series // whose spots are the blocks
	forms  []form
}

// forms proposes blocks for the items of a series, from the largest that holds
// one item down to the smallest.
func (t *task) forms(s series) (groups []formGroup) {
	const mostLevels = 4
	p := s.page
	chains := make([][]int, len(s.spots)) // the tags that hold one item and no other, outermost first
	shared := 0
	for i, at := range s.spots {
		tag := p.holder(at.from, at.to)
		if p.IsTag(at.from) && p.outerEnd(at.from) >= at.to {
			tag = at.from
		}
		for ; tag >= 0 && (i == 0 || tag >= s.spots[i-1].to) && (i+1 == len(s.spots) || p.outerEnd(tag) <= s.spots[i+1].from); tag = p.Parent(tag) {
			chains[i] = append(chains[i], tag)
		}
		if len(s.spots) == 1 {
			chains[i] = chains[i][:min(len(chains[i]), mostLevels+1)]
		}
		if slices.Reverse(chains[i]); chains[i] == nil {
			shared++
		}
	}
	if t.kind != record.List && (shared > 0 || len(s.spots) == 1) {
		groups = append(groups, t.siblingForms(s))
	}
	for _, i := range spread(slices.DeleteFunc(indices(len(chains)), func(i int) bool { return chains[i] == nil }), 2) {
		chain := chains[i]
		if len(chain) > mostLevels+1 {
			chain = append(chain[:mostLevels:mostLevels], chain[len(chain)-1])
		}
		for level, tag := range chain {
			group := formGroup{series: s}
			group.series.spots = slices.Clone(s.spots)
			for j := range chains {
				if k := slices.IndexFunc(chains[j], func(o int) bool { return p.Outline(o).Tags == p.Outline(tag).Tags }); k >= 0 {
					group.series.spots[j] = spot{from: chains[j][k], to: p.outerEnd(chains[j][k])}
				}
			}
			for _, selector := range t.selectorsOf(p, tag) {
				cost := min(selector.cost, costBareTag) + costLevel*float64(level)
				if selector.isBare() && p.Is(tag, "li", "tr", "article", "option") {
					cost -= costBareTag - costBareItem
				}
				group.forms = append(group.forms, form{[]formPiece{{tag: selector.node}}, cost})
			}
			groups = append(groups, group)
		}
	}
	return groups
}

// siblingForms proposes runs of siblings, for items that no tag holds.
func (t *task) siblingForms(s series) formGroup {
	const mostPieces = 10
	p := s.page
	group := formGroup{series: s}
	group.series.spots = slices.Clone(s.spots)
	from, to := s.span()
	common := p.holder(from, to)
	var longest []int
	for i, at := range s.spots {
		holder := p.holder(at.from, at.to)
		if len(s.spots) > 1 && holder > common && !s.sharesHolder(i, holder) {
			holder = p.Parent(holder) // this item has fewer values than others
		}
		start := at.from
		for p.Parent(start) > holder {
			start = p.Parent(start)
		}
		var run []int
		for next := start; next < at.to; next = p.outerEnd(next) {
			if !p.Doc.Elements[next].IsEnd() {
				run = append(run, next)
			}
		}
		if group.series.spots[i].from = start; len(run) > len(longest) {
			longest = run
		}
	}
	if len(longest) < 2 || len(longest) > mostPieces || !p.IsTag(longest[0]) {
		return group
	}
	doubt := 0.0
	if len(s.spots) == 1 { // the tag around a lone item is the likelier block
		doubt = costSegment
	}
	for _, head := range t.selectorsOf(p, longest[0]) {
		f := form{cost: doubt + min(head.cost, costBareItem) + costLiteralTag*float64(len(longest))}
		for i, at := range longest {
			piece := formPiece{closed: p.outerEnd(at) > p.End(at)}
			switch {
			case i == 0:
				piece.tag = head.node
			case !p.isText(at):
				// A follower of the head's kind must not swallow the next item's head.
				options := t.selectorsOf(p, at)
				if piece.tag = options[0].node; piece.tag.Tag == head.node.Tag && len(options) > 1 && options[1].cost < costPresentation {
					piece.tag = options[1].node
				}
			}
			f.pieces = append(f.pieces, piece)
		}
		group.forms = append(group.forms, f)
	}
	return group
}

func (s series) sharesHolder(i, holder int) bool {
	return i > 0 && s.spots[i-1].from > holder || i+1 < len(s.spots) && s.spots[i+1].from < s.page.outerEnd(holder)
}

// spell returns the form's pattern, with the nodes that piece gives for each
// piece's tag and content. Pieces after the first may be missing.
func (f form) spell(piece func(i int) []*syntax.Node) (pattern []*syntax.Node) {
	for i, own := range f.pieces {
		part := piece(i)
		if own.closed && len(f.pieces) > 1 {
			part = append(part, syntax.Tag("/"+own.tag.Tag))
		}
		if i > 0 && own.tag != nil {
			part = nodes(syntax.Optional(part...))
		}
		pattern = append(pattern, part...)
	}
	return pattern
}

// probe returns a pattern that reports where each piece stands.
func (f form) probe() []*syntax.Node {
	return f.spell(func(i int) []*syntax.Node {
		switch tag := f.pieces[i].tag; {
		case tag == nil:
			return nodes(syntax.Variable(strconv.Itoa(i)))
		case element.CodeOf(tag.Tag) == element.Comment:
			return nodes(tag)
		default:
			return nodes(probe(tag, strconv.Itoa(i)), syntax.Inner(""))
		}
	})
}

func (f form) blocksOn(p *Page, run trial) (blocks []block) {
	for _, b := range run.match(p.Doc, "", true).Bindings {
		piece, _ := strconv.Atoi(b.Name)
		if piece == 0 {
			blocks = append(blocks, block{starts: slices.Repeat([]int{-1}, len(f.pieces)), from: b.From})
		}
		if last := &blocks[len(blocks)-1]; b.From < b.To && b.From < p.Len() {
			last.starts[piece], last.to = b.From, p.outerEnd(b.From)
		}
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return b.starts[0] < 0 })
}

// judgeLayout pairs the blocks with the rows. Blocks that hold no row count
// little here: they drop out if the rules for the values find nothing in them.
func (t *task) judgeLayout(c *arrangement, rows [][]row) {
	run := t.try(c.pattern)
	for i, l := range t.lessons {
		blocks := c.blocksOn(l.page, run)
		links := linkRows(rows[i], blocks)
		loss := t.listLoss(l, len(rows[i]), blockHits(blocks), links)
		missed := 0.0
		if rows[i] != nil {
			missed = lossList * t.lossWeight() * (1 - float64(len(links))/float64(len(rows[i])))
		}
		c.losses, c.counts = append(c.losses, missed+(loss-missed)/8), append(c.counts, len(blocks))
		c.blocks, c.links = append(c.blocks, blocks), append(c.links, links)
	}
}

func blockHits(blocks []block) []hit {
	hits := make([]hit, len(blocks))
	for i, b := range blocks {
		hits[i] = hit{from: b.from, to: b.to}
	}
	return hits
}

func linkRows(rows []row, blocks []block) []link {
	options := make([][]int, len(rows))
	for i, r := range rows {
		for _, c := range r.cells {
			for _, s := range c.spots {
				j, _ := slices.BinarySearchFunc(blocks, s.from+1, func(b block, at int) int { return b.from - at })
				if j--; j >= 0 && s.to <= blocks[j].to && !slices.Contains(options[i], j) && r.holds(blocks[j].from, blocks[j].to) {
					options[i] = append(options[i], j)
				}
			}
			if len(r.cells) < 4 { // then a block must hold every value, so the first tells all
				break
			}
		}
		slices.Sort(options[i])
	}
	return inOrder(options)
}
