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

// Diff merges the elements of two pages with the fewest possible differences.
// On pages of more than about 100,000 elements the result is still correct,
// but may have more. It fails on a page that is empty or binary.
func Diff(a, b Page) ([]DiffLine, error) {
	var docs [2]*element.Doc
	for i, p := range []Page{a, b} {
		decoded, err := p.decode()
		if err != nil {
			return nil, err
		}
		docs[i] = decoded.Scan()
	}
	var lines []DiffLine
	for op, text := range diff.Align(docs[0], docs[1], diff.Options{}).Lines(docs[0], docs[1], diff.Options{}) {
		lines = append(lines, DiffLine{byte(op), text})
	}
	return lines, nil
}
