package page

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
)

// AnswerAttribute marks a script block that holds a JSON answer which the page
// fetched. Its value is the answer's address.
const AnswerAttribute = "data-websift-answer"

// IsJSON reports whether a page's text is a JSON object or array.
func IsJSON(text []byte) bool { return startsAsJSON(text) && json.Valid(text) }

func startsAsJSON(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

func isJSONType(mediaType string) bool {
	return strings.HasSuffix(mediaType, "json")
}

// withoutGuard drops what some APIs put before JSON so that it cannot run as a script.
func withoutGuard(text []byte) []byte {
	for _, guard := range []string{")]}',", ")]}'", "while(1);", "for(;;);", "for (;;);"} {
		if rest, ok := bytes.CutPrefix(text, []byte(guard)); ok && startsAsJSON(rest) {
			return rest
		}
	}
	return text
}

// readAsJSON believes the content, since APIs answer under any type. The type
// only tells broken JSON from text that begins with a bracket.
func (p *Page) readAsJSON(mediaType string) bool {
	text := withoutGuard(p.HTML)
	if !startsAsJSON(text) {
		if isJSONType(mediaType) && rootName(text) == "" {
			p.Doubt = "it should be JSON, but does not begin with { or ["
		}
		return false
	}
	if !json.Valid(text) && !startsAsJSONLines(text) {
		if !isJSONType(mediaType) {
			return false
		}
		p.doubtJSON(text)
	}
	p.HTML, p.Kind = text, JSON
	return true
}

func (p *Page) doubtJSON(text []byte) {
	err := json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		p.Doubt = fmt.Sprintf("the JSON is faulty on line %d: %v", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		p.cut("its JSON is unfinished")
	} else {
		p.Doubt = "more follows the first JSON value, and a page is one value"
	}
}

func startsAsJSONLines(text []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return startsAsJSON(rest) && json.Valid(first)
}

// AppendAnswer adds to a document the body that it fetched from url, if that
// is JSON. As a script block it travels with the page into any cache or archive.
func AppendAnswer(document []byte, url string, body []byte) []byte {
	body = withoutGuard(bytes.TrimPrefix(body, []byte(byteOrderMark)))
	if !IsJSON(body) {
		return document
	}
	out := bytes.NewBuffer(document)
	fmt.Fprintf(out, "\n<script type=\"application/json\" %s=\"%s\">", AnswerAttribute, html.EscapeString(url))
	json.HTMLEscape(out, bytes.ToValidUTF8(body, []byte("\ufffd")))
	out.WriteString("</script>")
	return out.Bytes()
}
