package record

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// A Table is a table of a page, as text.
type Table struct {
	Source string
	// Number counts the page's tables of data from 1.
	Number int
	// Title may be "". Columns are distinct, and every row has a cell for each.
	Title   string
	Columns []string
	Rows    [][]string
}

// Object returns the table as JSON has it.
func (t Table) Object() Object {
	texts := func(list []string) []any {
		values := make([]any, len(list))
		for i, text := range list {
			values[i] = text
		}
		return values
	}
	rows := make([]any, len(t.Rows))
	for i, row := range t.Rows {
		rows[i] = texts(row)
	}
	var title any
	if t.Title != "" {
		title = t.Title
	}
	return Object{{"source", t.Source}, {"table", json.Number(strconv.Itoa(t.Number))}, {"title", title}, {"columns", texts(t.Columns)}, {"rows", rows}}
}

// ListTables describes the first few tables, a line each, for a person to pick from.
func ListTables(tables []Table) string {
	const most = 20
	var lines []string
	for _, t := range tables[:min(len(tables), most)] {
		line := fmt.Sprintf("  %d  %s (%d × %d: %s)", t.Number, abbreviate(t.Title), len(t.Rows), len(t.Columns), abbreviate(strings.Join(t.Columns, ", ")))
		if t.Source != tables[0].Source || t.Source != tables[len(tables)-1].Source {
			line += " in " + t.Source
		}
		lines = append(lines, line)
	}
	if len(tables) > most {
		lines = append(lines, fmt.Sprintf("  and %d more", len(tables)-most))
	}
	return strings.Join(lines, "\n")
}
