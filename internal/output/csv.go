package output

import (
	"bufio"
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

type csvFile struct {
	buffer  *bufio.Writer
	writer  *csv.Writer
	options Options
	texts   []string
}

func newCSV(w io.Writer, options Options) *csvFile {
	// Given a bufio.Writer, encoding/csv uses it; ours is a layer above the
	// caller's, so that flushing a row costs no system call.
	buffer := bufio.NewWriter(struct{ io.Writer }{w})
	return &csvFile{buffer: buffer, writer: csv.NewWriter(buffer), options: options}
}

func (*csvFile) inspect(*column, cell) error { return nil }

func (f *csvFile) begin(columns []*column) error { return f.row(header(columns)) }

func header(columns []*column) []cell {
	cells := make([]cell, len(columns))
	for i, c := range columns {
		cells[i].Text = c.name
	}
	return cells
}

func (f *csvFile) row(cells []cell) error {
	f.texts = f.texts[:0]
	for _, c := range cells {
		text := c.Text
		if !f.options.NoFormulaGuard && looksLikeFormula(text) {
			text = "'" + text
		}
		if f.options.Terminal {
			text = Printable(text)
		}
		f.texts = append(f.texts, text)
	}
	if err := f.writer.Write(f.texts); err != nil {
		return err
	}
	return f.buffer.Flush()
}

func (*csvFile) end() error { return nil }

// looksLikeFormula reports whether a spreadsheet would compute the text. Text
// that already has the protecting apostrophe counts too, so that Unprotect
// can tell the two apart.
func looksLikeFormula(text string) bool {
	return startsAsFormula(text) && text != "-" && !isDecimal(text) && !signedNumber().MatchString(text)
}

func startsAsFormula(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) })
	return text != "" && strings.IndexByte("=+-@", text[0]) >= 0
}

// signedNumber matches a number as pages write it: -1,250, -1.2%, -$5 or +0.4.
// Other digits after a plus may be a telephone's, which must keep it.
var signedNumber = sync.OnceValue(func() *regexp.Regexp {
	const (
		space  = `[ \x{a0}\x{202f}]`
		digits = `(\d+(([.,'’]|` + space + `)\d{2,3})*([.,]\d+)?|[.,]\d+)`
	)
	return regexp.MustCompile(`^(-\p{Sc}?` + digits + `([eE][-+]?\d+|` + space + `?[%\p{Sc}])?|\+` + digits + space + `?%|\+\d{1,3}[.,]\d{1,4})$`)
})

// Unprotect removes the apostrophe that CSV output puts before formula-like text.
func Unprotect(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && startsAsFormula(rest) {
		return rest
	}
	return text
}
