package product

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/websift/websift/internal/money"
)

// metadata is what a page declares about itself. It is often stale or
// careless, so it is evidence and never the last word.
type metadata struct {
	products []declared
	// openGraph describes the page as a whole.
	openGraph    declared
	isProduct    bool // og:type
	isCollection bool
	isEditorial  bool   // an article, a recipe, a job, a restaurant
	headline     string // the page's title, wherever it is declared
	description  string
	hinted       []float64 // see hinted.go
	siteName     string
	locale       string
	currency     string // the first that anything declares
	byName       map[string]*declared
}

// A declared product comes from JSON-LD, microdata or Open Graph.
type declared struct {
	name, url, image, sku, brand, availability, currency string
	// prices has one amount an offer. A range gives its lower end.
	prices    []string
	listPrice string
	inList    bool // part of a list, or related to another product
	offers    int  // the count that an aggregate offer gives
}

func (d *Document) readMetadata() {
	m := &d.meta
	for _, script := range d.scripts {
		if script.FirstChild != nil {
			for _, value := range parseSloppyJSON(script.FirstChild.Data) {
				m.collect(value, false)
			}
		}
	}
	read := map[*html.Node]bool{}
	for _, scope := range d.scopes {
		if !read[scope] {
			m.collect(readScope(scope, read), false)
		}
	}
	var loose []string // prices that are marked up outside any product
	for _, meta := range d.metas {
		if attr(meta, "itemprop") == "price" {
			loose = append(loose, attr(meta, "content"))
		}
		m.readMeta(strings.ToLower(firstOf(attr(meta, "property"), attr(meta, "name"), attr(meta, "itemprop"), attr(meta, "http-equiv"))), attr(meta, "content"))
	}
	if len(loose) == 1 && len(m.products) == 0 && len(m.openGraph.prices) == 0 {
		m.openGraph.addPrice(loose[0])
	}
	d.readHinted()
	m.headline = m.openGraph.name + " " + d.pageTitle
	m.currency = m.openGraph.currency
	m.byName = make(map[string]*declared, len(m.products))
	for i := range m.products {
		m.currency = firstOf(m.currency, m.products[i].currency)
		key := nameKey(m.products[i].name)
		if _, twice := m.byName[key]; twice {
			m.byName[key] = &declared{name: m.products[i].name} // either could be meant
		} else if key != "" {
			m.byName[key] = &m.products[i]
		}
	}
}

func nameKey(name string) string { return strings.Join(wordsOf(name), " ") }

func (m *metadata) readMeta(property, content string) {
	og := &m.openGraph
	switch strings.TrimPrefix(strings.TrimPrefix(property, "og:"), "product:") {
	case "type":
		kind := strings.ToLower(content)
		m.isProduct = strings.Contains(kind, "product") && !strings.Contains(kind, "group")
	case "title":
		if property == "og:title" {
			og.name = firstOf(og.name, tidy(content))
		}
	case "description":
		m.description = firstOf(m.description, content)
	case "image":
		og.image = firstOf(og.image, content)
	case "url":
		og.url = firstOf(og.url, content)
	case "site_name":
		m.siteName = tidy(content)
	case "locale", "content-language":
		m.locale = strings.ReplaceAll(content, "_", "-")
	case "price:amount":
		og.addPrice(content)
	case "sale_price:amount":
		if amount := declaredAmount(content); amount != "" {
			og.prices = append([]string{amount}, og.prices...)
		}
	case "original_price:amount", "price:standard_amount":
		og.listPrice = declaredAmount(content)
	case "price:currency", "pricecurrency":
		og.currency = firstOf(og.currency, currencyCode(content))
	case "brand":
		og.brand = brandName(tidy(content))
	case "availability":
		og.availability = availabilityOf(content)
	case "retailer_item_id":
		og.sku = content
	}
}

// collect finds the products in a schema.org value, wherever they are nested.
func (m *metadata) collect(value any, inList bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			m.collect(item, inList)
		}
	case map[string]any:
		kind := typeOf(value)
		switch {
		case strings.Contains(kind, "product") || value["offers"] != nil && isOneOf(kind, "book", "vehicle", "car", "motorcycle", "event",
			"videogame", "game", "musicalbum", "audiobook", "visualartwork", "painting", ""):
			m.products = append(m.products, readProduct(value, inList))
			m.collect([]any{value["isrelatedto"], value["issimilarto"]}, true)
			return
		case kind == "offer" && value["itemoffered"] != nil:
			if item, ok := first(value["itemoffered"]).(map[string]any); ok {
				product := readProduct(item, inList)
				product.readOffers(value)
				m.products = append(m.products, product)
			}
			return
		case isOneOf(kind, "collectionpage", "searchresultspage", "offercatalog"):
			m.isCollection = true
		case strings.HasSuffix(kind, "article") || isOneOf(kind, "blogposting", "recipe", "jobposting", "restaurant"):
			m.isEditorial = true
		}
		for _, key := range [...]string{"@graph", "mainentity", "item", "object", "about", "@children"} {
			m.collect(value[key], inList)
		}
		m.collect(value["itemlistelement"], true)
	}
}

func readProduct(object map[string]any, inList bool) declared {
	p := declared{
		name:   textOf(object["name"], "@value"),
		url:    textOf(object["url"], "@id"),
		image:  textOf(object["image"], "url", "contenturl"),
		sku:    firstOf(textOf(object["sku"]), textOf(object["productid"]), textOf(object["mpn"])),
		brand:  brandName(firstOf(textOf(object["brand"], "name"), textOf(object["manufacturer"], "name"))),
		inList: inList,
	}
	p.readOffers(object["offers"])
	p.readOffers(object) // some shops put the price on the product
	variants, _ := object["hasvariant"].([]any)
	for _, variant := range variants {
		if variant, ok := variant.(map[string]any); ok {
			p.readOffers(variant["offers"])
			p.image = firstOf(p.image, textOf(variant["image"], "url"))
		}
	}
	return p
}

// brandName drops a label that was marked up along with the brand, and a
// variable that the shop's software left unfilled.
func brandName(text string) string {
	if label, name, found := strings.Cut(text, ":"); found && hasPhrase(label, phraseBrand) {
		text = strings.TrimSpace(name)
	}
	if strings.HasPrefix(text, "$") || strings.HasPrefix(text, "{") || isOneOf(text, "null", "undefined") {
		return ""
	}
	return text
}

func (p *declared) readOffers(value any) {
	switch offer := value.(type) {
	case []any:
		for _, item := range offer {
			p.readOffers(item)
		}
	case map[string]any:
		price := firstOf(textOf(offer["price"]), textOf(offer["lowprice"]))
		if kind := strings.ToLower(textOf(offer["pricetype"])); strings.Contains(kind, "list") || strings.Contains(kind, "strike") || strings.Contains(kind, "srp") {
			p.listPrice = declaredAmount(price)
			return
		}
		availability := availabilityOf(textOf(offer["availability"], "@id"))
		count := len(p.prices)
		if p.addPrice(price); len(p.prices) > count && availability == "InStock" && isOneOf(p.availability, "OutOfStock", "SoldOut") {
			p.prices[0], p.prices[count] = p.prices[count], p.prices[0] // the first that can be bought leads
		}
		p.currency = firstOf(p.currency, currencyCode(firstOf(textOf(offer["pricecurrency"]), textOf(offer["currency"]))))
		if p.availability == "" || availability == "InStock" {
			p.availability = availability
		}
		p.sku, p.url = firstOf(p.sku, textOf(offer["sku"])), firstOf(p.url, textOf(offer["url"]))
		if count, err := strconv.Atoi(textOf(offer["offercount"])); err == nil {
			p.offers = count
		}
		p.readOffers(offer["pricespecification"])
		if strings.Contains(typeOf(offer), "aggregate") {
			p.readOffers(offer["offers"])
		}
	}
}

func (p *declared) addPrice(text string) {
	if amount := declaredAmount(text); amount != "" {
		p.prices = append(p.prices, amount)
	}
}

// declaredAmount reads a price that should be a plain decimal but may be
// written for people. Zero stands for "unknown" in most shop software.
func declaredAmount(text string) string {
	whole, fraction, _ := strings.Cut(text, ".")
	if !allDigits(whole) || fraction != "" && !allDigits(fraction) {
		price, _ := money.Parse(text, money.Hints{})
		text = price.Amount
	} else if len(fraction) > 2 {
		text = whole + "." + fraction[:max(2, len(strings.TrimRight(fraction, "0")))]
	}
	if valueOf(text) == 0 {
		return ""
	}
	return strings.TrimSuffix(text, ".")
}

func valueOf(amount string) float64 {
	value, _ := strconv.ParseFloat(amount, 64)
	return value
}

func allDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

func currencyCode(text string) string {
	text = strings.ToUpper(text)
	if len(text) != 3 || strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return ""
	}
	return text
}

// availabilityOf returns schema.org's name for a state of stock.
func availabilityOf(text string) string {
	if text == "" {
		return ""
	}
	key := strings.Join(wordsOf(text[strings.LastIndexByte(text, '/')+1:]), "")
	for _, name := range [...]string{"InStock", "OutOfStock", "PreOrder", "BackOrder", "SoldOut", "Discontinued",
		"LimitedAvailability", "InStoreOnly", "OnlineOnly", "PreSale", "MadeToOrder"} {
		if strings.EqualFold(key, name) {
			return name
		}
	}
	if key == "oos" {
		return "OutOfStock"
	}
	return ""
}

func typeOf(object map[string]any) string {
	kinds, ok := object["@type"].([]any)
	if !ok {
		kinds = []any{object["@type"]}
	}
	kind := ""
	for _, value := range kinds {
		name := strings.ToLower(strings.TrimRight(textOf(value), "/"))
		if name = name[strings.LastIndexAny(name, "/:#")+1:]; kind == "" || name == "product" {
			kind = name
		}
	}
	return kind
}

func first(value any) any {
	if list, ok := value.([]any); ok && len(list) > 0 {
		return list[0]
	}
	return value
}

// textOf returns a value's text. For an object it tries the given keys.
func textOf(value any, keys ...string) string {
	switch value := first(value).(type) {
	case string:
		return tidy(html.UnescapeString(value))
	case interface{ String() string }: // a JSON number
		return value.String()
	case map[string]any:
		for _, key := range keys {
			if text := textOf(value[key]); text != "" {
				return text
			}
		}
	}
	return ""
}

func isOneOf(text string, choices ...string) bool {
	for _, choice := range choices {
		if text == choice {
			return true
		}
	}
	return false
}
