package induce

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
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
	zone  zone
	// words are those of the value that may say what the tag holds.
	words []string
}

func (s *selector) bare() bool { return s.attr == "" }

func (s *selector) node() *syntax.Node {
	if s.bare() {
		return syntax.Tag(s.tag)
	}
	return syntax.Tag(s.tag, syntax.Attr{Name: s.attr, Value: s.value})
}

// selectors holds the one copy of each selector of a site.
type selectors map[[3]string]*selector

func (all selectors) get(tag, attr, value string) *selector {
	key := [3]string{tag, attr, value}
	if all[key] == nil {
		all[key] = &selector{tag: tag, attr: attr, value: value, trust: trust(attr, value), zone: zoneOfName(value)}
		if attr != "role" {
			all[key].words = meaningfulWords(value)
		}
	}
	return all[key]
}

// of returns the selectors that tag i passes, the bare one first.
func (all selectors) of(doc *element.Doc, i int) []*selector {
	tag := doc.Name(i)
	found := []*selector{all.get(tag, "", "")}
	if !doc.Elements[i].IsStart() {
		return found
	}
	add := func(attr, value string) {
		if value == "" || len(value) > 80 || value != element.Canonical(value) {
			return
		}
		if s := all.get(tag, attr, value); !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	for attr, value := range doc.Attrs(i) {
		switch attr {
		case "class":
			classes := slices.DeleteFunc(element.Classes(value), isStateClass)
			if len(classes) > maxClasses {
				slices.SortStableFunc(classes, func(a, b string) int { return compareDesc(all.get(tag, attr, a).trust, all.get(tag, attr, b).trust) })
			}
			for _, class := range classes[:min(len(classes), maxClasses)] {
				add(attr, class)
			}
		case "id", "itemprop", "property", "data-testid", "data-test", "data-field":
			add(attr, value)
		case "role":
			if value == "listitem" || value == "article" || value == "row" {
				add(attr, value)
			}
		case "rel":
			if value == "canonical" || value == "author" || value == "tag" {
				add(attr, value)
			}
		}
	}
	return found
}

func trust(attr, value string) float64 {
	switch {
	case attr == "":
		return weights.bareTag
	case looksGenerated(value):
		return weights.generatedName
	case attr == "role":
		return weights.layoutName
	case attr == "itemprop" || attr == "property":
		return 1
	case len(meaningfulWords(value)) == 0:
		return weights.layoutName
	}
	return weights.meaningfulName
}

// isStateClass reports whether a class tells where an element stands or how it
// looks at the moment, which differs between elements of one kind.
func isStateClass(class string) bool {
	words := splitWords(class)
	if len(words) == 0 {
		return true
	}
	switch words[len(words)-1] {
	case "odd", "even", "alt", "alternate", "first", "last", "active", "selected", "clearfix", "on", "off":
		return len(words) == 1 || len(meaningfulWords(class)) == 0
	}
	return false
}

// looksGenerated reports whether a build tool or a database wrote the name:
// words do not mix with digits or change case as often.
func looksGenerated(name string) bool {
	digits, switches, capitals := 0, 0, 0
	for i := range len(name) {
		c := name[i]
		if isDigit(c) {
			digits++
		}
		if 'A' <= c && c <= 'Z' {
			capitals++
		}
		if i > 0 && isDigit(name[i-1]) && c|0x20 >= 'a' && c|0x20 <= 'z' {
			switches++
		}
	}
	mixedCase := capitals >= 2 && capitals < len(name) && len(name) < 4*capitals && name != strings.ToUpper(name)
	return digits >= 3 || switches > 0 && len(name) > 4 || mixedCase ||
		strings.HasPrefix(name, "css-") || strings.HasPrefix(name, "sc-")
}

func isDigit(c byte) bool { return c-'0' < 10 }
