package store

import (
	"database/sql"
	"encoding/json"
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
)

// JSON is a target for Scan that decodes a JSON column.
func JSON(target any) sql.Scanner { return jsonColumn{target} }

type jsonColumn struct{ target any }

func (c jsonColumn) Scan(value any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(value); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal(text.V, c.target)
}

// encodeFields spells fields for a JSON column. PostgreSQL stores an escaped
// NUL, and then fails every query that looks into the column.
func encodeFields(fields record.Object) string {
	text := string(record.AppendJSON(nil, fields))
	if strings.Contains(text, `\u0000`) {
		return withoutNUL.Replace(text)
	}
	return text
}

// An escaped backslash is passed over, since "u0000" after it is plain text.
var withoutNUL = strings.NewReplacer(`\\`, `\\`, `\u0000`, "\uFFFD")

// storedColumn spells out a record.Column, so that stored shapes do not depend
// on the order of Go constants.
type storedColumn struct {
	Name   string         `json:"name"`
	Kind   string         `json:"kind"`
	Type   string         `json:"type"`
	Fields []storedColumn `json:"fields,omitempty"`
}

var kindNames = []string{record.Scalar: "scalar", record.List: "list", record.Objects: "objects", record.Keyed: "keyed", record.Followed: "followed"}

func encodeShape(shape record.Shape) string {
	text, _ := json.Marshal(toStored(shape)) // strings always encode
	return string(text)
}

func toStored(shape record.Shape) []storedColumn {
	columns := []storedColumn{}
	for _, c := range shape {
		columns = append(columns, storedColumn{c.Name, kindNames[c.Kind], c.Type.String(), toStored(c.Fields)})
	}
	return columns
}

func fromStored(columns []storedColumn) (shape record.Shape) {
	for _, c := range columns {
		shape = append(shape, record.Column{
			Name:   c.Name,
			Kind:   record.Kind(max(0, slices.Index(kindNames, c.Kind))),
			Type:   record.Type(max(0, slices.Index(record.TypeNames, c.Type))),
			Fields: fromStored(c.Fields),
		})
	}
	return shape
}

type shapeColumn struct{ shape *record.Shape }

func (c shapeColumn) Scan(value any) error {
	var columns []storedColumn
	err := JSON(&columns).Scan(value)
	*c.shape = fromStored(columns)
	return err
}
