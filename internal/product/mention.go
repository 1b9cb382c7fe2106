package product

import (
	"slices"
	"sort"
	"strings"

	"github.com/websift/websift/internal/money"
)

// A mention is an amount of money in the page's text.
type mention struct {
	money.Price
	value         float64
	node          int // the smallest element that holds all of it
	run, endRun   int
	before, after string // the rest of its own text
	marked        bool
	scaled        bool    // "$3 million"
	last          bool    // in its text
	hints         hint    // of the elements that wrap it
	likelihood    float64 // how price-like its markup is
	role          role
	path          uint64 // its generalised XPath
	cluster       int    // mentions that stand together share this number
}

// payable is the chance that this is what a buyer pays, by markup and wording alone.
func (m *mention) payable() float64 {
	chance := m.likelihood * roleFactor[m.role]
	if m.struck() {
		chance *= struckFactor
	}
	if m.hints&isHidden != 0 {
		chance *= hiddenFactor
	}
	return chance
}

func (m *mention) struck() bool { return m.hints&isStruck != 0 }

const (
	longestPriceText = 160 // bytes; longer texts are prose
	longestBareText  = 28  // for a number with no currency mark
	mostPieces       = 10  // some shops give each digit an element
	longestMark      = 8
)

func (d *Document) findMentions() {
	free := 0 // runs before this one belong to earlier mentions
	for i := 0; i < len(d.runs); i++ {
		if text := d.runs[i].text; len(text) > longestPriceText || !strings.ContainsAny(text, "0123456789") {
			continue
		}
		text, first, end := d.joinPieces(i, free)
		if d.addMentions(text, first, end) {
			i, free = end-1, end
		}
	}
	d.assignRoles()
}

// joinPieces puts together a price whose mark, whole part and cents stand in
// elements of their own. It returns the text and the runs that it took.
func (d *Document) joinPieces(at, free int) (text string, first, end int) {
	text, first, end = d.runs[at].text, at, at+1
	if len(text) > longestBareText {
		return text, first, end
	}
	marked := false
	if at > free && isDigit(text[0]) && d.isMark(at-1) && d.adjoins(at-1, at) {
		text, first, marked = d.runs[at-1].text+" "+text, at-1, true
	}
	for end < len(d.runs) && end < at+mostPieces && d.adjoins(end-1, end) {
		next := d.runs[end].text
		whole := strings.TrimRight(text, ".,")
		switch {
		case (next == "." || next == ",") && endsInDigit(text):
			text += next
		case d.runs[end].touches && allDigits(next) && (len(next) == 1 && len(d.runs[end-1].text) == 1 || len(next) == 3 && whole != text):
			text += next
		case !hasCents(whole) && d.isCents(at, end, whole != text):
			text = withCents(whole, strings.TrimLeft(next, "., "))
		case len(next) >= 4 && d.runs[end].touches && endsInDigit(text) && strings.IndexByte(".,", next[0]) >= 0 && allDigits(next[1:4]):
			text += next
		case !marked && endsInDigit(strings.TrimRight(whole, "-–,.")) && d.isMark(end) && !d.marksNext(at, end):
			text, marked = whole+" "+next, true
		default:
			return text, first, end
		}
		end++
	}
	return text, first, end
}

func (d *Document) isMark(run int) bool {
	text := d.runs[run].text
	if len(text) > longestMark || isDigit(text[0]) {
		return false
	}
	_, ok := money.Currency(strings.TrimRight(text, "* "), d.money)
	return ok
}

// adjoins reports whether two neighbouring runs are close enough to be one price.
func (d *Document) adjoins(a, b int) bool {
	const farthest = 4 // edges
	x, y := d.runs[a].node, d.runs[b].node
	return (d.nodes[x].within^d.nodes[y].within)&(isOffscreen|isStruck) == 0 && d.distance(x, y) <= farthest
}

// marksNext reports whether a currency mark belongs to the number after it
// rather than to the one before.
func (d *Document) marksNext(number, mark int) bool {
	if mark+1 == len(d.runs) || !isDigit(d.runs[mark+1].text[0]) || d.isCents(number, mark+1, false) {
		return false
	}
	at := d.runs[mark].node
	before, after := d.nodes[d.ancestor(at, d.runs[number].node)].depth, d.nodes[d.ancestor(at, d.runs[mark+1].node)].depth
	return after > before || after == before && strings.ContainsAny(d.runs[mark].text, "$£¥₹")
}

// isCents reports whether a run holds the cents of the number in an earlier one.
func (d *Document) isCents(number, run int, separated bool) bool {
	text := d.runs[run].text
	digits := strings.TrimLeft(text, "., ")
	separated = separated || digits != text
	if mark := strings.IndexAny(digits, "0123456789"); mark > 0 && mark <= longestMark { // 12<sup>€50</sup>
		if _, ok := money.Currency(digits[:mark], d.money); !ok || d.nodes[d.runs[run].node].hints&isCents == 0 {
			return false
		}
		digits = digits[mark:]
	}
	if len(digits) < 2 || !allDigits(digits[:2]) {
		return false
	}
	if rest := strings.Trim(digits[2:], "* "); rest != "" {
		if _, ok := money.Currency(rest, d.money); !ok {
			return false
		}
	}
	if separated || d.nodes[d.runs[run].node].hints&isCents != 0 {
		return true
	}
	// With no separator and no sign of cents, the two must be alone in their element.
	shared := &d.nodes[d.ancestor(d.runs[number].node, d.runs[run].node)]
	return len(digits) == 2 && shared.firstRun >= number-1 && shared.endRun <= run+2 && shared.chars <= 16 &&
		d.runs[number].node != d.runs[run].node && (!d.runs[run].newLine || shared.hints&saysPrice != 0)
}

// withCents writes cents behind the last digit, with a separator that the
// whole part does not use for thousands.
func withCents(whole, cents string) string {
	last, start := strings.LastIndexAny(whole, "0123456789")+1, strings.IndexAny(cents, "0123456789")
	separator := "."
	if strings.Contains(whole[strings.IndexAny(whole, "0123456789"):last], ".") {
		separator = ","
	}
	return whole[:last] + separator + cents[start:start+2] + whole[last:] + cents[:start] + cents[start+2:]
}

func endsInDigit(text string) bool { return text != "" && isDigit(text[len(text)-1]) }

// hasCents reports whether the last number of a text has decimals, or is too
// far from its end to take any.
func hasCents(text string) bool {
	last := strings.LastIndexAny(text, "0123456789")
	number := text[:last+1]
	rest := strings.TrimRight(number, "0123456789")
	return len(text)-last > longestMark || len(number)-len(rest) <= 2 && len(rest) > 1 &&
		strings.IndexByte(".,", rest[len(rest)-1]) >= 0 && isDigit(rest[len(rest)-2])
}

func (d *Document) addMentions(text string, first, end int) bool {
	at := d.ancestor(d.runs[first].node, d.runs[end-1].node)
	hints := d.wrapperHints(at, end-first) | d.nodes[d.runs[first].node].within | d.nodes[d.runs[end-1].node].within
	found := money.Find(text, d.money)
	anyMarked := slices.ContainsFunc(found, func(f money.Found) bool { return f.Marked })
	count, from := len(d.mentions), 0
	for i, f := range found {
		m := mention{Price: f.Price, node: at, run: first, endRun: end, marked: f.Marked, hints: hints}
		// "10 – 20 €" has one mark for both ends.
		if i+1 < len(found) && !f.Marked && found[i+1].Marked && isRangeWord(text[f.End:found[i+1].Start]) {
			m.marked, m.Currency = true, found[i+1].Currency
		}
		if i > 0 && !f.Marked && found[i-1].Marked && isRangeWord(text[found[i-1].End:f.Start]) {
			m.marked, m.Currency = true, found[i-1].Currency
		}
		m.before, m.after = text[from:f.Start], text[f.End:]
		if amount, negative := strings.CutPrefix(m.Amount, "-"); negative {
			m.Amount, m.before = amount, m.before+"-"
		}
		m.value = valueOf(m.Amount)
		if m.value == 0 && (!m.marked || hints&saysPrice == 0) || !m.marked && (anyMarked || !couldBeBarePrice(&m, text)) {
			continue
		}
		n, textLength := &d.nodes[at], len(text)
		if !n.hasBlock && n.chars > longestPriceText && len(m.before)+len(m.after) > longestBareText {
			textLength = n.chars // a sentence with links in it
		}
		m.likelihood = priceLikelihood(&m, f.End-f.Start, textLength)
		m.path = combine(combine(n.path, n.class), d.nodes[max(n.parent, 0)].class)
		m.scaled, m.last = isScaled(text[f.Start:f.End], m.Amount), true
		if len(d.mentions) > count {
			previous := &d.mentions[len(d.mentions)-1]
			previous.after, previous.last = m.before, false
		}
		d.mentions, from = append(d.mentions, m), f.End
	}
	return len(d.mentions) > count
}

// couldBeBarePrice lets a number with no currency mark pass where its class
// calls it a price, or where it stands alone and has cents.
func couldBeBarePrice(m *mention, text string) bool {
	if m.hints&saysPrice != 0 {
		return len(text) <= longestBareText && m.hints&saysNoise == 0 && !strings.HasPrefix(text, "(") &&
			(hasTwoDecimals(m.Amount) || len(m.before)+len(m.after) <= 6)
	}
	return hasTwoDecimals(m.Amount) && len(m.before)+len(m.after) <= 2 && m.hints&saysNoise == 0
}

// isScaled reports whether a Western word such as "million" multiplied the
// digits. Shops write out their prices, but for those that count in 万.
func isScaled(text, amount string) bool {
	digits := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			digits++
		}
	}
	return digits > 0 && digits < len(amount)-1 && !strings.ContainsFunc(text, isIdeograph)
}

func hasTwoDecimals(amount string) bool { return len(amount) > 3 && amount[len(amount)-3] == '.' }

// priceLikelihood is the post's measure: the less else a text holds, and the
// more it is dressed as money, the likelier it is a price.
func priceLikelihood(m *mention, length, textLength int) float64 {
	const longestLabelled = 45 // bytes beside the amount
	return sigmoid(priceBase + when(m.marked, priceMarked) + when(hasTwoDecimals(m.Amount), priceDecimals) +
		when(m.hints&saysPrice != 0, priceClass) + pricePurity*float64(length)/float64(textLength) +
		when(textLength-length > longestLabelled, priceProse))
}

// wrapperHints gathers the hints of the elements around an amount. Only those
// that hold little else can say what kind of price it is.
func (d *Document) wrapperHints(at, runs int) (hints hint) {
	const levels, shortText = 5, 80
	own := &d.nodes[at]
	for level := 0; level < levels && at > 0; level, at = level+1, d.nodes[at].parent {
		n := &d.nodes[at]
		switch {
		case level == 0 || n.endRun-n.firstRun <= runs+2 && n.chars <= own.chars+30 && d.numbersIn(n) == d.numbersIn(own):
			hints |= n.hints
		case n.chars <= shortText:
			hints |= n.hints & saysPrice
		default:
			return hints
		}
	}
	return hints
}

// numbersIn counts the texts with a digit among an element's first few.
func (d *Document) numbersIn(n *node) (count int) {
	for _, r := range d.runs[n.firstRun:min(n.endRun, n.firstRun+8)] {
		if strings.ContainsAny(r.text, "0123456789") {
			count++
		}
	}
	return count
}

// mentionsIn returns the mentions that start in a range of runs.
func (d *Document) mentionsIn(firstRun, endRun int) []mention {
	from := sort.Search(len(d.mentions), func(i int) bool { return d.mentions[i].run >= firstRun })
	rest := d.mentions[from:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].run >= endRun })]
}

// clustersIn counts the separate places in a range of runs that state a payable price.
func (d *Document) clustersIn(firstRun, endRun int) int {
	from, to := sort.SearchInts(d.payableRuns, firstRun), sort.SearchInts(d.payableRuns, endRun)
	if from >= to {
		return 0
	}
	return d.payableClusters[to-1] - d.payableClusters[from] + 1
}

func (d *Document) isPriced(s span) bool { return d.clustersIn(s.firstRun, s.endRun) > 0 }
