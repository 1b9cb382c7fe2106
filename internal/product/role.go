package product

import (
	"math"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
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
	rolePortion // for a serving or a wash, which is not sold apart
	roleTaxless
	roleUpper // the upper end of a range
	roleOther // a threshold, a salary, a total
)

func (r role) String() string {
	return [...]string{"", "price", "list price", "saving", "fee", "instalment", "member price", "unit price",
		"price of a portion", "price before tax", "end of range", "other amount"}[r]
}

const longestLabel = 48 // bytes

func (d *document) assignRoles() {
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
			d.markTaxless(previous, m, nil, previous)
			d.markTaxless(m, previous, previous, nil)
		}
	}
	d.indexPayable()
}

// markTaxless knows a price before tax by its neighbour: that one is said to include
// tax, or is the same to the cent once a common rate is added.
func (d *document) markTaxless(low, high, beforeLow, beforeHigh *mention) {
	if low.role != rolePrice || high.role != rolePrice || high.struck() || low.value >= high.value || high.value > highestTax*low.value {
		return
	}
	if d.includesTax(high, beforeHigh) && !d.includesTax(low, beforeLow) && high.hints&layout.SaysOld == 0 {
		low.role = roleTaxless
	}
	if low.hints&layout.SaysCurrent != 0 || low.value < 5 || low.value == math.Trunc(low.value) {
		return
	}
	// Rates of 20% and 25% are left out, since ordinary reductions give those ratios too.
	for _, rate := range [...]float64{1.19, 1.21, 1.22, 1.23, 1.24, 1.27} {
		if math.Abs(high.value/rate-low.value) >= 0.006 {
			continue
		}
		if before := d.labelBefore(low, beforeLow); roleBefore(before) == 0 && lexicon.HasLetter(before+d.labelAfter(low)) {
			low.role = roleTaxless
		}
	}
}

func (d *document) includesTax(m, previous *mention) bool {
	return m.hints&(layout.SaysTax|layout.SaysNot) == layout.SaysTax || withTaxWords.Starts(d.labelAfter(m)) ||
		withTaxWords.Ends(d.labelBefore(m, previous))
}

func (d *document) indexPayable() {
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
		d.payables, d.payableClusters, lastPayable = append(d.payables, m.at), append(d.payableClusters, count), cluster
	}
}

// standTogether reports whether two mentions are part of one price display.
func (d *document) standTogether(a, b *mention) bool {
	const runsBetween, displayLength = 3, 140
	if a.run == b.run {
		return true
	}
	between := span{first: min(a.node, b.node) + 1, end: max(a.node, b.node)}
	if b.run-a.endRun > runsBetween || len(between.of(d.images)) > 0 && b.run > a.endRun {
		return false
	}
	for _, r := range d.runs[a.endRun:b.run] {
		if d.Within(int(r.At))&^(a.hints|b.hints)&(layout.IsLink|layout.IsHeading) != 0 {
			return false // the next product's name
		}
	}
	shared := d.Ancestor(a.node, b.node)
	if a.path != b.path {
		return d.Chars(shared) <= displayLength || b.run == a.endRun && d.Distance(a.node, b.node) <= 2
	}
	return !d.Is(shared, "tr") && d.Distance(a.node, b.node) <= 2 && len(a.before)+len(b.before) < 12 &&
		(b.run == a.endRun || d.Chars(shared) <= displayLength/4)
}

func (d *document) roleOf(m, previous *mention) role {
	before := d.labelBefore(m, previous)
	if previous != nil && m.run-previous.endRun <= 1 && previous.value < m.value && isRangeWord(before) {
		// "$40,000 – $50,000 a year" qualifies both ends.
		if r := roleAfter(d.labelAfter(m)); r != 0 {
			previous.role = r
		}
		return roleUpper
	}
	if m.scaled {
		return roleOther
	}
	if r := roleAfter(d.labelAfter(m)); r != 0 {
		return r
	}
	if d.isExtra(m) {
		return roleFee
	}
	if before == "-" && m.hints&layout.IsHeading != 0 && d.runs[m.run].Spaced {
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
func (d *document) isExtra(m *mention) bool {
	return d.Attr(d.inputFor(m.node), "type") == "checkbox"
}

// inputFor returns the tick box or radio button whose short label holds an element, or Root.
func (d *document) inputFor(at int) int {
	const levels, longest, reach = 4, 160, 3
	for level := 0; level < levels && at != layout.Root && d.Chars(at) <= longest; level, at = level+1, d.Parent(at) {
		if !d.Is(at, "label") {
			continue
		}
		for input := range d.Tags(at, "input") {
			return input
		}
		for input := at - 1; input >= max(0, at-reach); input-- {
			if d.Is(input, "input") {
				return input
			}
		}
		break
	}
	return layout.Root
}

func isRangeWord(text string) bool {
	const longest = 6 // bytes
	text = strings.TrimSpace(text)
	return isOneOf(text, "-", "–", "—", "~", "〜", "～") || len(text) <= longest && rangeWords.Has(strings.ToLower(text))
}

// labelBefore returns the words that introduce an amount: its own text's, or
// else a short text just before it that is not something else's.
func (d *document) labelBefore(m, previous *mention) string {
	if strings.Trim(m.before, " (:") != "" || m.run == 0 || previous != nil && previous.endRun >= m.run {
		return m.before
	}
	label, holder := &d.runs[m.run-1], d.holder(m.run-1)
	if len(label.Text) > longestLabel || d.Within(holder)&^m.hints&(layout.IsLink|layout.IsHeading|layout.IsButton|layout.IsHidden) != 0 {
		return ""
	}
	if previous != nil && previous.endRun == m.run-1 && d.runs[m.run].NewLine && !label.NewLine && !strings.HasSuffix(label.Text, ":") &&
		!isRangeWord(label.Text) && !d.Contains(d.Ancestor(previous.node, holder), m.node) {
		return "" // it ends the line of the amount before
	}
	first, end := d.RunRange(d.Ancestor(holder, m.node))
	alone := first >= m.run-2 && end <= m.endRun+1
	if strings.HasSuffix(label.Text, ":") || isRangeWord(label.Text) || alone && d.Hints(holder)&layout.SaysName == 0 ||
		!d.runs[m.run].NewLine && d.Distance(holder, m.node) <= 3 {
		return label.Text
	}
	return ""
}

// labelAfter returns the words that qualify an amount.
func (d *document) labelAfter(m *mention) string {
	if strings.Trim(m.after, " *") != "" || m.endRun == len(d.runs) || !m.last {
		return m.after
	}
	label, holder := &d.runs[m.endRun], d.holder(m.endRun)
	if d.Within(holder)&^m.hints&(layout.IsLink|layout.IsButton|layout.IsHidden) != 0 || d.Distance(holder, m.node) > 4 {
		return ""
	}
	if !label.NewLine && label.Text[0] != '/' && d.Contains(holder, m.node) && roleAfter(label.Text) == roleOther {
		return label.Text // "raised of $5,000"
	}
	if strings.HasSuffix(label.Text, ":") || len(d.mentionsIn(d.runSpan(m.endRun, m.endRun+1))) > 0 ||
		label.Text == "/" && len(d.mentionsIn(d.runSpan(m.endRun, m.endRun+2))) > 0 {
		return "" // it introduces the next amount
	}
	first, end := d.RunRange(d.Ancestor(holder, m.node))
	if end > m.endRun+1 && (label.Text == "/" || len(label.Text) <= 3 && perWords.Is(label.Text)) {
		return "/" + d.runs[m.endRun+1].Text
	}
	endsBox := end == m.endRun+1
	if label.Text[0] == '/' || !label.NewLine && (endsBox || d.Contains(holder, m.node)) {
		return label.Text
	}
	// Few words can only qualify the amount above them, wherever they stand.
	if len(label.Text) <= longestLabel/2 && (endsBox || !label.NewLine || first == m.run && end == m.endRun+2) {
		if r := roleAfter(label.Text); r == rolePortion || (r == roleTaxless || withTaxWords.Is(label.Text)) && (endsBox || !label.NewLine && !d.labelsNext(m.endRun)) {
			return label.Text
		}
	}
	return ""
}

// labelsNext reports whether a text stands nearer to the amount after it than to the one before.
func (d *document) labelsNext(run int) bool {
	return len(d.mentionsIn(d.runSpan(run+1, run+2))) > 0 &&
		d.Depth(d.Ancestor(d.holder(run), d.holder(run+1))) > d.Depth(d.Ancestor(d.holder(run), d.holder(run-1)))
}

func roleBefore(label string) role {
	labelled := strings.Contains(label, ":")
	label = strings.TrimRight(label, " :(")
	switch {
	case label == "":
		return 0
	case label == "-" || label == "−":
		return roleSaving
	case strings.HasSuffix(label, "+") && !allDigits(label[:len(label)-1]): // "10+" is a quantity
		return roleFee
	}
	words := lexicon.Words(label)
	if isMultiple(words) {
		return roleInstalment
	}
	if n := len(words); n >= 3 && severalWords.Has(words[n-3]) && allDigits(words[n-2]) && words[n-2] != "1" && forWords.Has(words[n-1]) {
		return roleUnit // a price for buying several
	}
	if n := len(words); n >= 2 && perWords.Has(words[n-2]) && roleOfRate(words[n-1:]) == rolePortion {
		return rolePortion
	}
	// The label nearest the amount decides, but "price" alone does not undo
	// "shipping" or "list" before it.
	const reach = 7
	var found role
	previous := ""
	words = words[max(0, len(words)-reach):]
	for i := 0; i < len(words); i++ {
		kind, length := labelsBefore.At(words[i:])
		if kind == roleFee && waivedWords.Has(previous) {
			if kind = 0; i+length == len(words)-1 && !labelled {
				return roleOther // "free shipping from"
			}
		}
		if kind > rolePrice || kind == rolePrice && (found == 0 || nowWords.Has(words[i])) {
			found = kind
		}
		i += max(length-1, 0)
		previous = words[i]
	}
	return found
}

// isMultiple knows "10x de" and "3 x", which introduce an instalment.
func isMultiple(words []string) bool {
	if n := len(words); n > 1 && ofWords.Has(words[n-1]) {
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
	if tax, ok := strings.CutPrefix(label, "+"); ok && taxWords.Is(tax) {
		return roleTaxless
	}
	if label == "" || strings.IndexByte("+&,.|-", label[0]) >= 0 {
		return 0
	}
	words := lexicon.Words(label)
	if len(words) == 0 {
		return 0
	}
	rate := label[0] == '/'
	if len(words) > 1 && perWords.Has(words[0]) {
		rate, words = true, words[1:]
	}
	if rate {
		return roleOfRate(words)
	}
	if len(words) > 1 && len(words[0]) == 1 && roleOfRate(words[1:]) == rolePortion {
		return rolePortion // "a serving"
	}
	kind, _ := labelsAfter.At(words)
	return kind
}

// roleOfRate reads the words after "per" or "/".
func roleOfRate(words []string) role {
	if kind, _ := rates.At(words); kind == rolePrice {
		return 0
	} else if kind != 0 {
		return kind
	}
	return roleUnit
}

func roleOfClass(hints layout.Hint) role {
	switch {
	case hints&layout.SaysIncome != 0:
		return roleOther
	case hints&layout.SaysInstalment != 0:
		return roleInstalment
	case hints&layout.SaysSaving != 0:
		return roleSaving
	case hints&layout.SaysShipping != 0:
		return roleFee
	case hints&layout.SaysUnit != 0:
		return roleUnit
	case hints&layout.SaysMember != 0:
		return roleMember
	case hints&layout.SaysOld != 0:
		return roleList
	case hints&(layout.SaysTax|layout.SaysNot) == layout.SaysTax|layout.SaysNot:
		return roleTaxless
	}
	return 0
}
