package pointing

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
)

// Alike returns all places that are to their item what a known value and a
// clicked one are to theirs, in page order, or nil if those two play different
// parts. Where the known value is a whole tag, so are the others, whichever
// piece of one was clicked.
func Alike(p *layout.Page, known, clicked learn.Spot) []learn.Spot {
	x, y := core(p, known), core(p, clicked)
	if x < 0 || y < 0 || known.Attr != clicked.Attr || p.Contains(x, y) || p.Contains(y, x) {
		return nil
	}
	if all := lines(p, p.Ancestor(x, y), known, clicked); all != nil {
		return all
	}
	if tag := filledTag(p, known, x); tag >= 0 {
		list := p.Ancestor(tag, y)
		ours, theirs := lineage(p, list, tag), lineage(p, list, y)
		// One plain text says little about a deeper piece of its neighbour.
		isCompound := tag == x || p.Is(tag, "li")
		if depth := len(ours) - 1; depth < len(theirs) && (isCompound || len(theirs) <= depth+2) {
			if all := between(p, tag, theirs[depth], ""); all != nil {
				return all
			}
		}
	}
	return between(p, x, y, known.Attr)
}

// lines returns what stands between the <br>s of a tag, if two spots are each
// all of such a line, however it is marked up.
func lines(p *layout.Page, tag int, a, b learn.Spot) (all []learn.Spot) {
	line, matched := learn.Spot{From: tag + 1}, 0
	endAt := func(end int) {
		if line.To = end; textOf(p, line) != "" {
			all = append(all, line)
		}
		if Overlap(line, a) && textOf(p, line) == textOf(p, a) || Overlap(line, b) && textOf(p, line) == textOf(p, b) {
			matched++
		}
		line.From = end + 1
	}
	for child := range p.Children(tag) {
		if p.Is(child, "br") {
			endAt(child)
		}
	}
	if endAt(p.End(tag)); matched < 2 {
		return nil
	}
	return all
}

// filledTag returns the innermost tag of which a spot is all the text, or -1.
func filledTag(p *layout.Page, spot learn.Spot, at int) int {
	if p.Doc.Elements[at].IsText() {
		at = p.Parent(at)
	}
	if spot.Attr != "" || at < 0 {
		return -1
	}
	if first, last := texts(p, Whole(p, at)); first < spot.From || last >= spot.To {
		return -1
	}
	return at
}

// A pace is one step down from a list to its values.
type pace struct {
	name    string
	classes []string
	// rank picks one among siblings that fit, and is -1 for all of them.
	rank int
}

// between returns the places in the tag around x and y that are like both.
func between(p *layout.Page, x, y int, attr string) (spots []learn.Spot) {
	list := p.Ancestor(x, y)
	left, right := lineage(p, list, x), lineage(p, list, y)
	places := byWay(p, list, left, right)
	if others := byEnd(p, list, left, right, places); places != nil || slices.Contains(others, x) && slices.Contains(others, y) {
		places = slices.Sorted(slices.Values(append(places, others...)))
	}
	for _, i := range places {
		if attr != "" {
			spots = append(spots, learn.Spot{From: i, To: i + 1, Attr: attr})
		} else if spot := Whole(p, i); textOf(p, spot) != "" {
			spots = append(spots, spot)
		}
	}
	return spots
}

// byEnd looks in the items that have no place yet, since those of one list may
// be of several designs: with a picture, with a film, with neither.
func byEnd(p *layout.Page, list int, left, right, known []int) (places []int) {
	end := commonEnd(p, left, right)
	if end == nil || p.Tag(left[0]) != p.Tag(right[0]) {
		return nil
	}
	for item := range p.Children(list) {
		next, _ := slices.BinarySearch(known, item)
		if p.Tag(item) != p.Tag(left[0]) || next < len(known) && p.Contains(item, known[next]) {
			continue
		}
		for i := item + 1; i < p.End(item); i++ {
			if endsWith(p, i, end) && p.Chars(p.Parent(i)) > 0 {
				places = append(places, i)
				break
			}
		}
	}
	return places
}

// commonEnd returns the last paces of two ways, the innermost first: up to a
// heading or else up to a class that both have. It is nil if there is neither.
func commonEnd(p *layout.Page, left, right []int) (toClass []pace) {
	const mostSteps = 4
	var bare []pace
	for n := 1; n < min(len(left), len(right), mostSteps+1); n++ {
		l, r := left[len(left)-n], right[len(right)-n]
		if p.Tag(l) != p.Tag(r) {
			break
		}
		telling := slices.DeleteFunc(sharedClasses(p, l, r), func(class string) bool { return layout.IsUtility(class) || layout.IsState(class) })
		end := append(slices.Clip(bare), pace{name: p.Tag(l), classes: telling})
		if p.Hints(l)&layout.IsHeading != 0 {
			return end
		}
		if toClass == nil && len(telling) > 0 {
			toClass = end
		}
		bare = append(bare, pace{name: p.Tag(l)})
	}
	return toClass
}

// endsWith reports whether some paces, the innermost first, lead to node i.
func endsWith(p *layout.Page, i int, end []pace) bool {
	for _, step := range end {
		if i == layout.Root || !step.fits(p, i) {
			return false
		}
		i = p.Parent(i)
	}
	return true
}

// byWay follows all ways down from a list that are like two known ones.
func byWay(p *layout.Page, list int, left, right []int) []int {
	if len(left) != len(right) {
		return nil
	}
	places := []int{list}
	for depth, l := range left {
		r := right[depth]
		step := pace{name: p.Tag(l), classes: sharedClasses(p, l, r), rank: -1}
		// Items alternate between classes such as odd and even; what is in them does not.
		unlike := len(step.classes) == 0 && len(classesOf(p, l))+len(classesOf(p, r)) > 0
		if p.Tag(r) != step.name || unlike && (depth > 0 || step.name != "li" && step.name != "tr") {
			return nil
		}
		if depth == 0 && slices.ContainsFunc(left[1:], func(i int) bool { return len(classesOf(p, i)) > 0 }) {
			step.classes = nil // the classes inside say enough, and the first two items may be special
		} else if depth == 0 {
			step.classes = sharedBetween(p, step, min(l, r), max(l, r))
		}
		if n := step.rankOf(p, l); depth > 0 && n == step.rankOf(p, r) {
			step.rank = n
		} else if step.name == "td" && len(step.classes) == 0 && depth > 0 {
			return nil // another column
		}
		places = step.from(p, places)
	}
	return places
}

func sharedClasses(p *layout.Page, a, b int) []string {
	theirs := classesOf(p, b)
	return slices.DeleteFunc(classesOf(p, a), func(class string) bool { return !slices.Contains(theirs, class) })
}

// sharedBetween returns the classes of a pace that the items between two have
// too: two odd rows stand for the even ones as well.
func sharedBetween(p *layout.Page, step pace, first, last int) []string {
	for i := range p.Children(p.Parent(first)) {
		if first < i && i < last && p.Tag(i) == step.name {
			step.classes = slices.DeleteFunc(step.classes, func(class string) bool { return !p.Doc.HasClasses(i, []string{class}) })
		}
	}
	return step.classes
}

// fitting returns the children of a tag that the pace could lead to.
func (step pace) fitting(p *layout.Page, parent int) []int {
	return slices.DeleteFunc(slices.Collect(p.Children(parent)), func(i int) bool { return !step.fits(p, i) })
}

func (step pace) fits(p *layout.Page, i int) bool {
	if step.name == "" {
		return p.IsText(i)
	}
	return p.Tag(i) == step.name && (len(step.classes) == 0 || p.Doc.HasClasses(i, step.classes))
}

func (step pace) rankOf(p *layout.Page, i int) int {
	return slices.Index(step.fitting(p, p.Parent(i)), i)
}

func (step pace) from(p *layout.Page, parents []int) (places []int) {
	for _, parent := range parents {
		fitting := step.fitting(p, parent)
		if step.rank < 0 {
			places = append(places, fitting...)
		} else if step.rank < len(fitting) {
			places = append(places, fitting[step.rank])
		}
	}
	return places
}

// Namesakes returns the tags that have the name and classes of the one around a spot.
func Namesakes(p *layout.Page, spot learn.Spot) (tags []int) {
	own := spot.From
	if p.Doc.Elements[own].IsText() {
		own = max(p.Parent(own), 0)
	}
	classes := classesOf(p, own)
	for i, e := range p.Doc.Elements {
		if e.IsStart() && e.Code == p.Doc.Elements[own].Code && slices.Equal(classesOf(p, i), classes) {
			tags = append(tags, i)
		}
	}
	return tags
}

func classesOf(p *layout.Page, i int) []string {
	if !p.IsTag(i) {
		return nil
	}
	return element.Classes(p.Attr(i, "class"))
}

// InOneList reports whether a click that looks like a field's values may be an
// item beside them. Cells of one row, and values under two labels, are not. Of a
// list's items only the first has the label before it.
func InOneList(p *layout.Page, known []learn.Spot, clicked learn.Spot) bool {
	a, b := known[0].From, clicked.From
	later := labelOf(p, max(a, b))
	sharesRow := func(s learn.Spot) bool { return p.Is(p.Ancestor(s.From, b), "tr") }
	return (later == "" || later == labelOf(p, min(a, b))) && !slices.ContainsFunc(known, sharesRow)
}

// CouldStandFor reports whether a text is written like another page's value, and
// is not under a label which that page has for something else.
func CouldStandFor(ours *layout.Page, i int, theirs *layout.Page, value learn.Spot) bool {
	text := ours.Text(i)
	if record.GuessType([]string{text}) != record.GuessType([]string{textOf(theirs, value)}) || layout.EndsWithColon(text) {
		return false
	}
	label := labelOf(ours, i)
	return label == "" || label == labelOf(theirs, value.From) ||
		!slices.ContainsFunc(theirs.Runs(), func(run layout.Run) bool { return run.Text == label })
}
