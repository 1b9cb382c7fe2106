// Package element reads a page as a flat list of tags, comments and text.
//
// Scanning only finds boundaries and copies nothing. Attributes (attr.go), text
// (text.go, run.go) and nesting (tree.go) are worked out when asked for.
// without.go and spans.go rewrite a list for the directives of a template.
package element

import (
	"bytes"
	"math"
	"sync"
	"unicode/utf8"
)

// MaxSize is the largest page that can be scanned: offsets are 32 bits wide.
const MaxSize = math.MaxInt32

// An Element is a tag, a comment, a doctype or a trimmed run of text.
type Element struct {
	// Start and End are byte offsets into the page.
	Start, End uint32
	Code
	flags flags
}

type flags uint8

const (
	spaceBefore flags = 1 << iota // white space parts it from the previous element
	raw                           // text in which markup does not count, as in <title>
	verbatim                      // text in which a reader's browser decodes no entities
	hidden                        // text of a script, a style sheet or a fallback for frames
	joined                        // text that spans tags dropped by Without
	selfClosed                    // a start tag in SVG or MathML that ends in "/>"
)

// SpaceBefore reports whether white space parts e from the element before it.
func (e Element) SpaceBefore() bool { return e.flags&spaceBefore != 0 }

// Hidden reports whether e is text that no reader sees, such as a script's.
func (e Element) Hidden() bool { return e.flags&hidden != 0 }

// A Doc is a scanned page. Apart from Release, its methods are safe for
// concurrent use.
type Doc struct {
	Source   []byte
	Elements []Element
	// Truncated says that the page ends inside a tag or a comment.
	Truncated bool
	// URL, Encoding and Sheets are as in page.Page. They are set on the Whole page only.
	URL, Encoding string
	Sheets        func(href string, mayFetch bool) []byte

	origin *Doc // the scanned page, if this one is rewritten
	whole  *Doc // the scanned page, if this one is rewritten or a part

	endsOnce, parentsOnce, viewOnce sync.Once
	ends, parents                   []int32
	view                            any
}

// View returns what build made of the page when it was first called. Package
// layout keeps its view here, so that all who hold the page share one.
func (d *Doc) View(build func(*Doc) any) any {
	d.viewOnce.Do(func() { d.view = build(d) })
	return d.view
}

// Len returns the number of elements.
func (d *Doc) Len() int { return len(d.Elements) }

// Raw returns element i as the page spells it.
func (d *Doc) Raw(i int) []byte {
	e := d.Elements[i]
	return d.Source[e.Start:e.End]
}

// Name returns the lower-case name of tag i, such as "b", "/b" or "!--", and
// "" for text.
func (d *Doc) Name(i int) string {
	if code := d.Elements[i].Code; code.StartTag() != Other {
		return code.Name()
	}
	tag := d.Raw(i)
	return lower(tag[1:nameEnd(tag)])
}

// HasName reports whether tag i has the given lower-case name.
func (d *Doc) HasName(i int, name string) bool {
	if code := d.Elements[i].Code; code.StartTag() != Other {
		return code.Name() == name
	}
	tag := d.Raw(i)
	return equalLower(tag[1:nameEnd(tag)], name)
}

// Key returns what a template is compared with at element i: "<b>", "</b>",
// "<!-->" or decoded text.
func (d *Doc) Key(i int) string {
	if d.Elements[i].IsText() {
		return d.Text(i)
	}
	return "<" + d.Name(i) + ">"
}

// Offset returns where element i starts, or the page's size for i == Len().
func (d *Doc) Offset(i int) int {
	if i == d.Len() {
		return len(d.Source)
	}
	return int(d.Elements[i].Start)
}

// Position returns the line and column of element i, both counted from 1.
func (d *Doc) Position(i int) (line, column int) {
	before := d.Source[:d.Offset(i)]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return bytes.Count(before, []byte{'\n'}) + 1, utf8.RuneCount(before[lineStart:]) + 1
}

// scanned returns the page as it was before any rewriting.
func (d *Doc) scanned() *Doc {
	if d.origin != nil {
		return d.origin
	}
	return d
}

// nameEnd returns where the name of a whole tag ends.
func nameEnd(tag []byte) int {
	end := 2
	for nameByte[tag[end]] != 0 {
		end++
	}
	return end
}

// lower and equalLower fold ASCII letters only, as HTML does.
func lower(name []byte) string {
	folded := make([]byte, len(name))
	for i, c := range name {
		folded[i] = lowerByte(c)
	}
	return string(folded)
}

func equalLower(name []byte, want string) bool {
	if len(name) != len(want) {
		return false
	}
	for i, c := range name {
		if lowerByte(c) != want[i] {
			return false
		}
	}
	return true
}

func lowerByte(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
