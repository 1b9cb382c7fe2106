package userfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// holdsJSON goes by content where it can, as "[New] Mug" may open a list of names.
func (f *file) holdsJSON() bool {
	if f.named(".json", ".jsonl", ".ndjson") {
		return true
	}
	text := strings.TrimSpace(f.text)
	inside := strings.TrimLeft(text, "[{ \t\n")
	opened := text[:len(text)-len(inside)]
	return text == "[]" || strings.ContainsAny(opened, "[{") && strings.HasPrefix(inside, `"`)
}

// eachJSON visits the values of JSON Lines or of an array, however indented.
func (f *file) eachJSON(visit func(json.RawMessage) error) error {
	decoder := json.NewDecoder(strings.NewReader(f.text))
	inArray := false
	for {
		start := len(f.text) - len(strings.TrimLeft(f.text[decoder.InputOffset():], ", \t\n"))
		rest := f.text[start:]
		var err error
		switch {
		case rest == "" && !inArray:
			return nil
		case !inArray && strings.HasPrefix(rest, "["), inArray && strings.HasPrefix(rest, "]"):
			inArray = !inArray
			_, err = decoder.Token()
		default:
			var value json.RawMessage
			if err = decoder.Decode(&value); err == nil {
				if err := visit(value); err != nil {
					return f.errorAt(lineAt(f.text, start), err)
				}
			}
		}
		if err != nil {
			return f.syntaxError(start, err)
		}
	}
}

// syntaxError reads the value again on its own, since a decoder's offsets are
// not those of the file once it has read a token.
func (f *file) syntaxError(start int, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return f.errorAt(lineAt(f.text, start), errors.New("the JSON is truncated: the file ends before a bracket or quote is closed"))
	}
	line, where := lineAt(f.text, start), ""
	again := json.NewDecoder(strings.NewReader(f.text[start:])).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](again); ok {
		if found := lineAt(f.text, start+int(syntax.Offset)-1); found > line {
			line, where = found, fmt.Sprintf(", in the value that starts on line %d", line)
		}
	}
	return f.errorAt(line, fmt.Errorf("not valid JSON: %w%s", err, where))
}
