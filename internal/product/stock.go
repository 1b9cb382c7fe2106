package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

const (
	inStock    = "InStock"
	outOfStock = "OutOfStock"
)

// availabilities are schema.org's names for a state of stock.
var availabilities = []string{
	inStock, outOfStock, "SoldOut", "Discontinued", "Reserved", "PreOrder", "PreSale", "BackOrder", "MadeToOrder",
	"LimitedAvailability", "InStoreOnly", "OnlineOnly",
}

func isGone(stock string) bool {
	return isOneOf(stock, outOfStock, "SoldOut", "Discontinued", "Reserved")
}

// availabilityOf reads a declared state of stock, in any spelling.
func availabilityOf(text string) string {
	key := strings.Join(lexicon.Words(embedded.Term(text)), "")
	if i := slices.IndexFunc(availabilities, func(name string) bool { return strings.EqualFold(key, name) }); i >= 0 {
		return availabilities[i]
	}
	if key == "oos" { // Open Graph's
		return outOfStock
	}
	return stockIn(text)
}

// stockIn reads a short text such as "Sold out".
func stockIn(text string) string {
	const longest = 45
	if len(text) > longest || len(text) < 6 || strings.HasSuffix(text, "?") {
		return ""
	}
	var buffer [12]string
	stock := ""
	for kind := range phrases.All(slices.AppendSeq(buffer[:0], lexicon.EachWord(text))) {
		switch kind {
		case phraseElsewhere:
			return ""
		case phraseNotify:
			return stock
		case phraseInStock:
			stock = cmp.Or(stock, inStock)
		case phraseSoldOut:
			stock = cmp.Or(stock, outOfStock)
		case phrasePreOrder:
			stock = "PreOrder"
		case phraseBackOrder:
			stock = "BackOrder"
		}
	}
	return stock
}

// A counter is what a page shows of whether a product can be bought.
type counter struct {
	words          string // the first state that a text names
	disputed       bool   // another names the opposite
	open, shut     bool   // a buy button is on; one is off, or says that there is none
	closed, notify bool   // it says so; the page offers to write when there is
}

// readCounter looks at the shown texts and buttons of a span, but for those that skip names.
func (f *finder) readCounter(s span, skip func(at int) bool) (c counter) {
	for _, at := range s.of(f.controls) {
		if skip(at) || f.Chars(at) > longestButton || f.Within(at)&layout.IsButton == 0 && f.Within(at)&layout.IsLink == 0 {
			continue
		}
		closed := stockIn(f.labelOf(at)) == outOfStock && !f.isChoice(at)
		if (closed || f.isBuyControl(at) || f.submitsToCart(at)) && f.isShown(at) {
			shut := closed || f.Within(at)&layout.IsDisabled != 0
			c.open, c.shut, c.closed = c.open || !shut && !c.closed, c.shut || shut, c.closed || closed && !c.open
		}
	}
	for _, r := range f.texts(s) {
		at, stock := int(r.At), stockIn(r.Text)
		notify := stock == "" && len(r.Text) <= longestButton && f.Within(at)&(layout.IsButton|layout.IsLink) != 0 && hasPhrase(r.Text, phraseNotify)
		if stock == "" && !notify || skip(at) || f.isChoice(at) || !f.isShown(at) {
			continue
		}
		c.words, c.notify = cmp.Or(c.words, stock), c.notify || notify
		c.disputed = c.disputed || stock != "" && isGone(stock) != isGone(c.words)
	}
	return c
}

func (d *document) isShown(at int) bool {
	return d.Within(at)&(layout.IsHidden|layout.IsFallback) == 0 && d.Looks(at)&layout.IsHidden == 0
}

// stock weighs what is shown against what is declared. Themes carry the words
// for every state and hide all but one, so words count for less than the button
// where a style sheet could not be read, and where they contradict each other.
func (f *finder) stock(c counter, declared string) string {
	gone := isGone(c.words) && !c.disputed
	switch {
	case c.closed, gone && (!c.open || !f.mayHideMore()), c.notify && !c.open && declared == "" && c.words == "":
		if isGone(declared) {
			return declared
		}
		return outOfStock
	case c.words != "" && !isGone(c.words) && !c.disputed && c.open && (isGone(declared) && !f.mayHideMore() || declared == ""):
		return c.words
	case declared != "":
		return declared
	case c.open:
		return inStock
	case c.disputed:
		return ""
	}
	return c.words
}

// mayHideMore reports whether the page links a style sheet that could not be read.
func (d *document) mayHideMore() bool {
	return slices.ContainsFunc(d.sheets, func(at int) bool { return d.Doc.Sheets == nil || d.Doc.Sheets(d.Attr(at, "href"), true) == nil })
}

const longestButton = 60 // bytes

func (d *document) labelOf(control int) string {
	if text := d.text(control); text != "" {
		return text
	}
	return cmp.Or(d.Attr(control, "value"), d.Attr(control, "alt"), d.Attr(control, "aria-label"), d.Attr(control, "title"))
}

func (f *finder) hasBuyControl(s span) bool {
	const most = 6
	return slices.ContainsFunc(head(s.of(f.controls), most), f.isBuyControl) || slices.ContainsFunc(head(s.of(f.links), most), f.isBuyControl)
}

func (d *document) isBuyControl(at int) bool {
	hints := d.Hints(at)
	if d.Chars(at) > longestButton {
		return false
	}
	if hints&layout.SaysBuy != 0 && hints&(layout.IsButton|layout.IsLink) != 0 {
		return true
	}
	words := lexicon.Words(d.labelOf(at))
	for kind, length := range phrases.All(words) {
		// A link such as "How to buy a house" is no button.
		if kind == phraseBuy && (hints&layout.IsButton != 0 || length*2 >= len(words)) {
			return true
		}
	}
	return false
}

// submitsToCart knows a buy button by where its form goes.
func (d *document) submitsToCart(at int) bool {
	if d.Hints(at)&layout.IsButton == 0 || d.zone(at) != 0 || at < d.titleAt() || strings.EqualFold(d.Attr(at, "type"), "button") {
		return false
	}
	action := lexicon.Words(d.Attr(d.Closest(at, "form"), "action"))
	return slices.Contains(action, "add") && cartWords.Among(action)
}

func (d *document) speaksOfStock(s span) bool {
	for _, r := range d.texts(s) {
		if d.Within(int(r.At))&layout.IsHidden == 0 && stockIn(r.Text) != "" {
			return true
		}
	}
	return false
}
