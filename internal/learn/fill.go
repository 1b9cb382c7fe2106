package learn

import (
	"math"
	"slices"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A filling holds the rules for the values inside a form's blocks.
type filling struct {
	// binds go on the tag of each piece; segments are searched for in its content.
	binds    map[int][]syntax.Binding
	segments map[int][]*syntax.Node
	score    float64
	lost     []string
	problems []Problem
}

// A slot is where in a block a value may stand: in one piece's content, or on its tag.
type slot struct {
	piece int
	onTag bool
}

// A sample is one block and what the examples say about it.
type sample struct {
	page *Page
	block
	fields record.Object
}

// fill learns each field of the rows, with the blocks as its pages.
func (t *task) fill(c *arrangement, rows [][]row) *filling {
	var all []sheet
	for _, r := range slices.Concat(rows...) {
		all = append(all, sheet{fields: r.fields})
	}
	names := fieldNames(all)
	samples := t.samples(c, rows, names)
	f := &filling{binds: map[int][]syntax.Binding{}, segments: map[int][]*syntax.Node{}}
	sheets := map[slot][]sheet{}
	for _, name := range names {
		path := t.path + "." + name
		if t.kind == record.List {
			path = t.path
		}
		best, bestSlot := solution{score: math.Inf(1)}, slot{}
		for piece, own := range c.pieces {
			for _, at := range []slot{{piece, false}, {piece, true}} {
				if at.onTag && own.tag == nil {
					continue
				}
				if sheets[at] == nil {
					sheets[at] = at.sheets(samples)
				}
				s, err := t.solveInside(name, path, sheets[at], at.onTag || own.tag == nil)
				if err != nil {
					f.problems = append(f.problems, Problem{Path: path, Reason: "has different shapes in the examples"})
					break
				}
				if s.patterns != nil && s.score < best.score && (!at.onTag || !f.isBound(piece, s)) {
					best, bestSlot = s, at
				}
			}
		}
		if best.patterns == nil {
			f.lost = append(f.lost, path)
			f.score += lossWeight * lossList / float64(len(names))
			continue
		}
		f.add(bestSlot, best)
		f.score += best.score / float64(len(names))
	}
	return f
}

func (t *task) solveInside(name, path string, sheets []sheet, mustBeScalar bool) (solution, error) {
	inner, err := newTask(name, path, sheets, t.options)
	if err != nil || mustBeScalar && inner.kind != record.Scalar {
		return solution{}, err
	}
	inner.isInner = true
	s := inner.solve()
	// Values that are not in this slot were passed over, not fitted.
	s.score += inner.lossWeight() * float64(len(inner.problems))
	return s, nil
}

func (f *filling) isBound(piece int, s solution) bool {
	attr := s.patterns[0][0].Binds
	return len(attr) == 0 || slices.ContainsFunc(f.binds[piece], func(b syntax.Binding) bool { return b.Attr == attr[0].Attr })
}

func (f *filling) add(at slot, s solution) {
	f.lost = append(f.lost, s.lost...)
	if at.onTag {
		f.binds[at.piece] = append(f.binds[at.piece], s.patterns[0][0].Binds...)
		return
	}
	for i, pattern := range s.patterns {
		segment := syntax.Segment(pattern...)
		if i > 0 {
			segment.Note = noteFallback
		}
		f.segments[at.piece] = append(f.segments[at.piece], segment)
	}
}

// samples picks blocks to learn from: those that hold a row, those that an
// example passes over and so must give nothing, and some unlabelled ones.
func (t *task) samples(c *arrangement, rows [][]row, names []string) []sample {
	const mostRows = 24
	nothing := make(record.Object, len(names))
	for i, name := range names {
		nothing[i].Name = name
	}
	var labelled, passedOver, unlabelled []sample
	for i, l := range t.lessons {
		links := c.links[i]
		for j, b := range c.blocks[i] {
			switch {
			case len(links) > 0 && links[0].with == j:
				labelled, links = append(labelled, sample{l.page, b, rows[i][links[0].item].fields}), links[1:]
			case t.isUnwanted(l.page, b.from, b.to):
				passedOver = append(passedOver, sample{l.page, b, nothing})
			case (len(links) > 0 || rows[i] == nil) && !t.options.Stale && (!t.isPointed || rows[i] == nil) && l.unplaced == 0 && len(c.links[i]) == len(rows[i]):
				passedOver = append(passedOver, sample{l.page, b, nothing})
			default:
				unlabelled = append(unlabelled, sample{l.page, b, nil})
			}
		}
	}
	run := t.try(c.pattern)
	for _, p := range spread(t.others, mostOtherPages/4) {
		for _, b := range c.blocksOn(p, run) {
			unlabelled = append(unlabelled, sample{p, b, nil})
		}
	}
	if t.kind != record.List { // a header row must not outvote the rows
		passedOver = spread(passedOver, (len(labelled)+1)/2)
	}
	chosen := slices.Clone(spread(labelled, mostRows))
	for _, name := range names { // a field that few rows have must not be thinned out
		has := func(s sample) bool { value, _ := s.fields.Get(name); return !record.Absent(value) }
		if i := slices.IndexFunc(labelled, has); i >= 0 && !slices.ContainsFunc(chosen, has) {
			chosen = append(chosen, labelled[i])
		}
	}
	return slices.Concat(chosen, spread(passedOver, mostRows), spread(unlabelled, mostRows/2))
}

func (at slot) sheets(samples []sample) []sheet {
	sheets := []sheet{}
	for _, s := range samples {
		from := s.starts[at.piece]
		if from < 0 {
			continue
		}
		to := from + 1
		if !at.onTag && s.page.IsTag(from) {
			from, to = to, s.page.End(from)
		}
		sheets = append(sheets, sheet{s.page.part(from, to), s.fields})
	}
	return sheets
}

// assemble puts the rules for the values into a layout, and judges the whole.
func (t *task) assemble(c *arrangement, f *filling, rows [][]row) *listing {
	if len(f.binds)+len(f.segments) == 0 {
		return nil
	}
	item := c.spell(func(i int) []*syntax.Node {
		if c.pieces[i].tag == nil {
			return nodes(textReader(f.segments[i]))
		}
		tag := *c.pieces[i].tag
		tag.Binds = f.binds[i]
		return append(nodes(&tag), contentReader(f.segments[i], tag.Tag, len(c.pieces) > 1)...)
	})
	if t.kind == record.List {
		return &listing{pattern: c.around("", item), cost: c.listing.cost + costBlocks + min(f.score, costBareTag)/2}
	}
	whole := &listing{pattern: c.around(t.name, item), cost: c.listing.cost + f.score/2, lost: f.lost, problems: f.problems}
	run := t.try(whole.pattern)
	for i, l := range t.lessons {
		// Only the blocks that give a value become items.
		var starts []int
		for _, h := range run.all(l.page) {
			starts = append(starts, h.from)
		}
		slices.Sort(starts)
		blocks := slices.DeleteFunc(slices.Clone(c.blocks[i]), func(b block) bool {
			next, _ := slices.BinarySearch(starts, b.from)
			return next == len(starts) || starts[next] >= b.to
		})
		whole.losses = append(whole.losses, t.listLoss(l, len(rows[i]), blockHits(blocks), linkRows(rows[i], blocks)))
		whole.counts = append(whole.counts, len(blocks))
	}
	if t.kind == record.Keyed {
		syntax.Walk(whole.pattern, func(n *syntax.Node) bool {
			isOwn := n.Field.Name == t.name && (n.Op == syntax.OpEach || n.Op == syntax.OpRepeated)
			if isOwn {
				n.Key, n.Value = keyField, valueField
			}
			return !isOwn
		})
		if t.try(whole.pattern).program == nil {
			return nil
		}
	}
	return whole
}

// contentReader returns what follows a piece's tag, in its shortest spelling.
func contentReader(segments []*syntax.Node, tag string, mustPass bool) []*syntax.Node {
	switch {
	case len(segments) > 1:
		return nodes(syntax.Within(segments...))
	case len(segments) == 0 && mustPass && tag != "br" && tag != "!--":
		return nodes(syntax.Inner(""))
	case len(segments) == 0:
		return nil
	}
	body := segments[0].Body
	if len(body) == 2 && body[0].Op == syntax.OpDocStart && body[1].Negate && len(body[1].Tags) == 0 {
		return nodes(&syntax.Node{Op: syntax.OpVariable, Inner: true, Field: body[1].Field})
	}
	return nodes(syntax.Within(body...))
}

// textReader binds one text to each of the fields that were found in it.
func textReader(segments []*syntax.Node) *syntax.Node {
	reader := syntax.Variable("")
	for _, segment := range slices.Backward(segments) {
		if segment.Note == noteFallback {
			continue
		}
		if field := segment.Body[len(segment.Body)-1].Field; reader.Field.Name == "" {
			reader.Field = field
		} else {
			reader = &syntax.Node{Op: syntax.OpVarstart, Field: field, Body: nodes(reader)}
		}
	}
	return reader
}
