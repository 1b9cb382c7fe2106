package product

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// Paths writes XPaths that work in a browser's console. It remembers each
// element's position, so the paths of a long list cost linear time. The zero
// value is ready.
type Paths struct {
	steps map[*html.Node]step
}

type step struct {
	test  string
	index int
}

// Of returns the XPath of exactly this element, or "" for nil.
func (p *Paths) Of(n *html.Node) string {
	if n == nil {
		return ""
	}
	return p.generalise([]*html.Node{n})
}

// General returns an XPath for all the elements: indexes are dropped where
// they differ, and paths with other tags are joined with "|".
func (p *Paths) General(nodes []*html.Node) string {
	var order []string
	byTags := map[string][]*html.Node{}
	for _, n := range nodes {
		var tags strings.Builder
		for _, s := range p.path(n) {
			tags.WriteString(s.test + "/")
		}
		key := tags.String() + attr(n, "class")
		if byTags[key] == nil {
			order = append(order, key)
		}
		byTags[key] = append(byTags[key], n)
	}
	paths := make([]string, len(order))
	for i, key := range order {
		paths[i] = p.generalise(byTags[key])
	}
	return strings.Join(paths, " | ")
}

// generalise takes elements with the same tags on their paths and the same class.
func (p *Paths) generalise(nodes []*html.Node) string {
	steps := p.path(nodes[0])
	for _, n := range nodes[1:] {
		for i, s := range p.path(n) {
			if s.index != steps[i].index {
				steps[i].index = 0
			}
		}
	}
	var path strings.Builder
	for _, s := range steps {
		path.WriteString("/" + s.test)
		if s.index > 0 {
			path.WriteString("[" + strconv.Itoa(s.index) + "]")
		}
	}
	if class := tidy(attr(nodes[0], "class")); len(nodes) > 1 && class != "" && !strings.Contains(class, "'") {
		path.WriteString("[normalize-space(@class)='" + class + "']")
	}
	return path.String()
}

func (p *Paths) path(n *html.Node) (steps []step) {
	for ; n != nil && n.Type == html.ElementNode; n = n.Parent {
		if _, known := p.steps[n]; !known {
			p.numberSiblings(n)
		}
		steps = append(steps, p.steps[n])
	}
	slices.Reverse(steps)
	return steps
}

func (p *Paths) numberSiblings(n *html.Node) {
	if p.steps == nil {
		p.steps = map[*html.Node]step{}
	}
	for n.PrevSibling != nil {
		n = n.PrevSibling
	}
	counts := map[string]int{}
	for ; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		counts["*"]++
		test := "*" // a name with a colon or a namespace has no simple test
		if n.Namespace == "" && strings.Trim(n.Data, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" {
			test = n.Data
			counts[test]++
		}
		p.steps[n] = step{test, counts[test]}
	}
}
