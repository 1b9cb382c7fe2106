package money

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/locale"
)

// A scanner walks through the prices of one text.
type scanner struct {
	text  string
	hints Hints
	// trusting accepts every mark and numbers that run into a word: the text
	// is known to be a price.
	trusting bool
	// doubted says that the last price's mark stood only by that trust.
	doubted bool
	// pos is where the last number ended. No mark is looked for before it.
	pos int
}

// A candidate is a number with what has been found around it so far.
type candidate struct {
	numeral
	start, stop int // of the whole price
	mark        mark
	marked      bool
	cents       string // written apart from the numeral
	power       int    // of a word such as "million"
	plus        int    // the 2000 of "1万2000"
}

func (s *scanner) next() (Found, bool) {
	for i := s.pos; i < len(s.text); {
		r, size := rune(s.text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s.text[i:])
		}
		if locale.Digit(r) == 0 {
			i += size
			continue
		}
		if found, ok := s.read(i); ok {
			return found, true
		}
		i = s.pos
	}
	return Found{}, false
}

// read interprets the number at text[first] and moves past it.
func (s *scanner) read(first int) (Found, bool) {
	text := s.text
	c := candidate{numeral: scanNumeral(text, first), start: first}
	c.stop = c.end
	s.doubted = false
	s.takeLeadingPoint(&c)
	s.takeMarkBefore(&c)
	negative := s.takeMinus(&c)
	s.takeCents(&c)
	s.takeScale(&c)
	s.takeMarkAfter(&c)
	if !c.marked {
		s.borrowMarkOfRange(&c)
	}
	if !c.marked && c.power != 0 && !s.trusting {
		c.power, c.plus, c.stop = 0, 0, c.end
	}
	s.pos = c.stop
	if !c.marked && s.isSomethingElse(&c) {
		return Found{}, false
	}

	found := Found{Start: c.start, End: c.stop, Marked: c.marked}
	if c.marked {
		found.Currency = c.mark.currency(s.hints)
	}
	amount, ok := c.amount(s.decimalMark(&c, found.Currency))
	if !ok {
		return Found{}, false
	}
	if c.cents != "" {
		amount += "." + c.cents
	}
	if c.power != 0 {
		amount = Shift(amount, c.power)
	}
	if whole, err := strconv.Atoi(amount); c.plus != 0 && err == nil {
		amount = strconv.Itoa(whole + c.plus)
	}
	if found.Amount = trimZeros(amount); negative {
		found.Amount = "-" + found.Amount
	}
	return found, true
}

// takeLeadingPoint reads "$.75", but not the point of "Rs.75" or "...75".
func (s *scanner) takeLeadingPoint(c *candidate) {
	if c.start == s.pos || s.text[c.start-1] != '.' || len(c.text) > 2 {
		return
	}
	if before := runeBefore(s.text, c.start-1); c.start == 1 || isBlank(before) || unicode.Is(unicode.Sc, before) {
		c.text, c.start = "0."+c.text, c.start-1
	}
}

func (s *scanner) takeMarkBefore(c *candidate) {
	end := skipSpaceBack(s.text, s.pos, c.start)
	if r := runeBefore(s.text, end); end > s.pos && (r == '.' || r == ':' || r == '-' && end == c.start) {
		end--
	}
	m, start, ok := markBefore(s.text, s.pos, end)
	if !ok || followsOnly(s.text[start:end]) || s.text[end] == '-' && spacedLetter(runeBefore(s.text, end)) || !s.believes(m, c) {
		return
	}
	c.mark, c.marked, c.start = m, true, start
	// "AU $5" is "AU$5" with a space.
	if letters := strings.TrimRight(s.text[s.pos:start], " \u00a0"); s.text[start:end] == "$" {
		country := letters[len(strings.TrimRight(letters, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")):]
		from := s.pos + len(letters) - len(country)
		// A lone letter could end a name, as in "Vitamin C $5".
		if len(country) == 2 && !insideWord(s.text, from) || len(country) == 1 && from == 0 {
			if exact, ok := lookUpMark(country + "$"); ok {
				c.mark, c.start = exact, from
				return
			}
		}
	}
	// "NZD $100" and "$ SGD4.90" say it twice.
	if outer, start, ok := markBefore(s.text, s.pos, skipSpaceBack(s.text, s.pos, start)); ok && c.agree(outer) {
		c.start = start
	}
}

// followsOnly reports marks that never lead a price, but end many a word in
// scripts without spaces.
func followsOnly(mark string) bool {
	return mark == "元" || mark == "円" || mark == "원" || mark == "ドル" || mark == "圆"
}

// agree reports whether a second mark can name the same currency as the
// first, and keeps the more exact of the two.
func (c *candidate) agree(other mark) bool {
	if len(other.codes) == 1 && slices.Contains(c.mark.codes, other.codes[0]) {
		c.mark = other
		return true
	}
	return len(c.mark.codes) == 1 && slices.Contains(other.codes, c.mark.codes[0])
}

func (s *scanner) believes(m mark, c *candidate) bool {
	if m.trust == always || m.home(s.hints) != "" {
		return true
	}
	// Cents and grouping alike leave two or three digits after a separator.
	if last := strings.LastIndexAny(c.text, ".,_"); m.trust == withCents && last >= 0 && len(c.text)-last > 2 {
		return true
	}
	s.doubted = s.trusting
	return s.trusting
}

// takeMinus reads the sign of "-$5" and "$-5". A dash that stands apart or
// follows a word is punctuation.
func (s *scanner) takeMinus(c *candidate) bool {
	lead := s.text[c.start:c.end]
	if strings.Contains(lead, "-") {
		return true
	}
	r := runeBefore(s.text, c.start)
	if c.start == s.pos || r != '-' && r != '−' {
		return false
	}
	start := c.start - utf8.RuneLen(r)
	if start > 0 && s.text[start-1] != '(' && !isBlank(runeBefore(s.text, start)) ||
		s.pos > 0 && skipSpaceBack(s.text, s.pos, start) == s.pos { // "$5 -$9" is a range
		return false
	}
	c.start = start
	return true
}

// takeCents reads what stands for the cents of a whole number: a dash
// ("12,-"), raised digits ("12⁹⁹"), or two digits that markup has set apart
// ("$12. 99", "$12 99").
func (s *scanner) takeCents(c *candidate) {
	if !c.isWhole() {
		return
	}
	text, i := s.text, c.end
	if cents, end := raisedCents(text, i); cents != "" {
		c.cents, c.stop = cents, end
		return
	}
	i = skipSpace(text, i)
	pointed := i < len(text) && strings.IndexByte(".,:", text[i]) >= 0
	if pointed {
		i++
		if end := len(text) - len(strings.TrimLeft(text[i:], "-–—")); end > i && locale.Digit(runeAt(text, end)) == 0 {
			c.stop = end
			return
		}
		if text[i-1] == ':' && !strings.Contains(text[i:min(i+6, len(text))], "kr") { // Swedish "12:50 kr"
			return
		}
		i = skipSpace(text, i)
	}
	count, end := digitsAt(text, i)
	if count != 2 || end-i != 2 || scanNumeral(text, i).end != end {
		return
	}
	rest := skipSpace(text, end)
	_, markEnd, markFollows := markAfter(text, rest)
	alone := s.startsText(c)
	switch {
	case pointed && (rest == len(text) && (alone || c.marked) || markFollows && (alone || c.marked)),
		!pointed && c.marked && rest == len(text),
		!pointed && alone && markFollows && markEnd == len(text):
		c.cents, c.stop = text[i:end], end
	}
}

func (s *scanner) startsText(c *candidate) bool { return skipSpaceBack(s.text, 0, c.start) == 0 }

func raisedCents(text string, i int) (cents string, end int) {
	if r := runeAt(text, i); r == '.' || r == ',' {
		i++
	}
	var digits [2]byte
	for n := range digits {
		r := runeAt(text, i)
		value := slices.Index([]rune{'⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'}, r)
		if value < 0 {
			return "", 0
		}
		digits[n], i = '0'+byte(value), i+utf8.RuneLen(r)
	}
	return string(digits[:]), i
}

func (s *scanner) takeScale(c *candidate) {
	power, end := scaleAt(s.text, c.stop, c.marked)
	if power == 0 {
		// "$5-10 million" starts at five million.
		if r := runeAt(s.text, c.stop); c.marked && (r == '-' || r == '–') {
			if high := c.stop + utf8.RuneLen(r); locale.Digit(runeAt(s.text, high)) != 0 {
				c.power, _ = scaleAt(s.text, scanNumeral(s.text, high).end, true)
			}
		}
		return
	}
	c.power, c.stop = power, end
	// Chinese, Japanese and Korean go on in smaller units: "1億2000万5000円".
	for limit := power; runeBefore(s.text, c.stop) >= '\u3000' && locale.Digit(runeAt(s.text, c.stop)) != 0; {
		part := scanNumeral(s.text, c.stop)
		amount, ok := part.amount(0)
		power, end := scaleAt(s.text, part.end, false)
		amount = Shift(amount, power)
		value, err := strconv.Atoi(amount)
		if !ok || err != nil || len(amount) > limit {
			return
		}
		c.plus, c.stop, limit = c.plus+value, end, power
	}
}

func (s *scanner) takeMarkAfter(c *candidate) {
	text := s.text
	start := skipSpace(text, c.stop)
	if s.takeSmallChange(c, start) {
		return
	}
	m, end, ok := markAfter(text, start)
	if !ok {
		return
	}
	next := skipSpace(text, end)
	count, nextEnd := digitsAt(text, next)
	if count > 0 && !s.hasOwnMark(next) {
		// "12€50": the mark stands for the decimal point.
		bare := count == 2 && nextEnd-next == 2 && scanNumeral(text, next).end == nextEnd && runeAt(text, nextEnd) != '%'
		tight := start == c.stop && next == end
		last := nextEnd == len(text) && (start == c.stop || next > end && s.startsText(c))
		if !c.marked && c.isWhole() && c.stop == c.end && bare && (tight || last) && m.trust == always && !followsOnly(text[start:end]) {
			c.mark, c.marked, c.cents, c.stop = m, true, text[next:nextEnd], nextEnd
			return
		}
		// "2 $15" and "$9 $15": the mark is the next number's.
		leads := strings.ContainsAny(text[start:end], "$£¥₹") ||
			c.isWhole() && (nextEnd == len(text) || !scanNumeral(text, next).isWhole())
		if c.marked || start > c.stop && (next == end || leads) {
			return
		}
	}
	switch {
	case c.marked:
		if c.agree(m) && (count == 0 || next > end) {
			c.stop = end
		}
	case s.believes(m, c):
		c.mark, c.marked, c.stop = m, true, end
		// "15 $ CAD"
		if outer, end, ok := markAfter(text, next); ok && len(m.codes) > 1 && len(outer.codes) == 1 && c.agree(outer) {
			c.stop = end
		}
	}
}

// takeSmallChange reads "45¢" and "45p", whose unit is at text[i].
func (s *scanner) takeSmallChange(c *candidate, i int) bool {
	if c.marked || c.stop != c.end || len(c.text) > 2 {
		return false
	}
	switch runeAt(s.text, i) {
	case '¢':
		c.mark, _ = lookUpMark("$")
		c.stop = i + len("¢")
	case 'p':
		pound, _ := lookUpMark("£")
		if i != c.stop || insideWord(s.text, i+1) || !s.trusting && pound.home(s.hints) == "" {
			return false
		}
		c.mark, c.stop, s.doubted = pound, i+1, true
	default:
		return false
	}
	c.text, c.marked = "0."+"00"[len(c.text):]+c.text, true
	return true
}

// hasOwnMark reports whether a mark follows the number at text[i] and cannot
// belong to a number after it.
func (s *scanner) hasOwnMark(i int) bool {
	start := skipSpace(s.text, scanNumeral(s.text, i).end)
	_, end, ok := markAfter(s.text, start)
	return ok && (locale.Digit(runeAt(s.text, end)) == 0 || !isBlank(runeBefore(s.text, start)))
}

// borrowMarkOfRange gives the 26 of "26 to 50 €" its currency. A dash between
// spaces also parts a name from its price, so there the text must begin with
// the range.
func (s *scanner) borrowMarkOfRange(c *candidate) {
	text := s.text
	start := skipSpace(text, c.stop)
	for _, link := range []string{"-", "–", "—", "~", "〜", "～", "to ", "bis ", "à ", "tot ", "до "} {
		if !strings.HasPrefix(text[start:], link) {
			continue
		}
		next := skipSpace(text, start+len(link))
		spacedDash := start > c.stop && !strings.HasSuffix(link, " ")
		if locale.Digit(runeAt(text, next)) == 0 || spacedDash && c.isWhole() && !s.startsText(c) {
			return
		}
		high := scanNumeral(text, next)
		m, _, ok := markAfter(text, skipSpace(text, high.end))
		if ok && high.isWhole() == c.isWhole() && len(high.text) >= len(c.text) && s.believes(m, c) {
			c.mark, c.marked = m, true
		}
		return
	}
}

// isSomethingElse recognises an unmarked number as a percentage or as part of
// a word, date or time.
func (s *scanner) isSomethingElse(c *candidate) bool {
	text := s.text
	if r := runeAt(text, skipSpace(text, c.stop)); r == '%' || r == '％' || r == '٪' {
		return true
	}
	before, after := runeBefore(text, c.start), runeAt(text, c.stop)
	if spacedLetter(before) || before == '%' || !s.trusting && spacedLetter(after) {
		return true
	}
	// The parts of "2024-01-31", "1/2" and "10:30". Only a dash between
	// numbers with cents is a range.
	joins := func(r rune) bool { return r == '/' || r == ':' || r == '-' && c.isWhole() }
	return joins(after) && locale.Digit(runeAt(text, c.stop+1)) != 0 ||
		joins(before) && locale.Digit(runeBefore(text, c.start-1)) != 0
}

// decimalMark says which separator starts decimals in a price such as
// "1.234", or 0 for neither: few prices have three decimals, and many shops
// group digits in a way foreign to their language.
func (s *scanner) decimalMark(c *candidate, code string) byte {
	written := c.ambiguous()
	if written == 0 || c.cents != "" {
		return 0
	}
	if s.hints.Decimal != 0 {
		return s.hints.Decimal
	}
	usual := locale.Parse(s.hints.Language).DecimalMark()
	switch code {
	case "BHD", "JOD", "KWD", "LYD", "OMR": // divided into thousandths
		return '.'
	case "TND":
		return written
	case "EUR", "GBP", "USD":
		// Fuel and small parts: "1,799 €" on a German page, "$3.499" on an English one.
		native := usual == ',' == (code == "EUR")
		if c.power == 0 && native && len(c.text) == 5 && c.text[4] != '0' {
			return usual
		}
	}
	if c.power != 0 && runeAt(s.text, skipSpace(s.text, c.end)) < '\u3000' { // "$1.234 billion"
		if usual == 0 {
			return '.'
		}
		return usual
	}
	return 0
}
