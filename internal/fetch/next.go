package fetch

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
)

// linkField matches a link in a Link header (RFC 8288): its target, and its relations with or without quotes.
var linkField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<([^>]*)>[^<]*?;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))`)
})

// NextPage returns the address at which the list on the response's page goes on, or "".
func (r *Response) NextPage(p page.Page, doc *element.Doc) string {
	fields := linkField().FindAllStringSubmatch(strings.Join(r.Header["Link"], ","), -1)
	for _, field := range fields {
		if slices.Contains(strings.Fields(strings.ToLower(field[2]+field[3])), "next") {
			address, _ := page.Resolve(r.URL, field[1])
			return address
		}
	}
	_, address := layout.Of(doc).NextPage()
	return address
}
