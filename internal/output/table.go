package output

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	gutter = "  "
	// readableWidth is the least to which a column of text is narrowed.
	readableWidth = 14
	// paddedWidth is the most that a cell is padded to where there is no
	// terminal to fit, lest one long value bloat every row.
	paddedWidth = 100
	// namesListed bounds the note about columns that were left out.
	namesListed = 12
)

// A table is aligned text for people to read.
type table struct {
	w       io.Writer
	options Options

	measures  map[*column]*tableColumn
	shown     []*tableColumn
	leftOut   []string
	shortened bool
}

type tableColumn struct {
	name    string
	place   int // in a row
	widest  int // of its values
	hasText bool
	width   int
}

func (t *table) measure(c *column) *tableColumn {
	if t.measures == nil {
		t.measures = map[*column]*tableColumn{}
	}
	if t.measures[c] == nil {
		t.measures[c] = &tableColumn{}
	}
	return t.measures[c]
}

func (t *table) inspect(c *column, value cell) error {
	m := t.measure(c)
	m.widest = max(m.widest, runewidth.StringWidth(display(value)))
	m.hasText = m.hasText || !value.Number
	return nil
}

// display puts a value on one line.
func display(c cell) string {
	text := c.Text
	if c.Items != nil {
		text = strings.Join(c.Items, "; ")
	}
	return Printable(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' || r == '\t' {
			return ' '
		}
		return r
	}, text))
}

func (c *tableColumn) natural() int { return max(c.widest, runewidth.StringWidth(c.name)) }

// least never shortens a number, which would then read as another.
func (c *tableColumn) least() int {
	least := min(c.natural(), readableWidth)
	if !c.hasText {
		return max(least, c.widest)
	}
	return least
}

func (t *table) begin(columns []*column) error {
	if len(t.measures) == 0 {
		return nil // a header over no rows says nothing
	}
	names := header(columns)
	rules := make([]cell, len(columns))
	for i, c := range columns {
		m := t.measure(c)
		m.name, m.place = display(names[i]), i
		m.width = min(m.natural(), paddedWidth)
		t.shown = append(t.shown, m)
	}
	if t.options.Width > 0 {
		t.fit(t.options.Width + len(gutter))
	}
	for _, c := range t.shown {
		rules[c.place].Text = strings.Repeat("-", c.width)
	}
	if err := t.line(names, true); err != nil {
		return err
	}
	return t.row(rules)
}

// fit keeps the columns that have room at their least width, giving up empty
// ones first and then those on the right, and shares out what remains.
func (t *table) fit(room int) {
	for _, c := range t.shown {
		c.width = c.least()
		room -= c.width + len(gutter)
	}
	all := slices.Clone(t.shown)
	for _, emptyOnly := range []bool{true, false} {
		for i := len(t.shown) - 1; i > 0 && room < 0; i-- {
			if c := t.shown[i]; c.widest == 0 || !emptyOnly {
				room += c.width + len(gutter)
				t.shown = slices.Delete(t.shown, i, i+1)
			}
		}
	}
	for _, c := range all {
		if !slices.Contains(t.shown, c) {
			t.leftOut = append(t.leftOut, c.name)
		}
	}
	if room < 0 {
		t.shown[0].width = max(t.shown[0].width+room, 1)
	}
	for grown := true; grown; {
		grown = false
		for _, c := range t.shown {
			if room > 0 && c.width < c.natural() {
				c.width, room, grown = c.width+1, room-1, true
			}
		}
	}
}

func (t *table) row(cells []cell) error { return t.line(cells, false) }

func (t *table) line(cells []cell, isHeader bool) error {
	var line strings.Builder
	for _, c := range t.shown {
		text := display(cells[c.place])
		if excess := runewidth.StringWidth(text) - c.width; excess > 0 && t.options.Width > 0 {
			t.shortened = true
			// Paths, and names such as cast.actor, differ at their ends.
			if isHeader || c.name == "source" {
				text = runewidth.TruncateLeft(text, excess+runewidth.StringWidth("…"), "…")
			} else {
				text = runewidth.Truncate(text, c.width, "…")
			}
		}
		if c.hasText || c.widest == 0 {
			line.WriteString(runewidth.FillRight(text, c.width))
		} else {
			line.WriteString(runewidth.FillLeft(text, c.width))
		}
		line.WriteString(gutter)
	}
	_, err := io.WriteString(t.w, strings.TrimRight(line.String(), " ")+"\n")
	return err
}

func (t *table) end() error {
	var losses []string
	if n := len(t.leftOut); n > namesListed {
		losses = append(losses, fmt.Sprintf("leaves out %s and %d more columns", strings.Join(t.leftOut[:namesListed], ", "), n-namesListed))
	} else if n > 0 {
		losses = append(losses, "leaves out "+strings.Join(t.leftOut, ", "))
	}
	if t.shortened {
		losses = append(losses, "shortens text at …")
	}
	if len(losses) > 0 && t.options.Warn != nil {
		t.options.Warn("to fit the terminal, the table " + strings.Join(losses, " and ") + "; --format jsonl or -o FILE gives everything")
	}
	return nil
}
