package websift

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/websift/websift/internal/record"
)

// Unmarshal stores the record's fields in the struct that v points to.
//
// A struct field takes the record's field that its tag names, as in
// `sift:"title"`, and the record must have that key. Without a tag it takes the
// field whose name differs from its own only in case, spaces and underscores, if
// there is one. The tag "-" skips it.
//
// Lists go into slices, and objects into structs or maps. Text is converted to
// a number, a [Price] or a [time.Time] as by type= in a template, and passed to
// an [encoding.TextUnmarshaler]. A time of day is kept only from text in the
// form of ISO 8601 or [time.RFC1123Z]. An absent value gives the zero value, so
// use a pointer to tell the two apart.
func (r Record) Unmarshal(v any) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("cannot unmarshal into %T: it needs a pointer that is not nil", v)
	}
	return assign(target.Elem(), r.Fields)
}

func assign(to reflect.Value, value any) error {
	if value == nil {
		to.SetZero()
		return nil
	}
	if to.Kind() == reflect.Pointer {
		to.Set(reflect.New(to.Type().Elem()))
		return assign(to.Elem(), value)
	}
	if from := reflect.ValueOf(value); from.Type().AssignableTo(to.Type()) {
		to.Set(from)
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		return assignObject(to, value)
	case []any:
		return assignList(to, value)
	case Price:
		if to.Kind() == reflect.String {
			return assignText(to, strings.TrimSpace(value.Amount+" "+value.Currency))
		}
		return assignText(to, value.Amount)
	case json.Number:
		return assignText(to, value.String())
	case string:
		return assignConverted(to, value)
	}
	return fmt.Errorf("cannot store a %T in %s", value, to.Type())
}

func assignList(to reflect.Value, items []any) error {
	if to.Kind() != reflect.Slice {
		return fmt.Errorf("cannot store a list in %s", to.Type())
	}
	to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	for i, item := range items {
		if err := assign(to.Index(i), item); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func assignObject(to reflect.Value, fields map[string]any) error {
	if to.Kind() == reflect.Struct {
		return assignStruct(to, fields)
	}
	if to.Kind() != reflect.Map || to.Type().Key().Kind() != reflect.String {
		return fmt.Errorf("cannot store an object in %s", to.Type())
	}
	to.Set(reflect.MakeMapWithSize(to.Type(), len(fields)))
	for name, value := range fields {
		item := reflect.New(to.Type().Elem()).Elem()
		if err := assign(item, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		to.SetMapIndex(reflect.ValueOf(name).Convert(to.Type().Key()), item)
	}
	return nil
}

var withoutSeparators = strings.NewReplacer("_", "", " ", "")

func assignStruct(to reflect.Value, fields map[string]any) error {
	names := slices.Sorted(maps.Keys(fields))
	for field, target := range to.Fields() {
		name, tagged := field.Tag.Lookup("sift")
		if field.Anonymous && !tagged && target.Kind() == reflect.Struct {
			if err := assignStruct(target, fields); err != nil {
				return err
			}
			continue
		}
		if name == "-" || !field.IsExported() {
			continue
		}
		if !tagged {
			at := slices.IndexFunc(names, func(name string) bool {
				return strings.EqualFold(withoutSeparators.Replace(name), withoutSeparators.Replace(field.Name))
			})
			if at < 0 {
				continue
			}
			name = names[at]
		}
		value, ok := fields[name]
		if !ok {
			return fmt.Errorf("%s asks for the field %q, but there is only %s", field.Name, name, strings.Join(names, ", "))
		}
		if err := assign(target, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// assignConverted reads a page's text as the type that the target calls for.
func assignConverted(to reflect.Value, text string) error {
	var as record.Type
	_, readsItself := to.Addr().Interface().(encoding.TextUnmarshaler)
	switch {
	case to.Type() == reflect.TypeFor[Price]():
		as = record.Price
	case to.Type() == reflect.TypeFor[time.Time]():
		if assignDate(to, text) == nil { // type=date would drop the time of day
			return nil
		}
		as = record.Date
	case !readsItself && (to.CanInt() || to.CanUint()):
		as = record.Int
	case !readsItself && to.CanFloat():
		as = record.Number
	default:
		return assignText(to, text)
	}
	value, err := record.Convert(text, as, record.Context{})
	if err != nil {
		return err
	}
	if date, ok := value.(string); ok {
		return assignDate(to, date)
	}
	return assign(to, publicValue(value))
}

// assignDate takes a date with no zone to be in UTC.
func assignDate(to reflect.Value, date string) error {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.RFC1123Z, time.DateOnly, "2006-01", "2006"} {
		if t, err := time.Parse(layout, date); err == nil {
			to.Set(reflect.ValueOf(t))
			return nil
		}
	}
	return fmt.Errorf("cannot store the date %q in a time.Time", date)
}

// assignText stores text, or a number in its plain spelling.
func assignText(to reflect.Value, text string) (err error) {
	if unmarshaler, ok := to.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return unmarshaler.UnmarshalText([]byte(text))
	}
	switch {
	case to.Kind() == reflect.String:
		to.SetString(text)
	case to.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, to.Type().Bits())
		to.SetInt(n)
	case to.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, to.Type().Bits())
		to.SetUint(n)
	case to.CanFloat():
		var x float64
		x, err = strconv.ParseFloat(text, to.Type().Bits())
		to.SetFloat(x)
	default:
		err = errors.ErrUnsupported
	}
	if err != nil {
		to.SetZero()
		return fmt.Errorf("cannot store %q in %s", text, to.Type())
	}
	return nil
}
