package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/websift/websift/internal/money"
)

// MarshalJSON writes the fields in order.
func (o Object) MarshalJSON() ([]byte, error) { return AppendJSON(nil, o), nil }

// AppendJSON appends a field value as compact JSON. Unlike encoding/json it
// keeps an Object's order, and it escapes every control character, so the
// result is safe on a terminal.
func AppendJSON(dst []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(dst, "null"...)
	case string:
		return appendString(dst, value)
	case json.Number:
		return append(dst, value...)
	case bool:
		return strconv.AppendBool(dst, value)
	case money.Price:
		object := Object{{Name: "amount", Value: value.Amount}, {Name: "currency"}}
		if value.Currency != "" {
			object[1].Value = value.Currency
		}
		return AppendJSON(dst, object)
	case []any:
		dst = append(dst, '[')
		for i, item := range value {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = AppendJSON(dst, item)
		}
		return append(dst, ']')
	case Object:
		dst = append(dst, '{')
		for i, field := range value {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = AppendJSON(append(appendString(dst, field.Name), ':'), field.Value)
		}
		return append(dst, '}')
	case json.Marshaler: // embedded data
		text, _ := value.MarshalJSON()
		for _, r := range string(text) {
			if unicode.IsControl(r) {
				dst = fmt.Appendf(dst, `\u%04x`, r)
			} else {
				dst = utf8.AppendRune(dst, r)
			}
		}
		return dst
	}
	panic(fmt.Sprintf("record: %T is not a field value", value))
}

func appendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, '\\', 'n')
		case r < ' ' || 0x7f <= r && r <= 0x9f || r == '\u2028' || r == '\u2029':
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}

// UnmarshalJSON reads an object in its written order. Numbers keep their
// digits, and a nested {"amount", "currency"} object becomes a money.Price.
func (o *Object) UnmarshalJSON(data []byte) error {
	if !json.Valid(data) {
		return json.Unmarshal(data, new(any)) // which says what is wrong
	}
	// encoding/json keeps an object's order only token by token, at four times the cost.
	switch value := gjson.ParseBytes(data); {
	case value.IsObject():
		*o = decodeObject(value)
	case value.Type != gjson.Null:
		return errors.New("expected a JSON object")
	}
	return nil
}

func decodeValue(value gjson.Result) any {
	switch {
	case value.IsObject():
		object := decodeObject(value)
		if price, ok := asPrice(object); ok {
			return price
		}
		return object
	case value.IsArray():
		list := []any{}
		for _, item := range value.ForEach {
			list = append(list, decodeValue(item))
		}
		return list
	case value.Type == gjson.Number:
		return json.Number(value.Raw)
	}
	return value.Value()
}

func decodeObject(value gjson.Result) Object {
	object := make(Object, 0, 4)
	for key, member := range value.ForEach {
		object = append(object, Field{key.Str, decodeValue(member)})
	}
	return object
}

// asPrice recognises only what AppendJSON would write back unchanged.
func asPrice(object Object) (money.Price, bool) {
	if len(object) != 2 {
		return money.Price{}, false
	}
	amountValue, _ := object.Get("amount")
	currencyValue, hasCurrency := object.Get("currency")
	amount, _ := amountValue.(string)
	currency, _ := currencyValue.(string)
	_, err := strconv.ParseFloat(amount, 64)
	ok := err == nil && hasCurrency && (currencyValue == nil || len(currency) == 3)
	return money.Price{Amount: amount, Currency: currency}, ok
}
