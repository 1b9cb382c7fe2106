package output

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/websift/websift/internal/record"
)

func openWorkbook(t *testing.T, data string) *excelize.File {
	book, err := excelize.OpenReader(strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { book.Close() })
	return book
}

func TestWorkbook(t *testing.T) {
	data, err := write(t, "xlsx", nil, Options{},
		`{"formula":"=1+1","negative":-2.5,"zero":0,"code":"007","long":12345678901234567,"odd":"a\u0001_x0041_<&\nb"}`)
	if err != nil {
		t.Fatal(err)
	}
	book := openWorkbook(t, data)
	rows, _ := book.GetRows("Sheet1")
	want := [][]string{{"source", "formula", "negative", "zero", "code", "long", "odd"}, {"p", "=1+1", "-2.5", "0", "007", "12345678901234567", "a\\x01_x0041_<&\nb"}}
	if diff := cmp.Diff(want, rows); diff != "" {
		t.Error(diff)
	}
	for name, isText := range map[string]bool{"B2": true, "C2": false, "D2": false, "E2": true, "F2": true} {
		kind, _ := book.GetCellType("Sheet1", name)
		if formula, _ := book.GetCellFormula("Sheet1", name); formula != "" || (kind == excelize.CellTypeInlineString) != isText {
			t.Errorf("%s has type %v and formula %q", name, kind, formula)
		}
	}
}

func TestWorkbookCutsNoCell(t *testing.T) {
	longest := strings.Repeat("é", excelize.TotalCellChars)
	data, err := write(t, "xlsx", nil, Options{}, `{"text":"`+longest+`"}`)
	if err != nil {
		t.Fatal(err)
	}
	book := openWorkbook(t, data)
	if got, _ := book.GetCellValue("Sheet1", "B2"); got != longest {
		t.Errorf("the longest cell came back with %d bytes", len(got))
	}
	if _, err = write(t, "xlsx", nil, Options{}, `{"text":"x`+longest+`"}`); err == nil || !strings.Contains(err.Error(), "row 1, column text") {
		t.Errorf("one more character: %v", err)
	}
}

func TestWorkbookGoesOnInTheNextSheet(t *testing.T) {
	var data strings.Builder
	w := newTabular(newGrid(nil, false), &workbook{w: &data, sheetRows: 3}, false)
	for _, name := range []string{"a", "b", "c"} {
		if err := w.Write(record.Object{{Name: "name", Value: name}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	book := openWorkbook(t, data.String())
	first, _ := book.GetRows("Sheet1")
	second, _ := book.GetRows("Sheet2")
	if got := fmt.Sprint(first, second); got != "[[name] [a] [b]] [[name] [c]]" {
		t.Error(got)
	}
}

func TestParquet(t *testing.T) {
	shape := record.Shape{{Name: "year", Type: record.Int}, {Name: "cost", Type: record.Price}, {Name: "day", Type: record.Date},
		{Name: "tags", Kind: record.List}, {Name: "big", Type: record.Int}, {Name: "month", Type: record.Date}}
	data, err := write(t, "parquet", shape, Options{},
		`{"year":0,"cost":{"amount":"-19.99","currency":"EUR"},"day":"1970-01-03","tags":["a","b"],"big":99999999999999999999,"month":"2020-05"}`, `{"tags":[]}`)
	if err != nil {
		t.Fatal(err)
	}
	reader := parquet.NewReader(strings.NewReader(data))
	defer reader.Close()
	var columns []string
	for _, field := range reader.Schema().Fields() {
		columns = append(columns, field.Name()+" "+field.Type().String())
	}
	want := []string{"source STRING", "year INT(64,true)", "cost DECIMAL(38,6)", "cost.currency STRING", "day DATE", "tags LIST", "big DECIMAL(38,6)", "month STRING"}
	if diff := cmp.Diff(want, columns); diff != "" {
		t.Error(diff)
	}
	rows := make([]parquet.Row, 3)
	n, _ := reader.ReadRows(rows)
	var got []string
	for _, row := range rows[:n] {
		var texts []string
		for _, value := range row {
			text := value.String()
			if value.Kind() == parquet.FixedLenByteArray {
				number := new(big.Int).SetBytes(value.ByteArray())
				if number.Bit(127) == 1 {
					number.Sub(number, new(big.Int).Lsh(big.NewInt(1), 128))
				}
				text = number.String()
			}
			texts = append(texts, text)
		}
		got = append(got, fmt.Sprint(texts))
	}
	want = []string{"[p 0 -19990000 EUR 2 a b 99999999999999999999000000 2020-05]", "[p" + strings.Repeat(" <null>", 7) + "]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
