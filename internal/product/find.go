package product

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/net/html"

	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
)

// Options adjust the search. The zero value is the default.
type Options struct {
	// Corpus, if not nil, is evidence for what product names look like.
	Corpus *Corpus
	// Related adds the products of carousels and sidebars.
	Related bool
	// Explain fills in Result.Explanation.
	Explain bool
	// Without turns stages off, to measure what each is worth.
	Without Stage
}

// A Stage is a set of the pipeline's optional stages.
type Stage uint8

// The stages that can be turned off.
const (
	StageCorpus Stage = 1 << iota
	StageMetadata
	StageClimb
	StageCull
	StageSite
)

// A Kind is what sort of page it is.
type Kind string

// The kinds of page.
const (
	Nothing     Kind = "nothing for sale"
	Listing     Kind = "listing"
	ProductPage Kind = "product page"
)

// An Item is a product and its place in the page. A node is nil where the
// value is unknown or comes from metadata alone. Paths gives a node's XPath.
type Item struct {
	Product
	NameNode, PriceNode, ListPriceNode *html.Node
	// Related marks a product of a carousel or a sidebar.
	Related bool

	position int
}

// A Result is what one page sells.
type Result struct {
	Source string
	// URL is the address that the page was given or states, and Site its SiteKey.
	URL, Site string
	Kind      Kind
	// Items has the main list or the one product first, then related ones.
	Items []Item
	// Taught is what this page adds to the knowledge of its site.
	Taught *Site
	// Explanation is nil unless the options ask for it.
	Explanation *Explanation

	sure bool // nothing that other pages teach would change it
}

// Products returns the items without their nodes, which keep the page in memory.
func (r Result) Products() []Product {
	products := make([]Product, len(r.Items))
	for i, it := range r.Items {
		products[i] = it.Product
	}
	return products
}

func (r Result) mostlySure() bool {
	sure := 0
	for _, it := range r.Items {
		if it.Confidence >= sureToTeach {
			sure++
		}
	}
	return sure*2 > len(r.Items)
}

// A Document is a page that is ready to be searched, any number of times, by
// one goroutine at a time.
type Document struct {
	tree
	source, address string
	id              uint64 // tells the page from the others of its site
	meta            metadata
	money           money.Hints
	mentions        []mention
	// The run of each payable mention, and a count of the clusters up to it.
	payableRuns, payableClusters []int
	names                        []name
	title                        *name
	echoes                       map[span]*echoes
}

// Parse fails only for elements nested more than 512 deep.
func Parse(p page.Page) (*Document, error) {
	root, err := html.Parse(bytes.NewReader(p.HTML))
	if err != nil {
		return nil, err
	}
	return FromDOM(root, p.Source, p.URL), nil
}

// FromDOM uses a document that is already parsed, and does not change it. The
// address may be "".
func FromDOM(root *html.Node, source, address string) *Document {
	d := &Document{tree: newTree(root), source: source, echoes: map[span]*echoes{}}
	d.readMetadata()
	d.locate(address)
	d.money = d.moneyHints()
	d.findMentions()
	d.findNames()
	d.title = d.findTitle()
	d.markZones()
	return d
}

// locate settles the page's address and the base of its links. A saved page
// often states the address that it came from.
func (d *Document) locate(address string) {
	d.id = mix(0, firstOf(address, d.source))
	for _, stated := range [...]string{d.canonical, d.meta.openGraph.url} {
		if absolute, ok := page.Resolve("", stated); ok && address == "" && leadsToPage(stated) {
			address = absolute
		}
	}
	base, ok := page.Resolve(address, d.base)
	if !ok || d.base == "" {
		base = address
	}
	d.address, d.base = address, base
}

// Find returns the products of one page. The site, which may be nil, is what
// other pages taught; it is only read.
func Find(p page.Page, site *Site, options Options) (Result, error) {
	d, err := Parse(p)
	if err != nil {
		return Result{Source: p.Source, Kind: Nothing}, err
	}
	return d.Find(site, options), nil
}

// A finder is one search of a document.
type finder struct {
	*Document
	Options
	known        knowledge
	groups       []*group
	choices      map[*group]choice
	corpusScores map[*name]float64
	shownBefore  []int
	onlyCurrency *string
	explanation  *Explanation
}

// Find returns the document's products. The site may be nil.
func (d *Document) Find(site *Site, options Options) Result {
	f := d.newFinder(site, options)
	result := Result{Source: d.source, URL: d.address, Site: d.SiteKey(), Kind: Nothing, Explanation: f.explanation}
	lists := f.findLists()
	main, listed := f.mainList(lists)
	dt := f.findDetail(lists)
	rest := lists
	if listed && !f.beats(dt, main) {
		result.Kind = Listing
		result.Items, rest = f.mainItems(main, lists)
	} else if it, ok := f.detailItem(dt); ok && dt.points > 0 {
		result.Kind, result.Items = ProductPage, []Item{it}
	} else if result.Items = f.declaredList(); result.Items != nil {
		result.Kind, rest = Listing, nil
	}
	if len(result.Items) == 0 {
		result.Kind = Nothing
	}
	result.Taught = f.teach(result, main, dt, lists)
	result.sure = result.mostlySure() && (result.Kind == ProductPage || listed && main.score > sureLead*max(1, runnerUp(lists, main)))
	if f.Related {
		result.Items = append(result.Items, f.relatedItems(rest, result.Items)...)
	}
	for i := range result.Items {
		result.Items[i].Source = d.source
	}
	f.explain(result, dt)
	return result
}

func (d *Document) newFinder(site *Site, options Options) *finder {
	f := &finder{Document: d, Options: options, choices: map[*group]choice{}, corpusScores: map[*name]float64{}}
	if options.Without&StageSite == 0 {
		f.known = site.knowledge()
	}
	if options.Without&StageMetadata != 0 {
		bare := *d
		bare.meta = metadata{}
		bare.title = bare.findTitle()
		f.Document = &bare
	}
	if options.Explain {
		f.explanation = &Explanation{}
	}
	return f
}

// mainItems returns the main list with its continuations, and the other lists.
func (f *finder) mainItems(main choice, lists []choice) (items []Item, rest []choice) {
	items = f.itemsOf(main, false)
	for _, c := range lists {
		switch {
		case c.group == main.group:
		case f.continues(main, c):
			more := slices.DeleteFunc(f.itemsOf(c, false), func(it Item) bool { return main.at(it.position) >= 0 })
			items = append(items, unseen(more, items)...)
		default:
			rest = append(rest, c)
		}
	}
	slices.SortStableFunc(items, byPosition)
	return items, rest
}

func byPosition(a, b Item) int { return cmp.Compare(a.position, b.position) }

func (f *finder) relatedItems(lists []choice, main []Item) (items []Item) {
	for _, c := range lists {
		if f.leadsElsewhere(c) {
			items = append(items, f.itemsOf(c, true)...)
		}
	}
	slices.SortStableFunc(items, byPosition)
	return unseen(items, main)
}

// unseen leaves out repeats: carousels clone their slides, and a list may be
// there once for each size of screen.
func unseen(items, earlier []Item) []Item {
	seen := map[[2]string]bool{}
	for _, it := range earlier {
		seen[[2]string{it.Name, it.Price}] = true
	}
	return slices.DeleteFunc(items, func(it Item) bool {
		key := [2]string{it.Name, it.Price}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
