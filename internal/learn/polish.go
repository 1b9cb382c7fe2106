package learn

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// polish makes small changes to a chosen pattern that need no search.
func (t *task) polish(pattern []*syntax.Node) []*syntax.Node {
	if t.kind != record.Scalar && t.kind != record.List {
		return pattern
	}
	return t.allowPlural(t.dropOddLink(t.respace(pattern)))
}

// respace adds a substitution if one makes the values spelled as the examples
// are. Markup often leaves spaces where a reader sees none: "$ 12 .99".
func (t *task) respace(pattern []*syntax.Node) []*syntax.Node {
	if t.keep.Sub != "" || t.keep.Type != "" {
		return pattern
	}
	best, fewest := pattern, t.misspelled(pattern)
	for _, sub := range []string{`s/ ([,.;:!?)])/\1/g`, `s/ //g`} {
		if fewest == 0 {
			break
		}
		changed := syntax.Clone(pattern)
		syntax.Walk(changed, func(n *syntax.Node) bool {
			if n.Op == syntax.OpVariable && n.Field.Name != "" {
				n.Field.Sub = sub
			}
			return true
		})
		if n := t.misspelled(changed); n <= fewest/2 {
			best, fewest = changed, n
		}
	}
	return best
}

// misspelled counts the example values that a pattern gives in another spelling.
func (t *task) misspelled(pattern []*syntax.Node) (n int) {
	run := t.try(pattern)
	for _, l := range spread(t.positives(), mostTeachers) {
		hits := run.all(l.page)
		for _, at := range linkValues(l.wants, hits) {
			if w, h := l.wants[at.item], hits[at.with]; h.key == w.key && show(h.value) != w.text {
				n++
			}
		}
	}
	return n
}

// allowPlural lets an English label such as "Director:" before a link be
// "Directors:" too, as it is on the pages that have several.
func (t *task) allowPlural(pattern []*syntax.Node) []*syntax.Node {
	at := slices.IndexFunc(pattern, func(n *syntax.Node) bool { return n.Op == syntax.OpText })
	if at < 0 || lastLink(pattern[at:]) == nil {
		return pattern
	}
	label := pattern[at].Text
	noun, hasColon := strings.CutSuffix(label, ":")
	singular := strings.TrimSuffix(noun, "s")
	language := strings.ToLower(t.positives()[0].page.Language())
	regular := len(singular) > 3 && strings.ContainsRune("delmnrt", rune(singular[len(singular)-1])) && !strings.HasSuffix(singular, "ie")
	if !hasColon || !regular || t.echo(label) == 0 || language != "" && !strings.HasPrefix(language, "en") {
		return pattern
	}
	pattern = slices.Clone(pattern)
	pattern[at] = syntax.Alternative(nodes(syntax.Text(singular+":")), nodes(syntax.Text(singular+"s:")))
	return pattern
}
