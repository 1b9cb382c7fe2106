package syntax

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Substitution is sed's s command.
type Substitution struct {
	pattern     *regexp.Regexp
	replacement string // as regexp.Expand reads it
	global      bool
}

// ParseSub reads "s/RE/TO/FLAGS". Any punctuation may take the slash's place.
func ParseSub(command string) (*Substitution, error) {
	rest, ok := strings.CutPrefix(command, "s")
	delimiter, size := utf8.DecodeRuneInString(rest)
	if !ok || size == 0 || delimiter == '\\' || unicode.IsLetter(delimiter) || unicode.IsDigit(delimiter) {
		return nil, errors.New("it does not start with s/")
	}
	parts := splitUnescaped(rest[size:], delimiter)
	if len(parts) != 3 {
		return nil, fmt.Errorf("it has %d of %q, not 3", len(parts), delimiter)
	}
	expression, flags := parts[0], parts[2]
	if unknown := strings.Trim(flags, "gi"); unknown != "" {
		return nil, fmt.Errorf("unknown flag %s", unknown)
	}
	if strings.Contains(flags, "i") {
		expression = "(?i)" + expression
	}
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	replacement, err := expansion(parts[1], pattern.NumSubexp())
	return &Substitution{pattern, replacement, strings.Contains(flags, "g")}, err
}

// splitUnescaped keeps the backslashes: RE2 reads any escaped punctuation as itself.
func splitUnescaped(text string, delimiter rune) (parts []string) {
	start, escaped := 0, false
	for at, r := range text {
		if r == delimiter && !escaped {
			parts = append(parts, text[start:at])
			_, size := utf8.DecodeRuneInString(text[at:])
			start = at + size
		}
		escaped = r == '\\' && !escaped
	}
	return append(parts, text[start:])
}

// expansion turns sed's & and \1 into Go's ${0} and ${1}.
func expansion(replacement string, groups int) (string, error) {
	var b strings.Builder
	escaped := false
	for _, r := range replacement {
		switch {
		case r == '\\' && !escaped:
		case r == '&' && !escaped:
			b.WriteString("${0}")
		case escaped && '0' <= r && r <= '9':
			if int(r-'0') > groups {
				return "", fmt.Errorf(`\%c names a group that the expression lacks`, r)
			}
			b.WriteString("${" + string(r) + "}")
		case escaped && r == 'n':
			b.WriteByte('\n')
		case escaped && r == 't':
			b.WriteByte('\t')
		case r == '$':
			b.WriteString("$$")
		default:
			b.WriteRune(r)
		}
		escaped = r == '\\' && !escaped
	}
	return b.String(), nil
}

// Apply returns text with the first match replaced, or under the flag g all.
func (s *Substitution) Apply(text string) string {
	if s.global {
		return s.pattern.ReplaceAllString(text, s.replacement)
	}
	at := s.pattern.FindStringSubmatchIndex(text)
	if at == nil {
		return text
	}
	return text[:at[0]] + string(s.pattern.ExpandString(nil, s.replacement, text, at)) + text[at[1]:]
}
