package induce

import (
	"cmp"
	"slices"
	"sync"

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
// the budget is spent.
func (s *scope) try(pattern []*syntax.Node) []cell {
	if s.work.spend(0) {
		return nil
	}
	program, err := match.Compile(&syntax.Template{Nodes: pattern}, match.Limits{})
	if err != nil || !canSpell(pattern) {
		return nil
	}
	cells, elements := make([]cell, len(s.units)), 0
	for _, u := range s.units {
		elements += u.view.Len() + trialOverhead
	}
	s.work.spend(elements)
	// Items share their page's Doc, and few elements are not worth a second core.
	if s.depth > 0 || elements < parallelElements {
		for i, u := range s.units {
			cells[i] = u.bind(program)
		}
		return cells
	}
	var group sync.WaitGroup
	for i, u := range s.units {
		group.Go(func() { cells[i] = u.bind(program) })
	}
	group.Wait()
	return cells
}

func (u *unit) bind(program *match.Program) (c cell) {
	// Only a directive can fail, and a trial has none.
	result, _ := program.Match(u.view, match.Options{Bindings: true})
	for _, m := range result.Matches {
		for _, b := range m.Bindings {
			c.ranges = append(c.ranges, [2]int{u.lo + b.From, u.lo + b.To})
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
