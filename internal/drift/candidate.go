package drift

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

// A candidate is a place that holds a value of the field's form.
type candidate struct {
	place
	leaf
	// tail is the text after the colon, where the place begins with its own label.
	tail string
	// label is the key of the text before it, and isLabelled says that this text is surely one.
	label      string
	isLabelled bool
	// isOldLabel says that the old template had that text.
	isOldLabel bool
	// cue is how well its label or its tag names the field.
	cue float64
}

func (c candidate) spot() learn.Spot {
	return learn.Spot{From: c.from, To: c.to, Attr: c.attr, Text: c.tail}
}

func (j *job) candidates(f field, r region, clues clues, q query) (found []candidate) {
	was, language := j.past[f.path].form, r.Language()
	wantsAddress := f.Type == record.URL || f.Kind == record.Followed || was.count > 0 && was.usual() == classAddress
	longest := longestValue
	if f.isTyped() {
		longest = 2 * longestLabel
	}
	isTaken, isPrice := r.takenTest(), f.isPrice(was)
	first := sort.Search(len(r.places), func(i int) bool { return r.places[i].from >= r.from })
	for _, at := range r.places[first:] {
		if at.from >= r.to {
			break
		}
		if isTaken(at) || at.to > r.to || isAddress(at.attr) != wantsAddress || len(at.key) > longest || r.Closest(at.holder, "nav") != layout.Root {
			continue
		}
		if isPrice && lexicon.HasDigit(at.key) && (r.isStruck(at) || r.garbles(f, at)) {
			continue
		}
		c, text := candidate{place: at}, r.readFor(f, at)
		c.label, c.isLabelled = r.labelBefore(at)
		if label, tail, ok := strings.Cut(text, ": "); ok && at.attr == "" && len(label) <= longestLabel && !q.repeats {
			inline := candidate{place: at, tail: tail, label: keyOf(label), isLabelled: true}
			if inline.leaf, ok = f.convert(tail, language); ok && was.resembles(inline.leaf) {
				inline.cue, inline.isOldLabel = clues.affinity(inline.label), slices.Contains(clues.labels[1:], inline.label)
				found = append(found, inline)
				continue
			}
		}
		var ok bool
		if c.leaf, ok = f.convert(text, language); !ok || !was.resembles(c.leaf) || slices.Contains(clues.labels, at.key) {
			continue
		}
		c.cue, c.isOldLabel = r.cue(c, clues, f, q), slices.Contains(clues.labels[1:], c.label)
		found = append(found, c)
	}
	return found
}

// takenTest returns a test for overlap with another field's place. It takes one
// step, since a long list has thousands of them.
func (r region) takenTest() func(place) bool {
	attrs, before := map[int]bool{}, make([]int, r.to-r.from+1)
	for _, at := range r.taken {
		if at.attr != "" {
			attrs[at.from] = true
			continue
		}
		for i := max(at.from, r.from); i < min(at.to, r.to); i++ {
			before[i-r.from+1] = 1
		}
	}
	for i := range before[1:] {
		before[i+1] += before[i]
	}
	return func(at place) bool {
		if at.attr != "" {
			return attrs[at.from]
		}
		return before[min(at.to, r.to)-r.from] > before[at.from-r.from]
	}
}

// labelBefore returns the key of the text before a place, if it is short.
func (r region) labelBefore(at place) (key string, isLabel bool) {
	if at.attr == "content" {
		return "", false
	}
	label := r.WordsBefore(at.from)
	if label < r.from {
		return "", false
	}
	if key = keyOf(r.TextAt(label)); len(key) > longestLabel || layout.LabelAfter(r.TextAt(label)) != "" {
		return "", false
	}
	mark := r.MarkOf(label)
	return key, mark == layout.WithColon || mark == layout.AsTerm && !r.Is(at.holder, "dt", "th")
}

// textAfter returns the next text on a place's line, or "".
func (r region) textAfter(at place) string {
	const reach = 4
	for i := at.to; i < min(r.to, at.to+reach) && !r.Doc.Elements[i].BreaksWords(); i++ {
		if r.key(i, i+1) != "" {
			return r.Doc.Text(i)
		}
	}
	return ""
}

// cue weighs the label before a candidate, the unit in or after a figure, and
// the attributes of the tags around it.
func (r region) cue(c candidate, clues clues, f field, q query) float64 {
	const unit, eachLevel, agreeing = 0.9, 0.9, 0.2
	label := clues.affinity(c.label)
	if after := r.textAfter(c.place); classOf(c.leaf).isFigure() && c.attr == "" {
		words := strings.Join(strings.FieldsFunc(c.place.key, func(r rune) bool { return !unicode.IsLetter(r) }), "")
		label = max(label, unit*clues.affinity(cmp.Or(words, keyOf(after))))
	} else if layout.LabelAfter(after) != "" && c.attr == "" {
		label = max(label, unit*clues.affinity(keyOf(after)))
	}
	const levels = 5
	name, weight := 0.0, 1.0
	for level, tag := 0, c.holder; level < levels && tag >= 0; level, tag = level+1, r.Doc.Parent(tag) {
		// A tag that holds much else names that too.
		if !q.repeats && c.attr == "" && len(r.key(tag, r.Doc.InnerEnd(tag))) > len(c.place.key)+longestLabel/2 {
			break
		}
		name, weight = max(name, weight*clues.naming(r.view, tag, f.inRows())), weight*eachLevel
	}
	return max(label, name) + agreeing*min(label, name)
}
