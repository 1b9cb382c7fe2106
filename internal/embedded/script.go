package embedded

import (
	"errors"
	"slices"
	"strings"
)

// A finding is a literal in a script, with the name that it is given or passed to.
type finding struct {
	name  string
	value *Value
	// added says that it is one of many: an argument, or an item that is pushed.
	added bool
}

// A scriptReader finds the literals in JavaScript without running it.
type scriptReader struct {
	parser
	linker *linker
	// open holds the name before each open bracket: a callee, or "".
	open  []string
	found []finding
}

func (s *scriptReader) read() {
	name, operand := "", false
	for c := s.peek(); c != 0 && !errors.Is(s.err, errDeep); c = s.peek() {
		before := name
		name, s.err = "", nil
		switch {
		case isWordByte(c):
			name = s.word()
			operand = name != "return"
		case c == '.' && before != "":
			name = join(before, s.word())
		case c == '[' && before != "":
			name = s.subscript(before)
		case s.take("==") || s.take("=>"):
			operand = false
		case c == '=' && before != "":
			s.pos++
			operand = s.assignment(before)
		case c == '(' || c == ',':
			if s.pos++; c == '(' {
				s.open = append(s.open, before)
			}
			operand = s.callArgument()
		default:
			if c == '[' || c == '{' {
				s.open = append(s.open, "")
			} else if (c == ')' || c == ']' || c == '}') && len(s.open) > 0 {
				s.open = s.open[:len(s.open)-1]
			}
			operand = s.passToken(operand)
		}
	}
}

// join keeps the end of a name that grows without bounds.
func join(name, more string) string {
	const longest = 200
	if len(name) > longest {
		return more
	}
	return name + more
}

// subscript reads a["b"] as a.b, and any other a[…] as one of a's many items.
func (s *scriptReader) subscript(name string) string {
	s.pos++
	part := "[]"
	if isQuote(s.peek()) {
		key, _ := s.quoted(nil)
		part = "." + unescape(key)
	} else {
		s.word()
	}
	if !s.take("]") {
		s.open = append(s.open, "")
		return ""
	}
	return join(name, part)
}

func (s *scriptReader) assignment(target string) (isOperand bool) {
	name, global := globalName(target)
	global = global || len(s.open) == 0
	start := s.pos
	v := s.value()
	isOperand = s.pos > start && s.src[s.pos-1] > ' '
	if v == nil && (s.take("||") || s.take("??")) { // x = x || {…}
		v = s.value()
	}
	if v == nil && name == "__NUXT__" && s.take("(function(") {
		v = s.calledFunction()
	}
	end := s.pos
	next := s.peek()
	whole := next == 0 || strings.IndexByte(",;)}", next) >= 0 || isWordByte(next) && strings.Contains(s.src[end:s.pos], "\n")
	// A short local name with a small value is code at work, not data.
	if global && (v.Len() > 0 || v.Raw() != "" && whole) || isSubstantial(v) {
		name, added := strings.CutSuffix(name, "[]")
		s.found = append(s.found, finding{name, v, added})
	}
	return isOperand
}

func (s *scriptReader) callArgument() (isOperand bool) {
	c := s.peek()
	if len(s.open) == 0 || c != '{' && c != '[' && c != '"' && !strings.HasPrefix(s.rest(), "JSON.parse(") {
		return false
	}
	callee, _ := globalName(s.open[len(s.open)-1])
	name, pushed := strings.CutSuffix(callee, ".push")
	// A piece of a stream may look like JSON, but its length in bytes counts.
	s.unwraps = name != flightName && !strings.HasSuffix(name, streamSuffix)
	v := s.value()
	if !s.unwraps && v != nil || pushed && v.Len() > 0 || isSubstantial(v) {
		s.found = append(s.found, finding{name, v, true})
	}
	s.unwraps = true
	return true
}

func globalName(name string) (short string, global bool) {
	for _, prefix := range []string{"window.", "self.", "globalThis."} {
		if short, global = strings.CutPrefix(name, prefix); global {
			return short, true
		}
	}
	return name, false
}

func isSubstantial(v *Value) bool {
	const enough = 3
	return v.Len() > 0 && countScalars(v, enough) >= enough
}

func countScalars(v *Value, most int) (count int) {
	if v.IsScalar() {
		return 1
	}
	for _, m := range v.children() {
		if count += countScalars(m.value, most-count); count >= most {
			break
		}
	}
	return count
}

// calledFunction reads the rest of (function(a,b){a.x=…;return {…}}(1,2)), in
// which Nuxt 2 names each value that it uses twice.
func (s *scriptReader) calledFunction() *Value {
	s.variables = map[string]*Value{}
	defer func() { s.variables = nil }()
	var parameters []*Value
	for isWordByte(s.peek()) {
		parameter := s.make(link, "")
		s.variables[s.word()], parameters = parameter, append(parameters, parameter)
		s.take(",")
	}
	if !s.take(")") || !s.take("{") {
		return nil
	}
	filled := s.fillings()
	result := s.value()
	s.take(";")
	s.take("}")
	s.take(")")
	if result == nil || s.peek() != '(' {
		return nil
	}
	arguments := s.collection(Array, ')')
	targets := map[*Value]*Value{}
	for i, parameter := range parameters {
		targets[parameter] = arguments.Index(i)
		if whole := filled[parameter]; whole != nil {
			if whole.kind == Object {
				whole.members = withoutRepeats(whole.members)
			}
			targets[parameter] = whole
		}
	}
	return s.linker.resolve(result, MaxDepth, func(v *Value) *Value { return targets[v] })
}

// fillings reads the statements a.key=… and a[0]=… up to a return.
func (s *scriptReader) fillings() map[*Value]*Value {
	filled := map[*Value]*Value{}
	for s.err == nil && isWordByte(s.peek()) {
		name, key, _ := strings.Cut(s.word(), ".")
		if name == "return" {
			break
		}
		kind := Object
		if s.take("[") {
			if isQuote(s.peek()) {
				key = s.string().Raw()
			} else {
				kind = Array
				s.word()
			}
			s.take("]")
		}
		s.take("=")
		if parameter, v := s.variables[name], s.value(); parameter != nil && v != nil {
			if filled[parameter] == nil {
				filled[parameter] = s.make(kind, "")
			}
			filled[parameter].add(key, v)
		}
		s.passExpression(true)
		s.take(";")
	}
	return filled
}

// byName makes one object of a page's findings. A name that is assigned again
// keeps its first value, and all its values stand under NAME[].
func byName(found []finding) *Value {
	var all groups
	added := map[string]bool{}
	for _, f := range found {
		if f.name == "" {
			f.name = "json"
		}
		all.add(f.name, f.value)
		added[f.name] = added[f.name] || f.added
	}
	object := newValue(Object, -1)
	for _, name := range all.names {
		values := all.values[name]
		if added[name] {
			object.add(name, arrayOf(values))
			continue
		}
		object.add(name, values[0])
		if slices.ContainsFunc(values[1:], func(v *Value) bool { return v.Len() > 0 || v.text != values[0].text }) {
			object.add(name+"[]", arrayOf(values))
		}
	}
	object.members = withoutRepeats(object.members)
	return object
}
