package userfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/websift/websift/internal/output"
)

const (
	separators = ",;\t|"
	// headerSearch is how many rows of titles and notes may precede a header.
	headerSearch = 30
)

// A file is either text or the sheets of a workbook.
type file struct {
	path   string
	text   string
	sheets [][][]string
}

func open(path string) (*file, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	return parse(path, data)
}

func parse(path string, data []byte) (f *file, err error) {
	if bytes.HasPrefix(data, []byte("PAR1")) && bytes.HasSuffix(data, []byte("PAR1")) {
		return nil, fmt.Errorf("%s: Parquet is only written, not read; give JSON Lines, CSV or xlsx", path)
	}
	f = &file{path: path}
	if !bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		f.text, err = decode(path, data)
	} else if f.sheets, err = readSheets(data); err != nil {
		err = fmt.Errorf("%s: not a readable xlsx workbook: %w", path, err)
	}
	return f, err
}

func readSheets(data []byte) ([][][]string, error) {
	workbook, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxSize})
	if err != nil {
		return nil, err
	}
	defer workbook.Close()
	var sheets [][][]string
	for _, name := range workbook.GetSheetList() {
		rows, err := workbook.GetRows(name)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, rows)
	}
	if sheets == nil {
		return nil, errors.New("it has no sheets")
	}
	return sheets, nil
}

func (f *file) named(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(f.path)))
}

func (f *file) errorAt(line int, err error) error { return fmt.Errorf("%s:%d: %w", f.path, line, err) }

// A row has at least one cell that is not blank, or an error.
type row struct {
	line  int
	cells []string
	err   error
}

// tidy trims the cells and drops the blank ones at the end.
func tidy(cells []string) []string {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// readings returns each way to see the file as rows: its sheets, or its text
// under each separator.
func (f *file) readings() []iter.Seq[row] {
	var readings []iter.Seq[row]
	for _, sheet := range f.sheets {
		readings = append(readings, func(yield func(row) bool) {
			for i, cells := range sheet {
				if cells = tidy(cells); len(cells) > 0 && !yield(row{line: i + 1, cells: cells}) {
					return
				}
			}
		})
	}
	if f.sheets == nil {
		for _, separator := range separators {
			readings = append(readings, separated(f.text, separator))
		}
	}
	return readings
}

func separated(text string, separator rune) iter.Seq[row] {
	newReader := func(text string) *csv.Reader {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		return reader
	}
	return func(yield func(row) bool) {
		reader := newReader(text)
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			var r row
			if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
				r.line = parseErr.StartLine
				// Lenient for this row alone, as for 12" pizza: throughout, it
				// would let one open quote swallow the rows that follow.
				if raw := text[start:reader.InputOffset()]; errors.Is(err, csv.ErrBareQuote) {
					lenient := newReader(raw)
					lenient.LazyQuotes = true
					cells, err = lenient.Read()
				}
				if err != nil {
					r.err = errors.New(`a quoted cell is not closed, or text follows its closing quote; write a quote inside one as ""`)
				}
			} else {
				r.line, _ = reader.FieldPos(0)
			}
			for i, cell := range cells {
				cells[i] = output.Unprotect(cell)
			}
			if r.cells = tidy(cells); (len(r.cells) > 0 || r.err != nil) && !yield(r) {
				return
			}
		}
	}
}

// A table is a reading of a file with its header.
type table struct {
	file   *file
	rows   iter.Seq[row]
	header row
	column int // the one that was looked for
}

// findTable looks for a header that has one of the wanted names, the earlier
// the better. The widest such row wins, which settles the separator and passes
// over a note such as "Name: my list" above the table.
func (f *file) findTable(wanted []string) (best table, found bool) {
	for _, rows := range f.readings() {
		seen := 0
		for r := range rows {
			if column := findColumn(r.cells, wanted); r.err == nil && column >= 0 && len(r.cells) > len(best.header.cells) {
				best, found = table{file: f, rows: rows, header: r, column: column}, true
			}
			if seen++; seen == headerSearch {
				break
			}
		}
	}
	return best, found
}

func findColumn(names, wanted []string) int {
	for _, want := range wanted {
		// A whole name is better than the end of one, as in "items.name".
		for _, suffixOnly := range []bool{false, true} {
			for i, name := range names {
				if suffixOnly {
					name = name[strings.LastIndexByte(name, '.')+1:]
				}
				if sameName(name, want) {
					return i
				}
			}
		}
	}
	return -1
}

// sameName takes "Product Name", "product_name" and "productName" for one.
func sameName(a, b string) bool {
	squeeze := func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' || r == '\u00a0' {
			return -1
		}
		return r
	}
	return strings.EqualFold(strings.Map(squeeze, a), strings.Map(squeeze, b))
}

// each visits the rows below the header, each with as many cells as it has.
func (t table) each(visit func(row) error) error {
	width := len(t.header.cells)
	for r := range t.rows {
		if r.line <= t.header.line || slices.Equal(r.cells, t.header.cells) {
			continue
		}
		if r.err == nil && len(r.cells) > width {
			r.err = fmt.Errorf("the row has %d cells and the header on line %d has %d; put quotes around a cell that holds the separator", len(r.cells), t.header.line, width)
		}
		if r.err == nil {
			r.cells = append(r.cells, make([]string, width-len(r.cells))...)
			r.err = visit(r)
		}
		if r.err != nil {
			return t.file.errorAt(r.line, r.err)
		}
	}
	return nil
}
