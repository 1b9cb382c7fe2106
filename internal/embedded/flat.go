package embedded

import (
	"strconv"
	"strings"
)

// streamSuffix ends the name of the call by which React Router sends its state.
const streamSuffix = ".streamController.enqueue"

// unflatten rebuilds a value from a table whose arrays and objects hold indexes
// into the table. Nuxt writes its state so, and React Router its keys as well.
func (l *linker) unflatten(table *Value, keysToo bool) *Value {
	if table.Kind() != Array || table.Len() == 0 {
		return table
	}
	entry := func(index string) int {
		if i, err := strconv.Atoi(index); err == nil && i < table.Len() {
			return i
		}
		return -1 // negative indexes stand for undefined and its kin
	}
	entries := make([]*Value, table.Len())
	for i := range entries {
		entries[i] = flatEntry(table.Index(i))
		for j, m := range entries[i].members {
			if index, ok := strings.CutPrefix(m.key, "_"); ok && keysToo {
				entries[i].members[j].key = table.Index(entry(index)).Raw()
			}
		}
		if entries[i].kind == Object {
			entries[i].members = withoutRepeats(entries[i].members)
		}
	}
	return l.resolve(entries[0], MaxDepth, func(v *Value) *Value {
		if v.kind != link || entry(v.text) < 0 {
			return nil
		}
		return entries[entry(v.text)]
	})
}

// flatEntry turns an entry's indexes into links. An array that starts with a
// string is a value of the type so named.
func flatEntry(v *Value) *Value {
	linkTo := func(index *Value) *Value { return &Value{kind: link, element: v.element, text: index.Raw()} }
	if v.Len() == 0 {
		return v
	}
	entry, members := newValue(v.kind, v.Element()), v.members
	if v.kind == Array && v.Index(0).Kind() == String {
		switch members = members[1:]; v.Index(0).text {
		case "Set":
		case "null": // an object without a prototype, as keys and indexes in turn
			entry.kind = Object
			for i := 1; i+1 < v.Len(); i += 2 {
				entry.add(v.Index(i).Raw(), linkTo(v.Index(i+1)))
			}
			return entry
		case "Map": // its keys and values in turn
		case "Date", "D", "BigInt", "URL":
			return newString(v.Index(1).Raw(), v.Element())
		case "EmptyRef", "EmptyShallowRef":
			return newValue(Null, v.Element())
		default: // Reactive, Ref and other wrappers
			return linkTo(v.Index(1))
		}
	}
	for _, m := range members {
		entry.add(m.key, linkTo(m.value))
	}
	return entry
}
