package element

import (
	"bytes"
	"sync"
)

var released = sync.Pool{New: func() any { return new(Doc) }}

// Scan splits a UTF-8 page of at most MaxSize bytes into elements, at the
// boundaries of the WHATWG tokenizer. The Doc refers to html, which must not
// change afterwards.
func Scan(html []byte) *Doc {
	d := released.Get().(*Doc)
	elements := d.Elements[:0]
	// Growing a long list by steps would hold several copies of it at once.
	if cap(elements) == 0 || len(html) > 4<<20 {
		if most := min(2*bytes.Count(html, []byte{'<'}), len(html)/2) + 1; most > cap(elements) {
			elements = make([]Element, 0, most)
		}
	}
	s := scanner{src: html, elements: elements}
	s.data()
	*d = Doc{Source: html, Elements: s.elements, Truncated: s.truncated, ends: d.ends[:0]}
	return d
}

// Release lets a later Scan reuse d's memory. It is optional, and neither d
// nor a Doc made from it may be used afterwards.
func (d *Doc) Release() {
	d.Source, d.Sheets, d.view = nil, nil, nil
	released.Put(d)
}

type scanner struct {
	src       []byte
	elements  []Element
	pending   flags // for the next element
	foreign   int   // how many <svg> and <math> are open
	truncated bool
}

// data is the tokenizer's data state.
func (s *scanner) data() {
	src := s.src
	text := 0 // where the text before the next tag starts
	for at := 0; at < len(src); {
		if src[at] != '<' {
			gap := bytes.IndexByte(src[at:], '<')
			if gap < 0 {
				break
			}
			at += gap
		}
		code, end := Markup(src, at)
		if code == Text {
			at++
			continue
		}
		if text < at {
			s.text(text, at, 0)
		}
		if end < 0 {
			s.truncated = true
			if code == Comment || code == Doctype {
				s.emit(at, len(src), code)
			}
			return
		}
		s.emit(at, end, code)
		if code.has(rawText) || code.StartTag() == tagSvg || code.StartTag() == tagMath || s.foreign > 0 {
			end = s.afterSpecialTag(code, at, end)
		}
		at, text = end, end
	}
	s.text(text, len(src), 0)
}

func (s *scanner) emit(start, end int, code Code) {
	s.elements = append(s.elements, Element{uint32(start), uint32(end), code, s.pending})
	s.pending = 0
}

func (s *scanner) text(start, end int, kind flags) {
	from, to := trim(s.src, start, end, kind&raw != 0)
	if from > start {
		s.pending = spaceBefore
	}
	if from == to {
		return
	}
	s.pending |= kind
	s.emit(from, to, Text)
	if to < end {
		s.pending = spaceBefore
	}
}

// afterSpecialTag deals with the tags that change how the page goes on, and
// returns where markup resumes.
func (s *scanner) afterSpecialTag(code Code, start, end int) int {
	opensForeign := code == tagSvg || code == tagMath
	switch {
	case code == tagSvg|1 || code == tagMath|1:
		s.foreign = max(s.foreign-1, 0)
	case code.IsEnd():
	case (opensForeign || s.foreign > 0) && s.src[end-2] == '/':
		// An icon's <title/> or <style/> must not swallow the rest of the page.
		s.elements[len(s.elements)-1].flags |= selfClosed
	case opensForeign:
		s.foreign++
	case code.has(rawText):
		kind := raw | verbatim
		if code.has(escapable) {
			kind = raw
		} else if code.has(unseen) {
			kind |= hidden
		}
		stop := RawTextEnd(s.src, end, code)
		s.text(end, stop, kind)
		return stop
	}
	return end
}

// Markup reads what starts at the "<" at src[at] and returns its code and end.
// The code is Text where the "<" starts no markup, and the end is negative
// where src ends first.
func Markup(src []byte, at int) (code Code, end int) {
	at++
	if at == len(src) {
		return Text, 0
	}
	var endTag Code
	switch c := src[at]; {
	case isLetter(c):
	case c == '/':
		at++
		if at == len(src) || src[at] == '>' {
			return Text, 0 // "</>" is nothing at all, and decoding drops it
		}
		if !isLetter(src[at]) {
			return Comment, bogusCommentEnd(src, at)
		}
		endTag = 1
	case c == '!':
		return declaration(src, at+1)
	case c == '?':
		return Comment, bogusCommentEnd(src, at)
	default:
		return Text, 0
	}

	var packed uint64
	name := at
	for ; at < len(src) && nameByte[src[at]] != 0; at++ {
		packed = packed<<8 | uint64(nameByte[src[at]])
	}
	if at-name <= 8 {
		code = shortCode(packed)
	} else {
		code = longCode(src[name:at])
	}
	if at < len(src) && src[at] == '>' {
		return code | endTag, at + 1
	}
	return code | endTag, tagEnd(src, at)
}

// tagEnd skips a tag's attributes. Only a quoted value can hide a ">", so it
// looks no closer at names than it must to find where values start.
func tagEnd(src []byte, at int) int {
	for {
		// Before attribute name.
		for at < len(src) && nameByte[src[at]] == 0 {
			if src[at] == '>' {
				return at + 1
			}
			at++
		}
		// Attribute name, whose first byte may be "=", and any valueless ones after it.
		for at++; at < len(src) && !endsNames[src[at]]; at++ {
		}
		if at >= len(src) {
			return -1
		}
		if src[at] != '=' {
			continue
		}
		// Before attribute value.
		for at++; at < len(src) && isSpace(src[at]); at++ {
		}
		if at == len(src) {
			return -1
		}
		if quote := src[at]; quote == '"' || quote == '\'' {
			length := bytes.IndexByte(src[at+1:], quote)
			if length < 0 {
				return -1
			}
			at += length + 2
			continue
		}
		for at < len(src) && !isSpace(src[at]) && src[at] != '>' {
			at++
		}
	}
}

var endsNames = [256]bool{'=': true, '>': true, '/': true}

// declaration is the markup declaration open state, just after "<!".
func declaration(src []byte, at int) (Code, int) {
	rest := src[at:]
	switch {
	case bytes.HasPrefix(rest, []byte("--")):
		return Comment, commentEnd(src, at)
	case len(rest) >= 7 && equalLower(rest[:7], "doctype"):
		return Doctype, bogusCommentEnd(src, at)
	}
	return Comment, bogusCommentEnd(src, at)
}

// commentEnd finds "-->" or "--!>". The opening dashes count toward the
// first, so "<!-->" is whole, but not toward the second.
func commentEnd(src []byte, dashes int) int {
	for end := dashes + 2; ; {
		if end = bogusCommentEnd(src, end); end < 0 {
			return end
		}
		if bytes.HasSuffix(src[dashes:end], []byte("-->")) || bytes.HasSuffix(src[dashes+2:end], []byte("--!>")) {
			return end
		}
	}
}

func bogusCommentEnd(src []byte, at int) int {
	length := bytes.IndexByte(src[at:], '>')
	if length < 0 {
		return -1
	}
	return at + length + 1
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func isSpace(c byte) bool {
	const spaces uint64 = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\f' | 1<<'\r'
	return c <= ' ' && spaces>>c&1 != 0
}
