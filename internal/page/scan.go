package page

import "github.com/websift/websift/internal/element"

// Scan returns the page's elements, which know its address and style sheets.
func (p Page) Scan() *element.Doc {
	doc := element.Scan(p.HTML)
	doc.URL, doc.Encoding, doc.Sheets = p.URL, p.Encoding, p.Sheets
	doc.Truncated = doc.Truncated && p.Kind != JSON // a "<" in a string starts no tag
	return doc
}
