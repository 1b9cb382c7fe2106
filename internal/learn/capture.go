package learn

import (
	"regexp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A capture is the part of a rule that takes the value.
type capture struct {
	// at is the tag that is read, or else the first element of the value.
	at, end int
	onTag   bool
	// binds go on that tag, and nodes after it.
	binds []syntax.Binding
	nodes []*syntax.Node
	cost  float64
	// picky says that the capture chooses its text by itself, and anchor what
	// it costs to rely on that alone.
	picky bool
	// isCut says that the value is only a part of what is read.
	isCut  bool
	anchor float64
}

// captures proposes ways to take the value at a spot.
func (t *task) captures(p *Page, s spot) []capture {
	var all []capture
	if s.attr != "" {
		for _, c := range t.cuts(p, s.before, s.text, s.after) {
			bind := t.binding(s, c)
			bind.Attr = s.attr
			cost := s.cost + c.cost - gainNamesake/2*t.echo(s.attr)
			all = append(all, capture{at: s.from, end: s.from + 1, onTag: true, binds: []syntax.Binding{bind}, cost: cost, isCut: !s.isWhole()})
		}
		return all
	}
	all = t.innerCaptures(p, s)
	if of := s.read.RecordType(); of == record.HTML || of == record.Markdown || s.read.Omit != "" {
		return all
	}
	if s.to == s.from+1 {
		all = append(all, t.textCaptures(p, s)...)
	}
	return slices.Concat(all, t.runCaptures(p, s), t.siblingCaptures(p, s))
}

// siblingCaptures read a value that is spread over a few tags side by side,
// such as an amount in <dt> and its name in <dd>.
func (t *task) siblingCaptures(p *Page, s spot) []capture {
	const mostSiblings = 4
	parent, first := p.holder(s.from, s.to), s.from
	for p.Parent(first) != parent {
		first = p.Parent(first)
	}
	var body []*syntax.Node
	siblings, end := 0, first
	for ; end < s.to; end = p.outerEnd(end) {
		if siblings++; !p.IsTag(end) || siblings > mostSiblings {
			return nil
		}
		body = append(body, syntax.Tag(p.Doc.Name(end)), syntax.Inner(""))
		if p.outerEnd(end) > p.End(end) {
			body = append(body, syntax.Tag("/"+p.Doc.Name(end)))
		}
	}
	if siblings < 2 || !s.isWhole() || p.textSize(first, end) > p.textSize(s.from, s.to) {
		return nil
	}
	section := &syntax.Node{Op: syntax.OpVarstart, Field: t.binding(s, cut{}), Body: body}
	return []capture{{at: first, end: end, nodes: nodes(section), cost: s.cost + costRun + costLine, picky: true, anchor: costBareTag}}
}

func (t *task) binding(s spot, c cut) syntax.Binding {
	b := s.read
	if b.Name = t.name; c.regex != "" {
		b.Regex = c.regex
	}
	return b
}

// widen returns the cuts that take the spot's value out of a longer run, with
// the cost of the text that the run adds.
func (t *task) widen(p *Page, s spot, from, to int) []cut {
	added := p.textSize(from, s.from) + p.textSize(s.to, to)
	if added == 0 {
		return t.cuts(p, s.before, s.text, s.after)
	}
	if added > longestLabel || s.read.Regex != "" {
		return nil
	}
	whole, own := p.Doc.Visible(from, to), s.before+s.text+s.after
	skipped := len(p.Doc.Visible(from, p.lastVisible(from, s.from)))
	at := strings.Index(whole[min(skipped, len(whole)):], own)
	if at < 0 {
		return nil
	}
	at += skipped + len(s.before)
	cuts := t.cuts(p, whole[:at], s.text, whole[at+len(s.text):])
	for i := range cuts {
		cuts[i].cost += costPart + costPartPerByte*float64(added)
	}
	return cuts[:min(len(cuts), 2)]
}

func (p *Page) lastVisible(from, to int) int {
	for to > from && p.textSize(to-1, to) == 0 {
		to--
	}
	return to
}

// innerCaptures read all of a tag around the value.
func (t *task) innerCaptures(p *Page, s spot) (all []capture) {
	const mostLevels = 4
	tag, widened := p.holder(s.from, s.to), 0
	for level := 0; level < mostLevels && widened < 1; level++ {
		from, to := tag+1, p.Len()
		if tag >= 0 {
			to = p.End(tag)
		} else if !p.isPart {
			break
		}
		if p.textSize(from, to) > p.textSize(s.from, s.to) {
			widened++
		}
		cost := s.cost + costOuterTag*float64(level)
		if t.kind == record.List && p.Is(tag, "li") {
			cost = s.cost - costOuterTag
		}
		if widened > 0 {
			cost += costOuterTag
			if level > 0 { // the value has a tag of its own
				cost += costPart
			}
		}
		for _, c := range t.widen(p, s, from, to) {
			variable := &syntax.Node{Op: syntax.OpVariable, Field: t.binding(s, c), Inner: tag >= 0, Negate: tag < 0}
			variable.Field.Omit = joinOmitted(append(variable.Field.OmittedNames(), t.omitted...))
			all = append(all, capture{
				at: max(tag, 0), end: to, onTag: tag >= 0, nodes: []*syntax.Node{variable}, cost: cost + c.cost,
				isCut: c.regex != "" || widened > 0 || s.read.Type != "" && len(lexicon.NameWords(s.text)) > 4,
			})
		}
		if tag < 0 || p.Doc.Elements[s.from].Hidden() {
			break
		}
		tag = p.Parent(tag)
	}
	return all
}

// textCaptures read one text element.
func (t *task) textCaptures(p *Page, s spot) (all []capture) {
	if len(s.text) > longestLabel || t.kind == record.List {
		s.cost += costProse
	}
	add := func(c cut, when string, anchor float64) {
		variable := &syntax.Node{Op: syntax.OpVariable, Field: t.binding(s, c), When: when}
		all = append(all, capture{
			at: s.from, end: s.to, nodes: []*syntax.Node{variable}, cost: s.cost + c.cost + costOneText,
			picky: when != "", anchor: anchor, isCut: !s.isWhole(),
		})
	}
	for _, c := range t.cuts(p, s.before, s.text, s.after) {
		if !p.fillsTag(s.from, s.to) {
			add(c, "", 0)
		}
		if c.label != "" {
			add(c, c.label, c.labelCost-costPart/2)
		}
	}
	if !s.isWhole() {
		return all
	}
	if shape, signs := shapeOf(s.text); shape != "" {
		add(cut{}, "^"+shape+"$", costBareTag+0.5-0.5*float64(min(signs, 3)))
	}
	if word := t.fixedWording(s.text); word != "" {
		add(cut{}, word, costLabel+costShape)
	}
	return all
}

// fixedWording returns an expression for the first or last words that all the
// example numbers share, such as a unit.
func (t *task) fixedWording(text string) string {
	var values [][]string
	for _, l := range t.lessons {
		for _, w := range l.wants {
			values = append(values, strings.Fields(w.text))
		}
	}
	own := strings.Fields(text)
	if len(values) < 2 || len(own) < 2 || !lexicon.HasDigit(text) || !slices.ContainsFunc(values, func(v []string) bool { return !slices.Equal(v, own) }) {
		return ""
	}
	first, last := own[0], own[len(own)-1]
	fixed := func(word string, at func([]string) string) bool {
		return lexicon.HasLetter(word) && !lexicon.HasDigit(word) && !slices.ContainsFunc(values, func(v []string) bool { return len(v) == 0 || at(v) != word })
	}
	switch {
	case fixed(last, func(v []string) string { return v[len(v)-1] }):
		return regexp.QuoteMeta(" "+last) + "$"
	case fixed(first, func(v []string) string { return v[0] }):
		return "^" + regexp.QuoteMeta(first+" ")
	}
	return ""
}

// fillsTag reports whether a run is the whole content of a tag.
func (p *Page) fillsTag(from, to int) bool {
	return from > 0 && p.IsTag(from-1) && p.End(from-1) == to
}

// runCaptures read from the value's start up to some tag, across inline ones.
func (t *task) runCaptures(p *Page, s spot) (all []capture) {
	parent := p.holder(s.from, s.to)
	for level := 0; level < 2; level++ {
		limit := p.Len()
		if parent >= 0 {
			limit = p.End(parent)
		}
		if p.textSize(parent+1, limit) > p.textSize(s.from, s.to) {
			return t.runsIn(p, s, parent, limit)
		}
		if parent < 0 || p.Doc.Elements[parent].BreaksWords() {
			break
		}
		parent = p.Parent(parent)
	}
	return nil
}

func (t *task) runsIn(p *Page, s spot, parent, limit int) (all []capture) {
	from, to := s.from, s.to
	for p.Parent(from) != parent {
		from = p.Parent(from)
	}
	for to < limit && (p.Parent(to) != parent || p.Doc.Elements[to].IsEnd()) && p.textSize(to, to+1) == 0 {
		to++
	}
	inside := map[string]bool{}
	for i := from; i < to; i++ {
		inside[strings.TrimPrefix(p.Doc.Name(i), "/")] = true
	}
	add := func(end int, stops []string, cost float64) {
		if parent >= 0 {
			stops = append(stops, "/"+p.Doc.Name(parent))
		}
		stops = slices.Compact(stops)
		for _, c := range t.widen(p, s, from, end) {
			variable := &syntax.Node{Op: syntax.OpVariable, Field: t.binding(s, c), Negate: true, Tags: stops}
			all = append(all, capture{at: from, end: end, nodes: []*syntax.Node{variable}, cost: s.cost + c.cost + cost, isCut: c.regex != ""})
		}
	}
	next := to
	for next < limit && !p.IsTag(next) {
		next++
	}
	closed := parent < 0 || p.outerEnd(parent) > limit
	switch {
	case next == limit && closed:
		add(limit, nil, costLine)
		if !inside["br"] {
			add(limit, []string{"br"}, costLine-0.05)
		}
	case next == limit && next < p.Len():
		add(limit, []string{"br", p.Doc.Name(parent), p.Doc.Name(next)}, costLine)
	case next == limit:
	case p.Is(next, "br") && !inside["br"]:
		add(next, []string{"br"}, costLine)
	case !inside[p.Doc.Name(next)]:
		add(next, []string{p.Doc.Name(next)}, costRun)
	}
	return all
}
