package output

import (
	"bytes"
	"fmt"
	"io"

	"github.com/websift/websift/internal/record"
)

// WriteDocument writes an object as a Markdown file: the field named body, below
// the others as front matter. Their values are JSON, which YAML reads too.
func WriteDocument(w io.Writer, object record.Object, body string) error {
	out := []byte("---\n")
	for _, field := range object.Without(body) {
		value := record.AppendJSON(nil, field.Value)
		// A reader that knows no front matter would take a tag in it for markup.
		out = append(append(append(out, field.Name+": "...), bytes.ReplaceAll(value, []byte("<"), []byte(`\u003c`))...), '\n')
	}
	out = append(out, "---\n"...)
	if text, _ := object.Get(body); text != nil {
		out = fmt.Appendf(out, "\n%s\n", text)
	}
	_, err := w.Write(out)
	return err
}
