package learn

import (
	"fmt"
	"slices"

	"github.com/websift/websift/internal/layout"
)

// doubts names the ways in which the rule that was chosen may have learned an
// example from the wrong place.
func (t *task) doubts(chosen *candidate, all []*candidate) []Problem {
	if t.isInner || t.isPointed || t.options.Stale {
		return nil
	}
	for i, l := range t.lessons {
		if h := chosen.hits[i]; l.wants != nil && l.wants[0].equals(h) {
			for _, reason := range []string{t.headsAnother(l, h, chosen), t.hasRival(i, chosen, all)} {
				if reason != "" {
					return []Problem{{Path: t.path, Source: l.page.Source, Value: l.wants[0].text, Reason: reason, IsDoubt: true}}
				}
			}
		}
	}
	return nil
}

// headsAnother notices an example that was meant for another page, which this
// one only links to: "Next: Metropolis".
func (t *task) headsAnother(l lesson, h hit, chosen *candidate) string {
	heads := func(p *Page) bool {
		return slices.ContainsFunc(p.searchIn(p.visible(), h.key), func(s spot) bool { return s.isWhole() && p.isInHeadline(s.from) })
	}
	// Two examples that fit one rule were meant.
	if len(t.positives()) > 1 || heads(l.page) {
		return ""
	}
	for i, p := range t.others {
		if chosen.elsewhere[i].key != h.key && heads(p) {
			return fmt.Sprintf("was taken where it stands %s, but it is the heading of %s; if it is about that page, give it as that page's example", l.page.describe(h), p.Source)
		}
	}
	return ""
}

// hasRival notices an example that stands in two places which part ways on
// other pages, where little speaks for the one that was taken.
func (t *task) hasRival(lesson int, chosen *candidate, all []*candidate) string {
	p, own := t.lessons[lesson].page, chosen.hits[lesson]
	for _, c := range all {
		theirs := c.hits[lesson]
		isElsewhere := theirs.to <= own.from || own.to <= theirs.from
		if !isElsewhere || theirs.attr != "" || c.loss > chosen.loss || c.prior-chosen.prior > doubtMargin || !c.varies() && len(t.others) > 1 {
			continue
		}
		for i, other := range t.others {
			if a, b := chosen.elsewhere[i], c.elsewhere[i]; a.found() && b.found() && !overlap(a.key, b.key) {
				return fmt.Sprintf("was taken where it stands %s, but it also stands %s; on %s these give %q and %q, so an example from there would settle it",
					p.describe(own), p.describe(theirs), other.Source, Summarise(a.value), Summarise(b.value))
			}
		}
	}
	return ""
}

// describe names a place as a person would look for it.
func (p *Page) describe(h hit) string {
	at := min(h.from, p.Len()-1)
	if before := p.WordsBefore(at); before != layout.Root && p.MayLabel(before) && p.MarkOf(before) != layout.Unmarked {
		return fmt.Sprintf("behind %q", p.TextAt(before))
	}
	line, _ := p.Doc.Position(at)
	return fmt.Sprintf("in <%s> on line %d", p.Tag(p.holder(at, max(h.to, at+1))), line)
}
