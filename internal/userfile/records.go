package userfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

const recordForm = `{"source": "page.html", "fields": {"title": "…"}}`

// Records reads records or examples: JSON Lines, a JSON array, or a table with
// a column named source, as the CSV and xlsx formats write one.
func Records(path string) ([]record.Record, error) {
	f, err := open(path)
	if err != nil {
		return nil, err
	}
	var records []record.Record
	if f.sheets == nil && f.holdsJSON() {
		err = f.eachJSON(func(raw json.RawMessage) error {
			r, err := parseRecord(raw)
			records = append(records, r)
			return err
		})
	} else if t, found := f.findTable([]string{"source"}); found {
		records, err = t.records()
	} else if f.sheets != nil || strings.TrimSpace(f.text) != "" {
		err = fmt.Errorf("%s: expected lines of JSON such as %s, or a table with a column headed source", path, recordForm)
	}
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s: the file holds no records", path)
	}
	return records, nil
}

// parseRecord also takes a flat object, whose other keys are its fields.
func parseRecord(raw json.RawMessage) (record.Record, error) {
	var object record.Object
	if raw[0] != '{' || object.UnmarshalJSON(raw) != nil {
		return record.Record{}, errors.New("expected a record such as " + recordForm)
	}
	if err := checkKeys(object); err != nil {
		return record.Record{}, err
	}
	source, hasSource := take(&object, "source")
	name, ok := source.(string)
	if !ok && source != nil {
		return record.Record{}, errors.New(`"source" must be a page's name, in quotes`)
	}
	fields, nested := take(&object, "fields")
	if !nested && (!hasSource || len(object) == 0) {
		return record.Record{}, errors.New(`the record has no "fields"; write it as ` + recordForm)
	}
	if nested {
		// Fields that happen to be named amount and currency were read as a price.
		if fields == nil || object.UnmarshalJSON(record.AppendJSON(nil, fields)) != nil {
			return record.Record{}, errors.New(`"fields" must be an object, as in ` + recordForm)
		}
	}
	tidyPrices(object)
	return record.Record{Source: strings.TrimSpace(name), Fields: object}, checkKeys(object)
}

// tidyPrices reads the prices in an object or list as people type them:
// {"amount": 9.5, "currency": "eur"}.
func tidyPrices(holder any) {
	var values []*any
	switch holder := holder.(type) {
	case record.Object:
		for i := range holder {
			values = append(values, &holder[i].Value)
		}
	case []any:
		for i := range holder {
			values = append(values, &holder[i])
		}
	}
	for _, value := range values {
		object, _ := (*value).(record.Object)
		amount, _ := object.Get("amount")
		given, _ := object.Get("currency")
		currency, _ := given.(string)
		if price, ok := (*value).(money.Price); ok {
			price.Currency = strings.ToUpper(price.Currency)
			*value = price
		} else if price, notPrice := priceValue(fmt.Sprint(amount), currency); notPrice == nil && len(object) == 2 && currency != "" {
			*value = price
		} else {
			tidyPrices(*value)
		}
	}
}

// take removes a key, in any letter case, and returns its value.
func take(object *record.Object, name string) (any, bool) {
	i := slices.IndexFunc(*object, func(field record.Field) bool { return sameName(field.Name, name) })
	if i < 0 {
		return nil, false
	}
	value := (*object)[i].Value
	*object = slices.Delete(*object, i, i+1)
	return value, true
}

func checkKeys(object record.Object) error {
	seen := make(map[string]bool, len(object))
	for _, field := range object {
		if seen[field.Name] {
			return fmt.Errorf("%q stands twice; to give several values, write a list", field.Name)
		}
		seen[field.Name] = true
	}
	return nil
}
