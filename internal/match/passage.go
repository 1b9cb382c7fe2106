package match

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/markdown"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// Passage returns the text of a binding with type=markdown or omit=.
func Passage(doc *element.Doc, from, to int, b syntax.Binding, base string) string {
	whole, names := doc.Whole(), b.OmittedNames()
	options := markdown.Options{Plain: b.RecordType() != record.Markdown, Base: base, Omit: func(i int) bool {
		return whole.Elements[i].IsStart() && slices.ContainsFunc(names, func(name string) bool {
			tag, class, hasClass := strings.Cut(name, ".")
			return (tag == "" || whole.HasName(i, strings.ToLower(tag))) && (!hasClass || whole.HasClasses(i, []string{class}))
		})
	}}
	text := markdown.Field(doc, from, to, options)
	if options.Plain {
		return element.Canonical(text)
	}
	return text
}
