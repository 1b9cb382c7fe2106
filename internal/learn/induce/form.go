package induce

import (
	"regexp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

func formByPattern(pattern string) *layout.Form {
	if at := slices.IndexFunc(layout.Forms(), func(f *layout.Form) bool { return f.Pattern.String() == pattern }); at >= 0 {
		return layout.Forms()[at]
	}
	return nil
}

// byForm offers the first text of the spot's form in each element around it,
// which holds where the number of lines before it varies.
func (p *spot) byForm(add offer) {
	if p.attr != "" || p.to != p.from+1 {
		return
	}
	u, pattern := p.unit, patternOf(p.text)
	if pattern == "" {
		return
	}
	if u.root >= 0 && !u.hasPattern(u.lo, p.at, pattern) {
		add(locator{take: takeWhen, arg: pattern}, weights.byForm*weights.meaningfulName, false)
	}
	for _, o := range u.outers(p.at) {
		if u.hasPattern(o.tag, p.at, pattern) {
			return
		}
		add(locator{outer: o.selector, take: takeWhen, arg: pattern}, weights.byForm*o.trust, false)
	}
}

// hasPattern reports whether a text from up to to has the pattern, or may have, as the way is too long.
func (u *unit) hasPattern(from, to int, pattern string) bool {
	return to-from > maxSection || slices.ContainsFunc(u.nodes[from:to], func(n node) bool { return patternOf(n.text) == pattern })
}

// patternOf returns the expression of a text's form, or for "12 reviews" and
// "41,5 m² living area" one for any number of them, or "".
func patternOf(text string) string {
	if f := layout.FormOf(text); f != nil {
		return f.Pattern.String()
	}
	unit := unitOf(text)
	if unit == "" {
		return ""
	}
	return `^[\d.,]+ ` + regexp.QuoteMeta(strings.TrimSuffix(unit, "s")) + "s?$"
}

// unitOf returns the few words after the number that a text starts with, or "".
func unitOf(text string) string {
	number, unit, _ := strings.Cut(text, " ")
	if number == "" || strings.Trim(number, "0123456789.,") != "" || len(unit) > 30 || lexicon.HasDigit(unit) || !lexicon.HasLetter(unit) || strings.Count(unit, " ") > 2 {
		return ""
	}
	return unit
}

// takeInlineLabelled makes fields of texts such as "Weight: 90 kg".
func (s *scope) takeInlineLabelled() {
	var all proposals
	labelOf, crowded := map[string]string{}, map[string]bool{}
	s.eachSpot(func(p *spot) {
		u := p.unit
		isTitle := p.isHeadline() || u.tag(p.at-1) == "title" || u.tag(p.at-1) == "a" || (s.depth > 0 || s.alone()) && p.isProminent()
		if p.attr != "" || p.to != p.from+1 || isTitle || p.mark().claim == taken && u.mark(max(p.label, u.lo)).role == labelRole {
			return
		}
		labels := layout.InlineLabels(p.text)
		for i, label := range labels {
			l := locator{take: takeWhen, arg: regexp.QuoteMeta(label)}
			if i == 0 {
				l.arg = "^" + l.arg
			}
			labelOf[l.arg], crowded[l.arg] = label, crowded[l.arg] || len(labels) > 1
			if p.at > u.lo && u.tag(p.at-1) != "" {
				l.target = u.nodes[p.at-1].selectors[0]
			}
			all.offerFor(p)(l, 1, true)
		}
	})
	done := map[string]*field{}
	for _, p := range all.ranked(func(p *proposal) float64 { return p.trust }) {
		label := labelOf[p.arg]
		host := done[label]
		if host != nil && (!host.lacks(p.spots) || len(host.ways) >= maxWays) || host == nil && !s.labelsInline(p, label) {
			continue
		}
		w := &way{locator: p.locator, regex: regexp.QuoteMeta(label) + " ?(.*)"}
		if crowded[p.arg] {
			w.regex = regexp.QuoteMeta(label) + " ?(.*?) ?(?:[" + layout.PairSeparators + "][^" + layout.PairSeparators + "]+[:：]|$)"
		}
		f := s.trial(w, p.spots)
		if f == nil {
			continue
		}
		if s.claim(f); host != nil {
			host.absorb(f)
			continue
		}
		f.label, f.role = label, labelRole
		done[label], s.fields = f, append(s.fields, f)
	}
}

// labelsInline tells a label from the start of a title such as "Dune: Part Two".
func (s *scope) labelsInline(p *proposal, label string) bool {
	if s.alone() {
		return lexicon.CountWords(label) <= 3 && len(p.spots[0].text) < 100
	}
	return len(p.spots) > 1 && ratio(len(p.spots), len(s.units)) >= 0.3
}
