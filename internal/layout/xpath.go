package layout

import (
	"slices"
	"strconv"
	"strings"
)

// XPaths writes XPaths that work in a browser, which supplies the html, body,
// tbody and tr that a page leaves out. It remembers each tag's position, so the
// paths of a long list cost linear time.
type XPaths struct {
	page *Page
	// steps lead to a tag from its parent: more than one where tags are implied.
	steps map[int][]pathStep
}

type pathStep struct {
	test  string
	index int
}

// XPaths returns a writer for one goroutine.
func (p *Page) XPaths() *XPaths { return &XPaths{p, map[int][]pathStep{}} }

// Of returns an XPath for all the tags, or "" for none. Indexes are dropped where
// they differ, and paths with other tags or classes are joined with "|".
func (x *XPaths) Of(tags ...int) string {
	type branch struct {
		steps []pathStep
		class string
		many  bool
	}
	var branches []*branch
	byKey := map[string]*branch{}
	for _, tag := range tags {
		steps, class := x.path(tag), x.page.Attr(tag, "class")
		key := class
		for _, s := range steps {
			key += "/" + s.test
		}
		b := byKey[key]
		if b == nil {
			byKey[key] = &branch{steps: steps, class: class}
			branches = append(branches, byKey[key])
			continue
		}
		for i, s := range steps {
			if s.index != b.steps[i].index {
				b.steps[i].index, b.many = 0, true
			}
		}
	}
	paths := make([]string, len(branches))
	for i, b := range branches {
		for _, s := range b.steps {
			if paths[i] += "/" + s.test; s.index > 0 {
				paths[i] += "[" + strconv.Itoa(s.index) + "]"
			}
		}
		if b.many && b.class != "" && !strings.Contains(b.class, "'") {
			paths[i] += "[normalize-space(@class)='" + b.class + "']"
		}
	}
	return strings.Join(paths, " | ")
}

func (x *XPaths) path(tag int) []pathStep {
	var steps []pathStep
	for ; tag != Root; tag = x.page.Parent(tag) {
		if x.isPassedOver(tag) {
			continue
		}
		if _, known := x.steps[tag]; !known {
			x.numberChildren(x.parent(tag))
		}
		steps = slices.Concat(x.steps[tag], steps)
	}
	return slices.Concat([]pathStep{{"html", 1}, {"body", 1}}, steps)
}

// isPassedOver knows the tags that hold nothing in a browser's tree, and those
// that every path starts with. What stands in them belongs to their parent.
func (x *XPaths) isPassedOver(tag int) bool {
	p := x.page
	switch p.Tag(tag) {
	case "html", "head", "body":
		return true
	case "form":
		return x.isTablePart(p.Parent(tag)) || p.Closest(p.Parent(tag), "form") != Root
	case "tbody", "thead", "tfoot", "tr", "td", "th":
		return p.Closest(tag, "table") == Root
	}
	return false
}

func (x *XPaths) isTablePart(tag int) bool {
	return x.page.Is(tag, "table", "tbody", "thead", "tfoot", "tr")
}

func (x *XPaths) parent(tag int) int {
	for tag = x.page.Parent(tag); tag != Root && x.isPassedOver(tag); {
		tag = x.page.Parent(tag)
	}
	return tag
}

// A level counts the children of one element of the browser's tree.
type level struct {
	steps  []pathStep
	counts map[string]int
}

func (l *level) next(test string) []pathStep {
	if l.counts == nil {
		l.counts = map[string]int{}
	}
	if l.counts["*"]++; test != "*" {
		l.counts[test]++
	}
	return append(slices.Clip(l.steps), pathStep{test, l.counts[test]})
}

func (x *XPaths) numberChildren(parent int) {
	p := x.page
	var own level
	var body, row *level // that a browser has opened
	inHead := parent == Root
	for i := parent + 1; i < p.End(parent); i++ {
		if p.Is(i, "/p") && p.Doc.Opener(i) < 0 {
			own.next("p") // a stray end tag makes an empty paragraph
		}
		if !p.IsTag(i) || x.isPassedOver(i) {
			inHead = inHead && !p.Is(i, "body") && !p.IsText(i)
			continue
		}
		if inHead = inHead && p.Is(i, "title", "meta", "link", "base", "script", "style", "noscript", "template"); !inHead {
			in, isCell := &own, p.Is(i, "td", "th")
			if p.Is(parent, "table") && (isCell || p.Is(i, "tr")) {
				if body == nil {
					body = &level{steps: own.next("tbody")}
				}
				in = body
			} else if p.Is(i, "tbody", "thead", "tfoot") {
				body = nil
			}
			if isCell && !p.Is(parent, "tr") {
				if row == nil {
					row = &level{steps: in.next("tr")}
				}
				in = row
			} else if x.isTablePart(i) {
				row = nil
			}
			x.steps[i] = in.next(nameTest(p.Tag(i)))
		}
		i = p.Doc.OuterEnd(i) - 1
	}
}

// nameTest is "*" for a name with a colon or a namespace, which has no simple test.
func nameTest(name string) string {
	if name == "svg" || name == "math" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return "*"
	}
	return name
}
