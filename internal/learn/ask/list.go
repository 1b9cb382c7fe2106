package ask

import (
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/lexicon"
)

// listAfter returns the items that a label heads.
func (r *Reading) listAfter(label int, w want) value {
	if next := r.RunsBefore(label + 1); next < len(r.Runs()) && !r.Runs()[next].NewLine && !r.Runs()[next].AfterBreak {
		if v := r.valueAfter(label, w); len(v.texts) > 1 || !w.is("measured") && !w.is("prose") {
			return v
		} else if v.texts != nil && r.MarkOf(label) == layout.WithColon && r.HeadingOf(label) == layout.Root {
			return value{} // "Method: baking"
		}
	}
	from, to := r.section(label)
	return r.itemsIn(from, to, w)
}

// readBareLists offers the lists that nothing names, by the form of their items alone.
func (r *Reading) readBareLists() {
	const leastItems = 3
	for n, w := range r.q.wants {
		if !w.many || !w.is("measured") && !w.is("prose") || r.best(n) >= byForm {
			continue
		}
		families := map[uint32]*value{}
		for i := range r.Tags(layout.Root, "ul", "ol", "table", "p") {
			if r.Chars(i) == 0 || r.Zone(i) != 0 && r.Content(i) < 0.5 || r.LinkChars(i) > r.Chars(i)*2/3 {
				continue
			}
			v := r.itemsIn(i, r.End(i), w)
			if len(v.texts) < 2 || w.fitsAsList(v.texts) < 0.8 || w.is("prose") && !r.Is(i, "ol") {
				continue
			}
			family := r.Outline(i).Classes
			if families[family] == nil {
				families[family] = new(value)
			}
			families[family].join(v)
		}
		for family, v := range families {
			if len(v.texts) >= leastItems {
				r.offer(n, clue{key: fmt.Sprint("form ", family), where: "by the look of the items", value: *v, score: byForm + 0.05*float64(r.Content(v.spots[0].From))})
			}
		}
	}
}

// section returns the elements that a label or heading stands over: up to the
// next of its rank or of another field, within the first box that holds a list's worth.
func (r *Reading) section(label int) (from, to int) {
	const leastChars = 60 // less is the label's own toolbar
	own := r.Box(label, 0)
	if heading := r.HeadingOf(label); heading != layout.Root {
		own = min(own, heading)
	}
	from = r.End(own)
	box := r.Parent(own)
	for box != layout.Root && (r.CharsBetween(from, r.End(box)) < leastChars || r.isToolbar(from, r.End(box))) {
		box = r.Parent(box)
	}
	meaning, _ := layout.Meaning(r.TextAt(label))
	rank := r.rankOf(label)
	for _, run := range r.Runs()[r.RunsBefore(from):r.RunsBefore(r.End(box))] {
		at := int(run.At)
		isAfterList := rank < 7 && r.rankOf(at) <= rank && r.Closest(r.WordsBefore(at), "li") >= from
		if !run.NewLine && !run.AfterBreak || r.CharsBetween(from, at) < leastChars/2 && !isAfterList {
			continue
		}
		if r.endsSection(at, meaning, rank) {
			return from, r.Box(at, from)
		}
	}
	return from, r.End(box)
}

// isToolbar reports whether all the texts in a range are a few words: "1x", "Metric", "Print".
func (r *Reading) isToolbar(from, to int) bool {
	runs := r.Runs()[r.RunsBefore(from):r.RunsBefore(to)]
	return !slices.ContainsFunc(runs, func(run layout.Run) bool {
		return r.Closest(int(run.At), "li", "tr", "p") >= from && r.Within(int(run.At))&(layout.IsButton|layout.Unseen) == 0 || len(run.Text) > longestLabel
	}) && len(runs) < 12
}

// rankOf returns the level of the heading that text i is in, or 7.
func (r *Reading) rankOf(i int) int {
	if tag := r.Tag(r.Source(i, layout.IsHeading)); len(tag) == 2 && tag[0] == 'h' {
		return int(tag[1] - '0')
	}
	return 7
}

func (r *Reading) endsSection(i int, meaning string, rank int) bool {
	own := r.rankOf(i)
	if own < rank {
		return true
	}
	text := r.TextAt(i)
	if len(text) > longestLabel || own == 7 && (r.Closest(i, "li") != layout.Root || r.weightOf(i) < byPair) {
		return false
	}
	other, whole := layout.Meaning(text)
	if other == meaning && other != "" {
		return false // "Step 2"
	}
	if whole && (own < 7 || want{meaning: other}.is("many") || other == "note") {
		return true
	}
	// "For the sauce" heads a group, if its list looks like the one before.
	return own == rank && own < 7 && !r.continuesList(i)
}

// continuesList reports whether the texts on both sides of a heading stand alike in lists.
func (r *Reading) continuesList(heading int) bool {
	before, after := r.Closest(r.WordsBefore(heading), "li"), r.Closest(r.WordsAfter(heading), "li")
	return before != layout.Root && after != layout.Root && r.Outline(before) == r.Outline(after) && r.Tag(r.Parent(before)) == r.Tag(r.Parent(after)) &&
		r.Attr(before, "class") != ""
}

// itemsIn returns the list that best fills a range: its <li> or rows, the tags
// that repeat there, or its lines.
func (r *Reading) itemsIn(from, to int, w want) (best value) {
	families := map[uint32]*value{}
	var order []uint32
	add := func(family uint32, text string, at learn.Spot) {
		if families[family] == nil {
			families[family], order = new(value), append(order, family)
		}
		if text = withoutMarker(text); !layout.IsPunctuation(text) && !r.headsGroup(text, at) {
			families[family].add(text, at)
		}
	}
	for i := from; i < to; i++ {
		switch {
		case r.Within(i)&(layout.IsHeading|layout.IsButton|layout.IsInert) != 0 || r.IsTag(i) && r.Hints(i)&layout.Zones&^layout.SaysAside != 0 && r.Zone(i) != 0 && r.End(i) < to:
			i = r.End(i) - 1
		case r.isItem(i):
			add(r.familyOf(i), r.itemText(i), learn.Spot{From: i + 1, To: r.End(i)})
			i = r.End(i) - 1
		case r.IsTag(i) && r.isLeafBlock(i) && r.End(i) <= to:
			lines := r.linesOf(i)
			for n, text := range lines.texts {
				add(r.familyOf(i), text, lines.spots[n])
			}
			i = r.End(i) - 1
		case r.TextAt(i) != "":
			end := r.lineEnd(i, to)
			add(r.familyOf(i), r.Doc.Visible(i, end), learn.Spot{From: i, To: end})
			i = end - 1
		}
	}
	most := 0.0
	for n, family := range order {
		v := families[family]
		if len(v.texts) == 0 {
			continue
		}
		v.dropCopy()
		size := 0.0
		for _, text := range v.texts {
			size += min(float64(len(text)), w.usualItem())
		}
		if r.Is(v.spots[0].From-1, "li", "tr") {
			size *= 2
		}
		if fit := w.fitsAsList(v.texts); size*fit*fit*fit/(1+0.15*float64(n)) > most {
			best, most = *v, size*fit*fit*fit/(1+0.15*float64(n))
		}
	}
	return best
}

// familyOf is equal for the items of a list, also in groups at different depths.
func (r *Reading) familyOf(i int) uint32 {
	if parent := r.Parent(i); r.Is(i, "li") && parent != layout.Root {
		return layout.Mix(r.Outline(i).Kind, uint32(r.Doc.Elements[parent].Code))
	}
	return r.Outline(i).Kind
}

// withoutMarker takes off a bullet, a check box or "Step 2".
func withoutMarker(text string) string {
	text = strings.TrimLeft(text, "▢☐□•·– ")
	word, rest, _ := strings.Cut(text, " ")
	if after := strings.TrimLeft(rest, "0123456789"); after != rest && len(after) > longestLabel/2 && layout.Means(word, "instructions") {
		return strings.TrimLeft(after, ".:) ")
	}
	return text
}

// usualItem is the length beyond which an item says no more for its list.
func (w want) usualItem() float64 {
	if w.is("prose") {
		return longestFact
	}
	return 25
}

// isItem reports whether tag i is one item of a list: an <li> or a row with no
// list in it, or a box whose short lines are read across, as an amount and a name are.
func (r *Reading) isItem(i int) bool {
	if !r.IsTag(i) || r.Chars(i) == 0 {
		return false
	}
	if r.Is(i, "li", "tr") {
		for inner := range r.Tags(i, "li", "tr") {
			if 2*r.Chars(r.Parent(inner)) > r.Chars(i) {
				return false
			}
		}
		return true
	}
	const shortestName = 3
	runs := r.RunsIn(i)
	if lines := r.Lines(i); lines < 2 || lines > 4 || r.Chars(i) > 2*longestLabel || r.Is(i, "ul", "ol", "table", "tbody") {
		return false
	}
	first, _ := r.BlockRange(i)
	amount := r.Blocks()[first]
	last := runs[len(runs)-1]
	return amount.Chars() <= 4*shortestName && lexicon.HasDigit(runs[0].Text) && lexicon.HasLetter(last.Text) || lexicon.HasDigit(last.Text) && len(last.Text) <= 4*shortestName && r.Lines(i) == 2
}

// itemText leaves out the number or the heading that an item starts with.
func (r *Reading) itemText(i int) string {
	runs := r.RunsIn(i)
	if len(runs) > 1 && runs[1].NewLine && r.Chars(i) > 2*longestLabel/3 && isStepNumber(runs[0].Text) {
		return r.Doc.Visible(int(runs[1].At), r.End(i))
	}
	return r.Text(i)
}

func isStepNumber(text string) bool {
	return lexicon.HasDigit(text) && len(text) < 12 && (!lexicon.HasLetter(text) || layout.Means(strings.Trim(text, "0123456789.:/ "), "instructions"))
}

// headsGroup knows "For the sauce:" among the items.
func (r *Reading) headsGroup(text string, at learn.Spot) bool {
	if len(text) > longestLabel {
		return false
	}
	runs := r.Runs()[r.RunsBefore(at.From):r.RunsBefore(at.To)]
	isBold := len(runs) == 1 && r.Closest(int(runs[0].At), "b", "strong", "u", "th", "h2", "h3", "h4", "h5", "h6") >= at.From-2 && !lexicon.HasDigit(text)
	return layout.EndsWithColon(text) || isBold || isStepNumber(text)
}

func (r *Reading) isLeafBlock(i int) bool {
	if !r.Doc.Elements[i].BreaksWords() || r.Lines(i) != 1 {
		return false
	}
	for range r.Tags(i, "li", "tr", "h2", "h3", "h4", "h5", "h6", "button") {
		return false
	}
	return true
}

// linesOf parts a block at its <br>.
func (r *Reading) linesOf(block int) (v value) {
	runs := r.RunsIn(block)
	if !slices.ContainsFunc(runs[1:], func(run layout.Run) bool { return run.AfterBreak }) {
		v.add(r.Text(block), learn.Spot{From: block + 1, To: r.End(block)})
		return v
	}
	for n, run := range runs {
		if at := int(run.At); n == 0 || run.AfterBreak {
			end := r.lineEnd(at, r.End(block))
			v.add(r.Doc.Visible(at, end), learn.Spot{From: at, To: end})
		}
	}
	return v
}

// lineEnd returns the element after the last text on the line of text i.
func (r *Reading) lineEnd(i, limit int) int {
	runs := r.Runs()[r.RunsBefore(i):r.RunsBefore(limit)]
	n := 1
	for n < len(runs) && !runs[n].NewLine && !runs[n].AfterBreak {
		n++
	}
	return r.RunEnd(int(runs[n-1].At))
}
