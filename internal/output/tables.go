package output

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/websift/websift/internal/record"
)

// ErrUnlikeTables says that a format holds one set of columns, and the tables have several.
var ErrUnlikeTables = errors.New("the tables have different columns")

// Tables writes whole tables in a format of rows and columns: xlsx with a sheet
// for each, text one below the other, and CSV and Parquet as one.
func Tables(w io.Writer, format string, tables []record.Table, options Options) error {
	switch {
	case len(tables) == 0:
		return writeRows(w, format, nil, options)
	case format == "xlsx":
		return writeSheets(w, tables)
	case format == "table":
		for i, t := range tables {
			heading := fmt.Sprintf("%s, table %d: %s", t.Source, t.Number, t.Title)
			if _, err := fmt.Fprintf(w, "%s%s\n", "\n"[:min(i, 1)], Printable(strings.TrimSuffix(heading, ": "))); err != nil {
				return err
			}
			if err := writeRows(w, format, tables[i:i+1], options); err != nil {
				return err
			}
		}
		return nil
	case slices.ContainsFunc(tables, func(t record.Table) bool { return !slices.Equal(t.Columns, tables[0].Columns) }):
		return fmt.Errorf("%w, and %s holds only one set:\n%s", ErrUnlikeTables, format, record.ListTables(tables))
	}
	return writeRows(w, format, tables, options)
}

func writeRows(w io.Writer, format string, tables []record.Table, options Options) error {
	writer, err := Objects(w, format, shapeOf(tables), options)
	if err != nil {
		return err
	}
	return feed(writer, tables)
}

// shapeOf makes numbers of a column that holds nothing else. Leading zeros mark a code.
func shapeOf(tables []record.Table) record.Shape {
	shape := record.Shape{}
	if len(tables) == 0 {
		return shape
	}
	for c, name := range tables[0].Columns {
		column := record.Column{Name: name, Type: record.Number}
		for _, t := range tables {
			for _, row := range t.Rows {
				// "1.200" may be a thousand and more.
				text := row[c]
				_, fraction, _ := strings.Cut(text, ".")
				isCode := len(text) > 1 && text[0] == '0' && text[1] != '.'
				if text != "" && (!isDecimal(text) || isCode || strings.HasSuffix(fraction, "0") || len(fraction) == 3 && text[0] != '0') {
					column.Type = record.Text
				}
			}
		}
		shape = append(shape, column)
	}
	return shape
}

func feed(writer Writer, tables []record.Table) error {
	for _, t := range tables {
		object := make(record.Object, len(t.Columns))
		for _, row := range t.Rows {
			for c, text := range row {
				if object[c] = (record.Field{Name: t.Columns[c]}); text != "" {
					object[c].Value = text
				}
			}
			if err := writer.Write(object); err != nil {
				return errors.Join(err, writer.Close())
			}
		}
	}
	return writer.Close()
}

func writeSheets(w io.Writer, tables []record.Table) error {
	file := excelize.NewFile()
	defer file.Close()
	for i, t := range tables {
		book := &workbook{file: file, title: sheetTitle(i+1, t.Title), sheetRows: excelize.TotalRows}
		if err := feed(newTabular(newGrid(shapeOf(tables[i:i+1]), false), book, false), tables[i:i+1]); err != nil {
			return fmt.Errorf("%s, table %d: %w", t.Source, t.Number, err)
		}
	}
	if err := file.DeleteSheet("Sheet1"); err != nil {
		return err
	}
	return file.Write(w)
}

// sheetTitle starts with a number, so that no two are alike, and leaves room for another at the end.
func sheetTitle(number int, title string) string {
	name, size := []rune(strconv.Itoa(number)+" "), 0
	for _, r := range Printable(title) {
		if size += 1 + int(min(r>>16, 1)); len(strconv.Itoa(number))+size > excelize.MaxSheetNameLength-4 {
			break
		}
		if strings.ContainsRune(`:\/?*[]'`, r) {
			r = ' '
		}
		name = append(name, r)
	}
	return strings.Join(strings.Fields(string(name)), " ")
}
