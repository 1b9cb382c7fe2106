package embedded

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

// A Kind is one of JSON's types.
type Kind uint8

// The kinds of value. A missing value counts as Null.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	link // a reference that is still to be resolved; none leaves the package
)

// A Value is a JSON value whose objects keep their order and whose numbers
// keep their digits. It never changes and holds no cycle. The nil Value is a
// missing one, and every method takes it, so that look-ups can be chained.
type Value struct {
	kind    Kind
	element int32
	text    string
	members []member
}

// A member of an array has no key.
type member struct {
	key   string
	value *Value
}

// Kind returns the value's type.
func (v *Value) Kind() Kind {
	if v == nil {
		return Null
	}
	return v.kind
}

// IsScalar reports whether v is a string, a number or a boolean.
func (v *Value) IsScalar() bool { return v.Kind() >= Bool && v.Kind() <= String }

// Element returns the start tag that v stands on: that of a microdata item or
// property, a meta tag, or the script that holds it. It is -1 if there is none.
func (v *Value) Element() int {
	if v == nil {
		return -1
	}
	return int(v.element)
}

// Raw returns a string as it is, a number's digits, "true" or "false", and ""
// for anything else.
func (v *Value) Raw() string {
	if !v.IsScalar() {
		return ""
	}
	return v.text
}

// Len returns the size of an array or an object.
func (v *Value) Len() int { return len(v.children()) }

func (v *Value) children() []member {
	if v == nil {
		return nil
	}
	return v.members
}

// Index returns the i-th value of an array or an object.
func (v *Value) Index(i int) *Value {
	if i < 0 || i >= v.Len() {
		return nil
	}
	return v.members[i].value
}

// Get descends through objects by exact keys.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		if v.Kind() != Object {
			return nil
		}
		v = v.Index(slices.IndexFunc(v.members, func(m member) bool { return m.key == key }))
	}
	return v
}

// Prop is Get as schema.org data needs it: letter case does not count, and an
// array on the way stands for its first item.
func (v *Value) Prop(names ...string) *Value {
	for _, name := range names {
		object := v.First()
		if v = object.Get(name); v == nil && object.Kind() == Object {
			v = object.Index(slices.IndexFunc(object.members, func(m member) bool { return strings.EqualFold(m.key, name) }))
		}
	}
	return v
}

// First returns the first item of an array, and any other value itself.
func (v *Value) First() *Value {
	for v.Kind() == Array {
		v = v.Index(0)
	}
	return v
}

// Items returns an array's items, with nested arrays flattened, or any other
// value alone. Nulls are left out.
func (v *Value) Items() []*Value { return v.appendItems(nil) }

func (v *Value) appendItems(items []*Value) []*Value {
	switch v.Kind() {
	case Null:
	case Array:
		for _, m := range v.members {
			items = m.value.appendItems(items)
		}
	default:
		items = append(items, v)
	}
	return items
}

// Members yields an object's keys and values, or an array's values with "".
func (v *Value) Members() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		for _, m := range v.children() {
			if !yield(m.key, m.value) {
				return
			}
		}
	}
}

// Walk visits v and all inside it in order, and skips the inside of a value
// for which visit returns false. The trail is valid only during the call.
func (v *Value) Walk(visit func(Trail, *Value) bool) {
	if v != nil {
		v.walk(make(Trail, 0, 32), visit)
	}
}

func (v *Value) walk(trail Trail, visit func(Trail, *Value) bool) {
	if !visit(trail, v) {
		return
	}
	for i, m := range v.members {
		step := Step{Key: m.key}
		if v.kind == Array {
			step = Step{Kind: ByIndex, Index: i}
		}
		m.value.walk(append(trail, step), visit)
	}
}

// Strings yields every string inside v, with the nearest key above it.
func (v *Value) Strings() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		more := true
		v.Walk(func(trail Trail, v *Value) bool {
			more = more && (v.kind != String || yield(trail.LastKey(), v))
			return more
		})
	}
}

// MarshalJSON writes v in its own order.
func (v *Value) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	v.write(&out, func(text string) {
		_ = encoder.Encode(text) // a string into memory cannot fail
		out.Truncate(out.Len() - len("\n"))
	})
	return out.Bytes(), nil
}

// String returns v as JSON.
func (v *Value) String() string {
	text, _ := v.MarshalJSON()
	return string(text)
}

func (v *Value) write(out *bytes.Buffer, quote func(string)) {
	brackets := "[]"
	switch v.Kind() {
	case Bool, Number:
		out.WriteString(v.text)
	case String:
		quote(v.text)
	case Object:
		brackets = "{}"
		fallthrough
	case Array:
		out.WriteByte(brackets[0])
		for i, m := range v.members {
			if i > 0 {
				out.WriteByte(',')
			}
			if v.kind == Object {
				quote(m.key)
				out.WriteByte(':')
			}
			m.value.write(out, quote)
		}
		out.WriteByte(brackets[1])
	default:
		out.WriteString("null")
	}
}

func newValue(kind Kind, at int) *Value { return &Value{kind: kind, element: int32(at)} }

func newString(text string, at int) *Value {
	return &Value{kind: String, element: int32(at), text: text}
}

func (v *Value) add(key string, value *Value) { v.members = append(v.members, member{key, value}) }

// groups gathers values by name, in the order in which the names first come.
type groups struct {
	names  []string
	values map[string][]*Value
}

func (g *groups) add(name string, v *Value) {
	if g.values == nil {
		g.values = map[string][]*Value{}
	}
	if g.values[name] == nil {
		g.names = append(g.names, name)
	}
	g.values[name] = append(g.values[name], v)
}

// object returns the groups as an object whose values are made by join.
func (g *groups) object(at int, join func([]*Value) *Value) *Value {
	object := newValue(Object, at)
	for _, name := range g.names {
		object.add(name, join(g.values[name]))
	}
	return object
}

func arrayOf(values []*Value) *Value {
	array := newValue(Array, -1)
	for _, v := range values {
		array.add("", v)
	}
	return array
}

func oneOrMany(values []*Value) *Value {
	if len(values) == 1 {
		return values[0]
	}
	array := arrayOf(values)
	array.element = values[0].element
	return array
}
