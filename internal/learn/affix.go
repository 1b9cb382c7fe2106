package learn

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// A cut is an expression that takes a value out of a longer text.
type cut struct {
	regex string
	cost  float64
	// label finds the text by its fixed words, where it has any.
	label     string
	labelCost float64
}

// An edge is one side of a cut.
type edge struct {
	regex string
	cost  float64
	words string // the fixed words in it
}

// cuts proposes expressions that take text from between before and after.
func (t *task) cuts(p *Page, before, text, after string) []cut {
	if before == "" && after == "" {
		return []cut{{}}
	}
	var cuts []cut
	whole := before + text + after
	add := func(c cut) {
		re, err := regexp.Compile(c.regex)
		if err != nil || slices.ContainsFunc(cuts, func(o cut) bool { return o.regex == c.regex }) {
			return
		}
		if groups := re.FindStringSubmatch(whole); groups != nil && strings.TrimSpace(groups[len(groups)-1]) == text {
			cuts = append(cuts, c)
		}
	}
	shape, _ := shapeOf(text)
	for _, left := range t.leftEdges(p, before) {
		c := cut{}
		if left.words != "" {
			c.label, c.labelCost = left.regex, t.wordingCost(left.words)
		}
		for _, right := range t.rightEdges(p, after, lexicon.HasLetter(text)) {
			c.regex, c.cost = left.regex+"(.+?)"+right.regex, left.cost+right.cost
			if after == "" {
				c.regex = left.regex + "(.+)"
			}
			if left.words == "" && right.words != "" {
				c.label, c.labelCost = right.regex, t.wordingCost(right.words)+costAfter/2
			}
			add(c)
			if shape != "" && before != "" && right.words != "" && left.words == "" {
				add(cut{"(" + shape + ")" + right.regex, right.cost + costDelimiter, c.label, c.labelCost})
			}
			if left.words == "" {
				c.label = ""
			}
		}
		if shape != "" && after != "" && before != "" {
			c.regex, c.cost = left.regex+`\s*(`+shape+")", left.cost+costShape/2
			add(c)
		}
	}
	if shape != "" {
		add(cut{regex: shape, cost: costShape})
	}
	return cheapest(cuts, 5, func(c cut) float64 { return c.cost })
}

func (t *task) leftEdges(p *Page, before string) []edge {
	if before == "" {
		return []edge{{regex: "^"}}
	}
	trimmed := strings.TrimRight(before, " ")
	stem := strings.TrimRightFunc(trimmed, func(r rune) bool { return !lexicon.IsWordRune(r) })
	var edges []edge
	if mark := lastRunes(before[len(stem):], 3); strings.TrimSpace(mark) != "" {
		quoted := regexp.QuoteMeta(mark)
		edges = append(edges, edge{regex: quoted, cost: costDelimiter}, edge{regex: ".*" + quoted, cost: 2 * costDelimiter})
		if n := strings.Count(before, mark); n > 1 && n < 6 {
			edges = append(edges, edge{regex: "^(?:.*?" + quoted + "){" + string(rune('0'+n)) + "}", cost: costShape})
		}
	} else if n := strings.Count(before, " "); n == 1 {
		edges = append(edges, edge{regex: `^\S+ `, cost: costShape}, edge{regex: `.* `, cost: costShape + costDelimiter})
	} else if n > 1 {
		edges = append(edges, edge{regex: `.* `, cost: costShape + costDelimiter})
	}
	if stem == "" {
		return edges
	}
	// A word such as "at" must not be found inside "Data".
	gap := ""
	if stem == trimmed && trimmed != before {
		gap = " "
	}
	if utf8.RuneCountInString(trimmed) <= longestLabel/2 {
		edges = append(edges, edge{"^" + regexp.QuoteMeta(trimmed) + gap, t.affixCost(p, trimmed), trimmed})
	}
	if word := lastRunes(trimmed[len(strings.TrimRightFunc(stem, lexicon.IsWordRune)):], longestLabel/2); word != trimmed {
		regex := regexp.QuoteMeta(word) + gap
		if gap != "" && strings.HasSuffix(trimmed, " "+word) {
			regex = "(?:^| )" + regex
		}
		edges = append(edges, edge{regex, t.affixCost(p, word) + 0.1, word})
	}
	return edges
}

func (t *task) rightEdges(p *Page, after string, afterWords bool) []edge {
	if after == "" {
		return []edge{{regex: "$"}}
	}
	stem := strings.TrimLeftFunc(after, func(r rune) bool { return !lexicon.IsWordRune(r) })
	var edges []edge
	mark := after[:len(after)-len(stem)]
	if sign := strings.TrimLeft(mark, " "); sign != "" {
		_, size := utf8.DecodeRuneInString(sign)
		first := mark[:len(mark)-len(sign)+size]
		if strings.HasPrefix(sign[size:], " ") && strings.ContainsAny(first, "-.:/") {
			first += " " // not the hyphen in a name or the point in a number
		}
		quoted := regexp.QuoteMeta(first)
		if r, _ := utf8.DecodeRuneInString(first); unicode.In(r, unicode.Pe, unicode.Pf) || r == '"' {
			edges = append(edges, edge{regex: quoted, cost: costDelimiter})
		} else { // what follows the value may be missing, and its delimiter with it
			edges = append(edges, edge{regex: "(?:" + quoted + "|$)", cost: costDelimiter})
		}
		if last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(first)); strings.Count(after, string(last)) == 1 {
			edges = append(edges, edge{regex: quoted + "[^" + regexp.QuoteMeta(string(last)) + "]*$", cost: 2 * costDelimiter})
		}
	} else if mark != "" {
		edges = append(edges, edge{regex: `(?: |$)`, cost: costShape})
	}
	if stem == "" {
		return edges
	}
	if utf8.RuneCountInString(after) <= longestLabel {
		edges = append(edges, edge{regexp.QuoteMeta(after) + "$", t.affixCost(p, after), after})
	}
	if word := after[:len(after)-len(strings.TrimLeftFunc(stem, lexicon.IsWordRune))]; word != after && len(word) <= longestLabel {
		regex := regexp.QuoteMeta(word)
		// " at" must not cut "The atlas". After a number, " vote" may well be " votes".
		if afterWords && strings.HasPrefix(after, word+" ") {
			regex += " "
		}
		edges = append(edges, edge{regex, t.affixCost(p, word) + 0.1, word})
	}
	return edges
}

// affixCost judges words beside a value: are they a label or a unit, or data?
func (t *task) affixCost(p *Page, affix string) float64 {
	key := fold(affix)
	cost := costAffixWord - costAffixWord*t.echo(affix)
	switch {
	case layout.EndsWithColon(strings.TrimRight(affix, `" `)):
		return cost - costAffixWord + costDelimiter/2
	case t.data[key] || lexicon.HasDigit(affix):
		cost += costShape
	}
	steady := t.steadiness(p, func(other *Page) bool {
		return strings.Contains(other.visible().text, key) || strings.Contains(other.attributes().text, key)
	})
	if steady == 0 {
		return cost + costDataAnchor
	}
	if steady > 0 {
		cost += costUnsteady * (1 - steady)
	}
	return cost
}

func lastRunes(text string, n int) string {
	runes := []rune(text)
	return string(runes[max(len(runes)-n, 0):])
}

// shapeOf returns an expression for values that look like this one, and how
// many signs make it distinctive. Only short values with digits have a shape.
func shapeOf(text string) (shape string, signs int) {
	if !lexicon.HasDigit(text) || len(text) > longestLabel/2 {
		return "", 0
	}
	var b strings.Builder
	parts := 0
	for rest := text; rest != ""; parts++ {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r >= '0' && r <= '9':
			b.WriteString(`\d+(?:[.,]\d+)*`)
			rest = rest[len(numeral().FindString(rest)):]
		case unicode.IsLetter(r):
			b.WriteString(`\pL+`)
			rest = strings.TrimLeftFunc(rest, unicode.IsLetter)
		default:
			b.WriteString(regexp.QuoteMeta(string(r)))
			if rest = rest[size:]; r != ' ' {
				signs++
			}
		}
	}
	if shape = b.String(); parts > 9 {
		return "", 0
	}
	if !strings.ContainsAny(text, ".,") && strings.Count(shape, `\d+(`) > 1 {
		return strings.ReplaceAll(shape, `(?:[.,]\d+)*`, ""), signs
	}
	return strings.ReplaceAll(shape, `\d+(?:[.,]\d+)*`, `\d(?:[\d.,]*\d)?`), signs
}
