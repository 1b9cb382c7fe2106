package drift

import (
	regexpsyntax "regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/syntax"
)

// clues are what the old template knew a field by.
type clues struct {
	// labels are the keys of its name, and then of the texts beside it.
	labels []string
	// words are those of its name, and marks the attribute values that it stood under.
	words, marks []string
	isHeading    bool
}

// eachBinding visits the named values of a template, with their paths.
func eachBinding(nodes []*syntax.Node, prefix string, visit func(path string, n *syntax.Node, b syntax.Binding)) {
	syntax.Walk(nodes, func(n *syntax.Node) bool {
		for _, binding := range append(slices.Clip(n.Binds), n.Field) {
			for _, name := range binding.Names() {
				visit(prefix+name, n, binding)
			}
		}
		if isRows(n) {
			eachBinding(n.Body, prefix+n.Field.Name+".", visit)
		}
		return !isRows(n)
	})
}

// conversions returns each field's first binding.
func conversions(nodes []*syntax.Node) map[string]syntax.Binding {
	keep := map[string]syntax.Binding{}
	eachBinding(nodes, "", func(path string, _ *syntax.Node, b syntax.Binding) {
		if _, seen := keep[path]; !seen {
			keep[path] = b
		}
	})
	return keep
}

func (w *workshop) cluesFor(f field) clues {
	c := clues{labels: []string{keyOf(f.Name)}, words: lexicon.NameWords(f.Name)}
	c.isHeading = layout.NamesTitle(f.Name)
	c.addLabel(f.lastKey)
	for _, segment := range w.segments {
		var flat []*syntax.Node
		syntax.Walk(segment.Body, func(n *syntax.Node) bool {
			flat = append(flat, n)
			return true
		})
		eachBinding(segment.Body, "", func(path string, n *syntax.Node, b syntax.Binding) {
			if path == f.path {
				c.addAround(flat, slices.Index(flat, n))
				c.addLabel(literalIn(b.Regex))
			}
		})
	}
	return c
}

// addAround takes the text and the tags that lead to a node, back to the field before.
func (c *clues) addAround(flat []*syntax.Node, at int) {
	if at+1 < len(flat) && flat[at+1].Op == syntax.OpText {
		c.addLabel(flat[at+1].Text)
	}
	for i := at; i >= 0; i-- {
		n := flat[i]
		if i < at && !isRows(n) && len(boundNames([]*syntax.Node{{Binds: n.Binds, Field: n.Field}})) > 0 {
			return
		}
		for _, test := range n.Tests {
			c.marks = append(c.marks, strings.Fields(strings.ToLower(test.Value))...)
		}
		c.isHeading = c.isHeading || n.Tag == "h1" && i >= at-1
		if n.Op == syntax.OpText && c.addLabel(n.Text) || i < at && c.addLabel(literalIn(n.When)) {
			return
		}
	}
}

func (c *clues) addLabel(text string) bool {
	isLabel := strings.ContainsFunc(text, unicode.IsLetter)
	if isLabel {
		c.labels = append(c.labels, keyOf(text))
	}
	return isLabel
}

// literalIn returns the longest fixed text of an expression.
func literalIn(expression string) (longest string) {
	parsed, err := regexpsyntax.Parse(expression, regexpsyntax.Perl)
	if err != nil {
		return ""
	}
	for pending := []*regexpsyntax.Regexp{parsed}; len(pending) > 0; pending = append(pending[1:], pending[0].Sub...) {
		if text := string(pending[0].Rune); pending[0].Op == regexpsyntax.OpLiteral && len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}

// leastAffinity lets "Running time" pass for "Runtime".
const leastAffinity = 0.4

// affinity says how well the key of a page's text passes for one of the labels.
func (c clues) affinity(key string) (best float64) {
	if key == "" || len(key) > longestLabel {
		return 0
	}
	for _, label := range c.labels {
		const shortest, amidWords = 4, 0.6
		if score := similarity(label, key); score >= leastAffinity {
			best = max(best, score)
		}
		if len(label) >= shortest && strings.HasSuffix(key, label) && len(key) <= 3*len(label) {
			best = max(best, amidWords) // "Production budget"
		}
	}
	return best
}

// naming says how well a tag's attributes name the field.
func (c clues) naming(v *view, tag int, inRow bool) (best float64) {
	const byHeading, byMark = 1.0, 0.6
	byName := 0.8
	if c.isHeading && (v.Is(tag, "h1") || inRow && v.Is(tag, "h2", "h3", "h4", "h5")) {
		return byHeading
	}
	if c.isHeading && !inRow {
		byName = 0.5 // every box on a page has a title
	}
	for name, value := range v.Doc.Attrs(tag) {
		if name != "class" && name != "name" && !layout.IsNamingAttr(name) && !strings.HasPrefix(name, "data-") {
			continue
		}
		for mark := range strings.FieldsSeq(value) {
			if theirs := lexicon.NameWords(mark); len(c.words) > 0 && endsWith(theirs, c.words) {
				best = max(best, byName)
			} else if slices.Contains(c.marks, strings.ToLower(mark)) {
				best = max(best, byMark)
			}
		}
	}
	return best
}

var boxWords = lexicon.Of("markup.box")

// endsWith takes "film-genre" for "genres", but not "genre-count".
func endsWith(theirs, ours []string) bool {
	if last := len(theirs) - 1; last > 0 && boxWords.Has(theirs[last]) && endsWith(theirs[:last], ours) {
		return true
	}
	return len(theirs) >= len(ours) && slices.EqualFunc(theirs[len(theirs)-len(ours):], ours, func(a, b string) bool {
		return strings.TrimSuffix(a, "s") == strings.TrimSuffix(b, "s")
	})
}
