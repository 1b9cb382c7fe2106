package drift

import (
	"regexp"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A converter is what the old template did to a field's text.
type converter struct {
	format string
	regex  *regexp.Regexp
	sub    *syntax.Substitution
}

func newConverter(b syntax.Binding) converter {
	c := converter{format: b.Format}
	// Both have compiled once already. An expression with several outputs is not kept.
	if b.Regex != "" && len(b.Names()) == 1 {
		c.regex, _ = regexp.Compile(b.Regex)
	}
	if b.Sub != "" {
		c.sub, _ = syntax.ParseSub(b.Sub)
	}
	return c
}

// isTyped reports whether the field's values are spelled unlike the page's text.
func (f field) isTyped() bool {
	return f.Type != record.Text && f.Type != record.HTML && f.Type != record.Markdown && f.Type != record.URL
}

// convert reads a text as the old template would have, except that an
// expression that finds nothing leaves it whole.
func (f field) convert(text, language string) (leaf, bool) {
	if f.regex != nil {
		if found := f.regex.FindStringSubmatch(text); found != nil {
			text = found[min(len(found)-1, 1)]
		}
	}
	if f.sub != nil {
		text = f.sub.Apply(text)
	}
	if !f.isTyped() {
		return newLeaf(text, f.Type), text != ""
	}
	value, err := record.Convert(text, f.Type, record.Context{Format: f.format, Language: language})
	if err != nil || value == nil {
		return leaf{}, false
	}
	return newLeaf(value, f.Type), true
}
