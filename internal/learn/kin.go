package learn

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/syntax"
)

// kinPatterns returns fallbacks for the unlabelled items that are marked up a
// little otherwise, as a lead story has <h2> where the others have <h3>.
func (t *task) kinPatterns(chain []*candidate) (patterns [][]*syntax.Node) {
	if !t.isInner || slices.ContainsFunc(t.lessons, func(l lesson) bool { return l.wants == nil }) {
		return nil
	}
	var trials []trial
	for _, c := range chain {
		trials = append(trials, c.trial)
	}
	for _, p := range t.others {
		if len(trials) >= mostSegments || slices.ContainsFunc(trials, func(run trial) bool { return run.first(p).found() }) {
			continue
		}
		for _, pattern := range t.respelledFor(p, chain[0]) {
			run := t.try(pattern)
			if h := run.first(p); h.found() && t.looksRight(show(h.value)) {
				patterns, trials = append(patterns, pattern), append(trials, run)
				break
			}
		}
	}
	return patterns
}

// respelledFor returns the rule with one tag replaced by its kin on a page,
// and that kin read whole where the rule reads all of its own tag.
func (t *task) respelledFor(p *Page, c *candidate) (patterns [][]*syntax.Node) {
	own := c.nodes()
	for i, n := range slices.Backward(own) {
		kin := p.kinOf(n)
		if kin == nil {
			continue
		}
		kin.Binds = n.Binds
		patterns = append(patterns, slices.Concat(own[:i], nodes(kin), own[i+1:]))
		if last := own[len(own)-1]; last.Inner && last.Field.Name != "" {
			whole := t.try(nodes(n, last))
			if !slices.ContainsFunc(t.lessons, func(l lesson) bool { return !l.wants[0].equals(whole.first(l.page)) }) {
				patterns = append(patterns, nodes(kin, last))
			}
		}
	}
	return patterns
}

// kinOf returns a literal for the page's tag that has a literal's class or,
// failing that, is a heading as it is. It is nil if there is none.
func (p *Page) kinOf(n *syntax.Node) *syntax.Node {
	if n.Op != syntax.OpTag {
		return nil
	}
	for _, test := range n.Tests {
		if test.Name != "class" || layout.IsUtility(test.Value) {
			continue
		}
		for i := range p.Len() {
			if p.IsTag(i) && p.Doc.HasClasses(i, element.Classes(test.Value)) {
				return syntax.Tag(p.Tag(i), test)
			}
		}
	}
	if headings := []string{"h1", "h2", "h3", "h4", "h5", "h6"}; slices.Contains(headings, n.Tag) {
		for i := range p.Tags(layout.Root, headings...) {
			return syntax.Tag(p.Tag(i))
		}
	}
	return nil
}
