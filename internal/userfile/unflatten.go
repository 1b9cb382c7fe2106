package userfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
)

// records undoes what package output does to make rows: "cast.actor" goes back
// into its object, "price.currency" into its price, and the rows of one page
// into a list.
func (t table) records() ([]record.Record, error) {
	names := t.header.cells
	places := make(map[string]int, len(names))
	for i, name := range names {
		if stem, ok := cutCurrency(name); ok {
			name = stem + ".currency"
		}
		if _, twice := places[name]; twice && name != "" {
			return nil, t.file.errorAt(t.header.line, fmt.Errorf("two columns are headed %q", name))
		}
		places[name] = i
	}
	var records []record.Record
	err := t.each(func(r row) error {
		if isTotal(r.cells, t.column) {
			return nil
		}
		if r.cells[t.column] == "" {
			return fmt.Errorf("the row names no page under %q", names[t.column])
		}
		fields := record.Object{}
		for i, name := range names {
			stem, isCurrency := cutCurrency(name)
			// A column with no heading holds a spreadsheet's row numbers or notes.
			if _, hasAmount := places[stem]; i == t.column || name == "" || isCurrency && hasAmount {
				continue
			}
			if record.IsSpreadsheetError(r.cells[i]) {
				return fmt.Errorf("%s: %s is a spreadsheet's error, not a value; mend the cell or empty it", name, r.cells[i])
			}
			value := cellValue(r.cells[i])
			if currency, ok := places[name+".currency"]; ok && value != nil {
				var err error
				if value, err = priceValue(r.cells[i], r.cells[currency]); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
			setNested(&fields, strings.TrimPrefix(name, "fields."), value)
		}
		next := record.Record{Source: r.cells[t.column], Fields: fields}
		if len(records) > 0 && contradicts(records[len(records)-1], next) {
			return fmt.Errorf("this row and the one above are both of %s, but differ outside the columns of one list; make them agree, or use JSON Lines", next.Source)
		}
		records = append(records, next)
		return nil
	})
	if list := spreadField(records); list >= 0 {
		records = gather(records, list)
	}
	return records, err
}

func cutCurrency(name string) (stem string, found bool) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || !strings.EqualFold(name[dot:], ".currency") {
		return name, false
	}
	return name[:dot], true
}

// isTotal reports whether a row sums up others: it says so where its page should
// be named or, if it names none, in its first cell.
func isTotal(cells []string, source int) bool {
	label := cmp.Or(cells[source], cmp.Or(cells...))
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return strings.ContainsRune(" :(", r) })
	return !strings.ContainsAny(label, `./\`) && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{
			"total", "totals", "subtotal", "sum", "average", "count",
			"summe", "gesamt", "gesamtergebnis", "ergebnis", "totale", "totaal", "suma", "итого", "合計", "合计",
		}, word)
	})
}

func cellValue(text string) any {
	if text == "" {
		return nil
	}
	var holder record.Object
	if text[0] == '[' && json.Valid([]byte(text)) && holder.UnmarshalJSON([]byte(`{"":`+text+`}`)) == nil {
		return holder[0].Value
	}
	return text
}

// priceValue takes what a spreadsheet has respelled only if it has one reading: 1,299 has two.
func priceValue(amount, currency string) (money.Price, error) {
	if x, err := strconv.ParseFloat(amount, 64); err == nil && strings.ContainsAny(amount, "eE") {
		amount = string(record.Float(x))
	}
	if strings.Trim(amount, "-0123456789.") != "" || !json.Valid([]byte(amount)) {
		read, err := record.Convert(amount, record.Number, record.Context{})
		number, ok := read.(json.Number)
		if err != nil || !ok {
			return money.Price{}, fmt.Errorf("write the amount %q with digits and a decimal point only, as in 1299.50", amount)
		}
		amount = string(number)
	}
	code := strings.ToUpper(strings.TrimSpace(currency))
	if code != "" && (len(code) != 3 || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "") {
		return money.Price{}, fmt.Errorf("write the currency %q as a code such as EUR", currency)
	}
	return money.Price{Amount: amount, Currency: code}, nil
}

// contradicts reports whether two rows of one page may be items of a list, but
// disagree on the rest.
func contradicts(a, b record.Record) bool {
	hasObject := false
	for place, field := range b.Fields {
		if _, ok := field.Value.(record.Object); ok {
			if hasObject = true; sameBut(a, b, place) {
				return false
			}
		}
	}
	return hasObject && a.Source == b.Source
}

// setNested splits a name once only, as a page's label may hold a full stop.
func setNested(fields *record.Object, name string, value any) {
	outer, inner, nested := strings.Cut(name, ".")
	existing, _ := fields.Get(outer)
	object, isObject := existing.(record.Object)
	if !nested || inner == "" || existing != nil && !isObject {
		*fields = append(*fields, record.Field{Name: name, Value: value})
		return
	}
	fields.Set(outer, append(object, record.Field{Name: inner, Value: value}))
}

// spreadField returns the place of the one object in which neighbouring rows
// of a page differ, or -1.
func spreadField(records []record.Record) int {
	for i := 1; i < len(records); i++ {
		for place, field := range records[i].Fields {
			if _, ok := field.Value.(record.Object); ok && sameBut(records[i-1], records[i], place) &&
				!reflect.DeepEqual(records[i-1].Fields[place], field) {
				return place
			}
		}
	}
	return -1
}

func sameBut(a, b record.Record, place int) bool {
	return a.Source == b.Source && len(a.Fields) == len(b.Fields) && place < len(a.Fields) &&
		reflect.DeepEqual(a.Fields[:place], b.Fields[:place]) && reflect.DeepEqual(a.Fields[place+1:], b.Fields[place+1:])
}

func gather(rows []record.Record, place int) []record.Record {
	var records []record.Record
	for _, r := range rows {
		if place >= len(r.Fields) {
			records = append(records, r)
			continue
		}
		if len(records) == 0 || !sameBut(records[len(records)-1], r, place) {
			fields := slices.Clone(r.Fields)
			fields[place].Value = []any{}
			records = append(records, record.Record{Source: r.Source, Fields: fields})
		}
		if item := r.Fields[place].Value; !record.Absent(item) {
			list := &records[len(records)-1].Fields[place]
			list.Value = append(list.Value.([]any), item)
		}
	}
	return records
}
