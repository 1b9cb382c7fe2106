package websift

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"

	"github.com/websift/websift/internal/bridge"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// A Record is the data of one match. It has the JSON form of the command
// line's records.
type Record struct {
	// Source is that of the page.
	Source string `json:"source"`
	// Fields has a key for each name in the template. A value is nil where it
	// is absent, a string, a json.Number, a [Price], a map[string]any, or a
	// []any of these.
	Fields map[string]any `json:"fields"`
	// Warnings says which values of the page were lost, and why.
	Warnings []string `json:"-"`

	// order has the keys as the template does, also those inside values.
	order record.Object
}

func init() {
	bridge.Record = func(r record.Record) any { return newRecord(r.Source, r.Fields, nil) }
	bridge.Value = publicValue
	bridge.Bundle = func(t any) follow.Bundle { return t.(*Template).bundle() }
}

func newRecord(source string, fields record.Object, warnings []string) Record {
	return Record{Source: source, Fields: publicObject(fields), Warnings: warnings, order: fields}
}

// All yields the fields in the template's order, and then any that were added, by name.
func (r Record) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, name := range inOrder(r.Fields, r.order) {
			if !yield(name, r.Fields[name]) {
				return
			}
		}
	}
}

func inOrder(fields map[string]any, order record.Object) (names []string) {
	left := maps.Clone(fields)
	for _, field := range order {
		if _, ok := left[field.Name]; ok {
			names = append(names, field.Name)
			delete(left, field.Name)
		}
	}
	return append(names, slices.Sorted(maps.Keys(left))...)
}

// MarshalJSON writes the fields in the order of [Record.All].
func (r Record) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Source string `json:"source"`
		Fields any    `json:"fields"`
	}{r.Source, r.ordered()})
}

func (r Record) ordered() any { return orderedLike(r.Fields, r.order) }

// An orderedMap is written with its keys in the order of an object.
type orderedMap struct {
	fields map[string]any
	order  record.Object
}

func orderedLike(value, original any) any {
	switch value := value.(type) {
	case map[string]any:
		if order, ok := original.(record.Object); ok && value != nil {
			return orderedMap{value, order}
		}
	case []any:
		if originals, ok := original.([]any); ok && len(originals) > 0 && value != nil {
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = orderedLike(item, originals[min(i, len(originals)-1)])
			}
			return items
		}
	}
	return value
}

func (m orderedMap) MarshalJSON() ([]byte, error) {
	originals := make(map[string]any, len(m.order))
	for _, field := range m.order {
		originals[field.Name] = field.Value
	}
	text := []byte{'{'}
	for i, name := range inOrder(m.fields, m.order) {
		value, err := json.Marshal(orderedLike(m.fields[name], originals[name]))
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(record.AppendJSON(text, name), ':'), value...)
	}
	return append(text, '}'), nil
}

// A Price is an exact amount of money.
type Price struct {
	// Amount is the page's digits with a decimal point, such as "1299.00".
	Amount string `json:"amount"`
	// Currency is an ISO 4217 code, or "" where the page does not tell.
	Currency string `json:"currency"`
}

// MarshalJSON writes an unknown currency as null.
func (p Price) MarshalJSON() ([]byte, error) { return record.AppendJSON(nil, money.Price(p)), nil }

func publicObject(object record.Object) map[string]any {
	fields := make(map[string]any, len(object))
	for _, field := range object {
		fields[field.Name] = publicValue(field.Value)
	}
	return fields
}

func publicValue(value any) any {
	switch value := value.(type) {
	case record.Object:
		return publicObject(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = publicValue(item)
		}
		return items
	case money.Price:
		return Price(value)
	case match.Link:
		return value.URL
	}
	return value
}
