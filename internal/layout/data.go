package layout

import "github.com/websift/websift/internal/embedded"

// Data returns what the whole page carries as JSON, microdata and meta tags.
// Each source is read on first use. A value's Element indexes Doc.Whole().
func (p *Page) Data() *embedded.Data {
	whole := Of(p.Doc.Whole())
	return whole.data.get(whole, func(p *Page) *embedded.Data { return embedded.Read(p.Doc) })
}
