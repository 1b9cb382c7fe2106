package learn

import (
	"fmt"
	"strings"

	"github.com/websift/websift/internal/record"
)

// ParsePairs reads examples written as NAME=VALUE. An empty value says that the
// page lacks the field. A name given again, or ending in [], is a list.
// LIST.NAME is a field of a row, and a new row starts when a name comes again.
func ParsePairs(pairs []string) (record.Object, error) {
	var fields record.Object
	for _, pair := range pairs {
		name, text, ok := strings.Cut(pair, "=")
		name, isList := strings.CutSuffix(strings.TrimSpace(name), "[]")
		name, inner, isRow := strings.Cut(name, ".")
		if !ok || name == "" || isRow && inner == "" {
			return nil, fmt.Errorf("%s: write NAME=VALUE, such as title=Metropolis", pair)
		}
		var value any
		if text = strings.TrimSpace(text); text != "" {
			value = text
		}
		old, given := fields.Get(name)
		list, wasList := old.([]any)
		if given && !wasList {
			list = []any{old}
		}
		var last record.Object
		if given {
			last, _ = list[len(list)-1].(record.Object)
			if isRow != (last != nil) {
				return nil, fmt.Errorf("%s: %s cannot be both a value and a list of rows", pair, name)
			}
		}
		_, taken := last.Get(inner)
		switch {
		case isRow && given && !taken:
			last.Set(inner, value)
			list[len(list)-1] = last
		case isRow:
			fields.Set(name, append(list, record.Object{{Name: inner, Value: value}}))
		case given || isList:
			fields.Set(name, append(list, value))
		default:
			fields.Set(name, value)
		}
	}
	return fields, nil
}
