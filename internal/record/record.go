// Package record holds what a match yields: ordered fields with typed values.
package record

import (
	"encoding/json"
	"strconv"
)

// A Record is the data of one match.
type Record struct {
	Source string `json:"source"`
	Fields Object `json:"fields"`
}

// An Object is a set of fields that keeps the template's order.
type Object []Field

// A Field is a named value: nil (absent), string, json.Number, bool,
// money.Price, Object, or []any of these.
type Field struct {
	Name  string
	Value any
}

// Get returns the named value, and whether the object has such a key.
func (o Object) Get(name string) (any, bool) {
	for _, field := range o {
		if field.Name == name {
			return field.Value, true
		}
	}
	return nil, false
}

// Set replaces the named value, or appends it.
func (o *Object) Set(name string, value any) {
	for i := range *o {
		if (*o)[i].Name == name {
			(*o)[i].Value = value
			return
		}
	}
	*o = append(*o, Field{name, value})
}

// Absent reports whether a value holds no data: nil, "", or a list or object
// of nothing but absent values.
func Absent(value any) bool {
	switch value := value.(type) {
	case nil:
		return true
	case string:
		return value == ""
	case []any:
		for _, item := range value {
			if !Absent(item) {
				return false
			}
		}
		return true
	case Object:
		for _, field := range value {
			if !Absent(field.Value) {
				return false
			}
		}
		return true
	}
	return false
}

// Float returns a finite number as a field value.
func Float(x float64) json.Number {
	return json.Number(strconv.FormatFloat(x, 'f', -1, 64))
}
