package source

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// ErrUnknownField says that a name picks no field, or more than one.
var ErrUnknownField = errors.New("unknown field")

// Field returns one value of an answer, or nil if the page lacks it.
//
// The name may be a path: "director.born", "cast.actor" for every item's,
// "cast.1.actor" for the first one's. Case and punctuation need not agree, and
// a nested field that is the only one of its name needs no path. That is how
// "capital" finds a table's "Capital:" row.
func (s *Source) Field(answer Answer, name string) (any, error) {
	if value, ok := lookUp(answer.Fields, name); ok {
		return value, nil
	}
	var (
		paths []string
		found any
	)
	walkObjects(answer.Fields, "", func(path string, object record.Object) {
		if value, ok := lookUp(object, name); ok && path != "" {
			paths, found = append(paths, path+name), value
		}
	})
	switch {
	case len(paths) == 1:
		return found, nil
	case len(paths) > 1:
		return nil, fmt.Errorf("%w %q: it could be %s", ErrUnknownField, name, strings.Join(paths, " or "))
	}
	var names []string
	walkObjects(answer.Fields, "", func(path string, object record.Object) {
		for _, field := range object {
			names = append(names, path+field.Name)
			if items, _ := field.Value.([]any); len(items) > 0 {
				first, _ := items[0].(record.Object)
				for _, part := range first {
					names = append(names, path+field.Name+"."+part.Name)
				}
			}
		}
	})
	// Where pages name the fields, another page may well have this one.
	kind := ErrUnknownField
	if slices.ContainsFunc(s.Shape(), func(c record.Column) bool { return c.Kind == record.Keyed }) {
		kind = fmt.Errorf("%w: %w", ErrNotFound, kind)
	}
	return nil, fmt.Errorf("%w %q: the record has %s", kind, name, strings.Join(names, ", "))
}

func walkObjects(object record.Object, path string, visit func(path string, object record.Object)) {
	visit(path, object)
	for _, field := range object {
		if nested, ok := field.Value.(record.Object); ok {
			walkObjects(nested, path+field.Name+".", visit)
		}
	}
}

// lookUp follows a path. Past an absent value everything is absent.
func lookUp(value any, path string) (any, bool) {
	head, rest, deeper := strings.Cut(path, ".")
	switch value := value.(type) {
	case nil:
		return nil, true
	case money.Price:
		object := record.Object{{Name: "amount", Value: value.Amount}, {Name: "currency", Value: value.Currency}}
		return named(object, path)
	case record.Object:
		// A page's label may itself hold a dot.
		if whole, ok := named(value, path); ok || !deeper {
			return whole, ok
		}
		if child, ok := named(value, head); ok {
			return lookUp(child, rest)
		}
	case []any:
		position, err := strconv.Atoi(head)
		switch {
		case err != nil:
			return lookUpEach(value, path)
		case position < 1:
			return nil, false
		case position > len(value):
			return nil, true
		case deeper:
			return lookUp(value[position-1], rest)
		}
		return value[position-1], true
	}
	return nil, false
}

func lookUpEach(items []any, path string) (any, bool) {
	values, known := []any{}, len(items) == 0
	for _, item := range items {
		value, ok := lookUp(item, path)
		known = known || ok
		if list, isList := value.([]any); isList {
			values = append(values, list...)
		} else if value != nil {
			values = append(values, value)
		}
	}
	return values, known
}

// named prefers the exact name, and takes a loose one only if it is unique.
func named(object record.Object, name string) (any, bool) {
	if value, ok := object.Get(name); ok {
		return value, true
	}
	var matches []any
	for _, field := range object {
		if loosely(field.Name) == loosely(name) && loosely(name) != "" {
			matches = append(matches, field.Value)
		}
	}
	if len(matches) != 1 {
		return nil, false
	}
	return matches[0], true
}

// loosely keeps a name's letters and digits, in lower case, and its inner dots.
func loosely(name string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '.' {
			return unicode.ToLower(r)
		}
		return -1
	}, name), ".")
}

// Lines spells a value for a shell: text as it is, a list one item a line, and
// an object as JSON.
func Lines(value any) []string {
	switch value := value.(type) {
	case nil:
		return nil
	case string:
		return []string{value}
	case money.Price:
		return []string{strings.TrimSpace(value.Amount + " " + value.Currency)}
	case []any:
		var lines []string
		for _, item := range value {
			lines = append(lines, Lines(item)...)
		}
		return lines
	}
	return []string{string(record.AppendJSON(nil, value))}
}
