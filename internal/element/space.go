package element

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// IsSpace reports whether r is white space: HTML's own, or a no-break space.
func IsSpace(r rune) bool {
	return r < utf8.RuneSelf && isSpace(byte(r)) || r == '\u00a0' || r == '\u2007' || r == '\u202f'
}

// Canonical trims text and turns each run of white space into one space.
func Canonical(text string) string {
	if isCanonical(text) {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for word := range strings.FieldsFuncSeq(text, IsSpace) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
}

func isCanonical(text string) bool {
	afterSpace := true
	for _, r := range text {
		if ' ' < r && r < utf8.RuneSelf {
			afterSpace = false
			continue
		}
		if IsSpace(r) && (afterSpace || r != ' ') {
			return false
		}
		afterSpace = r == ' '
	}
	return !afterSpace
}

// emptyEndTag is dropped by the tokenizer without ending the text around it.
const emptyEndTag = "</>"

// trim narrows src[from:to] to what lies between its white space, however that
// is spelled.
func trim(src []byte, from, to int, isRaw bool) (int, int) {
	for from < to {
		if isSpace(src[from]) {
			from++
		} else if n := leadingSpace(src[from:to]); n > 0 {
			from += n
		} else if !isRaw && bytes.HasPrefix(src[from:to], []byte(emptyEndTag)) {
			from += len(emptyEndTag)
		} else {
			break
		}
	}
	for from < to {
		if isSpace(src[to-1]) {
			to--
		} else if n := trailingSpace(src[from:to]); n > 0 {
			to -= n
		} else {
			break
		}
	}
	return from, to
}

// leadingSpace returns the length of the white space character that text
// starts with, or 0.
func leadingSpace(text []byte) int {
	switch c := text[0]; c {
	case '&':
		return spaceEntity(text)
	case 0xC2, 0xE2:
		if r, size := utf8.DecodeRune(text); IsSpace(r) {
			return size
		}
	default:
		if isSpace(c) {
			return 1
		}
	}
	return 0
}

// trailingSpace does the same for a no-break space or an entity at the end.
func trailingSpace(text []byte) int {
	at := len(text) - 1
	if text[at] >= utf8.RuneSelf {
		if r, size := utf8.DecodeLastRune(text); IsSpace(r) {
			return size
		}
		return 0
	}
	if text[at] == ';' {
		at--
	}
	for at >= 0 && (isAlphanumeric(text[at]) || text[at] == '#') {
		at--
	}
	if at >= 0 && text[at] == '&' && spaceEntity(text[at:]) == len(text)-at {
		return len(text) - at
	}
	return 0
}

// spaceEntity returns the length of the entity that text starts with, if it
// stands for white space.
func spaceEntity(text []byte) int {
	if len(text) > 2 && text[1] == '#' {
		end, digits := 2, "0123456789"
		if text[2]|0x20 == 'x' {
			end, digits = 3, "0123456789abcdefABCDEF"
		}
		for end < len(text) && strings.IndexByte(digits, text[end]) >= 0 {
			end++
		}
		if r, _ := utf8.DecodeRuneInString(html.UnescapeString(string(text[:end]) + ";")); !IsSpace(r) {
			return 0
		}
		if end < len(text) && text[end] == ';' {
			end++
		}
		return end
	}
	for _, name := range [...]string{"&nbsp;", "&nbsp", "&NonBreakingSpace;", "&numsp;", "&Tab;", "&NewLine;"} {
		if len(text) >= len(name) && string(text[:len(name)]) == name {
			return len(name)
		}
	}
	return 0
}

// appendCollapsed appends text with one space for each run of white space,
// and leaves other entities as written.
func appendCollapsed(out, text []byte) []byte {
	inSpace := false
	for len(text) > 0 {
		n := leadingSpace(text)
		if n == 0 {
			out = append(out, text[0])
		} else if !inSpace {
			out = append(out, ' ')
		}
		inSpace = n > 0
		text = text[max(n, 1):]
	}
	return out
}

func isAlphanumeric(c byte) bool { return isLetter(c) || c-'0' < 10 }
