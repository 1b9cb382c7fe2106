package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/websift/websift/internal/element"
)

// A token is a piece of markup, or the text between two pieces.
type token struct {
	pos  Pos
	lead string
	raw  []byte
	code element.Code
	name string // "" for text
	// unclosed says that the template ends inside the markup.
	unclosed bool
}

// A lexer finds the boundaries that a page would have, except that it sees
// operators in raw text too.
type lexer struct {
	src []byte
	at  int
	pos Pos // of the last token
	// rawUntil is where the raw text that the lexer is in ends, if beyond at.
	rawUntil int
	// rawEnds remembers the ends found, so that no stretch is searched twice.
	rawEnds [256]int
}

func (l *lexer) next() (t token, ok bool) {
	start := l.at
	for l.at < len(l.src) && strings.IndexByte(" \t\n\f\r", l.src[l.at]) >= 0 {
		l.at++
	}
	if l.at == len(l.src) {
		return t, false
	}
	l.pos = advance(l.pos, l.src[l.pos.Offset:l.at])
	t = token{pos: l.pos, lead: string(l.src[start:l.at])}

	code, end := l.markup(l.at)
	if code == element.Text {
		end = l.textEnd()
	} else if t.unclosed = end < 0; t.unclosed {
		end = len(l.src)
	}
	t.raw, t.code, l.at = l.src[l.at:end], code, end
	if t.name = code.Name(); code.StartTag() == element.Other {
		t.name = tagName(t.raw)
	}
	if code.HoldsRawText() && !bytes.HasSuffix(t.raw, []byte("/>")) {
		if l.rawEnds[code] < end {
			l.rawEnds[code] = element.RawTextEnd(l.src, end, code)
		}
		l.rawUntil = l.rawEnds[code]
	}
	return t, true
}

func (l *lexer) leaveRawText() { l.rawUntil = 0 }

func (l *lexer) markup(at int) (element.Code, int) {
	if l.src[at] != '<' {
		return element.Text, 0
	}
	if at < l.rawUntil {
		name := strings.TrimPrefix(tagName(l.src[at:min(at+20, len(l.src))]), "/")
		if _, isOperator := operator(name); !isOperator && !strings.HasPrefix(name, "sift:") {
			return element.Text, 0
		}
	}
	return element.Markup(l.src, at)
}

// textEnd leaves white space at the end to the next token's lead.
func (l *lexer) textEnd() int {
	end := l.at + 1
	for ; end < len(l.src); end++ {
		if code, _ := l.markup(end); code != element.Text {
			break
		}
	}
	return l.at + len(bytes.TrimRight(l.src[l.at:end], " \t\n\f\r"))
}

// withPlainSpaces mends a template that was copied from a web page or a word
// processor, where no-break spaces part the attributes. Quoted values keep theirs.
func withPlainSpaces(source string) string {
	const noBreak = "\u00a0"
	if !strings.Contains(source, noBreak) {
		return source
	}
	quotedOrSpace := regexp.MustCompile(`=[\s\x{a0}]*(?:"[^"]*"|'[^']*')|\x{a0}`)
	return quotedOrSpace.ReplaceAllStringFunc(source, func(found string) string {
		quote := strings.IndexAny(found, `"'`)
		if quote < 0 {
			return " "
		}
		return strings.ReplaceAll(found[:quote], noBreak, " ") + found[quote:]
	})
}

func tagName(tag []byte) string {
	end := min(2, len(tag))
	for end < len(tag) && strings.IndexByte(" \t\n\f\r/>", tag[end]) < 0 {
		end++
	}
	return element.RawAttr{Name: tag[1:end]}.Key()
}

func operator(name string) (Op, bool) {
	i := slices.Index(opNames[:], name)
	return Op(i), i >= int(OpVariable)
}

// advance returns the position that follows text.
func advance(pos Pos, text []byte) Pos {
	pos.Offset += len(text)
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		pos.Line += bytes.Count(text, []byte{'\n'})
		pos.Column, text = 1, text[last+1:]
	}
	pos.Column += utf8.RuneCount(text)
	return pos
}
