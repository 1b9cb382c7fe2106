package syntax

import (
	"fmt"
	"strings"
	"unicode"
)

// A Pos is a place in a template. Line and Column count from 1, in characters.
type Pos struct{ Offset, Line, Column int }

// A Diagnostic is an error or a warning about a place in a template.
type Diagnostic struct {
	File    string
	Pos     Pos
	Message string
	// Hint suggests a remedy, and may be empty.
	Hint string
	// Excerpt is the source line, with a caret and the hint under it.
	Excerpt string
}

func (d *Diagnostic) Error() string {
	place := d.File
	if d.Pos.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d", d.File, d.Pos.Line, d.Pos.Column)
	}
	if d.Excerpt == "" {
		return strings.TrimSuffix(place+": "+d.Message+"; "+d.Hint, "; ")
	}
	return place + ": " + d.Message + "\n" + d.Excerpt
}

// Diagnose returns a diagnostic about a place in t.
func (t *Template) Diagnose(pos Pos, message, hint string) *Diagnostic {
	d := &Diagnostic{File: t.Name, Pos: pos, Message: message, Hint: hint}
	if d.File == "" {
		d.File = "template"
	}
	if pos.Line > 0 && pos.Offset < len(t.source) {
		d.Excerpt = Excerpt(t.source, pos.Offset, hint)
	}
	return d
}

// Excerpt shows the line around a byte offset, and under it a caret with a
// remark. It is safe to print on a terminal.
func Excerpt[T string | []byte](source T, offset int, remark string) string {
	const context, reach = 50, 400 // characters on either side; bytes enough to hold them
	before := string(source[max(offset-reach, 0):offset])
	after := string(source[offset:min(offset+reach, len(source))])
	before = strings.TrimLeft(before[strings.LastIndexAny(before, "\r\n")+1:], " \t")
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	left, right := printable(before), printable(after)
	if len(left) > context {
		left = append([]rune{'…'}, left[len(left)-context:]...)
	}
	if len(right) > context {
		right = append(right[:context], '…')
	}
	caret := strings.TrimRight(strings.Repeat(" ", len(left))+"^ "+remark, " ")
	return "    " + string(left) + string(right) + "\n    " + caret
}

func printable(text string) []rune {
	runes := []rune(text)
	for i, r := range runes {
		if unicode.IsSpace(r) {
			runes[i] = ' '
		} else if !unicode.IsGraphic(r) {
			runes[i] = unicode.ReplacementChar
		}
	}
	return runes
}

// Nearest returns the choice within the given number of typos of word, or "".
func Nearest(word string, choices []string, typos int) string {
	best := ""
	for _, choice := range choices {
		if choice == "" || len(word) > len(choice)+typos {
			continue
		}
		if distance := editDistance(word, choice); distance <= typos {
			best, typos = choice, distance-1
		}
	}
	return best
}

// editDistance counts insertions, deletions, replacements and swaps.
func editDistance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			if i == 0 || j == 0 {
				rows[i][j] = i + j
				continue
			}
			replace := rows[i-1][j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			rows[i][j] = min(replace, rows[i-1][j]+1, rows[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				rows[i][j] = min(rows[i][j], rows[i-2][j-2]+1)
			}
		}
	}
	return rows[len(a)][len(b)]
}
