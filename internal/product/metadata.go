package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// metadata is what a page declares about itself. It is often stale or
// careless, so it is evidence and never the last word.
type metadata struct {
	products []declared
	byName   map[string]*declared
	// main is the one product that the page is about, or nil if it declares none or a list.
	main *declared
	// openGraph describes the page as a whole.
	openGraph    declared
	isProduct    bool // by og:type
	isCollection bool
	isEditorial  bool // an article, a recipe, a job, a restaurant
	isArticle    bool // by og:type, which blog software gives to every page
	title        string
	description  string
	siteName     string
	locale       string
	currency     string // the first that anything declares
}

// A declared product comes from schema.org, Open Graph or a script's data.
type declared struct {
	name, url, image, sku, brand string
	offers                       []offer
	inList                       bool   // part of a list, or related to another product
	count                        int    // of offers, as an aggregate gives it
	group                        string // what it is a variant of
}

func (d *document) readMetadata() {
	m := &d.meta
	m.title = d.Title()
	for _, item := range d.Data().Declared() {
		m.collect(item, false)
	}
	m.joinVariants()
	m.readOpenGraph(d.Data().Meta())
	if len(m.products) == 0 && !m.openGraph.isPriced() {
		m.openGraph.offers[0].setPrice(d.looseProperty("price"))
		m.openGraph.offers[0].currency = cmp.Or(m.openGraph.offers[0].currency, currencyCode(d.looseProperty("priceCurrency")))
	}
	m.main = m.mainProduct()
	m.currency = m.openGraph.offers[0].currency
	m.byName = make(map[string]*declared, len(m.products))
	for i := range m.products {
		p := &m.products[i]
		m.currency = cmp.Or(m.currency, p.offer().currency)
		if key := nameKey(p.name); m.byName[key] != nil {
			m.byName[key] = &declared{name: p.name} // either could be meant
		} else if key != "" {
			m.byName[key] = p
		}
	}
}

// looseProperty returns the value of the only meta tag with a property that stands in no item.
func (d *document) looseProperty(name string) (value string) {
	for at := range d.Tags(layout.Root, "meta") {
		if d.Doc.HasAttrValue(at, "itemprop", name) {
			if value != "" {
				return ""
			}
			value = d.Attr(at, "content")
		}
	}
	return value
}

func (m *metadata) readOpenGraph(tags *embedded.Value) {
	get := func(name string) string {
		return cmp.Or(tags.Get("product:"+name), tags.Get("og:"+name), tags.Get("og:product:"+name)).Text()
	}
	kind := strings.ToLower(get("type"))
	m.isProduct, m.isArticle = strings.Contains(kind, "product") && !strings.Contains(kind, "group"), kind == "article"
	m.siteName, m.description = get("site_name"), cmp.Or(get("description"), tags.Get("description").Text())
	m.locale = strings.ReplaceAll(cmp.Or(get("locale"), tags.Get("content-language").Text()), "_", "-")
	o := offer{
		currency: currencyCode(get("price:currency")), stock: availabilityOf(get("availability")),
		listPrice: declaredAmount(cmp.Or(get("original_price:amount"), get("price:standard_amount"))),
	}
	if o.setPrice(get("sale_price:amount")); o.price == "" {
		o.setPrice(get("price:amount"))
	} else {
		o.listPrice = cmp.Or(o.listPrice, declaredAmount(get("price:amount")))
	}
	m.openGraph = declared{
		name: get("title"), url: tags.Get("og:url").First().Raw(), image: tags.Get("og:image").First().Raw(),
		sku: get("retailer_item_id"), brand: brandName(get("brand")), offers: []offer{o},
	}
}

// Besides products, these are sold where they have an offer.
var goods = []string{"Book", "Vehicle", "Car", "Motorcycle", "Event", "VideoGame", "Game", "MusicAlbum", "Audiobook", "VisualArtwork", "Painting", "Course"}

// collect finds the products in a schema.org value, wherever they are nested.
func (m *metadata) collect(value *embedded.Value, inList bool) {
	for _, item := range value.Items() {
		types := strings.ToLower(strings.Join(item.Types(), " ")) + " "
		switch {
		case item.Kind() != embedded.Object:
			continue
		case strings.Contains(types, "product") || item.Prop("offers") != nil && (types == " " || item.Is(goods...)):
			m.products = append(m.products, readProduct(item, inList))
			m.collect(item.Prop("isRelatedTo"), true)
			m.collect(item.Prop("isSimilarTo"), true)
			continue
		case item.Is("Offer") && item.Prop("itemOffered").First().Kind() == embedded.Object:
			p := readProduct(item.Prop("itemOffered").First(), inList)
			p.readOffers(item, offer{})
			m.products = append(m.products, p)
			continue
		case item.Is("CollectionPage", "SearchResultsPage", "OfferCatalog"):
			m.isCollection = true
		case strings.Contains(types, "article ") || item.Is("BlogPosting", "Recipe", "JobPosting", "Restaurant", "QAPage", "DiscussionForumPosting"):
			m.isEditorial = true
		}
		for _, key := range [...]string{"mainEntity", "item", "object", "about"} {
			m.collect(item.Prop(key), inList)
		}
		m.collect(item.Prop("itemListElement"), true)
	}
}

func readProduct(item *embedded.Value, inList bool) declared {
	parent := item.Prop("isVariantOf").First()
	p := declared{
		name: item.Prop("name").Text(), url: addressOf(item.Prop("url")), image: addressOf(item.Prop("image")), inList: inList,
		sku:   cmp.Or(item.Prop("sku").Text(), item.Prop("productID").Text(), item.Prop("mpn").Text()),
		brand: brandName(cmp.Or(item.Prop("brand").Text("name"), parent.Prop("brand").Text("name"), item.Prop("manufacturer").Text("name"))),
		group: cmp.Or(item.Prop("inProductGroupWithID").Text(), parent.Text("productGroupID", "@id", "name"), item.Prop("productGroupID").Text()),
	}
	var own offer
	if parent != nil || item.Prop("inProductGroupWithID") != nil {
		own, p.name = variantOf(item), cmp.Or(parent.Prop("name").Text(), p.name)
	}
	for _, variant := range item.Prop("hasVariant").Items() {
		p.readOffers(variant.Prop("offers"), variantOf(variant))
		p.image = cmp.Or(p.image, addressOf(variant.Prop("image")))
	}
	if len(p.offers) > 0 {
		own.isSummary = true
	}
	if p.readOffers(item.Prop("offers"), own); !p.isPriced() {
		own.url = ""
		p.readOffers(item, own) // some shops put the price on the product
	}
	return p
}

// joinVariants makes one product of those that name the same group, or that
// stand side by side under one name.
func (m *metadata) joinVariants() {
	kept, byGroup := m.products[:0], map[string]int{}
	for _, p := range m.products {
		if i, known := byGroup[p.group]; known && p.group != "" && !p.inList {
			kept[i].offers = append(kept[i].offers, p.offers...)
			kept[i].brand, kept[i].image = cmp.Or(kept[i].brand, p.brand), cmp.Or(kept[i].image, p.image)
			continue
		}
		if !p.inList {
			byGroup[p.group] = len(kept)
		}
		kept = append(kept, p)
	}
	m.products = kept
}

func (m *metadata) mainProduct() *declared {
	alone := slices.DeleteFunc(slices.Clone(m.products), func(p declared) bool { return p.inList || p.name == "" && !p.isPriced() })
	if len(alone) == 0 {
		return nil
	}
	// Themes and plug-ins often each declare the product, and related ones too.
	main := alone[0]
	isOther := func(p declared) bool { return p.name != "" && main.name != "" && nameKey(p.name) != nameKey(main.name) }
	if slices.ContainsFunc(alone, isOther) {
		headline := lexicon.Words(m.openGraph.name + " " + m.title)
		i := slices.IndexFunc(alone, func(p declared) bool { inTitle, _ := overlap(lexicon.Words(p.name), headline); return inTitle > 0.85 })
		if i < 0 {
			return nil
		}
		main, alone = alone[i], alone[i:]
	}
	for _, p := range alone[1:] {
		if !isOther(p) {
			for _, o := range p.offers {
				o.sku = cmp.Or(o.sku, p.sku)
				main.offers = append(main.offers, o)
			}
			main.name, main.sku = cmp.Or(main.name, p.name), cmp.Or(main.sku, p.sku)
			main.brand, main.image = cmp.Or(main.brand, p.brand), cmp.Or(main.image, p.image)
		}
	}
	return &main
}

// addressOf reads a link or a picture, which may be an object of its own.
func addressOf(v *embedded.Value) string {
	if v = v.First(); v.Kind() == embedded.Object {
		v = cmp.Or(v.Prop("url"), v.Prop("contentUrl"), v.Prop("src"), v.Get("@id"))
	}
	return strings.ReplaceAll(strings.TrimSpace(v.First().Raw()), "&amp;", "&")
}

// brandName drops a label that was marked up along with the brand, and a
// variable that the shop's software left unfilled.
func brandName(text string) string {
	if label, name, found := strings.Cut(text, ":"); found && hasPhrase(label, phraseBrand) {
		text = strings.TrimSpace(name)
	}
	if strings.HasPrefix(text, "$") || strings.HasPrefix(text, "{") || unfilled.Has(text) {
		return ""
	}
	return text
}
