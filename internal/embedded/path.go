package embedded

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
)

// maxPath is the longest path, in bytes.
const maxPath = 2000

// A Path is a query of RFC 9535. It may also start with "@", the current item.
//
// The library parses it and tests its filters. The steps are taken here, since
// its own walk loses the order of keys and has no bound.
type Path struct {
	segments []*spec.Segment
	relative bool
	// testsRoot says that a filter may refer to the root.
	testsRoot bool
}

var pathParser = sync.OnceValue(func() *jsonpath.Parser { return jsonpath.NewParser() })

// ParsePath reads a path. An error gives the position of the mistake.
func ParsePath(text string) (*Path, error) {
	text = strings.TrimSpace(text)
	switch {
	case len(text) > maxPath:
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", maxPath)
	case text == "" || text[0] != '$' && text[0] != '@':
		return nil, errors.New("it starts with neither $ nor @")
	}
	parsed, err := pathParser().Parse("$" + text[1:])
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "jsonpath: "))
	}
	return &Path{parsed.Query().Segments(), text[0] == '@', strings.Contains(text[1:], "$")}, nil
}

// Relative reports whether the path starts at the current item.
func (p *Path) Relative() bool { return p.relative }

// LastKey returns the last name that the path asks for, or "".
func (p *Path) LastKey() string {
	for _, segment := range slices.Backward(p.segments) {
		if name, ok := onlyName(segment); ok {
			return name
		}
	}
	return ""
}

// ErrCostly is the error of a path that visits the same values over and over.
var ErrCostly = errors.New("the path takes too many steps on this page: use fewer .. in it")

// A Query runs paths on one page's data. It is not safe for concurrent use.
type Query struct {
	data *Data
	// plain holds arrays and objects in the form that filters take.
	plain   map[*Value]any
	sizes   map[*Value]int
	filters map[*spec.FilterSelector]string // without their strings
	steps   int
}

// Query returns a new query of the data.
func (d *Data) Query() *Query {
	return &Query{data: d, plain: map[*Value]any{}, sizes: map[*Value]int{}, filters: map[*spec.FilterSelector]string{}}
}

// Select returns the values that a path leads to, in the data's order. A
// relative one starts at current, or if that is nil at the root.
func (q *Query) Select(p *Path, current *Value) ([]*Value, error) {
	values, taken, err := q.follow(p, current)
	if err != nil || taken < len(p.segments) {
		return nil, err
	}
	return values, nil
}

// Items is Select for a list. An array that the path names by a key or an index
// stands for its items, since much data has one value or many at the same key.
// An empty list is found too, unless the path ends before it.
func (q *Query) Items(p *Path, current *Value) (items []*Value, found bool, err error) {
	values, taken, err := q.follow(p, current)
	last := len(p.segments) - 1
	named := last < 0 || isSingular(p.segments[last])
	if err != nil || taken <= last {
		return nil, err == nil && taken == last && !named && len(values) > 0 && values[0].Kind() >= Array, err
	}
	for _, v := range values {
		if named && v.Kind() == Array {
			for _, m := range v.members {
				items = append(items, m.value)
			}
		} else if v.Kind() != Null {
			items = append(items, v)
		}
		found = found || v.Kind() != Null
	}
	return items, found, nil
}

func isSingular(s *spec.Segment) bool {
	_, isIndex := s.Selectors()[0].(spec.Index)
	_, isName := s.Selectors()[0].(spec.Name)
	return isName || isIndex && len(s.Selectors()) == 1
}

// along is Select for a trail. One that is too long or too costly leads nowhere.
func (q *Query) along(t Trail) (values []*Value) {
	if p, err := ParsePath(t.String()); err == nil {
		values, _ = q.Select(p, nil)
	}
	return values
}

// An End is where a path stopped.
type End struct {
	// Reached is the part of the path that led to Values, and Next the step that
	// led nowhere from them. Next is "" if the whole path was taken.
	Reached, Next string
	// Key is the name that Next asks for, if it is one.
	Key    string
	Values []*Value
}

// Trace says how far a path gets.
func (q *Query) Trace(p *Path, current *Value) End {
	values, taken, _ := q.follow(p, current)
	end := End{Reached: "$", Values: values}
	if p.relative {
		end.Reached = "@"
	}
	if taken == 0 && (!p.relative || current == nil) {
		end.Values = []*Value{q.data.Root()}
	}
	for _, segment := range p.segments[:taken] {
		end.Reached += spell(segment)
	}
	if taken < len(p.segments) {
		end.Next = spell(p.segments[taken])
		end.Key, _ = onlyName(p.segments[taken])
	}
	return end
}

func onlyName(s *spec.Segment) (string, bool) {
	name, ok := s.Selectors()[0].(spec.Name)
	return string(name), ok && len(s.Selectors()) == 1
}

func spell(s *spec.Segment) string {
	name, ok := onlyName(s)
	switch {
	case !ok:
		return s.String()
	case s.IsDescendant():
		return Step{Kind: AnyDepth, Key: name}.String()
	}
	return Step{Key: name}.String()
}

// follow returns the last values that the path reached, and by how many segments.
func (q *Query) follow(p *Path, current *Value) (values []*Value, taken int, err error) {
	const stepsPerByte, leastSteps = 8, 1 << 20
	q.steps = stepsPerByte*len(q.data.doc.Source) + leastSteps
	values = []*Value{current}
	if !p.relative || current == nil {
		if values, taken = q.start(p); values == nil {
			return nil, 0, nil
		}
	}
	for ; taken < len(p.segments); taken++ {
		var next []*Value
		for _, v := range values {
			next = q.step(next, p, p.segments[taken], v)
		}
		if q.steps < 0 {
			return values, taken, ErrCostly
		}
		if len(next) == 0 {
			break
		}
		values = next
	}
	return values, taken, nil
}

// start reads only the source that the path names first.
func (q *Query) start(p *Path) (values []*Value, taken int) {
	if len(p.segments) > 0 && !p.segments[0].IsDescendant() {
		if name, ok := onlyName(p.segments[0]); ok {
			if source := q.data.Source(name); source != nil {
				return []*Value{source}, 1
			}
			return nil, 0
		}
	}
	return []*Value{q.data.Root()}, 0
}

func (q *Query) step(found []*Value, p *Path, s *spec.Segment, v *Value) []*Value {
	if q.steps -= 1 + v.Len()*len(s.Selectors()); q.steps < 0 || v.Len() == 0 {
		return found
	}
	for _, selector := range s.Selectors() {
		found = q.choose(found, p, selector, v)
	}
	if s.IsDescendant() {
		for _, m := range v.members {
			found = q.step(found, p, s, m.value)
		}
	}
	return found
}

func (q *Query) choose(found []*Value, p *Path, selector spec.Selector, v *Value) []*Value {
	switch selector := selector.(type) {
	case spec.Name:
		if inner := v.Get(string(selector)); inner != nil {
			found = append(found, inner)
		}
	case spec.WildcardSelector:
		found = slices.Grow(found, v.Len())
		for _, m := range v.members {
			found = append(found, m.value)
		}
	case *spec.FilterSelector:
		walks, roots := q.filterCost(selector)
		for _, m := range v.members {
			if walks > 0 {
				q.charge(m.value, walks, roots)
			}
			if q.steps >= 0 && q.passes(p, selector, m.value) {
				found = append(found, m.value)
			}
		}
	default: // an index or a slice, which needs only the array's length
		if v.kind == Array {
			items := make([]any, v.Len())
			for i, m := range v.members {
				items[i] = m.value
			}
			for _, item := range selector.Select(items, nil) {
				found = append(found, item.(*Value))
			}
		}
	}
	return found
}

// filterCost counts the steps in a filter that can visit many values, and its
// queries of the root.
func (q *Query) filterCost(filter *spec.FilterSelector) (walks, roots int) {
	text, known := q.filters[filter]
	if !known {
		text = quotedText().ReplaceAllString(filter.String()[1:], "")
		q.filters[filter] = text
	}
	return strings.Count(text, "..") + strings.Count(text, "*") + strings.Count(text, "?") + strings.Count(text, ":"), strings.Count(text, "$")
}

var quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })

// charge pays ahead for such a filter, since the library cannot be stopped.
func (q *Query) charge(v *Value, walks, roots int) {
	cost := float64(q.sizeOf(v)) * math.Pow(2, float64(walks-1))
	if roots > 0 {
		cost += math.Pow(float64(q.sizeOf(q.data.Root())), float64(min(roots, walks)))
	}
	q.steps -= int(min(cost, float64(q.steps+1)))
}

func (q *Query) sizeOf(v *Value) int {
	size, known := q.sizes[v]
	if !known && v.Len() > 0 {
		for _, m := range v.members {
			size += q.sizeOf(m.value)
		}
		q.sizes[v] = size
	}
	return size + 1
}

func (q *Query) passes(p *Path, filter *spec.FilterSelector, v *Value) (passes bool) {
	// The library panics where the pattern of match or search is a missing
	// value, for which the standard's answer is false.
	defer func() { _ = recover() }()
	var root any
	if p.testsRoot {
		root = q.plainOf(q.data.Root())
	}
	return filter.Eval(q.plainOf(v), root)
}

func (q *Query) plainOf(v *Value) any {
	switch v.Kind() {
	case Null:
		return nil
	case Bool:
		return v.text == "true"
	case Number:
		return json.Number(v.text)
	case String:
		return v.text
	}
	plain, known := q.plain[v]
	if known {
		return plain
	}
	if v.kind == Array {
		items := make([]any, v.Len())
		for i, m := range v.members {
			items[i] = q.plainOf(m.value)
		}
		plain = items
	} else {
		object := make(map[string]any, v.Len())
		for _, m := range v.members {
			object[m.key] = q.plainOf(m.value)
		}
		plain = object
	}
	q.plain[v] = plain
	return plain
}
