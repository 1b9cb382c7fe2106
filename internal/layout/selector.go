package layout

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"
)

// A selector is a simple CSS selector: names, ids, classes, attribute tests and
// :not of those, joined by spaces and ">".
type selector struct {
	// steps runs from the outermost element to the subject.
	steps       []step
	specificity int
	// above has the classes and ids that the subject's ancestors must have.
	above nameFilter
}

// A step is what one element must be.
type step struct {
	tag, id string
	classes []string
	attrs   []attrTest
	not     []step
	// isChild says that the step before must be the parent, not any ancestor.
	isChild bool
}

type attrTest struct {
	name, value string
	hasValue    bool
}

// The weights of CSS's specificity.
const (
	tagWeight = 1 << (8 * iota)
	classWeight
	idWeight
)

// mostTokens bounds a selector, and with it the work of matching one.
const mostTokens = 48

// parseSelectors returns those of a list's selectors that are simple, and whose
// subject has a name, an id or a class.
func parseSelectors(tokens []css.Token) (selectors []*selector) {
	start, depth := 0, 0
	for i := 0; i <= len(tokens); i++ {
		switch {
		case i == len(tokens) || tokens[i].TokenType == css.CommaToken && depth == 0:
			p := selectorParser{tokens: tokens[start:i]}
			if start = i + 1; len(p.tokens) <= mostTokens && p.parse() && p.key() != "" {
				selectors = append(selectors, newSelector(p.steps, p.specificity))
			}
		case tokens[i].TokenType == css.FunctionToken:
			depth++
		case tokens[i].TokenType == css.RightParenthesisToken:
			depth--
		}
	}
	return selectors
}

func newSelector(steps []step, specificity int) *selector {
	s := &selector{steps: steps, specificity: specificity}
	for _, step := range steps[:len(steps)-1] {
		if s.above = s.above.with(filterOf(step.classes...)); step.id != "" {
			s.above = s.above.with(filterOf(step.id))
		}
	}
	return s
}

// A nameFilter is a Bloom filter, by which most selectors fail without a walk up the tree.
type nameFilter [4]uint64

func filterOf(names ...string) (f nameFilter) {
	for _, name := range names {
		bit := hash(name) >> 8
		f[bit/64%4] |= 1 << (bit % 64)
	}
	return f
}

func (f nameFilter) with(g nameFilter) nameFilter {
	return nameFilter{f[0] | g[0], f[1] | g[1], f[2] | g[2], f[3] | g[3]}
}

type selectorParser struct {
	selector
	tokens []css.Token
}

// take consumes a token of that type and, unless text is "", that text.
func (p *selectorParser) take(kind css.TokenType, text string) (string, bool) {
	if len(p.tokens) == 0 || p.tokens[0].TokenType != kind || text != "" && string(p.tokens[0].Data) != text {
		return "", false
	}
	data := p.tokens[0].Data
	p.tokens = p.tokens[1:]
	return strings.ReplaceAll(string(data), `\`, ""), true // as in md\:hidden
}

func (p *selectorParser) skip(kind css.TokenType, text string) bool {
	_, ok := p.take(kind, text)
	return ok
}

func (p *selectorParser) parse() bool {
	for isChild := false; ; {
		s, ok := p.step()
		s.isChild = isChild
		if p.steps = append(p.steps, s); !ok || len(p.tokens) == 0 {
			return ok
		}
		if isChild = p.skip(css.DelimToken, ">"); !isChild && !p.skip(css.WhitespaceToken, "") {
			return false
		}
	}
}

func (p *selectorParser) step() (s step, ok bool) {
	for before := len(p.tokens); ; {
		if name, ok := p.take(css.IdentToken, ""); ok {
			s.tag, p.specificity = strings.ToLower(name), p.specificity+tagWeight
		} else if id, ok := p.take(css.HashToken, ""); ok {
			s.id, p.specificity = id[1:], p.specificity+idWeight
		} else if p.skip(css.DelimToken, ".") {
			class, ok := p.take(css.IdentToken, "")
			if s.classes, p.specificity = append(s.classes, class), p.specificity+classWeight; !ok {
				return s, false
			}
		} else if p.skip(css.LeftBracketToken, "") {
			test, ok := p.attrTest()
			if s.attrs, p.specificity = append(s.attrs, test), p.specificity+classWeight; !ok {
				return s, false
			}
		} else if p.skip(css.ColonToken, "") {
			if !p.skip(css.FunctionToken, "not(") {
				return s, false
			}
			not, ok := p.step()
			if s.not = append(s.not, not); !ok || !p.skip(css.RightParenthesisToken, "") {
				return s, false
			}
		} else if !p.skip(css.DelimToken, "*") {
			return s, len(p.tokens) < before
		}
	}
}

func (p *selectorParser) attrTest() (test attrTest, ok bool) {
	name, _ := p.take(css.IdentToken, "")
	test.name = strings.ToLower(name)
	if test.hasValue = p.skip(css.DelimToken, "="); test.hasValue {
		if test.value, ok = p.take(css.IdentToken, ""); !ok {
			quoted, _ := p.take(css.StringToken, "")
			test.value = strings.Trim(quoted, `"'`)
		}
	}
	return test, p.skip(css.RightBracketToken, "")
}

// key returns what an element must have for the selector to be tried on it:
// "#id", ".class" or a tag's name.
func (s *selector) key() string {
	switch subject := s.steps[len(s.steps)-1]; {
	case subject.id != "":
		return "#" + subject.id
	case subject.classes != nil:
		return "." + subject.classes[len(subject.classes)-1]
	case len(s.steps) > 1 && subject.attrs == nil && !subject.isChild && isCommon(subject.tag):
		return "" // ".menu div" would be tried on half the page, to learn what "menu" says
	default:
		return subject.tag
	}
}

func isCommon(tag string) bool { return tag == "div" || tag == "a" || tag == "li" || tag == "img" }

func (s *selector) matches(p *Page, tag int) bool {
	budget := maxClimb
	return matchesUp(p, tag, s.steps, &budget)
}

func matchesUp(p *Page, tag int, steps []step, budget *int) bool {
	last, rest := &steps[len(steps)-1], steps[:len(steps)-1]
	if *budget--; !last.matches(p, tag) {
		return false
	}
	for tag = p.Parent(tag); len(rest) > 0 && tag != Root && *budget > 0; tag = p.Parent(tag) {
		if matchesUp(p, tag, rest, budget) {
			return true
		}
		if last.isChild {
			break
		}
	}
	return len(rest) == 0
}

func (s *step) matches(p *Page, tag int) bool {
	doc := p.Doc
	fails := func(test attrTest) bool {
		return !doc.HasAttr(tag, test.name) || test.hasValue && !doc.HasAttrValue(tag, test.name, test.value)
	}
	return (s.tag == "" || doc.HasName(tag, s.tag)) && (s.classes == nil || doc.HasClasses(tag, s.classes)) &&
		(s.id == "" || doc.HasAttrValue(tag, "id", s.id)) && !slices.ContainsFunc(s.attrs, fails) &&
		!slices.ContainsFunc(s.not, func(not step) bool { return not.matches(p, tag) })
}
