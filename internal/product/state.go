package product

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
)

// What the keys of an app's data mean.
type key uint8

const (
	keyName key = iota + 1
	keyURL
	keyImage
	keySKU
	keyBrand
	keyCurrency
	keyAvailable
	keySoldOut
	keyVariants
	keyChoice
	keyWrapper
	keyDigits
)

var (
	keys = lexicon.NewVocabulary(map[string]key{
		"goods.name": keyName, "goods.url": keyURL, "goods.image": keyImage, "goods.sku": keySKU, "goods.brand": keyBrand,
		"goods.currency": keyCurrency, "goods.available": keyAvailable, "goods.sold-out": keySoldOut,
		"goods.variants": keyVariants, "goods.choice": keyChoice, "goods.wrapper": keyWrapper, "goods.digits": keyDigits,
	})
	notPriceKeys = lexicon.Of("goods.not-price")
	amountKeys   = lexicon.Of("goods.amount")
	centWords    = lexicon.Of("goods.cents")
	centKeys     = lexicon.Of("goods.in-cents")
)

func keyOf(words []string) key {
	if kind, length := keys.At(words); length == len(words) {
		return kind
	}
	return 0
}

// states returns the page's data for its scripts. It is costly to read, so it
// is asked for only where the markup falls short.
func (d *document) states() []*embedded.Value {
	if self := d.Data().Self(); self != nil {
		return []*embedded.Value{self}
	}
	return []*embedded.Value{d.Data().Source(embedded.FetchedKey), d.Data().Source(embedded.ScriptsKey), d.Data().Source(embedded.AttributesKey)}
}

// stateList returns the longest list of products in the page's data.
func (d *document) stateList() (best []declared) {
	const sample = 3
	if d.Data().Self() == nil && len(d.scriptAmounts()) < 2 {
		return nil
	}
	for _, state := range d.states() {
		for _, list := range state.Lists() {
			isProduct := func(item *embedded.Value) bool { return readState(item).isListed() }
			if len(list.Items) <= len(best) || isAside(list.Trail) || !slices.ContainsFunc(head(list.Items, sample), isProduct) {
				continue
			}
			var read []stateReader
			seen := map[[2]string]bool{}
			for _, item := range list.Items {
				if r := readState(item); r.isListed() && !seen[[2]string{r.name, r.url + r.sku}] {
					read, seen[[2]string{r.name, r.url + r.sku}] = append(read, r), true
				}
			}
			if len(read) > max(len(best), 1) {
				best = d.settle(read)
			}
		}
	}
	return best
}

// isAside knows by its keys a list that the page is not about: recommendations, a menu, a product's variants.
func isAside(trail embedded.Trail) bool {
	return slices.ContainsFunc(trail, func(s embedded.Step) bool {
		return layout.NameHints(s.Key)&(layout.SaysRelated|layout.SaysChrome|layout.SaysFilter|layout.SaysShipping) != 0
	}) || keyOf(lexicon.NameWords(trail.LastKey())) == keyVariants
}

// stateProduct returns the product in the page's data that bears one of the names, or nil.
func (d *document) stateProduct(names ...string) *declared {
	const levels = 3 // from the object with the name up to the one with the price
	var best stateReader
	var path []*embedded.Value
	for i, name := range names {
		names[i] = nameKey(name)
	}
	tried := map[*embedded.Value]bool{}
	for _, state := range d.states() {
		state.Walk(func(trail embedded.Trail, v *embedded.Value) bool {
			path = append(path[:len(trail)], v)
			if v.Kind() != embedded.String || len(v.Raw()) > longestName || layout.NameHints(trail.LastKey())&layout.SaysName == 0 ||
				!slices.Contains(names, nameKey(v.Text())) {
				return true
			}
			for up := len(path) - 2; up >= max(0, len(path)-1-levels) && path[up].Kind() == embedded.Object && !tried[path[up]]; up-- {
				tried[path[up]] = true
				if r := readState(path[up]); r.isPriced() {
					if r.name = v.Text(); !best.isPriced() || len(r.variants) > len(best.variants) {
						best = r
					}
					break
				}
			}
			return true
		})
	}
	if !best.isPriced() {
		return nil
	}
	return &d.settle([]stateReader{best})[0]
}

// A stateReader reads one object as a product, by the meaning of its keys.
type stateReader struct {
	offer
	brand      string
	paid, list figure
	digits     int // by which whole amounts are shifted, if the object says
	variants   []stateReader
}

// A figure is an amount as the data has it. A rank of 0 is none.
type figure struct {
	money.Price
	rank    int
	isWhole bool // a number with no decimals, which may count cents
}

func readState(object *embedded.Value) (r stateReader) {
	const mostRead = 300 // values
	type place struct {
		object *embedded.Value
		hints  layout.Hint // of the keys that lead to it
		depth  int
	}
	queue := []place{{object: object}}
	for i := 0; i < len(queue) && i < mostRead; i++ {
		at := queue[i]
		for name, value := range at.object.Members() {
			words, hints := lexicon.NameWords(name), at.hints|layout.NameHints(name)
			kind := keyOf(words)
			isPrice := hints&layout.SaysPrice != 0 && !notPriceKeys.Among(words) && roleOfClass(hints&^layout.SaysOld) == 0
			switch inner := value.First(); {
			case kind == keyVariants:
				r.readVariants(value)
			case inner.Kind() == embedded.Object && (isPrice || kind == keyWrapper && (value == inner || value.Len() == 1)) && at.depth < 4:
				queue = append(queue, place{inner, hints & (layout.SaysPrice | layout.SaysOld | layout.SaysCurrent), at.depth + 1})
			case kind != 0 && (at.hints&layout.SaysPrice == 0 || kind == keyCurrency || kind == keyDigits):
				r.readKey(kind, inner)
			case isPrice && (layout.NameHints(name)&(layout.SaysPrice|layout.SaysOld|layout.SaysCurrent) != 0 || amountKeys.Among(words)):
				r.readFigure(inner, hints, at.depth)
			}
			if r.digits == 0 && (centWords.Among(words) || strings.Contains(name, "_") && centKeys.Has(words...)) {
				r.digits = 2
			}
		}
	}
	return r
}

func (r *stateReader) readVariants(list *embedded.Value) {
	if list.Kind() == embedded.Object {
		list = cmp.Or(list.Get("nodes"), list.Get("edges")) // a GraphQL connection
	}
	for _, item := range head(list.Items(), mostOffers) {
		if variant := readState(item); item.Kind() == embedded.Object {
			r.variants = append(r.variants, variant)
		}
	}
}

func (r *stateReader) readKey(kind key, v *embedded.Value) {
	switch text := v.Text("name", "code"); kind {
	case keyName:
		if v.Kind() == embedded.String {
			r.name = cmp.Or(r.name, text)
		}
	case keyURL:
		r.url = cmp.Or(r.url, addressOf(v))
	case keyImage:
		r.image = cmp.Or(r.image, addressOf(v))
	case keySKU:
		r.sku = cmp.Or(r.sku, text)
	case keyBrand:
		r.brand = cmp.Or(r.brand, brandName(text))
	case keyCurrency:
		r.currency = cmp.Or(r.currency, currencyCode(text))
	case keyAvailable, keySoldOut:
		stock := availabilityOf(text)
		if v.Kind() == embedded.Bool {
			if stock = outOfStock; (text == "true") == (kind == keyAvailable) {
				stock = inStock
			}
		}
		r.stock = cmp.Or(r.stock, stock)
	case keyChoice:
		var choices []string
		for _, value := range v.Members() {
			choices = append(choices, value.Text())
		}
		if v.Kind() != embedded.Object || v.Get("name") != nil {
			choices = []string{v.Text("value", "name")}
		}
		r.choice = strings.Trim(r.choice+" / "+strings.Join(choices, " / "), " /")
	case keyDigits:
		r.digits, _ = strconv.Atoi(text)
		r.digits = cmp.Or(min(r.digits, 4), -1)
	}
}

// readFigure prefers a price that is called current, then one that is written for people, then the outermost.
func (r *stateReader) readFigure(v *embedded.Value, hints layout.Hint, depth int) {
	const longest = 24
	text := v.Text()
	if !hasDigit(text) || len(text) > longest || declaredAmount(text) == "" {
		return
	}
	f := figure{Price: money.Price{Amount: declaredAmount(text)}, rank: 8 - depth, isWhole: allDigits(text)}
	if found := money.Find(text, money.Hints{}); len(found) > 0 && found[0].Marked {
		f.Currency, f.rank = found[0].Currency, f.rank+8
	} else if strings.Trim(text, digits+"., ") != "" {
		return
	}
	to := &r.paid
	if hints&(layout.SaysCurrent|layout.SaysFormer) == layout.SaysCurrent {
		f.rank += 16
	} else if hints&layout.SaysOld != 0 {
		to = &r.list
	}
	if f.rank > to.rank {
		*to = f
	}
}

func (r stateReader) isPriced() bool {
	return r.paid.rank > 0 || r.list.rank > 0 || slices.ContainsFunc(r.variants, stateReader.isPriced)
}

// isListed tells a product from a plan or a way of delivery, which have no page, picture or article number.
func (r stateReader) isListed() bool {
	return r.name != "" && r.isPriced() && (r.url != "" || r.image != "" || r.sku != "" || r.stock != "" || r.variants != nil)
}

// settle turns what was read of like objects into products.
func (d *document) settle(read []stateReader) (products []declared) {
	shift, known := d.wholeDigits(read)
	toOffer := func(r, parent stateReader) offer {
		amount := func(f figure) string {
			digits := cmp.Or(r.digits, parent.digits)
			switch {
			case !f.isWhole || digits < 0:
				return f.Amount
			case digits == 0 && !known:
				return ""
			}
			return shifted(f.Amount, cmp.Or(digits, shift))
		}
		o := r.offer
		o.setPrice(cmp.Or(amount(r.paid), amount(r.list)))
		o.listPrice, o.currency = amount(r.list), cmp.Or(o.currency, parent.currency, r.paid.Currency)
		return o
	}
	for _, r := range read {
		p := declared{name: r.name, url: r.url, image: r.image, sku: r.sku, brand: r.brand}
		for _, variant := range r.variants {
			if !variant.isPriced() {
				variant.paid, variant.list = r.paid, r.list
			}
			p.offers = append(p.offers, toOffer(variant, r))
		}
		own := toOffer(r, r)
		own.name, own.choice, own.isSummary = "", "", r.variants != nil
		p.offers = append(p.offers, own)
		products = append(products, p)
	}
	return products
}

// wholeDigits tells whether the whole numbers of objects that do not say count cents.
// Large ones are as often cents as not, and stay unknown unless the page or a neighbour tells.
func (d *document) wholeDigits(read []stateReader) (digits int, known bool) {
	const small, enough = 500, 4
	wholes, endInCents := 0, 0
	for _, r := range read {
		for _, r := range append([]stateReader{r}, r.variants...) {
			f := cmp.Or(r.paid, r.list)
			value := valueOf(f.Amount)
			switch {
			case f.rank == 0:
				continue
			case !f.isWhole || slices.Contains(d.shownAmounts(), value) || hasNoCents(cmp.Or(r.currency, d.meta.currency)):
				return 0, true
			case slices.Contains(d.shownAmounts(), value/100):
				return 2, true
			}
			if wholes++; value >= small && isOneOf(f.Amount[len(f.Amount)-2:], "00", "50", "90", "95", "99") {
				endInCents++
			} else if value < small {
				endInCents -= enough
			}
		}
	}
	if wholes >= enough && endInCents == wholes && slices.ContainsFunc(read, func(r stateReader) bool { return strings.HasSuffix(r.paid.Amount, "00") }) {
		return 0, false
	}
	return 0, endInCents < 0
}

func hasNoCents(currency string) bool {
	return isOneOf(currency, "JPY", "KRW", "VND", "CLP", "IDR", "ISK", "HUF", "INR")
}

// shifted puts a decimal point before the last digits of a whole number.
func shifted(whole string, digits int) string {
	if digits == 0 || whole == "" {
		return whole
	}
	whole = strings.Repeat("0", max(0, digits+1-len(whole))) + whole
	return whole[:len(whole)-digits] + "." + whole[len(whole)-digits:]
}

// shownAmounts returns some of the amounts that the page shows or declares.
func (d *document) shownAmounts() (values []float64) {
	for _, m := range head(d.mentions, mostMentions) {
		values = append(values, m.value)
	}
	return append(values, d.meta.openGraph.offer().value)
}

// scriptAmounts returns the first few numbers that scripts give to a key that
// ends in "price". It costs far less than reading their data.
func (d *document) scriptAmounts() []float64 {
	const most = 4 // a product page states its own price first
	if d.slipped == nil {
		d.slipped = []float64{}
		for text := range d.assigned("rice") {
			if value := valueOf(string(text[:len(text)-len(bytes.TrimLeft(text, digits+"."))])); !slices.Contains(d.slipped, value) || value == 0 {
				if d.slipped = append(d.slipped, value); len(d.slipped) == most {
					break
				}
			}
		}
	}
	return d.slipped
}

// assigned yields the beginning of what scripts give to each key with that ending.
func (d *document) assigned(ending string) func(func([]byte) bool) {
	const longest, padding = 24, `"'\ `
	return func(yield func([]byte) bool) {
		for script := range d.Tags(layout.Root, "script") {
			for text, found := d.Doc.Raw(min(script+1, d.Len()-1)), d.End(script) > script+1 && !d.Doc.HasAttrValue(script, "type", "application/ld+json"); found; {
				_, text, found = bytes.Cut(text, []byte(ending))
				rest := bytes.TrimLeft(head(text, longest), padding+"s")
				if len(rest) > 0 && (rest[0] == ':' || rest[0] == '=') && !yield(bytes.TrimLeft(rest[1:], padding)) {
					return
				}
			}
		}
	}
}
