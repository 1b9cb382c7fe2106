package store

import (
	"slices"

	"github.com/websift/websift/internal/record"
)

// CommonShape returns a shape that fits the records of all the templates: the
// newest one's fields, then those that only others have. It returns nil if
// they disagree about a field, so that columns must be found in the records.
func CommonShape(templates []Template) (shape record.Shape) {
	for _, template := range slices.Backward(templates) {
		var ok bool
		if shape, ok = unite(shape, template.Shape); !ok {
			return nil
		}
	}
	return shape
}

func unite(shape, other record.Shape) (record.Shape, bool) {
	shape = slices.Clone(shape)
	for _, column := range other {
		i := slices.IndexFunc(shape, func(c record.Column) bool { return c.Name == column.Name })
		if i < 0 {
			shape = append(shape, column)
			continue
		}
		fields, ok := unite(shape[i].Fields, column.Fields)
		if !ok || shape[i].Kind != column.Kind || shape[i].Type != column.Type {
			return nil, false
		}
		shape[i].Fields = fields
	}
	return shape, true
}
