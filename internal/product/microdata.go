package product

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// readScope turns a microdata or RDFa item into the shape of JSON-LD, and
// notes the items that it has read.
func readScope(scope *html.Node, read map[*html.Node]bool) map[string]any {
	read[scope] = true
	object := map[string]any{"@type": scopeType(scope)}
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil; n = n.NextSibling {
			if n.Type != html.ElementNode {
				continue
			}
			names := firstOf(attr(n, "itemprop"), attr(n, "property"))
			if scopeType(n) != "" {
				if names != "" {
					addProperty(object, names, readScope(n, read))
				}
				continue
			}
			if names != "" {
				addProperty(object, names, propertyValue(n))
			}
			visit(n)
		}
	}
	visit(scope)
	return object
}

func scopeType(n *html.Node) string { return firstOf(attr(n, "itemtype"), attr(n, "typeof")) }

func addProperty(object map[string]any, names string, value any) {
	for name := range strings.FieldsSeq(strings.ToLower(names)) {
		name = name[strings.LastIndexAny(name, ":/")+1:]
		values, _ := object[name].([]any)
		object[name] = append(values, value)
	}
}

func propertyValue(n *html.Node) string {
	if content := attr(n, "content"); content != "" {
		return content
	}
	switch property := attr(n, "itemprop"); {
	case n.DataAtom == atom.Img:
		return imageAddress(n)
	case (n.DataAtom == atom.A || n.DataAtom == atom.Link) && property != "name" && property != "brand":
		return attr(n, "href")
	}
	const longest = 400 // descriptions are of no use here
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode && inner.Parent.DataAtom != atom.Script && inner.Parent.DataAtom != atom.Style {
			text.WriteString(tidy(inner.Data))
			text.WriteByte(' ')
		}
		if text.Len() > longest {
			return ""
		}
	}
	return text.String()
}
