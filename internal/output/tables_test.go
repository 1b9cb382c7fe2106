package output

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/websift/websift/internal/record"
)

func TestWorkbookHasASheetATable(t *testing.T) {
	var out bytes.Buffer
	err := Tables(&out, "xlsx", []record.Table{
		{Title: "Rain: May/June " + strings.Repeat("😀", 30), Columns: []string{"mm", "Code"}, Rows: [][]string{{"41", "007"}}},
		{Columns: []string{"Sum"}, Rows: [][]string{{"=1+1"}}},
	}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	file, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][][]string{}
	for _, sheet := range file.GetSheetList() {
		got[sheet], _ = file.GetRows(sheet)
	}
	want := map[string][][]string{"1 Rain May June 😀😀😀😀😀": {{"mm", "Code"}, {"41", "007"}}, "2": {{"Sum"}, {"=1+1"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
