package websift

import (
	"github.com/websift/websift/internal/diff"
	"github.com/websift/websift/internal/element"
)

// A DiffLine is one tag or text of a comparison.
type DiffLine struct {
	// Op is '-' if only the first page has the element, '+' if only the
	// second has it, and ' ' if both do.
	Op byte
	// Text is what templates compare: a tag without its attributes, such as
	// "<b>", or decoded text with its white space collapsed.
	Text string
}

// String returns the line as the diff command prints it.
func (l DiffLine) String() string { return string(l.Op) + l.Text }

// Diff merges the elements of two UTF-8 pages, each under 2 GiB, with the
// fewest possible differences. On pages of more than about 100,000 elements
// the result is still correct, but may have more.
func Diff(a, b []byte) []DiffLine {
	first, second := element.Scan(a), element.Scan(b)
	var lines []DiffLine
	for op, text := range diff.Align(first, second, diff.Options{}).Lines(first, second, diff.Options{}) {
		lines = append(lines, DiffLine{byte(op), text})
	}
	return lines
}
