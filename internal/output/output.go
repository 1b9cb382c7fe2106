// Package output writes records and flat objects in every file format.
//
// JSON keeps their structure. The other formats share grid.go, which flattens
// them into rows, and differ only in how they write a row.
package output

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/websift/websift/internal/record"
)

// Formats names every format.
var Formats = []string{"table", "jsonl", "json", "csv", "xlsx", "parquet"}

// FormatOf returns the format that a file's extension stands for, or "".
func FormatOf(path string) string {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".jsonl", ".json", ".csv", ".xlsx", ".parquet":
		return extension[1:]
	case ".ndjson":
		return "jsonl"
	case ".txt":
		return "table"
	}
	return ""
}

// A Writer writes one file. It keeps no reference to what it is given.
type Writer interface {
	Write(record.Object) error
	// Close ends the file. It does not close the stream underneath.
	Close() error
}

// Options describe where the output goes.
type Options struct {
	// Width is the room for a table; with 0 nothing is shortened or left out.
	Width int
	// Terminal makes CSV spell out control characters, as tables and JSON always do.
	Terminal bool
	// NoFormulaGuard writes CSV for programs: no apostrophe before formula-like text.
	NoFormulaGuard bool
	// Warn is told what a table could not show. It may be nil.
	Warn func(message string)
}

// Row returns a record as the Writer from Records takes it.
func Row(r record.Record) record.Object {
	return record.Object{{Name: "source", Value: r.Source}, {Name: "fields", Value: r.Fields}}
}

// Records returns a Writer for the Row of each record. With a nil shape the
// columns are found in the records.
func Records(w io.Writer, format string, shape record.Shape, options Options) (Writer, error) {
	return newWriter(w, format, newGrid(shape, true), options)
}

// Objects returns a Writer for flat objects, such as products.
func Objects(w io.Writer, format string, shape record.Shape, options Options) (Writer, error) {
	return newWriter(w, format, newGrid(shape, false), options)
}

func newWriter(w io.Writer, format string, g *grid, options Options) (Writer, error) {
	switch format {
	case "jsonl", "json":
		return &jsonWriter{w: w, array: format == "json"}, nil
	case "csv":
		return newTabular(g, newCSV(w, options), !g.open), nil
	case "table":
		return newTabular(g, &table{w: w, options: options}, false), nil
	case "xlsx":
		return newTabular(g, &workbook{w: w, sheetRows: excelize.TotalRows}, false), nil
	case "parquet":
		return newTabular(g, &parquetFile{w: w}, false), nil
	}
	return nil, fmt.Errorf("unknown format %q: use %s", format, strings.Join(Formats, ", "))
}

// A jsonWriter puts each object on a line, also inside an array.
type jsonWriter struct {
	w       io.Writer
	array   bool
	started bool
	line    []byte
}

func (j *jsonWriter) Write(object record.Object) error {
	switch {
	case !j.array:
		j.line = append(record.AppendJSON(j.line[:0], object), '\n')
	case j.started:
		j.line = record.AppendJSON(append(j.line[:0], ",\n"...), object)
	default:
		j.line = record.AppendJSON(append(j.line[:0], "[\n"...), object)
	}
	j.started = true
	_, err := j.w.Write(j.line)
	return err
}

func (j *jsonWriter) Close() (err error) {
	if j.array && j.started {
		_, err = io.WriteString(j.w, "\n]\n")
	} else if j.array {
		_, err = io.WriteString(j.w, "[]\n")
	}
	return err
}
