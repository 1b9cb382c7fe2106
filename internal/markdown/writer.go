package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A writer holds back every space, break and mark until text follows, so that
// none is left empty or on the wrong side of a space.
type writer struct {
	out []byte
	// plain writes no marks, and flat no breaks, as in a table's cell.
	plain, flat bool
	spaced      bool
	gap         gap
	heading     int
	containers  []container
	spans       []span
	// line is where the text of the last line starts, and lastList the list that it stood in.
	line, lastList int
	// closed holds the spans that ended where out does, the innermost first.
	closed []span
}

// A gap is what parts the next text from the last.
type gap uint8

const (
	noGap gap = iota
	newLine
	newBlock
	ruled
)

// A container is a quote or an item, which puts something before each of its lines.
type container struct {
	first, rest string
	// list tells an item's list from others, and is 0 for a quote.
	list    int
	started bool
}

// A span is an emphasis or a link.
type span struct {
	open, close string
	// address is set for a link. It is asked only if the link has something to show.
	address func() string
	// at is where its opening mark stands, while isOpen.
	at            int
	isOpen, spent bool
}

func (w *writer) String() string {
	w.closeSpans()
	return string(w.out)
}

func (w *writer) blockEdge() {
	if w.spaced = true; !w.flat && (w.heading == 0 || w.gap != noGap) {
		w.gap = max(w.gap, newBlock)
	}
}

// lineBreak takes two in a row for the end of a paragraph.
func (w *writer) lineBreak() {
	if w.spaced = true; !w.flat && w.heading == 0 {
		w.gap = max(w.gap, min(w.gap+1, newBlock))
	}
}

func (w *writer) rule() {
	if !w.flat && !w.plain && len(w.containers) == 0 {
		w.gap = ruled
	}
}

func (w *writer) leave() {
	last := w.containers[len(w.containers)-1]
	if w.containers = w.containers[:len(w.containers)-1]; last.started && last.list != 0 {
		w.lastList = last.list
	}
	w.blockEdge()
}

// begin reports whether a span counts: one of its kind may be open already.
func (w *writer) begin(s span) bool {
	if w.plain || slices.ContainsFunc(w.spans, func(other span) bool { return other.open == s.open }) {
		return false
	}
	w.spans = append(w.spans, s)
	return true
}

func (w *writer) end() {
	w.closeSpan(&w.spans[len(w.spans)-1])
	w.spans = w.spans[:len(w.spans)-1]
}

func (w *writer) closeSpan(s *span) {
	if !s.isOpen {
		return
	}
	if s.isOpen = false; s.address != nil {
		w.closed = w.closed[:0]
	} else {
		w.closed = append(w.closed, *s)
	}
	w.out = append(w.out, s.close...)
}

func (w *writer) closeSpans() {
	for i := range slices.Backward(w.spans) {
		w.closeSpan(&w.spans[i])
	}
	w.closed = w.closed[:0]
}

// startLine writes the gap, and what the containers put before a line.
func (w *writer) startLine() {
	w.closeSpans()
	fresh := slices.IndexFunc(w.containers, func(c container) bool { return !c.started })
	if len(w.out) > 0 {
		if w.gap == newLine && !w.plain {
			w.out = append(w.out, "  "...)
		}
		if w.gap >= newBlock && !w.isTight(fresh) {
			w.newLine()
			w.out = bytes.TrimRight(w.out, " ")
		}
		if w.gap == ruled {
			w.out = append(w.out, "\n---\n"...)
		}
		w.newLine()
	}
	for i := fresh; i >= 0 && i < len(w.containers); i++ {
		if w.containers[i].started = true; !w.plain {
			w.out = append(w.out, w.containers[i].first...)
		}
	}
	if w.heading > 0 && !w.plain && !w.flat {
		w.out = append(append(w.out, "######"[:w.heading]...), ' ')
	}
	w.gap, w.spaced, w.line, w.lastList = noGap, false, len(w.out), 0
}

// isTight knows an item that needs no empty line: it follows one of its list,
// or opens a list in an item. A number other than 1 cannot interrupt a paragraph.
func (w *writer) isTight(fresh int) bool {
	if fresh < 0 || w.containers[fresh].list == 0 || w.gap == ruled {
		return false
	}
	item := w.containers[fresh]
	return item.list == w.lastList || fresh > 0 && w.containers[fresh-1].list != 0 && (item.first == "- " || item.first == "1. ")
}

func (w *writer) newLine() {
	w.out = append(w.out, '\n')
	for _, c := range w.containers {
		if c.started && !w.plain {
			w.out = append(w.out, c.rest...)
		}
	}
}

// prepare writes all that was held back, before something that starts with next.
func (w *writer) prepare(next rune) {
	switch {
	case w.gap != noGap || len(w.out) == 0:
		w.startLine()
	case w.spaced:
		w.out, w.spaced, w.closed = append(w.out, ' '), false, w.closed[:0]
	}
	for i := range w.spans {
		if s := &w.spans[i]; !s.isOpen && (!s.spent || w.heading > 0) {
			w.openSpan(s, next, w.spans[i+1:])
		}
	}
	w.settleClosed(next)
}

func (w *writer) openSpan(s *span, next rune, inner []span) {
	if s.address != nil {
		if s.close == "" {
			s.close = "](" + s.address() + ")"
		}
		if s.close == "]()" {
			return
		}
		if w.settleClosed('['); bytes.HasSuffix(w.out, []byte("!")) {
			w.out = slices.Insert(w.out, len(w.out)-1, '\\')
		}
	} else if !w.opensEmphasis(s, next, inner) {
		return
	}
	s.isOpen, s.at, w.out = true, len(w.out), append(w.out, s.open...)
}

// opensEmphasis reports whether a mark would be read as one here. Where the
// same emphasis has just ended, that goes on.
func (w *writer) opensEmphasis(s *span, next rune, inner []span) bool {
	if last := len(w.closed) - 1; last >= 0 {
		if w.closed[last].open == s.open {
			s.isOpen, s.at = true, w.closed[last].at
			w.out, w.closed = w.out[:len(w.out)-len(s.close)], w.closed[:last]
		}
		return false
	}
	if w.heading > 0 && s.open != "~~" || slices.ContainsFunc(inner, func(s span) bool { return s.isOpen }) {
		return false
	}
	// In the middle of a word, readers of Markdown disagree.
	before, size := utf8.DecodeLastRune(w.out[w.line:])
	justOpened := slices.ContainsFunc(w.spans, func(o span) bool { return o.isOpen && o.at+len(o.open) == len(w.out) })
	return (size == 0 || justOpened || strings.ContainsRune(" ([\"'“‘—–-/", before)) && !unicode.IsSpace(next)
}

// settleClosed takes back emphasis whose end would not be read as one.
func (w *writer) settleClosed(next rune) {
	marks := 0
	for _, s := range w.closed {
		marks += len(s.close)
	}
	last, _ := utf8.DecodeLastRune(w.out[:len(w.out)-marks])
	if marks > 0 && !unicode.IsPunct(next) && (len(w.closed) > 1 || !unicode.IsLetter(last) && !unicode.IsDigit(last)) {
		w.out = w.out[:len(w.out)-marks]
		for _, s := range w.closed {
			w.out = slices.Delete(w.out, s.at, s.at+len(s.open))
		}
	}
	w.closed = w.closed[:0]
}

func (w *writer) endsInDigit() bool { return len(w.out) > 0 && isDigit(w.out[len(w.out)-1]) }

func (w *writer) text(text string) {
	if text = strings.TrimFunc(text, isBlank); text == "" {
		return
	}
	first, _ := utf8.DecodeRuneInString(text)
	w.prepare(first)
	w.escape(text)
	// A link around a whole card is written once, on its first text.
	for i := range w.spans {
		w.spans[i].spent = w.spans[i].address != nil
	}
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func (w *writer) image(alt, address string) {
	w.prepare('!')
	w.out = append(w.out, "!["...)
	w.escape(alt)
	w.out = append(append(append(w.out, "]("...), address...), ')')
}

var isSpecial = func() (table [256]bool) {
	for _, c := range "\\*_`[]<>~|#-+=:.);" {
		table[c] = true
	}
	return table
}()

// escape appends text so that it reads as itself, with as few escapes as that takes.
func (w *writer) escape(text string) {
	for !w.plain {
		at := 0
		for at < len(text) && !isSpecial[text[at]] {
			at++
		}
		if at == len(text) {
			break
		}
		w.out = append(w.out, text[:at]...)
		switch c, rest := text[at], text[at+1:]; {
		case c == '<' && !strings.HasPrefix(rest, " "):
			w.out = append(w.out, "&lt;"...)
		case c == '~' && slices.ContainsFunc(w.spans, func(s span) bool { return s.open == "~~" }):
			w.out = append(w.out, "&#126;"...)
		case c == ';' && w.endsInEntity(), w.needsEscape(c, rest):
			w.out = append(w.out, '\\', c)
		default:
			w.out = append(w.out, c)
		}
		text = text[at+1:]
	}
	w.out = append(w.out, text...)
}

func (w *writer) needsEscape(c byte, rest string) bool {
	line := bytes.TrimLeft(w.out[w.line:], "*~") // emphasis may yet be taken back
	starts := len(line) == 0 && !w.flat
	switch c {
	case '\\', '*', '`', '[', ']', '~':
		return true
	case '_':
		return len(line) == 0 || rest == "" || !isAlphanumeric(line[len(line)-1]) || !isAlphanumeric(rest[0])
	case '|':
		return w.flat || starts
	case '#':
		return starts || w.heading > 0 && bytes.HasSuffix(line, []byte(" "))
	case '>', '=', ':':
		return starts
	case '-', '+':
		return starts && (rest == "" || !isAlphanumeric(rest[0]))
	case '.', ')':
		isNumber := len(line) > 0 && len(line) < 10 && len(bytes.Trim(line, "0123456789*~")) == 0
		return isNumber && w.heading == 0 && !w.flat && (rest == "" || rest[0] == ' ')
	}
	return false
}

// endsInEntity reports whether a semicolon would make the text before it an entity.
func (w *writer) endsInEntity() bool {
	const longest = 34
	for at := len(w.out) - 1; at >= max(w.line, len(w.out)-longest); at-- {
		if c := w.out[at]; c != '#' && c != '*' && c != '~' && !isAlphanumeric(c) {
			return c == '&'
		}
	}
	return false
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isAlphanumeric(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 26 }
