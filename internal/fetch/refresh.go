package fetch

import (
	"bytes"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/page"
)

// refreshReach is how far into a page a refresh is looked for.
const refreshReach = 64 << 10

// refreshTarget returns where a page sends its reader at once, by its Refresh
// header or a <meta>, or "".
func refreshTarget(h hop, response *Response) string {
	ref, immediate := page.ParseRefresh(response.Header.Get("Refresh"))
	start := response.Body[:min(len(response.Body), refreshReach)]
	if !immediate && (bytes.Contains(start, []byte("efresh")) || bytes.Contains(start, []byte("EFRESH"))) {
		ref, immediate = metaRefresh(h, response)
	}
	if !immediate {
		return ""
	}
	to, failure := parseAddress(h.to.text, ref)
	// A page that reloads itself is a redirect only as a test for cookies.
	if failure != nil || to.text == h.to.text && (h.reloaded || len(response.Header["Set-Cookie"]) == 0) {
		return ""
	}
	return to.text + to.fragment
}

func metaRefresh(h hop, response *Response) (ref string, immediate bool) {
	p, err := response.Page()
	if err != nil || p.Kind != page.HTML {
		return "", false
	}
	doc := element.Scan(p.HTML[:min(len(p.HTML), refreshReach)])
	defer doc.Release()
	meta := element.CodeOf("meta")
	for i, e := range doc.Elements {
		if e.Code != meta {
			continue
		}
		if name, _ := doc.Attr(i, "http-equiv"); !strings.EqualFold(strings.TrimSpace(name), "refresh") || isForOthers(doc, i, len(p.HTML)) {
			continue
		}
		content, _ := doc.Attr(i, "content")
		ref, immediate = page.ParseRefresh(content)
		base := h.to.text
		if href, ok := doc.Base(); ok && ref != "" {
			base, _ = page.Resolve(base, href)
		}
		ref, _ = page.ResolveIn(p.Encoding, base, ref)
		return ref, immediate
	}
	return "", false
}

// isForOthers reports whether tag i is one that a browser would not act on.
// In <noscript> it counts only on a stub: a page with content of its own sends
// such readers to a notice.
func isForOthers(doc *element.Doc, i, size int) bool {
	const stub = 2 << 10
	for i = doc.Parent(i); i >= 0; i = doc.Parent(i) {
		if doc.HasName(i, "template") || doc.HasName(i, "noscript") && (size > stub || hasText(doc)) {
			return true
		}
	}
	return false
}

func hasText(doc *element.Doc) bool {
	for i, e := range doc.Elements {
		if parent := doc.Parent(i); e.IsText() && !e.Hidden() && (parent < 0 || !doc.HasName(parent, "title") && !doc.HasName(parent, "noscript")) {
			return true
		}
	}
	return false
}
