package induce

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/syntax"
)

// maxClasses bounds the selectors of a tag that is styled with utility classes.
const maxClasses = 5

// A selector is a tag name with at most one attribute test. Equal selectors are
// one pointer.
type selector struct {
	tag, attr, value string
	// trust says how likely it is to mean the same thing on another page.
	trust float64
	// words are those of the value that may say what the tag holds.
	words []string
	// meaning is the plain name of what they say, or "".
	meaning string
}

func (s *selector) bare() bool { return s.attr == "" }

func (s *selector) node() *syntax.Node {
	if s.bare() {
		return syntax.Tag(s.tag)
	}
	return syntax.Tag(s.tag, syntax.Attr{Name: s.attr, Value: s.value})
}

// selectors holds the one copy of each selector of a site.
type selectors struct {
	byKey map[[3]string]*selector
	// byClass remembers those of a tag name and a class attribute, and byTag those of a whole tag.
	byClass map[[2]string][]*selector
	byTag   map[string][]*selector
}

func newSelectors() *selectors {
	return &selectors{map[[3]string]*selector{}, map[[2]string][]*selector{}, map[string][]*selector{}}
}

func (all *selectors) get(tag, attr, value string) *selector {
	key := [3]string{tag, attr, value}
	if all.byKey[key] == nil {
		sel := &selector{tag: tag, attr: attr, value: value}
		if attr != "role" && !strings.Contains(value, " ") {
			sel.words = layout.TellingWords(value)
			sel.meaning, _ = layout.Meaning(strings.Join(sel.words, " "))
		}
		sel.trust, all.byKey[key] = sel.judge(), sel
	}
	return all.byKey[key]
}

func (s *selector) judge() float64 {
	switch {
	case s.bare():
		return weights.bareTag
	case layout.IsGenerated(s.value):
		return weights.generatedName
	case s.attr == "itemprop" || s.attr == "property":
		return 1
	case s.attr == "class" && strings.Contains(s.value, " "):
		return weights.severalNames
	case len(s.words) == 0:
		return weights.layoutName
	}
	return weights.meaningfulName
}

// of returns the selectors that tag i passes, the bare one first.
func (all *selectors) of(doc *element.Doc, i int) []*selector {
	if known, ok := all.byTag[string(doc.Raw(i))]; ok {
		return known
	}
	tag := doc.Name(i)
	found := []*selector{all.get(tag, "", "")}
	if doc.Elements[i].IsStart() {
		for attr, value := range doc.Attrs(i) {
			if attr == "class" {
				found = append(found, all.ofClass(tag, value)...)
			} else if tellsTagsApart(attr, value) && isQuotable(value) {
				found = append(found, all.get(tag, attr, value))
			}
		}
	}
	if len(doc.Raw(i)) < 100 {
		all.byTag[string(doc.Raw(i))] = found
	}
	return found
}

func isQuotable(value string) bool {
	return value != "" && len(value) <= 80 && value == element.Canonical(value)
}

func tellsTagsApart(attr, value string) bool {
	switch attr {
	case "role":
		return value == "listitem" || value == "article" || value == "row"
	case "rel":
		return value == "canonical" || value == "author" || value == "tag"
	}
	return layout.IsNamingAttr(attr)
}

func (all *selectors) ofClass(tag, value string) []*selector {
	found, known := all.byClass[[2]string{tag, value}]
	if known {
		return found
	}
	for _, class := range element.Classes(value) {
		sel := all.get(tag, "class", class)
		if isQuotable(class) && !slices.Contains(found, sel) && (!layout.IsState(class) || len(sel.words) > 0 && len(class) > len("alternate")) {
			found = append(found, sel)
		}
	}
	var names []string
	for _, sel := range found[:min(len(found), maxClasses+1)] {
		names = append(names, sel.value)
	}
	if len(found) > maxClasses {
		slices.SortStableFunc(found, func(a, b *selector) int { return compareDesc(a.trust, b.trust) })
		found = found[:maxClasses]
	}
	// Classes that each name a look may tell a tag apart only together.
	if joined := strings.Join(names, " "); len(names) > 1 && isQuotable(joined) && !slices.ContainsFunc(found, (*selector).namesContent) {
		found = append(found, all.get(tag, "class", joined))
	}
	all.byClass[[2]string{tag, value}] = found
	return found
}

func (s *selector) namesContent() bool { return slices.ContainsFunc(s.words, layout.IsContentWord) }

// sharedSelectors returns those that all the elements pass, the most trusted first.
func (s *sheet) sharedSelectors(elements []int) []*selector {
	shared := slices.DeleteFunc(slices.Clone(s.nodes[elements[0]].selectors), func(sel *selector) bool {
		return slices.ContainsFunc(elements, func(i int) bool { return !s.passes(i, sel) })
	})
	slices.SortStableFunc(shared, func(a, b *selector) int { return compareDesc(a.trust, b.trust) })
	return shared
}
