package product

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
)

// variants returns a row for each size or colour of the page's product, or else the product.
func (dt *detail) variants(it Item) (items []Item) {
	offers := dt.findVariants(it.Name)
	if len(offers) < 2 {
		return []Item{it}
	}
	// Data that has nowhere the price which the page shows is stale, or in another currency.
	value := valueOf(it.Price)
	trusted := it.PriceAt == layout.Root || slices.ContainsFunc(offers, func(o offer) bool { return o.value == value || o.isShown })
	for _, o := range offers {
		row := it
		row.Name, row.Variant, row.SKU = it.Name+" – "+o.choice, o.choice, o.sku
		if o.surcharge > 0 && it.Price != "" {
			o.setPrice(strconv.FormatFloat(cmp.Or(o.value, value)+o.surcharge, 'f', 2, 64))
		}
		switch {
		case o.price == "" || o.value == value && o.listPrice == "":
		case trusted:
			row.Price, row.ListPrice, row.Currency = o.price, o.higherPrice(o.price), cmp.Or(o.currency, it.Currency)
		case slices.ContainsFunc(offers, func(other offer) bool { return other.value != o.value }):
			row.Price, row.ListPrice, row.Currency = "", "", ""
		}
		row.Availability = cmp.Or(o.stock, it.Availability)
		row.URL, row.Image = cmp.Or(dt.resolve(o.url), it.URL), cmp.Or(dt.resolve(o.image), it.Image)
		items = append(items, row)
	}
	return items
}

// findVariants takes the first source that names its choices, or else one that tells them apart by SKU.
func (dt *detail) findVariants(name string) (bySKU []offer) {
	for _, source := range [...]func() []offer{
		func() []offer { return dt.declared.offers },
		func() []offer { return cmp.Or(dt.stateProduct(name, dt.declared.name), &declared{}).offers },
		dt.formVariants, dt.shownChoices,
	} {
		switch offers := variantsAmong(head(source(), mostOffers), name); {
		case len(offers) < 2:
		case offers[0].choice != offers[0].sku && (bySKU == nil || offers[0].price != ""):
			return offers
		case bySKU == nil:
			bySKU = offers
		}
	}
	return bySKU
}

// choiceIn returns what a variant's name adds to its product's: "tall" for "Oak stool, tall".
func choiceIn(variant, product string) string {
	words := lexicon.Words(product)
	for end, r := range variant + " " {
		if !lexicon.IsWordRune(r) && slices.Equal(lexicon.Words(variant[:end]), words) {
			return strings.Trim(variant[end:], separators+")")
		}
	}
	return variant
}

func (o offer) higherPrice(price string) string {
	if valueOf(o.listPrice) > valueOf(price) {
		return o.listPrice
	}
	return ""
}

// variantsAmong returns one offer for each choice. Offers that differ only in seller or currency are no variants.
func variantsAmong(offers []offer, product string) (variants []offer) {
	seen := map[string]bool{}
	for _, o := range offers {
		if rest := choiceIn(o.name[:min(len(o.name), longestName)], product); o.choice == "" || rest != o.name && len(rest) > len(o.choice) && !strings.Contains(o.choice, " / ") {
			o.choice = rest
		}
		o.choice = cmp.Or(o.choice, o.sku)
		if o.choice == "" || o.isSummary || o.isSpecial || noChoice.Is(o.choice) || o.sku != "" && seen[o.sku] {
			continue
		}
		if seen[o.choice] && o.sku != "" {
			o.choice += " (" + o.sku + ")"
		}
		if !seen[o.choice] {
			variants, seen[o.choice], seen[o.sku] = append(variants, o), true, true
		}
	}
	return variants
}

// formVariants reads a list of variants that stands by itself, in an attribute or a script.
func (f *finder) formVariants() []offer {
	for _, state := range f.states() {
		for name, value := range state.Members() {
			if words := lexicon.NameWords(name); len(words) > 0 && keyOf(words[len(words)-1:]) == keyVariants && value.Kind() == embedded.Array {
				var r stateReader
				if r.readVariants(value); r.isPriced() {
					return f.settle([]stateReader{r})[0].offers
				}
			}
		}
	}
	return nil
}

// shownChoices combines the menus and rows of radio buttons below the title.
func (f *finder) shownChoices() []offer {
	all := []offer{{}}
	for _, menu := range f.choiceMenus() {
		var combined []offer
		for _, o := range all {
			for _, option := range menu {
				if o.choice != "" {
					option.choice = o.choice + " / " + option.choice
				}
				option.setPrice(cmp.Or(option.price, o.price))
				option.surcharge += o.surcharge
				option.stock = cmp.Or(option.stock, o.stock)
				combined = append(combined, option.offer)
			}
		}
		if len(combined) > mostOffers {
			break
		}
		all = combined
	}
	return all
}

// An option is one line of a menu, or one radio button.
type option struct {
	offer
	selected bool
}

// choiceMenus returns the choices just below the title that have prices, or are called a size or a colour.
func (f *finder) choiceMenus() (menus [][]option) {
	const reach = 60 // texts
	var order []string
	byName := map[string][]option{}
	near := f.around(f.titleAt(), 0, reach)
	for _, at := range head(near.of(f.menus), mostOffers) {
		name := cmp.Or(f.Attr(at, "name"), f.Attr(at, "id"), f.Attr(at, "aria-label"), " ")
		if f.zone(at)&sideZones != 0 || f.Is(at, "select") && byName[name] != nil {
			continue
		}
		options := f.optionsOf(at)
		if byName[name] == nil && len(options) > 0 {
			label := f.runs[max(f.RunsBefore(at)-1, 0)].Text
			if !choiceWords.Among(lexicon.NameWords(name+" "+f.Attr(at, "class")+" "+label)) && options[0].price == "" || layout.NameHints(name)&layout.SaysShipping != 0 {
				continue
			}
			order = append(order, name)
		}
		if slices.Contains(order, name) {
			byName[name] = append(byName[name], options...)
		}
	}
	for _, name := range order {
		// A theme often has its choices twice: to look at, and for the form.
		menu := byName[name]
		repeats := func(earlier []option) bool { return strings.Contains(menu[0].choice, earlier[0].choice) }
		if len(menu) > 1 && !slices.ContainsFunc(menus, repeats) {
			menus = append(menus, menu)
		}
	}
	return menus
}

func (f *finder) optionsOf(control int) (options []option) {
	add := func(at int, text string) {
		if o, ok := f.readOption(text); ok {
			if f.Doc.HasAttr(at, "disabled") {
				o.stock = outOfStock
			}
			options = append(options, option{o, f.Doc.HasAttr(at, "selected") || f.Doc.HasAttr(at, "checked")})
		}
	}
	if f.Is(control, "input") {
		label := f.Closest(control, "label")
		if next := f.nextSibling(control); f.Is(next, "label") {
			label = next
		}
		if value := f.Attr(control, "value"); label != layout.Root && f.Chars(label) > 0 {
			add(control, f.text(label))
		} else if !layout.IsGenerated(value) {
			add(control, value)
		}
	}
	for at := range f.Tags(control, "option") {
		if value, has := f.Doc.Attr(at, "value"); !has || value != "" {
			add(at, f.Doc.Visible(at+1, f.End(at)))
		}
	}
	return head(options, mostOffers)
}

// readOption reads "Large - $45 - sold out" and "Large (+$5)".
func (f *finder) readOption(text string) (o offer, ok bool) {
	found := slices.DeleteFunc(money.Find(text, f.money), func(m money.Found) bool { return !m.Marked })
	if len(found) == 1 {
		before, after := text[:found[0].Start], text[found[0].End:]
		rest := strings.Trim(before, separators+"+") + " - " + strings.Trim(after, separators+")")
		switch {
		case strings.HasSuffix(strings.TrimSpace(before), "+"):
			o.surcharge, text = valueOf(found[0].Amount), rest
		case roleBefore(strings.TrimRight(before, " -–")) <= rolePrice && roleAfter(after) == 0:
			o.setPrice(found[0].Amount)
			text = rest
		}
	}
	text = strings.Trim(text, " -")
	if cut := strings.LastIndexAny(text, "-–—(:,"); cut > 0 && stockIn(text[cut:]) != "" {
		o.stock, text = stockIn(text[cut:]), text[:cut]
	}
	o.choice, o.isShown = strings.Trim(text, " -–—:"), true
	return o, o.choice != "" && !chooseWords.Starts(o.choice) && !choiceWords.Is(o.choice)
}

// menuOffer returns the chosen option, or the first, of a menu with prices.
func (f *finder) menuOffer() offer {
	for _, menu := range f.choiceMenus() {
		if chosen := menu[max(0, slices.IndexFunc(menu, func(o option) bool { return o.selected }))]; chosen.price != "" {
			return chosen.offer
		}
	}
	return offer{}
}

// isChoice reports whether an element belongs to one size or colour among others.
func (d *document) isChoice(at int) bool {
	const levels, longest = 3, 80
	for level := 0; level <= levels && at != layout.Root && d.Chars(at) <= longest; level, at = level+1, d.Parent(at) {
		if d.Is(at, "label") || d.IsTag(at) && isOneOf(d.Attr(at, "role"), "radio", "option") {
			return true
		}
		// One of several like buttons or list items that each begin with their own short text.
		if d.Is(at, "li", "button", "a") && stockIn(d.Text(at)) != "" && wholePhrase(d.Text(at)) == 0 {
			twin := max(d.previousSibling(at), d.nextSibling(at))
			if twin >= 0 && d.Outline(twin).Kind == d.Outline(at).Kind && d.Chars(twin) <= longest/4 {
				return true
			}
		}
	}
	return false
}
