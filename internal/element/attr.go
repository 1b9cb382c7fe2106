package element

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// A RawAttr is an attribute as a tag spells it.
type RawAttr struct {
	Name, Value []byte
	// Offset is where the name starts in the tag.
	Offset int
	// HasValue tells name="" from a bare name.
	HasValue bool
}

// Key returns the name in lower case.
func (a RawAttr) Key() string { return lower(a.Name) }

// RawAttrs yields the attributes of one whole tag, repeated names included.
func RawAttrs(tag []byte) iter.Seq[RawAttr] {
	return func(yield func(RawAttr) bool) {
		for at := nameEnd(tag); ; {
			var attr RawAttr
			if attr, at = nextAttr(tag, at); attr.Name == nil || !yield(attr) {
				return
			}
		}
	}
}

// nextAttr needs no bounds checks of its own: the tag ends in ">".
func nextAttr(tag []byte, at int) (attr RawAttr, next int) {
	for isSpace(tag[at]) || tag[at] == '/' {
		at++
	}
	if tag[at] == '>' {
		return attr, at
	}
	attr.Offset = at
	for at++; nameByte[tag[at]] != 0 && tag[at] != '='; at++ {
	}
	attr.Name = tag[attr.Offset:at]
	for isSpace(tag[at]) {
		at++
	}
	if attr.HasValue = tag[at] == '='; !attr.HasValue {
		return attr, at
	}
	for at++; isSpace(tag[at]); at++ {
	}
	if quote := tag[at]; quote == '"' || quote == '\'' {
		end := at + 1 + bytes.IndexByte(tag[at+1:], quote)
		attr.Value = tag[at+1 : end]
		return attr, end + 1
	}
	start := at
	for !isSpace(tag[at]) && tag[at] != '>' {
		at++
	}
	attr.Value = tag[start:at]
	return attr, at
}

func (d *Doc) hasAttrs(i int) bool {
	code := d.Elements[i].Code
	return code.IsStart() && code != Comment && code != Doctype
}

// Attrs yields the lower-case names and decoded values of start tag i.
func (d *Doc) Attrs(i int) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if !d.hasAttrs(i) {
			return
		}
		seen := map[string]bool{}
		for attr := range RawAttrs(d.Raw(i)) {
			name := attr.Key()
			if !seen[name] && !yield(name, DecodeAttr(string(attr.Value))) {
				return
			}
			seen[name] = true
		}
	}
}

// Attr returns the decoded value of an attribute, given its lower-case name.
func (d *Doc) Attr(i int, name string) (value string, ok bool) {
	raw, ok := d.RawAttr(i, name)
	return DecodeAttr(string(raw)), ok
}

// RawAttr is Attr without decoding or copying.
func (d *Doc) RawAttr(i int, name string) ([]byte, bool) {
	if d.hasAttrs(i) {
		for attr := range RawAttrs(d.Raw(i)) {
			if equalLower(attr.Name, name) {
				return attr.Value, true
			}
		}
	}
	return nil, false
}

// HasAttr reports whether tag i has the attribute, with any value.
func (d *Doc) HasAttr(i int, name string) bool {
	_, ok := d.RawAttr(i, name)
	return ok
}

// HasAttrValue reports whether tag i has the attribute with exactly that value.
func (d *Doc) HasAttrValue(i int, name, want string) bool {
	raw, ok := d.RawAttr(i, name)
	if bytes.IndexByte(raw, '&') >= 0 || bytes.IndexByte(raw, '\r') >= 0 {
		return DecodeAttr(string(raw)) == want
	}
	return ok && string(raw) == want
}

// HasClasses reports whether the class of tag i holds all the words.
func (d *Doc) HasClasses(i int, words []string) bool {
	class, ok := d.RawAttr(i, "class")
	if bytes.IndexByte(class, '&') >= 0 {
		class = []byte(DecodeAttr(string(class)))
	}
	for _, word := range words {
		if !hasWord(class, word) {
			return false
		}
	}
	return ok
}

func hasWord(list []byte, word string) bool {
	for start := 0; start+len(word) <= len(list); start++ {
		end := start
		for end < len(list) && !isSpace(list[end]) {
			end++
		}
		if string(list[start:end]) == word {
			return true
		}
		start = end
	}
	return false
}

// Classes splits the value of a class attribute into its words.
func Classes(value string) []string {
	names, start := make([]string, 0, strings.Count(value, " ")+1), 0
	for i := 0; i <= len(value); i++ {
		if i == len(value) || isSpace(value[i]) {
			if i > start {
				names = append(names, value[start:i])
			}
			start = i + 1
		}
	}
	return names
}

// DecodeAttr decodes an attribute's value. Unlike in text, an entity must
// stand whole there, so that "?a=1&copy=2" stays an address.
func DecodeAttr(raw string) string {
	if strings.Contains(raw, "\r") {
		raw = strings.ReplaceAll(strings.ReplaceAll(raw, "\r\n", "\n"), "\r", "\n")
	}
	if !strings.Contains(raw, "&") {
		return raw
	}
	var b strings.Builder
	for len(raw) > 0 {
		end := strings.IndexByte(raw[1:], '&') + 1
		if end == 0 {
			end = len(raw)
		}
		if piece := raw[:end]; strings.HasPrefix(piece, "&#") || startsWithWholeEntity(piece) {
			b.WriteString(html.UnescapeString(piece))
		} else {
			b.WriteString(piece)
		}
		raw = raw[end:]
	}
	return b.String()
}

func startsWithWholeEntity(text string) bool {
	end := 1
	for end < len(text) && isAlphanumeric(text[end]) {
		end++
	}
	if text[0] != '&' || strings.HasPrefix(text[end:], "=") {
		return false
	}
	if strings.HasPrefix(text[end:], ";") {
		decoded := html.UnescapeString(text[:end+1])
		return decoded == ";" || !strings.HasSuffix(decoded, ";")
	}
	return utf8.RuneCountInString(html.UnescapeString(text[:end])) == 1
}
