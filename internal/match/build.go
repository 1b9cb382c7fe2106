package match

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// maxWarnings is how many a page gives before the rest are only counted.
const maxWarnings = 10

// A builder turns the events of a match into a record.
type builder struct {
	*machine
	reader       reader
	skipRecords  bool
	keepBindings bool
	onBinding    func(*element.Doc, Binding)

	bindings []Binding
	slots    []slot // of each object being built, outermost first
	object   int    // where the innermost one starts in slots
	item     int
	opened   []opening
	// boundData says that a path has found something.
	boundData bool

	warnings     []string
	moreWarnings int
}

// A slot collects the value of one column.
type slot struct {
	place int // of the target that filled it, or 0
	value any
	list  []any
	keyed record.Object
	keys  map[string]int
	// settled says that an earlier segment of the current search added to it.
	settled bool
}

// An opening is a step whose opClose is still to come.
type opening struct {
	pos          int32
	object, item int
}

func (b *builder) match(root *scope, hits []hit) Match {
	b.bindings, b.slots = nil, b.slots[:0]
	b.begin(root)
	b.replay(hits)
	start, end := extent(hits)
	return Match{From: int(start), To: int(end), Fields: b.finish(root), Bindings: b.bindings}
}

func (b *builder) begin(s *scope) {
	b.object = len(b.slots)
	b.slots = append(b.slots, make([]slot, len(s.columns))...)
}

func (b *builder) finish(s *scope) record.Object {
	object := make(record.Object, len(s.columns))
	for i, c := range s.columns {
		slot := &b.slots[b.object+i]
		object[i] = record.Field{Name: c.name, Value: slot.value}
		switch {
		case c.kind == record.Keyed && slot.keyed == nil:
			object[i].Value = record.Object{}
		case c.kind == record.Keyed:
			object[i].Value = slot.keyed
		case c.kind != record.Scalar && slot.list == nil:
			object[i].Value = []any{}
		case c.kind != record.Scalar:
			object[i].Value = slot.list
		}
	}
	b.slots = b.slots[:b.object]
	return object
}

// replay fills the current object from the parts of one search. Under a repeat
// all places of a name share one list, so there it takes more than their order
// to make a later segment a fallback.
func (b *builder) replay(hits []hit) {
	if len(hits) == 1 {
		b.replayHit(hits[0])
		return
	}
	before := slices.Clone(b.slots[b.object:])
	for _, h := range hits {
		b.replayHit(h)
		for i, old := range before {
			slot := &b.slots[b.object+i]
			slot.settled = slot.settled || len(slot.list) > len(old.list) && !record.Absent(slot.list[len(old.list):])
		}
	}
	for i, old := range before {
		b.slots[b.object+i].settled = old.settled
	}
}

func (b *builder) replayHit(h hit) {
	for i := h.first; i < h.last; i++ {
		e := b.trail[i]
		in := &b.insts[e.pc]
		s := in.step
		if in.op == opOpen {
			b.opened = append(b.opened, b.beginItem(s, e.pos))
			continue
		}
		if in.op == opData {
			b.bindData(s, nil, int(e.pos))
			continue
		}
		opened := b.opened[len(b.opened)-1]
		b.opened = b.opened[:len(b.opened)-1]
		switch {
		case s.items != nil:
			b.finishItem(s, opened)
		case s.within != nil:
			outer := len(b.trail)
			if hits, ok := b.locate(s.within, opened.pos, opened.pos, e.pos); ok {
				b.replay(hits)
			}
			b.trail = b.trail[:outer]
		default:
			for _, v := range s.values {
				b.bind(s.node, v, int(opened.pos), int(e.pos))
			}
		}
	}
}

// beginItem starts an object if s is a named repeat, and returns what to go back to.
func (b *builder) beginItem(s *step, pos int32) opening {
	opened := opening{pos, b.object, b.item}
	if s.items != nil {
		slot := &b.slots[b.object+s.items.index]
		b.item = len(slot.list) + len(slot.keyed)
		b.begin(s.items.items)
	}
	return opened
}

func (b *builder) finishItem(s *step, opened opening) {
	item := b.finish(s.items.items)
	b.object, b.item = opened.object, opened.item
	if !b.skipRecords && (s.node.Op != syntax.OpEach || !record.Absent(item)) {
		b.putItem(*s.items, item)
	}
}

func (b *builder) bind(n *syntax.Node, v *value, from, to int) {
	wanted := slices.ContainsFunc(v.outputs, func(out output) bool { return b.accepts(out.target) })
	if !wanted && !b.keepBindings && b.onBinding == nil {
		return
	}
	text := b.reader.text(v, from, to)
	var found []int
	if v.regex != nil {
		found = v.regex.FindStringSubmatchIndex(text)
	}
	for _, out := range v.outputs {
		value, err := b.reader.convert(v, out, text, found, from, to)
		accepted := b.accepts(out.target)
		if err != nil && accepted {
			b.warn(out.path + ": " + err.Error())
		}
		binding := Binding{out.name, out.path, b.item, n, v.Attr, from, to, b.reader.datum, value, v.Converts() || n.Op == syntax.OpData}
		if b.onBinding != nil {
			b.onBinding(b.doc, binding)
		}
		if b.keepBindings {
			b.bindings = append(b.bindings, binding)
		}
		if value == nil || !accepted || b.skipRecords {
			continue
		}
		if slot := b.claim(out.target); out.kind == record.List {
			slot.list = append(slot.list, value)
		} else {
			slot.value = value
		}
	}
}

// accepts reports whether a value from the target would count.
func (b *builder) accepts(t target) bool {
	slot := &b.slots[b.object+t.index]
	switch {
	case slot.settled:
		return false
	case slot.place == 0 || t.place <= slot.place:
		return true
	}
	// Objects without any value leave the field to a later place.
	return t.kind == record.Objects && record.Absent(slot.list)
}

func (b *builder) claim(t target) *slot {
	s := &b.slots[b.object+t.index]
	if s.place != t.place {
		*s = slot{place: t.place}
	}
	return s
}

func (b *builder) putItem(t target, item record.Object) {
	if !b.accepts(t) {
		return
	}
	if t.kind == record.Objects {
		slot := b.claim(t)
		slot.list = append(slot.list, item)
		return
	}
	key, value := plain(item[t.items.byName[t.key]].Value), item[t.items.byName[t.value]].Value
	if key == "" {
		if !record.Absent(value) {
			b.warn(fmt.Sprintf("%s: a value has no %s, and is left out", t.path, t.key))
		}
		return
	}
	slot := b.claim(t)
	switch at, seen := slot.keys[key]; {
	case !seen:
		if slot.keys == nil {
			slot.keys = map[string]int{}
		}
		slot.keys[key], slot.keyed = len(slot.keyed), append(slot.keyed, record.Field{Name: key, Value: value})
	case record.Absent(slot.keyed[at].Value):
		slot.keyed[at].Value = value
	case !record.Absent(value) && !reflect.DeepEqual(value, slot.keyed[at].Value):
		b.warn(fmt.Sprintf("%s: the key %.60q comes again with another value; the first is kept (drop key= and value= to get all)", t.path, key))
	}
}

func (b *builder) warn(message string) {
	switch {
	case slices.Contains(b.warnings, message):
	case len(b.warnings) < maxWarnings:
		b.warnings = append(b.warnings, message)
	default:
		b.moreWarnings++
	}
}

func (b *builder) finishWarnings() []string {
	if b.moreWarnings > 0 {
		return append(b.warnings, fmt.Sprintf("and %d more warnings", b.moreWarnings))
	}
	return b.warnings
}
