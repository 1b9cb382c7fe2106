package induce

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// stripAffixes finds the fixed words that all values start or end with. The
// template removes them with sub=, so a value that lacks them stays whole.
// A title keeps all its words, and so does a value of an item but for its label.
func (f *field) stripAffixes(inItem bool) {
	values := f.values()
	if f.list != nil || f.attr() != "" || len(values) == 0 {
		return
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	prefix, suffix := edgePunctuation(distinct)
	if len(distinct) > 1 {
		inTitleTag := f.shareOf(func(p *spot) bool { return p.unit.tag(p.at-1) == "title" }) > 0.5
		// The currency belongs to a price.
		mayHaveUnit := len(values) > 2 && !inTitleTag && countIf(distinct, layout.IsPrice) < len(distinct)
		switch head, tail := fixedEdges(distinct, mayHaveUnit, prefix, suffix); {
		case f.headline && !inTitleTag || inItem && (f.shareOf((*spot).isProminent) > 0.5 && !isLeadIn(head) || isMoment(distinct[0]) && !isMoment(strip(distinct[0], head, ""))):
		case inItem:
			if !unicode.IsUpper(firstRune(head)) || isLeadIn(head) || isSetOff(head) || !lexicon.HasLetter(strip(distinct[0], head, "")) {
				prefix = head
			}
		case inTitleTag: // only the site's name, which a sign sets off
			if isSetOff(head) {
				prefix = head
			}
			if isSetOff(tail) {
				suffix = tail
			}
		default:
			prefix, suffix = head, tail
		}
	}
	if trailer := f.trailer(); trailer != "" {
		suffix = trailer
	}
	var edges []string
	if prefix != "" {
		edges = append(edges, "^"+quote(prefix))
	}
	if suffix != "" {
		edges = append(edges, quote(suffix)+"$")
	}
	if edges == nil {
		return
	}
	if f.sub = "s/" + strings.Join(edges, "|") + "//"; len(edges) == 2 {
		f.sub += "g"
	}
	f.prefix, f.suffix = prefix, suffix
	for _, c := range f.cells {
		for i, value := range c.values {
			c.values[i] = strip(value, prefix, suffix)
		}
	}
}

// trailer returns the fixed link, such as "more", that a value with links of
// its own cannot be stopped before, or "".
func (f *field) trailer() string {
	text, share := commonest(f.spots, func(p *spot) string {
		c := f.cells[p.unit.index]
		if !c.filled() || f.ways[0].take != takeText {
			return ""
		}
		return p.unit.Doc.Visible(p.to, max(p.to, c.ranges[len(c.ranges)-1][1]))
	})
	if share < 0.7 || len(f.spots) < 2 || !lexicon.HasLetter(text) {
		return ""
	}
	return text
}

func quote(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), "/", `\/`) }

func strip(value, prefix, suffix string) string {
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(value, prefix), suffix))
}

// edgePunctuation returns the separators and brackets that values owe to their
// neighbours: the colon of a label, the bar before a link.
func edgePunctuation(values []string) (prefix, suffix string) {
	const separators = ":：|,;·•»›>–—"
	prefix, starts := commonest(values, func(v string) string { return v[:len(v)-len(strings.TrimLeft(v, separators+") "))] })
	suffix, ends := commonest(values, func(v string) string { return v[len(strings.TrimRight(v, separators+"(- ")):] })
	if starts < 0.5 {
		prefix = ""
	}
	if ends < 0.5 {
		suffix = ""
	}
	// No value ends in a bar, even where few seem to.
	if suffix == "" && slices.ContainsFunc(values, func(v string) bool { return strings.HasSuffix(v, " |") }) {
		suffix = "|"
	}
	for _, pair := range []string{"()", "[]"} {
		enclosed := func(v string) bool { return v[0] == pair[0] && strings.IndexByte(v, pair[1]) == len(v)-1 }
		if countIf(values, enclosed) == len(values) {
			return pair[:1], pair[1:]
		}
	}
	return strings.TrimSpace(prefix), strings.TrimSpace(suffix)
}

// fixedEdges widens the edges to the words that all values share, where those
// are a label, a unit or the site's name and not by chance part of the data.
func fixedEdges(values []string, mayHaveUnit bool, prefix, suffix string) (string, string) {
	// A label may be missing now and then. A unit may not: another may stand in its place.
	opener, share := commonest(values, func(v string) string { return v[:strings.IndexByte(v, ' ')+1] })
	if opener != "" && share >= 0.8 && len(values) >= 10 && isPhrase(opener, len(values)) {
		prefix = opener
	}
	head, tail := sharedHead(values), sharedTail(values)
	if slices.ContainsFunc(values, func(v string) bool { return len(head)+len(tail) >= len(v) }) {
		return prefix, suffix
	}
	numbers := !slices.ContainsFunc(values, func(v string) bool { return !isNumber(strip(v, head, tail)) })
	// A tail such as "per 1,000 (2011 est.)" qualifies the number, and is more than its unit.
	if numbers && mayHaveUnit && !lexicon.HasDigit(head+tail) && lexicon.CountWords(strings.TrimSpace(tail)) <= 3 {
		if sign := strings.IndexFunc(head, isCurrencySign); sign >= 0 {
			head = head[:strings.LastIndexByte(head[:sign], ' ')+1]
		}
		if sign := strings.LastIndexFunc(tail, isCurrencySign); sign >= 0 {
			tail = tail[sign+len(string(firstRune(tail[sign:]))):]
		}
		return wordsOr(head, prefix), wordsOr(tail, suffix)
	}
	if cut := max(strings.LastIndex(head, ": "), strings.LastIndex(head, "： "), strings.LastIndex(head, " | "), strings.LastIndex(head, " - ")); cut > 0 {
		_, size := utf8.DecodeRuneInString(head[cut:])
		prefix = strings.TrimSpace(head[:cut+size+1])
	} else if isPhrase(head, len(values)) {
		prefix = head
	}
	if cut := slices.IndexFunc(strings.Fields(tail), func(word string) bool { return strings.Contains("| - – — :: · » :", word) }); cut >= 0 {
		suffix = strings.Join(strings.Fields(tail)[cut:], " ")
	} else if isPhrase(tail, len(values)) && lexicon.CountWords(tail) > 2 {
		suffix = tail
	}
	return prefix, suffix
}

func wordsOr(edge, otherwise string) string {
	if lexicon.HasLetter(edge) {
		return edge
	}
	return otherwise
}

// isPhrase reports whether shared words are the site's wording: names that the
// values share by chance are capitalised.
func isPhrase(edge string, distinct int) bool {
	words := strings.Fields(edge)
	if distinct < 3 || len(words) == 0 || lexicon.HasDigit(edge) || strings.Count(edge, "(") != strings.Count(edge, ")") {
		return false
	}
	return unicode.IsLower(firstRune(words[len(words)-1])) || len(words) > 2 && unicode.IsLower(firstRune(words[0]))
}

func isNumber(text string) bool {
	return lexicon.HasDigit(text) && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsDigit(r) && !unicode.Is(unicode.Sc, r) && !strings.ContainsRune(".,-+#%", r)
	})
}

// partsWords reports whether a word may end between two characters.
func partsWords(before, after rune) bool {
	unspaced := unicode.Is(unicode.Han, before) != unicode.Is(unicode.Han, after)
	return before == ' ' || after == ' ' || before == '：' || before == '(' || unspaced
}

// sharedHead returns the whole words that all values start with.
func sharedHead(values []string) string {
	head := values[0]
	for _, v := range values {
		for !strings.HasPrefix(v, head) {
			_, size := utf8.DecodeLastRuneInString(head)
			head = head[:min(len(head)-size, maxAffix)]
		}
	}
	for head != "" {
		last, size := utf8.DecodeLastRuneInString(head)
		if !slices.ContainsFunc(values, func(v string) bool { return !partsWords(last, firstRune(v[len(head):])) }) {
			break
		}
		head = head[:len(head)-size]
	}
	return head
}

// sharedTail returns the whole words that all values end with.
func sharedTail(values []string) string {
	tail := values[0][max(len(values[0])-maxAffix, 0):]
	for tail != "" {
		first, size := utf8.DecodeRuneInString(tail)
		whole := func(v string) bool {
			rest, ok := strings.CutSuffix(v, tail)
			last, _ := utf8.DecodeLastRuneInString(rest)
			return ok && partsWords(last, first)
		}
		if first != utf8.RuneError && countIf(values, whole) == len(values) {
			break
		}
		tail = tail[size:]
	}
	return tail
}

func isMoment(text string) bool { return layout.MomentOf(text) != 0 }

// isLeadIn knows the "by" before an author.
func isLeadIn(text string) bool {
	meaning, whole := layout.Meaning(text)
	return whole && meaning == "author"
}

// isSetOff reports whether a sign parts fixed words from the value.
func isSetOff(edge string) bool { return strings.ContainsAny(edge, ":：|-–—·»") }
