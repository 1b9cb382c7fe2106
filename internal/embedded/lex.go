package embedded

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A lexer reads the tokens that JSON and JavaScript share. It only moves
// forward, which keeps all that is built on it linear.
type lexer struct {
	src string
	pos int
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func (l *lexer) rest() string { return l.src[l.pos:] }

// peek passes white space and comments, and returns the next byte, or 0 at the end.
func (l *lexer) peek() byte {
	for l.pos < len(l.src) {
		switch c := l.src[l.pos]; {
		case c <= ' ':
			l.pos++
		case c != '/' && c != 0xc2:
			return c
		case strings.HasPrefix(l.rest(), "//"):
			l.passThrough("\n")
		case strings.HasPrefix(l.rest(), "/*"):
			l.passThrough("*/")
		case strings.HasPrefix(l.rest(), "\u00a0"):
			l.pos += len("\u00a0")
		default:
			return c
		}
	}
	return 0
}

func (l *lexer) passThrough(end string) {
	_, rest, _ := strings.Cut(l.rest(), end)
	l.pos = len(l.src) - len(rest)
}

// take consumes the token if it comes next.
func (l *lexer) take(token string) bool {
	if l.peek() != token[0] || !strings.HasPrefix(l.rest(), token) {
		return false
	}
	l.pos += len(token)
	return true
}

// word reads a name with its dots, or the digits of a number.
func (l *lexer) word() string {
	start := l.pos
	for l.pos < len(l.src) && (isWordByte(l.src[l.pos]) || l.src[l.pos] == '.') {
		l.pos++
	}
	return l.src[start:l.pos]
}

// quoted reads a string and returns it undecoded. A quote for which ends says
// no belongs to the text.
func (l *lexer) quoted(ends func(rest string) bool) (raw string, closed bool) {
	quote, start := l.src[l.pos], l.pos+1
	for l.pos = start; l.pos < len(l.src); l.pos++ {
		switch l.src[l.pos] {
		case '\\':
			l.pos++
		case quote:
			if ends == nil || ends(l.src[l.pos+1:]) {
				l.pos++
				return l.src[start : l.pos-1], true
			}
		}
	}
	l.pos = len(l.src)
	return "", false
}

// passToken moves past one token of code. A slash starts a regular expression
// unless it follows an operand.
func (l *lexer) passToken(afterOperand bool) (isOperand bool) {
	switch c := l.peek(); {
	case c == 0:
	case isQuote(c):
		l.quoted(nil)
	case isWordByte(c):
		return l.word() != "return"
	case c == '/' && !afterOperand:
		l.passRegexp()
	default:
		l.pos++
		return c == ')' || c == ']'
	}
	return true
}

func (l *lexer) passRegexp() {
	inClass := false
	for l.pos++; l.pos < len(l.src); l.pos++ {
		switch c := l.src[l.pos]; {
		case c == '\\':
			l.pos++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '\n' || c == '/' && !inClass:
			l.pos++
			return
		}
	}
	l.pos = len(l.src)
}

// passExpression moves to the comma, semicolon or bracket that ends an expression.
func (l *lexer) passExpression(afterOperand bool) {
	for depth := 0; ; afterOperand = l.passToken(afterOperand) {
		switch c := l.peek(); c {
		case 0:
			return
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return
			}
		case ',', ';':
			if depth == 0 {
				return
			}
		}
	}
}

// unescape decodes the escapes of JSON and JavaScript. An unknown one stands
// for its letter.
func unescape(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw
	}
	var out strings.Builder
	out.Grow(len(raw))
	for {
		before, after, _ := strings.Cut(raw, `\`)
		if out.WriteString(before); after == "" {
			return out.String()
		}
		if r, rest, ok := codePoint(after); ok {
			if next, more := strings.CutPrefix(rest, `\`); more && utf16.IsSurrogate(r) {
				low, beyond, _ := codePoint(next)
				if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
					r, rest = pair, beyond
				}
			}
			out.WriteRune(r)
			raw = rest
			continue
		}
		if i := strings.IndexByte("nrtbfv", after[0]); i >= 0 {
			out.WriteByte("\n\r\t\b\f\v"[i])
		} else if after[0] != '\n' {
			out.WriteByte(after[0])
		}
		raw = after[1:]
	}
}

// codePoint reads uXXXX, u{X…} or xXX.
func codePoint(text string) (r rune, rest string, ok bool) {
	var digits string
	switch {
	case strings.HasPrefix(text, "u{"):
		if end := strings.IndexByte(text[:min(len(text), len("u{10ffff}"))], '}'); end > 0 {
			digits, rest = text[2:end], text[end+1:]
		}
	case len(text) >= 5 && text[0] == 'u':
		digits, rest = text[1:5], text[5:]
	case len(text) >= 3 && text[0] == 'x':
		digits, rest = text[1:3], text[3:]
	default:
		return 0, "", false
	}
	code, err := strconv.ParseUint(digits, 16, 21)
	return rune(code), rest, err == nil
}
