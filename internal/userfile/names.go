package userfile

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Names returns the product names in a list, a table or JSON.
func Names(path string) ([]string, error) {
	return Column(path, "name", "product name", "title", "product title", "item name", "product")
}

// Column returns the lines of a plain list or, from a table or JSON, the
// values under the first of the headings that it has. Blank ones are dropped.
func Column(path string, headings ...string) ([]string, error) {
	f, err := open(path)
	if err != nil {
		return nil, err
	}
	return f.column(headings)
}

func (f *file) column(headings []string) (values []string, err error) {
	if f.sheets == nil && f.holdsJSON() {
		values, err = f.jsonColumn(headings)
	} else {
		values, err = f.tableColumn(headings)
	}
	if err != nil {
		return nil, err
	}
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	if values = slices.DeleteFunc(values, func(value string) bool { return value == "" }); len(values) == 0 {
		return nil, fmt.Errorf("%s: the file holds no %s", f.path, headings[0])
	}
	return values, nil
}

func (f *file) tableColumn(headings []string) (values []string, err error) {
	t, found := f.findTable(headings)
	declaredTable := f.sheets != nil || f.named(".csv", ".tsv")
	switch {
	case found && (f.sheets != nil || len(t.header.cells) > 1):
		err = t.each(func(r row) error {
			values = append(values, r.cells[t.column])
			return nil
		})
		return values, err
	case found && (declaredTable || t.header.line == 1):
		return f.lines(t.header.line), nil
	}
	for i, rows := range f.readings() {
		// In a plain list, commas belong to the names.
		if !declaredTable && separators[i] != '\t' {
			continue
		}
		if first, ok := hasColumns(rows); ok {
			return nil, f.errorAt(first.line, fmt.Errorf("no column is headed %s, only %q; rename one, or give a .txt file with one %s a line",
				oneOf(headings), first.cells, headings[0]))
		}
	}
	if f.sheets == nil {
		return f.lines(0), nil
	}
	for r := range f.readings()[0] {
		values = append(values, r.cells[len(r.cells)-1])
	}
	return values, nil
}

// hasColumns reports whether most of the first rows have several cells, and
// returns the first such row.
func hasColumns(rows iter.Seq[row]) (first row, ok bool) {
	seen, wide := 0, 0
	for r := range rows {
		if len(r.cells) > 1 {
			if wide++; wide == 1 {
				first = r
			}
		}
		if seen++; seen == headerSearch {
			break
		}
	}
	return first, wide*2 > seen
}

// lines returns the lines after the first skip, without the quotes that a
// spreadsheet puts around a cell.
func (f *file) lines(skip int) []string {
	lines := strings.Split(f.text, "\n")[skip:]
	for i, line := range lines {
		line = strings.Trim(line, separators+" ")
		if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
			if inner := line[1 : len(line)-1]; !strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
				line = strings.ReplaceAll(inner, `""`, `"`)
			}
		}
		lines[i] = line
	}
	return lines
}

func (f *file) jsonColumn(headings []string) (values []string, err error) {
	err = f.eachJSON(func(raw json.RawMessage) error {
		values = appendNamed(values, gjson.ParseBytes(raw), headings, true)
		return nil
	})
	if err == nil && len(values) == 0 {
		err = fmt.Errorf("%s: no object has a value under the key %s", f.path, oneOf(headings))
	}
	return values, err
}

// appendNamed takes an object's value under the best heading, and failing that
// searches what it nests, such as a record's fields and their lists.
func appendNamed(values []string, value gjson.Result, headings []string, named bool) []string {
	switch {
	case value.IsObject():
		if usual := value.Get(gjson.Escape(headings[0])); usual.Exists() {
			return appendNamed(values, usual, headings, true)
		}
		var keys []string
		var nested []gjson.Result
		for key, inner := range value.ForEach {
			keys, nested = append(keys, key.Str), append(nested, inner)
		}
		if i := findColumn(keys, headings); i >= 0 {
			return appendNamed(values, nested[i], headings, true)
		}
		for _, inner := range nested {
			values = appendNamed(values, inner, headings, false)
		}
	case value.IsArray():
		for _, item := range value.ForEach {
			values = appendNamed(values, item, headings, named)
		}
	case named && value.Type == gjson.String:
		values = append(values, strings.Clone(value.Str))
	case named && value.Type == gjson.Number:
		values = append(values, value.Raw)
	}
	return values
}

func oneOf(headings []string) string {
	last := len(headings) - 1
	if last == 0 {
		return headings[0]
	}
	return strings.Join(headings[:last], ", ") + " or " + headings[last]
}
