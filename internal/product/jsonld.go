package product

import (
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
)

// parseSloppyJSON returns the values in a JSON-LD block, with keys in lower
// case. It forgives what shops commonly get wrong: entities for quotes, CDATA
// and comments, trailing commas and semicolons, raw line breaks in strings,
// and several values in a row.
func parseSloppyJSON(text string) []any {
	if quote := strings.IndexAny(text, `"&`); quote >= 0 && text[quote] == '&' {
		text = html.UnescapeString(text)
	}
	text = repairJSON(strings.Replace(text, "<![CDATA[", "", 1))
	var values []any
	for {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			return values
		}
		decoder := json.NewDecoder(strings.NewReader(text[start:]))
		decoder.UseNumber()
		var value any
		if decoder.Decode(&value) != nil {
			return values
		}
		values = append(values, lowerKeys(value))
		text = text[start+int(decoder.InputOffset()):]
	}
}

func repairJSON(text string) string {
	out := make([]byte, 0, len(text))
	inString := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case inString && c == '\\' && i+1 < len(text):
			if strings.IndexByte(`"\/bfnrtu`, text[i+1]) >= 0 {
				out = append(out, c, text[i+1])
				i++
			}
		case c == '"' && inString && !endsString(text[i+1:]):
			out = append(out, '\\', c) // the inches in 24" monitor
		case c == '"':
			out, inString = append(out, c), !inString
		case inString:
			out = append(out, max(c, ' '))
		case c <= ' ':
		case strings.HasPrefix(text[i:], "//"):
			i += lengthThrough(text[i:], "\n") - 1
		case strings.HasPrefix(text[i:], "/*"):
			i += lengthThrough(text[i:], "*/") - 1
		case (c == '}' || c == ']') && len(out) > 0 && out[len(out)-1] == ',':
			out[len(out)-1] = c
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

func endsString(rest string) bool {
	rest = strings.TrimLeft(rest, " \t\r\n")
	return rest == "" || strings.IndexByte(",:}]/", rest[0]) >= 0
}

func lengthThrough(text, end string) int {
	if i := strings.Index(text, end); i >= 0 {
		return i + len(end)
	}
	return len(text)
}

func lowerKeys(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = lowerKeys(item)
		}
	case map[string]any:
		lowered := make(map[string]any, len(value))
		for key, item := range value {
			// Of two spellings the lower-case one wins, whatever the map's order.
			if lower := strings.ToLower(key); lower == key || value[lower] == nil {
				lowered[lower] = lowerKeys(item)
			}
		}
		return lowered
	}
	return value
}
