package embedded

import (
	"slices"
	"strings"
	"unicode"
)

// A List is two or more objects that stand at the same place and are alike.
type List struct {
	// Trail leads to the items, and perhaps to unlike values among them.
	Trail Trail
	Items []*Value
}

// Lists returns the lists in v, outer ones first. They are the items of an
// array, the values of an object whose keys are ids, or what stands at one place
// in each item of another list, as in groups[*].products[*].
func (v *Value) Lists() []List {
	var lists []List
	findLists(nil, []*Value{v}, true, &lists)
	return lists
}

// findLists looks at all the values that one trail leads to. Where they are
// only a part of each item of a list, they are no list of their own.
func findLists(trail Trail, values []*Value, own bool, lists *[]List) {
	var objects, items []*Value
	for _, v := range values {
		if v.Kind() == Array || isTable(v) {
			for _, m := range v.members {
				if m.value.Len() > 0 {
					items = append(items, m.value)
				}
			}
		} else if v.Kind() == Object {
			objects = append(objects, v)
		}
	}
	if like := Alike(objects); own && len(like) >= 2 {
		*lists = append(*lists, List{slices.Clone(trail), like})
	}
	if len(items) > 0 {
		findLists(append(trail, Step{Kind: Every}), items, true, lists)
	}
	var byKey groups
	for _, object := range objects {
		for _, m := range object.members {
			if m.value.Len() > 0 {
				byKey.add(m.key, m.value)
			}
		}
	}
	for _, key := range byKey.names {
		inner := byKey.values[key]
		findLists(append(trail, Step{Key: key}), inner, 2*len(inner) <= len(objects), lists)
	}
}

// isTable reports whether v is an object that holds like objects by their ids.
func isTable(v *Value) bool {
	const fewest = 3
	if v.Kind() != Object || v.Len() < fewest {
		return false
	}
	ids := 0
	for key, item := range v.Members() {
		if item.Kind() == Object && (IsID(key) || item.IsKeyedBy(key)) {
			ids++
		}
	}
	return ids == v.Len()
}

// IsKeyedBy reports whether a key is the object's own id.
func (v *Value) IsKeyedBy(key string) bool {
	return key != "" && (v.Get("id").Raw() == key || v.Get("slug").Raw() == key)
}

// Alike returns the objects that have most of the keys that are usual among them.
func Alike(objects []*Value) []*Value {
	if len(objects) < 2 {
		return objects
	}
	counts, most := map[string]int{}, 0
	for _, object := range objects {
		for _, m := range object.members {
			counts[m.key]++
			most = max(most, counts[m.key])
		}
	}
	isUsual := func(count int) bool { return count >= 2 && 2*count >= most }
	usual := 0
	for _, count := range counts {
		if isUsual(count) {
			usual++
		}
	}
	return slices.DeleteFunc(slices.Clone(objects), func(object *Value) bool {
		has := 0
		for _, m := range object.members {
			if isUsual(counts[m.key]) {
				has++
			}
		}
		return has == 0 || 2*has < usual
	})
}

// IsID reports whether a key holds an id, a hash or a query's arguments, and so
// will differ on another page or after the next build.
func IsID(key string) bool {
	if strings.ContainsAny(key, "({?") {
		return true
	}
	if _, id, typed := strings.Cut(key, ":"); typed && unicode.IsUpper(rune(key[0])) && id != "" { // Product:17
		return true
	}
	for part := range strings.FieldsFuncSeq(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		digits, runs := 0, 0
		for i := range len(part) {
			if isDigit(part[i]) {
				if digits++; i == 0 || !isDigit(part[i-1]) {
					runs++
				}
			}
		}
		// Names such as address2, h1, i18n and base64 have one short run of digits.
		if digits == len(key) || digits >= 3 || runs >= 2 || digits == len(part) && strings.Contains(key, "/") {
			return true
		}
	}
	return false
}

// Steady returns a trail that leads to the same values, but as far as it
// can without the indexes and ids that differ on the next page.
func (q *Query) Steady(trail Trail) Trail {
	want := q.along(trail)
	steady := slices.Clone(trail)
	for i, step := range trail {
		if step.Kind != ByIndex && (step.Kind != ByKey || !IsID(step.Key)) || len(want) == 0 {
			continue
		}
		ways := []Step{{Kind: Every}}
		here := q.along(trail[:i+1])[0]
		for _, key := range []string{"__typename", "@type", "type"} {
			if kind := here.Get(key); kind.Kind() == String {
				ways = append(ways, Step{Kind: Filtered, Key: Trail{{Key: key}}.From("@") + "==" + Quote(kind.text)})
			}
		}
		for _, way := range ways {
			if steady[i] = way; slices.Equal(q.along(steady), want) {
				break
			}
			steady[i] = step
		}
	}
	return steady
}
