package websift

import (
	"cmp"
	"fmt"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/page"
)

// A Page is an HTML document, a feed or a JSON answer, as it was saved or served.
type Page struct {
	// HTML is the document in any encoding that browsers read, under 2 GiB.
	HTML []byte
	// Source names the page in records and errors. Without one, most jobs go by
	// its URL or its place.
	Source string
	// URL is the address against which links are resolved. It is optional.
	URL string
	// Encoding is a name such as "windows-1252", or a whole Content-Type
	// header. If it names none, the page's own declaration counts.
	Encoding string
}

// decode returns the page in UTF-8, and refuses an empty or binary one.
func (p Page) decode() (page.Page, error) {
	decoded, err := p.decodeAs(p.Source)
	if err != nil {
		return page.Page{}, fmt.Errorf("%s: %w", p.name(), err)
	}
	return decoded, nil
}

// decodeAs is decode under another name, with an error that does not say it.
func (p Page) decodeAs(source string) (page.Page, error) {
	decoded, err := page.New(source, p.URL, p.HTML, p.Encoding)
	if err == nil && len(decoded.HTML) > element.MaxSize {
		err = fmt.Errorf("the page is larger than the limit of %d bytes", element.MaxSize)
	}
	return decoded, err
}

func (p Page) name() string { return cmp.Or(p.Source, p.URL, "page") }
