package induce

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/syntax"
)

// A field is one column of a scope.
type field struct {
	// scope is nil for a cell that is taken whole.
	scope *scope
	// ways are tried in order: a later one serves the units that the earlier miss.
	ways []*way
	// cells has an entry for each unit.
	cells []cell
	// spots are those that the ways were proposed for.
	spots []*spot
	// list is set for a field that is the items of a container.
	list *list
	// paths are set for a field of embedded data, and tried in order. many says
	// that it has several values, and linked that they are addresses.
	paths        []string
	many, linked bool

	// label is what the page calls it, and role how surely.
	label string
	role  role
	// sub strips the fixed prefix and suffix.
	sub, prefix, suffix string
	form                *layout.Form
	// convert is the type that the template gives it, or "".
	convert string

	name  string
	named nameSource
	// otherNames serve where a better field has the name, and foundAs is the one
	// that it had before it was asked for by another.
	otherNames []string
	foundAs    string
	// plays is its role in a record, or "".
	plays string
	traits
	headline bool
	// echoes counts the copies of it that were dropped.
	echoes int
	score  float64
	// position orders the fields as the page does.
	position int
}

// A cell is what the matcher bound in one unit.
type cell struct {
	values []string
	// ranges holds the elements of each binding, with or without a value.
	ranges [][2]int
}

func (c cell) filled() bool { return len(c.values) > 0 }

func (c cell) bound() bool { return len(c.ranges) > 0 }

func (f *field) filled() int { return countIf(f.cells, cell.filled) }

func (f *field) values() (all []string) {
	for _, c := range f.cells {
		all = append(all, c.values...)
	}
	return all
}

func (f *field) isList() bool {
	return f.list != nil || f.many || slices.ContainsFunc(f.ways, func(w *way) bool { return w.repeat != nil })
}

func (f *field) attr() string {
	if f.ways[0].take != takeAttr {
		return ""
	}
	return f.ways[0].arg
}

func (f *field) isAddress() bool {
	return f.linked || f.attr() == "href" || f.attr() != "" && (f.name == "image" || f.foundAs == "image")
}

// varies reports whether two units differ in the field.
func (f *field) varies() bool {
	first := f.cells[max(slices.IndexFunc(f.cells, cell.filled), 0)]
	return slices.ContainsFunc(f.cells, func(c cell) bool { return c.filled() && !slices.Equal(c.values, first.values) })
}

// absorb makes another field's ways the fallbacks of this one's.
func (f *field) absorb(other *field) {
	f.ways, f.convert = append(f.ways, other.ways...), cmp.Or(f.convert, other.convert)
	for _, p := range other.spots {
		if !f.cells[p.unit.index].filled() {
			f.spots = append(f.spots, p)
		}
	}
	for i, c := range other.cells {
		if !f.cells[i].filled() {
			f.cells[i] = c
		}
	}
}

// A budget is how many more elements learning may pass over. It counts work,
// not time, so that a slow machine learns the same template.
type budget struct {
	left int
	// done is closed when the work is no longer wanted.
	done <-chan struct{}
}

// spend takes work from the budget, and reports whether it has run out.
func (b *budget) spend(elements int) bool {
	select {
	case <-b.done:
		b.left = -1
	default:
		b.left -= elements
	}
	return b.left < 0
}

// probe is the name that a pattern on trial binds.
const probe = "value"

// try runs a pattern on every unit with the real matcher. It returns nil once
// the budget is spent. opening is the text that the pattern starts at, or "".
func (s *scope) try(pattern []*syntax.Node, opening string) []cell {
	if s.work.spend(0) {
		return nil
	}
	program, err := match.Compile(&syntax.Template{Nodes: pattern}, match.Limits{})
	if err != nil || !canSpell(pattern) {
		return nil
	}
	cells := make([]cell, len(s.units))
	for i, u := range s.units {
		s.work.spend(u.view.Len() + trialOverhead)
		var sure bool
		if cells[i], sure = u.bindNear(program, opening); !sure {
			cells[i] = bind(program, u.view, u.lo)
		}
	}
	return cells
}

// bindNear spares a long page the search for a label, by matching just from
// where that first stands. It is not sure where the rest of the page may matter.
func (u *unit) bindNear(program *match.Program, opening string) (c cell, sure bool) {
	if opening == "" || u.root >= 0 || u.hi < 4*maxSection {
		return c, false
	}
	first, ok := u.firsts[opening]
	if !ok {
		return c, true
	}
	from, to := max(first-1, 0), min(first+maxSection, u.hi)
	if c = bind(program, u.Doc.Slice(from, to), from); !c.bound() {
		return c, false
	}
	r := c.ranges[len(c.ranges)-1]
	return c, r[1] < to-maxGap && r[0] < r[1] && r[1] <= u.End(u.Parent(r[0]))
}

// bind matches a stretch of a page that starts at an offset.
func bind(program *match.Program, view *element.Doc, offset int) (c cell) {
	// Only a directive can fail, and a trial has none.
	result, _ := program.Match(view, match.Options{Bindings: true})
	for _, m := range result.Matches {
		for _, b := range m.Bindings {
			c.ranges = append(c.ranges, [2]int{offset + b.From, offset + b.To})
			if value, ok := b.Value.(string); ok && !layout.IsPunctuation(value) {
				c.values = append(c.values, value)
			}
		}
	}
	return c
}

// canSpell reports whether a pattern's tags would be read back as tags. A page
// is free to have one called <optional>.
func canSpell(pattern []*syntax.Node) bool {
	ok := true
	syntax.Walk(pattern, func(n *syntax.Node) bool {
		if n.Op == syntax.OpTag && element.CodeOf(n.Tag).StartTag() == element.Other {
			t, err := syntax.Parse("", "<"+n.Tag+">")
			ok = ok && err == nil && len(t.Warnings) == 0 && len(t.Nodes) == 1 && t.Nodes[0].Tag == n.Tag
		}
		return ok
	})
	return ok
}
