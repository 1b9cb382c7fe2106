package page

import (
	"bytes"
	"html"
	"strings"

	"github.com/websift/websift/internal/element"
)

// readAsXML respells XHTML and feeds for the HTML scanner.
func (p *Page) readAsXML(mediaType string) {
	declared := bytes.HasPrefix(bytes.TrimLeft(p.HTML, " \t\r\n"), []byte("<?xml"))
	typed := isXMLType(mediaType)
	switch root := rootName(p.HTML); {
	case isFeedRoot(root):
		p.Kind = XML
	case !declared && !typed && !selfClosesScript(p.HTML):
		return
	case isForeignRoot(root):
		p.Kind = XML
	}
	// Much HTML starts with an XML declaration, and browsers take its <div/> for <div>.
	p.HTML = respell(p.HTML, typed || p.Kind == XML)
}

// selfClosesScript recognises XHTML that was saved without its type, by the
// tag in its head that would hide the rest from an HTML scanner.
func selfClosesScript(text []byte) bool {
	head := text[:min(len(text), edge)]
	if !bytes.Contains(head, []byte("www.w3.org/1999/xhtml")) {
		return false
	}
	for {
		_, after, found := bytes.Cut(head, []byte("<script"))
		tag, rest, _ := bytes.Cut(after, []byte(">"))
		if head = rest; !found || bytes.HasSuffix(tag, []byte("/")) {
			return found
		}
	}
}

func isXMLType(mediaType string) bool {
	return strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml")
}

func isFeedRoot(name string) bool { return name == "rss" || name == "feed" || name == "rdf:rdf" }

// IsFeed reports whether a document is RSS or Atom.
func IsFeed(text []byte) bool { return isFeedRoot(rootName(text)) }

// ListsPages reports whether a document is a feed or a sitemap.
func ListsPages(text []byte) bool {
	root := rootName(text)
	return isFeedRoot(root) || root == "urlset" || root == "sitemapindex"
}

func isForeignRoot(name string) bool { return name != "" && element.CodeOf(name) == element.Other }

// rootName returns the name of a document's first tag, in lower case.
func rootName(text []byte) string {
	for at := 0; at < edge; {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			break
		}
		code, end := element.Markup(text, at+next)
		if end < 0 || code.IsText() {
			break
		}
		if code != element.Comment && code != element.Doctype {
			return strings.ToLower(string(tagName(text[at+next : end])))
		}
		at = end
	}
	return ""
}

func tagName(tag []byte) []byte { return tag[1 : 2+bytes.IndexAny(tag[2:], " \t\r\n\f/>")] }

// respell turns CDATA sections into text and gives a self-closed tag its end
// tag: any with everyTag, else those that would swallow the rest of the page.
func respell(text []byte, everyTag bool) []byte {
	const opening, closing = "<![CDATA[", "]]>"
	var out []byte
	copied := 0
	script, style := element.CodeOf("script"), element.CodeOf("style")
	for at := 0; ; {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			break
		}
		at += next
		if rest, ok := bytes.CutPrefix(text[at:], []byte(opening)); ok {
			data, _, closed := bytes.Cut(rest, []byte(closing))
			if !closed {
				break
			}
			out = append(append(out, text[copied:at]...), html.EscapeString(string(data))...)
			at += len(opening) + len(data) + len(closing)
			copied = at
			continue
		}
		code, end := element.Markup(text, at)
		if end < 0 {
			break
		}
		tag := text[at:max(end, at+1)]
		at += len(tag)
		switch {
		case !code.IsStart() || code == element.Comment || code == element.Doctype || code.IsVoid():
		case bytes.HasSuffix(tag, []byte("/>")):
			if everyTag || code.HoldsRawText() {
				out = append(append(out, text[copied:at-len("/>")]...), "></"+string(tagName(tag))+">"...)
				copied = at
			}
		case code == script || code == style:
			// The scanner decodes nothing in these, so their CDATA stays as it is.
			length := bytes.Index(text[at:], []byte("</"+string(tagName(tag))))
			if length < 0 {
				length = len(text) - at
			}
			at += length
		}
	}
	if out == nil && copied == 0 {
		return text
	}
	return append(out, text[copied:]...)
}
