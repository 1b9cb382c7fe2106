package embedded

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 500

var (
	errDeep   = fmt.Errorf("it nests deeper than the limit of %d", MaxDepth)
	errCut    = errors.New("it ends in the middle of a value")
	errSyntax = errors.New("it is not JSON")
)

// A dialect is what a parser forgives. All take comments, trailing commas,
// single quotes, bare keys and line breaks in strings.
type dialect uint8

const (
	plainJSON  dialect = iota
	sloppyJSON         // pasted together by hand: quotes inside strings, missing commas and values
	javaScript         // whatever is no literal is passed over
)

// A parser reads literals. Its first error stops it.
type parser struct {
	lexer
	dialect dialect
	element int
	// unwraps says that a string of JSON stands for that JSON.
	unwraps bool
	// variables are the names that may stand for values.
	variables map[string]*Value

	depth int
	stack []member // of the arrays and objects that are open
	spare []Value
	err   error
}

func (p *parser) fail(err error) *Value {
	if p.err == nil {
		if p.err = err; errors.Is(err, errSyntax) && p.peek() == 0 {
			p.err = errCut
		}
	}
	return nil
}

func (p *parser) make(kind Kind, text string) *Value {
	if len(p.spare) == 0 {
		p.spare = make([]Value, min(128, 1+len(p.rest())/32))
	}
	v := &p.spare[0]
	*v, p.spare = Value{kind: kind, element: int32(p.element), text: text}, p.spare[1:]
	return v
}

// value returns nil for an error, and for code that is no literal.
func (p *parser) value() *Value {
	if p.depth++; p.depth > MaxDepth {
		return p.fail(errDeep)
	}
	defer func() { p.depth-- }()
	switch c := p.peek(); {
	case c == '{':
		return p.collection(Object, '}')
	case c == '[':
		return p.collection(Array, ']')
	case isQuote(c):
		return p.string()
	case isDigit(c) || c == '-' || c == '.':
		return p.number()
	case p.take("!0"):
		return p.make(Bool, "true")
	case p.take("!1"):
		return p.make(Bool, "false")
	case isWordByte(c):
		return p.named(p.word())
	}
	return nil
}

func (p *parser) collection(kind Kind, closer byte) *Value {
	p.pos++
	first := len(p.stack)
	defer func() { p.stack = p.stack[:first] }()
	for p.err == nil {
		switch c := p.peek(); c {
		case closer:
			p.pos++
			v := p.make(kind, "")
			if v.members = slices.Clone(p.stack[first:]); kind == Object {
				v.members = withoutRepeats(v.members)
			}
			return v
		case ',':
			p.pos++
		case 0, ')', ']', '}', ';':
			p.fail(errSyntax)
		default:
			p.member(kind, closer)
		}
	}
	return nil
}

func (p *parser) member(kind Kind, closer byte) {
	var m member
	start, named := p.pos, true
	if kind == Object {
		m.key, named = p.key()
	}
	if named {
		m.value = p.value()
	}
	c := p.peek()
	ended := c == ',' || c == closer
	switch {
	case p.err != nil:
		return
	case p.dialect == javaScript && !ended:
		p.passExpression(m.value != nil || p.pos > start && isWordByte(p.src[p.pos-1]))
		m.value = nil
	case p.dialect == plainJSON && (m.value == nil || !ended), p.dialect == sloppyJSON && m.value == nil && !ended:
		p.fail(errSyntax)
	}
	if m.value == nil && kind == Array {
		m.value = p.make(Null, "")
	}
	if m.value != nil {
		p.stack = append(p.stack, m)
	}
}

func (p *parser) key() (key string, ok bool) {
	if isQuote(p.peek()) {
		key, _ = p.quoted(nil)
		key = unescape(key)
	} else {
		key = p.word()
	}
	return key, p.take(":")
}

// withoutRepeats lets the last value of a key stand in the place of the first.
func withoutRepeats(members []member) []member {
	const few = 24
	var places map[string]int
	if len(members) > few {
		places = make(map[string]int, len(members))
	}
	kept := members[:0]
	for _, m := range members {
		at, seen := places[m.key]
		if places == nil {
			at = slices.IndexFunc(kept, func(k member) bool { return k.key == m.key })
			seen = at >= 0
		}
		if seen {
			kept[at] = m
			continue
		}
		if places != nil {
			places[m.key] = len(kept)
		}
		kept = append(kept, m)
	}
	return kept
}

func (p *parser) string() *Value {
	var ends func(string) bool
	if p.dialect == sloppyJSON {
		ends = endsSloppyString
	}
	isTemplate := p.peek() == '`'
	raw, closed := p.quoted(ends)
	switch {
	case !closed:
		return p.fail(errCut)
	case isTemplate && strings.Count(raw, "${") > strings.Count(raw, `\${`):
		return nil
	}
	return p.unwrapped(p.make(String, unescape(raw)))
}

// endsSloppyString tells a closing quote from the inches in `24" monitor`, by
// what follows it.
func endsSloppyString(rest string) bool {
	next := strings.TrimLeft(rest, " \t\r\n")
	if next == "" || strings.IndexByte("}]", next[0]) >= 0 || strings.HasPrefix(next, "//") || strings.HasPrefix(next, "/*") {
		return true
	}
	if next[0] != ',' {
		return next[0] == '"' && strings.Contains(rest[:len(rest)-len(next)], "\n")
	}
	next = strings.TrimLeft(next[1:], " \t\r\n")
	word := lexer{src: next}
	name := word.word()
	return name == "" || name == "null" || word.pos < len(next) && strings.IndexByte(":,]", next[word.pos]) >= 0
}

func (p *parser) unwrapped(v *Value) *Value {
	if p.unwraps && (strings.HasPrefix(v.text, `{"`) || strings.HasPrefix(v.text, `[{"`)) {
		if inner := p.inside(v); inner != nil {
			return inner
		}
	}
	return v
}

// inside returns the JSON that a string holds, or nil.
func (p *parser) inside(v *Value) *Value {
	// Each level reads its text again, so that few may be allowed.
	const levelCost = MaxDepth / 5
	inner := parser{lexer: lexer{src: v.text}, element: p.element, unwraps: p.unwraps, depth: p.depth + levelCost}
	if parsed := inner.value(); inner.err == nil && inner.peek() == 0 {
		return parsed
	}
	return nil
}

func (p *parser) number() *Value {
	start := p.pos
	p.pos++
	p.word()
	if rest := p.rest(); p.src[p.pos-1]|0x20 == 'e' && rest != "" && (rest[0] == '-' || rest[0] == '+') {
		p.pos++
		p.word()
	}
	text := p.src[start:p.pos]
	if isInteger(text) || json.Valid([]byte(text)) {
		return p.make(Number, text)
	}
	if p.dialect == sloppyJSON {
		return p.make(String, text) // such as a barcode with a leading zero
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil && p.dialect == javaScript {
		return p.make(Number, strconv.FormatInt(n, 10))
	}
	if text = strings.TrimSuffix(strings.Replace(text, ".", "0.", 1), "0."); json.Valid([]byte(text)) && !isDigit(p.src[start]) {
		return p.make(Number, text) // .5
	}
	return p.named(strings.TrimPrefix(text, "-"))
}

func isInteger(text string) bool {
	return text != "" && (text[0] != '0' || len(text) == 1) && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// named reads a constant, a variable, or a call that only wraps a literal.
func (p *parser) named(name string) *Value {
	switch name {
	case "true", "false":
		return p.make(Bool, name)
	case "null", "undefined", "NaN", "Infinity":
		return p.make(Null, "")
	}
	if p.dialect != javaScript {
		return nil
	}
	switch name {
	case "void":
		p.take("0")
		return p.make(Null, "")
	case "new":
		if p.take("Date") || p.take("Set") {
			return p.argument()
		}
	case "Object.freeze", "deepFreeze":
		return p.argument()
	case "JSON.parse":
		v := p.argument()
		if v.Kind() == String {
			return p.inside(v)
		}
		return v
	case "decodeURIComponent", "decodeURI":
		if text, err := url.PathUnescape(p.argument().Raw()); err == nil && text != "" {
			return p.unwrapped(p.make(String, text))
		}
	}
	if variable := p.variables[name]; variable != nil {
		return variable
	}
	return nil
}

func (p *parser) argument() *Value {
	if !p.take("(") {
		return nil
	}
	v := p.value()
	for p.err == nil && !p.take(")") {
		v = nil
		if p.passExpression(true); !p.take(",") && p.peek() != ')' {
			p.fail(errSyntax)
		}
	}
	return v
}

// values reads arrays and objects in a row, as far as they are sound.
func (p *parser) values() []*Value {
	var values []*Value
	for p.peek() == '{' || p.peek() == '[' {
		v := p.value()
		if p.err != nil {
			break
		}
		values = append(values, v)
		_ = p.take(",") || p.take(";")
	}
	return values
}
