package output

import (
	"encoding/gob"
	"fmt"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/spool"
)

// A sheet is a format of rows and columns.
type sheet interface {
	// inspect sees each cell before begin, unless the rows are streamed.
	inspect(*column, cell) error
	begin([]*column) error
	// row gets one cell a column; that of an absent value is the zero cell.
	row([]cell) error
	end() error
}

// A tabular feeds a sheet. Widths, number types and the columns of keyed
// objects are known only after the last row, so unless it can stream it holds
// the rows in a spool, which keeps memory bounded.
type tabular struct {
	grid      *grid
	sheet     sheet
	streaming bool

	held    spool.Spool
	encoder *gob.Encoder
	rows    int

	places []int // of each column id in a row
	dense  []cell
}

func newTabular(g *grid, s sheet, streaming bool) *tabular {
	t := &tabular{grid: g, sheet: s, streaming: streaming}
	t.encoder = gob.NewEncoder(&t.held)
	return t
}

func (t *tabular) Write(object record.Object) error {
	if !t.streaming {
		return t.grid.flatten(object, t.hold)
	}
	if err := t.begin(); err != nil {
		return err
	}
	return t.grid.flatten(object, t.send)
}

func (t *tabular) hold(row []cell) error {
	t.rows++
	for _, c := range row {
		column := t.grid.byID[c.Column]
		if err := t.sheet.inspect(column, c); err != nil {
			return fmt.Errorf("row %d, column %s: %w", t.rows, column.name, err)
		}
	}
	return t.encoder.Encode(row)
}

func (t *tabular) begin() error {
	if t.places != nil {
		return nil
	}
	columns := t.grid.columns()
	t.places, t.dense = make([]int, len(columns)), make([]cell, len(columns))
	for place, c := range columns {
		t.places[c.id] = place
	}
	return t.sheet.begin(columns)
}

func (t *tabular) send(row []cell) error {
	clear(t.dense)
	for _, c := range row {
		if c.Column >= len(t.places) {
			return fmt.Errorf("the field %s has no column: write JSON instead", t.grid.byID[c.Column].name)
		}
		t.dense[t.places[c.Column]] = c
	}
	return t.sheet.row(t.dense)
}

func (t *tabular) Close() error {
	defer t.held.Close()
	if err := t.begin(); err != nil {
		return err
	}
	held, err := t.held.Reader()
	if err != nil {
		return err
	}
	decoder := gob.NewDecoder(held)
	for range t.rows {
		var row []cell
		if err := decoder.Decode(&row); err != nil {
			return err
		}
		if err := t.send(row); err != nil {
			return err
		}
	}
	return t.sheet.end()
}
