package websift

import (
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
