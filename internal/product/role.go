package product

import (
	"math"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// A role is what an amount means to a buyer.
type role uint8

const (
	rolePrice role = iota + 1
	roleList
	roleSaving
	roleFee
	roleInstalment
	roleMember
	roleUnit
	roleTaxless
	roleUpper // the upper end of a range
	roleOther // a threshold, a salary, a total
)

func (r role) String() string {
	return [...]string{"", "price", "list price", "saving", "fee", "instalment", "member price", "unit price",
		"price before tax", "end of range", "other amount"}[r]
}

const longestLabel = 48 // bytes

func (d *Document) assignRoles() {
	cluster := 0
	for i := range d.mentions {
		m := &d.mentions[i]
		var previous *mention
		if i > 0 {
			previous = &d.mentions[i-1]
			if !d.standTogether(previous, m) {
				cluster++
			}
		}
		m.cluster, m.role = cluster, d.roleOf(m, previous)
		if previous != nil && previous.cluster == cluster {
			d.markTaxless(previous, m, nil)
			d.markTaxless(m, previous, previous)
		}
	}
	d.indexPayable()
}

// markTaxless knows a price before tax in any language: it has an unknown label, and
// adding a common rate gives its neighbour to the cent. Rates of 20% and 25%
// are left out, since ordinary reductions give those ratios too.
func (d *Document) markTaxless(low, high, beforeLow *mention) {
	if low.role != rolePrice || high.role != rolePrice || high.struck() || low.hints&saysCurrent != 0 || low.value < 5 || low.value == math.Trunc(low.value) {
		return
	}
	for _, rate := range [...]float64{1.19, 1.21, 1.22, 1.23, 1.24, 1.27} {
		if math.Abs(high.value/rate-low.value) >= 0.006 {
			continue
		}
		if before := d.labelBefore(low, beforeLow); roleBefore(before) == 0 && strings.ContainsFunc(before+d.labelAfter(low), unicode.IsLetter) {
			low.role = roleTaxless
		}
	}
}

func (d *Document) indexPayable() {
	lastPayable := -1
	for i := range d.mentions {
		m := &d.mentions[i]
		cluster := m.cluster
		if m.payable() < leastPayable {
			continue
		}
		count := 0
		if n := len(d.payableClusters); n > 0 {
			count = d.payableClusters[n-1]
		}
		if cluster != lastPayable {
			count++
		}
		d.payableRuns, d.payableClusters, lastPayable = append(d.payableRuns, m.run), append(d.payableClusters, count), cluster
	}
}

// standTogether reports whether two mentions are part of one price display.
func (d *Document) standTogether(a, b *mention) bool {
	const runsBetween, displayLength = 3, 140
	if a.run == b.run {
		return true
	}
	between := span{first: min(a.node, b.node) + 1, end: max(a.node, b.node)}
	if b.run-a.endRun > runsBetween || len(between.of(d.images)) > 0 && b.run > a.endRun {
		return false
	}
	for _, r := range d.runs[a.endRun:b.run] {
		if d.nodes[r.node].within&^(a.hints|b.hints)&(isLink|isHeading) != 0 {
			return false // the next product's name
		}
	}
	shared := &d.nodes[d.ancestor(a.node, b.node)]
	if a.path != b.path {
		return shared.chars <= displayLength || b.run == a.endRun && d.distance(a.node, b.node) <= 2
	}
	return shared.dom.DataAtom != atom.Tr && d.distance(a.node, b.node) <= 2 && len(a.before)+len(b.before) < 12 &&
		(b.run == a.endRun || shared.chars <= displayLength/4)
}

func (d *Document) roleOf(m, previous *mention) role {
	before := d.labelBefore(m, previous)
	if previous != nil && m.run-previous.endRun <= 1 && previous.value < m.value && isRangeWord(before) {
		// "$40,000 – $50,000 a year" qualifies both ends.
		if r := roleAfter(d.labelAfter(m)); r != 0 {
			previous.role = r
		}
		return roleUpper
	}
	if m.scaled || m.value == 0 {
		return roleOther
	}
	if r := roleAfter(d.labelAfter(m)); r != 0 {
		return r
	}
	if d.isExtra(m) {
		return roleFee
	}
	if before == "-" && m.hints&isHeading != 0 && d.runs[m.run].spaced {
		before = "" // "Oak desk - $60" has a dash, not a minus
	}
	labelled := roleBefore(before)
	if labelled > rolePrice {
		return labelled
	}
	if r := roleOfClass(m.hints); r != 0 && (labelled == 0 || r == roleList) {
		return r
	}
	return rolePrice
}

// isExtra knows the price of an add-on, which stands in the label of a tick box.
func (d *Document) isExtra(m *mention) bool {
	const levels, longest = 3, 100
	for level, at := 0, m.node; level < levels && at > 0 && d.nodes[at].chars <= longest; level, at = level+1, d.nodes[at].parent {
		if d.nodes[at].dom.DataAtom == atom.Label {
			return at+1 < d.nodes[at].end && attr(d.nodes[at+1].dom, "type") == "checkbox" || attr(d.nodes[at-1].dom, "type") == "checkbox"
		}
	}
	return false
}

func isRangeWord(text string) bool {
	return isOneOf(strings.ToLower(strings.TrimSpace(text)), "-", "–", "—", "~", "〜", "～", "to", "bis", "à", "a", "tot", "до")
}

// labelBefore returns the words that introduce an amount: its own text's, or
// else a short text just before it that is not something else's.
func (d *Document) labelBefore(m, previous *mention) string {
	if strings.Trim(m.before, " (:") != "" || m.run == 0 || previous != nil && previous.endRun >= m.run {
		return m.before
	}
	label := &d.runs[m.run-1]
	shared := &d.nodes[d.ancestor(label.node, m.node)]
	if len(label.text) > longestLabel || d.nodes[label.node].within&^m.hints&(isLink|isHeading|isButton|isHidden) != 0 {
		return ""
	}
	if previous != nil && previous.endRun == m.run-1 && d.runs[m.run].newLine && !label.newLine && !strings.HasSuffix(label.text, ":") &&
		!isRangeWord(label.text) && !d.contains(d.ancestor(previous.node, label.node), m.node) {
		return "" // it ends the line of the amount before
	}
	alone := shared.firstRun >= m.run-2 && shared.endRun <= m.endRun+1
	if strings.HasSuffix(label.text, ":") || isRangeWord(label.text) || alone && d.nodes[label.node].hints&saysName == 0 ||
		!d.runs[m.run].newLine && d.distance(label.node, m.node) <= 3 {
		return label.text
	}
	return ""
}

// labelAfter returns the words that qualify an amount.
func (d *Document) labelAfter(m *mention) string {
	if strings.Trim(m.after, " *") != "" || m.endRun == len(d.runs) || !m.last {
		return m.after
	}
	label := &d.runs[m.endRun]
	shared := &d.nodes[d.ancestor(label.node, m.node)]
	if d.nodes[label.node].within&^m.hints&(isLink|isButton|isHidden) != 0 || d.distance(label.node, m.node) > 4 {
		return ""
	}
	if !label.newLine && roleAfter(label.text) == roleOther && label.text[0] != '/' && d.contains(label.node, m.node) {
		return label.text // "raised of $5,000"
	}
	if strings.HasSuffix(label.text, ":") || len(d.mentionsIn(m.endRun, m.endRun+1)) > 0 ||
		label.text == "/" && len(d.mentionsIn(m.endRun, m.endRun+2)) > 0 {
		return "" // it introduces the next amount
	}
	if label.text == "/" && shared.endRun > m.endRun+1 {
		return "/" + d.runs[m.endRun+1].text
	}
	if label.text[0] == '/' || !label.newLine && (shared.endRun == m.endRun+1 || d.contains(label.node, m.node)) {
		return label.text
	}
	return ""
}

func roleBefore(label string) role {
	label = strings.TrimRight(label, " :(")
	switch {
	case label == "":
		return 0
	case label == "-" || label == "−":
		return roleSaving
	case strings.HasSuffix(label, "+") && !allDigits(label[:len(label)-1]): // "10+" is a quantity
		return roleFee
	}
	words := wordsOf(label)
	if isMultiple(words) {
		return roleInstalment
	}
	if n := len(words); n >= 3 && isOneOf(words[n-3], "buy", "any") && allDigits(words[n-2]) && words[n-2] != "1" && words[n-1] == "for" {
		return roleUnit // a price for buying several
	}
	// The label nearest the amount decides, but "price" alone does not undo
	// "shipping" or "list" before it.
	const reach = 7
	var found role
	previous := ""
	words = words[max(0, len(words)-reach):]
	for i := 0; i < len(words); i++ {
		kind, length := labelsBefore().at(words[i:])
		if kind == roleFee && isOneOf(previous, "free", "gratis", "kostenloser", "kostenlose") {
			kind = 0
		}
		if kind > rolePrice || kind == rolePrice && (found == 0 || isOneOf(words[i], "now", "only", "jetzt", "nur", "ahora", "por", "voor")) {
			found = kind
		}
		i += max(length-1, 0)
		previous = words[i]
	}
	return found
}

// isMultiple knows "10x de" and "3 x", which introduce an instalment.
func isMultiple(words []string) bool {
	if n := len(words); n > 1 && isOneOf(words[n-1], "de", "of", "da") {
		words = words[:n-1]
	}
	if len(words) == 0 {
		return false
	}
	count, ok := strings.CutSuffix(words[len(words)-1], "x")
	if count == "" && len(words) > 1 {
		count = words[len(words)-2]
	}
	return ok && allDigits(count) && count != "1"
}

func roleAfter(label string) role {
	label = strings.TrimLeft(label, " *(")
	if tax, ok := strings.CutPrefix(label, "+"); ok && isOneOf(strings.ToLower(strings.Trim(tax, " .)*")), "vat", "gst", "iva", "tva", "btw", "kdv") {
		return roleTaxless
	}
	if label == "" || strings.IndexByte("+&,.|-", label[0]) >= 0 {
		return 0
	}
	words := wordsOf(label)
	if len(words) == 0 {
		return 0
	}
	rate := label[0] == '/'
	if len(words) > 1 && isOneOf(words[0], "per", "pro", "par", "por", "je", "le", "al") {
		rate, words = true, words[1:]
	}
	if !rate {
		kind, _ := labelsAfter().at(words)
		return kind
	}
	if kind, _ := periods().at(words); kind == rolePrice {
		return 0
	} else if kind != 0 {
		return kind
	}
	return roleUnit
}

func roleOfClass(hints hint) role {
	switch {
	case hints&saysIncome != 0:
		return roleOther
	case hints&saysInstalment != 0:
		return roleInstalment
	case hints&saysSaving != 0:
		return roleSaving
	case hints&saysShipping != 0:
		return roleFee
	case hints&saysUnit != 0:
		return roleUnit
	case hints&saysMember != 0:
		return roleMember
	case hints&saysOld != 0:
		return roleList
	case hints&(saysTax|saysNot) == saysTax|saysNot:
		return roleTaxless
	}
	return 0
}
