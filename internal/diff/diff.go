// Package diff aligns the elements of two pages.
//
// lcs.go finds a shortest edit, large.go a good one where that would take too
// long, and slide.go picks the most readable among edits of one length.
// guess.go turns the differences into a template.
package diff

import (
	"iter"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
)

// An Op says which of the pages have a run. Its value is the run's sign.
type Op byte

// The kinds of run.
const (
	Equal   Op = ' '
	Removed Op = '-' // only in A
	Added   Op = '+' // only in B
)

// A Run is the elements from A0 up to A1 in one page and from B0 up to B1 in
// the other. In the page that lacks them, the range is empty and marks the place.
type Run struct {
	Op             Op
	A0, A1, B0, B1 int
}

// An Alignment covers both pages with runs, in order. Between two equal runs
// stand a removed run, an added run, or both in that order.
type Alignment struct {
	Runs []Run
	// Minimal says that no alignment removes and adds fewer elements. It is
	// false only past MaxPairs.
	Minimal bool
}

// MaxPairs bounds the work for a minimal alignment: it is the most that the
// two pages' numbers of elements may multiply to. What they share at the start
// and end does not count, nor does an element that only one of them has.
const MaxPairs = 100_000 * 100_000

// Options say what makes two elements equal.
type Options struct {
	// Attributes makes tags differ by their attributes, in whatever order.
	Attributes bool
}

// Align compares two pages as the matcher would.
func Align(a, b *element.Doc, options Options) Alignment {
	return align(a, b, options, MaxPairs)
}

func align(a, b *element.Doc, options Options, maxPairs int64) Alignment {
	numbers := numbering{options: options, tags: map[string]int32{}, texts: map[string]int32{}}
	x, y := numbers.side(a), numbers.side(b)
	minimal := markChanges(x, y, len(numbers.tags)+len(numbers.texts), maxPairs)
	x.slide(y)
	y.slide(x)
	return Alignment{runs(x.changed, y.changed), minimal}
}

// Differs reports whether anything is removed or added.
func (al Alignment) Differs() bool {
	return slices.ContainsFunc(al.Runs, func(run Run) bool { return run.Op != Equal })
}

// A Section is all that differs between two equal runs.
type Section struct{ A0, A1, B0, B1 int }

// Sections returns the differences, with a removed run and the added run after
// it as one.
func (al Alignment) Sections() []Section {
	var sections []Section
	for i, run := range al.Runs {
		switch {
		case run.Op == Equal:
		case i > 0 && al.Runs[i-1].Op == Removed:
			sections[len(sections)-1].B1 = run.B1
		default:
			sections = append(sections, Section{run.A0, run.A1, run.B0, run.B1})
		}
	}
	return sections
}

// Lines yields the elements of both pages merged, each spelled as by Line.
func (al Alignment) Lines(a, b *element.Doc, options Options) iter.Seq2[Op, string] {
	return func(yield func(Op, string) bool) {
		for _, run := range al.Runs {
			doc, from, to := a, run.A0, run.A1
			if run.Op == Added {
				doc, from, to = b, run.B0, run.B1
			}
			for i := from; i < to; i++ {
				if !yield(run.Op, Line(doc, i, options)) {
					return
				}
			}
		}
	}
}

// Line spells what is compared of element i, on one line.
func Line(doc *element.Doc, i int, options Options) string {
	if !hasAttributes(doc, i, options) {
		return doc.Key(i)
	}
	return "<" + doc.Name(i) + strings.Join(attributes(doc, i), "") + ">"
}

func hasAttributes(doc *element.Doc, i int, options Options) bool {
	code := doc.Elements[i].Code
	return options.Attributes && code.IsStart() && code != element.Comment && code != element.Doctype
}

var escapeValue = strings.NewReplacer(`"`, "&quot;", "&quot;", "&amp;quot;", "&#", "&amp;#", "&amp;", "&amp;amp;", "\n", "&#10;", "\r", "&#13;")

func attributes(doc *element.Doc, i int) []string {
	var list []string
	for name, value := range doc.Attrs(i) {
		list = append(list, " "+name+`="`+escapeValue.Replace(value)+`"`)
	}
	return list
}

// A side is one page under comparison.
type side struct {
	doc     *element.Doc
	ids     []int32 // equal for equal elements
	changed []bool
}

// A numbering keeps tags apart from texts, since a text can read "<b>".
type numbering struct {
	options     Options
	tags, texts map[string]int32
}

func (n numbering) side(doc *element.Doc) side {
	ids := make([]int32, doc.Len())
	for i, e := range doc.Elements {
		known, key := n.tags, ""
		switch {
		case e.IsText():
			known, key = n.texts, doc.Text(i)
		case hasAttributes(doc, i, n.options):
			list := attributes(doc, i)
			slices.Sort(list)
			key = doc.Name(i) + strings.Join(list, "")
		default:
			key = doc.Name(i)
		}
		id, ok := known[key]
		if !ok {
			id = int32(len(n.tags) + len(n.texts))
			known[key] = id
		}
		ids[i] = id
	}
	return side{doc, ids, make([]bool, len(ids))}
}

func runs(changedA, changedB []bool) []Run {
	var list []Run
	i, j := 0, 0
	add := func(op Op, toA, toB int) {
		if toA > i || toB > j {
			list = append(list, Run{op, i, toA, j, toB})
		}
		i, j = toA, toB
	}
	for i < len(changedA) || j < len(changedB) {
		add(Removed, skipChanged(changedA, i), j)
		add(Added, i, skipChanged(changedB, j))
		n := 0
		for i+n < len(changedA) && j+n < len(changedB) && !changedA[i+n] && !changedB[j+n] {
			n++
		}
		add(Equal, i+n, j+n)
	}
	return list
}

func skipChanged(changed []bool, i int) int {
	for i < len(changed) && changed[i] {
		i++
	}
	return i
}
