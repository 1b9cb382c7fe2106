package product

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
)

// A mention is an amount of money in the page's text.
type mention struct {
	money.Price
	value         float64
	at, node      int // its first text, and the smallest element that holds all of it
	run, endRun   int
	before, after string // the rest of its own text
	marked        bool
	scaled        bool        // "$3 million"
	sharedMark    rune        // a "$" or "¥" that does not say whose
	last          bool        // in its text
	hints         layout.Hint // of the elements that wrap it
	likelihood    float64     // how price-like its markup is
	role          role
	path          uint32 // its generalised XPath
	cluster       int    // mentions that stand together share this number
}

// payable is the chance that this is what a buyer pays, by markup and wording alone.
func (m *mention) payable() float64 {
	chance := m.likelihood * roleFactor[m.role]
	if m.value == 0 {
		chance *= zeroFactor
	}
	if m.struck() {
		chance *= struckFactor
	}
	if m.hidden() {
		chance *= hiddenFactor
	}
	return chance
}

func (m *mention) hidden() bool { return m.hints&(layout.IsHidden|layout.IsFallback) != 0 }

func (m *mention) struck() bool { return m.hints&layout.IsStruck != 0 }

const (
	longestPriceText = 160 // bytes; longer texts are prose
	longestBareText  = 28  // for a number with no currency mark
	mostPieces       = 10  // some shops give each digit an element
	longestMark      = 8
)

func (d *document) findMentions() {
	free := 0 // runs before this one belong to earlier mentions
	for i := 0; i < len(d.runs); i++ {
		if text := d.runs[i].Text; len(text) > longestPriceText || !hasDigit(text) {
			if len(text) <= longestBareText && money.SaysFree(text) {
				d.addMentions(text, []money.Found{{Price: money.Price{Amount: "0"}, End: len(text), Marked: true}}, i, i+1)
			}
			continue
		}
		if n := len(d.mentions); n == cap(d.mentions) && n > 1000 {
			d.mentions = slices.Grow(d.mentions, n*(len(d.runs)-i)/i+n/8) // a long list goes on as it began
		}
		text, first, end := d.joinPieces(i, free)
		if d.addMentions(text, money.Find(text, d.money), first, end) {
			i, free = end-1, end
		}
	}
	d.assignRoles()
}

// joinPieces puts together a price whose mark, whole part and cents stand in
// elements of their own. It returns the text and the runs that it took.
func (d *document) joinPieces(at, free int) (text string, first, end int) {
	text, first, end = d.runs[at].Text, at, at+1
	if len(text) > longestBareText {
		return text, first, end
	}
	marked := false
	if at > free && isDigit(text[0]) && d.isMark(at-1) && d.adjoins(at-1, at) {
		text, first, marked = d.runs[at-1].Text+" "+text, at-1, true
	}
	for end < len(d.runs) && end < at+mostPieces && d.adjoins(end-1, end) {
		next := d.runs[end].Text
		whole := strings.TrimRight(text, ".,")
		switch {
		case (next == "." || next == ",") && endsInDigit(text):
			text += next
		case !d.runs[end].Spaced && allDigits(next) && (len(next) == 1 && len(d.runs[end-1].Text) == 1 || len(next) == 3 && whole != text):
			text += next
		case !hasCents(whole) && d.isCents(at, end, whole != text):
			text = withCents(whole, strings.TrimLeft(next, "., "))
		case len(next) >= 4 && !d.runs[end].Spaced && endsInDigit(text) && strings.IndexByte(".,", next[0]) >= 0 && allDigits(next[1:4]):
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

func (d *document) isMark(run int) bool {
	text := d.runs[run].Text
	if len(text) > longestMark || isDigit(text[0]) {
		return false
	}
	_, ok := money.Currency(strings.TrimRight(text, "* "), d.money)
	return ok
}

// adjoins reports whether two neighbouring runs are close enough to be one price.
func (d *document) adjoins(a, b int) bool {
	const farthest = 4 // edges
	x, y := d.holder(a), d.holder(b)
	return (d.Within(x)^d.Within(y))&(layout.IsOffscreen|layout.IsStruck) == 0 && d.Distance(x, y) <= farthest
}

// marksNext reports whether a currency mark belongs to the number after it
// rather than to the one before.
func (d *document) marksNext(number, mark int) bool {
	if mark+1 == len(d.runs) || !isDigit(d.runs[mark+1].Text[0]) || d.isCents(number, mark+1, false) {
		return false
	}
	at := d.holder(mark)
	before, after := d.Depth(d.Ancestor(at, d.holder(number))), d.Depth(d.Ancestor(at, d.holder(mark+1)))
	return after > before || after == before && strings.ContainsAny(d.runs[mark].Text, "$£¥₹")
}

// isCents reports whether a run holds the cents of the number in an earlier one.
func (d *document) isCents(number, run int, separated bool) bool {
	text := d.runs[run].Text
	cents := strings.TrimLeft(text, "., ")
	separated = separated || cents != text
	if mark := strings.IndexAny(cents, digits); mark > 0 && mark <= longestMark { // 12<sup>€50</sup>
		if _, ok := money.Currency(cents[:mark], d.money); !ok || d.Hints(d.holder(run))&layout.SaysCents == 0 {
			return false
		}
		cents = cents[mark:]
	}
	if len(cents) < 2 || !allDigits(cents[:2]) {
		return false
	}
	if rest := strings.Trim(cents[2:], "* "); rest != "" {
		if _, ok := money.Currency(rest, d.money); !ok {
			return false
		}
	}
	if separated || d.Hints(d.holder(run))&layout.SaysCents != 0 {
		return true
	}
	// With no separator and no sign of cents, the two must be alone in their element.
	shared := d.Ancestor(d.holder(number), d.holder(run))
	first, end := d.RunRange(shared)
	return len(cents) == 2 && first >= number-1 && end <= run+2 && d.Chars(shared) <= 16 &&
		d.holder(number) != d.holder(run) && (!d.runs[run].NewLine || d.Hints(shared)&layout.SaysPrice != 0)
}

// withCents writes cents behind the last digit, with a separator that the
// whole part does not use for thousands.
func withCents(whole, cents string) string {
	last, start := strings.LastIndexAny(whole, digits)+1, strings.IndexAny(cents, digits)
	separator := "."
	if strings.Contains(whole[strings.IndexAny(whole, digits):last], ".") {
		separator = ","
	}
	return whole[:last] + separator + cents[start:start+2] + whole[last:] + cents[:start] + cents[start+2:]
}

func endsInDigit(text string) bool { return text != "" && isDigit(text[len(text)-1]) }

// hasCents reports whether the last number of a text has decimals, or is too
// far from its end to take any.
func hasCents(text string) bool {
	last := strings.LastIndexAny(text, digits)
	number := text[:last+1]
	rest := strings.TrimRight(number, digits)
	return len(text)-last > longestMark || len(number)-len(rest) <= 2 && len(rest) > 1 &&
		strings.IndexByte(".,", rest[len(rest)-1]) >= 0 && isDigit(rest[len(rest)-2])
}

func (d *document) addMentions(text string, found []money.Found, first, end int) bool {
	if len(found) == 0 {
		return false
	}
	at := d.Ancestor(d.holder(first), d.holder(end-1))
	hints := d.wrapperHints(at, end-first) | d.Within(d.holder(first)) | d.Within(d.holder(end-1))
	anyMarked := slices.ContainsFunc(found, func(f money.Found) bool { return f.Marked })
	count, from := len(d.mentions), 0
	for i, f := range found {
		m := mention{Price: f.Price, at: d.runAt(first), node: at, run: first, endRun: end, marked: f.Marked, hints: hints}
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
		if !m.marked && (m.value == 0 || anyMarked || !couldBeBarePrice(&m, text)) {
			continue
		}
		textLength := len(text)
		if d.Chars(at) > longestPriceText && len(m.before)+len(m.after) > longestBareText && !d.hasBlock(at) {
			textLength = d.Chars(at) // a sentence with links in it
		}
		m.likelihood = priceLikelihood(&m, f.End-f.Start, textLength)
		m.path = layout.Mix(layout.Mix(d.path(at), d.class(at)), d.class(d.Parent(at)))
		m.scaled, m.sharedMark, m.last = isScaled(text[f.Start:f.End], m.Amount), sharedMark(text[f.Start:f.End]), true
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
	if m.hints&layout.SaysPrice != 0 {
		return len(text) <= longestBareText && m.hints&layout.SaysNoise == 0 && !strings.HasPrefix(text, "(") &&
			(hasTwoDecimals(m.Amount) || len(m.before)+len(m.after) <= 6)
	}
	return hasTwoDecimals(m.Amount) && len(m.before)+len(m.after) <= 2 && m.hints&layout.SaysNoise == 0
}

// isScaled reports whether a Western word such as "million" multiplied the
// digits. Shops write out their prices, but for those that count in 万.
func isScaled(text, amount string) bool {
	written := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			written++
		}
	}
	return written > 0 && written < len(amount)-1 && !strings.ContainsFunc(text, lexicon.IsIdeograph)
}

func hasTwoDecimals(amount string) bool { return len(amount) > 3 && amount[len(amount)-3] == '.' }

// priceLikelihood is the post's measure: the less else a text holds, and the
// more it is dressed as money, the likelier it is a price.
func priceLikelihood(m *mention, length, textLength int) float64 {
	const longestLabelled = 45 // bytes beside the amount
	return sigmoid(priceBase + when(m.marked, priceMarked) + when(hasTwoDecimals(m.Amount), priceDecimals) +
		when(m.hints&layout.SaysPrice != 0, priceClass) + pricePurity*float64(length)/float64(textLength) +
		when(textLength-length > longestLabelled, priceProse))
}

// wrapperHints gathers the hints of the elements around an amount. Only those
// that hold little else can say what kind of price it is.
func (d *document) wrapperHints(own, runs int) (hints layout.Hint) {
	const levels, shortText = 5, 80
	for level, at := 0, own; level < levels && at != layout.Root; level, at = level+1, d.Parent(at) {
		switch {
		case level == 0 || len(d.RunsIn(at)) <= runs+2 && d.Chars(at) <= d.Chars(own)+30 && d.numbersIn(at) == d.numbersIn(own):
			hints |= d.Hints(at)
		case d.Chars(at) <= shortText:
			hints |= d.Hints(at) & layout.SaysPrice
		default:
			return hints
		}
	}
	return hints
}

// numbersIn counts the texts with a digit among an element's first few.
func (d *document) numbersIn(at int) (count int) {
	for _, r := range head(d.RunsIn(at), 8) {
		if hasDigit(r.Text) {
			count++
		}
	}
	return count
}

// mentionsIn returns the mentions that start in a span.
func (d *document) mentionsIn(s span) []mention {
	rest := d.mentions[sort.Search(len(d.mentions), func(i int) bool { return d.mentions[i].at >= s.first }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].at >= s.end })]
}

// clustersIn counts the separate places in a span that state a payable price.
func (d *document) clustersIn(s span) int {
	from, to := sort.SearchInts(d.payables, s.first), sort.SearchInts(d.payables, s.end)
	if from >= to {
		return 0
	}
	return d.payableClusters[to-1] - d.payableClusters[from] + 1
}

func (d *document) isPriced(s span) bool { return d.clustersIn(s) > 0 }

func valueOf(amount string) float64 {
	value, _ := strconv.ParseFloat(amount, 64)
	return value
}
