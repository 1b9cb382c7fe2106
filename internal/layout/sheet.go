package layout

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/websift/websift/internal/element"
)

// A property is one of the few that tell whether text is seen, and still holds.
type property uint8

const (
	display property = iota
	visibility
	decoration
	properties
)

var propertyNames = map[string]property{"display": display, "visibility": visibility, "text-decoration": decoration, "text-decoration-line": decoration}

// A declaration is what one rule says of one property.
type declaration struct {
	property property
	// marks says that the value hides or strikes; any other value undoes that.
	marks, important bool
}

func declare(name, value string) (declaration, bool) {
	property, ok := propertyNames[name]
	value, _, important := strings.Cut(value, "!")
	value = strings.TrimSpace(value)
	marks := element.Hides(name, value) || property == decoration && strings.Contains(value, "line-through")
	return declaration{property, marks, important}, ok && value != ""
}

// A rule is one selector with one declaration.
type rule struct {
	*selector
	declaration
	order int
}

// A sheet holds the rules of a style sheet that apply on a desktop screen, by
// their selector's key.
type sheet map[string][]rule

// mostRulesAKey bounds the work for one element. The last rules are kept.
const mostRulesAKey = 64

func parseSheet(text []byte) sheet {
	s := sheet{}
	parser := css.NewParser(parse.NewInputBytes(withoutIdleRules(text)), false)
	var head []css.Token
	var selectors []*selector
	depth, skipBelow, open, parsed := 0, -1, 0, false
	for order := 0; ; order++ {
		switch grammar, _, name := parser.Next(); grammar {
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return s
			}
		case css.BeginAtRuleGrammar:
			if depth++; skipBelow < 0 && !groupApplies(string(name), parser.Values()) {
				skipBelow = depth
			}
		case css.EndAtRuleGrammar:
			if depth--; depth < skipBelow {
				skipBelow = -1
			}
		case css.BeginRulesetGrammar:
			if open++; open == 1 {
				head, parsed = append(head[:0], parser.Values()...), false
			}
		case css.EndRulesetGrammar:
			open = max(open-1, 0)
		case css.DeclarationGrammar:
			if _, matters := propertyNames[string(name)]; !matters || open != 1 || skipBelow >= 0 {
				continue
			}
			if !parsed {
				selectors, parsed = parseSelectors(head), true
			}
			if d, ok := declare(string(name), written(parser.Values())); ok {
				s.add(selectors, d, order)
			}
		}
	}
}

func (s sheet) add(selectors []*selector, d declaration, order int) {
	for _, selector := range selectors {
		key := selector.key()
		rules := s[key]
		s[key] = append(rules[max(len(rules)+1-mostRulesAKey, 0):], rule{selector, d, order})
	}
}

func groupApplies(name string, prelude []css.Token) bool {
	switch name {
	case "@media":
		return appliesOnDesktop(written(prelude))
	case "@supports":
		return !strings.HasPrefix(written(prelude), "not")
	}
	return name == "@layer"
}

// written joins tokens, in lower case.
func written(tokens []css.Token) string {
	var text []byte
	for _, token := range tokens {
		text = append(text, token.Data...)
	}
	return strings.TrimSpace(strings.ToLower(string(text)))
}

// parsed remembers sheets, since a site's pages share theirs.
var parsed struct {
	sync.Mutex
	sheets map[uint64]sheet
	size   int
}

// mostParsed is how many bytes of CSS are remembered, and the largest sheet read.
const mostParsed = 16 << 20

// A sheet with none of these can neither hide nor strike.
var telltales = []string{"isplay", "isibility", "ecoration", "DISPLAY", "VISIBILITY", "DECORATION"}

func mayMatter(css []byte) bool {
	return slices.ContainsFunc(telltales, func(word string) bool { return bytes.Contains(css, []byte(word)) })
}

// withoutIdleRules copies a sheet without the plain rules that cannot matter,
// which are most, and cost far less to find than to parse.
func withoutIdleRules(css []byte) (kept []byte) {
	for len(css) > 0 {
		end := bytes.IndexByte(css, '}') + 1
		if end == 0 {
			end = len(css)
		}
		head, body, _ := bytes.Cut(css[:end], []byte("{"))
		// Any other mark may be, or hide, the beginning or end of something else.
		isPlain := body != nil && !bytes.ContainsAny(head, `@;/\"'`) && !bytes.ContainsAny(body, `{*\`) &&
			bytes.Count(body, []byte(`"`))%2 == 0 && bytes.Count(body, []byte("'"))%2 == 0
		if !isPlain || mayMatter(body) {
			kept = append(kept, css[:end]...)
		}
		css = css[end:]
	}
	return kept
}

func sheetOf(text []byte) sheet {
	if !mayMatter(text) || len(text) > mostParsed {
		return nil
	}
	key := xxhash.Sum64(text)
	parsed.Lock()
	s, known := parsed.sheets[key]
	parsed.Unlock()
	if known {
		return s
	}
	s = parseSheet(text)
	parsed.Lock()
	defer parsed.Unlock()
	if parsed.size += len(text); parsed.sheets == nil || parsed.size > mostParsed {
		parsed.sheets, parsed.size = map[uint64]sheet{}, len(text)
	}
	parsed.sheets[key] = s
	return s
}
