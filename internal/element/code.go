package element

import "strings"

// A Code stands for an element's name in one byte, so that names compare as
// integers. The low bit marks an end tag.
type Code uint8

// The codes that stand for no single tag name.
const (
	Text    Code = 0
	None    Code = 1 // no element: the end of the page
	Other   Code = 2 // a start tag whose name has no code
	Comment Code = 4
	Doctype Code = 6
)

// CodeOf returns the code of a lower-case name such as "b", "/b" or "!--".
func CodeOf(name string) Code {
	if start, isEnd := strings.CutPrefix(name, "/"); isEnd {
		return CodeOf(start) | 1
	}
	if len(name) > 8 {
		return longCode([]byte(name))
	}
	return shortCode(pack(name))
}

// IsText reports whether the element is text.
func (c Code) IsText() bool { return c == Text }

// IsStart reports whether the element is a start tag, a comment or a doctype.
func (c Code) IsStart() bool { return c != Text && c&1 == 0 }

// IsEnd reports whether the element is an end tag.
func (c Code) IsEnd() bool { return c&1 == 1 }

// IsVoid reports whether the tag never has content, like <br>.
func (c Code) IsVoid() bool { return c.has(void) }

// BreaksWords reports whether a reader sees a word break at the tag.
func (c Code) BreaksWords() bool { return c.has(breaks) }

// HoldsRawText reports whether all up to the tag's end tag is one text.
func (c Code) HoldsRawText() bool { return c.IsStart() && c.has(rawText) }

// TakesTextAlong reports whether ignoring the tag drops its text as well.
func (c Code) TakesTextAlong() bool { return c == tagScript || c == tagStyle }

// StartTag returns the code of the start tag that belongs to an end tag.
func (c Code) StartTag() Code { return c &^ 1 }

// Name returns the name that the code stands for: "" for Text and Other.
func (c Code) Name() string { return names.of[c] }

func (c Code) has(t traits) bool { return tags[c/2].traits&t != 0 }

// names finds a code from a name of up to eight bytes packed into an integer,
// by open addressing.
var names = func() (table struct {
	packed [512]uint64
	code   [512]Code
	long   []Code
	of     [256]string
}) {
	for i, tag := range tags {
		if tag.name == "" {
			continue
		}
		code := Code(2 * i)
		table.of[code], table.of[code|1] = tag.name, "/"+tag.name
		if len(tag.name) > 8 {
			table.long = append(table.long, code)
			continue
		}
		at := slot(pack(tag.name))
		for table.packed[at] != 0 {
			at = (at + 1) % 512
		}
		table.packed[at], table.code[at] = pack(tag.name), code
	}
	return table
}()

func pack(name string) (packed uint64) {
	for i := range len(name) {
		packed = packed<<8 | uint64(nameByte[name[i]])
	}
	return packed
}

func slot(packed uint64) uint64 { return packed * 0x9E3779B97F4A7C15 >> 55 }

func shortCode(packed uint64) Code {
	for at := slot(packed); names.packed[at] != 0; at = (at + 1) % 512 {
		if names.packed[at] == packed {
			return names.code[at]
		}
	}
	return Other
}

func longCode(name []byte) Code {
	for _, code := range names.long {
		if equalLower(name, code.Name()) {
			return code
		}
	}
	return Other
}

// nameByte holds each byte in lower case, or 0 if it ends a tag's name.
var nameByte = func() (table [256]byte) {
	for c := range table {
		if !isSpace(byte(c)) && c != '/' && c != '>' {
			table[c] = lowerByte(byte(c))
		}
	}
	table[0] = 0xFF // a NUL is part of the name
	return table
}()
