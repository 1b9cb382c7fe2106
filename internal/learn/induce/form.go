package induce

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A form is a way of writing by which a value can be told wherever it stands.
type form struct {
	name    string
	pattern *regexp.Regexp
}

// forms are tried in order: a date has the digits of a phone number.
var forms = sync.OnceValue(func() []*form {
	return []*form{
		{"price", regexp.MustCompile(`^\p{Sc} ?\d[\d.,]*$|^\d[\d., ]*\p{Sc}$`)},
		{"date", regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}|\pL+\.? \d\d?, \d{4}|\d\d?\.? \pL+\.? \d{4})$`)},
		{"phone", regexp.MustCompile(`^(\+?\d+[ .-])?\(?\d{2,4}\)?[ ./-]+\d{3,4}[ .-]\d{4}\b`)},
		{"email", regexp.MustCompile(`^[^ @]+@[^ @]+\.\w+$`)},
		{"website", regexp.MustCompile(`^(https?://|www\.)\S+$`)},
	}
})

func formOf(text string) *form {
	if len(text) > 80 || !strings.ContainsAny(text, "0123456789.") {
		return nil
	}
	for _, f := range forms() {
		if f.pattern.MatchString(text) {
			return f
		}
	}
	return nil
}

func formByPattern(pattern string) *form {
	if at := slices.IndexFunc(forms(), func(f *form) bool { return f.pattern.String() == pattern }); at >= 0 {
		return forms()[at]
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
		add(locator{take: takeWhen, arg: pattern}, weights.byForm*weights.layoutName, false)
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

// patternOf returns the expression of a text's form, or for "12 reviews" one
// for any number of them, or "".
func patternOf(text string) string {
	if f := formOf(text); f != nil {
		return f.pattern.String()
	}
	number, word, _ := strings.Cut(text, " ")
	if number == "" || strings.Trim(number, "0123456789.,") != "" || word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return ""
	}
	return `^[\d.,]+ ` + strings.TrimSuffix(word, "s") + "s?$"
}

// pairSeparators part the pairs of a text such as "Height: 2 m | Weight: 90 kg".
const pairSeparators = "|;·•,"

// inlineLabels returns the labels that share a text with their values, each with its colon.
func inlineLabels(text string) (labels []string) {
	if len(text) > 400 {
		return nil
	}
	for start := 0; ; {
		colon := strings.IndexFunc(text[start:], isColon)
		if colon < 0 {
			return labels
		}
		end := start + colon + len(string(firstRune(text[start+colon:])))
		label := text[start:end]
		if start > 0 {
			parts := strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune(pairSeparators, r) })
			if len(parts) < 2 {
				return labels
			}
			label = strings.TrimSpace(parts[len(parts)-1])
		}
		spaced := end < len(text) && (text[end] == ' ' || text[end-1] != ':' || unicode.IsLetter(firstRune(text[end:])))
		if !spaced || wordCount(label) > 6 || len(label) > 60 || !unicode.IsLetter(firstRune(label)) {
			return labels
		}
		labels, start = append(labels, label), end
	}
}

// takeInlineLabelled makes fields of texts such as "Weight: 90 kg".
func (s *scope) takeInlineLabelled() {
	var all proposals
	labelOf, crowded := map[string]string{}, map[string]bool{}
	s.eachSpot(func(p *spot) {
		u := p.unit
		isTitle := p.isHeadline() || u.tag(p.at-1) == "title" || u.tag(p.at-1) == "a"
		if p.attr != "" || p.to != p.from+1 || isTitle || p.mark().claim == taken && u.mark(max(p.label, u.lo)).role == labelRole {
			return
		}
		labels := inlineLabels(p.text)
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
			w.regex = regexp.QuoteMeta(label) + " ?(.*?) ?(?:[" + pairSeparators + "][^" + pairSeparators + "]+[:：]|$)"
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
		return wordCount(label) <= 3 && len(p.spots[0].text) < 100
	}
	return len(p.spots) > 1 && ratio(len(p.spots), len(s.units)) >= 0.3
}
