package mcp

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/websift/websift/internal/record"
)

// split parts a result that is longer than most bytes. Each further piece has
// the source, "continued": true, and the rest of its texts and lists under their keys.
func split(row record.Object, most int) (pieces []record.Object) {
	const room = 2000 // for the keys around a piece
	if sizeOf(row) <= most {
		return []record.Object{row}
	}
	source, _ := row.Get("source")
	for i, piece := range piecesOf(row, most-room) {
		object := piece.(record.Object)
		if i > 0 {
			object = slices.Concat(record.Object{{Name: "source", Value: source}, {Name: "continued", Value: true}}, object)
		}
		pieces = append(pieces, object)
	}
	return pieces
}

func sizeOf(value any) int { return len(record.AppendJSON(nil, value)) }

// piecesOf returns values of the same kind, which together are the value.
func piecesOf(value any, most int) (pieces []any) {
	if sizeOf(value) <= most {
		return []any{value}
	}
	switch value := value.(type) {
	case string:
		return piecesOfText(value, most)
	case record.Object:
		var entries []record.Field
		for _, field := range value {
			for _, piece := range piecesOf(field.Value, max(most-len(field.Name)-8, 64)) {
				entries = append(entries, record.Field{Name: field.Name, Value: piece})
			}
		}
		isNew := func(batch []record.Field, next record.Field) bool { return batch[len(batch)-1].Name == next.Name }
		for _, batch := range batches(entries, most, func(f record.Field) int { return sizeOf(f.Value) + len(f.Name) + 4 }, isNew) {
			pieces = append(pieces, record.Object(batch))
		}
	case []any:
		var items []any
		for _, item := range value {
			items = append(items, piecesOf(item, max(most-2, 64))...)
		}
		for _, batch := range batches(items, most, func(item any) int { return sizeOf(item) + 1 }, func([]any, any) bool { return false }) {
			pieces = append(pieces, batch)
		}
	default: // embedded data, as its text
		return piecesOfText(string(record.AppendJSON(nil, value)), most)
	}
	return pieces
}

func batches[T any](all []T, most int, size func(T) int, startsAnew func([]T, T) bool) (batches [][]T) {
	used := 0
	for _, item := range all {
		n := size(item)
		if batches == nil || used+n > most || startsAnew(batches[len(batches)-1], item) {
			batches, used = append(batches, nil), 0
		}
		batches[len(batches)-1], used = append(batches[len(batches)-1], item), used+n
	}
	return batches
}

// piecesOfText cuts after a line where it can.
func piecesOfText(text string, most int) (pieces []any) {
	for text != "" {
		end := min(len(text), most*9/10)
		for sizeOf(text[:end]) > most*19/20 { // escapes take room
			end = end * 3 / 4
		}
		if line := strings.LastIndexByte(text[:end], '\n'); end < len(text) && line > end/2 {
			end = line + 1
		}
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return pieces
}
