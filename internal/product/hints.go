package product

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A hint is a set of things that markup tells about an element. An "is" hint
// is a fact of the tag or style; a "says" hint is a guess from a class name.
type hint uint64

const (
	isLink hint = 1 << iota
	isHeading
	isButton
	isStruck
	isHidden
	isOffscreen // shown to screen readers only
	isIcon
	isImage
	isScope
	isCents

	saysPrice
	saysOld
	saysCurrent
	saysSaving
	saysUnit
	saysShipping
	saysInstalment
	saysMember
	saysIncome
	saysTax
	saysNot // "without", "excl": the next word is absent

	saysName
	saysBrand
	saysSKU
	saysDetail // a description, a colour, a category: text beside the name
	saysNoise  // a rating, a badge, a button
	saysProduct
	saysBuy
	saysSoldOut
	saysPaging

	saysChrome // header, footer, menu, basket, dialog
	saysAside
	saysRelated
	saysCarousel
	saysFilter

	inherited = isLink | isHeading | isButton | isStruck | isHidden | isOffscreen | isIcon
	zoneHints = saysChrome | saysAside | saysRelated | saysCarousel | saysFilter
)

// classWords are the common words of class names, ids and test ids.
var classWords = sync.OnceValue(func() map[string]hint {
	words := map[string]hint{}
	for h, list := range map[hint]string{
		saysPrice: "price prices pricing prc amount money cost preis prix precio prezzo preco prijs pris cena ceny hinta " +
			"fiyat pret harga",
		saysOld: "old was original orig regular rrp msrp mrp uvp compare comp before previous prev former crossed " +
			"retail antes ancien barre oud",
		isStruck:       "strike striked strikethrough strikeout linethrough struck barred",
		saysCurrent:    "sale sales special now current final new our actual offer deal selling reduced discounted promo",
		saysSaving:     "save saving savings saved yousave cashback coupon rebate economy",
		saysUnit:       "unit ppu grundpreis per",
		saysShipping:   "shipping delivery postage versand livraison frete envio",
		saysInstalment: "installment installments instalment instalments monthly finance financing emi parcela parcelas cuotas",
		saysMember:     "member members membership loyalty club",
		saysIncome:     "salary salaries wage compensation gehalt salaire salario",
		saysTax:        "tax vat",
		saysNot:        "without excl excluding ex",
		isCents:        "cents cent fraction decimal decimals pence centavos sup super superscript",
		saysName:       "name title heading headline titre titel titulo titolo nom nome nombre naam nazwa nazev",
		saysBrand:      "brand vendor manufacturer marque marca marke merk designer",
		saysSKU:        "sku mpn",
		saysDetail: "desc description subtitle subheading summary excerpt category categories color colour colors " +
			"colours size sizes material spec specs feature features attribute attributes author seller variant",
		saysNoise: "rating ratings review reviews stars star badge badges flag sticker ribbon btn button wishlist " +
			"quickview swatch swatches stock availability breadcrumb breadcrumbs tooltip logo",
		saysProduct: "product products prod prd produit produkt producto prodotto produto goods item tile card article", //nolint:misspell // Spanish
		saysBuy:     "addtocart addtobag addtobasket addcart tocart buy buynow atc",
		saysPaging:  "pagination pager paging paginator sort sorter sorting sortby orderby ordering",
		saysSoldOut: "soldout outofstock",
		saysChrome: "footer nav navbar navigation menu megamenu submenu dropdown minicart minibasket modal popup " +
			"drawer flyout cookie autocomplete",
		saysAside: "sidebar aside sidebox",
		saysRelated: "related recommended recommendation recommendations recommend recs reco similar upsell upsells " +
			"crosssell crosssells xsell recently viewed suggested suggestions alsobought complementary",
		saysCarousel: "carousel slider swiper slick owl splide flickity glide slideshow",
		saysFilter:   "filter filters facet facets refinement refinements",
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] |= h
		}
	}
	return words
})

type classInfo struct {
	hints     hint
	signature uint64
}

func (b *treeBuilder) readHints(n *html.Node) (hints hint, class uint64) {
	hints = tagHints(n.DataAtom)
	for i := range n.Attr {
		switch value := n.Attr[i].Val; n.Attr[i].Key {
		case "class":
			info := b.readClass(value)
			hints, class = hints|info.hints, info.signature
		case "id":
			hints |= wordHints(value)
		case "itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-hook", "data-price-type":
			hints |= b.readClass(value).hints &^ inherited
		case "style":
			hints |= styleHints(value)
		case "hidden":
			hints |= isHidden
		case "href":
			if n.DataAtom == atom.A {
				hints |= isLink
			}
		case "itemtype", "typeof":
			hints |= isScope
		case "data-bg", "data-bgset", "data-background-image":
			hints |= isImage
		case "role":
			hints |= roleHints(value)
		case "name":
			if n.DataAtom == atom.Input && isOneOf(strings.ToLower(value), "qty", "quantity") && attr(n, "type") != "hidden" {
				hints |= isButton | saysBuy // a field for how many, in any language
			}
		case "type":
			if n.DataAtom == atom.Input && (value == "submit" || value == "image" || value == "button") {
				hints |= isButton
			}
		}
	}
	if n.DataAtom == 0 {
		hints |= b.readClass(n.Data).hints // a custom element's name is as good as a class
	}
	if n.DataAtom == atom.Html || n.DataAtom == atom.Body {
		return hints & isScope, 0 // their classes describe the page's state
	}
	return hints, class
}

func tagHints(tag atom.Atom) hint {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return isHeading
	case atom.Button:
		return isButton
	case atom.S, atom.Strike, atom.Del:
		return isStruck
	case atom.Ins:
		return saysCurrent
	case atom.Img:
		return isImage
	case atom.Sup:
		return isCents
	case atom.Figcaption:
		return saysName
	case atom.Nav, atom.Header, atom.Footer, atom.Dialog:
		return saysChrome
	case atom.Aside:
		return saysAside
	}
	return 0
}

func roleHints(role string) hint {
	switch role {
	case "heading":
		return isHeading
	case "navigation", "banner", "contentinfo", "dialog", "menu":
		return saysChrome
	case "complementary":
		return saysAside
	}
	return 0
}

func styleHints(style string) (hints hint) {
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		switch strings.ToLower(strings.TrimSpace(property)) {
		case "display", "visibility":
			if value = strings.ToLower(value); strings.Contains(value, "none") || strings.Contains(value, "hidden") {
				hints |= isHidden
			}
		case "text-decoration", "text-decoration-line":
			if strings.Contains(strings.ToLower(value), "line-through") {
				hints |= isStruck
			}
		case "background", "background-image":
			if strings.Contains(value, "url(") {
				hints |= isImage
			}
		}
	}
	return hints
}

func (b *treeBuilder) readClass(class string) classInfo {
	info, known := b.classes[class]
	if known {
		return info
	}
	shownWhenWide := false
	for name := range strings.FieldsSeq(class) {
		info.hints |= classHints(name)
		info.signature += hashLetters(name) // a sum, since the order of classes means nothing
		shownWhenWide = shownWhenWide || showsAtSomeWidth(name)
	}
	if shownWhenWide {
		info.hints &^= isHidden
	}
	b.classes[class] = info
	return info
}

// hashLetters ignores digits, which number the items of one template.
func hashLetters(name string) (hash uint64) {
	for i := range len(name) {
		if !isDigit(name[i]) {
			hash = (hash + uint64(name[i])) * 1099511628211
		}
	}
	return hash
}

// showsAtSomeWidth knows the utility classes that undo "hidden", such as
// "md:block" and "d-lg-flex".
func showsAtSomeWidth(name string) bool {
	return (strings.HasPrefix(name, "d-") || strings.IndexByte(name, ':') > 0) &&
		(strings.HasSuffix(name, "block") || strings.HasSuffix(name, "flex") || strings.HasSuffix(name, "inline") ||
			strings.HasSuffix(name, "grid"))
}

func classHints(name string) hint {
	switch name {
	case "hidden", "hide", "d-none", "is-hidden", "u-hidden", "invisible", "ng-hide":
		return isHidden
	case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "show-for-sr":
		return isOffscreen
	case "material-icons", "material-symbols-outlined":
		return isIcon
	case "header", "site-header":
		return saysChrome
	}
	switch {
	case strings.ContainsAny(name, ":["), strings.HasPrefix(name, "has-"), strings.HasPrefix(name, "no-"),
		strings.HasPrefix(name, "with-"):
		return 0 // a condition, or something that stands beside the element
	case strings.HasSuffix(name, "offscreen"):
		return isOffscreen
	}
	hints := wordHints(name)
	if hints != 0 && isGenerated(name) {
		return 0
	}
	if hints&saysBrand != 0 && isThemeColour(name) {
		hints &^= saysBrand
	}
	return hints
}

// isGenerated knows a random name, which may hold a word such as "Sku" by chance.
func isGenerated(name string) bool {
	breaks := 0
	for i := 1; i < len(name); i++ {
		if isDigit(name[i-1]) && !isDigit(name[i]) {
			breaks++
		}
	}
	return breaks >= 2 && !strings.ContainsAny(name, "-_") && name != strings.ToLower(name)
}

// isThemeColour knows "text-brand" and "brand-color", which mean the shop's own.
func isThemeColour(name string) bool {
	words := wordsOf(name)
	return len(words) > 1 && isOneOf(words[0], "text", "bg", "border") && words[1] == "brand" ||
		slices.ContainsFunc(words, func(word string) bool { return isOneOf(word, "color", "colour", "primary", "secondary") })
}

// wordHints splits a name at punctuation and capitals, and looks up each word
// and each pair of words: "add-to-cart", "oldPrice", "product_name".
func wordHints(name string) (hints hint) {
	words := classWords()
	var buffer [64]byte
	letters := buffer[:0]
	start, previous, earlier := 0, 0, 0
	for i := 0; i <= len(name) && len(letters) < len(buffer); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		upper, lower := 'A' <= c && c <= 'Z', 'a' <= c && c <= 'z'
		if len(letters) > start && (!lower && !upper || upper && name[i-1] >= 'a') {
			hints |= gluedWordHints(words, letters[start:])
			switch string(letters[previous:]) {
			case "listprice", "pricelist", "highprice", "fullprice", "nonsale":
				hints |= saysOld
			case "linethrough", "soldout", "crosssell", "crosssells", "upsells", "minicart", "quickview", "addcart", "alsobought":
				hints |= words[string(letters[previous:])]
			}
			if word := string(letters[earlier:]); word == "outofstock" || word == "addtocart" || word == "addtobag" || word == "addtobasket" {
				hints |= words[word]
			}
			earlier, previous, start = previous, start, len(letters)
		}
		if upper || lower {
			letters = append(letters, c|0x20)
		}
	}
	return hints
}

// gluedWordHints also reads words written as one, such as "oldprice".
func gluedWordHints(words map[string]hint, word []byte) hint {
	if len(word) < 2 {
		return 0
	}
	if hints, ok := words[string(word)]; ok || len(word) < 7 {
		return hints
	}
	for _, part := range [...]string{"price", "product", "name", "title"} {
		if string(word[:min(len(part), len(word))]) == part {
			return words[part] | words[string(word[len(part):])]
		}
		if rest := len(word) - len(part); rest > 0 && string(word[rest:]) == part {
			return words[part] | words[string(word[:rest])]
		}
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
