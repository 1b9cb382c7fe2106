package layout

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
)

// A cascade holds a page's rules by key, in the order of their sheets.
type cascade map[string][]rankedRule

// A rankedRule wins over those of a lower rank.
type rankedRule struct {
	*rule
	rank int64
}

// The parts of a rank, from the least to the most telling.
const (
	sheetRank     = 1 << 24
	specificRank  = 1 << 36
	inlineRank    = 1 << 60
	importantRank = 1 << 61
	mostSheets    = specificRank / sheetRank
)

func (p *Page) localStyle() cascade {
	return p.style.get(p, func(p *Page) cascade { return p.readCascade(false) })
}

func (p *Page) readCascade(mayFetch bool) cascade {
	c, place := cascade{}, int64(0)
	for i := range p.Tags(Root, "style", "link") {
		s := sheetOf(p.sheetText(i, mayFetch))
		for key, rules := range s {
			for r := range rules {
				rank := int64(rules[r].specificity)*specificRank + place*sheetRank + int64(rules[r].order)
				if rules[r].important {
					rank += importantRank
				}
				c[key] = append(c[key], rankedRule{&rules[r], rank})
			}
			c[key] = c[key][max(len(c[key])-mostRulesAKey, 0):]
		}
		if s != nil {
			place = min(place+1, mostSheets-1)
		}
	}
	return c
}

// sheetText returns the CSS that a <style> or <link> brings to a desktop browser.
func (p *Page) sheetText(i int, mayFetch bool) []byte {
	isLink := p.Is(i, "link")
	if isLink && (p.Doc.Sheets == nil || !strings.EqualFold(p.Attr(i, "rel"), "stylesheet")) {
		return nil
	}
	if !appliesOnDesktop(strings.ToLower(p.Attr(i, "media"))) || p.Closest(i, "noscript", "template", "svg") != Root {
		return nil
	}
	switch {
	case isLink:
		return p.Doc.Sheets(p.Attr(i, "href"), mayFetch)
	case p.End(i) > i+1:
		return p.Doc.Raw(i + 1)
	}
	return nil
}

// rulesFor returns the rules with those keys, each name behind a mark: '.', '#' or 0.
func (c cascade) rulesFor(mark byte, names ...string) (rules []rankedRule) {
	if len(c) == 0 {
		return nil
	}
	var buffer [64]byte
	for _, name := range names {
		key := buffer[:0]
		if mark != 0 {
			key = append(key, mark)
		}
		if found := c[string(append(key, name...))]; rules == nil {
			rules = slices.Clip(found)
		} else {
			rules = append(rules, found...)
		}
	}
	return rules
}

// A verdict gathers the rules that may apply to one tag.
type verdict struct {
	page  *Page
	tag   int
	rules [3][]rankedRule // by name, by class and by id
	count int
	above *nameFilter // of the tag's ancestors, or nil if they are not known
}

func (v *verdict) weigh(rules []rankedRule) {
	if rules != nil && v.count < len(v.rules) {
		v.rules[v.count] = rules
		v.count++
	}
}

// best returns the highest rank among the matching rules for a property that
// mark the tag, or that undo a mark; -1 if there is none above floor.
func (v *verdict) best(property property, marks bool, floor int64) int64 {
	best := int64(-1)
	for _, rules := range v.rules[:v.count] {
		for _, r := range rules {
			if r.property == property && r.marks == marks && r.rank > max(best, floor) && v.matches(r.selector) {
				best = r.rank
			}
		}
	}
	return best
}

// settle corrects the hints by the sheets and the tag's style attribute.
func (v *verdict) settle(hints Hint, style string) Hint {
	if v.count == 0 && style == "" {
		return hints
	}
	var inline [properties]rankedRule
	for text := range strings.SplitSeq(strings.ToLower(style), ";") {
		name, value, _ := strings.Cut(text, ":")
		if d, ok := declare(strings.TrimSpace(name), value); ok {
			if inline[d.property] = (rankedRule{&rule{declaration: d}, inlineRank}); d.important {
				inline[d.property].rank += importantRank
			}
		}
	}
	// Most rules undo nothing, so they are matched only where one marks the tag.
	marked := func(property property) bool {
		rank, own := v.best(property, true, -1), inline[property]
		if own.rule != nil && own.rank > rank {
			if !own.marks {
				return false
			}
			rank = own.rank
		}
		return rank >= 0 && v.best(property, false, rank) < 0
	}
	switch own := inline[display]; {
	case marked(display) || marked(visibility):
		hints |= IsHidden
	case hints&IsHidden != 0 && own.rule != nil && !own.marks:
		hints &^= IsHidden // a script has shown it
	}
	if marked(decoration) {
		hints |= IsStruck
	}
	return hints
}

// Looks returns whether node i IsHidden or IsStruck, by itself or by a tag around
// it, once all the linked sheets are read. For a fetched page that may take
// requests, so ask only where the answer decides a value.
func (p *Page) Looks(i int) Hint {
	whole, at := p.inWhole(i)
	if whole.Doc.Sheets == nil {
		return whole.Within(at) & (IsHidden | IsStruck)
	}
	return whole.hintsUp(at, 0, true) & (IsHidden | IsStruck)
}

// hintsUp joins the hints of node i and of those tags around it that start at
// or after a byte offset. It reads nothing else of the page but its sheets.
func (p *Page) hintsUp(i, offset int, mayFetch bool) (hints Hint) {
	reader := hintReader{page: p, style: p.localStyle()}
	if mayFetch && p.Doc.Sheets != nil {
		reader.style = p.fullStyle.get(p, func(p *Page) cascade { return p.readCascade(true) })
	}
	for n := 0; n < maxClimb && i != Root && p.Doc.Offset(i) >= offset; n, i = n+1, p.Parent(i) {
		if p.IsTag(i) {
			hints |= reader.read(i)
		}
	}
	return hints
}

// omitting leaves out the texts of a run that lie in a tag of the run with one of the hints.
func omitting(doc *element.Doc, from, to int, hints Hint, mayFetch bool) element.Omit {
	whole := Of(doc.Whole())
	start, _ := doc.Extent(from, to)
	return func(offset int) bool { return whole.hintsUp(whole.Doc.IndexAt(offset), start, mayFetch)&hints != 0 }
}

func (v *verdict) matches(s *selector) bool {
	return (v.above == nil || v.above.with(s.above) == *v.above) && s.matches(v.page, v.tag)
}
