package embedded

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Trail is a way into a value, from which a path can be written.
type Trail []Step

// A Step leads from a value to some of those inside it.
type Step struct {
	Kind StepKind
	// Key is the name of ByKey and AnyDepth, and the expression of Filtered.
	Key   string
	Index int
}

// A StepKind says how a step chooses.
type StepKind uint8

// The kinds of step.
const (
	ByKey    StepKind = iota // .key
	ByIndex                  // [0]
	Every                    // [*]
	AnyDepth                 // ..key
	Filtered                 // [?expression]
)

// With returns a copy of the trail that goes on by the steps.
func (t Trail) With(steps ...Step) Trail { return slices.Concat(t, steps) }

// LastKey returns the last name on the trail, or "".
func (t Trail) LastKey() string {
	for _, step := range slices.Backward(t) {
		if step.Kind == ByKey || step.Kind == AnyDepth {
			return step.Key
		}
	}
	return ""
}

// String returns the trail as a path from the root.
func (t Trail) String() string { return t.From("$") }

// From returns the trail as a path from "$", the root, or "@", the current item.
func (t Trail) From(start string) string {
	var path strings.Builder
	path.WriteString(start)
	for _, step := range t {
		path.WriteString(step.String())
	}
	return path.String()
}

func (s Step) String() string {
	switch {
	case s.Kind == ByIndex:
		return "[" + strconv.Itoa(s.Index) + "]"
	case s.Kind == Every:
		return "[*]"
	case s.Kind == Filtered:
		return "[?" + s.Key + "]"
	case s.Kind == AnyDepth && isShorthand(s.Key):
		return ".." + s.Key
	case s.Kind == AnyDepth:
		return "..[" + Quote(s.Key) + "]"
	case isShorthand(s.Key):
		return "." + s.Key
	}
	return "[" + Quote(s.Key) + "]"
}

func isShorthand(key string) bool {
	return key != "" && !isDigit(key[0]) && !strings.ContainsFunc(key, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && (r < '0' || r > '9')
	})
}

// Quote returns text as a string in a path.
func Quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\'' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return "'" + out.String() + "'"
}
