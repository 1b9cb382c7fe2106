package output

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Width returns the columns of a terminal, and 0 for anything else.
func Width(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}

// Printable spells out, as \x1b or \u202e, the characters by which text from
// a page could command a terminal or reorder a line. Line feeds and tabs stay.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, commandsTerminal) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if commandsTerminal(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func commandsTerminal(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' ||
		'\u2028' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}
