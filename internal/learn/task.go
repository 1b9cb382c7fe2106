package learn

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A task is the learning of one field.
type task struct {
	name, path string
	words      []string // of the name
	kind       record.Kind
	keep       syntax.Binding
	options    Options
	// isInner says that the pages are the blocks of a list.
	isInner bool
	// isPointed says that examples are clicks, which may be on any items of a list.
	isPointed bool

	lessons []lesson
	others  []*Page // pages about which the examples say nothing
	pages   []*Page // some of both
	// data holds the folded values of all fields, which make poor anchors.
	data           map[string]bool
	exampleLetters []string
	selectors      map[place][]selector
	lookups        map[lookup]*want
	loopsByTag     map[place][]loop
	spelled        map[label][]label
	labelsOn       map[*Page][]int
	problems       []Problem
	// omitted names the tags that interrupt the examples' passages.
	omitted []string
}

// A lesson is what an example says of the field on one page.
type lesson struct {
	page  *Page
	value any
	// wants holds the values that are on the page; none if the page lacks the field.
	wants []*want
	// unplaced counts the items of a list that are not on the page.
	unplaced int
	rows     int // for a list of objects, how many are on the page
}

func (l lesson) shows() bool { return l.wants != nil || l.rows > 0 }

type place struct {
	page    *Page
	element int
}

// A solution is what was learned for a field.
type solution struct {
	// patterns are the bodies of its segments, in order.
	patterns [][]*syntax.Node
	// spares counts the last of them, which no example needs.
	spares   int
	score    float64
	lost     []string // paths inside the field
	problems []Problem
}

func newTask(name, path string, sheets []sheet, options Options) (*task, error) {
	t := &task{
		name: name, path: path, words: lexicon.NameWords(name), keep: options.Keep[path], options: options,
		data: map[string]bool{}, selectors: map[place][]selector{}, loopsByTag: map[place][]loop{}, lookups: map[lookup]*want{},
		spelled: map[label][]label{}, labelsOn: map[*Page][]int{},
	}
	t.keep.Name, t.keep.Attr = "", ""
	if len(t.keep.Names()) > 0 { // the expression's groups are other fields
		t.keep.Regex = ""
	}
	for _, s := range spread(sheets, mostOtherPages) {
		t.pages = append(t.pages, s.page)
	}
	var first *lesson
	for _, s := range sheets {
		t.noteData(s.fields)
		value, said := s.fields.Get(name)
		if !said {
			t.others = append(t.others, s.page)
			continue
		}
		t.lessons = append(t.lessons, lesson{page: s.page, value: value})
		if record.Absent(value) {
			continue
		}
		kind, err := t.inspect(value, s.page)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s in the example for %s: %w", path, s.page.Source, err)
		case first == nil:
			first, t.kind = &t.lessons[len(t.lessons)-1], kind
		case kind == record.Scalar && t.kind == record.List || kind == record.List && t.kind == record.Scalar:
			t.kind = record.List // one value is a short list
		case kind != t.kind:
			return nil, fmt.Errorf("%s has one shape in the example for %s and another in that for %s", path, first.page.Source, s.page.Source)
		}
	}
	t.others, t.isPointed = spread(t.others, mostOtherPages), t.isPointed && !options.Gapless
	return t, nil
}

// inspect returns the kind of a value, and takes the field's type from it.
func (t *task) inspect(value any, p *Page) (record.Kind, error) {
	switch value := value.(type) {
	case record.Object:
		t.isPointed = t.isPointed || slices.ContainsFunc(value, func(field record.Field) bool { _, ok := field.Value.(Spot); return ok })
		return record.Keyed, nil
	case []any:
		kind := record.Scalar
		for _, item := range value {
			if record.Absent(item) {
				continue
			}
			of, err := t.inspect(item, p)
			if err != nil {
				return 0, err
			}
			next := map[record.Kind]record.Kind{record.Scalar: record.List, record.Keyed: record.Objects}[of]
			if next == record.Scalar || kind != record.Scalar && kind != next {
				return 0, errors.New("a list must hold only values or only objects")
			}
			kind = next
		}
		return kind, nil
	case Spot:
		t.isPointed = true
		from, to := value.From-p.offset, value.To-p.offset
		if !p.isPart && (from < 0 || from >= p.Len() || value.Attr == "" && (to <= from || to > p.Len())) {
			return 0, fmt.Errorf("elements %d to %d are not on the page", from, to)
		}
	}
	t.takeType(value)
	return record.Scalar, nil
}

func (t *task) takeType(value any) {
	switch value.(type) {
	case json.Number:
		t.keep.Type = cmp.Or(t.keep.Type, record.Number.String())
	case money.Price:
		t.keep.Type = cmp.Or(t.keep.Type, record.Price.String())
	}
}

func (t *task) noteData(value any) {
	switch value := value.(type) {
	case string:
		t.data[fold(value)] = true
	case []any:
		for _, item := range value {
			t.noteData(item)
		}
	case record.Object:
		for _, field := range value {
			t.noteData(field.Value)
		}
	}
}

func (t *task) solve() solution {
	var s solution
	switch t.kind {
	case record.Objects, record.Keyed:
		s = t.solveRows()
	case record.List:
		t.locateAll()
		s = t.solveList()
	default:
		t.locateAll()
		s = t.solveScalar()
	}
	s.problems = append(t.problems, s.problems...)
	return s
}

// locateAll looks up the example values. A page that has none of its values
// teaches nothing, and joins the others.
func (t *task) locateAll() {
	for i := range t.lessons {
		l := &t.lessons[i]
		for _, item := range items(l.value) {
			if w := t.lookUp(l.page, t.path, item); len(w.spots) > 0 {
				l.wants = append(l.wants, w)
			} else {
				l.unplaced++
				t.notOnPage(l.page, t.path, w)
			}
		}
		if !slices.ContainsFunc(l.wants, func(w *want) bool { return w.to == 0 }) { // clicks come in any order
			slices.SortStableFunc(l.wants, func(a, b *want) int { return a.from - b.from })
		}
	}
	t.lessons = slices.DeleteFunc(t.lessons, func(l lesson) bool {
		void := l.wants == nil && !record.Absent(l.value)
		if void {
			t.others = append(t.others, l.page)
		}
		return void
	})
	t.others = spread(t.others, mostOtherPages)
}

// items returns the values of a list, or a value as a list, without absent ones.
func items(value any) []any {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	list = slices.DeleteFunc(slices.Clone(list), record.Absent)
	return list[:min(len(list), mostItems)]
}

// positives returns the lessons that show a value.
func (t *task) positives() []lesson {
	return slices.DeleteFunc(slices.Clone(t.lessons), func(l lesson) bool { return l.wants == nil })
}

// spread returns at most n evenly spaced items, the first among them.
func spread[T any](all []T, n int) []T {
	if len(all) <= n {
		return all
	}
	some := make([]T, n)
	for i := range some {
		some[i] = all[i*(len(all)-1)/max(n-1, 1)]
	}
	return some
}

// cheapest sorts by cost, keeping the order of equals, and returns the first n.
func cheapest[T any](all []T, n int, cost func(T) float64) []T {
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(cost(a), cost(b)) })
	return all[:min(n, len(all))]
}
