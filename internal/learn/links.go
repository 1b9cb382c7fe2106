package learn

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// dropOddLink keeps "See more" or a date out of a list of links that it ends:
// such a link leads elsewhere than the items do.
func (t *task) dropOddLink(pattern []*syntax.Node) []*syntax.Node {
	if t.kind != record.List || t.isInner {
		return pattern
	}
	loose := t.try(pattern)
	var addresses []string
	for _, l := range t.positives() {
		hits := loose.all(l.page)
		for _, at := range linkValues(l.wants, hits) {
			addresses = append(addresses, l.page.addressOf(hits[at.with]))
		}
	}
	folder := sharedFolder(addresses)
	if folder == "" {
		return pattern
	}
	narrowed := syntax.Clone(pattern)
	link := lastLink(narrowed)
	if link == nil {
		return pattern
	}
	link.Tests = append(link.Tests, syntax.Attr{Name: "href", Value: folder, Starts: true})
	strict, dropped := t.try(narrowed), false
	for _, p := range t.pages {
		all, kept := loose.all(p), strict.all(p)
		if len(kept) < len(all)-1 || len(kept) == 0 && len(all) > 0 || !slices.Equal(startsOf(kept), startsOf(all[:min(len(kept), len(all))])) {
			return pattern
		}
		dropped = dropped || len(kept) < len(all)
	}
	if !dropped {
		return pattern
	}
	return narrowed
}

func lastLink(pattern []*syntax.Node) (link *syntax.Node) {
	syntax.Walk(pattern, func(n *syntax.Node) bool {
		if n.Op == syntax.OpTag && n.Tag == "a" {
			link = n
		}
		return true
	})
	return link
}

func startsOf(hits []hit) (starts []int) {
	for _, h := range hits {
		starts = append(starts, h.from)
	}
	return starts
}

// addressOf returns the href of the link that a value stands in, as written.
func (p *Page) addressOf(h hit) string {
	if link := p.Closest(min(h.from, p.Len()-1), "a"); link != layout.Root {
		return p.Attr(link, "href")
	}
	return ""
}

// sharedFolder returns what two or more addresses start with, up to a slash or
// an equals sign and before any number.
func sharedFolder(addresses []string) string {
	if len(addresses) < 2 {
		return ""
	}
	first, last := slices.Min(addresses), slices.Max(addresses)
	n := 0
	for n < min(len(first), len(last)) && first[n] == last[n] && !lexicon.HasDigit(first[n:n+1]) {
		n++
	}
	if folder := first[:strings.LastIndexAny(first[:n], "/=")+1]; lexicon.HasLetter(folder) && !strings.HasSuffix(folder, "//") {
		return folder
	}
	return ""
}
