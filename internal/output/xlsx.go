package output

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// exactDigits is the precision of a spreadsheet's numbers.
const exactDigits = 15

// A workbook is an xlsx file. Text goes into string cells, which are never
// computed, and rows past the end of a sheet go on in the next.
type workbook struct {
	w         io.Writer
	sheetRows int // the most that a sheet takes, with its header
	widths    map[*column]int
	columns   []*column
	file      *excelize.File
	title     string // of its sheet, where it is one table of several in a file that others close
	stream    *excelize.StreamWriter
	sheets    int
	rows      int // in the current sheet
}

func (b *workbook) inspect(c *column, value cell) error {
	if c.id >= excelize.MaxColumns {
		return fmt.Errorf("xlsx holds at most %d columns: write csv, jsonl or parquet instead", excelize.MaxColumns)
	}
	for _, text := range []string{c.name, value.Text} {
		// excelize would cut the cell without a word.
		if text = escapeCell(text); len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return fmt.Errorf("an xlsx cell holds at most %d characters: write csv, jsonl or parquet instead", excelize.TotalCellChars)
		}
	}
	if b.widths == nil {
		b.widths = map[*column]int{}
	}
	b.widths[c] = max(b.widths[c], len(value.Text))
	return nil
}

func (b *workbook) begin(columns []*column) error {
	if b.columns = columns; b.file == nil {
		b.file = excelize.NewFile()
	}
	return b.nextSheet()
}

func (b *workbook) nextSheet() error {
	b.sheets, b.rows = b.sheets+1, 1
	name := "Sheet" + strconv.Itoa(b.sheets)
	if b.title != "" {
		name = strings.TrimSuffix(b.title+" "+strconv.Itoa(b.sheets), " 1")
	}
	_, err := b.file.NewSheet(name)
	if err != nil {
		return err
	}
	if b.stream, err = b.file.NewStreamWriter(name); err != nil {
		return err
	}
	bold, err := b.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	names := make([]any, len(b.columns))
	for i, c := range b.columns {
		names[i] = excelize.Cell{StyleID: bold, Value: escapeCell(c.name)}
		if err := b.stream.SetColWidth(i+1, i+1, float64(min(max(b.widths[c], len(c.name))+2, 60))); err != nil {
			return err
		}
	}
	if err := b.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	return b.stream.SetRow("A1", names)
}

func (b *workbook) row(cells []cell) error {
	if b.rows == b.sheetRows {
		if err := b.stream.Flush(); err != nil {
			return err
		}
		if err := b.nextSheet(); err != nil {
			return err
		}
	}
	values := make([]any, len(cells))
	for i, c := range cells {
		values[i] = cellValue(c)
	}
	b.rows++
	return b.stream.SetRow("A"+strconv.Itoa(b.rows), values)
}

// cellValue keeps as text a number that a spreadsheet would round.
func cellValue(c cell) any {
	if c.Text == "" {
		return nil
	}
	if c.Number && len(strings.Trim(strings.Replace(c.Text, ".", "", 1), "-0")) <= exactDigits {
		if number, err := strconv.ParseFloat(c.Text, 64); err == nil {
			return number
		}
	}
	return escapeCell(c.Text)
}

// escapeCell spells out the characters that XML cannot hold, which excelize
// would replace with one and the same.
func escapeCell(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' && r != '\r' }) {
		return Printable(text)
	}
	return text
}

func (b *workbook) end() error {
	if b.title != "" {
		return b.stream.Flush()
	}
	defer b.file.Close()
	if err := b.stream.Flush(); err != nil {
		return err
	}
	return b.file.Write(b.w)
}
