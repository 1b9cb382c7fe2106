package embedded

import (
	"errors"
	"strconv"
	"strings"
)

// flightName is the array onto which a Next.js page pushes its stream.
const flightName = "__next_f"

// A flight is the stream of React's server components: numbered rows of JSON
// that refer to each other and describe a tree of elements.
//
// The rows' numbers and the tree change with every build, while a component's
// properties are the data. So the stream becomes a flat list of those.
type flight struct {
	ids  []string
	rows map[string]*Value
	// used holds the rows that others refer to.
	used map[string]bool
	// targets holds what each reference into a row has been found to mean.
	targets map[string]*Value
	props   []*Value
}

func (l *linker) readFlight(stream string, at int) (*Value, error) {
	f := flight{rows: map[string]*Value{}, used: map[string]bool{}, targets: map[string]*Value{}}
	err := f.split(stream, at)
	for _, id := range f.ids {
		f.decode(f.rows[id])
	}
	data := make(map[*Value]*Value, len(f.ids))
	for _, id := range f.ids {
		row := f.withoutElements(f.rows[id], data)
		if !f.used[id] && isSubstantial(row) {
			f.props = append(f.props, row)
		}
	}
	return l.resolve(arrayOf(f.props), MaxDepth, func(v *Value) *Value {
		if v.kind != link {
			return nil
		}
		target := f.target(v.text, l)
		if target.Len() > 0 {
			return data[target]
		}
		return target
	}), err
}

// split reads rows of the forms ID:JSON, ID:TAG… and ID:TLENGTH,TEXT.
func (f *flight) split(stream string, at int) (err error) {
	for stream != "" {
		id, rest, _ := strings.Cut(stream, ":")
		id = id[strings.LastIndexByte(id, '\n')+1:]
		var row *Value
		if strings.HasPrefix(rest, "T") {
			digits, text, _ := strings.Cut(rest[1:], ",")
			length, bad := strconv.ParseUint(digits, 16, 31)
			if bad != nil || int(length) > len(text) {
				return errCut
			}
			p := parser{element: at, unwraps: true}
			row, stream = p.unwrapped(newString(text[:length], at)), text[length:]
			f.targets[id] = row
		} else {
			rest, stream, _ = strings.Cut(rest, "\n")
			p := parser{lexer: lexer{src: rest}, element: at, unwraps: true}
			if row = p.value(); errors.Is(p.err, errDeep) {
				err = p.err
			}
		}
		if row != nil && f.rows[id] == nil {
			f.ids, f.rows[id] = append(f.ids, id), row
		}
	}
	return err
}

// decode reads the strings that begin with a dollar sign.
func (f *flight) decode(v *Value) {
	for _, m := range v.members {
		f.decode(m.value)
	}
	if v.kind != String || len(v.text) < 2 || v.text[0] != '$' || strings.ContainsAny(v.text, " \n") && v.text[1] != '$' {
		return
	}
	switch code := v.text[1:]; code[0] {
	case '$':
		v.text = code
	case 'D', 'n': // a date, a big integer
		v.text = code[1:]
	default:
		v.kind, v.text = link, strings.TrimLeft(code, "L@QW")
		if !strings.Contains(v.text, ":") {
			f.used[v.text] = true
		}
	}
}

func isReactElement(v *Value) bool {
	return v.Kind() == Array && v.Len() >= 4 && v.Index(0).Raw() == "$" && v.Index(3).Kind() == Object
}

// withoutElements returns the data in v, and nil if it is all elements. It
// lists the properties of the components that it meets, and notes in data what
// became of each array and object.
func (f *flight) withoutElements(v *Value, data map[*Value]*Value) *Value {
	if v.Len() == 0 {
		return v
	}
	if isReactElement(v) {
		place := len(f.props)
		f.props = append(f.props, newValue(Null, v.Element())) // outer before inner
		props := f.withoutElements(v.Index(3), data)
		if v.Index(1).Kind() == String { // a tag, whose only data is a script's JSON
			props = props.Get("dangerouslySetInnerHTML", "__html")
		}
		if props != nil && (props.Len() > 0 || props.kind == link) {
			f.props[place] = props
		}
		return nil
	}
	kept := newValue(v.kind, v.Element())
	for _, m := range v.members {
		if value := f.withoutElements(m.value, data); value != nil {
			kept.add(m.key, value)
		}
	}
	if kept.Len() == 0 {
		return nil
	}
	data[v] = kept
	return kept
}

// target follows a reference such as "1f" or "1f:props:items:0".
func (f *flight) target(reference string, l *linker) *Value {
	if v, known := f.targets[reference]; known {
		return v
	}
	f.targets[reference] = nil // which ends a cycle
	steps := strings.Split(reference, ":")
	v := f.rows[steps[0]]
	for _, step := range steps[1:] {
		for hops := 0; v.Kind() == link && hops < 8; hops++ {
			if known, ok := f.targets[v.text]; ok {
				v = known
			} else {
				v = f.rows[v.text]
			}
		}
		index, err := strconv.Atoi(step)
		switch {
		case step == "props" && isReactElement(v):
			v = v.Index(3)
		case v.Kind() == Array && err == nil:
			v = v.Index(index)
		default:
			l.left -= v.Len()
			v = v.Get(step)
		}
	}
	f.targets[reference] = v
	return v
}

// withoutBlanks drops the entries of a list that hold nothing.
func withoutBlanks(list *Value) *Value {
	kept := newValue(Array, list.Element())
	for _, props := range list.Members() {
		if props.Len() > 0 && countScalars(props, 1) > 0 {
			kept.add("", props)
		}
	}
	return kept
}
